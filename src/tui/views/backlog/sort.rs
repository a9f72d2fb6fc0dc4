//! The orders that the backlog can be shown in. Tasks that tie stay in file order.

use std::cmp::Reverse;

use crate::model::id;
use crate::model::task::backlog::Backlog;
use crate::tui::action::Action;
use crate::tui::choices::SortOrder;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::views::backlog::standing::Standing;

const ORDERS: [(SortOrder, char); 6] = [
    (SortOrder::Next, 'w'),
    (SortOrder::File, 'f'),
    (SortOrder::Priority, 'p'),
    (SortOrder::Newest, 'n'),
    (SortOrder::Title, 't'),
    (SortOrder::Unblocks, 'u'),
];

pub fn label(order: SortOrder) -> &'static str {
    match order {
        SortOrder::Next => "what is next",
        SortOrder::File => "file order",
        SortOrder::Priority => "priority",
        SortOrder::Newest => "newest first",
        SortOrder::Title => "title",
        SortOrder::Unblocks => "unblocks most",
    }
}

pub fn apply(
    order: SortOrder,
    positions: &mut [usize],
    backlog: &Backlog,
    standing: impl Fn(usize) -> Option<Standing>,
) {
    let tasks = &backlog.tasks;
    match order {
        SortOrder::Next => positions.sort_by_key(|&task| standing(task)),
        SortOrder::File => {}
        SortOrder::Priority => positions.sort_by_key(|&task| &tasks[task].priority),
        SortOrder::Newest => {
            positions.sort_by_cached_key(|&task| Reverse(id::parts(&tasks[task].id).map(|parts| parts.number)))
        }
        SortOrder::Title => positions.sort_by_cached_key(|&task| tasks[task].title.to_lowercase()),
        SortOrder::Unblocks => positions.sort_by_key(|&task| Reverse(backlog.graph.unblocks[task].len())),
    }
}

pub fn menu(current: SortOrder) -> Picker {
    let mut items = Vec::new();
    for (order, key) in ORDERS {
        let item = PickerItem::new(label(order), Then::Run(Action::SortBy(order)));
        items.push(PickerItem { hotkey: Some(key), is_ticked: order == current, ..item });
    }
    Picker::menu("Sort by", items)
}
