//! Whether the changes on screen are still the task's, and what differs when they have been read again.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::review::changes::{Changes, Version, fingerprint_of};
use crate::model::review::work::Work;
use crate::model::review::{ChangedFile, Review};
use crate::model::text::some_of;

/// Why the changes are read again.
#[derive(Default)]
pub enum Occasion {
    #[default]
    Reload,
    /// A decision was refused, since they had changed.
    Refusal,
    /// The person has taken back the change to this file.
    TakingBack(String),
    Undo,
}

/// What each changed file has become. One that was deleted has no version.
type Outcomes = BTreeMap<String, Option<Version>>;

fn outcomes_of_files(files: &[ChangedFile]) -> Outcomes {
    let mut outcomes = Outcomes::new();
    for file in files {
        if let Some(old_path) = &file.renamed_from {
            outcomes.entry(old_path.clone()).or_default();
        }
        outcomes.insert(file.path.clone(), file.after.clone());
    }
    outcomes
}

fn outcomes_of(changes: &Changes) -> Outcomes {
    changes.iter().map(|(path, change)| (path.clone(), change.after.clone())).collect()
}

fn differing<'a>(old: &'a Outcomes, new: &'a Outcomes) -> BTreeSet<&'a String> {
    old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).collect()
}

/// A file that is no longer among the changes is off the list, so it needs a word.
fn names(paths: BTreeSet<&String>, now: &Outcomes) -> String {
    let name = |path: &String| if now.contains_key(path) { path.clone() } else { format!("{path} (restored)") };
    some_of(&paths.into_iter().map(name).collect::<Vec<_>>())
}

#[derive(Default)]
pub struct Freshness {
    /// Each state that has been on screen, the present one last.
    readings: Vec<Outcomes>,
    /// The files that differ from what is on screen. It can be out of date without any.
    outdated: Option<String>,
    /// What the last reading brought that the person did not do.
    news: Vec<String>,
}

impl Freshness {
    pub fn is_outdated(&self) -> bool {
        self.outdated.is_some()
    }

    /// `work` is what has been recorded by now.
    pub fn compare(&mut self, review: &Review, work: &Work) {
        self.outdated = None;
        if review.unknown.is_none()
            && review.shown != fingerprint_of(&work.changes)
            && let Some(shown) = self.readings.last()
        {
            let now = outcomes_of(&work.changes);
            self.outdated = Some(names(differing(shown, &now), &now));
        }
    }

    /// `earlier` is the review that it replaces.
    pub fn take_reading(&mut self, review: &Review, earlier: Option<&Review>, occasion: &Occasion) {
        self.outdated = None;
        self.news.clear();
        if matches!(occasion, Occasion::Refusal) {
            self.news.push("The work changed while you were reading it, so nothing was decided.".to_owned());
        }
        let now = outcomes_of_files(&review.files);
        if review.unknown.is_some() {
            return;
        }
        if let Some(shown) = self.readings.last() {
            let mut paths = differing(shown, &now);
            match occasion {
                Occasion::Reload | Occasion::Refusal => {}
                Occasion::TakingBack(taken) => {
                    let files =
                        earlier.iter().flat_map(|old| old.files.iter().chain(old.since_review.iter().flatten()));
                    for file in files.filter(|file| file.path == *taken) {
                        paths.retain(|path| **path != file.path && Some(*path) != file.renamed_from.as_ref());
                    }
                }
                Occasion::Undo => paths.retain(|path| self.readings.iter().all(|old| old.get(*path) != now.get(*path))),
            }
            if !paths.is_empty() {
                self.news.push(format!("Changed since you opened this review: {}", names(paths, &now)));
            }
        }
        if self.readings.last() != Some(&now) {
            self.readings.push(now);
        }
    }

    pub fn warnings(&self, reload_key: &str) -> Vec<String> {
        match self.outdated.as_deref() {
            None => self.news.clone(),
            Some("") => vec![format!("Out of date; {reload_key} reloads.")],
            Some(files) => vec![format!("Out of date; {reload_key} reloads. Changed: {files}")],
        }
    }
}
