//! Refining the search by meaning, which arrives after the words have been answered. Only the latest words count.

use crate::project::{Meaning, Obstacle};
use crate::tui::state::event::Effect;

#[derive(Default)]
pub struct Refinement {
    /// The words that were last sent to the model.
    asked: String,
    /// Whether to send even the same words, because there may be new vectors.
    is_stale: bool,
    /// Of `asked`.
    meaning: Meaning,
    /// Outlasts a change of words, so that the remark does not blink with each key.
    obstacle: Option<Obstacle>,
    /// Whether the person has stepped through the matches of these words.
    pub has_chosen: bool,
}

impl Refinement {
    pub(super) fn meaning(&self) -> &Meaning {
        &self.meaning
    }

    pub(super) fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    pub(super) fn ask_again(&mut self) {
        self.is_stale = true;
    }

    pub(super) fn request(&mut self, words: &str, effects: &mut Vec<Effect>) {
        let words = words.trim();
        if self.asked != words {
            *self = Self { asked: words.to_owned(), is_stale: true, obstacle: self.obstacle, ..Self::default() };
        }
        if self.is_stale && !words.is_empty() {
            effects.push(Effect::Interpret(words.to_owned()));
        }
        self.is_stale = false;
    }

    /// Says whether the answer may change the order of the rows.
    pub fn take_answer(&mut self, words: &str, meaning: Meaning) -> bool {
        if self.asked != words {
            return false;
        }
        let may_reorder = matches!(meaning, Meaning::Known(_)) || matches!(self.meaning, Meaning::Known(_));
        self.obstacle = meaning.obstacle();
        self.meaning = meaning;
        may_reorder
    }
}
