//! The picker for what the chosen tasks wait for. Of several tasks, it ticks what all of them wait for.

use crate::model::id::{TaskId, TaskRef};
use crate::model::task::Place;
use crate::model::task::backlog::Backlog;
use crate::model::task::deadlocks::Deadlocks;
use crate::tui::action::Target;
use crate::tui::state::overlay::picker::{Picker, PickerItem, PickerKind};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;

struct Candidate {
    position: usize,
    is_ticked: bool,
    makes_cycle: bool,
}

pub fn picker(tasks: Vec<TaskRef>, scene: &Scene<'_>) -> Picker {
    let backlog = scene.data.backlog();
    let chosen = scene.pane.list.chosen();
    let mut items = Vec::new();
    if let [only] = chosen[..] {
        for id in &backlog.missing[only] {
            let item = PickerItem::new(id, Then::Go(Target::Task(TaskId::new(id)))).note("does not exist");
            items.push(PickerItem { is_ticked: true, ..item });
        }
    }
    for Candidate { position, is_ticked, makes_cycle } in candidates(backlog, &chosen) {
        let item =
            references::task_picker_item(backlog, position, scene.theme).note(if makes_cycle { "cycle" } else { "" });
        items.push(PickerItem { is_ticked, is_disabled: makes_cycle, ..item });
    }
    let title = format!("{} waits for", references::chosen_name(&tasks, "task"));
    let mut picker = Picker::typed(title, "id or title", items, scene.theme);
    picker.kind = PickerKind::Dependencies { tasks, seen: picker.ticked_tasks(), was_ticked: false };
    picker
}

/// The likeliest come first.
fn candidates(backlog: &Backlog, chosen: &[usize]) -> Vec<Candidate> {
    let comes_after = if let [only] = chosen { Deadlocks::of(backlog).finishing_after(*only) } else { Vec::new() };
    let mut candidates = Vec::new();
    for (position, task) in backlog.tasks.iter().enumerate() {
        let is_ticked = chosen.iter().all(|&waiting| backlog.graph.waits_for[waiting].contains(&position));
        if is_ticked || (!chosen.contains(&position) && task.place != Place::Archive) {
            let makes_cycle = !is_ticked && comes_after.get(position) == Some(&true);
            candidates.push(Candidate { position, is_ticked, makes_cycle });
        }
    }
    candidates.sort_by_key(|candidate| {
        (!candidate.is_ticked, backlog.tasks[candidate.position].is_closed(), candidate.makes_cycle)
    });
    candidates
}
