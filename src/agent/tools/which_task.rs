//! Which task a call of `task-manager` is about. Only `taskId` can name another session's task or replace a text.

use serde_json::Value;

use crate::agent::Turn;
use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::id::TaskId;
use crate::model::plan::{PlanState, is_blank, same_wording};
use crate::model::task::keys::TaskKey;
use crate::model::task::{Task, is_placeholder};
use crate::project::TaskText;
use crate::store::backlog::brief;
use crate::store::backlog::folders::Folder;
use crate::store::format::yaml;

/// Whether the backlog's value replaces whatever a brief is sent with.
fn is_set_from_backlog(key: &str) -> bool {
    TaskKey::of(key).is_some_and(|key| key.is_in_brief() && key != TaskKey::DependsOn)
}

/// The keys that a brief sets, as YAML or as prose.
fn keys_of(text: &str) -> Fields {
    let text = brief::dedented(text);
    match yaml::read_fields(text.as_bytes()) {
        Ok(keys) if brief::looks_like_yaml(&text) => keys,
        _ => Fields::from_iter([("objective".to_owned(), Value::from(text))]),
    }
}

fn overwrites(new: &Fields, old: &Fields) -> bool {
    new.iter().any(|(key, value)| {
        let written = fields::get(old, key).map(fields::flatten).unwrap_or_default();
        let is_filled = !written.is_empty() && !is_placeholder(&written);
        is_filled && !is_set_from_backlog(key) && written != fields::flatten(value)
    })
}

impl Turn<'_> {
    pub(super) fn is_own_task(&self, id: &str) -> bool {
        self.session.is_on(id) || self.session.created_tasks.contains(id)
    }

    pub(super) fn open_tasks_titled(&mut self, title: &str) -> Vec<Task> {
        let tasks = self.tasks();
        let open = tasks.backlog().tasks.iter().filter(|task| !task.is_closed());
        open.filter(|task| task.title.eq_ignore_ascii_case(title.trim())).cloned().collect()
    }

    /// A model that forgets the id of its task gives the title again, which is no reason for a second task.
    pub(super) fn task_meant(&self, namesakes: &[Task], text: &TaskText) -> Option<TaskId> {
        let mut candidates = namesakes.iter().rev().filter(|task| self.is_own_task(&task.id));
        candidates.find(|task| !self.would_replace_unasked(task, text)).map(|task| task.id.clone())
    }

    /// Whether a file of the task still is as it was made, so that nobody wrote what it holds.
    fn is_from_template(&self, task: &Task, content: &[u8]) -> bool {
        let files = Folder::of(task).and_then(|folder| self.store().new_task_files(&folder, &task.as_new()));
        files.unwrap_or_default().iter().any(|(_, template)| template == content)
    }

    fn would_replace_unasked(&self, task: &Task, text: &TaskText) -> bool {
        let files = self.host.project.task_files(task);
        let state = files.plan.state();
        // The person asked for a new version.
        if state == PlanState::ChangesRequested && text.plan.is_some() {
            return false;
        }
        // Beside an approved plan, another one is only a proposal.
        let old_plan = if state == PlanState::Approved { &[] } else { files.plan.under_review() };
        let replaces_plan = text.plan.as_ref().is_some_and(|new| {
            !is_blank(old_plan) && !same_wording(old_plan, new.as_bytes()) && !self.is_from_template(task, old_plan)
        });
        let replaces_brief = match (&text.brief, &files.brief) {
            _ if self.is_from_template(task, files.brief_text.as_bytes()) => false,
            (Some(new), Some(old)) => overwrites(&keys_of(new), old),
            (new, _) => new.is_some(),
        };
        replaces_plan || replaces_brief
    }
}
