//! What a memory rests on: the lines that it cites, and the paths and names that it gives.

use crate::model::fields;
use crate::model::memory::citation::{CITED, Citation, Cited};
use crate::model::memory::code_names::CODE_NAMES;
use crate::model::memory::staleness::CONFIRMED_AT;
use crate::model::memory::{Memories, Memory, code_names};
use crate::model::time::Time;
use crate::store::fs::stamp::cache_key;

/// How it is known that the repository had something when the memory was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Recorded,
    /// The commits around its date have to show it.
    Dated,
    /// The same, for a text that may only report a removal. Then it has to have outlasted that work.
    DatedAfterwards,
    Linked,
}

pub struct Name {
    pub name: String,
    pub basis: Basis,
    pub written: Option<Time>,
}

pub struct CitedLink<'a> {
    pub link: &'a str,
    pub citation: Citation<'a>,
    /// Absent for a link that an earlier release, an import or an editor wrote.
    pub record: Option<Cited>,
    pub written: Option<Time>,
}

/// Differs whenever a check could.
pub fn version_of(memory: &Memory) -> u64 {
    let stored = |key: &str| fields::get(&memory.fields, key).map(|value| value.to_string());
    cache_key((
        &memory.title,
        &memory.summary,
        &memory.links,
        memory.time,
        stored(CITED),
        stored(CODE_NAMES),
        stored(CONFIRMED_AT),
    ))
}

/// Whether there is nothing to check.
pub fn are_none(memory: &Memory) -> bool {
    let is_to_code = |link: &String| Citation::in_link(link).is_some() || code_names::in_link(link).is_some();
    !memory.links.iter().any(is_to_code) && code_names::in_text(&memory.titled_text()).is_empty()
}

/// When it came to be as `is_same` asks. A new tag leaves the age of its text alone.
fn written(memories: &Memories, memory: &Memory, is_same: impl Fn(&Memory) -> bool) -> Option<Time> {
    if fields::get(&memory.fields, "updated_at").is_none() {
        return memory.time;
    }
    let last_other = memories.versions(&memory.id).rev().find(|version| !is_same(version));
    last_other.and_then(|version| version.archive_record()?.at).or(memory.time)
}

fn link_written(memories: &Memories, memory: &Memory, link: &String) -> Option<Time> {
    written(memories, memory, |version| version.links.contains(link))
}

pub fn cited_links<'a>(memories: &Memories, memory: &'a Memory) -> Vec<CitedLink<'a>> {
    let records = Cited::all_in(&memory.fields);
    let mut links = Vec::new();
    for link in &memory.links {
        if let Some(citation) = Citation::in_link(link) {
            let record = records.iter().find(|record| record.link == *link).cloned();
            links.push(CitedLink { link, citation, record, written: link_written(memories, memory, link) });
        }
    }
    links
}

pub fn names(memories: &Memories, memory: &Memory) -> Vec<Name> {
    let text = memory.titled_text();
    let mut in_text = code_names::in_text(&text);
    let basis = if fields::get(&memory.fields, CODE_NAMES).is_some() {
        let recorded = fields::list(&memory.fields, CODE_NAMES);
        in_text.retain(|name| recorded.contains(name));
        Basis::Recorded
    } else if !in_text.is_empty() && code_names::speaks_of_removal(&text) {
        Basis::DatedAfterwards
    } else {
        Basis::Dated
    };
    let written = written(memories, memory, |version| version.summary == memory.summary);
    let mut names: Vec<Name> = in_text.into_iter().map(|name| Name { name, basis, written }).collect();
    // A link to lines stands or falls with those, wherever they have gone.
    for link in memory.links.iter().filter(|link| Citation::in_link(link).is_none()) {
        if let Some(path) = code_names::in_link(link)
            && names.iter().all(|known| known.name != path)
        {
            names.push(Name {
                name: path.to_owned(),
                basis: Basis::Linked,
                written: link_written(memories, memory, link),
            });
        }
    }
    names
}
