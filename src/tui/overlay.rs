//! What can be open above a view: one thing at a time.

use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use crate::model::id::{MemoryId, MemoryRef, TaskId, TaskRef};
use crate::model::plan::Comment;
use crate::project::{Document, Draft, Masking, Request};
use crate::search::fuzzy_rank;
use crate::tui::action::{Action, Target};
use crate::tui::input::Input;
use crate::tui::keymap::Key;
use crate::tui::layout;
use crate::tui::pages::{Page, PageLine};
use crate::tui::views::{Sort, keep_in_view};

pub enum Overlay {
    /// The view's search line, while it is typed into.
    Search(Input),
    Prompt(Prompt),
    Picker(Picker),
    Dialog(Dialog),
}

/// What choosing something does.
#[derive(Clone, Debug)]
pub enum Then {
    Nothing,
    Perform(Request),
    /// Performs a request that seems to hold a secret.
    Answer(Request, Masking),
    BackToPrompt,
    Run(Action),
    Go(Target),
    ReadAll,
    ToggleTerm(String),
    Sort(Sort),
    Theme(String),
    Switch(std::path::PathBuf),
    Edit(Document, Option<usize>),
    ResolveInEditor(Draft),
    LeaveDraft(Draft),
}

/// What a prompt's text is for.
#[derive(Clone, Debug)]
pub enum Purpose {
    NewTask,
    /// `seen` is the title that the prompt opened with.
    RenameTask {
        id: TaskId,
        seen: String,
    },
    Note(TaskId),
    SendBack {
        id: TaskId,
        shown: String,
        /// Whether it may go without a note: there are comments, or the person has said so twice.
        needs_no_note: bool,
    },
    /// The comment's text is what the prompt gives.
    Comment {
        id: TaskId,
        comment: Comment,
    },
    NewMemory,
    RetitleMemory {
        id: MemoryId,
        seen: String,
    },
    Tags {
        ids: Vec<MemoryRef>,
        seen: Vec<String>,
    },
    Links {
        ids: Vec<MemoryRef>,
        seen: Vec<String>,
    },
    ArchiveMemories(Vec<MemoryRef>),
    Accept(String),
    Merge(Vec<MemoryRef>),
    Purge(Vec<MemoryRef>),
}

pub struct Prompt {
    pub title: String,
    /// What it is about and the text that it began with. Text that was not sent comes back only for the same.
    pub occasion: String,
    pub first_text: String,
    pub purpose: Purpose,
    pub input: Input,
    pub help: String,
    pub error: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub label: String,
    /// Shown at the right: a key, a count, or why it cannot be chosen.
    pub note: String,
    pub glyph: Option<(&'static str, Style)>,
    pub hotkey: Option<char>,
    pub is_ticked: bool,
    pub is_disabled: bool,
    pub then: Then,
}

impl Item {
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

pub struct Picker {
    pub title: String,
    /// A menu has none, and takes hotkeys instead.
    pub input: Option<Input>,
    pub items: Vec<Item>,
    pub shown: Vec<usize>,
    pub cursor: usize,
    pub offset: usize,
    /// Present while dependencies are ticked: the tasks, and what they waited for when it opened.
    pub dependencies: Option<(Vec<TaskRef>, Vec<String>)>,
    pub was_ticked: bool,
    /// In the palette, how many of the items are commands. The others depend on what is typed.
    pub commands: Option<usize>,
}

const PICKER_ROWS: usize = 14;

impl Picker {
    pub fn new(title: impl Into<String>, input: Option<Input>, items: Vec<Item>) -> Self {
        Self {
            title: title.into(),
            input,
            shown: (0..items.len()).collect(),
            items,
            cursor: 0,
            offset: 0,
            dependencies: None,
            was_ticked: false,
            commands: None,
        }
    }

    /// A menu that starts on its ticked item.
    pub fn menu(title: impl Into<String>, items: Vec<Item>) -> Self {
        Self { cursor: items.iter().position(|item| item.is_ticked).unwrap_or(0), ..Self::new(title, None, items) }
    }

    /// A menu whose first nine items have their number as a key.
    pub fn numbered(title: impl Into<String>, mut items: Vec<Item>) -> Self {
        items.iter_mut().zip('1'..='9').for_each(|(item, digit)| item.hotkey = Some(digit));
        Self::menu(title, items)
    }

    pub fn pattern(&self) -> String {
        self.input.as_ref().map(Input::text).unwrap_or_default()
    }

    pub fn refilter(&mut self) {
        self.shown = fuzzy_rank(&self.pattern(), self.items.iter().map(|item| item.label.as_str()));
        self.cursor = 0;
    }

    pub fn current(&self) -> Option<&Item> {
        self.shown.get(self.cursor).map(|&position| &self.items[position])
    }

    pub fn step(&mut self, by: isize) {
        self.cursor = self.cursor.saturating_add_signed(by).min(self.shown.len().saturating_sub(1));
    }

    pub fn tick(&mut self) {
        if let Some(&position) = self.shown.get(self.cursor) {
            self.items[position].is_ticked ^= true;
            self.was_ticked = true;
        }
    }

    pub fn ticked_tasks(&self) -> Vec<String> {
        let task = |item: &Item| if let Then::Go(Target::Task(id)) = &item.then { Some(id.clone()) } else { None };
        self.items.iter().filter(|item| item.is_ticked).filter_map(task).map(|id| id.to_string()).collect()
    }

    fn input_rows(&self) -> u16 {
        if self.input.is_some() { 2 } else { 0 }
    }

    pub fn area(&self, screen: Size) -> Rect {
        let widest = self
            .items
            .iter()
            .take(PICKER_ROWS)
            .map(|item| item.label.len() + item.note.len() + 14)
            .chain([self.title.len() + 6])
            .max();
        let width = if self.input.is_some() { 84 } else { widest.unwrap_or(0).clamp(36, 110) as u16 };
        let height = |items: usize| items.clamp(1, PICKER_ROWS) + usize::from(self.input_rows()) + 2;
        // The box shrinks with the matches, but its top stays where the typing is.
        let full = layout::dialog(screen, width, height(self.items.len()));
        Rect { height: full.height.min(height(self.shown.len()) as u16), ..full }
    }

    pub fn rows_area(&self, screen: Size) -> Rect {
        let inner = layout::dialog_inner(self.area(screen));
        let skipped = self.input_rows().min(inner.height);
        Rect { y: inner.y + skipped, height: inner.height - skipped, ..inner }
    }

    pub fn settle(&mut self, screen: Size) {
        self.offset = keep_in_view(
            self.offset,
            self.cursor..self.cursor + 1,
            self.rows_area(screen).height.into(),
            self.shown.len(),
        );
    }
}

/// Text to read, and keys that answer it. Esc always closes it.
pub struct Dialog {
    pub title: String,
    pub page: Page,
    pub choices: Vec<Choice>,
    /// What closing it without a choice does.
    pub on_close: Then,
    pub lines: Vec<PageLine>,
    pub scroll: usize,
    pub wrapped_at: Option<u16>,
}

pub struct Choice {
    pub key: Key,
    pub label: &'static str,
    pub then: Then,
}

impl Dialog {
    pub fn new(title: impl Into<String>, page: Page) -> Self {
        Self {
            title: title.into(),
            page,
            choices: Vec::new(),
            on_close: Then::Nothing,
            lines: Vec::new(),
            scroll: 0,
            wrapped_at: None,
        }
    }

    pub fn choice(mut self, key: Key, label: &'static str, then: Then) -> Self {
        self.choices.push(Choice { key, label, then });
        self
    }

    pub fn area(&self, screen: Size) -> Rect {
        layout::dialog(screen, 96, self.lines.len().max(1) + 2)
    }

    pub fn settle(&mut self, screen: Size) {
        let width = layout::dialog_inner(self.area(screen)).width;
        if self.wrapped_at != Some(width) {
            (self.lines, self.wrapped_at) = (self.page.wrap(width.into()), Some(width));
        }
        let rows = layout::dialog_inner(self.area(screen)).height;
        self.scroll = self.scroll.min(self.lines.len().saturating_sub(rows.into()));
    }
}
