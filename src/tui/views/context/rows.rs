//! The Context view's rows: the block's sections, what was recalled, the memories given, and those that fell off.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::agent::Block;
use crate::model::activity::presence::Running;
use crate::model::guide::GuideSection;
use crate::model::memory::Memories;
use crate::tui::state::data::Subject;
use crate::tui::views::common::mixed_search::MixedSearch;
use crate::tui::widgets::list::{Row, RowKey, key_of};

/// What a row stands for, by its position in the block, in the code guide or among the memories.
#[derive(Clone, Copy)]
pub enum Entry {
    Section(usize),
    GuideSection(usize),
    Memory(usize),
}

/// Each row's position is among the entries.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub rows: Vec<Row>,
}

impl Listing {
    fn add_group(&mut self, label: &str, group: Vec<(Entry, RowKey)>) {
        if !group.is_empty() {
            self.rows.push(Row::heading(label, group.len()));
        }
        for (entry, key) in group {
            self.rows.push(Row::Item { position: self.entries.len(), key });
            self.entries.push(entry);
        }
    }
}

pub fn list(
    block: &Block,
    guide: &[GuideSection],
    session: Option<&Running>,
    memories: &Memories,
    search: &MixedSearch,
) -> Listing {
    let position_of = |id: &str| memories.candidates(id).first().copied();
    let is_admitted = |position: usize| search.admits(Subject::Memory(position));
    let memory_group = |positions: &[usize]| {
        let admitted = positions.iter().filter(|&&position| is_admitted(position));
        admitted.map(|&position| (Entry::Memory(position), key_of(&memories.all[position].id))).collect()
    };

    let mut sections = Vec::new();
    for (position, section) in block.sections.iter().enumerate() {
        if search.admits_text(block.section_text(section)) {
            sections.push((Entry::Section(position), key_of(&section.name)));
        }
    }
    let mut guide_sections = Vec::new();
    for (position, section) in guide.iter().enumerate() {
        if search.admits_text(&section.text) {
            guide_sections.push((Entry::GuideSection(position), key_of((position, &section.heading))));
        }
    }
    let mut recalled = Vec::new();
    if let Some(session) = session {
        for recall in session.recalled.iter().rev() {
            if let Some(position) = position_of(&recall.id)
                && is_admitted(position)
            {
                // The same memory may have a row in another group.
                recalled.push((Entry::Memory(position), key_of((&recall.id, &recall.why))));
            }
        }
    }
    let given: Vec<usize> = block.memories.iter().filter_map(|(id, _)| position_of(id)).collect();

    let mut listing = Listing::default();
    listing.add_group("PARTS", sections);
    listing.add_group("RECALLED", recalled);
    listing.add_group("CODE GUIDE", guide_sections);
    listing.add_group("MEMORIES GIVEN", memory_group(&given));
    listing.add_group("FELL OFF", memory_group(&fallen_off(&given, memories)));
    listing
}

/// The other live memories: the pinned ones, and then the newest first.
fn fallen_off(given: &[usize], memories: &Memories) -> Vec<usize> {
    let given: HashSet<&usize> = given.iter().collect();
    let mut others: Vec<usize> = (0..memories.live().len()).filter(|position| !given.contains(position)).collect();
    others.sort_by_key(|&position| Reverse((memories.all[position].pinned, memories.all[position].time, position)));
    others
}
