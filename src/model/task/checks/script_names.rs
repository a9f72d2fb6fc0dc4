//! What the name of a project's own script or target, such as `test:unit` or `run_tests`, says that it runs.

use crate::model::task::checks::{Check, Found};

/// These leave a check whole, as in `test:ci`.
const FILLERS: [&str; 10] = ["run", "all", "ci", "full", "cov", "coverage", "verbose", "fix", "prod", "production"];

/// These prepare for a check or clear up after it, as in `test:setup`.
const CHORES: &str = "setup install deps init prepare clean reset seed migrate gen generate create new list up down \
    start stop deploy publish report data fixtures env server classes";

pub fn named(name: &str) -> Option<Found> {
    let parts = parts(name);
    let mut parts: Vec<&str> = parts.iter().map(String::as_str).collect();
    if parts == ["ci"] {
        return Some(Found { check: Check::Tests, is_whole: true });
    }
    if parts.iter().any(|part| CHORES.split_whitespace().any(|chore| chore == *part)) {
        return None;
    }
    parts.retain(|part| !FILLERS.contains(part));
    match parts[..] {
        [] => None,
        ["check"] | ["type", "check"] | ["check", "types"] => Some(Found { check: Check::Build, is_whole: true }),
        ["e2e"] => Some(Found { check: Check::Tests, is_whole: false }),
        [only] => Some(Found { check: meaning(only)?, is_whole: true }),
        [first, .., last] => Some(Found { check: meaning(first).or(meaning(last))?, is_whole: false }),
    }
}

/// A script that is run by its path, such as `scripts/test.sh` or `tests/run`.
pub fn at_path(path: &str) -> Option<Found> {
    // The system's `test` compares things.
    if path.starts_with("/bin/") || path.starts_with("/usr/") {
        return None;
    }
    let mut folders: Vec<&str> = path.split('/').filter(|part| *part != ".").collect();
    let file = folders.pop()?;
    let mut name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    if FILLERS.contains(&name) && name != "ci" {
        name = folders.pop().filter(|folder| meaning(folder) == Some(Check::Tests))?;
    }
    let found = named(name)?;
    // Anywhere else, it belongs to one package.
    let is_at_the_top = matches!(folders[..], [] | ["scripts" | "script" | "bin" | "tools" | "ci" | "tests" | "test"]);
    Some(Found { is_whole: found.is_whole && is_at_the_top, ..found })
}

fn meaning(word: &str) -> Option<Check> {
    match word {
        "test" | "tests" | "runtests" | "spec" | "pytest" | "jest" | "vitest" => Some(Check::Tests),
        "lint" | "clippy" | "vet" | "eslint" | "rubocop" => Some(Check::Lint),
        "build" | "compile" | "typecheck" | "assemble" | "tsc" => Some(Check::Build),
        _ => None,
    }
}

/// In lower case, split at punctuation and at the humps of `integrationTest`.
fn parts(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && last.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if ":-_".contains(letter) { ' ' } else { letter.to_ascii_lowercase() });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
