//! The files that a plan means to change, and those that it says to leave alone.
//!
//! A file counts as planned unless the plan's words say otherwise, since a false "outside the plan" costs the most.

mod mentions;
mod names;
#[cfg(test)]
mod tests;

use crate::model::plan::Plan;
use crate::model::task::planned_files::mentions::{Intent, Mention};
use crate::model::text::decode;

/// The root often has one of these too, so the bare name is not short for another.
const ALSO_AT_THE_ROOT: [&str; 7] =
    ["README.md", "package.json", "tsconfig.json", "Cargo.toml", "pyproject.toml", "Makefile", ".gitignore"];

/// Paths, folders and patterns, each under its longest name.
pub struct PlannedFiles {
    named: Vec<String>,
    /// Those that the plan says to leave alone, and nowhere plans to change.
    forbidden: Vec<String>,
    /// Whether other tasks are to change some of them.
    is_shared: bool,
}

impl PlannedFiles {
    /// Of the text that was approved, while that approval stands.
    pub fn of(plan: &Plan) -> Self {
        let approval = if plan.state().is_frozen() { plan.last_approval() } else { None };
        Self::in_text(&approval.map(|record| decode(&record.bytes())).unwrap_or_default())
    }

    /// A subtask's own plan adds to its feature's, but does not narrow one that names no file.
    pub fn with_subtasks(mut self, plans: &[Plan]) -> Self {
        if self.named.is_empty() {
            return self;
        }
        for name in plans.iter().flat_map(|plan| Self::of(plan).named) {
            if !self.named.contains(&name) {
                self.named.push(name);
            }
        }
        self
    }

    /// For a subtask, which leaves the rest of its feature's files to the others.
    pub fn inherited(self) -> Self {
        Self { is_shared: true, ..self }
    }

    fn in_text(plan: &str) -> Self {
        let mentions = mentions::in_plan(plan);
        let named = with_intent(&mentions, Intent::Change);
        let mut forbidden = with_intent(&mentions, Intent::Leave);
        forbidden.retain(|name| !named.iter().any(|other| other == name || is_short_for(name, other)));
        Self { named, forbidden, is_shared: false }
    }

    /// The narrower name decides: a forbidden file in a planned folder is not planned, and the reverse is. A plan that
    /// names no file to change says nothing of those that it does not forbid.
    pub fn includes(&self, path: &str) -> Option<bool> {
        let bans: Vec<&String> = self.forbidden.iter().filter(|ban| covers(ban, path)).collect();
        if self.named.is_empty() && bans.is_empty() {
            return None;
        }
        Some(self.named.iter().any(|name| covers(name, path) && bans.iter().all(|ban| covers(ban, name))))
    }

    /// A file that was renamed is planned under either name.
    pub fn includes_either(&self, path: &str, former: Option<&String>) -> Option<bool> {
        self.includes(path).max(former.and_then(|former| self.includes(former)))
    }

    pub fn untouched(&self, touched: &[&String]) -> Vec<String> {
        if self.is_shared {
            return Vec::new();
        }
        self.named.iter().filter(|name| !touched.iter().any(|path| covers(name, path))).cloned().collect()
    }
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
fn covers(name: &str, path: &str) -> bool {
    let name = format!("/{name}");
    let path = format!("/{path}");
    if let Some((start, _)) = name.split_once('*')
        && let Some((_, end)) = name.rsplit_once('*')
    {
        return path.contains(start) && path.ends_with(end);
    }
    path.ends_with(&name) || path.contains(&format!("{}/", name.trim_end_matches('/')))
}
