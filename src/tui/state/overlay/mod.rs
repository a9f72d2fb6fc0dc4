//! What can be open above a view: one thing at a time, which gets every key.

pub mod dialog;
pub mod picker;
pub mod prompt;
pub mod then;

use ratatui::layout::Size;

use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::picker::Picker;
use crate::tui::state::overlay::prompt::{Prompt, Purpose};
use crate::tui::theme::Theme;
use crate::tui::widgets::input::Input;

pub enum Overlay {
    /// The view's search line, while it is typed into.
    Search(Input),
    Prompt(Prompt),
    Picker(Picker),
    Dialog(Dialog),
}

/// Long text from a prompt that was closed, in case that was a slip.
struct Unsent {
    occasion: String,
    text: String,
}

#[derive(Default)]
pub struct Overlays {
    open: Option<Overlay>,
    unsent: Option<Unsent>,
}

impl Overlays {
    pub fn current(&self) -> Option<&Overlay> {
        self.open.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<&mut Overlay> {
        self.open.as_mut()
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// The search line, if it is being typed into.
    pub fn search(&self) -> Option<&Input> {
        if let Some(Overlay::Search(input)) = &self.open { Some(input) } else { None }
    }

    /// Takes the place of whatever is open.
    pub fn open(&mut self, overlay: Overlay) {
        self.open = Some(overlay);
    }

    pub fn close(&mut self) -> Option<Overlay> {
        self.open.take()
    }

    /// Text that was abandoned on the same occasion comes back.
    pub fn open_prompt(&mut self, title: String, purpose: Purpose, text: String, theme: &Theme) {
        let mut prompt = Prompt::new(title, purpose, text, theme);
        if let Some(unsent) = self.unsent.take_if(|unsent| unsent.occasion == prompt.occasion()) {
            prompt.start_from(&unsent.text, theme);
        }
        self.open(Overlay::Prompt(prompt));
    }

    /// For a prompt that closes without its text being saved.
    pub fn abandon(&mut self, prompt: &Prompt) {
        if let Some(text) = prompt.text_worth_keeping() {
            self.unsent = Some(Unsent { occasion: prompt.occasion(), text });
        }
    }

    pub fn settle(&mut self, screen: Size) {
        match &mut self.open {
            Some(Overlay::Picker(picker)) => picker.settle(screen),
            Some(Overlay::Dialog(dialog)) => dialog.settle(screen),
            Some(Overlay::Search(_) | Overlay::Prompt(_)) | None => {}
        }
    }
}
