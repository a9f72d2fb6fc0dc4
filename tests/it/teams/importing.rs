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
fn doctor_names_a_task_that_came_under_two_numbers() {
    let team = Team::new(TOP, |_| {});
    let (ann, bob) = (team.join("ann", Driver::Registered), team.join("bob", Driver::Registered));
    import(&ann);
    ann.push();
    bob.run("task add Mine");
    import(&bob);
    assert!(!bob.run("doctor").contains("are both"));
    bob.catch_up(Way::Merge);
    assert!(bob.run("doctor").contains("are both 1.1 from Task Master: master"));
}
