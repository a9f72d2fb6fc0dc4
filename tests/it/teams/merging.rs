//! Merges of clones that give out ids with a suffix.

use std::fs;

use crate::support::files::{BACKLOG, MEMORY, write};
use crate::support::outcome::column;
use crate::support::team::{Driver, SUBFOLDER, TOP, Team, Way};
use crate::teams::work::{Commits, assert_whole, start, work};

/// Gives how often git stopped.
fn merge_both(way: Way, driver: Driver, subfolder: &'static str) -> usize {
    let team = Team::new(subfolder, start);
    let ann = team.join("Ann", driver);
    let bob = team.join("Bob", driver);
    work(&ann, "Ann", Commits::AfterEachStep);
    work(&bob, "Bob", Commits::AfterEachStep);
    ann.push();
    let stops = bob.catch_up(way);
    assert_whole(&bob);
    stops
}

#[test]
fn with_the_driver_a_merge_or_a_long_rebase_needs_no_repair() {
    assert_eq!(merge_both(Way::Merge, Driver::Registered, TOP), 0);
    assert_eq!(merge_both(Way::Rebase, Driver::Registered, SUBFOLDER), 0);
}

#[test]
fn without_the_driver_a_repair_resolves_each_stop() {
    assert_eq!(merge_both(Way::Merge, Driver::Missing, SUBFOLDER), 1);
    assert!(merge_both(Way::Rebase, Driver::Missing, TOP) > 1);
}

#[test]
fn a_stash_a_squash_and_a_cherry_pick_are_resolved_too() {
    for steps in [
        &["stash --include-untracked", "pull", "stash pop"][..],
        &["add --all", "commit -m Work", "switch --detach origin/main", "merge --squash main"],
        &["add --all", "commit -m Work", "switch --detach origin/main", "cherry-pick main"],
    ] {
        let team = Team::new(TOP, start);
        let ann = team.join("Ann", Driver::Missing);
        let bob = team.join("Bob", Driver::Missing);
        work(&ann, "Ann", Commits::Never);
        work(&bob, "Bob", Commits::Never);
        ann.push();
        bob.git("fetch");
        let (last, earlier) = steps.split_last().unwrap();
        for step in earlier {
            bob.git(step);
        }
        assert_ne!(bob.try_git(last).code, Some(0));
        bob.run("doctor --fix");
        assert_whole(&bob);
    }
}

#[test]
fn a_field_changed_two_ways_stays_a_conflict_through_a_repair() {
    for driver in [Driver::Registered, Driver::Missing] {
        let team = Team::new(TOP, start);
        let ann = team.join("Ann", driver);
        ann.run("task set 1 --priority P0");
        ann.add("task add Ann");
        let bob = team.join("Bob", driver);
        bob.run("task set 1 --priority P3");
        bob.add("task add Bob");
        ann.push();
        assert!(!bob.pull(Way::Merge));
        for _ in 0..2 {
            let outcome = bob.try_run("doctor --fix");
            assert!(outcome.code == Some(1) && outcome.stdout.contains("for you to decide"), "{outcome:?}");
            let backlog = bob.read(BACKLOG);
            assert!(
                backlog.contains("<<<<<<< ours\n    priority: P3\n=======\n    priority: P0\n>>>>>>> theirs\n"),
                "{backlog}"
            );
            assert_eq!((backlog.matches("<<<<<<<").count(), backlog.matches("- id:").count()), (1, 3));
        }
    }
}

#[test]
fn what_one_side_archived_and_the_other_changed_stays_live_with_both_changes() {
    for (way, driver, ann_pulls) in [
        (Way::Merge, Driver::Registered, false),
        (Way::Rebase, Driver::Registered, false),
        (Way::Rebase, Driver::Registered, true),
        (Way::Merge, Driver::Missing, true),
    ] {
        let team = Team::new(SUBFOLDER, start);
        let ann = team.join("Ann", driver);
        let bob = team.join("Bob", driver);
        for line in ["task set 1 --status done", "task archive 1", "memory edit 2 --tag old", "memory archive 2 3"] {
            ann.run(line);
        }
        ann.commit();
        ann.add("task add Later");
        for line in ["task set 1 --priority P0", "task note 1 Late", "memory edit 2 --summary 'Bridges last'"] {
            bob.run(line);
        }
        let (first, second) = if ann_pulls { (bob, ann) } else { (ann, bob) };
        first.push();
        assert_eq!(second.catch_up(way), if driver == Driver::Registered { 0 } else { 1 });
        let task = second.json("task show 1");
        assert_eq!([&task["status"], &task["priority"]], ["done", "P0"]);
        assert!(task["archived"] == false && task["log"].as_str().unwrap().contains("Late"), "{task:#}");
        assert_eq!(second.find("memory list", "summary", "Bridges last")["tags"][0], "old");
        second.find("memory list --archived", "summary", "Clocks");

        second.run("task archive 1");
        assert_eq!(second.find("task list --archived", "title", "Shared")["priority"], "P0");
        second.run("doctor");
    }
}

#[test]
fn a_plan_for_a_task_that_the_other_side_archived_follows_its_folder() {
    let team = Team::new(TOP, start);
    let ann = team.join("Ann", Driver::Registered);
    let bob = team.join("Bob", Driver::Registered);
    ann.run("task archive 1");
    bob.plan(&bob.task("Shared"), "- [ ] Late step\n");
    ann.push();
    assert_eq!(bob.catch_up(Way::Merge), 1, "git itself stops at a new file in a folder that moved");
    let plan = bob.json("plan show 1");
    assert_eq!([&plan["plan"], &plan["text"]], ["approved", "- [ ] Late step\n"]);
    assert_eq!(bob.json("task show 1")["archived"], true);
}

#[test]
fn memories_that_a_union_merge_brought_back_are_taken_out() {
    let team = Team::new(TOP, |founder| {
        start(founder);
        founder.write(".gitattributes", "*.jsonl merge=union\n");
    });
    let ann = team.join("Ann", Driver::Missing);
    let bob = team.join("Bob", Driver::Missing);
    ann.run("memory archive 1");
    bob.run("memory edit 2 --summary 'Bridges last'");
    ann.push();
    assert!(bob.pull(Way::Merge));
    assert!(bob.read(MEMORY).contains("Apples") && bob.read(MEMORY).contains("Bridges rust"));
    bob.run("doctor --fix");
    let mut summaries = column(&bob.json("memory list"), "summary");
    summaries.sort_unstable();
    assert_eq!(summaries, ["Bridges last", "Clocks drift"]);
}

#[test]
fn a_fresh_clone_is_told_to_register_the_driver() {
    let team = Team::new(TOP, start);
    let ann = team.join("Ann", Driver::Missing);
    assert!(ann.run("doctor").contains("merge driver\n    `meridian-tui init` registers it"));
    assert_eq!(ann.json("init")["merge_driver"], true);
    assert_eq!(ann.run("doctor"), "No faults.\n");
}

#[test]
fn git_merges_by_lines_once_the_binary_is_gone() {
    let team = Team::new(TOP, start);
    let ann = team.join("Ann", Driver::Missing);
    let bob = team.join("Bob", Driver::Registered);
    let config = bob.root.join(".git/config");
    write(&config, fs::read_to_string(&config).unwrap().replace("meridian-tui", "meridian-gone"));
    ann.add("memory add Doors");
    bob.add("memory add Gates");
    ann.push();
    assert!(!bob.pull(Way::Merge));
    assert!(["<<<<<<<", "Doors", "Gates"].iter().all(|text| bob.read(MEMORY).contains(text)));
}

#[test]
fn doctor_fails_on_a_drifted_plan() {
    let team = Team::new(TOP, start);
    let ann = team.join("Ann", Driver::Registered);
    let id = ann.task("Shared");
    let plan = ann.path(&format!("tasks/{id}/{id}-plan.md"));
    ann.plan(&id, "- [ ] Step\n");
    write(&plan, "- [x] Step\n");
    ann.run("doctor");
    write(&plan, "- [x] Another step\n");
    let outcome = ann.try_run("doctor --fix");
    assert!(outcome.code == Some(1) && outcome.stdout.contains("no longer matches what was approved"), "{outcome:?}");
}

#[test]
fn a_memory_reworded_two_ways_is_not_taken_for_two() {
    for driver in [Driver::Registered, Driver::Missing] {
        let team = Team::new(TOP, start);
        let ann = team.join("Ann", driver);
        let bob = team.join("Bob", driver);
        ann.run("memory edit 1 --summary Pears");
        bob.run("memory edit 1 --summary Plums");
        ann.push();
        assert!(!bob.pull(Way::Merge));
        assert_eq!(bob.try_run("doctor --fix").code, Some(1));
        let memories = bob.read(MEMORY);
        assert!(memories.contains("Pears") && memories.contains("Plums") && memories.contains("<<<<<<<"), "{memories}");
    }
}
