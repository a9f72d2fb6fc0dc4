//! The other projects that a person works on.

use std::collections::HashSet;

use crate::model::activity::audit::Actor;
use crate::project::Project;
use crate::store::Store;
use crate::store::personal::Personal;

impl Project {
    /// From now on each change puts it first among this person's recent projects.
    pub fn used_by(self, personal: Personal) -> Self {
        Self { personal, ..self }
    }

    pub fn note_visit(&self) {
        self.personal.note_visit(self.root());
    }

    /// `current`, then the same project in the other worktrees, then the recent ones that are still there.
    pub fn neighbours(current: Option<&Self>, personal: &Personal, actor: &Actor) -> Vec<Self> {
        let own = current
            .into_iter()
            .flat_map(|project| [vec![project.store.clone()], project.store.other_worktrees()].concat());
        let recent = personal
            .recent_projects()
            .into_iter()
            .filter_map(|root| Store::discover(&root).ok().filter(|store| store.root() == root));
        let mut seen = HashSet::new();
        let stores = own.chain(recent).filter(|store| seen.insert(store.path("").canonicalize().ok()));
        stores.map(|store| Self::new(store, actor.clone()).used_by(personal.clone())).collect()
    }

    /// Its name and, in git, its branch.
    pub fn label(&self) -> String {
        self.store.branch().map_or_else(|| self.name(), |branch| format!("{} ({branch})", self.name()))
    }
}
