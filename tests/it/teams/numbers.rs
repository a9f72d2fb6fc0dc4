//! Worktrees, branches and subfolders: whose project it is, and which ids are taken.

use std::collections::BTreeSet;
use std::process::Command;
use std::thread;

use crate::support::files::{MEMORY, write};
use crate::support::outcome::{Outcome, column};
use crate::support::team::{Driver, SUBFOLDER, TOP, Team};

fn ids_added_by(commands: Vec<Command>) -> Vec<String> {
    let mut ids = Vec::new();
    for mut command in commands {
        ids.push(Outcome::of(&mut command).json()["id"].to_string());
    }
    ids
}

#[test]
fn four_worktrees_adding_at_once_never_share_an_id() {
    let team = Team::new(TOP, |_| {});
    let main = team.join_with_plain_ids("main", Driver::Registered);
    for name in ["b", "c", "d"] {
        main.git(&format!("worktree add --quiet ../{name}"));
    }
    for (kind, each) in [("task", 25), ("memory", 5)] {
        let mut threads = Vec::new();
        for name in ["main", "b", "c", "d"] {
            let worktree = team.checkout(name);
            let commands =
                (0..each).map(|number| worktree.command(&format!("{kind} add '{name} {number}' --json"))).collect();
            threads.push(thread::spawn(move || ids_added_by(commands)));
        }
        let mut ids = BTreeSet::new();
        for thread in threads {
            ids.extend(thread.join().unwrap());
        }
        assert_eq!(ids.len(), 4 * each, "{kind}");
    }
}

#[test]
fn ids_on_a_branch_that_is_not_checked_out_are_taken() {
    let team = Team::new(SUBFOLDER, |_| {});
    let ann = team.join_with_plain_ids("ann", Driver::Missing);
    ann.git("switch --quiet --create feature");
    ann.run(&format!("task archive {}", ann.add("task add Old")));
    ann.run(&format!("memory archive {}", ann.add("memory add Old")));
    ann.commit();
    ann.git("switch --quiet main");
    assert_eq!([ann.add("task add New"), ann.add("memory add New")], ["TASK-002", "mem-0002"]);
}

#[test]
fn each_worktree_and_subfolder_finds_its_own_project() {
    let team = Team::new(SUBFOLDER, |founder| {
        founder.add("task add Shared");
    });
    let ann = team.join("ann", Driver::Missing);
    ann.git("worktree add --quiet ../../.trees/side");
    ann.add("task add 'Main only'");
    write(&ann.root.join("src/deep/file"), "");
    assert_eq!(ann.count("-C src/deep task list"), 2);
    assert_eq!(ann.count("-C ../../.trees/side/apps/shop task list"), 1);
    assert!(ann.try_run("-C ../../.trees/side task list").refusal().contains("there is no .meridian"));
}

#[test]
fn worktrees_share_a_folder_that_git_ignores() {
    let team = Team::with_plain_ids(TOP, |founder| write(&founder.root.join(".gitignore"), ".meridian/\n"));
    team.checkout("founder").git("worktree add --quiet ../side");
    team.checkout("side").add("task add 'From the side'");
    assert_eq!(team.checkout("founder").task("From the side"), "TASK-001");
    assert!(!team.checkout("side").path("").exists());
}

#[test]
fn everything_works_without_git() {
    let team = Team::new(TOP, |founder| {
        founder.add("task add First");
    });
    let ann = team.join("ann", Driver::Missing);
    for line in [
        "init",
        "task add Second",
        "memory add Kept",
        "task set 1 --status done",
        "task show 1",
        "doctor --fix",
        "inbox --all",
        "stats",
    ] {
        Outcome::of(ann.command(line).env("PATH", "")).success();
    }
    // Without git to ask, there may be a remote.
    assert!(ann.task("Second").starts_with("TASK-002-"));
}

#[test]
fn one_inbox_covers_worktrees_and_recent_projects() {
    let team = Team::new(TOP, |_| {});
    let ann = team.join("ann", Driver::Missing);
    let bob = team.join("bob", Driver::Missing);
    ann.git("worktree add --quiet ../side");
    team.checkout("side").write(MEMORY, r#"{"id":"mem-0001","summary":"Side","source":"agent"}"#);
    Outcome::of(bob.command("memory add Recent").env("MERIDIAN_AGENT", "build")).success();
    let all = ann.json("inbox --all");
    assert_eq!(column(&all, "title"), ["Side", "Recent"]);
    assert_eq!(column(&all, "branch"), ["side", "main"]);
    let from_outside = ann.json("-C .. inbox --all");
    assert_eq!(column(&from_outside, "title"), ["Recent"]);
    assert_eq!(column(&from_outside, "branch"), ["main"]);
    // Without the slash that joining an empty subfolder leaves.
    let bobs_folder = bob.root.components().as_path().display();
    assert!(ann.run("inbox --all").contains(&format!("bob (main)  {bobs_folder}\n  memory unreviewed")));
}
