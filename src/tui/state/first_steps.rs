//! What is left to set up, as the empty backlog lists it and as a menu offers it.

use std::ops::RangeInclusive;

use crate::model::host::HostId;
use crate::model::text::count;
use crate::project::{CONFIG, Document, FirstStep, Project, Request};
use crate::tui::action::Target;
use crate::tui::state::overlay::picker::{Picker, PickerItem};
use crate::tui::state::overlay::then::Then;

/// The keys of the first steps in the menu. The next letters move its cursor.
pub const LETTERS: RangeInclusive<char> = 'a'..='f';

pub struct FirstSteps {
    /// The first that has Meridian.
    pub host: Option<HostId>,
    pub steps: Vec<FirstStep>,
}

impl FirstSteps {
    pub fn read(project: &Project) -> Self {
        Self { host: project.installation().installed_hosts().first().copied(), steps: project.first_steps() }
    }

    pub fn menu(&self) -> Picker {
        let mut items: Vec<PickerItem> = self.steps.iter().map(|it| PickerItem::new(label(it), choice(it))).collect();
        for (item, letter) in items.iter_mut().zip(LETTERS) {
            item.hotkey = Some(letter);
        }
        Picker::menu("Set up", items)
    }
}

pub fn label(step: &FirstStep) -> String {
    match step {
        FirstStep::AddHost { host, .. } => format!("Add Meridian to {}", host.name()),
        FirstStep::AddChecks(edit) => {
            format!("Use as checks: {}", Vec::from_iter(edit.check_commands.values().cloned()).join(", "))
        }
        FirstStep::NameChecks => "Name your test, lint and build commands".to_owned(),
        FirstStep::ImportTasks { source, new, .. } => format!("Import {} from {source}", count(*new, "task")),
        FirstStep::ImportMemories { source, new, .. } => format!("Import {} from {source}", count(*new, "memory")),
        FirstStep::Unreadable { .. } => format!("Look at it: {}", step.finding()),
        FirstStep::Reword(mention) => format!("Reword it: {}", mention.describe()),
    }
}

fn choice(step: &FirstStep) -> Then {
    match step {
        FirstStep::AddHost { host, .. } => Then::AddHost(*host),
        FirstStep::AddChecks(edit) => Then::Perform(Request::Configure(edit.clone())),
        FirstStep::NameChecks => Then::Edit(Document::File { file: CONFIG.to_owned(), task: None }, None),
        FirstStep::ImportTasks { request, .. } | FirstStep::ImportMemories { request, .. } => {
            Then::Perform(request.clone())
        }
        FirstStep::Unreadable { source, .. } => Then::Go(Target::Path(source.clone())),
        FirstStep::Reword(mention) => Then::Go(Target::Path(mention.place())),
    }
}
