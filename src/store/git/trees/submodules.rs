//! Making a change inside a submodule show in a snapshot, which holds only one hash for all of it.

use crate::error::Result;
use crate::store::fs::stamp::changed_at;
use crate::store::git::checkout::Git;
use crate::store::git::process;
use crate::store::git::trees::taking::as_path;
use crate::store::git::trees::{Trees, hash_in, records};

/// One with uncommitted changes gets a hash that stands for those, in place of its commit's.
pub(super) fn mark_changed(trees: &Trees) -> Result<()> {
    if !trees.top.join(".gitmodules").is_file() {
        return Ok(());
    }
    let listing = ["config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"];
    let listed = Git::at(&trees.top).output(&listing).unwrap_or_default();
    for (_, path) in listed.split('\0').filter_map(|setting| setting.split_once('\n')) {
        let folder = trees.top.join(path);
        if path.split('/').any(|part| matches!(part, "" | "..")) || !folder.join(".git").exists() {
            continue;
        }
        let status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let Ok(changed) = process::run(process::command(&folder).args(status), &[]) else { continue };
        if changed.is_empty() {
            continue;
        }
        let mut state = Git::at(&folder).revision("HEAD").unwrap_or_default();
        for record in records(&changed) {
            let file = folder.join(as_path(record.get(3..).unwrap_or_default()));
            state += &format!("{file:?} {:?}\n", changed_at(&file));
        }
        let hash = hash_in(&trees.run(&["hash-object", "--stdin"], state.as_bytes())?);
        // Without `--add`, a path that is no submodule any more is refused, and stays as it is.
        trees.run(&["update-index", "--cacheinfo", &format!("160000,{hash},{path}")], &[]).ok();
    }
    Ok(())
}
