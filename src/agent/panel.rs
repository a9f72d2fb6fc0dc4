//! The sidebar and the task picker inside OpenCode.

use serde_json::{Value, json};

use crate::agent::events::INBOX_FILES;
use crate::agent::session::{STATE, Session};
use crate::agent::task_dispatch::next_at_prompt;
use crate::agent::{Host, clipped, summary};
use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::id::TaskRef;
use crate::model::plan::PlanState;
use crate::model::text::{count, printable};
use crate::project::{Project, Request};

const TITLE_CHARS: usize = 70;
const MAX_OPTIONS: usize = 500;
/// A plan that is edited by hand changes no stamp, so a count does not last.
const COUNT_SECONDS: i64 = 10;

fn line(text: &str, tone: &str) -> Value {
    json!({"text": printable(text), "tone": tone})
}

impl Host {
    fn as_person(&self) -> Project {
        self.project.acting_as(Actor { agent: None, via: Via::HostPicker })
    }

    pub(super) fn panel(&mut self, session: Option<&str>) -> Value {
        let project = self.as_person();
        let stamp = project.store().stamp(&INBOX_FILES) ^ (project.now().timestamp() / COUNT_SECONDS).unsigned_abs();
        let tasks = self.tasks.get(stamp, || project.tasks());
        let waiting = *self.inbox_count.get(stamp, || {
            let memories = project.memories();
            let inbox = project.inbox(tasks.backlog(), memories.memories(), &[]);
            inbox
                .items(&project.examine(&tasks, &memories), memories.memories(), false)
                .iter()
                .filter(|item| item.counts())
                .count()
        });
        let backlog = tasks.backlog();
        let own: Session = session.and_then(|id| project.store().read_session(id, STATE)).unwrap_or_default();
        let mut lines = Vec::new();
        match own.open_task(backlog) {
            Some(task) => {
                let plan = project.plan(task).summary();
                let steps =
                    if plan.steps > 0 { format!(", {} of {} steps", plan.ticked, plan.steps) } else { String::new() };
                lines.push(line(&format!("{} {}", task.id, clipped(&task.title, TITLE_CHARS)), "normal"));
                lines.push(match plan.state {
                    PlanState::None => line("No plan", "muted"),
                    PlanState::Draft => line(&format!("Plan in draft{steps}"), "muted"),
                    PlanState::Approved => line(&format!("Plan approved{steps}"), "success"),
                    PlanState::ChangesRequested => line("Plan sent back", "warning"),
                    PlanState::Drifted => line("Plan drifted", "error"),
                    waiting => line(&format!("Plan {}, waits for you", waiting.as_str()), "warning"),
                });
            }
            None => lines.push(line("No active task", "muted")),
        }
        let sent = project.store().sent_tasks();
        let next = next_at_prompt(&project, &sent, session);
        lines.extend(next.map(|next| line(&format!("Next: {}", sent[next].task), "muted")));
        lines.push(if waiting == 0 {
            line("Inbox empty", "muted")
        } else {
            line(&format!("Inbox: {}", count(waiting, "item")), "warning")
        });
        let option = |position: usize| {
            let task = &backlog.tasks[position];
            let title = format!("{} {}", task.id, clipped(&task.title, TITLE_CHARS));
            json!({"title": printable(&title), "value": task.id, "description": printable(&summary::task_facts(backlog, position))})
        };
        let options: Vec<Value> = summary::open_tasks(backlog).into_iter().take(MAX_OPTIONS).map(option).collect();
        json!({
            "title": "Meridian",
            "lines": lines,
            "picker": {"title": "Work on a task", "command": "Meridian: work on a task", "empty": "No task is open", "options": options},
        })
    }

    pub(super) fn choose_in_panel(&self, task: String, session: Option<String>) -> Result<Value> {
        let done = self.as_person().perform(&Request::SendTask { id: Some(TaskRef::new(task)), session })?;
        Ok(json!({"text": printable(&done.told())}))
    }
}
