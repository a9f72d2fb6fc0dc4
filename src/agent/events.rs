//! Telling the plugin that something has changed, since nothing outside can call into OpenCode.

use std::io;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::Scope;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::store::local::authorship::PERSONS_CHANGE;
use crate::store::local::journal::JOURNAL;
use crate::store::local::marks::{LATER, SENT, UNREAD};
use crate::store::local::proposals::{FINDINGS, SUGGESTIONS};
use crate::store::local::sessions::SESSIONS;
use crate::store::{BACKLOG, MEMORY, MEMORY_PENDING, Store};

/// Looking at a few files costs less than watching every task's folder, and works on any file system.
const PAUSE: Duration = Duration::from_millis(100);
/// One of these changes whenever the inbox may have.
pub const INBOX_FILES: [&str; 8] = [SUGGESTIONS, FINDINGS, BACKLOG, MEMORY, MEMORY_PENDING, JOURNAL, LATER, UNREAD];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Decisions,
    All,
}

impl Subject {
    /// Goes on until the result is dropped.
    pub fn announce<'scope>(
        self,
        scope: &'scope Scope<'scope, '_>,
        store: Store,
        say: &'scope (impl Fn(&Value) -> io::Result<()> + Sync),
    ) -> Sender<()> {
        let files = match self {
            Self::Decisions => vec![PERSONS_CHANGE, SENT],
            Self::All => [&INBOX_FILES[..], &[SESSIONS, SENT]].concat(),
        };
        let ((keep_going, stop), mut seen) = (channel(), store.stamp(&files));
        scope.spawn(move || {
            while stop.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                let stamp = store.stamp(&files);
                if std::mem::replace(&mut seen, stamp) != stamp && say(&json!({"event": "changed"})).is_err() {
                    return;
                }
            }
        });
        keep_going
    }
}
