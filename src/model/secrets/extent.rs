//! Where a value begins and ends.

use std::ops::Range;

/// Bounds the search for a value's end, which a text of nothing but labels would repeat for each.
const MAX_VALUE_BYTES: usize = 4096;
/// How far back an open bracket is looked for.
const MAX_LINE_BYTES: usize = 200;
/// Before a shorter part, `&` or a comma more likely joins the halves of a password: `rock&roll`.
const MIN_WHOLE_BYTES: usize = 8;

pub(super) struct Value {
    /// Without its quotes.
    pub range: Range<usize>,
    pub is_quoted: bool,
}

impl Value {
    /// The value that starts at `start`, without the Markdown and the punctuation around it.
    pub fn at(text: &str, start: usize) -> Option<Self> {
        let rest = &text[start..text.floor_char_boundary(start + MAX_VALUE_BYTES)];
        let quotes = [
            ("\\\"", "\\\""),
            ("''", "''"),
            ("\"", "\""),
            ("'", "'"),
            ("`", "`"),
            ("**", "**"),
            ("<code>", "</code>"),
            ("<b>", "</b>"),
            ("<strong>", "</strong>"),
            ("<em>", "</em>"),
            ("“", "”"),
            ("‘", "’"),
        ];
        for (open, close) in quotes {
            let Some(inner) = rest.strip_prefix(open) else { continue };
            let start = start + open.len();
            return match inner.split_once(close) {
                Some(("", _)) => None,
                // Another kind of quote inside may end a string that all of this stands in.
                Some((value, _)) if !value.contains(['\n', '"', '`']) && !value.ends_with('\\') => {
                    (value.trim() == value).then_some(Self { range: start..start + value.len(), is_quoted: true })
                }
                _ => Self::bare(text, start + inner.len() - inner.trim_start_matches('`').len()),
            };
        }
        let value = Self::bare(text, start)?;
        let written = &text[value.range.clone()];
        if written.len() > 2 && written.starts_with('*') && written.ends_with('*') {
            return Some(Self { range: value.range.start + 1..value.range.end - 1, is_quoted: true });
        }
        Some(value)
    }

    fn bare(text: &str, start: usize) -> Option<Self> {
        let rest = &text[start..text.floor_char_boundary(start + MAX_VALUE_BYTES)];
        let is_in_brackets = has_open_bracket(&text[..start]);
        let mut end = rest.len();
        for (at, character) in rest.char_indices() {
            let (value, after) = rest.split_at(at);
            let closes_brackets = character == ')' && is_in_brackets && !has_open_bracket(value);
            if closes_brackets || ends_value(after) || starts_next_command(value, after) {
                end = at;
                break;
            }
        }
        if rest[..end].ends_with("...") {
            return None;
        }
        let value = rest[..end].trim_end_matches(['.', ',', ';', ':', '?', ')', ']', '}', '|']).trim_end_matches("**");
        (!value.is_empty()).then_some(Self { range: start..start + value.len(), is_quoted: false })
    }
}

fn ends_value(rest: &str) -> bool {
    // In an address or a connection string the next setting follows at once.
    if let Some(next) = rest.strip_prefix(['&', ';', ',']) {
        let after_name =
            next.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || " _-".contains(character));
        let is_setting = after_name.starts_with('=') && !next.starts_with(|character: char| character.is_ascii_digit());
        return is_setting || next.starts_with('&');
    }
    let is_boundary =
        |character: char| character.is_whitespace() || "\"'`—”’".contains(character) || character >= '\u{3000}';
    rest.starts_with(is_boundary) || ["</", "<br", "\\n", "\\\n", "\\\"", "\\'"].iter().any(|end| rest.starts_with(end))
}

/// Whether `rest` begins with a shell's operator and another command or a file, as `;make deploy` does.
fn starts_next_command(value: &str, rest: &str) -> bool {
    let is_last = |after: &str| after.is_empty() || after.starts_with(char::is_whitespace);
    if rest.starts_with("||") || rest.starts_with(";# ") || rest.strip_prefix('&').is_some_and(is_last) {
        return true;
    }
    let Some(next) = rest.strip_prefix([';', '|', '>', '&', ',']) else { return false };
    // `->` and `=>` are code.
    if rest.starts_with('>') && value.ends_with(['-', '=']) {
        return false;
    }
    let next = next.trim_start_matches(['>', '(']);
    if ["./", "../", "~/", "$(", "${", "[ ", "[[ ", "{ ", ". "].iter().any(|start| next.starts_with(start)) {
        return true;
    }
    let word = next.split(|character: char| character.is_whitespace() || ";|&>)\"'`".contains(character)).next();
    let word = word.unwrap_or_default().trim_end_matches(['.', ',']);
    if rest.starts_with(['&', ',']) {
        return value.len() >= MIN_WHOLE_BYTES && word.len() >= 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    }
    is_command(word)
}

/// `make`, `python3`, `bin/Deploy.sh`, `$EDITOR` or `Get-Item`, and not the rest of a password, such as `x9$Lq`.
fn is_command(word: &str) -> bool {
    if let Some(variable) = word.strip_prefix('$') {
        let name = variable.split('/').next().unwrap_or_default();
        return name.len() >= 2 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    }
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte));
    let is_lower = word.contains(char::is_lowercase) && !word.contains(char::is_uppercase);
    let is_capitalised = word.len() >= 4 && word.chars().skip(1).all(char::is_lowercase);
    let is_joined = word.contains(['/', '.', '-']) && !word.contains(char::is_numeric);
    word.len() >= 2 && is_plain && (is_lower || is_capitalised || is_joined)
}

fn has_open_bracket(text: &str) -> bool {
    let near = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LINE_BYTES))..];
    let line = near.rsplit('\n').next().unwrap_or_default();
    line.matches('(').count() > line.matches(')').count()
}
