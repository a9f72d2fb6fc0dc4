//! A key for several items at once: the marked ones, or all under one heading.

use ratatui::style::Style;

use crate::model::id::MemoryRef;
use crate::model::text::count;
use crate::project::inbox::{Answer, Bulk, Item, Kind};
use crate::tui::action::Action;
use crate::tui::keymap::Key;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::{Offer, Response};
use crate::tui::widgets::list::{List, Row};
use crate::tui::widgets::page::Page;

/// The items that a key is for, and what it says to them.
pub struct Lot<'a> {
    items: Vec<&'a Item>,
    /// Absent for a key that is never for several.
    answer: Option<Answer>,
}

impl<'a> Lot<'a> {
    /// Nothing where the key is for the selected item alone.
    pub fn of(action: Action, items: &'a [Item], list: &List) -> Option<Self> {
        if action == Action::KeepAll {
            let group = list.rows().chunk_by(|_, next| !matches!(next, Row::Heading { .. }));
            let positions = |rows: &[Row]| rows.iter().filter_map(Row::position).collect::<Vec<_>>();
            let selected = list.selected()?;
            let group = group.map(positions).find(|group| group.contains(&selected))?;
            return Some(Self { items: group.into_iter().map(|at| &items[at]).collect(), answer: Some(Answer::Keep) });
        }
        let items: Vec<&Item> = list.marked().into_iter().map(|position| &items[position]).collect();
        let answer = match action {
            Action::Approve => Some(Answer::Accept),
            Action::Archive => Some(Answer::PutAway),
            Action::Revert => Some(Answer::Revert),
            Action::Later if items.iter().all(|item| item.is_later) => Some(Answer::BringBack),
            Action::Later => Some(Answer::PutOff),
            Action::SendBack | Action::Pin => None,
            _ => return None,
        };
        (!items.is_empty()).then_some(Self { items, answer })
    }

    fn bulk(&self) -> Option<Bulk> {
        Bulk::of(&self.items, self.answer?)
    }

    pub fn offer(&self) -> Offer {
        match (self.bulk(), self.answer) {
            (None, Some(Answer::Keep)) => Offer::refused("there are no new memories under this heading"),
            (None, _) => Offer::refused("that is not done to the marked items at once; unmark them first"),
            (Some(_), Some(Answer::Keep)) => Offer::in_footer_if(self.items.len() > 1),
            (Some(Bulk { verbs, .. }), answer) => match (verbs.as_slice(), answer) {
                (_, Some(Answer::PutOff)) => Offer::Available,
                (_, Some(Answer::BringBack)) => Offer::Worded("now"),
                ([(verb, _)], _) => Offer::Worded(verb),
                (_, Some(Answer::PutAway)) => Offer::Worded("put away"),
                _ => Offer::Worded("accept"),
            },
        }
    }

    /// Asks first where the key would do different things, or leave some.
    pub fn run(&self) -> Option<Response> {
        let bulk = self.bulk()?;
        let site = bulk.site.clone();
        if bulk.left == 0 && bulk.verbs.len() == 1 {
            return Some(Response::perform(bulk.request()).at(&site));
        }
        let mut page = Page::default();
        for (verb, number) in &bulk.verbs {
            page.text(&format!("• {verb}: {}", count(*number, "item")), Style::new());
        }
        if bulk.left > 0 {
            let why = match self.answer {
                Some(Answer::Keep) => "What replaces another memory, or is in another worktree, is kept by itself.",
                _ => "Plans, work and what is in another worktree are decided by themselves.",
            };
            page.space();
            page.text(&format!("This leaves {}. {why}", count(bulk.left, "item")), Style::new());
        }
        let title = format!("Settle {} of {}?", self.items.len() - bulk.left, self.items.len());
        let yes = Then::Perform(bulk.request());
        let dialog =
            Dialog::new(title, page).choice(Key::letter('y'), "yes", yes.clone()).choice(Key::ENTER, "yes", yes);
        Some(Response::dialog(dialog).at(&site))
    }
}

/// Nothing if no stale memory is marked.
pub fn marked_stale(items: &[Item], list: &List) -> Option<Vec<MemoryRef>> {
    let marked = list.marked().into_iter().map(|position| &items[position]);
    let ids: Vec<MemoryRef> =
        marked.filter(|item| item.kind == Kind::Stale).map(|item| MemoryRef::new(&item.id)).collect();
    (!ids.is_empty()).then_some(ids)
}
