//! Looking at the working tree now and then, so that a result is not shown as current after the code has changed.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::project::{Project, TaskSet};

const SHORTEST_PAUSE: Duration = Duration::from_secs(3);
/// In a large repository, the pause is this many times as long as a look.
const PAUSE_FOR_EACH_LOOK: u32 = 50;

/// It is sent the tasks whenever anything has been read again, and sleeps while none of them has a result at stake.
pub fn start(project: Project) -> Sender<Arc<TaskSet>> {
    let (sender, queue) = channel::<Arc<TaskSet>>();
    thread::spawn(move || {
        let mut due = Instant::now();
        while let Ok(mut tasks) = queue.recv() {
            loop {
                match queue.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok(newer) => tasks = newer,
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        let start = Instant::now();
                        if !project.checks().has_results_for(tasks.backlog()) {
                            due = start + SHORTEST_PAUSE;
                            break;
                        }
                        // The watcher brings in what this finds.
                        project.tracking().look_unless_busy().ok();
                        due = Instant::now() + SHORTEST_PAUSE.max(start.elapsed() * PAUSE_FOR_EACH_LOOK);
                    }
                }
            }
        }
    });
    sender
}
