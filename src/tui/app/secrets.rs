//! Asking what to do with a change that seems to hold a secret, before any of it is stored.

use crossterm::event::KeyCode;
use ratatui::style::Style;

use super::{App, Pending};
use crate::{
    error::Error,
    project::{Masking, Request},
    tui::{
        keymap::Key,
        overlay::{Dialog, Overlay, Prompt, Then},
        pages::Page,
    },
};

impl App {
    pub(super) fn ask_about_secrets(&mut self, request: Request, found: &Error, prompt: Option<Prompt>) {
        let on_close = match &request {
            Request::SaveDraft { draft, .. } => Then::LeaveDraft(draft.clone()),
            _ => Then::BackToPrompt,
        };
        let text = format!("{}\n\nAgents read what is kept, and git shares it.", found.cause);
        let dialog = Dialog::new("Mask it?", Page::of(&text, Style::new()))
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
