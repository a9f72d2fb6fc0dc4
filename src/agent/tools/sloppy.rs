//! What models mean by the arguments that they get slightly wrong.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// One item of a list in the style of Python or YAML.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s*(?:"([^"]*)"|'([^']*)'|([^,]+))\s*(?:,|$)"#).expect("a valid pattern"));
/// A fence, code within a line, or a line end or tab that was escaped once too often.
static CODE_OR_ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"```+|`[^`]+`|(?:\\r)?\\n(?:\\t)*").expect("a valid pattern"));
/// A line end right after a word, and then what starts a paragraph, a list item, a heading or a key.
static NEW_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[^\s\\'"]\n(?:\n+\w|\s*(?:[-*+] |#+ |\d+[.)] |\*\*|\w+: ))"#).expect("a valid pattern")
});

/// What a program's missing value looks like once it has been made a string.
pub fn is_nothing(text: &str) -> bool {
    let text = text.trim();
    matches!(text, "None" | "[]" | "{}") || ["null", "undefined"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The items of a list that came as one string, such as `['api', 'db']`. Numbers keep their spelling.
pub fn items(text: &str) -> Vec<String> {
    let text = text.trim();
    if let Ok(items) = serde_json::from_str(text) {
        return items;
    }
    let inside = text.trim_start_matches(['[', '(', '{']).trim_start();
    // A path such as `[id]/page.tsx` or `(auth)/login.ts` is no list.
    let is_list = inside.starts_with(['"', '\'']) || (text.starts_with('[') && text.ends_with(']'));
    if !is_list {
        return text.lines().map(|line| line.trim().trim_start_matches("- ").to_owned()).collect();
    }
    let mut items = Vec::new();
    for parts in ITEM.captures_iter(inside.strip_suffix([']', ')', '}']).unwrap_or(inside)) {
        items.extend(parts.iter().skip(1).flatten().map(|item| item.as_str().trim().to_owned()));
    }
    items
}

/// The text with real line ends, if it has a backslash and an `n` for every one. A mention of `\n` is not that.
pub fn with_line_ends(text: &str) -> Option<String> {
    let text = text.trim();
    if text.contains('\n') {
        return None;
    }
    let replaced = CODE_OR_ESCAPE.replace_all(text, |found: &Captures<'_>| {
        if found[0].starts_with('`') {
            found[0].to_owned()
        } else {
            format!("\n{}", "\t".repeat(found[0].matches("\\t").count()))
        }
    });
    if !NEW_BLOCK.is_match(&replaced) {
        return None;
    }
    // Where quotes and backslashes are escaped too, all of it went through JSON twice.
    if (text.contains("\\\"") || text.contains("\\\\"))
        && let Ok(decoded) = serde_json::from_str(&format!("\"{text}\""))
    {
        return Some(decoded);
    }
    Some(replaced.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_in_any_notation() {
        for text in ["['api', 'db']", "[api,db]", r#"["api", "db"]"#, "('api', 'db',)", "'api', \"db\"", "- api\n- db"]
        {
            assert_eq!(items(text), ["api", "db"], "{text}");
        }
        assert_eq!(items("[5.10, 'a,b.ts', app/[id]]"), ["5.10", "a,b.ts", "app/[id]"]);
        for text in ["[id]/page.tsx", "(auth)/login.ts", "a,b.ts", "it's"] {
            assert_eq!(items(text), [text]);
        }
    }

    #[test]
    fn line_ends_that_were_escaped_twice() {
        for (sent, meant) in [
            (r"# A\n\n- [ ] Split on `\n`\r\n\t- [ ] b\n", "# A\n\n- [ ] Split on `\\n`\n\t- [ ] b\n"),
            (r"1. a\n```sh\nls\n```\n2. `b`", "1. a\n```sh\nls\n```\n2. `b`"),
            (r#"- a\n- print(\"\\n\")"#, "- a\n- print(\"\\n\")"),
        ] {
            assert_eq!(with_line_ends(sent).unwrap(), meant);
        }
        for text in [r"Split on \n, not \r\n", r"Logs are in C:\new\notes", r"Join with `\n- `", "a\\n- b\nc"] {
            assert_eq!(with_line_ends(text), None, "{text}");
        }
    }
}
