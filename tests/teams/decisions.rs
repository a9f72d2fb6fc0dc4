//! Two people decide on one plan without seeing each other.

use crate::{
    sandbox::write,
    team::{Checkout, Team, Way},
};

fn with_a_plan(founder: &Checkout<'_>) {
    let id = founder.add("task add Shared");
    write(&founder.path(&format!("tasks/{id}/{id}-plan.md")), "- [ ] Step\n");
}

#[test]
fn an_approval_that_did_not_see_an_objection_waits_for_a_person() {
    for (way, with_driver, approver_pulls) in
        [(Way::Merge, true, true), (Way::Rebase, true, true), (Way::Merge, true, false), (Way::Rebase, false, false)]
    {
        let team = Team::new("", with_a_plan);
        let [ann, bob] = ["Ann", "Bob"].map(|name| team.join(name, with_driver));
        ann.run("plan reject 1 --note 'Too risky'");
        bob.run("plan approve 1");
        let (first, second) = if approver_pulls { (ann, bob) } else { (bob, ann) };
        first.push();
        assert_eq!(second.catch_up(way), usize::from(!with_driver));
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
        let team = Team::new("", with_a_plan);
        let [ann, bob] = ["Ann", "Bob"].map(|name| team.join(name, true));
        for step in anns_steps {
            ann.run(step);
        }
        bob.run("plan approve 1");
        ann.push();
        assert!(bob.pull(Way::Merge));
        assert_eq!(bob.json("plan show 1")["plan"], "approved", "{anns_steps:?}");
    }
}
