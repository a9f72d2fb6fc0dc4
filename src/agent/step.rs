//! One attempt of the agent's, and whether a later one is another form of it.

use serde::{Deserialize, Serialize};

use crate::model::task::checks::{Check, exit_code_is_its_own, is_narrower};

/// When these fail, that is their answer.
const PROBES: [&str; 14] =
    ["grep", "rg", "ls", "cat", "find", "test", "[", "diff", "cmp", "which", "command", "stat", "head", "pgrep"];

/// What gets past a refusal, rather than answering it.
const OVERRIDES: [&str; 8] =
    ["--force", "-f", "--force-with-lease", "--no-verify", "sudo", "--insecure", "-k", "--hard"];
/// Shorter words differ by a letter on purpose, as `npm` and `pnpm` do.
const SHORTEST_TYPO: usize = 5;

/// A command, or a call of another tool that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub text: String,
    pub is_command: bool,
    /// Such as `exit 1`; absent where it worked.
    pub failure: Option<String>,
    /// How many edits the turn had made by then.
    pub edits: usize,
}

impl Step {
    pub fn line(&self) -> String {
        format!("{}: {}", self.failure.as_deref().unwrap_or("worked"), self.text)
    }

    pub fn is_probe(&self) -> bool {
        let last = self.text.rsplit(['&', '|', ';']).next().unwrap_or_default();
        self.is_command && last.split_whitespace().next().is_some_and(|program| PROBES.contains(&program))
    }

    /// The same aim in other words, and not just less of it.
    pub fn is_other_form_of(&self, failed: &Self) -> bool {
        let [own, other] = [self, failed].map(|step| step.text.split_whitespace().collect::<Vec<_>>());
        let checks = Check::in_command(&failed.text);
        let is_alike = if checks.is_empty() {
            // Sharing only the program, as `git push` and `git status` do, is not enough.
            let shared = other.iter().filter(|word| own.contains(word)).count();
            shared * 2 >= other.len() && shared * 3 >= own.len() && (shared > 1 || own.first() != other.first())
        } else {
            // The same runner on another file or name is another test, not another way.
            let runner = failed
                .text
                .rsplit_once(' ')
                .map(|(runner, _)| runner)
                .filter(|runner| Check::in_command(runner) == checks);
            let is_other_test =
                [Some(failed.text.as_str()), runner].into_iter().flatten().any(|whole| is_narrower(&self.text, whole));
            checks == Check::in_command(&self.text) && !is_other_test
        };
        let is_part = failed.text.split("&&").any(|part| part.trim() == self.text);
        let overrides = own.iter().any(|word| OVERRIDES.contains(word) && !other.contains(word));
        let is_slip = |(left, right): (&&str, &&str)| {
            left == right || (left.len() >= SHORTEST_TYPO && strsim::osa_distance(left, right) == 1)
        };
        let was_mistyped =
            own.len() == other.len() && own.first() == other.first() && own.iter().zip(&other).all(is_slip);
        self.is_command && is_alike && !overrides && !was_mistyped && !is_part && exit_code_is_its_own(&self.text)
    }
}
