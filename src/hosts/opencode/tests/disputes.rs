//! What an agent hears of two memories that disagree.

use serde_json::json;

use crate::hosts::opencode::tests::{OpenCode, assert_contains, assert_lacks};

fn save(opencode: &mut OpenCode, hash: &str) -> String {
    let content = format!("Webhooks are signed with {hash}.");
    opencode.tool("memory_add", json!({"title": "Webhook signing", "content": content})).unwrap()
}

#[test]
fn whoever_saves_one_is_told_of_the_other() {
    let mut opencode = OpenCode::new();
    assert_lacks(save(&mut opencode, "SHA-1"), "disagree");
    let answer = save(&mut opencode, "SHA-256");
    assert_contains(&answer, "\\\"Webhooks are signed with SHA-1.");
    assert_contains(&answer, "supersedes mem-0001");

    opencode.tool("memory_update", json!({"id": "mem-0002", "supersedes": "mem-0001"})).unwrap();
    assert_lacks(opencode.tool("memory_read", json!({"query": "mem-0002"})), "Disputed");
}

#[test]
fn each_comes_with_what_the_other_says() {
    let mut opencode = OpenCode::new();
    save(&mut opencode, "SHA-1");
    save(&mut opencode, "SHA-256");
    opencode.tool("memory_add", json!({"title": "Deploys", "content": "Never deploy on Fridays."})).unwrap();
    opencode.files.project().keep_up().unwrap();
    opencode.switch_to("ses_b");
    assert_contains(opencode.context(), "- mem-0001 (disputed) Webhook signing");
    let recalled = opencode.prompt("How are webhooks signed?");
    assert_contains(&recalled, "the newer mem-0002 seems to disagree, saying \\\"Webhooks are signed with SHA-256.");
    assert_contains(&recalled, "the older mem-0001 seems to disagree, saying \\\"Webhooks are signed with SHA-1.");
    let found = opencode.tool("memory-search", json!({"query": "is:disputed"}));
    assert_contains(&found, "mem-0002 | Webhook signing");
    assert_lacks(found, "Fridays");
}

#[test]
fn a_weaker_difference_is_shown_only_to_whoever_saves_it() {
    let mut opencode = OpenCode::new();
    let mut save = |content: &str| opencode.tool("memory-curator", json!({"summary": content})).unwrap();
    save("The export job writes its report as CSV to the billing bucket.");
    let answer = save("The export job now uploads Parquet files.");
    assert_contains(&answer, "Compare it with:\\n- mem-0001");
    assert_lacks(answer, "the user is asked");
    assert!(opencode.files.project().memories().disputes().is_empty());
}
