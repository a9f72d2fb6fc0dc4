//! The same project in the repository's other git worktrees, whose uncommitted ids are taken too.

use std::path::{Path, PathBuf};

use super::{Store, disk};

impl Store {
    pub fn other_worktrees(&self) -> Vec<Self> {
        let Some(top) = self.root.ancestors().find(|folder| folder.join(".git").exists()) else { return Vec::new() };
        let own = pointer(&top.join(".git")).unwrap_or_else(|| top.join(".git"));
        let common = pointer(&own.join("commondir")).unwrap_or(own);
        let linked = disk::list(&common.join("worktrees")).into_iter();
        let linked = linked.filter_map(|(name, _)| pointer(&common.join("worktrees").join(name).join("gitdir")));
        let within = self.root.strip_prefix(top).unwrap_or(Path::new(""));
        linked
            .chain([common.clone()])
            .filter(|git| git.ends_with(".git"))
            .filter_map(|git| Some(Self::at(&git.parent().filter(|other| *other != top)?.join(within))))
            .filter(Self::is_project)
            .collect()
    }
}

/// The path that one of git's one-line files names.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = String::from_utf8(disk::read(file).ok()??).ok()?;
    file.parent()?.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
}
