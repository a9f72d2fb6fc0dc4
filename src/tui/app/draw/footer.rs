//! The keys that work now, and the message above them.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::action::Action;
use crate::tui::app::{App, offers};
use crate::tui::commands;
use crate::tui::commands::Command;
use crate::tui::keymap::{Key, Keymap};
use crate::tui::state::layout::Layout;
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::Overlay;
use crate::tui::state::overlay::picker::PickerKind;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::Offer;
use crate::tui::theme::Theme;
use crate::tui::widgets::area::inset;
use crate::tui::widgets::page::wrap_within;
use crate::tui::widgets::paint::{clear, put, put_rule};
use crate::tui::widgets::spans::{Spans, cut, gap, span};

const HINT_GAP: usize = 2;
/// More are not read. The help has the rest.
const MAX_HINTS: usize = 10;
const MAX_MESSAGE_ROWS: usize = 4;
/// The digest lists one task for each so many rows of the screen.
const ROWS_PER_DIGEST_TASK: u16 = 12;

struct Hint {
    key: Key,
    word: &'static str,
    /// The lowest come first, and stay longest as the pane narrows.
    rank: u8,
}

impl Hint {
    fn width(&self) -> usize {
        self.key.to_string().chars().count() + 1 + self.word.len() + HINT_GAP
    }
}

fn overlay_hints(overlay: &Overlay) -> Vec<(Key, &'static str)> {
    let cancel = (Key::ESCAPE, "cancel");
    match overlay {
        Overlay::Search(_) => vec![(Key::ENTER, "keep"), (Key::ESCAPE, "clear"), (Key::plain(KeyCode::Down), "next")],
        Overlay::Prompt(prompt) if prompt.input.is_multiline() => {
            let verb = if matches!(prompt.purpose, Purpose::SendBack { .. } | Purpose::SendWorkBack { .. }) {
                "send"
            } else {
                "save"
            };
            vec![(Key::ENTER, verb), cancel, (Key::control('j'), "new line"), (Key::control('o'), "editor")]
        }
        Overlay::Prompt(_) => vec![(Key::ENTER, "confirm"), cancel],
        Overlay::Picker(picker) => match picker.kind {
            PickerKind::Dependencies { was_ticked, .. } => {
                let verb = if was_ticked { "save" } else { "add or remove" };
                vec![(Key::ENTER, verb), (Key::plain(KeyCode::Tab), "tick several"), cancel]
            }
            PickerKind::Plain | PickerKind::Palette { .. } | PickerKind::Projects => {
                vec![(Key::ENTER, "choose"), cancel]
            }
        },
        Overlay::Dialog(dialog) => {
            let mut hints: Vec<_> = dialog.choices.iter().map(|choice| (choice.key, choice.label)).collect();
            // A choice may have two keys.
            hints.dedup_by_key(|(_, label)| *label);
            hints.push((Key::ESCAPE, "close"));
            hints
        }
    }
}

fn ranked_in_order(keys: Vec<(Key, &'static str)>) -> Vec<Hint> {
    keys.into_iter().zip(0..).map(|((key, word), rank)| Hint { key, word, rank }).collect()
}

fn offered(
    commands: impl Iterator<Item = &'static Command>,
    offer: impl Fn(Action) -> Offer,
    keymap: &Keymap,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    for command in commands {
        let Some((rank, usual_word)) = command.footer else { continue };
        let Some(&key) = keymap.keys(command).first() else { continue };
        match offer(command.action) {
            Offer::Available => hints.push(Hint { key, word: usual_word, rank }),
            Offer::Worded(word) => hints.push(Hint { key, word, rank }),
            Offer::NotInFooter | Offer::Refused(_) | Offer::Idle => {}
        }
    }
    hints.sort_by_key(|hint| (Some(hint.key) == keymap.key(Action::Help), hint.rank));
    hints
}

/// Those of the top layer. Whole hints go as the pane narrows, the least needed first.
fn hints(app: &App) -> Vec<Hint> {
    let keymap = &app.shared.preferences.keymap;
    let mut hints = if let Some(overlay) = app.overlays.current() {
        ranked_in_order(overlay_hints(overlay))
    } else if let Some(review) = &app.review {
        offered(
            commands::of_review(),
            |action| match action {
                Action::Show(_) => Offer::NotInFooter,
                _ => review.offer(action, &app.review_scene()).unwrap_or(Offer::Idle),
            },
            keymap,
        )
    } else {
        offered(commands::of(app.browser.view()), |action| offers::offer(action, &app.browser, &app.shared), keymap)
    };
    while hints.len() > MAX_HINTS || hints.iter().map(Hint::width).sum::<usize>() > app.shared.size.width.into() {
        let Some(least_needed) = (0..hints.len()).max_by_key(|&hint| hints[hint].rank) else { break };
        hints.remove(least_needed);
    }
    hints
}

pub fn key_at(app: &App, column: u16) -> Option<Key> {
    let mut end = 0;
    for hint in hints(app) {
        end += hint.width();
        if usize::from(column) < end {
            return Some(hint.key);
        }
    }
    None
}

/// A message comes before a complaint about the search that is being typed, and that before the digest.
fn notice(app: &App) -> Option<(Tone, &str, Vec<Spans>)> {
    if let Some((tone, text)) = app.message.current() {
        return Some((tone, text, Vec::new()));
    }
    if app.overlays.search().is_some()
        && app.review.is_none()
        && let Some(error) = &app.browser.pane().search_error
    {
        return Some((Tone::Info, error, Vec::new()));
    }
    let digest = app.digest.as_ref()?;
    let tasks = digest.tasks.iter().take(usize::from(app.shared.size.height / ROWS_PER_DIGEST_TASK));
    Some((Tone::Info, &digest.sentence, tasks.flatten().cloned().collect()))
}

/// `covered` is the box of the open overlay, which the rule must not cut through.
pub fn draw(app: &App, layout: &Layout, covered: Rect, buffer: &mut Buffer) {
    let theme = &app.shared.preferences.theme;
    let mut line = Vec::new();
    for hint in hints(app) {
        line.extend([span(hint.key.to_string(), theme.accent), gap(1), span(hint.word, theme.muted), gap(HINT_GAP)]);
    }
    put(buffer, inset(layout.footer), 0, line);
    let rule = inset(layout.bottom_rule);
    if let Some((tone, text, below)) = notice(app) {
        draw_notice(tone, &app.shared.data.with_shown_ids(text), below, layout.bottom_rule, theme, buffer);
    } else if !covered.intersects(rule) {
        put_rule(buffer, rule, theme.rule);
    }
}

/// It ends in the rule's row, and pushes the rule up over the view.
fn draw_notice(tone: Tone, text: &str, below: Vec<Spans>, rule: Rect, theme: &Theme, buffer: &mut Buffer) {
    let sign = match tone {
        Tone::Success => span("✓ ", theme.success),
        Tone::Info => span("› ", theme.accent),
        Tone::Warning => span("! ", theme.warning),
        Tone::Error => span("✗ ", theme.error),
    };
    let width = usize::from(inset(rule).width) - 2;
    let mut lines = wrap_within(&vec![span(text, Style::new())], width, MAX_MESSAGE_ROWS);
    lines.extend(below.into_iter().map(|line| cut(line, width)));
    let area = Rect { y: rule.y - lines.len() as u16, height: lines.len() as u16 + 1, ..rule };
    clear(buffer, area, theme);
    put_rule(buffer, inset(area), theme.rule);
    for (row, mut line) in lines.into_iter().enumerate() {
        line.insert(0, if row == 0 { sign.clone() } else { gap(2) });
        put(buffer, inset(area), row + 1, line);
    }
}
