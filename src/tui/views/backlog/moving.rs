//! Moving a task: past its neighbour in the file, or to another column of the board.

use crate::model::id::TaskRef;
use crate::model::task::backlog::Backlog;
use crate::model::task::next;
use crate::project::{Request, Side};
use crate::tui::action::Action;
use crate::tui::choices::SortOrder;
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;
use crate::tui::views::backlog::outline::Outline;
use crate::tui::views::backlog::rows::{COLUMNS, column_of};
use crate::tui::views::backlog::standing::Standing;
use crate::tui::views::tasks::commands::{chosen_tasks, set_status, site_of_chosen};
use crate::tui::widgets::list::List;

/// Swaps with the neighbour on screen, which a heading between them rules out. In a tree that is the next sibling.
pub fn reorder(by: isize, order: SortOrder, outline: &Outline, standings: &[Standing], scene: &Scene<'_>) -> Response {
    let Some(selected) = scene.selected() else { return Response::Nothing };
    let Some(neighbour) = sibling(&scene.pane.list, by, outline) else { return Response::Nothing };
    let pair = if by < 0 { [selected, neighbour] } else { [neighbour, selected] };
    if order == SortOrder::Next && !would_stand_so(pair, outline, standings, scene.data.backlog()) {
        let sort = scene.key(Action::Sort);
        return Response::info(format!("What is next decides the order of these two; {sort} offers file order"));
    }
    Response::perform(Request::MoveTask {
        id: TaskRef::from(&scene.data.task(selected).id),
        side: if by < 0 { Side::Before } else { Side::After },
        other: TaskRef::from(&scene.data.task(neighbour).id),
    })
}

fn sibling(list: &List, by: isize, outline: &Outline) -> Option<usize> {
    let depth_of = |task: usize| outline.branch(task).map_or(0, |branch| branch.depth);
    let depth = depth_of(list.selected()?);
    let mut row = list.cursor();
    loop {
        row = row.checked_add_signed(by)?;
        let task = list.item(row)?.position;
        if depth_of(task) <= depth {
            return if depth_of(task) == depth { Some(task) } else { None };
        }
    }
}

/// Whether only the file decides the order of the two, so that a move would show.
fn would_stand_so(pair: [usize; 2], outline: &Outline, standings: &[Standing], backlog: &Backlog) -> bool {
    let [first, second] = pair.map(|task| outline.standing(task).unwrap_or(standings[task]));
    if first == second {
        return true;
    }
    let mut sorted = pair;
    next::sort(backlog, &mut sorted);
    sorted == pair && pair.iter().all(|&task| next::can_be_built(backlog, task))
}

pub fn shift_card(by: isize, scene: &Scene<'_>) -> Response {
    let Some(selected) = scene.selected() else { return Response::Nothing };
    let column = column_of(&scene.data.task(selected).status).checked_add_signed(by);
    match column.and_then(|column| COLUMNS.get(column)) {
        Some((_, status)) => set_status(chosen_tasks(scene), status.clone()).at(&site_of_chosen(scene)),
        None => Response::Nothing,
    }
}
