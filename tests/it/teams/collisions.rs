//! Plain ids that two clones gave out, as they did before there were suffixes.

use serde_json::{Value, json};

use crate::support::files::{BACKLOG, MEMORY, write};
use crate::support::team::{Checkout, Driver, SUBFOLDER, TOP, Team, Way};
use crate::teams::work::{Commits, assert_whole, start, work};

/// Gives Ann, who has pushed, and Bob.
fn two_clones(team: &Team, driver: Driver, commits: Commits) -> [Checkout<'_>; 2] {
    let ann = team.join_with_plain_ids("Ann", driver);
    let bob = team.join_with_plain_ids("Bob", driver);
    work(&ann, "Ann", commits);
    work(&bob, "Bob", commits);
    ann.push();
    [ann, bob]
}

fn shown_plan(clone: &Checkout<'_>, title: &str) -> Value {
    clone.json(&format!("plan show {}", clone.task(title)))
}

fn repair_wherever_git_stops(way: Way, driver: Driver, subfolder: &'static str) {
    let team = Team::with_plain_ids(subfolder, start);
    let [ann, bob] = two_clones(&team, driver, Commits::AfterEachStep);
    assert!(bob.catch_up(way) > 0);
    assert_whole(&bob);
    assert_eq!(bob.task("Ann first"), "TASK-002", "the id that others may have is kept");
    assert!(bob.task("Bob first").starts_with("TASK-002-"));
    bob.push();
    assert!(ann.pull(way));
    assert_whole(&ann);
}

#[test]
fn a_merge_keeps_both_sides_whole() {
    repair_wherever_git_stops(Way::Merge, Driver::Registered, TOP);
    repair_wherever_git_stops(Way::Merge, Driver::Missing, SUBFOLDER);
}

#[test]
fn a_rebase_of_several_commits_keeps_both_sides_whole() {
    repair_wherever_git_stops(Way::Rebase, Driver::Registered, SUBFOLDER);
    repair_wherever_git_stops(Way::Rebase, Driver::Missing, TOP);
}

#[test]
fn an_approval_in_a_later_commit_of_a_rebase_stays_with_its_task() {
    for driver in [Driver::Registered, Driver::Missing] {
        let team = Team::with_plain_ids(TOP, |_| {});
        let ann = team.join_with_plain_ids("Ann", driver);
        let bob = team.join_with_plain_ids("Bob", driver);
        ann.add("task add Theirs");
        ann.push();
        bob.add("task add Mine");
        bob.commit();
        bob.plan("TASK-001", "- [ ] My step\n");
        assert!(!bob.pull(Way::Rebase));
        // The commits to come have to agree with a second try.
        bob.run("doctor --fix");
        bob.run("undo");
        assert!(bob.repair_and_continue(Way::Rebase));
        assert_eq!(bob.git("log --format=%s --max-count=2"), "Work\nWork\n");
        bob.push();
        let fresh = team.join("Cat", Driver::Missing);
        fresh.run("doctor");
        let theirs = shown_plan(&fresh, "Theirs");
        let mine = shown_plan(&fresh, "Mine");
        assert_eq!([&theirs["plan"], &theirs["text"], &theirs["decisions"]], [&json!("none"), &json!(""), &json!([])]);
        assert_eq!([&mine["plan"], &mine["text"]], ["approved", "- [ ] My step\n"]);
    }
}

#[test]
fn a_rebase_over_a_repaired_merge_gives_the_same_suffix_again() {
    let team = Team::with_plain_ids(TOP, |_| {});
    let ann = team.join_with_plain_ids("Ann", Driver::Registered);
    let bob = team.join_with_plain_ids("Bob", Driver::Registered);
    ann.add("task add Theirs");
    ann.push();
    bob.add("task add Mine");
    bob.commit();
    bob.run("task set 1 --title Retitled");
    bob.catch_up(Way::Merge);
    let mine = bob.task("Retitled");
    bob.plan("TASK-001", "- [ ] Their step\n");
    bob.plan(&mine, "- [ ] My step\n");
    ann.add("memory add Meanwhile");
    ann.push();
    bob.catch_up(Way::Rebase);
    assert_eq!([bob.task("Theirs"), bob.task("Retitled")], ["TASK-001", &mine]);
    assert_eq!(bob.json("plan show TASK-001")["text"], "- [ ] Their step\n");
    assert_eq!(bob.json(&format!("plan show {mine}"))["text"], "- [ ] My step\n");
}

#[test]
fn two_tasks_with_one_id_and_one_title_are_two() {
    for (driver, has_dependants) in
        [(Driver::Registered, true), (Driver::Registered, false), (Driver::Missing, true), (Driver::Missing, false)]
    {
        let team = Team::with_plain_ids(TOP, |_| {});
        let join_and_work = |name| {
            let clone = team.join_with_plain_ids(name, driver);
            clone.add("task add 'Write tests'");
            clone.run(&format!("task note 1 '{name} noted'"));
            if has_dependants {
                clone.add(&format!("task add '{name} waits' --depends-on 1"));
            }
            clone
        };
        let ann = join_and_work("Ann");
        let bob = join_and_work("Bob");
        ann.push();
        assert_eq!(bob.catch_up(Way::Merge), 1);
        let tasks = bob.json("task list");
        let ids = tasks.as_array().unwrap().iter().filter(|task| task["title"] == "Write tests");
        let mut ids: Vec<&str> = ids.map(|task| task["id"].as_str().unwrap()).collect();
        ids.sort_unstable();
        assert_eq!(ids.len(), 2);
        for (id, name, other) in [(ids[0], "Ann", "Bob"), (ids[1], "Bob", "Ann")] {
            let task = bob.json(&format!("task show {id}"));
            let log = task["log"].as_str().unwrap();
            assert!(log.contains(name) && !log.contains(other), "{log}");
            if has_dependants {
                assert_eq!(task["unblocks"], json!([bob.task(name)]));
            }
        }
    }
}

#[test]
fn a_task_that_comes_twice_within_one_repository_is_one() {
    let team = Team::with_plain_ids(TOP, |_| {});
    let ann = team.checkout("founder");
    ann.git("switch --quiet --create side");
    ann.add("task add 'Write tests'");
    ann.commit();
    ann.git("switch --quiet -");
    ann.git("merge --squash side");
    ann.add("task add Next");
    ann.run("task note 1 Noted");
    ann.commit();
    ann.git("merge side");
    assert_eq!(ann.count("task list"), 2);
}

#[test]
fn until_the_repair_both_show_and_changes_are_refused() {
    let team = Team::with_plain_ids(TOP, start);
    let [_, bob] = two_clones(&team, Driver::Registered, Commits::AtTheEnd);
    assert!(!bob.pull(Way::Merge));
    assert_eq!([bob.task("Ann first"), bob.task("Bob first")], ["TASK-002", "TASK-002"]);
    assert!(bob.try_run("task set 2 --priority P0").refusal().contains("two tasks have the id"));
    assert!(bob.try_run("memory pin 4").refusal().contains("two memories have the id"));
    assert_eq!(bob.json("inbox")[0]["command"], "doctor --fix");
}

#[test]
fn a_repair_keeps_what_was_written_during_the_merge_and_can_be_undone() {
    let team = Team::with_plain_ids(TOP, start);
    let [_, bob] = two_clones(&team, Driver::Missing, Commits::AtTheEnd);
    bob.git("config core.autocrlf true");
    bob.git("config merge.conflictStyle diff3");
    assert!(!bob.pull(Way::Merge));
    let added = bob.add("memory add 'Written meanwhile'");
    bob.write("tasks/TASK-002/sketch.txt", "Not committed");
    let files = [BACKLOG, MEMORY, "tasks/TASK-002/TASK-002-plan.md"];
    let before = files.map(|file| bob.read(file));
    let evidence = |id: &str| bob.path(&format!(".state/evidence/{id}.json"));
    write(&evidence("TASK-002"), "{}");
    bob.run("doctor --fix");
    let id = bob.task("Bob first");
    assert!(evidence(&id).exists());
    bob.run("undo");
    assert!(evidence("TASK-002").exists() && !evidence(&id).exists());
    assert_eq!(files.map(|file| bob.read(file)), before);
    bob.run("doctor --fix");
    assert_eq!(bob.json(&format!("memory show {added}"))["summary"], "Written meanwhile");
    assert_eq!(bob.read(&format!("tasks/{id}/sketch.txt")), "Not committed");
    assert_eq!(bob.read(BACKLOG).matches("\r\n").count(), bob.read(BACKLOG).lines().count());
    assert_eq!(bob.json(&format!("task show {id}"))["plan"], "approved");
}

#[test]
fn task_folders_that_a_stash_could_not_put_back_are_recovered() {
    for driver in [Driver::Registered, Driver::Missing] {
        let team = Team::with_plain_ids(TOP, start);
        let ann = team.join_with_plain_ids("Ann", driver);
        let bob = team.join_with_plain_ids("Bob", driver);
        work(&ann, "Ann", Commits::Never);
        work(&bob, "Bob", Commits::Never);
        bob.write("tasks/TASK-002/mixed.md", "one\r\ntwo\n");
        ann.push();
        bob.git("stash --include-untracked");
        assert!(bob.pull(Way::Merge));
        assert_ne!(bob.try_git("stash pop").code, Some(0));
        bob.run("doctor --fix");
        assert_whole(&bob);
        assert_eq!(bob.read(&format!("tasks/{}/mixed.md", bob.task("Bob first"))), "one\r\ntwo\n");
    }
}

#[test]
fn once_the_merge_is_committed_each_link_in_doubt_is_named() {
    let team = Team::with_plain_ids(TOP, |_| {});
    let join_and_work = |name| {
        let clone = team.join_with_plain_ids(name, Driver::Registered);
        clone.add(&format!("task add '{name} first'"));
        clone.add(&format!("task add '{name} second' --depends-on 1"));
        clone
    };
    let ann = join_and_work("Ann");
    let bob = join_and_work("Bob");
    bob.plan("TASK-001", "- [ ] Step\n");
    bob.add("memory add 'Bob decided' --link TASK-001");
    ann.push();
    assert!(!bob.pull(Way::Merge));
    bob.git("checkout --ours .meridian/tasks");
    bob.push();
    let cat = team.join("Cat", Driver::Missing);
    let told = cat.run("doctor --fix");
    for name in ["Ann second", "Bob second", "Bob decided"] {
        assert!(told.contains(&format!("Check \"{name}\": it still refers to TASK-001")), "{told}");
    }
    assert_eq!(cat.find("task list", "title", "Ann first")["plan"], "none");
    assert_eq!(cat.find("task list", "title", "Bob first")["plan"], "submitted");
}

/// Ann has pushed a TASK-001, and Bob has one with an approved plan.
fn bob_with_an_approved_plan(team: &Team) -> Checkout<'_> {
    let ann = team.join_with_plain_ids("Ann", Driver::Registered);
    let bob = team.join_with_plain_ids("Bob", Driver::Registered);
    ann.add("task add Theirs");
    ann.push();
    bob.add("task add Mine");
    bob.plan("TASK-001", "- [ ] My step\n");
    bob
}

#[test]
fn an_approval_in_a_folder_that_two_tasks_shared_waits_for_a_person() {
    let team = Team::with_plain_ids(TOP, |_| {});
    let bob = bob_with_an_approved_plan(&team);
    assert!(!bob.pull(Way::Merge));
    bob.git("checkout --theirs .meridian/tasks/TASK-001/TASK-001.yaml");
    bob.commit();
    bob.run("doctor --fix");
    assert_eq!(bob.find("task list", "title", "Theirs")["plan"], "submitted");
    assert_eq!(bob.json("inbox")[0]["kind"], "plan_submitted");
}

#[test]
fn a_stashed_folder_is_recovered_where_git_has_not_stopped() {
    let team = Team::with_plain_ids(TOP, |_| {});
    let bob = bob_with_an_approved_plan(&team);
    bob.git("stash --include-untracked");
    assert!(bob.pull(Way::Merge));
    assert_ne!(bob.try_git("stash pop").code, Some(0));
    bob.git("reset --quiet");
    bob.run("doctor --fix");
    let theirs = shown_plan(&bob, "Theirs");
    let mine = shown_plan(&bob, "Mine");
    assert_eq!([&theirs["plan"], &theirs["decisions"]], [&json!("none"), &json!([])]);
    assert_eq!([&mine["plan"], &mine["text"]], ["approved", "- [ ] My step\n"]);
}
