//! A session of a host that starts `meridian-tui hook` for each event. It runs until the test program ends.

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

pub struct Hooks<'a> {
    pub project: &'a Sandbox,
    pub host: &'static str,
    pub session: &'static str,
}

impl Hooks<'_> {
    pub fn start(&self, event: &str, mut payload: Value) -> Child {
        payload["hook_event_name"] = event.into();
        payload["session_id"] = self.session.into();
        payload["cwd"] = json!(self.project.root);
        let mut child = self.project.command(&format!("hook {}", self.host)).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
        child
    }

    #[track_caller]
    pub fn send_text(&self, event: &str, payload: Value) -> String {
        Outcome::wait_for(self.start(event, payload)).success()
    }

    /// Null if it says nothing.
    #[track_caller]
    pub fn send(&self, event: &str, payload: Value) -> Value {
        let output = self.send_text(event, payload);
        if output.is_empty() { Value::Null } else { serde_json::from_str(&output).unwrap() }
    }
}
