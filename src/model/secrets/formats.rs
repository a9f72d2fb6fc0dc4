//! Secrets that are known by their own shape, or by their place in an address.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::secrets::values::{Look, look_of};
use crate::model::secrets::{Kind, Secret, lookalikes, values};

/// What providers start their tokens with. The rest has to look random too.
const PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "gldt-",
    "glptt-",
    "npm_",
    "pypi-",
    "rubygems_",
    "dckr_pat_",
    "hf_",
    "sk-",
    "gsk_",
    "xai-",
    "pplx-",
    "r8_",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "rk_test_",
    "whsec_",
    "sq0atp-",
    "sq0csp-",
    "shpat_",
    "shpss_",
    "shpca_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxe-",
    "xoxr-",
    "xoxs-",
    "xapp-",
    "AIza",
    "GOCSPX-",
    "ya29.",
    "SG.",
    "xkeysib-",
    "dop_v1_",
    "doo_v1_",
    "hvs.",
    "hvb.",
    "dp.pt.",
    "dp.st.",
    "sbp_",
    "sb_secret_",
    "lin_api_",
    "ntn_",
    "figd_",
    "glsa_",
    "glc_",
    "sntrys_",
    "sntryu_",
    "NRAK-",
    "PMAK-",
    "ATATT",
    "pscale_pw_",
    "pscale_tkn_",
    "tskey-",
    "nfp_",
    "pul-",
    "AGE-SECRET-KEY-",
    "dapi",
    "bkua_",
    "CCIPAT_",
    "fo1_",
    "re_",
    "secret_",
    "sk.eyJ",
    "CFPAT-",
    "tvly-",
    "rnd_",
    "lsv2_pt_",
    "lsv2_sk_",
    "pat-na1-",
    "pat-eu1-",
];
const MIN_TOKEN_BYTES: usize = 20;
/// Ids have a prefix and a random body too, but a shorter one.
const MIN_UNKNOWN_TOKEN_BYTES: usize = 32;
/// A line of a key is longer than any word.
const MIN_KEY_LINE_BYTES: usize = 32;

pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    let mut add =
        |kind, ranges: Vec<Range<usize>>| found.extend(ranges.into_iter().map(|range| Secret { kind, range }));
    add(Kind::PrivateKey, key_bodies(text));
    add(Kind::Token, provider_tokens(text));
    add(Kind::Token, prefixed_tokens(text));
    add(Kind::Token, placed_tokens(text));
    add(Kind::Password, address_passwords(text));
    add(Kind::Password, seed_phrases(text));
    found
}

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the rule is valid")
}

fn provider_tokens(text: &str) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let prefixes: Vec<String> = PREFIXES.iter().map(|prefix| regex::escape(prefix)).collect();
        compile(&format!(r"(?-u)\b(?:{})([\w-]+(?:\.[\w-]{{16,}})*)", prefixes.join("|")))
    });
    let mut ranges = Vec::new();
    for token in TOKEN.captures_iter(text) {
        // Random letters can pass for words, but a name with dashes does not change case so often between them.
        let is_jumbled = token[1].split(['-', '_']).any(|part| values::words_of(part).len() >= 6);
        if token[1].len() >= MIN_TOKEN_BYTES && (is_jumbled || look_of(&token[1]) == Look::Random) {
            ranges.push(token.get_match().range());
        }
    }
    ranges
}

/// Any other provider's token: a short prefix and a long random body.
fn prefixed_tokens(text: &str) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?-u)\b([a-z][a-z0-9]{1,7}(?:[_-][a-z][a-z0-9]{0,7}){0,2})[_-]([\w-]{24,})"));
    let mut ranges = Vec::new();
    for token in TOKEN.captures_iter(text) {
        let range = token.get_match().range();
        let (before, body, after) = (&text[..range.start], &token[2], &text[range.end..]);
        let has_ending = after.strip_prefix('.').is_some_and(|next| next.starts_with(char::is_alphanumeric));
        // A part of a path, of a file's name or of longer encoded data.
        let is_part = before.ends_with(['/', '\\', '.', '-', '+', '#']) || after.starts_with(['/', '+']) || has_ending;
        if is_part || lookalikes::is_called_an_id(before) {
            continue;
        }
        let says_secret = token[1].split(['_', '-']).any(|part| ["sk", "pat", "secret"].contains(&part));
        let is_token = if says_secret {
            !body.contains(['_', '-']) && look_of(body) == Look::Random
        } else {
            lookalikes::is_jumbled(body, MIN_UNKNOWN_TOKEN_BYTES) && !lookalikes::has_id_prefix(&token[0])
        };
        if is_token {
            ranges.push(range);
        }
    }
    ranges
}

/// Tokens with a fixed layout, and those that a header or a webhook's address marks.
fn placed_tokens(text: &str) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            r"(?-u)\b((?:AKIA|ASIA)[A-Z0-9]{16})\b",
            r"|--token[= ]([a-z0-9]{6}\.[a-z0-9]{16})\b",
            r"|\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})",
            r"|(?:\b|bot)(\d{8,10}:AA[\w-]{30,})",
            r"|hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})",
            r"|discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})",
            r"|webhook\.office\.com/webhookb2/([\w@/-]{20,})",
            r"|\b(?i:bearer) +([\w.~+/-]{11,}[\w+/-]=*)",
            r#"|(?i:authorization)["']?[:=,] *["']?(?i:basic|token|bot|apikey) +([\w.~+/-]{7,}[\w+/-]=*)"#,
            r#"|(?i:authorization)["']?: *["']?[A-Z][A-Za-z-]+ +([\w.~+/-]{19,}[\w+/-]=*)"#,
            r#"|\s(?:-u|--user) +["']?([\w-]{20,}):["']?(?:\s|$)"#,
            r"|\b(\w{14}\.atlasv1\.[\w-]{20,})",
            r"|\b(pat\w{14}\.[0-9a-f]{64})\b",
            r"|\b([0-9a-f]{32}-us\d{1,2})\b",
            r"|https?://([A-Za-z0-9]{20,})(?::x-oauth-basic|:)?@",
        ))
    });
    let mut ranges = Vec::new();
    for token in TOKEN.captures_iter(text) {
        let Some(value) = token.iter().skip(1).flatten().next() else { continue };
        // The layout of an Amazon key's id or of kubeadm's token is proof enough.
        let has_own_layout = token.get(1).is_some() || token.get(2).is_some();
        let is_certain = has_own_layout && !values::is_placeholder(value.as_str());
        if is_certain || matches!(look_of(value.as_str()), Look::Random | Look::Mixed) {
            ranges.push(value.range());
        }
    }
    ranges
}

/// The encoded lines after a key's first line. Where none follow, the text only speaks of a key.
fn key_bodies(text: &str) -> Vec<Range<usize>> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
            r"(?:[ \t\r\n>]*(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*)*",
        ))
    });
    let is_encoded = |character: char| character.is_ascii_alphanumeric() || "+/=".contains(character);
    let mut ranges = Vec::new();
    for start in START.find_iter(text) {
        let mut body: Option<Range<usize>> = None;
        let mut rest = after_line_break(&text[start.end()..]);
        loop {
            let at = text.len() - rest.len();
            let line = &rest[..rest.find(|character| !is_encoded(character)).unwrap_or(rest.len())];
            rest = after_line_break(&rest[line.len()..]);
            // The last line is short, and in PGP a checksum follows it.
            let is_last = line.ends_with('=') || rest.starts_with("-----END") || rest.starts_with('=');
            if line.is_empty() || (line.len() < MIN_KEY_LINE_BYTES && !(is_last && body.is_some())) {
                break;
            }
            body = Some(body.map_or(at, |body| body.start)..at + line.len());
        }
        ranges.extend(body);
    }
    ranges
}

/// Also one that is written as `\n`, or followed by a quotation's `>`.
fn after_line_break(mut text: &str) -> &str {
    loop {
        let rest =
            text.trim_start_matches([' ', '\t', '\r', '\n', '>']).trim_start_matches("\\r").trim_start_matches("\\n");
        if rest.len() == text.len() {
            return rest;
        }
        text = rest;
    }
}

/// `scheme://user:password@host`. People paste a password as it is, so it may hold `/` and `@`.
fn address_passwords(text: &str) -> Vec<Range<usize>> {
    static LOGIN: LazyLock<Regex> = LazyLock::new(|| compile(r#"://([^ \t\r\n/:"'`\[]*):"#));
    let mut ranges = Vec::new();
    for login in LOGIN.captures_iter(text) {
        let start = login.get_match().end();
        let rest = &text[start..];
        let rest = rest.split_once("://").map_or(rest, |(before_next_address, _)| before_next_address);
        let rest = rest.split(|character: char| character.is_whitespace() || "\"'`".contains(character)).next();
        let Some(password) = rest.and_then(before_host) else { continue };
        let is_in_user = login[1].contains('@') && password.contains('/');
        if !is_port_and_path(password) && !is_in_user && password != &login[1] && values::may_be_password(password) {
            ranges.push(start..start + password.len());
        }
    }
    ranges
}

/// What stands between the colon and the `@` in `http://localhost:3000/@vite` or `http://host:PORT/login?user=a@b`.
fn is_port_and_path(text: &str) -> bool {
    let Some((port, _)) = text.split_once(['/', '?', ',', ')']) else { return false };
    let is_number = (2..=5).contains(&port.len()) && port.bytes().all(|byte| byte.is_ascii_digit());
    let is_named = values::words_of(port).iter().any(|word| word.eq_ignore_ascii_case("port"));
    let has_query = text.split_once('?').is_some_and(|(path, query)| path.contains('/') && query.contains('='));
    is_number || is_named || has_query
}

/// Up to the first `@` that a plain host and a path follow, or else the last.
fn before_host(rest: &str) -> Option<&str> {
    for (at, _) in rest.match_indices('@').take(8) {
        let Some((host, _)) = rest[at + 1..].split_once(['/', '?', ',']) else { break };
        if !host.contains('@') && (host.contains(['.', ':']) || host == "localhost") {
            return Some(&rest[..at]);
        }
    }
    rest.rsplit_once('@').map(|(password, _)| password)
}

/// A wallet's twelve or more words. A sentence as long would have one of the small words that no wallet uses.
fn seed_phrases(text: &str) -> Vec<Range<usize>> {
    static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
        compile(r#"(?i-u:mnemonic|(?:seed|recovery)[ _]phrase)(?: is)?[ :="'`*]+((?:[a-z]{3,8} ){11,23}[a-z]{3,8})"#)
    });
    let mut ranges = Vec::new();
    for phrase in PHRASE.captures_iter(text) {
        let Some(words) = phrase.get(1) else { continue };
        if !words.as_str().split(' ').any(|word| values::is_in(word, "the and for with are was not from which its")) {
            ranges.push(words.range());
        }
    }
    ranges
}
