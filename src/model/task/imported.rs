//! Where an imported task came from, and finding it by the id that it had there.

use strum::VariantArray;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::Task;

pub const ID_KEY: &str = "imported_id";
pub const SOURCE_KEY: &str = "imported_from";
/// Hashes by which a later import knows the task again. They tell a reader nothing, so they are not shown.
pub const MARKS_KEY: &str = "imported_marks";
/// Before an old id that would otherwise be taken for one of Meridian's own.
pub const OLD: &str = "old:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum Tool {
    BacklogMd,
    Beads,
    TaskMaster,
    GitHub,
}

impl Tool {
    /// The spellings are a stored format.
    pub fn name(self) -> &'static str {
        match self {
            Self::BacklogMd => "Backlog.md",
            Self::Beads => "beads",
            Self::TaskMaster => "Task Master",
            Self::GitHub => "GitHub",
        }
    }
}

/// Names a task in another tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub tool: Tool,
    /// What the id counts within, where the source says: a project, a tag or a repository.
    pub scope: Option<String>,
    pub id: String,
}

impl Origin {
    pub fn of(entry: &Fields) -> Option<Self> {
        let id = fields::text(entry, ID_KEY)?;
        let source = fields::text(entry, SOURCE_KEY)?;
        let (name, scope) = match source.split_once(": ") {
            Some((name, scope)) => (name, Some(scope.to_owned())),
            None => (source.as_str(), None),
        };
        let tool = *Tool::VARIANTS.iter().find(|tool| tool.name().eq_ignore_ascii_case(name))?;
        Some(Self { tool, scope, id })
    }

    /// As it is stored under [`SOURCE_KEY`].
    pub fn source(&self) -> String {
        match &self.scope {
            Some(scope) => format!("{}: {scope}", self.tool.name()),
            None => self.tool.name().to_owned(),
        }
    }

    /// Another task of the same source.
    pub fn beside(&self, id: String) -> Self {
        Self { tool: self.tool, scope: self.scope.clone(), id }
    }

    /// Equal for all the ways in which its tool writes one id.
    pub fn key(&self) -> (Tool, String) {
        let Spelling { ending, prefix, whole } = Spelling::of(&self.id);
        // A project that has changed its prefix still says `task-4.1` for `BACK-4.1`. Drafts count apart.
        match self.tool {
            Tool::BacklogMd if prefix == "draft" => (self.tool, format!("draft-{ending}")),
            Tool::BacklogMd => (self.tool, ending),
            Tool::Beads | Tool::TaskMaster | Tool::GitHub => (self.tool, whole),
        }
    }

    /// What a tool puts before each id of one project, in lower case.
    pub fn prefix(&self) -> String {
        Spelling::of(&self.id).prefix
    }

    /// A scope that is not known may be any.
    pub fn may_share_scope(&self, other: &Self) -> bool {
        match (&self.scope, &other.scope) {
            (Some(scope), Some(other)) => scope.eq_ignore_ascii_case(other),
            _ => true,
        }
    }
}

/// Positions by old id, in any letter case, and by the shorter ways in which the tools let one be written.
#[derive(Debug, Default)]
pub struct OldIds {
    sorted: Vec<(Spelling, usize)>,
}

/// An old id in lower case. `BACK-04.1` has the prefix `back` and the ending `4.1`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Spelling {
    ending: String,
    prefix: String,
    whole: String,
}

impl Spelling {
    fn of(id: &str) -> Self {
        let whole = id.to_lowercase();
        let (prefix, ending) = whole.rsplit_once('-').unwrap_or(("", whole.trim_start_matches('#')));
        let unpadded = |part: &str| part.parse::<u64>().map_or(part.to_owned(), |number| number.to_string());
        let ending = ending.split('.').map(unpadded).collect::<Vec<_>>().join(".");
        Self { ending, prefix: prefix.to_owned(), whole }
    }

    /// Without its own prefix, a mere number is Meridian's and a mere word is a word, unless [`OLD`] is before it.
    fn is_short_for(&self, id: &Self, is_marked_old: bool) -> bool {
        if !self.prefix.is_empty() && self.prefix != "task" {
            return self.prefix == id.prefix;
        }
        let is_distinct = self.ending.contains(char::is_numeric) && !self.ending.chars().all(char::is_numeric);
        id.prefix != "draft" && (is_marked_old || is_distinct)
    }
}

impl OldIds {
    pub fn new(tasks: &[Task]) -> Self {
        let mut sorted = Vec::new();
        for (position, task) in tasks.iter().enumerate() {
            if let Some(id) = &task.old_id {
                sorted.push((Spelling::of(id), position));
            }
        }
        sorted.sort();
        Self { sorted }
    }

    /// An id that is written in full means nothing else.
    pub fn find(&self, typed: &str) -> Vec<usize> {
        if self.sorted.is_empty() {
            return Vec::new();
        }
        let typed = typed.trim().to_lowercase();
        let wanted = Spelling::of(typed.strip_prefix(OLD).unwrap_or(&typed));
        let from = &self.sorted[self.sorted.partition_point(|(id, _)| id.ending < wanted.ending)..];
        let (mut exact, mut loose) = (Vec::new(), Vec::new());
        for (id, position) in from.iter().take_while(|(id, _)| id.ending == wanted.ending) {
            if id.whole == wanted.whole {
                exact.push(*position);
            } else if wanted.is_short_for(id, typed.starts_with(OLD)) {
                loose.push(*position);
            }
        }
        if exact.is_empty() { loose } else { exact }
    }
}
