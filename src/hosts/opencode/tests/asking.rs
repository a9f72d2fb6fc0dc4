//! Sessions that have stopped at OpenCode's own prompts.

use super::*;
use crate::model::activity::prompt::{OpenPrompt, PromptContent};
use crate::model::text::is_unsafe;

fn permission(id: &str, command: &str) -> Value {
    json!({"kind": "permission", "id": id, "permission": "bash", "patterns": ["part"], "command": command})
}

fn question(id: &str, text: &str) -> Value {
    let options = json!([{"label": text, "description": text}, {"label": "No"}]);
    json!({"kind": "question", "id": id, "questions": [{"question": text, "options": options}]})
}

impl OpenCode {
    fn ask(&mut self, prompts: &[Value]) {
        self.send("asking", json!({"prompts": prompts}));
    }

    fn open_prompts(&self) -> Vec<OpenPrompt> {
        self.overview().running.into_iter().flat_map(|session| session.asking).collect()
    }

    fn prompt_titles(&self) -> Vec<String> {
        self.open_prompts().iter().map(OpenPrompt::title).collect()
    }

    fn sidebar_inbox(&mut self) -> Value {
        self.send("panel", json!({}))["lines"].as_array().unwrap().last().unwrap()["text"].clone()
    }
}

#[test]
fn a_prompt_comes_first_in_the_inbox_and_counts_in_the_sidebar_until_it_is_answered() {
    let mut opencode = OpenCode::planned();
    let plan = (Kind::Submitted, "TASK-001".to_owned());
    opencode.ask(&[permission("p1", "rm -r dist && make")]);
    assert_eq!(opencode.inbox(), [(Kind::Asking, "ses_a".to_owned()), plan.clone()]);
    assert_eq!(opencode.prompt_titles(), ["Allow bash: rm -r dist && make"]);
    assert_eq!(opencode.overview().running[0].state(), "asking");
    assert_eq!(opencode.sidebar_inbox(), "Inbox: 2 items");

    let key = opencode.overview().inbox.items(&[], opencode.files.project().memories().memories(), false).remove(0).key;
    opencode.person(Request::Postpone { key, name: "ses_a".into(), is_later: true });
    assert_eq!(opencode.sidebar_inbox(), "Inbox: 1 item");

    opencode.ask(&[]);
    assert_eq!(opencode.inbox(), [plan]);
    assert_eq!(opencode.overview().running[0].state(), "held");
}

#[test]
fn the_prompt_for_a_plans_approval_is_in_the_inbox_only_as_the_plan() {
    let mut opencode = OpenCode::planned();
    let name = opencode.send("tool", json!({"tool": "plan_exit", "args": {}}))["ask"]["permission"].clone();
    opencode.ask(&[json!({"kind": "permission", "id": "p1", "permission": name, "patterns": ["*"]})]);
    assert_eq!(opencode.inbox(), [(Kind::Submitted, "TASK-001".to_owned())]);
}

#[test]
fn a_subagents_prompts_are_its_parents_and_end_apart_from_them() {
    let mut opencode = OpenCode::new();
    opencode.ask(&[question("q1", "Which port?")]);
    opencode.switch_to_child();
    opencode.ask(&[permission("p1", "make"), permission("p2", "ls")]);
    assert_eq!(opencode.inbox(), vec![(Kind::Asking, "ses_a".to_owned()); 3]);
    opencode.ask(&[permission("p2", "ls")]);
    assert_eq!(opencode.prompt_titles(), ["Which port?", "Allow bash: ls"]);
    opencode.switch_to("ses_a");
    opencode.ask(&[]);
    assert_eq!(opencode.prompt_titles(), ["Allow bash: ls"]);
}

#[test]
fn a_prompt_ends_with_the_bridge_unless_it_is_reported_again() {
    let mut opencode = OpenCode::new();
    opencode.ask(&[question("q1", "Which port?")]);
    opencode.restart();
    assert_eq!(opencode.inbox(), []);
    opencode.prompt("resumed");
    assert_eq!(opencode.inbox(), []);

    opencode.switch_to_child();
    opencode.ask(&[permission("p1", "make")]);
    opencode.restart();
    opencode.ask(&[permission("p1", "make")]);
    assert_eq!(opencode.prompt_titles(), ["Allow bash: make"]);
}

#[test]
fn neither_a_fork_nor_a_deleted_session_asks() {
    let mut opencode = OpenCode::new();
    opencode.ask(&[question("q1", "Which port?")]);
    opencode.switch_to("ses_fork");
    opencode.send("prompt", json!({"text": "hello", "forked_from": ["ses_a"]}));
    assert_eq!(opencode.inbox(), [(Kind::Asking, "ses_a".to_owned())]);
    opencode.switch_to("ses_a");
    opencode.send("end", json!({}));
    assert_eq!(opencode.inbox(), []);
}

#[test]
fn a_prompts_texts_are_masked_clipped_and_safe_to_print() {
    let mut opencode = OpenCode::new();
    let text = format!("Use\u{1b}[2J\n\u{202e}DB_PASSWORD=Xk7mQ2vLp9 {}", "or not ".repeat(2000));
    opencode.ask(&[question("q1", &text), permission("p1", &text)]);
    let prompts = opencode.open_prompts();
    let PromptContent::Question { questions } = &prompts[0].content else { panic!("not a question") };
    let option = &questions[0].options[0];
    for kept in [&questions[0].text, &option.label, &option.description, &prompts[1].title()] {
        assert_contains(kept, "DB_PASSWORD=[redacted]");
        assert!(kept.ends_with('…') && kept.chars().count() <= 1000 && !kept.contains(is_unsafe), "{kept}");
    }
    assert_lacks(opencode.files.read(".state/sessions/ses_a.state.json"), "Xk7mQ2vLp9");
}

#[test]
fn a_purge_takes_the_text_and_leaves_the_prompt_waiting() {
    let mut opencode = OpenCode::new();
    opencode.tool("memory_add", json!({"title": "Door", "content": "The door opens to marmalade"})).unwrap();
    let prompts = [question("q1", "Shall I say marmalade?"), permission("p1", "echo marmalade")];
    opencode.ask(&prompts);
    assert_contains(opencode.prompt_titles(), "marmalade");
    opencode.person(Request::PurgeMemories(vec!["1".into()]));
    opencode.ask(&prompts);
    assert_eq!(opencode.prompt_titles(), ["A question", "Allow bash"]);
    assert_lacks(opencode.files.read(".state/sessions/ses_a.state.json"), "marmalade");
}
