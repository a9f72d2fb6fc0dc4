//! Keeping a number such as `5.10` as it was written. It is more often an id or a version than 5.1.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value;

use crate::error::Result;

/// Makes a string of each decimal number in `value` that `text`, its source, spells another way.
pub fn restore(value: &mut Value, text: &str) {
    if has_decimal(value) {
        // The text has just been parsed, so this walk finds the same shape.
        Respell(value).deserialize(serde_yaml::Deserializer::from_str(text)).ok();
    }
}

fn has_decimal(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64(),
        Value::Sequence(items) => items.iter().any(has_decimal),
        Value::Mapping(mapping) => mapping.values().any(has_decimal),
        _ => false,
    }
}

/// Walks the source beside its value, since the parser gives a scalar's own text only when asked for a string.
struct Respell<'a>(&'a mut Value);

impl<'de> DeserializeSeed<'de> for Respell<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        match &*self.0 {
            Value::Number(number) if number.is_f64() => {
                let written = String::deserialize(source)?;
                if written != number.to_string() {
                    *self.0 = Value::String(written);
                }
                Ok(())
            }
            Value::Sequence(_) | Value::Mapping(_) => source.deserialize_any(self),
            _ => {
                IgnoredAny::deserialize(source)?;
                Ok(())
            }
        }
    }
}

impl<'de> Visitor<'de> for Respell<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        let Some(items) = self.0.as_sequence_mut() else { return Ok(()) };
        for item in items {
            source.next_element_seed(Respell(item))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        let Some(mapping) = self.0.as_mapping_mut() else { return Ok(()) };
        for value in mapping.values_mut() {
            source.next_key::<IgnoredAny>()?;
            source.next_value_seed(Respell(value))?;
        }
        Ok(())
    }
}
