//! The patches of OpenCode and Codex: a `*** Verb: path` line for each file, and under it lines that begin with a sign.

use crate::agent::{FileChange, FileEdit};
use crate::hosts::paths::PathBases;

pub fn edits(patch: &str, bases: &PathBases<'_>) -> Vec<FileEdit> {
    let mut files: Vec<FileEdit> = Vec::new();
    for line in patch.lines() {
        let header = line.trim_start().strip_prefix("*** ").and_then(|header| header.split_once(':'));
        let (verb, path) = header.unwrap_or_default();
        let change = match verb {
            "Add File" => FileChange::Write(String::new()),
            "Update File" => FileChange::Replace { old: String::new(), new: String::new() },
            "Delete File" => FileChange::Displace,
            "Move to" => {
                if let Some(source) = files.last_mut() {
                    source.change = FileChange::Displace;
                }
                FileChange::Displace
            }
            _ => {
                if let Some(file) = files.last_mut() {
                    add_line(&mut file.change, line);
                }
                continue;
            }
        };
        files.push(FileEdit { path: bases.resolve(path.trim()), change });
    }
    files
}

fn add_line(change: &mut FileChange, line: &str) {
    let Some((sign, rest)) = line.split_at_checked(1) else { return };
    let add_to = |text: &mut String| {
        text.push_str(rest);
        text.push('\n');
    };
    match (change, sign) {
        (FileChange::Write(new) | FileChange::Replace { new, .. }, "+") => add_to(new),
        (FileChange::Replace { old, .. }, "-") => add_to(old),
        (FileChange::Replace { old, new }, " ") => {
            add_to(old);
            add_to(new);
        }
        _ => {}
    }
}
