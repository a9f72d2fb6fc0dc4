//! The types that keep a task's id, a memory's id and what someone typed for either apart.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize, Serializer};

/// A string of its own type, which reads as a `str` and is stored as one.
macro_rules! text_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn new(text: impl Into<String>) -> Self {
                Self(text.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.0 == other
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }

        impl From<$name> for serde_json::Value {
            fn from(id: $name) -> Self {
                Self::String(id.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(&self.0)
            }
        }
    };
}

text_type! {
    /// A task's whole id, as its entry spells it.
    TaskId
}

text_type! {
    /// A memory's whole id, as its line spells it.
    MemoryId
}

text_type! {
    /// What someone typed for a task, such as `14`. It may name none or several; the backlog says which.
    TaskRef
}

text_type! {
    /// What someone typed for a memory, such as `7`. It may name none or several.
    MemoryRef
}

impl From<&str> for TaskRef {
    fn from(typed: &str) -> Self {
        Self::new(typed)
    }
}

impl From<&TaskId> for TaskRef {
    fn from(id: &TaskId) -> Self {
        Self::new(id.as_str())
    }
}

impl From<&str> for MemoryRef {
    fn from(typed: &str) -> Self {
        Self::new(typed)
    }
}

impl From<&MemoryId> for MemoryRef {
    fn from(id: &MemoryId) -> Self {
        Self::new(id.as_str())
    }
}

/// The id of a task or of a memory, where it can be either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryId {
    Task(TaskId),
    Memory(MemoryId),
}

impl EntryId {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Task(id) => id.as_str(),
            Self::Memory(id) => id.as_str(),
        }
    }
}

impl Deref for EntryId {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for EntryId {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl From<TaskId> for EntryId {
    fn from(id: TaskId) -> Self {
        Self::Task(id)
    }
}

impl From<MemoryId> for EntryId {
    fn from(id: MemoryId) -> Self {
        Self::Memory(id)
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl Serialize for EntryId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
