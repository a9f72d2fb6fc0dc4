//! `backlogEntry`, as models write it: a title, `TASK-002: Title`, or a YAML entry with any indentation.

use crate::error::Result;
use crate::model::fields::Fields;
use crate::model::task::keys::DEPENDENCY_KEYS;
use crate::model::task::quick_add::NewTask;
use crate::model::text::one_line;
use crate::model::{fields, id};
use crate::store::backlog::task_list;

/// Its values under the backlog's keys. An id in it is only the model's guess, and is not used.
///
/// For a task that exists, a line of prose is more often a remark than a new title.
pub fn parse(text: &str, is_new: bool) -> Result<Fields> {
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
    let mut fields = task_list::loose_fields(&lines.join("\n"));
    let is_entry = ["id", "title", "status", "priority"].iter().any(|key| fields::get(&fields, key).is_some());
    if is_entry {
        return Ok(fields);
    }
    let line = lines.first().map_or("", |line| line.trim_start_matches(['-', '*', ' ']).trim_start_matches("[ ] "));
    let first_word =
        line.split([' ', ':']).next().filter(|word| id::has_prefix(word, id::TASK_PREFIX) || *word == "TASK-###");
    let task = NewTask::parse(&one_line(
        line[first_word.map_or(0, str::len)..].trim_start_matches([':', '-', '–', ' ']).trim_matches('"'),
    ))?;
    let typed = [
        ("title", Some(task.title).filter(|_| is_new)),
        ("priority", task.priority.word().map(str::to_owned)),
        ("type", task.kind),
        (DEPENDENCY_KEYS[0], Some(task.depends_on.join(","))),
    ];
    fields.extend(
        typed
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value.filter(|value| !value.is_empty())?.into()))),
    );
    Ok(fields)
}
