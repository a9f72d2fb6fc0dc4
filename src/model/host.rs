//! The programs that agents run in, as far as stored records and a person's screen name them.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, VariantArray)]
pub enum HostId {
    OpenCode,
}

impl HostId {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub const fn name(self) -> &'static str {
        match self {
            Self::OpenCode => "OpenCode",
        }
    }

    /// The way of running it in which it answers its own prompts.
    pub fn unattended_command(self) -> &'static str {
        match self {
            Self::OpenCode => "opencode run --auto",
        }
    }
}
