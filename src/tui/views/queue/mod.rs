//! The queue, in its order, with what each task waits for. A row's position is among the queue's rows.

mod rows;

use ratatui::buffer::Buffer;

use crate::model::id::TaskRef;
use crate::model::roster::assignments::{QueueState, QueueStatus, Row as QueueRow, RowState};
use crate::model::task::backlog::Backlog;
use crate::project::{Found, QueueEdit, Request};
use crate::tui::action::{Action, Target};
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::Description;
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::rows::{ItemText, draw_list};
use crate::tui::views::model::{RowSource, ViewHelp, ViewModel};
pub use crate::tui::views::queue::rows::{describe_stop, summary};
use crate::tui::widgets::list::{Row, key_of};

#[derive(Default)]
pub struct QueueView;

fn is_halted(queue: &QueueStatus) -> bool {
    matches!(queue.state(), QueueState::Paused | QueueState::Stopped)
}

pub fn pause_or_resume(queue: &QueueStatus) -> Request {
    Request::EditQueue(if is_halted(queue) { QueueEdit::Resume } else { QueueEdit::Pause })
}

pub fn offer_to_pause(queue: &QueueStatus, if_allowed: Offer) -> Offer {
    match queue.state() {
        QueueState::Empty | QueueState::Finished => Offer::refused("no task is queued"),
        QueueState::Paused | QueueState::Stopped | QueueState::Running | QueueState::Waiting => if_allowed,
    }
}

/// Takes the tasks out if all that they stand for is queued, and otherwise queues the rest.
pub fn toggle(tasks: &[usize], data: &Data) -> Request {
    let backlog = data.backlog();
    let ids = tasks.iter().map(|&task| TaskRef::from(&backlog.tasks[task].id)).collect();
    let are_queued = tasks.iter().all(|&task| is_queued(backlog, task, data));
    Request::EditQueue(if are_queued { QueueEdit::Remove(ids) } else { QueueEdit::Add(ids) })
}

fn is_queued(backlog: &Backlog, task: usize, data: &Data) -> bool {
    let rows = &data.overview.queue.rows;
    let has_row = |part: &usize| rows.iter().any(|row| row.task == backlog.tasks[*part].id);
    let parts = backlog.parts_to_build(task);
    let has_open_part = parts.iter().any(|&part| data.overview.assignments.queued.contains(&backlog.tasks[part].id));
    has_open_part && parts.iter().all(has_row)
}

fn selected_row<'a>(scene: &Scene<'a>) -> Option<&'a QueueRow> {
    scene.data.overview.queue.rows.get(scene.selected()?)
}

fn reorder(by: isize, scene: &Scene<'_>) -> Option<Request> {
    let rows = &scene.data.overview.queue.rows;
    let selected = scene.selected()?;
    let neighbour = selected.checked_add_signed(by)?;
    let [earlier, later] = [selected.min(neighbour), selected.max(neighbour)].map(|position| rows.get(position));
    let edit = QueueEdit::Put { ids: vec![TaskRef::from(&later?.task)], before: Some(TaskRef::from(&earlier?.task)) };
    Some(Request::EditQueue(edit))
}

impl ViewModel for QueueView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        change == Change::Overview
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let queued = &source.data.overview.queue.rows;
        let rows = queued.iter().enumerate().map(|(position, row)| Row::Item { position, key: key_of(&row.task) });
        pane.set_rows(rows.collect(), Found { positions: (0..queued.len()).collect(), ..Found::default() });
    }

    fn subject(&self, _: usize) -> Option<Subject> {
        None
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let offer = match (action, selected_row(scene)) {
            (Action::PauseQueue, _) => {
                let queue = &scene.data.overview.queue;
                offer_to_pause(queue, Offer::Worded(if is_halted(queue) { "resume" } else { "pause" }))
            }
            (Action::Queue | Action::Reorder(_), None) => Offer::nothing_selected(),
            (Action::Queue, Some(_)) => Offer::Available,
            (Action::Reorder(_), Some(row)) if matches!(row.state, RowState::Done(_)) => Offer::refused("it is done"),
            (Action::Reorder(by), Some(_)) => Offer::only_if(reorder(by, scene).is_some(), "it can go no further"),
            _ => return None,
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let request = match action {
            Action::Queue => Request::EditQueue(QueueEdit::Remove(vec![TaskRef::from(&selected_row(scene)?.task)])),
            Action::Reorder(by) => reorder(by, scene)?,
            _ => return None,
        };
        Some(Response::perform(request))
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        Response::Do(Box::new(Then::Go(Target::Task(scene.data.overview.queue.rows[position].task.clone()))))
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        scene.data.overview.queue.rows[position].title.clone()
    }

    fn shape(&self) -> Shape {
        Shape { detail_percent_below: 30, ..Shape::LIST }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        draw_list(scene, layout.list, buffer, |position, width| ItemText {
            subject: None,
            spans: rows::line(&scene.data.overview.queue.rows[position], width, scene),
        });
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        selected_row(scene).map_or(Description::EMPTY, |row| rows::describe(row, scene))
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        let key = scene.key(Action::Queue);
        EmptyText::new("Nothing is queued", format!("Press {key} on a task or a feature in the backlog"))
    }

    fn modes(&self, _: &Scene<'_>) -> Vec<String> {
        Vec::new()
    }

    fn help(&self) -> ViewHelp {
        ViewHelp {
            symbols: &[("✓  ◐  ■", "done, being built, stopped"), ("○  ◌", "can start, waits")], filters: None
        }
    }
}
