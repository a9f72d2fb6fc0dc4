//! "Which is true?": two statements side by side, with the words that disagree picked out.

use ratatui::style::{Modifier, Style};

use crate::model::memory::Memory;
use crate::model::memory::dispute::{Dispute, Side};
use crate::model::text::one_line;
use crate::project::Document;
use crate::tui::action::Action;
use crate::tui::keymap::Key;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::scene::Scene;
use crate::tui::views::inbox::columns::{origin, side_by_side};
use crate::tui::views::memory;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::span;

/// `loss` says what keeping only one would drop.
pub fn page(dispute: &Dispute, loss: Option<&str>, width: usize, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let Some([older, newer]) = dispute.open_in(scene.data.memories()) else { return Page::default() };
    let [old_side, new_side] = &dispute.disagreement.sides;
    let left = column(older, old_side, "Older", Action::Revert, scene);
    let right = column(newer, new_side, "Newer", Action::Approve, scene);
    let mut page = side_by_side(&left, &right, width, scene);
    page.space();
    let both = scene.key(Action::Archive);
    page.text(&format!("Keeping one archives the other. {both} says that both are true."), theme.muted);
    if let Some(loss) = loss {
        page.text(&format!("{loss}; {} edits it instead.", scene.key(Action::Edit)), theme.warning);
    }
    for (memory, side) in [(older, old_side), (newer, new_side)] {
        if memory.summary != side.statement {
            page.heading(&format!("All of {}", scene.data.shown_id(&memory.id)), theme);
            page.append(memory::detail::text_page(memory, scene));
        }
    }
    page
}

fn column(memory: &Memory, side: &Side, age: &str, keeping: Action, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let mut page = Page::default();
    page.line(vec![span(age, theme.heading), span(format!(" · {} keeps it", scene.key(keeping)), theme.muted)]);
    page.line(origin(memory, scene));
    if let Some(title) = &memory.title {
        page.line(vec![span(one_line(title), theme.muted)]);
    }
    // Neither is known to be right, so they have one colour.
    let picked_out = theme.warning.add_modifier(Modifier::BOLD | Modifier::UNDERLINED);
    let mut statement = Vec::new();
    let mut shown = 0;
    for range in &side.words {
        let (Some(before), Some(word)) = (side.statement.get(shown..range.start), side.statement.get(range.clone()))
        else {
            continue;
        };
        statement.extend([span(unwrapped(before), Style::new()), span(word, picked_out)]);
        shown = range.end;
    }
    statement.push(span(unwrapped(&side.statement[shown..]), Style::new()));
    page.line(statement);
    page
}

fn unwrapped(text: &str) -> String {
    text.replace(['\r', '\n', '\t'], " ")
}

pub fn which_to_edit(dispute: &Dispute, scene: &Scene<'_>) -> Dialog {
    let [older, newer] = &dispute.memories;
    let [old_side, new_side] = &dispute.disagreement.sides;
    let mut page = Page::default();
    page.text(&format!("Older, {}: {}", scene.data.shown_id(older), old_side.quoted()), Style::new());
    page.space();
    page.text(&format!("Newer, {}: {}", scene.data.shown_id(newer), new_side.quoted()), Style::new());
    Dialog::new("Edit which?", page)
        .choice(Key::letter('o'), "older", Then::Edit(Document::Memory(older.clone()), None))
        .choice(Key::letter('n'), "newer", Then::Edit(Document::Memory(newer.clone()), None))
}
