//! The lists to choose from: palette, filters, sort orders, themes and problems.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::plan::PlanState;
use crate::model::query::term;
use crate::model::task::{Priority, Status};
use crate::model::text::count;
use crate::project::Document;
use crate::search::{MOST_SCORED, likeliest};
use crate::tui::action::{Action, Target};
use crate::tui::app::{App, Effect, Tone};
use crate::tui::input::Input;
use crate::tui::keymap::Key;
use crate::tui::overlay::{Dialog, Item, Overlay, Picker, Then};
use crate::tui::pages::Page;
use crate::tui::spans::span;
use crate::tui::views::Sort;
use crate::tui::{View, commands, pages};

/// `key:value` for each value, the commonest first.
fn by_frequency<'a>(key: &str, values: impl Iterator<Item = &'a str>) -> Vec<(String, String)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    values.filter(|value| !value.is_empty()).for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.into_iter().map(|(value, count)| (term(key, value), count.to_string())).collect()
}

impl App {
    fn open_picker(&mut self, title: &str, placeholder: &str, items: Vec<Item>) {
        self.overlay =
            Some(Overlay::Picker(Picker::new(title, Some(Input::line("", placeholder, self.theme())), items)));
    }

    pub(super) fn open_palette(&mut self) {
        let runnable = commands::of(self.view)
            .filter(|command| !matches!(command.action, Action::Move(_) | Action::Palette | Action::Back));
        let mut items: Vec<Item> = runnable
            .map(|command| {
                let (item, key) = (
                    Item::new(command.label, Then::Run(command.action)),
                    self.preferences.keymap.keys(command).first(),
                );
                match self.obstacle(command.action) {
                    Some(reason) => Item { is_disabled: true, ..item.note(reason) },
                    None => item.note(key.map(Key::to_string).unwrap_or_default()),
                }
            })
            .collect();
        items.sort_by_key(|item| item.is_disabled);
        let mut picker =
            Picker::new("Palette", Some(Input::line("", "a command, a task or a memory", self.theme())), items);
        picker.commands = Some(picker.items.len());
        self.refilter(&mut picker);
        self.overlay = Some(Overlay::Picker(picker));
    }

    /// The palette holds only the likeliest of the tasks and memories, of which there may be thousands.
    pub(super) fn refilter(&self, picker: &mut Picker) {
        if let Some(commands) = picker.commands {
            let (tasks, memories) = (self.task_set.headlines(), self.memory_set.headlines());
            let mut found = likeliest(&picker.pattern(), tasks.iter().chain(memories));
            found.truncate(MOST_SCORED.saturating_sub(commands / 2));
            found.sort_unstable();
            let item = |position: usize| match position.checked_sub(tasks.len()).map(|own| &self.memories().all[own]) {
                None => self.task_item(position),
                Some(memory) => Item {
                    glyph: Some(pages::memory::glyph(memory, self.theme())),
                    ..Item::new(memory.label(), Then::Go(Target::Memory(memory.id.clone())))
                },
            };
            picker.items.splice(commands.., found.into_iter().map(item));
        }
        picker.refilter();
    }

    /// The filters that make sense in this view, each with a note.
    fn filters(&self) -> Vec<(String, String)> {
        let plain = |terms: &[&str]| terms.iter().map(|term| (term.to_string(), String::new())).collect::<Vec<_>>();
        match self.view {
            View::Backlog | View::Graph => {
                let tasks = || self.tasks().live().map(|position| &self.tasks().tasks[position]);
                [
                    plain(&["is:ready", "is:open", "is:unreviewed"]),
                    by_frequency("status", tasks().map(|task| &task.status).map(Status::as_str)),
                    by_frequency("priority", tasks().map(|task| &task.priority).filter_map(Priority::word)),
                    by_frequency(
                        "plan",
                        tasks()
                            .map(|task| task.plan.state)
                            .filter(|state| *state != PlanState::None)
                            .map(PlanState::as_str),
                    ),
                    by_frequency("type", tasks().filter_map(|task| task.kind.as_deref())),
                    by_frequency("tag", tasks().flat_map(|task| &task.tags).map(String::as_str)),
                ]
                .concat()
            }
            View::Memory => {
                let shown =
                    self.memories().all.iter().filter(|memory| memory.is_archived() == self.pane().shows_archive);
                [
                    plain(&["is:unreviewed", "is:pinned", "since:7d", "since:30d"]),
                    by_frequency("tag", shown.flat_map(|memory| &memory.tags).map(String::as_str)),
                ]
                .concat()
            }
            View::Inbox | View::Context | View::Stats => Vec::new(),
            View::Audit => {
                let entries = || self.audit.entries.iter();
                [
                    plain(&["is:failed", "since:1h", "since:today", "since:7d"]),
                    by_frequency("agent", entries().map(|entry| entry.agent.as_str())),
                    by_frequency("tool", entries().map(|entry| entry.tool.as_str())),
                    by_frequency("task", entries().flat_map(|entry| &entry.tasks).map(String::as_str)),
                ]
                .concat()
            }
        }
    }

    pub(super) fn pick_filter(&mut self, key: &str) {
        let item = |(term, note): (String, String)| Item {
            is_ticked: self.pane().has_term(&term),
            ..Item::new(&term, Then::ToggleTerm(term.clone())).note(note)
        };
        let items: Vec<Item> = self.filters().into_iter().filter(|(term, _)| term.starts_with(key)).map(item).collect();
        if items.is_empty() {
            return self.say(Tone::Info, "Nothing here has a tag");
        }
        self.open_picker("Filter", "type to narrow", items);
    }

    pub(super) fn pick_sort(&mut self) {
        let item = |(sort, key, label): (Sort, char, &str)| Item {
            hotkey: Some(key),
            is_ticked: sort == self.backlog.sort,
            ..Item::new(label, Then::Sort(sort))
        };
        self.overlay = Some(Overlay::Picker(Picker::menu("Sort by", Sort::ALL.map(item).into())));
    }

    pub(super) fn pick_theme(&mut self) {
        if self.preferences.colourless {
            return self.say(Tone::Info, "NO_COLOR is set; start with --theme NAME to override it");
        }
        let item = |(name, theme): &(String, _)| Item {
            is_ticked: theme == self.theme(),
            ..Item::new(name, Then::Theme(name.clone()))
        };
        self.overlay = Some(Overlay::Picker(Picker::menu("Theme", self.preferences.themes.iter().map(item).collect())));
    }

    pub(super) fn set_theme(&mut self, name: String) {
        if let Some((_, theme)) = self.preferences.themes.iter().find(|(own, _)| *own == name) {
            self.preferences.theme = *theme;
            self.detail.invalidate();
            self.effects.push(Effect::SaveTheme(name));
        }
    }

    pub(super) fn list_problems(&mut self) {
        if self.faults.is_empty() {
            return self.say(Tone::Success, "No problems in the files");
        }
        let (theme, mut page) = (self.theme(), Page::default());
        for fault in &self.faults {
            page.space();
            page.hanging(
                vec![span("! ", if fault.counts() { theme.error } else { theme.warning })],
                vec![span(&fault.message, theme.heading)],
            );
            page.hanging(vec![span("  ", theme.muted)], vec![span(fault.location(), theme.link)]);
            let hint = pages::inbox::hint(fault, "r");
            page.hanging(vec![span("  ", theme.muted)], vec![span(hint, theme.muted)]);
        }
        let mut dialog = Dialog::new(count(self.faults.len(), "problem"), page);
        if self.faults.iter().any(|fault| fault.fixable) {
            dialog = dialog.choice(Key::letter('r'), "repair, with a backup", Then::Run(Action::Repair));
        }
        if let Some(first) = self.faults.iter().filter(|fault| fault.line.is_some()).min_by_key(|fault| fault.fixable) {
            dialog =
                dialog.choice(Key::letter('e'), "edit the file", Then::Edit(Document::named(&first.file), first.line));
        }
        self.overlay = Some(Overlay::Dialog(dialog));
    }
}
