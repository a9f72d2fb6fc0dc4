//! The lists that open in any view: the palette, filters, themes, projects and problems.

use crate::model::text::count;
use crate::project::Document;
use crate::search::{MOST_SCORED, likeliest};
use crate::tui::action::Action;
use crate::tui::app::browser::Browser;
use crate::tui::app::offers;
use crate::tui::commands;
use crate::tui::keymap::Key;
use crate::tui::preferences::Preferences;
use crate::tui::state::data::Data;
use crate::tui::state::event::{InboxSize, Neighbour};
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::picker::{Picker, PickerItem, PickerKind};
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::{Scene, Shared};
use crate::tui::theme::Theme;
use crate::tui::views::common::references;
use crate::tui::views::inbox::fault_hint;
use crate::tui::views::model::ViewModel;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::span;

pub fn palette(browser: &Browser, shared: &Shared) -> Response {
    let Preferences { keymap, theme, .. } = &shared.preferences;
    let mut items = Vec::new();
    for command in commands::of(browser.view()) {
        if matches!(command.action, Action::Move(_) | Action::Palette | Action::Back) {
            continue;
        }
        let item = PickerItem::new(command.label, Then::Run(command.action));
        items.push(match offers::offer(command.action, browser, shared) {
            Offer::Refused(reason) => PickerItem { is_disabled: true, ..item.note(reason) },
            Offer::Idle => PickerItem { is_disabled: true, ..item },
            Offer::Available | Offer::Worded(_) | Offer::NotInFooter => {
                item.note(keymap.keys(command).first().map(Key::to_string).unwrap_or_default())
            }
        });
    }
    items.sort_by_key(|item| item.is_disabled);
    let mut picker = Picker::typed("Palette", "a command, a task or a memory", items, theme);
    picker.kind = PickerKind::Palette { commands: picker.items.len() };
    refilter(&mut picker, &shared.data, theme);
    Response::picker(picker)
}

/// Narrows any picker. The palette holds only the likeliest of the tasks and memories, of which there may be thousands.
pub fn refilter(picker: &mut Picker, data: &Data, theme: &Theme) {
    if let PickerKind::Palette { commands } = picker.kind {
        let tasks = data.task_set.headlines();
        let mut found = likeliest(&picker.pattern(), tasks.iter().chain(data.memory_set.headlines()));
        found.truncate(MOST_SCORED.saturating_sub(commands / 2));
        found.sort_unstable();
        picker.items.truncate(commands);
        for position in found {
            picker.items.push(if position < tasks.len() {
                references::task_picker_item(data.backlog(), position, theme)
            } else {
                references::memory_picker_item(data.memory(position - tasks.len()), theme)
            });
        }
    }
    picker.refilter();
}

/// The view's filters that start with `prefix`.
pub fn filters(prefix: &str, view: &dyn ViewModel, scene: &Scene<'_>) -> Response {
    let mut items = Vec::new();
    for filter in view.filters(scene) {
        if filter.term.starts_with(prefix) {
            let note = filter.count.map(|count| count.to_string()).unwrap_or_default();
            let item = PickerItem::new(&filter.term, Then::ToggleTerm(filter.term.clone())).note(note);
            items.push(PickerItem { is_ticked: scene.pane.has_term(&filter.term), ..item });
        }
    }
    if items.is_empty() {
        return Response::info("Nothing here has a tag");
    }
    Response::picker(Picker::typed("Filter", "type to narrow", items, scene.theme))
}

pub fn themes(preferences: &Preferences) -> Response {
    if preferences.colourless {
        return Response::info("NO_COLOR is set; start with --theme NAME to override it");
    }
    let mut items = Vec::new();
    for (name, theme) in &preferences.themes {
        items.push(PickerItem {
            is_ticked: *theme == preferences.theme,
            ..PickerItem::new(name, Then::Theme(name.clone()))
        });
    }
    Response::picker(Picker::menu("Theme", items))
}

/// It is empty until the projects have been found.
pub fn switcher(theme: &Theme) -> Response {
    let mut picker = Picker::typed("Projects", "a project, a branch or a folder", Vec::new(), theme);
    picker.kind = PickerKind::Projects;
    Response::picker(picker)
}

/// The first project is the open one, so the cursor starts on the second.
pub fn fill_switcher(picker: &mut Picker, projects: &[Neighbour], theme: &Theme) {
    let is_untouched = picker.items.is_empty() && picker.pattern().is_empty();
    let cursor = if is_untouched { 1 } else { picker.cursor };
    picker.items = projects.iter().map(|project| project_item(project, theme)).collect();
    if let Some(open) = picker.items.first_mut() {
        open.is_ticked = true;
        open.then = Then::Nothing;
    }
    picker.refilter();
    picker.step(cursor as isize);
}

fn project_item(project: &Neighbour, theme: &Theme) -> PickerItem {
    let (glyph, note) = match project.inbox {
        None => (("·", theme.muted), "…".to_owned()),
        Some(InboxSize { items: 0, .. }) => (("·", theme.muted), "nothing waits".to_owned()),
        Some(InboxSize { items, holds_an_agent: false }) => (("●", theme.accent), format!("{items} in inbox")),
        Some(InboxSize { items, holds_an_agent: true }) => {
            (("●", theme.warning), format!("agent held, {items} in inbox"))
        }
    };
    let item = PickerItem::new(format!("{}  {}", project.label, project.place), Then::Switch(project.root.clone()));
    PickerItem { glyph: Some(glyph), ..item.note(note) }
}

pub fn problems(data: &Data, theme: &Theme) -> Response {
    const REPAIR_KEY: Key = Key::letter('r');
    if data.faults.is_empty() {
        return Response::Say(Tone::Success, "No faults in the files".to_owned());
    }
    let mut page = Page::default();
    for fault in &data.faults {
        let sign = span("! ", if fault.counts() { theme.error } else { theme.warning });
        page.space();
        page.hanging(vec![sign], vec![span(&fault.message, theme.heading)]);
        page.hanging(vec![span("  ", theme.muted)], vec![span(fault.location(), theme.link)]);
        page.hanging(
            vec![span("  ", theme.muted)],
            vec![span(fault_hint(fault, &REPAIR_KEY.to_string()), theme.muted)],
        );
    }
    let mut dialog = Dialog::new(count(data.faults.len(), "fault"), page);
    if data.can_repair() {
        dialog = dialog.choice(REPAIR_KEY, "repair, with a backup", Then::Run(Action::Repair));
    }
    // The first that a repair would not mend, if there is one.
    if let Some(fault) = data.faults.iter().filter(|fault| fault.line.is_some()).min_by_key(|fault| fault.fixable) {
        dialog = dialog.choice(Key::letter('e'), "edit the file", Then::Edit(Document::named(&fault.file), fault.line));
    }
    Response::dialog(dialog)
}
