//! The code as it is and as it was, for one round of checks. Git is asked each question once, and only when needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::{disk, paths};
use crate::store::git::checkout::Git;
use crate::store::git::history::{History, Timeline};
use crate::store::git::moves::Moves;
use crate::store::git::working_files::{WorkingFiles, files_holding};
use crate::store::names::FOLDER;

/// A larger file is data or generated, and is not looked into.
pub const MAX_CODE_BYTES: usize = 2 << 20;

pub struct Sources<'a> {
    pub store: &'a Store,
    files: OnceCell<Option<WorkingFiles>>,
    timeline: OnceCell<Timeline>,
    moves: OnceCell<Option<Moves>>,
    other_tips: OnceCell<Vec<String>>,
}

impl<'a> Sources<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self {
            store,
            files: OnceCell::new(),
            timeline: OnceCell::new(),
            moves: OnceCell::new(),
            other_tips: OnceCell::new(),
        }
    }

    pub fn history(&self) -> History<'a> {
        History::of(self.store.git())
    }

    /// Nothing outside git.
    pub fn files(&self) -> Option<&WorkingFiles> {
        self.files.get_or_init(|| WorkingFiles::read(self.store.git())).as_ref()
    }

    pub fn timeline(&self) -> &Timeline {
        self.timeline.get_or_init(|| self.history().timeline())
    }

    pub fn other_tips(&self) -> &[String] {
        self.other_tips.get_or_init(|| self.history().other_tips())
    }

    pub fn exists(&self, path: &str) -> bool {
        paths::linked_path(self.store, path).is_some()
    }

    /// Whether a sparse checkout lacks it, so that nothing can be said of it.
    pub fn is_left_out(&self, path: &str) -> bool {
        self.files().is_some_and(|files| files.left_out.contains(path))
    }

    pub fn read(&self, path: &str) -> Option<String> {
        Some(decode(&read_code(&paths::linked_path(self.store, path)?)?))
    }

    /// Worktrees may share their memories, and not their work.
    pub fn is_in_other_worktree(&self, text: &str) -> bool {
        let holds_it = |root: &PathBuf| files_holding(Git::at(root), text).iter().any(|file| !file.starts_with(FOLDER));
        self.store.git().other_checkouts().iter().any(holds_it)
    }

    /// Whether this branch's history shows a file or folder going.
    pub fn saw_go(&self, path: &str) -> bool {
        self.later_names(path).is_some()
    }

    fn later_names(&self, path: &str) -> Option<Vec<String>> {
        self.moves.get_or_init(|| Moves::read(self.store.git())).as_ref()?.later_names(path)
    }

    /// Where a missing file or folder has gone. Git does not see a plain `mv` until it is added.
    pub fn new_name(&self, path: &str) -> Option<String> {
        if let Some(names) = self.later_names(path) {
            return names.into_iter().find(|name| self.exists(name));
        }
        let name = Path::new(path).file_name();
        let namesakes: Vec<&String> =
            self.files()?.untracked.iter().filter(|other| Path::new(other).file_name() == name).collect();
        if let [only] = namesakes[..] { Some(only.clone()) } else { None }
    }
}

/// Nothing for what is no regular file, too large, or not text.
pub fn read_code(path: &Path) -> Option<Vec<u8>> {
    if !path.is_file() || disk::size(path).ok()?? > MAX_CODE_BYTES as u64 {
        return None;
    }
    disk::read(path).ok()?.filter(|content| is_code(content))
}

pub fn is_code(content: &[u8]) -> bool {
    content.len() <= MAX_CODE_BYTES && memchr::memchr(0, content).is_none()
}
