//! Moving the selection: within a view, along edges, and across views by link.

use super::{App, EditJob, Effect, Tone};
use crate::{
    model::task::Place,
    project::linked_memories,
    tui::{
        View,
        action::{Motion, Target},
        layout::Layout,
        overlay::{Item, Overlay, Picker, Then},
        pages::{self, Page},
        views::CARD_ROWS,
    },
};

impl App {
    pub(super) fn show(&mut self, view: View) {
        // The backlog and the graph are two pictures of the same tasks, so the selection goes along.
        let task = self.selected().filter(|_| self.view.shows_tasks() && view.shows_tasks());
        // The first row was not chosen by anyone, and without edges it would open the graph at its dullest.
        let task = task
            .filter(|&task| view != View::Graph || !self.pane().list.is_at_top() || self.tasks().graph.has_edges(task));
        self.view = view;
        self.detail.is_focused = false;
        self.detail.invalidate();
        self.refresh_rows();
        if let Some(task) = task {
            self.pane_mut().list.select(task);
        }
    }

    pub(super) fn set_search(&mut self, search: String) {
        if self.pane().search == search {
            return;
        }
        let is_cleared = search.trim().is_empty();
        self.restale().search = search;
        self.refresh_rows();
        match (self.view, self.graph.best_match) {
            _ if is_cleared => {}
            (View::Graph, Some(best)) => _ = self.pane_mut().list.select(best),
            (View::Graph, None) => {}
            _ => self.pane_mut().list.go_to_top(),
        }
    }

    pub(super) fn toggle_term(&mut self, term: &str) {
        let search = self.pane().with_term_toggled(term);
        self.set_search(search);
    }

    /// The graph keeps what does not match, so there the arrows skip it while a search is typed.
    pub(super) fn step_through_matches(&mut self, by: isize) {
        let Some(matches) = self.graph.matches.as_ref().filter(|_| self.view == View::Graph) else {
            return self.step_selection(by);
        };
        let list = &self.pane().list;
        let rows = || list.items().filter(|(_, task, _)| matches.contains(task)).map(|(row, ..)| row);
        let next = if by < 0 { rows().rfind(|row| *row < list.cursor) } else { rows().find(|row| *row > list.cursor) };
        self.pane_mut().list.cursor = next.unwrap_or(list.cursor);
    }

    pub(super) fn step_selection(&mut self, by: isize) {
        match self.view {
            View::Backlog if self.backlog.is_board => self.step_on_board(0, by),
            _ => self.pane_mut().list.step(by),
        }
    }

    fn step_on_board(&mut self, across: isize, down: isize) {
        let list = &self.pane().list;
        self.pane_mut().list.cursor = self.backlog.board(list, self.size.width.into()).step(list.cursor, across, down);
    }

    pub(super) fn scroll_detail(&mut self, half_pages: isize) {
        let [.., text] = self.detail.areas(Layout::of(self).detail);
        self.detail.scroll = self.detail.scroll.saturating_add_signed(half_pages * (text.height as isize / 2).max(1));
    }

    pub(super) fn move_by(&mut self, motion: Motion) {
        if self.detail.is_focused {
            return match motion {
                Motion::Vertical(by) => self.detail.scroll = self.detail.scroll.saturating_add_signed(by),
                Motion::Horizontal(by) => self.set_tab(self.tab() as isize + by),
                Motion::Page(by) => self.scroll_detail(2 * by),
                Motion::Top => self.detail.scroll = 0,
                Motion::Bottom => self.detail.scroll = usize::MAX,
            };
        }
        let (is_board, is_boxes) =
            (self.view == View::Backlog && self.backlog.is_board, self.view == View::Graph && self.graph.is_boxes);
        let rows_per_item = if is_board || is_boxes { CARD_ROWS } else { 1 };
        let page = (usize::from(Layout::of(self).list_size.height) / rows_per_item).saturating_sub(1).max(1) as isize;
        match motion {
            Motion::Vertical(down) if is_boxes => self.step_between_boxes(0, down),
            Motion::Horizontal(across) if is_boxes => self.step_between_boxes(across, 0),
            Motion::Horizontal(across) if is_board => self.step_on_board(across, 0),
            Motion::Horizontal(across) if self.view == View::Graph => self.follow_edge(across < 0),
            Motion::Horizontal(by) => self.set_tab(self.tab() as isize + by),
            Motion::Vertical(by) => self.step_selection(by),
            Motion::Page(by) => self.step_selection(by * page),
            Motion::Top => self.step_selection(isize::MIN),
            Motion::Bottom => self.step_selection(isize::MAX),
        }
    }

    fn step_between_boxes(&mut self, across: isize, down: isize) {
        if let Some(next) = self.selected().and_then(|task| self.graph.neighbour(self.tasks(), task, across, down)) {
            self.pane_mut().list.select(next);
        }
    }

    pub(super) fn follow_edge(&mut self, to_prerequisite: bool) {
        let Some(task) = self.selected() else { return };
        let (backlog, id) = (self.tasks(), &self.tasks().tasks[task].id);
        let (others, verb) = match to_prerequisite {
            true => (&backlog.graph.waits_for[task], "waits for"),
            false => (&backlog.graph.unblocks[task], "unblocks"),
        };
        let items: Vec<Item> = others.iter().map(|&other| self.task_item(other)).collect();
        self.go_or_ask(format!("{id} {verb}"), items, format!("{id} {verb} no task"));
    }

    pub(super) fn task_item(&self, position: usize) -> Item {
        let task = &self.tasks().tasks[position];
        let item = Item::new(format!("{} {}", task.id, task.title), Then::Go(Target::Task(task.id.clone())));
        Item { glyph: Some(pages::task::glyph(self.tasks(), position, self.theme())), ..item }
    }

    pub(super) fn follow(&mut self) {
        let Some(position) = self.selected() else { return };
        let links = match self.view {
            View::Memory => pages::memory::links(self, &self.memories().all[position]),
            View::Audit => pages::audit::links(&self.audit.entries[position]),
            View::Backlog | View::Graph => {
                let (backlog, memories) = (self.tasks(), self.memories());
                let tasks =
                    backlog.ids(&[&backlog.graph.waits_for[position][..], &backlog.graph.unblocks[position]].concat());
                let linked = linked_memories(backlog, position, memories)
                    .into_iter()
                    .map(|memory| memories.all[memory].id.as_str());
                linked.chain(tasks).map(str::to_owned).collect()
            }
        };
        let mut page = Page::default();
        links.iter().for_each(|link| pages::memory::add_link(&mut page, self, link));
        let items = page.links().map(|(label, target)| Item::new(label, Then::Go(target))).collect();
        self.go_or_ask("Follow".to_owned(), items, "There is no link to follow here".to_owned());
    }

    fn go_or_ask(&mut self, title: String, mut items: Vec<Item>, none: String) {
        match items.len() {
            0 => self.say(Tone::Info, none),
            1 => self.then(items.remove(0).then),
            _ => {
                items.iter_mut().zip('1'..='9').for_each(|(item, digit)| item.hotkey = Some(digit));
                self.overlay = Some(Overlay::Picker(Picker::menu(title, items)));
            }
        }
    }

    pub(super) fn go(&mut self, target: &Target) {
        let from = self.pane().list.selected_key().map(|key| (self.view, key));
        match target {
            Target::Path(link) => self.effects.push(Effect::Edit(EditJob::Link(link.clone()))),
            Target::Url(address) => self.copy(address.clone(), "the address"),
            _ if self.reveal(target) => self.trail.extend(from),
            Target::Task(id) | Target::Memory(id) => self.say(Tone::Error, format!("{id} is no longer there")),
        }
    }

    /// Selects a task or memory, lifting only those filters that hide it.
    pub(super) fn reveal(&mut self, target: &Target) -> bool {
        let found = match target {
            Target::Task(id) => self.tasks().find(id).ok().map(|position| {
                let is_archived = self.tasks().tasks[position].place == Place::Archive;
                let stays_in_graph = self.view == View::Graph && (!is_archived || self.graph.slot(position).is_some());
                (if stays_in_graph { View::Graph } else { View::Backlog }, position, is_archived && !stays_in_graph)
            }),
            Target::Memory(id) => self
                .memories()
                .candidates(id)
                .first()
                .map(|&position| (View::Memory, position, self.memories().all[position].record.is_some())),
            Target::Path(_) | Target::Url(_) => None,
        };
        let Some((view, position, is_archived)) = found else { return false };
        let was_focused = self.detail.is_focused;
        self.show(view);
        self.detail.is_focused = was_focused;
        for lifted in 0..3 {
            if self.pane_mut().list.select(position) {
                return true;
            }
            match (lifted, view) {
                (0, View::Graph) if self.graph.focus.is_some() => {
                    self.graph.focus = Some(self.tasks().tasks[position].id.clone())
                }
                (0, _) => self.pane_mut().shows_archive = is_archived,
                (1, _) => self.pane_mut().search.clear(),
                (_, View::Graph) => self.graph.hides_closed = false,
                _ => self.backlog.hides_closed = false,
            }
            self.restale();
            self.refresh_rows();
        }
        self.pane_mut().list.select(position)
    }

    pub(super) fn go_back(&mut self) {
        let Some((view, key)) = self.trail.pop() else { return };
        self.show(view);
        if self.pane_mut().list.select_key(key) || !matches!(view, View::Backlog | View::Memory) {
            return;
        }
        // The jump may have crossed into the archive, or out of it.
        for _ in 0..2 {
            self.restale().shows_archive ^= true;
            self.refresh_rows();
            if self.pane_mut().list.select_key(key) {
                return;
            }
        }
    }
}
