//! Sends each key, paste and click to the top layer: the open overlay, else the review, else the view.

use crossterm::event::{Event as TerminalEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Size};

use crate::project::{Document, Masking};
use crate::tui::action::Action;
use crate::tui::app::draw::{footer, header};
use crate::tui::app::{App, menus};
use crate::tui::keymap::Key;
use crate::tui::state::event::{EditJob, Effect};
use crate::tui::state::layout::Layout;
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::Overlay;
use crate::tui::state::overlay::picker::{Picked, Picker};
use crate::tui::state::overlay::prompt::Prompt;
use crate::tui::widgets::input::Input;

const WHEEL_LINES: isize = 3;
const OPEN_IN_EDITOR: Key = Key::control('o');

impl App {
    pub(super) fn on_terminal(&mut self, event: TerminalEvent) {
        match event {
            // Windows reports the release of a key as well.
            TerminalEvent::Key(key) if key.kind == KeyEventKind::Release => {}
            TerminalEvent::Key(key) => self.on_key(key.into()),
            TerminalEvent::Mouse(mouse) => self.on_mouse(mouse),
            TerminalEvent::Paste(text) => self.on_paste(&text),
            TerminalEvent::Resize(width, height) => self.shared.size = Size::new(width, height),
            TerminalEvent::FocusGained | TerminalEvent::FocusLost => {}
        }
    }

    fn on_key(&mut self, key: Key) {
        self.message.clear();
        let keymap = &self.shared.preferences.keymap;
        let is_typing = match self.overlays.current() {
            Some(Overlay::Search(_) | Overlay::Prompt(_)) => true,
            Some(Overlay::Picker(picker)) => picker.input.is_some(),
            Some(Overlay::Dialog(_)) | None => false,
        };
        let key = if is_typing { key } else { keymap.as_command(key) };
        let action =
            if self.review.is_some() { keymap.action_in_review(key) } else { keymap.action(key, self.browser.view()) };
        // It works in any layer, unless it is bound to a letter that may be typed.
        if action == Some(Action::Suspend) && !key.modifiers.is_empty() {
            self.effects.push(Effect::Suspend);
            return;
        }
        // Each handler gets the overlay, and opens it again if it is to stay.
        match self.overlays.close() {
            Some(Overlay::Search(input)) => self.search_key(input, key),
            Some(Overlay::Prompt(prompt)) => self.prompt_key(prompt, key),
            Some(Overlay::Picker(mut picker)) => {
                let picked = picker.key(key, action);
                self.on_picked(picker, picked);
            }
            Some(Overlay::Dialog(mut dialog)) => match dialog.key(key, action, self.shared.size) {
                Some(then) => self.then(then),
                None => self.overlays.open(Overlay::Dialog(dialog)),
            },
            None => match action {
                Some(action) if self.review.is_some() => self.run_in_review(action),
                Some(action) => self.run(action),
                None => {}
            },
        }
    }

    fn set_search(&mut self, text: String) {
        match &mut self.review {
            Some(review) => review.set_search(text),
            None => self.browser.set_search(text, &self.shared),
        }
    }

    fn search_key(&mut self, mut input: Input, key: Key) {
        if key.cancels() {
            match &mut self.review {
                Some(review) => review.set_search(String::new()),
                None => self.browser.cancel_search(&self.shared),
            }
            return;
        }
        if key == Key::ENTER {
            return;
        }
        if let Some(by) = key.list_step() {
            match &mut self.review {
                Some(review) => review.step_by_match(by),
                None => self.browser.step_through_matches(by),
            }
        } else {
            input.key(key);
            self.set_search(input.text());
        }
        self.overlays.open(Overlay::Search(input));
    }

    fn prompt_key(&mut self, mut prompt: Prompt, key: Key) {
        if key.cancels() {
            self.overlays.abandon(&prompt);
            return;
        }
        if key == Key::ENTER {
            match prompt.request(self.scene().at(&self.site).data) {
                Ok(_) if self.saving.is_busy() => {
                    prompt.error = Some("the last change is still being saved".to_owned())
                }
                Ok(request) => {
                    self.effects.push(self.saving.begin(request, Masking::Ask, Some(prompt)));
                    return;
                }
                Err(error) => prompt.error = Some(error.to_string()),
            }
        } else if key == OPEN_IN_EDITOR {
            self.effects.push(Effect::Edit(EditJob::Document(Document::Scratch(prompt.input.text()), None)));
        } else {
            prompt.error = None;
            prompt.input.key(key);
        }
        self.overlays.open(Overlay::Prompt(prompt));
    }

    fn on_picked(&mut self, mut picker: Picker, picked: Picked) {
        match picked {
            Picked::Nothing => self.overlays.open(Overlay::Picker(picker)),
            Picked::Typed => {
                menus::refilter(&mut picker, &self.shared.data, &self.shared.preferences.theme);
                self.overlays.open(Overlay::Picker(picker));
            }
            Picked::Done(then) => self.then(*then),
        }
    }

    /// Outside a text field a paste is dropped, so that its letters never run as commands.
    fn on_paste(&mut self, text: &str) {
        match self.overlays.current_mut() {
            Some(Overlay::Search(input)) => {
                input.paste(text);
                let typed = input.text();
                self.set_search(typed);
            }
            Some(Overlay::Prompt(prompt)) => prompt.input.paste(text),
            Some(Overlay::Picker(picker)) => {
                if let Some(input) = &mut picker.input {
                    input.paste(text);
                }
                menus::refilter(picker, &self.shared.data, &self.shared.preferences.theme);
            }
            Some(Overlay::Dialog(_)) | None => {
                let key = self.shared.preferences.keymap.hint(Action::Search);
                self.say(Tone::Info, format!("Nothing to paste into; {key} opens the search"));
            }
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => self.click(at),
            MouseEventKind::ScrollUp => self.wheel(at, -1),
            MouseEventKind::ScrollDown => self.wheel(at, 1),
            _ => {}
        }
    }

    fn wheel(&mut self, at: Position, by: isize) {
        match self.overlays.current_mut() {
            Some(Overlay::Dialog(dialog)) => dialog.scroll_by(by * WHEEL_LINES),
            Some(Overlay::Picker(picker)) => picker.step(by),
            Some(Overlay::Prompt(_)) => {}
            Some(Overlay::Search(_)) | None => {
                if let Some(review) = &mut self.review {
                    review.wheel(at, by);
                } else if self.layout().detail.contains(at) {
                    self.browser.detail.scroll_by(by * WHEEL_LINES);
                } else {
                    self.browser.step(by);
                }
            }
        }
    }

    fn click(&mut self, at: Position) {
        let layout = self.layout();
        self.message.clear();
        if layout.footer.contains(at)
            && let Some(key) = footer::key_at(self, at.x)
        {
            self.on_key(key);
            return;
        }
        match self.overlays.close() {
            Some(Overlay::Picker(mut picker)) => {
                let picked = picker.click(at, self.shared.size);
                self.on_picked(picker, picked);
            }
            Some(Overlay::Dialog(dialog)) if !dialog.area(self.shared.size).contains(at) => self.then(dialog.on_close),
            // A stray click must not cost typed text.
            Some(kept @ (Overlay::Prompt(_) | Overlay::Dialog(_))) => self.overlays.open(kept),
            Some(Overlay::Search(_)) | None => self.click_view(at, &layout),
        }
    }

    fn click_view(&mut self, at: Position, layout: &Layout) {
        if layout.tabs.contains(at) {
            self.close_review();
            if let Some(view) = header::view_at(&self.browser, &self.shared, at.x) {
                self.run(Action::Show(view));
            }
        } else if layout.sessions.contains(at) {
            self.run(Action::News);
        } else if let Some(review) = &mut self.review {
            let response = review.click(at);
            self.respond(response);
        } else if layout.banner.contains(at) {
            self.run(Action::Problems);
        } else if layout.search.contains(at) {
            self.run(Action::Search);
        } else if let Some(target) = self.browser.click(at, layout) {
            self.turn_to(self.shown_task().0);
            self.go(&target);
        }
    }
}
