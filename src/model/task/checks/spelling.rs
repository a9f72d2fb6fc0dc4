//! Reading a command by the table of programs: which checks it runs, how much of each, and whether a failure shows.

use crate::model::task::checks::programs::{
    HARMLESS, NARROWS_TO_A_VALUE, PROGRAMS, Program, RUNS_NOTHING, Runs, SKIPS_TESTS,
};
use crate::model::task::checks::shell::{self, Join, Step};
use crate::model::task::checks::{Check, Found, script_names};

/// Variables whose names end so choose what a runner runs.
const NARROWING_VARIABLES: &str =
    "TEST TESTS SPEC FILTER ADDOPTS TESTOPTS GOFLAGS TOXENV SKIP ONLY GREP PATTERN ARGS PKG";
const KEYWORDS: [&str; 9] = ["if", "then", "else", "elif", "do", "while", "until", "{", "!"];
/// Wrappers are read by recursion, and no real step has this many words.
const MAX_WORDS: usize = 500;

#[derive(Default)]
pub struct Reading {
    pub found: Vec<Found>,
    pub hides_failure: bool,
}

pub fn read(command: &str) -> Reading {
    let Some(steps) = shell::steps(command) else { return Reading { found: Vec::new(), hides_failure: true } };
    let mut reading = Reading::default();
    let mut first_check = None;
    let mut is_narrowed = false;
    for (position, step) in steps.iter().enumerate() {
        let words: Vec<&str> = step.words.iter().take(MAX_WORDS).map(String::as_str).collect();
        is_narrowed |= narrows_what_follows(&words);
        let mut reader = Reader { rest: &words, is_whole: !is_narrowed, reading: &mut reading };
        reader.command();
        if first_check.is_none() && !reading.found.is_empty() {
            first_check = Some(position);
        }
    }
    reading.hides_failure |= hides_failure(&steps, first_check.unwrap_or(0));
    reading
}

fn narrows_what_follows(words: &[&str]) -> bool {
    match words {
        ["cd", "." | "./" | "$(git rev-parse --show-toplevel)"] => false,
        ["cd" | "pushd", ..] => true,
        ["export", variables @ ..] => variables.iter().any(|variable| is_narrowing_variable(variable)),
        _ => false,
    }
}

/// The name of a variable that the command sets for `meridian-tui check`, and that chooses what a runner runs.
pub fn variable_narrowing_our_check(command: &str) -> Option<String> {
    let mut narrowing = None;
    for step in shell::steps(command)? {
        let ours = step.words.iter().position(|word| program_name(word) == "meridian-tui");
        let (before, rest) = step.words.split_at(ours.unwrap_or(step.words.len()));
        let set_here = before.iter().find(|word| word.contains('=') && is_narrowing_variable(word)).cloned();
        if rest.iter().skip(1).find(|word| !word.starts_with('-')).is_some_and(|word| word == "check") {
            if let Some(assignment) = set_here.as_ref().or(narrowing.as_ref()) {
                return assignment.split('=').next().map(str::to_owned);
            }
        } else if step.words[0] == "export" {
            narrowing = narrowing.or(set_here);
        }
    }
    None
}

fn is_narrowing_variable(assignment: &str) -> bool {
    let name = assignment.split('=').next().unwrap_or_default();
    NARROWING_VARIABLES.split(' ').any(|ending| name.ends_with(ending))
}

/// Whether the command can succeed although a step from `first` on failed or never ran.
fn hides_failure(steps: &[Step], first: usize) -> bool {
    let mut has_pipefail = false;
    let mut exits_on_error = false;
    // `set -e` overlooks a failure that an `&&` follows.
    let mut is_overlooked = false;
    for (position, step) in steps.iter().enumerate() {
        if step.words[0] == "set" {
            let is_on = !step.words.iter().any(|word| word.starts_with('+'));
            for word in &step.words[1..] {
                if word == "pipefail" {
                    has_pipefail = is_on;
                } else if word == "errexit" || (word.starts_with(['-', '+']) && word.contains('e')) {
                    exits_on_error = is_on;
                }
            }
            continue;
        }
        if position + 1 == first && step.then == Join::Or {
            return true;
        }
        if position < first {
            continue;
        }
        let next = steps.get(position + 1).map(|next| next.words[0].as_str());
        is_overlooked |= step.then == Join::And;
        let shows = match step.then {
            Join::And => true,
            // A search that finds nothing fails a pipe whose check passed.
            Join::Pipe => has_pipefail && !matches!(next, Some("grep" | "egrep" | "rg")),
            Join::Sequence => next.is_none() || (exits_on_error && !is_overlooked),
            Join::Or | Join::Background => false,
        };
        if !shows || KEYWORDS.contains(&step.words[0].as_str()) {
            return true;
        }
    }
    false
}

/// Takes the words of one step from the left.
struct Reader<'a> {
    rest: &'a [&'a str],
    is_whole: bool,
    reading: &'a mut Reading,
}

impl<'a> Reader<'a> {
    fn take(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn note(&mut self, found: Found) {
        self.reading.found.push(Found { is_whole: found.is_whole && self.is_whole, ..found });
    }

    fn command(&mut self) {
        while let Some(word) = self.take() {
            let is_duration = word.starts_with(|letter: char| letter.is_ascii_digit()) && !word.contains('/');
            if word.contains('=') {
                self.is_whole &= !is_narrowing_variable(word);
            } else if !is_duration && !KEYWORDS.contains(&word) {
                if !self.known_program(word) && word.contains('/') {
                    self.script(script_names::at_path(word), "");
                }
                return;
            }
        }
    }

    /// Whether the table has it.
    fn known_program(&mut self, path: &str) -> bool {
        let name = program_name(path);
        let (rest, is_whole) = (self.rest, self.is_whole);
        for program in PROGRAMS {
            if self.takes_spelling(name, program) {
                if !rest.iter().any(|word| is_listed(RUNS_NOTHING, word)) {
                    self.arguments(program);
                }
                return true;
            }
            (self.rest, self.is_whole) = (rest, is_whole);
        }
        false
    }

    fn takes_spelling(&mut self, name: &str, program: &Program) -> bool {
        let (names, subcommands) = program.spelling.split_once(' ').unwrap_or((program.spelling, ""));
        if !names.split('|').any(|known| known == name) {
            return false;
        }
        for choices in subcommands.split_whitespace() {
            let fits = |word: &str| choices.split('|').any(|choice| choice == word);
            while self.rest.first().is_some_and(|word| !fits(word)) && self.takes_option(program.harmless) {}
            match self.take() {
                Some(_) if choices == "*" => self.is_whole = false,
                Some(word) if fits(word) => {}
                _ => return false,
            }
        }
        true
    }

    fn arguments(&mut self, program: &Program) {
        let harmless = program.harmless;
        match program.runs {
            Runs::Nothing => {}
            Runs::Check(check) => self.script(Some(Found { check, is_whole: true }), harmless),
            Runs::Part(check) => self.script(Some(Found { check, is_whole: false }), harmless),
            Runs::WholeWith(check, everything) => {
                let others: Vec<&str> = self.rest.iter().copied().filter(|word| !everything.contains(word)).collect();
                let found = Found { check, is_whole: others.len() < self.rest.len() };
                Reader { rest: &others, is_whole: self.is_whole, reading: self.reading }.script(Some(found), harmless);
            }
            Runs::Command | Runs::PartialCommand => {
                self.is_whole &= matches!(program.runs, Runs::Command);
                while self.takes_option(harmless) {}
                self.command();
            }
            Runs::ShellText => {
                let inner = read(self.operand(harmless).unwrap_or_default());
                self.reading.hides_failure |= inner.hides_failure;
                for found in inner.found {
                    self.note(found);
                }
            }
            Runs::ShellFile => {
                let Some(path) = self.operand(harmless) else { return };
                if !self.known_program(path) {
                    self.script(script_names::at_path(path), "");
                }
            }
            Runs::SourceFile => {
                // A file such as `test_idea.py` is more often a throw-away experiment than a part of the suite.
                let found = self.operand(harmless).and_then(script_names::at_path);
                self.script(found.filter(|found| found.check == Check::Tests && found.is_whole), "");
            }
            Runs::Script => {
                let Some(name) = self.operand(harmless) else { return };
                if !self.known_program(name) {
                    self.script(script_names::named(name), harmless);
                }
            }
            Runs::Targets(special) => self.targets(special, harmless),
        }
    }

    /// Notes a check whose arguments are the rest of the words.
    fn script(&mut self, found: Option<Found>, harmless: &str) {
        let Some(found) = found else { return };
        if self.rest.iter().any(|word| is_listed(RUNS_NOTHING, word)) {
            return;
        }
        while let Some(operand) = self.operand(harmless) {
            self.is_whole &= matches!(operand, "." | "./" | "./...");
        }
        self.note(found);
    }

    fn targets(&mut self, special: &[(&str, Check)], harmless: &str) {
        let skips_tests = self.rest.iter().any(|word| SKIPS_TESTS.contains(word));
        let mut all_found = Vec::new();
        while let Some(target) = self.operand(harmless) {
            if target.contains('=') {
                self.is_whole = false;
            } else if let Some((_, check)) = special.iter().find(|(name, _)| *name == target) {
                all_found.push(Found { check: *check, is_whole: true });
            } else {
                all_found.extend(script_names::named(target));
            }
        }
        for found in all_found {
            if !(skips_tests && found.check == Check::Tests) {
                self.note(found);
            }
        }
    }

    /// The next word that is neither an option nor an option's value.
    fn operand(&mut self, harmless: &str) -> Option<&'a str> {
        while self.takes_option(harmless) {}
        self.take()
    }

    /// Whether the next word was an option. Its value goes with it.
    fn takes_option(&mut self, harmless: &str) -> bool {
        let Some(&option) = self.rest.first() else { return false };
        if !option.starts_with(['-', '+']) {
            return false;
        }
        self.take();
        let is_known = |spelling: &str| is_listed(harmless, spelling) || is_listed(HARMLESS, spelling);
        let takes_value = if is_listed(harmless, &format!("{option}=")) {
            // `make -j test` leaves the number out.
            option != "-j" || self.rest.first().is_some_and(|word| !word.starts_with(char::is_alphabetic))
        } else if is_harmless(option, is_known) {
            false
        } else {
            self.is_whole = false;
            is_listed(NARROWS_TO_A_VALUE, option)
        };
        if takes_value {
            self.take();
        }
        true
    }
}

/// For an option that is complete in one word.
fn is_harmless(option: &str, is_known: impl Fn(&str) -> bool) -> bool {
    // `+nightly` picks a toolchain.
    if is_known(option) || option.starts_with('+') {
        return true;
    }
    if let Some((name, _)) = option.split_once('=') {
        return is_known(name) || is_known(&format!("{name}="));
    }
    // Short options run together, as in `-xvs` and `-j4`.
    for letter in option.chars().skip(1) {
        if is_known(&format!("-{letter}=")) {
            return true;
        }
        if letter == '-' || !is_known(&format!("-{letter}")) {
            return false;
        }
    }
    option != "-"
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Without its folder, ending or version: `python` for `.venv/bin/python3.12`.
fn program_name(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let file = file.split('@').next().unwrap_or(file);
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| file.strip_suffix(ending)).unwrap_or(file);
    if name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') == "python" {
        "python"
    } else {
        name
    }
}
