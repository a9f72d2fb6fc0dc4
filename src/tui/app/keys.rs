//! Sends each key to the top layer: the open overlay, else the view's commands.

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEventKind};
use ratatui::layout::Size;

use crate::project::Document;
use crate::tui::action::{Action, Motion};
use crate::tui::app::{App, EditJob, Effect, Tone};
use crate::tui::input::Input;
use crate::tui::keymap::Key;
use crate::tui::layout;
use crate::tui::overlay::{Dialog, Overlay, Picker, Prompt, Then};

const ENTER: Key = Key::plain(KeyCode::Enter);

/// The keys that move through a list while letters are being typed.
fn list_step(key: Key) -> Option<isize> {
    match key.code {
        KeyCode::Up => Some(-1),
        KeyCode::Down => Some(1),
        KeyCode::PageUp => Some(-10),
        KeyCode::PageDown => Some(10),
        _ if key == Key::control('p') => Some(-1),
        _ if key == Key::control('n') => Some(1),
        _ => None,
    }
}

fn cancels(key: Key) -> bool {
    key.code == KeyCode::Esc || key == Key::control('c')
}

impl App {
    pub(super) fn on_terminal(&mut self, event: TerminalEvent) {
        match event {
            // Windows reports the release of a key as well.
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key.into()),
            TerminalEvent::Mouse(mouse) => self.on_mouse(mouse),
            TerminalEvent::Paste(text) => self.on_paste(&text),
            TerminalEvent::Resize(width, height) => self.size = Size::new(width, height),
            _ => {}
        }
    }

    /// Each handler gets the overlay, and puts it back if it stays open.
    pub(super) fn on_key(&mut self, key: Key) {
        self.message = None;
        let action = self.preferences.keymap.action(key, self.view);
        match self.overlay.take() {
            overlay if action == Some(Action::Suspend) && !key.modifiers.is_empty() => {
                self.overlay = overlay;
                self.effects.push(Effect::Suspend);
            }
            Some(Overlay::Search(input)) => self.search_key(input, key),
            Some(Overlay::Prompt(prompt)) => self.prompt_key(prompt, key),
            Some(Overlay::Picker(picker)) => self.picker_key(picker, key, action),
            Some(Overlay::Dialog(dialog)) => self.dialog_key(dialog, key, action),
            None if self.review.is_some() => self.review_key(key),
            None => action.into_iter().for_each(|action| self.run(action)),
        }
    }

    /// Outside a text field a paste is dropped, so that its letters never run as commands.
    fn on_paste(&mut self, text: &str) {
        let mut overlay = self.overlay.take();
        match &mut overlay {
            Some(Overlay::Search(input)) => {
                input.paste(text);
                self.set_search(input.text());
            }
            Some(Overlay::Prompt(prompt)) => prompt.input.paste(text),
            Some(Overlay::Picker(picker)) => {
                picker.input.iter_mut().for_each(|input| input.paste(text));
                self.refilter(picker);
            }
            _ => self.say(
                Tone::Info,
                format!("Nothing to paste into; {} opens the search", self.preferences.keymap.hint(Action::Search)),
            ),
        }
        self.overlay = overlay;
    }

    fn search_key(&mut self, mut input: Input, key: Key) {
        match list_step(key) {
            _ if cancels(key) => {
                self.set_search(String::new());
                let pane = self.pane_mut();
                return pane.before_search.into_iter().for_each(|key| _ = pane.list.select_key(key));
            }
            _ if key == ENTER => return,
            Some(by) => {
                self.refinement.has_chosen = true;
                self.step_through_matches(by);
            }
            None => {
                input.key(key);
                self.set_search(input.text());
            }
        }
        self.overlay = Some(Overlay::Search(input));
    }

    fn prompt_key(&mut self, mut prompt: Prompt, key: Key) {
        match key {
            _ if cancels(key) => return self.abandon(&prompt),
            ENTER => return self.submit(prompt),
            _ if key == Key::control('o') => {
                self.effects.push(Effect::Edit(EditJob::Document(Document::Scratch(prompt.input.text()), None)))
            }
            _ => {
                prompt.error = None;
                prompt.input.key(key);
            }
        }
        self.overlay = Some(Overlay::Prompt(prompt));
    }

    fn picker_key(&mut self, mut picker: Picker, key: Key, action: Option<Action>) {
        let hotkey = picker.items.iter().position(|item| item.hotkey.is_some_and(|letter| Key::letter(letter) == key));
        let is_tick = key.code == KeyCode::Tab || (key == Key::letter(' ') && picker.pattern().is_empty());
        match (list_step(key), &mut picker.input, action) {
            _ if cancels(key) => return,
            _ if key == ENTER => return self.choose(picker),
            _ if is_tick && picker.dependencies.is_some() => picker.tick(),
            (Some(by), ..) => picker.step(by),
            (_, Some(input), _) => {
                input.key(key);
                self.refilter(&mut picker);
            }
            _ if hotkey.is_some() => return self.choose(Picker { cursor: hotkey.unwrap_or(0), ..picker }),
            (.., Some(Action::Move(Motion::Vertical(by)))) => picker.step(by),
            (.., Some(Action::Quit)) => return,
            _ => {}
        }
        self.overlay = Some(Overlay::Picker(picker));
    }

    fn dialog_key(&mut self, mut dialog: Dialog, key: Key, action: Option<Action>) {
        if let Some(choice) = dialog.choices.iter().position(|choice| choice.key == key) {
            return self.then(dialog.choices.swap_remove(choice).then);
        }
        let page = layout::dialog_inner(dialog.area(self.size)).height.saturating_sub(1).max(1) as isize;
        let by = match action {
            _ if cancels(key) => return self.then(dialog.on_close),
            Some(Action::Quit | Action::Back | Action::Help) => return self.then(dialog.on_close),
            Some(Action::Open) if dialog.choices.is_empty() => return,
            Some(Action::Move(Motion::Vertical(by))) => by,
            Some(Action::Move(Motion::Page(by)) | Action::ScrollDetail(by)) => by * page,
            Some(Action::Move(Motion::Top)) => isize::MIN,
            Some(Action::Move(Motion::Bottom)) => isize::MAX,
            Some(Action::Mark) => page,
            _ => 0,
        };
        dialog.scroll = dialog.scroll.saturating_add_signed(by);
        self.overlay = Some(Overlay::Dialog(dialog));
    }

    pub(super) fn choose(&mut self, picker: Picker) {
        match picker.current() {
            _ if picker.dependencies.is_some() => self.save_dependencies(picker),
            Some(item) => self.then(item.then.clone()),
            None => self.overlay = Some(Overlay::Picker(picker)),
        }
    }

    pub(super) fn then(&mut self, then: Then) {
        match then {
            Then::Nothing => {}
            Then::Perform(request) => self.perform(request),
            Then::Answer(request, masking) => self.answer_about_secrets(request, masking),
            Then::BackToPrompt => self.back_to_prompt(),
            Then::Run(action) => self.run(action),
            Then::Go(target) => self.go(&target),
            Then::ReadAll => self.read_all(),
            Then::ToggleTerm(term) => self.toggle_term(&term),
            Then::Sort(sort) => {
                self.backlog.sort = sort;
                self.restale();
            }
            Then::Switch(root) => self.effects.push(Effect::Switch(root)),
            Then::Theme(name) => self.set_theme(name),
            Then::Edit(document, line) => self.effects.push(Effect::Edit(EditJob::Document(document, line))),
            Then::ResolveInEditor(draft) => self.effects.push(Effect::Edit(EditJob::Conflict(draft))),
            Then::LeaveDraft(draft) => self.effects.push(Effect::LeaveDraft(draft)),
        }
    }
}
