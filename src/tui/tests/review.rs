//! A plan's way to the agent and back.

use ratatui::style::Modifier;
use serde_json::json;

use crate::model::plan::PlanState;
use crate::tui::tests::Dashboard;

const PLAN: &str = "# Limit\n\nCount tries\nby address.\n\n- [ ] Answer 429\n- [ ] Test it\n";

#[test]
fn a_comment_goes_to_the_agent_and_its_answer_shows_as_a_diff() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    agent.tool("task-manager", json!({"planContent": PLAN})).unwrap();
    dashboard
        .reload()
        .press("5")
        .shows("AN AGENT IS WAITING")
        .press("enter G k c")
        .write("With Retry-After")
        .press("enter");
    dashboard.shows("1 comment").press("esc").shows("not sent yet").press("R").shows("your 1 comment").press("enter");
    assert!(agent.wake().unwrap().contains("line 6 (\"- [ ] Answer 429\"): With Retry-After"));

    agent.tool("task-manager", json!({"planContent": PLAN.replace("429", "429 and Retry-After")})).unwrap();
    dashboard.reload().press("5").shows("┃ With Retry-After").shows("+ - [ ] Answer 429 and Retry-After");
    let is_marked = |dashboard: &mut Dashboard, word| {
        let place = dashboard.locate(word);
        dashboard.buffer()[place].modifier.contains(Modifier::UNDERLINED)
    };
    assert!(is_marked(&mut dashboard, "and Retry") && !is_marked(&mut dashboard, "429 and"));
    dashboard
        .press("enter [ [")
        .shows("Version 3 submitted by build")
        .shows("Version 2 sent back by person")
        .press("a");
    assert_eq!(dashboard.task("17").plan.state, PlanState::Approved);
    assert!(agent.wake().unwrap().contains("approved the plan of TASK-017"));
}

#[test]
fn comments_keep_to_their_line_in_every_form_and_through_an_edit() {
    let mut dashboard = Dashboard::demo(60, 40);
    dashboard.files.write("tasks/TASK-017/TASK-017-plan.md", PLAN);
    dashboard.reload().jump("TASK-017").press("a j j c").shows("Line 6: - [ ] Answer 429").write("Why?").press("enter");
    dashboard.editor = Box::new(|draft| Ok(std::fs::write(draft, format!("Mine\n\n{PLAN}"))?));
    dashboard.press("e").shows("+ Mine");
    assert_eq!(dashboard.locate("Why?").1, dashboard.locate("Answer 429").1 + 1);
    dashboard.press("G k c").shows("Line 8").press("ctrl-u ctrl-a ctrl-k enter").lacks("Why?").press("u").shows("Why?");
    dashboard.press("a");
    assert!(dashboard.files.read("tasks/TASK-017/TASK-017-approvals.jsonl").contains(r#""comments":[{"line":8,"#));
}

#[test]
fn stepping_passes_no_row_unseen() {
    let mut dashboard = Dashboard::demo(40, 12);
    let words: Vec<String> = (0..200).map(|number| format!("w{number:03}")).collect();
    dashboard.files.write("tasks/TASK-017/TASK-017-plan.md", words.join(" "));
    dashboard.reload().jump("TASK-017").press("a");
    let mut screens = dashboard.screen();
    for _ in 0..20 {
        screens += &dashboard.press("j").screen();
    }
    assert!(words.iter().all(|word| screens.contains(word)), "{screens}");
}
