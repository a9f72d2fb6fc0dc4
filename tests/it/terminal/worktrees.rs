//! The dashboard and the command line beside agents in the repository's other worktrees.

use std::fs;

use crate::support::bridge::Bridge;
use crate::support::sandbox::Sandbox;

fn repository() -> Sandbox {
    let main = Sandbox::empty();
    main.git("init -q -b main");
    for line in ["init", "task add 'Limit logins'"] {
        main.run(line).success();
    }
    main.git("add .");
    main.git("commit -qm start");
    main
}

fn worktree(main: &Sandbox, branch: &str) -> Sandbox {
    let linked = Sandbox::empty();
    main.git(&format!("worktree add -q -b {branch} '{}'", linked.root.display()));
    linked
}

#[test]
fn a_worktree_that_is_added_renamed_and_removed_is_followed() {
    let main = repository();
    let mut pty = main.open();
    pty.send("5").see("Nothing needs you");
    let login = worktree(&main, "login");
    let mut bridge = Bridge::start(&login);
    bridge.submit("TASK-001", "- [ ] Count tries");
    pty.see("held by TASK-001").see("@login").see("Count tries");
    login.git("branch -m renamed");
    pty.see("@renamed");
    drop(bridge);
    pty.see_no("held by TASK-001").see("Count tries");
    fs::remove_dir_all(&login.root).unwrap();
    pty.see("Nothing needs you").quit();
}

#[test]
fn the_command_line_lists_them_and_gives_a_command_that_works() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut bridge = Bridge::start(&login);
    bridge.submit("TASK-001", "- [ ] Count tries");
    let root = login.root.canonicalize().unwrap();
    for list in ["sessions", "inbox"] {
        assert_eq!(main.column(list, "branch"), ["login"]);
        assert_eq!(main.column(list, "worktree"), [root.to_str().unwrap()]);
        assert!(main.run(list).success().contains("@login"));
    }
    assert_eq!(main.column("inbox --all", "id"), ["TASK-001"]);
    main.run(&main.column("inbox", "command")[0]).success();
    assert_eq!(login.json("plan show 1")["plan"], "approved");
    assert_eq!(main.git("status --porcelain"), "");
}

#[test]
fn one_command_decides_for_both_and_one_undo_takes_it_back() {
    let main = repository();
    Bridge::start(&main).submit("TASK-001", "- [ ] Count tries");
    main.git("add .");
    main.git("commit -qm plan");
    let login = worktree(&main, "login");
    let mut bridge = Bridge::start(&login);
    bridge.submit("TASK-001", "- [ ] Count tries");
    let states = || [&main, &login].map(|files| files.json("plan show 1")["plan"].clone());
    main.run("plan approve 1").success();
    assert_eq!(states(), ["approved"; 2]);
    main.run_as("build", "undo").refusal();
    main.run("undo").success();
    assert_eq!(states(), ["submitted"; 2]);
    main.run(&main.column("inbox", "command")[0]).success();
    assert_eq!(states(), ["approved"; 2]);

    main.run("task add 'Only here'").success();
    assert!(main.run("task send 2 --session login").refusal().contains("git merge main"));
    main.run("task send 1 --session login").success();
    assert!(login.read(".state/sent.json").contains("ses_a"));
}
