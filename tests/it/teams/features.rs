//! Parents and subtasks that two clones change at once, and what the command line then shows.

use serde_json::json;

use crate::support::files::BACKLOG;
use crate::support::team::{Checkout, Driver, TOP, Team, Way};

fn two_clones(team: &Team) -> [Checkout<'_>; 2] {
    ["Ann", "Bob"].map(|name| team.join_with_plain_ids(name, Driver::Registered))
}

fn start(clone: &Checkout<'_>) {
    clone.add("task add Login");
    clone.add("task add Search");
}

#[test]
fn a_parent_that_one_side_archives_comes_back_for_the_others_subtask() {
    let team = Team::with_plain_ids(TOP, start);
    let [ann, bob] = two_clones(&team);
    ann.run("task archive 1");
    ann.push();
    let form = bob.add("task add Form --parent 1");
    bob.commit();
    assert!(bob.pull(Way::Merge));
    assert_eq!(bob.count("task list"), 2);
    bob.run("doctor --fix");
    let login = bob.json("task show 1");
    assert_eq!([&login["archived"], &login["children"]], [&json!(false), &json!([form])]);
    assert_eq!(login["progress"], json!({"done": 0, "total": 1}));
}

#[test]
fn a_cycle_that_a_merge_makes_is_named_and_hides_neither_task() {
    let team = Team::with_plain_ids(TOP, start);
    let [ann, bob] = two_clones(&team);
    ann.run("task set 1 --parent 2");
    ann.push();
    bob.run("task set 2 --parent 1");
    bob.commit();
    assert!(bob.pull(Way::Merge));
    assert!(bob.try_run("doctor").stdout.contains("TASK-001 → TASK-002 → TASK-001"));
    assert_eq!(bob.run("task list").lines().count(), 2);
    bob.run("task set 1 --parent none");
    bob.run("doctor");
}

#[test]
fn subtasks_follow_a_parent_that_gets_another_id() {
    let team = Team::with_plain_ids(TOP, start);
    let [ann, bob] = two_clones(&team);
    ann.add("task add Theirs");
    ann.push();
    bob.add("task add Mine");
    bob.add("task add Whole --parent 3");
    bob.write(BACKLOG, bob.read(BACKLOG) + "  - id: TASK-005\n    title: Short\n    parent: 3\n");
    bob.commit();
    bob.catch_up(Way::Merge);
    let mine = bob.json(&format!("task show {}", bob.task("Mine")));
    assert_eq!(mine["children"], json!([bob.task("Whole"), bob.task("Short")]));
    assert_eq!(bob.json(&format!("task show {}", bob.task("Theirs")))["children"], json!([]));
}
