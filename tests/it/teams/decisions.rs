//! Two people decide on one plan without seeing each other.

use crate::support::team::{Checkout, Driver, TOP, Team, Way};

fn with_a_plan(founder: &Checkout<'_>) {
    let id = founder.add("task add Shared");
    founder.write(&format!("tasks/{id}/{id}-plan.md"), "- [ ] Step\n");
}

#[test]
fn an_approval_that_did_not_see_an_objection_waits_for_a_person() {
    for (way, driver, approver_pulls) in [
        (Way::Merge, Driver::Registered, true),
        (Way::Rebase, Driver::Registered, true),
        (Way::Merge, Driver::Registered, false),
        (Way::Rebase, Driver::Missing, false),
    ] {
        let team = Team::new(TOP, with_a_plan);
        let ann = team.join("Ann", driver);
        let bob = team.join("Bob", driver);
        ann.run("plan reject 1 --note 'Too risky'");
        bob.run("plan approve 1");
        let (first, second) = if approver_pulls { (ann, bob) } else { (bob, ann) };
        first.push();
        assert_eq!(second.catch_up(way), if driver == Driver::Registered { 0 } else { 1 });
        assert_eq!(second.json("inbox")[0]["kind"], "plan_submitted");
        assert!(second.run("plan show 1").contains("Too risky"));

        second.run("plan approve 1");
        second.push();
        first.add("task add Unrelated");
        first.catch_up(way);
        assert_eq!(first.json("plan show 1")["plan"], "approved");
    }
}

#[test]
fn decisions_that_agree_or_were_taken_back_need_nobody() {
    for anns_steps in
        [&["plan approve 1"][..], &["plan reject 1 --note No", "plan approve 1"], &["plan reject 1 --note No", "undo"]]
    {
        let team = Team::new(TOP, with_a_plan);
        let ann = team.join("Ann", Driver::Registered);
        let bob = team.join("Bob", Driver::Registered);
        for step in anns_steps {
            ann.run(step);
        }
        bob.run("plan approve 1");
        ann.push();
        assert!(bob.pull(Way::Merge));
        assert_eq!(bob.json("plan show 1")["plan"], "approved", "{anns_steps:?}");
    }
}

fn rebase_over_an_objection(bobs_steps: &[&str], driver: Driver) {
    let team = Team::new(TOP, |founder| {
        with_a_plan(founder);
        founder.run("plan reject 1");
    });
    let ann = team.join("Ann", driver);
    let bob = team.join("Bob", driver);
    ann.run("plan reject 1");
    ann.push();
    for step in bobs_steps {
        bob.run(step);
        bob.commit();
    }
    bob.catch_up(Way::Rebase);
    assert_eq!(bob.json("inbox")[0]["kind"], "plan_submitted");

    bob.run("plan approve 1");
    ann.add("task add Unrelated");
    ann.push();
    assert!(bob.pull(Way::Rebase));
    assert_eq!(bob.json("plan show 1")["plan"], "approved");
}

#[test]
fn an_approval_late_in_a_rebase_has_not_seen_the_objection_either() {
    for driver in [Driver::Registered, Driver::Missing] {
        rebase_over_an_objection(&["plan reject 1", "plan approve 1"], driver);
        rebase_over_an_objection(&["plan approve 1", "plan unfreeze 1", "plan approve 1"], driver);
    }
}

#[test]
fn a_second_approval_that_did_not_see_the_objection_waits_too() {
    let team = Team::new(TOP, with_a_plan);
    let ann = team.join("Ann", Driver::Registered);
    let bob = team.join("Bob", Driver::Registered);
    let cat = team.join("Cat", Driver::Registered);
    ann.run("plan reject 1");
    ann.push();
    for approver in [bob, cat] {
        approver.run("plan approve 1");
        assert!(approver.pull(Way::Merge));
        assert_eq!(approver.json("plan show 1")["plan"], "submitted");
        approver.push();
    }
}
