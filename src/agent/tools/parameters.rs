//! A tool's parameters, read from the schema that is derived from its arguments struct.
//!
//! The same list makes the schema that the model is sent and checks what it sends back, so the two cannot differ.

use std::ops::RangeInclusive;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::agent::tools::subtasks::SubtaskArguments;
use crate::error::{Error, Result};
use crate::model::fields;

/// How a value is understood. It follows from the field's type, unless the field's `reading` says otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    Text,
    /// Text of several lines.
    Prose,
    /// Text in which `null` is a word like any other.
    Query,
    Number,
    Flag,
    /// A list in which a comma separates.
    Words,
    /// A list whose items may hold commas.
    Lines,
    /// A list of tasks, which is taken apart where it is used.
    Subtasks,
}

impl Reading {
    fn of(property: &Value) -> Self {
        if let Ok(reading) = Self::deserialize(&property["reading"]) {
            return reading;
        }
        // An optional field's type is a list, in which `null` comes second.
        let json_type = property["type"].get(0).unwrap_or(&property["type"]);
        match json_type.as_str() {
            Some("number") => Self::Number,
            Some("boolean") => Self::Flag,
            Some("array") => Self::Words,
            _ => Self::Text,
        }
    }
}

// Checked only where it is used, since models fill in numbers that their call does not need. A doc comment would go
// into the schema.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Number(#[schemars(with = "f64")] Value);

impl Number {
    pub fn within(&self, name: &str, range: RangeInclusive<f64>) -> Result<f64> {
        match fields::scalar(&self.0).and_then(|text| text.parse().ok()) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => Err(mistyped(name, &format!("a number from {} to {}", range.start(), range.end()))),
        }
    }
}

pub fn mistyped(name: &str, expected: &str) -> Error {
    Error::new(format!("{name} must be {expected}")).hint("nothing was changed; call again")
}

pub struct Parameter {
    pub name: String,
    pub reading: Reading,
    pub is_required: bool,
    pub description: String,
}

/// In the order of the struct's fields.
pub struct Parameters(Vec<Parameter>);

impl Parameters {
    pub fn of<Arguments: JsonSchema>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let derived = settings.into_generator().into_root_schema_for::<Arguments>().to_value();
        let mut parameters = Vec::new();
        for (name, property) in derived["properties"].as_object().expect("arguments are a struct with fields") {
            parameters.push(Parameter {
                name: name.clone(),
                reading: Reading::of(property),
                is_required: derived["required"]
                    .as_array()
                    .is_some_and(|names| names.iter().any(|other| other == name)),
                description: property["description"].as_str().unwrap_or_default().to_owned(),
            });
        }
        Self(parameters)
    }

    pub fn all(&self) -> &[Parameter] {
        &self.0
    }

    /// By any spelling of its name.
    pub fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| fields::same_key(&parameter.name, name))
    }

    /// With one type for each value and no further keywords, which is all that some providers accept.
    pub fn schema(&self) -> Schema {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for parameter in &self.0 {
            let mut property = match parameter.reading {
                Reading::Text | Reading::Prose | Reading::Query => json!({"type": "string"}),
                Reading::Number => json!({"type": "number"}),
                Reading::Flag => json!({"type": "boolean"}),
                Reading::Words | Reading::Lines => json!({"type": "array", "items": {"type": "string"}}),
                Reading::Subtasks => json!({"type": "array", "items": Self::of::<SubtaskArguments>().schema()}),
            };
            if !parameter.description.is_empty() {
                property["description"] = parameter.description.as_str().into();
            }
            properties.insert(parameter.name.clone(), property);
            if parameter.is_required {
                required.push(&parameter.name);
            }
        }
        json_schema!({"type": "object", "properties": properties, "required": required})
    }
}
