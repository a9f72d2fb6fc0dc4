//! Paints the graph, with every task and edge coloured by how it stands to the selected task.

use std::collections::HashSet;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use crate::diagram::Slot;
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::tui::state::data::Subject;
use crate::tui::state::layout::Layout;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{TITLE_COLUMNS, cursor, highlighted, mark, short_id, show_selected, titled};
use crate::tui::views::graph::arrangement::Arrangement;
use crate::tui::views::tasks::branch::Fold;
use crate::tui::views::tasks::rows::{tally, tight_task_label};
use crate::tui::widgets::area::{inset, row_of, skip_columns};
use crate::tui::widgets::list::ListItem;
use crate::tui::widgets::page::wrap_within;
use crate::tui::widgets::paint::{put, scrollbar};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, fit, gap, span};

/// What a lane needs beyond its title to say that a task is ready.
const READY_COLUMNS: usize = 9;

pub struct Picture<'a> {
    pub arrangement: &'a Arrangement,
    /// The first line in view.
    pub scroll: usize,
    /// The tasks that match the search, if there is one.
    pub matches: Option<&'a HashSet<usize>>,
    pub selected: usize,
}

/// How much an edge matters, in rising order. Where edges share a cell, the highest shows.
#[derive(Clone, Copy)]
enum Emphasis {
    Plain,
    Critical,
    Cycle,
    Unblocks,
    WaitsFor,
}

struct Border {
    top_left: &'static str,
    top_right: &'static str,
    bottom_left: &'static str,
    bottom_right: &'static str,
    level: &'static str,
    side: &'static str,
}

const LIGHT: Border =
    Border { top_left: "╭", top_right: "╮", bottom_left: "╰", bottom_right: "╯", level: "─", side: "│" };
const HEAVY: Border =
    Border { top_left: "┏", top_right: "┓", bottom_left: "┗", bottom_right: "┛", level: "━", side: "┃" };

struct Painter<'a> {
    picture: Picture<'a>,
    scene: &'a Scene<'a>,
    backlog: &'a Backlog,
    theme: &'a Theme,
    area: Rect,
    /// For each task, how many edges it is from the selected one in that direction.
    upstream: Vec<Option<usize>>,
    downstream: Vec<Option<usize>>,
    critical_edges: HashSet<(usize, usize)>,
}

pub fn draw(picture: Picture<'_>, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
    let backlog = scene.data.backlog();
    let painter = Painter {
        upstream: picture.arrangement.subgraph.graph.upstream(picture.selected),
        downstream: picture.arrangement.subgraph.graph.downstream(picture.selected),
        critical_edges: picture.arrangement.critical_path.windows(2).map(|step| (step[0], step[1])).collect(),
        picture,
        scene,
        backlog,
        theme: scene.theme,
        area: layout.list,
    };
    painter.draw_tasks(buffer);
    painter.draw_edges(buffer);
    painter.draw_cursor_and_scrollbar(buffer);
    put(buffer, inset(layout.strip), 0, painter.legend());
}

impl Painter<'_> {
    /// The lines of the diagram that are in view.
    fn visible(&self) -> Range<usize> {
        self.picture.scroll..self.picture.scroll + usize::from(self.area.height)
    }

    /// `y` is a line of the diagram.
    fn put(&self, buffer: &mut Buffer, x: usize, y: usize, spans: Spans) {
        if let Some(row) = y.checked_sub(self.picture.scroll) {
            put(buffer, skip_columns(self.area, x), row, spans);
        }
    }

    fn draw_tasks(&self, buffer: &mut Buffer) {
        let arrangement = self.picture.arrangement;
        let visible = self.visible();
        for item in self.scene.pane.list.items() {
            let Some(slot) = arrangement.slot(item.position) else { continue };
            if slot.y >= visible.end || slot.y + slot.height <= visible.start {
                continue;
            }
            if arrangement.is_boxes {
                self.draw_box(buffer, item, slot);
            } else {
                self.draw_lane(buffer, item, slot);
            }
        }
        if let Some(y) = arrangement.line_above_loose_tasks {
            self.put(buffer, arrangement.margin(), y, vec![span("NO EDGES", self.theme.heading)]);
        }
    }

    fn draw_edges(&self, buffer: &mut Buffer) {
        let theme = self.theme;
        let arrangement = self.picture.arrangement;
        // In the order of `Emphasis`.
        let styles = [theme.muted, theme.critical, theme.error, theme.unblocks, theme.waits_for];
        for y in self.visible().take_while(|y| *y < arrangement.diagram.height) {
            for stroke in arrangement.diagram.strokes(y, |edge| self.emphasis(edge) as u8) {
                let x = arrangement.margin() + stroke.x;
                let is_on_heavy_border =
                    arrangement.is_boxes && arrangement.task_at(x, y) == Some(self.picture.selected);
                let cell = if is_on_heavy_border {
                    span("┯", theme.heading)
                } else {
                    let style = Style::new().remove_modifier(Modifier::DIM).patch(styles[usize::from(stroke.emphasis)]);
                    span(stroke.glyph.to_string(), style)
                };
                self.put(buffer, x, y, vec![cell]);
            }
        }
    }

    fn draw_cursor_and_scrollbar(&self, buffer: &mut Buffer) {
        let Picture { arrangement, scroll, selected, .. } = self.picture;
        if !arrangement.is_boxes
            && let Some(slot) = arrangement.slot(selected)
            && slot.y >= scroll
        {
            let line = row_of(self.area, slot.y - scroll, self.area.width - 1);
            show_selected(line.intersection(self.area), self.scene, buffer);
        }
        scrollbar(buffer, self.area, scroll, arrangement.diagram.height, self.theme);
    }

    fn emphasis(&self, edge: usize) -> Emphasis {
        let subgraph = &self.picture.arrangement.subgraph;
        let (from_node, to_node) = subgraph.edges[edge];
        let from = subgraph.tasks[from_node];
        let to = subgraph.tasks[to_node];
        if self.backlog.graph.is_cycle_edge(from, to) {
            Emphasis::Cycle
        } else if self.upstream[to].is_some() {
            Emphasis::WaitsFor
        } else if self.downstream[from].is_some() {
            Emphasis::Unblocks
        } else if self.critical_edges.contains(&(from, to)) {
            Emphasis::Critical
        } else {
            Emphasis::Plain
        }
    }

    /// For a task that the selected one waits for or unblocks.
    fn arrow(&self, task: usize) -> Option<Span<'static>> {
        if task == self.picture.selected {
            None
        } else if self.upstream[task].is_some() {
            Some(span("↑", self.theme.waits_for))
        } else if self.downstream[task].is_some() {
            Some(span("↓", self.theme.unblocks))
        } else {
            None
        }
    }

    fn relation_style(&self, task: usize) -> Style {
        self.arrow(task).map_or(self.theme.muted, |arrow| arrow.style)
    }

    fn symbols(&self, task: usize) -> Spans {
        let mut symbols = Vec::new();
        if self.backlog.graph.in_cycle(task) {
            symbols.push(span("↺", self.theme.error));
        }
        if self.picture.arrangement.critical_path.contains(&task) {
            symbols.push(span("◆", self.theme.critical));
        }
        if let Some(arrow) = self.arrow(task) {
            symbols.push(arrow);
        }
        symbols
    }

    fn readiness_and_symbols(&self, task: usize) -> Spans {
        if !next::can_be_built(self.backlog, task) {
            return self.symbols(task);
        }
        spans::join([vec![span("ready", self.theme.success)], self.symbols(task)], &gap(1))
    }

    fn title(&self, position: usize) -> Spans {
        let task = &self.backlog.tasks[position];
        let is_dim = match self.picture.matches {
            Some(matches) => !matches.contains(&position),
            None => task.is_closed(),
        };
        let title = highlighted(&task.title, if is_dim { self.theme.muted } else { Style::new() }, self.scene);
        if self.backlog.tree.children(position).is_empty() {
            return title;
        }
        let is_folded = self.picture.arrangement.subgraph.is_folded(self.backlog, position);
        let sign = span(if is_folded { Fold::Closed } else { Fold::Open }.sign(), self.theme.accent);
        [vec![sign], spans::join([tally(self.scene.data, position, self.theme), title], &gap(1))].concat()
    }

    fn draw_lane(&self, buffer: &mut Buffer, item: ListItem, slot: Slot) {
        let task = item.position;
        let arrangement = self.picture.arrangement;
        let margin = vec![
            cursor(task == self.picture.selected, self.scene),
            mark(item.key, Some(Subject::Task(task)), self.scene),
        ];
        self.put(buffer, 0, slot.y, margin);
        let (glyph, glyph_style) = references::task_glyph(self.backlog, task, self.theme);
        self.put(buffer, arrangement.margin() + slot.x, slot.y, vec![span(glyph, glyph_style)]);

        let start = arrangement.margin() + arrangement.diagram.gutter(slot.y);
        let width = usize::from(self.area.width).saturating_sub(start + 1);
        let id = short_id(&self.backlog.tasks[task].id, self.relation_style(task), self.scene.data);
        let least = id.width() + 1 + TITLE_COLUMNS;
        let right = if width >= least + READY_COLUMNS { self.readiness_and_symbols(task) } else { self.symbols(task) };
        self.put(buffer, start, slot.y, titled(vec![id], self.title(task), right, width));
    }

    fn draw_box(&self, buffer: &mut Buffer, item: ListItem, slot: Slot) {
        let task = item.position;
        let is_selected = task == self.picture.selected;
        let (border, style) =
            if is_selected { (&HEAVY, self.theme.heading) } else { (&LIGHT, self.relation_style(task)) };
        let x = self.picture.arrangement.margin() + slot.x;
        let inner = slot.width - 2;
        let last_line = slot.y + slot.height - 1;

        let (label, symbols) = self.box_labels(item, inner);
        let filler = border.level.repeat(inner - spans::width(&label) - spans::width(&symbols));
        let top = [
            vec![span(border.top_left, style)],
            label,
            vec![span(filler, style)],
            symbols,
            vec![span(border.top_right, style)],
        ];
        self.put(buffer, x, slot.y, top.concat());

        let mut title = wrap_within(&self.title(task), inner - 2, slot.height - 2).into_iter();
        for y in slot.y + 1..last_line {
            let mut line = vec![span(border.side, style)];
            for mut piece in fit([vec![gap(1)], title.next().unwrap_or_default()].concat(), inner) {
                // A search match keeps its own background.
                if is_selected && piece.style.bg.is_none() {
                    piece = piece.patch_style(self.theme.selection.remove_modifier(Modifier::DIM));
                }
                line.push(piece);
            }
            line.push(span(border.side, style));
            self.put(buffer, x, y, line);
        }

        let bottom = format!("{}{}{}", border.bottom_left, border.level.repeat(inner), border.bottom_right);
        self.put(buffer, x, last_line, vec![span(bottom, style)]);
    }

    /// What stands at the left and at the right of a box's top border. The right side has what still fits.
    fn box_labels(&self, item: ListItem, room: usize) -> (Spans, Spans) {
        let mut label = tight_task_label(item.position, self.scene);
        if self.scene.pane.list.is_marked(item.key) {
            label.insert(0, span("+ ", self.theme.heading.patch(self.theme.warning)));
        }
        let label = spans::cut(padded(label), room);
        for right in [self.readiness_and_symbols(item.position), self.symbols(item.position)] {
            let right = padded(right);
            if spans::width(&label) + spans::width(&right) <= room {
                return (label, right);
            }
        }
        (label, Vec::new())
    }

    fn legend(&self) -> Spans {
        let theme = self.theme;
        let arrangement = self.picture.arrangement;
        // The selected task is in both lists.
        let reached = |distances: &[Option<usize>]| distances.iter().flatten().count() - 1;
        let in_cycles = arrangement.subgraph.tasks.iter().filter(|&&task| self.backlog.graph.in_cycle(task)).count();
        let entries = [
            ("↑", theme.waits_for, "waits for", reached(&self.upstream)),
            ("↓", theme.unblocks, "unblocks", reached(&self.downstream)),
            ("↺", theme.error, "in a cycle", in_cycles),
            ("◆", theme.critical, "critical path", arrangement.critical_path.len()),
        ];
        let mut parts = Vec::new();
        for (symbol, style, meaning, number) in entries {
            if number > 0 {
                parts.push(vec![span(symbol, style), span(format!(" {meaning} {number}"), theme.muted)]);
            }
        }
        spans::join(parts, &gap(3))
    }
}

fn padded(spans: Spans) -> Spans {
    if spans.is_empty() { spans } else { [vec![gap(1)], spans, vec![gap(1)]].concat() }
}
