//! How a value can be tied to its label: by a sign, a sentence, or a table's column.

use crate::model::secrets::values::is_among;

/// How far a sentence is followed from its label.
const MAX_GAP_WORDS: usize = 10;
const MAX_GAP_BYTES: usize = 160;
const MAX_HEADER_BYTES: usize = 500;

const SIGNS: &[&str] =
    &[":=", "=>", "===", "==", "=", ":-", ":", "：", "|", "->", "→", "- ", "— ", "– ", "是", "は", "s ", "</td><td>"];
/// A value may follow these.
const LINKS: &[&str] = &[
    "is",
    "was",
    "are",
    "be",
    "to",
    "being",
    "now",
    "just",
    "simply",
    "actually",
    "still",
    "currently",
    "becomes",
    "remains",
    "ist",
    "lautet",
    "es",
    "est",
    "=",
    "literally",
    "really",
    "apparently",
    "probably",
    "enter",
    "type",
    "--body",
    "--value",
];
/// These may stand between a label and its link.
const FILLERS: &[&str] = &[
    "has", "been", "should", "will", "must", "set", "reset", "changed", "rotated", "updated", "here", "prompt",
    "ended", "up", "got", "gets", "had", "turned", "turns", "out", "seems", "appears", "happens", "switched", "back",
];
/// These open a few words on what the secret is for.
const ASIDES: &[&str] = &[
    "for", "of", "on", "in", "at", "to", "from", "which", "that", "we", "you", "i", "they", "used", "für", "para",
    "de", "du", "del", "do", "da", "pour", "voor", "van", "dla", "för", "от", "для", "shared", "given", "issued",
];
/// After a person's name, these open such words too: "the password Ops gave us".
const GIVING: &[&str] = &["gave", "sent", "shared", "chose", "set", "issued"];
/// Calls that only turn a literal into a string or a secret.
const WRAPPERS: &[&str] = &[
    "String::from(",
    "SecretString::from(",
    "SecretString::new(",
    "Secret::new(",
    "Some(",
    "SecretStr(",
    "new String(",
    "[]byte(",
    "Buffer.from(",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// `NAME=value`, `NAME: value`, or a flag in a command.
    Variable,
    /// `name=value` or `name: "value"`.
    Setting,
    /// `Name: value`.
    Colon,
    /// "The name is value", or a table's cell.
    Sentence,
    /// Only a space or a line break.
    Beside,
    /// In brackets or between commas next to the label, or after "use".
    Aside,
    /// Somewhere later in the sentence.
    Near,
}

/// The word that `text` ends with, before one space.
pub(super) fn last_word(text: &str) -> &str {
    let Some(text) = text.strip_suffix(' ') else { return "" };
    &text[text.trim_end_matches(|character: char| character.is_ascii_alphanumeric()).len()..]
}

/// The places after the label at `start..end` where its value may begin, the likeliest first.
pub(super) fn after(text: &str, start: usize, end: usize) -> Vec<(Tie, usize)> {
    let name = &text[start..end];
    let near = &text[..text.floor_char_boundary(end + MAX_GAP_BYTES)];
    let place = |rest: &str| near.len() - rest.len();
    let closed = near[end..].trim_start_matches(['*', '_', '`', '"', '\'', '’', '\\', ']']);
    let spaced = closed.trim_start_matches([' ', '\t', '\u{a0}']);
    let is_variable =
        name.starts_with("--") || (name == name.to_uppercase() && (name.contains('_') || closed.starts_with('=')));

    if text[..start].ends_with('<') && closed.starts_with('>') {
        return vec![(Tie::Setting, place(&closed[1..]))];
    }
    // An XML setting's attribute, and SQL.
    if let Some(value) = spaced.strip_prefix("value=") {
        return vec![(Tie::Setting, place(value))];
    }
    if text[..start].ends_with(" name=\"") && closed.starts_with('>') {
        return vec![(Tie::Beside, place(&closed[1..]))];
    }
    if name == "PASSWORD" && closed.starts_with(" '") {
        return vec![(Tie::Setting, place(spaced))];
    }
    if let Some(sign) = SIGNS.iter().find(|sign| spaced.starts_with(**sign)) {
        let after_sign = &spaced[sign.len()..];
        let value = after_wrapper(after_type(after_emphasis(after_sign)));
        if let Some(below) = on_next_line(value) {
            return vec![(Tie::Beside, place(below))];
        }
        let is_tight = closed.starts_with('=') && value.len() == after_sign.len();
        let tie = match *sign {
            // `TOKEN= make` sets nothing.
            "=" if closed.starts_with('=') && !is_tight => Tie::Beside,
            "=" | ":" | ":-" if is_variable => Tie::Variable,
            ":" if is_yaml_setting(name, value) => Tie::Variable,
            "=" | ":" | ":=" | "=>" if is_tight || value.starts_with(['"', '\'', '\\']) => Tie::Setting,
            "=" | ":" | "：" => Tie::Colon,
            _ => Tie::Sentence,
        };
        return vec![(tie, place(value))];
    }
    if let Some(below) = on_next_line(spaced) {
        // A Kubernetes variable has its name and its value on two lines.
        return match below.strip_prefix("value: ") {
            Some(value) if is_variable => vec![(Tie::Variable, place(value))],
            _ => vec![(Tie::Beside, place(below))],
        };
    }
    let mut ties = Vec::new();
    let mut sentence = spaced;
    if let Some(argument) = closed.strip_prefix(['(', ',']) {
        sentence = argument.trim_start();
        let is_long = sentence.bytes().take_while(u8::is_ascii_alphanumeric).count() >= 20;
        // `"password", "email2"` is a list of names.
        let is_listed = closed.starts_with(',') && name == "password";
        if is_long || (sentence.starts_with(['"', '\'']) && !is_listed) {
            ties.push((Tie::Beside, place(sentence)));
        }
    } else if spaced.len() < closed.len() {
        let tie = if is_in_command(text, start, place(spaced)) { Tie::Variable } else { Tie::Beside };
        ties.push((tie, place(spaced)));
    }
    if let Some(aside) = [" (", ", use ", ", "].iter().find_map(|opening| closed.strip_prefix(opening)) {
        let word = aside.split(' ').next().unwrap_or_default();
        if closed.starts_with(", use ") || word.trim_end_matches('.').ends_with([')', ',']) {
            ties.push((Tie::Aside, place(aside)));
        }
    }
    for rest in sentence_links(sentence) {
        ties.push((Tie::Sentence, place(rest)));
    }
    ties
}

/// Where each of the next few words of the sentence begins.
pub(super) fn near(text: &str, end: usize) -> Vec<usize> {
    let line = text[end..text.floor_char_boundary(end + MAX_GAP_BYTES)].lines().next().unwrap_or_default();
    let sentence = line.split(". ").next().unwrap_or_default();
    let mut starts = Vec::new();
    for (space, _) in sentence.match_indices(' ').take(MAX_GAP_WORDS) {
        starts.push(end + sentence.len() - sentence[space + 1..].trim_start_matches('(').len());
    }
    starts
}

/// Where the value begins in "use VALUE as the password", "VALUE is the admin password" or "VALUE, the password, …".
pub(super) fn before(text: &str, start: usize, end: usize) -> Option<(Tie, usize)> {
    let next = text[end..].strip_prefix(' ').and_then(|rest| rest.split(' ').next()).unwrap_or_default();
    // In "the password manager" it is no label.
    if next.starts_with(char::is_alphabetic) && !is_among(next, &["for", "of", "on", "in", "to", "and", "when"]) {
        return None;
    }
    let mut rest = text[..start].strip_suffix(' ')?;
    for _ in 0..4 {
        let (earlier, word) = rest.rsplit_once(' ')?;
        let value = earlier.trim_end_matches(|character: char| !character.is_whitespace()).len();
        if is_among(word, &["is", "as"]) {
            return Some((Tie::Beside, value));
        }
        if word == "the" && earlier.ends_with(',') && text[end..].starts_with(',') {
            return Some((Tie::Aside, value));
        }
        if !word.chars().all(char::is_alphabetic) || is_among(word, ASIDES) {
            return None;
        }
        rest = earlier;
    }
    None
}

/// Where each cell begins in the column of a Markdown table whose heading ends with the label at `start..end`.
pub(super) fn below(text: &str, start: usize, end: usize) -> Vec<usize> {
    let mut cells = Vec::new();
    if !text[end..].trim_start_matches(['*', '`', ' ']).starts_with('|') {
        return cells;
    }
    let near = &text[text.floor_char_boundary(start.saturating_sub(MAX_HEADER_BYTES))..start];
    let column = near.rsplit('\n').next().unwrap_or_default().matches('|').count();
    let Some(header_end) = text[end..text.floor_char_boundary(end + MAX_HEADER_BYTES)].find('\n') else { return cells };
    let mut row_start = end + header_end + 1;
    for (number, row) in text[row_start..].split_inclusive('\n').enumerate() {
        let is_rule = row.contains('-') && row.chars().all(|character| "|-: \r\n".contains(character));
        if is_rule != (number == 0) || !row.contains('|') {
            break;
        }
        if let Some(cell) = row.splitn(column + 1, '|').nth(column) {
            cells.push(row_start + row.len() - cell.trim_start_matches(' ').len());
        }
        row_start += row.len();
    }
    cells
}

/// `client_secret: word`. A type or a variable in code would have a capital, or a sign after it.
fn is_yaml_setting(name: &str, value: &str) -> bool {
    let is_clear =
        ["_password", "_pass", "_secret", "secret_key", "api_key"].iter().any(|ending| name.ends_with(ending));
    let line = value.lines().next().unwrap_or_default();
    let value = line.split(" #").next().unwrap_or_default().trim_end().trim_matches(['"', '\'']);
    let is_plain = value.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    is_clear && is_plain
}

/// Past the `**` that ends `**Password:**`, and the spaces after it.
fn after_emphasis(text: &str) -> &str {
    let rest = text.trim_start_matches(['*', '_']);
    if rest.starts_with(char::is_whitespace) { rest } else { text }.trim_start_matches([' ', '\t', '\u{a0}'])
}

/// Past the type in `password: str = "…"`.
fn after_type(text: &str) -> &str {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_alphabetic() || character == '&');
    rest.strip_prefix(" = ").unwrap_or(text)
}

/// Past the call in `String::from("…")`.
fn after_wrapper(text: &str) -> &str {
    match WRAPPERS.iter().find_map(|wrapper| text.strip_prefix(wrapper)) {
        Some(argument) if argument.starts_with(['"', '\'']) => argument,
        _ => text,
    }
}

/// The next line with text, if nothing but a YAML block's sign or a code fence comes first.
fn on_next_line(text: &str) -> Option<&str> {
    let below = text.trim_start_matches(['|', '>', '-', '\r']).strip_prefix('\n')?.trim_start();
    match below.strip_prefix("```") {
        Some(fence) => Some(fence.split_once('\n')?.1.trim_start()),
        None => Some(below),
    }
}

/// `deploy --token swordfish -v`, and not "add a --token option".
fn is_in_command(text: &str, start: usize, value: usize) -> bool {
    if !text[start..].starts_with("--") {
        return false;
    }
    let before = last_word(&text[..start]);
    let is_prose = is_among(before, &["a", "an", "the", "new", "its", "and", "or", "of", "with", "when", "if"]);
    let after =
        text[value..].trim_start_matches(|character: char| !character.is_whitespace() && !"`;|".contains(character));
    let goes_on_in_words = after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphabetic));
    !is_prose && !goes_on_in_words && !text[start..value].contains('`')
}

/// What follows each "is" or colon in "… for the staging database is now …".
fn sentence_links(mut rest: &str) -> Vec<&str> {
    let mut links = Vec::new();
    let mut is_in_aside = false;
    for place in 0..MAX_GAP_WORDS {
        let Some((word, after)) = rest.split_once(' ') else { break };
        if word.contains('\n') || word.ends_with(['.', '!', '?', ';']) {
            break;
        }
        rest = after;
        let is_giver =
            word.starts_with(char::is_uppercase) && is_among(after.split(' ').next().unwrap_or_default(), GIVING);
        let opens_aside = place == 0 && (word.starts_with('(') || is_among(word, ASIDES) || is_giver);
        let has_colon = word.trim_end_matches(['*', '_']).ends_with(':');
        let word = word.trim_end_matches([':', ',', '*', '_']);
        is_in_aside |= opens_aside;
        if is_among(word, LINKS) || (has_colon && is_in_aside) {
            links.push(rest);
            is_in_aside = opens_aside;
        } else if !is_in_aside && !is_among(word, FILLERS) {
            break;
        }
    }
    links
}
