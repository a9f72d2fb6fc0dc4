//! What git knows of files that are no longer where they were.

use std::{
    collections::HashMap,
    process::{Command, Stdio},
};

use super::Store;

/// How far back to look, among the commits that renamed or deleted something.
const MAX_COMMITS: &str = "--max-count=1000";

/// For each old path from the project's root, its next name, or nothing where it was deleted.
pub struct Moves(HashMap<String, Option<String>>);

impl Moves {
    /// The names that a file went on to have, or nothing if git never saw it go.
    pub fn later_names(&self, path: &str) -> Option<Vec<&str>> {
        let first = self.0.get(path)?.as_deref();
        // A file that was renamed back and forth would go round for ever.
        Some(std::iter::successors(first, |name| self.0.get(*name)?.as_deref()).take(self.0.len()).collect())
    }
}

impl Store {
    /// Nothing where there is no git, no repository or no commit.
    pub fn moves(&self) -> Option<Moves> {
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.args(["--no-optional-locks", "-c", "log.showSignature=false"]).args(arguments);
            command.args(["--find-renames", "--diff-filter=RD", "--name-status", "--relative", "-z", "--"]);
            let output = command.current_dir(&self.root).stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
            output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let newest_first = git(&["diff", "HEAD"])? + &git(&["log", "--format=", MAX_COMMITS])?;
        let (mut fields, mut moves) = (newest_first.split('\0'), HashMap::new());
        while let Some((status, old)) = fields.next().zip(fields.next()) {
            let new = status.trim_start().starts_with('R').then(|| fields.next()).flatten();
            moves.entry(old.to_owned()).or_insert(new.map(str::to_owned));
        }
        Some(Moves(moves))
    }
}
