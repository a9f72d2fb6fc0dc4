//! Finding a project, and starting one.

use std::fs;

use serde_json::json;

use crate::support::files::{BACKLOG, write};
use crate::support::sandbox::Sandbox;

#[test]
fn the_project_is_found_upward_but_not_past_a_git_root() {
    let sandbox = Sandbox::fixture("dialects/phases");
    fs::create_dir_all(sandbox.root.join("vendor/lib/src")).unwrap();
    assert_eq!(sandbox.column("-C vendor/lib/src task list", "id").len(), 5);
    write(&sandbox.root.join("vendor/lib/.git"), "gitdir: ../../.git/modules/lib\n");
    assert!(sandbox.run("task list -C vendor/lib/src").refusal().contains("meridian-tui init"));
    assert!(sandbox.run("task list -Cvendor").success().contains("TASK-"));
    assert!(sandbox.run("task list -Cvendor/lib/src").refusal().contains("meridian-tui init"));
    assert_eq!(sandbox.column("task list -Cache", "id").len(), 5);
}

#[test]
fn another_programs_folder_is_no_project() {
    let sandbox = Sandbox::empty();
    write(&sandbox.home.join(".meridian/meridian.db"), "theirs");
    let before = sandbox.files();
    assert!(sandbox.run("task add New").refusal().contains("there is no .meridian folder"));
    assert!(sandbox.run("-C .. init").refusal().contains("another program"));
    assert!(sandbox.files() == before);
    sandbox.run("init").success();
    assert!(sandbox.path(BACKLOG).exists());
}

#[test]
fn init_adds_only_what_is_missing() {
    let sandbox = Sandbox::empty();
    sandbox.run("init --type production --tdd").success();
    let config = sandbox.read("config.yaml");
    assert!(config.contains("project_type: production\n") && config.contains("tdd_mode: true\n"));
    assert_eq!(sandbox.json("task add First")["id"], "TASK-001");
    let before = sandbox.files();
    assert_eq!(sandbox.json("init")["created"], json!([]));
    assert!(sandbox.files() == before);
    sandbox.run("init --type hackathon").success();
    assert_eq!(sandbox.read("config.yaml"), config.replace("type: production", "type: hackathon"));
    let context = sandbox.json("context --task 1");
    assert_eq!(sandbox.run("context --task 1").success(), format!("{}\n", context["text"].as_str().unwrap()));
    assert_eq!(context["sections"][2]["name"], "CODE_GUIDE_ADDON_HACKATHON.md");
    assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
}

#[test]
fn init_writes_checks_only_into_a_new_config() {
    let sandbox = Sandbox::empty();
    write(&sandbox.root.join("go.mod"), "module a\n");
    let commands =
        json!({"test_command": "go test ./...", "lint_command": "go vet ./...", "build_command": "go build ./..."});
    write(&sandbox.root.join("package.json"), "{");
    let checks = json!({"commands": commands, "written": true, "unreadable": ["package.json"]});
    assert_eq!(sandbox.json("init --tdd")["checks"], checks);
    assert!(sandbox.read("config.yaml").contains("\ntest_command: \"go test ./...\"\n"));
    assert_eq!(sandbox.json("init")["checks"], json!({"commands": {}, "written": false, "unreadable": []}));
    assert_eq!(sandbox.run("doctor").success(), "No faults.\n");

    let config = "testCommand: ./mine\nlint_command:\n# build_command: make\n";
    sandbox.write("config.yaml", config);
    let missing = json!({"build_command": "go build ./..."});
    assert_eq!(sandbox.json("init")["checks"]["commands"], missing);
    assert!(sandbox.run("init").success().contains("\nbuild_command: \"go build ./...\"\n"));
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn looking_changes_nothing() {
    let sandbox = Sandbox::fixture("demo");
    let before = sandbox.files();
    for line in [
        "task list",
        "task show 14",
        "plan show 12",
        "plan diff 15",
        "memory list",
        "memory search token",
        "memory show 11",
        "memory history 11",
        "graph",
        "audit",
        "stats",
        "doctor",
        "doctor --fix",
    ] {
        assert_ne!(sandbox.run(line).stdout, "", "{line}");
    }
    assert!(sandbox.files() == before);
}

#[test]
fn two_worktrees_give_out_different_ids() {
    let sandbox = Sandbox::empty();
    // What `git worktree add` leaves, for a project in a subfolder of the repository.
    let linked = sandbox.home.join("linked");
    let record = sandbox.home.join(".git/worktrees/linked");
    write(&linked.join(".git"), format!("gitdir: {}\n", record.display()));
    write(&record.join("gitdir"), format!("{}\n", linked.join(".git").display()));
    write(&record.join("commondir"), "../..\n");
    fs::create_dir(linked.join("project")).unwrap();
    let places = [".", "../linked/project", "."];
    for place in places {
        sandbox.run(&format!("-C {place} init")).success();
    }
    let add = |kind: &str| {
        let mut ids = Vec::new();
        for (turn, place) in places.iter().enumerate() {
            ids.push(sandbox.json(&format!("-C {place} {kind} add New{turn}"))["id"].clone());
        }
        ids
    };
    assert_eq!(add("task"), ["TASK-001", "TASK-002", "TASK-003"]);
    assert_eq!(add("memory"), ["mem-0001", "mem-0002", "mem-0003"]);
}
