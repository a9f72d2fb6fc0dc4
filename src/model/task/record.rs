//! What an entry of a task list says, as far as that follows from its text alone.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::id::TaskId;
use crate::model::task::keys::{DEPENDENCY_KEYS, TaskKey};
use crate::model::task::{Priority, Status, dependencies_under, imported, names_a_dependency};
use crate::model::text::one_line;

/// The key that marks a task which one side of a merge archived and the other changed. It outdates the archive's copy.
pub const KEPT_BY_MERGE: &str = "kept_by_merge";
/// Other tools' keys, which serve where an entry has no title.
const TITLE_STAND_INS: [&str; 3] = ["name", "summary", "description"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub written_id: Option<TaskId>,
    pub written_status: Status,
    pub title: String,
    pub priority: Priority,
    pub kind: Option<String>,
    pub tags: Vec<String>,
    /// Ids as they are written, under any of the dependency keys.
    pub depends_on: Vec<String>,
    /// The id as it is written.
    pub parent: Option<String>,
    /// The last part of its `path`, where that is not its id.
    pub named_folder: Option<String>,
    /// Its id in the tool that it was imported from.
    pub old_id: Option<String>,
    /// Other tools' text for a task, which a search reads.
    pub description: Option<String>,
    pub is_kept_by_merge: bool,
    /// Whether YAML read its title as a number.
    pub has_numeric_title: bool,
    #[serde(with = "CachedFields")]
    pub fields: EntryFields,
}

impl Record {
    pub fn of_entry(fields: Fields) -> Self {
        Self::read(fields::text(&fields, "id").map(TaskId::new), fields)
    }

    pub fn read(id: Option<TaskId>, fields: Fields) -> Self {
        let stand_in = || TITLE_STAND_INS.iter().find_map(|key| fields::text(&fields, key));
        let title = TaskKey::Title.text_in(&fields).or_else(stand_in);
        let mut depends_on: Vec<String> = Vec::new();
        for dependency in DEPENDENCY_KEYS.iter().flat_map(|key| dependencies_under(&fields, key)) {
            if !depends_on.iter().any(|known| known.eq_ignore_ascii_case(&dependency)) {
                depends_on.push(dependency);
            }
        }
        let name = id.as_deref().unwrap_or_default();
        Self {
            title: title.map_or_else(|| name.to_owned(), |title| one_line(&title)),
            written_status: TaskKey::Status.text_in(&fields).map_or(Status::Todo, |word| Status::read(&word)),
            priority: TaskKey::Priority.text_in(&fields).map_or(Priority::Unset, |word| Priority::read(&word)),
            kind: TaskKey::Type.text_in(&fields),
            tags: fields::words(&fields, TaskKey::Tags.name()),
            parent: TaskKey::Parent.text_in(&fields).filter(|id| names_a_dependency(id)),
            named_folder: named_folder(&fields).filter(|folder| *folder != name).map(str::to_owned),
            old_id: fields::text(&fields, imported::ID_KEY),
            description: fields::text(&fields, "description"),
            is_kept_by_merge: fields.contains_key(KEPT_BY_MERGE),
            has_numeric_title: fields::get(&fields, TaskKey::Title.name()).is_some_and(|title| title.is_number()),
            written_id: id,
            depends_on,
            fields: EntryFields::of(&fields),
        }
    }
}

fn named_folder(fields: &Fields) -> Option<&str> {
    fields::get(fields, TaskKey::Path.name())?.as_str()?.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next()
}

/// All keys of an entry. Few commands need them for more than one task, so they are parsed when they are asked for.
#[derive(Clone, Debug)]
pub struct EntryFields {
    json: String,
    parsed: OnceLock<Box<Fields>>,
}

/// Apart from the type itself, so that no output can get this form in place of the keys.
#[derive(Serialize, Deserialize)]
#[serde(remote = "EntryFields")]
struct CachedFields {
    json: String,
    #[serde(skip)]
    parsed: OnceLock<Box<Fields>>,
}

impl EntryFields {
    fn of(fields: &Fields) -> Self {
        Self { json: serde_json::to_string(fields).unwrap_or_default(), parsed: OnceLock::new() }
    }
}

impl Deref for EntryFields {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        self.parsed.get_or_init(|| serde_json::from_str(&self.json).unwrap_or_default())
    }
}

impl PartialEq for EntryFields {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
