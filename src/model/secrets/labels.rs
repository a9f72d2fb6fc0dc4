//! Secrets that are known by a label: `DB_PASSWORD=…`, `**API key:** …`, "the password is …".
//!
//! Three things are weighed: how clearly the label names a secret, how firmly the value is tied to it, and how the value
//! looks. The weaker the first two, the more random the value has to be.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::secrets::extent::Value;
use crate::model::secrets::names::{Label, OTHER_LANGUAGES, label_of};
use crate::model::secrets::ties::Tie;
use crate::model::secrets::values::{Look, is_among, look_of, words_of};
use crate::model::secrets::{Kind, Secret, fallbacks, names, plain_words, sentences, ties, values};

/// With nothing between labels to end a value, each would have all the rest judged again.
const MAX_LABELS_IN_A_RUN: usize = 16;

pub(super) fn find(text: &str) -> Vec<Secret> {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        let english = "pass|pw|psk|pin|secret|token|key|cred|log ?in|sign in|auth|salt|sig|sess|sid|pat|cookie|code|pepper|phrase";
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

        if let Some((tie, at)) = fallbacks::after(text, start, end) {
            found.extend(secret_at(text, at, label, tie));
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
            if let Some((tie, at)) = ties::before(text, start, end) {
                found.extend(secret_at(text, at, label, tie));
            }
            if matches!(label, Label::Password | Label::Login) {
                found.extend(ties::near(text, end).into_iter().find_map(|at| secret_at(text, at, label, Tie::Near)));
            }
            for range in sentences::find(text, start, end, label) {
                found.push(Secret { kind: kind_of(label), range });
            }
        }
    }
    found
}

/// An address's user, a part of an Amazon resource name or of a path in code, a macro, the verb "pass", or a test's verdict.
fn is_part_of_something_else(before: &str, name: &str, after: &str) -> bool {
    if ["::", "![", "!("].iter().any(|code| after.starts_with(code)) || is_between_paths(before, after) {
        return true;
    }
    match name {
        "PASS" => !after.starts_with('='),
        "pass" | "Pass" => {
            !after.trim_start_matches(['*', '"', '\'', ' ']).starts_with([':', '=']) && !after.starts_with(" is ")
        }
        _ => before.ends_with("://") || (before.ends_with(':') && after.starts_with(':')) || after.starts_with(">@"),
    }
}

/// The last folder of one path in a list of them: `PATH=/opt/pw:/usr/bin`, `-v ./secret:/run/secret`.
fn is_between_paths(before: &str, after: &str) -> bool {
    let Some(next) = after.strip_prefix(":/") else { return false };
    // A password can begin with a slash too, but hardly with a whole word between two.
    let rest = next.trim_start_matches(|character: char| character.is_ascii_lowercase());
    let is_folder = (next.len() - rest.len() >= 3 && rest.starts_with(['/', ':'])) || next.starts_with("Users/");
    before.ends_with('/') && is_folder
}

fn secret_at(text: &str, at: usize, label: Label, tie: Tie) -> Option<Secret> {
    let value = Value::at(text, at)?;
    if label == Label::Login {
        let is_first_argument = text[..at].ends_with('(');
        return match password_after_user(text, at, &value) {
            Some(at) if matches!(tie, Tie::Near | Tie::Aside) => secret_at(text, at, Label::Password, tie),
            Some(at) if tie != Tie::Beside || is_first_argument => secret_at(text, at, Label::Password, Tie::Beside),
            Some(password) => secret_at(text, password, Label::Password, Tie::Aside)
                .or_else(|| secret_at(text, at, Label::Vague, tie)),
            None if text[..at].ends_with("CREDENTIALS=") && look_of(&text[value.range.clone()]) == Look::Mixed => {
                secret_at(text, at, Label::Token, tie)
            }
            None => secret_at(text, at, Label::Vague, tie),
        };
    }
    is_secret(label, tie, text, &value).then_some(Secret { kind: kind_of(label), range: value.range })
}

fn kind_of(label: Label) -> Kind {
    match label {
        Label::Password | Label::QualifiedPassword | Label::Pin => Kind::Password,
        _ => Kind::Token,
    }
}

/// Where it begins in `admin:password`, `admin / password` or `("admin", "password")`, of which `value` is the first word.
fn password_after_user(text: &str, at: usize, value: &Value) -> Option<usize> {
    let quote = value.range.start - at;
    if text.get(value.range.end + quote..)?.starts_with(" / ") {
        return Some(value.range.end + quote + " / ".len());
    }
    if text[..at].ends_with('(') && text[value.range.end + quote..].starts_with(", ") {
        return Some(value.range.end + quote + ", ".len());
    }
    let (user, password) = text[value.range.clone()].split_once([':', '/'])?;
    (!user.is_empty() && !password.contains('/')).then_some(value.range.start + user.len() + 1)
}

fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// As in a backup code, `4821-9930`. The parts of a date are shorter.
fn is_digit_groups(value: &str) -> bool {
    value.contains('-')
        && value.split('-').all(|group| group.len() >= 4 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_possessive(after: &str) -> bool {
    after.starts_with("'s ") || after.starts_with("’s ")
}

/// A name that begins a description of the secret: `API_KEY=OpenAI key`, `API_KEY=Stripe's key`.
fn is_description(value: &str, after: &str) -> bool {
    let is_proper_name = value.starts_with(char::is_uppercase) && value.chars().all(char::is_alphabetic);
    if !is_proper_name || look_of(value) == Look::Random {
        return false;
    }
    let Some(next) = after.strip_prefix(' ') else { return is_possessive(after) };
    for word in next.split(' ').take(3) {
        if is_among(
            word.split(['.', ',', ')', '\r', '\n']).next().unwrap_or_default(),
            &["key", "token", "secret", "password"],
        ) {
            return true;
        }
        if !word.chars().all(char::is_alphabetic) {
            break;
        }
    }
    false
}

/// The service in "send the password to ldap-proxy-01".
fn is_receiver(before: &str, value: &str) -> bool {
    let Some(before) = before.trim_end_matches('`').strip_suffix(" to ") else { return false };
    let verbs =
        ["send", "sends", "sent", "pass", "passes", "forward", "forwards", "submit", "submits", "post", "posts"];
    !value.contains(char::is_uppercase) && before.rsplit(' ').skip(1).take(4).any(|word| is_among(word, &verbs))
}

fn is_secret(label: Label, tie: Tie, text: &str, value: &Value) -> bool {
    let written = &text[value.range.clone()];
    let (length, after) = (written.len(), &text[value.range.end..]);
    // More words after it make it the start of a description: "Password: twelve characters or more".
    let goes_on = after.starts_with(": ")
        || is_possessive(after)
        || after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphanumeric));
    let stands_alone = value.is_quoted || !goes_on;
    // `connect(password=name)`
    let is_argument = !value.is_quoted && matches!(tie, Tie::Setting | Tie::Colon) && after.starts_with([',', ')']);
    let is_assigned = stands_alone || text[..value.range.start].ends_with('=');
    let is_set = is_assigned && matches!(tie, Tie::Variable | Tie::Setting) && !is_argument;
    let is_told = matches!(tie, Tie::Colon | Tie::Sentence) && stands_alone && !is_argument;
    let is_name = written.contains(['-', '_']);
    // Neither prose nor code stands here, so what only resembles them is a password: `DB_PASSWORD=butterfly`.
    let is_literal =
        is_set && (value.is_quoted || (tie == Tie::Variable && !text[..value.range.start].ends_with("= ")));
    let ends_phrase = !goes_on || [" to ", " for ", " and "].iter().any(|next| after.starts_with(next));
    if names::is_word_for_password(written) {
        return false;
    }
    if !value.is_quoted && is_description(written, after) {
        return false;
    }
    if !value.is_quoted && tie != Tie::Variable && names::is_program_name(written) {
        return false;
    }
    if tie == Tie::Sentence && is_receiver(&text[..value.range.start], written) {
        return false;
    }
    // The shell runs what is between backticks.
    if text[..value.range.start].ends_with("=`") && written.contains(" -") {
        return false;
    }
    // The first row that fits decides.
    match (label, look_of(written)) {
        (Label::Token, _) if !is_set && names::is_token_name(written) => false,
        (Label::Password, Look::Harmless) => is_literal && values::may_be_literal(written),
        (Label::QualifiedPassword, Look::Harmless) => is_told && is_digit_groups(written),
        (_, Look::Harmless) => false,
        _ if tie == Tie::Near => values::is_strong(written),
        (Label::Password, _) if tie == Tie::Aside => values::is_strong(written) || values::is_disguised(written),
        (Label::Token, Look::Random) if tie == Tie::Aside => length >= 24 && !is_hex(&written.replace('-', "")),
        _ if tie == Tie::Aside => false,
        (Label::Pin, look) => look == Look::Number && (4..=8).contains(&length) && tie != Tie::Beside && stands_alone,

        (Label::Password, Look::Random) => true,
        (Label::Password, Look::Mixed) => length >= 6 || is_set,
        (Label::Password, Look::Name) if is_set || (tie == Tie::Colon && is_told && !value.is_quoted) => true,
        (Label::Password, Look::Name) if value.is_quoted && values::is_disguised(written) => true,
        // Not "send the password to auth-service-v2", nor "the password is `db-password-v2`", which says where it is.
        (Label::Password, Look::Name) => {
            let is_receiver = text[..value.range.start].trim_end_matches(['`', '"', '\'']).ends_with(" to ");
            is_told && !is_receiver && !values::names_a_secret(written)
        }
        (Label::Password, Look::Number) => (length >= 4 && (is_set || is_told)) || (length >= 6 && ends_phrase),
        (Label::Password, Look::Word) if is_set || (is_told && value.is_quoted) => length >= 4,
        (Label::Password, Look::Word)
            if tie == Tie::Sentence
                && (is_told || after.starts_with(" for "))
                && plain_words::is_password(&text[..value.range.start], written) =>
        {
            true
        }
        (Label::Password, Look::Word) => {
            let shortest = if tie == Tie::Colon || !values::is_wordlike(written) { 8 } else { 10 };
            is_told && length >= shortest && !values::may_be_english(written)
        }
        (Label::Password, Look::Words) => is_set || (is_told && (value.is_quoted || words_of(written).len() >= 3)),

        (Label::Token, Look::Random) => length >= 16 || (tie != Tie::Beside && (length >= 10 || is_set)),
        (Label::Token, Look::Mixed) if is_set => length >= 6,
        (Label::Token, Look::Mixed) if tie == Tie::Setting && length >= 8 && !is_name => {
            values::is_strong(written) || !values::names_a_secret(written)
        }
        (Label::Token, Look::Mixed) => (tie != Tie::Beside && length >= 20) || (is_told && length >= 10 && !is_name),
        (Label::Token, Look::Number) => length >= 12 && is_set,
        (Label::Token, Look::Word | Look::Words | Look::Name) => tie == Tie::Variable && is_set && length >= 6,

        (Label::QualifiedPassword | Label::QualifiedToken, _) if is_secret(Label::Vague, tie, text, value) => true,
        (Label::QualifiedPassword, Look::Random | Look::Mixed) => length >= 6 && (is_set || is_told),
        (Label::QualifiedPassword, Look::Word | Look::Words) => {
            is_literal && length >= 8 && written == written.to_lowercase()
        }
        (Label::QualifiedToken, Look::Random | Look::Mixed) => length >= 8 && is_literal && !is_name,

        // A cache's key: `rate:ip:203.0.113.9`.
        (Label::Vague, _) if tie == Tie::Sentence && written.matches(':').count() >= 2 => false,
        (Label::Vague, Look::Random) => match tie {
            Tie::Variable => true,
            Tie::Beside => length >= 24 && !is_hex(written),
            _ => length >= 16 || values::is_strong(written),
        },
        (Label::Vague, Look::Mixed) => tie != Tie::Beside && ((length >= 24 && !is_name) || values::is_strong(written)),
        (Label::QualifiedPassword | Label::QualifiedToken | Label::Vague | Label::Login, _) => false,
    }
}
