//! Changing what the agent is given, from the Context view.

use crate::model::settings::PROJECT_TYPES;
use crate::project::{Document, Request};
use crate::tui::action::Action;
use crate::tui::app::{App, EditJob, Effect};
use crate::tui::overlay::{Item, Overlay, Picker, Then};
use crate::tui::views::Subject;

impl App {
    /// The file behind the selected section, from `.meridian/`.
    pub(super) fn selected_guide(&self) -> Option<&str> {
        let Subject::Section(position) = self.selected_subject()? else { return None };
        let section = &self.context.block(&self.overview)?.sections[position];
        section.is_guide.then_some(section.name.as_str())
    }

    pub(super) fn act_on_context(&mut self, action: Action) {
        let settings = &self.overview.settings;
        match (action, self.selected_guide()) {
            (Action::Type, _) => {
                let item = |kind: &'static str| Item {
                    hotkey: kind.chars().next(),
                    is_ticked: kind == settings.project_type,
                    ..Item::new(kind, Then::Perform(Request::Configure { project_type: Some(kind), tdd_mode: None }))
                };
                self.overlay = Some(Overlay::Picker(Picker::menu("Project type", PROJECT_TYPES.map(item).into())));
            }
            (Action::ToggleTdd, _) => {
                self.perform(Request::Configure { project_type: None, tdd_mode: Some(!settings.tdd_mode) })
            }
            (Action::Edit, Some(guide)) => {
                let document = Document::File { file: guide.to_owned(), task: None };
                self.effects.push(Effect::Edit(EditJob::Document(document, None)));
            }
            _ => self.act_on_memories(action),
        }
    }
}
