//! Following a link to another view, and coming back.

use crate::model::id::{MemoryId, TaskId};
use crate::model::plan::PlanState;
use crate::model::query::term;
use crate::model::task::Place;
use crate::project::linked_memories;
use crate::tui::action::Target;
use crate::tui::app::{App, EditJob, Effect, TaskTab, Tone};
use crate::tui::overlay::{Item, Overlay, Picker, Then};
use crate::tui::pages::Page;
use crate::tui::views::Subject;
use crate::tui::{View, pages};

impl App {
    pub(super) fn task_item(&self, position: usize) -> Item {
        let task = &self.tasks().tasks[position];
        let item = Item::new(format!("{} {}", task.id, task.title), Then::Go(Target::Task(task.id.clone())));
        Item { glyph: Some(pages::task::glyph(self.tasks(), position, self.theme())), ..item }
    }

    pub(super) fn follow(&mut self) {
        let Some(subject) = self.selected_subject() else { return };
        if let Some(task) =
            self.selected_task().filter(|_| self.view.shows_tasks() && self.detail.task_tab == TaskTab::Git)
        {
            let items = pages::code::page(self, task)
                .links()
                .map(|(label, target)| Item::new(label, Then::Go(target)))
                .collect();
            return self.go_or_ask("Open".to_owned(), items, "There is no commit or comment to open".to_owned());
        }
        let (backlog, memories, id) = (self.tasks(), self.memories(), self.id_of(subject));
        let (links, task) = match subject {
            Subject::Memory(position) => (pages::memory::links(self, &memories.all[position]), None),
            Subject::Audit(position) => {
                let entry = &self.audit.entries[position];
                (pages::audit::links(entry), entry.tasks.first().map(String::as_str).filter(|_| entry.mentions("plan")))
            }
            Subject::Task(position) => {
                let tasks =
                    backlog.ids(&[&backlog.graph.waits_for[position][..], &backlog.graph.unblocks[position]].concat());
                let linked = linked_memories(backlog, position, memories)
                    .into_iter()
                    .map(|memory| memories.all[memory].id.as_str());
                (linked.chain(tasks).map(str::to_owned).collect(), id.filter(|_| self.view == View::Inbox))
            }
            Subject::Item(item) => (
                self.inbox.items[item]
                    .proposal()
                    .map(|own| own.change.memories().iter().map(MemoryId::to_string).collect())
                    .unwrap_or_default(),
                None,
            ),
            Subject::Section(_) => (Vec::new(), None),
        };
        let itself = id.filter(|_| matches!(self.view, View::Inbox | View::Context));
        let mut page = Page::default();
        itself
            .into_iter()
            .chain(links.iter().map(String::as_str))
            .for_each(|link| pages::memory::add_link(&mut page, self, link));
        let has_plan = |id: &&str| backlog.find(id).is_ok_and(|task| backlog.tasks[task].plan.state != PlanState::None);
        let plan = task.filter(has_plan).map(|id| (format!("The plan of {id}"), Target::Plan(TaskId::new(id))));
        let has_rows = |id: &&str| {
            self.audit.entries.iter().any(|entry| entry.tasks.iter().chain(&entry.memories).any(|named| named == id))
        };
        let rows = id.filter(has_rows).map(|id| (format!("Audit rows about {id}"), Target::Activity(id.to_owned())));
        let items =
            page.links().chain(plan).chain(rows).map(|(label, target)| Item::new(label, Then::Go(target))).collect();
        self.go_or_ask("Follow".to_owned(), items, "There is no link to follow here".to_owned());
    }

    pub(super) fn go_or_ask(&mut self, title: String, mut items: Vec<Item>, none: String) {
        match items.len() {
            0 => self.say(Tone::Info, none),
            1 => self.then(items.remove(0).then),
            _ => self.overlay = Some(Overlay::Picker(Picker::numbered(title, items))),
        }
    }

    pub(super) fn go(&mut self, target: &Target) {
        let from = self.pane().list.selected_key().map(|key| (self.view, key, self.detail.task_tab));
        match target {
            Target::Path(link) => self.effects.push(Effect::Edit(EditJob::Link(link.clone()))),
            Target::Commit(hash) => self.effects.push(Effect::Page(hash.clone())),
            Target::Url(address) => self.copy(address.clone(), "the address"),
            Target::Activity(id) => {
                self.trail.extend(from);
                self.show(View::Audit);
                self.set_search(if self.tasks().find(id).is_ok() { term("task", id) } else { term("link", id) } + " ");
            }
            _ if self.reveal(target) => {
                self.trail.extend(from);
                if let Target::Plan(_) = target {
                    self.detail.task_tab = TaskTab::Plan;
                }
            }
            Target::Task(id) | Target::Plan(id) => self.say(Tone::Error, format!("{id} is no longer there")),
            Target::Memory(id) => self.say(Tone::Error, format!("{id} is no longer there")),
        }
    }

    /// Selects a task or memory, lifting only those filters that hide it.
    pub(super) fn reveal(&mut self, target: &Target) -> bool {
        let found = match target {
            Target::Task(id) | Target::Plan(id) => self.tasks().find(id).ok().map(|position| {
                let is_archived = self.tasks().tasks[position].place == Place::Archive;
                let stays_in_graph = self.view == View::Graph && (!is_archived || self.graph.slot(position).is_some());
                (if stays_in_graph { View::Graph } else { View::Backlog }, position, is_archived && !stays_in_graph)
            }),
            Target::Memory(id) => self
                .memories()
                .candidates(id)
                .first()
                .map(|&position| (View::Memory, position, self.memories().all[position].is_archived())),
            Target::Activity(_) | Target::Commit(_) | Target::Path(_) | Target::Url(_) => None,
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
        let Some((view, key, tab)) = self.trail.pop() else { return };
        self.detail.task_tab = tab;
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
