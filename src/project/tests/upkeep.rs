//! What upkeep proposes for the memories.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::inbox::Kind;
use crate::project::{Direction, Request};
use crate::store::local::usage;
use crate::testing::Sandbox;

fn project(memories: &[Value]) -> Sandbox {
    let line = |(fields, number): (&Value, usize)| {
        let mut line = json!({"id": format!("mem-{number:04}"), "timestamp": format!("2026-03-0{number}"), "summary": format!("Fact{number}")});
        line.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        format!("{line}\n")
    };
    Sandbox::new(&[("memory.jsonl", &memories.iter().zip(1..).map(line).collect::<String>())])
}

/// The id and title of each proposal that the inbox shows after a look, which itself changes nothing.
fn proposed(files: &Sandbox) -> Vec<(String, String)> {
    let project = files.project();
    let before = files.content();
    project.keep_up().unwrap();
    files.assert_content(&before);
    let memories = project.memories();
    let items =
        project.inbox(project.tasks().backlog(), memories.memories(), &[]).items(&[], memories.memories(), false);
    items.into_iter().filter(|item| item.kind == Kind::Upkeep).map(|item| (item.id, item.title)).collect()
}

/// Accepts each in turn, checks that undo gives every byte back, and returns the titles with the outcome.
fn accept_all(files: &Sandbox) -> (Vec<String>, Vec<Value>) {
    let before = files.content();
    let mut titles = Vec::new();
    while let Some((id, title)) = proposed(files).into_iter().next() {
        files.project().perform(&Request::Accept { id, summary: None }).unwrap();
        titles.push(title);
    }
    let after = files.read("memory.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for _ in &titles {
        files.project().perform(&Request::Reverse { direction: Direction::Undo, skip: false }).unwrap();
    }
    files.assert_content(&before);
    (titles, after)
}

#[test]
fn duplicates_merge_into_the_newer_text() {
    let text = |verb: &str| format!("The staging database is {verb} every Monday night");
    let files = project(&[
        json!({"summary": text("reset"), "tags": ["db"]}),
        json!({"summary": "Staging is shared"}),
        json!({"summary": text("wiped clean")}),
    ]);
    let (titles, after) = accept_all(&files);
    assert_eq!(titles, [format!("Merge mem-0001 and mem-0003: {}", text("wiped clean"))]);
    assert_eq!((&after[1]["summary"], &after[1]["tags"]), (&json!(text("wiped clean")), &json!(["db"])));
}

#[test]
fn tags_take_their_commonest_spelling() {
    let tags =
        [json!(["rate-limit", "http"]), json!(["Rate_Limits", "https", "rate-limit"]), json!(["RateLimit", "css"])];
    let (titles, after) = accept_all(&project(&tags.map(|tags| json!({"tags": tags}))));
    assert_eq!(titles, ["Respell #RateLimit #Rate_Limits as #rate-limit"]);
    assert_eq!(
        [&after[1]["tags"], &after[2]["tags"]],
        [&json!(["rate-limit", "https"]), &json!(["rate-limit", "css"])]
    );
}

#[test]
fn links_follow_what_git_saw() {
    let links = [
        json!(["src/old name.ts:12"]),
        json!(["src/gone.ts"]),
        json!(["src/gone.ts", "kept.md"]),
        json!(["src/planned.ts", "TASK-001", "moving.md"]),
        json!(["lib/"]),
    ];
    let files = project(&links.map(|links| json!({"links": links})));
    let git = |line: &str| {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(shlex::split(line).unwrap());
        assert!(command.current_dir(files.root()).output().unwrap().status.success(), "{line}");
    };
    for file in ["src/old name.ts", "src/gone.ts", "kept.md", "moving.md", "lib/a.ts"] {
        files.write(&format!("../{file}"), file.repeat(9));
    }
    let steps = [
        "init",
        "add src lib kept.md moving.md",
        "commit -m one",
        "mv 'src/old name.ts' src/é.ts",
        "rm src/gone.ts",
        "mv lib core",
        "commit -m two",
        "mv src/é.ts src/new.ts",
    ];
    for step in steps {
        git(step);
    }
    let (titles, after) = accept_all(&files);
    assert_eq!(titles, ["Relink mem-0001 to src/new.ts", "Relink mem-0005 to core/"]);
    assert_eq!(after[0]["links"], json!(["src/new.ts:12"]));
    let set = files.project().memories();
    let stale: Vec<&str> =
        set.memories().live().filter(|memory| memory.is_stale()).map(|memory| memory.id.as_str()).collect();
    assert_eq!(stale, ["mem-0002", "mem-0003"]);
}

#[test]
fn only_what_faded_unused_while_it_was_counted_is_proposed_and_a_few_at_a_time() {
    let old = |more: Value| {
        let mut memory = json!({"timestamp": "2025-01-01"});
        memory.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        memory
    };
    let mut memories = vec![old(json!({"pinned": true})), old(json!({"correction": true})), old(json!({})), json!({})];
    memories.extend(vec![old(json!({})); 4]);
    let files = project(&memories);
    files.write(".state/usage.json", json!({"since": "2026-03-01T00:00:00Z"}).to_string());
    assert_eq!(proposed(&files), []);
    files.write(
        ".state/usage.json",
        json!({"since": "2026-01-01T00:00:00Z", "memories": {"mem-0003": {"uses": 1}}}).to_string(),
    );
    assert_eq!(proposed(&files).len(), 3);
    assert_eq!(accept_all(&files).1.len(), 4);
}

#[test]
fn the_figures_of_a_memory_on_another_branch_are_kept_for_a_year() {
    let files = project(&[json!({})]);
    let used = |at: &str| json!({"uses": 1, "at": format!("{at}T00:00:00Z")});
    let usage = json!({"memories": {"mem-0008": used("2026-03-01"), "mem-0009": used("2025-03-01")}});
    files.write(".state/usage.json", usage.to_string());
    files.project().keep_up().unwrap();
    assert_eq!(usage::read(&files.project().store).memories.keys().collect::<Vec<_>>(), ["mem-0008"]);
}
