//! Reading the snapshots that a host keeps of the working tree, in a git repository of its own. Nothing is written there.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::text::{decode, one_line};
use crate::store::format::blob::Blob;
use crate::store::git::process::command;
use crate::store::names::FOLDER;

/// How git names a repository's index where it takes a tree.
const INDEX: &str = ":0";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostSnapshot {
    pub repository: PathBuf,
    pub work_tree: PathBuf,
    pub tree: String,
}

/// Each takes the project's root.
impl HostSnapshot {
    /// Another tree of the same repository. Without one, what the host last saw.
    pub fn beside(&self, tree: Option<&str>) -> Self {
        Self { tree: tree.unwrap_or(INDEX).to_owned(), ..self.clone() }
    }

    pub fn exists(&self, root: &Path) -> bool {
        self.tree == INDEX || self.run(root, &["cat-file", "-e", "--end-of-options", &self.tree]).is_ok()
    }

    /// A file of `.meridian/`, or nothing if the snapshot lacks it.
    pub fn read(&self, root: &Path, file: &str) -> Result<Option<Blob>> {
        let name = format!("{}:./{FOLDER}/{file}", self.tree);
        let found = self.output(root, &["rev-parse", "--quiet", "--verify", "--end-of-options", &name])?;
        // A tree that is gone answers as a file that it lacks does.
        if found.status.code() == Some(1) && self.exists(root) {
            return Ok(None);
        }
        let hash = decode(&stdout_of(found)?);
        let content = self.run(root, &["cat-file", "--filters", &format!("--path={FOLDER}/{file}"), hash.trim()])?;
        Ok(Some(content.into()))
    }

    /// The files of `.meridian/` that are no longer as the snapshot has them.
    pub fn changed_files(&self, root: &Path) -> Result<Vec<String>> {
        // `--name-only` would also list each file whose time alone has changed.
        let arguments = [
            "diff-index",
            "--numstat",
            "--no-renames",
            "--relative",
            "-z",
            "--end-of-options",
            &self.tree,
            "--",
            FOLDER,
        ];
        let mut files = Vec::new();
        for line in decode(&self.run(root, &arguments)?).split_terminator('\0') {
            if let Some((_, file)) = line.split_once(&format!("\t{FOLDER}/")) {
                files.push(file.to_owned());
            }
        }
        Ok(files)
    }

    fn run(&self, root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
        stdout_of(self.output(root, arguments)?)
    }

    fn output(&self, root: &Path, arguments: &[&str]) -> Result<Output> {
        let mut git = command(root);
        git.env("GIT_DIR", &self.repository).env("GIT_WORK_TREE", &self.work_tree);
        git.args(arguments)
            .stderr(Stdio::piped())
            .output()
            .map_err(|error| Error::new(format!("cannot run git: {error}")))
    }
}

fn stdout_of(output: Output) -> Result<Vec<u8>> {
    if !output.status.success() {
        return Err(Error::new(format!("git cannot read the snapshot: {}", one_line(&decode(&output.stderr)))));
    }
    Ok(output.stdout)
}
