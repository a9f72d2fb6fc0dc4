//! The part of a long text that bears on a message.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::model::text::one_line;
use crate::search::relevance::message::SharedWord;
use crate::search::terms;

/// The opening may take one part in so many of the room.
const OPENING_PARTS: usize = 3;
/// With less room, two parts would both say nothing.
const LEAST_ROOM: usize = 60;
const GAP: &str = " … ";

/// One occurrence of a shared word.
struct Mention {
    start: usize,
    /// Its position among the shared words.
    word: usize,
}

/// At most `room` characters on one line: the passage that holds the most of the words, and before it the text's
/// opening, without which a rejected alternative could pass for the decision.
pub fn excerpt(text: &str, words: &[SharedWord], room: usize) -> String {
    let (line, sentences) = as_sentences(text);
    if room < LEAST_ROOM {
        return cut(&line, room);
    }
    let mentions = mentions(&line, words);
    let first_sentence = &line[..sentences.get(1).copied().unwrap_or(line.len())];
    let opening = cut(first_sentence.trim_end(), room / OPENING_PARTS);
    let opening = opening.trim_end_matches('…');
    let rest = room - opening.chars().count() - GAP.chars().count();

    let weight_of = |parts: &[Range<usize>]| {
        let mut is_held = vec![false; words.len()];
        for part in parts {
            let first = mentions.partition_point(|mention| mention.start < part.start);
            for mention in mentions[first..].iter().take_while(|mention| mention.start < part.end) {
                is_held[mention.word] = true;
            }
        }
        words.iter().zip(is_held).filter(|(_, is_held)| *is_held).map(|(word, _)| word.weight).sum::<f32>()
    };
    let mut best = None;
    let mut best_weight = weight_of(&[0..0, 0..cut(&line, room).trim_end_matches('…').len()]);
    for mention in mentions.iter().filter(|mention| mention.start > opening.len()) {
        let sentence = sentences[sentences.partition_point(|&start| start <= mention.start) - 1];
        let is_near_its_start =
            sentence > opening.len() && line[sentence..mention.start].chars().nth(rest / 2).is_none();
        let start = if is_near_its_start { sentence } else { mention.start };
        let end = start + cut(&line[start..], rest).trim_end_matches('…').len();
        let weight = weight_of(&[0..opening.len(), start..end]);
        if weight > best_weight {
            (best, best_weight) = (Some(start), weight);
        }
    }
    match best {
        Some(start) => format!("{opening}{GAP}{}", cut(&line[start..], rest)),
        None => cut(&line, room),
    }
}

/// The text on one line, and where each sentence starts there. A line of a list counts as one.
fn as_sentences(text: &str) -> (String, Vec<usize>) {
    let mut line = String::new();
    let mut starts = Vec::new();
    for part in text.lines().map(one_line).filter(|part| !part.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        starts.extend(part.split_sentence_bound_indices().map(|(start, _)| line.len() + start));
        line.push_str(&part);
    }
    (line, starts)
}

fn mentions(line: &str, words: &[SharedWord]) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for term in terms(line) {
        if let Some(word) = words.iter().position(|word| word.term.stem == term.stem || word.term.text == term.text) {
            mentions.push(Mention { start: term.range.start, word });
        }
    }
    mentions
}

/// At most `room` characters, ending after a whole word where one ends near.
fn cut(line: &str, room: usize) -> String {
    if line.chars().nth(room).is_none() {
        return line.to_owned();
    }
    let end = line.char_indices().nth(room.saturating_sub(1)).map_or(0, |(end, _)| end);
    match line[..end].rfind(' ') {
        Some(space) if space > end * 3 / 4 => format!("{}…", &line[..space]),
        _ => format!("{}…", &line[..end]),
    }
}
