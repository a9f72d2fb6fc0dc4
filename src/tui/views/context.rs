//! The rows of the Context view: the block's sections, what was recalled, the memories in the block, and those that did not fit.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::agent::{Block, Overview};
use crate::model::activity::presence::{Recalled, Running};
use crate::model::memory::Memories;
use crate::tui::views::{Row, Subject, key_of};

#[derive(Default)]
pub struct ContextView {
    /// The id of the session that was chosen, which is empty for a new one. By default, the first that runs.
    pub session: Option<String>,
    pub subjects: Vec<Subject>,
}

impl ContextView {
    fn place(&self, overview: &Overview) -> usize {
        let chosen = |id: &String| {
            overview.running.iter().position(|session| session.id == *id).unwrap_or(overview.running.len())
        };
        self.session.as_ref().map_or(0, chosen)
    }

    pub fn block<'a>(&self, overview: &'a Overview) -> Option<&'a Block> {
        overview.contexts.as_ref()?.get(self.place(overview))
    }

    pub fn running<'a>(&self, overview: &'a Overview) -> Option<&'a Running> {
        overview.running.get(self.place(overview))
    }

    pub fn recalled<'a>(&self, overview: &'a Overview, id: &str) -> Option<&'a Recalled> {
        self.running(overview)?.recalled.iter().find(|own| own.id == id)
    }

    pub fn next_session(&mut self, overview: &Overview) {
        let next = overview.running.get((self.place(overview) + 1) % (overview.running.len() + 1));
        self.session = Some(next.map(|session| session.id.clone()).unwrap_or_default());
    }

    pub fn rows(&mut self, overview: &Overview, memories: &Memories, admit: impl Fn(Subject) -> bool) -> Vec<Row> {
        self.subjects.clear();
        let Some(block) = self.block(overview) else { return Vec::new() };
        let given: Vec<usize> =
            block.memories.iter().filter_map(|(id, _)| memories.candidates(id).first().copied()).collect();
        let is_given: HashSet<&usize> = given.iter().collect();
        let mut others: Vec<usize> =
            (0..memories.live().count()).filter(|position| !is_given.contains(position)).collect();
        others.sort_by_key(|&position| Reverse((memories.all[position].pinned, memories.all[position].time, position)));
        let memory = |&position: &usize| (Subject::Memory(position), key_of(&memories.all[position].id));
        let sections =
            block.sections.iter().enumerate().map(|(position, own)| (Subject::Section(position), key_of(&own.name)));
        let recalled = self.running(overview).into_iter().flat_map(|session| session.recalled.iter().rev());
        let recalled = recalled.filter_map(|own| {
            Some((Subject::Memory(*memories.candidates(&own.id).first()?), key_of((&own.id, &own.why))))
        });
        let groups: [(&str, Vec<(Subject, u64)>); 4] = [
            ("SECTIONS", sections.collect()),
            ("RECALLED", recalled.collect()),
            ("MEMORIES GIVEN", given.iter().map(memory).collect()),
            ("FELL OFF", others.iter().map(memory).collect()),
        ];
        let mut rows = Vec::new();
        for (label, mut group) in groups {
            group.retain(|(subject, _)| admit(*subject));
            rows.extend((!group.is_empty()).then(|| Row::Heading { label: label.to_owned(), count: group.len() }));
            for (subject, key) in group {
                rows.push(Row::Item { position: self.subjects.len(), key });
                self.subjects.push(subject);
            }
        }
        rows
    }
}
