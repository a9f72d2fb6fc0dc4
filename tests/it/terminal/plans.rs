//! Deciding on plans.

use serde_json::Value;

use crate::support::sandbox::Sandbox;

const PLAN: &str = "tasks/TASK-017/TASK-017-plan.md";

fn last_decision(project: &Sandbox) -> Value {
    serde_json::from_str(project.read("tasks/TASK-017/TASK-017-approvals.jsonl").lines().last().unwrap()).unwrap()
}

#[test]
fn approval_records_the_text_that_was_read() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-017").send("a").see("c comment").see("Count attempts");
    assert_eq!(last_decision(&project)["decision"], "submitted");
    pty.send("a").selected();
    assert_eq!(last_decision(&project)["decision"], "approved");
    assert_eq!(last_decision(&project)["text"], project.read(PLAN));
}

#[test]
fn a_plan_that_changes_while_shown_is_shown_again_instead_of_approved() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-017").send("a").see("c comment");
    project.replace(PLAN, "Count attempts", "Drop the database");
    pty.send("a").see("changed while").see("Drop the database");
    assert_eq!(last_decision(&project)["decision"], "submitted");
    pty.send("a").selected();
    assert_eq!(last_decision(&project)["decision"], "approved");
    assert_eq!(last_decision(&project)["text"], project.read(PLAN));
}
