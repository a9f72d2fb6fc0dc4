//! Generous reading of a YAML or JSON record: any letter case, and one value where a list is expected.

use serde_json::{Map, Value};

use crate::model::text::comma_list;

pub type Fields = Map<String, Value>;

/// `depends_on`, `dependsOn`, `Depends On` and `depends-on` are one key.
pub fn same_key(left: &str, right: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> + '_ {
        key.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    // Most pairs part at the first letter, and this is asked for every key of every entry.
    if let Some(left) = left.bytes().next()
        && let Some(right) = right.bytes().next()
        && left.is_ascii_alphabetic()
        && right.is_ascii_alphabetic()
        && !left.eq_ignore_ascii_case(&right)
    {
        return false;
    }
    letters(left).eq(letters(right))
}

/// The key as this record spells it. An exact match wins.
pub fn spelling<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
    let mut keys = fields.keys().map(String::as_str);
    keys.clone().find(|written| *written == key).or_else(|| keys.find(|written| same_key(written, key)))
}

pub fn get<'a>(fields: &'a Fields, key: &str) -> Option<&'a Value> {
    // Records are small, and looking through one takes less than hashing a key.
    fields
        .iter()
        .find(|(written, _)| *written == key)
        .or_else(|| fields.iter().find(|(written, _)| same_key(written, key)))
        .map(|(_, value)| value)
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn text(fields: &Fields, key: &str) -> Option<String> {
    get(fields, key).and_then(scalar)
}

pub fn flag(fields: &Fields, key: &str) -> Option<bool> {
    match text(fields, key)?.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// A list whose items may hold commas, such as paths.
pub fn list(fields: &Fields, key: &str) -> Vec<String> {
    match get(fields, key) {
        Some(Value::Array(items)) => items.iter().filter_map(scalar).collect(),
        other => other.and_then(scalar).into_iter().collect(),
    }
}

/// A list of tags or ids, where `a, b` in one string means two.
pub fn words(fields: &Fields, key: &str) -> Vec<String> {
    match get(fields, key) {
        Some(Value::String(text)) => comma_list(text),
        _ => list(fields, key),
    }
}

/// Any value on one line, without JSON's punctuation.
pub fn flatten(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(flatten).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| format!("{key}: {}", flatten(value))).collect::<Vec<_>>().join(", ")
        }
        _ => scalar(value).unwrap_or_default(),
    }
}
