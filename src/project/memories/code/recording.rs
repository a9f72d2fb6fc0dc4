//! Noting on a memory's line what the code holds of it, as it is written, rewritten or confirmed.

use serde_json::{Value, json};

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::memory::citation::{CITED, Citation, Cited, Listing, MAX_CITED_LINES};
use crate::model::memory::code_names::CODE_NAMES;
use crate::model::memory::link::linked_path;
use crate::model::memory::staleness::CodeState;
use crate::model::memory::{Memory, code_names};
use crate::model::secrets;
use crate::project::memories::code::name_search::NameSearch;
use crate::project::memories::code::sources::Sources;
use crate::store::Store;
use crate::store::git::working_files::is_ignored;

/// The lock is held meanwhile. A name that is not found in so many files is never checked.
const MAX_SEARCHED_FILES: usize = 10_000;

/// What a memory's line says of the code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CodeRecord {
    cited: Vec<Cited>,
    /// Absent where none was looked for.
    names: Option<Vec<String>>,
}

impl CodeRecord {
    pub fn in_line(line: &Fields) -> Self {
        let names = fields::get(line, CODE_NAMES).map(|_| fields::list(line, CODE_NAMES));
        Self { cited: Cited::all_in(line), names }
    }

    /// For a memory that takes the place of these, so that it is stale wherever they were.
    pub fn of_all(memories: &[&Memory]) -> Self {
        let mut all = Self::default();
        for memory in memories {
            let Self { cited, names } = Self::in_line(&memory.fields);
            all.cited.extend(cited);
            if let Some(names) = names {
                all.names.get_or_insert_default().extend(names);
            }
        }
        all
    }

    /// Without what has changed or moved, once someone has looked at the memory afresh.
    pub fn without(mut self, state: &CodeState) -> Self {
        self.cited.retain(|record| !state.concerns(&record.link));
        if let Some(names) = &mut self.names {
            names.retain(|name| state.change_to(name).is_none());
        }
        self
    }

    pub fn keeping(mut self, names: Vec<String>) -> Self {
        if !names.is_empty() {
            self.names.get_or_insert_default().extend(names);
        }
        self
    }

    pub fn write_to(&self, line: &mut Fields) {
        for (key, value) in self.keys() {
            match value {
                Some(value) => line.insert(key.to_owned(), value),
                None => line.shift_remove(key),
            };
        }
    }

    /// Each key with its value, or without one where the line should lack it.
    pub fn keys(&self) -> [(&'static str, Option<Value>); 2] {
        let cited = if self.cited.is_empty() { None } else { Some(json!(self.cited)) };
        [(CITED, cited), (CODE_NAMES, self.names.clone().map(Value::from))]
    }

    /// Records the links that are not among `old`. The others keep what they had.
    pub fn with_links(mut self, store: &Store, old: &[String], links: &[String]) -> Self {
        let sources = Sources::of(store);
        let mut cited = Vec::new();
        for link in links {
            let kept = self.cited.iter().find(|record| record.link == *link).cloned();
            if kept.is_some() || old.contains(link) {
                cited.extend(kept);
                continue;
            }
            // Relinked to a file's new name, it still means the lines that it did.
            let is_renamed = |record: &&Cited| {
                let (path, place) = linked_path(&record.link);
                !links.contains(&record.link) && place == linked_path(link).1 && !sources.exists(path)
            };
            let renamed = self.cited.iter().find(is_renamed).map(|record| record.for_link(link));
            cited.extend(renamed.or_else(|| record_lines(&sources, link)?.ok()));
        }
        self.cited = cited;
        self
    }

    /// Records those of the text's names that the code has now, and keeps those that it had.
    pub fn with_names(mut self, store: &Store, text: &str, links: &[String]) -> Self {
        let sources = Sources::of(store);
        let mut names = code_names::in_text(text);
        if names.is_empty() || sources.files().is_none() {
            return Self { names: None, ..self };
        }
        let linked: Vec<&str> = links.iter().map(|link| linked_path(link).0).collect();
        let search = NameSearch::new(names.iter().map(String::as_str));
        let holders = search.in_working_tree(&sources, &linked, MAX_SEARCHED_FILES);
        let known = self.names.take().unwrap_or_default();
        names.retain(|name| holders.contains_key(name) || known.contains(name));
        Self { names: Some(names), ..self }
    }
}

/// Nothing for a link that cites no lines. The error says why they are not recorded.
fn record_lines(sources: &Sources<'_>, link: &str) -> Option<Result<Cited, String>> {
    let Citation { path, lines } = Citation::in_link(link)?;
    let Some(text) = sources.read(path) else {
        return Some(Err(format!("{path} is no text file in this project")));
    };
    let cited: Vec<&str> = text.lines().skip(lines.start).take(lines.len()).collect();
    // A hash of a short secret could be guessed.
    let outcome = if !secrets::find(&cited.join("\n")).is_empty() {
        Err("they seem to hold a secret".to_owned())
    } else if is_ignored(sources.store.git(), path) {
        Err(format!("git ignores {path}"))
    } else if let Some(record) = Listing::of(&text).record(link, &lines) {
        Ok(record)
    } else if cited.is_empty() {
        Err(format!("{path} ends at line {}", text.lines().count()))
    } else if cited.len() > MAX_CITED_LINES {
        Err(format!("they are more than {MAX_CITED_LINES}"))
    } else {
        Err("they are blank".to_owned())
    };
    Some(outcome)
}

/// One for each link whose lines cannot be recorded.
pub fn warnings(store: &Store, links: &[String]) -> Vec<String> {
    let sources = Sources::of(store);
    let mut warnings = Vec::new();
    for link in links {
        if let Some(Err(why)) = record_lines(&sources, link) {
            warnings.push(format!("the lines at {link} are not recorded: {why}"));
        }
    }
    warnings
}
