//! The dialogs about secrets: before a change that seems to hold one is stored, and after a purge.

use crossterm::event::KeyCode;
use ratatui::style::Style;

use crate::error::Error;
use crate::project::{Masking, Request};
use crate::tui::app::{App, Pending};
use crate::tui::keymap::Key;
use crate::tui::overlay::{Dialog, Overlay, Prompt, Then};
use crate::tui::pages::Page;
use crate::tui::spans::span;

/// A line that starts with `- ` wraps under its own text.
fn with_bullets(text: &str) -> Page {
    let mut page = Page::default();
    for line in text.lines() {
        match line.strip_prefix("- ") {
            Some(item) => page.hanging(vec![span("• ", Style::new())], vec![span(item, Style::new())]),
            None => page.line(vec![span(line, Style::new())]),
        }
    }
    page
}

impl App {
    /// The files that still hold the text are too many for the message line, and too important to fade.
    pub(super) fn list_what_a_purge_left(&mut self, warnings: Vec<String>) {
        let page = with_bullets(&format!("- {}", warnings.join("\n- ")));
        self.overlay = Some(Overlay::Dialog(Dialog::new("Purged; check these", page)));
    }

    pub(super) fn ask_about_secrets(&mut self, request: Request, found: &Error, prompt: Option<Prompt>) {
        let on_close = match &request {
            Request::SaveDraft { draft, .. } => Then::LeaveDraft(draft.clone()),
            _ => Then::BackToPrompt,
        };
        let text = format!("{}\n\nSaved as written, it goes to agents and into git.", found.cause);
        let dialog = Dialog::new("Mask it?", with_bullets(&text))
            .choice(Key::plain(KeyCode::Enter), "mask", Then::Answer(request.clone(), Masking::Mask))
            .choice(Key::letter('w'), "save as written", Then::Answer(request, Masking::Keep));
        self.interrupted = prompt;
        self.overlay = Some(Overlay::Dialog(Dialog { on_close, ..dialog }));
    }

    pub(super) fn answer_about_secrets(&mut self, request: Request, masking: Masking) {
        if self.is_saving() {
            self.back_to_prompt();
            return self.perform_with(request, masking);
        }
        self.perform_with(request, masking);
        self.pending = Some(Pending { prompt: self.interrupted.take() });
    }

    pub(super) fn back_to_prompt(&mut self) {
        self.overlay = self.interrupted.take().map(Overlay::Prompt);
    }
}
