//! Telling the plugin that something has changed, since nothing outside can call into OpenCode.

use std::io;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::Scope;
use std::time::Duration;

use serde_json::{Value, json};

use crate::hosts::opencode::protocol::Subject;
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
    let parts = match subject {
        Subject::Decisions => Part::DECISIONS,
        Subject::All => Part::PANEL,
    };
    let (keep_going, stop) = channel();
    let mut seen = project.stamp(parts);
    scope.spawn(move || {
        while stop.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
            let stamp = project.stamp(parts);
            if stamp != seen && say(&json!({"event": "changed"})).is_err() {
                return;
            }
            seen = stamp;
        }
    });
    keep_going
}
