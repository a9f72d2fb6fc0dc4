//! Odd sizes, odd text and random keys.

use crossterm::event::{Event, MouseButton, MouseEventKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::model::text::is_unsafe;
use crate::project::{Direction, Request};
use crate::testing::Sandbox;
use crate::tui::commands;
use crate::tui::keymap::Key;
use crate::tui::tests::Dashboard;

const BACKLOG: &str = r#"tasks:
- {id: TASK-001, title: "日本語のタイトルがとても長いので画面の端で切れてしまいます 👩‍👩‍👧 🎉", status: odd}
- {id: TASK-002, title: "Plain title that is also long enough to be cut at the edge of a narrow pane", status: odd}
- {id: "TASK-\e[31m", title: "\e]0;owned\a\e[2J\u202e", status: "\e[1m", priority: "\e[5m", tags: ["\e[7m"], depends_on: [1, "\e[0m"]}
"#;
const MEMORY: &str = r#"{"id":"mem-\u001b[1m","summary":"**\u001b[2J:** 日本語 `\u009b31m` [\u0007](\u001b)\n\n|a|b|\n|-|-|\n|\u001b|🎉|","tags":["\u001b"],"links":["\u001b[H"]}"#;
const AUDIT: &str = r#"{"agent":"\u001b[1m","tool":"\u001b[2J","task":"\u001b","args":{"\u001b":"\u0007"}}"#;

fn odd_project(width: u16, height: u16) -> Dashboard {
    Dashboard::open(
        Sandbox::new(&[("task-backlog.yaml", BACKLOG), ("memory.jsonl", MEMORY), ("audit.jsonl", AUDIT)]),
        width,
        height,
    )
}

#[test]
fn every_width_draws_and_no_control_character_gets_through() {
    for keys in [
        "G", "v", "2", "2 v", "3", "3 ]", "4", "s", "d", ":", "?", "!", "f", "r", "3 t", "3 @", "3 / a", "enter", "5",
        "6", "6 G", "W", "[",
    ] {
        let mut dashboard = odd_project(80, 30);
        dashboard.press(keys);
        for (width, height) in (1..=120).map(|width| (width, 24)).chain([(10, 3), (0, 0), (30, 8), (200, 9)]) {
            let screen = dashboard.terminal(Event::Resize(width, height)).screen();
            assert!(!screen.contains(|character| character != '\n' && is_unsafe(character)), "{keys}: {screen:?}");
        }
    }
}

#[test]
fn wide_characters_keep_columns_aligned() {
    for width in 56..=100 {
        let mut dashboard = odd_project(width, 14);
        let screen = dashboard.screen();
        let ends: Vec<usize> =
            screen.lines().filter(|line| line.ends_with("odd")).map(unicode_width::UnicodeWidthStr::width).collect();
        assert_eq!(ends, [usize::from(width) - 1; 2], "{screen}");
    }
}

#[derive(Clone, Debug)]
enum Input {
    Key(Key),
    Click(u16, u16),
    Resize(u16, u16),
}

fn input() -> impl Strategy<Value = Input> {
    let keys: Vec<Key> =
        commands::all().flat_map(|command| command.keys.split_whitespace()).filter_map(Key::parse).collect();
    prop_oneof![
        20 => prop::sample::select(keys).prop_map(Input::Key),
        5 => prop::sample::select(vec!["enter", "esc"]).prop_map(|name| Input::Key(Key::parse(name).unwrap())),
        3 => (0..150_u16, 0..45_u16).prop_map(|(x, y)| Input::Click(x, y)),
        1 => (20..150_u16, 5..45_u16).prop_map(|(width, height)| Input::Resize(width, height)),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_random_keys_did_undo_takes_back(inputs in prop::collection::vec(input(), 150)) {
        let mut dashboard = Dashboard::demo(100, 30);
        let before = dashboard.files.content();
        for input in inputs {
            match input {
                Input::Key(key) => dashboard.key(key),
                Input::Click(x, y) => dashboard.mouse(MouseEventKind::Down(MouseButton::Left), x, y),
                Input::Resize(width, height) => dashboard.terminal(Event::Resize(width, height)),
            }
            .buffer();
        }
        let undo = Request::Reverse { direction: Direction::Undo, skip: false };
        while dashboard.files.project().perform(&undo).is_ok() {}
        dashboard.files.assert_content(&before);
    }
}
