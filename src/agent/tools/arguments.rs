//! Turning what a model sent into a tool's arguments struct. A host may check nothing, so everything is checked here.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::agent::text::clipped;
use crate::agent::tools::parameters::{Parameter, Parameters, Reading, mistyped};
use crate::agent::tools::reply::for_the_agent;
use crate::agent::tools::sloppy;
use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::comma_list;

const MAX_ITEMS: usize = 200;
const UNKNOWN_NAMES_CHARS: usize = 200;
/// A plan is long, and a model that has to send it again writes another. So no other argument's mistake refuses it.
const PLAN: &str = "planContent";
/// Except this one's, without which the plan would go to the wrong task.
const TASK_ID: &str = "taskId";

/// The mistakes in a call that has a plan, which are left out and named. In any other call, they refuse it.
pub struct Mistakes {
    has_plan: bool,
    /// Each with the reason.
    ignored: Vec<String>,
    /// The arguments that the tool does not have.
    unknown: Fields,
}

impl Mistakes {
    pub fn usable<T>(&mut self, name: &str, value: Option<Result<T>>) -> Result<Option<T>> {
        match value {
            Some(Err(error)) if self.has_plan => {
                self.ignore(name, &error);
                Ok(None)
            }
            value => value.transpose(),
        }
    }

    pub fn ignore(&mut self, name: &str, why: &Error) {
        self.ignored.push(format!("{name} ({})", for_the_agent(why)));
    }

    pub fn unknown_text(&self, name: &str) -> Option<String> {
        as_text(fields::get(&self.unknown, name)?)
    }

    /// A line to end the tool's result with, if there were any.
    pub fn notice(&self) -> String {
        if self.ignored.is_empty() {
            return String::new();
        }
        format!("\nThe plan is saved, but this was ignored: {}.", self.ignored.join("; "))
    }
}

pub fn parse<Arguments: JsonSchema + DeserializeOwned>(sent: &Value) -> Result<Arguments> {
    let (arguments, _) = parse_with_mistakes(sent)?;
    Ok(arguments)
}

/// For the tool that takes a plan.
pub fn parse_with_mistakes<Arguments: JsonSchema + DeserializeOwned>(sent: &Value) -> Result<(Arguments, Mistakes)> {
    let parameters = Parameters::of::<Arguments>();
    let mut given = Fields::new();
    let mut unknown = Fields::new();
    if !sent.is_null() {
        for (name, value) in sent.as_object().ok_or_else(|| mistyped("the arguments", "an object"))? {
            let reading = parameters.find(name).map(|parameter| parameter.reading);
            if is_left_out(value, reading) {
                continue;
            }
            let group = if reading.is_some() { &mut given } else { &mut unknown };
            group.insert(name.clone(), value.clone());
        }
    }
    let mut mistakes = Mistakes { has_plan: fields::get(&given, PLAN).is_some(), ignored: Vec::new(), unknown };
    check_names(&parameters, &given, &mut mistakes)?;

    let mut understood = Fields::new();
    for parameter in parameters.all() {
        let name = parameter.name.as_str();
        match understand(parameter, &given) {
            Ok(Some(value)) => {
                understood.insert(name.to_owned(), value);
            }
            Ok(None) => {}
            Err(error) if mistakes.has_plan && name != PLAN && name != TASK_ID => mistakes.ignored.push(error.cause),
            Err(error) => return Err(error),
        }
    }
    let arguments = serde_json::from_value(understood.into()).map_err(|error| Error::new(error.to_string()))?;
    Ok((arguments, mistakes))
}

/// Models fill the arguments that they do not need with null, `""`, `[]` or a word for nothing.
fn is_left_out(value: &Value, reading: Option<Reading>) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::String(text) => text.trim().is_empty() || (reading != Some(Reading::Query) && sloppy::is_nothing(text)),
        Value::Bool(_) | Value::Number(_) | Value::Object(_) => false,
    }
}

fn check_names(parameters: &Parameters, given: &Fields, mistakes: &mut Mistakes) -> Result<()> {
    if !mistakes.unknown.is_empty() {
        let unknown: Vec<&str> = mistakes.unknown.keys().map(String::as_str).collect();
        let cause = format!("there is no argument {}", clipped(&unknown.join(" or "), UNKNOWN_NAMES_CHARS));
        let known: Vec<&str> = parameters.all().iter().map(|parameter| parameter.name.as_str()).collect();
        if !mistakes.has_plan {
            return Err(Error::new(cause).hint(format!("nothing was changed; use {}", known.join(", "))));
        }
        mistakes.ignored.push(format!("{cause} (there are {})", known.join(", ")));
    }
    for Parameter { name, is_required, description, .. } in parameters.all() {
        if *is_required && fields::get(given, name).is_none() {
            return Err(Error::new(format!("{name} is missing")).hint(format!("give it: {description}")));
        }
    }
    Ok(())
}

/// The value that was given for the parameter, in the type that its field has.
fn understand(parameter: &Parameter, given: &Fields) -> Result<Option<Value>> {
    let name = &parameter.name;
    let Some(value) = fields::get(given, name) else { return Ok(None) };
    let text = || as_text(value).ok_or_else(|| mistyped(name, "text, in quotes"));
    Ok(Some(match parameter.reading {
        Reading::Text | Reading::Query => text()?.into(),
        Reading::Prose => {
            let text = text()?;
            sloppy::with_line_ends(&text).unwrap_or(text).into()
        }
        Reading::Number | Reading::Subtasks => value.clone(),
        Reading::Flag => fields::flag(given, name).ok_or_else(|| mistyped(name, "true or false"))?.into(),
        Reading::Words | Reading::Lines => as_list(parameter, value)?.into(),
    }))
}

/// A fraction is not taken for text, because `5.10` has become `5.1` by the time that it arrives.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

/// Also takes a list that came as one string. `none` is the empty one.
fn as_list(parameter: &Parameter, value: &Value) -> Result<Vec<String>> {
    let name = &parameter.name;
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut items = Vec::new();
    for value in values.iter().filter(|value| !value.is_null()) {
        let text = as_text(value).ok_or_else(|| mistyped(name, "a list of text, each item in quotes"))?;
        for item in sloppy::items(&text) {
            if parameter.reading == Reading::Words {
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
    Ok(items)
}
