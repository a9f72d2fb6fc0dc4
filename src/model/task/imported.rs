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
        let id = self.id.to_lowercase();
        if self.tool != Tool::BacklogMd {
            return (self.tool, id);
        }
        // A project that has changed its prefix still says `task-4.1` for `BACK-4.1`. Drafts count apart.
        let numbers = id.rsplit('-').next().unwrap_or_default().split('.');
        let numbers: Vec<&str> = numbers.map(|number| number.trim_start_matches('0')).collect();
        let family = if id.starts_with("draft-") { "draft-" } else { "" };
        (self.tool, format!("{family}{}", numbers.join(".")))
    }

    /// A scope that is not known may be any.
    pub fn may_share_scope(&self, other: &Self) -> bool {
        match (&self.scope, &other.scope) {
            (Some(scope), Some(other)) => scope.eq_ignore_ascii_case(other),
            _ => true,
        }
    }
}

/// Positions by old id, in any letter case.
#[derive(Debug, Default)]
pub struct OldIds {
    sorted: Vec<(String, usize)>,
}

impl OldIds {
    pub fn new(tasks: &[Task]) -> Self {
        let mut sorted = Vec::new();
        for (position, task) in tasks.iter().enumerate() {
            if let Some(id) = fields::text(&task.fields, ID_KEY) {
                sorted.push((id.to_lowercase(), position));
            }
        }
        sorted.sort();
        Self { sorted }
    }

    pub fn find(&self, typed: &str) -> Vec<usize> {
        if self.sorted.is_empty() {
            return Vec::new();
        }
        let typed = typed.trim().to_lowercase();
        let wanted = typed.strip_prefix(OLD).unwrap_or(&typed);
        let from = &self.sorted[self.sorted.partition_point(|(id, _)| id.as_str() < wanted)..];
        from.iter().take_while(|(id, _)| id == wanted).map(|(_, position)| *position).collect()
    }
}
