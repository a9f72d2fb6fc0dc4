//! The header's row for each running session. Several are told apart by their host, branch and topic, in columns.

use ratatui::style::Style;

use crate::model::activity::presence::Running;
use crate::model::time;
use crate::tui::app::news;
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::scene::Scene;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

/// A narrower row has no room for the agent's name and the time.
const WIDE_FROM_COLUMNS: usize = 78;
/// What the names leave for the task and the activity, in a narrow row and in a wide one.
const NARROW_ACTIVITY_COLUMNS: usize = 20;
const WIDE_ACTIVITY_COLUMNS: usize = 44;
const MAX_TOPIC_COLUMNS: usize = 40;

/// Each with the text for its right end. The first `in_sight` have room.
pub fn rows(scene: &Scene<'_>, width: usize, in_sight: usize) -> Vec<(Spans, String)> {
    let Scene { data, theme, .. } = *scene;
    let overview = &data.overview;
    let when = |session: &Running| time::ago(session.last_action_at, scene.now);
    if let [only] = &overview.running[..]
        && !overview.has_sessions_elsewhere
    {
        return vec![(
            [news::session_state(only, theme), news::session_summary(only, data, theme)].concat(),
            when(only),
        )];
    }
    let branch = |session: &Running| {
        if overview.has_sessions_elsewhere { vec![branch_tag(&session.worktree, theme), gap(1)] } else { Vec::new() }
    };
    let has_several_hosts = overview.running.iter().any(|session| session.host != overview.running[0].host);
    let host = |session: &Running| {
        if has_several_hosts { vec![span(session.host.command(), theme.muted), gap(1)] } else { Vec::new() }
    };
    let topic = |session: &Running| {
        vec![span(if session.topic.is_empty() { &session.agent } else { &session.topic }, Style::new())]
    };
    let widest = |cell: &dyn Fn(&Running) -> Spans| {
        overview.running.iter().map(|session| spans::width(&cell(session))).max().unwrap_or(0)
    };
    let is_wide = width >= WIDE_FROM_COLUMNS;
    let branch_columns = widest(&branch);
    let host_columns = widest(&host);
    let taken =
        4 + host_columns + branch_columns + if is_wide { WIDE_ACTIVITY_COLUMNS } else { NARROW_ACTIVITY_COLUMNS };
    let topic_columns = widest(&topic).min(width.saturating_sub(taken)).min(MAX_TOPIC_COLUMNS);

    let mut rows = Vec::new();
    // Agents act in turns, and their rows should not swap each time.
    let mut sessions: Vec<&Running> = overview.running.iter().collect();
    let in_sight = in_sight.min(sessions.len());
    sessions[..in_sight].sort_by_key(|session| {
        (session.asking.is_empty(), session.held_by.is_none(), session.worktree.name(), session.id.clone())
    });
    for session in sessions {
        let mut line = news::session_state(session, theme);
        line.extend(fit(host(session), host_columns));
        line.extend(fit(branch(session), branch_columns));
        line.extend(fit(topic(session), topic_columns));
        line.push(gap(2));
        if is_wide {
            line.extend(news::session_summary(session, data, theme));
            rows.push((line, when(session)));
        } else {
            let mut activity = news::session_activity(session, data, theme);
            // Its hold fills the row.
            if session.held_by.is_some() && session.asking.is_empty() {
                activity.truncate(1);
            }
            line.extend(activity);
            rows.push((line, String::new()));
        }
    }
    rows
}
