//! Editing the keys of memories in place, or proposing a replacement where the edit has to wait.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::activity::audit::{Actor, PERSON};
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::proposal::{BASED_ON, based_on, has_changed_since, version_of};
use crate::model::memory::staleness::CONFIRMED_AT;
use crate::model::memory::{Memories, Memory, wording};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{text, time};
use crate::project::memories::code::editing::EditedGrounds;
use crate::project::memories::code::recording::CodeRecord;
use crate::project::memories::code::verifying;
use crate::project::memories::lines::{append, change_on_record, find_live, ids_of, list_of, succession};
use crate::project::memories::links::with_whole_ids;
use crate::project::memories::lists::edit_tags;
use crate::project::memories::pending;
use crate::project::memories::pending::Retirement;
use crate::project::report::{OperationReport, name_all};
use crate::project::request::{ListEdit, MemoryEdit, NewMemory};
use crate::store::format::json_line;
use crate::store::memory::memory_file::load_memories;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

/// What an edit is called after the first thing that it changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aspect {
    Confirm,
    Summary,
    Title,
    Tags,
    Links,
    Supersedes,
    Pin,
    Unpin,
    Review,
}

impl Aspect {
    fn verb(self) -> &'static str {
        match self {
            Self::Confirm => "Confirmed",
            Self::Summary => "Edited",
            Self::Title => "Retitled",
            Self::Tags => "Retagged",
            Self::Links => "Relinked",
            Self::Supersedes => "Updated",
            Self::Pin => "Pinned",
            Self::Unpin => "Unpinned",
            Self::Review => "Kept",
        }
    }
}

enum KeyEdit {
    Set(&'static str, Value),
    Remove(&'static str),
}

/// What an edit comes to for one memory's line.
#[derive(Default)]
struct LineEdit {
    /// Absent while nothing changes.
    first: Option<Aspect>,
    keys: Vec<KeyEdit>,
}

impl LineEdit {
    /// `edit.supersedes` holds whole ids.
    fn of(tx: &Transaction<'_>, memory: &Memory, edit: &MemoryEdit, grounds: &EditedGrounds) -> Result<Self> {
        let now = time::stamp(tx.now);
        let mut line = Self::default();
        line.reword(tx.actor, memory, edit)?;
        line.edit_lists(memory, edit, grounds)?;
        if line.first.is_some() {
            line.keys.push(KeyEdit::Set("updated_at", now.as_str().into()));
            // The review was of what it said before.
            if tx.actor.agent.is_some() && memory.is_reviewed() {
                line.keys.push(KeyEdit::Remove("reviewed_at"));
            }
        }
        if edit.confirmed {
            line.first = Some(Aspect::Confirm);
            line.keys.push(KeyEdit::Set(CONFIRMED_AT, now.as_str().into()));
        }
        if grounds.record != CodeRecord::in_line(&memory.fields) {
            for (key, value) in grounds.record.keys() {
                line.keys.push(value.map_or(KeyEdit::Remove(key), |value| KeyEdit::Set(key, value)));
            }
        }
        let mut supersedes = memory.supersedes();
        for id in edit.supersedes.iter().map(|id| MemoryId::new(id.as_str())) {
            if !supersedes.contains(&id) {
                supersedes.push(id);
            }
        }
        if supersedes != memory.supersedes() {
            line.change(Aspect::Supersedes, KeyEdit::Set("supersedes", supersedes.into()));
        }
        match edit.pinned {
            Some(true) if !memory.pinned => line.change(Aspect::Pin, KeyEdit::Set("pinned", true.into())),
            Some(false) if memory.pinned => line.change(Aspect::Unpin, KeyEdit::Remove("pinned")),
            _ => {}
        }
        if edit.reviewed && (memory.is_pending() || !memory.is_reviewed()) {
            line.change(Aspect::Review, KeyEdit::Set("reviewed_at", now.into()));
        }
        Ok(line)
    }

    fn change(&mut self, aspect: Aspect, key: KeyEdit) {
        self.first.get_or_insert(aspect);
        self.keys.push(key);
    }

    fn reword(&mut self, actor: &Actor, memory: &Memory, edit: &MemoryEdit) -> Result<()> {
        if let Some(summary) = &edit.summary
            && summary.trim() != memory.summary
        {
            let summary = text::accept("summary", summary, MAX_TEXT_CHARS)?;
            self.change(Aspect::Summary, KeyEdit::Set("summary", summary.into()));
            match (&actor.agent, memory.source().as_deref()) {
                (Some(_), _) => self.keys.push(KeyEdit::Remove("correction")),
                // A person who rewrites an agent's words has corrected them.
                (None, Some("agent")) => {
                    self.keys.push(KeyEdit::Set("correction", true.into()));
                    self.keys.push(KeyEdit::Set("edited_by", PERSON.into()));
                }
                (None, Some("import")) => self.keys.push(KeyEdit::Set("edited_by", PERSON.into())),
                (None, _) => {}
            }
        }
        if let Some(title) = edit.title.as_deref().map(str::trim)
            && title != memory.title.as_deref().unwrap_or_default()
        {
            let key = match title {
                "" => KeyEdit::Remove("title"),
                title => KeyEdit::Set("title", text::accept_line("title", title)?.into()),
            };
            self.change(Aspect::Title, key);
        }
        Ok(())
    }

    fn edit_lists(&mut self, memory: &Memory, edit: &MemoryEdit, grounds: &EditedGrounds) -> Result<()> {
        let mut tags = edit_tags(&memory.tags, &edit.tags)?;
        if let Some((others, to)) = &edit.respell {
            tags = respelled(&tags, others, to);
        }
        if (!edit.tags.is_empty() || edit.respell.is_some()) && tags != memory.tags {
            self.change(Aspect::Tags, KeyEdit::Set("tags", tags.into()));
        }
        if grounds.links != memory.links {
            self.change(Aspect::Links, KeyEdit::Set("links", grounds.links.clone().into()));
        }
        Ok(())
    }

    fn applied_to(&self, old: &[u8]) -> String {
        let mut line = String::from_utf8_lossy(old).into_owned();
        for key in &self.keys {
            match key {
                KeyEdit::Set(key, value) => json_line::set(&mut line, key, value),
                KeyEdit::Remove(key) => json_line::remove(&mut line, key),
            }
        }
        line
    }
}

fn respelled(tags: &[String], others: &[String], to: &String) -> Vec<String> {
    let mut new = Vec::new();
    for tag in tags {
        let tag = if others.contains(tag) { to } else { tag };
        if !new.contains(tag) {
            new.push(tag.clone());
        }
    }
    new
}

/// One edit, with the memories as they were before it.
struct Editing<'a> {
    all: &'a Memories,
    /// Its ids are whole.
    edit: MemoryEdit,
    /// Those whose place the edited ones take.
    replaced: Vec<&'a Memory>,
}

pub fn edit(tx: &mut Transaction<'_>, ids: &[MemoryRef], edit: &MemoryEdit) -> Result<OperationReport> {
    let all = load_memories(tx.store).memories;
    let memories = find_live(&all, ids)?;
    let editing = Editing::new(tx, &all, &memories, edit)?;
    let mut action = "Nothing to change in";
    let mut proposals = Vec::new();
    let mut proposed_for = Vec::new();
    let mut warnings = Vec::new();
    for memory in &memories {
        let grounds = EditedGrounds::of(tx.store, &all, memory, &editing.edit)?;
        let line_edit = LineEdit::of(tx, memory, &editing.edit, &grounds)?;
        let Some(aspect) = line_edit.first else { continue };
        warnings.extend(grounds.warnings.clone());
        if editing.has_to_wait(tx, memory, aspect)? {
            let replaced = [&[*memory], &editing.replaced[..]].concat();
            proposals.push(editing.propose(tx, memory, &replaced, grounds)?);
            proposed_for.extend(ids_of(&replaced));
        } else {
            editing.write(tx, memory, &line_edit, aspect)?;
            action = if editing.keeps(memory) { "Kept" } else { aspect.verb() };
        }
    }
    if !proposals.is_empty() {
        let summary = format!("Proposed {} in place of {}", proposals.join(", "), name_all(&proposed_for, "memory"));
        let mut report = pending::report(List::PendingMemory, summary, proposals);
        report.warn_of_links(warnings);
        return Ok(report);
    }
    let ids = ids_of(&memories);
    let mut report = OperationReport::new(format!("{action} {}", name_all(&ids, "memory")), ids.clone());
    report.warn_of_links(warnings);
    // One that is pending archives what it supersedes when it is kept.
    if !edit.reviewed && memories.iter().any(|memory| memory.is_pending()) {
        return Ok(OperationReport { is_pending: true, ..report });
    }
    for old in editing.replaced {
        let what_happened = match pending::retire(tx, old, &format!("replaced by {}", ids.join(", ")))? {
            Retirement::Archived => "archived",
            Retirement::Asked => "asked the user to archive",
        };
        report.summary.push_str(&format!("; {what_happened} {}", old.id));
    }
    Ok(report)
}

impl<'a> Editing<'a> {
    fn new(tx: &Transaction<'_>, all: &'a Memories, edited: &[&Memory], edit: &MemoryEdit) -> Result<Self> {
        let replaced = find_live(all, &edit.supersedes)?;
        if replaced.iter().any(|old| edited.iter().any(|memory| memory.id == old.id)) {
            return Err(Error::new("a memory cannot supersede itself").hint("name the older one"));
        }
        let old_links: Vec<String> = edited.iter().flat_map(|memory| memory.links.clone()).collect();
        let whole = |links: &[String]| with_whole_ids(tx, links, &old_links);
        let links = ListEdit {
            set: edit.links.set.as_deref().map(whole).transpose()?,
            add: whole(&edit.links.add)?,
            remove: whole(&edit.links.remove)?,
        };
        let supersedes = replaced.iter().map(|old| MemoryRef::from(&old.id)).collect();
        Ok(Self { all, edit: MemoryEdit { supersedes, links, ..edit.clone() }, replaced })
    }

    fn keeps(&self, memory: &Memory) -> bool {
        memory.is_pending() && self.edit.reviewed
    }

    /// Whether it takes effect only once a person has kept it.
    fn has_to_wait(&self, tx: &Transaction<'_>, memory: &Memory, aspect: Aspect) -> Result<bool> {
        if tx.actor.agent.is_none() {
            return Ok(false);
        }
        if memory.is_guarded() {
            if self.edit.pinned.is_some() {
                return Err(Error::new(format!("{} is the user's to pin or unpin", memory.id))
                    .hint("tell them what you would change"));
            }
            return Ok(true);
        }
        if memory.is_pending() {
            return Ok(false);
        }
        if verifying::was_sent(tx.store, memory) {
            return Ok(true);
        }
        let is_rewrite = matches!(aspect, Aspect::Summary | Aspect::Title);
        let replaces_guarded = self.replaced.iter().any(|old| old.is_guarded());
        Ok(replaces_guarded || (is_rewrite && pending::destination(tx, &[]) == List::PendingMemory))
    }

    fn write(&self, tx: &mut Transaction<'_>, memory: &Memory, line_edit: &LineEdit, aspect: Aspect) -> Result<()> {
        let list = list_of(memory);
        let position = tx.position(list, &memory.id)?;
        let before = tx.ledger(list)?.entry(position).to_vec();
        let mut line = line_edit.applied_to(&before);
        let is_kept = self.keeps(memory);
        if is_kept {
            json_line::remove(&mut line, BASED_ON);
        } else if memory.is_pending() && !self.replaced.is_empty() {
            let mut versions = based_on(memory);
            let added = self.replaced.iter().filter(|old| !memory.supersedes().contains(&old.id));
            versions.extend(added.map(|old| version_of(old)));
            json_line::set(&mut line, BASED_ON, &versions.into());
        }
        // Keeping alone is a move, not a new version.
        if !is_kept || aspect != Aspect::Review {
            let after = line.clone().into_bytes().into();
            let change = Change::Replace { list, id: memory.id.to_string(), before: before.into(), after };
            change_on_record(tx, change, &aspect.verb().to_lowercase())?;
        }
        if is_kept {
            pending::keep(tx, self.all, memory, line.trim_end())?;
        }
        Ok(())
    }

    /// Saves the edited memory as a pending one that replaces others when it is kept, and gives its id.
    fn propose(
        &self,
        tx: &mut Transaction<'_>,
        memory: &Memory,
        replaced: &[&Memory],
        grounds: EditedGrounds,
    ) -> Result<MemoryId> {
        let edit = &self.edit;
        let new = NewMemory {
            summary: edit.summary.clone().unwrap_or(memory.summary.clone()),
            title: edit.title.clone().or(memory.title.clone()).filter(|title| !title.trim().is_empty()),
            tags: edit_tags(&memory.tags, &edit.tags)?,
            links: grounds.links,
            is_correction: memory.is_correction(),
        };
        let earlier = self.all.all.iter().find(|other| {
            other.is_pending()
                && other.supersedes() == ids_of(replaced)
                && !replaced.iter().any(|old| has_changed_since(old, other))
                && wording(&other.summary) == wording(&new.summary)
                && other.title == new.title
                && other.tags == new.tags
                && other.links == new.links
        });
        if let Some(earlier) = earlier {
            return Ok(earlier.id.clone());
        }
        let mut keys = succession(List::PendingMemory, replaced);
        grounds.record.write_to(&mut keys);
        append(tx, List::PendingMemory, &new, keys)
    }
}
