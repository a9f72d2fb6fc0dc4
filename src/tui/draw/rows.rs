//! One line for a task, a memory or an audit entry.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::model::activity::audit::PERSON;
use crate::model::task::{Place, Status};
use crate::model::text::{one_line, truncate};
use crate::model::{id, time};
use crate::project::inbox::{About, Kind};
use crate::tui::app::App;
use crate::tui::spans::{Spans, fit, gap, span, spread};
use crate::tui::{View, pages, spans};

/// A title keeps 35 characters and its ellipsis before anything is shown to its right.
pub const TITLE_COLUMNS: usize = 36;
const MAX_ID_COLUMNS: usize = 12;
const SUFFIX_COLUMNS: usize = 5;
const EXCERPT_LEAD_BYTES: usize = 20;

/// The two columns that start every row: the cursor, and the mark or the sign for unread.
pub fn margin(app: &App, is_selected: bool, is_marked: bool, id: Option<&str>) -> Spans {
    let theme = app.theme();
    let cursor =
        if is_selected { span("▌", if app.detail.is_focused { theme.muted } else { theme.accent }) } else { gap(1) };
    let mark = match id.and_then(|id| app.unseen(id)) {
        _ if is_marked => span("+", theme.heading.patch(theme.warning)),
        Some(_) => span("•", theme.accent),
        None => gap(1),
    };
    vec![cursor, mark]
}

pub fn highlighted(app: &App, text: &str, style: Style) -> Spans {
    spans::highlight(vec![span(text, style)], app.theme().matched, |text| app.pane().highlighter.ranges(text))
}

pub fn short_id(app: &App, id: &str, style: Style) -> Span<'static> {
    span(truncate(id::short(app.shown_id(id)), MAX_ID_COLUMNS), style)
}

/// Leaves room for a suffix where other rows show one, so that the titles line up.
fn id_column(app: &App, id: &str, shows_suffixes: bool) -> Spans {
    let has_suffix = id::without_random_suffix(app.shown_id(id)).is_some();
    let mut column = vec![short_id(app, id, app.theme().muted)];
    if shows_suffixes && !has_suffix {
        column.push(gap(SUFFIX_COLUMNS));
    }
    column
}

fn memory_label(app: &App, position: usize) -> Spans {
    let memory = &app.memories().all[position];
    let (glyph, style) = pages::memory::glyph(memory, app.theme());
    [vec![span(glyph, style), gap(1)], id_column(app, &memory.id, app.memories().shows_suffixes())].concat()
}

/// What most needs saying about a task, in a word.
pub fn task_remark(app: &App, position: usize) -> Spans {
    let (backlog, theme) = (app.tasks(), app.theme());
    let task = &backlog.tasks[position];
    let badge = pages::plan::badge(task.plan.state, theme).map(|(word, style)| span(word, style));
    let blockers: Vec<&str> = backlog.blockers(position).map(|id| id::short(backlog.shown(id))).collect();
    let remark = match (&task.status, &blockers[..]) {
        _ if backlog.is_duplicate(position) => Some(span("same id", theme.error)),
        _ if backlog.graph.in_cycle(position) => Some(span("↺ cycle", theme.error)),
        _ if task.place == Place::FolderOnly => Some(span("no entry", theme.warning)),
        _ if task.is_closed() => None,
        _ if task.plan.state.needs_a_person() => badge,
        (Status::Other(word), _) => Some(span(truncate(word, MAX_ID_COLUMNS), theme.warning)),
        (_, [first, rest @ ..]) => {
            let more = if rest.is_empty() { String::new() } else { format!(" +{}", rest.len()) };
            Some(span(
                format!("← {first}{more}"),
                if backlog.missing[position].is_empty() { theme.muted } else { theme.error },
            ))
        }
        _ => badge,
    };
    remark.into_iter().collect()
}

/// Glyph, id and priority.
pub fn task_label(app: &App, position: usize) -> Spans {
    let (task, theme) = (&app.tasks().tasks[position], app.theme());
    let (glyph, style) = pages::task::glyph(app.tasks(), position, theme);
    let priority_style =
        if task.is_closed() { theme.muted } else { pages::task::priority_style(&task.priority, theme) };
    let priority = fit(vec![span(task.priority.word().unwrap_or_default(), priority_style)], 2);
    let is_in_a_list = app.view != View::Graph;
    let id = id_column(app, &task.id, is_in_a_list && app.tasks().shows_suffixes());
    [vec![span(glyph, style), gap(1)], id, vec![gap(1)], priority].concat()
}

fn titled(label: Spans, title: Spans, right: Spans, width: usize) -> Spans {
    let least = spans::width(&label) + 1 + TITLE_COLUMNS;
    spread([label, vec![gap(1)], title].concat(), right, least, width)
}

pub fn task(app: &App, position: usize, width: usize) -> Spans {
    let (task, theme) = (&app.tasks().tasks[position], app.theme());
    let title = highlighted(app, &task.title, if task.is_closed() { theme.muted } else { Style::new() });
    let mut right = task_remark(app, position);
    if task.status == Status::InProgress && task.plan.steps > 0 && width > 68 {
        right.splice(0..0, [span(format!("{}/{}", task.plan.ticked, task.plan.steps), theme.muted), gap(1)]);
    }
    titled(task_label(app, position), title, right, width)
}

pub fn memory(app: &App, position: usize, width: usize) -> Spans {
    let (memory, theme) = (&app.memories().all[position], app.theme());
    let when = memory.time.map(|at| {
        time::local(at)
            .format(if app.pane().is_ranked || app.view != View::Memory { "%-d %b" } else { "%H:%M" })
            .to_string()
    });
    let right = match memory.tags.first() {
        _ if app.memories().candidates(&memory.id).len() > 1 => vec![span("same id", theme.error)],
        Some(tag) if width > 90 => {
            vec![span(format!("#{} {}", truncate(tag, 16), when.unwrap_or_default()), theme.muted)]
        }
        _ => when.map(|when| span(when, theme.muted)).into_iter().collect(),
    };
    let headline = highlighted(app, &truncate(&memory.headline(), width), Style::new());
    titled(memory_label(app, position), headline, right, width)
}

pub fn item(app: &App, position: usize, width: usize) -> Spans {
    let (item, theme) = (&app.inbox.items[position], app.theme());
    let (word, style) = match item.kind {
        _ if item.holds.is_some() => ("held", theme.heading.patch(theme.warning)),
        Kind::Drifted => ("drifted", theme.error),
        Kind::Submitted => ("submitted", theme.warning),
        Kind::Amended => ("amended", theme.warning),
        Kind::Unconfirmed => ("confirm", theme.warning),
        Kind::Finished => ("finished?", theme.success),
        Kind::Pending => ("pending", theme.warning),
        _ if let About::Proposal(proposal) = &item.about => (proposal.change.verb(), theme.muted),
        _ => ("", theme.muted),
    };
    let label = match item.about {
        About::Task(task) => task_label(app, task),
        About::Memory(position) if word.is_empty() => return memory(app, position, width),
        About::Memory(position) => memory_label(app, position),
        About::Proposal(_) => vec![span("◇", theme.accent)],
        About::Fault(_) => vec![span("!", theme.error)],
    };
    titled(label, highlighted(app, &app.with_shown_ids(&item.title), Style::new()), vec![span(word, style)], width)
}

/// Where a memory matched: the stretch with the most matches past what its row shows, else its tags and links.
pub fn excerpt(app: &App, position: usize, width: usize) -> Spans {
    const INDENT: usize = 7;
    let (memory, room) = (&app.memories().all[position], width.saturating_sub(INDENT));
    let mut text = one_line(&memory.summary.replace("**", "").replace('`', ""));
    text.extend(
        memory.tags.iter().map(|tag| format!(" #{tag}")).chain(memory.links.iter().map(|link| format!(" {link}"))),
    );
    let ranges = app.pane().highlighter.ranges(&text);
    let shown_above = if memory.title.is_some() { 0 } else { room.saturating_sub(EXCERPT_LEAD_BYTES / 2) };
    let near = |start: usize| ranges.iter().filter(|range| (start..start + room).contains(&range.start)).count();
    let best = ranges
        .iter()
        .map(|range| range.start)
        .filter(|start| *start >= shown_above)
        .rev()
        .max_by_key(|&start| near(start));
    let from = text.floor_char_boundary(best.map_or(shown_above, |start| start.saturating_sub(EXCERPT_LEAD_BYTES)));
    let from = if from == 0 {
        0
    } else {
        text[..from].rfind(' ').filter(|space| from - space < EXCERPT_LEAD_BYTES).map_or(from, |space| space + 1)
    };
    let cut = format!("{}{}", if from > 0 { "…" } else { "" }, truncate(&text[from..], room));
    fit([vec![gap(INDENT)], highlighted(app, &cut, app.theme().muted)].concat(), width)
}

pub fn audit(app: &App, position: usize, width: usize) -> Spans {
    let (entry, theme) = (&app.audit.entries[position], app.theme());
    let is_wide = width >= 70;
    let outcome = if entry.success { span("✓", theme.muted) } else { span("✗", theme.error) };
    let when = entry.time.map(|at| time::local(at).format("%H:%M").to_string()).unwrap_or_default();
    let actor = if entry.agent == PERSON { theme.accent } else { theme.muted };
    let tool = span(
        &entry.tool,
        if !entry.success {
            theme.error
        } else if entry.agent == PERSON {
            theme.accent
        } else {
            theme.code
        },
    );
    let mut label = [vec![outcome, gap(1)], fit(vec![span(when, theme.muted)], 6)].concat();
    if is_wide {
        label.extend(fit(vec![span(entry.agent.trim_start_matches("meridian-"), actor)], 6));
        label.push(gap(1));
    }
    label.extend(fit(vec![tool], if is_wide { 14 } else { 12 }));
    let task = entry.tasks.first().map(|id| short_id(app, id, theme.muted));
    titled(
        label,
        highlighted(app, &truncate(&app.with_shown_ids(&entry.summary), width), Style::new()),
        task.into_iter().collect(),
        width,
    )
}
