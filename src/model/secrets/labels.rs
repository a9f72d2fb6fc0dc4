//! Secrets that are known by a label: `DB_PASSWORD=…`, `**API key:** …`, "the password is …".
//!
//! Three things are weighed: how clearly the label names a secret, how firmly the value is tied to it, and how the value
//! looks. The weaker the first two, the more random the value has to be.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Kind, Secret,
    values::{Look, Value, is_among, look_of, words_of},
};

const MAX_NAME_BYTES: usize = 64;
/// How far a sentence is followed from its label.
const MAX_GAP_WORDS: usize = 9;
const MAX_GAP_BYTES: usize = 160;

const PASSWORD_ENDINGS: &[&str] =
    &["password", "passwd", "passphrase", "passcode", "sshpass", "requirepass", "storepass", "keypass", "passwort"];
const OTHER_LANGUAGES: &str = "ontraseña|ot de passe|[Ss]enha|ароль|密码|密碼|パスワード|비밀번호";
/// Before "key", these say that it opens something.
const SECRET_KEYS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "signing",
    "encryption",
    "master",
    "license",
    "licence",
    "account",
    "auth",
    "app",
    "application",
    "client",
    "subscription",
    "admin",
    "service",
    "shared",
    "role",
    "deploy",
    "recovery",
];
/// Before "key" or "token", these say that it does not.
const OPEN_KEYS: &[&str] = &[
    "public",
    "pub",
    "publishable",
    "site",
    "host",
    "cache",
    "sort",
    "primary",
    "foreign",
    "partition",
    "row",
    "hash",
    "unique",
    "lookup",
    "idempotency",
    "dedupe",
    "object",
    "project",
    "issue",
    "page",
    "next",
    "continuation",
    "design",
    "gpg",
    "pgp",
    "kms",
];
/// After the label's word, these make it a fact about the secret: `PASSWORD_FILE`, `tokenId`.
const FACTS: &[&str] = &[
    "id",
    "ids",
    "name",
    "file",
    "path",
    "dir",
    "url",
    "uri",
    "endpoint",
    "ref",
    "arn",
    "hash",
    "sha",
    "digest",
    "fingerprint",
    "checksum",
    "version",
    "prefix",
    "type",
    "algorithm",
    "regex",
    "pattern",
    "address",
    "commit",
];
/// After it, these leave it the secret itself: `DB_PASSWORD_PROD`, `SECRET_KEY_BASE`.
const VARIANTS: &[&str] = &[
    "prod",
    "production",
    "staging",
    "stage",
    "dev",
    "development",
    "test",
    "qa",
    "live",
    "local",
    "ci",
    "old",
    "new",
    "base",
    "value",
    "admin",
    "root",
    "primary",
    "replica",
    "backup",
    "ro",
    "rw",
    "eu",
    "us",
];
/// A value may follow these.
const LINKS: &[&str] =
    &["is", "was", "are", "be", "to", "now", "still", "currently", "becomes", "remains", "ist", "es", "est"];
/// These may stand between a label and its link.
const FILLERS: &[&str] =
    &["has", "been", "should", "will", "must", "set", "reset", "changed", "rotated", "updated", "here", "we", "use"];
/// These open a few words on what the secret is for.
const PREPOSITIONS: &[&str] = &["for", "of", "on", "in", "at", "to", "from", "für", "para", "de", "du"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Password,
    Pin,
    Token,
    /// Often something else, as a bare "key" is.
    Vague,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tie {
    /// `NAME=value`, `NAME: value`, or a flag in a command.
    Variable,
    /// `name=value` or `name: "value"`.
    Setting,
    /// `Name: value`, or a table's next cell.
    Colon,
    /// "The name is value".
    Sentence,
    /// Only a space or a line break.
    Beside,
}

pub(super) fn find(text: &str) -> Vec<Secret> {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(
            "({OTHER_LANGUAGES})|(?i-u:pass|pw|psk|pin|secret|token|key|cred|auth|salt|sig|sess|cookie)"
        ))
        .expect("the rule is valid")
    });
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(hint) = HINT.find_at(text, from) {
        let start = from + text[from..hint.start()].trim_end_matches(is_in_name).len();
        from = text.len() - text[hint.end()..].trim_start_matches(is_in_name).len();
        let name = text[start..from].trim_end_matches(['.', '_', '-']);
        let is_other_language = !hint.as_str().is_ascii() || ["ot de passe", "senha", "Senha"].contains(&hint.as_str());
        let label = if is_other_language { Some(Label::Password) } else { label_of(name, &text[..start]) };
        let Some(label) = label else { continue };
        for (tie, at) in ties(text, start, start + name.len()) {
            let Some(value) = Value::at(text, at) else { continue };
            if is_secret(label, tie, text, &value) {
                let kind = if matches!(label, Label::Password | Label::Pin) { Kind::Password } else { Kind::Token };
                from = from.max(value.range.end);
                found.push(Secret { kind, range: value.range });
                break;
            }
        }
    }
    found
}

/// The word that `text` ends with, before one space.
fn last_word(text: &str) -> &str {
    let Some(text) = text.strip_suffix(' ') else { return "" };
    &text[text.trim_end_matches(|character: char| character.is_ascii_alphanumeric()).len()..]
}

fn label_of(name: &str, before: &str) -> Option<Label> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let words = words_of(name);
    for (place, word) in words.iter().enumerate().rev() {
        let previous = if place > 0 { words[place - 1] } else { last_word(before) };
        let word = word.to_ascii_lowercase();
        let label = match word.as_str() {
            "key" | "token" if is_among(previous, OPEN_KEYS) => return None,
            "key" if is_among(previous, SECRET_KEYS) => Label::Token,
            // "First pass: …", "the tests pass: …"
            "pass" if words.len() == 1 && !is_among(previous, &["", "db", "admin", "root"]) && name != "PASS" => {
                Label::Vague
            }
            "pass" | "pw" | "pwd" | "psk" => Label::Password,
            "pin" => Label::Pin,
            "credential" | "credentials" | "creds" => Label::Token,
            "key" | "auth" | "authorization" | "salt" | "sig" | "sessionid" | "cookie" => Label::Vague,
            "session" if before.ends_with("ookie: ") => Label::Vague,
            _ if PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Label::Password,
            _ if ["secret", "token", "apikey", "accesskey", "authkey"].iter().any(|ending| word.ends_with(ending)) => {
                Label::Token
            }
            _ => continue,
        };
        let after = &words[place + 1..];
        if after.iter().any(|word| is_among(word, FACTS)) {
            return None;
        }
        let is_itself = after.iter().all(|word| is_among(word, VARIANTS) || word.parse::<u8>().is_ok());
        return Some(if is_itself { label } else { Label::Vague });
    }
    None
}

/// The places where the value of the label at `start..end` may begin, the likeliest first.
fn ties(text: &str, start: usize, end: usize) -> Vec<(Tie, usize)> {
    let name = &text[start..end];
    let near = &text[..text.floor_char_boundary(end + MAX_GAP_BYTES)];
    let place = |rest: &str| near.len() - rest.len();
    let closed = near[end..].trim_start_matches(['*', '_', '`', '"', '\'', '\\', ']']);
    let spaced = closed.trim_start_matches([' ', '\t', '\u{a0}']);
    let is_variable =
        name.starts_with("--") || (name == name.to_uppercase() && (name.contains('_') || closed.starts_with('=')));

    if text[..start].ends_with('<') && closed.starts_with('>') {
        return vec![(Tie::Setting, place(&closed[1..]))];
    }
    let signs = [":=", "=>", "===", "==", "=", ":", "：", "|", "->", "→", "- ", "— ", "– ", "是", "は"];
    if let Some(sign) = signs.into_iter().find(|sign| spaced.starts_with(sign)) {
        let after_sign = &spaced[sign.len()..];
        let value = after_emphasis(after_sign);
        if let Some(below) = on_next_line(value) {
            return vec![(Tie::Beside, place(below))];
        }
        let is_tight = sign == "=" && closed.starts_with('=') && value.len() == after_sign.len();
        let tie = match sign {
            // `TOKEN= make` sets nothing.
            "=" if closed.starts_with('=') && !is_tight => Tie::Beside,
            "=" | ":" if is_variable => Tie::Variable,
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
    if let Some(argument) = closed.strip_prefix(['(', ',']).map(str::trim_start) {
        return if argument.starts_with(['"', '\'']) { vec![(Tie::Beside, place(argument))] } else { Vec::new() };
    }
    if spaced.len() == closed.len() {
        return Vec::new();
    }
    let mut ties =
        vec![(if is_in_command(text, start, place(spaced)) { Tie::Variable } else { Tie::Beside }, place(spaced))];
    ties.extend(sentence_links(spaced).into_iter().map(|rest| (Tie::Sentence, place(rest))));
    ties
}

/// Past the `**` that ends `**Password:**`, and the spaces after it.
fn after_emphasis(text: &str) -> &str {
    let rest = text.trim_start_matches(['*', '_']);
    if rest.starts_with(char::is_whitespace) { rest } else { text }.trim_start_matches([' ', '\t', '\u{a0}'])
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
    let after = text[value..].trim_start_matches(|character: char| !character.is_whitespace() && character != '`');
    let goes_on_in_words = after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphabetic));
    !is_prose && !goes_on_in_words && !text[start..value].contains('`')
}

/// What follows each "is" or colon in "… for the staging database is now …".
fn sentence_links(mut rest: &str) -> Vec<&str> {
    let mut links = Vec::new();
    let mut is_in_aside = false;
    for place in 0..MAX_GAP_WORDS {
        let Some((word, after)) = rest.split_once(' ') else { break };
        if word.contains('\n') || word.ends_with(['.', '!', '?', ';', ',']) {
            break;
        }
        rest = after;
        let opens_aside = place == 0 && (word.starts_with('(') || is_among(word, PREPOSITIONS));
        let has_colon = word.trim_end_matches(['*', '_']).ends_with(':');
        let word = word.trim_end_matches([':', '*', '_']);
        if is_among(word, LINKS) || word == "=" || (has_colon && (is_in_aside || opens_aside)) {
            links.push(rest);
            is_in_aside = opens_aside;
        } else if opens_aside {
            is_in_aside = true;
        } else if !is_in_aside && !is_among(word, FILLERS) {
            break;
        }
    }
    links
}

fn is_secret(label: Label, tie: Tie, text: &str, value: &Value) -> bool {
    let written = &text[value.range.clone()];
    let (length, after) = (written.len(), &text[value.range.end..]);
    // More words after it make it the start of a description: "Password: twelve characters or more".
    let goes_on =
        after.starts_with(": ") || after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphanumeric));
    let stands_alone = value.is_quoted || !goes_on;
    let is_name = written.contains(['-', '_']);
    let is_argument = !value.is_quoted && after.starts_with([',', ')']);
    let is_assigned = stands_alone || text[..value.range.start].ends_with('=');
    let is_set = is_assigned && (tie == Tie::Variable || (tie == Tie::Setting && !is_argument));
    let is_told = matches!(tie, Tie::Colon | Tie::Sentence) && stands_alone && !is_argument;
    match (label, look_of(written)) {
        (_, Look::Harmless) => false,
        (Label::Pin, look) => look == Look::Number && (4..=8).contains(&length) && tie != Tie::Beside && stands_alone,

        (Label::Password, Look::Random) => true,
        (Label::Password, Look::Mixed) => length >= 6 || is_set,
        (Label::Password, Look::Number) => length >= 4 && (is_set || is_told),
        (Label::Password, Look::Word) if is_set || (is_told && value.is_quoted) => length >= 4,
        (Label::Password, Look::Word) => is_told && length >= if tie == Tie::Colon { 8 } else { 10 },
        (Label::Password, Look::Words) => is_set || (is_told && (value.is_quoted || words_of(written).len() >= 3)),

        (Label::Token, Look::Random) => length >= 16 || (tie != Tie::Beside && (length >= 10 || is_set)),
        (Label::Token, Look::Mixed) if is_set => length >= 6,
        (Label::Token, Look::Mixed) => (tie != Tie::Beside && length >= 20) || (is_told && length >= 10 && !is_name),
        (Label::Token, Look::Number) => length >= 12 && is_set,
        (Label::Token, Look::Word | Look::Words) => tie == Tie::Variable && is_set && length >= 6,

        (Label::Vague, Look::Random) => match tie {
            Tie::Variable => true,
            Tie::Beside => length >= 24 && !written.bytes().all(|byte| byte.is_ascii_hexdigit()),
            _ => length >= 16,
        },
        (Label::Vague, Look::Mixed) => tie != Tie::Beside && length >= 24 && !is_name,
        (Label::Vague, _) => false,
    }
}
