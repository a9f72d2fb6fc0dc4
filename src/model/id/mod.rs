//! Ids such as `TASK-001`, `TASK-024b` and `mem-0001-x7k3`, and finding one from what a person typed.

mod types;

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub use crate::model::id::types::{EntryId, MemoryId, MemoryRef, TaskId, TaskRef};

pub const TASK_PREFIX: &str = "task";
pub const MEMORY_PREFIX: &str = "mem";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Parts {
    pub prefix: String,
    pub number: u64,
    pub suffix: String,
}

/// [`parts`] as they are written.
pub fn split(id: &str) -> Option<(&str, u64, &str)> {
    let id = id.trim().trim_start_matches('#');
    let (prefix, rest) = id.split_at(id.bytes().position(|byte| byte.is_ascii_digit())?);
    let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some((prefix.trim_end_matches(['-', '_', ' ']), u64::from(digits.parse::<u32>().ok()?), suffix))
}

pub fn number(id: &str) -> Option<u64> {
    split(id).map(|(_, number, _)| number)
}

pub fn parts(id: &str) -> Option<Parts> {
    split(id).map(|(prefix, number, suffix)| Parts {
        prefix: prefix.to_lowercase(),
        number,
        suffix: suffix.to_lowercase(),
    })
}

/// Whether `text` is a whole id of this family, and so no path or sentence.
pub fn has_prefix(text: &str, prefix: &str) -> bool {
    is_file_name(text)
        && !text.contains([' ', '.'])
        && split(text).is_some_and(|(written, ..)| written.eq_ignore_ascii_case(prefix))
}

/// Whether the id can name a folder on every system without leaving `tasks/`.
pub fn is_file_name(id: &str) -> bool {
    let allowed = |character: char| character.is_alphanumeric() || "-_. ".contains(character);
    !id.is_empty() && id.len() <= 100 && !id.starts_with('.') && id.chars().all(allowed)
}

pub fn highest<'a>(ids: impl IntoIterator<Item = &'a str>, prefix: &str) -> u64 {
    let family = ids.into_iter().filter_map(split).filter(|(written, ..)| written.eq_ignore_ascii_case(prefix));
    family.map(|(_, number, _)| number).max().unwrap_or(0)
}

pub fn task(number: u64) -> String {
    format!("TASK-{number:03}")
}

pub fn memory(number: u64) -> String {
    format!("mem-{number:04}")
}

/// The id with an ending drawn from `seed`, such as `TASK-014-x7k3`, so that no other clone gives it to something else.
pub fn with_seeded_suffix(id: &str, seed: u64) -> String {
    // No vowels, so that it spells nothing, and none of the characters that look alike.
    const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
    const LETTERS_AND_DIGITS: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
    let mut dice = fastrand::Rng::with_seed(seed);
    loop {
        let mut suffix = String::new();
        // A letter comes first, so that `TASK-014-2345` never reads as a range or a date.
        for alphabet in [LETTERS, LETTERS_AND_DIGITS, LETTERS_AND_DIGITS, LETTERS_AND_DIGITS] {
            suffix.push(char::from(alphabet[dice.usize(..alphabet.len())]));
        }
        if is_random_suffix(&suffix) {
            return format!("{id}-{suffix}");
        }
    }
}

/// A digit and no vowel tell `x7k3` from a word that a person added, as in the branch `TASK-014-http`.
pub fn is_random_suffix(word: &str) -> bool {
    word.len() == 4
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() && !b"aeiouAEIOU".contains(&byte))
        && word.starts_with(char::is_alphabetic)
        && word.contains(char::is_numeric)
}

/// `TASK-014` for `TASK-014-x7k3`. Nothing for an id that has no random suffix.
pub fn without_random_suffix(id: &str) -> Option<&str> {
    let (plain, suffix) = id.rsplit_once('-')?;
    let ends_in_its_number = split(plain).is_some_and(|(.., rest)| rest.is_empty());
    (ends_in_its_number && is_random_suffix(suffix)).then_some(plain)
}

/// One of Meridian's own sentences, with each id in it as `shown` gives it. Paths stay whole.
pub fn replace_in<'a>(text: &'a str, shown: impl Fn(&str) -> &str) -> Cow<'a, str> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)/?\b(?:TASK|mem)-[\w-]+(?:/|\.\w)?").expect("it is valid"));
    WORD.replace_all(text, |found: &Captures<'_>| shown(&found[0]).to_owned())
}

/// The id without its usual prefix, for narrow rows.
pub fn short(id: &str) -> &str {
    match id.split_once('-') {
        Some((prefix, rest)) if [TASK_PREFIX, MEMORY_PREFIX].iter().any(|usual| usual.eq_ignore_ascii_case(prefix)) => {
            rest
        }
        _ => id,
    }
}

/// A number for each that is the same in the next reading. Those that share an id go by their position too.
pub fn identities<'a>(ids: impl Iterator<Item = &'a str>, is_shared: impl Fn(usize) -> bool) -> Vec<u64> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    ids.enumerate().map(|(position, id)| hasher.hash_one((id, is_shared(position).then_some(position)))).collect()
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Listing {
    number: Option<u64>,
    lower_case: String,
    position: usize,
}

/// Positions by id. It takes any letter case, `12` for `TASK-012`, and `TASK-012` for `TASK-012-x7k3`.
#[derive(Debug, Default)]
pub struct Directory {
    prefix: &'static str,
    /// Sorted. Ids mostly come in order, which makes this quicker to build than a map.
    listings: Vec<Listing>,
    /// The sorted positions of those whose id another has too.
    shared: Vec<usize>,
    /// Whether a random suffix is all that tells two of them apart.
    pub needs_suffixes: bool,
}

impl Directory {
    pub fn new<'a>(prefix: &'static str, ids: impl IntoIterator<Item = (usize, &'a str)>) -> Self {
        let listing =
            |(position, id): (usize, &str)| Listing { number: number(id), lower_case: id.to_lowercase(), position };
        let mut listings: Vec<Listing> = ids.into_iter().map(listing).collect();
        listings.sort();
        let namesakes = listings.chunk_by(|left, right| left.lower_case == right.lower_case);
        let mut shared: Vec<usize> =
            namesakes.filter(|group| group.len() > 1).flatten().map(|listing| listing.position).collect();
        shared.sort_unstable();
        let needs_suffixes = listings
            .windows(2)
            .any(|pair| pair[0].number == pair[1].number && without_random_suffix(&pair[1].lower_case).is_some());
        Self { prefix, listings, shared, needs_suffixes }
    }

    pub fn is_shared(&self, position: usize) -> bool {
        self.shared.binary_search(&position).is_ok()
    }

    /// Every position that the text could mean, in order. An id that is written in full means nothing else.
    pub fn find(&self, typed: &str) -> Vec<usize> {
        let exact = self.find_exact(typed);
        if exact.is_empty() { self.find_by_number(typed) } else { exact }
    }

    /// Those whose id is this text, in any letter case.
    pub fn find_exact(&self, typed: &str) -> Vec<usize> {
        let typed = typed.trim().to_lowercase();
        let wanted = (number(&typed), &typed);
        let from = &self.listings[self.listings.partition_point(|it| (it.number, &it.lower_case) < wanted)..];
        from.iter().take_while(|listing| listing.lower_case == typed).map(|listing| listing.position).collect()
    }

    /// Those that the text is a short way to write.
    pub fn find_by_number(&self, typed: &str) -> Vec<usize> {
        let typed = typed.to_lowercase();
        let Some((typed_prefix, number, typed_suffix)) = split(&typed) else { return Vec::new() };
        let wanted_prefix = if typed_prefix.is_empty() { self.prefix } else { typed_prefix };
        let mut positions = Vec::new();
        for listing in self.with_number(Some(number)) {
            let Some((prefix, _, suffix)) = split(&listing.lower_case) else { continue };
            let suffix_is_left_out = typed_suffix.is_empty() && suffix.starts_with('-');
            if prefix == wanted_prefix && (suffix == typed_suffix || suffix_is_left_out) {
                positions.push(listing.position);
            }
        }
        positions.sort_unstable();
        positions
    }

    fn with_number(&self, number: Option<u64>) -> &[Listing] {
        let from = &self.listings[self.listings.partition_point(|listing| listing.number < number)..];
        &from[..from.partition_point(|listing| listing.number == number)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_ids_as_people_type_them() {
        let ids = ["TASK-012", "TASK-024b", "TASK-003-x7k3", "example-000", "TASK-012b"];
        let directory = Directory::new(TASK_PREFIX, ids.into_iter().enumerate());
        for (typed, expected) in [("12", 0), ("#12", 0), ("task-12", 0), ("24B", 1), ("TASK-003", 2), ("Example-0", 3)]
        {
            assert_eq!(directory.find(typed), [expected], "{typed}");
        }
        for typed in ["24", "0", "mem-12", "TASK-003-zzzz", ""] {
            assert!(directory.find(typed).is_empty(), "{typed}");
        }
    }

    #[test]
    fn no_id_leaves_the_tasks_folder() {
        assert!(["../x", "a/b", "a\\b", "..", "", "C:x"].iter().all(|id| !is_file_name(id)));
        assert!(is_file_name("TASK-001-x7k3"));
    }
}
