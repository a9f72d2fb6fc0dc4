//! Which files git tracks, and which it ignores. The former came with a clone or a pull, so they may be anyone's.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::git::repository::Repository;

/// Paths from the one that was asked about, in lower case. The empty path is that one itself.
pub type Below = Arc<Vec<String>>;

/// Git's answers, each kept until the index changes.
#[derive(Debug, Default)]
pub struct Tracked {
    below: Mutex<HashMap<PathBuf, Answer<Below>>>,
    /// These also go when a `.gitignore` above the file changes.
    ignored: Mutex<HashMap<PathBuf, Answer<bool>>>,
}

#[derive(Debug)]
struct Answer<T> {
    /// Of the files that it depends on.
    stamp: u64,
    value: T,
}

impl Tracked {
    /// The tracked files at or below `path`, whose parent holds no link. Letter case is ignored, as some disks do.
    pub fn below(&self, path: &Path) -> Below {
        let Some(top) = top_of(path) else {
            return Below::default();
        };
        let index = index_file(top);
        let stamp = Stamp::of(&index);
        if stamp.is_absent() {
            return Below::default();
        }
        let stamp = cache_key(stamp);
        let mut answers = self.below.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers.get(path)
            && answer.stamp == stamp
        {
            return Arc::clone(&answer.value);
        }
        let name = name_from(top, path);
        let files = Arc::new(ask_git(top, &[], &name).unwrap_or_else(|| search_index(&index, &name)));
        answers.insert(path.to_owned(), Answer { stamp, value: Arc::clone(&files) });
        files
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.below(path).iter().any(String::is_empty)
    }

    /// For a file whose path holds no link. Where git cannot be asked, whatever it does not track counts.
    pub(super) fn is_ignored(&self, path: &Path) -> bool {
        let Some(top) = top_of(path) else { return false };
        let mut inputs = vec![index_file(top), top.join(".git/info/exclude")];
        for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
            inputs.push(folder.join(".gitignore"));
        }
        let stamp = cache_key(inputs.iter().map(|file| Stamp::of(file)).collect::<Vec<_>>());
        let mut answers = self.ignored.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers.get(path)
            && answer.stamp == stamp
        {
            return answer.value;
        }
        let is_ignored = match ask_git(top, &["--others", "--ignored", "--exclude-standard"], &name_from(top, path)) {
            Some(files) => !files.is_empty(),
            None => !self.contains(path),
        };
        answers.insert(path.to_owned(), Answer { stamp, value: is_ignored });
        is_ignored
    }
}

fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|folder| Repository::begins_at(folder))
}

fn name_from(top: &Path, path: &Path) -> String {
    path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// In a linked worktree or a submodule, `.git` is a file that names git's folder.
fn index_file(top: &Path) -> PathBuf {
    let git = top.join(".git");
    if git.is_dir() {
        return git.join("index");
    }
    let pointer = fs::read_to_string(&git).unwrap_or_default();
    top.join(pointer.trim_start_matches("gitdir:").trim()).join("index")
}

fn ask_git(top: &Path, options: &[&str], name: &str) -> Option<Vec<String>> {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z"])
        .args(options)
        .args(["--", &format!(":(icase,literal){name}")]);
    // Inside a hook these describe the command that runs it.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS"] {
        git.env_remove(variable);
    }
    let output = git.env("GIT_NO_LAZY_FETCH", "1").current_dir(top).stdin(Stdio::null()).output().ok()?;
    if !output.status.success() {
        return None;
    }
    let listed = String::from_utf8_lossy(&output.stdout).to_ascii_lowercase();
    let below = listed.split_terminator('\0').filter_map(|file| file.get(name.len()..));
    Some(below.map(|rest| rest.trim_start_matches('/').to_owned()).collect())
}

/// Where git is missing or refuses the repository, a path that its index mentions counts as tracked as a whole.
fn search_index(index: &Path, name: &str) -> Vec<String> {
    let bytes = fs::read(index).unwrap_or_default().to_ascii_lowercase();
    match memchr::memmem::find(&bytes, name.to_ascii_lowercase().as_bytes()) {
        Some(_) => vec![String::new()],
        None => Vec::new(),
    }
}
