//! Upkeep in the background, and importing memories.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::files::{MEMORY, write};
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const DUE: &str = ".state/upkeep-due";
const FINDINGS: &str = ".state/findings.json";

fn with_similar_memories(delay: u32) -> Sandbox {
    let sandbox = Sandbox::empty();
    let line =
        |id: u8| format!("{}\n", json!({"id": format!("mem-000{id}"), "summary": "Staging is reset every night"}));
    sandbox.write(MEMORY, line(1) + &line(2));
    sandbox.write("config.yaml", format!("upkeep_delay_seconds: {delay}\n"));
    sandbox
}

/// A whole turn in a bridge that then exits.
fn turn(sandbox: &Sandbox) {
    let mut bridge = sandbox.command("bridge").stdin(Stdio::piped()).spawn().unwrap();
    let mut requests = bridge.stdin.take().unwrap();
    for op in ["prompt", "idle"] {
        writeln!(requests, "{}", json!({"op": op, "session": "ses_a"})).unwrap();
    }
    drop(requests);
    Outcome::wait_for(bridge).success();
}

#[track_caller]
fn until(is_met: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_met() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn upkeep_outlives_the_bridge_and_the_latest_request_wins() {
    let sandbox = with_similar_memories(3600);
    turn(&sandbox);
    let is_running = || File::open(sandbox.path(".state/upkeep-lock")).unwrap().try_lock_shared().is_err();
    until(is_running);
    // A second one leaves at once, with the request still standing.
    sandbox.run("upkeep --when-due").success();
    assert!(sandbox.path(DUE).exists() && !sandbox.path(FINDINGS).exists());

    sandbox.write("config.yaml", "upkeep_delay_seconds: 0\n");
    turn(&sandbox);
    until(|| !sandbox.path(DUE).exists() && !is_running());
    assert!(sandbox.read(FINDINGS).contains("Merge mem-0001 and mem-0002"));
}

#[test]
fn a_killed_one_leaves_its_request_to_the_next() {
    let sandbox = with_similar_memories(0);
    sandbox.write(DUE, "\"2999-01-01T00:00:00Z\"");
    let mut waiting = sandbox.command("upkeep --when-due").spawn().unwrap();
    until(|| sandbox.path(".state/upkeep-lock").exists());
    waiting.kill().unwrap();
    waiting.wait().unwrap();
    turn(&sandbox);
    until(|| !sandbox.path(DUE).exists());
    assert_eq!(sandbox.column("inbox", "kind"), ["upkeep"]);
}

#[test]
fn init_mentions_a_store_until_it_is_imported_and_a_dry_run_writes_nothing() {
    let sandbox = Sandbox::empty();
    write(&sandbox.root.join("MEMORY.md"), "## Loans\nThey last three weeks.\n");
    assert!(sandbox.run("init").success().contains("meridian-tui import MEMORY.md"));
    let before = sandbox.files();
    assert!(sandbox.run("import --dry-run").success().contains("Loans\nWould import 1 memory"));
    assert!(sandbox.files() == before);
    assert_eq!(sandbox.json("import")["ids"], json!(["mem-0001"]));
    assert_eq!(sandbox.json("init")["stores"], json!([]));
    assert!(sandbox.run("memory list --format markdown").success().contains("### [mem-0001] Loans"));
}

#[test]
fn the_inbox_says_what_a_merge_drops() {
    let sandbox = with_similar_memories(0);
    sandbox.write(MEMORY, sandbox.read(MEMORY).replacen("every night", "every Monday night", 1));
    assert!(sandbox.run("inbox").success().contains(r#"Merging drops "Monday" from mem-0001"#));
}

#[test]
fn a_link_given_in_a_subfolder_is_stored_from_the_root() {
    let sandbox = with_similar_memories(0);
    write(&sandbox.root.join("src/api/auth.ts"), "");
    let added = sandbox.json("-C src memory add Tokens --link api/auth.ts:3 --link TASK-5.10");
    assert_eq!(added["links"], json!(["src/api/auth.ts:3", "TASK-5.10"]));
    assert_eq!(sandbox.json("-C src/api memory edit 3 --unlink auth.ts:3")["links"], json!(["TASK-5.10"]));
}

#[test]
fn an_import_tells_only_of_the_secrets_in_what_it_stored() {
    let sandbox = Sandbox::empty();
    sandbox.run("init").success();
    let staging = "## Staging\nThe DB password is Xk7mQ2vLp9\n";
    write(&sandbox.root.join("MEMORY.md"), staging);
    let preview = sandbox.run("import --dry-run").stderr;
    assert!(preview.contains("would mask 1 secret"), "{preview}");
    let report = sandbox.run("import").stderr;
    assert!(report.contains("masked 1 secret"), "{report}");
    let way_back = "undo";
    assert!(report.contains(way_back) && !preview.contains(way_back), "{preview}{report}");
    assert_eq!(sandbox.run("import").stderr, "");

    write(&sandbox.root.join("MEMORY.md"), format!("{staging}## Mail\nIts password is Zq81LmPw02Kd\n"));
    let told = sandbox.run("import").stderr;
    assert!(told.contains("masked 1 secret") && told.contains("entry 2"), "{told}");
}
