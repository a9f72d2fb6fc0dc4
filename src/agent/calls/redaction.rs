//! What the records keep of a call: short texts with secrets masked, and never the content of a file.

use std::collections::VecDeque;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::agent::text::clipped;
use crate::agent::tool_use::AuditedArguments;
use crate::model::secrets;
use crate::model::text::count;

const VALUE_CHARS: usize = 300;
/// Masking looks this far past the cut, so that a secret across it is still recognised.
const MASKED_CHARS: usize = 2000;
const MAX_ITEMS: usize = 20;
const MAX_DEPTH: usize = 4;

pub fn redacted_text(text: &str) -> String {
    let start: String = without_heredoc_bodies(text).chars().take(MASKED_CHARS).collect();
    clipped(&secrets::mask(&start), VALUE_CHARS)
}

/// Of most texts, only the length is left.
pub fn redacted_arguments(arguments: &AuditedArguments) -> Value {
    redacted(&arguments.kept_keys, "", &arguments.values, MAX_DEPTH)
}

fn redacted(kept_keys: &[&str], key: &str, value: &Value, depth: usize) -> Value {
    match value {
        Value::String(text) if kept_keys.contains(&key) => redacted_text(text).into(),
        Value::String(text) => format!("[{}]", count(text.chars().count(), "character")).into(),
        Value::Number(number) if !secrets::find(&format!("{key}={number}")).is_empty() => secrets::MASK.into(),
        Value::Array(_) | Value::Object(_) if depth == 0 => "…".into(),
        Value::Array(items) => {
            items.iter().take(MAX_ITEMS).map(|item| redacted(kept_keys, key, item, depth - 1)).collect()
        }
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (key, value) in fields.iter().take(MAX_ITEMS) {
                kept.insert(redacted_text(key), redacted(kept_keys, key, value, depth - 1));
            }
            Value::Object(kept)
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

/// A heredoc's body is the content of a file or a script. One whose end is not found takes the rest with it.
fn without_heredoc_bodies(command: &str) -> String {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<<<|\(\([^()]*\)\)|<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|\\?([^ \t\r\n;|&<>()'"]+))"#)
            .expect("it is valid")
    });
    if !command.contains("<<") {
        return command.to_owned();
    }
    let mut kept: Vec<String> = Vec::new();
    let mut awaited: VecDeque<&str> = VecDeque::new();
    let mut body_lines = 0;
    for line in command.lines() {
        match awaited.front() {
            Some(&end) if line.trim_start_matches('\t') == end => {
                kept.push(format!("[{}]\n{end}", count(body_lines, "line")));
                body_lines = 0;
                awaited.pop_front();
            }
            Some(_) => body_lines += 1,
            None => {
                // A here-string and a shift in arithmetic match without a group, and so open nothing.
                for opening in OPENING.captures_iter(line) {
                    awaited.extend(opening.iter().skip(1).flatten().map(|end| end.as_str()));
                }
                kept.push(line.to_owned());
            }
        }
    }
    if body_lines > 0 {
        kept.push(format!("[{}]", count(body_lines, "line")));
    }
    kept.join("\n")
}
