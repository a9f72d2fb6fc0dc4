//! A tool call, read the same whichever OpenCode made it.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::agent::approval;
use crate::hosts::opencode::SHELL_TOOLS;

#[derive(Debug, Deserialize)]
pub struct Call {
    #[serde(default)]
    pub call: String,
    pub tool: String,
    #[serde(default)]
    pub args: Value,
    /// Made by a script of the agent's, which gets the result in the model's place.
    #[serde(default)]
    pub nested: bool,
}

/// What a call would do to one file.
#[derive(Debug, PartialEq, Eq)]
pub struct FileEdit {
    /// As the agent wrote it.
    pub path: String,
    pub change: FileChange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    Write(String),
    Replace {
        old: String,
        new: String,
    },
    /// Deleted, or moved from or onto.
    Displace,
}

impl FileChange {
    pub fn added_lines(&self) -> String {
        match self {
            Self::Write(new) => new.clone(),
            Self::Replace { old, new } => new.split_inclusive('\n').filter(|line| !old.contains(line.trim())).collect(),
            Self::Displace => String::new(),
        }
    }
}

impl Call {
    fn text(&self, key: &str) -> Option<&str> {
        self.args.get(key)?.as_str()
    }

    pub fn path(&self) -> Option<&str> {
        self.text("filePath").or(self.text("path"))
    }

    pub fn command(&self) -> Option<&str> {
        self.text("command").filter(|_| SHELL_TOOLS.contains(&self.tool.as_str()))
    }

    /// The file that it reads from the top.
    pub fn read(&self) -> Option<&str> {
        self.path().filter(|_| self.tool == "read" && self.args["offset"].as_u64().is_none_or(|offset| offset <= 1))
    }

    /// False for tools that only look, or that wait for the person.
    pub fn may_write(&self) -> bool {
        !["read", "grep", "glob", "webfetch", "question", approval::TOOL].contains(&self.tool.as_str())
    }

    /// Whether it takes the session to another folder, where this plugin does not see it.
    pub fn moves_session(&self) -> bool {
        self.tool == "opencode_session_move"
    }

    pub fn edits(&self) -> Vec<FileEdit> {
        let text = |key| self.text(key).unwrap_or_default().to_owned();
        let change = match self.tool.as_str() {
            "apply_patch" | "patch" => return patch_edits(&text("patchText")),
            "write" => FileChange::Write(text("content")),
            "edit" => FileChange::Replace { old: text("oldString"), new: text("newString") },
            _ => return Vec::new(),
        };
        // Each version of OpenCode reads one of these keys, and a call may hold both.
        let mut paths: Vec<&str> = ["filePath", "path"].into_iter().filter_map(|key| self.text(key)).collect();
        paths.retain(|path| !path.is_empty());
        paths.dedup();
        paths.into_iter().map(|path| FileEdit { path: path.to_owned(), change: change.clone() }).collect()
    }
}

/// With each `..` taking off the name before it, even a link's, as Node's `path.resolve` does.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}

fn patch_edits(patch: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();
    for line in patch.lines() {
        let header = line.trim_start().strip_prefix("*** ").and_then(|header| header.split_once(':'));
        let started = match header.map(|(verb, path)| (verb, path.trim().to_owned())) {
            Some(("Add File", path)) => Some((path, FileChange::Write(String::new()))),
            Some(("Update File", path)) => Some((path, FileChange::Replace { old: String::new(), new: String::new() })),
            Some(("Delete File", path)) => Some((path, FileChange::Displace)),
            Some(("Move to", path)) => {
                edits.last_mut().into_iter().for_each(|source| source.change = FileChange::Displace);
                Some((path, FileChange::Displace))
            }
            _ => None,
        };
        let push = |text: &mut String, rest: &str| text.extend([rest, "\n"]);
        match (started, edits.last_mut().map(|edit| &mut edit.change), line.split_at_checked(1)) {
            (Some((path, change)), ..) => edits.push(FileEdit { path, change }),
            (_, Some(FileChange::Write(text)), Some(("+", rest))) => push(text, rest),
            (_, Some(FileChange::Replace { old, new }), Some((sign, rest))) => {
                [(old, "- "), (new, "+ ")]
                    .into_iter()
                    .filter(|(_, signs)| signs.contains(sign))
                    .for_each(|(text, _)| push(text, rest));
            }
            _ => {}
        }
    }
    edits
}
