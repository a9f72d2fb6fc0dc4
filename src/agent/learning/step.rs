//! One attempt of the agent's, and whether a later one is another form of it.

use serde::{Deserialize, Serialize};

use crate::model::task::checks::{Check, exit_code_is_its_own, is_narrower};

/// When these fail, that is their answer.
const PROBES: [&str; 14] =
    ["grep", "rg", "ls", "cat", "find", "test", "[", "diff", "cmp", "which", "command", "stat", "head", "pgrep"];

/// These work alike in every project, so their failure is about the arguments or the state of the moment.
const EVERYDAY_PROGRAMS: [&str; 20] = [
    "git", "cd", "cp", "mv", "rm", "rmdir", "mkdir", "touch", "chmod", "ln", "sed", "awk", "tail", "wc", "echo", "jq",
    "curl", "kill", "ps", "lsof",
];
const INTERPRETERS: [&str; 7] = ["python", "python3", "node", "ruby", "perl", "sh", "bash"];
/// The shell's codes for a program that cannot be started.
const NOT_RUNNABLE: [&str; 2] = ["exit 126", "exit 127"];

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

    /// The one whose exit code the command has.
    fn last_program(&self) -> &str {
        let last = self.text.rsplit(['&', '|', ';']).next().unwrap_or_default();
        last.split_whitespace().next().unwrap_or_default()
    }

    pub fn is_probe(&self) -> bool {
        self.is_command && PROBES.contains(&self.last_program())
    }

    /// Whether nobody will run it again: an everyday chore, a script written on the spot, or one in a scratch folder.
    pub fn is_one_off(&self) -> bool {
        let words: Vec<&str> = self.text.split_whitespace().collect();
        let is_script = words.windows(2).any(|pair| INTERPRETERS.contains(&pair[0]) && ["-c", "-e"].contains(&pair[1]));
        let is_scratch = self.text.contains("<<") || words.iter().any(|word| word.starts_with("/tmp/"));
        self.is_command && (is_script || is_scratch || EVERYDAY_PROGRAMS.contains(&self.last_program()))
    }

    /// Tests that run and fail tell of the code as it is now.
    pub fn is_failing_check(&self) -> bool {
        let has_run = self.failure.as_deref().is_some_and(|failure| !NOT_RUNNABLE.contains(&failure));
        self.is_command && has_run && !Check::in_command(&self.text).is_empty()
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
