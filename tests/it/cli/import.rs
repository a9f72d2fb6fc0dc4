//! Importing other tools' tasks.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::files::{files_under, write};
use crate::support::outcome::{Outcome, column};
use crate::support::sandbox::Sandbox;

pub(super) const SOURCES: [&str; 4] = ["backlog-md", "beads", "task-master", "github.json"];

/// An empty project, with the sources in its root.
pub(super) fn project() -> Sandbox {
    let sandbox = Sandbox::fixture("imports");
    sandbox.write("task-backlog.yaml", "tasks: []\n");
    sandbox
}

pub(super) fn piped(sandbox: &Sandbox, input: &str) -> Outcome {
    let mut child = sandbox.command("import - --json").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    Outcome::wait_for(child)
}

pub(super) fn change(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(sandbox.root.join(file)).unwrap();
    assert!(text.contains(old), "{file} has no {old:?}");
    write(&sandbox.root.join(file), text.replacen(old, new, 1));
}

/// A line for each new task.
pub(super) fn outline(import: &Value) -> Vec<String> {
    let line = |task: &Value| {
        let keys = ["imported_id", "id", "status", "priority", "type", "tags", "parent", "depends_on"];
        keys.map(|key| task[key].to_string().replace('"', "").replace("null", "-").replace("TASK-0", "")).join(" ")
    };
    import["tasks"].as_array().unwrap().iter().map(line).collect()
}

fn criteria(task: &Value) -> Vec<(&str, bool)> {
    let points = task["evidence"]["criteria"].as_array().unwrap();
    points.iter().map(|point| (point["text"].as_str().unwrap(), point["done"] == true)).collect()
}

pub(super) fn bead(id: &str, links: &[(&str, &str)]) -> String {
    let links: Value = links.iter().map(|(kind, other)| json!({"depends_on_id": other, "type": kind})).collect();
    format!(
        "{}\n",
        json!({"id": id, "title": format!("Do {id}"), "status": "open", "issue_type": "task", "dependencies": links})
    )
}

#[test]
fn backlog_md_arrives_whole() {
    let sandbox = project();
    let import = sandbox.json("import backlog-md");
    assert_eq!(
        outline(&import),
        [
            "SHOP-1 01 done - - [db] - []",
            "SHOP-1 05 cancelled - - [] - []",
            "SHOP-4 04 in_progress P1 feature [payments,web] - [01]",
            "SHOP-4.1 06 todo - bugfix [] 04 []",
            "DRAFT-1 07 blocked - - [] - [06]",
        ]
    );
    assert_eq!(
        import["warnings"][0],
        "backlog-md/backlog/tasks/shop-4.1 - Send-the-receipt.md: SHOP-4.1 comes without the dependency on task-9, \
         which is neither in the source nor here"
    );
    let checkout = sandbox.json("task show shop-4");
    assert_eq!(checkout["brief"]["objective"], "A customer pays for a cart.\n\n## Notes\n\nCards only.");
    assert_eq!(
        criteria(&checkout),
        [("A card is charged once", true), ("A receipt is sent", false), ("The tests pass", false)]
    );
    assert_eq!(checkout["brief"]["imported"]["references"], json!(["docs/money.md"]));
    assert_eq!((&checkout["plan"], &checkout["entry"]["milestone"]), (&json!("draft"), &json!("First release")));
    assert_eq!(
        checkout["log"],
        "# Log for TASK-004\n\n## 2026-01-11T08:00:00Z\nComment by @support, from Backlog.md:\n\nMind the refunds.\n"
    );
    let carts = sandbox.json("task show 1");
    assert_eq!(carts["entry"]["assignee"], "@backend");
    assert_eq!(carts["brief"]["objective"], "Carts outlive a visit.\n\n```md\n## Implementation Notes\n```");
    assert!(carts["log"].as_str().unwrap().ends_with("One table.\n\n ## Trade-offs\n\nNo history.\n"));
    assert_eq!(sandbox.column("task list --archived", "title"), ["Try cookies"]);
    assert!(sandbox.read("tasks/TASK-006/TASK-006-context.md").contains("- [x] Write the template"));
}

#[test]
fn beads_arrives_whole() {
    let sandbox = project();
    let import = sandbox.json("import beads");
    assert_eq!(
        outline(&import),
        [
            "bd-a1b2 01 todo P1 epic [search] - []",
            "bd-e5f6 02 done P0 bugfix [] - []",
            "bd-c3d4 03 blocked P3 task [] 01 [02]"
        ]
    );
    assert_eq!(import["warnings"], json!(["beads/.beads/issues.jsonl:4: left out, because bd-g7h8 was deleted"]));
    let ranking = sandbox.json("task show bd-c3d4");
    assert_eq!(criteria(&ranking), [("Exact names come first", false), ("Ties go by sales", false)]);
    assert_eq!(ranking["entry"]["imported_status"], "deferred");
    assert_eq!(ranking["brief"]["imported"]["estimated_minutes"], 90);
    assert!(
        ranking["log"]
            .as_str()
            .unwrap()
            .ends_with("Plurals too.\n\n## 2026-01-09T10:00:00Z\nNotes, from beads:\n\nTry BM25.\n")
    );
    assert_eq!(sandbox.json("task show bd-e5f6")["brief"]["imported"]["related"], json!(["discovered-from bd-a1b2"]));
}

#[test]
fn task_master_ids_count_within_their_tag_and_parent() {
    let sandbox = project();
    assert_eq!(
        outline(&sandbox.json("import task-master")),
        [
            "1 01 done P1 - [] - []",
            "2 02 in_progress P2 - [] - [01]",
            "2.1 03 in_progress - - [] 02 []",
            "2.2 04 todo - - [] 02 [03]",
            "2.3 05 todo - - [] 02 [04]",
            "2.3 06 cancelled - - [] 02 []",
            "1 07 todo P3 - [mobile] - []",
            "2 08 todo - - [mobile] - [07]",
            "2.1 09 todo - - [mobile] 08 []",
        ]
    );
    assert_eq!(sandbox.json("task show 2")["brief"]["details"], "Hash with argon2.\nKeep sessions in a table.");
    assert_eq!(sandbox.json("task show 2.2")["title"], "Sign in");
    let refusal = sandbox.run("task show 2.1").refusal();
    assert!(
        refusal
            .contains("TASK-003 (Sign up, from Task Master: master) or TASK-009 (Draw it, from Task Master: mobile)")
    );
}

#[test]
fn github_issues_arrive_with_whichever_fields_were_listed() {
    let sandbox = project();
    let import = sandbox.json("import github.json");
    assert_eq!(
        outline(&import),
        [
            "#3 03 done P0 bugfix [P0] - []",
            "#5 05 cancelled - - [] - []",
            "#7 07 todo - feature [] - []",
            "#12 12 todo P1 task [good first issue,priority: high] 07 [03]",
        ]
    );
    assert!(import["warnings"][0].as_str().unwrap().contains("#12 comes without the dependency on example/tools#3"));
    assert_eq!(criteria(&sandbox.json("task show '#12'")), [("Has a header", true), ("Quotes commas", false)]);

    let few_fields =
        r#"[{"number": 13, "title": "Print", "state": "CLOSED"}, {"number": 7, "title": "Reports", "state": "OPEN"}]"#;
    assert_eq!(outline(&piped(&sandbox, few_fields).json()), ["#13 13 done - - [] - []"]);
    assert_eq!(piped(&sandbox, "[]").json()["tasks"], json!([]));
    assert!(piped(&sandbox, r#"[{"title": "No number"}]"#).refusal().contains("gh issue list"));
}

#[test]
fn an_import_is_as_its_dry_run_said_and_is_one_quiet_step() {
    for source in SOURCES {
        let sandbox = project();
        sandbox.run("task add Mine").success();
        let shared = || {
            let mut files = files_under(&sandbox.root);
            files.retain(|file, _| {
                ![".state", "audit.jsonl", "metrics.jsonl"].iter().any(|name| file.to_string_lossy().contains(name))
            });
            files
        };
        let before = shared();
        let dry_run = sandbox.json(&format!("import {source} --dry-run"));
        assert!(sandbox.run_as("build", &format!("import {source}")).refusal().contains("is for a person"));
        assert_eq!(shared(), before);

        let import = sandbox.json(&format!("import {source}"));
        assert_eq!((&import["tasks"], &import["warnings"]), (&dry_run["tasks"], &dry_run["warnings"]));
        assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
        assert_eq!(sandbox.json("inbox"), json!([]));
        assert_eq!(sandbox.read("metrics.jsonl").lines().count(), 1);
        let after = shared();
        assert_eq!(sandbox.json(&format!("import {source}"))["repeats"], outline(&import).len());
        sandbox.run("undo").success();
        assert_eq!(shared(), before, "{source}");
        sandbox.run("redo").success();
        assert_eq!(shared(), after, "{source}");
    }
}

#[test]
fn an_old_id_never_takes_a_number_of_meridians() {
    let sandbox = project();
    for title in ["One", "Two", "Three"] {
        sandbox.run(&format!("task add {title}")).success();
    }
    let by_hand = ("title: \"One\"", "title: \"One\"\n    depends_on: [\"#3\"]");
    sandbox.replace("task-backlog.yaml", by_hand.0, by_hand.1);
    assert!(sandbox.run("import github.json").refusal().contains("write TASK-003 in its entry first"));
    sandbox.replace("task-backlog.yaml", by_hand.1, by_hand.0);

    sandbox.run("import github.json").success();
    piped(&sandbox, r#"{"tasks": [{"id": 2, "title": "Theirs"}]}"#).success();
    for (typed, title) in [("3", "Three"), ("'#3'", "Totals are off by a cent"), ("2", "Two"), ("old:2", "Theirs")] {
        assert_eq!(sandbox.json(&format!("task show {typed}"))["title"], title, "{typed}");
    }
    assert_eq!(sandbox.json("task set 1 --depends-on '#3,old:2'")["depends_on"], json!(["TASK-013", "TASK-014"]));
}

#[test]
fn a_search_finds_old_ids() {
    let sandbox = project();
    for source in SOURCES {
        sandbox.run(&format!("import {source}")).success();
    }
    for (query, titles) in [
        ("shop-4.1", &["Send the receipt"][..]),
        ("bd-a1b2", &["Search"]),
        ("'#7'", &["Reports"]),
        ("2.1", &["Sign up", "Draw it"]),
        ("parent:bd-a1b2", &["Rank the results"]),
        ("'link:#3'", &["Export as CSV"]),
        ("task:SHOP-4.1", &["Send the receipt"]),
    ] {
        assert_eq!(sandbox.column(&format!("task list {query}"), "title"), titles, "{query}");
    }
}

#[test]
fn a_repeat_adds_what_is_new_and_links_it_both_ways() {
    let sandbox = project();
    piped(&sandbox, &[bead("bd-1", &[]), bead("bd-2", &[("parent-child", "bd-4")])].concat()).success();
    sandbox.run("task set bd-2 --title Renamed").success();
    sandbox.run("task archive bd-1").success();
    let before = sandbox.read("task-backlog.yaml");

    let later = [
        bead("bd-2", &[("parent-child", "bd-4"), ("blocks", "bd-3")]),
        bead("bd-3", &[("blocks", "bd-1")]),
        bead("bd-4", &[]),
    ];
    let import = piped(&sandbox, &later.concat()).json();
    assert_eq!(outline(&import), ["bd-3 03 todo - task [] - [01]", "bd-4 04 todo - task [] - []"]);
    let entry = &sandbox.json("task show bd-2")["entry"];
    assert_eq!([&entry["title"], &entry["parent"], &entry["depends_on"][0]], ["Renamed", "TASK-004", "TASK-003"]);
    sandbox.run("undo").success();
    assert_eq!(sandbox.read("task-backlog.yaml"), before);
}

#[test]
fn a_task_is_known_again_by_more_than_its_id() {
    let sandbox = project();
    let one_file = "import 'backlog-md/backlog/tasks/shop-4 - Checkout.md'";
    assert_eq!(outline(&sandbox.json(one_file)).len(), 1);
    change(&sandbox, "backlog-md/backlog/tasks/shop-4 - Checkout.md", "pay and confirm", "pay");
    assert_eq!(sandbox.json("import backlog-md/backlog")["repeats"], 1);
    change(&sandbox, "backlog-md/backlog/config.yml", "Shop", "Another project");
    change(&sandbox, "backlog-md/backlog/tasks/shop-4 - Checkout.md", "2026-01-10 09:00", "2026-01-10 09:30");
    change(&sandbox, "backlog-md/backlog/completed/shop-1 - Store-carts.md", "outlive", "survive");
    assert_eq!(sandbox.json("import backlog-md")["repeats"], 0);

    let tasks = "task-master/.taskmaster/tasks/tasks.json";
    sandbox.run("import task-master").success();
    change(&sandbox, tasks, "Set up the database", "Set up Postgres");
    change(&sandbox, tasks, "\"subtasks\": [", r#""subtasks": [{"id": 3, "title": "Lock an account"},"#);
    assert_eq!(column(&sandbox.json("import task-master")["tasks"], "title"), ["Lock an account"]);
    let other = json!({"master": {"metadata": {"created": "2026-03-01T00:00:00Z"}, "tasks": [
        {"id": 1, "title": "Write a parser"}, {"id": 2, "title": "Accounts", "description": "For a bank."},
    ]}});
    assert_eq!(piped(&sandbox, &other.to_string()).json()["repeats"], 0);
}

#[test]
fn cycles_and_bad_lines_are_named_and_hide_nothing_else() {
    let sandbox = project();
    let lines = [
        bead("a", &[("blocks", "b")]),
        bead("b", &[("blocks", "a"), ("blocks", "b")]),
        "{\"id\": \"cut off\n".to_owned(),
        bead("c", &[("parent-child", "d"), ("blocks", "d")]),
        bead("d", &[("parent-child", "c")]),
        bead("e", &[]),
        bead("e", &[]),
    ];
    let import = piped(&sandbox, &lines.concat()).json();
    assert_eq!(
        import["warnings"],
        json!([
            "standard input:6: e is there twice, and only its later version comes",
            "standard input:3: left out, because it is not valid JSON at column 15",
            "standard input:5: d comes without the parent c, which would make a cycle: d → c → d",
            "standard input:2: b comes without the dependency on a, which would make a cycle: b → a → b",
            "standard input:2: b comes without the dependency on b, which would make a cycle: b → b",
            "standard input:4: c comes without the dependency on d, which it is part of, and which therefore waits for it",
        ])
    );
    assert_eq!(column(&import["tasks"], "imported_id"), ["a", "b", "c", "d", "e"]);
    assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
}

#[test]
fn files_as_people_save_them_give_the_same_tasks() {
    for source in SOURCES {
        let (clean, saved) = (project(), project());
        for (file, content) in files_under(&saved.root) {
            if !file.to_string_lossy().contains(".meridian") {
                let text = String::from_utf8(content).unwrap().replace('\n', "\r\n");
                let text = text.replace("## Definition of", "##\u{a0}Definition\u{a0}of");
                let text = text
                    .replace("T10:00:00Z\",\"updated", "T11:00:00+01:00\",\"updated")
                    .replace("\"number\": 3,", "\"number\": 3.0,");
                write(&saved.root.join(file), format!("\u{feff}{text}"));
            }
        }
        let imported = |sandbox: &Sandbox| {
            sandbox.run(&format!("import {source}")).success();
            (sandbox.read("task-backlog.yaml"), files_under(&sandbox.path("tasks")).into_values().collect::<Vec<_>>())
        };
        assert_eq!(imported(&saved), imported(&clean), "{source}");
    }
}

#[test]
fn broken_front_matter_loses_nothing() {
    let sandbox = project();
    let folder = sandbox.root.join("backlog-md/backlog/tasks");
    write(
        &folder.join("shop-8 - Fix.md"),
        "---\nid: SHOP-8\ntitle: Fix: it\nstatus: Someday\nlabels:\n  - web\n---\nSoon.\n",
    );
    write(&folder.join("shop-9 - Bare.md"), "Only words.\n");
    let import = sandbox.json("import backlog-md/backlog/tasks");
    assert_eq!(outline(&import)[2], "SHOP-8 08 todo - - [web] - []");
    assert_eq!(import["tasks"][2]["title"], "Fix: it");
    for (number, cause) in ["read line by line", "unknown status \"Someday\"", "Bare.md: left out"].iter().enumerate() {
        assert!(import["warnings"][number].as_str().unwrap().contains(cause), "{import}");
    }
}

#[test]
fn source_text_stays_text_and_secrets_are_masked() {
    let sandbox = project();
    let secret = "password: Xk29fjq!Lm3z";
    let text = "a\n## 2020-01-01T00:00:00Z\n## b (activity)\n<<<<<<< HEAD\n\u{1b}[2J\nvalidation: {commands: [ls]}";
    let long = format!("{}\n{secret}", "word ".repeat(11_000));
    let issue = json!({
        "id": "bd-1", "title": "x: [y] #z\n- id: TASK-9", "issue_type": "no", "labels": ["a], b", secret], "description": text,
        "notes": text, "design": long, "validation": {"commands": ["ls"]}, "extra": {"password": "Xk29fjq!Lm3z"},
        "parent": secret,
    });
    let import = piped(&sandbox, &issue.to_string()).json();
    assert_eq!(import["masked"].as_array().unwrap().len(), 4);
    assert!(
        sandbox
            .files()
            .values()
            .all(|content| !String::from_utf8_lossy(content).contains("Xk29fjq") && !content.contains(&0x1b))
    );
    let task = sandbox.json("task show bd-1");
    assert_eq!([&task["title"], &task["type"], &task["tags"][0]], ["x: [y] #z - id: TASK-9", "no", "a], b"]);
    assert_eq!(task["brief"]["objective"], text.replace('\u{1b}', "\u{fffd}"));
    assert_eq!(task["brief"].get("validation"), None);
    assert_eq!(task["log"].as_str().unwrap().matches("\n## ").count(), 1);
    assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
}

#[test]
#[cfg(unix)]
fn an_import_may_write_more_files_than_can_be_open() {
    let sandbox = project();
    write(
        &sandbox.root.join("many.jsonl"),
        (0..60).map(|number| bead(&format!("bd-{number}"), &[])).collect::<String>(),
    );
    let line = format!("-c 'ulimit -n 64 && exec \"$0\" import many.jsonl' '{}'", sandbox.binary.display());
    assert_eq!(Outcome::of(&mut sandbox.program("sh", &line)).success(), "Imported 60 tasks from beads (60 open)\n");
}

#[test]
fn a_folder_with_memories_still_gives_those() {
    let sandbox = project();
    write(&sandbox.root.join("beads/MEMORY.md"), "# Money\nAmounts are in cents.\n");
    let outcome = sandbox.run("import beads --json");
    assert!(outcome.stderr.contains("there are tasks in beads/.beads/issues.jsonl"));
    assert_eq!(outcome.json()["ids"], json!(["mem-0001"]));
}
