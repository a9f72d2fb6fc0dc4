//! Editing the keys of memories in place, or proposing a replacement where the edit has to wait.

use std::collections::HashSet;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::activity::audit::PERSON;
use crate::model::id::{MemoryId, MemoryRef};
use crate::model::memory::proposal::{BASED_ON, based_on, has_changed_since, version_of};
use crate::model::memory::{Memories, Memory, wording};
use crate::model::text::MAX_TEXT_CHARS;
use crate::model::{text, time};
use crate::project::memories::links::{stored_link, with_whole_ids};
use crate::project::memories::{append, change_on_record, find_live, ids_of, list_of, pending, succession};
use crate::project::report::name_all;
use crate::project::{ListEdit, MemoryEdit, NewMemory, OperationReport};
use crate::store::Store;
use crate::store::format::json_line;
use crate::store::transaction::Transaction;
use crate::store::transaction::change::{Change, List};

pub fn edit_tags(old: &[String], edit: &ListEdit) -> Result<Vec<String>> {
    let split = |tags: &[String]| tags.iter().flat_map(|tags| text::comma_list(tags)).collect::<Vec<_>>();
    let edit = ListEdit { set: edit.set.as_deref().map(split), add: split(&edit.add), remove: split(&edit.remove) };
    accept_new("tag", old, edit.apply(old, |left, right| left.to_lowercase() == right.to_lowercase()))
}

fn respelled(tags: &[String], others: &[String], to: &String) -> Vec<String> {
    let mut seen = HashSet::new();
    tags.iter()
        .map(|tag| if others.contains(tag) { to } else { tag })
        .filter(|tag| seen.insert(*tag))
        .cloned()
        .collect()
}

pub fn edit_links(store: &Store, old: &[String], edit: &ListEdit) -> Result<Vec<String>> {
    let stored = |link: &String| if old.contains(link) { link.clone() } else { stored_link(store, store.root(), link) };
    let all = |links: &[String]| links.iter().map(stored).collect();
    let edit = ListEdit { set: edit.set.as_deref().map(all), add: all(&edit.add), remove: all(&edit.remove) };
    accept_new("link", old, edit.apply(old, |left, right| left == right))
}

fn accept_new(what: &str, old: &[String], items: Vec<String>) -> Result<Vec<String>> {
    items.into_iter().map(|item| if old.contains(&item) { Ok(item) } else { text::accept_line(what, &item) }).collect()
}

/// The keys to set, or with nothing to remove, each with the verb for it.
fn key_edits(
    tx: &Transaction<'_>,
    memory: &Memory,
    edit: &MemoryEdit,
) -> Result<Vec<(&'static str, Option<Value>, &'static str)>> {
    let (now, is_agent) = (time::stamp(tx.now), tx.actor.agent.is_some());
    let mut edits = Vec::new();
    if let Some(summary) = edit.summary.as_ref().filter(|summary| summary.trim() != memory.summary) {
        edits.push(("summary", Some(text::accept("summary", summary, MAX_TEXT_CHARS)?.into()), "Edited"));
        match (is_agent, memory.source().as_deref()) {
            (true, _) => edits.push(("correction", None, "")),
            // A person who rewrites an agent's words has corrected them.
            (false, Some("agent")) => {
                edits.extend([("correction", Some(true.into()), ""), ("edited_by", Some(PERSON.into()), "")])
            }
            (false, Some("import")) => edits.push(("edited_by", Some(PERSON.into()), "")),
            _ => {}
        }
    }
    if let Some(title) =
        edit.title.as_deref().map(str::trim).filter(|title| *title != memory.title.as_deref().unwrap_or_default())
    {
        let title = (!title.is_empty()).then(|| text::accept_line("title", title)).transpose()?;
        edits.push(("title", title.map(Value::from), "Retitled"));
    }
    let (tags, links) = (edit_tags(&memory.tags, &edit.tags)?, edit_links(tx.store, &memory.links, &edit.links)?);
    let tags = edit.respell.as_ref().map_or(tags.clone(), |(others, to)| respelled(&tags, others, to));
    if (!edit.tags.is_empty() || edit.respell.is_some()) && tags != memory.tags {
        edits.push(("tags", Some(tags.into()), "Retagged"));
    }
    if !edit.links.is_empty() && links != memory.links {
        edits.push(("links", Some(links.into()), "Relinked"));
    }
    if let Some((.., verb)) = edits.first() {
        edits.push(("updated_at", Some(now.as_str().into()), verb));
        // The review was of what it said before.
        edits.extend((is_agent && memory.is_reviewed()).then_some(("reviewed_at", None, "")));
    }
    let mut supersedes = memory.supersedes();
    for id in &edit.supersedes {
        // These have been made whole by now.
        let id = MemoryId::new(id.as_str());
        if !supersedes.contains(&id) {
            supersedes.push(id);
        }
    }
    if supersedes != memory.supersedes() {
        edits.push(("supersedes", Some(supersedes.into()), "Updated"));
    }
    match edit.pinned.filter(|pinned| *pinned != memory.pinned) {
        Some(true) => edits.push(("pinned", Some(true.into()), "Pinned")),
        Some(false) => edits.push(("pinned", None, "Unpinned")),
        None => {}
    }
    if edit.reviewed && (memory.is_pending() || !memory.is_reviewed()) {
        edits.push(("reviewed_at", Some(now.into()), "Reviewed"));
    }
    Ok(edits)
}

pub fn edit(tx: &mut Transaction<'_>, ids: &[MemoryRef], edit: &MemoryEdit) -> Result<OperationReport> {
    let loaded = tx.store.load_memories();
    let memories = find_live(&loaded.memories, ids)?;
    let replaced = find_live(&loaded.memories, &edit.supersedes)?;
    if replaced.iter().any(|old| memories.iter().any(|memory| memory.id == old.id)) {
        return Err(Error::new("a memory cannot supersede itself").hint("name the older one"));
    }
    let old_links: Vec<String> = memories.iter().flat_map(|memory| memory.links.clone()).collect();
    let whole = |links: &[String]| with_whole_ids(tx, links, &old_links);
    let links = ListEdit {
        set: edit.links.set.as_deref().map(whole).transpose()?,
        add: whole(&edit.links.add)?,
        remove: whole(&edit.links.remove)?,
    };
    let edit =
        &MemoryEdit { supersedes: ids_of(&replaced).iter().map(MemoryRef::from).collect(), links, ..edit.clone() };
    let (mut action, mut proposals, mut proposed_for) = ("Nothing to change in", Vec::new(), Vec::new());
    let replaces_guarded = tx.actor.agent.is_some() && replaced.iter().any(|old| old.is_guarded());
    for memory in &memories {
        let edits = key_edits(tx, memory, edit)?;
        let Some((first, _, verb)) = edits.first() else { continue };
        let (list, is_guarded) = (list_of(memory), tx.actor.agent.is_some() && memory.is_guarded());
        if is_guarded && edit.pinned.is_some() {
            return Err(Error::new(format!("{} is the user's to pin or unpin", memory.id))
                .hint("tell them what you would change"));
        }
        let is_rewrite = ["summary", "title"].contains(first) && !memory.is_pending();
        let must_wait = replaces_guarded || (is_rewrite && pending::destination(tx, &[]) != list);
        if is_guarded || (must_wait && !memory.is_pending()) {
            let all_replaced = [&[*memory], &replaced[..]].concat();
            proposals.push(propose(tx, &loaded.memories, memory, edit, &all_replaced)?);
            proposed_for.extend(ids_of(&all_replaced));
            continue;
        }
        action = verb;
        let position = tx.position(list, &memory.id)?;
        let before = tx.ledger(list)?.entry(position).to_vec();
        let mut line = String::from_utf8_lossy(&before).into_owned();
        for (key, value, _) in &edits {
            match value {
                Some(value) => json_line::set(&mut line, key, value),
                None => json_line::remove(&mut line, key),
            }
        }
        let is_kept = memory.is_pending() && edit.reviewed;
        if is_kept {
            json_line::remove(&mut line, BASED_ON);
        } else if memory.is_pending() && !replaced.is_empty() {
            let mut versions = based_on(memory);
            let added = replaced.iter().filter(|old| !memory.supersedes().contains(&old.id));
            versions.extend(added.map(|old| version_of(old)));
            json_line::set(&mut line, BASED_ON, &versions.into());
        }
        // Keeping alone is a move, not a new version.
        if !is_kept || *first != "reviewed_at" {
            let change = Change::Replace {
                list,
                id: memory.id.to_string(),
                before: before.into(),
                after: line.clone().into_bytes().into(),
            };
            change_on_record(tx, change, &verb.to_lowercase())?;
        }
        if is_kept {
            pending::keep(tx, &loaded.memories, memory, line.trim_end())?;
            action = "Kept";
        }
    }
    let ids = ids_of(&memories);
    if !proposals.is_empty() {
        let summary = format!("Proposed {} in place of {}", proposals.join(", "), name_all(&proposed_for, "memory"));
        return Ok(pending::report(List::PendingMemory, summary, proposals));
    }
    let mut report = OperationReport::new(format!("{action} {}", name_all(&ids, "memory")), ids.clone());
    // One that is pending archives what it supersedes when it is kept.
    if !edit.reviewed && memories.iter().any(|memory| memory.is_pending()) {
        return Ok(OperationReport { is_pending: true, ..report });
    }
    for old in replaced {
        let is_gone = pending::retire(tx, old, &format!("replaced by {}", ids.join(", ")))?;
        report.summary += &format!("; {} {}", if is_gone { "archived" } else { "asked the user to archive" }, old.id);
    }
    Ok(report)
}

/// Saves the edited memory as a pending one that replaces others when it is kept, and gives its id.
fn propose(
    tx: &mut Transaction<'_>,
    all: &Memories,
    memory: &Memory,
    edit: &MemoryEdit,
    replaced: &[&Memory],
) -> Result<MemoryId> {
    let new = NewMemory {
        summary: edit.summary.clone().unwrap_or(memory.summary.clone()),
        title: edit.title.clone().or(memory.title.clone()).filter(|title| !title.trim().is_empty()),
        tags: edit_tags(&memory.tags, &edit.tags)?,
        links: edit_links(tx.store, &memory.links, &edit.links)?,
        is_correction: memory.is_correction(),
    };
    let earlier = all.all.iter().find(|other| {
        other.is_pending()
            && other.supersedes() == ids_of(replaced)
            && !replaced.iter().any(|old| has_changed_since(old, other))
            && wording(&other.summary) == wording(&new.summary)
            && (&other.title, &other.tags, &other.links) == (&new.title, &new.tags, &new.links)
    });
    match earlier {
        Some(earlier) => Ok(earlier.id.clone()),
        None => append(tx, List::PendingMemory, &new, succession(List::PendingMemory, replaced)),
    }
}
