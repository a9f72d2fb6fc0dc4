//! Giving tasks and memories other ids, wherever a file refers to them.
//!
//! Prose stays as it was written. For a plan that is what keeps its approval valid.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;

use super::entries::{Entry, List};
use crate::{
    model::{
        fields,
        id::{self, Directory},
        task::{DEPENDENCY_KEYS, dependencies_under},
    },
    store::{
        LISTS,
        git::Files,
        json_line,
        merge::{Format, identity::FORMER_IDS},
        task_edit::Checker,
        template::log_heading,
        yaml,
        yaml_patch::{Edit, Edits},
    },
};

/// Old ids as they are written, with their new ones.
#[derive(Clone, Debug, Default)]
pub struct Renames(pub BTreeMap<String, String>);

impl Renames {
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

    pub fn files(&self, files: &Files) -> Files {
        files.iter().map(|(file, content)| (self.paths(file), self.content(file, content))).collect()
    }

    pub fn content(&self, file: &str, bytes: &[u8]) -> Vec<u8> {
        let text = str::from_utf8(bytes).ok().filter(|_| !self.0.is_empty());
        let renamed = text.and_then(|text| match (LISTS.into_iter().find(|list| *list == file), Format::of(file)) {
            (Some(list), _) => self.list(List::open(list, bytes)?, |_| true),
            (_, Format::Brief) => Some(self.yaml(text).into_bytes()),
            (_, Format::Log) => {
                let folder = file.rsplit('/').nth(1)?;
                let [old, new] = [folder, self.new_id(folder)?]
                    .map(|id| String::from_utf8_lossy(log_heading(id).trim_ascii()).into_owned());
                Some(text.replacen(&old, &new, 1).into_bytes())
            }
            _ => None,
        });
        renamed.unwrap_or_else(|| bytes.to_vec())
    }

    /// The list with the chosen entries renamed, in their own ids and in what they refer to.
    pub fn list(&self, mut list: List, is_chosen: impl Fn(&Entry) -> bool) -> Option<Vec<u8>> {
        for entry in list.entries().iter().filter(|entry| is_chosen(entry) && self.concerns(entry)) {
            let text = match &mut list.checker {
                Some(checker) => self.task(entry, checker)?,
                None => self.memory(entry).into_bytes(),
            };
            list.ledger.replace(entry.position, text);
        }
        list.text()
    }

    pub fn concerns(&self, entry: &Entry) -> bool {
        match Format::of(entry.file) {
            Format::Tasks => self.yaml(&entry.text) != entry.text || !self.short_dependencies(entry).is_empty(),
            _ => self.memory(entry) != entry.text,
        }
    }

    /// Every value that is an id and nothing else, and every path.
    fn yaml(&self, text: &str) -> String {
        static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.-]+").expect("it is valid"));
        let rename = |line: &str| {
            let word = |found: &Captures<'_>| {
                let (range, is_padding) =
                    (found.get_match().range(), |mark: char| mark.is_whitespace() || "\"'".contains(mark));
                let (before, after) = (
                    line[..range.start].trim_end_matches(is_padding),
                    line[range.end..].trim_start_matches(is_padding),
                );
                let is_value = (before.is_empty() || before.ends_with([':', '-', '[', ',']))
                    && (after.is_empty() || after.starts_with([',', ']', '}', '#']))
                    && !before.contains(FORMER_IDS)
                    && !before.contains('#');
                self.new_id(&found[0]).filter(|_| is_value).map_or(found[0].to_owned(), String::clone)
            };
            self.paths(&WORD.replace_all(line, word))
        };
        text.split_inclusive('\n').map(rename).collect()
    }

    /// For dependencies that are written as `7` or `task-7`.
    fn short_dependencies(&self, entry: &Entry) -> Edits {
        let directory = Directory::new(id::TASK_PREFIX, self.0.keys().map(String::as_str).enumerate());
        let edit = |key: &str| {
            let short = dependencies_under(&entry.identity.fields, key)
                .into_iter()
                .filter(|typed| self.new_id(typed).is_none());
            let renamed =
                |typed: String| Some((typed.clone(), self.0.values().nth(*directory.find(&typed).first()?)?.clone()));
            let (remove, add): (Vec<_>, Vec<_>) = short.filter_map(renamed).unzip();
            (!add.is_empty()).then(|| (key.to_owned(), Edit::List { remove, add }))
        };
        DEPENDENCY_KEYS.into_iter().filter_map(edit).collect()
    }

    fn task(&self, entry: &Entry, checker: &mut Checker) -> Option<Vec<u8>> {
        let (text, mut edits) = (self.yaml(&entry.text), self.short_dependencies(entry));
        if self.new_id(&entry.identity.id).is_some() && !entry.identity.former_ids.contains(&entry.identity.id) {
            edits.push((FORMER_IDS.to_owned(), Edit::List { remove: Vec::new(), add: vec![entry.identity.label()] }));
        }
        let value = yaml::parse(&text).ok()?[0].clone();
        let text = checker.adopt(text.as_bytes(), value, crate::store::disk::newline(text.as_bytes()));
        checker.edit(&text, &edits).ok()
    }

    fn memory(&self, entry: &Entry) -> String {
        let (mut line, record) = (entry.text.clone(), &entry.identity.fields);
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
            let former: Value = fields::words(record, FORMER_IDS).into_iter().chain([entry.identity.label()]).collect();
            json_line::set(&mut line, "id", &new.as_str().into());
            json_line::set(&mut line, FORMER_IDS, &former);
        }
        line
    }
}
