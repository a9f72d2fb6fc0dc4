//! A search that is refined by meaning, with the test in the model's place.

use crate::model::memory::vector::key_of;
use crate::project::{Meaning, Obstacle};
use crate::tui::state::event::Event;
use crate::tui::tests::Dashboard;

impl Dashboard {
    /// By words, this finds mem-0010 and mem-0009.
    fn searching_for_argon2() -> Self {
        let mut dashboard = Self::demo(140, 40);
        dashboard.press("3 /").write("argon2").is_on("mem-0010").shows("2 matches");
        assert_eq!(dashboard.interpreting.last().unwrap(), "argon2");
        dashboard
    }

    /// The words mean mem-0020, and neither of those that hold them.
    fn interpret(&mut self, words: &str) -> &mut Self {
        let near = [("20", 0.9), ("9", 0.0), ("10", 0.0)].map(|(id, near)| (key_of(&self.memory(id)), near));
        self.send(Event::Interpreted { words: words.to_owned(), meaning: Meaning::Known(near.into()) });
        self
    }
}

#[test]
fn words_answer_at_once_and_only_the_latest_meaning_refines_them() {
    let mut dashboard = Dashboard::searching_for_argon2();
    dashboard.interpret("argon").shows("2 matches").interpret("argon2").shows("3 matches").is_on("mem-0020");
    dashboard.write("id").lacks("Never reveal");
}

#[test]
fn the_cursor_stays_on_what_was_chosen() {
    for (keys, chosen) in [("down", "mem-0009"), ("down up", "mem-0010"), ("enter", "mem-0010")] {
        Dashboard::searching_for_argon2().press(keys).interpret("argon2").shows("3 matches").is_on(chosen);
    }
}

#[test]
fn the_search_line_says_when_words_alone_serve() {
    const WORDS_ONLY: &str = "words only";
    let mut dashboard = Dashboard::searching_for_argon2();
    let meaning = Meaning::Unavailable(Obstacle { cause: "no model", remedy: "" });
    dashboard.lacks(WORDS_ONLY).send(Event::Interpreted { words: "argon2".to_owned(), meaning });
    dashboard.shows("2 matches, words only: no model");
    dashboard.write(&" hash".repeat(7)).shows(WORDS_ONLY).lacks("no model");
    dashboard.press("enter 1 /").write("login").lacks(WORDS_ONLY);
}
