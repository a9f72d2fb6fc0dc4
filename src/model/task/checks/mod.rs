//! Recognising the commands that test, lint or build.
//!
//! A spelling is only a hint, so what is not known is no check, or not a whole one.

mod programs;
mod script_names;
mod shell;
mod spelling;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
pub use crate::model::task::checks::spelling::variable_narrowing_our_check;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Tests,
    Lint,
    Build,
}

/// A check that a command runs.
#[derive(Clone, Copy, Debug)]
struct Found {
    check: Check,
    is_whole: bool,
}

impl Check {
    pub const ALL: [Self; 3] = [Self::Tests, Self::Lint, Self::Build];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "the tests",
            Self::Lint => "the linter",
            Self::Build => "the build",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Lint => "lint",
            Self::Build => "build",
        }
    }

    /// Those among the brief's validation commands.
    pub fn in_brief(brief: &Fields) -> Vec<Self> {
        let Some(Value::Object(validation)) = fields::get(brief, "validation") else { return Vec::new() };
        fields::list(validation, "commands").iter().flat_map(|command| Self::in_command(command)).collect()
    }

    pub fn in_command(command: &str) -> Vec<Self> {
        let found = spelling::read(command).found;
        Self::ALL.into_iter().filter(|check| found.iter().any(|found| found.check == *check)).collect()
    }

    /// Whether the command runs this check, and its spelling gives no reason to think that it runs only a part.
    pub fn is_whole_in(self, command: &str) -> bool {
        spelling::read(command).found.iter().any(|found| found.check == self && found.is_whole)
    }
}

/// Whether a failure of the command's checks, or of any step where it has none, would show in its exit code.
/// After a pipe, `;`, `||` or a lone `&`, the code is another command's.
pub fn exit_code_is_its_own(command: &str) -> bool {
    !spelling::read(command).hides_failure
}

/// Whether a command is another with more words that are no flags or variables, such as one test's name.
pub fn is_narrower(command: &str, whole: &str) -> bool {
    let words: Vec<&str> = command.split_whitespace().collect();
    let whole: Vec<&str> = whole.split_whitespace().collect();
    let Some(added) = words.strip_prefix(whole.as_slice()) else { return false };
    added.iter().any(|word| !word.starts_with('-') && !word.contains(['=', '>']))
}
