//! What the reviewer asks of the thing under review, be it a plan or the work that came of it.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::tui::action::Action;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::pattern::{MatchTally, Pattern};
use crate::tui::widgets::spans::Spans;

/// Where the criteria stand while one of the subject's own tabs is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CriteriaPlace {
    BesideOrBelow,
    Beside,
    /// The subject needs all the room.
    Hidden,
}

pub trait Subject {
    /// Empty until it has been read.
    fn tabs(&self) -> Vec<String>;
    fn tab(&self) -> usize;
    fn open_tab(&mut self, tab: usize);

    /// What ends the title's line.
    fn remark(&self, scene: &Scene<'_>) -> Spans;
    /// What it is to be judged by.
    fn criteria(&self, scene: &Scene<'_>) -> Page;
    fn criteria_place(&self) -> CriteriaPlace;
    /// For the help, each with its meaning.
    fn symbols(&self) -> &'static [(&'static str, &'static str)];

    /// Nothing for an action that means nothing here.
    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer>;
    /// Nothing leaves the action to the reviewer.
    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response>;
    /// The rows of the screen that the cursor is on, if it is on text.
    fn selection(&self) -> Option<Range<u16>>;
    fn wheel(&mut self, at: Position, by: isize);
    fn click(&mut self, at: Position);

    fn set_pattern(&mut self, pattern: Option<Pattern>);
    /// Counts round. With 0 it stays on a match.
    fn step_by_match(&mut self, by: isize);
    fn match_tally(&self) -> MatchTally;

    fn settle(&mut self, area: Rect, scene: &Scene<'_>);
    fn draw(&self, scene: &Scene<'_>, buffer: &mut Buffer);
}
