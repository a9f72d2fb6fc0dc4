//! The top of the screen: the project, its running sessions, and the tabs.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use crate::model::activity::audit::PERSON;
use crate::model::text::count;
use crate::model::time;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::draw::put;
use crate::tui::layout::{Layout, inset};
use crate::tui::spans::{Spans, gap, span, spread};
use crate::tui::views::Sort;
use crate::tui::{View, pages, spans};

const COUNTS_FROM_COLUMNS: u16 = 80;
const GAPS_FROM_COLUMNS: u16 = 59;
const NAMES_FROM_COLUMNS: u16 = 53;

/// Each view's tab, with the column where it starts. The inbox keeps its count at any width.
fn tabs(app: &App) -> Vec<(View, usize, Spans)> {
    let (theme, width, mut start) = (app.theme(), app.size.width, 1);
    let tab = |view: View| {
        let total = match view {
            View::Inbox => Some(app.inbox.count()).filter(|count| *count > 0),
            _ if width < COUNTS_FROM_COLUMNS => None,
            View::Backlog => Some(app.tasks().live().len()),
            View::Memory => Some(app.memories().live().len()),
            View::Audit => Some(app.audit.entries.len()).filter(|_| app.audit.is_loaded),
            View::Graph | View::Context | View::Stats => None,
        };
        let name =
            if width < NAMES_FROM_COLUMNS { &view.title()[..if width < 32 { 2 } else { 3 }] } else { view.title() };
        let name = span(name, if view == app.view { theme.heading.patch(theme.accent) } else { Style::new() });
        let total = total.map(|total| {
            span(
                format!(" {total}"),
                if view == View::Inbox { theme.heading.patch(theme.warning) } else { theme.muted },
            )
        });
        let (own, label): (usize, Spans) = (start, [name].into_iter().chain(total).collect());
        start += spans::width(&label)
            + 1
            + usize::from(width >= GAPS_FROM_COLUMNS)
            + usize::from(width >= COUNTS_FROM_COLUMNS);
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
    sessions(app, inset(layout.sessions), buffer);

    put(buffer, inset(layout.top_rule), 0, vec![span("─".repeat(width), theme.rule)]);
    let from =
        |area: Rect, column: usize| Rect { x: column as u16, width: area.width.saturating_sub(column as u16), ..area };
    let mut underline = 0..0;
    for (view, start, label) in tabs(app) {
        if view == app.view {
            underline = start..start + spans::width(&label);
            put(
                buffer,
                from(layout.top_rule, start),
                0,
                vec![span("━".repeat(underline.len()), theme.accent.remove_modifier(Modifier::DIM))],
            );
        }
        put(buffer, from(layout.tabs, start), 0, label);
    }
    let modes = modes(app);
    if !modes.is_empty() {
        let label = vec![gap(1), span(modes.join(" · "), theme.muted), gap(1)];
        let (before, after) = (underline.start.saturating_sub(3), width.saturating_sub(underline.end + 1));
        let goes_before = after < spans::width(&label) && before > after;
        let label = spans::cut(label, if goes_before { before } else { after });
        put(buffer, from(layout.top_rule, if goes_before { 2 } else { width - spans::width(&label) }), 0, label);
    }
}

/// The last row counts those that have none of their own.
fn sessions(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = app.theme();
    let running = app
        .overview
        .running
        .iter()
        .map(|own| (pages::digest::session(app, own), time::ago(own.last_action_at, app.now)));
    let next = app.overview.next_task.iter().map(|id| {
        (
            vec![
                span("→ ", theme.accent),
                span(app.shown_id(id), theme.accent),
                span(" waits for the next session", theme.muted),
            ],
            String::new(),
        )
    });
    let rows: Vec<(Spans, String)> = running.chain(next).collect();
    let hidden = rows.len().saturating_sub(area.height.into());
    for (row, (line, when)) in rows.into_iter().enumerate() {
        let right = if hidden > 0 && row + 1 == usize::from(area.height) { format!("+{hidden} more") } else { when };
        put(buffer, area, row, spread(line, vec![span(right, theme.muted)], 30, area.width.into()));
    }
}

/// Problems and unread changes, else the last thing that happened.
fn attention(app: &App) -> Spans {
    let (theme, key) = (app.theme(), |action| app.preferences.keymap.hint(action));
    let problems = app.faults.iter().filter(|fault| fault.counts()).count();
    let unread = app.unread().count();
    let last = app.audit.entries.last().filter(|_| app.overview.running.is_empty()).and_then(|entry| {
        Some(format!(
            "{} acted {}",
            if entry.agent == PERSON { "you" } else { &entry.agent },
            time::ago(entry.time?, app.now)
        ))
    });
    let parts = [
        (problems > 0).then(|| span(format!("{} {}", key(Action::Problems), count(problems, "problem")), theme.error)),
        (unread > 0).then(|| span(format!("• {unread} unread"), theme.accent)),
        last.filter(|_| app.size.width >= 80 || unread + problems == 0).map(|last| span(last, theme.muted)),
    ];
    spans::join(parts.into_iter().flatten().map(|part| vec![part]), &span(" · ", theme.muted))
}

/// The switches that are not in their usual position.
fn modes(app: &App) -> Vec<String> {
    let pane = app.pane();
    let mut modes = Vec::new();
    let marked = pane.list.marked().len();
    if marked > 0 {
        modes.push(format!("{marked} marked"));
    }
    if pane.shows_archive {
        modes.push("archived".to_owned());
    }
    match app.view {
        View::Backlog => {
            if app.backlog.sort != Sort::File {
                modes.push(format!("by {}", app.backlog.sort.label()));
            }
            if app.backlog.hides_closed {
                modes.push("closed hidden".to_owned());
            }
        }
        View::Graph => {
            if let Some(id) = &app.graph.focus {
                modes.push(format!("{} ± {}", app.shown_id(id), app.graph.reach));
            }
            if app.graph.hides_closed {
                modes.push("closed hidden".to_owned());
            }
        }
        View::Memory => {}
        View::Audit => {
            if app.audit.skips_older {
                modes.push("latest".to_owned());
            }
            if app.audit.unreadable > 0 {
                modes.push(format!("{} unreadable", app.audit.unreadable));
            }
            if pane.list.is_at_top() && pane.matches > 0 {
                modes.push("following".to_owned());
            }
        }
        View::Inbox => {
            if app.overview.inbox.queued > 0 {
                modes.push(format!("{} more to come", count(app.overview.inbox.queued, "proposal")));
            }
            if app.inbox.shows_older {
                modes.push("with older".to_owned());
            }
        }
        View::Stats => modes.push(app.stats.label().to_owned()),
        View::Context => match app.context.running(&app.overview) {
            Some(session) => modes.push(format!("for {}", session.agent)),
            None => modes.push("for a new session".to_owned()),
        },
    }
    modes
}
