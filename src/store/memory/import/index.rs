//! A file that lists the notes beside it, such as `MEMORY.md`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::model::fields::Fields;
use crate::store::memory::import::dates::Place;
use crate::store::memory::import::notes;
use crate::store::memory::import::source::{Format, Reading, State};

/// What an index says of a file that it links to.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub label: &'a str,
    pub remark: &'a str,
}

/// Adds the files that an index's text links to, and gives its other lines.
pub(super) fn take_listed_files(reading: &mut Reading, index: &Path, text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut rest = String::new();
    for item in lines.chunk_by(|line, next| continues(line, next)) {
        let unwrapped = item.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
        if take_listed_file(reading, index, &unwrapped) {
            continue;
        }
        if !points_at_a_personal_note(index, &unwrapped) {
            rest += &(item.join("\n") + "\n");
        } else if let Some(memory) =
            reading.add(Format::ClaudeCode, Place::whole(index), &Fields::new(), &unwrapped, State::Active)
        {
            memory.is_personal = true;
        }
    }
    rest
}

fn take_listed_file(reading: &mut Reading, index: &Path, item: &str) -> bool {
    let Some((listing, target)) = listed_file(item) else { return false };
    match sibling(index, target) {
        Some(file) if reading.may_follow(index, &file) => {
            if !reading.has_read(&file) {
                notes::read_file(reading, &file, Some(listing));
            }
            return true;
        }
        Some(file) => {
            reading.note_read(&file);
            reading.warn(index, &format!("{target} may be private, so only its line was taken"));
        }
        None => reading.warn(index, &format!("{target} is not a file beside it, so only its line was taken")),
    }
    false
}

/// Whether `next` goes on with the item of the line before it, as an indented line does unless it lists a file itself.
fn continues(line: &str, next: &str) -> bool {
    !line.trim().is_empty() && next.starts_with([' ', '\t']) && !next.trim().is_empty() && listed_file(next).is_none()
}

fn points_at_a_personal_note(index: &Path, item: &str) -> bool {
    static NOTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\w%./-]+)\.md\b|\[\[([^\]|#]+)").expect("it is valid"));
    let mut names = NOTE.captures_iter(item).filter_map(|found| found.get(1).or(found.get(2)));
    names.any(|name| sibling(index, &format!("{}.md", name.as_str())).is_some_and(|file| notes::is_personal(&file)))
}

/// A list item that starts with a link to a Markdown file, and that link's target.
fn listed_file(line: &str) -> Option<(Listing<'_>, &str)> {
    let item = line.trim_start().strip_prefix(['-', '*', '+'])?.trim_start();
    let (label, rest) = item.strip_prefix('[')?.split_once("](")?;
    let (target, remark) = rest.split_once(')')?;
    let target = target.trim_matches(['<', '>']);
    if !target.to_lowercase().ends_with(".md") || target.contains("://") {
        return None;
    }
    let remark = remark.trim_start_matches([' ', '-', '–', '—', ':']).trim_end();
    Some((Listing { label, remark }, target))
}

/// A link must not bring in a file from outside the folder that was named.
fn sibling(index: &Path, target: &str) -> Option<PathBuf> {
    let index = index.canonicalize().ok()?;
    let file = index.parent()?.join(target.replace("%20", " ")).canonicalize().ok()?;
    if file.starts_with(index.parent()?) && file.is_file() && file != index { Some(file) } else { None }
}
