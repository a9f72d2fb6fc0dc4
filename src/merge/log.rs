//! Merging a task's log. Nothing that either side wrote is in conflict with anything.

use crate::merge::identity::Identity;
use crate::merge::sequence::{Piece, Removal, Sequence};
use crate::merge::text::merge_lines;
use crate::merge::{Side, Three};

fn pieces(log: &str) -> Vec<Piece> {
    let (mut pieces, mut gap) = (vec![Piece::default()], String::new());
    for line in log.split_inclusive('\n') {
        match pieces.last_mut() {
            _ if line.trim().is_empty() => gap.push_str(line),
            Some(open) if !line.starts_with("## ") => open.text.extend([&std::mem::take(&mut gap), line]),
            _ => pieces.push(Piece { gap: std::mem::take(&mut gap), text: line.to_owned(), ..Piece::default() }),
        }
    }
    for piece in pieces.iter_mut().skip(1) {
        let (heading, body) = piece.text.split_once('\n').unwrap_or_default();
        // Only dates give an order. Entries under other headings keep theirs.
        let date = Some(heading).filter(|heading| heading[3..].starts_with(|digit: char| digit.is_ascii_digit()));
        (piece.identity, piece.rank) = (Identity::of_text(heading, body), Some(date.unwrap_or_default().to_owned()));
    }
    pieces
}

pub fn merge(logs: Three<&str>) -> String {
    let both =
        |texts: Three<&str>| String::from_utf8_lossy(&merge_lines(texts.map(str::as_bytes), &Side::BOTH)).into_owned();
    Sequence::of(&logs.map(pieces), false).merge(Removal::Yields, both)
}
