//! Checking the memories against the code now and then, since no watcher tells of a change to that.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::project::{MemorySet, Project};

/// The first frames and keys have the cores to themselves.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const SHORTEST_PAUSE: Duration = Duration::from_secs(3);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// With many memories, the pause is this many times as long as a check.
const PAUSE_FOR_EACH_CHECK: u32 = 5_000;

/// Send it the memories whenever they have been read. It ends with the sender.
pub fn start(project: Project) -> Sender<Arc<MemorySet>> {
    let (sender, queue) = channel();
    thread::spawn(move || keep_watch(&project, &queue));
    sender
}

fn keep_watch(project: &Project, queue: &Receiver<Arc<MemorySet>>) {
    let Ok(mut memories) = queue.recv() else { return };
    let mut due = Instant::now() + FIRST_PAUSE;
    loop {
        match queue.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(newer) => {
                // An undo may have made one stale again.
                if !Arc::ptr_eq(&newer, &memories) {
                    due = due.min(Instant::now() + FIRST_PAUSE);
                }
                memories = newer;
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                if project.settings().upkeep {
                    // The watcher brings in what this finds.
                    project.check_against_code(&memories);
                }
                due = Instant::now() + (start.elapsed() * PAUSE_FOR_EACH_CHECK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            }
        }
    }
}
