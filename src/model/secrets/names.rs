//! What a name says of its value: `DB_PASSWORD` holds a secret, `PASSWORD_FILE` does not, and a bare "key" may.

use crate::model::secrets::ties::last_word;
use crate::model::secrets::values::{is_among, is_in, is_ordinary, words_of};

const MAX_NAME_BYTES: usize = 64;
/// A longer value may be a real token that happens to end in a word.
const MAX_TOKEN_NAME_BYTES: usize = 19;

const PASSWORD_ENDINGS: &[&str] =
    &["password", "passwd", "passphrase", "passcode", "passwort", "passord", "pass", "pwd", "pw", "masterauth"];
/// Words and programs that only end as a password's name does.
const NO_PASSWORDS: &str = "\
    bypass compass encompass surpass trespass overpass underpass multipass onepass lowpass highpass bandpass allpass \
    subpass prepass renderpass shadowpass depthpass proxypass askpass getpass gopass keepass lastpass oldpwd getpwd getpw";
const TOKEN_ENDINGS: &[&str] = &["secret", "token", "apikey", "accesskey", "authkey"];
/// "Password", without a first letter where that may be a capital.
pub(super) const OTHER_LANGUAGES: &[&str] = &[
    "ontraseña",
    "ot de passe",
    "achtwoord",
    "senha",
    "Senha",
    "ennwort",
    "Şifre",
    "şifre",
    "asło",
    "ösenord",
    "alasana",
    "dgangskode",
    "elszó",
    "heslo",
    "Heslo",
    "口令",
    "ароль",
    "密码",
    "密碼",
    "パスワード",
    "비밀번호",
];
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
    "socket",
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
/// After it, these most likely make it a setting or a part of a program: `PASSWORD_POLICY`, `tokenCount`.
const SETTINGS: &str = "\
    policy rule rules scheme strategy method mode format encoding encoder encryption hasher hashing cipher alg algo \
    validator validators validation strength length len size count limit min max age ttl expiry expires expiration \
    lifetime timeout rounds cost history reset change changed updated rotation login auth check provider backend store \
    storage cache manager source env var command cmd helper header cookie param field input label hint prompt \
    placeholder message text title error template page form route screen class model table column issuer audience \
    scope scopes region location namespace kind status state index complexity entropy blocklist denylist blacklist \
    allowlist whitelist wordlist dictionary charset requirement requirements level quality reuse lockout attempts";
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
pub(super) enum Label {
    Password,
    /// With more words after it, which may say whose it is or may make it a setting: `DB_PASSWORD_ANALYTICS`.
    QualifiedPassword,
    Pin,
    /// Its value is a user and a password.
    Login,
    Token,
    QualifiedToken,
    /// Often something else, as a bare "key" is.
    Vague,
}

pub(super) fn label_of(name: &str, before: &str) -> Option<Label> {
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
            "secret" if is_among(previous, &["existing", "tls", "pull"]) => Label::Vague,
            "key" if previous.eq_ignore_ascii_case("wifi") => Label::Password,
            "code" if is_among(previous, &["recovery", "backup"]) => Label::QualifiedPassword,
            "pat" if words[place] == "PAT" => Label::Token,
            "auth" if previous.eq_ignore_ascii_case("basic") => Label::Login,
            "auth" if place > 0 && name.ends_with("_AUTH") => Label::Login,
            "phrase" if is_among(previous, &["seed", "recovery", "pass"]) => Label::Password,
            "password" | "pass" | "pwd" | "pw"
                if ["ser/", "sername/", "ogin/"].iter().any(|user| before.ends_with(user)) =>
            {
                Label::Login
            }
            "key" if is_among(previous, SECRET_KEYS) => Label::Token,
            // "First pass: …", "the tests pass: …"
            "pass" if matches!(name, "pass" | "Pass") && !is_among(previous, &["", "db", "admin", "root"]) => {
                Label::Vague
            }
            "pass" if !ends_in_password(&format!("{}pass", previous.to_ascii_lowercase())) => return None,
            // Git's setting, which holds a key's id.
            "signingkey" => return None,
            "psk" => Label::Password,
            "pin" => Label::Pin,
            "login" if place + 1 == words.len() => Label::Login,
            "in" if is_among(previous, &["log", "sign"]) => Label::Login,
            "credential" | "credentials" | "creds" => Label::Login,
            "key" | "auth" | "authorization" | "salt" | "pepper" | "phpsessid" | "jsessionid" | "sig" | "sid"
            | "sessionid" | "cookie" => Label::Vague,
            "signature" | "code" if before.ends_with(['?', '&']) => Label::Vague,
            "session" if before.ends_with("ookie: ") => Label::Vague,
            _ if ends_in_password(&word) => Label::Password,
            _ if word.strip_suffix("key").is_some_and(|kind| SECRET_KEYS.contains(&kind)) => Label::Token,
            _ if TOKEN_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Label::Token,
            _ => continue,
        };
        return narrowed(label, &words[place + 1..]);
    }
    None
}

/// The label, given the words that follow it in its name.
fn narrowed(label: Label, after: &[&str]) -> Option<Label> {
    if after.iter().any(|word| is_among(word, FACTS)) {
        return None;
    }
    if after.iter().all(|word| is_among(word, VARIANTS) || word.parse::<u8>().is_ok()) {
        return Some(label);
    }
    let is_setting = after.iter().any(|word| is_setting_word(word));
    match label {
        Label::Password if !is_setting => Some(Label::QualifiedPassword),
        Label::Token if !is_setting => Some(Label::QualifiedToken),
        _ => Some(Label::Vague),
    }
}

fn is_setting_word(word: &str) -> bool {
    is_in(word, SETTINGS)
}

/// Whether a value is itself a name in a program: `password1_field`.
pub(super) fn is_program_name(value: &str) -> bool {
    let Some((start, last)) = value.rsplit_once('_') else { return false };
    start.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
        && is_setting_word(last)
}

/// Whether a value says which token is meant: `csrfmiddlewaretoken`, `cl100k_base`, `ERC721Enumerable`.
pub(super) fn is_token_name(value: &str) -> bool {
    if value.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return TOKEN_ENDINGS.iter().any(|ending| value.ends_with(ending));
    }
    let Some(last) = words_of(value).pop() else { return false };
    let is_known = is_ordinary(last) || is_among(last, VARIANTS);
    value.len() <= MAX_TOKEN_NAME_BYTES && is_known && (last.len() >= 7 || (last.len() >= 4 && value.contains('_')))
}

/// `dbpassword` or `ROOTPASS`, in lower case.
fn ends_in_password(word: &str) -> bool {
    PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending))
        && !NO_PASSWORDS.split_whitespace().any(|other| other == word)
}

/// Whether it is only the word for a password, as in a translation: `"password": "Kennwort"`.
pub(super) fn is_word_for_password(value: &str) -> bool {
    let after_first_letter = &value[value.ceil_char_boundary(1)..];
    is_among(value, PASSWORD_ENDINGS)
        || OTHER_LANGUAGES.contains(&value)
        || OTHER_LANGUAGES.contains(&after_first_letter)
}
