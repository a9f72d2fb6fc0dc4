//! Where a path in a tool's arguments leads.

use std::path::{Component, Path, PathBuf};

use crate::agent::ToolPath;

/// Where a host takes the paths in a tool's arguments to start.
pub struct PathBases<'a> {
    /// Where it was opened.
    pub directory: &'a Path,
    /// What a leading `~` stands for, where it expands that.
    pub home: Option<&'a Path>,
}

impl PathBases<'_> {
    pub fn resolve(&self, written: &str) -> ToolPath {
        let absolute = match (self.home, Path::new(written).strip_prefix("~")) {
            (Some(home), Ok(rest)) => home.join(rest),
            _ => self.directory.join(written),
        };
        let resolved = without_dots(&absolute);
        let unresolved = if absolute == resolved { None } else { Some(absolute) };
        ToolPath { written: written.to_owned(), resolved, unresolved }
    }
}

/// With each `..` taking off the name before it, even a link's, as Node's `path.resolve` does.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                plain.pop();
            }
            Component::CurDir => {}
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => plain.push(part),
        }
    }
    plain
}
