//! Secrets that are known by a label: `DB_PASSWORD=…`, `**API key:** …`, "the password is …".
//!
//! Three things are weighed: how clearly the label names a secret, how firmly the value is tied to it, and how the value
//! looks. The weaker the first two, the more random the value has to be.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Kind, Secret,
    ties::{self, Tie, last_word},
    values::{self, Look, Value, is_among, look_of, words_of},
};

const MAX_NAME_BYTES: usize = 64;
/// With nothing between labels to end a value, each would have all the rest judged again.
const MAX_LABELS_IN_A_RUN: usize = 16;

const PASSWORD_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "sshpass",
    "requirepass",
    "storepass",
    "keypass",
    "passwort",
    "dbpass",
    "rootpw",
    "bindpw",
    "masterauth",
];
const TOKEN_ENDINGS: &[&str] = &["secret", "token", "apikey", "accesskey", "authkey"];
/// "Password", without a first letter where that may be a capital.
const OTHER_LANGUAGES: &[&str] =
    &["ontraseña", "ot de passe", "achtwoord", "senha", "Senha", "ароль", "密码", "密碼", "パスワード", "비밀번호"];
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
/// A name that starts with one of these is a switch or a limit.
const SWITCHES: &[&str] = &["use", "require", "allow", "enable", "disable", "has", "is", "skip", "max", "min", "show"];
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
    "readonly",
    "replica",
    "backup",
    "ro",
    "rw",
    "eu",
    "us",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Password,
    Pin,
    /// Its value is a user and a password.
    Login,
    Token,
    /// Often something else, as a bare "key" is.
    Vague,
}

pub(super) fn find(text: &str) -> Vec<Secret> {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        let english = "pass|pw|psk|pin|secret|token|key|cred|login|auth|salt|sig|sess|sid|pat|cookie|code|pepper";
        Regex::new(&format!("{}|(?i-u:{english})", OTHER_LANGUAGES.join("|"))).expect("the rule is valid")
    });
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let mut found = Vec::new();
    let mut from = 0;
    let mut labels_in_run = 0;
    while let Some(hint) = HINT.find_at(text, from) {
        if text[from..hint.start()].contains([' ', '\t', '\n', '"', '\'']) {
            labels_in_run = 0;
        }
        let start = from + text[from..hint.start()].trim_end_matches(is_in_name).len();
        from = text.len() - text[hint.end()..].trim_start_matches(is_in_name).len();
        let name = text[start..from].trim_end_matches(['.', '_', '-']);
        let end = start + name.len();
        let label = if OTHER_LANGUAGES.contains(&hint.as_str()) {
            Some(Label::Password)
        } else {
            label_of(name, &text[..start])
        };
        let Some(label) = label else { continue };
        labels_in_run += 1;
        if labels_in_run > MAX_LABELS_IN_A_RUN || is_part_of_something_else(&text[..start], name, &text[end..]) {
            continue;
        }

        let cells = ties::below(text, start, end);
        if !cells.is_empty() {
            found.extend(cells.into_iter().filter_map(|at| secret_at(text, at, label, Tie::Sentence)));
        } else if let Some(secret) =
            ties::after(text, start, end).into_iter().find_map(|(tie, at)| secret_at(text, at, label, tie))
        {
            from = from.max(secret.range.end);
            found.push(secret);
        } else {
            if let Some(at) = ties::before(text, start, end) {
                found.extend(secret_at(text, at, label, Tie::Beside));
            }
            if label == Label::Password {
                found.extend(ties::near(text, end).into_iter().find_map(|at| secret_at(text, at, label, Tie::Near)));
            }
        }
    }
    found
}

/// An address's user, a part of an Amazon resource name, the verb "pass", or a test's verdict.
fn is_part_of_something_else(before: &str, name: &str, after: &str) -> bool {
    match name {
        "PASS" => !after.starts_with('='),
        "pass" | "Pass" => {
            !after.trim_start_matches(['*', '"', '\'', ' ']).starts_with([':', '=']) && !after.starts_with(" is ")
        }
        _ if before.ends_with("://") => true,
        _ => (before.ends_with(':') && after.starts_with(':')) || after.starts_with(">@"),
    }
}

fn label_of(name: &str, before: &str) -> Option<Label> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let words = words_of(name);
    if is_among(words.first()?, SWITCHES) || words.contains(&"PUBLIC") {
        return None;
    }
    for (place, word) in words.iter().enumerate().rev() {
        let previous = if place > 0 { words[place - 1] } else { last_word(before) };
        let word = word.to_ascii_lowercase();
        let label = match word.as_str() {
            "key" | "token" if is_among(previous, OPEN_KEYS) => return None,
            "key" if previous.eq_ignore_ascii_case("wifi") => Label::Password,
            "code" if is_among(previous, &["recovery", "backup"]) => Label::Token,
            "pat" if words[place] == "PAT" => Label::Token,
            "auth" if previous.eq_ignore_ascii_case("basic") => Label::Login,
            "password" if ["ser/", "sername/", "ogin/"].iter().any(|user| before.ends_with(user)) => Label::Login,
            "key" if is_among(previous, SECRET_KEYS) => Label::Token,
            // "First pass: …", "the tests pass: …"
            "pass" if words.len() == 1 && !is_among(previous, &["", "db", "admin", "root"]) && name != "PASS" => {
                Label::Vague
            }
            "pass" | "pw" | "pwd" | "psk" => Label::Password,
            "pin" => Label::Pin,
            "login" if place + 1 == words.len() => Label::Login,
            "credential" | "credentials" | "creds" => Label::Login,
            "key" | "auth" | "authorization" | "salt" | "pepper" | "phpsessid" | "jsessionid" | "sig" | "sid"
            | "sessionid" | "cookie" => Label::Vague,
            "signature" | "code" if before.ends_with(['?', '&']) => Label::Vague,
            "session" if before.ends_with("ookie: ") => Label::Vague,
            _ if PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Label::Password,
            _ if TOKEN_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Label::Token,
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

fn secret_at(text: &str, at: usize, label: Label, tie: Tie) -> Option<Secret> {
    let value = Value::at(text, at)?;
    if label == Label::Login {
        return match password_after_user(text, at, &value) {
            Some(at) if tie != Tie::Beside => secret_at(text, at, Label::Password, Tie::Beside),
            _ => secret_at(text, at, Label::Vague, tie),
        };
    }
    let kind = if matches!(label, Label::Password | Label::Pin) { Kind::Password } else { Kind::Token };
    is_secret(label, tie, text, &value).then_some(Secret { kind, range: value.range })
}

/// Where it begins in `admin:password` or `admin / password`, of which `value` is the first word.
fn password_after_user(text: &str, at: usize, value: &Value) -> Option<usize> {
    let quote = value.range.start - at;
    if text.get(value.range.end + quote..)?.starts_with(" / ") {
        return Some(value.range.end + quote + " / ".len());
    }
    let (user, password) = text[value.range.clone()].split_once([':', '/'])?;
    (!user.is_empty() && !password.contains('/')).then_some(value.range.start + user.len() + 1)
}

fn is_secret(label: Label, tie: Tie, text: &str, value: &Value) -> bool {
    let written = &text[value.range.clone()];
    let (length, after) = (written.len(), &text[value.range.end..]);
    // More words after it make it the start of a description: "Password: twelve characters or more".
    let goes_on =
        after.starts_with(": ") || after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphanumeric));
    let stands_alone = value.is_quoted || !goes_on;
    // `connect(password=name)`
    let is_argument = !value.is_quoted && matches!(tie, Tie::Setting | Tie::Colon) && after.starts_with([',', ')']);
    let is_assigned = stands_alone || text[..value.range.start].ends_with('=');
    let is_set = is_assigned && matches!(tie, Tie::Variable | Tie::Setting) && !is_argument;
    let is_told = matches!(tie, Tie::Colon | Tie::Sentence) && stands_alone && !is_argument;
    let is_name = written.contains(['-', '_']);
    match (label, look_of(written)) {
        (_, Look::Harmless) => false,
        _ if tie == Tie::Near => values::is_strong(written),
        (Label::Pin, look) => look == Look::Number && (4..=8).contains(&length) && tie != Tie::Beside && stands_alone,

        (Label::Password, Look::Random) => true,
        (Label::Password, Look::Mixed) => length >= 6 || is_set,
        (Label::Password, Look::Name) => is_set || (tie == Tie::Colon && is_told && !value.is_quoted),
        (Label::Password, Look::Number) => length >= 4 && (is_set || is_told),
        (Label::Password, Look::Word) if is_set || (is_told && value.is_quoted) => length >= 4,
        (Label::Password, Look::Word) => {
            is_told && length >= if tie == Tie::Colon { 8 } else { 10 } && !values::may_be_english(written)
        }
        (Label::Password, Look::Words) => is_set || (is_told && (value.is_quoted || words_of(written).len() >= 3)),

        (Label::Token, Look::Random) => length >= 16 || (tie != Tie::Beside && (length >= 10 || is_set)),
        (Label::Token, Look::Mixed) if is_set => length >= 6,
        (Label::Token, Look::Mixed) => (tie != Tie::Beside && length >= 20) || (is_told && length >= 10 && !is_name),
        (Label::Token, Look::Number) => length >= 12 && is_set,
        (Label::Token, Look::Word | Look::Words | Look::Name) => tie == Tie::Variable && is_set && length >= 6,

        (Label::Vague, Look::Random) => match tie {
            Tie::Variable => true,
            Tie::Beside => length >= 24 && !written.bytes().all(|byte| byte.is_ascii_hexdigit()),
            _ => length >= 16 || values::is_strong(written),
        },
        (Label::Vague, Look::Mixed) => tie != Tie::Beside && ((length >= 24 && !is_name) || values::is_strong(written)),
        (Label::Vague | Label::Login, _) => false,
    }
}
