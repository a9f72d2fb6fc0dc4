//! Which files wait for their colours. Only those on screen are asked for, and one that leaves it is let go of.

use std::sync::Arc;

use crate::tui::widgets::diff::rows::Section;
use crate::tui::widgets::diff::syntax::{ColourJob, Coloured};

/// Dropping it ends the work.
#[derive(Default)]
pub struct Colouring {
    files: Vec<usize>,
    wanted: Arc<()>,
}

impl Colouring {
    /// Nothing if those that lack colour have been asked for already.
    pub fn ask(&mut self, mut on_screen: Vec<usize>, sections: &[Section]) -> Option<ColourJob> {
        on_screen.dedup();
        on_screen.retain(|&file| {
            let section = &sections[file];
            section.diff.is_some() && !section.is_folded && !section.is_coloured
        });
        if on_screen.is_empty() {
            *self = Self::default();
        }
        if on_screen.iter().all(|file| self.files.contains(file)) {
            return None;
        }
        *self = Self { files: on_screen, wanted: Arc::default() };
        let sections = self.files.iter().map(|&file| &sections[file]);
        let files = sections.filter_map(|section| Some((section.path.clone(), section.diff.clone()?))).collect();
        Some(ColourJob { files, wanted: Arc::downgrade(&self.wanted) })
    }
}

pub fn take_in(Coloured { diff, colours, is_last }: Coloured, sections: &mut [Section]) {
    let is_its_file = |section: &&mut Section| section.diff.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, &diff));
    if let Some(section) = sections.iter_mut().find(is_its_file) {
        section.colours.old.extend(colours.old);
        section.colours.new.extend(colours.new);
        section.is_coloured |= is_last;
    }
}
