//! What a call of `task-manager` says of a task's entry in the backlog.
//!
//! Each value can come in three ways. A named argument wins over `backlogEntry`, and that over a new task's brief.

use crate::agent::text::clipped;
use crate::agent::tools::arguments::Mistakes;
use crate::agent::tools::catalog::WriteTask;
use crate::error::{Error, Result};
use crate::model::fields::Fields;
use crate::model::task::keys::{DEPENDENCY_KEYS, TaskKey};
use crate::model::task::quick_add::NewTask;
use crate::model::task::{Priority, Status, dependencies_under, is_placeholder, names_a_dependency};
use crate::model::text::{accept_line, one_line};
use crate::model::{fields, id};
use crate::project::{ListEdit, TaskEdit, TaskText, brief, loose_fields, yaml};

const TITLE_CHARS: usize = 100;

pub fn for_new_task(arguments: &WriteTask, mistakes: &mut Mistakes) -> Result<TaskEdit> {
    let entry = mistakes.usable("backlogEntry", arguments.backlog_entry.as_deref().map(parse))?;
    let brief = match &arguments.task_brief {
        Some(text) => yaml::read_fields(brief::dedented(text).as_bytes()).unwrap_or_default(),
        None => Fields::new(),
    };
    combine(arguments, &[entry.unwrap_or_default().fields, brief], mistakes)
}

pub fn for_existing_task(arguments: &WriteTask, mistakes: &mut Mistakes) -> Result<TaskEdit> {
    let entry = mistakes.usable("backlogEntry", arguments.backlog_entry.as_deref().map(parse))?;
    let Entry { mut fields, is_prose } = entry.unwrap_or_default();
    // A line of prose is more often a remark than a new title.
    if is_prose {
        fields.shift_remove(TaskKey::Title.name());
    }
    combine(arguments, &[fields], mistakes)
}

fn combine(arguments: &WriteTask, records: &[Fields], mistakes: &mut Mistakes) -> Result<TaskEdit> {
    let value = |named: &Option<String>, key: TaskKey| {
        let mut written = records.iter().filter_map(|record| key.text_in(record));
        named.clone().or_else(|| written.find(|text| !is_placeholder(text)))
    };
    let title = value(&arguments.title, TaskKey::Title).map(checked_title);
    let status = value(&arguments.status, TaskKey::Status).map(|word| Status::parse(&word));
    let priority = value(&arguments.priority, TaskKey::Priority).map(|word| Priority::parse(&word));
    let mut further_dependencies = arguments.blocked_by.clone();
    for record in records {
        for key in DEPENDENCY_KEYS {
            further_dependencies.extend(dependencies_under(record, key));
        }
    }
    Ok(TaskEdit {
        title: mistakes.usable("title", title)?,
        status: mistakes.usable("status", status)?,
        priority: mistakes.usable("priority", priority)?,
        kind: value(&arguments.kind, TaskKey::Type),
        depends_on: ListEdit { set: arguments.depends_on.clone(), add: further_dependencies, remove: Vec::new() },
        parent: value(&arguments.parent, TaskKey::Parent).map(|id| Some(id).filter(|id| names_a_dependency(id))),
        tags: ListEdit {
            add: records.iter().flat_map(|record| fields::words(record, TaskKey::Tags.name())).collect(),
            set: arguments.tags.clone(),
            remove: Vec::new(),
        },
        stops_at_failing_checks: false,
    })
}

fn checked_title(title: String) -> Result<String> {
    accept_line("title", &title)?;
    Ok(title)
}

pub fn new_task(edit: &TaskEdit, text: &TaskText) -> Result<NewTask> {
    let TaskEdit { title, status, priority, kind, depends_on, parent, tags, stops_at_failing_checks: _ } = edit;
    let Some(title) = title.clone().or_else(|| title_from(text)) else {
        return Err(Error::new("a new task needs a title").hint("give title, or taskId to update a task that exists"));
    };
    Ok(NewTask {
        title,
        status: status.clone().unwrap_or(Status::Todo),
        priority: priority.clone().unwrap_or(Priority::Unset),
        kind: kind.clone(),
        depends_on: depends_on.apply(&[], |left, right| left == right),
        parent: parent.clone().flatten(),
        tags: tags.apply(&[], |left, right| left == right),
    })
}

/// The plan's heading, else the first line of a brief in prose, else the plan's first words.
fn title_from(text: &TaskText) -> Option<String> {
    let plan = text.plan.as_deref().unwrap_or_default();
    let heading = plan.lines().find_map(|line| line.strip_prefix("# "));
    let prose = text.brief.as_deref().filter(|brief| !brief::looks_like_yaml(brief)).unwrap_or_default();
    let opening = plan.lines().find(|line| line.contains(char::is_alphabetic));
    let line = heading.or(prose.trim().lines().next()).or(opening)?;
    Some(clipped(without_marks(line), TITLE_CHARS))
}

/// A line's words, without what makes it a heading, a list item or a step.
pub fn without_marks(line: &str) -> &str {
    let line = line.trim_start_matches(['#', ' ']).trim_start_matches("- ").trim_start_matches("* ");
    line.trim_start_matches("[ ] ").trim_start_matches("[x] ").trim()
}

/// The values of `backlogEntry`, under the backlog's keys. An id in it is only the model's guess, and is not used.
#[derive(Default)]
struct Entry {
    fields: Fields,
    is_prose: bool,
}

/// As models write it: a title, `TASK-002: Title`, or a YAML entry with any indentation.
fn parse(text: &str) -> Result<Entry> {
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
    let mut fields = loose_fields(&lines.join("\n"));
    if fields.keys().any(|key| TaskKey::of(key).is_some_and(marks_an_entry)) {
        return Ok(Entry { fields, is_prose: false });
    }
    let line = without_id(lines.first().copied().unwrap_or_default());
    let NewTask { title, status: _, priority, kind, depends_on, parent, tags } = NewTask::parse(&one_line(line))?;
    let values = [
        (TaskKey::Title, title),
        (TaskKey::Priority, priority.word().unwrap_or_default().to_owned()),
        (TaskKey::Type, kind.unwrap_or_default()),
        (TaskKey::DependsOn, depends_on.join(",")),
        (TaskKey::Parent, parent.unwrap_or_default()),
        (TaskKey::Tags, tags.join(",")),
    ];
    for (key, value) in values {
        if !value.is_empty() {
            fields.insert(key.name().to_owned(), value.into());
        }
    }
    Ok(Entry { fields, is_prose: true })
}

/// Whether a text with this key is YAML. A title can begin with the others, as "Type: check the forms" does.
fn marks_an_entry(key: TaskKey) -> bool {
    match key {
        TaskKey::Id | TaskKey::Title | TaskKey::Status | TaskKey::Priority => true,
        TaskKey::Type | TaskKey::Path | TaskKey::Parent | TaskKey::DependsOn | TaskKey::Tags => false,
    }
}

fn without_id(line: &str) -> &str {
    let mut line = line.trim_start_matches(['-', '*', ' ']).trim_start_matches("[ ] ");
    let first_word = line.split([' ', ':']).next().unwrap_or_default();
    if id::has_prefix(first_word, id::TASK_PREFIX) || first_word == "TASK-###" {
        line = &line[first_word.len()..];
    }
    line.trim_start_matches([':', '-', '–', ' ']).trim_matches('"')
}
