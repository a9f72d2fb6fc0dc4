//! GitHub: the issues that `gh issue list --json` prints, with whichever fields were asked for.

use serde_json::Value;

use crate::model::fields;
use crate::model::task::imported::{Origin, Tool};
use crate::model::task::{Priority, Status};
use crate::model::text::{count, squash};
use crate::store::backlog::import::foreign::{ForeignTask, Parent, Record, TaskSource, without_copies};
use crate::store::backlog::import::json::Row;

pub const COMMAND: &str = "gh issue list --state all --limit 1000 --json \
    number,title,body,state,stateReason,url,labels,assignees,milestone,comments,createdAt,closedAt";
/// How many issues `gh` lists unless it is told otherwise.
const DEFAULT_LIMIT: usize = 30;

pub(super) fn is_record(value: &Value) -> bool {
    let has = |key| value.as_object().is_some_and(|record| fields::get(record, key).is_some());
    has("number") && has("title")
}

/// What an issue says of others, which they may not say themselves.
struct Downward {
    issue: Origin,
    children: Vec<Origin>,
    blocked: Vec<Origin>,
}

pub(super) fn read(source: &mut TaskSource, file: &str, rows: Vec<Row>) {
    if rows.len() == DEFAULT_LIMIT {
        let advice = "which is where gh stops unless it is given --limit";
        source.warnings.push(format!("{file}: it has {DEFAULT_LIMIT} issues, {advice}"));
    }
    let mut tasks = Vec::new();
    let mut downward = Vec::new();
    let mut stateless = 0;
    for Row { place, value } in rows {
        let mut record = Record::new(value);
        let Some(origin) = origin_of(&mut record, None) else {
            source.warnings.push(format!("{place}: left out, because it has no number"));
            continue;
        };
        stateless += usize::from(record.peek("state").is_none() && record.peek("closed").is_none());
        let mut task = ForeignTask::new(origin, place, record.line("title"));
        let mut related = |key| related(&task, &mut record, key, &mut source.warnings);
        downward.push(Downward {
            issue: task.origin.clone(),
            children: related("subIssues"),
            blocked: related("blocking"),
        });
        let (depends_on, parent) = (related("blockedBy"), related("parent").pop());
        task.depends_on = depends_on;
        task.parent = parent.map(Parent::Named);
        tasks.push(filled(task, record, &mut source.warnings));
    }
    if stateless > 0 {
        let issues = count(stateless, "issue");
        source.warnings.push(format!("{file}: {issues} without a state will count as open; add `state` to --json"));
    }
    let mut tasks = without_copies(tasks, &mut source.warnings);
    for links in downward {
        links.add_to(&mut tasks);
    }
    tasks.sort_by_key(|task| (task.origin.scope.clone(), task.number));
    source.tasks.extend(tasks);
}

impl Downward {
    fn add_to(self, tasks: &mut [ForeignTask]) {
        for child in &self.children {
            if let Some(task) = tasks.iter_mut().find(|task| task.origin == *child) {
                task.parent.get_or_insert(Parent::Named(self.issue.clone()));
            }
        }
        for blocked in &self.blocked {
            if let Some(task) = tasks.iter_mut().find(|task| task.origin == *blocked) {
                task.depends_on.push(self.issue.clone());
            }
        }
    }
}

/// An issue that does not say which repository it is in, is in that of the one that it stands `beside`.
fn origin_of(record: &mut Record, beside: Option<&Origin>) -> Option<Origin> {
    let number: u32 = record.line("number")?.parse().ok()?;
    let url = record.peek("html_url").or_else(|| record.peek("url"));
    let scope = url.as_deref().and_then(repository).or_else(|| beside?.scope.clone());
    Some(Origin { tool: Tool::GitHub, scope, id: format!("#{number}") })
}

/// `owner/name`, after its host unless that is GitHub's own.
fn repository(url: &str) -> Option<String> {
    let (_, address) = url.split_once("://")?;
    let (repository, _) = address.rsplit_once("/issues/").or_else(|| address.rsplit_once("/pull/"))?;
    Some(repository.trim_start_matches("github.com/").to_owned())
}

/// One issue, a list of them, or `{nodes, totalCount}`.
fn related(task: &ForeignTask, record: &mut Record, key: &str, warnings: &mut Vec<String>) -> Vec<Origin> {
    let mut issues = record.items(key);
    let mut total = issues.len();
    if let [connection] = &issues[..]
        && (connection.get("nodes").is_some() || connection.get("totalCount").is_some())
    {
        let mut connection = Record::new(connection.clone());
        issues = connection.items("nodes");
        total = connection.line("totalCount").and_then(|total| total.parse().ok()).unwrap_or(issues.len());
    }
    let found: Vec<Origin> =
        issues.into_iter().filter_map(|issue| origin_of(&mut Record::new(issue), Some(&task.origin))).collect();
    if found.len() < total {
        let ForeignTask { place, origin, .. } = task;
        warnings.push(format!("{place}: {} names only {} of the {total} under {key}", origin.id, found.len()));
    }
    found
}

fn filled(mut task: ForeignTask, mut record: Record, warnings: &mut Vec<String>) -> ForeignTask {
    record.take("id");
    task.number = task.origin.id.trim_start_matches('#').parse().ok();
    let is_closed = record.line("closed").as_deref() == Some("true");
    task.set_status(record.line("state"), is_closed.then_some(Status::Done), warnings);
    let reason = record.peek("stateReason").map(|reason| squash(&reason));
    if task.status == Status::Done && matches!(reason.as_deref(), Some("notplanned" | "duplicate")) {
        task.status = Status::Cancelled;
    }
    task.add_tags(names(&mut record, "labels", "name"));
    task.priority = task.tags.iter().filter_map(|label| priority_of(label)).min().unwrap_or(Priority::Unset);
    task.set_kind(names(&mut record, "issueType", "name").pop());
    task.set_created(record.line("createdAt"));
    task.add_fact("assignee", &names(&mut record, "assignees", "login"));
    if let Some(milestone) = record.take("milestone") {
        let name = fields::scalar(&milestone);
        let mut milestone = Record::new(milestone);
        task.add_fact("milestone", name.or_else(|| milestone.line("title")).as_slice());
        for (key, kept_as) in [("description", "milestone_description"), ("dueOn", "milestone_due")] {
            task.rest.extend(milestone.take(key).map(|value| (kept_as.to_owned(), value)));
        }
    }
    task.description = record.text("body").unwrap_or_default();
    for comment in record.items("comments") {
        let mut comment = Record::new(comment);
        let author = names(&mut comment, "author", "login").pop();
        task.add_comment(author, comment.line("createdAt").as_deref(), comment.text("body"));
    }
    if let Some(author) = names(&mut record, "author", "login").pop() {
        task.rest.insert("author".to_owned(), author.into());
    }
    task.keep_rest(record);
    task
}

/// What the objects under `key` are called. `--jq` may have left only their names.
fn names(record: &mut Record, key: &str, name: &str) -> Vec<String> {
    let name_of = |item: Value| fields::scalar(&item).or_else(|| Record::new(item).line(name));
    record.items(key).into_iter().filter_map(name_of).collect()
}

/// From a label such as `P1` or `priority: high`. A bare `high` may be about anything.
fn priority_of(label: &str) -> Option<Priority> {
    let label = squash(label).replace([':', '/'], "");
    let is_short = label.len() == 2 && label.starts_with('p');
    let word = if is_short { &label } else { label.strip_prefix("priority").or(label.strip_suffix("priority"))? };
    match Priority::read(word) {
        Priority::Other(_) | Priority::Unset => None,
        known => Some(known),
    }
}
