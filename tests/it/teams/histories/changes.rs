//! Makes one change in a clone, and the same in the world that is expected at the end.

use crate::support::team::Checkout;
use crate::teams::histories::CLONES;
use crate::teams::histories::world::{Entry, Listed, World, list};

/// Where there is nothing to make it to, a change does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    AddTask,
    AddMemory,
    SetField,
    PlanOrNote,
    Note,
    AddDependency,
    RewordOrLink,
    Link,
    ArchiveTask,
    ArchiveMemory,
}

/// What a step did to the entry with this name.
pub enum Effect {
    Changed(String),
    Archived(String),
    Other,
}

/// What one clone alone may change of an entry.
#[derive(PartialEq)]
enum Role {
    /// A task's status and plan, and a memory's summary.
    Author,
    /// A task's priority, and whether an entry is archived.
    Manager,
    /// A task's title.
    Editor,
}

/// One clone, at one step of the history.
pub struct Turn<'a> {
    pub checkout: &'a Checkout<'a>,
    pub world: &'a mut World,
    pub clone: usize,
    pub step: usize,
}

/// One of the newest three, so that several clones are likely to change the same one.
fn choose(items: &[Listed], pick: usize) -> Option<&Listed> {
    items.iter().rev().nth(pick % items.len().clamp(1, 3))
}

impl Turn<'_> {
    pub fn make(&mut self, change: Change, pick: usize) -> Effect {
        let tasks = list(self.checkout, "task list");
        let memories = list(self.checkout, "memory list");
        let task = choose(&tasks, pick);
        let memory = choose(&memories, pick / 3);
        match (change, task, memory) {
            (Change::AddTask, ..) => self.add_task(task),
            (Change::AddMemory, ..) => self.add_memory([task, memory]),
            (Change::SetField, Some(task), _) => self.set_field(task),
            (Change::PlanOrNote, Some(task), _) if self.role(task) == Role::Author => self.plan(task),
            (Change::PlanOrNote | Change::Note, Some(task), _) => self.note(task),
            (Change::AddDependency, Some(task), _) => self.add_dependency(task, &tasks),
            (Change::RewordOrLink, _, Some(memory)) if self.role(memory) == Role::Author => self.reword(memory),
            (Change::RewordOrLink | Change::Link, Some(task), Some(memory)) => self.link(memory, task),
            (Change::ArchiveTask, Some(task), _) => self.archive("task", task),
            (Change::ArchiveMemory, _, Some(memory)) => self.archive("memory", memory),
            (_, None, _) | (_, _, None) => Effect::Other,
        }
    }

    fn role(&self, item: &Listed) -> Role {
        let number: usize = item.name[1..].parse().unwrap();
        match (number + CLONES - self.clone) % CLONES {
            0 => Role::Author,
            1 => Role::Manager,
            _ => Role::Editor,
        }
    }

    fn expected(&mut self, name: &str) -> &mut Entry {
        self.world.entry(name.to_owned()).or_default()
    }

    fn add_task(&mut self, prerequisite: Option<&Listed>) -> Effect {
        let name = format!("t{:03}", self.step);
        let noise = format!("{:x}", self.step * 2_654_435_761);
        let title = format!("{name} {noise}{noise}");
        let depends_on = prerequisite.map_or("", |task| &task.id);
        self.checkout.run(&format!("task add '{title}' --depends-on '{depends_on}'"));
        let entry = self.expected(&name);
        entry.fields.insert("title", title);
        entry.fields.insert("status", "todo".to_owned());
        if let Some(task) = prerequisite {
            entry.refers_to.insert(task.name.clone());
        }
        Effect::Changed(name)
    }

    fn add_memory(&mut self, links: [Option<&Listed>; 2]) -> Effect {
        let name = format!("m{:03}", self.step);
        let summary = format!("{name} says so");
        let mut line = format!("memory add '{summary}'");
        let entry = self.expected(&name);
        entry.fields.insert("summary", summary);
        for target in links.into_iter().flatten() {
            line.push_str(&format!(" --link {}", target.id));
            entry.refers_to.insert(target.name.clone());
        }
        self.checkout.run(&line);
        Effect::Changed(name)
    }

    fn set_field(&mut self, task: &Listed) -> Effect {
        let (key, value) = match self.role(task) {
            Role::Author => ("status", ["todo", "blocked", "done"][self.step % 3].to_owned()),
            Role::Manager => ("priority", format!("P{}", self.step % 4)),
            Role::Editor => ("title", format!("{} {}", task.json["title"].as_str().unwrap(), self.step)),
        };
        self.checkout.run(&format!("task set {} --{key} '{value}'", task.id));
        self.expected(&task.name).fields.insert(key, value);
        Effect::Changed(task.name.clone())
    }

    fn plan(&mut self, task: &Listed) -> Effect {
        let text = format!("# {}\n\n- [ ] Step {} of {}\n", task.id, self.step, task.name);
        self.checkout.plan(&task.id, &text);
        self.expected(&task.name).fields.insert("plan", text);
        Effect::Other
    }

    fn note(&mut self, task: &Listed) -> Effect {
        let note = format!("note{}", self.step);
        self.checkout.run(&format!("task note {} {note}", task.id));
        self.expected(&task.name).notes.insert(note);
        Effect::Other
    }

    /// Always on an older task, so that no merge makes a cycle.
    fn add_dependency(&mut self, task: &Listed, tasks: &[Listed]) -> Effect {
        let Some(older) = tasks.iter().rfind(|other| other.name < task.name) else { return Effect::Other };
        let shown = self.checkout.json(&format!("task show {}", task.id));
        let mut ids: Vec<&str> =
            shown["depends_on"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
        ids.push(&older.id);
        self.checkout.run(&format!("task set {} --depends-on {}", task.id, ids.join(",")));
        self.expected(&task.name).refers_to.insert(older.name.clone());
        Effect::Changed(task.name.clone())
    }

    fn reword(&mut self, memory: &Listed) -> Effect {
        let summary = format!("{} changed at {}", memory.name, self.step);
        self.checkout.run(&format!("memory edit {} --summary '{summary}'", memory.id));
        self.expected(&memory.name).fields.insert("summary", summary);
        Effect::Changed(memory.name.clone())
    }

    fn link(&mut self, memory: &Listed, task: &Listed) -> Effect {
        self.checkout.run(&format!("memory edit {} --link {}", memory.id, task.id));
        self.expected(&memory.name).refers_to.insert(task.name.clone());
        Effect::Changed(memory.name.clone())
    }

    fn archive(&mut self, kind: &str, item: &Listed) -> Effect {
        if self.role(item) != Role::Manager {
            return Effect::Other;
        }
        self.checkout.run(&format!("{kind} archive {}", item.id));
        self.expected(&item.name).is_archived = true;
        Effect::Archived(item.name.clone())
    }
}
