//! The detail of a host's prompt: what is asked, and where to answer it.

use crate::model::activity::prompt::{OpenPrompt, PromptContent, Question};
use crate::model::time;
use crate::tui::state::detail::{Description, RowDescription};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::span;

/// `session` is the one that the person talks to.
pub fn describe(prompt: &OpenPrompt, session: &str, scene: &Scene<'_>) -> Description {
    let theme = scene.theme;
    let role = if prompt.session == session { "agent" } else { "subagent" };
    let wish = match prompt.content {
        PromptContent::Question { .. } => "has a question",
        PromptContent::Permission { .. } => "asks for permission",
    };
    let mut facts = vec![vec![span(time::ago(prompt.asked_at, scene.now), theme.muted)]];
    if let Some(running) = scene.data.overview.running.iter().find(|running| running.id == session) {
        if let Some(task) = &running.task {
            facts.push(vec![span(scene.data.shown_id(task), theme.accent)]);
        }
        if !running.topic.is_empty() {
            facts.push(vec![span(&running.topic, theme.muted)]);
        }
    }
    let mut page = Page::of(&format!("Answer it in {}.", prompt.host.name()), theme.warning);
    add_content(&mut page, &prompt.content, theme);
    Description::Row(RowDescription {
        title: vec![span(format!("The {} {role} {wish}", prompt.agent), theme.heading)],
        facts: spans::dotted(facts, theme),
        tabs: Vec::new(),
        page,
    })
}

fn add_content(page: &mut Page, content: &PromptContent, theme: &Theme) {
    match content {
        PromptContent::Question { questions } => {
            for question in questions {
                add_question(page, question, theme);
            }
        }
        PromptContent::Permission { permission, subjects } => {
            page.space();
            page.text(permission, theme.heading);
            for subject in subjects {
                page.hanging(vec![span("• ", theme.muted)], vec![span(subject, theme.code)]);
            }
        }
    }
}

fn add_question(page: &mut Page, question: &Question, theme: &Theme) {
    page.space();
    page.text(&question.text, theme.text);
    for option in &question.options {
        let mut line = vec![span(&option.label, theme.heading)];
        if !option.description.is_empty() {
            line.push(span(format!(" · {}", option.description), theme.muted));
        }
        page.hanging(vec![span("• ", theme.muted)], line);
    }
}
