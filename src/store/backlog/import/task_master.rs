//! Task Master: `tasks.json`, which is `{TAG: {tasks, metadata}}` or, from older versions, a bare `{tasks}`.

use serde_json::Value;

use crate::model::fields;
use crate::model::task::imported::{Origin, Tool};
use crate::model::text::one_line;
use crate::store::backlog::import::foreign::{ForeignTask, Parent, Record, TaskSource, in_utc};
use crate::store::backlog::import::json::Row;

/// Task Master moves a bare list under this tag.
const DEFAULT_TAG: &str = "master";
/// The nesting says the same.
const BOOKKEEPING: [&str; 4] = ["parentId", "parentTaskId", "parentTask", "isSubtask"];

fn has_tasks(value: &Value) -> bool {
    value.as_object().and_then(|record| fields::get(record, "tasks")).is_some_and(Value::is_array)
}

pub(super) fn is_document(value: &Value) -> bool {
    has_tasks(value) || value.as_object().is_some_and(|tags| tags.values().any(has_tasks))
}

struct Tag {
    name: String,
    place: String,
    created: Option<String>,
    description: Option<String>,
}

pub(super) fn read(source: &mut TaskSource, rows: Vec<Row>) {
    for Row { place, value } in rows {
        let mut tags = match value {
            Value::Object(tags) if !has_tasks(&value) => tags.into_iter().collect(),
            bare => vec![(DEFAULT_TAG.to_owned(), bare)],
        };
        // The first to ask for a number keeps it.
        tags.sort_by_key(|(name, _)| name != DEFAULT_TAG);
        for (name, content) in tags {
            let name = one_line(&name);
            let place = format!("{place}, tag {name}");
            if !has_tasks(&content) {
                source.warnings.push(format!("{place}: left out, because it has no list of tasks"));
                continue;
            }
            let mut content = Record::new(content);
            let mut metadata = Record::new(content.take("metadata").unwrap_or_default());
            let tag = Tag {
                name,
                place,
                created: metadata.line("created").map(in_utc),
                description: metadata.text("description"),
            };
            add_all(source, &tag, content.items("tasks"), None);
        }
    }
}

fn add_all(source: &mut TaskSource, tag: &Tag, items: Vec<Value>, parent: Option<usize>) {
    let parent_id = parent.map(|parent| source.tasks[parent].origin.id.clone());
    // Among subtasks, a bare number is a sibling's.
    let whole = |id: String| match &parent_id {
        Some(parent_id) if !id.contains('.') => format!("{parent_id}.{id}"),
        _ => id,
    };
    for (item, number) in items.into_iter().zip(1..) {
        let mut record = Record::new(item);
        let Some(id) = record.line("id") else {
            let within = parent_id.as_ref().map(|id| format!(" of {id}")).unwrap_or_default();
            source.warnings.push(format!("{}: entry {number}{within} is left out, because it has no id", tag.place));
            continue;
        };
        let origin = Origin { tool: Tool::TaskMaster, scope: Some(tag.name.clone()), id: whole(id) };
        let mut task = ForeignTask::new(origin, tag.place.clone(), record.line("title"));
        task.number = task.origin.id.parse().ok();
        task.created.clone_from(&tag.created);
        task.parent = parent.map(Parent::At);
        task.depends_on = record.words("dependencies").into_iter().map(|id| task.origin.beside(whole(id))).collect();
        task.set_status(record.line("status"), None, &mut source.warnings);
        task.set_priority(record.line("priority"), &mut source.warnings);
        if tag.name != DEFAULT_TAG {
            task.add_tags(vec![tag.name.clone()]);
        }
        task.add_tags(record.words("tags"));
        task.description = record.text("description").unwrap_or_default();
        task.add_criteria("acceptance_criteria", record.text("acceptanceCriteria"));
        task.add_section("details", record.text("details"));
        task.add_section("test_strategy", record.text("testStrategy"));
        if let Some(description) = &tag.description
            && parent.is_none()
        {
            task.rest.insert("tag_description".to_owned(), description.as_str().into());
        }
        for key in BOOKKEEPING {
            record.take(key);
        }
        let subtasks = record.items("subtasks");
        task.keep_rest(record);
        source.tasks.push(task);
        add_all(source, tag, subtasks, Some(source.tasks.len() - 1));
    }
}
