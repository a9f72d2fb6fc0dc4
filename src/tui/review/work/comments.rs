//! A person's comments on code: where each stands in a diff, and what is asked for to make one.

use crate::model::review::comment::{CodeComment, Place, is_quoted};
use crate::model::review::lines::Lines;
use crate::model::review::log::Record;
use crate::model::text::{one_line, truncate};
use crate::project::NewMemory;
use crate::tui::widgets::diff::compare::FileDiff;
use crate::tui::widgets::diff::rows::{LineSpan, Note};
use crate::tui::widgets::diff::text::Side;

const QUOTE_COLUMNS: usize = 60;

#[derive(Default)]
pub struct Comments {
    pub unsent: Vec<CodeComment>,
    /// The review that sent the work back, if the last one did.
    pub last_review: Option<Record>,
}

pub struct Placed {
    pub comment: CodeComment,
    pub is_sent: bool,
    /// Whether its code is on the very lines that it names.
    pub is_in_place: bool,
}

impl Comments {
    pub fn sent(&self) -> &[CodeComment] {
        self.last_review.as_ref().map_or(&[], |review| &review.comments)
    }

    /// Those on one file, each with its note for the diff.
    pub fn on(&self, path: &str, diff: Option<&FileDiff>) -> Vec<(Placed, Note)> {
        let mut placed = Vec::new();
        for (comments, is_sent) in [(self.sent(), true), (&self.unsent, false)] {
            for comment in comments.iter().filter(|comment| comment.place.path == path) {
                let note = note(comment, is_sent, diff);
                let is_in_place = place(path, note.about.as_ref()) == comment.place;
                placed.push((Placed { comment: comment.clone(), is_sent, is_in_place }, note));
            }
        }
        placed
    }
}

fn note(comment: &CodeComment, is_sent: bool, diff: Option<&FileDiff>) -> Note {
    let about = diff.and_then(|diff| lines_of(comment, diff));
    let mut label = if is_sent { "Last review".to_owned() } else { String::new() };
    // Its code has changed, so it says what it was about.
    if let (None, Some(lines)) = (&about, comment.place.lines) {
        label += if is_sent { ", on" } else { "On" };
        label += &format!(" line {} ({})", lines.first, truncate(&one_line(&comment.code), QUOTE_COLUMNS));
    }
    let text = if label.is_empty() { comment.text.clone() } else { format!("{label}: {}", comment.text) };
    Note { about, text, is_sent }
}

/// Where its code is now. Code that has since been changed is among the removed lines.
fn lines_of(comment: &CodeComment, diff: &FileDiff) -> Option<LineSpan> {
    let Lines { first, last } = comment.place.lines?;
    let sides = if comment.place.removed { [Side::Old, Side::New] } else { [Side::New, Side::Old] };
    let span = |side: Side, first: usize, last: usize| {
        let text = &diff.texts[side];
        LineSpan { side, lines: first.saturating_sub(1)..last.min(text.line_count()) }
    };
    for side in sides {
        let text = &diff.texts[side];
        let lines = (first.saturating_sub(1)..text.line_count()).map(|line| text.line(line).trim());
        let quotes: Vec<&str> = comment.code.split('\n').map(str::trim).collect();
        if lines.zip(&quotes).take_while(|(line, quote)| is_quoted(line, quote)).count() == quotes.len() {
            return Some(span(side, first, last));
        }
    }
    for side in sides {
        if let Some(found) = comment.lines_in(diff.texts[side].content()) {
            return Some(span(side, found.first, found.last));
        }
    }
    None
}

/// Without lines, the whole file.
pub fn place(path: &str, lines: Option<&LineSpan>) -> Place {
    Place {
        path: path.to_owned(),
        lines: lines.map(|span| Lines { first: span.lines.start + 1, last: span.lines.end }),
        removed: lines.is_some_and(|span| span.side == Side::Old),
    }
}

/// A comment is a person's correction, and the link brings it back whenever an agent touches the file.
pub fn as_memory(comment: &CodeComment) -> NewMemory {
    NewMemory {
        summary: comment.text.clone(),
        links: vec![comment.place.path.clone()],
        is_correction: true,
        ..NewMemory::default()
    }
}
