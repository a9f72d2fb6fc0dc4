//! A session that has stopped at its host's prompt.

use serde_json::json;

use crate::tui::tests::Dashboard;

#[test]
fn each_prompt_is_shown_with_its_text_and_rings_once() {
    const HEADER: &str = "? build · held by TASK-017 · asks";
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(60, 40);
    dashboard.reload().alerts.clear();
    let options = json!([{"label": "Redis", "description": "Shared by every server"}, {"label": "Memory"}]);
    let question =
        json!({"kind": "question", "id": "q1", "questions": [{"question": "Count where?", "options": options}]});
    let permission = json!({"kind": "permission", "id": "p1", "permission": "read", "patterns": [".env"]});

    agent.send("asking", json!({"prompts": [question]}));
    dashboard.reload().shows(&format!("{HEADER}: Count where?")).press("5").press("g");
    dashboard.shows("Answer it in OpenCode.").shows("• Redis · Shared by every server").shows("• Memory");
    dashboard.press("a").shows("answer it in OpenCode");

    agent.send("asking", json!({"prompts": [question, permission]}));
    dashboard.reload().reload().shows("AN AGENT IS WAITING 3").press("j").shows("• .env");
    assert_eq!(dashboard.alerts, ["build waits for you: Count where?", "build waits for you: Allow read: .env"]);

    agent.send("asking", json!({"prompts": []}));
    dashboard.reload().lacks(HEADER).shows("AN AGENT IS WAITING 1");
}
