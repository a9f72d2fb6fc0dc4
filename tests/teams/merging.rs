use std::fs;

use serde_json::json;

use crate::{
    sandbox::{BACKLOG, MEMORY, write},
    team::{Checkout, Team, Way},
};

const SHARED: &str = "shared.git";

fn start(founder: &Checkout<'_>) {
    founder.add("task add 'Shared task' --priority P2");
    ["Apples ripen", "Bridges rust", "Clocks drift"]
        .iter()
        .for_each(|text| _ = founder.add(&format!("memory add '{text}'")));
    write(&founder.path(BACKLOG), format!("# The team's work\n{}", founder.read(BACKLOG)));
}

fn plan_of(name: &str) -> String {
    format!("# Plan for TASK-002\n\n- [ ] What {name} will do\n")
}

/// Both get the same ids. `after_each` runs between the steps.
fn work(own: &Checkout<'_>, name: &str, after_each: impl Fn()) {
    let is_ann = name == "Ann";
    let first = own.add(&format!("task add '{name} first' --depends-on 1"));
    after_each();
    own.plan(&first, &plan_of(name));
    own.run(&format!("task note {first} '{name} noted'"));
    after_each();
    let second = own.add(&format!("task add '{name} second' --depends-on {first}"));
    let memory =
        own.add(&format!("memory add '{name} decided' --link {first} --link .meridian/tasks/{first}/{first}-plan.md"));
    after_each();
    own.run(&format!("memory archive {}", own.add(&format!("memory add '{name} regretted' --link {second}"))));
    own.add(&format!("memory add '{name} concluded' --link {memory}"));
    own.run(&format!("memory edit 3 --link {first}"));
    own.run(if is_ann { "memory archive 1" } else { "memory archive 2" });
    after_each();
    own.run(if is_ann { "task set 1 --status done" } else { "task set 1 --priority P0" });
    own.run(&format!("task set {first} --status {}", if is_ann { "blocked" } else { "done" }));
    own.run(&format!("task note 1 '{name} looked'"));
}

#[track_caller]
fn assert_whole(own: &Checkout<'_>) {
    assert!(own.run("doctor").ends_with("No faults.\n"));
    let shared = own.json("task show 1");
    assert_eq!(
        [&shared["status"], &shared["priority"], &shared["brief"]["status"], &shared["brief"]["priority"]],
        ["done", "P0", "done", "P0"]
    );
    assert!(own.read(BACKLOG).starts_with("# The team's work\n"));
    let count = |line: &str| own.json(line).as_array().unwrap().len();
    assert_eq!([count("task list"), count("memory list"), count("memory list --archived")], [5, 5, 4]);
    for (name, other, status) in [("Ann", "Bob", "blocked"), ("Bob", "Ann", "done")] {
        let [first, second] = ["first", "second"].map(|which| own.task(&format!("{name} {which}")));
        let task = own.json(&format!("task show {first}"));
        assert_eq!([&task["plan"], &task["status"], &task["brief"]["status"]], ["approved", status, status], "{name}");
        assert_eq!((&task["brief"]["id"], &task["brief"]["title"]), (&json!(first), &task["title"]));
        assert_eq!((&task["depends_on"], &task["unblocks"]), (&json!(["TASK-001"]), &json!([second])));
        let log = task["log"].as_str().unwrap();
        assert!(log.contains(&format!("{name} noted")) && !log.contains(other), "{log}");
        assert!(shared["log"].as_str().unwrap().contains(&format!("{name} looked")));
        let plan = own.json(&format!("plan show {first}"));
        assert_eq!((&plan["text"], plan["decisions"].as_array().unwrap().len()), (&json!(plan_of(name)), 1));
        let memory = |list: &str, verb: &str| own.find(list, "summary", &format!("{name} {verb}"));
        let decided = memory("memory list", "decided");
        assert_eq!(decided["links"], json!([first, format!(".meridian/tasks/{first}/{first}-plan.md")]));
        assert_eq!(memory("memory list", "concluded")["links"], json!([decided["id"]]));
        assert_eq!(memory("memory list --archived", "regretted")["links"], json!([second]));
        assert!(own.json("memory show 3")["links"].as_array().unwrap().contains(&json!(first)));
    }
    assert_eq!([own.task("Ann first"), own.task("Bob first")], ["TASK-002", "TASK-004"], "the later one is renumbered");
}

fn two_clones<'a>(team: &'a Team, with_driver: bool, commits_often: bool) -> [Checkout<'a>; 2] {
    ["Ann", "Bob"].map(|name| {
        let own = team.join(name, with_driver);
        work(&own, name, || {
            if commits_often {
                own.commit()
            }
        });
        own.commit();
        own
    })
}

fn in_either_order(way: Way, with_driver: bool, commits_often: bool) {
    for is_ann_first in [true, false] {
        let team = Team::new(if is_ann_first { "" } else { "apps/shop" }, start);
        let [ann, bob] = two_clones(&team, with_driver, commits_often);
        let (first, second) = if is_ann_first { (ann, bob) } else { (bob, ann) };
        first.push();
        if commits_often {
            second.catch_up(way, SHARED);
        } else {
            assert!(!second.pull(way, SHARED));
            second.run("doctor --fix");
            second.git("add --all");
            second.git(if way == Way::Merge { "merge --continue" } else { "rebase --continue" });
        }
        assert_whole(&second);
        second.push();
        assert!(first.pull(way, SHARED));
        assert_whole(&first);
    }
}

#[test]
fn one_repair_finishes_a_merge_with_the_driver() {
    in_either_order(Way::Merge, true, false);
}

#[test]
fn one_repair_finishes_a_merge_without_the_driver() {
    in_either_order(Way::Merge, false, false);
}

#[test]
fn one_repair_finishes_a_rebase_with_the_driver() {
    in_either_order(Way::Rebase, true, false);
}

#[test]
fn one_repair_finishes_a_rebase_without_the_driver() {
    in_either_order(Way::Rebase, false, false);
}

#[test]
fn later_commits_of_a_rebase_follow_the_renumbering() {
    [true, false].into_iter().for_each(|with_driver| in_either_order(Way::Rebase, with_driver, true));
}

#[test]
fn a_merge_that_was_committed_half_resolved_is_repaired_in_another_clone() {
    for (with_driver, choice) in [(true, "--ours"), (true, "--theirs"), (false, "")] {
        let team = Team::new("", start);
        let [ann, bob] = two_clones(&team, with_driver, false);
        ann.push();
        assert!(!bob.pull(Way::Merge, SHARED));
        for file in bob.git("diff --name-only --diff-filter=U").lines().filter(|_| !choice.is_empty()) {
            bob.git(&format!("checkout {choice} {file}"));
        }
        bob.push();
        let cat = team.join("Cat", false);
        cat.run("doctor --fix");
        assert_whole(&cat);
    }
}

#[test]
fn a_repair_keeps_what_was_written_during_the_merge_and_can_be_undone() {
    let team = Team::new("", start);
    let [ann, bob] = two_clones(&team, false, false);
    ann.push();
    bob.git("config core.autocrlf true");
    bob.git("config merge.conflictStyle diff3");
    assert!(!bob.pull(Way::Merge, SHARED));
    let added = bob.add("memory add 'Written meanwhile'");
    write(&bob.path("tasks/TASK-002/sketch.txt"), "Not committed");
    let before = [BACKLOG, MEMORY, "tasks/TASK-002/TASK-002-plan.md"].map(|file| bob.read(file));
    assert_eq!(bob.json("inbox")[0]["command"], "doctor --fix");
    let evidence = |id: &str| bob.path(&format!(".state/evidence/{id}.json"));
    write(&evidence("TASK-002"), "{}");
    bob.run("doctor --fix");
    assert!(evidence("TASK-004").exists());
    bob.run("undo");
    assert!(evidence("TASK-002").exists() && !evidence("TASK-004").exists());
    assert_eq!([BACKLOG, MEMORY, "tasks/TASK-002/TASK-002-plan.md"].map(|file| bob.read(file)), before);
    bob.run("doctor --fix");
    assert_eq!(bob.json(&format!("memory show {added}"))["summary"], "Written meanwhile");
    assert_eq!(bob.read("tasks/TASK-004/sketch.txt"), "Not committed");
    assert_eq!(bob.read(BACKLOG).matches("\r\n").count(), bob.read(BACKLOG).lines().count());
    assert_eq!(bob.json("task show 4")["plan"], "approved");
}

#[test]
fn independent_changes_need_no_repair() {
    let team = Team::new("", start);
    let (ann, bob) = (team.join("Ann", true), team.join("Bob", true));
    ["task set 1 --status done", "memory archive 2", "task note 1 Ann", "memory add Doors"]
        .iter()
        .for_each(|line| _ = ann.run(line));
    ["task set 1 --priority P0", "memory edit 3 --tag time", "task note 1 Bob", "task add Next"]
        .iter()
        .for_each(|line| _ = bob.run(line));
    ann.push();
    assert!(bob.pull(Way::Merge, SHARED));
    assert_eq!(bob.run("doctor"), "No faults.\n");
    assert_eq!(
        bob.json("memory list").as_array().unwrap().iter().map(|memory| &memory["id"]).collect::<Vec<_>>(),
        ["mem-0001", "mem-0003", "mem-0004"]
    );
}

#[test]
fn a_field_changed_two_ways_stays_a_conflict_through_a_repair() {
    for with_driver in [true, false] {
        let team = Team::new("", start);
        let [ann, bob] = [("Ann", "P0"), ("Bob", "P3")].map(|(name, priority)| {
            let own = team.join(name, with_driver);
            own.run(&format!("task set 1 --priority {priority}"));
            own.add(&format!("task add {name}"));
            own.commit();
            own
        });
        ann.push();
        assert!(!bob.pull(Way::Merge, SHARED));
        for _ in 0..2 {
            assert_eq!(bob.try_run("doctor --fix").code, Some(1));
            let backlog = bob.read(BACKLOG);
            assert!(
                backlog.contains("<<<<<<< ours\n    priority: P3\n=======\n    priority: P0\n>>>>>>> theirs\n"),
                "{backlog}"
            );
            assert_eq!((backlog.matches("<<<<<<<").count(), backlog.matches("- id:").count()), (1, 3));
        }
        assert_eq!(bob.task("Bob"), "TASK-003");
    }
}

#[test]
fn a_change_to_what_the_other_side_archived_reaches_the_archive() {
    for with_driver in [true, false] {
        let team = Team::new("", start);
        let (ann, bob) = (team.join("Ann", with_driver), team.join("Bob", with_driver));
        ["task archive 1", "memory archive 2"].iter().for_each(|line| _ = ann.run(line));
        ["task set 1 --priority P0", "task note 1 Late", "memory edit 2 --summary 'Bridges last'"]
            .iter()
            .for_each(|line| _ = bob.run(line));
        ann.push();
        bob.catch_up(Way::Merge, SHARED);
        let task = bob.json("task show 1");
        assert!(
            task["archived"] == true && task["priority"] == "P0" && task["log"].as_str().unwrap().contains("Late"),
            "{task:#}"
        );
        assert_eq!(bob.find("memory list --archived", "summary", "Bridges last")["kind"], "archived");
    }
}

#[test]
fn a_union_merge_is_put_right() {
    let team = Team::new("", |founder| {
        start(founder);
        write(&founder.path(".gitattributes"), "*.jsonl merge=union\n*.yaml merge=union\n*.md merge=union\n");
    });
    let [ann, bob] = two_clones(&team, false, false);
    ann.push();
    assert!(bob.pull(Way::Merge, SHARED));
    assert!(bob.read(MEMORY).contains("Apples"));
    bob.run("doctor --fix");
    assert_whole(&bob);
}

#[test]
fn uncommitted_work_meets_a_pull() {
    for with_driver in [true, false] {
        let team = Team::new("", start);
        let [ann, bob] = ["Ann", "Bob"].map(|name| {
            let own = team.join(name, with_driver);
            own.add(&format!(
                "memory add '{name} concluded' --link {}",
                own.add(&format!("memory add '{name} decided'"))
            ));
            own
        });
        ann.push();
        bob.git("pull --quiet --rebase --autostash");
        bob.run("doctor --fix");
        for name in ["Ann", "Bob"] {
            let [decided, concluded] =
                ["decided", "concluded"].map(|verb| bob.find("memory list", "summary", &format!("{name} {verb}")));
            assert_eq!(concluded["links"], json!([decided["id"]]));
        }
    }
}

#[test]
fn a_fresh_clone_is_told_to_register_the_driver() {
    let team = Team::new("", start);
    let ann = team.join("Ann", false);
    assert!(ann.run("doctor").contains("merge driver\n    `meridian-tui init` registers it"));
    assert_eq!(ann.json("init")["merge_driver"], true);
    assert_eq!(ann.run("doctor"), "No faults.\n");
}

#[test]
fn git_merges_by_lines_once_the_binary_is_gone() {
    let team = Team::new("", start);
    let (ann, bob) = (team.join("Ann", false), team.join("Bob", true));
    let config = bob.root.join(".git/config");
    write(&config, fs::read_to_string(&config).unwrap().replace("meridian-tui", "meridian-gone"));
    [(&ann, "Doors"), (&bob, "Gates")].iter().for_each(|(own, text)| _ = own.add(&format!("memory add {text}")));
    ann.push();
    assert!(!bob.pull(Way::Merge, SHARED));
    assert!(["<<<<<<<", "Doors", "Gates"].iter().all(|text| bob.read(MEMORY).contains(text)));
}

#[test]
fn doctor_fails_on_a_drifted_plan() {
    let team = Team::new("", start);
    let ann = team.join("Ann", true);
    ann.plan("TASK-001", "- [ ] Step\n");
    write(&ann.path("tasks/TASK-001/TASK-001-plan.md"), "- [x] Step\n");
    ann.run("doctor");
    write(&ann.path("tasks/TASK-001/TASK-001-plan.md"), "- [x] Another step\n");
    let outcome = ann.try_run("doctor --fix");
    assert!(outcome.code == Some(1) && outcome.stdout.contains("no longer matches what was approved"), "{outcome:?}");
}

#[test]
fn a_memory_reworded_two_ways_is_not_taken_for_two() {
    for with_driver in [true, false] {
        let team = Team::new("", start);
        let [ann, bob] = ["Ann", "Bob"].map(|name| team.join(name, with_driver));
        [(&ann, "Pears"), (&bob, "Plums")]
            .iter()
            .for_each(|(own, text)| _ = own.run(&format!("memory edit 1 --summary {text}")));
        ann.push();
        assert!(!bob.pull(Way::Merge, SHARED));
        (0..2).for_each(|_| assert_eq!(bob.try_run("doctor --fix").code, Some(1)));
        let memories = bob.read(MEMORY);
        assert!(
            memories.contains("Pears") && memories.contains("Plums") && !memories.contains("mem-0004"),
            "{memories}"
        );
    }
}

#[test]
fn task_folders_that_a_stash_could_not_put_back_are_recovered() {
    for with_driver in [true, false] {
        let team = Team::new("", start);
        let [ann, bob] = ["Ann", "Bob"].map(|name| team.join(name, with_driver));
        [(&ann, "Ann"), (&bob, "Bob")].iter().for_each(|(own, name)| work(own, name, || {}));
        write(&bob.path("tasks/TASK-002/mixed.md"), "one\r\ntwo\n");
        ann.push();
        ["stash --include-untracked", "pull"].iter().for_each(|line| _ = bob.git(line));
        assert_ne!(bob.try_git("stash pop").code, Some(0));
        bob.run("doctor --fix");
        assert_whole(&bob);
        assert_eq!(bob.read("tasks/TASK-004/mixed.md"), "one\r\ntwo\n");
    }
}

#[test]
fn a_shallow_clone_is_asked_for_its_history_instead_of_a_guess() {
    let team = Team::new("apps/shop", start);
    let [ann, bob] = two_clones(&team, true, false);
    ann.push();
    bob.pull(Way::Merge, SHARED);
    bob.git("checkout --ours .meridian/tasks");
    bob.push();
    bob.git(&format!("clone --quiet --depth 1 file://{} ../../../Cat", team.sandbox.home.join(SHARED).display()));
    let cat = team.checkout("Cat");
    assert!(cat.try_run("doctor --fix").stdout.contains("git fetch --unshallow"));
    assert!(cat.try_run("-C ../.. doctor").refusal().contains("-C apps/shop"));
}
