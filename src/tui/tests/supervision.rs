//! Sessions, unread marks, links and the Context view.

use chrono::TimeDelta;
use serde_json::json;

use crate::project::{PlanAction, Request};
use crate::tui::tests::Dashboard;

const DIGEST: &str = "Since you last looked";

#[test]
fn the_header_follows_a_session_until_it_ends() {
    const WORKING: &str = "● build · TASK-019 · bash ls src";
    const WAITING: &str = "→ TASK-019 waits for the next session";
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    dashboard.shows("■ build · held by TASK-017").reload();
    assert_eq!(dashboard.alerts, ["build waits for you: TASK-017 Rate-limit the login endpoint"]);
    dashboard.jump("TASK-019").press("w").shows("Sent TASK-019");
    agent.wake().unwrap();
    agent.shell("ls src", 0);
    dashboard.reload().shows(WORKING);
    drop(agent);
    dashboard.reload().lacks(WORKING);
    assert!(dashboard.app.shared.data.overview.running.is_empty());
    dashboard.press("w").shows(WAITING).press("w").lacks(WAITING);
}

#[test]
fn with_several_sessions_the_person_chooses() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    agent.session = "ses_b";
    agent.prompt("hello");
    dashboard.reload().jump("TASK-019").press("w").shows("Send TASK-019 to").press("2");
    assert!(agent.wake().unwrap().contains("TASK-019"));
    dashboard.reload().shows("held by TASK-017");
}

#[test]
fn what_an_agent_changed_is_unread_until_it_has_been_looked_at() {
    const UNREAD_ROW: &str = "•◐ 014";
    const UNREAD: &str = "unread";
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    agent.tool("task-manager", json!({"taskId": "14", "contextContent": "Half way"})).unwrap();
    agent.tool("task-manager", json!({"taskId": "19", "status": "done"})).unwrap();
    agent.tool("memory_add", json!({"title": "Ports", "content": "8080"})).unwrap();
    dashboard
        .reload()
        .shows(&format!("{DIGEST}: 1 task closed, 1 task changed, 1"))
        .shows(UNREAD_ROW)
        .shows(&format!("3 {UNREAD}"));
    dashboard.press("j").lacks(DIGEST).shows("• Updated TASK-014; added to its log").press("j").lacks(UNREAD_ROW);
    dashboard
        .reload()
        .shows(&format!("2 {UNREAD}"))
        .press("W")
        .shows("Added mem-0044")
        .press("r")
        .reload()
        .lacks(UNREAD);
}

#[test]
fn the_digest_comes_up_by_itself_after_a_while_away() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(100, 40);
    dashboard.app.shared.now -= TimeDelta::hours(1);
    dashboard.press("j");
    agent.shell("pnpm test", 1);
    dashboard.reload().lacks(DIGEST);
    dashboard.app.shared.now += TimeDelta::hours(1);
    dashboard.shows(&format!("{DIGEST} (1 h ago): 7 edits, 4 commands failed, an agent is held."));
}

#[test]
fn an_audit_row_leads_to_its_plan_and_back_and_is_taken_back() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    let plan = dashboard.files.read("tasks/TASK-017/TASK-017-plan.md");
    agent.tool("task-manager", json!({"planContent": "- [ ] Less"})).unwrap();
    dashboard.reload().jump("TASK-017").press("o").click("Audit rows").shows("task:TASK-017");
    dashboard.press("o").click("The plan of").is_on("TASK-017").shows("☐ Less").press("backspace V").shows("Took back");
    assert_eq!(dashboard.files.read("tasks/TASK-017/TASK-017-plan.md"), plan);
    dashboard.press("V").shows("not a change that an agent made");
}

#[test]
fn the_context_view_changes_what_the_agent_gets() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 60);
    agent.context();
    dashboard
        .reload()
        .press("6")
        .shows("for build")
        .shows("production · TDD off")
        .press("T h M")
        .shows("hackathon · TDD on");
    assert!(dashboard.files.read("config.yaml").contains("production.\nproject_type: hackathon\n"));
    let fell_off = dashboard.press("G").selected_id().unwrap().to_owned();
    assert!(!agent.context().contains(fell_off.as_str()));
    dashboard.press("P").is_on(&fell_off);
    assert!(agent.context().contains(&format!("{fell_off} (pinned)")));
    dashboard.press("x enter");
    assert!(!agent.context().contains(fell_off.as_str()));

    dashboard.editor = Box::new(|draft| Ok(std::fs::write(draft, std::fs::read_to_string(draft)? + "Be brief.\n")?));
    dashboard.press("g e v").shows("for a new session");
    assert!(agent.context().contains("log your question.\nBe brief."));
}

#[test]
fn the_context_view_says_what_was_recalled_and_why() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 60);
    agent.send("compacting", json!({}));
    agent.prompt("Is a spent token allowed a grace period?");
    dashboard
        .reload()
        .press("6")
        .shows("RECALLED")
        .click("0043")
        .shows("Recalled because the prompt has: spent, token");
}

#[test]
fn a_revised_plan_is_selected_for_whoever_comes_to_the_inbox_and_named_to_whoever_is_there() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    let mut revise = |dashboard: &mut Dashboard, step: &str| {
        dashboard.press("R").write("No").press("enter G");
        agent.tool("task-manager", json!({"planContent": format!("- [ ] {step}")})).unwrap();
    };
    dashboard.press("5 g").is_on("TASK-017");
    revise(&mut dashboard, "Less");
    dashboard.press("1").reload().press("5").is_on("TASK-017");
    revise(&mut dashboard, "Least");
    dashboard.reload().shows("waits for you: TASK-017").lacks("☐ Least");
    let approval = Request::DecidePlan { id: "17".into(), action: PlanAction::Approve, note: None, shown: None };
    dashboard.files.project().perform(&approval).unwrap();
    dashboard.reload().lacks("waits for you: TASK-017");
}
