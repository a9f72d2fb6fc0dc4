//! The detail pane: which tab shows, and its text wrapped for the screen.

use ratatui::layout::Rect;

use super::{App, Effect, Question};
use crate::{
    model::{code::Code, text::decode},
    project::{TaskFiles, inbox::About, linked_memories},
    tui::{
        View,
        layout::inset,
        pages::{self, Page, PageLine},
        spans::{Spans, gap, span},
        views::Subject,
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskTab {
    #[default]
    Brief,
    Plan,
    Log,
    Memories,
    Git,
    Evidence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemoryTab {
    #[default]
    Text,
    Raw,
    History,
}

const TASK_TABS: [TaskTab; 6] =
    [TaskTab::Brief, TaskTab::Plan, TaskTab::Log, TaskTab::Memories, TaskTab::Git, TaskTab::Evidence];
const MEMORY_TABS: [MemoryTab; 3] = [MemoryTab::Text, MemoryTab::Raw, MemoryTab::History];
/// A lower pane has no room to spare for a second title line or a blank row.
const ROOMY_FROM_ROWS: u16 = 16;

#[derive(Default)]
pub struct Detail {
    pub is_focused: bool,
    pub task_tab: TaskTab,
    pub memory_tab: MemoryTab,
    pub header: Vec<Spans>,
    pub tabs: Vec<String>,
    pub lines: Vec<PageLine>,
    pub scroll: usize,
    /// Of its text, for a page that is set in columns.
    pub width: usize,
    /// The selected task's files, and the key of its row.
    pub files: TaskFiles,
    files_of: Option<u64>,
    /// What git last said, and about which task.
    pub code: Option<(String, Code)>,
    code_asked_for: Option<String>,
    /// The row and tab that `lines` show, and the area they were made for.
    subject: Option<(Option<u64>, usize)>,
    built_for: Option<Rect>,
}

impl Detail {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }

    pub fn forget_files(&mut self) {
        (self.files_of, self.code_asked_for) = (None, None);
    }

    pub fn set_files(&mut self, files: TaskFiles) {
        self.files = files;
        self.invalidate();
    }

    /// The header, the row of tabs, and the text.
    pub fn areas(&self, pane: Rect) -> [Rect; 3] {
        let mut rest = inset(pane);
        let heights = [
            self.header.len() as u16,
            u16::from(!self.tabs.is_empty()),
            u16::from(pane.height >= ROOMY_FROM_ROWS && !self.header.is_empty()),
        ];
        let [header, tabs, _] = heights.map(|height| {
            let part = Rect { height: height.min(rest.height), ..rest };
            rest = Rect { y: part.bottom(), height: rest.height - part.height, ..rest };
            part
        });
        [header, tabs, rest]
    }
}

impl App {
    pub fn tab(&self) -> usize {
        match self.view {
            View::Backlog | View::Graph => self.detail.task_tab as usize,
            View::Memory => self.detail.memory_tab as usize,
            View::Audit | View::Inbox | View::Context | View::Stats => 0,
        }
    }

    /// Counts round in both directions.
    pub(super) fn set_tab(&mut self, tab: isize) {
        match self.view {
            View::Backlog | View::Graph => {
                self.detail.task_tab = TASK_TABS[tab.rem_euclid(TASK_TABS.len() as isize) as usize]
            }
            View::Memory => self.detail.memory_tab = MEMORY_TABS[tab.rem_euclid(MEMORY_TABS.len() as isize) as usize],
            View::Audit | View::Inbox | View::Context | View::Stats => {}
        }
    }

    pub(super) fn request_task_files(&mut self) {
        let key = self.pane().list.selected_key();
        let reviewed =
            self.review.as_ref().map(|review| self.tasks().find(&review.id).ok().map(|task| &self.tasks().tasks[task]));
        let key = key.or(reviewed.map(|_| 0));
        if let Some(task) = reviewed.unwrap_or(self.selected_task()).filter(|_| self.detail.files_of != key).cloned() {
            self.detail.files_of = key;
            self.effects.push(Effect::ReadTask(Box::new(task)));
        }
    }

    /// Git is asked only while its tab is open.
    pub(super) fn request_code(&mut self) {
        let task =
            self.selected_task().filter(|_| self.view.shows_tasks() && self.detail.task_tab == TaskTab::Git).cloned();
        let asked = std::mem::replace(&mut self.detail.code_asked_for, task.as_ref().map(|task| task.id.clone()));
        self.effects.extend(
            task.filter(|task| asked.as_ref() != Some(&task.id))
                .map(|task| Effect::Ask(Question::Code(Box::new(task)))),
        );
    }

    pub(super) fn settle_detail(&mut self, area: Rect) {
        let subject = Some((self.pane().list.selected_key(), self.tab()));
        if self.detail.subject != subject {
            (self.detail.subject, self.detail.scroll, self.detail.built_for) = (subject, 0, None);
        }
        if area.is_empty() {
            return;
        }
        if self.detail.built_for != Some(area) && self.view == View::Stats {
            let width = usize::from(inset(area).width);
            (self.detail.header, self.detail.tabs, self.detail.built_for) = (Vec::new(), Vec::new(), Some(area));
            self.detail.lines = pages::stats::page(self, width).wrap(width + 1);
        } else if self.detail.built_for != Some(area) {
            let width = usize::from(inset(area).width);
            self.detail.width = width;
            let (title, facts, tabs, text) =
                self.selected_subject().map(|subject| self.describe(subject)).unwrap_or_default();
            let mut page = Page::default();
            if let Some(unseen) = self.looked_at().filter(|_| self.view != View::Inbox).and_then(|id| self.unseen(&id))
            {
                pages::news::unseen(&mut page, self, unseen);
                page.space();
            }
            page.append(text);
            let highlighter = &self.pane().highlighter;
            page.highlight(highlighter, self.theme());
            let mut header = pages::wrap_within(&title, width, if area.height >= ROOMY_FROM_ROWS { 3 } else { 1 });
            header.extend(pages::wrap_within(&facts, width, if area.height >= ROOMY_FROM_ROWS { 2 } else { 1 }));
            (self.detail.header, self.detail.tabs, self.detail.lines) = (header, tabs, page.wrap(width));
            self.detail.built_for = Some(area);
        }
        let [.., text] = self.detail.areas(area);
        self.detail.scroll = self.detail.scroll.min(self.detail.lines.len().saturating_sub(text.height.into()));
    }

    /// The title, the line of facts, the tabs and the open tab's text.
    fn describe(&self, subject: Subject) -> (Spans, Spans, Vec<String>, Page) {
        let (theme, files) = (self.theme(), &self.detail.files);
        let title = |id: &str, text: &str| vec![span(id, theme.accent), gap(2), span(text, theme.heading)];
        let counted = |name: &str, count: usize| if count == 0 { name.to_owned() } else { format!("{name} {count}") };
        let in_inbox = self.selected_item().map(|item| (Vec::new(), pages::inbox::page(self, item)));
        match subject {
            Subject::Task(position) => {
                let (tabs, page) = in_inbox.unwrap_or_else(|| {
                    let memories = linked_memories(self.tasks(), position, self.memories());
                    let tabs = [
                        ("Brief", 0),
                        ("Plan", 0),
                        ("Log", 0),
                        ("Memories", memories.len()),
                        ("Git", 0),
                        ("Evidence", 0),
                    ];
                    (
                        tabs.map(|(name, count)| counted(name, count)).into(),
                        pages::task::page(self, position, files, &memories),
                    )
                });
                let task = &self.tasks().tasks[position];
                (title(&task.id, &task.title), pages::task::facts(self.tasks(), position, files, theme), tabs, page)
            }
            Subject::Memory(position) => {
                let memory = &self.memories().all[position];
                let (tabs, page) = in_inbox.unwrap_or_else(|| match self.view {
                    View::Context => {
                        let why = self
                            .context
                            .recalled(&self.desk, &memory.id)
                            .map(|own| format!("Recalled because {}", own.why));
                        let mut page = Page::of(&why.unwrap_or_default(), theme.accent);
                        page.space();
                        page.append(pages::memory::text(self, memory));
                        (Vec::new(), page)
                    }
                    _ => {
                        let tabs = [("Text", 0), ("Raw", 0), ("History", self.memories().versions(&memory.id).count())];
                        (tabs.map(|(name, count)| counted(name, count)).into(), pages::memory::page(self, memory))
                    }
                });
                (
                    title(&memory.id, memory.title.as_deref().unwrap_or_default()),
                    pages::memory::facts(memory, theme),
                    tabs,
                    page,
                )
            }
            Subject::Audit(position) => {
                let entry = &self.audit.entries[position];
                let facts = pages::audit::facts(entry, self.now, theme);
                (title(&entry.agent, &entry.tool), facts, Vec::new(), pages::audit::page(self, entry))
            }
            Subject::Item(position) => {
                let item = &self.inbox.items[position];
                let facts = match &item.about {
                    About::Fault(fault) => span(fault.location(), theme.link),
                    _ => span(item.proposal().map_or("", |proposal| &proposal.reason), theme.warning),
                };
                (vec![span(&item.title, theme.heading)], vec![facts], Vec::new(), pages::inbox::page(self, item))
            }
            Subject::Section(position) => {
                let Some(block) = self.context.block(&self.desk) else { return Default::default() };
                let section = &block.sections[position];
                let size = vec![span(
                    format!("{} characters with its heading, as the agent gets it", section.chars),
                    theme.muted,
                )];
                (
                    vec![span(&section.name, theme.heading)],
                    size,
                    Vec::new(),
                    pages::plan::source(block.section_text(section), theme),
                )
            }
        }
    }

    /// The source of what the detail shows, for the clipboard.
    pub(super) fn detail_text(&self, subject: Subject) -> String {
        let files = &self.detail.files;
        let text = match (subject, if self.view == View::Inbox { TaskTab::Plan } else { self.detail.task_tab }) {
            (Subject::Memory(position), _) => self.memories().all[position].summary.clone(),
            (Subject::Audit(position), _) => serde_json::Value::from(self.audit.entries[position].fields()).to_string(),
            (Subject::Item(position), _) => self.inbox.items[position].title.clone(),
            (Subject::Section(position), _) => self
                .context
                .block(&self.desk)
                .map_or("", |block| block.section_text(&block.sections[position]))
                .to_owned(),
            (_, TaskTab::Brief) => files.brief_text.clone(),
            (_, TaskTab::Plan) => decode(files.plan.under_review()),
            (_, TaskTab::Log) => files.log.clone(),
            (_, TaskTab::Evidence) => pages::evidence::page(self, &files.evidence()).plain_text(),
            (Subject::Task(position), TaskTab::Git) => {
                pages::code::page(self, &self.tasks().tasks[position]).plain_text()
            }
            (_, TaskTab::Memories) => String::new(),
        };
        match self.selected_task() {
            Some(task) if text.trim().is_empty() => format!("{} {}", task.id, task.title),
            _ => text,
        }
    }
}
