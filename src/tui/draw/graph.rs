//! The dependency graph, as boxes or as lanes.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use crate::diagram::Slot;
use crate::tui::app::App;
use crate::tui::draw::{list, put, rows, scrollbar};
use crate::tui::layout::{Layout, inset};
use crate::tui::pages::wrap_within;
use crate::tui::spans::{Spans, fit, gap, span, spread};
use crate::tui::views::Row;
use crate::tui::{pages, spans};

/// How much an edge matters, in rising order.
#[derive(Clone, Copy)]
enum Emphasis {
    Plain,
    Critical,
    Cycle,
    Unblocks,
    WaitsFor,
}

/// How every task stands to the selected one.
struct Painter<'a> {
    app: &'a App,
    area: Rect,
    selected: usize,
    upstream: Vec<Option<usize>>,
    downstream: Vec<Option<usize>>,
    critical: HashSet<(usize, usize)>,
}

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let (graph, area) = (&app.graph, layout.list);
    let Some(selected) = app.selected() else { return list::empty_state(app, area, buffer) };
    let painter = Painter {
        upstream: app.tasks().graph.upstream(selected),
        downstream: app.tasks().graph.downstream(selected),
        critical: graph.critical_path.windows(2).map(|step| (step[0], step[1])).collect(),
        app,
        area,
        selected,
    };
    let visible = graph.scroll..graph.scroll + usize::from(area.height);
    for row in &app.pane().list.rows {
        let Row::Item { position, key } = *row else { continue };
        let Some(slot) =
            graph.slot(position).filter(|slot| slot.y < visible.end && slot.y + slot.height > visible.start)
        else {
            continue;
        };
        let is_marked = app.pane().list.marks.contains(&key);
        if graph.is_boxes {
            painter.task_box(buffer, position, slot, is_marked)
        } else {
            painter.task_row(buffer, position, slot, is_marked)
        }
    }
    let theme = app.theme();
    if let Some(y) = graph.line_above_loose_tasks {
        painter.put(buffer, graph.margin(), y, vec![span("NO EDGES", theme.heading)]);
    }
    let styles = [theme.muted, theme.critical, theme.error, theme.unblocks, theme.waits_for];
    for y in visible.take_while(|y| *y < graph.diagram.height) {
        for stroke in graph.diagram.strokes(y, |edge| painter.emphasis(edge) as u8) {
            let style = Style::new().remove_modifier(Modifier::DIM).patch(styles[usize::from(stroke.emphasis)]);
            let is_on_heavy_border = graph.is_boxes && graph.task_at(graph.margin() + stroke.x, y) == Some(selected);
            let cell =
                if is_on_heavy_border { span("┯", theme.heading) } else { span(stroke.glyph.to_string(), style) };
            painter.put(buffer, graph.margin() + stroke.x, y, vec![cell]);
        }
    }
    if let Some(slot) = graph.slot(selected).filter(|slot| !graph.is_boxes && slot.y >= graph.scroll) {
        list::select(
            app,
            buffer,
            Rect { y: area.y + (slot.y - graph.scroll) as u16, height: 1, width: area.width - 1, ..area }
                .intersection(area),
        );
    }
    scrollbar(app, buffer, area, graph.scroll, graph.diagram.height);
    put(buffer, inset(layout.strip), 0, painter.legend());
}

impl Painter<'_> {
    /// `y` is a line of the diagram.
    fn put(&self, buffer: &mut Buffer, x: usize, y: usize, spans: Spans) {
        let Some(row) = y.checked_sub(self.app.graph.scroll) else { return };
        put(
            buffer,
            Rect { x: self.area.x + x as u16, width: self.area.width.saturating_sub(x as u16), ..self.area },
            row,
            spans,
        );
    }

    fn emphasis(&self, edge: usize) -> Emphasis {
        let subgraph = &self.app.graph.subgraph;
        let (from, to) = (subgraph.tasks[subgraph.edges[edge].0], subgraph.tasks[subgraph.edges[edge].1]);
        match () {
            () if self.app.tasks().graph.is_cycle_edge(from, to) => Emphasis::Cycle,
            () if self.upstream[to].is_some() => Emphasis::WaitsFor,
            () if self.downstream[from].is_some() => Emphasis::Unblocks,
            () if self.critical.contains(&(from, to)) => Emphasis::Critical,
            () => Emphasis::Plain,
        }
    }

    /// The arrow and style of a task that the selected one waits for or unblocks.
    fn relation(&self, task: usize) -> Option<(&'static str, Style)> {
        let theme = self.app.theme();
        match (self.upstream[task], self.downstream[task]) {
            _ if task == self.selected => None,
            (Some(_), _) => Some(("↑", theme.waits_for)),
            (_, Some(_)) => Some(("↓", theme.unblocks)),
            _ => None,
        }
    }

    fn marks(&self, task: usize) -> Spans {
        let theme = self.app.theme();
        let marks = [
            self.app.tasks().graph.in_cycle(task).then_some(("↺", theme.error)),
            self.app.graph.critical_path.contains(&task).then_some(("◆", theme.critical)),
            self.relation(task),
        ];
        marks.into_iter().flatten().map(|(mark, style)| span(mark, style)).collect()
    }

    fn title(&self, position: usize) -> Spans {
        let task = &self.app.tasks().tasks[position];
        let is_dim = self.app.graph.matches.as_ref().map_or(task.is_closed(), |matches| !matches.contains(&position));
        rows::highlighted(self.app, &task.title, if is_dim { self.app.theme().muted } else { Style::new() })
    }

    fn task_row(&self, buffer: &mut Buffer, task: usize, slot: Slot, is_marked: bool) {
        let (app, theme) = (self.app, self.app.theme());
        let (glyph, glyph_style) = pages::task::glyph(app.tasks(), task, theme);
        let start = app.graph.margin() + app.graph.diagram.gutter(slot.y);
        let id = rows::short_id(
            app,
            &app.tasks().tasks[task].id,
            self.relation(task).map_or(theme.muted, |(_, style)| style),
        );
        let ready = app.tasks().is_ready(task).then(|| span("ready", theme.success));
        let (least, width) =
            (id.width() + 1 + rows::TITLE_COLUMNS, usize::from(self.area.width).saturating_sub(start + 1));
        let marks = self.marks(task);
        let right = spans::join([ready.filter(|_| width >= least + 9).into_iter().collect(), marks], &gap(1));
        self.put(
            buffer,
            0,
            slot.y,
            rows::margin(app, task == self.selected, is_marked, Some(&app.tasks().tasks[task].id)),
        );
        self.put(buffer, app.graph.margin() + slot.x, slot.y, vec![span(glyph, glyph_style)]);
        self.put(buffer, start, slot.y, spread([vec![id, gap(1)], self.title(task)].concat(), right, least, width));
    }

    fn task_box(&self, buffer: &mut Buffer, task: usize, slot: Slot, is_marked: bool) {
        let (app, theme) = (self.app, self.app.theme());
        let is_selected = task == self.selected;
        let ([top_left, top_right, bottom_left, bottom_right, level, side], border) = match self.relation(task) {
            _ if is_selected => (["┏", "┓", "┗", "┛", "━", "┃"], theme.heading),
            relation => (["╭", "╮", "╰", "╯", "─", "│"], relation.map_or(theme.muted, |(_, style)| style)),
        };
        let (x, inner) = (app.graph.margin() + slot.x, slot.width - 2);
        let padded = |spans: Spans| if spans.is_empty() { spans } else { [vec![gap(1)], spans, vec![gap(1)]].concat() };
        let mut label = rows::task_label(app, task);
        label.truncate(label.iter().rposition(|piece| !piece.content.trim().is_empty()).map_or(0, |last| last + 1));
        label.splice(0..0, is_marked.then(|| span("+ ", theme.heading.patch(theme.warning))));
        let ready = app.tasks().is_ready(task).then(|| span("ready", theme.success));
        let label = spans::cut(padded(label), inner);
        let fits = |right: &Spans| spans::width(&label) + spans::width(right) <= inner;
        let candidates =
            [padded(spans::join([ready.into_iter().collect(), self.marks(task)], &gap(1))), padded(self.marks(task))];
        let right = candidates.into_iter().find(fits).unwrap_or_default();
        let filler = span(level.repeat(inner - spans::width(&label) - spans::width(&right)), border);
        self.put(
            buffer,
            x,
            slot.y,
            [vec![span(top_left, border)], label, vec![filler], right, vec![span(top_right, border)]].concat(),
        );

        let mut lines = wrap_within(&self.title(task), inner - 2, slot.height - 2).into_iter();
        for y in slot.y + 1..slot.y + slot.height - 1 {
            let text = fit([vec![gap(1)], lines.next().unwrap_or_default()].concat(), inner);
            let text = text.into_iter().map(|piece| {
                if is_selected && piece.style.bg.is_none() {
                    piece.patch_style(theme.selection.remove_modifier(Modifier::DIM))
                } else {
                    piece
                }
            });
            self.put(buffer, x, y, [span(side, border)].into_iter().chain(text).chain([span(side, border)]).collect());
        }
        self.put(
            buffer,
            x,
            slot.y + slot.height - 1,
            vec![span(format!("{bottom_left}{}{bottom_right}", level.repeat(inner)), border)],
        );
    }

    fn legend(&self) -> Spans {
        let theme = self.app.theme();
        let reached = |steps: &[Option<usize>]| steps.iter().flatten().count() - 1;
        let cycles =
            self.app.graph.subgraph.tasks.iter().filter(|&&task| self.app.tasks().graph.in_cycle(task)).count();
        let entries = [
            ("↑", theme.waits_for, "waits for", reached(&self.upstream)),
            ("↓", theme.unblocks, "unblocks", reached(&self.downstream)),
            ("↺", theme.error, "in a cycle", cycles),
            ("◆", theme.critical, "critical path", self.app.graph.critical_path.len()),
        ];
        let shown = entries.into_iter().filter(|(.., count)| *count > 0);
        spans::join(
            shown.map(|(mark, style, meaning, count)| {
                vec![span(mark, style), span(format!(" {meaning} {count}"), theme.muted)]
            }),
            &gap(3),
        )
    }
}
