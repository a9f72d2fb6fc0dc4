//! Parting two different entries that share an id, where nothing has to be guessed.

use super::{Done, Link, tasks::free_numbers};
use crate::{
    error::Result,
    model::{
        backlog::Backlog,
        fields, id,
        memory::{Memories, Memory},
        task::{Place, Task},
    },
    store::{
        BACKLOG, MEMORY, Store, folders::Folder, json_line, memory_file, task_edit, transaction::Transaction, yaml,
        yaml_patch::Edit,
    },
};

/// The entries to give a new id. If anything refers to the id, only a person knows which entry it means.
#[derive(Default)]
pub(super) struct Twins<'a> {
    pub tasks: Vec<&'a Task>,
    pub memories: Vec<&'a Memory>,
}

impl<'a> Twins<'a> {
    pub fn find(store: &Store, backlog: &'a Backlog, memories: &'a Memories) -> Self {
        let links = || {
            memories
                .all
                .iter()
                .flat_map(|memory| [memory.links.clone(), fields::words(&memory.fields, "supersedes")])
                .flatten()
        };
        let is_linked = |target: Link| links().any(|link| Link::resolve(&link, backlog, memories) == target);
        let mut twins = Self::default();
        for (position, task) in backlog.tasks.iter().enumerate().filter(|(_, task)| task.place == Place::Backlog) {
            let &[first, second] = &backlog.candidates(&task.id)[..] else { continue };
            let pair = [&backlog.tasks[first], &backlog.tasks[second]];
            // With one title they are more likely two versions of one task.
            if position != first
                || pair[0].title == pair[1].title
                || !backlog.graph.unblocks[first].is_empty()
                || is_linked(Link::Task(first))
            {
                continue;
            }
            let brief = task
                .folder
                .clone()
                .map(|folder| yaml::read_fields(&store.read_or_empty(&Folder(folder).brief()).unwrap_or_default()));
            twins.tasks.extend(match brief.map(|brief| fields::text(&brief.ok()?, "title")) {
                None => Some(pair[1]),
                Some(title) => {
                    pair.iter().position(|twin| Some(&twin.title) == title.as_ref()).map(|owner| pair[1 - owner])
                }
            });
        }
        for (position, memory) in memories.live().enumerate() {
            let &[first, second] = &memories.candidates(&memory.id)[..] else { continue };
            let is_another = position == second
                && memory.time != memories.all[first].time
                && memory.summary != memories.all[first].summary;
            twins.memories.extend(
                (is_another && memories.versions(&memory.id).next().is_none() && !is_linked(Link::Memory(first)))
                    .then_some(memory),
            );
        }
        twins
    }
}

pub(super) fn renumber(tx: &mut Transaction<'_>, done: &mut Done, memory_is_sound: bool) -> Result<()> {
    let (tasks, memories) = (tx.tasks(), tx.store.load_memories());
    let twins = Twins::find(tx.store, &tasks.backlog, &memories.memories);
    for (task, number) in twins.tasks.into_iter().zip(free_numbers(tx.store, &tasks)) {
        let Ok((mut ledger, mut checker)) = task_edit::open(BACKLOG, &tx.read(BACKLOG)?.unwrap_or_default()) else {
            break;
        };
        let Some(position) =
            ledger.positions(&task.id).find(|&position| checker.fields(ledger.entry(position)) == task.fields)
        else {
            continue;
        };
        let id = id::task(number);
        let path = task.named_folder().map(|_| ("path".to_owned(), Edit::Text(Folder::live(&id).entry_path())));
        let edits: Vec<_> = [("id".to_owned(), Edit::Word(id.clone()))].into_iter().chain(path).collect();
        ledger.replace(position, checker.edit(ledger.entry(position), &edits)?);
        checker.verify(&ledger)?;
        tx.write(BACKLOG, Some(ledger.text()), true)?;
        done.warnings.push(format!("\"{}\" was {} and is now {id}", task.title, task.id));
    }
    for (memory, number) in twins.memories.into_iter().filter(|_| memory_is_sound).zip(memories.highest_number + 1..) {
        let mut ledger = memory_file::open(MEMORY, &tx.read(MEMORY)?.unwrap_or_default())?;
        let Some(position) = ledger.positions(&memory.id).last() else { continue };
        let (id, mut line) = (id::memory(number), String::from_utf8_lossy(ledger.entry(position)).into_owned());
        json_line::set(&mut line, "id", &id.as_str().into());
        ledger.replace(position, line.into_bytes());
        tx.write(MEMORY, Some(ledger.text()), true)?;
        done.warnings.push(format!("the second {} is now {id}", memory.id));
    }
    Ok(())
}
