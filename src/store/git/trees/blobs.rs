//! The contents of single files in the snapshots.

use crate::error::{Error, Result};
use crate::model::review::changes::Version;
use crate::store::git::objects::next_object;
use crate::store::git::trees::{Trees, hash_in};
use crate::store::transaction::change;

#[derive(Clone, Copy)]
pub struct Blobs<'a> {
    trees: &'a Trees,
}

impl<'a> Blobs<'a> {
    pub fn of(trees: &'a Trees) -> Self {
        Self { trees }
    }

    /// The hash and size of what each name stands for, if git has it.
    fn look_up(self, names: &[String]) -> Result<Vec<Option<(String, u64)>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // A name with a line break would count as two.
        let input: String = names.iter().map(|name| name.replace('\n', "?") + "\n").collect();
        let output = self.trees.run(&["cat-file", "--batch-check=%(objectname) %(objectsize)"], input.as_bytes())?;
        let found = |line: &str| {
            let (hash, size) = line.split_once(' ')?;
            Some((hash.to_owned(), size.parse().ok()?))
        };
        Ok(String::from_utf8_lossy(&output).lines().map(found).collect())
    }

    pub fn sizes(self, blobs: &[String]) -> Result<Vec<Option<u64>>> {
        Ok(self.look_up(blobs)?.into_iter().map(|found| found.map(|(_, size)| size)).collect())
    }

    /// The blob that a tree has at each path.
    pub fn in_tree(self, tree: &str, paths: &[&String]) -> Result<Vec<Option<String>>> {
        let names: Vec<String> =
            paths.iter().map(|path| format!("{tree}:{}", self.trees.path_from_top(path))).collect();
        Ok(self.look_up(&names)?.into_iter().map(|found| found.map(|(blob, _)| blob)).collect())
    }

    /// One that git lacks is empty.
    pub fn read_all(self, blobs: &[String]) -> Result<Vec<Vec<u8>>> {
        let input: String = blobs.iter().map(|blob| format!("{blob}\n")).collect();
        let output = self.trees.run(&["cat-file", "--batch"], input.as_bytes())?;
        let mut rest = output.as_slice();
        let contents: Option<Vec<Vec<u8>>> = blobs.iter().map(|_| next_object(&mut rest)).collect();
        contents.ok_or_else(|| Error::new("a file is too large to read"))
    }

    pub fn read(self, version: &Version) -> Result<Vec<u8>> {
        self.trees.run(&["cat-file", "blob", &version.blob], &[])
    }

    /// As a checkout would write it, with the line endings and filters of that path.
    pub fn read_for_folder(self, path: &str, version: &Version) -> Result<Vec<u8>> {
        let path = format!("--path={}", self.trees.path_from_top(path));
        self.trees.run(&["cat-file", "--filters", &path, &version.blob], &[])
    }

    /// `onto`, with the change from `from` to `to` made in it too. Nothing where the two overlap.
    pub fn replay(
        self,
        from: Option<&Version>,
        to: Option<&Version>,
        onto: Option<&Version>,
    ) -> Option<Option<Version>> {
        if from == onto || to == onto {
            return Some(to.cloned());
        }
        if from == to {
            return Some(onto.cloned());
        }
        let (from, to, onto) = (from?, to?, onto?);
        if [from, to, onto].iter().any(|version| !version.mode.is_regular()) {
            return None;
        }
        let merged = change::replay_in_text(&self.read(from).ok()?, &self.read(to).ok()?, &self.read(onto).ok()?)?;
        let blob = hash_in(&self.trees.run(&["hash-object", "-w", "--no-filters", "--stdin"], &merged).ok()?);
        Some(Some(Version { mode: if from.mode == to.mode { onto.mode } else { to.mode }, blob }))
    }
}
