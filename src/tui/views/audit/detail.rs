//! The detail of an audit entry, with every key of its line.

use ratatui::style::Style;
use serde_json::Value;

use crate::model::activity::audit::{AuditEntry, AuditOutcome};
use crate::model::fields::same_key;
use crate::model::time::Time;
use crate::model::{fields, time};
use crate::tui::state::detail::{Description, RowDescription};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::widgets::page::{Page, tree};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, span};

/// The header, the summary and the links show these.
const SHOWN_ELSEWHERE: [&str; 7] = ["timestamp", "agent", "tool", "success", "task", "files", "summary"];

/// These get a heading however short they are.
const LONG_KEYS: [&str; 3] = ["output", "result", "error"];

pub fn describe(entry: &AuditEntry, scene: &Scene<'_>) -> Description {
    Description::Row(RowDescription {
        title: references::detail_title(&entry.agent, &entry.tool, scene),
        facts: facts(entry, scene.now, scene.theme),
        tabs: Vec::new(),
        page: page(entry, scene),
    })
}

fn facts(entry: &AuditEntry, now: Time, theme: &Theme) -> Spans {
    let outcome = match entry.outcome {
        AuditOutcome::Succeeded => span("✓ ok", theme.success),
        AuditOutcome::Failed => span("✗ failed", theme.error),
        AuditOutcome::Started => span("→ started", theme.muted),
        AuditOutcome::Unknown => span("? outcome not known", theme.muted),
    };
    let mut facts = vec![vec![outcome]];
    if let Some(at) = entry.time {
        facts.push(vec![span(time::local(at).format("%Y-%m-%d %H:%M:%S").to_string(), theme.muted)]);
        facts.push(vec![span(time::ago(at, now), theme.muted)]);
    }
    spans::dotted(facts, theme)
}

/// The tasks, memories and files that the line names.
pub fn links(entry: &AuditEntry) -> Vec<String> {
    let line = entry.fields();
    let mut links = entry.tasks.clone();
    if let Some(Value::Object(arguments)) = fields::get(&line, "args") {
        links.extend(fields::list(arguments, "ids").into_iter().filter(|id| !entry.tasks.contains(id)));
    }
    links.extend(fields::list(&line, "files"));
    links
}

fn page(entry: &AuditEntry, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut line = entry.fields();
    let mut page = Page::default();
    if let Some(summary) = fields::text(&line, "summary") {
        page.text(&scene.data.with_shown_ids(&summary), Style::new());
    }
    // They are among the links.
    if let Some(Value::Object(arguments)) = line.get_mut("args") {
        arguments.shift_remove("ids");
    }
    let mut facts = Vec::new();
    for (key, value) in &line {
        if SHOWN_ELSEWHERE.iter().any(|shown| same_key(shown, key)) || tree::is_empty(value) {
            continue;
        }
        if LONG_KEYS.contains(&key.as_str()) || fields::scalar(value).is_none() {
            let heading = if key == "args" { "Arguments".to_owned() } else { tree::label(key) };
            page.heading(&heading, theme);
            page.tree(value, theme);
        } else {
            facts.push((key.as_str(), fields::flatten(value)));
        }
    }
    references::add_links(&mut page, &links(entry), scene);
    page.space();
    page.facts(facts, theme);
    page
}
