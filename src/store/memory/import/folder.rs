//! A folder of notes: first what its indexes list, then whatever they leave out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::store::fs::disk;
use crate::store::git::file_dates;
use crate::store::memory::import::source::Reading;
use crate::store::memory::import::{add_document, notes};

const NOTE_ENDINGS: [&str; 5] = ["md", "markdown", "mdx", "mdc", "txt"];
const INDEXES: [&str; 3] = ["memory.md", "readme.md", "index.md"];
/// opencode-plugin-memory makes it from its `MEMORY.md`.
const DIGEST: &str = "memory_summary.md";
const MAX_NAMED: usize = 10;

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn is_note(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    !name_of(file).starts_with('.') && NOTE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The files below a folder, by what becomes of them.
#[derive(Default)]
struct Contents {
    notes: Vec<PathBuf>,
    others: Vec<PathBuf>,
    links: Vec<PathBuf>,
    ignored: Vec<PathBuf>,
}

impl Contents {
    fn add_below(&mut self, folder: &Path, ignored: &HashSet<PathBuf>) {
        for entry in disk::entries(folder) {
            let path = folder.join(&entry.name);
            if entry.name.starts_with('.') {
                continue;
            }
            if path.is_symlink() {
                self.links.push(path);
            } else if ignored.contains(&path) {
                self.ignored.push(path);
            } else if entry.is_folder {
                self.add_below(&path, ignored);
            } else if is_note(&path) {
                self.notes.push(path);
            } else {
                self.others.push(path);
            }
        }
    }
}

pub(super) fn notes_below(folder: &Path) -> Vec<PathBuf> {
    let mut contents = Contents::default();
    contents.add_below(folder, &HashSet::new());
    contents.notes
}

pub(super) fn read(reading: &mut Reading, folder: &Path) -> Result<()> {
    reading.folder = folder.to_owned();
    // Where git shares some of the notes, one that it ignores is somebody's own. The memories will be committed.
    let is_shared = reading.is_tracked_below(folder);
    let ignored = if is_shared { file_dates::ignored_in(folder) } else { HashSet::new() };
    let mut contents = Contents::default();
    contents.add_below(folder, &ignored);
    for link in contents.links.iter().filter(|link| is_note(link)) {
        reading.check(link)?;
    }

    let (indexes, plain): (Vec<&PathBuf>, Vec<&PathBuf>) =
        contents.notes.iter().partition(|file| INDEXES.contains(&name_of(file).as_str()));
    for index in indexes {
        if !reading.has_read(index)
            && let Err(error) = add_document(reading, index)
        {
            reading.warn_of_unreadable(index, &error);
        }
    }
    for file in plain {
        if name_of(file) == DIGEST && file.with_file_name("MEMORY.md").is_file() {
            reading.warn(file, "left out, because it only repeats MEMORY.md");
        } else if !reading.has_read(file) {
            notes::read_file(reading, file, None);
        }
    }
    name(reading, &contents.others, "left out, because only Markdown and text files are notes");
    name(reading, &contents.links, "left out, because a link may lead anywhere; name one by its path");
    name(reading, &contents.ignored, "left out, because what git ignores may be private; name one by its path");
    Ok(())
}

/// For an index that was named alone.
pub(super) fn name_unread(reading: &mut Reading, folder: &Path) {
    let mut beside: Vec<PathBuf> = disk::entries(folder).iter().map(|entry| folder.join(&entry.name)).collect();
    beside.retain(|file| is_note(file));
    name(reading, &beside, "left out, because the index does not list them; name the folder to take them too");
}

fn name(reading: &mut Reading, files: &[PathBuf], why: &str) {
    let is_unread = |file: &&PathBuf| !file.canonicalize().is_ok_and(|end| reading.has_read(&end));
    let unread: Vec<&PathBuf> = files.iter().filter(is_unread).collect();
    let mut names = unread.iter().take(MAX_NAMED).map(|file| reading.name(file)).collect::<Vec<_>>().join(", ");
    if unread.len() > MAX_NAMED {
        names.push_str(&format!(" and {} more", unread.len() - MAX_NAMED));
    }
    if !names.is_empty() {
        reading.warnings.push(format!("{names}: {why}"));
    }
}
