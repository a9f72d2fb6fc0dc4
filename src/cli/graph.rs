//! `meridian-tui graph`: the dependency graph as text, DOT, Mermaid or JSON.

use serde_json::{Value, json};

use crate::cli::args::{GraphArgs, GraphFormat};
use crate::cli::output::{Output, note};
use crate::cli::task;
use crate::diagram;
use crate::error::Result;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::subgraph::{Scope, Subgraph};
use crate::model::text::one_line;
use crate::project::Project;

const MAX_GUTTER: usize = 60;

struct Drawing<'a> {
    backlog: &'a Backlog,
    graph: Subgraph,
    critical_path: Vec<usize>,
}

pub fn run(project: &Project, arguments: &GraphArgs, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    output.faults(&tasks.damage());
    let centre = arguments.id.as_deref().map(|id| backlog.find(id)).transpose()?;
    let scope =
        Scope { hide_closed: arguments.open, around: centre.map(|task| (task, arguments.depth.unwrap_or(usize::MAX))) };
    let drawing = Drawing { backlog, graph: Subgraph::of(backlog, scope), critical_path: backlog.critical_path() };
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

impl Drawing<'_> {
    fn id(&self, node: usize) -> String {
        one_line(&self.backlog.tasks[self.graph.tasks[node]].id)
    }

    /// Its id as people see it, and its title.
    fn label(&self, position: usize) -> (String, &str) {
        let task = &self.backlog.tasks[position];
        (one_line(self.backlog.shown(&task.id)), &task.title)
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.graph.tasks.iter().copied().enumerate()
    }

    fn is_critical(&self, (from, to): (usize, usize)) -> bool {
        self.critical_path.windows(2).any(|step| step == [self.graph.tasks[from], self.graph.tasks[to]])
    }

    fn json(&self) -> Value {
        json!({
            "nodes": self.nodes().map(|(_, position)| task::to_json(self.backlog, position)).collect::<Value>(),
            "edges": self.graph.edges.iter().map(|&(from, to)| json!({"from": self.id(from), "to": self.id(to)})).collect::<Value>(),
            "critical_path": self.backlog.ids(&self.critical_path),
            "cycles": self.backlog.graph.cycles().iter().map(|cycle| self.backlog.ids(cycle)).collect::<Vec<_>>(),
        })
    }

    fn text(&self) -> String {
        let diagram = diagram::lanes(self.graph.tasks.len(), &self.graph.edges, MAX_GUTTER);
        let mut rows: Vec<Vec<String>> = (0..diagram.height).map(|y| vec![" ".to_owned(); diagram.gutter(y)]).collect();
        for (y, row) in rows.iter_mut().enumerate() {
            diagram.strokes(y, |_| 0).into_iter().for_each(|stroke| row[stroke.x] = stroke.glyph.to_string());
        }
        for (node, position) in self.nodes() {
            let (slot, graph) = (diagram.slots[node], &self.backlog.graph);
            let marks = [
                (self.backlog.is_ready(position), "ready"),
                (self.critical_path.contains(&position), "critical path"),
                (graph.in_cycle(position), "cycle"),
                (!self.graph.edges.iter().any(|&(from, to)| from == node || to == node), "no edges"),
            ];
            let marks: Vec<&str> = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
            let marks = if marks.is_empty() { String::new() } else { format!("  ({})", marks.join(", ")) };
            rows[slot.y][slot.x] = self.backlog.glyph(position).to_owned();
            let (id, title) = self.label(position);
            rows[slot.y].push(format!("{id}  {title}{marks}"));
        }
        rows.iter().map(|row| row.concat() + "\n").collect()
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
            let label = format!("{id}\\n{}", escape(&self.backlog.tasks[position].title)).replace('&', "&amp;");
            lines.push(format!("  \"{id}\" [label=\"{label}\"{style}];"));
        }
        for &(from, to) in &self.graph.edges {
            let style = match self.backlog.graph.is_cycle_edge(self.graph.tasks[from], self.graph.tasks[to]) {
                true => " [color=red]",
                false if self.is_critical((from, to)) => " [penwidth=2]",
                false => "",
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
            let label: String =
                format!("{} {}", self.id(node), self.backlog.tasks[position].title).chars().map(escape).collect();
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
        let arrow = |&(from, to): &(usize, usize)| {
            format!("  t{from} {} t{to}", if self.is_critical((from, to)) { "==>" } else { "-->" })
        };
        lines.extend(self.graph.edges.iter().map(arrow));
        lines.extend(
            [
                "active stroke:#d80,stroke-width:2px",
                "ready stroke:#2a2,stroke-width:2px",
                "closed color:#888,stroke:#aaa",
            ]
            .map(|class| format!("  classDef {class}")),
        );
        lines.join("\n")
    }
}
