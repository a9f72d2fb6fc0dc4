//! Which files git tracks. Those came with a clone or a pull, so they may be anyone's.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, Mutex, PoisonError},
};

use crate::store::{cache::key_of, stamp::Stamp};

/// Paths from the one that was asked about, in lower case. The empty path is that one itself.
pub type Below = Arc<Vec<String>>;

/// Git's answers, each kept until the index changes.
#[derive(Debug, Default)]
pub struct Tracked(Mutex<HashMap<PathBuf, (u64, Below)>>);

impl Tracked {
    /// The tracked files at or below `path`, whose parent holds no link. Letter case is ignored, as some disks do.
    pub fn below(&self, path: &Path) -> Below {
        let Some(top) = path.ancestors().skip(1).find(|folder| folder.join(".git").exists()) else {
            return Below::default();
        };
        let index = index_file(top);
        let stamp = Stamp::of(&index);
        if stamp.is_absent() {
            return Below::default();
        }
        let stamp = key_of(stamp);
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((asked_at, files)) = answers.get(path)
            && *asked_at == stamp
        {
            return Arc::clone(files);
        }
        let name = path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let files = Arc::new(ask_git(top, &name).unwrap_or_else(|| search_index(&index, &name)));
        answers.insert(path.to_owned(), (stamp, Arc::clone(&files)));
        files
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.below(path).iter().any(String::is_empty)
    }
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

fn ask_git(top: &Path, name: &str) -> Option<Vec<String>> {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--", &format!(":(icase,literal){name}")]);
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
