//! Turning a source's parents and dependencies into links between tasks, without a cycle.
//!
//! A node is a position in the backlog or, after those, one of the new tasks.

use std::collections::HashMap;

use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::imported::{Origin, Tool};
use crate::project::task_import::matching::EarlierImports;
use crate::store::backlog::import::foreign::{ForeignTask, Parent};

/// What the import adds to one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    pub parent: Option<usize>,
    pub depends_on: Vec<usize>,
    /// Each link that is left out, and why.
    pub left_out: Vec<String>,
}

pub(super) struct Linker<'a> {
    backlog: &'a Backlog,
    earlier: &'a EarlierImports,
    tasks: &'a [ForeignTask],
    /// Beside `tasks`.
    nodes: &'a [usize],
    new_tasks: &'a [&'a ForeignTask],
    by_key: HashMap<(Tool, String), Vec<usize>>,
    /// Each task's start and finish, with an edge to whatever that waits for.
    events: DiGraph<(), ()>,
    links: Vec<Links>,
    warnings: Vec<String>,
}

fn start(node: usize) -> NodeIndex {
    NodeIndex::new(2 * node)
}

fn finish(node: usize) -> NodeIndex {
    NodeIndex::new(2 * node + 1)
}

impl<'a> Linker<'a> {
    pub fn new(
        backlog: &'a Backlog,
        earlier: &'a EarlierImports,
        tasks: &'a [ForeignTask],
        nodes: &'a [usize],
        new_tasks: &'a [&'a ForeignTask],
    ) -> Self {
        let known = backlog.tasks.len();
        let total = known + new_tasks.len();
        let mut events = DiGraph::new();
        events.extend_with_edges((0..total).map(|node| (finish(node), start(node))));
        for node in 0..known {
            events.extend_with_edges(backlog.graph.waits_for[node].iter().map(|&other| (start(node), finish(other))));
            if let Some(parent) = backlog.tree.parent(node) {
                events.extend_with_edges([(start(node), start(parent)), (finish(parent), finish(node))]);
            }
        }
        let mut by_key: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, task) in tasks.iter().enumerate() {
            by_key.entry(task.origin.key()).or_default().push(index);
        }
        Self {
            backlog,
            earlier,
            tasks,
            nodes,
            new_tasks,
            by_key,
            events,
            links: vec![Links::default(); total],
            warnings: Vec::new(),
        }
    }

    /// The links of each node, and the warnings. Where a parent and a dependency clash, the parent stays.
    pub fn run(mut self) -> (Vec<Links>, Vec<String>) {
        let tasks = self.tasks;
        for (index, task) in tasks.iter().enumerate() {
            let (name, found) = match &task.parent {
                Some(Parent::Named(origin)) => (self.name_beside(origin, task), self.find(origin)),
                Some(Parent::At(parent)) => (tasks[*parent].origin.id.clone(), Ok(self.nodes[*parent])),
                None => continue,
            };
            if let Err(cause) = found.and_then(|parent| self.add_parent(self.nodes[index], parent)) {
                self.leave_out(index, format!("the parent {name}, {cause}"));
            }
        }
        for (index, task) in tasks.iter().enumerate() {
            for origin in &task.depends_on {
                if let Err(cause) = self.find(origin).and_then(|other| self.add_dependency(self.nodes[index], other)) {
                    self.leave_out(index, format!("the dependency on {}, {cause}", self.name_beside(origin, task)));
                }
            }
        }
        (self.links, self.warnings)
    }

    fn is_new(&self, node: usize) -> bool {
        node >= self.backlog.tasks.len()
    }

    /// Nothing for a task that is here, of which the backlog knows better.
    fn arriving(&self, node: usize) -> Option<&ForeignTask> {
        Some(self.new_tasks[node.checked_sub(self.backlog.tasks.len())?])
    }

    fn is_archived(&self, node: usize) -> bool {
        match self.arriving(node) {
            Some(task) => task.is_archived,
            None => self.backlog.tasks[node].place == Place::Archive,
        }
    }

    fn is_closed(&self, node: usize) -> bool {
        match self.arriving(node) {
            Some(task) => task.is_closed(),
            None => self.backlog.tasks[node].is_closed(),
        }
    }

    /// What a person has done with the tasks that are here stands, so only a link to or from a new one is made.
    fn may_link(&self, node: usize, other: usize) -> bool {
        let can_be_edited = || self.backlog.tasks[node].place == Place::Backlog && !self.backlog.is_duplicate(node);
        self.is_new(node) || (self.is_new(other) && can_be_edited())
    }

    /// An earlier import has said it of a task that is here.
    fn leave_out(&mut self, index: usize, link: String) {
        let node = self.nodes[index];
        if self.is_new(node) {
            let ForeignTask { place, origin, .. } = &self.tasks[index];
            self.warnings.push(format!("{place}: {} comes without {link}", origin.id));
            self.links[node].left_out.push(link);
        }
    }

    fn name_beside(&self, origin: &Origin, task: &ForeignTask) -> String {
        match &origin.scope {
            Some(scope) if origin.scope != task.origin.scope => format!("{scope}{}", origin.id),
            _ => origin.id.clone(),
        }
    }

    /// In the source, or else among what earlier imports brought. Of several, one that is not archived is meant.
    fn find(&self, origin: &Origin) -> Result<usize, String> {
        let mut found = Vec::new();
        for &index in self.by_key.get(&origin.key()).into_iter().flatten() {
            if self.tasks[index].origin.scope == origin.scope {
                found.push((self.nodes[index], self.tasks[index].is_archived));
            }
        }
        // Task Master's file is always whole, and every project has a tag `master`.
        if found.is_empty() && origin.tool != Tool::TaskMaster {
            for earlier in self.earlier.with_id_of(origin) {
                if earlier.origin.may_share_scope(origin) {
                    found.push((earlier.position, self.is_archived(earlier.position)));
                }
            }
        }
        if found.iter().any(|(_, is_archived)| !is_archived) {
            found.retain(|(_, is_archived)| !is_archived);
        }
        match found[..] {
            [] => Err("which is neither in the source nor here".to_owned()),
            [(node, _)] => Ok(node),
            _ => Err(format!("which could be any of {} tasks", found.len())),
        }
    }

    fn add_parent(&mut self, node: usize, parent: usize) -> Result<(), String> {
        if !self.may_link(node, parent) || (!self.is_new(node) && self.backlog.tasks[node].parent.is_some()) {
            return Ok(());
        }
        if self.is_archived(parent) && !self.is_closed(node) {
            return Err("which is archived, and can have no open subtask".to_owned());
        }
        self.check(start(node), start(parent))?;
        let first = self.events.add_edge(start(node), start(parent), ());
        if let Err(cause) = self.check(finish(parent), finish(node)) {
            self.events.remove_edge(first);
            return Err(cause);
        }
        self.events.add_edge(finish(parent), finish(node), ());
        self.links[node].parent = Some(parent);
        Ok(())
    }

    fn add_dependency(&mut self, node: usize, other: usize) -> Result<(), String> {
        // A task waits for its subtasks without saying so.
        let is_implied = self.is_under(other, node) || self.events.contains_edge(start(node), finish(other));
        if is_implied || !self.may_link(node, other) {
            return Ok(());
        }
        if self.is_under(node, other) {
            return Err("which it is part of, and which therefore waits for it".to_owned());
        }
        self.check(start(node), finish(other))?;
        self.events.add_edge(start(node), finish(other), ());
        self.links[node].depends_on.push(other);
        Ok(())
    }

    fn is_under(&self, node: usize, above: usize) -> bool {
        let parent = |node: usize| {
            if self.is_new(node) {
                self.links[node].parent
            } else {
                self.links[node].parent.or(self.backlog.tree.parent(node))
            }
        };
        std::iter::successors(parent(node), |&ancestor| parent(ancestor)).any(|ancestor| ancestor == above)
    }

    /// Refuses to let `event` wait for `other` where that waits for it.
    fn check(&self, event: NodeIndex, other: NodeIndex) -> Result<(), String> {
        let Some((_, path)) = astar(&self.events, other, |found| found == event, |_| 1, |_| 0) else { return Ok(()) };
        let mut way: Vec<usize> = path.iter().map(|step| step.index() / 2).collect();
        way.dedup();
        way.insert(0, event.index() / 2);
        let names: Vec<&str> = way.into_iter().map(|node| self.name(node)).collect();
        Err(format!("which would make a cycle: {}", names.join(" → ")))
    }

    fn name(&self, node: usize) -> &str {
        match self.nodes.iter().position(|&other| other == node) {
            Some(index) => &self.tasks[index].origin.id,
            None => &self.backlog.tasks[node].id,
        }
    }
}
