//! Looking over the memories for what has gone stale. It only proposes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::thread;
use std::time::Duration;

use chrono::TimeDelta;

use crate::error::Result;
use crate::model::memory::link::{is_id, linked_path};
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::usage::FADED;
use crate::model::memory::{Memories, Memory};
use crate::model::text::{count, squash};
use crate::project::memories::links::stored_link;
use crate::project::memories::similar_memories::are_two_facts;
use crate::project::{MemorySet, Project};
use crate::search::{Words, twins};
use crate::store::local::proposals::Findings;

/// Before this, a memory may be unused only because little has been counted.
const COUNTED_LONG_ENOUGH: TimeDelta = TimeDelta::days(30);
/// Of each kind, which keeps the file small that the dashboard reads again and again.
const MAX_OF_A_KIND: usize = 25;
/// Comparing two texts word by word takes much longer than finding them.
const MAX_COMPARED_PAIRS: usize = 500;
const SELF_CONTAINED_WORDS: usize = 6;
/// How soon a waiting process notices a later request, or that its project is gone.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

impl Project {
    /// Does it when the latest request says, unless another process will. A kill leaves the request for the next.
    pub fn keep_up_when_due(&self) -> Result<()> {
        // Looking again after unlocking catches a request whose own process found the lock still taken.
        while self.store.upkeep_due().is_some() {
            let Some(_only_one) = self.store.try_upkeep_lock()? else { break };
            while let Some(due) = self.store.upkeep_due() {
                match (due - self.now()).to_std() {
                    Ok(left) if !left.is_zero() => thread::sleep(left.min(LONGEST_SLEEP)),
                    _ => self.keep_up().and_then(|_| self.store.finish_upkeep(due))?,
                }
            }
        }
        Ok(())
    }

    /// Also embeds what is new and forgets the figures of memories that are long gone. Gives how many proposals there are.
    pub fn keep_up(&self) -> Result<usize> {
        let set = self.memories_with_pending();
        self.store.update_usage(|usage| usage.forget(|id| set.memories().candidates(id).is_empty(), self.now()))?;
        let proposals = self.look_over(set.memories(), self.findings_stamp(&set))?;
        self.embed_missing().map(|_| proposals)
    }

    /// For whoever is about to show the inbox. It looks again only after a change to the memories, or on another day.
    pub fn refresh_findings(&self, memories: &MemorySet) -> Result<()> {
        let stamp = self.findings_stamp(memories);
        if self.store.settings().upkeep && self.store.findings().stamp != stamp {
            self.look_over(memories.memories(), stamp)?;
        }
        Ok(())
    }

    fn findings_stamp(&self, memories: &MemorySet) -> u64 {
        memories.stamp ^ (self.now().timestamp() / 86_400).unsigned_abs()
    }

    /// A link that leads nowhere misleads most, and a faded memory least.
    fn look_over(&self, memories: &Memories, stamp: u64) -> Result<usize> {
        let (live, settled) = (memories.live().collect::<Vec<_>>(), self.store.settled());
        let kinds = [
            self.stale_links(&live),
            self.absolute_links(&live),
            duplicates(&live),
            spellings(&live),
            self.faded(&live),
        ];
        // Settled ones stay, so that undoing a dismissal brings it back at once.
        let first_open = |kind: Vec<Proposal>| {
            let mut open = 0;
            kind.into_iter()
                .take_while(|proposal| {
                    open += usize::from(!settled.contains(&proposal.id));
                    open <= MAX_OF_A_KIND
                })
                .collect::<Vec<_>>()
        };
        let proposals: Vec<Proposal> = kinds.into_iter().flat_map(first_open).collect();
        let open = proposals.iter().filter(|proposal| !settled.contains(&proposal.id)).count();
        self.store.keep_findings(&Findings { stamp, proposals }).map(|()| open)
    }

    /// Where git is there, only what it saw go counts, since a file may be on another branch or yet to be written.
    fn stale_links(&self, live: &[&Memory]) -> Vec<Proposal> {
        let exists = |path: &str| self.store.linked_path(path).is_some();
        let is_missing = |link: &&String| {
            let (path, _) = linked_path(link);
            !link.contains("://")
                && path.contains(['/', '.'])
                && !is_id(path)
                && !path.starts_with(".meridian/")
                && !exists(path)
        };
        let missing: Vec<(&Memory, &String)> = live
            .iter()
            .flat_map(|memory| memory.links.iter().filter(is_missing).map(move |link| (*memory, link)))
            .collect();
        let moves = if missing.is_empty() { None } else { self.store.moves() };
        let propose = |(memory, link): (&Memory, &String)| {
            let (path, place) = linked_path(link);
            let folder_exists = || {
                Path::new(path)
                    .parent()
                    .and_then(Path::to_str)
                    .is_some_and(|folder| !folder.is_empty() && exists(folder))
            };
            let (new_name, reason) = match &moves {
                Some(moves) => match moves.later_names(path)?.into_iter().find(|name| exists(name)) {
                    Some(name) => (Some(name.clone()), format!("git shows that {path} is now {name}")),
                    None => (None, format!("git shows that {path} was deleted")),
                },
                None => folder_exists().then(|| (None, format!("{path} is no longer in its folder")))?,
            };
            let (id, has_other_files) = (
                memory.id.clone(),
                memory.links.iter().any(|other| !other.contains("://") && exists(linked_path(other).0)),
            );
            let (title, change) = match &new_name {
                None if !has_other_files && !memory.pinned => {
                    (format!("Archive {id}: {path} is gone"), ProposedChange::Archive(id))
                }
                Some(name) => (
                    format!("Relink {id} to {name}"),
                    ProposedChange::Relink { id, from: link.clone(), to: Some(format!("{name}{place}")) },
                ),
                None => {
                    (format!("Unlink {path} from {id}"), ProposedChange::Relink { id, from: link.clone(), to: None })
                }
            };
            Some(Proposal::new(&format!("link {} {link} {new_name:?}", memory.id), title, reason, change))
        };
        missing.into_iter().filter_map(propose).collect()
    }

    /// Such a link, as one written by hand, is never recalled and leads nowhere in another clone.
    fn absolute_links(&self, live: &[&Memory]) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for memory in live {
            for link in memory.links.iter().filter(|link| Path::new(link).is_absolute()) {
                let relative = stored_link(&self.store, self.store.root(), link);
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

    fn faded(&self, live: &[&Memory]) -> Vec<Proposal> {
        let usage = self.store.usage();
        let Some(counted) =
            usage.since.map(|since| self.now() - since).filter(|counted| *counted >= COUNTED_LONG_ENOUGH)
        else {
            return Vec::new();
        };
        let is_unused = |memory: &&&Memory| usage.memories.get(&memory.id).is_none_or(|record| record.uses == 0);
        let is_faded = |memory: &&&Memory| {
            memory.time.is_some() && memory.usefulness < FADED && !memory.pinned && !memory.is_correction()
        };
        let mut faded: Vec<&&Memory> = live.iter().filter(is_unused).filter(is_faded).collect();
        faded.sort_by(|left, right| right.by_usefulness(left));
        let propose = |memory: &&Memory| {
            let reason = format!(
                "It has faded, and no agent here has used it in the {} counted",
                count(counted.num_days() as usize, "day")
            );
            let title = format!("Archive {}: {}", memory.id, memory.headline());
            Proposal::new(&format!("faded {}", memory.id), title, reason, ProposedChange::Archive(memory.id.clone()))
        };
        faded.into_iter().map(propose).collect()
    }
}

/// A text as short as "Enabled." means nothing without its title.
fn own_words(memory: &Memory) -> String {
    let title = memory.title.as_deref().filter(|_| memory.summary.split_whitespace().count() < SELF_CONTAINED_WORDS);
    format!("{} {}", title.unwrap_or_default(), memory.summary)
}

fn duplicates(live: &[&Memory]) -> Vec<Proposal> {
    let mut pairs = twins(&live.iter().map(|memory| Words::of(&own_words(memory))).collect::<Vec<_>>());
    pairs.sort_by(|left, right| right.2.total_cmp(&left.2));
    pairs.truncate(MAX_COMPARED_PAIRS);
    pairs.retain(|&(first, second, _)| !are_two_facts(&live[first].summary, &live[second].summary));
    let propose = |(first, second, likeness): (usize, usize, f32)| {
        let mut pair = [live[first], live[second]];
        pair.sort_by_key(|memory| memory.time);
        let [older, newer] = pair.map(|memory| memory.id.clone());
        let title = format!("Merge {older} and {newer}: {}", pair[1].headline());
        let reason = format!("They share {:.0}% of their words", likeness * 100.0);
        Proposal::new(&format!("twins {older} {newer}"), title, reason, ProposedChange::Merge([older, newer]))
    };
    pairs.into_iter().map(propose).collect()
}

/// Tags that differ only in case, separators or a plural.
fn spellings(live: &[&Memory]) -> Vec<Proposal> {
    let mut families: BTreeMap<String, BTreeMap<&String, usize>> = BTreeMap::new();
    for tag in live.iter().flat_map(|memory| &memory.tags) {
        let word = squash(tag);
        // `https`, `ios` and `css` are no plurals.
        let singular = word.strip_suffix('s').filter(|rest| rest.len() > 2 && *rest != "http" && !rest.ends_with('s'));
        let key = word
            .strip_suffix("ies")
            .map(|rest| format!("{rest}y"))
            .or(singular.map(str::to_owned))
            .unwrap_or(word.clone());
        *families.entry(key).or_default().entry(tag).or_default() += 1;
    }
    let mut families: Vec<Vec<(&String, usize)>> =
        families.into_values().filter(|own| own.len() > 1).map(Vec::from_iter).collect();
    families.sort_by_key(|family| Reverse(family.iter().map(|(_, uses)| uses).sum::<usize>()));
    let propose = |mut family: Vec<(&String, usize)>| {
        let finding = format!("tags {:?}", family.iter().map(|(tag, _)| tag).collect::<Vec<_>>());
        family.sort_by_key(|(tag, uses)| (Reverse(*uses), **tag != tag.to_lowercase()));
        let (to, tags): (String, Vec<String>) =
            (family[0].0.clone(), family[1..].iter().map(|(tag, _)| (*tag).clone()).collect());
        let uses: Vec<String> = family.iter().map(|(tag, uses)| format!("#{tag} on {uses}")).collect();
        let title = format!("Respell #{} as #{to}", tags.join(" #"));
        Proposal::new(
            &finding,
            title,
            format!("They differ only in spelling: {}", uses.join(", ")),
            ProposedChange::Respell { tags, to },
        )
    };
    families.into_iter().map(propose).collect()
}
