//! A task's work under review: the list of changed files, and behind it their diff.
//!
//! Everything arrives from the background: first the files, then their diffs a few at a time, then colour for those on
//! screen. The files are asked for again only after something that the person did, and any other change is pointed out.

mod change_set;
mod commands;
mod comments;
mod file_list;
mod file_row;
mod freshness;
mod pages;
mod past_hold;

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::review::changes::Scope;
use crate::model::review::comment::CodeComment;
use crate::model::review::{ChangedFile, Review};
use crate::model::task::{Status, Task};
use crate::model::text::count;
use crate::project::TaskFiles;
use crate::tui::action::Action;
use crate::tui::review::subject::{CriteriaPlace, Subject};
use crate::tui::review::work::change_set::ChangeSet;
pub use crate::tui::review::work::commands::ask_for_note;
use crate::tui::review::work::comments::Comments;
use crate::tui::review::work::file_list::FileList;
use crate::tui::review::work::file_row::Form;
use crate::tui::review::work::freshness::Freshness;
pub use crate::tui::review::work::freshness::Occasion;
use crate::tui::state::compared::Compared;
use crate::tui::state::event::Question;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::widgets::area::{inset, take_top};
use crate::tui::widgets::diff::syntax::{ColourJob, Coloured};
use crate::tui::widgets::page::{Page, wrap_within};
use crate::tui::widgets::paint::put;
use crate::tui::widgets::pattern::{MatchTally, Pattern};
use crate::tui::widgets::spans::{Spans, dotted, span};
use crate::tui::widgets::tabs::counted_tab;

const WHEEL_LINES: isize = 3;
const MAX_NOTICE_ROWS: usize = 3;

pub struct WorkReview {
    id: TaskId,
    /// Absent until git has answered.
    review: Option<Result<Review>>,
    /// Whether git has been asked, and has not answered. Nothing can be decided meanwhile.
    is_being_read: bool,
    comments: Comments,
    /// Never empty.
    tabs: Vec<ChangeSet>,
    tab: usize,
    /// Whether the diff has the keys and all the room. Otherwise the list has the keys.
    is_in_diff: bool,
    list: FileList,
    /// The width that the list's text was made for.
    worded_at: Option<u16>,
    diff_area: Rect,
    freshness: Freshness,
    /// Why git was last asked.
    occasion: Occasion,
    /// Whether the task has been seen waiting to be accepted.
    was_handed_over: bool,
    /// They stand above the list and the diff alike.
    notices: Vec<Spans>,
    notice_area: Rect,
    /// The comparing in the background goes on while this lasts.
    comparing: Arc<()>,
}

impl WorkReview {
    pub fn new(id: TaskId) -> Self {
        Self {
            id,
            review: None,
            is_being_read: true,
            comments: Comments::default(),
            tabs: vec![ChangeSet::new(Scope::Task)],
            tab: 0,
            is_in_diff: false,
            list: FileList::default(),
            worded_at: None,
            diff_area: Rect::default(),
            freshness: Freshness::default(),
            occasion: Occasion::Reload,
            was_handed_over: false,
            notices: Vec::new(),
            notice_area: Rect::default(),
            comparing: Arc::default(),
        }
    }

    /// It opens on the changes that got round the task's hold.
    pub fn past_hold(id: TaskId) -> Self {
        Self { tabs: vec![ChangeSet::new(Scope::PastHold)], ..Self::new(id) }
    }

    pub fn id(&self) -> &TaskId {
        &self.id
    }

    pub fn expect_review(&mut self, occasion: Occasion) {
        self.is_being_read = true;
        self.is_in_diff &= !matches!(occasion, Occasion::Refusal);
        self.occasion = occasion;
    }

    fn known(&self) -> Option<&Review> {
        self.review.as_ref()?.as_ref().ok()
    }

    fn changes(&self) -> &ChangeSet {
        &self.tabs[self.tab]
    }

    fn changes_mut(&mut self) -> &mut ChangeSet {
        &mut self.tabs[self.tab]
    }

    /// For each time that the task's files have been read.
    pub fn take_in(&mut self, files: &TaskFiles) {
        self.worded_at = None;
        if !self.is_being_read
            && let (Some(Ok(review)), Some(work)) = (&self.review, &files.work)
        {
            self.freshness.compare(review, work);
        }
        let last_review = files.reviews.last_sending_back();
        if last_review != self.comments.last_review.as_ref() {
            self.comments.last_review = last_review.cloned();
            self.place_comments();
        }
    }

    pub fn take_comments(&mut self, unsent: Vec<CodeComment>) {
        if unsent != self.comments.unsent {
            self.comments.unsent = unsent;
            self.place_comments();
        }
    }

    fn place_comments(&mut self) {
        self.worded_at = None;
        for changes in &mut self.tabs {
            changes.set_comments(&self.comments);
        }
    }

    /// For when the comment on it has been saved.
    pub fn drop_range(&mut self) {
        let pane = &mut self.changes_mut().pane;
        if pane.has_range() {
            pane.toggle_range();
        }
    }

    /// Asks for the diffs that it lacks.
    pub fn take_review(&mut self, review: Result<Review>, task: &Task) -> Response {
        self.was_handed_over |= task.awaits_acceptance();
        if let Ok(review) = &review {
            let earlier = self.review.as_ref().and_then(|earlier| earlier.as_ref().ok());
            self.freshness.take_reading(review, earlier, &self.occasion);
            self.set_files(review, task);
        }
        self.review = Some(review);
        self.is_being_read = false;
        self.worded_at = None;
        self.is_in_diff &= !self.changes().entries.is_empty();

        self.comparing = Arc::default();
        let files: Vec<ChangedFile> = self.tabs.iter().flat_map(ChangeSet::not_compared).cloned().collect();
        if files.is_empty() {
            return Response::Nothing;
        }
        Response::Ask(Question::Diffs { files, wanted: Arc::downgrade(&self.comparing) })
    }

    fn set_files(&mut self, review: &Review, task: &Task) {
        // That tab stays while it is open, so that the keys do not take on other meanings unasked.
        let is_on_hold = self.changes().scope == Scope::PastHold;
        let has_hold = is_on_hold || !review.past_hold.is_empty();
        let mut scopes = Vec::new();
        // Until a task has been started, there is nothing else to decide on.
        if !has_hold || task.status != Status::Todo {
            if review.since_review.is_some() {
                scopes.push(Scope::SinceReview);
            }
            scopes.push(Scope::Task);
        }
        if has_hold {
            scopes.push(Scope::PastHold);
        }
        if !self.tabs.iter().map(|changes| &changes.scope).eq(&scopes) {
            self.tab = if is_on_hold { scopes.len() - 1 } else { 0 };
            self.tabs = scopes.into_iter().map(ChangeSet::new).collect();
        }
        for changes in &mut self.tabs {
            changes.set_files(review.files_in(changes.scope), &self.comments);
        }
    }

    pub fn take_compared(&mut self, batch: &[Compared]) {
        for changes in &mut self.tabs {
            changes.take_compared(batch, &self.comments);
        }
    }

    /// Once a frame has been settled.
    pub fn colours_wanted(&mut self) -> Option<ColourJob> {
        self.changes_mut().pane.colours_wanted()
    }

    pub fn take_colours(&mut self, coloured: Coloured) {
        self.changes_mut().pane.take_colours(coloured);
    }
}

impl Subject for WorkReview {
    fn tabs(&self) -> Vec<String> {
        let name = |changes: &ChangeSet| match changes.scope {
            Scope::SinceReview => "Since review",
            Scope::PastHold => "Changed while held",
            Scope::Task if self.tabs.len() > 1 => "All changes",
            Scope::Task => "Changes",
        };
        self.tabs.iter().map(|changes| counted_tab(name(changes), changes.entries.len())).collect()
    }

    fn tab(&self) -> usize {
        self.tab
    }

    fn open_tab(&mut self, tab: usize) {
        if tab != self.tab {
            self.changes_mut().pane.stop_colouring();
            self.tab = tab;
            self.is_in_diff = false;
            self.worded_at = None;
        }
    }

    fn remark(&self, scene: &Scene<'_>) -> Spans {
        let changes = self.changes();
        let mut parts = Vec::new();
        if !self.comments.unsent.is_empty() {
            parts.push(vec![span(count(self.comments.unsent.len(), "comment"), scene.theme.warning)]);
        }
        if self.is_in_diff
            && let Some(position) = changes.position()
        {
            parts.push(vec![span(format!("file {}/{}", position + 1, changes.entries.len()), scene.theme.muted)]);
        }
        dotted(parts, scene.theme)
    }

    fn criteria(&self, scene: &Scene<'_>) -> Page {
        pages::criteria(scene)
    }

    fn criteria_place(&self) -> CriteriaPlace {
        if self.is_in_diff { CriteriaPlace::Hidden } else { CriteriaPlace::Beside }
    }

    fn symbols(&self) -> &'static [(&'static str, &'static str)] {
        &file_row::SYMBOLS
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        commands::offer(self, action, scene)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        commands::run(self, action, scene)
    }

    fn selection(&self) -> Option<Range<u16>> {
        if self.is_in_diff { self.changes().pane.selection_on_screen() } else { None }
    }

    fn wheel(&mut self, at: Position, by: isize) {
        if self.is_in_diff || self.diff_area.contains(at) {
            self.changes_mut().pane.scroll(by * WHEEL_LINES);
        } else {
            commands::step_in_list(self, by);
        }
    }

    /// A second click on a file opens it.
    fn click(&mut self, at: Position) {
        if self.diff_area.contains(at) {
            self.changes_mut().pane.click(at);
            self.is_in_diff = self.changes().position().is_some();
        } else if !self.is_in_diff
            && let Some(file) = self.list.file_at(at)
        {
            if self.changes().position() == Some(file) {
                commands::open_file(self);
            } else {
                self.changes_mut().pane.go_to_file(file);
            }
        }
    }

    fn set_pattern(&mut self, pattern: Option<Pattern>) {
        for changes in &mut self.tabs {
            changes.pane.set_pattern(pattern.clone());
        }
    }

    fn step_by_match(&mut self, by: isize) {
        self.changes_mut().pane.step_by_match(by);
    }

    fn match_tally(&self) -> MatchTally {
        self.changes().pane.match_tally()
    }

    fn settle(&mut self, mut area: Rect, scene: &Scene<'_>) {
        self.notices.clear();
        for notice in pages::notices(self, scene) {
            let text = vec![span(notice, scene.theme.warning)];
            self.notices.extend(wrap_within(&text, inset(area).width.max(1).into(), MAX_NOTICE_ROWS));
        }
        let rows = (self.notices.len() as u16).min(area.height / 2);
        self.notices.truncate(rows.into());
        self.notice_area = inset(take_top(&mut area, rows));
        if !self.is_in_diff {
            if self.worded_at != Some(area.width) {
                self.worded_at = Some(area.width);
                let (above, below) = (pages::above_files(self, scene), pages::below_files(self, scene.theme));
                self.list.set_text(&above, &below, area.width);
            }
            area = self.list.settle(area, &self.tabs[self.tab]);
        }
        self.diff_area = area;
        self.changes_mut().pane.settle(area);
    }

    fn draw(&self, scene: &Scene<'_>, buffer: &mut Buffer) {
        let theme = scene.theme;
        let changes = self.changes();
        for (row, line) in self.notices.iter().enumerate() {
            put(buffer, self.notice_area, row, line.clone());
        }
        if !self.is_in_diff {
            self.list.draw(changes, theme, buffer);
        }
        let heading = |file: usize, width| file_row::row(&changes.entries[file], Form::Heading, width, theme);
        changes.pane.draw(heading, self.is_in_diff, theme, buffer);
    }
}
