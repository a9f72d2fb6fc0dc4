//! Tells a secret from an id or a name in code, for the rules that have no label right beside the value to go by.

use crate::model::secrets::values::{is_among, is_in, is_placeholder, is_wordlike, words_of};

/// These say that what follows is random, and yet open.
const ID_WORDS: &str = "\
    id ids uid uuid guid ulid cid sid kid jti hash digest checksum fingerprint thumbprint integrity sha md blake etag \
    commit rev revision version nonce cursor pub public publishable site address name named called";
/// What has an id that people quote.
const RECORDS: &str = "\
    request req trace span job run build deployment session user account customer client tenant org project workspace \
    order invoice event message msg thread task ticket record row file folder bucket document doc sheet video image \
    container pod node host branch tag release cache test";
/// Before an id or a key that is meant to be seen.
const OPEN_PREFIXES: &[&str] =
    &["pk", "phc", "cs", "price", "prod", "cus", "acct", "evt", "call", "resp", "tmp", "h", "ghsa"];
/// Names in which a digit stands between letters.
const NUMBERED_NAMES: &[&str] =
    &["4j", "4net", "4rs", "11y", "10n", "k3s", "k3d", "w3c", "s3fs", "md5", "sha1", "lz4", "v4a"];

/// Whether the text `before` a value ends as "its id is", `client_id: "` or "in request" does.
pub(super) fn is_called_an_id(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(40))..];
    let mut is_linked = near.contains([':', '=']);
    for word in words_of(near.rsplit('\n').next().unwrap_or_default()).into_iter().rev() {
        if is_among(word, &["is", "was", "be", "now", "key"]) || word.starts_with(|first: char| first.is_ascii_digit())
        {
            is_linked = true;
        } else {
            // "The token for the build is …" speaks of the token.
            return is_in(word, ID_WORDS) || (!is_linked && is_in(word, RECORDS));
        }
    }
    false
}

pub(super) fn speaks_of_a_record(text: &str) -> bool {
    words_of(text).iter().any(|word| is_in(word, RECORDS))
}

/// `price_…`, `sha512-…` or `sb_publishable_…`.
pub(super) fn has_id_prefix(value: &str) -> bool {
    for (place, part) in value.split_inclusive(['_', '-', ':']).take(2).enumerate() {
        let Some(name) = part.strip_suffix(['_', '-', ':']) else { break };
        let name = name.trim_end_matches(|last: char| last.is_ascii_digit());
        if is_in(name, ID_WORDS) || (place == 0 && (is_in(name, RECORDS) || is_among(name, OPEN_PREFIXES))) {
            return true;
        }
    }
    // Services put a word and fewer than 32 characters in an id, and more in a token.
    value.split_once('_').is_some_and(|(prefix, body)| {
        prefix.len() >= 2 && prefix.bytes().all(|byte| byte.is_ascii_lowercase()) && body.len() < 32
    })
}

/// Letters of both cases in no order, which a hash, a UUID, a version and a name in code are not.
pub(super) fn is_jumbled(value: &str, shortest: usize) -> bool {
    let body = value.trim_end_matches('=');
    let is_encoded = body.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+/".contains(&byte));
    if body.len() < shortest || !is_encoded || is_placeholder(body) || body.starts_with("0x") {
        return false;
    }
    let capitals = body.bytes().filter(u8::is_ascii_uppercase).count();
    let small = body.bytes().filter(u8::is_ascii_lowercase).count();
    // A short name in code is made of short words, as `readUInt32LE` is. A long token holds some by chance.
    let shortest_word = if body.len() < 20 { 3 } else { 4 };
    let (mut pieces, mut in_words) = (0, 0);
    for part in body.split(['-', '_', '+', '/']) {
        let words = words_of(part);
        pieces += words.len().saturating_sub(1);
        for word in words {
            if word.len() >= shortest_word && is_wordlike(word) && word.ends_with(char::is_lowercase) {
                in_words += word.len();
            }
        }
    }
    capitals.min(small) * 7 >= body.len() && pieces * 4 >= body.len() && in_words * 2 < body.len()
}

/// With digits for letters, as in `Calv1nRack`. In `Http1Client` or `Utf8Error` the digit ends a word.
pub(super) fn is_respelled(value: &str) -> bool {
    let lower = value.to_lowercase();
    let is_known = NUMBERED_NAMES.iter().any(|name| lower.contains(name));
    if value.len() < 8 || lower == value || is_known || value.contains(['.', '/', '=', ':', '_', '(', '<', ' ']) {
        return false;
    }
    words_of(value).windows(3).any(|three| {
        let is_for_letters = three[1].len() <= 2 && three[1].bytes().all(|byte| b"013457".contains(&byte));
        let is_unit = is_among(three[2], &["x", "k", "s", "ms", "px", "st", "rd", "th", "bit", "min"]);
        is_for_letters && !is_unit && three[2].starts_with(char::is_lowercase) && value.contains(&three.concat())
    })
}

/// A sign that joins a name and a number or a place, as in `Shop#412`, `React@18` or `Admin@db1`, or a pattern.
pub(super) fn is_joined_name(value: &str) -> bool {
    value.contains(['#', '@', '*', '(', '<', '{', '[', '\\']) && !value.ends_with('!')
}
