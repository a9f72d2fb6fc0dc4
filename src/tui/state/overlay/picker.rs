//! A list to choose from: a menu with hotkeys, or one that narrows as the person types.

use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Style;

use crate::model::id::TaskRef;
use crate::project::{ListEdit, Request, TaskEdit};
use crate::search::fuzzy_rank;
use crate::tui::action::{Action, Motion, Target};
use crate::tui::keymap::Key;
use crate::tui::state::overlay::then::Then;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::{dialog_area, dialog_inner, keep_in_view, take_top};
use crate::tui::widgets::input::Input;

const PICKER_ROWS: usize = 14;
const TYPED_PICKER_COLUMNS: u16 = 84;

#[derive(Clone, Debug)]
pub struct PickerItem {
    pub label: String,
    /// Shown at the right: a key, a count, or why it cannot be chosen.
    pub note: String,
    pub glyph: Option<(&'static str, Style)>,
    pub hotkey: Option<char>,
    pub is_ticked: bool,
    pub is_disabled: bool,
    pub then: Then,
}

impl PickerItem {
    pub fn new(label: impl Into<String>, then: Then) -> Self {
        Self {
            label: label.into(),
            note: String::new(),
            glyph: None,
            hotkey: None,
            is_ticked: false,
            is_disabled: false,
            then,
        }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

pub enum PickerKind {
    Plain,
    /// The first so many items are commands. The others depend on what is typed.
    Palette {
        commands: usize,
    },
    /// Its items arrive after it has opened.
    Projects,
    /// Several items can be ticked. `seen` is what the tasks waited for when it opened.
    Dependencies {
        tasks: Vec<TaskRef>,
        seen: Vec<String>,
        was_ticked: bool,
    },
}

/// What a key or a click came to.
pub enum Picked {
    Nothing,
    /// The pattern has changed, and the items have to be narrowed again.
    Typed,
    /// It closes, and this is to be done.
    Done(Box<Then>),
}

pub struct Picker {
    pub title: String,
    pub kind: PickerKind,
    /// A menu has none, and takes hotkeys instead.
    pub input: Option<Input>,
    pub items: Vec<PickerItem>,
    /// The positions of the items that match, the best first.
    pub shown: Vec<usize>,
    pub cursor: usize,
    pub offset: usize,
}

impl Picker {
    fn new(title: String, input: Option<Input>, items: Vec<PickerItem>) -> Self {
        Self { title, kind: PickerKind::Plain, input, shown: (0..items.len()).collect(), items, cursor: 0, offset: 0 }
    }

    /// One that narrows as the person types.
    pub fn typed(title: impl Into<String>, placeholder: &str, items: Vec<PickerItem>, theme: &Theme) -> Self {
        Self::new(title.into(), Some(Input::line("", placeholder, theme)), items)
    }

    /// A menu that starts on its ticked item.
    pub fn menu(title: impl Into<String>, items: Vec<PickerItem>) -> Self {
        let cursor = items.iter().position(|item| item.is_ticked).unwrap_or(0);
        Self { cursor, ..Self::new(title.into(), None, items) }
    }

    /// A menu whose first nine items have their number as a key.
    pub fn numbered(title: impl Into<String>, mut items: Vec<PickerItem>) -> Self {
        for (item, digit) in items.iter_mut().zip('1'..='9') {
            item.hotkey = Some(digit);
        }
        Self::menu(title, items)
    }

    pub fn is_tickable(&self) -> bool {
        matches!(self.kind, PickerKind::Dependencies { .. })
    }

    pub fn pattern(&self) -> String {
        self.input.as_ref().map(Input::text).unwrap_or_default()
    }

    pub fn refilter(&mut self) {
        self.shown = fuzzy_rank(&self.pattern(), self.items.iter().map(|item| item.label.as_str()));
        self.cursor = 0;
    }

    pub fn step(&mut self, by: isize) {
        self.cursor = self.cursor.saturating_add_signed(by).min(self.shown.len().saturating_sub(1));
    }

    /// `action` is what the key means in the view, which counts only where letters are not typed.
    pub fn key(&mut self, key: Key, action: Option<Action>) -> Picked {
        if key.cancels() {
            return Picked::Done(Box::new(Then::Nothing));
        }
        if key == Key::ENTER {
            return self.choose();
        }
        let ticks = key.code == KeyCode::Tab || (key == Key::letter(' ') && self.pattern().is_empty());
        if ticks && self.is_tickable() {
            self.tick();
            return Picked::Nothing;
        }
        if let Some(by) = key.list_step() {
            self.step(by);
            return Picked::Nothing;
        }
        if let Some(input) = &mut self.input {
            input.key(key);
            return Picked::Typed;
        }
        if let Some(position) = self.items.iter().position(|item| item.hotkey.map(Key::letter) == Some(key)) {
            self.cursor = position;
            return self.choose();
        }
        if action == Some(Action::Quit) {
            return Picked::Done(Box::new(Then::Nothing));
        }
        if let Some(Action::Move(Motion::Vertical(by))) = action {
            self.step(by);
        }
        Picked::Nothing
    }

    /// A click outside closes it.
    pub fn click(&mut self, at: Position, screen: Size) -> Picked {
        if !self.area(screen).contains(at) {
            return Picked::Done(Box::new(Then::Nothing));
        }
        let rows = self.rows_area(screen);
        let row = self.offset + usize::from(at.y.saturating_sub(rows.y));
        if !rows.contains(at) || row >= self.shown.len() {
            return Picked::Nothing;
        }
        self.cursor = row;
        if self.is_tickable() {
            self.tick();
            return Picked::Nothing;
        }
        self.choose()
    }

    fn choose(&mut self) -> Picked {
        // Enter with nothing ticked or unticked switches the task under the cursor.
        if let PickerKind::Dependencies { was_ticked: false, .. } = self.kind {
            self.tick();
        }
        if let PickerKind::Dependencies { tasks, seen, .. } = &self.kind {
            return Picked::Done(Box::new(save_dependencies(tasks, seen, &self.ticked_tasks())));
        }
        match self.shown.get(self.cursor) {
            Some(&position) => Picked::Done(Box::new(self.items[position].then.clone())),
            None => Picked::Nothing,
        }
    }

    fn tick(&mut self) {
        let Some(&position) = self.shown.get(self.cursor) else { return };
        let item = &mut self.items[position];
        item.is_ticked = !item.is_ticked;
        if let PickerKind::Dependencies { was_ticked, .. } = &mut self.kind {
            *was_ticked = true;
        }
    }

    pub fn ticked_tasks(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for item in &self.items {
            if item.is_ticked
                && let Then::Go(Target::Task(id)) = &item.then
            {
                ids.push(id.to_string());
            }
        }
        ids
    }

    fn input_rows(&self) -> u16 {
        if self.input.is_some() { 2 } else { 0 }
    }

    fn width(&self) -> u16 {
        if self.input.is_some() {
            return TYPED_PICKER_COLUMNS;
        }
        let mut widest = self.title.len() + 6;
        for item in self.items.iter().take(PICKER_ROWS) {
            widest = widest.max(item.label.len() + item.note.len() + 14);
        }
        widest.clamp(36, 110) as u16
    }

    pub fn area(&self, screen: Size) -> Rect {
        let height_for = |items: usize| items.clamp(1, PICKER_ROWS) + usize::from(self.input_rows()) + 2;
        // The box shrinks with the matches, but its top stays where the typing is.
        let full = dialog_area(screen, self.width(), height_for(self.items.len()));
        Rect { height: full.height.min(height_for(self.shown.len()) as u16), ..full }
    }

    pub fn rows_area(&self, screen: Size) -> Rect {
        let mut rows = dialog_inner(self.area(screen));
        take_top(&mut rows, self.input_rows());
        rows
    }

    pub fn settle(&mut self, screen: Size) {
        let height = usize::from(self.rows_area(screen).height);
        self.offset = keep_in_view(self.offset, self.cursor..self.cursor + 1, height, self.shown.len());
    }
}

fn save_dependencies(tasks: &[TaskRef], seen: &[String], ticked: &[String]) -> Then {
    let depends_on = ListEdit::between(seen, ticked);
    if depends_on.is_empty() {
        return Then::Nothing;
    }
    Then::Perform(Request::EditTasks {
        ids: tasks.to_vec(),
        edit: TaskEdit { depends_on, ..TaskEdit::default() },
        force: false,
    })
}
