//! Parsing YAML within limits, and writing single values.

pub mod limits;
pub mod malformed;
pub mod patch;
mod spelling;

pub use serde_yaml::{Mapping, Value};

use crate::error::Result;
use crate::model::fields;
use crate::model::fields::{Fields, same_key};
use crate::model::text::BOM;
use crate::store::format::yaml::malformed::Malformed;

pub fn text(bytes: &[u8]) -> Result<&str, Malformed> {
    str::from_utf8(bytes).map_err(|error| Malformed {
        line: Some(bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count()),
        cause: "not UTF-8 text; save the file as UTF-8".to_owned(),
    })
}

pub fn parse(text: &str) -> Result<Value, Malformed> {
    // serde_yaml takes a byte order mark for the start of a second document.
    let text = text.strip_prefix(BOM).unwrap_or(text);
    limits::check(text)?;
    let mut value = serde_yaml::from_str(text).map_err(|error| explain(text, &error))?;
    spelling::restore(&mut value, text);
    Ok(value)
}

fn explain(text: &str, error: &serde_yaml::Error) -> Malformed {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or(&message);
    let line = error.location().map(|place| place.line());
    let mut remark = "";
    for (number, content) in (1..).zip(text.lines()) {
        // It comes with text copied from a web page, and looks like a space. The parser trips there or on the next line.
        let is_near = line == Some(number) || line == Some(number + 1);
        if is_near && content.contains(":\u{a0}") {
            remark = "; a no-break space follows a colon";
        }
    }
    Malformed { line, cause: format!("not valid YAML: {cause}{remark}") }
}

pub fn read_fields(bytes: &[u8]) -> Result<Fields, Malformed> {
    match to_json(parse(text(bytes)?)?) {
        serde_json::Value::Object(fields) => Ok(fields),
        serde_json::Value::Null => Ok(Fields::new()),
        _ => Err(Malformed { line: Some(1), cause: "not a set of `key: value` lines".to_owned() }),
    }
}

/// The model reads YAML and JSON records alike, as JSON values. Merge keys are resolved on the way.
pub fn to_json(mut value: Value) -> serde_json::Value {
    // A merge key that points at no mapping stays an ordinary key.
    value.apply_merge().ok();
    convert(value)
}

fn convert(value: Value) -> serde_json::Value {
    let key = |key: Value| match key {
        Value::String(key) => key,
        other => fields::flatten(&convert(other)),
    };
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => serde_json::to_value(number).unwrap_or_default(),
        Value::String(text) => text.into(),
        Value::Sequence(items) => items.into_iter().map(convert).collect(),
        Value::Mapping(mapping) => mapping.into_iter().map(|(name, value)| (key(name), convert(value))).collect(),
        Value::Tagged(tagged) => convert(tagged.value),
    }
}

/// The key as this mapping spells it. An exact match wins.
pub fn spelling<'a>(mapping: &'a Mapping, key: &str) -> Option<&'a str> {
    let keys = || mapping.keys().filter_map(Value::as_str);
    keys().find(|spelled| *spelled == key).or_else(|| keys().find(|spelled| same_key(spelled, key)))
}

/// A string in double quotes. JSON's escapes are all valid YAML.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Whether the text needs no quotes, also for YAML 1.1 readers. To them `no` is a flag, and much that starts with a
/// digit or a sign is a number, a time or an instruction: `12:30`, `0x_1F`, `=`, `<<`.
pub fn is_plain(text: &str) -> bool {
    let is_flag = ["y", "n", "yes", "no", "on", "off"].iter().any(|flag| flag.eq_ignore_ascii_case(text));
    text.starts_with(char::is_alphabetic)
        && !is_flag
        && !text.contains('\t')
        && parse(text).is_ok_and(|value| value == text)
}

/// A word without quotes if it reads back as itself, in a flow list too.
pub fn word(text: &str) -> String {
    let is_simple = text.chars().all(|character| character.is_alphanumeric() || "_-./".contains(character));
    if is_simple && is_plain(text) { text.to_owned() } else { quoted(text) }
}

/// A value as YAML blocks, with each string plain only where it is so to every reader.
pub fn blocks(value: &Value) -> Option<String> {
    let nested = |value: &Value| Some(blocks(value)?.trim_end().replace('\n', "\n  "));
    let mut text = String::new();
    match value {
        Value::Sequence(items) if !items.is_empty() => {
            for item in items {
                text.push_str(&format!("- {}\n", nested(item)?));
            }
        }
        Value::Mapping(mapping) if !mapping.is_empty() => {
            for (key, value) in mapping {
                let is_block = value.as_sequence().is_some_and(|items| !items.is_empty())
                    || value.as_mapping().is_some_and(|pairs| !pairs.is_empty());
                let gap = if is_block { "\n  " } else { " " };
                text.push_str(&format!("{}:{gap}{}\n", nested(key)?, nested(value)?));
            }
        }
        Value::String(words) => text = if is_plain(words) { words.clone() } else { quoted(words) },
        other => text = serde_yaml::to_string(other).ok()?,
    }
    Some(text)
}
