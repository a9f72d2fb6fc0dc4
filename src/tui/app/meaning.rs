//! Refining the memory search by meaning, which arrives after the words have been answered.

use crate::project::{Meaning, Obstacle};
use crate::tui::View;
use crate::tui::app::{App, Effect};
use crate::tui::overlay::Overlay;

#[derive(Default)]
pub struct Refinement {
    /// The words that were last sent to the model.
    asked: String,
    /// Whether to send even the same words, because there may be new vectors.
    pub is_stale: bool,
    /// Of `asked`.
    pub meaning: Meaning,
    /// Outlasts a change of words, so that the remark does not blink with each key.
    obstacle: Option<Obstacle>,
    /// Whether the person has stepped through the matches of these words.
    pub has_chosen: bool,
}

impl App {
    pub(super) fn request_meaning(&mut self, words: &str) {
        let (own, words) = (&mut self.refinement, words.trim());
        if own.asked != words {
            *own = Refinement { asked: words.to_owned(), is_stale: true, obstacle: own.obstacle, ..Default::default() };
        }
        if std::mem::take(&mut own.is_stale) && !words.is_empty() {
            self.effects.push(Effect::Interpret(words.to_owned()));
        }
    }

    pub(super) fn on_interpreted(&mut self, words: &str, meaning: Meaning) {
        if self.refinement.asked != words {
            return;
        }
        let is_known = |meaning: &Meaning| matches!(meaning, Meaning::Known(_));
        let may_reorder = is_known(&meaning) || is_known(&self.refinement.meaning);
        (self.refinement.obstacle, self.refinement.meaning) = (meaning.obstacle(), meaning);
        if !may_reorder {
            return;
        }
        // Once the search line is closed, the next key acts on the selected memory, so that has to stay the same.
        let follows_best = self.view == View::Memory
            && matches!(self.overlay, Some(Overlay::Search(_)))
            && self.pane().list.is_at_top()
            && !self.refinement.has_chosen;
        self.panes[View::Memory as usize].is_stale = true;
        self.refresh_rows();
        if follows_best {
            self.pane_mut().list.go_to_top();
        }
    }

    /// Why the current search is by words only, in a project that asks for more.
    pub fn search_obstacle(&self) -> Option<Obstacle> {
        self.refinement.obstacle.filter(|_| self.view == View::Memory && self.pane().is_ranked)
    }
}
