//! The running sessions, and what agents did while the person looked away.

use std::cmp::Reverse;

use ratatui::style::Style;

use crate::agent::Progress;
use crate::hosts;
use crate::model::activity::audit::{AuditOutcome, PERSON};
use crate::model::activity::presence::Running;
use crate::model::id;
use crate::model::text::{count, one_line};
use crate::model::time;
use crate::model::time::Time;
use crate::tui::action::Action;
use crate::tui::keymap::Key;
use crate::tui::state::data::Data;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::view::View;
use crate::tui::views::common::references;
use crate::tui::views::inbox::InboxView;
use crate::tui::views::tasks::evidence;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span};

const MAX_LISTED: usize = 200;
const NOTE_COLUMNS: usize = 400;

/// Whether a session asks, is held, works or is idle, with a gap after it.
pub fn session_state(session: &Running, theme: &Theme) -> Spans {
    let glyph = if !session.asking.is_empty() {
        span("?", theme.heading.patch(theme.warning))
    } else if session.held_by.is_some() {
        span("■", theme.warning)
    } else if session.is_busy {
        span("●", theme.success)
    } else {
        span("○", theme.muted)
    };
    vec![glyph, gap(1)]
}

/// Its agent, and what that is doing.
pub fn session_summary(session: &Running, data: &Data, theme: &Theme) -> Spans {
    // Some hosts have no name for their one agent but their own.
    let is_named =
        session.agent != session.host.command() || data.overview.running.iter().all(|it| it.host == session.host);
    let agent = if is_named { vec![span(&session.agent, Style::new())] } else { Vec::new() };
    spans::dotted(vec![agent, session_activity(session, data, theme)], theme)
}

/// Its task, and what it asks or else its last action.
pub fn session_activity(session: &Running, data: &Data, theme: &Theme) -> Spans {
    let data = data.at(&session.site).unwrap_or(data);
    let mut parts = Vec::new();
    if let Some(id) = &session.held_by {
        parts.push(vec![span(format!("held by {}", data.shown_id(id)), theme.warning)]);
    }
    if let Some(id) = &session.task
        && session.task != session.held_by
    {
        parts.push(vec![span(data.shown_id(id), theme.accent)]);
    }
    let activity = match &session.asking[..] {
        [] => span(data.with_shown_ids(&session.last_action), theme.muted),
        [only] => span(format!("asks: {}", only.title()), theme.warning),
        all @ [first, ..] => span(format!("asks {} things: {}", all.len(), first.title()), theme.warning),
    };
    parts.push(vec![activity]);
    spans::dotted(parts, theme)
}

pub fn dialog(scene: &Scene<'_>) -> Response {
    let theme = scene.theme;
    let mut page = Page::default();
    for session in &scene.data.overview.running {
        let mut summary = session_summary(session, scene.data, theme);
        summary.push(span(format!(" · {}", time::ago(session.last_action_at, scene.now)), theme.muted));
        if scene.data.overview.running.len() == 1 && !scene.data.overview.has_sessions_elsewhere {
            page.hanging(session_state(session, theme), summary);
            continue;
        }
        let mut name = vec![span(&session.topic, theme.heading)];
        if scene.data.overview.has_sessions_elsewhere {
            name.push(span(format!(" @{}", session.worktree.name()), theme.link));
        }
        page.hanging(session_state(session, theme), name);
        page.hanging(vec![gap(2)], summary);
    }
    let mut unread: Vec<_> = scene.unread().collect();
    unread.sort_by_key(|(_, unseen)| Reverse(unseen.at));
    for (id, unseen) in unread.iter().take(MAX_LISTED) {
        page.space();
        references::add_link(&mut page, id, scene);
        references::add_unseen(&mut page, unseen, scene);
        if let Some(progress) = scene.data.overview.progress.iter().find(|progress| progress.task == id.as_str()) {
            for line in progress_lines(progress, theme) {
                page.hanging(vec![gap(2)], spans::cut(line, NOTE_COLUMNS));
            }
        }
    }
    page.space();
    if unread.is_empty() {
        page.text("You have seen everything that agents changed.", theme.muted);
    } else if unread.len() > MAX_LISTED {
        page.text(&format!("And {} older ones.", unread.len() - MAX_LISTED), theme.muted);
    }
    let mut dialog = Dialog::new("Since you last looked", page);
    if !unread.is_empty() {
        dialog = dialog.choice(Key::letter('r'), "mark all read", Then::ReadAll);
    }
    Response::dialog(dialog)
}

/// Its changed lines and checks, and then its last note. Either is left out where there is none.
fn progress_lines(progress: &Progress, theme: &Theme) -> Vec<Spans> {
    let mut facts = Vec::from_iter(progress.size.as_ref().map(|size| vec![span(size, Style::new())]));
    facts.extend(progress.checks.iter().map(|(check, verdict)| evidence::in_words(*check, verdict, theme)));
    let note = progress.last_note.as_ref().map(|note| span(format!("“{}”", one_line(note)), theme.muted));
    [spans::dotted(facts, theme), Vec::from_iter(note)].into_iter().filter(|line| !line.is_empty()).collect()
}

/// What stays above the footer until the person is back.
pub struct Digest {
    pub sentence: String,
    /// The lines of each task that has changed, the latest first.
    pub tasks: Vec<Vec<Spans>>,
}

fn task_digests(last_look: Option<Time>, scene: &Scene<'_>) -> Vec<Vec<Spans>> {
    let mut tasks = Vec::new();
    for progress in &scene.data.overview.progress {
        let is_news = scene.unseen(&progress.task).is_some_and(|unseen| Some(unseen.at) > last_look);
        let mut lines = progress_lines(progress, scene.theme);
        let id = format!("{} ", id::short(scene.data.shown_id(&progress.task)));
        for (row, line) in lines.iter_mut().enumerate() {
            line.insert(0, if row == 0 { span(&id, scene.theme.accent) } else { gap(id.len()) });
        }
        if is_news && !lines.is_empty() {
            tasks.push(lines);
        }
    }
    tasks
}

/// What agents have done since the last key.
#[derive(Default)]
struct Tally {
    closed_tasks: usize,
    changed_tasks: usize,
    memories: usize,
    edits: usize,
    failed_commands: usize,
}

impl Tally {
    fn since(last_look: Option<Time>, scene: &Scene<'_>) -> Self {
        let mut tally = Self::default();
        for (id, unseen) in scene.unread() {
            if last_look.is_some_and(|last_look| unseen.at <= last_look) {
                continue;
            }
            match scene.data.find_task(id) {
                Some(task) if task.is_closed() => tally.closed_tasks += 1,
                Some(_) => tally.changed_tasks += 1,
                None => tally.memories += 1,
            }
        }
        // On a first visit, the whole log would count as news.
        if last_look.is_none() {
            return tally;
        }
        let recent = scene.data.audit.entries.iter().rev().take_while(|entry| entry.time > last_look);
        for entry in recent.filter(|entry| entry.agent != PERSON) {
            if entry.outcome == AuditOutcome::Succeeded && hosts::edits_files(&entry.tool) {
                tally.edits += 1;
            }
            if entry.outcome == AuditOutcome::Failed && hosts::runs_commands(&entry.tool) {
                tally.failed_commands += 1;
            }
        }
        tally
    }

    fn phrases(&self) -> Vec<String> {
        let figures = [
            (self.closed_tasks, "task", " closed"),
            (self.changed_tasks, "task", " changed"),
            (self.memories, "memory", " saved or changed"),
            (self.edits, "edit", ""),
            (self.failed_commands, "command", " failed"),
        ];
        let mut phrases = Vec::new();
        for (number, noun, verb) in figures {
            if number > 0 {
                phrases.push(count(number, noun) + verb);
            }
        }
        phrases
    }
}

/// What has happened since the last key, if anything has. `view` is the one that shows.
pub fn digest(scene: &Scene<'_>, inbox: &InboxView, view: View) -> Option<Digest> {
    let last_look = scene.read_tracker.last_look();
    let mut phrases = Tally::since(last_look, scene).phrases();
    if phrases.is_empty() {
        return None;
    }
    if inbox.holds_an_agent() {
        phrases.push("an agent is held".to_owned());
    }
    let mut text = "Since you last looked".to_owned();
    if let Some(last_look) = last_look {
        text += &format!(" ({})", time::ago(last_look, scene.now));
    }
    text += &format!(": {}. Press {} for the list", phrases.join(", "), scene.key(Action::News));
    if view != View::Inbox && inbox.count() > 0 {
        text += &format!(", or {} for the inbox", scene.key(Action::Show(View::Inbox)));
    }
    Some(Digest { sentence: text + ".", tasks: task_digests(last_look, scene) })
}
