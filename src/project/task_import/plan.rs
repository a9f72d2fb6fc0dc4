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
use crate::project::task_import::matching::{EarlierImports, fingerprint};
use crate::project::task_import::numbering::Numbering;
use crate::store::backlog::import::foreign::ForeignTask;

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
    /// `new_id` is given a number and the task's fingerprint.
    pub(super) fn of(
        tasks: &[ForeignTask],
        backlog: &Backlog,
        numbering: &mut Numbering,
        mut new_id: impl FnMut(u64, u64) -> TaskId,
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
        let numbers = numbering.give_out(backlog, &new_tasks);
        let mut ids: Vec<TaskId> = backlog.tasks.iter().map(|task| task.id.clone()).collect();
        ids.extend(numbers.iter().zip(&new_tasks).map(|(&number, task)| new_id(number, fingerprint(task))));

        let (links, mut warnings) = Linker::new(backlog, &earlier, tasks, &nodes, &new_tasks).run();
        warnings.extend(repeated_ids(tasks, &new_tasks));
        warnings.extend(shadowed_ids(backlog, &new_tasks, &numbers));
        warnings.extend(finished_meanwhile(backlog, tasks, &nodes));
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

/// A repeat changes no status, so this is work that an agent might be sent to do again.
fn finished_meanwhile(backlog: &Backlog, tasks: &[ForeignTask], nodes: &[usize]) -> Option<String> {
    let mut ids = Vec::new();
    for (foreign, &node) in tasks.iter().zip(nodes) {
        if let Some(task) = backlog.tasks.get(node)
            && foreign.is_closed()
            && !task.is_closed()
        {
            ids.push(task.id.to_string());
        }
    }
    if ids.is_empty() {
        return None;
    }
    Some(format!("closed or archived in the source, and left open here: {}", some_of(&ids)))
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
