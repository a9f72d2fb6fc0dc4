//! The files of `.meridian/` as commits have them.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    process::Stdio,
    thread,
};

use super::command;
use crate::store::{FOLDER, Store, disk::MAX_FILE_BYTES};

/// Contents by path from `.meridian/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// How git is asked for a file of a commit, from the project's root.
pub fn object_name(revision: &str, file: &str) -> String {
    format!("{revision}:./{FOLDER}/{file}")
}

impl Store {
    /// The hash of each regular file, by its path.
    pub(in crate::store) fn tree(&self, revision: &str) -> Option<BTreeMap<String, String>> {
        let folder = format!("{FOLDER}/");
        let entry = |line: &str| {
            let (details, path) = line.split_once('\t').filter(|_| line.starts_with("100"))?;
            Some((path.strip_prefix(&folder)?.to_owned(), details.rsplit(' ').next()?.to_owned()))
        };
        Some(self.git(&["ls-tree", "-r", "-z", revision, "--", &folder])?.split('\0').filter_map(entry).collect())
    }

    /// What `digest` makes of each object, which is empty where there is none. Only one is in memory at a time.
    pub(in crate::store) fn objects<T>(&self, names: &[String], digest: impl Fn(Vec<u8>) -> T) -> Option<Vec<T>> {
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

    /// Those of `files` that the commit has.
    pub(in crate::store) fn files_at(&self, revision: &str, files: &[String]) -> Option<Files> {
        let names: Vec<String> = files.iter().map(|file| object_name(revision, file)).collect();
        let contents = files.iter().cloned().zip(self.objects(&names, |content| content)?);
        Some(contents.filter(|(_, content)| !content.is_empty()).collect())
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
