//! The demo's agent: a script in place of OpenCode and a model, speaking to the real bridge.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::skip_required_reading;
use crate::hosts::opencode::bridge::Bridge;
use crate::hosts::opencode::protocol;
use crate::model::plan::{Plan, PlanState};
use crate::model::task::{Status, Task};
use crate::model::text::decode;
use crate::project::{FOLDER, Folder, Project};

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
        let thread = thread::spawn(move || {
            let bridge = Bridge::new(&project, None);
            Script { project, bridge, stop, pace: Duration::ZERO }.run()
        });
        Self { keep_going: Some(keep_going), thread: Some(thread) }
    }
}

/// Waits for the thread, which would otherwise write into a folder that is being deleted.
impl Drop for Simulation {
    fn drop(&mut self) {
        self.keep_going = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// Every step gives nothing once it is time to stop.
struct Script {
    project: Project,
    bridge: Bridge,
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
        self.call_with_exit_code("shell", json!({"command": "pnpm test auth"}), 1)?;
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
        if matches!(summary.state, PlanState::None | PlanState::Draft | PlanState::ChangesRequested) {
            self.call("task-manager", json!({"taskId": task.id, "planContent": revised(&task, &plan)}))?;
            return Some(false);
        }
        let has_step_to_build = summary.state == PlanState::Approved && summary.ticked < summary.steps;
        if has_step_to_build {
            self.build_step(&task, &plan)?;
        }
        Some(has_step_to_build)
    }

    fn build_step(&mut self, task: &Task, plan: &Plan) -> Option<()> {
        let file = Folder::of(task).ok()?.plan();
        let summary = plan.summary();
        if task.status != Status::InProgress {
            self.call("task-manager", json!({"taskId": task.id, "status": "in_progress", "force": true}))?;
        }
        self.read_up()?;
        let evidence = self.project.task_files(task).evidence();
        let next = evidence.files.into_iter().filter(|file| !file.path.ends_with('/')).min_by_key(|file| file.touched);
        self.call("edit", json!({"path": next.map_or("src/app.ts".to_owned(), |file| file.path)}))?;
        let text = decode(&self.project.files().read(&file).ok()??);
        self.project.files().overwrite(&file, text.replacen("[ ]", "[x]", 1).as_bytes()).ok()?;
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
        let task = self.bridge.in_session(sender(), |request| Ok(request.active_task())).ok()??;
        let plan = self.project.plan(&task);
        Some((task, plan))
    }

    fn read_up(&mut self) -> Option<()> {
        self.bridge.in_session(sender(), skip_required_reading).ok()
    }

    fn pause(&self, time: Duration) -> Option<()> {
        (self.stop.recv_timeout(time) == Err(RecvTimeoutError::Timeout)).then_some(())
    }

    fn call(&mut self, tool: &str, args: Value) -> Option<()> {
        self.call_with_exit_code(tool, args, 0)
    }

    /// Only Meridian's own tools really run.
    fn call_with_exit_code(&mut self, tool: &str, args: Value, exit: i64) -> Option<()> {
        let mut call = json!({"call": tool, "tool": tool, "args": args});
        let refusal = self.send("before", call.clone())["refuse"].take();
        self.pause(self.pace)?;
        if !refusal.is_null() {
            call["error"] = refusal;
        } else if tool == "shell" {
            call["exit"] = exit.into();
        } else if tool != "edit" {
            let mut result = self.send("tool", call.clone());
            if result["failed"] == true {
                call["error"] = result["text"].take();
            }
        }
        self.send("after", call);
        Some(())
    }

    fn send(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        request["session"] = SESSION.into();
        request["agent"] = AGENT.into();
        self.bridge.reply(request.to_string().as_bytes())["result"].take()
    }
}

fn sender() -> protocol::Sender {
    protocol::Sender { session: Some(SESSION.to_owned()), ..protocol::Sender::default() }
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
    if plan.state() == PlanState::ChangesRequested
        && let Some(record) = plan.in_force()
    {
        for comment in &record.comments {
            if let Some(line) = comment.line_in(&text) {
                lines[line - 1] += &format!(" ({})", comment.text);
            }
        }
        if let Some(note) = &record.note {
            lines.push(format!("\n- [ ] {note}"));
        }
    }
    lines.join("\n")
}
