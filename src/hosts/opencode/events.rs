//! Telling the plugin that something has changed, since nothing outside can call into OpenCode.

use std::io;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::Scope;
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent;
use crate::hosts::opencode::protocol::Subject;
use crate::project::worktrees::OtherPanels;
use crate::project::{Part, Project};

/// Looking at a few files costs less than watching every task's folder, and works on any file system.
const PAUSE: Duration = Duration::from_millis(100);

/// Goes on until the result is dropped.
pub fn announce<'scope>(
    scope: &'scope Scope<'scope, '_>,
    subject: Subject,
    project: &'scope Project,
    say: &'scope (impl Fn(&Value) -> io::Result<()> + Sync),
) -> Sender<()> {
    let mut others = OtherPanels::of(project);
    let mut look = move || match subject {
        // Once `git clean` has removed this bridge's sign of life, only a request brings it and the sessions back.
        Subject::Decisions => (agent::waking_stamp(project), project.bridges().live()),
        // A bridge that is killed changes no file, and takes its sessions' prompts out of the inbox.
        Subject::All => (project.stamp(Part::PANEL) ^ others.stamp(), project.bridges().live()),
    };
    let (keep_going, stop) = channel();
    let mut seen = look();
    scope.spawn(move || {
        while stop.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
            let stamp = look();
            if stamp != seen && say(&json!({"event": "changed"})).is_err() {
                return;
            }
            seen = stamp;
        }
    });
    keep_going
}
