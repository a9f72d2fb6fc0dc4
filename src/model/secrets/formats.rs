//! Secrets that are known by their own shape, or by their place in an address or a command.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::secrets::extent::Value;
use crate::model::secrets::values::{Look, look_of};
use crate::model::secrets::{Kind, Secret, values};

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
const MAX_COMMAND_BYTES: usize = 200;
const MIN_TOKEN_BYTES: usize = 20;
/// A line of a key is longer than any word.
const MIN_KEY_LINE_BYTES: usize = 32;

pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    let mut add =
        |kind, ranges: Vec<Range<usize>>| found.extend(ranges.into_iter().map(|range| Secret { kind, range }));
    add(Kind::PrivateKey, key_bodies(text));
    add(Kind::Token, provider_tokens(text));
    add(Kind::Token, placed_tokens(text));
    add(Kind::Password, address_passwords(text));
    add(Kind::Password, command_passwords(text));
    add(Kind::Password, flag_passwords(text));
    add(Kind::Password, enclosed_passwords(text));
    found
}

fn compile(pattern: &str) -> Regex {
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

/// Programs that take a password after a flag which does not say so.
fn command_passwords(text: &str) -> Vec<Range<usize>> {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            // Outside quotes, an operator ends curl's arguments. A lone `&` may be part of an address.
            r#"(?-u:\b)(?:curl (?:[^\n|;&"'`]|"[^\n"]*"|'[^\n']*'|&[a-z]|\\\n)*?(?:-u|--user) +["']?[^ \n:]+:"#,
            r"|(?:mysql|mariadb)[a-z-]* (?:[^\n|;&`]*? )?-p",
            r"|(?:7z[az]?|rar|unrar) (?:[^\n|;&`]*? )?-p",
            r"|net use [^\n]*?/user:[^ \n]+ +",
            r"|u: [^ \n]+ (?:/ )?p: ",
            r"|openssl (?:enc|aes[a-z0-9-]*) (?:[^\n|;&`]*? )?-k +",
            r"|smbclient (?:[^\n|;&`]*? )?-U +[^ \n%]+%",
            r"|[xw]freerdp3? (?:[^\n|;&`]*? )?/p:",
            r"|rclone config (?:[^\n|;&`]*? )?pass +",
            r"|sshpass +-p *",
            r"|redis-cli (?:[^\n|;&`]*? )?-a +",
            r"|(?:(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&`]*? )?-p +",
            r"|ldap[a-z]+ (?:[^\n|;&`]*? )?-w +",
            r"|htpasswd -[A-Za-z]*b[A-Za-z]* [^ \n]+ [^ \n]+ ",
            r"|(?:unzip|zip) (?:[^\n|;&`]*? )?-P +",
            r"|ssh-keygen (?:[^\n|;&`]*? )?-N +",
            r"|rabbitmqctl (?:add_user|change_password) [^ \n]+ ",
            r"|(?:sqlcmd|mosquitto_[ps]ub) (?:[^\n|;&`]*? )?-P +",
            r"|pass(?:in|out|word)? pass:",
            r"|(?i-u:identified by) +)",
        ))
    });
    let mut ranges = Vec::new();
    for before in BEFORE.find_iter(text) {
        let Some(value) = Value::at(text, before.end()) else { continue };
        let is_prose =
            before.as_str().to_lowercase().starts_with("identified") && !text[before.end()..].starts_with('\'');
        let is_next_flag = text[before.end()..].starts_with('/') && before.as_str().starts_with("net use");
        if !is_prose && !is_next_flag && values::may_be_password(&text[value.range.clone()]) {
            ranges.push(value.range);
        }
    }
    ranges
}

/// In any other program `-p` may as well be a port or a project, so the value has to look like a password.
fn flag_passwords(text: &str) -> Vec<Range<usize>> {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| compile(r"( (?:-[uU]|--user(?:name)?) +[^ \n]+)? -[pP] +"));
    let mut ranges = Vec::new();
    for flag in FLAG.captures_iter(text) {
        let Some(value) = Value::at(text, flag.get_match().end()) else { continue };
        let written = &text[value.range.clone()];
        let start = flag.get_match().start();
        let command =
            text[text.floor_char_boundary(start.saturating_sub(MAX_COMMAND_BYTES))..start].rsplit('\n').next();
        // After `-p` and a space, these take a database's name.
        let is_mysql = command.is_some_and(|command| command.contains("mysql") || command.contains("mariadb"));
        let follows_user = flag.get(1).is_some() && !is_mysql && !written.contains([':', '/', '=']);
        if matches!(look_of(written), Look::Random | Look::Mixed) && (follows_user || values::is_strong(written)) {
            ranges.push(value.range);
        }
    }
    ranges
}

/// Passwords that are known by what is around them: a pipe into a login, an address without a scheme, a form's test.
fn enclosed_passwords(text: &str) -> Vec<Range<usize>> {
    static ENCLOSED: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            r#"echo (?:-n )?["']?([^ \n"'|]+)["']? *\| *(?:sudo -S|[^\n|]*--password-stdin)"#,
            r"|[a-z]:([^ \n:]+)@tcp\(",
            r#"|echo ["']?[a-z0-9_-]+:([^ \n"'|]+)["']? *\| *(?:sudo )?chpasswd"#,
            r#"|[Pp]assword[\]"']*\)\.(?:type|fill|sendKeys|send_keys)\(["']([^\n"']+)["']"#,
            r#"|getConnection\([^\n,]+, *[^\n,]+, *"([^\n"]+)"\)"#,
            r"|(?:sqlplus |oracle:thin:)[A-Za-z0-9_]+/([^ \n@]+)",
        ))
    });
    let mut ranges = Vec::new();
    for enclosed in ENCLOSED.captures_iter(text) {
        let Some(password) = enclosed.iter().skip(1).flatten().next() else { continue };
        if values::may_be_password(password.as_str()) {
            ranges.push(password.range());
        }
    }
    ranges
}
