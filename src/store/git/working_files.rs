//! The files of the working tree that git tracks or would add. Paths are from the project's root.

use std::collections::BTreeSet;

use crate::store::git::checkout::Git;

#[derive(Default)]
pub struct WorkingFiles {
    pub present: BTreeSet<String>,
    /// Those among them that git does not track yet.
    pub untracked: Vec<String>,
    /// Those among them that a sparse checkout has left off the disk.
    pub left_out: BTreeSet<String>,
}

impl WorkingFiles {
    /// Nothing where git cannot say.
    pub fn read(git: Git<'_>) -> Option<Self> {
        git.repository()?;
        let listed =
            git.output(&["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard"])?;
        let mut files = Self::default();
        let mut deleted = Vec::new();
        for (tag, path) in listed.split('\0').filter_map(|line| line.split_once(' ')) {
            files.present.insert(path.to_owned());
            match tag {
                "R" => deleted.push(path),
                "?" => files.untracked.push(path.to_owned()),
                "S" if !git.root.join(path).exists() => files.left_out.extend([path.to_owned()]),
                _ => {}
            }
        }
        for path in deleted {
            files.present.remove(path);
        }
        Some(files)
    }
}

/// The tracked and untracked files that hold this text.
pub fn files_holding(git: Git<'_>, text: &str) -> Vec<String> {
    let options =
        ["grep", "--untracked", "--files-with-matches", "-z", "-I", "--no-full-name", "--fixed-strings", "-e"];
    let listed = git.output(&[&options[..], &[text]].concat()).unwrap_or_default();
    listed.split_terminator('\0').map(str::to_owned).collect()
}

pub fn is_ignored(git: Git<'_>, path: &str) -> bool {
    git.repository().is_some() && git.output(&["check-ignore", "--quiet", "--", path]).is_some()
}
