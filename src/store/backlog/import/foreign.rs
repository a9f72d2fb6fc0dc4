//! The tasks that have been read from another tool's files, whatever their format.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::model::fields::Fields;
use crate::model::task::imported::Origin;
use crate::model::task::{Priority, Status};
use crate::model::text::{comma_list, one_line, printable, squash};
use crate::model::time::Time;
use crate::model::{fields, time};

/// A bullet or a number, a checkbox, and the number that Backlog.md gives each criterion.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:[-*+]|[0-9]{1,3}[.)])\s+(?:\[(?<mark>[ xX])\]\s+(?:#[0-9]+\s+)?)?(?<text>.*)")
        .expect("it is valid")
});

#[derive(Debug, Default)]
pub struct TaskSource {
    pub tasks: Vec<ForeignTask>,
    /// What could not be read, each with its file.
    pub warnings: Vec<String>,
}

/// One task as its source has it. No text in it holds a control character.
#[derive(Clone, Debug, PartialEq)]
pub struct ForeignTask {
    pub origin: Origin,
    /// Its file, for messages.
    pub place: String,
    /// The number that people know it by, which it keeps if that is free.
    pub number: Option<u32>,
    pub title: String,
    pub status: Status,
    pub priority: Priority,
    pub kind: Option<String>,
    pub tags: Vec<String>,
    pub is_archived: bool,
    pub parent: Option<Parent>,
    pub depends_on: Vec<Origin>,
    /// When it was made, by [`in_utc`]. Task Master says it only of a whole tag.
    pub created: Option<String>,
    pub description: String,
    /// Short values for its entry, by which a list can be grouped.
    pub facts: Fields,
    /// Keys for its brief, such as `acceptance_criteria`. Meridian chooses their names, and never the source.
    pub sections: Fields,
    /// All else that the source says of it.
    pub rest: Fields,
    pub plan: String,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Parent {
    Named(Origin),
    /// The source nests it in the task at this position.
    At(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub time: Option<Time>,
    pub label: String,
    pub text: String,
}

impl ForeignTask {
    pub(super) fn new(origin: Origin, place: String, title: Option<String>) -> Self {
        Self {
            title: one_line(title.as_ref().unwrap_or(&origin.id)),
            origin,
            place,
            number: None,
            status: Status::Todo,
            priority: Priority::Unset,
            kind: None,
            tags: Vec::new(),
            is_archived: false,
            parent: None,
            depends_on: Vec::new(),
            created: None,
            description: String::new(),
            facts: Fields::new(),
            sections: Fields::new(),
            rest: Fields::new(),
            plan: String::new(),
            notes: Vec::new(),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_archived || self.status.is_closed()
    }

    /// A word that Meridian lacks is kept beside the nearest status. Where none is near, that is said.
    pub(super) fn set_status(&mut self, word: Option<String>, otherwise: Option<Status>, warnings: &mut Vec<String>) {
        let word = word.unwrap_or_default();
        self.status = Status::read(&word.replace('’', "'"));
        if !matches!(self.status, Status::Other(_)) {
            return;
        }
        let nearest = match squash(&word).as_str() {
            "review" | "inreview" | "codereview" | "testing" | "qa" | "hooked" => Some(Status::InProgress),
            // These must not be offered as the next thing to build.
            "deferred" | "draft" | "icebox" | "pinned" | "paused" => Some(Status::Blocked),
            "notplanned" | "duplicate" | "rejected" => Some(Status::Cancelled),
            _ => otherwise,
        };
        if nearest.is_none() && !word.is_empty() {
            warnings.push(format!(
                "{}: {} has the unknown status \"{word}\", and comes as todo",
                self.place, self.origin.id
            ));
        }
        self.status = nearest.unwrap_or(Status::Todo);
        self.add_fact("imported_status", &[word]);
    }

    pub(super) fn set_priority(&mut self, word: Option<String>, warnings: &mut Vec<String>) {
        self.priority = Priority::read(&word.unwrap_or_default());
        if let Priority::Other(word) = self.priority.clone() {
            if matches!(squash(&word).as_str(), "4" | "p4") {
                self.priority = Priority::P3;
            } else {
                self.priority = Priority::Unset;
                let id = &self.origin.id;
                warnings.push(format!("{}: {id} has the unknown priority \"{word}\", and comes with none", self.place));
            }
            self.rest.insert("priority".to_owned(), word.into());
        }
    }

    pub(super) fn set_kind(&mut self, word: Option<String>) {
        let kind = word.map(|word| one_line(&word).to_lowercase());
        self.kind = if kind.as_deref() == Some("bug") { Some("bugfix".to_owned()) } else { kind };
    }

    pub(super) fn add_tags(&mut self, tags: Vec<String>) {
        for tag in tags.iter().map(|tag| one_line(tag)) {
            if !self.tags.iter().any(|known| known.eq_ignore_ascii_case(&tag)) {
                self.tags.push(tag);
            }
        }
    }

    pub(super) fn set_created(&mut self, written: Option<String>) {
        let created = written.map(in_utc);
        self.add_fact("created", created.as_slice());
        self.created = created;
    }

    pub(super) fn add_fact(&mut self, key: &str, values: &[String]) {
        let value = one_line(&values.join(", "));
        if !value.is_empty() {
            self.facts.insert(key.to_owned(), value.into());
        }
    }

    pub(super) fn add_section(&mut self, key: &str, text: Option<String>) {
        if let Some(text) = text {
            self.sections.insert(key.to_owned(), text.into());
        }
    }

    /// A plain list becomes a list. Anything else stays a text, which Meridian reads criteria from too.
    pub(super) fn add_criteria(&mut self, key: &str, text: Option<String>) {
        let Some(mut text) = text else { return };
        // Agents pass lists through a shell, which leaves their line breaks escaped.
        if !text.contains('\n') {
            text = text.replace("\\n- ", "\n- ");
        }
        self.sections.insert(key.to_owned(), checklist(&text).map_or(text.into(), Value::from));
    }

    pub(super) fn add_note(&mut self, label: &str, written_time: Option<&str>, text: Option<String>) {
        let Some(text) = text else { return };
        let time = written_time.and_then(time::parse);
        let label = match written_time {
            Some(written) if time.is_none() => format!("{label} ({written})"),
            _ => label.to_owned(),
        };
        self.notes.push(Note { time, label: one_line(&label), text });
    }

    pub(super) fn add_comment(&mut self, author: Option<String>, written_time: Option<&str>, text: Option<String>) {
        let label = author.map_or("Comment".to_owned(), |author| format!("Comment by {author}"));
        self.add_note(&label, written_time, text);
    }

    pub(super) fn keep_rest(&mut self, record: Record) {
        self.rest.extend(record.0);
    }
}

/// One moment has one spelling, whoever exported it. A time without a zone stays as it is written.
pub(super) fn in_utc(written: String) -> String {
    written.parse().map_or(written, time::stamp)
}

/// A merge, or two exports joined, can leave a task in a file twice. The version that was changed last counts.
pub(super) fn without_copies(tasks: Vec<ForeignTask>, warnings: &mut Vec<String>) -> Vec<ForeignTask> {
    let updated = |task: &ForeignTask| time::parse(&fields::text(&task.rest, "updated_at")?);
    let mut kept: Vec<ForeignTask> = Vec::new();
    let mut positions = HashMap::new();
    for mut task in tasks {
        let identity = (task.origin.source(), task.origin.id.clone(), task.title.clone(), task.created.clone());
        let position = *positions.entry(identity).or_insert(kept.len());
        let Some(other) = kept.get_mut(position) else {
            kept.push(task);
            continue;
        };
        if updated(&task) >= updated(other) {
            std::mem::swap(&mut task, other);
        }
        warnings.push(format!("{}: {} is there twice, and only its later version comes", task.place, task.origin.id));
    }
    kept
}

/// Each item with its checkbox. Nothing if the text is more than a list.
fn checklist(text: &str) -> Option<Vec<String>> {
    let mut items: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        if let Some(item) = ITEM.captures(line) {
            let is_ticked = item.name("mark").is_some_and(|mark| mark.as_str() != " ");
            items.push(format!("[{}] {}", if is_ticked { 'x' } else { ' ' }, item["text"].trim()));
        } else if line.starts_with([' ', '\t']) {
            items.last_mut()?.push_str(&format!("\n{}", line.trim_end()));
        } else {
            return None;
        }
    }
    Some(items)
}

/// With line feeds, and nothing that a terminal would obey or that YAML cannot hold.
pub(super) fn clean(text: &str) -> String {
    printable(&text.replace("\r\n", "\n").replace('\r', "\n")).into_owned()
}

/// A source's record. A reader takes out what it understands, so that whatever is left can be kept.
#[derive(Default)]
pub(super) struct Record(Fields);

impl Record {
    /// Empty for what is no object.
    pub fn new(value: Value) -> Self {
        match tidied(value) {
            Some(Value::Object(record)) => Self(record),
            _ => Self::default(),
        }
    }

    pub fn peek(&self, key: &str) -> Option<String> {
        fields::text(&self.0, key)
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        let key = fields::spelling(&self.0, key)?.to_owned();
        self.0.shift_remove(&key)
    }

    /// A list becomes a Markdown list.
    pub fn text(&mut self, key: &str) -> Option<String> {
        match self.take(key)? {
            Value::Array(items) => {
                Some(items.iter().map(|item| format!("- {}", fields::flatten(item))).collect::<Vec<_>>().join("\n"))
            }
            other => Some(fields::flatten(&other)),
        }
    }

    pub fn line(&mut self, key: &str) -> Option<String> {
        self.take(key).map(|value| one_line(&fields::flatten(&value)))
    }

    /// One value counts as a list of one.
    pub fn items(&mut self, key: &str) -> Vec<Value> {
        match self.take(key) {
            Some(Value::Array(items)) => items,
            other => Vec::from_iter(other),
        }
    }

    /// Tags, names or ids, where `a, b` in one string means two.
    pub fn words(&mut self, key: &str) -> Vec<String> {
        match self.take(key) {
            Some(Value::Array(items)) => items.iter().map(|item| one_line(&fields::flatten(item))).collect(),
            Some(other) => comma_list(one_line(&fields::flatten(&other)).trim_matches(['[', ']'])),
            None => Vec::new(),
        }
    }
}

/// Cleaned, and without the parts that are empty.
fn tidied(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        // A script that has passed it through a table writes the id 3 as 3.0.
        Value::Number(number) => number.to_string().trim_end_matches(".0").parse().ok().map(Value::Number),
        Value::Bool(_) => Some(value),
        Value::String(text) => fields::scalar(&clean(&text).into()).map(Value::from),
        Value::Array(items) => {
            let items: Vec<Value> = items.into_iter().filter_map(tidied).collect();
            if items.is_empty() { None } else { Some(items.into()) }
        }
        Value::Object(record) => {
            let pairs = record.into_iter().filter_map(|(key, value)| Some((one_line(&key), tidied(value)?)));
            let record: Fields = pairs.collect();
            if record.is_empty() { None } else { Some(record.into()) }
        }
    }
}
