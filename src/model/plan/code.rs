//! A plan's code, without its layout. Prettier also formats the fenced code of the languages that it knows, so there
//! spacing and the style of quotes do not count. In any other language each line counts as it is.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A comment, a string, a word, an operator or any other mark.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\w$]+|=>|\+\+|--|\S"#).expect("a valid pattern")
});

static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"#[[:xdigit:]]{3,8}\b").expect("a valid pattern"));

pub fn tokens(language: &str, code: &str) -> Vec<String> {
    match language {
        "js" | "javascript" | "jsx" | "mjs" | "cjs" | "ts" | "typescript" | "tsx" | "json" | "jsonc" | "json5"
        | "graphql" | "html" | "vue" => without_optional_marks(&split(code)),
        "css" | "scss" | "less" => {
            without_optional_marks(&split(&COLOUR.replace_all(code, |colour: &Captures<'_>| colour[0].to_lowercase())))
        }
        "yaml" | "yml" => indented(code),
        _ => code.trim_end().lines().map(|line| line.trim_end().to_owned()).skip_while(String::is_empty).collect(),
    }
}

/// Every string gets double quotes.
fn split(code: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for token in TOKEN.find_iter(code) {
        let token = token.as_str().trim_end();
        if token.len() > 1 && token.starts_with(['"', '\'']) {
            let inside = token[1..token.len() - 1].replace("\\'", "'").replace("\\\"", "\"");
            tokens.push(format!("\"{inside}\""));
        } else {
            tokens.push(token.to_owned());
        }
    }
    tokens
}

fn without_optional_marks(tokens: &[String]) -> Vec<String> {
    let code: Vec<&str> = tokens.iter().map(String::as_str).collect();
    let mut kept: Vec<String> = Vec::new();
    // For each open round bracket, whether it only wraps what a `return` or an arrow gives.
    let mut wrappers: Vec<bool> = Vec::new();
    let mut rest = code.as_slice();
    let mut previous = "";
    while let [token, after @ ..] = rest {
        rest = after;
        let next = after.iter().find(|token| !token.starts_with("//")).copied().unwrap_or_default();
        let is_optional = match (*token, after) {
            (";", _) => true,
            (",", _) => matches!(next, ")" | "]" | "}") || ends_a_member(after),
            ("/", [">", ..]) => true,
            // Before the first of a union's types.
            ("|", _) => matches!(previous, "=" | ":"),
            ("(", [parameter, ")", "=>", ..]) => {
                kept.push((*parameter).to_owned());
                rest = &after[2..];
                true
            }
            ("(", _) => {
                let is_wrapper = next == "<" && matches!(previous, "return" | "=>" | "=" | "&" | "?" | ":");
                wrappers.push(is_wrapper);
                is_wrapper
            }
            (")", _) => wrappers.pop().unwrap_or(false),
            _ => false,
        };
        if !is_optional {
            let is_key = next == ":" && matches!(previous, "{" | ",");
            kept.push(if is_key { token.trim_matches('"') } else { token }.to_owned());
        }
        if !token.starts_with("//") {
            previous = token;
        }
    }
    kept
}

/// Whether `name:` or `name?:` follows. The members of a type may be parted by commas or by semicolons.
fn ends_a_member(after: &[&str]) -> bool {
    let start = after.iter().take_while(|token| token.starts_with("//")).count();
    matches!(after[start..], [_, ":", ..] | [_, "?", ":", ..])
}

/// Each line's depth and tokens. How wide a level is does not count.
fn indented(code: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    let mut levels: Vec<usize> = Vec::new();
    for line in code.lines().filter(|line| !line.trim().is_empty()) {
        // A list may stand under its key or further in, so its dash counts as indentation.
        let content = line.trim_start();
        let column = line.len() - content.strip_prefix("- ").unwrap_or(content).trim_start().len();
        levels.retain(|level| *level < column);
        levels.push(column);
        tokens.push(format!("\n{}", levels.len()));
        tokens.extend(split(line));
    }
    tokens
}
