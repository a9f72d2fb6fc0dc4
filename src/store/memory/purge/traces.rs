//! What gives a memory away, and finding that in other text.

use std::ops::Range;

use serde_json::Value;

use crate::model::memory::Memory;
use crate::model::memory::proposal::version_of;
use crate::model::secrets::{Look, look_of};
use crate::model::{fields, secrets};
use crate::store::format::blob::Blob;
use crate::store::format::json_line;
use crate::store::memory::memory_file;

pub(super) const PURGED: &str = "[purged]";
/// Fewer words than this are written twice by chance.
const MIN_COPY_WORDS: usize = 4;
const MIN_COPY_BYTES: usize = 20;
const MIN_VALUE_BYTES: usize = 8;
const MIN_HINT_BYTES: usize = 6;
const MIN_UNGUESSABLE_BYTES: usize = 14;

#[derive(Default)]
pub struct Traces {
    /// In lower case.
    ids: Vec<String>,
    /// The whole titles and summaries.
    wordings: Vec<String>,
    /// Text that can only have come with these memories: a summary, a secret in it, the sentence around that. It is scrubbed.
    copies: Vec<String>,
    /// Text that may stand elsewhere in its own right. A file that holds it is only named.
    hints: Vec<String>,
}

impl Traces {
    /// `versions` are those of the memories to purge, and `others` the memories that stay.
    pub fn of(versions: &[&Memory], others: &[&Memory]) -> Self {
        let mut traces = Self::default();
        for memory in versions {
            traces.ids.push(memory.id.to_lowercase());
            traces.copies.push(version_of(memory));
            traces.wordings.push(memory.summary.clone());
            if let Some(title) = &memory.title {
                traces.wordings.push(title.clone());
            }
            traces.add_summary(&memory.summary, others);
            let title = memory.title.as_deref().unwrap_or_default();
            if is_distinct(title) {
                traces.hints.push(title.to_owned());
            }
            for secret in secrets::find_under(title, &memory.summary) {
                traces.add_secret(&memory.summary[secret.range]);
            }
            for text in memory.title.iter().chain(&memory.tags).chain(&memory.links) {
                for secret in secrets::find(text) {
                    traces.add_secret(&text[secret.range]);
                }
            }
            traces.add_odd_words(title);
            traces.add_odd_words(&memory.summary);
        }
        for list in [&mut traces.ids, &mut traces.copies, &mut traces.hints] {
            // A copy may lie in JSON that is itself quoted, as a line of a file does in the journal.
            let escaped: Vec<String> = list.iter().map(|text| escaped(text)).collect();
            list.extend(escaped);
            list.sort();
            list.dedup();
        }
        traces
    }

    fn add_summary(&mut self, summary: &str, others: &[&Memory]) {
        let whole = without_full_stop(summary);
        if is_distinct(whole)
            || (!whole.contains(' ') && whole.len() >= MIN_HINT_BYTES && look_of(whole) == Look::Mixed)
        {
            self.copies.push(whole.to_owned());
        } else if whole.len() >= MIN_HINT_BYTES {
            self.hints.push(whole.to_owned());
        }
        for sentence in summary.lines().flat_map(|line| line.split(". ")) {
            let sentence = without_full_stop(sentence.trim_start_matches([' ', '-', '#', '>']));
            if !is_distinct(sentence) {
                continue;
            }
            let is_shared = others.iter().any(|other| other.summary.contains(sentence));
            if is_shared || is_plain(sentence) {
                self.hints.push(sentence.to_owned());
            } else {
                self.copies.push(sentence.to_owned());
            }
        }
    }

    fn add_secret(&mut self, value: &str) {
        let is_distinct =
            value.len() >= MIN_VALUE_BYTES || (value.len() >= MIN_HINT_BYTES && look_of(value) == Look::Mixed);
        if is_distinct {
            self.copies.push(value.to_owned());
        } else {
            self.hints.push(value.to_owned());
        }
    }

    /// The secret that made the purge necessary is often one that no rule knew.
    fn add_odd_words(&mut self, text: &str) {
        for word in words(text) {
            if is_random(word) {
                self.copies.push(word.to_owned());
            } else if word.len() >= MIN_HINT_BYTES && matches!(look_of(word), Look::Random | Look::Mixed) {
                self.hints.push(word.to_owned());
            }
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(&id.to_lowercase())
    }

    pub(super) fn is_wording(&self, text: &str) -> bool {
        self.wordings.iter().any(|wording| wording == text.trim())
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let goes_on = |rest: &str| rest.strip_prefix('-').unwrap_or(rest).starts_with(char::is_alphanumeric);
        self.ids.iter().any(|id| text.match_indices(id).any(|(start, _)| !goes_on(&text[start + id.len()..])))
    }

    pub(super) fn is_copied_in(&self, text: &str) -> bool {
        self.copies.iter().any(|copy| !places_of(copy, text).is_empty())
    }

    /// Whether a person should look at the text.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.is_copied_in(text) || self.hints.iter().any(|hint| !places_of(hint, text).is_empty())
    }

    /// `mem-0001.md`, or a later draft such as `mem-0001-2.md`.
    pub(super) fn owns_draft(&self, name: &str) -> bool {
        let Some(stem) = name.strip_suffix(".md") else { return false };
        self.has_id(stem)
            || stem.rsplit_once('-').is_some_and(|(id, number)| self.has_id(id) && number.parse::<u8>().is_ok())
    }

    /// For a line of one of the memory files.
    pub(super) fn owns(&self, line: &[u8]) -> bool {
        let id = match json_line::parse(line) {
            Ok(fields) => fields::text(&fields, "id"),
            Err(_) => memory_file::damaged_id(line).map(|id| id.to_string()),
        };
        id.is_some_and(|id| self.has_id(&id))
    }

    fn scrubbed(&self, text: &str) -> String {
        let mut places: Vec<Range<usize>> = self.copies.iter().flat_map(|copy| places_of(copy, text)).collect();
        places.sort_by_key(|place| place.start);
        let mut scrubbed = String::new();
        let mut copied_to = 0;
        for place in places {
            if place.start >= copied_to {
                scrubbed.push_str(&text[copied_to..place.start]);
                scrubbed.push_str(PURGED);
            }
            copied_to = copied_to.max(place.end);
        }
        scrubbed + &text[copied_to..]
    }

    /// With `[purged]` for each copy, and every other byte as it was.
    pub(super) fn scrub_bytes(&self, bytes: &[u8]) -> Vec<u8> {
        let mut scrubbed = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            scrubbed.extend(self.scrubbed(chunk.valid()).as_bytes());
            scrubbed.extend(chunk.invalid());
        }
        scrubbed
    }

    /// Only inside strings, so that the JSON stays whole.
    pub(super) fn scrub_json(&self, value: &mut Value) {
        if value.get("base64").is_some()
            && let Ok(blob) = serde_json::from_value::<Blob>(value.clone())
        {
            let scrubbed = self.scrub_bytes(&blob);
            if scrubbed != *blob {
                *value = serde_json::json!(Blob::from(scrubbed));
            }
            return;
        }
        match value {
            Value::String(text) => *text = self.scrubbed(text),
            Value::Array(items) => {
                for item in items {
                    self.scrub_json(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.scrub_json(field);
                }
            }
            _ => {}
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| character.is_whitespace() || "\"'`=".contains(character));
    words.map(|word| word.trim_matches(['.', ',', ';', ':', '(', ')', '*']))
}

pub fn unguessable_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| word.len() >= MIN_UNGUESSABLE_BYTES && is_random(word))
}

/// In one case it may be a commit's hash, which is not this memory's to erase.
fn is_random(word: &str) -> bool {
    let has_both_cases = word != word.to_lowercase() && word != word.to_uppercase();
    has_both_cases && !word.contains(['.', ':']) && look_of(word) == Look::Random
}

/// Anybody may have written such a sentence.
fn is_plain(sentence: &str) -> bool {
    secrets::find(sentence).is_empty() && !words(sentence).any(is_random)
}

fn is_distinct(text: &str) -> bool {
    // Chinese and Japanese have no spaces to count words by.
    let is_unspaced = text.chars().filter(|character| *character >= '\u{3000}').count() >= 3 * MIN_COPY_WORDS;
    text.len() >= MIN_COPY_BYTES && (is_unspaced || text.split_whitespace().count() >= MIN_COPY_WORDS)
}

fn without_full_stop(text: &str) -> &str {
    text.trim().trim_end_matches('.')
}

fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Where `text` holds `trace` as whole words, however it is spaced or wrapped, or its start up to an ellipsis.
fn places_of(trace: &str, text: &str) -> Vec<Range<usize>> {
    let first_word = trace.split_whitespace().next().unwrap_or(trace);
    let opening = &first_word[..first_word.floor_char_boundary(MIN_VALUE_BYTES)];
    let is_in_word = |character: char| character.is_ascii_alphanumeric();
    let mut places = Vec::new();
    for (start, _) in text.match_indices(opening) {
        let Some(length) = copy_length(trace, &text[start..]) else { continue };
        let before = &text[..start];
        let after = &text[start + length..];
        // `mysql -pVALUE` has no gap before the value, and a long one is no part of another word by chance.
        let is_unmistakable = trace.len() >= MIN_VALUE_BYTES && look_of(trace) == Look::Random;
        let starts_word = !before.ends_with(is_in_word) || before.ends_with("\\n") || before.ends_with(" -p");
        if is_unmistakable || (starts_word && !after.starts_with(is_in_word)) {
            places.push(start..start + length);
        }
    }
    places
}

/// How much of the start of `text` is a copy of `trace`.
fn copy_length(trace: &str, text: &str) -> Option<usize> {
    let mut rest = text;
    for wanted in trace.chars().filter(|character| !character.is_whitespace()) {
        let length = text.len() - rest.len();
        let next = rest.trim_start();
        match next.strip_prefix(wanted) {
            Some(after) => rest = after,
            None if next.starts_with('…') && length >= MIN_COPY_BYTES => return Some(length),
            None => return None,
        }
    }
    Some(text.len() - rest.len())
}
