//! The names of a project's files, and writing and reading whole folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const BACKLOG: &str = "task-backlog.yaml";
pub const MEMORY: &str = "memory.jsonl";
pub const ARCHIVE: &str = "memory-archive.jsonl";
pub const AUDIT: &str = "audit.jsonl";

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

/// Makes the folders that lead to it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            // Not `fs::copy`, which would keep a checkout's read-only modes.
            fs::write(copy, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// The content of each file, by its path from `folder`.
pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            for (file, content) in files_under(&entry.path()) {
                files.insert(name.join(file), content);
            }
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}
