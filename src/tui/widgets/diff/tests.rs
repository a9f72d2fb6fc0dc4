//! The diff pane by itself: two texts in, lines of a screen out.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::model::text::is_unsafe;
use crate::tui::theme::Theme;
use crate::tui::widgets::diff::compare::FileDiff;
use crate::tui::widgets::diff::pane::DiffPane;
use crate::tui::widgets::diff::rows::{LineSpan, RowKind, Section};
use crate::tui::widgets::diff::syntax::{Grammars, Role};
use crate::tui::widgets::diff::text::Side;
use crate::tui::widgets::pattern::Pattern;
use crate::tui::widgets::spans::span;

fn pane_of(files: &[(&str, &str, &str)]) -> DiffPane {
    let mut pane = DiffPane::default();
    pane.change(|sections| {
        for &(path, old, new) in files {
            let diff = Some(Arc::new(FileDiff::new(old.into(), new.into())));
            sections.push(Section { diff, ..Section::new(path.into(), false) });
        }
    });
    pane
}

/// Without the scrollbar's column, and without empty lines.
fn screen(pane: &mut DiffPane, width: u16, height: u16) -> Vec<String> {
    let area = Rect::new(0, 0, width, height);
    let mut buffer = Buffer::empty(area);
    pane.settle(area);
    pane.draw(|file, _| vec![span(&pane.sections[file].path, Style::new())], false, &Theme::default(), &mut buffer);
    let mut lines = Vec::new();
    for y in 0..height {
        let mut line = String::new();
        while line.width() + 1 < width.into() {
            line += buffer[(line.width() as u16, y)].symbol();
        }
        lines.push(line.trim_end().to_owned());
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn shown(old: &str, new: &str, width: u16) -> Vec<String> {
    screen(&mut pane_of(&[("file", old, new)]), width, 40).split_off(1)
}

fn changed_words(old: &str, new: &str) -> [Vec<String>; 2] {
    let diff = FileDiff::new(old.into(), new.into());
    Side::BOTH.map(|side| {
        let text = diff.texts[side].content();
        diff.words_in(side, 0..text.len()).iter().map(|word| text[word.clone()].to_owned()).collect()
    })
}

fn numbered(lines: usize) -> String {
    (1..=lines).map(|number| format!("line {number}\n")).collect()
}

#[test]
fn only_the_words_of_an_edited_line_are_marked() {
    assert_eq!(
        changed_words("let total = sum(a);\n", "log();\nlet total = net_sum(a, b);\n"),
        [vec!["sum"], vec!["net_sum", ", b"]]
    );
    assert_eq!(changed_words("価格は百円です\n", "価格は千円です\n"), [["百"], ["千"]]);
    assert_eq!(changed_words("return cached;\n", "throw new Error(reason)\n"), [[""; 0], [""; 0]]);
}

#[test]
fn an_edited_line_stands_beside_what_it_became() {
    let lines = shown("keep\nlet a = 1;\n", "keep\nlog();\nlet a = 2;\n", 121);
    let sides: Vec<Vec<&str>> = lines.iter().map(|line| line.split('│').map(str::trim).collect()).collect();
    assert_eq!(sides, [["1   keep", "1   keep"], ["", "2 + log();"], ["2 - let a = 1;", "3 + let a = 2;"]]);
}

#[test]
fn changes_that_have_no_letters_show() {
    assert_eq!(shown("a\n", "a\r\n", 40), ["   1 - a", "   1 + a^M"]);
    assert_eq!(shown("a\r\n", "b\r\n", 40), ["   1 - a", "   1 + b"]);
    assert_eq!(shown("a\n", "a", 40), ["   1 - a", "   1 + a", "     \\ no newline at the end"]);
    assert_eq!(shown("\ta\n", "  a \n", 40), ["   1 - →   a", "   1 + ··a·"]);
}

#[test]
fn what_a_terminal_would_obey_or_hide_is_spelled_out() {
    let lines = shown("", "\x1b[2J\u{202e}x\u{200b}y\u{200d}\rz\n👩‍👩‍👧 é\n", 60);
    assert_eq!(lines, ["   1 + ^[[2J<U+202E>x<U+200B>y<U+200D>^Mz", "   2 + 👩‍👩‍👧 é"]);
}

#[test]
fn context_grows_by_the_gap_or_by_the_file() {
    let old = numbered(100);
    let mut pane = pane_of(&[("file", &old, &old.replace("line 50\n", "line fifty\n"))]);
    let lines = screen(&mut pane, 40, 200);
    assert_eq!((lines.len(), lines[1].trim(), lines[10].trim()), (11, "⋯ 46 lines", "⋯ 47 lines"));
    pane.step(1);
    pane.open_gap();
    assert_eq!(pane.current().unwrap().kind, RowKind::Gap { first: 15, count: 16 });
    pane.step_by_change(1);
    assert_eq!(pane.widen_context(isize::MAX), None);
    assert_eq!(pane.selected_lines(), Some(LineSpan { side: Side::Old, lines: 49..50 }));
    assert_eq!(screen(&mut pane, 40, 200).last().unwrap(), " 100   line 100");
}

#[test]
fn a_minified_line_has_a_stop_at_each_change_and_match() {
    let old: String = (0..20_000).map(|number| format!("f({number});")).collect();
    let new = old.replace("f(9000)", "f(nine)").replace("f(15000)", "f(fifteen)");
    let mut pane = pane_of(&[("app.min.js", &old, &new)]);
    screen(&mut pane, 60, 20);
    for word in ["f(9000)", "f(15000)"] {
        assert!(pane.step_by_change(1));
        assert!(screen(&mut pane, 60, 20).concat().contains(word));
    }
    pane.step_by_change(-1);
    assert!(screen(&mut pane, 60, 20).concat().contains("f(9000)"));
    pane.set_pattern(Pattern::new("fifteen"));
    pane.step_by_match(1);
    assert!(screen(&mut pane, 60, 20).concat().contains("f(fifteen)"));
}

#[test]
fn a_search_counts_round_through_files_also_where_it_has_stopped_counting() {
    let mut pane = pane_of(&[("one", "", &numbered(3_000)), ("two", "Line 1\n", "")]);
    screen(&mut pane, 60, 20);
    let mut step = |pattern, by| {
        pane.set_pattern(Pattern::new(pattern));
        pane.step_by_match(by);
        let tally = pane.match_tally();
        (pane.current().unwrap().file, pane.selected_lines().unwrap().lines.end, tally.count, tally.has_more)
    };
    assert_eq!(step("line 1", -1), (1, 1, 1_000, true));
    assert_eq!(step("line 1", -1), (0, 1_999, 1_000, true));
    assert_eq!(step("line 1", 0), (0, 1_999, 1_000, true));
    assert_eq!(step("line 1", 1), (1, 1, 1_000, true));
    assert_eq!(step("line 1", 1), (0, 1, 1_000, true));
    assert_eq!(step("Line", 0), (1, 1, 1, false));
}

#[test]
fn only_rows_on_screen_are_wrapped() {
    let mut pane = pane_of(&[("file", "", &numbered(20_000))]);
    screen(&mut pane, 60, 20);
    pane.go_to_end();
    assert_eq!(screen(&mut pane, 60, 20).last().unwrap(), " 20000 + line 20000");
    assert!(pane.shapes.len() < 50, "{}", pane.shapes.len());
}

#[test]
fn colour_is_asked_for_once_and_only_for_files_on_screen() {
    let code = "/* a\nb */\nfn main() { let n = 1; \"text\"; }\n";
    let mut pane = pane_of(&[("main.rs", "", code), ("far.toml", "", "a = \"b\"\n")]);
    screen(&mut pane, 60, 4);
    let job = pane.colours_wanted().unwrap();
    assert_eq!(job.files.len(), 1);
    assert!(pane.colours_wanted().is_none());
    let grammars = Grammars::load();
    grammars.colour(job, |coloured| pane.take_colours(coloured));
    let roles = ["b */", "fn", "main", "1", "text", "n ="]
        .map(|word| pane.sections[0].colours.new.role_at(code.find(word).unwrap()));
    assert_eq!(roles, [Role::Comment, Role::Keyword, Role::Function, Role::Constant, Role::String, Role::Plain]);

    pane.go_to_file(1);
    screen(&mut pane, 60, 4);
    let abandoned = pane.colours_wanted().unwrap();
    pane.stop_colouring();
    grammars.colour(abandoned, |_| panic!("nobody waits for this"));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn wrapping_loses_no_letter(line in "[a-c日本é ,(\t]{1,120}", width in 16..70_u16) {
        let letters = |text: &str| text.matches(char::is_alphabetic).collect::<String>();
        prop_assert_eq!(letters(&shown("", &format!("{line}\n"), width).concat()), letters(&line));
    }

    #[test]
    fn any_moves_through_any_texts_keep_the_cursor_on_screen(
        texts in prop::array::uniform4("(a|b|日| |\t|\r|\x1b|\u{202e}|\u{301}|\n|\n|same\nsame\nsame\nsame\nsame\n){0,60}"),
        moves in prop::collection::vec((0..11, -1..=1_isize, 20..140_u16, 2..20_u16), 30),
    ) {
        let mut pane = pane_of(&[("one", &texts[0], &texts[1]), ("two", &texts[2], &texts[3])]);
        pane.set_pattern(Pattern::new("a"));
        for (choice, by, width, height) in moves {
            match choice {
                0 => pane.step(by),
                1 => pane.turn_half_pages(by),
                2 => pane.step_by_file(by),
                3 => drop(pane.step_by_change(by)),
                4 => pane.step_by_match(by),
                5 => drop(pane.widen_context(by)),
                6 => pane.open_gap(),
                7 => pane.go_to_end(),
                8 => pane.toggle_range(),
                9 => pane.set_folded(0, by < 0),
                _ => pane.switch_arrangement(),
            }
            prop_assert!(!screen(&mut pane, width, height).concat().contains(is_unsafe));
            prop_assert!(pane.on_screen.contains(&pane.cursor));
        }
    }
}
