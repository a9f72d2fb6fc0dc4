//! The detail of an audit line.

use crate::model::activity::audit::AuditEntry;
use crate::model::{fields, time};
use crate::tui::app::App;
use crate::tui::pages::{Page, memory, tree};
use crate::tui::spans;
use crate::tui::spans::{Spans, span};
use crate::tui::theme::Theme;

pub fn facts(entry: &AuditEntry, now: time::Time, theme: &Theme) -> Spans {
    let outcome = if entry.success { span("✓ ok", theme.success) } else { span("✗ failed", theme.error) };
    let when = entry
        .time
        .into_iter()
        .flat_map(|at| [time::local(at).format("%Y-%m-%d %H:%M:%S").to_string(), time::ago(at, now)]);
    let parts = std::iter::once(outcome).chain(when.map(|text| span(text, theme.muted)));
    spans::join(parts.map(|part| vec![part]), &span(" · ", theme.muted))
}

/// The tasks, memories and files that the line names.
pub fn links(entry: &AuditEntry) -> Vec<String> {
    let all = entry.fields();
    let ids = fields::get(&all, "args")
        .and_then(|arguments| arguments.as_object())
        .map(|arguments| fields::list(arguments, "ids"));
    let others = ids.into_iter().flatten().filter(|id| !entry.tasks.contains(id));
    entry.tasks.iter().cloned().chain(others).chain(fields::list(&all, "files")).collect()
}

pub fn page(app: &App, entry: &AuditEntry) -> Page {
    const SHOWN_ELSEWHERE: [&str; 7] = ["timestamp", "agent", "tool", "success", "task", "files", "summary"];
    let (theme, mut page, mut all) = (app.theme(), Page::default(), entry.fields());
    if let Some(summary) = fields::text(&all, "summary") {
        page.text(&app.with_shown_ids(&summary), ratatui::style::Style::new());
    }
    if let Some(arguments) = all.get_mut("args").and_then(|arguments| arguments.as_object_mut()) {
        arguments.shift_remove("ids");
    }
    let rest = all
        .iter()
        .filter(|(key, value)| !SHOWN_ELSEWHERE.iter().any(|own| fields::same_key(own, key)) && !tree::is_empty(value));
    let is_long = |key: &str, value| ["output", "result", "error"].contains(&key) || fields::scalar(value).is_none();
    let (long, short): (Vec<_>, Vec<_>) = rest.partition(|(key, value)| is_long(key, value));
    for (key, value) in long {
        page.heading(&if key == "args" { "Arguments".to_owned() } else { tree::label(key) }, theme);
        page.tree(value, theme);
    }
    let links = links(entry);
    if !links.is_empty() {
        page.heading("Links", theme);
    }
    links.iter().for_each(|link| memory::add_link(&mut page, app, link));
    page.space();
    page.facts(short.into_iter().map(|(key, value)| (key.as_str(), fields::flatten(value))), theme);
    page
}
