//! Each place where a plan names a file, and what it says there: change it, leave it, or only run or read it.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::task::checks::Check;
use crate::model::task::planned_files::names::{self, Written};
use crate::model::task::prose::{self, Block, Kind};
use crate::model::text::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Change,
    Leave,
    /// It is run, read or taken as an example.
    Use,
}

pub struct Mention {
    pub name: String,
    pub intent: Intent,
}

/// Stands for a file's name while the words around it are matched.
const FILE: char = '§';
const FILES: &str = r"§ (?: [\s,]+ (?: (?: and | or | nor ) \s )? (?: the \s )? § )*";
const NOT: &str =
    r"(?: \b (?: not | never | without | avoid | no \s need ) | n't ) \s (?: (?: to | be | need \s to ) \s )?";
const TOUCH: &str =
    r"(?: edit | touch | modif | chang | alter | updat | rewrit ) (?: e | y | ed | ied | ing | ying )? \b";
const LEFT_OUT: &str = r"(?: out [\s-] of [\s-] scope | not \s in \s scope | off [\s-] limits | untouched | unchanged
    | unmodified | no \s (?: changes? | edits ) (?: \s (?: needed | required ) )? )";

const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "shell", "console", "powershell"];
const EDITING_COMMANDS: [&str; 11] =
    ["mv ", "cp ", "rm ", "touch ", "mkdir ", "sed -i", "tee ", "chmod ", "git mv ", "git rm ", "git add "];
const RUNNING_PROGRAMS: &str = "python python3 node bash sh npm npx pnpm yarn bun uv pip go cargo make git cat grep \
    rg ls cd curl docker source import from";

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"`[^`]+`|[^\s`"',;|<>—]+"#));
static BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"([\w./-]*/[\w.-]*)\{([\w.-]+(?:, ?[\w.-]+)+)\}([\w./-]*)"));

/// Headings and labels, each matched whole, so that `Skip unchanged rows` is not one.
static TITLES: LazyLock<[(Regex, Intent); 2]> = LazyLock::new(|| {
    let title = |words: &str| pattern(&format!(r"(?xi) ^ [^\p{{L}}]* (?: {words} ) \s* (?: $ | [:(/,&—] | and \s )"));
    let filler = r"(?: (?: files? | what | that | to | the | these | following | we | we're | i | is | are | will | do
        | does | must | should | wo | explicitly | left | leave | keep | stays? | remains? | things | this ) \s? )";
    let leave = format!(
        r"{filler}* (?: {LEFT_OUT} | non [\s-]? goals? | excluded | exclusions | forbidden | alone | future \s work
            | {NOT} (?: {TOUCH} | do | doing | included ) )
            (?: \s (?: {filler} | for | task | now | plan | \s )+ )?"
    );
    [(title(&leave), Intent::Leave), (title(r"references? | see \s also | read \s first"), Intent::Use)]
});

/// What the words next to a name say of it. A later rule overrules an earlier one.
static PHRASES: LazyLock<[(Regex, Intent); 5]> = LazyLock::new(|| {
    // A Unicode word boundary would leave every text with a `§` to the slowest engine.
    let phrase = |words: String| pattern(&format!("(?xi) {words}").replace(r"\b", r"(?-u:\b)"));
    let before = r"(?: (?: the | any | anything | existing | files? | code | tests | in | under | inside | of ) \s )*";
    let after = r"(?: [\s:(—–|-]+ | files? | folder | directory | is | are | stays? | remains? | must | should | will
        | do | does | wo | be | left | needs? | requires? | itself )*";
    [
        (
            phrase(format!(r"(?: ^ \W* | [.;:,] \s | then \s ) (?: re-? )? run :? \s (?: [\w-]+ \s ){{0,2}} {FILES}")),
            Intent::Use,
        ),
        (
            phrase(format!(
                r"\b (?: see | like | as \s in | similar \s to | pattern \s (?: in | of | from ) ) \s {FILES}"
            )),
            Intent::Use,
        ),
        // A part of the file is to stay, which says nothing of the rest.
        (phrase(format!(r"{NOT} {TOUCH} [^.;,:§]* {FILES}")), Intent::Use),
        (
            phrase(format!(
                r"(?: {NOT} {TOUCH} (?: \s or \s \w+ )? | \b no \s (?: changes? | edits ) (?: \s \w+ ){{0,2}}
                    \s (?: to | in ) | out \s of \s scope : ) :? \s {before} {FILES}"
            )),
            Intent::Leave,
        ),
        (
            phrase(format!(
                r"(?: ^ \W*? | [.;:,] \s | \b (?: leave | leaving | keep | keeping | but | and ) \s )
                    {before} {FILES} {after}
                    (?: {LEFT_OUT} | alone | as [\s-] (?: it \s )? is
                      | {NOT} {TOUCH} (?: \s it )? \s* (?: $ | [.;,)|] ) )"
            )),
            Intent::Leave,
        ),
    ]
});

pub fn in_plan(plan: &str) -> Vec<Mention> {
    let blocks = prose::blocks(&without_braces(&plan.replace("\\_", "_").replace('\\', "/").replace('’', "'")));
    let mut intents = vec![Intent::Change; blocks.len()];
    let mut mentions = Vec::new();
    for (position, block) in blocks.iter().enumerate() {
        if let Some(intent) = announced_by(block) {
            // `Out of scope: a.py` is complete, and what follows it is something else.
            let is_complete = block.kind == Kind::Paragraph && !block.is_title() && block.text.contains(':');
            let count = if is_complete { 0 } else { prose::under(&blocks, position).len() };
            intents[position..=position + count].fill(intent);
        }
        let intent = intents[position];
        match &block.kind {
            Kind::Code { language } => {
                let names = in_code(&block.text, language);
                mentions.extend(names.into_iter().map(|name| Mention { name: name.to_owned(), intent }));
            }
            _ => mentions.extend(in_prose(&block.text, intent)),
        }
    }
    mentions
}

/// `src/{a,b}.rs` is two names.
fn without_braces(plan: &str) -> String {
    let spelled_out = |found: &regex::Captures<'_>| {
        let names: Vec<String> = found[2].split(',').map(|part| [&found[1], part.trim(), &found[3]].concat()).collect();
        names.join(", ")
    };
    BRACES.replace_all(plan, spelled_out).into_owned()
}

fn announced_by(block: &Block) -> Option<Intent> {
    if matches!(block.kind, Kind::Code { .. }) {
        return None;
    }
    let text = block.text.replace(['*', '_'], "");
    // In `` `a.py`: unchanged ``, the name comes first and is no part of a title.
    if text.starts_with('`') {
        return None;
    }
    TITLES.iter().find(|(title, _)| title.is_match(&text)).map(|(_, intent)| *intent)
}

fn in_prose(text: &str, intent: Intent) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut sentence = String::new();
    let mut places = Vec::new();
    let mut copied = 0;
    for word in WORD.find_iter(text) {
        sentence.push_str(&text[copied..word.start()]);
        copied = word.end();
        let word = word.as_str();
        let found = match word.strip_prefix('`') {
            Some(code) => in_code_span(code.trim_end_matches('`')),
            None => names::in_word(word, Written::AsProse).into_iter().collect(),
        };
        for (count, name) in found.iter().enumerate() {
            sentence.push_str(if count == 0 { "" } else { ", " });
            places.push(sentence.len());
            sentence.push(FILE);
            mentions.push(Mention { name: (*name).to_owned(), intent });
        }
        if found.is_empty() {
            sentence.push_str(&word.replace(['*', '`', FILE], ""));
        } else if word.ends_with(['.', ':']) {
            sentence.push_str(&word[word.len() - 1..]);
        }
    }
    if mentions.is_empty() || intent == Intent::Leave {
        return mentions;
    }
    for (phrase, intent) in PHRASES.iter() {
        for found in phrase.find_iter(&sentence) {
            let first = places.partition_point(|place| *place < found.start());
            let end = places.partition_point(|place| *place < found.end());
            for mention in &mut mentions[first..end] {
                mention.intent = *intent;
            }
        }
    }
    mentions
}

fn in_code_span(code: &str) -> Vec<&str> {
    let first = code.split([' ', ',']).next().unwrap_or_default();
    let is_script = first.starts_with("./") && first.len() < code.len();
    if !is_script && names::in_word(first, Written::AsCode).is_some() { in_words(code) } else { in_command(code) }
}

fn in_code<'a>(code: &'a str, language: &str) -> Vec<&'a str> {
    if SHELLS.contains(&language) {
        return code.lines().flat_map(in_command).collect();
    }
    if !["", "text", "txt", "plaintext", "tree"].contains(&language) {
        // Source code names what it imports and opens. Only a comment at its top names the file itself.
        let top = code.lines().next().unwrap_or_default().trim_start();
        let is_comment = ["//", "# ", "-- ", "/*", "<!--"].iter().any(|mark| top.starts_with(mark));
        return if is_comment { in_words(top) } else { Vec::new() };
    }
    let mut found = Vec::new();
    for line in code.lines() {
        let program = line.split_whitespace().next().unwrap_or_default();
        let is_command = program == "$" || RUNNING_PROGRAMS.split(' ').any(|known| known == program);
        let is_check = names::in_word(program, Written::AsCode).is_none() && !Check::in_command(line).is_empty();
        found.extend(if is_command || is_check { in_command(line) } else { in_words(line) });
    }
    found
}

/// The files that a command writes.
fn in_command(command: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for step in command.trim_start_matches(['$', ' ']).split("&&").map(str::trim) {
        if EDITING_COMMANDS.iter().any(|editing| step.starts_with(editing)) {
            // What is in quotes is `sed`'s program.
            found.extend(step.split('\'').step_by(2).flat_map(in_words));
        } else if let Some((_, target)) = step.split_once(" > ").or(step.split_once(" >> ")) {
            found.extend(in_words(target).first());
        }
    }
    found
}

fn in_words(code: &str) -> Vec<&str> {
    let words = code.split(|mark: char| mark.is_whitespace() || "`\"',;|".contains(mark));
    words.filter_map(|word| names::in_word(word, Written::AsCode)).collect()
}
