//! Which of the memories that an import offers are here already.

use std::collections::{HashMap, HashSet};

use crate::model::memory::{Memory, wording};
use crate::model::text::one_line;
use crate::model::{fields, secrets};

/// The key of an imported memory that names the format of its source.
pub(super) const FORMAT_KEY: &str = "imported_from";
/// A shorter text, such as "Read-only.", may well be said of two things.
const DISTINCT_CHARS: usize = 80;

/// A memory's words for comparing. They are masked, because either side may have had its secrets kept.
pub(super) struct Words {
    title: String,
    text: String,
}

impl Words {
    pub fn of(title: Option<&str>, summary: &str) -> Self {
        let title = secrets::mask(title.unwrap_or_default());
        let text = secrets::replace(summary, &secrets::find_under(&title, summary), secrets::MASK);
        Self { title, text }
    }

    /// The last of the headings that its title is made of.
    fn heading(&self) -> String {
        line_key(self.title.rsplit(": ").next().unwrap_or_default())
    }
}

fn line_key(line: &str) -> String {
    one_line(line.trim_start_matches([' ', '#']))
}

/// One title has more of its subject in front, as when a folder is imported after a file in it.
fn is_same_subject(left: &str, right: &str) -> bool {
    let (left, right) = (left.to_lowercase(), right.to_lowercase());
    left.ends_with(&format!(": {right}")) || right.ends_with(&format!(": {left}"))
}

#[derive(Default)]
pub(super) struct KnownTexts {
    /// The titles that each text is known under, here or earlier in the import.
    titles: HashMap<String, HashSet<String>>,
    /// The same for the memories that are here, by their text and the last heading of their title.
    stored_titles: HashMap<(String, String), Vec<String>>,
    /// Of the imports that do not say their format, whose files were cut at other places.
    lines: HashSet<String>,
    untitled: HashSet<String>,
}

impl KnownTexts {
    pub fn add_stored(&mut self, memory: &Memory) {
        let words = Words::of(memory.title.as_deref(), &memory.summary);
        let text = wording(&words.text);
        if memory.source().as_deref() == Some("import") && fields::get(&memory.fields, FORMAT_KEY).is_none() {
            self.lines.extend(words.text.lines().chain(words.title.split(": ")).map(line_key));
            if words.title.is_empty() {
                self.untitled.extend(words.text.lines().map(line_key));
            }
        }
        self.titles.entry(text.clone()).or_default().insert(wording(&words.title));
        self.stored_titles.entry((text, words.heading())).or_default().push(words.title);
    }

    /// Says whether it is new. The same text under another title is about something else.
    pub fn add(&mut self, words: &Words) -> bool {
        let text = wording(&words.text);
        let stored = self.stored_titles.get(&(text.clone(), words.heading()));
        if stored.is_some_and(|titles| titles.iter().any(|title| is_same_subject(title, &words.title))) {
            return false;
        }
        if self.is_here_in_other_pieces(words) {
            return false;
        }
        let title = wording(&words.title);
        let titles = self.titles.entry(text).or_default();
        let is_told_apart = titles.is_empty() || !title.is_empty();
        titles.insert(title) && is_told_apart
    }

    fn is_here_in_other_pieces(&self, words: &Words) -> bool {
        // Headings have become titles there, and a record's status may have been front matter.
        let is_text = |line: &&str| {
            line.contains(char::is_alphanumeric) && !line.starts_with('#') && !line.starts_with("Status: ")
        };
        let lines: Vec<String> = words.text.lines().filter(is_text).map(line_key).collect();
        let is_about_the_same = || {
            words.text.len() >= DISTINCT_CHARS
                || self.lines.contains(&words.heading())
                || lines.iter().all(|line| self.untitled.contains(line))
        };
        !lines.is_empty() && lines.iter().all(|line| self.lines.contains(line)) && is_about_the_same()
    }
}
