//! What an import of tasks comes to. A dry run and a real one both work it out here.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::model::id;
use crate::model::id::TaskId;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{OLD, Origin};
use crate::model::task::quick_add::NewTask;
use crate::model::text::{MAX_LINE_CHARS, count, some_of, truncate};
use crate::project::task_import::links::{Linker, Links};
use crate::project::task_import::matching::EarlierImports;
use crate::project::tasks::adding::awaited_numbers;
use crate::store::backlog::import::foreign::ForeignTask;

/// A higher one is a date or a hash, and no count of tasks.
const HIGHEST_KEPT_NUMBER: u64 = 999_999;

#[derive(Clone, Debug, Default)]
pub struct TaskImport {
    /// In the order of the source.
    pub new: Vec<Arrival>,
    /// Tasks that are here already, and that the source ties to a new one.
    pub relinked: Vec<Relinked>,
    pub repeats: usize,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Arrival {
    /// Its position in the source.
    pub index: usize,
    pub id: TaskId,
    pub origin: Origin,
    pub task: NewTask,
    pub is_archived: bool,
    pub(super) left_out: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Relinked {
    pub id: TaskId,
    pub parent: Option<String>,
    /// Only those that it gains.
    pub depends_on: Vec<String>,
}

impl TaskImport {
    /// No number up to `highest` is free.
    pub(super) fn of(
        tasks: &[ForeignTask],
        backlog: &Backlog,
        highest: u64,
        mut new_id: impl FnMut(u64) -> TaskId,
    ) -> Result<Self> {
        let earlier = EarlierImports::of(backlog);
        let mut new = Vec::new();
        let mut nodes = Vec::new();
        for (index, position) in earlier.positions_of(tasks).into_iter().enumerate() {
            nodes.push(position.unwrap_or(backlog.tasks.len() + new.len()));
            if position.is_none() {
                new.push(index);
            }
        }
        let new_tasks: Vec<&ForeignTask> = new.iter().map(|&index| &tasks[index]).collect();
        refuse_to_redirect(backlog, &new_tasks)?;
        let numbers = numbers_for(&new_tasks, highest, &awaited_numbers(backlog));
        let mut ids: Vec<TaskId> = backlog.tasks.iter().map(|task| task.id.clone()).collect();
        ids.extend(numbers.iter().map(|&number| new_id(number)));

        let (links, mut warnings) = Linker::new(backlog, &earlier, tasks, &nodes).run();
        warnings.extend(repeated_ids(tasks, &new_tasks));
        warnings.extend(shadowed_ids(backlog, &new_tasks, &numbers));
        let mut import = Self { repeats: tasks.len() - new.len(), warnings, ..Self::default() };
        for (node, Links { parent, depends_on, left_out }) in links.into_iter().enumerate() {
            let id = ids[node].clone();
            let parent = parent.map(|parent| ids[parent].to_string());
            let depends_on: Vec<String> = depends_on.into_iter().map(|other| ids[other].to_string()).collect();
            if let Some(place) = node.checked_sub(backlog.tasks.len()) {
                let foreign = new_tasks[place];
                let task = NewTask {
                    title: truncate(&foreign.title, MAX_LINE_CHARS).into_owned(),
                    status: foreign.status.clone(),
                    priority: foreign.priority.clone(),
                    kind: foreign.kind.clone(),
                    tags: foreign.tags.clone(),
                    parent,
                    depends_on,
                };
                let (origin, is_archived) = (foreign.origin.clone(), foreign.is_archived);
                import.new.push(Arrival { index: new[place], id, origin, task, is_archived, left_out });
            } else if parent.is_some() || !depends_on.is_empty() {
                import.relinked.push(Relinked { id, parent, depends_on });
            }
        }
        Ok(import)
    }

    /// `verb` is "Imported" or "Would import".
    pub fn describe(&self, verb: &str) -> String {
        let here = format!(
            "{} here already",
            if self.repeats == 1 { "1 is".to_owned() } else { format!("{} are", self.repeats) }
        );
        if self.new.is_empty() {
            return if self.repeats == 0 { "No tasks to import".to_owned() } else { format!("No new tasks; {here}") };
        }
        let mut tools: Vec<&str> = self.new.iter().map(|arrival| arrival.origin.tool.name()).collect();
        tools.dedup();
        let archived = self.new.iter().filter(|arrival| arrival.is_archived).count();
        let closed = self.new.iter().filter(|arrival| !arrival.is_archived && arrival.task.status.is_closed()).count();
        let mut kinds = Vec::new();
        for (number, kind) in [(self.new.len() - archived - closed, "open"), (closed, "closed"), (archived, "archived")]
        {
            if number > 0 {
                kinds.push(format!("{number} {kind}"));
            }
        }
        let tasks = count(self.new.len(), "task");
        let mut text = format!("{verb} {tasks} from {} ({})", tools.join(" and "), kinds.join(", "));
        if self.repeats > 0 {
            text.push_str(&format!("; {here}"));
        }
        if !self.relinked.is_empty() {
            text.push_str(&format!(", {} of them with a new link", self.relinked.len()));
        }
        text
    }
}

/// A task keeps its number where that is free, so that `12` goes on meaning what it meant. The others come after.
fn numbers_for(tasks: &[&ForeignTask], highest: u64, awaited: &[u64]) -> Vec<u64> {
    let mut taken: HashSet<u64> = awaited.iter().copied().collect();
    let mut kept = vec![None; tasks.len()];
    let mut by_claim: Vec<usize> = (0..tasks.len()).collect();
    by_claim.sort_by_key(|&place| tasks[place].is_archived);
    for place in by_claim {
        if let Some(number) = tasks[place].number.map(u64::from)
            && (highest + 1..=HIGHEST_KEPT_NUMBER).contains(&number)
            && taken.insert(number)
        {
            kept[place] = Some(number);
        }
    }
    let last = kept.iter().flatten().copied().max().unwrap_or(highest);
    let mut free = (last + 1..).filter(|number| !taken.contains(number));
    kept.into_iter().filter_map(|number| number.or_else(|| free.next())).collect()
}

/// `#12` is a loose way to write `TASK-012` until there is an issue of that name.
fn refuse_to_redirect(backlog: &Backlog, new: &[&ForeignTask]) -> Result<()> {
    for task in &backlog.tasks {
        for written in task.depends_on.iter().chain(&task.parent).filter(|written| written.starts_with('#')) {
            if let Ok(meant) = backlog.find(written)
                && new.iter().any(|foreign| foreign.origin.id == *written)
            {
                return Err(Error::new(format!(
                    "{} names {written}, which would come to mean an imported issue",
                    task.id
                ))
                .hint(format!("write {} in its entry first", backlog.tasks[meant].id)));
            }
        }
    }
    Ok(())
}

fn repeated_ids(all: &[ForeignTask], new: &[&ForeignTask]) -> Option<String> {
    let name = |task: &ForeignTask| (task.origin.source(), task.origin.id.to_lowercase());
    let mut seen = HashSet::new();
    let mut repeated: HashSet<_> = all.iter().map(name).filter(|name| !seen.insert(name.clone())).collect();
    let ids: Vec<&String> =
        new.iter().filter(|task| repeated.remove(&name(task))).map(|task| &task.origin.id).collect();
    if ids.is_empty() {
        return None;
    }
    Some(format!("the source has several tasks for one id, and each comes as a task of its own: {}", some_of(ids)))
}

/// Old ids such as `12` and `task-12`, where that number is another task's here.
fn shadowed_ids(backlog: &Backlog, new: &[&ForeignTask], numbers: &[u64]) -> Option<String> {
    let mut in_use: HashSet<u64> = numbers.iter().copied().collect();
    in_use.extend(backlog.tasks.iter().filter_map(|task| id::number(&task.id)));
    let mut shadowed = Vec::new();
    for (task, &own_number) in new.iter().zip(numbers) {
        if let Some((prefix, number, "")) = id::split(&task.origin.id)
            && !task.origin.id.starts_with('#')
            && (prefix.is_empty() || prefix.eq_ignore_ascii_case(id::TASK_PREFIX))
            && number != own_number
            && in_use.contains(&number)
        {
            shadowed.push(&task.origin.id);
        }
    }
    let example = shadowed.first()?;
    let tasks = count(shadowed.len(), "task");
    Some(format!(
        "the old number of {tasks} is another task's here; write {OLD}{example} for the one that was {example}"
    ))
}
