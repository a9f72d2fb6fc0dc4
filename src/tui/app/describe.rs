//! What the detail pane says about each kind of row.

use crate::model::text::decode;
use crate::project::inbox::About;
use crate::project::linked_memories;
use crate::tui::app::{App, TaskTab};
use crate::tui::pages::Page;
use crate::tui::spans::{Spans, gap, span};
use crate::tui::views::Subject;
use crate::tui::{View, pages};

impl App {
    /// The title, the line of facts, the tabs and the open tab's text.
    pub(super) fn describe(&self, subject: Subject) -> (Spans, Spans, Vec<String>, Page) {
        let (theme, files) = (self.theme(), &self.detail.files);
        let title =
            |id: &str, text: &str| vec![span(self.shown_id(id), theme.accent), gap(2), span(text, theme.heading)];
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
                            .recalled(&self.overview, &memory.id)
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
                let Some(block) = self.context.block(&self.overview) else { return Default::default() };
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
                .block(&self.overview)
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
