//! The demo's agent: a script in place of OpenCode and a model, speaking to the real bridge.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::{Host, gate};
use crate::model::plan::{Plan, PlanState};
use crate::model::task::{Status, Task};
use crate::model::text::decode;
use crate::project::Project;
use crate::store::FOLDER;
use crate::store::backlog::folders::Folder;
use crate::store::fs::disk;

const AGENT: &str = "simulated";
const SESSION: &str = "ses_simulated";
const LISTEN: Duration = Duration::from_millis(100);
/// Slow enough to follow in the header.
const PACE: Duration = Duration::from_millis(700);

/// Runs until it is dropped.
pub struct Simulation {
    keep_going: Option<Sender<()>>,
    thread: Option<JoinHandle<Option<()>>>,
}

impl Simulation {
    pub fn start(project: Project) -> Self {
        let (keep_going, stop) = channel();
        let thread = thread::spawn(move || Script { host: Host::new(project), stop, pace: Duration::ZERO }.run());
        Self { keep_going: Some(keep_going), thread: Some(thread) }
    }
}

/// Waits for the thread, which would otherwise write into a folder that is being deleted.
impl Drop for Simulation {
    fn drop(&mut self) {
        self.keep_going.take();
        self.thread.take().map(JoinHandle::join);
    }
}

/// Every step gives nothing once it is time to stop.
struct Script {
    host: Host,
    stop: Receiver<()>,
    pace: Duration,
}

impl Script {
    fn run(mut self) -> Option<()> {
        self.earlier_work()?;
        self.pace = PACE;
        loop {
            self.send("rest", json!({}));
            while self.send("wake", json!({}))["wake"].is_null() {
                self.pause(LISTEN)?;
            }
            while self.step()? {}
        }
    }

    /// Leaves evidence on one task, and the agent held by the plan of another.
    fn earlier_work(&mut self) -> Option<()> {
        self.send("prompt", json!({"text": "Work on this Meridian task: TASK-014"}));
        self.read_up()?;
        for path in ["migrations/0011_refresh_families.sql", "src/auth/rotateRefreshToken.ts", "src/auth/sessions.ts"] {
            self.call("edit", json!({"path": path}))?;
        }
        self.call("shell", json!({"command": "pnpm typecheck"}))?;
        self.call_with("shell", json!({"command": "pnpm test auth"}), 1)?;
        self.call(
            "task-manager",
            json!({"contextContent": "Reuse after the grace period still answers 200. Next: revoke the family."}),
        )?;
        let lesson = "Tests of token expiry need fake timers: the grace period reads the clock twice.";
        self.call(
            "memory_add",
            json!({"title": "Fake timers for token tests", "content": lesson, "tags": ["testing"]}),
        )?;
        self.send("prompt", json!({"text": "Work on this Meridian task: TASK-017"}));
        self.call("edit", json!({"path": "src/auth/login.ts"}))
    }

    /// Does the next thing that the active task needs, and says whether there may be more.
    fn step(&mut self) -> Option<bool> {
        let Some((task, plan)) = self.active() else { return Some(false) };
        let summary = plan.summary();
        match summary.state {
            PlanState::None | PlanState::Draft | PlanState::ChangesRequested => {
                self.call("task-manager", json!({"taskId": task.id, "planContent": revised(&task, &plan)}))?;
                Some(false)
            }
            PlanState::Approved if summary.ticked < summary.steps => self.build_step(&task, &plan).map(|()| true),
            _ => Some(false),
        }
    }

    fn build_step(&mut self, task: &Task, plan: &Plan) -> Option<()> {
        let (file, summary) = (Folder::of(task).ok()?.plan(), plan.summary());
        if task.status != Status::InProgress {
            self.call("task-manager", json!({"taskId": task.id, "status": "in_progress", "force": true}))?;
        }
        self.read_up()?;
        let evidence = self.host.project.task_files(task).evidence();
        let next = evidence.files.into_iter().filter(|file| !file.path.ends_with('/')).min_by_key(|file| file.touched);
        self.call("edit", json!({"path": next.map_or("src/app.ts".to_owned(), |file| file.path)}))?;
        let path = self.host.project.store().path(&file);
        let text = decode(&disk::read(&path).ok()??);
        disk::replace_quickly(&path, text.replacen("[ ]", "[x]", 1).as_bytes()).ok()?;
        self.call("edit", json!({"path": format!("{FOLDER}/{file}"), "oldString": "- [ ] a", "newString": "- [x] a"}))?;
        if summary.ticked + 1 == summary.steps {
            self.call("shell", json!({"command": "pnpm lint && pnpm typecheck && pnpm test"}))?;
            let lesson =
                format!("The simulated agent saves this after building {}, to show a memory under review.", task.id);
            self.call("memory_add", json!({"title": format!("Lesson from {}", task.id), "content": lesson}))?;
        }
        Some(())
    }

    fn active(&mut self) -> Option<(Task, Plan)> {
        let task = self.host.in_session(SESSION, None, None, &[], |turn| Ok(turn.active_task())).ok()??;
        Some((task.clone(), self.host.project.plan(&task)))
    }

    /// Gets past the review gate without filling the audit log with reads.
    fn read_up(&mut self) -> Option<()> {
        let task = self.active().map(|(task, _)| task);
        let files = gate::required_reading(self.host.project.store(), task.as_ref());
        self.host.in_session(SESSION, None, None, &[], |turn| turn.has_read(files)).ok()
    }

    fn pause(&self, time: Duration) -> Option<()> {
        (self.stop.recv_timeout(time) == Err(RecvTimeoutError::Timeout)).then_some(())
    }

    fn call(&mut self, tool: &str, args: Value) -> Option<()> {
        self.call_with(tool, args, 0)
    }

    /// Only Meridian's own tools really run.
    fn call_with(&mut self, tool: &str, args: Value, exit: i64) -> Option<()> {
        let mut call = json!({"call": tool, "tool": tool, "args": args});
        let refusal = self.send("before", call.clone())["refuse"].take();
        self.pause(self.pace)?;
        match tool {
            _ if !refusal.is_null() => call["error"] = refusal,
            "shell" => call["exit"] = exit.into(),
            "edit" => {}
            _ => {
                let mut result = self.send("tool", call.clone());
                call["error"] = if result["failed"] == true { result["text"].take() } else { Value::Null };
            }
        }
        self.send("after", call);
        Some(())
    }

    fn send(&mut self, op: &str, mut request: Value) -> Value {
        (request["op"], request["session"], request["agent"]) = (op.into(), SESSION.into(), AGENT.into());
        self.host.reply(request.to_string().as_bytes())["result"].take()
    }
}

/// It understands nothing, so it works a person's words in as they are.
fn revised(task: &Task, plan: &Plan) -> String {
    let text = decode(&plan.text);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if text.trim().is_empty() {
        lines = vec![format!(
            "# {}\n\n- [ ] Make the change in `src/app.ts`\n- [ ] Cover it in `test/app.test.ts`",
            task.title
        )];
    }
    if let Some(record) = plan.in_force().filter(|_| plan.state() == PlanState::ChangesRequested) {
        for comment in &record.comments {
            comment.line_in(&text).into_iter().for_each(|line| lines[line - 1] += &format!(" ({})", comment.text));
        }
        lines.extend(record.note.iter().map(|note| format!("\n- [ ] {note}")));
    }
    lines.join("\n")
}
