//! The detail of a task.

use ratatui::style::Style;

use crate::model::fields::same_key;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::keys::TaskKey;
use crate::model::task::{Place, Priority, Status};
use crate::model::{fields, time};
use crate::project::TaskFiles;
use crate::tui::action::{Action, Target};
use crate::tui::app::{App, TaskTab};
use crate::tui::pages::{Page, code, evidence, memory, plan, tree};
use crate::tui::spans;
use crate::tui::spans::{Spans, gap, span};
use crate::tui::theme::Theme;

/// Rendering a longer log would hold up the screen, and its end is what matters.
const MAX_LOG_BYTES: usize = 60_000;

pub fn glyph(backlog: &Backlog, position: usize, theme: &Theme) -> (&'static str, Style) {
    let style = match (backlog.stage(position), &backlog.tasks[position].status) {
        (Stage::InProgress, _) => theme.accent,
        (Stage::Ready, _) => theme.success,
        (Stage::Waiting, Status::Blocked) => theme.error,
        (Stage::Waiting, Status::Other(_)) => theme.warning,
        _ => theme.muted,
    };
    (backlog.glyph(position), style)
}

pub fn priority_style(priority: &Priority, theme: &Theme) -> Style {
    match priority {
        Priority::P0 => theme.error,
        Priority::P1 => theme.warning,
        _ => theme.muted,
    }
}

pub fn facts(backlog: &Backlog, position: usize, files: &TaskFiles, theme: &Theme) -> Spans {
    let task = &backlog.tasks[position];
    let (glyph, style) = glyph(backlog, position, theme);
    let state = match backlog.stage(position) {
        Stage::Ready => "ready".to_owned(),
        Stage::Waiting if task.status == Status::Todo => "waiting".to_owned(),
        Stage::Archived => format!("{}, archived", task.status),
        _ => task.status.as_str().replace("in_progress", "in progress"),
    };
    let parts = [
        Some(vec![span(format!("{glyph} {state}"), style)]),
        task.priority.word().map(|word| vec![span(word, priority_style(&task.priority, theme))]),
        plan::badge(task.plan.state, theme).map(|(word, style)| vec![span(word, style)]),
        Some(plan::progress(task.plan, theme)),
        (!files.evidence_log.runs.is_empty()).then(|| evidence::verdict(&files.evidence(), theme)),
        task.kind.as_ref().map(|kind| vec![span(kind, theme.muted)]),
    ];
    spans::join(parts.into_iter().flatten(), &span(" · ", theme.muted))
}

pub fn page(app: &App, position: usize, files: &TaskFiles, memories: &[usize]) -> Page {
    let theme = app.theme();
    let key = |action| app.preferences.keymap.hint(action);
    match app.detail.task_tab {
        TaskTab::Brief => brief(app, position, files),
        TaskTab::Evidence => evidence::page(app, &files.evidence()),
        TaskTab::Git => code::page(app, &app.tasks().tasks[position]),
        TaskTab::Plan => match &files.plan_error {
            Some(error) => Page::of(&format!("The plan cannot be read: {error}"), app.theme().error),
            None => plan::page(&files.plan, app),
        },
        TaskTab::Log if files.log.trim().is_empty() => {
            Page::of(&format!("No log yet. Press {} to add a note.", key(Action::Note)), theme.muted)
        }
        TaskTab::Log => log(&files.log, theme),
        TaskTab::Memories if memories.is_empty() => Page::of(
            &format!("No memory links to this task. Press {} on a memory to link it.", key(Action::Links)),
            theme.muted,
        ),
        TaskTab::Memories => {
            let mut page = Page::default();
            for &linked in memories {
                memory::reference(&mut page, app, &app.memories().all[linked]);
            }
            page
        }
    }
}

pub fn reference(page: &mut Page, backlog: &Backlog, position: usize, theme: &Theme) {
    let (task, (glyph, style)) = (&backlog.tasks[position], glyph(backlog, position, theme));
    let title = span(&task.title, if task.is_closed() { theme.muted } else { Style::new() });
    page.hanging(vec![span(glyph, style), gap(1), span(backlog.shown(&task.id), theme.link), gap(1)], vec![title]);
    page.link(Target::Task(task.id.clone()));
}

fn brief(app: &App, position: usize, files: &TaskFiles) -> Page {
    let (backlog, theme, mut page) = (app.tasks(), app.theme(), Page::default());
    let task = &backlog.tasks[position];
    let warnings = [
        (task.place == Place::FolderOnly)
            .then(|| "This folder has no entry in the backlog. Any change adds one.".to_owned()),
        backlog.is_duplicate(position).then(|| "Another task has this id, so neither can be changed.".to_owned()),
        backlog.graph.in_cycle(position).then(|| {
            format!(
                "This task is in a cycle. Press {} to remove a dependency.",
                app.preferences.keymap.hint(Action::Dependencies)
            )
        }),
    ];
    for warning in warnings.into_iter().flatten().chain(files.faults.iter().map(ToString::to_string)) {
        page.hanging(vec![span("! ", theme.warning)], vec![span(warning, theme.warning)]);
    }
    let brief = files.brief.iter().flatten().filter(|(key, value)| {
        let is_in_header = TaskKey::of(key).is_some_and(TaskKey::is_in_brief);
        !is_in_header && !tree::is_empty(value) && fields::get(&task.fields, key) != Some(value)
    });
    let (objective, rest): (Vec<_>, Vec<_>) = brief.partition(|(key, _)| same_key(key, "objective"));
    for (_, text) in &objective {
        page.space();
        page.markdown(&fields::flatten(text), theme);
    }
    let (waits_for, unblocks) = (&backlog.graph.waits_for[position], &backlog.graph.unblocks[position]);
    if !waits_for.is_empty() || !backlog.missing[position].is_empty() {
        page.heading("Waits for", theme);
        waits_for.iter().for_each(|&other| reference(&mut page, backlog, other, theme));
        backlog.missing[position]
            .iter()
            .for_each(|id| page.line(vec![span(format!("! {id} does not exist"), theme.error)]));
    }
    if !unblocks.is_empty() {
        page.heading("Unblocks", theme);
        unblocks.iter().for_each(|&other| reference(&mut page, backlog, other, theme));
    }
    let is_short = |value: &serde_json::Value| fields::scalar(value).is_some_and(|text| text.len() <= 40);
    let fields = task.other_fields().filter(|(_, value)| !tree::is_empty(value)).chain(rest.iter().copied());
    let (short, long): (Vec<_>, Vec<_>) = fields.partition(|(_, value)| is_short(value));
    for (key, value) in long {
        page.heading(&tree::label(key), theme);
        page.tree(value, theme);
    }
    page.space();
    let own = [("tags", task.tags.join(", ")), ("files", files.others.join(", "))];
    page.facts(short.into_iter().map(|(key, value)| (key.as_str(), fields::flatten(value))).chain(own), theme);
    if files.brief.is_none() && !files.brief_text.is_empty() {
        page.space();
        page.text(&files.brief_text, Style::new());
    } else if objective.is_empty() && rest.is_empty() {
        page.space();
        page.text(
            &format!("No brief yet. Press {} to write one.", app.preferences.keymap.hint(Action::Edit)),
            theme.muted,
        );
    }
    page
}

/// Dated entries show newest first, since the last note is the one that is looked for.
fn log(text: &str, theme: &Theme) -> Page {
    let shown = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LOG_BYTES))..];
    let mut entries = vec![String::new()];
    for line in shown.lines().skip(usize::from(shown.len() < text.len() || shown.starts_with("# "))) {
        let heading = line.strip_prefix("## ").map(|heading| heading.split_once(' ').unwrap_or((heading, "")));
        match heading.and_then(|(stamp, rest)| Some((stamp, time::parse(stamp)?, rest))) {
            Some((stamp, time, rest)) if stamp.contains(':') => {
                entries.push(format!("## {} {rest}\n", time::short(time)))
            }
            Some(_) => entries.push(format!("{line}\n")),
            None => entries.last_mut().into_iter().for_each(|entry| entry.extend([line, "\n"])),
        }
    }
    let mut page = Page::default();
    for entry in entries.iter().rev() {
        page.space();
        page.markdown(entry, theme);
    }
    if shown.len() < text.len() {
        page.space();
        page.text(
            &format!("{} kB of older notes are in the file.", (text.len() - shown.len()).div_ceil(1000)),
            theme.muted,
        );
    }
    page
}
