//! A tool's arguments. OpenCode 1 checks none, so every one is checked here.

use serde_json::{Value, json};

use crate::agent::clipped;
use crate::agent::tools::sloppy;
use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::comma_list;

const MAX_ITEMS: usize = 200;
/// A plan is long, and a model that has to send it again writes another. So no other argument's mistake refuses it.
pub const PLAN: &str = "planContent";
/// Except this one's, without which the plan would go to the wrong task.
pub const TASK_ID: &str = "taskId";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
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
            Kind::Text | Kind::Prose | Kind::Query => json!({"type": "string"}),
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
    /// What was left out beside a plan, each with the reason.
    pub ignored: Vec<String>,
}

fn mistyped(name: &str, expected: &str) -> Error {
    Error::new(format!("{name} must be {expected}")).hint("nothing was changed; call again")
}

/// Models fill the arguments that they do not need with null, `""`, `[]` or a word for nothing.
fn is_left_out(value: &Value, kind: Option<Kind>) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::String(text) => text.trim().is_empty() || (kind != Some(Kind::Query) && sloppy::is_nothing(text)),
        _ => false,
    }
}

/// A fraction is not taken for text, because `5.10` has become `5.1` by the time that it arrives.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

impl<'a> Arguments<'a> {
    pub fn check(parameters: &'a [Parameter], given: &Value) -> Result<Self> {
        let mut arguments = Self { parameters, given: Fields::new(), ignored: Vec::new() };
        if !given.is_null() && !given.is_object() {
            return Err(mistyped("the arguments", "an object"));
        }
        let mut unknown = Vec::new();
        for (name, value) in given.as_object().into_iter().flatten() {
            let kind = arguments.kind(name);
            if is_left_out(value, kind) {
                continue;
            }
            if kind.is_none() {
                unknown.push(name.as_str());
            }
            let mended = if kind == Some(Kind::Prose) { value.as_str().and_then(sloppy::with_line_ends) } else { None };
            arguments.given.insert(name.clone(), mended.map_or_else(|| value.clone(), Value::from));
        }
        if !unknown.is_empty() {
            let names = parameters.iter().map(|parameter| parameter.name).collect::<Vec<_>>().join(", ");
            let cause = format!("there is no argument {}", clipped(&unknown.join(" or "), 200));
            if !arguments.has_plan() {
                return Err(Error::new(cause).hint(format!("nothing was changed; use {names}")));
            }
            arguments.ignored.push(format!("{cause} (there are {names})"));
        }
        for parameter in parameters {
            if parameter.is_required && fields::get(&arguments.given, parameter.name).is_none() {
                return Err(Error::new(format!("{} is missing", parameter.name))
                    .hint(format!("give it: {}", parameter.description)));
            }
            if arguments.has_plan() && ![PLAN, TASK_ID].contains(&parameter.name) {
                arguments.drop_if_mistyped(parameter);
            }
        }
        Ok(arguments)
    }

    fn kind(&self, name: &str) -> Option<Kind> {
        self.parameters.iter().find(|parameter| fields::same_key(parameter.name, name)).map(|parameter| parameter.kind)
    }

    fn has_plan(&self) -> bool {
        self.kind(PLAN).is_some() && fields::get(&self.given, PLAN).is_some()
    }

    fn drop_if_mistyped(&mut self, parameter: &Parameter) {
        let error = match parameter.kind {
            Kind::Flag => self.flag(parameter.name).err(),
            Kind::Words | Kind::Lines => self.list(parameter.name).err(),
            _ => self.text(parameter.name).err(),
        };
        if let Some(error) = error {
            self.given.retain(|name, _| !fields::same_key(name, parameter.name));
            self.ignored.push(error.cause);
        }
    }

    /// Beside a plan, a value that cannot be used is left out and named. Otherwise it refuses the call.
    pub fn usable<T>(&mut self, name: &str, value: Option<Result<T>>) -> Result<Option<T>> {
        match value {
            Some(Err(error)) if self.has_plan() => {
                self.ignore(name, &error);
                Ok(None)
            }
            value => value.transpose(),
        }
    }

    pub fn ignore(&mut self, name: &str, why: &Error) {
        self.ignored.push(format!("{name} ({})", crate::agent::tools::for_the_agent(why)));
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let text = |value| as_text(value).ok_or_else(|| mistyped(name, "text, in quotes"));
        fields::get(&self.given, name).map(text).transpose()
    }

    pub fn needed(&self, name: &str) -> Result<String> {
        Ok(self.text(name)?.unwrap_or_default())
    }

    pub fn number(&self, name: &str, range: std::ops::RangeInclusive<f64>) -> Result<Option<f64>> {
        let expected = || mistyped(name, &format!("a number from {} to {}", range.start(), range.end()));
        let Some(value) = fields::get(&self.given, name) else { return Ok(None) };
        match fields::scalar(value).and_then(|text| text.parse().ok()) {
            Some(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(expected()),
        }
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        fields::get(&self.given, name)
            .map_or(Ok(false), |_| fields::flag(&self.given, name).ok_or_else(|| mistyped(name, "true or false")))
    }

    /// Also takes a list that came as one string. `none` is the empty one.
    pub fn list(&self, name: &str) -> Result<Option<Vec<String>>> {
        let Some(value) = fields::get(&self.given, name) else { return Ok(None) };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut items = Vec::new();
        for value in values.iter().filter(|value| !value.is_null()) {
            let text = as_text(value).ok_or_else(|| mistyped(name, "a list of text, each item in quotes"))?;
            for item in sloppy::items(&text) {
                if self.kind(name) == Some(Kind::Words) {
                    items.extend(comma_list(&item));
                } else {
                    items.push(item);
                }
            }
        }
        items.retain(|item| !matches!(item.as_str(), "" | "none" | "None"));
        if items.len() > MAX_ITEMS {
            return Err(Error::new(format!("{name} has {} items; the limit is {MAX_ITEMS}", items.len()))
                .hint("nothing was changed; give those that matter most, or a folder in place of its files"));
        }
        Ok(Some(items))
    }
}
