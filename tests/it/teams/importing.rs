//! Two clones that import the same tasks before either has pulled.

use crate::support::files::write;
use crate::support::team::{Checkout, Driver, TOP, Team, Way};

const SOURCE: &str = r#"{"tasks": [{"id": 1, "title": "Accounts", "subtasks": [{"id": 1, "title": "Sign in"}]}]}"#;

fn import(clone: &Checkout<'_>) {
    write(&clone.root.join("tasks.json"), SOURCE);
    clone.run("import tasks.json");
}

#[test]
fn the_same_import_in_two_clones_merges_into_one() {
    for way in [Way::Merge, Way::Rebase] {
        let team = Team::new(TOP, |_| {});
        let (ann, bob) = (team.join("ann", Driver::Registered), team.join("bob", Driver::Registered));
        import(&ann);
        ann.run("task note 1.1 'From Ann'");
        ann.push();
        import(&bob);
        bob.run("task note 1.1 'From Bob'");
        bob.run("task add Mine");
        bob.catch_up(way);
        assert_eq!(bob.count("task list"), 3, "{way:?}");
        let log = bob.json("task show 1.1")["log"].to_string();
        assert!(log.contains("From Ann") && log.contains("From Bob"), "{log}");
    }
}

#[test]
fn a_task_that_came_under_two_numbers_is_joined_and_keeps_the_work_on_it() {
    let team = Team::new(TOP, |_| {});
    let (ann, bob) = (team.join("ann", Driver::Registered), team.join("bob", Driver::Registered));
    import(&ann);
    ann.push();
    bob.run("task add Mine");
    import(&bob);
    bob.run("task note 1.1 'From Bob'");
    let mine = bob.json("task list")[0]["id"].as_str().unwrap().to_owned();
    bob.run(&format!("task set {mine} --depends-on old:1"));
    assert!(bob.pull(Way::Merge));
    assert_eq!(bob.count("task list"), 5);
    assert_eq!(bob.json("inbox").to_string().matches("are both 1.1 from").count(), 1);

    bob.run("doctor --fix");
    assert_eq!(bob.count("task list"), 3);
    let (feature, subtask) = (bob.json("task show old:1"), bob.json("task show 1.1"));
    assert!(subtask["log"].to_string().contains("From Bob"));
    assert_eq!(subtask["parent"], feature["id"]);
    assert_eq!(bob.json(&format!("task show {mine}"))["depends_on"][0], feature["id"]);
    bob.run("import tasks.json");
    assert_eq!(bob.count("task list"), 3);
}
