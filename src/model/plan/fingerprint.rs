//! The hash of a text. Decision logs store it, so what it ignores can never change.

use sha2::{Digest, Sha256};

use crate::model::text::BOM;

/// The same lines, without the differences that the hash ignores.
pub fn comparable(text: &[u8]) -> String {
    format!("{}\n", String::from_utf8_lossy(&normalise(text)))
}

pub fn is_blank(text: &[u8]) -> bool {
    without_bom(text).trim_ascii().is_empty()
}

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM.as_bytes()).unwrap_or(text)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_bom(text).split(|&byte| byte == b'\n')
}

/// Where the mark stands in `- [x] step` or `1. [ ] step`.
fn checkbox(line: &[u8]) -> Option<usize> {
    let item = line.trim_ascii_start();
    let digits = item.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let [sign, b' ' | b'\t', rest @ ..] = &item[digits..] else { return None };
    let signs: &[u8] = if digits == 0 { b"-*+" } else { b".)" };
    if !signs.contains(sign) {
        return None;
    }
    match rest.trim_ascii_start() {
        [b'[', b' ' | b'x' | b'X', b']', after @ ..] if after.first().is_none_or(u8::is_ascii_whitespace) => {
            Some(line.len() - after.len() - 2)
        }
        _ => None,
    }
}

fn normalise(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    for line in lines(text) {
        let start = plain.len();
        plain.extend_from_slice(line.trim_ascii_end());
        if let Some(mark) = checkbox(line) {
            plain[start + mark] = b' ';
        }
        plain.push(b'\n');
    }
    plain.truncate(plain.trim_ascii_end().len());
    plain
}

/// SHA-256 that ignores line endings, trailing spaces and ticked checkboxes.
pub fn fingerprint(text: &[u8]) -> String {
    Sha256::digest(normalise(text)).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_ignores_endings_spaces_and_ticks_only() {
        let approved = fingerprint(b"# Plan\n- [ ] one\n2. [ ] two\n");
        assert_eq!(approved, fingerprint(b"\xef\xbb\xbf# Plan  \r\n- [x] one\r\n2. [X] two\r\n\r\n"));
        assert_ne!(approved, fingerprint(b"# Plan\n- [ ] one\n2. [ ] too\n"));
        assert_ne!(fingerprint(b"use list[x] here"), fingerprint(b"use list[ ] here"));
        assert_ne!(fingerprint(b"caf\xe9"), fingerprint(b"caf\xe8"));
    }
}
