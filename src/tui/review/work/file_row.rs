//! A changed file on one line, as the list and the heading above its diff have it.

use ratatui::style::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::model::review::{ChangedFile, LineCounts};
use crate::tui::review::work::change_set::Entry;
use crate::tui::theme::Theme;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

pub const SYMBOLS: [(&str, &str); 7] = [
    ("M A D R", "modified, added, deleted, renamed"),
    ("!", "the approved plan does not name it"),
    ("?", "it may hold changes that are not the task's, or has been edited since"),
    ("○", "the plan names it, and it was not changed, or its change was undone"),
    ("✓", "you have read it"),
    ("┃", "your comment"),
    ("▸ ⋯", "a folded file, and lines that are left out"),
];

/// What a path keeps before the words beside it go.
const PATH_COLUMNS: usize = 28;

pub fn counts(lines: LineCounts, theme: &Theme) -> Spans {
    let side = |sign, count, style| if count == 0 { Vec::new() } else { vec![span(format!("{sign}{count}"), style)] };
    spans::join([side("+", lines.added, theme.added), side("−", lines.removed, theme.removed)], &gap(1))
}

fn size(file: &ChangedFile, theme: &Theme) -> Spans {
    file.lines.map_or_else(|| vec![span("binary", theme.muted)], |lines| counts(lines, theme))
}

pub fn size_columns(file: &ChangedFile) -> usize {
    spans::width(&size(file, &Theme::default()))
}

#[derive(Clone, Copy)]
pub enum Form {
    /// With the room for its counts, so that they line up.
    Listed { size_columns: usize },
    /// A rule fills its line, and sets the file off from the one before.
    Heading,
}

pub fn row(entry: &Entry, form: Form, width: usize, theme: &Theme) -> Spans {
    let file = &entry.file;
    let status = match (&file.before, &file.after) {
        (None, _) => span("A ", theme.added),
        (_, None) => span("D ", theme.removed),
        _ if file.renamed_from.is_some() => span("R ", theme.link),
        _ => span("M ", theme.muted),
    };
    let mut size = size(file, theme);
    if let Form::Listed { size_columns } = form {
        size.insert(0, gap(size_columns.saturating_sub(spans::width(&size))));
    }
    if !size.is_empty() {
        size.insert(0, gap(2));
    }
    let room = width.saturating_sub(status.width() + spans::width(&size));

    let path = shown_path(file);
    let leaves_room = |flags: &Spans| room.saturating_sub(spans::width(flags)) >= path.width().min(PATH_COLUMNS);
    let mut wordings = [usize::MAX, 1].into_iter().map(|worded| flags(entry, worded, theme));
    let flags = wordings.find(leaves_room).unwrap_or_else(|| flags(entry, 0, theme));
    let room = room.saturating_sub(spans::width(&flags));
    let path = end_of(&path, room);
    let (folder, name) =
        path.split_at(if file.renamed_from.is_some() { 0 } else { path.rfind('/').map_or(0, |at| at + 1) });
    let (name_style, filling) = match form {
        Form::Listed { .. } => (Style::new(), String::new()),
        Form::Heading => (theme.heading, format!(" {}", "─".repeat(room.saturating_sub(path.width() + 1)))),
    };
    let mut left = vec![span(folder, theme.muted), span(name, if file.is_read { theme.muted } else { name_style })];
    if path.width() < room {
        left.push(span(filling, theme.rule));
    }
    [vec![status], fit(left, room), flags, size].concat()
}

/// So many of the most pressing get their words.
fn flags(entry: &Entry, worded: usize, theme: &Theme) -> Spans {
    let file = &entry.file;
    let mut warnings = Vec::new();
    if file.planned == Some(false) {
        warnings.push(("!", "not in the plan"));
    }
    if file.doubt.is_some() {
        warnings.push(("?", "in doubt"));
    } else if file.changed_since {
        warnings.push(("?", "edited since"));
    }
    let mut flags = Vec::new();
    if let Some(bulk) = entry.bulk
        && warnings.len() < worded
    {
        flags.push(span(format!(" {}", bulk.label()), theme.muted));
    }
    if file.is_restored && worded > 0 {
        flags.push(span(" restored", theme.muted));
    }
    for (position, (sign, words)) in warnings.into_iter().enumerate() {
        let text = if position < worded { format!(" {sign} {words}") } else { format!(" {sign}") };
        flags.push(span(text, theme.warning));
    }
    let unsent = entry.comments.iter().filter(|placed| !placed.is_sent).count();
    if unsent > 0 {
        flags.push(span(format!(" ┃{unsent}"), theme.warning));
    }
    if file.is_read {
        flags.push(span(" ✓", theme.success));
    }
    flags
}

/// A rename names the folders that stayed the same only once.
fn shown_path(file: &ChangedFile) -> String {
    let Some(old) = &file.renamed_from else { return file.path.clone() };
    let same_folders = old.split_inclusive('/').zip(file.path.split_inclusive('/'));
    let shared: usize =
        same_folders.take_while(|(old, new)| old == new && old.ends_with('/')).map(|(folder, _)| folder.len()).sum();
    if shared == 0 {
        return format!("{old} → {}", file.path);
    }
    format!("{}{{{} → {}}}", &old[..shared], &old[shared..], &file.path[shared..])
}

/// A path is cut at its start, since its end says the most.
fn end_of(path: &str, room: usize) -> String {
    if path.width() <= room {
        return path.to_owned();
    }
    let mut used = 1;
    let mut start = path.len();
    for (at, grapheme) in path.grapheme_indices(true).rev() {
        used += grapheme.width();
        if used > room {
            break;
        }
        start = at;
    }
    format!("…{}", &path[start..])
}
