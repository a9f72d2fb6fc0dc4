//! The memories, newest first or as a search ranks them. A row's position is a memory's.
//!
//! The inbox and the Context view show memories too, with the commands, rows and detail from here.

pub mod code;
pub mod commands;
pub mod detail;
mod refinement;
pub mod rows;
mod sparkline;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::id::EntryId;
use crate::model::memory::Memory;
use crate::model::query::Searched;
use crate::project::{MemoryEdit, Obstacle, OperationReport, Request};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, TabSet};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape, Strip};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::{Filter, filters_by_frequency, fixed_filters};
use crate::tui::views::common::rows::{ItemText, draw_list_with_excerpts};
use crate::tui::views::memory::commands::MemoryCommand;
use crate::tui::views::memory::refinement::Refinement;
use crate::tui::views::memory::rows::{When, memory_line};
use crate::tui::views::model::{RowSource, TabCount, ViewHelp, ViewModel};
use crate::tui::widgets::list::RowKey;

/// For any view that shows memories.
pub const HELP: ViewHelp = ViewHelp {
    symbols: &[
        ("★", "pinned"),
        ("●", "written by an agent, and not reviewed yet"),
        ("◌", "pending: no other session gets it until you keep it"),
        ("◇", "proposed: nothing changes until you accept it"),
        ("✗", "archived"),
        ("•", "changed by an agent since you looked at it"),
    ],
    filters: Some(
        "tag:auth  link:src/auth  task:14  since:7d  is:pinned  is:unreviewed  is:stale  is:disputed  is:unused",
    ),
};

#[derive(Default)]
pub struct MemoryView {
    pub refinement: Refinement,
}

fn selected_memory<'a>(scene: &Scene<'a>) -> Option<&'a Memory> {
    Some(scene.data.memory(scene.selected()?))
}

impl ViewModel for MemoryView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        match change {
            Change::Memories => {
                self.refinement.ask_again();
                true
            }
            // A search can name a task.
            Change::Tasks => true,
            Change::Audit | Change::Overview | Change::Faults => false,
        }
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, effects: &mut Vec<Effect>) {
        let data = source.data;
        let query = pane.query(Searched::Memories, source.now);
        self.refinement.request(&query.words, effects);
        let found =
            data.memory_set.find_with_meaning(&query, self.refinement.meaning(), pane.shows_archive, data.backlog());
        pane.set_rows(rows::of_found(data.memories(), &found, source.now), found);
    }

    fn subject(&self, position: usize) -> Option<Subject> {
        Some(Subject::Memory(position))
    }

    fn position_of(&self, id: &EntryId, data: &Data) -> Option<usize> {
        match id {
            EntryId::Memory(id) => data.memories().candidates(id).first().copied(),
            EntryId::Task(_) => None,
        }
    }

    fn tabs(&self) -> TabSet {
        TabSet::Memory
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        Some(MemoryCommand::of(action)?.offer(selected_memory(scene), scene))
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        Some(MemoryCommand::of(action)?.run(selected_memory(scene), scene))
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        detail::row_links(scene.data.memory(position), scene.data.memories()).follow(scene)
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        scene.data.memory(position).summary.clone()
    }

    fn filters(&self, scene: &Scene<'_>) -> Vec<Filter> {
        let shown = scene.data.memories().all.iter().filter(|memory| memory.is_archived() == scene.pane.shows_archive);
        let mut filters = fixed_filters(&[
            "is:unreviewed",
            "is:pinned",
            "is:stale",
            "is:disputed",
            "is:unused",
            "since:7d",
            "since:30d",
        ]);
        filters.extend(filters_by_frequency("tag", shown.flat_map(|memory| &memory.tags).map(String::as_str)));
        filters
    }

    /// Keeping a memory settles it, so the cursor goes on to the next.
    fn next_after(&self, request: &Request, report: &OperationReport, scene: &Scene<'_>) -> Option<RowKey> {
        let keeps = matches!(request, Request::EditMemories { edit: MemoryEdit { reviewed: true, .. }, .. });
        if !keeps || report.subjects.len() != 1 {
            return None;
        }
        let list = &scene.pane.list;
        list.items().find(|item| item.row > list.cursor() && !list.is_marked(item.key)).map(|item| item.key)
    }

    fn shape(&self) -> Shape {
        Shape { strip: Strip::AboveList, ..Shape::LIST }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        // Ranked rows have no heading to give the day.
        let when = if scene.pane.is_ranked { When::Day } else { When::TimeOfDay };
        let item_text = |position, width| ItemText {
            subject: self.subject(position),
            spans: memory_line(scene.data.memory(position), when, width, scene),
        };
        let excerpt = |position, width| rows::excerpt(scene.data.memory(position), width, scene);
        draw_list_with_excerpts(scene, layout.list, buffer, item_text, excerpt);
    }

    fn draw_strip(&self, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
        sparkline::draw(scene, area, buffer);
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        match selected_memory(scene) {
            Some(memory) => detail::describe(memory, scene),
            None => Description::EMPTY,
        }
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if scene.pane.has_search() {
            return EmptyText::no_matches(scene);
        }
        if let Some(text) = EmptyText::out_of_sight("memory", scene) {
            return text;
        }
        EmptyText::new("No memories yet", format!("Press {} to save the first one", scene.key(Action::New)))
    }

    fn modes(&self, _: &Scene<'_>) -> Vec<String> {
        Vec::new()
    }

    fn tab_count(&self, data: &Data) -> TabCount {
        TabCount::Total(data.memories().live().len())
    }

    fn search_obstacle(&self, pane: &Pane) -> Option<Obstacle> {
        if pane.is_ranked { self.refinement.obstacle() } else { None }
    }

    fn help(&self) -> ViewHelp {
        HELP
    }
}
