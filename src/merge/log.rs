//! Merging a task's log. Nothing that either side wrote is in conflict with anything.

use crate::merge::identity::Identity;
use crate::merge::sequence::{Piece, Removal, Sequence};
use crate::merge::text::merge_lines;
use crate::merge::three::{Numbering, Side, Three};

fn pieces(log: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut open = Piece::default();
    let mut gap = String::new();
    for line in log.split_inclusive('\n') {
        if line.trim().is_empty() {
            gap.push_str(line);
        } else if line.starts_with("## ") {
            pieces.push(open);
            open = Piece { gap: std::mem::take(&mut gap), text: line.to_owned(), ..Piece::default() };
        } else {
            open.text.push_str(&std::mem::take(&mut gap));
            open.text.push_str(line);
        }
    }
    pieces.push(open);
    // The first is what stands above all headings.
    for piece in pieces.iter_mut().skip(1) {
        let (heading, body) = piece.text.split_once('\n').unwrap_or_default();
        // Only dates give an order. Entries under other headings keep theirs.
        let is_dated = heading[3..].starts_with(|digit: char| digit.is_ascii_digit());
        piece.rank = Some(if is_dated { heading.to_owned() } else { String::new() });
        piece.identity = Identity::of_text(heading, body);
    }
    pieces
}

pub fn merge(logs: Three<&str>) -> String {
    let both =
        |texts: Three<&str>| String::from_utf8_lossy(&merge_lines(texts.map(str::as_bytes), &Side::BOTH)).into_owned();
    Sequence::of(&logs.map(pieces), Numbering::Shared).merge(Removal::Yields, both)
}
