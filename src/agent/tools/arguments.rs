//! A tool's arguments. OpenCode 1 checks none, so every one is checked here.

use serde_json::{Value, json};

use crate::{
    error::{Error, Result},
    model::{
        fields::{self, Fields},
        text::comma_list,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Flag,
    /// A list in which a comma separates.
    Words,
    /// A list whose items may hold commas.
    Lines,
}

pub struct Parameter {
    name: &'static str,
    kind: Kind,
    is_required: bool,
    description: &'static str,
}

pub const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { name, kind, is_required: false, description }
}

pub const fn required(name: &'static str, kind: Kind, description: &'static str) -> Parameter {
    Parameter { is_required: true, ..optional(name, kind, description) }
}

pub fn schema(parameters: &[Parameter]) -> Value {
    let property = |parameter: &Parameter| {
        let mut property = match parameter.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Number => json!({"type": "number"}),
            Kind::Flag => json!({"type": "boolean"}),
            Kind::Words | Kind::Lines => json!({"type": "array", "items": {"type": "string"}}),
        };
        property["description"] = parameter.description.into();
        (parameter.name, property)
    };
    let required: Vec<&str> =
        parameters.iter().filter(|parameter| parameter.is_required).map(|parameter| parameter.name).collect();
    json!({"type": "object", "properties": parameters.iter().map(property).collect::<Value>(), "required": required})
}

pub struct Arguments<'a> {
    parameters: &'a [Parameter],
    given: Fields,
}

fn mistyped(name: &str, expected: &str) -> Error {
    Error::new(format!("{name} must be {expected}")).hint("nothing was changed; call again")
}

impl<'a> Arguments<'a> {
    /// Models fill the arguments that they do not need with null, `""` or `[]`, which count as left out.
    pub fn check(parameters: &'a [Parameter], given: &Value) -> Result<Self> {
        let mut given = if given.is_null() {
            Fields::new()
        } else {
            given.as_object().cloned().ok_or_else(|| mistyped("the arguments", "an object"))?
        };
        given.retain(|_, value| {
            !value.is_null() && *value != json!([]) && value.as_str().is_none_or(|text| !text.trim().is_empty())
        });
        if let Some(unknown) =
            given.keys().find(|key| !parameters.iter().any(|parameter| fields::same_key(parameter.name, key)))
        {
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
            return Err(Error::new(format!("there is no argument {unknown}"))
                .hint(format!("nothing was changed; use {}", names.join(", "))));
        }
        match parameters.iter().find(|parameter| parameter.is_required && fields::get(&given, parameter.name).is_none())
        {
            Some(missing) => {
                Err(Error::new(format!("{} is missing", missing.name))
                    .hint(format!("give it: {}", missing.description)))
            }
            None => Ok(Self { parameters, given }),
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let text =
            |value: &Value| value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string));
        fields::get(&self.given, name).map(|value| text(value).ok_or_else(|| mistyped(name, "text"))).transpose()
    }

    pub fn needed(&self, name: &str) -> Result<String> {
        Ok(self.text(name)?.unwrap_or_default())
    }

    pub fn number(&self, name: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
        let expected = || mistyped(name, &format!("a number from {} to {}", range.start(), range.end()));
        self.text(name)
            .map_err(|_| expected())?
            .map(|text| text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(expected))
            .transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        fields::get(&self.given, name)
            .map_or(Ok(false), |_| fields::flag(&self.given, name).ok_or_else(|| mistyped(name, "true or false")))
    }

    /// Also takes a list that came as one string, in JSON or not. `none` is the empty one.
    pub fn list(&self, name: &str) -> Result<Option<Vec<String>>> {
        let Some(value) = fields::get(&self.given, name) else { return Ok(None) };
        let items = match value {
            Value::Array(items) => items.clone(),
            other => {
                other.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| vec![other.clone()])
            }
        };
        let items = items
            .iter()
            .filter(|item| !matches!(item.as_str(), Some("" | "none")))
            .map(|item| fields::scalar(item).ok_or_else(|| mistyped(name, "a list of text")));
        let splits = self.parameters.iter().any(|parameter| parameter.name == name && parameter.kind == Kind::Words);
        Ok(Some(
            items
                .collect::<Result<Vec<String>>>()?
                .into_iter()
                .flat_map(|item| if splits { comma_list(&item) } else { vec![item] })
                .collect(),
        ))
    }
}
