//! Snapshots of the working tree, as git trees that only Meridian knows of.
//!
//! Git runs with an index and a folder of objects that lie in `.state/`, and reads the repository's own objects through
//! those. So the user's ignore rules and filters apply, and nothing in their git folder is written.

mod blobs;
mod comparing;
mod submodules;
mod sweeping;
mod taking;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Error, Result};
use crate::store::fs::disk;
use crate::store::git::checkout::Git;
use crate::store::git::process;
pub use crate::store::git::trees::blobs::Blobs;
pub use crate::store::git::trees::comparing::{Comparison, Difference, differences};
pub use crate::store::git::trees::sweeping::{keep_copies, pack, sweep, unpack};
pub use crate::store::git::trees::taking::{Taken, ignored_files, take};
use crate::store::names::FOLDER;

const SETTINGS: [&str; 9] = [
    "core.hooksPath=/dev/null",
    // A split index keeps its other half in the git folder.
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.ignoreStat=false",
    "core.quotePath=false",
    "index.skipHash=true",
    "gc.auto=0",
    // Together these spare reading each folder again, which pays for writing the tree.
    "core.untrackedCache=true",
    "status.showUntrackedFiles=all",
];

pub struct Trees {
    top: PathBuf,
    /// The names of the folders from `top` to the project's root.
    prefix: Vec<String>,
    git_folder: PathBuf,
    objects: PathBuf,
    index: PathBuf,
}

impl Trees {
    /// `folder` holds the snapshots, and `name` tells this worktree's index from others.
    pub fn open(git: Git<'_>, folder: &Path, name: &str) -> Result<Self> {
        let repository = git.repository().ok_or_else(|| Error::new("the git repository is gone"))?;
        let objects = folder.join("objects");
        let alternates = objects.join("info/alternates");
        let borrowed = format!("{}\n", repository.common.join("objects").display());
        if fs::read(&alternates).ok().as_deref() != Some(borrowed.as_bytes()) {
            disk::replace_quickly(&alternates, borrowed.as_bytes())?;
        }
        let below_top = git.root.strip_prefix(&repository.top).unwrap_or(Path::new(""));
        Ok(Self {
            prefix: below_top.iter().map(|name| name.to_string_lossy().into_owned()).collect(),
            top: repository.top,
            git_folder: repository.git_folder,
            objects,
            index: folder.join(format!("{name}.index")),
        })
    }

    fn command(&self, index: &Path) -> Command {
        let mut git = process::command_that_writes(&self.top);
        for setting in SETTINGS {
            git.args(["-c", setting]);
        }
        git.env("GIT_INDEX_FILE", index).env("GIT_OBJECT_DIRECTORY", &self.objects).env("GIT_LITERAL_PATHSPECS", "1");
        git
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        process::run(self.command(&self.index).args(arguments), input)
    }

    /// Git names a file from the repository's top, and Meridian from the project's root.
    fn path_from_root(&self, from_top: &[u8]) -> String {
        let from_top = String::from_utf8_lossy(from_top);
        let parts: Vec<&str> = from_top.split('/').collect();
        let shared = self.prefix.iter().zip(&parts).take_while(|(folder, part)| folder == *part).count();
        "../".repeat(self.prefix.len() - shared) + &parts[shared..].join("/")
    }

    fn path_from_top(&self, from_root: &str) -> String {
        let mut parts: Vec<&str> = self.prefix.iter().map(String::as_str).collect();
        for part in from_root.split('/') {
            if part == ".." {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        parts.join("/")
    }
}

/// The records of an output that ends each in a zero byte.
fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|&byte| byte == 0).map(|record| record.strip_suffix(&[0]).unwrap_or(record))
}

fn hash_in(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim().to_owned()
}

fn is_ours(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/').any(|part| part == FOLDER.as_bytes())
}
