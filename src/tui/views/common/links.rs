//! Choosing which of a row's links to follow.

use crate::model::activity::audit::AuditEntry;
use crate::model::plan::PlanState;
use crate::tui::action::Target;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::Response;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;
use crate::tui::widgets::page::Page;

/// Where a row can lead.
#[derive(Default)]
pub struct RowLinks<'a> {
    /// Tasks, memories, files and addresses, as they are written.
    pub links: Vec<String>,
    /// A task whose plan is offered, if it has one.
    pub plan_of: Option<&'a str>,
    /// A task or memory whose audit rows are offered, if it has any.
    pub activity_of: Option<&'a str>,
}

impl<'a> RowLinks<'a> {
    /// For a view that is not the home of the task or memory, and so leads there first.
    pub fn starting_with(mut self, id: &str) -> Self {
        self.links.insert(0, id.to_owned());
        self
    }

    pub fn follow(self, scene: &Scene<'_>) -> Response {
        let mut page = Page::default();
        for link in &self.links {
            references::add_link(&mut page, link, scene);
        }
        let mut items = items_of_links(&page);
        if let Some(id) = self.plan_of
            && let Some(task) = scene.data.find_task(id)
            && task.plan.state != PlanState::None
        {
            items.push(PickerItem::new(format!("The plan of {id}"), Then::Go(Target::Plan(task.id.clone()))));
        }
        if let Some(id) = self.activity_of
            && has_audit_rows(id, &scene.data.audit.entries)
        {
            items.push(PickerItem::new(format!("Audit rows about {id}"), Then::Go(Target::Activity(id.to_owned()))));
        }
        go_or_ask("Follow", items, "There is no link to follow here")
    }
}

fn has_audit_rows(id: &str, entries: &[AuditEntry]) -> bool {
    entries.iter().any(|entry| entry.tasks.iter().chain(&entry.memories).any(|named| named == id))
}

pub fn items_of_links(page: &Page) -> Vec<PickerItem> {
    page.links().map(|(label, target)| PickerItem::new(label, Then::Go(target))).collect()
}

/// A single item is chosen without asking.
pub fn go_or_ask(title: &str, mut items: Vec<PickerItem>, if_none: &str) -> Response {
    match items.len() {
        0 => Response::info(if_none),
        1 => Response::Do(Box::new(items.remove(0).then)),
        _ => Response::picker(Picker::numbered(title, items)),
    }
}
