//! What an edit makes of a memory's links and of its record of the code.
//!
//! Whoever rewrites or confirms a memory speaks of the code as it is now, so it is stale no longer. No other edit does that.

use crate::error::Result;
use crate::model::id::MemoryId;
use crate::model::memory::code_names;
use crate::model::memory::link::linked_path;
use crate::model::memory::staleness::CodeState;
use crate::model::memory::{Memories, Memory};
use crate::project::memories::code::recording::CodeRecord;
use crate::project::memories::code::sources::Sources;
use crate::project::memories::code::{checking, recording};
use crate::project::memories::lists::edit_links;
use crate::project::request::MemoryEdit;
use crate::store::Store;

pub struct EditedGrounds {
    pub links: Vec<String>,
    pub record: CodeRecord,
    pub warnings: Vec<String>,
}

impl EditedGrounds {
    pub fn of(store: &Store, memories: &Memories, memory: &Memory, edit: &MemoryEdit) -> Result<Self> {
        let mut links = memory.links.clone();
        if !edit.links.is_empty() {
            links = edit_links(store, &memory.links, &edit.links)?;
        }
        let added: Vec<String> = links.iter().filter(|link| !memory.links.contains(link)).cloned().collect();
        let mut warnings = recording::warnings(store, &added);
        let record = CodeRecord::in_line(&memory.fields);
        let summary = edit.summary.as_deref().map_or(memory.summary.as_str(), str::trim);
        if summary == memory.summary && !edit.confirmed {
            return Ok(Self { record: record.with_links(store, &memory.links, &links), links, warnings });
        }

        let state = checking::check_one(store, memories, memory);
        // Links that are given afresh mean the lines as they are now.
        if edit.links.set.is_none() {
            links = followed_links(store, &memory.id, &links, &state, &mut warnings);
        }
        let title = edit.title.as_deref().or(memory.title.as_deref()).unwrap_or_default();
        let mut still_named = Vec::new();
        // A text that still gives a name that is gone is as stale as it was, unless it tells of that.
        if !edit.confirmed && !code_names::speaks_of_removal(summary) {
            let named = code_names::in_text(summary);
            still_named =
                state.changes.iter().map(|change| change.subject.clone()).filter(|name| named.contains(name)).collect();
        }
        let record = record.without(&state).keeping(still_named).with_links(store, &[], &links);
        Ok(Self { record: record.with_names(store, &format!("{title}: {summary}"), &links), links, warnings })
    }
}

/// The links as they lead now. One to lines that are gone keeps only its file, and one to a file that is gone goes.
fn followed_links(
    store: &Store,
    id: &MemoryId,
    links: &[String],
    state: &CodeState,
    warnings: &mut Vec<String>,
) -> Vec<String> {
    let sources = Sources::of(store);
    let mut followed: Vec<String> = Vec::new();
    for link in links {
        let (path, _) = linked_path(link);
        let mut now = state.followed(link);
        if now == link && state.change_to(link).or(state.change_to(path)).is_some_and(|change| change.now_at.is_none())
        {
            if !sources.exists(path) {
                warnings.push(format!("{id} no longer links to {link}, which is gone"));
                continue;
            }
            now = path;
        }
        if followed.iter().all(|known| known != now) {
            followed.push(now.to_owned());
        }
    }
    followed
}
