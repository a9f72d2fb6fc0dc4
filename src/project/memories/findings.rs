//! What upkeep looks for among the live memories. Each function gives its proposals, best first.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use chrono::TimeDelta;

use crate::model::memory::Memory;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::link::{is_id, linked_path};
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::staleness::Moved;
use crate::model::memory::usage::FADED;
use crate::model::text::{count, squash};
use crate::model::time::Time;
use crate::project::memories::links::stored_link;
use crate::project::memories::similar_memories::{are_at_odds, are_two_facts};
use crate::search::relevance::Wording;
use crate::search::{Words, disagreement, similar_pairs};
use crate::store::Store;
use crate::store::fs::paths;
use crate::store::git::moves::Moves;
use crate::store::local::usage;

/// Before this, a memory may be unused only because little has been counted.
const COUNTED_LONG_ENOUGH: TimeDelta = TimeDelta::days(30);
/// Comparing two texts word by word takes much longer than finding them.
const MAX_COMPARED_PAIRS: usize = 500;
const SELF_CONTAINED_WORDS: usize = 6;

fn exists(store: &Store, path: &str) -> bool {
    paths::linked_path(store, path).is_some()
}

fn names_a_missing_file(store: &Store, link: &str) -> bool {
    let (path, _) = linked_path(link);
    !link.contains("://")
        && path.contains(['/', '.'])
        && !is_id(path)
        && !path.starts_with(".meridian/")
        && !exists(store, path)
}

pub(super) fn stale_links(store: &Store, live: &[&Memory]) -> Vec<Proposal> {
    // Git is asked only once a file is missing.
    let moves = LazyCell::new(|| Moves::read(store.git()));
    let mut proposals = Vec::new();
    for memory in live {
        for link in &memory.links {
            let (path, _) = linked_path(link);
            if let Some(code) = memory.code.as_deref().filter(|code| code.concerns(link)) {
                // Where its lines have changed or gone, the memory is stale, and that is put to the person.
                let moved = code.moved.iter().find(|moved| moved.link == *link && linked_path(&moved.to).0 != path);
                proposals.extend(moved.map(|moved| follow_lines(memory, moved)));
            } else if names_a_missing_file(store, link)
                && let Some(fate) = Fate::of(store, moves.as_ref(), path)
            {
                proposals.push(mend_link(store, memory, link, fate));
            }
        }
    }
    proposals
}

/// Recall by file goes by the link as it is stored.
fn follow_lines(memory: &Memory, Moved { link, to }: &Moved) -> Proposal {
    Proposal::new(
        &format!("lines {} {link} {}", memory.id, linked_path(to).0),
        format!("Relink {} to {to}", memory.id),
        format!("The lines that it cites in {} have moved there, unchanged", linked_path(link).0),
        ProposedChange::Relink { id: memory.id.clone(), from: link.clone(), to: Some(to.clone()) },
    )
}

/// What became of a missing file.
struct Fate {
    new_name: Option<String>,
    reason: String,
}

impl Fate {
    /// Where git is there, only what it saw go counts, since a file may be on another branch or yet to be written.
    fn of(store: &Store, moves: Option<&Moves>, path: &str) -> Option<Self> {
        let Some(moves) = moves else {
            let folder = Path::new(path).parent()?.to_str()?;
            if folder.is_empty() || !exists(store, folder) {
                return None;
            }
            return Some(Self { new_name: None, reason: format!("{path} is no longer in its folder") });
        };
        let new_name = moves.later_names(path)?.into_iter().find(|name| exists(store, name));
        let reason = match &new_name {
            Some(name) => format!("git shows that {path} is now {name}"),
            None => format!("git shows that {path} was deleted"),
        };
        Some(Self { new_name, reason })
    }
}

fn mend_link(store: &Store, memory: &Memory, link: &str, fate: Fate) -> Proposal {
    let (path, place) = linked_path(link);
    let id = &memory.id;
    let relink = |to| ProposedChange::Relink { id: id.clone(), from: link.to_owned(), to };
    let is_there = |other: &String| {
        let (path, _) = linked_path(other);
        !other.contains("://") && exists(store, path)
    };
    let (title, change) = match &fate.new_name {
        Some(name) => (format!("Relink {id} to {name}"), relink(Some(format!("{name}{place}")))),
        None if memory.pinned || memory.links.iter().any(is_there) => {
            (format!("Unlink {path} from {id}"), relink(None))
        }
        None => (format!("Archive {id}: {path} is gone"), ProposedChange::Archive(id.clone())),
    };
    Proposal::new(&format!("link {id} {link} {:?}", fate.new_name), title, fate.reason, change)
}

/// Such a link, as one written by hand, is never recalled and leads nowhere in another clone.
pub(super) fn absolute_links(store: &Store, live: &[&Memory]) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for memory in live {
        for link in memory.links.iter().filter(|link| Path::new(link).is_absolute()) {
            let relative = stored_link(store, store.root(), link);
            if relative == *link {
                continue;
            }
            proposals.push(Proposal::new(
                &format!("absolute {} {link}", memory.id),
                format!("Relink {} to {relative}", memory.id),
                "Recall knows a file only by its path from the project's root".to_owned(),
                ProposedChange::Relink { id: memory.id.clone(), from: link.clone(), to: Some(relative) },
            ));
        }
    }
    proposals
}

pub(super) fn faded(store: &Store, live: &[&Memory], now: Time) -> Vec<Proposal> {
    let usage = usage::read(store);
    let Some(since) = usage.since.filter(|since| now - *since >= COUNTED_LONG_ENOUGH) else { return Vec::new() };
    let mut faded = live.to_vec();
    faded.retain(|memory| {
        !memory.is_used
            && memory.time.is_some()
            && memory.usefulness < FADED
            && !memory.pinned
            && !memory.is_correction()
    });
    faded.sort_by(|left, right| right.by_usefulness(left));
    let days = count((now - since).num_days() as usize, "day");
    let mut proposals = Vec::new();
    for memory in faded {
        proposals.push(Proposal::new(
            &format!("faded {}", memory.id),
            format!("Archive {}: {}", memory.id, memory.headline()),
            format!("It has faded, and no agent here has used it in the {days} counted"),
            ProposedChange::Archive(memory.id.clone()),
        ));
    }
    proposals
}

/// A text as short as "Enabled." means nothing without its title.
fn words_to_compare(memory: &Memory) -> Words {
    let needs_title = memory.summary.split_whitespace().count() < SELF_CONTAINED_WORDS;
    let title = if needs_title { memory.title.as_deref().unwrap_or_default() } else { "" };
    Words::of(&format!("{title} {}", memory.summary))
}

pub(super) fn duplicates(live: &[&Memory], disputes: &[Dispute]) -> Vec<Proposal> {
    let texts: Vec<Words> = live.iter().map(|memory| words_to_compare(memory)).collect();
    let mut pairs = similar_pairs(&texts);
    pairs.sort_by(|(.., left), (.., right)| right.total_cmp(left));
    pairs.truncate(MAX_COMPARED_PAIRS);
    let mut proposals = Vec::new();
    for (first, second, likeness) in pairs {
        let mut pair = [live[first], live[second]];
        if are_two_facts(&pair[0].summary, &pair[1].summary)
            || Wording::of(pair[0]).is_parallel_to(&Wording::of(pair[1]))
            || are_at_odds(pair, disputes)
            || disagreement(pair[0], pair[1]).is_some()
        {
            continue;
        }
        pair.sort_by_key(|memory| memory.time);
        let [older, newer] = pair;
        proposals.push(Proposal::new(
            &format!("twins {} {}", older.id, newer.id),
            format!("Merge {} and {}: {}", older.id, newer.id, newer.headline()),
            format!("They share {:.0}% of their words", likeness * 100.0),
            ProposedChange::Merge([older.id.clone(), newer.id.clone()]),
        ));
    }
    proposals
}

/// The spellings of one tag, with how many memories have each.
type Spellings<'a> = BTreeMap<&'a String, usize>;

/// Tags that differ only in case, separators or a plural.
pub(super) fn spellings(live: &[&Memory]) -> Vec<Proposal> {
    let mut by_stem: BTreeMap<String, Spellings<'_>> = BTreeMap::new();
    for tag in live.iter().flat_map(|memory| &memory.tags) {
        *by_stem.entry(stem(tag)).or_default().entry(tag).or_default() += 1;
    }
    let mut mixed: Vec<Spellings<'_>> = by_stem.into_values().filter(|spellings| spellings.len() > 1).collect();
    mixed.sort_by_key(|spellings| Reverse(spellings.values().sum::<usize>()));
    mixed.iter().map(respell).collect()
}

fn stem(tag: &str) -> String {
    let word = squash(tag);
    if let Some(rest) = word.strip_suffix("ies") {
        return format!("{rest}y");
    }
    match word.strip_suffix('s') {
        // `https`, `ios` and `css` are no plurals.
        Some(rest) if rest.len() > 2 && rest != "http" && !rest.ends_with('s') => rest.to_owned(),
        _ => word,
    }
}

/// To the commonest spelling, and among those to the one in lower case.
fn respell(spellings: &Spellings<'_>) -> Proposal {
    let mut tags: Vec<String> = spellings.keys().map(|&tag| tag.clone()).collect();
    let finding = format!("tags {tags:?}");
    tags.sort_by_key(|tag| (Reverse(spellings[tag]), *tag != tag.to_lowercase()));
    let uses: Vec<String> = tags.iter().map(|tag| format!("#{tag} on {}", spellings[tag])).collect();
    let to = tags.remove(0);
    let title = format!("Respell #{} as #{to}", tags.join(" #"));
    let reason = format!("They differ only in spelling: {}", uses.join(", "));
    Proposal::new(&finding, title, reason, ProposedChange::Respell { tags, to })
}
