//! What the command line and the tools find, and what they say where words alone serve.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::semantic::project::{MEMORIES, PARAPHRASE, VECTORS};
use crate::support::files::write;
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

fn tool_search(project: &Sandbox, query: &str) -> String {
    let mut bridge = project.command("bridge").stdin(Stdio::piped()).spawn().unwrap();
    let request = json!({"op": "tool", "session": "ses_a", "tool": "memory_read", "args": {"query": query}});
    writeln!(bridge.stdin.take().unwrap(), "{request}").unwrap();
    let reply: Value = Outcome::wait_for(bridge).json();
    reply.to_string()
}

#[test]
fn meaning_finds_what_words_miss_and_still_can_find_nothing() {
    let project = Sandbox::with_memories(&MEMORIES);
    assert!(project.search(PARAPHRASE).is_empty());
    project.embed();
    assert_eq!(project.search(PARAPHRASE), ["mem-0001"]);
    assert_eq!(project.search("shrinking images"), ["mem-0004"]);
    assert!(tool_search(&project, PARAPHRASE).contains("mem-0001"));
    for unrelated in ["banana bread recipe", "thanks", &format!("{PARAPHRASE} is:pinned")] {
        assert_eq!(project.run(&format!("memory search {unrelated}")).stderr, "No matches.\n", "{unrelated}");
    }
}

#[test]
fn a_memory_without_a_vector_is_found_by_its_words() {
    let project = Sandbox::embedded();
    project.run("memory add 'Authentication credentials live in the vault.'").success();
    assert_eq!(project.search(PARAPHRASE), ["mem-0005", "mem-0001"]);
}

#[test]
fn a_pending_memory_is_found_for_a_person_only() {
    let project = Sandbox::with_memories(&MEMORIES[1..]);
    project.write("config.yaml", "memory_review: before\n");
    project.run_as("build", &format!("memory add '{}'", MEMORIES[0])).success();
    assert_eq!(project.embed(), MEMORIES.len());
    assert_eq!(project.search(PARAPHRASE), ["mem-0004"]);
    assert!(tool_search(&project, PARAPHRASE).contains("No matches"));
}

#[test]
fn words_serve_and_say_why() {
    let project = Sandbox::embedded();
    let serves = |cause: &str| {
        let outcome = project.run("memory search cents");
        let reply = tool_search(&project, "cents");
        assert!(outcome.stderr.contains(&format!("words only, because {cause}")), "{outcome:?}");
        assert!(outcome.success().contains("mem-0002"));
        assert!(reply.contains(&format!("words only: {cause}")) && reply.contains("mem-0002"), "{reply}");
    };
    assert_eq!(project.run("memory search cents").stderr, "");
    write(&project.cached("model.safetensors"), "damaged");
    serves("model or vectors are damaged");
    project.embed();
    assert_eq!(project.search(PARAPHRASE), ["mem-0001"]);
    fs::remove_file(project.path(VECTORS)).unwrap();
    serves("nothing is embedded yet");
    fs::remove_dir_all(project.cached("")).unwrap();
    serves("the model is not installed");
    assert_eq!(project.run("memory list").stderr, "");
}
