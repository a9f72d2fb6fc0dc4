//! What a value looks like.

use std::collections::HashSet;
use std::sync::LazyLock;

/// What people add to a word to make a password of it.
const SIGNS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];
const JOINERS: [char; 4] = ['-', '_', '.', '+'];
/// Words that follow a label in ordinary text and settings. Those with a [`WORD_ENDINGS`] need not be listed.
const ORDINARY: &str = "\
    a an the and or not no yes on off of to in is are be it its as at by for from with without via per if when then \
    this that these those any all some each must should may can will see use used set unset get ask same other else \
    true false null none nil undefined empty blank auto default always never once only also again here there above \
    below instead first last next new old current previous latest custom local remote global shared public private \
    string str text number int integer bool boolean bytes object array list map varchar char unknown void value values \
    flag flags option options argument arguments arg args param params parameter parameters switch support field \
    fields input output prompt stdin env environment variable var file path header headers cookie cookies query body \
    bearer basic digest opaque plain plaintext cleartext clear hash hidden random strong weak short long valid invalid \
    wrong correct incorrect mandatory necessary unnecessary temporary secure insecure unsafe safe absent present \
    include omit strict lax read write admin user username root guest test tests dev prod demo dummy fake mock \
    sample vault keychain keyring keystore bitwarden lastpass keepass doppler bcrypt scrypt yescrypt hmac jwt oauth \
    ldap saml kerberos todo tbd fixme done skip fail error ok expired rotate refresh reset forgot change confirm \
    verify enter minimum maximum length alphanumeric lowercase uppercase whitespace elsewhere somewhere everywhere \
    anywhere unchanged forgotten overwritten written broken stolen given taken chosen known shown kept sent lost \
    different identical irrelevant sufficient insufficient important permanent persistent redundant obsolete legacy \
    unique stale fresh ready later soon now today daily manual automatic static dynamic implicit explicit syntax \
    style form login logout auth session access config settings provider service server client database manager \
    required optional enabled disabled hashed encrypted encoded salted masked missing omitted removed hardcoded \
    provided supplied injected inherited ignored unused deprecated changed rotated something anything nothing";
const WORD_ENDINGS: &[&str] = &[
    "ed", "ing", "ion", "ions", "able", "ible", "ly", "ment", "ive", "ous", "less", "ness", "ity", "ical", "nal",
    "ial", "ory",
];
/// Plain "ly" would take in `butterfly`.
const ADVERB_ENDINGS: &[&str] = &["ively", "ally", "ately", "ently", "edly", "ously", "itly", "urely"];
/// What a name for a secret is made of, as opposed to a secret.
const NAMING: &[&str] = &[
    "password",
    "passwd",
    "pass",
    "pwd",
    "pw",
    "passphrase",
    "secret",
    "secrets",
    "token",
    "tokens",
    "key",
    "keys",
    "apikey",
    "credential",
    "credentials",
    "env",
    "hash",
    "config",
];
const PLACEHOLDERS: &[&str] = &[
    "example",
    "changeme",
    "change-me",
    "change_me",
    "changeit",
    "placeholder",
    "redacted",
    "[purged",
    "replace",
    "generate",
    "xxxx",
    "****",
    "...",
    "…",
    "••",
    "your-",
    "your_",
    "yourpass",
    "yourtoken",
    "yoursecret",
    "yourapi",
    "dummy",
    "00000000",
];
/// Algorithms, encodings and products, which have digits in them as passwords do.
const TERMS: &[&str] = &[
    "argon", "pbkdf", "sha", "md", "aes", "rsa", "hs", "rs", "es", "ps", "ed", "x", "base", "utf", "oauth", "blake",
    "chacha", "poly", "pkcs", "tls", "ssl", "fido", "uuid", "uuidv", "v", "int", "uint", "u", "i", "ipv", "http",
    "iso", "rfc", "secp", "curve", "crc", "auth", "k", "s", "ec", "e", "latin", "ntlmv", "wpa", "hmacsha", "task",
    "mem", "bcrypt", "phase", "step",
];
/// After a small number, these make it an amount or a product: `15minutes`, `2FA`.
const UNITS: &[&str] = &[
    "sec",
    "second",
    "min",
    "minute",
    "hour",
    "day",
    "week",
    "month",
    "year",
    "bit",
    "byte",
    "char",
    "character",
    "digit",
    "word",
    "kib",
    "mib",
    "gib",
    "rem",
    "password",
];
const FILE_ENDINGS: &[&str] = &[
    "ts", "tsx", "js", "jsx", "mjs", "py", "rs", "go", "rb", "java", "sh", "md", "txt", "json", "yaml", "yml", "toml",
    "env", "pem", "key", "crt", "p12", "p8", "pub", "gpg", "enc", "conf", "ini", "sql", "html", "com", "org", "io",
    "gz", "tgz", "zip", "tar", "csv", "log", "xml", "pdf", "png",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A placeholder, a reference, code, a path, a term or an ordinary word.
    Harmless,
    Number,
    /// Letters only, and no word that is known to be ordinary.
    Word,
    /// Such words with spaces, dashes or underscores between them.
    Words,
    /// Ordinary words with a number, such as `auth-service-v2`.
    Name,
    /// Words with digits or signs, as people make passwords.
    Mixed,
    /// As a machine makes them.
    Random,
}

/// The words of `DB_PASSWORD`, `dbPassword` or `db-password2`, with each run of digits as one.
pub(super) fn words_of(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let mut words = Vec::new();
    let mut start = None;
    for (at, byte) in bytes.iter().enumerate() {
        if let Some(from) = start {
            let before = bytes[at - 1];
            let starts_word = byte.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            if !byte.is_ascii_alphanumeric() || byte.is_ascii_digit() != before.is_ascii_digit() || starts_word {
                words.push(&name[from..at]);
                start = None;
            }
        }
        if start.is_none() && byte.is_ascii_alphanumeric() {
            start = Some(at);
        }
    }
    words.extend(start.map(|from| &name[from..]));
    words
}

pub(super) fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// As [`is_among`], for a list that is written as one text.
pub(super) fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_listed(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| ORDINARY.split_whitespace().collect());
    LISTED.contains(word.to_lowercase().as_str())
}

pub(super) fn is_ordinary(word: &str) -> bool {
    let lower = word.to_lowercase();
    is_listed(word) || is_among(word, NAMING) || WORD_ENDINGS.iter().any(|ending| lower.ends_with(ending))
}

pub(super) fn names_a_secret(value: &str) -> bool {
    words_of(value).iter().any(|word| is_among(word, NAMING))
}

/// For a value that is assigned to a password, and only resembles a word, a member or a date: `butterfly`, `Summer.Rain7`.
pub(super) fn may_be_literal(value: &str) -> bool {
    let is_other = is_placeholder(value) || is_reference(value) || is_term(value) || is_file(value);
    let is_adverb = ADVERB_ENDINGS.iter().any(|ending| value.ends_with(ending));
    if is_other || is_adverb || names_a_secret(value) || value.contains([' ', '/', '\\', '[']) {
        return false;
    }
    let ends_in_digit = value.ends_with(|last: char| last.is_ascii_digit());
    let is_plain = value.bytes().all(|byte| byte.is_ascii_lowercase() || b"-.".contains(&byte));
    (is_plain || ends_in_digit) && words_of(value).iter().any(|word| is_wordlike(word) && !is_listed(word))
}

/// Whether it can be pronounced, which few runs of random letters can.
pub(super) fn is_wordlike(word: &str) -> bool {
    let is_vowel = |character: char| "aeiouyAEIOUY".contains(character);
    word.len() >= 3
        && word.matches(is_vowel).count() * 5 >= word.len()
        && word.split(is_vowel).all(|consonants| consonants.len() <= 4)
}

pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    PLACEHOLDERS.iter().any(|placeholder| lower.contains(placeholder))
}

/// `$TOKEN`, `<token>`, `{{ token }}`, `%TOKEN%`, an Amazon resource name, and YAML's `*alias` and `!tag`.
fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| {
        let is_one_case = name == name.to_uppercase() || !name.contains(|character: char| character.is_ascii_digit());
        is_one_case && name.chars().all(|character| character.is_ascii_alphanumeric() || "_-%:./".contains(character))
    };
    value.starts_with(['<', '{', '[', '('])
        || ["#[", "&#", "arn:"].iter().any(|opening| value.starts_with(opening))
        || (value.starts_with('%') && value.ends_with(")%"))
        || ["${", "$(", "{{", "#{", "%(", "://", "vault:"].iter().any(|opening| value.contains(opening))
        || value.strip_prefix(['$', '%', '*', '&', '!', '@', ':', '#', '\\', '-']).is_some_and(is_name)
}

/// A call, a macro, an index, a generic type, another setting, or a pattern that would match secrets.
fn is_code(value: &str) -> bool {
    let is_identifier = |name: &str| {
        let is_plain = name.chars().all(|character| character.is_ascii_alphanumeric() || "_.-?".contains(character));
        is_plain && !is_random(name) && (name.len() > 2 || !name.contains(|character: char| character.is_ascii_digit()))
    };
    let starts_with_name = value
        .trim_end_matches('=')
        .split_once(['(', '[', '<', '='])
        .is_some_and(|(name, _)| is_identifier(name.trim_end_matches('!')));
    let signs = ["[A-", "[a-", "[0-", "[^", ".*", ".+", "\\w", "\\d", "\\S", "\\s", "::", "->"];
    let is_generator = ["yield*", "function*"].contains(&value);
    is_generator || (starts_with_name && !is_strong(value)) || signs.iter().any(|sign| value.contains(sign))
}

fn is_file(value: &str) -> bool {
    value.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.contains(&ending))
}

/// A file's path, a host, or a member such as `config.db.password`.
fn is_path(value: &str) -> bool {
    if is_file(value) {
        return true;
    }
    let folder = value.strip_prefix('/').and_then(|rest| rest.split_once('/')).map(|(folder, _)| folder);
    let is_absolute =
        folder.is_some_and(|folder| is_wordlike(folder) && folder.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_absolute || ["~/", "./", "../"].iter().any(|start| value.starts_with(start)) {
        return true;
    }
    let parts: Vec<&str> = value.split(['/', '.', '\\']).collect();
    let is_plain =
        |part: &&str| part.chars().all(|character| character.is_ascii_alphanumeric() || "_-~:?".contains(character));
    let digits = value.bytes().rev().take_while(u8::is_ascii_digit).count();
    let ends_in_number = digits >= 2 && !value.contains('/');
    parts.len() > 1 && parts.iter().all(is_plain) && !ends_in_number && !is_random(value)
}

/// `argon2id`, `AES-256-GCM`, `base64-encoded`, `15minutes` or `12-character`.
fn is_term(value: &str) -> bool {
    if value.len() > 28 || value.contains(SIGNS) {
        return false;
    }
    let is_joined = value.contains(JOINERS);
    match words_of(value)[..] {
        [name, number] if is_among(name, TERMS) => is_number(number),
        [name, number, last] if !is_joined => is_among(name, TERMS) && is_number(number) && last.len() <= name.len(),
        [number, "st" | "nd" | "rd" | "th", ..] => is_number(number),
        [number, unit] if is_number(number) && !is_joined => {
            number.len() <= 3 && (unit.len() <= 2 || is_among(unit.trim_end_matches('s'), UNITS))
        }
        [number, ..] if is_number(number) => number.len() <= 3 && value[number.len()..].starts_with(['-', '.']),
        _ => is_joined && holds_term(value),
    }
}

/// Only whole parts count: `k8s-prod` and `scram-sha-256` hold a term, and `K4fka-prod` does not.
fn holds_term(value: &str) -> bool {
    let parts: Vec<&str> = value.split(JOINERS).collect();
    for (place, part) in parts.iter().enumerate() {
        // One letter and a number stand in many a password, so they count only at the start.
        let Some(name) = words_of(part).into_iter().next() else { continue };
        if !is_among(name, TERMS) || (name.len() == 1 && place > 0) {
            continue;
        }
        let has_number_next =
            parts.get(place + 1).is_some_and(|next| next.starts_with(|first: char| first.is_ascii_digit()));
        if is_term(part) || (name == *part && has_number_next) {
            return true;
        }
    }
    false
}

fn holds_date(value: &str) -> bool {
    let parts: Vec<&str> = value.split(['-', 'T']).collect();
    parts
        .windows(3)
        .any(|date| date.iter().map(|part| part.len()).eq([4, 2, 2]) && date.iter().all(|part| is_number(part)))
}

fn is_random(value: &str) -> bool {
    let words = words_of(value);
    let length: usize = words.iter().map(|word| word.len()).sum();
    let is_hex = value.chars().all(|character| character.is_ascii_hexdigit() || character == '-');
    if is_hex && length >= 16 {
        return words.len() > 1;
    }
    if length >= 12 && length == value.len() && words.len() * 3 > length {
        return true;
    }
    let in_words: usize = words.iter().filter(|word| is_wordlike(word)).map(|word| word.len()).sum();
    // The longer a value is, the less likely that it is a name with so much in it that is no word.
    let share_in_words = if length >= 24 { 0.7 } else { 0.5 };
    length >= 8 && (words.len() >= 4 || length >= 16) && (in_words as f64) < share_in_words * length as f64
}

/// For text with spaces, which may as well be a message or a field's caption.
fn is_passphrase(value: &str) -> bool {
    let words: Vec<&str> = value.split_whitespace().collect();
    if words.len() <= 3 && words.iter().any(|word| matches!(look_of(word), Look::Mixed | Look::Random)) {
        return true;
    }
    let is_odd = |word: &&&str| {
        word.len() > 2 && !is_ordinary(word.trim_matches(|character: char| !character.is_alphanumeric()))
    };
    let is_caption = words.iter().any(|word| word.to_lowercase().starts_with("pass") || is_among(word, NAMING));
    // People end a passphrase with a number, but "see ticket 42" and "at least 8" are hints.
    let is_hint = words.iter().any(|word| is_among(word, &["see", "ask", "least", "most", "than", "min", "max"]));
    let has_number = !is_hint && words.len() >= 3 && words.last().is_some_and(|last| is_number(last));
    let odd = if has_number {
        words.iter().filter(|word| !is_listed(word)).count()
    } else {
        words.iter().filter(is_odd).count()
    };
    !is_caption && odd * 2 > words.len()
}

pub fn look_of(value: &str) -> Look {
    if is_placeholder(value) || is_reference(value) {
        return Look::Harmless;
    }
    if is_number(value) {
        return Look::Number;
    }
    let words = words_of(value);
    if value.contains(' ') {
        return if is_passphrase(value) { Look::Words } else { Look::Harmless };
    }
    let is_figure = !value.contains(|character: char| character.is_alphabetic() || SIGNS.contains(&character));
    let is_version_range = value
        .strip_prefix(['^', '~'])
        .is_some_and(|version| version.contains('.') && version.split('.').all(is_number));
    if words.is_empty() || is_figure || is_version_range || holds_date(value) || is_code(value) || is_path(value) {
        return Look::Harmless;
    }
    let is_identifier = value.chars().all(|character| character.is_alphanumeric() || "_-".contains(character));
    let is_variable = is_identifier && value.contains('_') && value == value.to_uppercase() && is_wordlike(words[0]);
    let has_digit = words.iter().any(|word| is_number(word));
    let names_a_secret = is_identifier && names_a_secret(value);
    // A shorter word, such as "pw", turns up among random letters too.
    if is_identifier && !has_digit && words.iter().any(|word| word.len() >= 5 && is_among(word, NAMING)) {
        return Look::Harmless;
    }
    if is_random(value) && !(is_term(value) && value.contains('-') && words.len() <= 6) {
        return Look::Random;
    }
    if is_term(value) || (!has_digit && names_a_secret) || (is_variable && (!has_digit || names_a_secret)) {
        return Look::Harmless;
    }
    let ordinary = words.iter().filter(|word| is_ordinary(word)).count();
    if has_digit && is_identifier && (ordinary >= 2 || (names_a_secret && value.contains(['_', '-']))) {
        return Look::Name;
    }
    if has_digit || value.trim_end_matches('!').contains(SIGNS) {
        return Look::Mixed;
    }
    if ordinary * 2 >= words.len() {
        return Look::Harmless;
    }
    if words.len() == 1 { Look::Word } else { Look::Words }
}

/// Both cases, a digit and a sign: what password rules ask for, and hardly anything else has.
pub(super) fn is_strong(value: &str) -> bool {
    let has = |is_wanted: fn(&u8) -> bool| value.as_bytes().iter().any(is_wanted);
    value.len() >= 8
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_digit)
        && value.contains(SIGNS)
        && !value.contains(['.', '/', '='])
}

/// With a digit inside a word, as in `W1nServer`, that is no part of a term, as it is in `Base64Encoder`.
pub(super) fn is_disguised(value: &str) -> bool {
    let words = words_of(value);
    let has_inner_digit = words
        .windows(3)
        .any(|three| three[1].len() == 1 && is_number(three[1]) && !is_among(three[0], TERMS) && three[1] != "2");
    let is_decorated = value.contains(SIGNS) || value.contains(char::is_uppercase);
    value.len() >= 8 && has_inner_digit && is_decorated && !value.contains(['.', '/', '=', ':', '_'])
}

/// A wider net than for ordinary words, for where a word is likelier than a password: "the password is nonexistent".
pub(super) fn may_be_english(word: &str) -> bool {
    let word = word.to_lowercase();
    ["un", "non", "mis", "dis", "over", "pre"].iter().any(|start| word.starts_with(start))
        || ["ent", "ant", "ic", "ful", "ary", "ate", "ure", "al", "ance", "ence", "ard"]
            .iter()
            .any(|end| word.ends_with(end))
}

/// For a place where nothing but a password can stand, so that even what looks like a path or a term is one.
pub(super) fn may_be_password(value: &str) -> bool {
    let is_name = words_of(value).iter().all(|word| is_among(word, NAMING) || is_among(word, &["my", "db", "user"]));
    value.len() >= 3 && !is_placeholder(value) && !is_reference(value) && !is_name && !value.contains(['[', '\\'])
}
