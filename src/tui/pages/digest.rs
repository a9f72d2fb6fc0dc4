//! The running sessions, and what agents changed that the person has not looked at.

use std::cmp::Reverse;

use ratatui::style::Style;

use crate::model::activity::presence::Running;
use crate::model::time;
use crate::project::Unseen;
use crate::tui::app::App;
use crate::tui::pages::{Page, memory};
use crate::tui::spans::{Spans, gap, span};

const MAX_LISTED: usize = 200;

/// Its state, agent, task and last action.
pub fn session(app: &App, session: &Running) -> Spans {
    let theme = app.theme();
    let (glyph, style) = match (&session.held_by, session.is_busy) {
        (Some(_), _) => ("■", theme.warning),
        (None, true) => ("●", theme.success),
        (None, false) => ("○", theme.muted),
    };
    let task = session.task.as_ref().filter(|task| session.held_by.as_ref() != Some(task));
    let parts = [
        session.held_by.as_ref().map(|id| span(format!("held by {}", app.shown_id(id)), theme.warning)),
        task.map(|id| span(app.shown_id(id), theme.accent)),
        Some(span(app.with_shown_ids(&session.last_action), theme.muted)),
    ];
    let parts = parts.into_iter().flatten().flat_map(|part| [span(" · ", theme.muted), part]);
    [span(glyph, style), gap(1), span(&session.agent, Style::new())].into_iter().chain(parts).collect()
}

pub fn unseen(page: &mut Page, app: &App, unseen: &Unseen) {
    let text = format!("{}, {}", app.with_shown_ids(&unseen.summaries.join(". ")), time::ago(unseen.at, app.now));
    page.hanging(vec![span("• ", app.theme().accent)], vec![span(text, app.theme().muted)]);
}

pub fn page(app: &App) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    for running in &app.overview.running {
        let mut line = session(app, running);
        line.push(span(format!(" · {}", time::ago(running.last_action_at, app.now)), theme.muted));
        let text = line.split_off(2);
        page.hanging(line, text);
    }
    let mut unread: Vec<_> = app.unread().collect();
    unread.sort_by_key(|(_, own)| Reverse(own.at));
    for (id, own) in unread.iter().take(MAX_LISTED) {
        page.space();
        memory::add_link(&mut page, app, id);
        unseen(&mut page, app, own);
    }
    page.space();
    match unread.len() {
        0 => page.text("You have seen everything that agents changed.", theme.muted),
        many if many > MAX_LISTED => page.text(&format!("And {} older ones.", many - MAX_LISTED), theme.muted),
        _ => {}
    }
    page
}
