//! The files of `.meridian/` as commits have them.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;

use crate::error::{Error, Result};
use crate::store::fs::disk::MAX_FILE_BYTES;
use crate::store::git::checkout::Git;
use crate::store::git::process;
use crate::store::names::FOLDER;

/// The hash of each regular file, by its path from `.meridian/`.
pub type Tree = BTreeMap<String, String>;

/// How git is asked for a file of a commit, from the project's root.
pub fn object_name(revision: &str, file: &str) -> String {
    format!("{revision}:./{FOLDER}/{file}")
}

/// Contents by path from `.meridian/`.
pub type Contents = BTreeMap<String, Vec<u8>>;

pub fn tree(git: Git<'_>, revision: &str) -> Result<Tree> {
    let folder = format!("{FOLDER}/");
    let mut command = process::command_that_may_fetch(git.root);
    let listed = process::run(command.args(["ls-tree", "-r", "-z", revision, "--", &folder]), &[])?;
    let mut tree = Tree::new();
    for line in String::from_utf8_lossy(&listed).split('\0') {
        // The mode of a regular file starts so.
        if line.starts_with("100")
            && let Some((details, path)) = line.split_once('\t')
            && let Some((_, hash)) = details.rsplit_once(' ')
            && let Some(file) = path.strip_prefix(&folder)
        {
            tree.insert(file.to_owned(), hash.to_owned());
        }
    }
    Ok(tree)
}

/// Every file of the tree, or an error: a repair must not take a missing one for an empty one.
pub fn contents(git: Git<'_>, tree: &Tree) -> Result<Contents> {
    let hashes: String = tree.values().map(|hash| format!("{hash}\n")).collect();
    let mut command = process::command_that_may_fetch(git.root);
    let output = process::run(command.args(["cat-file", "--batch"]), hashes.as_bytes())?;
    let mut rest = output.as_slice();
    let mut files = Contents::new();
    for (file, hash) in tree {
        let is_there = rest.starts_with(format!("{hash} blob ").as_bytes());
        let content = if is_there { next_object(&mut rest) } else { None };
        let Some(content) = content else {
            return Err(Error::new(format!("git cannot give one side's {FOLDER}/{file}"))
                .hint("resolve the conflicts in an editor"));
        };
        files.insert(file.clone(), content);
    }
    Ok(files)
}

/// The untracked files below a folder that the latest stash holds.
pub fn stashed_files(git: Git<'_>, folder: &str) -> Result<Contents> {
    let Some(commit) = git.revision("refs/stash^3") else { return Ok(Contents::new()) };
    let mut stashed = tree(git, &commit)?;
    stashed.retain(|file, _| Path::new(file).starts_with(folder));
    contents(git, &stashed)
}

/// What `digest` makes of each object, which is empty where there is none. Only one is in memory at a time.
pub fn digests<T>(git: Git<'_>, names: &[String], digest: impl Fn(Vec<u8>) -> T) -> Option<Vec<T>> {
    let mut command = process::command(git.root);
    let mut child = command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    let mut input = child.stdin.take()?;
    let output = child.stdout.take()?;
    let digests = thread::scope(|scope| {
        scope.spawn(move || {
            for name in names {
                if writeln!(input, "{name}").is_err() {
                    break;
                }
            }
        });
        let mut output = BufReader::new(output);
        let mut digests = Vec::new();
        for _ in names {
            digests.push(digest(next_object(&mut output)?));
        }
        Some(digests)
    });
    child.wait().ok()?;
    digests
}

pub(super) fn next_object(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut header = String::new();
    if output.read_line(&mut header).ok()? == 0 {
        return None;
    }
    let mut content = Vec::new();
    if let Ok(size) = header.trim_end().rsplit(' ').next()?.parse::<u64>() {
        if size > MAX_FILE_BYTES {
            return None;
        }
        // A line ending follows the content.
        output.take(size + 1).read_to_end(&mut content).ok()?;
        content.pop();
    }
    Some(content)
}
