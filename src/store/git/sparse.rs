//! A project that git tracks, and that a sparse checkout leaves out. Starting one afresh there would replace it.

use std::path::Path;

use crate::error::{Error, Result};
use crate::store::git::worktrees::Repository;
use crate::store::{BACKLOG, CONFIG, FOLDER, MEMORY, Store};

impl Store {
    pub fn refuse_sparse(&self) -> Result<()> {
        match self.left_out_by_sparse_checkout() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    fn left_out_by_sparse_checkout(&self) -> Option<Error> {
        let repository = Repository::around(&self.root)?;
        if !repository.own.join("info/sparse-checkout").exists() {
            return None;
        }
        let mut arguments = vec!["ls-files".to_owned(), "-t".to_owned(), "--".to_owned()];
        let missing = [BACKLOG, MEMORY, CONFIG].into_iter().filter(|file| !self.exists(file));
        let files: Vec<String> = missing.map(|file| format!("{FOLDER}/{file}")).collect();
        if files.is_empty() {
            return None;
        }
        arguments.extend(files);
        let listed = self.git(&arguments.iter().map(String::as_str).collect::<Vec<_>>())?;
        // `S` marks a file that git skips in the worktree.
        if !listed.lines().any(|line| line.starts_with("S ")) {
            return None;
        }
        let within = self.root.strip_prefix(&repository.top).unwrap_or(Path::new(""));
        let folder = within.join(FOLDER).to_string_lossy().into_owned();
        let quoted = shlex::try_quote(&folder).unwrap_or_default();
        Some(Error::new(format!("git tracks {folder}, but this sparse checkout leaves it out")).hint(format!(
            "widen the checkout: run `git sparse-checkout add {quoted}` in {}",
            repository.top.display()
        )))
    }
}
