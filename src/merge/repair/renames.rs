//! Giving tasks and memories other ids, wherever a file refers to them.
//!
//! Prose stays as it was written. For a plan that is what keeps its approval valid.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::merge::entries::{Entry, List, list_named};
use crate::merge::format::Format;
use crate::merge::identity::FORMER_IDS;
use crate::model::task::dependencies_under;
use crate::model::task::keys::TaskKey;
use crate::model::{fields, id};
use crate::store::backlog::task_edit::Checker;
use crate::store::backlog::template::log_heading;
use crate::store::format::yaml::patch::{Edit, Edits};
use crate::store::format::{json_line, yaml};
use crate::store::fs::disk;
use crate::store::git::objects::Contents;
use crate::store::git::pending_picks::Rewrite;
use crate::store::names::LISTS;

/// Old ids as they are written, with their new ones.
#[derive(Clone, Debug, Default)]
pub struct Renames(pub BTreeMap<String, String>);

impl Rewrite for Renames {
    fn always_takes(&self, file: &str) -> bool {
        LISTS.contains(&file) || self.moves(file)
    }

    fn rewritten(&self, files: &Contents) -> Contents {
        // Where the files have the suffixed id already, the plain one means the other entry.
        let is_given = |new: &str| {
            let mut lists = LISTS.iter().filter_map(|list| files.get(*list));
            id::without_random_suffix(new).is_some()
                && lists.any(|list| memchr::memmem::find(list, new.as_bytes()).is_some())
        };
        let mut due = self.clone();
        due.0.retain(|_, new| !is_given(new));
        files.iter().map(|(file, content)| (due.paths(file), due.content(file, content))).collect()
    }
}

impl Renames {
    pub fn one(old: String, new: String) -> Self {
        Self(BTreeMap::from([(old, new)]))
    }

    pub fn moves(&self, file: &str) -> bool {
        self.paths(file) != file
    }

    pub fn new_id(&self, id: &str) -> Option<&String> {
        self.0.iter().find(|(old, _)| old.eq_ignore_ascii_case(id)).map(|(_, new)| new)
    }

    /// In any text: `tasks/TASK-007/TASK-007-plan.md` and the like.
    pub fn paths(&self, text: &str) -> String {
        static PATH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(tasks/(?:archive/)?)([^/\s"',\]}]+)(/[^/\s"',\]}]*)?"#).expect("it is valid")
        });
        let rename = |found: &Captures<'_>| match self.new_id(&found[2]) {
            Some(new) => {
                let file = found.get(3).map_or("", |file| file.as_str());
                format!("{}{new}{}", &found[1], file.replacen(&format!("/{}", &found[2]), &format!("/{new}"), 1))
            }
            None => found[0].to_owned(),
        };
        PATH.replace_all(text, rename).into_owned()
    }

    pub fn content(&self, file: &str, bytes: &[u8]) -> Vec<u8> {
        if self.0.is_empty() {
            return bytes.to_vec();
        }
        self.renamed_content(file, bytes).unwrap_or_else(|| bytes.to_vec())
    }

    /// Nothing for a file that stays as it is.
    fn renamed_content(&self, file: &str, bytes: &[u8]) -> Option<Vec<u8>> {
        let text = str::from_utf8(bytes).ok()?;
        if let Some(list) = list_named(file) {
            return self.list(List::open(list, bytes)?);
        }
        match Format::of(file) {
            Format::Brief => Some(self.yaml(text).into_bytes()),
            Format::Log => {
                let folder = file.rsplit('/').nth(1)?;
                let heading = |id: &str| String::from_utf8_lossy(log_heading(id).trim_ascii()).into_owned();
                Some(text.replacen(&heading(folder), &heading(self.new_id(folder)?), 1).into_bytes())
            }
            Format::Tasks
            | Format::Memories
            | Format::MemoryArchive
            | Format::Decisions
            | Format::Reviews
            | Format::Plan
            | Format::Text => None,
        }
    }

    fn list(&self, mut list: List) -> Option<Vec<u8>> {
        for entry in list.entries().iter().filter(|entry| self.concerns(entry)) {
            self.entry(entry, &mut list)?;
        }
        list.text()
    }

    /// Renames within one entry of the list: its own id, and what it refers to.
    pub fn entry(&self, entry: &Entry, list: &mut List) -> Option<()> {
        let text = match &mut list.checker {
            Some(checker) => self.task(entry, checker)?,
            None => self.memory(entry).into_bytes(),
        };
        list.ledger.replace(entry.position, text);
        Some(())
    }

    /// The entry's dependencies and links, as they are written, that name one of the old ids.
    pub(super) fn references_in(&self, entry: &Entry) -> Vec<String> {
        let record = &entry.identity.fields;
        let mut references = Vec::new();
        if Format::of(entry.file) == Format::Tasks {
            for key in TaskKey::spellings_that_name_tasks() {
                references.extend(dependencies_under(record, key));
            }
            references.retain(|typed| self.new_task_id(typed).is_some());
        } else {
            references.extend(fields::list(record, "links"));
            references.extend(fields::words(record, "supersedes"));
            references.retain(|link| self.new_id(link).is_some() || self.moves(link));
        }
        references
    }

    /// A dependency may be written as `7` or `task-7` too.
    fn new_task_id(&self, typed: &str) -> Option<&String> {
        let Some((prefix, number, suffix)) = id::split(typed) else { return self.new_id(typed) };
        let prefix = if prefix.is_empty() { id::TASK_PREFIX } else { prefix };
        let is_meant = |old: &str| {
            id::split(old).is_some_and(|(old_prefix, old_number, old_suffix)| {
                old_number == number
                    && old_prefix.eq_ignore_ascii_case(prefix)
                    && old_suffix.eq_ignore_ascii_case(suffix)
            })
        };
        self.0.iter().find(|(old, _)| is_meant(old)).map(|(_, new)| new)
    }

    fn concerns(&self, entry: &Entry) -> bool {
        if Format::of(entry.file) == Format::Tasks {
            self.yaml(&entry.text) != entry.text || !self.short_dependencies(entry).is_empty()
        } else {
            self.memory(entry) != entry.text
        }
    }

    /// Every value that is an id and nothing else, and every path.
    fn yaml(&self, text: &str) -> String {
        static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.-]+").expect("it is valid"));
        let mut renamed = String::new();
        for line in text.split_inclusive('\n') {
            let word = |found: &Captures<'_>| match self.new_id(&found[0]) {
                Some(new) if is_whole_value(line, found.get_match().range()) => new.clone(),
                _ => found[0].to_owned(),
            };
            renamed.push_str(&self.paths(&WORD.replace_all(line, word)));
        }
        renamed
    }

    /// For the dependencies that [`Self::yaml`] does not know by their spelling.
    fn short_dependencies(&self, entry: &Entry) -> Edits {
        let mut edits = Edits::new();
        for key in TaskKey::spellings_that_name_tasks() {
            let mut remove = Vec::new();
            let mut add = Vec::new();
            for typed in dependencies_under(&entry.identity.fields, key) {
                if self.new_id(&typed).is_none()
                    && let Some(new) = self.new_task_id(&typed)
                {
                    remove.push(typed);
                    add.push(new.clone());
                }
            }
            match add.first() {
                Some(new) if key == TaskKey::Parent.name() => edits.push((key.to_owned(), Edit::Word(new.clone()))),
                Some(_) => edits.push((key.to_owned(), Edit::List { remove, add })),
                None => {}
            }
        }
        edits
    }

    fn task(&self, entry: &Entry, checker: &mut Checker) -> Option<Vec<u8>> {
        let text = self.yaml(&entry.text);
        let mut edits = self.short_dependencies(entry);
        if self.new_id(&entry.identity.id).is_some() && !entry.identity.former_ids.contains(&entry.identity.id) {
            edits.push((FORMER_IDS.to_owned(), Edit::List { remove: Vec::new(), add: vec![entry.identity.label()] }));
        }
        let value = yaml::parse(&text).ok()?[0].clone();
        let text = checker.adopt(text.as_bytes(), value, disk::newline(text.as_bytes()));
        checker.edit(&text, &edits).ok()
    }

    fn memory(&self, entry: &Entry) -> String {
        let mut line = entry.text.clone();
        let record = &entry.identity.fields;
        for (key, old) in
            [("links", fields::list(record, "links")), ("supersedes", fields::words(record, "supersedes"))]
        {
            let new: Vec<String> =
                old.iter().map(|link| self.new_id(link).cloned().unwrap_or_else(|| self.paths(link))).collect();
            if new != old {
                json_line::set(&mut line, key, &new.into());
            }
        }
        if let Some(new) = self.new_id(&entry.identity.id) {
            let mut former = fields::words(record, FORMER_IDS);
            former.push(entry.identity.label());
            json_line::set(&mut line, "id", &new.as_str().into());
            json_line::set(&mut line, FORMER_IDS, &former.into());
        }
        line
    }
}

/// Whether a word in a line of YAML is a value or an item by itself, outside comments and the list of former ids.
fn is_whole_value(line: &str, word: Range<usize>) -> bool {
    let is_padding = |mark: char| mark.is_whitespace() || "\"'".contains(mark);
    let before = line[..word.start].trim_end_matches(is_padding);
    let after = line[word.end..].trim_start_matches(is_padding);
    (before.is_empty() || before.ends_with([':', '-', '[', ',']))
        && (after.is_empty() || after.starts_with([',', ']', '}', '#']))
        && !before.contains(FORMER_IDS)
        && !before.contains('#')
}
