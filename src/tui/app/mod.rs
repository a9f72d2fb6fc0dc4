//! The dashboard's state. An event changes it and lists the I/O it needs; nothing here performs any.

mod actions;
mod answers;
mod availability;
mod context_actions;
mod describe;
mod detail;
mod event;
mod inbox_actions;
mod jumps;
mod keys;
mod meaning;
mod memory_actions;
mod mouse;
mod navigate;
mod outcome;
mod pickers;
mod plan_actions;
mod prompts;
pub mod read_tracker;
mod review;
mod rows;
mod secrets;
mod selection;
mod task_actions;

use std::collections::HashMap;
use std::sync::Arc;

use ratatui::layout::Size;

use crate::agent::Overview;
use crate::model::activity::audit::AuditEntry;
use crate::model::fault::Fault;
use crate::model::id;
use crate::model::id::TaskId;
use crate::model::memory::Memories;
use crate::model::task::backlog::Backlog;
use crate::model::time::Time;
use crate::project::is_about_git;
use crate::project::{MemorySet, Request, TaskSet};
use crate::tui::View;
pub use crate::tui::app::detail::{Detail, MemoryTab, TaskTab};
pub use crate::tui::app::event::{Answer, EditJob, Effect, Event, Loaded, Neighbour, Question};
pub use crate::tui::app::read_tracker::ReadTracker;
pub use crate::tui::app::review::{Review, ReviewTab};
use crate::tui::layout::Layout;
use crate::tui::overlay::{Overlay, Prompt};
use crate::tui::preferences::Preferences;
use crate::tui::theme::Theme;
use crate::tui::views::{BacklogView, ContextView, GraphView, InboxView, Pane, StatsView};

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
    refinement: meaning::Refinement,
    task_types: Vec<String>,
    pub audit: AuditLog,
    pub faults: Vec<Fault>,
    pub overview: Overview,
    pub read_tracker: ReadTracker,
    pub view: View,
    panes: [Pane; View::ALL.len()],
    pub backlog: BacklogView,
    pub graph: GraphView,
    pub inbox: InboxView,
    pub context: ContextView,
    pub stats: StatsView,
    pub detail: Detail,
    /// It covers the view, and prompts open above it.
    pub review: Option<Review>,
    pub overlay: Option<Overlay>,
    pub message: Option<Message>,
    /// Where each jump started.
    trail: Vec<(View, u64, TaskTab)>,
    pending: Option<Pending>,
    /// The prompt whose text a question is open about.
    interrupted: Option<Prompt>,
    /// Long text from a prompt that was closed, by the prompt's title, in case that was a slip.
    unsent: Option<(String, String)>,
    /// The text of each task's plan as it was last shown for a decision.
    seen_plans: HashMap<TaskId, String>,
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
            refinement: Default::default(),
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
            interrupted: None,
            unsent: None,
            seen_plans: HashMap::new(),
            overview: Overview::default(),
            read_tracker: ReadTracker::default(),
            inbox: InboxView::default(),
            context: ContextView::default(),
            stats: StatsView::default(),
            review: None,
            effects: Vec::new(),
            name,
            preferences,
            size,
            now,
            view,
        }
    }

    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        let (is_input, was_on) = (event.is_input(), self.looked_at());
        let is_outside = matches!(event, Event::Loaded(_) | Event::Examined(_));
        let decidable = self.selected_item().map(|item| item.key.clone());
        match event {
            Event::Terminal(event) => self.on_terminal(event),
            Event::Loaded(loaded) => self.on_loaded(loaded),
            Event::Examined(faults) => {
                // A warning is not in the inbox, and this one matters before the first pull.
                let is_news = |fault: &&Fault| is_about_git(fault) && !self.faults.contains(fault);
                faults
                    .iter()
                    .find(is_news)
                    .into_iter()
                    .for_each(|fault| self.say(Tone::Warning, format!("{}; {}", fault.message, fault.hint)));
                self.faults = faults;
                self.sort_inbox();
            }
            Event::Answered(answer) => self.on_answer(answer),
            Event::TaskFiles(files) => self.on_task_files(*files),
            Event::Interpreted { words, meaning } => self.on_interpreted(&words, meaning),
            Event::Performed { request, outcome, loaded } => self.on_performed(*request, *outcome, loaded),
            Event::Edited(text) => self.on_prompt_edited(&text),
            Event::Drafted(draft) => self.perform(Request::SaveDraft { draft, overwrite: false }),
            Event::Notice(tone, text) => self.say(tone, text),
        }
        self.refresh_rows();
        if is_input {
            self.note_look(was_on);
            self.inbox.shifted_at = None;
        } else if is_outside && self.selected_item().map(|item| &item.key) != decidable.as_ref() {
            self.inbox.shifted_at = Some(self.now);
        }
        self.request_task_files();
        self.request_code();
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
        self.settle_review(layout.review);
        self.settle_digest();
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => picker.settle(self.size),
            Some(Overlay::Dialog(dialog)) => dialog.settle(self.size),
            _ => {}
        }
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

    /// A task's or a memory's id, with its random suffix only where two share the number.
    pub fn shown_id<'a>(&self, id: &'a str) -> &'a str {
        self.memories().shown(self.tasks().shown(id))
    }

    /// The same for each id in one of the dashboard's own sentences.
    pub fn with_shown_ids(&self, text: &str) -> String {
        id::replace_in(text, |id| self.shown_id(id)).into_owned()
    }
}
