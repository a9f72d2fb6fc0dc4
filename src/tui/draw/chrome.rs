//! What stands above every view: title, tabs, the warning banner and the search line.

use ratatui::{buffer::Buffer, layout::Rect, style::Style, widgets::Widget};

use super::put;
use crate::{
    model::{audit::PERSON, fault::FaultKind, text::count, time},
    tui::{
        View,
        action::Action,
        app::App,
        layout::{Layout, inset},
        overlay::Overlay,
        spans::{self, Spans, gap, span, spread},
        views::Sort,
    },
};

const TAB_GAP: usize = 3;
const COUNTS_FROM_COLUMNS: u16 = 52;

/// Each view's tab, with the column where it starts.
fn tabs(app: &App) -> Vec<(View, usize, Spans)> {
    let theme = app.theme();
    let shows_counts = app.size.width >= COUNTS_FROM_COLUMNS;
    let mut start = 1;
    let tab = |view: View| {
        let total = match view {
            View::Backlog => Some(app.tasks().live().count()),
            View::Graph => None,
            View::Memory => Some(app.memories().live().count()),
            View::Audit => Some(app.audit.entries.len()).filter(|_| app.audit.is_loaded),
        };
        let name = span(view.title(), if view == app.view { theme.heading.patch(theme.accent) } else { Style::new() });
        let label: Spans = [name]
            .into_iter()
            .chain(total.filter(|_| shows_counts).map(|total| span(format!(" {total}"), theme.muted)))
            .collect();
        let own = start;
        start += spans::width(&label) + if shows_counts { TAB_GAP } else { 1 };
        (view, own, label)
    };
    View::ALL.map(tab).into()
}

pub fn view_at(app: &App, x: u16) -> Option<View> {
    let covers = |(_, start, label): &(View, usize, Spans)| (*start..start + spans::width(label)).contains(&x.into());
    tabs(app).into_iter().find(covers).map(|(view, ..)| view)
}

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let (theme, width) = (app.theme(), usize::from(app.size.width) - 2);
    let name = vec![span("meridian", theme.heading), span(" · ", theme.muted), span(&app.name, Style::new())];
    put(buffer, inset(layout.title), 0, spread(name, attention(app), 20, width));

    put(buffer, inset(layout.top_rule), 0, vec![span("─".repeat(width), theme.rule)]);
    let from =
        |area: Rect, column: usize| Rect { x: column as u16, width: area.width.saturating_sub(column as u16), ..area };
    let mut underline_end = 0;
    for (view, start, label) in tabs(app) {
        if view == app.view {
            underline_end = start + spans::width(&label);
            let underline =
                span("━".repeat(spans::width(&label)), theme.accent.remove_modifier(ratatui::style::Modifier::DIM));
            put(buffer, from(layout.top_rule, start), 0, vec![underline]);
        }
        put(buffer, from(layout.tabs, start), 0, label);
    }
    let modes = modes(app);
    if !modes.is_empty() {
        let label = spans::cut(
            vec![gap(1), span(modes.join(" · "), theme.muted), gap(1)],
            width.saturating_sub(underline_end + 1),
        );
        put(buffer, from(layout.top_rule, width - spans::width(&label)), 0, label);
    }

    if let Some(fault) = app.damage().next() {
        let verb = if app.faults.iter().any(|fault| fault.fixable) { "repair" } else { "details" };
        let offer = vec![
            span(app.preferences.keymap.hint(Action::Problems), theme.heading.patch(theme.accent)),
            span(format!(" {verb}"), theme.muted),
        ];
        let text = fault.to_string().replacen(".meridian/", "", 1);
        put(buffer, inset(layout.banner), 0, spread(vec![span(text, theme.error)], offer, 0, width));
    }
    search_line(app, inset(layout.search), buffer);
}

/// What needs a person, else the last thing that happened.
fn attention(app: &App) -> Spans {
    let theme = app.theme();
    let plans = app
        .tasks()
        .live()
        .map(|position| &app.tasks().tasks[position])
        .filter(|task| task.plan.state.needs_a_person() && !task.is_closed())
        .count();
    let problems = app.faults.iter().filter(|fault| fault.kind != FaultKind::Lint).count();
    let last = app.audit.entries.last().and_then(|entry| {
        Some(format!(
            "{} acted {}",
            if entry.agent == PERSON { "you" } else { &entry.agent },
            time::ago(entry.time?, app.now)
        ))
    });
    let parts = [
        (problems > 0).then(|| {
            span(
                format!("{} {}", app.preferences.keymap.hint(Action::Problems), count(problems, "problem")),
                theme.error,
            )
        }),
        (plans > 0).then(|| span(format!("{} to review", count(plans, "plan")), theme.warning)),
        last.filter(|_| app.size.width >= 80 || plans + problems == 0).map(|last| span(last, theme.muted)),
    ];
    spans::join(parts.into_iter().flatten().map(|part| vec![part]), &span(" · ", theme.muted))
}

/// The switches that are not in their usual position.
fn modes(app: &App) -> Vec<String> {
    let (pane, is) = (app.pane(), |view| app.view == view);
    let marked = pane.list.marked().len();
    let modes = [
        (marked > 0).then(|| format!("{marked} marked")),
        pane.shows_archive.then(|| "archived".to_owned()),
        (is(View::Backlog) && app.backlog.sort != Sort::File).then(|| format!("by {}", app.backlog.sort.label())),
        app.graph.focus.as_ref().filter(|_| is(View::Graph)).map(|id| format!("{id} ± {}", app.graph.reach)),
        ((is(View::Graph) && app.graph.hides_closed) || (is(View::Backlog) && app.backlog.hides_closed))
            .then(|| "closed hidden".to_owned()),
        (is(View::Audit) && app.audit.skips_older).then(|| "latest".to_owned()),
        (is(View::Audit) && app.audit.unreadable > 0).then(|| format!("{} unreadable", app.audit.unreadable)),
        (is(View::Audit) && pane.list.is_at_top() && pane.matches > 0).then(|| "following".to_owned()),
    ];
    modes.into_iter().flatten().collect()
}

fn search_line(app: &App, area: Rect, buffer: &mut Buffer) {
    let (theme, pane) = (app.theme(), app.pane());
    let result = match &pane.search_error {
        _ if pane.search.trim().is_empty() => gap(0),
        Some(_) => span("unknown filter", theme.warning),
        None => span(count(pane.matches, "match"), theme.muted),
    };
    let room = area.width.saturating_sub(result.width() as u16 + 3);
    let typed = if let Some(Overlay::Search(_)) = app.overlay { gap(0) } else { span(&pane.search, theme.accent) };
    put(buffer, area, 0, spread(vec![span("/ ", theme.accent), typed], vec![result], 0, area.width.into()));
    if let (Some(Overlay::Search(input)), false) = (&app.overlay, area.is_empty()) {
        input.area.render(Rect { x: area.x + 2, width: room, ..area }, buffer);
    }
}
