//! What git knows of files that are no longer where they were.

use std::collections::BTreeMap;

use crate::store::Store;

/// How far back to look, among the commits that renamed or deleted something.
const MAX_COMMITS: &str = "--max-count=1000";

/// For each old path from the project's root, its next name, or nothing where it was deleted.
#[derive(Default)]
pub struct Moves(BTreeMap<String, Option<String>>);

impl Moves {
    /// The names that a file or folder went on to have, or nothing if git never saw it go.
    pub fn later_names(&self, path: &str) -> Option<Vec<String>> {
        if self.0.contains_key(path) {
            return Some(self.of_file(path).map(str::to_owned).collect());
        }
        let (folder, slash) = (format!("{}/", path.trim_end_matches('/')), if path.ends_with('/') { "/" } else { "" });
        let mut inside =
            self.0.keys().filter_map(|old| Some((old, format!("/{}", old.strip_prefix(&folder)?)))).peekable();
        inside.peek()?;
        Some(
            inside
                .flat_map(|(old, rest)| {
                    self.of_file(old).filter_map(move |new| Some(format!("{}{slash}", new.strip_suffix(&rest)?)))
                })
                .collect(),
        )
    }

    /// A file that was renamed back and forth would go round for ever.
    fn of_file(&self, path: &str) -> impl Iterator<Item = &str> {
        let next = |name: &str| self.0.get(name)?.as_deref();
        std::iter::successors(next(path), move |name| next(name)).take(self.0.len())
    }
}

impl Store {
    /// Nothing where there is no git, no repository or no commit. Where git fails, it knows of no file.
    pub fn moves(&self) -> Option<Moves> {
        if self.revision("HEAD").is_none() {
            return self.git_failure().map(|_| Moves::default());
        }
        if let Some(moves) = self.find_moves("--find-renames") {
            return Some(moves);
        }
        // A partial clone lacks old contents, so it can match only files that moved unchanged. What looks
        // deleted there may have moved too.
        let exact = self.find_moves("--find-renames=100%").unwrap_or_default();
        let mut certain = Moves::default();
        for old in exact.0.keys() {
            if let Some(new) = exact.of_file(old).find(|name| self.root.join(name).exists()) {
                certain.0.insert(old.clone(), Some(new.to_owned()));
            }
        }
        Some(certain)
    }

    fn find_moves(&self, likeness: &str) -> Option<Moves> {
        let git = |arguments: &[&str]| {
            self.git(&[arguments, &[likeness, "--name-status", "--relative", "-z", "--"]].concat())
        };
        // A deletion that is not committed may be one half of a move.
        let newest_first =
            git(&["diff", "HEAD", "--diff-filter=R"])? + &git(&["log", "--format=", "--diff-filter=RD", MAX_COMMITS])?;
        let (mut fields, mut moves) = (newest_first.split('\0'), BTreeMap::new());
        while let Some((status, old)) = fields.next().zip(fields.next()) {
            let new = status.trim_start().starts_with('R').then(|| fields.next()).flatten();
            moves.entry(old.to_owned()).or_insert(new.map(str::to_owned));
        }
        Some(Moves(moves))
    }
}
