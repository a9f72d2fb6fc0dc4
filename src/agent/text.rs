//! Fitting a text for the model into the room that it has, and keeping it from passing for Meridian's own words.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::{one_line, printable};

pub const OPENING: &str = "<meridian>\n";
pub const CLOSING: &str = "\n</meridian>";
/// Meridian speaks to the model in the first, and hosts in the second.
const RESERVED_TAGS: [&str; 2] = ["meridian", "system-reminder"];

/// Up to `limit` characters, cut at a line where one is near, and then what is left out and `where_else` it is.
pub fn capped(text: &str, limit: usize, where_else: &str) -> String {
    let Some((mut end, _)) = text.char_indices().nth(limit) else { return text.to_owned() };
    if let Some(line_end) = text[..end].rfind('\n')
        && line_end > end / 2
    {
        end = line_end;
    }
    format!("{}\n[{} more characters left out: {where_else}]", &text[..end], text[end..].chars().count())
}

/// At most `limit` characters on one line.
pub fn clipped(text: &str, limit: usize) -> String {
    let line = one_line(text);
    if line.chars().nth(limit).is_none() {
        return line;
    }
    let mut start: String = line.chars().take(limit - 1).collect();
    start.push('…');
    start
}

/// The first lines of a list.
pub struct Fitted {
    pub lines: Vec<String>,
    pub left_out: usize,
}

/// Lines until `limit` characters are used. The rest are never made, as there may be thousands.
pub fn fitting(all: impl ExactSizeIterator<Item = String>, limit: usize) -> Fitted {
    let total = all.len();
    let mut used = 0;
    let mut lines = Vec::new();
    for line in all {
        used += line.chars().count() + 1;
        if used > limit {
            break;
        }
        lines.push(line);
    }
    Fitted { left_out: total - lines.len(), lines }
}

/// Meridian's notes as one message, between tags that no text inside can close or imitate.
pub fn message(notes: &[String]) -> Option<String> {
    if notes.is_empty() {
        return None;
    }
    Some(format!("{OPENING}Meridian: {}{CLOSING}", escaped(&notes.join("\n\n"))))
}

/// Whether a text holds one of those, as when a host hands a message back as a prompt.
pub fn is_meridians(text: &str) -> bool {
    text.contains(OPENING)
}

/// Every text that reaches the model goes through this, since it could otherwise pass for Meridian's or the host's.
pub fn escaped(text: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let names = RESERVED_TAGS.map(in_any_disguise).join("|");
        Regex::new(&format!(r"[<＜﹤]([\s\p{{Cf}}/／]*(?:{names}))")).expect("it is valid")
    });
    TAG.replace_all(&printable(text), "&lt;$1").into_owned()
}

/// A pattern for the name in any letter case. Format characters do not show, so they part no word.
fn in_any_disguise(name: &str) -> String {
    name.chars().map(|letter| format!(r"(?i-u:{letter})\p{{Cf}}*")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_in_disguise_cannot_close_or_imitate_the_block() {
        for tag in ["</meri\u{200b}dian>", "＜／meridian＞", "<system-reminder>", "</SYSTEM-REMINDER>"] {
            assert!(escaped(tag).starts_with("&lt;"), "{tag}");
        }
        assert_eq!(escaped("Vec<Merge> <system>"), "Vec<Merge> <system>");
    }
}
