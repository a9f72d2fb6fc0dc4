//! The one table of the keys that Meridian understands in a task's entry. Any other key is kept, and shown as it is.
//!
//! Code that writes or shows a task matches on [`TaskKey`] or takes the task apart without `..`, so that the compiler
//! names each place that a new key needs.

use strum::VariantArray;

use crate::model::fields;
use crate::model::fields::Fields;

pub const DEPENDENCY_KEYS: [&str; 3] = ["depends_on", "dependencies", "blocked_by"];

/// In the order that a new entry has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum TaskKey {
    Id,
    Title,
    Priority,
    Status,
    Type,
    Path,
    Parent,
    DependsOn,
    Tags,
}

struct Row {
    /// Meridian's own comes first.
    names: &'static [&'static str],
    /// Whether a brief may have a copy, which follows the entry.
    is_in_brief: bool,
    /// Whether its values name other tasks, and so have to follow when one of those gets another id.
    names_tasks: bool,
}

impl TaskKey {
    pub const ALL: &[Self] = Self::VARIANTS;

    fn row(self) -> Row {
        match self {
            Self::Id => Row { names: &["id"], is_in_brief: true, names_tasks: false },
            Self::Title => Row { names: &["title"], is_in_brief: true, names_tasks: false },
            Self::Priority => Row { names: &["priority"], is_in_brief: true, names_tasks: false },
            Self::Status => Row { names: &["status"], is_in_brief: true, names_tasks: false },
            Self::Type => Row { names: &["type"], is_in_brief: true, names_tasks: false },
            Self::Path => Row { names: &["path"], is_in_brief: false, names_tasks: false },
            Self::Parent => Row { names: &["parent"], is_in_brief: false, names_tasks: true },
            Self::DependsOn => Row { names: &DEPENDENCY_KEYS, is_in_brief: true, names_tasks: true },
            Self::Tags => Row { names: &["tags"], is_in_brief: false, names_tasks: false },
        }
    }

    /// The key that a file's spelling stands for.
    pub fn of(written: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.row().names.iter().any(|name| fields::same_key(name, written)))
    }

    /// Every spelling of every key whose values name other tasks.
    pub fn spellings_that_name_tasks() -> Vec<&'static str> {
        let mut spellings = Vec::new();
        for key in Self::ALL {
            let row = key.row();
            if row.names_tasks {
                spellings.extend(row.names);
            }
        }
        spellings
    }

    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    pub fn is_in_brief(self) -> bool {
        self.row().is_in_brief
    }

    pub fn text_in(self, record: &Fields) -> Option<String> {
        fields::text(record, self.name())
    }
}
