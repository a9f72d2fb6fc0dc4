//! Reviewing a plan line by line, in place of the view.
//!
//! The text stays as it was opened, whatever happens to the file, since a decision covers what was read.

pub mod decisions;
mod pages;
mod reader;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use crate::model::id::TaskId;
use crate::model::plan::{Comment, Plan};
use crate::model::text::{count, decode, truncate};
use crate::project::PlanAction;
use crate::tui::action::{Action, Motion};
use crate::tui::keymap::{Key, Keymap};
use crate::tui::review::pages::ReviewTab;
use crate::tui::review::reader::Reader;
use crate::tui::state::data::Data;
use crate::tui::state::detail::TaskTab;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{PlanCommand, Response};
use crate::tui::state::scene::Scene;
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::theme::Theme;
use crate::tui::view::View;
use crate::tui::views::common::references;
use crate::tui::views::tasks::commands::edit_task_file;
use crate::tui::views::tasks::plan;
use crate::tui::widgets::area::{inset, take_top};
use crate::tui::widgets::page::{Page, diff};
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::{span, spread};
use crate::tui::widgets::tabs::{tab_at, tab_row};

/// Its title and its tabs.
const HEADER_ROWS: u16 = 2;

/// The cursor, a gap and the scrollbar.
const MARGIN_COLUMNS: u16 = 3;
const QUOTE_COLUMNS: usize = 60;
const COMMENT_KEY: Key = Key::letter('c');

/// Whether a key leaves the review open, and what else it asks for.
pub enum AfterKey {
    Stay(Response),
    Close(Response),
}

#[derive(Default)]
pub struct Review {
    id: TaskId,
    plan: Plan,
    /// Empty until the plan has been read.
    tabs: Vec<ReviewTab>,
    tab: usize,
    /// Whether it opened because the plan changed under a decision.
    is_repeat: bool,
    reader: Reader,
    wrapped_at: Option<u16>,
}

impl Review {
    pub fn new(id: TaskId) -> Self {
        Self { id, ..Self::default() }
    }

    /// For a plan that changed under a decision.
    pub fn repeated(id: TaskId) -> Self {
        Self { is_repeat: true, ..Self::new(id) }
    }

    pub fn id(&self) -> &TaskId {
        &self.id
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// For when the task's files have been read. Only the first reading gives the text; later ones bring comments.
    pub fn take_in(&mut self, plan: &Plan, seen_plans: &mut SeenPlans, theme: &Theme) {
        self.wrapped_at = None;
        if !self.tabs.is_empty() {
            return;
        }
        self.plan = plan.clone();
        self.tabs = seen_plans.baselines(&self.id, plan).into_iter().map(ReviewTab::Changes).collect();
        let starts_rendered = self.tabs.is_empty() && plan::rendered(&decode(plan.under_review()), theme).is_some();
        self.tabs.extend([ReviewTab::Source, ReviewTab::Rendered, ReviewTab::History]);
        self.tab = if starts_rendered { 1 } else { 0 };
        seen_plans.note(&self.id, plan);
    }

    /// Counts round in both directions.
    fn set_tab(&mut self, tab: isize) {
        self.tab = tab.rem_euclid(self.tabs.len().max(1) as isize) as usize;
        self.wrapped_at = None;
    }

    pub fn step(&mut self, by: isize) {
        self.reader.step(by);
    }

    /// The keys that work just now, each with its word for the footer.
    pub fn hints(&self, keymap: &Keymap) -> Vec<(Key, &'static str)> {
        let summary = self.plan.summary();
        let allows = |action: PlanAction| action.obstacle(summary).is_none();
        let mut hints = Vec::new();
        let mut add = |key: Option<Key>, word| {
            if let Some(key) = key {
                hints.push((key, word));
            }
        };
        if allows(PlanAction::Approve) {
            add(keymap.key(Action::Approve), if summary.is_unconfirmed() { "confirm" } else { "approve" });
        }
        if allows(PlanAction::SendBack) {
            add(keymap.key(Action::SendBack), "send back");
        }
        if allows(PlanAction::Approve) && self.reader.source_line().is_some() {
            add(Some(COMMENT_KEY), "comment");
        }
        add(keymap.key(Action::Back), "close");
        add(keymap.key(Action::CycleTab(1)), "tab");
        add(keymap.key(Action::Edit), "edit");
        if summary.state.is_frozen() && allows(PlanAction::Revert) {
            add(keymap.key(Action::Revert), "revert");
        }
        hints
    }

    /// The keys mean what they do on a task, whichever view the review was opened from.
    pub fn key(&mut self, key: Key, scene: &Scene<'_>) -> AfterKey {
        if key == COMMENT_KEY || key == Key::ENTER {
            return AfterKey::Stay(self.comment(&scene.detail.files().comments));
        }
        match scene.keymap.action(key, View::Backlog) {
            Some(Action::Back | Action::Quit | Action::Return) => AfterKey::Close(Response::Nothing),
            Some(action @ Action::Show(_)) => AfterKey::Close(Response::run(action)),
            Some(action) => AfterKey::Stay(self.run(action, scene.data)),
            None => AfterKey::Stay(Response::Nothing),
        }
    }

    fn run(&mut self, action: Action, data: &Data) -> Response {
        match action {
            Action::Approve => return self.decide(PlanAction::Approve),
            Action::SendBack => return self.decide(PlanAction::SendBack),
            Action::Revert => return self.decide(PlanAction::Revert),
            Action::Unfreeze => return self.decide(PlanAction::Unfreeze),
            Action::Edit => {
                if let Some(task) = data.find_task(&self.id) {
                    return edit_task_file(task, TaskTab::Plan);
                }
            }
            Action::Undo | Action::Redo | Action::Help | Action::Reload | Action::News => return Response::run(action),
            Action::Move(Motion::Vertical(by)) => self.reader.step(by),
            Action::Move(Motion::Page(by)) | Action::ScrollDetail(by) => self.reader.turn_half_pages(by),
            Action::Move(Motion::Top) => self.reader.put_cursor(0),
            Action::Move(Motion::Bottom) => self.reader.step(isize::MAX),
            Action::Move(Motion::Horizontal(by)) | Action::CycleTab(by) | Action::CycleView(by) => {
                self.set_tab(self.tab as isize + by)
            }
            _ => {}
        }
        Response::Nothing
    }

    fn decide(&self, action: PlanAction) -> Response {
        Response::Plan(PlanCommand::Decide(action), self.id.clone())
    }

    /// Asks for a comment on the line under the cursor, starting from the one that is there.
    fn comment(&self, comments: &[Comment]) -> Response {
        if let Some(obstacle) = PlanAction::Approve.obstacle(self.plan.summary()) {
            return Response::info(format!("A comment goes with a decision, and the plan {obstacle}"));
        }
        let text = decode(self.plan.under_review());
        let line = self.reader.source_line();
        let quote = line.and_then(|line| text.lines().nth(line - 1));
        let (Some(line), Some(quote)) = (line, quote) else {
            return Response::info("Move to a line of the plan first");
        };
        let comment = match comments.iter().find(|comment| comment.line_in(&text).unwrap_or(comment.line) == line) {
            Some(earlier) => earlier.clone(),
            None => Comment { line, quote: quote.trim().to_owned(), text: String::new() },
        };
        let title = format!("Line {line}: {}", truncate(&comment.quote, QUOTE_COLUMNS));
        let typed = comment.text.clone();
        Response::prompt(title, Purpose::Comment { id: self.id.clone(), comment }, typed)
    }

    pub fn click(&mut self, at: Position, mut area: Rect) {
        let header = take_top(&mut area, HEADER_ROWS);
        if area.contains(at) {
            self.reader.put_cursor(self.reader.scroll() + usize::from(at.y - area.y));
        } else if header.contains(at)
            && let Some(tab) = tab_at(self.tabs.iter().map(ReviewTab::name), at.x.saturating_sub(1))
        {
            self.set_tab(tab as isize);
        }
    }

    pub fn settle(&mut self, mut area: Rect, comments: &[Comment], theme: &Theme) {
        take_top(&mut area, HEADER_ROWS);
        if self.wrapped_at != Some(area.width) {
            self.wrapped_at = Some(area.width);
            let is_first_text = self.reader.lines().is_empty();
            self.reader.set_lines(self.page(comments, theme).wrap(area.width.saturating_sub(MARGIN_COLUMNS).into()));
            let shows_changes = matches!(self.tabs.get(self.tab), Some(ReviewTab::Changes(_)));
            if is_first_text
                && shows_changes
                && let Some(row) = self.reader.lines().iter().position(diff::is_change)
            {
                self.reader.put_cursor(row);
            }
        }
        self.reader.settle(area.height.into());
    }

    fn page(&self, comments: &[Comment], theme: &Theme) -> Page {
        let mut page = Page::default();
        let Some(tab) = self.tabs.get(self.tab) else { return page };
        if self.is_repeat && *tab != ReviewTab::History {
            page.text("The plan changed while you were reading it, so nothing was decided.", theme.warning);
            page.space();
        }
        page.append(tab.page(&self.plan, comments, theme));
        page
    }

    pub fn draw(&self, scene: &Scene<'_>, mut area: Rect, buffer: &mut Buffer) {
        let theme = scene.theme;
        let header = inset(take_top(&mut area, HEADER_ROWS));
        let title = scene.data.find_task(&self.id).map_or("", |task| &task.title);
        let remark = match scene.detail.files().comments.len() {
            0 => plan::badge(self.plan.state(), theme),
            comments => vec![span(count(comments, "comment"), theme.warning)],
        };
        put(
            buffer,
            header,
            0,
            spread(references::detail_title(&self.id, title, scene), remark, 20, header.width.into()),
        );
        put(buffer, header, 1, tab_row(self.tabs.iter().map(ReviewTab::name), self.tab, theme));
        self.reader.draw(area, theme, buffer);
    }
}
