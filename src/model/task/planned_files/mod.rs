//! The files that a plan means to change, and those that it says to leave alone.
//!
//! A file counts as planned unless the plan's words say otherwise, since a false "outside the plan" costs the most.

mod mentions;
mod names;
#[cfg(test)]
mod tests;

use crate::model::task::planned_files::mentions::{Intent, Mention};

/// The root often has one of these too, so the bare name is not short for another.
const ALSO_AT_THE_ROOT: [&str; 7] =
    ["README.md", "package.json", "tsconfig.json", "Cargo.toml", "pyproject.toml", "Makefile", ".gitignore"];

/// The paths, folders and patterns that a plan means to change, each under its longest name.
pub fn named_files(plan: &str) -> Vec<String> {
    with_intent(&mentions::in_plan(plan), Intent::Change)
}

/// Those that it says to leave alone, and nowhere plans to change.
pub fn forbidden_files(plan: &str) -> Vec<String> {
    let mentions = mentions::in_plan(plan);
    let planned = with_intent(&mentions, Intent::Change);
    let mut forbidden = with_intent(&mentions, Intent::Leave);
    forbidden.retain(|name| !planned.iter().any(|other| other == name || is_short_for(name, other)));
    forbidden
}

/// The narrower name decides: a forbidden file in a planned folder is not planned, and the reverse is.
pub fn is_planned(path: &str, named: &[String], forbidden: &[String]) -> bool {
    let bans: Vec<&String> = forbidden.iter().filter(|ban| covers(ban, path)).collect();
    named.iter().any(|name| covers(name, path) && bans.iter().all(|ban| covers(ban, name)))
}

fn with_intent(mentions: &[Mention], intent: Intent) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for mention in mentions {
        if mention.intent == intent && !names.contains(&mention.name.as_str()) {
            names.push(&mention.name);
        }
    }
    let has_longer = |name: &str| names.iter().any(|other| is_short_for(name, other));
    names.iter().filter(|name| !has_longer(name)).map(|name| (*name).to_owned()).collect()
}

fn is_short_for(name: &str, longer: &str) -> bool {
    // `src/` or `*.py` is more than a name that ends with it.
    let is_file = !name.ends_with('/') && !name.contains('*');
    let has_more_folders = longer.strip_suffix(name).is_some_and(|folders| folders.ends_with('/'));
    (is_file && has_more_folders && !ALSO_AT_THE_ROOT.contains(&name)) || longer.strip_suffix('/') == Some(name)
}

/// Plans often leave out the first folders of a path.
pub fn covers(name: &str, path: &str) -> bool {
    let name = format!("/{name}");
    let path = format!("/{path}");
    if let Some((start, _)) = name.split_once('*')
        && let Some((_, end)) = name.rsplit_once('*')
    {
        return path.contains(start) && path.ends_with(end);
    }
    path.ends_with(&name) || path.contains(&format!("{}/", name.trim_end_matches('/')))
}
