//! Scrambled input for the parsers. It is seeded and quick; `FUZZ_CASES` and `FUZZ_SEED` go further.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::merge::alone::{Context, merge_alone};
use crate::merge::three::{Numbering, Three};
use crate::model::query::Query;
use crate::model::task::quick_add::NewTask;
use crate::model::time;
use crate::project::{Request, find_audit, read_piped_tasks, read_source, read_tasks};
use crate::store::backlog::{entry, task_edit, task_list};
use crate::store::format::yaml;
use crate::store::names::{BACKLOG, MEMORY, MEMORY_ARCHIVE};
use crate::testing::Sandbox;

const ODD: &[&str] = &[
    "\n",
    "\r\n",
    " ",
    "  ",
    "\t",
    "\"",
    "'",
    "\\",
    ":",
    ",",
    "#",
    "-",
    "é",
    "İ",
    "日",
    "👩‍👧",
    "\u{feff}",
    "\u{1b}",
    "\0",
    "99999999999999999999",
];
const QUERY: &[&str] = &[
    "tag:",
    "is:",
    "since:",
    "status:",
    "task:",
    "link:",
    "ready",
    "7d",
    "4294967295w",
    "TASK-",
    "14",
    "tokn",
    "“",
    "!P1",
    "after:",
];
const YAML: &[&str] = &[
    "tasks:\n",
    "- id: TASK-001\n",
    "  - id: TASK-002\n",
    "    title: A\n",
    "  status: done\n",
    "id: TASK-003\n",
    "TASK-004: B\n",
    "  depends_on:\n",
    "  - 1\n",
    "- {id: TASK-005}\n",
    "# note\n",
    "  x: |\n",
    "[",
    "]",
    "{",
    "}",
    "&a ",
    "*a",
    "---\n",
    "<<<<<<< a\n",
    "=======\n",
    ">>>>>>> b\n",
    "title: ",
    "- ",
];
const LINES: &[&str] = &[
    "{\"id\":\"mem-0001\",\"summary\":\"A\"}\n",
    "{\"id\":\"mem-0001\",",
    "\"tags\":[\"a\"]",
    "\"kind\":\"purged\"",
    "{",
    "}",
    "}\n",
    "## 2026-01-01\n",
    "## ",
    "\\ud83d",
];
const NOTES: &[&str] = &[
    "# A\n",
    "## MEM-001: B\n",
    "### ",
    "- [C](c.md)\n",
    "- **Tags:** a\n",
    "**Added:** 2026-01-01\n",
    "---\n",
    "name: d\n",
    "```\n",
    "<!--",
    "-->",
    "text",
    "[{\"content\":",
    "}]",
    "## mem-0001\n",
];
const PATCH: &[&str] = &[
    "*** Begin Patch\n",
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
    "../",
    "./",
    "/",
    ".meridian/",
    "memory.jsonl",
    "tasks/",
    "+",
    "@@",
];
const OPERATIONS: &[&str] = &[
    "hello",
    "prompt",
    "context",
    "compacting",
    "before",
    "after",
    "tool",
    "answer",
    "idle",
    "rest",
    "wake",
    "end",
    "panel",
    "choose",
    "overtaken",
];
const TOOLS: &[&str] = &[
    "task-manager",
    "task-list",
    "memory_add",
    "memory_update",
    "memory_delete",
    "memory-search",
    "memory-curator",
    "plan_exit",
    "bash",
    "edit",
    "read",
    "apply_patch",
];
const KEYS: &[&str] = &[
    "taskId",
    "title",
    "status",
    "id",
    "query",
    "summary",
    "content",
    "tags",
    "links",
    "planContent",
    "taskBrief",
    "command",
    "path",
    "patchText",
    "limit",
];

fn scramble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => prop::sample::select(pieces), 1 => prop::sample::select(ODD)];
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

fn request() -> impl Strategy<Value = Value> {
    let text = prop_oneof![scramble(QUERY), scramble(YAML), scramble(PATCH), Just("1".to_owned())];
    let value = text.prop_flat_map(|text| {
        prop::sample::select(vec![json!(text), json!(text), json!([text]), json!(-1), json!(1e300), json!({"a": null})])
    });
    let arguments = prop::collection::btree_map(prop::sample::select(KEYS), value, 0..4);
    (prop::sample::select(OPERATIONS), prop::sample::select(TOOLS), arguments, scramble(PATCH), any::<bool>()).prop_map(|(op, tool, args, text, is_tool)| {
        json!({"op": if is_tool { "tool" } else { op }, "session": "s", "parent": text.get(..1), "protocol": 1, "tool": tool, "args": args, "text": text, "task": text})
    })
}

fn config() -> Config {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    Config {
        cases: number("FUZZ_CASES", 200) as u32,
        rng_seed: RngSeed::Fixed(number("FUZZ_SEED", 7)),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_query_is_refused_or_finds_only_what_is_there(text in scramble(QUERY)) {
        let sandbox = Sandbox::new(&[(BACKLOG, "- {id: TASK-014, title: İ 日 token}"), (MEMORY, LINES[0])]);
        let tasks = sandbox.project().tasks();
let memories = sandbox.project().memories();
        prop_assert!(NewTask::parse(&text).map_or(true, |task| !task.title.contains('\n')));
        if let Ok(query) = Query::parse(&text, time::now()) {
            for found in [tasks.find(&query, false), memories.find(&query, false, tasks.backlog()), find_audit(&[], &query)] {
                prop_assert!(found.positions.len() <= 1);
                prop_assert!(found.highlighter.ranges(&text).into_iter().all(|range| text.get(range).is_some()));
            }
        }
    }

    #[test]
    fn a_salvaged_backlog_parses_and_keeps_its_tasks(text in scramble(YAML)) {
        let reading = task_list::read(BACKLOG, text.as_bytes(), &[], None);
        if let Some(repaired) = &reading.repaired {
            prop_assert!(yaml::parse(repaired).is_ok());
            prop_assert!(task_list::read(BACKLOG, repaired.as_bytes(), &[], None).entries.len() >= reading.entries.len());
        }
        if let Ok((ledger, checker)) = task_edit::open(BACKLOG, text.as_bytes(), None) {
            prop_assert!(yaml::parse(&entry::closed(&text)).is_ok() && checker.verify(&ledger).is_ok());
        }
    }

    #[test]
    fn a_repair_of_the_memories_loses_none(text in scramble(LINES)) {
        let sandbox = Sandbox::new(&[(MEMORY, &text)]);
        let has_one = || sandbox.project().memories().memories().live().next().is_some();
        let had_one = has_one();
        sandbox.project().perform(&Request::Repair).unwrap();
        prop_assert!(has_one() || !had_one);
    }

    #[test]
    fn a_merge_of_sound_files_is_sound(texts in [scramble(YAML), scramble(YAML), scramble(YAML)], lines in [scramble(LINES), scramble(LINES), scramble(LINES)]) {
        let context = Context { numbering: Numbering::CanCollide, file_beside: &|_, content, _| Some(content.to_vec()) };
        let three = |[base, ours, theirs]: &[String; 3], name| merge_alone(name, Three { base, ours, theirs }.map(String::as_bytes), &context);
        let is_sound = |text: &[u8]| yaml::text(text).and_then(yaml::parse).is_ok();
        let merged = three(&texts, BACKLOG);
        prop_assert!(merged.has_conflicts || is_sound(&merged.content) || !texts.iter().all(|text| is_sound(text.as_bytes())));
        for name in [MEMORY, MEMORY_ARCHIVE, "a-context.md"] {
            three(&lines, name);
        }
    }

    #[test]
    fn an_import_is_refused_or_leaves_sound_files(text in scramble(NOTES), name in prop::sample::select(&["MEMORY.md", "export.json"][..])) {
        let sandbox = Sandbox::new(&[(name, &text)]);
        read_source(&sandbox.path(name)).and_then(|source| sandbox.project().perform(&Request::Import(source.memories))).ok();
        prop_assert_eq!(sandbox.project().doctor(), []);
    }

    #[test]
    fn imported_tasks_are_sound_and_come_once(head in scramble(YAML), body in scramble(NOTES), text in scramble(YAML)) {
        let sandbox = Sandbox::new(&[("task-1.md", &format!("---\nid: task-1\nstatus: To Do\nassignee: []\n{head}\n---\n{body}"))]);
        let issue = json!({"id": "bd-1", "title": text, "issue_type": text, "labels": [text], "description": body, "notes": text, &text: head});
        let sources = [read_tasks(&sandbox.path("task-1.md")).unwrap().unwrap(), read_piped_tasks(issue.to_string().as_bytes()).unwrap()];
        for source in sources {
            let request = Request::ImportTasks(source.tasks);
            sandbox.project().perform(&request).unwrap();
            prop_assert!(!sandbox.project().perform(&request).unwrap().changed);
        }
        prop_assert_eq!(sandbox.project().doctor(), []);
    }

    #[test]
    fn every_bridge_request_is_answered_and_leaves_sound_files(requests in prop::collection::vec(request(), 4)) {
        let sandbox = Sandbox::new(&[(BACKLOG, "- {id: TASK-001, title: A}\n"), (MEMORY, LINES[0])]);
let mut output = Vec::new();
        let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
        crate::hosts::opencode::serve(sandbox.project(), None, input.as_bytes(), &mut output).unwrap();
        prop_assert_eq!(output.iter().filter(|&&byte| byte == b'\n').count(), requests.len());
        prop_assert!(sandbox.project().doctor().iter().all(|fault| !fault.kind.is_damage()));
    }

    #[test]
    fn no_patch_gets_at_the_memories(before in scramble(PATCH), after in scramble(PATCH), verb in 1..5_usize, detour in 0..4_usize) {
        let path = ["", "./", "src/../", ".meridian/tasks/../../"][detour];
        let patch = format!("{before}\n{}{path}.meridian/memory.jsonl\n{after}", PATCH[verb]);
        let request = json!({"op": "before", "session": "s", "tool": "apply_patch", "args": {"patchText": patch}});
        let sandbox = Sandbox::new(&[]);
let mut output = Vec::new();
        crate::hosts::opencode::serve(sandbox.project(), None, request.to_string().as_bytes(), &mut output).unwrap();
        prop_assert!(serde_json::from_slice::<Value>(&output).unwrap()["result"]["refuse"].is_string());
    }
}
