//! What git knows of files that are no longer where they were.

use std::collections::BTreeMap;

use crate::store::git::checkout::Git;

/// How far back to look, among the commits that renamed or deleted something.
const MAX_COMMITS: &str = "--max-count=1000";

/// For each old path from the project's root, its next name, or nothing where it was deleted.
#[derive(Default)]
pub struct Moves(BTreeMap<String, Option<String>>);

impl Moves {
    /// Nothing where there is no git, no repository or no commit. Where git fails, it knows of no file.
    pub fn read(git: Git<'_>) -> Option<Self> {
        if git.revision("HEAD").is_none() {
            return if git.failure().is_some() { Some(Self::default()) } else { None };
        }
        if let Some(moves) = Self::find(git, "--find-renames") {
            return Some(moves);
        }
        // A partial clone lacks old contents, so it can match only files that moved unchanged. What looks
        // deleted there may have moved too.
        let exact = Self::find(git, "--find-renames=100%").unwrap_or_default();
        let mut certain = Self::default();
        for old in exact.0.keys() {
            if let Some(new) = exact.of_file(old).find(|name| git.root.join(name).exists()) {
                certain.0.insert(old.clone(), Some(new.to_owned()));
            }
        }
        Some(certain)
    }

    fn find(git: Git<'_>, likeness: &str) -> Option<Self> {
        let list = |arguments: &[&str]| {
            git.output(&[arguments, &[likeness, "--name-status", "--relative", "-z", "--"]].concat())
        };
        // A deletion that is not committed may be one half of a move.
        let uncommitted = list(&["diff", "HEAD", "--diff-filter=R"])?;
        let newest_first = uncommitted + &list(&["log", "--format=", "--diff-filter=RD", MAX_COMMITS])?;
        let mut fields = newest_first.split('\0');
        let mut moves = BTreeMap::new();
        while let Some(status) = fields.next()
            && let Some(old) = fields.next()
        {
            let new = if status.trim_start().starts_with('R') { fields.next() } else { None };
            moves.entry(old.to_owned()).or_insert(new.map(str::to_owned));
        }
        Some(Self(moves))
    }

    /// The names that a file or folder went on to have, or nothing if git never saw it go.
    pub fn later_names(&self, path: &str) -> Option<Vec<String>> {
        if self.0.contains_key(path) {
            return Some(self.of_file(path).map(str::to_owned).collect());
        }
        let folder = format!("{}/", path.trim_end_matches('/'));
        let slash = if path.ends_with('/') { "/" } else { "" };
        let mut is_known = false;
        let mut names = Vec::new();
        for old in self.0.keys() {
            let Some(within) = old.strip_prefix(&folder) else { continue };
            is_known = true;
            for new in self.of_file(old) {
                if let Some(new_folder) = new.strip_suffix(&format!("/{within}")) {
                    names.push(format!("{new_folder}{slash}"));
                }
            }
        }
        if is_known { Some(names) } else { None }
    }

    /// A file that was renamed back and forth would go round for ever.
    fn of_file(&self, path: &str) -> impl Iterator<Item = &str> {
        let next = |name: &str| self.0.get(name)?.as_deref();
        std::iter::successors(next(path), move |name| next(name)).take(self.0.len())
    }
}
