//! Choosing the memories to give an agent that did not ask for them.

mod facts;
mod reason;

use crate::model::memory::Memory;
use crate::model::memory::link::linked_path;
use crate::model::memory::vector::key_of;
use crate::model::task::backlog::Backlog;
use crate::project::memories::links::linked_memories;
use crate::project::memories::meaning::Meaning;
use crate::project::memories::recall::facts::{Known, distinct_facts};
use crate::project::memories::recall::reason::{Tie, reason};
use crate::project::memories::set::MemorySet;
use crate::search::relevance::{Pool, SharedWord, excerpt};

const FOR_A_PROMPT: usize = 3;
const FOR_A_FILE: usize = 2;
/// So many of the best are compared with each other, to find that many facts.
const MAX_COMPARED: usize = 10;
const MAX_PATHS: usize = 20;

/// A memory that is worth giving.
pub struct Pick<'a> {
    pub memory: &'a Memory,
    /// For the person, who can look up what a session was given.
    pub why: String,
    /// The prompt's words that it holds.
    words: Vec<SharedWord>,
}

impl<'a> Pick<'a> {
    fn linking_to(memory: &'a Memory, path: &str) -> Self {
        Self { memory, why: format!("it links to {path}"), words: Vec::new() }
    }

    /// At most `room` characters of its text, with the part that bears on the prompt.
    pub fn excerpt(&self, room: usize) -> String {
        excerpt(&self.memory.summary, &self.words, room)
    }
}

/// A prompt, and what its session is doing.
pub struct Situation<'a> {
    pub prompt: &'a str,
    /// That of [`MemorySet::text_for_model`].
    pub meaning: &'a Meaning,
    /// The active one, by its position.
    pub task: Option<(&'a Backlog, usize)>,
    /// Those that it has lately read or edited.
    pub files: &'a [String],
}

impl MemorySet {
    /// Does now what the first prompt would otherwise wait for.
    pub fn prepare_recall(&self) {
        let situation = Situation { prompt: "word lists", meaning: &Meaning::Unused, task: None, files: &[] };
        self.recall_for_prompt(&situation, |_| false);
    }

    /// The part of a prompt whose meaning is worth knowing.
    pub fn text_for_model<'a>(&self, prompt: &'a str) -> Option<&'a str> {
        self.index().text_for_model(prompt)
    }

    /// Those that bear on the prompt, then those that link to a path in it. `is_known` says which the session has.
    pub fn recall_for_prompt(&self, situation: &Situation<'_>, is_known: impl Fn(&Memory) -> bool) -> Vec<Pick<'_>> {
        let all = &self.memories().all;
        let paths = paths_in(situation.prompt);
        let (ties, groups): (Vec<Tie>, Vec<Vec<usize>>) = self.groups(situation, &paths).into_iter().unzip();
        let similarities: Vec<Option<f32>> = match situation.meaning {
            Meaning::Known(by_key) => all.iter().map(|memory| by_key.get(&key_of(memory)).copied()).collect(),
            Meaning::Unused | Meaning::Unavailable(_) => Vec::new(),
        };

        let mut picks = Vec::new();
        let pool = Pool { memories: all, groups: &groups, similarities: &similarities };
        for relevance in self.index().relevant_to(situation.prompt, pool) {
            let why = reason(&relevance, relevance.group.map(|group| &ties[group]));
            picks.push(Pick { memory: &all[relevance.document], why, words: relevance.words });
        }
        for path in paths {
            for memory in self.memories().linking_to(path) {
                if picks.len() < MAX_COMPARED && picks.iter().all(|pick| pick.memory.id != memory.id) {
                    picks.push(Pick::linking_to(memory, path));
                }
            }
        }
        picks.truncate(MAX_COMPARED);

        // The best are chosen first, or repeating a prompt would bring up ever weaker ones.
        let mut best = distinct_facts(picks, FOR_A_PROMPT);
        best.retain(|pick| !is_known(pick.memory));
        Known::among(all, is_known).drop_repeats(&mut best);
        best
    }

    /// Those that link to the file, or to a folder above it.
    pub fn recall_for_file(&self, path: &str, is_known: impl Fn(&Memory) -> bool) -> Vec<Pick<'_>> {
        let news = self.memories().linking_to(path).into_iter().filter(|memory| !is_known(memory));
        let mut picks: Vec<_> = news.take(MAX_COMPARED).map(|memory| Pick::linking_to(memory, path)).collect();
        Known::among(&self.memories().all, is_known).drop_repeats(&mut picks);
        distinct_facts(picks, FOR_A_FILE)
    }

    /// The memories that the situation makes likelier than the rest, by what ties them to it.
    fn groups(&self, situation: &Situation<'_>, paths: &[&str]) -> Vec<(Tie, Vec<usize>)> {
        let memories = self.memories();
        let mut groups = Vec::new();
        if let Some((backlog, position)) = situation.task {
            let task = &backlog.tasks[position];
            groups.push((Tie::LinksToTask(task.id.clone()), linked_memories(backlog, position, memories)));
            let pool = Pool { memories: &memories.all, groups: &[], similarities: &[] };
            let by_title = self.index().relevant_to(&task.title, pool).into_iter().map(|found| found.document);
            groups.push((Tie::MatchesTask(task.id.clone()), by_title.collect()));
        }
        let mut files: Vec<&str> = paths.to_vec();
        files.extend(situation.files.iter().map(String::as_str).filter(|file| !paths.contains(file)));
        for file in files {
            let linked = memories.positions_linking_to(file);
            let name = file.rsplit('/').next().unwrap_or(file);
            // Without an extension it is as likely a plain word.
            let mut naming = if name.contains('.') { self.index().holders_of_name(name) } else { Vec::new() };
            naming.retain(|position| !linked.contains(position));
            groups.push((Tie::LinksToFile(file.to_owned()), linked));
            // A name in the prompt has counted already, as its words.
            if !paths.contains(&file) {
                groups.push((Tie::NamesFile(name.to_owned()), naming));
            }
        }
        groups.retain(|(_, members)| !members.is_empty());
        groups
    }
}

fn paths_in(prompt: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for word in prompt.split(|mark: char| mark.is_whitespace() || "`'\"(),@，。、？！：「」（）".contains(mark))
    {
        let (path, _) = linked_path(word.trim_end_matches(['.', '?', '!']));
        if path.contains(['/', '.']) && !paths.contains(&path) {
            paths.push(path);
        }
        if paths.len() == MAX_PATHS {
            break;
        }
    }
    paths
}
