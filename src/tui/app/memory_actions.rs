//! Commands that change memories.

use crate::model::id::MemoryRef;
use crate::model::memory::Memory;
use crate::project::{Document, MemoryEdit, Request, merged_summary};
use crate::tui::action::Action;
use crate::tui::app::{App, EditJob, Effect};
use crate::tui::overlay::Purpose;

impl App {
    pub(super) fn act_on_memories(&mut self, action: Action) {
        if action == Action::New {
            return self.prompt("New memory", Purpose::NewMemory, "");
        }
        let Some(memory) = self.selected_memory().cloned() else { return };
        let (ids, name) = (self.chosen_ids::<MemoryRef>(), self.chosen_name("memory"));
        let chosen = self.chosen_memories();
        // Of several memories, a prompt shows and edits what they have in common.
        let shared = |list: fn(&Memory) -> &Vec<String>| -> Vec<String> {
            list(chosen[0])
                .iter()
                .filter(|item| chosen.iter().all(|other| list(other).contains(item)))
                .cloned()
                .collect()
        };
        match action {
            Action::Edit => {
                self.effects.push(Effect::Edit(EditJob::Document(Document::Memory(memory.id.clone()), None)))
            }
            Action::Rename => {
                let seen = memory.title.clone().unwrap_or_default();
                self.prompt(
                    format!("Title of {}", memory.id),
                    Purpose::RetitleMemory { id: memory.id.clone(), seen: seen.clone() },
                    &seen,
                );
            }
            Action::Tags => {
                let seen = shared(|memory| &memory.tags);
                let text: String = seen.iter().map(|tag| format!("{tag}, ")).collect();
                self.prompt(format!("Tags of {name}"), Purpose::Tags { ids, seen }, &text);
            }
            Action::Links => {
                let seen = shared(|memory| &memory.links);
                let text: String = seen.iter().map(|link| format!("{link}\n")).collect();
                self.prompt(format!("Links of {name}"), Purpose::Links { ids, seen }, &text);
            }
            Action::Pin => {
                let edit =
                    MemoryEdit { pinned: Some(!chosen.iter().all(|memory| memory.pinned)), ..MemoryEdit::default() };
                self.perform(Request::EditMemories { ids, edit });
            }
            Action::Approve => self
                .perform(Request::EditMemories { ids, edit: MemoryEdit { reviewed: true, ..MemoryEdit::default() } }),
            Action::Archive if memory.is_archived() => self.perform(Request::RestoreMemories(ids)),
            Action::Archive => self.prompt(format!("Archive {name}"), Purpose::ArchiveMemories(ids), ""),
            Action::Merge => {
                let text = merged_summary(&chosen);
                self.prompt(format!("Merge {} into one", ids.join(", ")), Purpose::Merge(ids), &text);
            }
            Action::Purge => self.prompt(format!("Purge {name}"), Purpose::Purge(ids), ""),
            _ => {}
        }
    }
}
