//! The end of the audit log, newest first. A row's position is an entry's. With the cursor on top, it follows the log.

mod detail;
mod rows;

use ratatui::buffer::Buffer;
use serde_json::Value;

use crate::model::activity::audit::AuditEntry;
use crate::model::query::Searched;
use crate::project::{Request, find_audit};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::Description;
use crate::tui::state::event::Effect;
use crate::tui::state::layout::Layout;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::filters::{Filter, filters_by_frequency, fixed_filters};
use crate::tui::views::common::links::RowLinks;
use crate::tui::views::common::rows::{ItemText, draw_list};
use crate::tui::views::model::{RowSource, TabCount, ViewHelp, ViewModel};

#[derive(Default)]
pub struct AuditView;

#[derive(Clone, Copy)]
enum AuditCommand {
    TakeBack,
    ToggleFailures,
}

impl AuditCommand {
    fn of(action: Action) -> Option<Self> {
        match action {
            Action::Revert => Some(Self::TakeBack),
            Action::ToggleFailed => Some(Self::ToggleFailures),
            _ => None,
        }
    }
}

fn selected_entry<'a>(scene: &Scene<'a>) -> Option<&'a AuditEntry> {
    Some(&scene.data.audit.entries[scene.selected()?])
}

impl ViewModel for AuditView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        change == Change::Audit
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let entries = &source.data.audit.entries;
        let found = find_audit(entries, &pane.query(Searched::Audit, source.now));
        let rows = rows::of_found(entries, &found, source.now);
        if source.is_detail_focused {
            pane.set_rows(rows, found);
        } else {
            pane.set_rows_following(rows, found);
        }
    }

    fn subject(&self, _: usize) -> Option<Subject> {
        None
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let offer = match (AuditCommand::of(action)?, selected_entry(scene)) {
            (AuditCommand::ToggleFailures, _) => Offer::Available,
            (AuditCommand::TakeBack, None) => Offer::nothing_selected(),
            (AuditCommand::TakeBack, Some(entry)) => {
                Offer::only_if(entry.operation.is_some(), "this is not a change that an agent made through Meridian")
            }
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let response = match AuditCommand::of(action)? {
            AuditCommand::ToggleFailures => Response::Do(Box::new(Then::ToggleTerm("is:failed".to_owned()))),
            AuditCommand::TakeBack => Response::perform(Request::TakeBack(selected_entry(scene)?.operation.clone()?)),
        };
        Some(response)
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        let entry = &scene.data.audit.entries[position];
        let plan_of = if entry.mentions("plan") { entry.tasks.first().map(String::as_str) } else { None };
        RowLinks { links: detail::links(entry), plan_of, activity_of: None }.follow(scene)
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        Value::from(scene.data.audit.entries[position].fields()).to_string()
    }

    fn filters(&self, scene: &Scene<'_>) -> Vec<Filter> {
        let entries = &scene.data.audit.entries;
        let mut filters = fixed_filters(&["is:failed", "since:1h", "since:today", "since:7d"]);
        filters.extend(filters_by_frequency("agent", entries.iter().map(|entry| entry.agent.as_str())));
        filters.extend(filters_by_frequency("tool", entries.iter().map(|entry| entry.tool.as_str())));
        filters.extend(filters_by_frequency("task", entries.iter().flat_map(|entry| &entry.tasks).map(String::as_str)));
        filters
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        draw_list(scene, layout.list, buffer, |position, width| ItemText {
            subject: None,
            spans: rows::line(&scene.data.audit.entries[position], width, scene),
        });
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        match selected_entry(scene) {
            Some(entry) => detail::describe(entry, scene),
            None => Description::EMPTY,
        }
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if !scene.data.audit.is_loaded {
            EmptyText::new("Reading the log…", "")
        } else if scene.pane.has_search() {
            EmptyText::no_matches(scene)
        } else {
            EmptyText::new("Nothing has been recorded yet", "Each change, yours or an agent's, will show here")
        }
    }

    fn modes(&self, scene: &Scene<'_>) -> Vec<String> {
        let log = &scene.data.audit;
        let mut modes = Vec::new();
        if log.skips_older {
            modes.push("latest".to_owned());
        }
        if log.unreadable > 0 {
            modes.push(format!("{} unreadable", log.unreadable));
        }
        if scene.pane.list.is_at_top() && scene.pane.matches > 0 {
            modes.push("following".to_owned());
        }
        modes
    }

    fn tab_count(&self, data: &Data) -> TabCount {
        if data.audit.is_loaded { TabCount::Total(data.audit.entries.len()) } else { TabCount::None }
    }

    fn help(&self) -> ViewHelp {
        ViewHelp {
            symbols: &[("✓  ✗", "succeeded, failed")],
            filters: Some("agent:build  tool:bash  task:14  since:2h  is:failed"),
        }
    }
}
