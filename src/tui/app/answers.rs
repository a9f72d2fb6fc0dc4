//! Taking in what was asked in the background, and the switcher between projects.

use crate::tui::app::{Answer, App, Effect, Neighbour, Question};
use crate::tui::input::Input;
use crate::tui::overlay::{Item, Overlay, Picker, Then};

const SWITCHER: &str = "Projects";

impl App {
    pub(super) fn on_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Code(task, code) => self.detail.code = Some((task, code)),
            Answer::Stats(figures) => self.stats.figures = Some(figures),
            Answer::Projects(projects) => return self.fill_switcher(&projects),
        }
        self.detail.invalidate();
    }

    pub(super) fn open_switcher(&mut self) {
        let input = Input::line("", "a project, a branch or a folder", self.theme());
        self.overlay = Some(Overlay::Picker(Picker::new(SWITCHER, Some(input), Vec::new())));
        self.effects.push(Effect::Ask(Question::Projects));
    }

    /// The first is the open one, so the cursor starts on the second.
    fn fill_switcher(&mut self, projects: &[Neighbour]) {
        let theme = self.preferences.theme;
        let Some(Overlay::Picker(picker)) = self.overlay.as_mut() else { return };
        if picker.title != SWITCHER {
            return;
        }
        let item = |(position, project): (usize, &Neighbour)| {
            let (glyph, note) = match project.waiting {
                None => (("·", theme.muted), "…".to_owned()),
                Some((0, _)) => (("·", theme.muted), "nothing waits".to_owned()),
                Some((items, false)) => (("●", theme.accent), format!("{items} in inbox")),
                Some((items, true)) => (("●", theme.warning), format!("agent held, {items} in inbox")),
            };
            let then = if position == 0 { Then::Nothing } else { Then::Switch(project.root.clone()) };
            let item = Item::new(format!("{}  {}", project.label, project.place), then).note(note);
            Item { glyph: Some(glyph), is_ticked: position == 0, ..item }
        };
        let cursor = if picker.items.is_empty() && picker.pattern().is_empty() { 1 } else { picker.cursor };
        picker.items = projects.iter().enumerate().map(item).collect();
        picker.refilter();
        picker.step(cursor as isize);
    }
}
