//! One attempt of the agent's, and whether a later one is another form of it.

use serde::{Deserialize, Serialize};

use crate::model::task::checks::{Check, exit_code_is_its_own, is_narrower};

/// When these fail, that is their answer.
const PROBES: [&str; 14] =
    ["grep", "rg", "ls", "cat", "find", "test", "[", "diff", "cmp", "which", "command", "stat", "head", "pgrep"];

/// What gets past a refusal, rather than answering it.
const OVERRIDES: [&str; 9] =
    ["--force", "-f", "--force-with-lease", "--no-verify", "sudo", "--insecure", "-k", "--hard", "stash"];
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
        if !self.is_command || !exit_code_is_its_own(&self.text) {
            return false;
        }
        let words: Vec<&str> = self.text.split_whitespace().collect();
        let failed_words: Vec<&str> = failed.text.split_whitespace().collect();
        let is_part = failed.text.split("&&").any(|part| part.trim() == self.text);
        let overrides = words.iter().any(|word| OVERRIDES.contains(word) && !failed_words.contains(word));
        if is_part || overrides || differ_only_by_typos(&words, &failed_words) {
            return false;
        }
        let checks = Check::in_command(&failed.text);
        if checks.is_empty() {
            return share_most_words(&words, &failed_words);
        }
        checks == Check::in_command(&self.text) && !is_another_test(&self.text, &failed.text, &checks)
    }
}

/// Sharing only the program, as `git push` and `git status` do, is not enough.
fn share_most_words(words: &[&str], failed_words: &[&str]) -> bool {
    let shared = failed_words.iter().filter(|word| words.contains(word)).count();
    let is_most = shared * 2 >= failed_words.len() && shared * 3 >= words.len();
    is_most && (shared > 1 || words.first() != failed_words.first())
}

/// The same runner on another file or name is another test, not another way.
fn is_another_test(command: &str, failed: &str, checks: &[Check]) -> bool {
    if is_narrower(command, failed) {
        return true;
    }
    let Some((runner, _)) = failed.rsplit_once(' ') else { return false };
    Check::in_command(runner) == checks && is_narrower(command, runner)
}

fn differ_only_by_typos(words: &[&str], failed_words: &[&str]) -> bool {
    if words.len() != failed_words.len() || words.first() != failed_words.first() {
        return false;
    }
    words.iter().zip(failed_words).all(|(word, failed_word)| {
        word == failed_word || (word.len() >= SHORTEST_TYPO && strsim::osa_distance(word, failed_word) == 1)
    })
}
