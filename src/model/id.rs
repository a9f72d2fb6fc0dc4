//! Ids such as `TASK-001`, `TASK-024b` and `mem-0001-x7k3`, and finding one from what a person typed.

use std::collections::HashMap;

pub const TASK_PREFIX: &str = "task";
pub const MEMORY_PREFIX: &str = "mem";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Parts {
    pub prefix: String,
    pub number: u64,
    pub suffix: String,
}

pub fn parts(id: &str) -> Option<Parts> {
    let id = id.trim().trim_start_matches('#');
    let (prefix, rest) = id.split_at(id.find(|character: char| character.is_ascii_digit())?);
    let (digits, suffix) =
        rest.split_at(rest.find(|character: char| !character.is_ascii_digit()).unwrap_or(rest.len()));
    Some(Parts {
        prefix: prefix.trim_end_matches(['-', '_', ' ']).to_lowercase(),
        number: u64::from(digits.parse::<u32>().ok()?),
        suffix: suffix.to_lowercase(),
    })
}

/// Whether `text` is a whole id of this family, and so no path or sentence.
pub fn has_prefix(text: &str, prefix: &str) -> bool {
    is_file_name(text) && !text.contains([' ', '.']) && parts(text).is_some_and(|parts| parts.prefix == prefix)
}

/// Whether the id can name a folder on every system without leaving `tasks/`.
pub fn is_file_name(id: &str) -> bool {
    let allowed = |character: char| character.is_alphanumeric() || "-_. ".contains(character);
    !id.is_empty() && id.len() <= 100 && !id.starts_with('.') && id.chars().all(allowed)
}

pub fn highest<'a>(ids: impl IntoIterator<Item = &'a str>, prefix: &str) -> u64 {
    ids.into_iter()
        .filter_map(parts)
        .filter(|parts| parts.prefix == prefix)
        .map(|parts| parts.number)
        .max()
        .unwrap_or(0)
}

pub fn task(number: u64) -> String {
    format!("TASK-{number:03}")
}

pub fn memory(number: u64) -> String {
    format!("mem-{number:04}")
}

/// The id without its usual prefix, for narrow rows.
pub fn short(id: &str) -> &str {
    match id.split_once('-') {
        Some((prefix, rest)) if [TASK_PREFIX, MEMORY_PREFIX].iter().any(|own| own.eq_ignore_ascii_case(prefix)) => rest,
        _ => id,
    }
}

/// Positions by id. It takes any letter case, `12` for `TASK-012`, and `TASK-012` for `TASK-012-x7k3`.
#[derive(Debug, Default)]
pub struct Directory {
    prefix: &'static str,
    exact: HashMap<String, Vec<usize>>,
    by_number: HashMap<(String, u64), Vec<(String, usize)>>,
}

impl Directory {
    pub fn new<'a>(prefix: &'static str, ids: impl IntoIterator<Item = (usize, &'a str)>) -> Self {
        let mut directory = Self { prefix, ..Self::default() };
        for (position, id) in ids {
            directory.exact.entry(id.to_lowercase()).or_default().push(position);
            if let Some(Parts { prefix, number, suffix }) = parts(id) {
                directory.by_number.entry((prefix, number)).or_default().push((suffix, position));
            }
        }
        directory
    }

    /// Every position that the text could mean.
    pub fn find(&self, typed: &str) -> Vec<usize> {
        if let Some(positions) = self.exact.get(&typed.trim().to_lowercase()) {
            return positions.clone();
        }
        let Some(Parts { prefix, number, suffix }) = parts(typed) else { return Vec::new() };
        let prefix = if prefix.is_empty() { self.prefix.to_owned() } else { prefix };
        let Some(family) = self.by_number.get(&(prefix, number)) else { return Vec::new() };
        let with = |accept: &dyn Fn(&str) -> bool| -> Vec<usize> {
            family.iter().filter(|(own, _)| accept(own)).map(|(_, position)| *position).collect()
        };
        match with(&|own| own == suffix) {
            none if none.is_empty() && suffix.is_empty() => with(&|own| own.starts_with('-')),
            found => found,
        }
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
