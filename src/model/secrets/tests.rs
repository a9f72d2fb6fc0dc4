//! Masking, on examples and on the model-labelled sets in `fixtures/secrets/`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::*;

const TUNING: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/secrets/tuning.txt"));
const HELD_OUT: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/secrets/held-out.txt"));

/// A line of a labelled set. With no secrets, it is a look-alike.
struct Case {
    text: String,
    secrets: Vec<Range<usize>>,
}

/// Random parts are drawn here, so that the repository holds nothing that a scanner would take for a real token.
fn with_random_parts(line: &str, random: &mut fastrand::Rng) -> String {
    static PART: LazyLock<Regex> = LazyLock::new(|| Regex::new("«(b64-|[a-z]+)([0-9]+)»").unwrap());
    let (lower, upper, digits) = ("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789");
    let line = line.replace("«uuid»", "«hex8»-«hex4»-«hex4»-«hex4»-«hex12»");
    let draw = |part: &Captures<'_>| {
        let alphabet = match &part[1] {
            "num" => digits.to_owned(),
            "hex" => format!("{digits}abcdef"),
            "low" => format!("{lower}{digits}"),
            "up" => format!("{upper}{digits}"),
            "let" => format!("{lower}{upper}"),
            "mix" => format!("{lower}{upper}{digits}"),
            "url" => format!("{lower}{upper}{digits}-_"),
            "b64-" => format!("{lower}{upper}{digits}+/"),
            other => panic!("no alphabet is called {other}"),
        };
        let length: usize = part[2].parse().unwrap();
        (0..length).map(|_| char::from(alphabet.as_bytes()[random.usize(..alphabet.len())])).collect::<String>()
    };
    PART.replace_all(&line, draw).into_owned()
}

fn cases(set: &str, seed: u64) -> Vec<Case> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cases = Vec::new();
    for line in set.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        let mut case = Case { text: String::new(), secrets: Vec::new() };
        let mut start = 0;
        for character in with_random_parts(line, &mut random).chars() {
            match character {
                '⟦' => start = case.text.len(),
                '⟧' => case.secrets.push(start..case.text.len()),
                '⏎' => case.text.push('\n'),
                '¦' => {}
                _ => case.text.push(character),
            }
        }
        cases.push(case);
    }
    cases
}

fn found_in(text: &str) -> Vec<Range<usize>> {
    find(text).into_iter().map(|secret| secret.range).collect()
}

#[test]
fn exactly_the_values_of_the_tuning_set_are_masked() {
    let mut wrong = Vec::new();
    for case in (0..5).flat_map(|seed| cases(TUNING, seed)) {
        if found_in(&case.text) != case.secrets {
            wrong.push(format!("{}\n  became {}", case.text, mask(&case.text)));
        }
    }
    wrong.sort();
    wrong.dedup();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// A measurement, and a guard against getting worse. With `--nocapture` it prints the figures and the misses.
#[test]
fn the_held_out_set() {
    let (secrets, look_alikes): (Vec<Case>, Vec<Case>) =
        cases(HELD_OUT, 0).into_iter().partition(|case| !case.secrets.is_empty());
    let (mut hidden, mut exact, mut unchanged) = (0, 0, 0);
    for case in secrets.iter().chain(&look_alikes) {
        let found = found_in(&case.text);
        let is_hidden =
            |secret: &Range<usize>| found.iter().any(|range| range.start <= secret.start && secret.end <= range.end);
        if case.secrets.is_empty() {
            unchanged += usize::from(found.is_empty());
        } else {
            hidden += usize::from(case.secrets.iter().all(is_hidden));
            exact += usize::from(found == case.secrets);
        }
        if found != case.secrets {
            println!("wrong: {:?}", mask(&case.text));
        }
    }
    println!("of {} secrets, {hidden} are hidden, {exact} of them exactly", secrets.len());
    println!("of {} look-alikes, {unchanged} are unchanged", look_alikes.len());
    assert!(exact >= 131 && unchanged >= 145);
}

#[test]
fn masking_twice_changes_nothing_more() {
    for case in cases(TUNING, 0) {
        for mask in [MASK, YAML_MASK] {
            let masked = replace(&case.text, &find(&case.text), mask);
            assert_eq!(find(&masked), [], "{masked}");
        }
    }
}

#[test]
fn a_title_can_be_the_label() {
    assert_eq!(find_under("Staging password", "Xk7mQ2vLp9"), [Secret { kind: Kind::Password, range: 0..10 }]);
    assert_eq!(find_under("Staging host", "Xk7mQ2vLp9"), []);
    assert_eq!(find_under("Staging password", "Rotated"), []);
}

#[test]
fn any_cut_or_join_of_the_cases_gives_ranges_in_order() {
    let mut random = fastrand::Rng::with_seed(1);
    let cases = cases(TUNING, 0);
    for _ in 0..5000 {
        let mut text = String::new();
        for _ in 0..3 {
            let characters: Vec<char> = cases[random.usize(..cases.len())].text.chars().collect();
            let start = random.usize(..characters.len());
            text.extend(&characters[start..random.usize(start..=characters.len())]);
        }
        let found = found_in(&text);
        assert!(found.iter().all(|range| text.get(range.clone()).is_some_and(|value| !value.is_empty())), "{text}");
        assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text}");
    }
}
