//! The keys that work now, and the message above them.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::app::{App, Tone};
use crate::tui::commands;
use crate::tui::draw::{clear, put};
use crate::tui::keymap::Key;
use crate::tui::layout::{Layout, inset};
use crate::tui::overlay::{Overlay, Purpose};
use crate::tui::pages::wrap_within;
use crate::tui::spans::{gap, span};

const HINT_GAP: usize = 2;
const MAX_MESSAGE_ROWS: usize = 4;

struct Hint {
    key: Key,
    word: &'static str,
    rank: u8,
}

impl Hint {
    fn width(&self) -> usize {
        self.key.to_string().chars().count() + 1 + self.word.len() + HINT_GAP
    }
}

fn overlay_hints(overlay: &Overlay) -> Vec<(Key, &'static str)> {
    let (enter, escape) = (Key::plain(KeyCode::Enter), Key::plain(KeyCode::Esc));
    match overlay {
        Overlay::Search(_) => vec![(enter, "keep"), (escape, "clear"), (Key::plain(KeyCode::Down), "next")],
        Overlay::Prompt(prompt) if prompt.input.is_multiline => {
            vec![
                (enter, if matches!(prompt.purpose, Purpose::SendBack { .. }) { "send" } else { "save" }),
                (escape, "cancel"),
                (Key::control('j'), "new line"),
                (Key::control('o'), "editor"),
            ]
        }
        Overlay::Prompt(_) => vec![(enter, "confirm"), (escape, "cancel")],
        Overlay::Picker(picker) if picker.dependencies.is_some() => {
            vec![
                (enter, if picker.was_ticked { "save" } else { "add or remove" }),
                (Key::plain(KeyCode::Tab), "tick several"),
                (escape, "cancel"),
            ]
        }
        Overlay::Picker(_) => vec![(enter, "choose"), (escape, "cancel")],
        Overlay::Dialog(dialog) => {
            let mut hints: Vec<_> = dialog.choices.iter().map(|choice| (choice.key, choice.label)).collect();
            hints.dedup_by_key(|(_, label)| *label);
            hints.push((escape, "close"));
            hints
        }
    }
}

/// Whole hints go as the pane narrows, the least needed first.
fn hints(app: &App) -> Vec<Hint> {
    let on_top =
        app.overlay.as_ref().map(overlay_hints).or_else(|| app.review.as_ref().map(|review| app.review_keys(review)));
    let mut hints: Vec<Hint> = match on_top {
        Some(keys) => keys.into_iter().zip(0..).map(|((key, word), rank)| Hint { key, word, rank }).collect(),
        None => {
            let usable = commands::of(app.view).filter(|command| {
                command.footer.is_some() && app.obstacle(command.action).is_none() && app.is_timely(command.action)
            });
            let hint = |command: &'static commands::Command| {
                let (rank, word) = command.footer?;
                Some(Hint {
                    key: *app.preferences.keymap.keys(command).first()?,
                    word: app.footer_word(command.action).unwrap_or(word),
                    rank,
                })
            };
            usable.filter_map(hint).collect()
        }
    };
    while hints.iter().map(Hint::width).sum::<usize>() > app.size.width.into() {
        let Some(least) = (0..hints.len()).max_by_key(|&hint| hints[hint].rank) else { break };
        hints.remove(least);
    }
    hints
}

pub fn footer_key_at(app: &App, x: u16) -> Option<Key> {
    let mut end = 0;
    hints(app).into_iter().find_map(|hint| {
        end += hint.width();
        (usize::from(x) < end).then_some(hint.key)
    })
}

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let theme = app.theme();
    let hint =
        |hint: Hint| [span(hint.key.to_string(), theme.accent), gap(1), span(hint.word, theme.muted), gap(HINT_GAP)];
    put(buffer, inset(layout.footer), 0, hints(app).into_iter().flat_map(hint).collect());

    let rule = inset(layout.bottom_rule);
    let is_searching = matches!(app.overlay, Some(Overlay::Search(_)));
    let complaint = app.pane().search_error.as_ref().filter(|_| is_searching).map(|error| (Tone::Info, error));
    let digest = app.read_tracker.digest.as_ref().map(|text| (Tone::Info, text));
    let Some((tone, text)) = app.message.as_ref().map(|message| (message.tone, &message.text)).or(complaint).or(digest)
    else {
        if app.overlay.is_none() || is_searching || !crate::tui::draw::overlay::area(app).intersects(rule) {
            put(buffer, rule, 0, vec![span("─".repeat(rule.width.into()), theme.rule)]);
        }
        return;
    };
    let mark = match tone {
        Tone::Success => span("✓ ", theme.success),
        Tone::Info => span("› ", theme.accent),
        Tone::Warning => span("! ", theme.warning),
        Tone::Error => span("✗ ", theme.error),
    };
    let lines =
        wrap_within(&vec![span(app.with_shown_ids(text), Style::new())], usize::from(rule.width) - 2, MAX_MESSAGE_ROWS);
    let area =
        Rect { y: layout.footer.y - lines.len() as u16 - 1, height: lines.len() as u16 + 1, ..layout.bottom_rule };
    clear(app, buffer, area);
    put(buffer, inset(area), 0, vec![span("─".repeat(rule.width.into()), theme.rule)]);
    for (row, line) in lines.into_iter().enumerate() {
        put(buffer, inset(area), row + 1, [vec![if row == 0 { mark.clone() } else { gap(2) }], line].concat());
    }
}
