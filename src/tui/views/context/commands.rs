//! What the keys mean in the Context view, which depends on whether a section is selected.

use crate::model::guide::GuideSection;
use crate::model::settings::{PROJECT_TYPES, Settings, SettingsEdit};
use crate::project::Request;
use crate::tui::action::Action;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;
use crate::tui::views::context::rows::Entry;
use crate::tui::views::memory::commands::MemoryCommand;

#[derive(Clone, Copy)]
pub enum ContextCommand {
    ChooseProjectType,
    ToggleTdd,
    NextSession,
    Memory(MemoryCommand),
    EditGuide,
    PinSection,
    ArchiveSection,
    SwitchGuideSection,
}

impl ContextCommand {
    pub fn of(action: Action, selected: Option<Entry>) -> Option<Self> {
        let is_on_section = matches!(selected, Some(Entry::Section(_) | Entry::GuideSection(_)));
        let command = match action {
            Action::Type => Self::ChooseProjectType,
            Action::ToggleTdd => Self::ToggleTdd,
            Action::ToggleLayout => Self::NextSession,
            Action::Edit if is_on_section => Self::EditGuide,
            Action::Edit => Self::Memory(MemoryCommand::Edit),
            Action::Pin if is_on_section => Self::PinSection,
            Action::Pin => Self::Memory(MemoryCommand::TogglePin),
            Action::Archive if matches!(selected, Some(Entry::GuideSection(_))) => Self::SwitchGuideSection,
            Action::Archive if is_on_section => Self::ArchiveSection,
            Action::Archive => Self::Memory(MemoryCommand::ArchiveOrRestore),
            _ => return None,
        };
        Some(command)
    }
}

pub fn project_type_menu(settings: &Settings) -> Picker {
    let mut items = Vec::new();
    for kind in PROJECT_TYPES {
        let edit = SettingsEdit { project_type: Some(kind.to_owned()), ..SettingsEdit::default() };
        let item = PickerItem::new(kind, Then::Perform(Request::Configure(edit)));
        items.push(PickerItem { hotkey: kind.chars().next(), is_ticked: kind == settings.project_type, ..item });
    }
    Picker::menu("Project type", items)
}

pub fn switching(section: &GuideSection) -> Request {
    let headings = vec![section.heading.clone()];
    Request::Configure(if section.is_sent {
        SettingsEdit { skip_sections: headings, ..SettingsEdit::default() }
    } else {
        SettingsEdit { send_sections: headings, ..SettingsEdit::default() }
    })
}
