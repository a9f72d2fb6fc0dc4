//! What queries find and mark, and what they do not.

mod as_written;
mod languages;

use std::ops::Range;

use proptest::prelude::*;

use crate::search::{Document, Highlighter, Hit, WordIndex, fuzzy_ranges, fuzzy_rank};

const NOTHING: [usize; 0] = [];

const NOTES: [&str; 8] = [
    "Password hashing uses argon2, because bcrypt truncates long input.",
    "The config loader reads its base settings from the home folder.",
    "Call rotateRefreshToken after every login.",
    "Expiry is checked in src/auth/refresh_token.ts on port 8080.",
    "We moved the site to next.js to make the backend simpler.",
    "A dark theme is the default, and it must not break in light mode.",
    "Authentication errors are logged to GitHub.",
    "We chose Postgres for its transactions.",
];

const TITLES: [&str; 4] = [
    "Write the release notes",
    "Rate-limit the login endpoint",
    "Make builds reproducible on each developer's laptop",
    "Remove old billing exports",
];

const BLANK: Document = Document { id: "", title: "", tags: &[], links: &[], body: "" };

fn notes(bodies: &[&str]) -> WordIndex {
    WordIndex::build(bodies.iter().map(|body| Document { body, ..BLANK }))
}

fn tasks() -> WordIndex {
    WordIndex::build(TITLES.map(|title| Document { title, ..BLANK }))
}

fn hits(index: &WordIndex, query: &str) -> Vec<Hit> {
    index.search(query, |_| true).hits
}

fn found(index: &WordIndex, query: &str) -> Vec<usize> {
    hits(index, query).iter().map(|hit| hit.document).collect()
}

fn slices(text: &str, ranges: Vec<Range<usize>>) -> Vec<&str> {
    ranges.into_iter().map(|range| &text[range]).collect()
}

/// What a search over `text` alone marks in it.
fn marked<'a>(query: &str, text: &'a str) -> Vec<&'a str> {
    let highlighter = notes(&[text]).search(query, |_| true).highlighter;
    slices(text, highlighter.ranges(text))
}

#[track_caller]
fn assert_finds(index: &WordIndex, cases: &[(&str, &[usize])]) {
    for (query, expected) in cases {
        assert_eq!(found(index, query), *expected, "query: {query}");
    }
}

#[test]
fn words_match_in_any_order_case_and_form() {
    let index = notes(&NOTES);
    for query in ["hashing password", "PASSWORD HASHING", "hashed passwords"] {
        assert_eq!(found(&index, query), [0], "query: {query}");
    }
}

#[test]
fn accents_are_ignored_however_they_are_encoded() {
    let index = notes(&["Café", "Cafe\u{301}", "tea"]);
    assert_finds(&index, &[("cafe", &[0, 1]), ("CAFÉ", &[0, 1])]);
}

#[test]
fn typos_and_abbreviations_count_as_the_word() {
    let index = notes(&NOTES);
    for (query, document) in [
        ("pasword hashnig", 0),
        ("autentcation", 6),
        ("drak", 5),
        ("darl", 5),
        ("authet", 6),
        ("cnfg", 1),
        ("cfg", 1),
        ("pwd", 0),
    ] {
        assert_eq!(found(&index, query), [document], "query: {query}");
        assert!(hits(&index, query)[0].has_every_word, "query: {query}");
    }
}

#[test]
fn indexed_words_and_numbers_are_not_corrected() {
    let index = notes(&["test on 8080", "text on 8081", "sha256"]);
    assert_finds(&index, &[("test", &[0]), ("8080", &[0]), ("8082", &[]), ("sha265", &[]), ("808", &[0, 1])]);
}

#[test]
fn names_are_found_split_or_joined() {
    assert_finds(
        &notes(&NOTES),
        &[
            ("refresh token", &[2, 3]),
            ("refreshtoken", &[2, 3]),
            ("refreshToken", &[2, 3]),
            ("rotaterefreshtoken", &[2]),
            ("nextjs", &[4]),
            ("github", &[6]),
            ("darktheme", &[5]),
        ],
    );
    assert_finds(
        &notes(&["nextjs on github", "HTTPServer lists URLs"]),
        &[("next.js", &[0]), ("GitHub", &[0]), ("server", &[1]), ("url", &[1])],
    );
}

#[test]
fn a_half_typed_last_word_is_a_prefix() {
    let index = notes(&NOTES);
    assert_finds(&index, &[("po", &[7, 3]), ("po ", &[]), ("postg", &[7])]);
    assert_eq!(found(&index, "the")[0], 5);
    assert_eq!(found(&index, "login r")[0], 2);

    let index = notes(&["dark corner", "dark theme"]);
    assert_finds(&index, &[("dark the", &[1, 0])]);
}

#[test]
fn every_keystroke_keeps_the_target_in_view() {
    let index = notes(&NOTES);
    let query = "password hashing with argon2";
    for end in 1..=query.len() {
        let typed = &query[..end];
        assert!(found(&index, typed).contains(&0), "typed: {typed}");
    }
}

#[test]
fn a_question_need_not_match_in_full() {
    let index = notes(&NOTES);
    let question = "Why did we pick Postgres as the database?";
    assert_eq!(found(&index, question), [7]);
    assert!(!hits(&index, question)[0].has_every_word);
    assert!(hits(&index, "what is the default theme?")[0].has_every_word);
}

#[test]
fn unrelated_queries_find_nothing() {
    for index in [notes(&NOTES), tasks(), notes(&[])] {
        for query in ["kubernetes", "how do I bake sourdough bread", "bake", "what is the weather?", "?!", " ", ""] {
            assert_eq!(found(&index, query), NOTHING, "query: {query}");
        }
    }
}

#[test]
fn one_stray_word_does_not_answer_a_foreign_question_in_a_large_store() {
    let mut filler = String::new();
    for first in 'a'..='z' {
        for second in 'a'..='z' {
            for last in ['x', 'z', 'q'] {
                filler.extend(['q', first, second, last, ' ']);
            }
        }
    }
    assert_finds(
        &notes(&[&filler, "The version is baked into the binary."]),
        &[("how do I bake sourdough bread", &[]), ("bake", &[1])],
    );
}

#[test]
fn the_weak_tail_goes_but_full_matches_stay() {
    let long = format!("cache eviction {}", "filler ".repeat(500));
    let mut bodies = vec!["cache eviction", long.as_str()];
    bodies.extend(["cache warming"; 10]);
    let index = notes(&bodies);
    assert_eq!(found(&index, "cache eviction"), [0, 1]);

    let admitted = index.search("cache eviction", |document| document == 5);
    assert_eq!(admitted.hits.len(), 1);
    assert_eq!(admitted.hits[0].document, 5);
}

#[test]
fn titles_outrank_tags_and_tags_outrank_links() {
    let billing = ["billing".to_owned()];
    let index = WordIndex::build([
        Document { links: &billing, ..BLANK },
        Document { tags: &billing, ..BLANK },
        Document { title: "Billing", ..BLANK },
    ]);
    assert_eq!(found(&index, "billing"), [2, 1, 0]);
}

#[test]
fn text_without_spaces_is_findable() {
    assert_finds(
        &notes(&["設定ファイルで認証を有効にする", "数据库连接池使用Redis缓存"]),
        &[
            ("認証", &[0]),
            ("認証の設定", &[0]),
            ("ファイル", &[0]),
            ("连接池", &[1]),
            ("池", &[1]),
            ("redis", &[1]),
            ("天気", &[]),
        ],
    );
}

#[test]
fn an_id_puts_its_owner_before_its_mentions() {
    let link = ["TASK-014".to_owned()];
    let index = WordIndex::build([
        Document { id: "mem-0011", body: "Replaces mem-0012 in memory.", ..BLANK },
        Document { id: "mem-0012", body: "Retry 14 times.", ..BLANK },
        Document { id: "mem-0013", links: &link, ..BLANK },
        Document { id: "TASK-014", title: "Add retries", ..BLANK },
        Document { id: "TASK-140", title: "Split the task", ..BLANK },
        Document { id: "TASK-001.4", ..BLANK },
    ]);
    assert_finds(
        &index,
        &[
            ("mem-0012", &[1, 0]),
            ("TASK-014", &[3, 2]),
            ("task-14", &[3, 2]),
            ("what about TASK-014?", &[3, 2]),
            ("14", &[3, 1]),
            ("task-1.4", &[5]),
            ("mem-00", &[0, 1, 2]),
            ("mem-0099", &[]),
            ("split-007", &[]),
        ],
    );
    assert_eq!(found(&index, "task 14")[0], 3);
    let without_owner = index.search("TASK-014", |document| document != 3);
    assert_eq!(without_owner.hits.len(), 1);
}

#[test]
fn titles_are_found_by_the_starts_of_their_words() {
    assert_finds(
        &tasks(),
        &[
            ("rlle", &[1]),
            ("rltle", &[1]),
            ("ratelim", &[1]),
            ("relno", &[0]),
            ("wrn", &[0]),
            ("mile", &[]),
            ("mbl", &[]),
        ],
    );
    let highlighter = tasks().search("rlle", |_| true).highlighter;
    let ranges = highlighter.ranges(TITLES[1]);
    assert_eq!(slices(TITLES[1], ranges), ["R", "l", "l", "e"]);
    assert!(highlighter.ranges("really large").is_empty());
}

#[test]
fn highlights_mark_what_matched() {
    assert_eq!(marked("the hashed pasword", NOTES[0]), ["Password", "hashing"]);
    assert_eq!(marked("refresh token", NOTES[2]), ["RefreshToken"]);
    assert_eq!(marked("refreshto", NOTES[3]), ["refresh_to"]);
    assert_eq!(marked("the conf", NOTES[1]), ["conf"]);
    assert_eq!(marked("task-014", "See TASK-14, not TASK-15"), ["TASK-14"]);
    assert_eq!(marked("認証", "ここで認証する"), ["認証"]);
    assert_eq!(marked("cafe", "un cafe\u{301} noir"), ["cafe\u{301}"]);
}

#[test]
fn highlights_survive_letters_that_grow_when_lowercased() {
    let text = "İİİstanbul";
    assert_eq!(marked("stan", text), ["stan"]);
    assert_eq!(slices(text, fuzzy_ranges("stan", text)), ["stan"]);
    let highlighter = Highlighter::default().with_phrases(&["STAN".to_owned()]);
    assert_eq!(slices(text, highlighter.ranges(text)), ["stan"]);
}

#[test]
fn overlapping_phrases_merge() {
    let phrases = ["one two", "TWO three", ""].map(str::to_owned);
    let text = "One two three four";
    let ranges = Highlighter::default().with_phrases(&phrases).ranges(text);
    assert_eq!(slices(text, ranges), ["One two three"]);
}

#[test]
fn the_palette_ranks_words_in_any_order() {
    let commands = ["Print a ski map", "New task", "Edit task", "Открыть"];
    assert_eq!(fuzzy_rank(" ", commands), [0, 1, 2, 3]);
    assert_eq!(fuzzy_rank("task", commands), [1, 2]);
    assert_eq!(fuzzy_rank("tsk", commands).len(), 3);
    assert_eq!(fuzzy_rank("TSK nw", commands), [1]);
    assert_eq!(fuzzy_rank("откр", commands), [3]);
    assert_eq!(fuzzy_rank("zzz", commands), NOTHING);
    assert_eq!(fuzzy_ranges("task ed", "Edit task"), [0..2, 5..9]);
}

/// Few letters, so that queries often match, and many that are awkward to fold or split.
const AWKWARD_TEXT: &str = "[abevAB01 ._:+#İßéςｶﾞー認の😀\u{301}\u{200d}-]{0,24}";

proptest! {
    #[test]
    fn ranges_are_sorted_disjoint_and_sliceable(query in AWKWARD_TEXT, text in AWKWARD_TEXT) {
        let index = WordIndex::build([Document { title: &text, ..BLANK }]);
        let highlighter = index.search(&query, |_| true).highlighter;
        let highlighter = highlighter.with_phrases(std::slice::from_ref(&query));
        for ranges in [highlighter.ranges(&text), fuzzy_ranges(&query, &text)] {
            prop_assert!(ranges.windows(2).all(|pair| pair[0].end < pair[1].start));
            for range in ranges {
                prop_assert!(text.get(range).is_some_and(|part| !part.is_empty()));
            }
        }
    }

    #[test]
    fn hits_are_admitted_distinct_and_ordered(
        query in AWKWARD_TEXT,
        texts in prop::collection::vec(AWKWARD_TEXT, 0..8),
    ) {
        let documents = texts.iter().map(|text| Document { id: text, title: text, ..BLANK });
        let hits = WordIndex::build(documents).search(&query, |document| document != 1).hits;
        prop_assert!(hits.is_sorted_by(|left, right| left.score >= right.score));
        let mut seen = std::collections::HashSet::from([1]);
        prop_assert!(hits.iter().all(|hit| hit.score > 0.0 && seen.insert(hit.document)));
    }
}

#[test]
fn results_can_cross_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<WordIndex>();
    is_shareable::<crate::search::rank::Ranking>();
}
