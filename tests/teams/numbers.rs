use std::{collections::BTreeSet, thread};

use crate::{
    sandbox::{Outcome, write},
    team::Team,
};

#[test]
fn four_worktrees_adding_at_once_never_share_an_id() {
    let team = Team::new("", |_| {});
    let main = team.join_with_plain_ids("main", true);
    ["b", "c", "d"].iter().for_each(|name| _ = main.git(&format!("worktree add --quiet ../{name}")));
    for (kind, each) in [("task", 25), ("memory", 5)] {
        let commands = |name| {
            (0..each)
                .map(|number| team.checkout(name).command(&format!("{kind} add '{name} {number}' --json")))
                .collect::<Vec<_>>()
        };
        let threads = ["main", "b", "c", "d"].map(commands).map(|commands| {
            let add =
                |mut command: std::process::Command| Outcome::from(command.output().unwrap()).json()["id"].to_string();
            thread::spawn(move || commands.into_iter().map(add).collect::<Vec<_>>())
        });
        let ids: BTreeSet<String> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
        assert_eq!(ids.len(), 4 * each, "{kind}");
    }
}

#[test]
fn ids_on_a_branch_that_is_not_checked_out_are_taken() {
    let team = Team::new("apps/shop", |_| {});
    let ann = team.join_with_plain_ids("ann", false);
    ann.git("switch --quiet --create feature");
    ann.run(&format!("task archive {}", ann.add("task add Old")));
    ann.run(&format!("memory archive {}", ann.add("memory add Old")));
    ann.commit();
    ann.git("switch --quiet main");
    assert_eq!([ann.add("task add New"), ann.add("memory add New")], ["TASK-002", "mem-0002"]);
}

#[test]
fn each_worktree_and_subfolder_finds_its_own_project() {
    let team = Team::new("apps/shop", |founder| _ = founder.add("task add Shared"));
    let ann = team.join("ann", false);
    ann.git("worktree add --quiet ../../.trees/side");
    ann.add("task add 'Main only'");
    write(&ann.root.join("src/deep/file"), "");
    let count = |folder: &str| ann.json(&format!("-C {folder} task list")).as_array().unwrap().len();
    assert_eq!([count("src/deep"), count("../../.trees/side/apps/shop")], [2, 1]);
    assert!(ann.try_run("-C ../../.trees/side task list").refusal().contains("there is no .meridian"));
}

#[test]
fn worktrees_share_a_folder_that_git_ignores() {
    let team = Team::with_plain_ids("", |founder| write(&founder.root.join(".gitignore"), ".meridian/\n"));
    team.checkout("founder").git("worktree add --quiet ../side");
    team.checkout("side").add("task add 'From the side'");
    assert_eq!(team.checkout("founder").task("From the side"), "TASK-001");
    assert!(!team.checkout("side").path("").exists());
}

#[test]
fn everything_works_without_git() {
    let team = Team::new("", |founder| _ = founder.add("task add First"));
    let ann = team.join("ann", false);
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
        Outcome::from(ann.command(line).env("PATH", "").output().unwrap()).success();
    }
    // Without git to ask, there may be a remote.
    assert!(ann.task("Second").starts_with("TASK-002-"));
}

#[test]
fn one_inbox_covers_worktrees_and_recent_projects() {
    let team = Team::new("", |_| {});
    let (ann, bob) = (team.join("ann", false), team.join("bob", false));
    ann.git("worktree add --quiet ../side");
    write(&team.checkout("side").path("memory.jsonl"), r#"{"id":"mem-0001","summary":"Side","source":"agent"}"#);
    Outcome::from(bob.command("memory add Recent").env("MERIDIAN_AGENT", "build").output().unwrap()).success();
    let places = |line: &str| {
        ann.json(line)
            .as_array()
            .unwrap()
            .iter()
            .map(|item| format!("{} {}", item["title"], item["branch"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(places("inbox --all"), ["Side side", "Recent main"]);
    assert_eq!(places("-C .. inbox --all"), ["Recent main"]);
    assert!(
        ann.run("inbox --all")
            .contains(&format!("bob (main)  {}\n  memory unreviewed", bob.root.components().as_path().display()))
    );
}
