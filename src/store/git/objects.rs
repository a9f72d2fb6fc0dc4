//! The files of `.meridian/` as commits have them.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;

use crate::error::{Error, Result};
use crate::store::fs::disk::MAX_FILE_BYTES;
use crate::store::git::{command, command_that_may_fetch, run};
use crate::store::{FOLDER, Store};

/// Contents by path from `.meridian/`.
pub type Files = BTreeMap<String, Vec<u8>>;
/// The hash of each regular file, by its path from `.meridian/`.
pub type Tree = BTreeMap<String, String>;

/// How git is asked for a file of a commit, from the project's root.
pub fn object_name(revision: &str, file: &str) -> String {
    format!("{revision}:./{FOLDER}/{file}")
}

impl Store {
    pub fn tree(&self, revision: &str) -> Result<Tree> {
        let folder = format!("{FOLDER}/");
        let listed =
            run(command_that_may_fetch(&self.root).args(["ls-tree", "-r", "-z", revision, "--", &folder]), &[])?;
        let entry = |line: &str| {
            let (details, path) = line.strip_prefix("100")?.split_once('\t')?;
            Some((path.strip_prefix(&folder)?.to_owned(), details.rsplit(' ').next()?.to_owned()))
        };
        Ok(String::from_utf8_lossy(&listed).split('\0').filter_map(entry).collect())
    }

    /// Every file of the tree, or an error: a repair must not take a missing one for an empty one.
    pub fn contents(&self, tree: &Tree) -> Result<Files> {
        let hashes: String = tree.values().map(|hash| format!("{hash}\n")).collect();
        let output = run(command_that_may_fetch(&self.root).args(["cat-file", "--batch"]), hashes.as_bytes())?;
        let (mut rest, mut files) = (output.as_slice(), Files::new());
        for (file, hash) in tree {
            let is_there = rest.starts_with(format!("{hash} blob ").as_bytes());
            match next_object(&mut rest) {
                Some(content) if is_there => files.insert(file.clone(), content),
                _ => {
                    return Err(Error::new(format!("git cannot give one side's {FOLDER}/{file}"))
                        .hint("resolve the conflicts in an editor"));
                }
            };
        }
        Ok(files)
    }

    /// The untracked files below a folder that the latest stash holds.
    pub fn stashed_files(&self, folder: &str) -> Result<Files> {
        let Some(commit) = self.revision("refs/stash^3") else { return Ok(Files::new()) };
        let mut tree = self.tree(&commit)?;
        tree.retain(|file, _| Path::new(file).starts_with(folder));
        self.contents(&tree)
    }

    /// What `digest` makes of each object, which is empty where there is none. Only one is in memory at a time.
    pub fn objects<T>(&self, names: &[String], digest: impl Fn(Vec<u8>) -> T) -> Option<Vec<T>> {
        let mut git = command(&self.root);
        let mut child = git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take())?;
        let digests = thread::scope(|scope| {
            scope.spawn(move || names.iter().try_for_each(|name| writeln!(input, "{name}")));
            let mut output = BufReader::new(output);
            names.iter().map(|_| next_object(&mut output).map(&digest)).collect()
        });
        child.wait().ok().and(digests)
    }
}

fn next_object(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut header, mut content) = (String::new(), Vec::new());
    output.read_line(&mut header).ok().filter(|length| *length > 0)?;
    if let Ok(size) = header.trim_end().rsplit(' ').next()?.parse::<u64>() {
        output.take(Some(size + 1).filter(|_| size <= MAX_FILE_BYTES)?).read_to_end(&mut content).ok()?;
        content.pop();
    }
    Some(content)
}
