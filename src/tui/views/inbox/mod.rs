//! Everything that waits for a person, each item settled with one key. A row's position is among the items.
//!
//! A key never lands on an item that has only just come under the cursor by itself.

mod columns;
mod commands;
mod detail;
mod dispute;
mod marks;
mod prompt;
mod proposal;
mod rows;
mod work;

use chrono::TimeDelta;
use ratatui::buffer::Buffer;

use crate::model::activity::worktree::Site;
use crate::model::text::count;
use crate::model::time::Time;
use crate::project::inbox::{About, Item, Kind, is_older};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TaskTab};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape};
use crate::tui::state::message::Tone;
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::mixed_search::MixedSearch;
use crate::tui::views::common::rows::{ItemText, draw_list};
use crate::tui::views::inbox::commands::{InboxCommand, ItemCommand};
pub use crate::tui::views::inbox::detail::fault_hint;
use crate::tui::views::inbox::marks::{Lot, marked_stale};
use crate::tui::views::memory::commands::send_to_verify;
use crate::tui::views::model::{RowSource, TabCount, ViewHelp, ViewModel};
use crate::tui::views::{memory, tasks};
use crate::tui::widgets::list::List;

/// Nobody reads anything in less, so a key that comes sooner was meant for what was there before.
const REACTION: TimeDelta = TimeDelta::milliseconds(700);
const TOO_SOON: &str = "This has only just come up, so nothing was done. Read it, then press the key again";

/// An item that an agent has begun to wait on.
pub struct Arrival {
    key: String,
    pub text: String,
}

#[derive(Default)]
pub struct InboxView {
    items: Vec<Item>,
    shows_older: bool,
    /// When something else came under the cursor without a key being pressed.
    pub shifted_at: Option<Time>,
    /// The latest, until the inbox has shown it.
    arrival: Option<Arrival>,
    /// An agent that was waiting before the dashboard opened is on its first frame, and needs no alert.
    gives_alerts: bool,
    /// The same for the other worktrees, which are read after that frame.
    gives_alerts_of_others: bool,
}

impl InboxView {
    /// How many items count as waiting.
    pub fn count(&self) -> usize {
        self.items.iter().filter(|item| item.counts()).count()
    }

    pub fn count_blocked(&self) -> usize {
        self.items.iter().filter(|item| item.counts() && item.kind == Kind::Blocked).count()
    }

    pub fn holds_an_agent(&self) -> bool {
        self.items.iter().any(|item| item.holds.is_some())
    }

    /// Whether an agent or a task cannot go on without the person.
    pub fn keeps_work_waiting(&self) -> bool {
        self.items.iter().any(|item| item.counts() && (item.holds.is_some() || item.kind.task_need().is_some()))
    }

    /// For this view's own list.
    pub fn selected_item(&self, list: &List) -> Option<&Item> {
        self.items.get(list.selected()?)
    }

    /// With its position, if it still waits.
    pub fn take_arrival(&mut self) -> Option<(usize, Arrival)> {
        let arrival = self.arrival.take()?;
        Some((self.items.iter().position(|item| item.key == arrival.key)?, arrival))
    }

    pub fn still_has(&self, arrival: &Arrival) -> bool {
        self.items.iter().any(|item| item.key == arrival.key && stops_an_agent(item))
    }

    fn current_items(&self, data: &Data) -> Vec<Item> {
        data.overview.inbox.items(&data.faults, data.memories(), self.shows_older)
    }

    /// For the first of these items that an agent waits on, and did not before.
    fn arrival_among(&self, items: &[Item]) -> Option<Arrival> {
        for item in items.iter().filter(|item| item.counts() && stops_an_agent(item)) {
            let is_known = |old: &Item| stops_an_agent(old) && old.key == item.key;
            if (item.site == Site::Here || self.gives_alerts_of_others) && !self.items.iter().any(is_known) {
                let key = item.key.clone();
                if item.kind == Kind::QueueStopped {
                    return Some(Arrival { key, text: format!("The queue has stopped: {}", item.title) });
                }
                let mut agent = item.holds.as_deref().unwrap_or("An agent").to_owned();
                if let Some(worktree) = item.worktree() {
                    agent += &format!(" in {}", worktree.name());
                }
                // A session's id tells a person nothing.
                let id = if item.kind == Kind::Asking { String::new() } else { format!("{} ", item.id) };
                return Some(Arrival { key, text: format!("{agent} waits for you: {id}{}", item.title) });
            }
        }
        None
    }

    fn toggle_older(&mut self, data: &Data) -> Response {
        self.shows_older = !self.shows_older;
        self.items = self.current_items(data);
        if !self.shows_older {
            return Response::Refresh;
        }
        let next = match self.items.iter().position(|item| item.kind == Kind::Older) {
            Some(first) => Response::Select(first),
            None => {
                self.shows_older = false;
                Response::info("Every memory has a source or a review")
            }
        };
        Response::Several(vec![Response::Refresh, next])
    }
}

fn stops_an_agent(item: &Item) -> bool {
    item.holds.is_some() || matches!(item.kind, Kind::Blocked | Kind::QueueStopped)
}

/// Among the data of its site.
fn subject_of(item: &Item) -> Option<Subject> {
    match item.about {
        About::Task(task) => Some(Subject::Task(task)),
        About::Memory(memory) => Some(Subject::Memory(memory)),
        About::Fault(_) | About::Proposal(_) | About::Dispute(_) | About::Prompt(_) | About::Queue => None,
    }
}

fn searched_text(item: &Item) -> String {
    let About::Dispute(dispute) = &item.about else { return item.title.clone() };
    format!("{} {} {}", dispute.memories.join(" "), dispute.disagreement.sides[0].statement, item.title)
}

impl ViewModel for InboxView {
    fn take_in(&mut self, change: Change, data: &Data, effects: &mut Vec<Effect>) -> bool {
        // New tasks and memories come with a new overview.
        if !matches!(change, Change::Overview | Change::Faults) {
            return false;
        }
        let items = self.current_items(data);
        if self.gives_alerts
            && let Some(arrival) = self.arrival_among(&items)
        {
            effects.push(Effect::Alert(arrival.text.clone()));
            self.arrival = Some(arrival);
        }
        self.gives_alerts = true;
        self.gives_alerts_of_others = !data.overview.is_partial;
        self.items = items;
        true
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let search = MixedSearch::of(pane, source.data, source.now);
        let mut elsewhere = Vec::new();
        for data in source.data.sites().skip(1) {
            if self.items.iter().any(|item| item.site == data.site) {
                elsewhere.push((&data.site, MixedSearch::of(pane, data, source.now)));
            }
        }
        let is_admitted = |position: &usize| {
            let item = &self.items[*position];
            let search = elsewhere.iter().find(|(site, _)| **site == item.site).map_or(&search, |(_, search)| search);
            let is_in_branch = item.worktree().is_some_and(|worktree| search.admits_text(&worktree.name()));
            match subject_of(item) {
                Some(subject) => search.admits(subject) || is_in_branch,
                None => search.admits_text(&searched_text(item)) || is_in_branch,
            }
        };
        let shown: Vec<usize> = (0..self.items.len()).filter(is_admitted).collect();
        let rows = rows::grouped(&self.items, &shown);
        let found = search.into_found(&rows);
        // Someone who comes back should find the most urgent item selected.
        if source.is_person_away && !source.is_detail_focused {
            pane.set_rows_following(rows, found);
        } else {
            pane.set_rows(rows, found);
        }
    }

    fn subject(&self, position: usize) -> Option<Subject> {
        let item = &self.items[position];
        if item.site == Site::Here { subject_of(item) } else { None }
    }

    fn origin(&self, position: usize) -> (Site, Option<Subject>) {
        (self.items[position].site.clone(), subject_of(&self.items[position]))
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        if let Some(lot) = Lot::of(action, &self.items, &scene.pane.list) {
            return Some(lot.offer());
        }
        if action == Action::Send && marked_stale(&self.items, &scene.pane.list).is_some() {
            return Some(Offer::Available);
        }
        let selected = self.selected_item(&scene.pane.list);
        let offer = match (InboxCommand::of(action, selected)?, selected) {
            (InboxCommand::Search, _) => Offer::NotInFooter,
            (InboxCommand::ToggleOlder, _) => Offer::in_footer_if(
                self.shows_older || (selected.is_none() && scene.data.memories().live().any(is_older)),
            ),
            (InboxCommand::KeepAll, _) | (InboxCommand::OnItem(_), None) => Offer::nothing_selected(),
            (InboxCommand::OnItem(command), Some(item)) => command.offer(item, &scene.at(&item.site)),
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let is_too_soon = self.shifted_at.is_some_and(|at| scene.now - at < REACTION);
        if let Some(lot) = Lot::of(action, &self.items, &scene.pane.list) {
            return if is_too_soon { Some(Response::Say(Tone::Warning, TOO_SOON.to_owned())) } else { lot.run() };
        }
        if action == Action::Send
            && let Some(ids) = marked_stale(&self.items, &scene.pane.list)
        {
            return Some(send_to_verify(ids, scene));
        }
        let selected = self.selected_item(&scene.pane.list);
        match InboxCommand::of(action, selected)? {
            InboxCommand::Search | InboxCommand::KeepAll => None,
            InboxCommand::ToggleOlder => Some(self.toggle_older(scene.data)),
            InboxCommand::OnItem(command) => {
                let only_reads =
                    matches!(command, ItemCommand::Review | ItemCommand::ReviewWork | ItemCommand::OpenPlan);
                if !only_reads && is_too_soon {
                    return Some(Response::Say(Tone::Warning, TOO_SOON.to_owned()));
                }
                let item = selected?;
                Some(command.run(item, &scene.at(&item.site))?.at(&item.site))
            }
        }
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        let item = &self.items[position];
        let scene = &scene.at(&item.site);
        detail::links(item, scene.data).follow(scene).at(&item.site)
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        let item = &self.items[position];
        let scene = &scene.at(&item.site);
        match item.about {
            About::Task(task) => {
                let tab = if item.kind.is_plan() { TaskTab::Plan } else { TaskTab::Evidence };
                item.text.clone().unwrap_or_else(|| tasks::detail::text_of_tab(tab, scene.data.task(task), scene))
            }
            About::Memory(memory) => scene.data.memory(memory).summary.clone(),
            About::Dispute(ref dispute) => {
                dispute.disagreement.sides.each_ref().map(|side| &*side.statement).join("\n")
            }
            About::Fault(_) | About::Proposal(_) | About::Prompt(_) | About::Queue => item.title.clone(),
        }
    }

    fn has_mode_to_leave(&self) -> bool {
        self.shows_older
    }

    fn leave_mode(&mut self, data: &Data) {
        self.shows_older = false;
        self.items = self.current_items(data);
    }

    fn shape(&self) -> Shape {
        Shape { list_percent_beside: Some(46), detail_percent_below: 64, ..Shape::LIST }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        draw_list(scene, layout.list, buffer, |position, width| ItemText {
            subject: self.subject(position),
            spans: rows::line(&self.items[position], width, &scene.at(&self.items[position].site)),
        });
    }

    fn describe(&self, scene: &Scene<'_>, width: usize) -> Description {
        match self.selected_item(&scene.pane.list) {
            Some(item) => detail::describe(item, width, &scene.at(&item.site)),
            None => Description::EMPTY,
        }
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if scene.pane.has_search() {
            return EmptyText::no_matches(scene);
        }
        let older = scene.data.memories().live().filter(|memory| is_older(memory)).count();
        let next_step = if older == 0 {
            "Plans, new memories and finished tasks will show here".to_owned()
        } else {
            let key = scene.key(Action::ToggleOlder);
            format!("Press {key} to walk through {} that nobody has reviewed", count(older, "older memory"))
        };
        EmptyText::new("Nothing needs you", next_step)
    }

    fn modes(&self, scene: &Scene<'_>) -> Vec<String> {
        let queued = scene.data.overview.inbox.queued;
        let mut modes = Vec::new();
        if queued > 0 {
            modes.push(format!("{queued} more to come"));
        }
        if self.shows_older {
            modes.push("with older".to_owned());
        }
        modes
    }

    fn tab_count(&self, _: &Data) -> TabCount {
        match self.count() {
            0 => TabCount::None,
            waiting => TabCount::Waiting(waiting),
        }
    }

    fn help(&self) -> ViewHelp {
        memory::HELP
    }
}
