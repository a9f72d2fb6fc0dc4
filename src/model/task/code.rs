//! Where a task shows in the code: commits, and comments that name it.

use serde::{Deserialize, Serialize};

use crate::model::id;
use crate::model::time::Time;

/// The key of a brief that lists its commits' hashes.
pub const COMMITS: &str = "commits";
const COMMENT_MARKS: [&str; 8] = ["//", "/*", "#", "--", "<!--", "\"\"\"", "(*", "{-"];
/// These start a comment only at the beginning of a line.
const LINE_MARKS: [&str; 5] = ["*", ";", "%", "'", "REM "];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    pub author: String,
    /// When it was first written, which a rebase keeps.
    pub at: Time,
}

impl Commit {
    pub fn short_hash(&self) -> &str {
        self.hash.get(..7).unwrap_or(&self.hash)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mention {
    /// From the project's root.
    pub path: String,
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    /// Newest first.
    pub commits: Vec<Commit>,
    pub mentions: Vec<Mention>,
    pub is_in_git: bool,
}

pub fn is_hash(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Where the text names the task. `task-14` and the branch `TASK-014-login` do, and `TASK-014b` is another.
///
/// A random suffix may be left out, but one that is written has to be the task's.
pub fn naming(text: &str, task: &str) -> Option<usize> {
    let wanted = id::parts(task)?;
    let may_be_left_out = id::without_random_suffix(task).is_some();
    let text = text.to_ascii_lowercase();
    let prefix = format!("{}-", wanted.prefix);
    for (start, _) in text.match_indices(&prefix) {
        let rest = &text[start + prefix.len()..];
        let (digits, after) = rest.split_at(rest.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(rest.len()));
        if text[..start].ends_with(char::is_alphanumeric) || digits.parse() != Ok(wanted.number) {
            continue;
        }
        let after = match after.strip_prefix(&wanted.suffix) {
            Some(after) => after,
            None if may_be_left_out => after,
            None => continue,
        };
        if !after.starts_with(char::is_alphanumeric) && !starts_with_random_suffix(after) {
            return Some(start);
        }
    }
    None
}

fn starts_with_random_suffix(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('-') else { return false };
    rest.split(|character: char| !character.is_alphanumeric()).next().is_some_and(id::is_random_suffix)
}

/// Judged by the line alone, in whatever language.
pub fn is_named_in_a_comment(line: &str, task: &str) -> bool {
    let Some(start) = naming(line, task) else { return false };
    let code = line[..start].replace("://", "");
    COMMENT_MARKS.iter().any(|mark| code.contains(mark))
        || LINE_MARKS.iter().any(|mark| code.trim_start().starts_with(mark))
        || ["TODO", "FIXME"].iter().any(|word| code.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_that_names_this_very_task_counts() {
        for line in [
            "// TASK-014",
            "x = 1  # see task-14.",
            " * Part of (TASK-014)",
            "-- TASK-014-login",
            "<!-- é TASK-014 -->",
        ] {
            assert!(is_named_in_a_comment(line, "TASK-014"), "{line}");
        }
        for line in [
            "// TASK-0140",
            "// TASK-014b",
            "// SUBTASK-014",
            "id = \"TASK-014\"",
            "get(\"https://x/TASK-014\")",
            "// 14",
        ] {
            assert!(!is_named_in_a_comment(line, "TASK-014"), "{line}");
        }
    }

    #[test]
    fn the_short_form_counts_and_another_suffix_does_not() {
        for text in ["Fix TASK-014", "task-14: fix", "TASK-014-X7K3", "TASK-014-x7k3-login", "TASK-014-http"] {
            assert!(naming(text, "TASK-014-x7k3").is_some(), "{text}");
        }
        for text in ["TASK-014-p9q2", "TASK-014b", "TASK-0141"] {
            assert!(naming(text, "TASK-014-x7k3").is_none(), "{text}");
        }
        assert!(naming("TASK-014-p9q2", "TASK-014").is_none());
    }
}
