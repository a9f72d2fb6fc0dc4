//! What the cursor and the marks are on, whichever view shows it.

use crate::model::memory::Memory;
use crate::model::task::Task;
use crate::model::text::count;
use crate::project::inbox::Item;
use crate::tui::View;
use crate::tui::app::App;
use crate::tui::views::Subject;

impl App {
    pub fn selected(&self) -> Option<usize> {
        self.pane().list.selected()
    }

    /// For a position that a row of the current view holds.
    pub fn subject(&self, position: usize) -> Subject {
        match self.view {
            View::Backlog | View::Graph => Subject::Task(position),
            View::Memory => Subject::Memory(position),
            View::Audit => Subject::Audit(position),
            View::Inbox => self.inbox.subject(position),
            View::Context | View::Stats => self.context.subjects[position],
        }
    }

    pub fn selected_subject(&self) -> Option<Subject> {
        self.selected().map(|position| self.subject(position))
    }

    pub fn selected_task(&self) -> Option<&Task> {
        let Subject::Task(position) = self.selected_subject()? else { return None };
        Some(&self.tasks().tasks[position])
    }

    pub fn selected_memory(&self) -> Option<&Memory> {
        let Subject::Memory(position) = self.selected_subject()? else { return None };
        Some(&self.memories().all[position])
    }

    pub fn selected_item(&self) -> Option<&Item> {
        self.inbox.items.get(self.selected().filter(|_| self.view == View::Inbox)?)
    }

    /// The change of an agent's that the selected audit row tells of.
    pub(super) fn selected_operation(&self) -> Option<&String> {
        let Subject::Audit(position) = self.selected_subject()? else { return None };
        self.audit.entries[position].operation.as_ref()
    }

    /// Only tasks and memories have one.
    pub fn id_of(&self, subject: Subject) -> Option<&str> {
        match subject {
            Subject::Task(position) => Some(&self.tasks().tasks[position].id),
            Subject::Memory(position) => Some(&self.memories().all[position].id),
            _ => None,
        }
    }

    /// What a change applies to: the marked rows, else the selected one.
    fn chosen(&self) -> impl Iterator<Item = Subject> {
        self.pane().list.chosen().into_iter().map(|position| self.subject(position))
    }

    pub(super) fn chosen_ids<Id: for<'a> From<&'a str>>(&self) -> Vec<Id> {
        self.chosen().filter_map(|subject| self.id_of(subject)).map(Id::from).collect()
    }

    pub(super) fn chosen_memories(&self) -> Vec<&Memory> {
        let memory =
            |subject| if let Subject::Memory(position) = subject { Some(&self.memories().all[position]) } else { None };
        self.chosen().filter_map(memory).collect()
    }

    /// One id, or how many.
    pub(super) fn chosen_name(&self, noun: &str) -> String {
        match &self.chosen_ids::<String>()[..] {
            [only] => only.clone(),
            several => count(several.len(), noun),
        }
    }
}
