//! The `subtasks` of a call of `task-manager`, in the shapes that models send them.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::text::clipped;
use crate::agent::tools::parameters::{Reading, mistyped};
use crate::agent::tools::{arguments, sloppy};
use crate::error::{Error, Result};
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Priority, names_a_dependency};
use crate::model::text::{accept_line, comma_list, one_line};
use crate::project::{Subtask, yaml};

const MAX_SUBTASKS: usize = 50;
const NAME_CHARS: usize = 60;

/// The keys that models use for each argument, its own first.
const SPELLINGS: [&[&str]; 5] = [
    &["title", "name", "task", "summary", "content"],
    &["brief", "taskBrief", "description", "objective", "details"],
    &["priority"],
    &["tags", "labels"],
    &["dependsOn", "dependencies", "blockedBy", "after", "deps"],
];

/// These say where a subtask stands, which its list and its feature decide.
const PLACING_KEYS: [&str; 6] = ["id", "taskId", "type", "status", "parent", "order"];
const NESTING_KEYS: [&str; 2] = ["subtasks", "children"];

/// What makes a line an item of a list.
static MARKS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?:[-*]\s+|\d{1,2}[.)]\s+)?(?:\[[ xX]\]\s+)?").expect("it is valid"));
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^(?:(?:subtask|step)[ -]?)?#?(0|[1-9]\d?)$").expect("it is valid"));

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubtaskArguments {
    title: String,
    /// Its objective and steps
    #[schemars(extend("reading" = Reading::Prose))]
    brief: Option<String>,
    priority: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    /// Places in this list, from 1, or ids
    #[schemars(extend("reading" = Reading::Lines))]
    #[serde(default)]
    depends_on: Vec<String>,
}

/// One of the list, whose dependencies are still as they were typed.
struct Item {
    task: NewTask,
    brief: Option<String>,
    /// An `id` that the model made up, for the others to name it by.
    label: Option<String>,
}

pub fn parse(sent: &Value) -> Result<Vec<Subtask>> {
    let mut items = Vec::new();
    for value in as_list(sent)? {
        let place = items.len() + 1;
        items.extend(item(&value).map_err(|error| error.introduced_by(&format!("in subtask {place},")))?);
    }
    if items.len() > MAX_SUBTASKS {
        return Err(Error::new(format!("there are {} subtasks; the limit is {MAX_SUBTASKS}", items.len()))
            .hint("group them, and give each group its own in a later call"));
    }
    let mut named = items.iter().flat_map(|item| &item.task.depends_on);
    let first_place = if named.any(|name| name == "0") { 0 } else { 1 };
    let mut subtasks = Vec::new();
    for (place, item) in items.iter().enumerate() {
        if items[..place].iter().any(|earlier| same_title(&earlier.task.title, &item.task.title)) {
            let title = clipped(&item.task.title, NAME_CHARS);
            return Err(Error::new(format!("two subtasks are titled \"{title}\"")).hint("give each its own title"));
        }
        let mut after = Vec::new();
        let mut depends_on = Vec::new();
        for typed in &item.task.depends_on {
            // A title may hold a comma.
            let is_one = sibling(&items, typed, first_place).is_some();
            for name in if is_one { vec![typed.clone()] } else { comma_list(typed) } {
                match sibling(&items, &name, first_place) {
                    Some(sibling) => after.push(sibling),
                    None if names_a_dependency(&name) => depends_on.push(name),
                    None => {}
                }
            }
        }
        subtasks.push(Subtask { task: NewTask { depends_on, ..item.task.clone() }, brief: item.brief.clone(), after });
    }
    Ok(subtasks)
}

fn as_list(sent: &Value) -> Result<Vec<Value>> {
    let Value::String(text) = sent else {
        return Ok(sent.as_array().cloned().unwrap_or_else(|| vec![sent.clone()]));
    };
    let text = text.trim();
    match structure_in(text) {
        Some(Value::Array(items)) => Ok(items),
        Some(object) => Ok(vec![object]),
        None if text.starts_with(['[', '{']) && text.contains('{') => Err(mistyped("subtasks", "a list of objects")),
        None => {
            let lines = sloppy::with_line_ends(text).unwrap_or_else(|| text.to_owned());
            Ok(sloppy::items(&lines).into_iter().map(Value::from).collect())
        }
    }
}

/// JSON, or a list of objects in the notation of YAML or Python.
fn structure_in(text: &str) -> Option<Value> {
    if !text.starts_with(['[', '{']) && !text.starts_with("- title:") {
        return None;
    }
    if let Ok(value) = serde_json::from_str(text) {
        return Some(value);
    }
    let value = yaml::to_json(yaml::parse(text).ok()?);
    let has_objects = value.is_object() || value.as_array().is_some_and(|items| items.iter().all(Value::is_object));
    if has_objects { Some(value) } else { None }
}

/// Nothing for one that is empty.
fn item(sent: &Value) -> Result<Option<Item>> {
    match sent {
        Value::Null => Ok(None),
        Value::Object(object) if object.is_empty() => Ok(None),
        Value::Object(object) => from_object(object).map(Some),
        Value::String(text) if sloppy::is_nothing(text) || !names_a_dependency(text) => Ok(None),
        Value::String(text) => match structure_in(text.trim()) {
            Some(Value::Object(object)) => from_object(&object).map(Some),
            Some(_) | None => {
                let task = NewTask::parse(&MARKS.replace(text, ""))?;
                Ok(Some(Item {
                    task: NewTask { title: checked_title(&task.title)?, ..task },
                    brief: None,
                    label: None,
                }))
            }
        },
        Value::Number(_) | Value::Bool(_) | Value::Array(_) => Err(no_title()),
    }
}

fn from_object(object: &Fields) -> Result<Item> {
    let mut known = json!({});
    for spellings in SPELLINGS {
        if let Some(value) = spellings.iter().find_map(|key| fields::get(object, key)) {
            known[spellings[0]] = value.clone();
        }
    }
    let mut brief_keys = further_keys(object)?;
    if let Some(keys) = known["brief"].as_object() {
        brief_keys.extend(keys.clone());
        known["brief"] = Value::Null;
    }
    let SubtaskArguments { title, brief, priority, tags, depends_on } = arguments::parse(&known)?;
    let brief = if brief_keys.is_empty() { brief } else { Some(yaml_brief(&title, brief, brief_keys)) };
    let task = NewTask {
        priority: Priority::parse(&priority.unwrap_or_default())?,
        kind: fields::text(object, "type"),
        tags,
        depends_on,
        ..NewTask::titled(checked_title(&MARKS.replace(&title, ""))?)
    };
    Ok(Item { task, brief, label: fields::text(object, "id") })
}

/// Those that are no argument, such as `acceptanceCriteria` or `files`. They are for whoever builds it.
fn further_keys(object: &Fields) -> Result<Fields> {
    let mut further = Fields::new();
    for (key, value) in object {
        let is_among = |names: &[&str]| names.iter().any(|name| fields::same_key(name, key));
        let text = fields::flatten(value);
        if is_among(&SPELLINGS.concat()) || is_among(&PLACING_KEYS) || text.is_empty() || sloppy::is_nothing(&text) {
            continue;
        }
        if is_among(&NESTING_KEYS) {
            return Err(Error::new("there are subtasks of its own")
                .hint("send one level, and then each subtask's own with its taskId"));
        }
        let key = if is_among(&["acceptance_criteria", "criteria"]) { "acceptance_criteria" } else { key };
        further.insert(key.to_owned(), value.clone());
    }
    Ok(further)
}

/// The title comes first, since a brief is known for YAML by its keys.
fn yaml_brief(title: &str, objective: Option<String>, keys: Fields) -> String {
    let mut brief = Fields::from_iter([("title".to_owned(), title.into())]);
    if let Some(objective) = objective {
        brief.insert("objective".to_owned(), objective.into());
    }
    brief.extend(keys);
    serde_yaml::to_string(&brief).expect("any JSON can be written as YAML")
}

fn checked_title(title: &str) -> Result<String> {
    let is_id = title.to_uppercase().strip_prefix("TASK-").is_some_and(|rest| rest.parse::<u32>().is_ok());
    if is_id || title.parse::<f64>().is_ok_and(f64::is_finite) {
        return Err(no_title());
    }
    accept_line("title", title)
}

fn no_title() -> Error {
    Error::new("there is no title").hint("give each a title; to move a task that exists, set its parent")
}

fn same_title(left: &str, right: &str) -> bool {
    one_line(left).to_lowercase() == one_line(right).to_lowercase()
}

fn sibling(items: &[Item], name: &str, first_place: usize) -> Option<usize> {
    let labelled = items.iter().position(|item| item.label.as_ref().is_some_and(|label| same_title(label, name)));
    let titled = items.iter().position(|item| same_title(&item.task.title, &MARKS.replace(name, "")));
    let counted = || {
        let number: usize = PLACE.captures(name.trim())?[1].parse().ok()?;
        number.checked_sub(first_place).filter(|place| *place < items.len())
    };
    labelled.or(titled).or_else(counted)
}
