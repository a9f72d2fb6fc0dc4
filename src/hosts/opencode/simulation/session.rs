//! One simulated session's requests and tool calls. Each gives nothing once it is time to stop.

use std::process::Stdio;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::skip_required_reading;
use crate::hosts::opencode::bridge::Bridge;
use crate::hosts::opencode::protocol::Sender;
use crate::model::task::Task;
use crate::project::Project;

const AGENT: &str = "simulated";
const LISTEN: Duration = Duration::from_millis(100);
/// Slow enough to follow in the header.
const PACE: Duration = Duration::from_millis(700);

pub struct Session {
    pub project: Project,
    id: &'static str,
    bridge: Bridge,
    stop: Receiver<()>,
    /// Work from before the dashboard opens takes no time.
    pace: Duration,
}

impl Session {
    pub fn new(project: Project, id: &'static str, stop: Receiver<()>) -> Self {
        Self { bridge: Bridge::new(&project, None), project, id, stop, pace: Duration::ZERO }
    }

    pub fn choose(&mut self, task: &str) {
        self.send("prompt", json!({"text": format!("Work on this Meridian task: {task}")}));
    }

    pub fn rest(&mut self) {
        self.send("rest", json!({}));
        self.pace = PACE;
    }

    pub fn await_waking(&mut self) -> Option<()> {
        while self.send("wake", json!({}))["wake"].is_null() {
            self.pause(LISTEN)?;
        }
        Some(())
    }

    pub fn active_task(&mut self) -> Option<Task> {
        self.bridge.in_session(self.sender(), |request| Ok(request.active_task())).ok()?
    }

    pub fn read_up(&mut self) -> Option<()> {
        self.bridge.in_session(self.sender(), skip_required_reading).ok()
    }

    pub fn tool(&mut self, tool: &str, args: Value) -> Option<()> {
        let request = json!({"tool": tool, "args": args});
        self.call(tool, args, |session| {
            let mut result = session.send("tool", request);
            if result["failed"] == true { json!({"error": result["text"].take()}) } else { json!({}) }
        })
    }

    /// `path` is from the project's root, and a file that is not there is empty.
    pub fn edit(&mut self, path: &str, change: impl FnOnce(String) -> String) -> Option<()> {
        self.call("edit", json!({"path": path, "oldString": "- [ ] a", "newString": "- [x] a"}), |session| {
            session.rewrite(path, change);
            json!({})
        })
    }

    /// `effect` stands in for the command, and gives its exit code.
    pub fn shell(&mut self, command: &str, effect: impl FnOnce(&mut Self) -> i32) -> Option<()> {
        self.call("shell", json!({"command": command}), |session| json!({"exit": effect(session)}))
    }

    /// The project's own checks, as `meridian-tui check` runs them.
    pub fn check(&mut self, task: &Task) -> Option<()> {
        self.shell("meridian-tui check", |session| {
            let checks = session.project.checks();
            let mut exit_code = 0;
            for named in checks.named(&[]).unwrap_or_default() {
                let started = checks.start();
                let status =
                    checks.process(&named).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
                let code = status.ok().and_then(|status| status.code());
                checks.finish(started, &named, code, std::slice::from_ref(task)).ok();
                exit_code |= i32::from(code != Some(0));
            }
            exit_code
        })
    }

    pub fn rewrite(&self, path: &str, change: impl FnOnce(String) -> String) {
        let file = self.project.root().join(path);
        let text = change(std::fs::read_to_string(&file).unwrap_or_default());
        if let Some(folder) = file.parent()
            && self.project.files().path_in_project(&file).is_some()
        {
            std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&file, text)).ok();
        }
    }

    fn pause(&self, time: Duration) -> Option<()> {
        (self.stop.recv_timeout(time) == Err(RecvTimeoutError::Timeout)).then_some(())
    }

    /// `run` gives the keys that say how the call ended.
    fn call(&mut self, tool: &str, args: Value, run: impl FnOnce(&mut Self) -> Value) -> Option<()> {
        let call = json!({"call": tool, "tool": tool, "args": args});
        let refusal = self.send("before", call.clone())["refuse"].take();
        let mut end = if refusal.is_null() { run(self) } else { json!({"error": refusal}) };
        end.as_object_mut()?.extend(call.as_object()?.clone());
        self.send("after", end);
        self.pause(self.pace)
    }

    fn send(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        request["session"] = self.id.into();
        request["agent"] = AGENT.into();
        self.bridge.reply(request.to_string().as_bytes())["result"].take()
    }

    fn sender(&self) -> Sender {
        Sender { session: Some(self.id.to_owned()), ..Sender::default() }
    }
}
