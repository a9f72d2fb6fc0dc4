//! Fitting the block to a host: a section of its own, and parts, in any order, where it caps the size of a text.

use crate::agent::text::{CLOSING, OPENING};

/// For each part's tags and first line.
const FRAME: usize = 250;
const LEFT_OUT: &str = "[Part of the guides is left out here. `meridian-tui context` prints all of it.]\n";

/// For what a host has to say of itself.
pub fn with_section(block: &str, heading: &str, text: &str) -> String {
    format!("{}\n\n# {heading}\n{text}{CLOSING}", block.trim_end_matches(CLOSING))
}

/// At most `most` parts of at most `room` UTF-16 units. Where that is too little, the end of the guides goes.
pub fn in_parts(block: &str, room: usize, most: usize) -> Vec<String> {
    if length(block) <= room {
        return vec![block.to_owned()];
    }
    let room = room - FRAME;
    let body = block.trim_start_matches(OPENING).trim_end_matches(CLOSING);
    let pieces = pieces(body, room);
    let mut parts = packed(pieces.iter().copied(), room);
    if parts.len() > most {
        // The tasks and memories come last.
        let mut used = 0;
        let fits = |piece: &&&str| {
            used += length(piece);
            used <= room
        };
        let kept = pieces.iter().rev().take_while(fits).count();
        parts.truncate(most - 1);
        parts.push(LEFT_OUT.to_owned() + &pieces[pieces.len() - kept..].concat());
    }
    let total = parts.len();
    let mut framed = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        framed.push(format!("{OPENING}Part {} of {total}.\n\n{}{CLOSING}", position + 1, part.trim_end()));
    }
    framed
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Its lines, of which one that is too long comes in several.
fn pieces(text: &str, room: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    for mut line in text.split_inclusive('\n') {
        while !line.is_empty() {
            let (piece, rest) = line.split_at(line.floor_char_boundary(room / 4));
            pieces.push(piece);
            line = rest;
        }
    }
    pieces
}

fn packed<'a>(pieces: impl Iterator<Item = &'a str>, room: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut used = 0;
    for piece in pieces {
        if used + length(piece) > room {
            parts.push(std::mem::take(&mut part));
            used = 0;
        }
        part += piece;
        used += length(piece);
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(lines: usize) -> String {
        let body: String = (0..lines).map(|line| format!("Rule {line} 😀.\n")).collect();
        format!("{OPENING}{body}The active task.{CLOSING}")
    }

    #[test]
    fn every_line_arrives_within_the_cap() {
        let parts = in_parts(&block(200), 1000, 5);
        assert!(parts.len() > 1 && parts.iter().all(|part| length(part) <= 1000));
        assert!(block(200).lines().all(|line| parts.concat().contains(line)));
    }

    #[test]
    fn too_long_a_block_keeps_its_end_and_says_what_is_missing() {
        let parts = in_parts(&block(2000), 1000, 3);
        assert!(parts.len() == 3 && parts.iter().all(|part| length(part) <= 1000));
        assert!(parts[2].contains(LEFT_OUT) && parts[2].contains("The active task."));
    }
}
