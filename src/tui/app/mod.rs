//! The dashboard's state. An event changes it and lists the I/O it needs; nothing here performs any.

mod actions;
mod availability;
mod detail;
mod event;
mod keys;
mod memory_actions;
mod mouse;
mod navigate;
mod outcome;
mod pickers;
mod plan_actions;
mod prompts;
mod task_actions;

use std::sync::Arc;

pub use detail::{Detail, MemoryTab, TaskTab};
pub use event::{EditJob, Effect, Event, Loaded};
use ratatui::layout::Size;

use super::{
    View,
    layout::Layout,
    overlay::{Overlay, Prompt},
    preferences::Preferences,
    theme::Theme,
    views::{BacklogView, GraphView, Pane, audit_rows, memory_rows},
};
use crate::{
    model::{
        audit::AuditEntry,
        backlog::Backlog,
        fault::Fault,
        memory::{Memories, Memory},
        task::Task,
        time::Time,
    },
    project::{Found, MemorySet, Request, TaskSet, find_audit},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Success,
    Info,
    Warning,
    Error,
}

/// A line above the footer, until the next key.
#[derive(Clone, Debug)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
    pub since: Time,
}

const SUCCESS_SECONDS: i64 = 6;

#[derive(Default)]
pub struct AuditLog {
    pub entries: Vec<AuditEntry>,
    pub is_loaded: bool,
    pub skips_older: bool,
    pub unreadable: usize,
}

/// A change that is being written.
struct Pending {
    /// Comes back with its text if the change is refused.
    prompt: Option<Prompt>,
}

pub struct App {
    pub name: String,
    pub preferences: Preferences,
    pub size: Size,
    pub now: Time,
    task_set: Arc<TaskSet>,
    memory_set: Arc<MemorySet>,
    task_types: Vec<String>,
    pub audit: AuditLog,
    pub faults: Vec<Fault>,
    pub view: View,
    panes: [Pane; View::ALL.len()],
    pub backlog: BacklogView,
    pub graph: GraphView,
    pub detail: Detail,
    pub overlay: Option<Overlay>,
    pub message: Option<Message>,
    /// Where each jump started.
    trail: Vec<(View, u64)>,
    pending: Option<Pending>,
    /// Long text from a prompt that was closed, by the prompt's title, in case that was a slip.
    unsent: Option<(String, String)>,
    /// Whether to show the plan again as soon as it has been read, because it changed under a decision.
    review_again: bool,
    /// The plan text that was last shown for a decision.
    reviewed: String,
    effects: Vec<Effect>,
}

impl App {
    pub fn new(name: String, mut preferences: Preferences, view: View, size: Size, now: Time) -> Self {
        let complaints = std::mem::take(&mut preferences.complaints);
        Self {
            message: (!complaints.is_empty()).then(|| Message {
                tone: Tone::Warning,
                text: complaints.join(". "),
                since: now,
            }),
            task_set: Arc::default(),
            memory_set: Arc::default(),
            task_types: Vec::new(),
            audit: AuditLog::default(),
            faults: Vec::new(),
            panes: Default::default(),
            backlog: BacklogView::default(),
            graph: GraphView::default(),
            detail: Detail::default(),
            overlay: None,
            trail: Vec::new(),
            pending: None,
            unsent: None,
            review_again: false,
            reviewed: String::new(),
            effects: Vec::new(),
            name,
            preferences,
            size,
            now,
            view,
        }
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Terminal(event) => self.on_terminal(event),
            Event::Loaded(loaded) => self.on_loaded(loaded),
            Event::Examined(faults) => self.faults = faults,
            Event::TaskFiles(files) => self.on_task_files(*files),
            Event::Performed { request, outcome, loaded } => self.on_performed(*request, outcome, loaded),
            Event::Edited(text) => self.on_prompt_edited(&text),
            Event::Drafted(draft) => self.perform(Request::SaveDraft { draft, overwrite: false }),
            Event::Notice(tone, text) => self.say(tone, text),
        }
        self.refresh_rows();
        self.request_task_files();
        std::mem::take(&mut self.effects)
    }

    /// Brings scroll positions and wrapped text up to date. It runs once before a frame, however many events came.
    pub fn settle(&mut self) {
        self.message.take_if(|message| {
            message.tone == Tone::Success && (self.now - message.since).num_seconds() >= SUCCESS_SECONDS
        });
        let layout = Layout::of(self);
        let (width, height) = (usize::from(layout.list_size.width), usize::from(layout.list_size.height));
        let list = &mut self.panes[self.view as usize].list;
        match self.view {
            View::Backlog if self.backlog.is_board => self.backlog.settle_board(list, width, height),
            View::Graph => self.graph.settle(list.selected(), height),
            _ => list.settle(height),
        }
        self.settle_detail(layout.detail);
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => picker.settle(self.size),
            Some(Overlay::Dialog(dialog)) => dialog.settle(self.size),
            _ => {}
        }
    }

    fn refresh_rows(&mut self) {
        let width = usize::from(Layout::of(self).list_size.width);
        let pane = &mut self.panes[self.view as usize];
        if !std::mem::take(&mut pane.is_stale) && (self.view != View::Graph || self.graph.width == width) {
            return;
        }
        let (query, backlog) = (pane.query(self.now), self.task_set.backlog());
        let found: Found = match self.view {
            View::Backlog | View::Graph => self.task_set.find(&query, pane.shows_archive),
            View::Memory => self.memory_set.find(&query, pane.shows_archive, backlog),
            View::Audit => find_audit(&self.audit.entries, &query),
        };
        let is_following = self.view == View::Audit && pane.list.is_at_top() && !self.detail.is_focused;
        let is_first_fill = self.graph.width == 0;
        pane.list.replace(match self.view {
            View::Backlog => self.backlog.rows(backlog, &found),
            View::Graph => self.graph.lay_out(backlog, width),
            View::Memory => memory_rows(self.memory_set.memories(), &found, self.now),
            View::Audit => audit_rows(&self.audit.entries, &found, self.now),
        });
        if is_following {
            pane.list.go_to_top();
        }
        if self.view == View::Graph {
            self.graph.set_matches(&found, !pane.search.trim().is_empty());
            if is_first_fill
                && let Some(first) = pane
                    .list
                    .items()
                    .map(|(_, task, _)| task)
                    .min_by_key(|&task| (!backlog.graph.has_edges(task), backlog.stage(task)))
            {
                pane.list.select(first);
            }
        }
        (pane.matches, pane.is_ranked, pane.highlighter) = (found.positions.len(), found.is_ranked, found.highlighter);
        self.detail.invalidate();
    }

    pub fn theme(&self) -> &Theme {
        &self.preferences.theme
    }

    pub fn tasks(&self) -> &Backlog {
        self.task_set.backlog()
    }

    pub fn memories(&self) -> &Memories {
        self.memory_set.memories()
    }

    pub fn pane(&self) -> &Pane {
        &self.panes[self.view as usize]
    }

    fn pane_mut(&mut self) -> &mut Pane {
        &mut self.panes[self.view as usize]
    }

    /// For a change to what decides the current view's rows.
    fn restale(&mut self) -> &mut Pane {
        self.pane_mut().is_stale = true;
        self.pane_mut()
    }

    pub fn selected(&self) -> Option<usize> {
        self.pane().list.selected()
    }

    pub fn selected_task(&self) -> Option<&Task> {
        self.selected().filter(|_| self.view.shows_tasks()).map(|position| &self.tasks().tasks[position])
    }

    pub fn selected_memory(&self) -> Option<&Memory> {
        self.selected().filter(|_| self.view == View::Memory).map(|position| &self.memories().all[position])
    }

    /// The ids that a change applies to: the marked ones, else the selected one.
    fn chosen_ids(&self) -> Vec<String> {
        let id = |position: usize| match self.view {
            View::Memory => Some(self.memories().all[position].id.clone()),
            View::Audit => None,
            _ => Some(self.tasks().tasks[position].id.clone()),
        };
        self.pane().list.chosen().into_iter().filter_map(id).collect()
    }

    pub fn damage(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.kind.is_damage())
    }

    pub fn shows_search(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Search(_))) || !self.pane().search.trim().is_empty()
    }

    pub fn is_saving(&self) -> bool {
        self.pending.is_some()
    }

    fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.message = Some(Message { tone, text: text.into(), since: self.now });
    }
}
