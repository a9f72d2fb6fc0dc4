//! The paths and names from code in a memory's text.
//!
//! A word is taken on its shape alone. It comes to matter only if the repository had it.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::memory::link::{is_id, linked_path};
use crate::model::text::pattern;

/// The key of a memory's line that lists those of its names that the repository had when it was written.
pub const CODE_NAMES: &str = "code_names";
const MAX_NAMES: usize = 60;
const NAME_BYTES: std::ops::RangeInclusive<usize> = 4..=200;

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    // Scripts without spaces stand right against a name, so their letters end one.
    let letter = r"[\w--\p{Han}--\p{Hiragana}--\p{Katakana}--\p{Hangul}--ー]";
    pattern(&format!(r"[a-z]+://\S+|(?:{letter}|[-./\\@\[\]])+"))
});
static REMOVAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) (?-u:\b) (?: remov | delet | renam | replac | dropp | mov(?:ed|ing) | no \s longer | formerly | previous
            | used \s to | old | was | instead | merged | consolidat | eliminat | migrat ) | → | ->",
    )
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// Such as `parse_config`, `maxRetries` or `--dry-run`.
    Code,
    /// Such as `auth.ts`, in any folder.
    FileName,
    /// A file or folder from the root, or the end of a file's path.
    Path,
}

impl NameKind {
    pub fn of(name: &str) -> Self {
        if name.contains('/') {
            Self::Path
        } else if name.contains('.') {
            Self::FileName
        } else {
            Self::Code
        }
    }
}

/// Each once, in the order of the text.
pub fn in_text(text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for word in WORD.find_iter(text).filter(|word| !word.as_str().contains("://")) {
        let (before, after) = (&text[..word.start()], &text[word.end()..]);
        let is_marked = (before.ends_with('`') && after.starts_with('`')) || after.starts_with("()");
        for name in in_word(&word.as_str().replace('\\', "/"), is_marked) {
            if NAME_BYTES.contains(&name.len()) && names.iter().all(|known| known != name) {
                names.push(name.to_owned());
            }
        }
        if names.len() >= MAX_NAMES {
            break;
        }
    }
    names
}

fn in_word(word: &str, is_marked: bool) -> Vec<&str> {
    let word = word.trim_start_matches(['@', '[']).trim_end_matches(['.', ']']).trim_start_matches("./");
    let mut names = Vec::new();
    if word.contains('/') {
        if is_in_project(word) {
            names.push(word);
        }
        // `getUser/setUser` is two names, where `src/user_store.py` is one.
        if has_ending(word) || word.ends_with('/') {
            return names;
        }
    } else if has_ending(word) {
        names.push(word);
    }
    let parts: Vec<&str> = word.split(['.', '/', '[', ']', '@']).collect();
    for (position, part) in parts.iter().enumerate() {
        let is_marked_name = is_marked && position + 1 == parts.len() && !word.contains('/') && !has_ending(word);
        if (is_marked_name || part.starts_with("--")) && part.contains(char::is_alphabetic) {
            names.push(part);
        } else {
            names.extend(part.split('-').filter(|piece| has_shape_of_code(piece)));
        }
    }
    names
}

fn has_ending(word: &str) -> bool {
    let ending = word.rsplit('/').next().and_then(|file| file.rsplit_once('.')).map_or("", |(_, ending)| ending);
    ending.starts_with(|mark: char| mark.is_ascii_lowercase()) && !has_shape_of_code(ending)
}

fn has_shape_of_code(word: &str) -> bool {
    let mut pairs = word.chars().zip(word.chars().skip(1));
    let is_joined = word.trim_matches('_').contains('_') && word.contains(char::is_alphabetic);
    is_joined || pairs.any(|(left, right)| left.is_lowercase() && right.is_uppercase())
}

fn is_in_project(path: &str) -> bool {
    !path.starts_with('/') && path.split('/').all(|part| !["..", ".meridian", ".git"].contains(&part))
}

/// The file or folder that a link names, unless it names something else or lies outside the code.
pub fn in_link(link: &str) -> Option<&str> {
    let (path, _) = linked_path(link);
    let is_path = !link.contains("://") && !is_id(path) && NameKind::of(path) != NameKind::Code;
    if is_path && is_in_project(path) { Some(path) } else { None }
}

/// Whether a text may name something only to say that it has just gone. It knows English alone.
pub fn speaks_of_removal(text: &str) -> bool {
    REMOVAL.is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_from_prose() {
        let text = "Call `load` or store.saveAll() in ./src/db/user_store.py:12, e.g. with --dry-run. See \
            https://example.invalid/a_b.html and .meridian/config.yaml; MAX_RETRIES is read-only, in v2.4.1.";
        assert_eq!(in_text(text), ["load", "saveAll", "src/db/user_store.py", "--dry-run", "MAX_RETRIES"]);
        assert_eq!(in_text("設定はloadConfigで読み、config.tomlに書く"), ["loadConfig", "config.toml"]);
        assert_eq!(in_text(r"Keep src\legacy\ and app/[id]/page.tsx."), ["src/legacy/", "app/[id]/page.tsx"]);
    }
}
