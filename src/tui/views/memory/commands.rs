//! What the keys mean on a memory. A change applies to the marked memories, else to the selected one.

use crate::agent::recipient;
use crate::model::activity::presence::Running;
use crate::model::activity::worktree::Site;
use crate::model::id::MemoryRef;
use crate::model::memory::Memory;
use crate::project::{Document, MemoryEdit, Request, merged_summary};
use crate::tui::action::Action;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;
use crate::tui::views::common::sessions::choose_session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryCommand {
    New,
    /// Marks it as reviewed, which also makes a pending one live. A stale one is confirmed.
    Keep,
    Verify,
    Edit,
    Retitle,
    EditTags,
    EditLinks,
    TogglePin,
    ArchiveOrRestore,
    Merge,
    Purge,
}

impl MemoryCommand {
    pub(super) fn of(action: Action) -> Option<Self> {
        let command = match action {
            Action::New => Self::New,
            Action::Approve => Self::Keep,
            Action::Send => Self::Verify,
            Action::Edit => Self::Edit,
            Action::Rename => Self::Retitle,
            Action::Tags => Self::EditTags,
            Action::Links => Self::EditLinks,
            Action::Pin => Self::TogglePin,
            Action::Archive => Self::ArchiveOrRestore,
            Action::Merge => Self::Merge,
            Action::Purge => Self::Purge,
            _ => return None,
        };
        Some(command)
    }

    pub fn offer(self, selected: Option<&Memory>, scene: &Scene<'_>) -> Offer {
        let Some(memory) = selected else {
            return if self == Self::New { Offer::Available } else { Offer::nothing_selected() };
        };
        if memory.is_archived() && !matches!(self, Self::New | Self::ArchiveOrRestore | Self::Purge) {
            return Offer::archived();
        }
        match self {
            Self::Keep if are_all_stale(&chosen_memories(memory, scene)) => Offer::Worded("still true"),
            Self::Keep => {
                let needs_review =
                    chosen_memories(memory, scene).iter().any(|memory| memory.is_pending() || !memory.is_reviewed());
                Offer::only_if(needs_review, "it is reviewed already")
            }
            Self::Merge => Offer::only_if(scene.pane.list.marked().len() > 1, "mark two or more memories first"),
            Self::TogglePin if memory.pinned => Offer::Worded("unpin"),
            Self::ArchiveOrRestore if scene.pane.shows_archive => Offer::Worded("restore"),
            Self::New
            | Self::Verify
            | Self::Edit
            | Self::Retitle
            | Self::EditTags
            | Self::EditLinks
            | Self::TogglePin
            | Self::ArchiveOrRestore
            | Self::Purge => Offer::Available,
        }
    }

    pub fn run(self, selected: Option<&Memory>, scene: &Scene<'_>) -> Response {
        let ask_for_new = || Response::prompt("New memory", Purpose::NewMemory, "");
        let Some(memory) = selected else {
            return if self == Self::New { ask_for_new() } else { Response::Nothing };
        };
        let chosen = chosen_memories(memory, scene);
        let ids: Vec<MemoryRef> = chosen.iter().map(|memory| MemoryRef::from(&memory.id)).collect();
        let name = references::chosen_name(&ids, "memory");
        match self {
            Self::New => ask_for_new(),
            Self::Keep if are_all_stale(&chosen) => confirm_memories(ids),
            Self::Keep => keep_memories(ids),
            Self::Verify => send_to_verify(ids, scene),
            Self::Edit => Response::edit(Document::Memory(memory.id.clone()), None),
            Self::Retitle => {
                let title = memory.title.clone().unwrap_or_default();
                let purpose = Purpose::RetitleMemory { id: memory.id.clone(), seen: title.clone() };
                Response::prompt(format!("Title of {}", memory.id), purpose, title)
            }
            Self::EditTags => {
                let seen = references::in_common(&chosen, |memory| &memory.tags);
                let text: String = seen.iter().map(|tag| format!("{tag}, ")).collect();
                Response::prompt(format!("Tags of {name}"), Purpose::Tags { ids, seen }, text)
            }
            Self::EditLinks => {
                let seen = references::in_common(&chosen, |memory| &memory.links);
                let text: String = seen.iter().map(|link| format!("{link}\n")).collect();
                Response::prompt(format!("Links of {name}"), Purpose::Links { ids, seen }, text)
            }
            Self::TogglePin => {
                let are_all_pinned = chosen.iter().all(|memory| memory.pinned);
                let edit = MemoryEdit { pinned: Some(!are_all_pinned), ..MemoryEdit::default() };
                Response::perform(Request::EditMemories { ids, edit })
            }
            Self::ArchiveOrRestore if memory.is_archived() => Response::perform(Request::RestoreMemories(ids)),
            Self::ArchiveOrRestore => Response::prompt(format!("Archive {name}"), Purpose::ArchiveMemories(ids), ""),
            Self::Merge => Response::prompt(
                format!("Merge {} into one", ids.join(", ")),
                Purpose::Merge(ids),
                merged_summary(&chosen),
            ),
            Self::Purge => Response::prompt(format!("Purge {name}"), Purpose::Purge(ids), ""),
        }
    }
}

pub fn keep_memories(ids: Vec<MemoryRef>) -> Response {
    Response::perform(Request::EditMemories { ids, edit: MemoryEdit { reviewed: true, ..MemoryEdit::default() } })
}

fn are_all_stale(memories: &[&Memory]) -> bool {
    memories.iter().all(|memory| memory.is_stale())
}

pub fn confirm_memories(ids: Vec<MemoryRef>) -> Response {
    Response::perform(Request::EditMemories { ids, edit: MemoryEdit::still_true() })
}

/// Without ids, the stale ones. Only a session in this worktree sees the code that they are stale against.
pub fn send_to_verify(ids: Vec<MemoryRef>, scene: &Scene<'_>) -> Response {
    let overview = &scene.data.overview;
    let running: Vec<Running> = overview.running.iter().filter(|session| session.site == Site::Here).cloned().collect();
    let send_to = |session| Request::VerifyMemories { ids: ids.clone(), session };
    match recipient(&running, None) {
        Ok(session) => Response::perform(send_to(session)),
        Err(_) => choose_session("Have them verified by".to_owned(), &running, overview, scene.now, send_to),
    }
}

/// Of the views that show memories only their own has marks, so a marked position is a memory's.
fn chosen_memories<'a>(selected: &'a Memory, scene: &Scene<'a>) -> Vec<&'a Memory> {
    let marked = scene.pane.list.marked();
    if marked.is_empty() {
        return vec![selected];
    }
    marked.into_iter().map(|position| scene.data.memory(position)).collect()
}
