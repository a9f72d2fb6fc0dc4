//! `meridian-tui graph`: the dependency graph as text, DOT, Mermaid or JSON.

use serde_json::{Value, json};

use crate::cli::args::{GraphArgs, GraphFormat};
use crate::cli::output::{Output, note};
use crate::cli::task;
use crate::diagram;
use crate::error::{Error, Result};
use crate::model::task::backlog::{Backlog, Progress, Stage};
use crate::model::task::next;
use crate::model::task::subgraph::{Scope, Subgraph};
use crate::model::text::one_line;
use crate::project::Project;
use crate::project::worktrees::Elsewhere;

const MAX_GUTTER: usize = 60;

struct Drawing<'a> {
    backlog: &'a Backlog,
    elsewhere: Elsewhere,
    graph: Subgraph,
    critical_path: Vec<usize>,
}

pub fn run(project: &Project, arguments: &GraphArgs, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let elsewhere = if output.json { Elsewhere::default() } else { Elsewhere::read(project, tasks.backlog()) };
    let furthest = if elsewhere.is_empty() { None } else { Some(elsewhere.apply(tasks.backlog())) };
    let backlog = furthest.as_ref().unwrap_or(tasks.backlog());
    output.faults(&tasks.damage());
    let around = match (&arguments.id, &arguments.feature) {
        (Some(id), _) => Some((backlog.find(id)?, arguments.depth.unwrap_or(usize::MAX))),
        (None, Some(id)) => Some((find_feature(backlog, id)?, arguments.depth.unwrap_or(0))),
        (None, None) => None,
    };
    let mut folded = arguments.fold.iter().map(|id| find_feature(backlog, id)).collect::<Result<Vec<usize>>>()?;
    if arguments.fold_all {
        folded.extend((0..backlog.tasks.len()).filter(|&task| around.is_none_or(|(centre, _)| centre != task)));
    }
    let graph = Subgraph::of(backlog, Scope { hide_closed: arguments.open, around, folded: &folded });
    let drawing = Drawing { backlog, elsewhere, critical_path: graph.critical_path(backlog), graph };
    if drawing.graph.tasks.is_empty() && !output.json {
        note("No tasks to draw.");
    }
    output.print(
        || drawing.json(),
        || match arguments.format {
            GraphFormat::Text => drawing.text(),
            GraphFormat::Dot => drawing.dot(),
            GraphFormat::Mermaid => drawing.mermaid(),
        },
    )
}

fn find_feature(backlog: &Backlog, id: &str) -> Result<usize> {
    let position = backlog.find(id)?;
    if backlog.tree.children(position).is_empty() {
        let id = &backlog.tasks[position].id;
        return Err(Error::new(format!("{id} has no subtasks")).hint("name a task that is the parent of others"));
    }
    Ok(position)
}

impl Drawing<'_> {
    fn id(&self, node: usize) -> String {
        one_line(&self.backlog.tasks[self.graph.tasks[node]].id)
    }

    /// Each one's number in the drawing, and its task's position in the backlog.
    fn nodes(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.graph.tasks.iter().copied().enumerate()
    }

    fn is_critical(&self, from: usize, to: usize) -> bool {
        self.critical_path.windows(2).any(|step| step == [self.graph.tasks[from], self.graph.tasks[to]])
    }

    /// Whether the edge is there only because a feature waits for its subtask.
    fn is_subtask_edge(&self, from: usize, to: usize) -> bool {
        let [from, to] = [from, to].map(|node| self.graph.tasks[node]);
        self.backlog.tree.parent(from) == Some(to) && !self.backlog.graph.waits_for[to].contains(&from)
    }

    /// A feature's has its progress.
    fn title(&self, position: usize) -> String {
        let title = &self.backlog.tasks[position].title;
        match self.backlog.progress(position) {
            Some(Progress { done, total }) => format!("{title} [{done}/{total}]"),
            None => title.clone(),
        }
    }

    fn json(&self) -> Value {
        let nodes: Value = self.nodes().map(|(_, position)| task::to_json(self.backlog, position)).collect();
        // A node names its parent itself.
        let dependencies = self.graph.edges.iter().filter(|&&(from, to)| !self.is_subtask_edge(from, to));
        let edges: Value = dependencies.map(|&(from, to)| json!({"from": self.id(from), "to": self.id(to)})).collect();
        json!({
            "nodes": nodes,
            "edges": edges,
            "critical_path": self.backlog.ids(&self.critical_path),
            "cycles": self.backlog.graph.cycles().iter().map(|cycle| self.backlog.ids(cycle)).collect::<Vec<_>>(),
        })
    }

    fn text(&self) -> String {
        let diagram = diagram::lanes(self.graph.tasks.len(), &self.graph.edges, MAX_GUTTER);
        let mut rows: Vec<Vec<String>> = (0..diagram.height).map(|y| vec![" ".to_owned(); diagram.gutter(y)]).collect();
        for (y, row) in rows.iter_mut().enumerate() {
            for stroke in diagram.strokes(y, |_| 0) {
                row[stroke.x] = stroke.glyph.to_string();
            }
        }
        for (node, position) in self.nodes() {
            let slot = diagram.slots[node];
            let task = &self.backlog.tasks[position];
            let mut label = format!("{}  {}", one_line(self.backlog.shown(&task.id)), self.title(position));
            if let Some(worktree) = self.elsewhere.worktree_of(position) {
                label.push_str(&format!("  @{worktree}"));
            }
            let marks = self.marks(node, position);
            if !marks.is_empty() {
                label.push_str(&format!("  ({})", marks.join(", ")));
            }
            rows[slot.y][slot.x] = self.backlog.glyph(position).to_owned();
            rows[slot.y].push(label);
        }
        rows.iter().map(|row| row.concat() + "\n").collect()
    }

    fn marks(&self, node: usize, position: usize) -> Vec<&'static str> {
        let mut marks = Vec::new();
        if next::can_be_built(self.backlog, position) {
            marks.push("ready");
        }
        if self.graph.is_folded(self.backlog, position) {
            marks.push("folded");
        }
        if self.critical_path.contains(&position) {
            marks.push("critical path");
        }
        if self.backlog.graph.in_cycle(position) {
            marks.push("cycle");
        }
        if !self.graph.edges.iter().any(|&(from, to)| from == node || to == node) {
            marks.push("no edges");
        }
        marks
    }

    fn dot(&self) -> String {
        let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        let mut lines = vec!["digraph tasks {".to_owned(), "  node [shape=box, style=rounded];".to_owned()];
        for (node, position) in self.nodes() {
            let style = match self.backlog.stage(position) {
                Stage::InProgress => ", color=darkorange, penwidth=2",
                Stage::Ready => ", color=darkgreen, penwidth=2",
                Stage::Waiting => "",
                Stage::Closed | Stage::Archived => ", color=gray, fontcolor=gray40",
            };
            let id = escape(&self.id(node));
            // Graphviz reads HTML entities even in a quoted label.
            let label = format!("{id}\\n{}", escape(&self.title(position))).replace('&', "&amp;");
            lines.push(format!("  \"{id}\" [label=\"{label}\"{style}];"));
        }
        for &(from, to) in &self.graph.edges {
            let style = if self.backlog.graph.is_cycle_edge(self.graph.tasks[from], self.graph.tasks[to]) {
                " [color=red]"
            } else if self.is_subtask_edge(from, to) {
                " [style=dashed]"
            } else if self.is_critical(from, to) {
                " [penwidth=2]"
            } else {
                ""
            };
            lines.push(format!("  \"{}\" -> \"{}\"{style};", escape(&self.id(from)), escape(&self.id(to))));
        }
        lines.join("\n") + "\n}"
    }

    /// Nodes are numbered, because an id could be a keyword such as `end`.
    fn mermaid(&self) -> String {
        let escape = |character: char| match character {
            '"' | '#' | '&' | '<' | '>' | '`' | '%' | '\\' | ';' | '$' | '*' | '_' | ':' => {
                format!("#{};", u32::from(character))
            }
            plain => plain.to_string(),
        };
        let mut lines = vec!["flowchart TD".to_owned()];
        for (node, position) in self.nodes() {
            let label: String = format!("{} {}", self.id(node), self.title(position)).chars().map(escape).collect();
            // Mermaid takes `direction LR` for a statement, even between quotes.
            let label = label.replace("direction ", "direction#32;");
            let class = match self.backlog.stage(position) {
                Stage::InProgress => ":::active",
                Stage::Ready => ":::ready",
                Stage::Waiting => "",
                Stage::Closed | Stage::Archived => ":::closed",
            };
            lines.push(format!("  t{node}[\"{label}\"]{class}"));
        }
        for &(from, to) in &self.graph.edges {
            let arrow = if self.is_subtask_edge(from, to) {
                "-.->"
            } else if self.is_critical(from, to) {
                "==>"
            } else {
                "-->"
            };
            lines.push(format!("  t{from} {arrow} t{to}"));
        }
        lines.push("  classDef active stroke:#d80,stroke-width:2px".to_owned());
        lines.push("  classDef ready stroke:#2a2,stroke-width:2px".to_owned());
        lines.push("  classDef closed color:#888,stroke:#aaa".to_owned());
        lines.join("\n")
    }
}
