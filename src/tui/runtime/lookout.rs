//! Looking at the working tree now and then, so that a result is not shown as current after the code has changed.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::project::{Project, TaskSet};

const SHORTEST_PAUSE: Duration = Duration::from_secs(3);
/// In a large repository, the pause is this many times as long as a look.
const PAUSE_FOR_EACH_LOOK: u32 = 50;

pub enum Order {
    /// Comes whenever anything has been read again.
    Watch(Arc<TaskSet>),
    Stop,
}

pub struct Lookout {
    pub orders: Sender<Order>,
    thread: Option<JoinHandle<()>>,
}

impl Lookout {
    pub fn start(project: Project) -> Self {
        let (orders, queue) = channel();
        Self { orders, thread: Some(thread::spawn(move || keep_watch(&project, &queue))) }
    }
}

/// Waits for a look that is under way, whose git would otherwise outlive the dashboard.
impl Drop for Lookout {
    fn drop(&mut self) {
        self.orders.send(Order::Stop).ok();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

/// It sleeps while no task has a result at stake.
fn keep_watch(project: &Project, queue: &Receiver<Order>) {
    let mut due = Instant::now();
    let mut watched: Option<Arc<TaskSet>> = None;
    loop {
        let pause = if watched.is_some() { due.saturating_duration_since(Instant::now()) } else { Duration::MAX };
        match queue.recv_timeout(pause) {
            Ok(Order::Watch(tasks)) => watched = Some(tasks),
            Ok(Order::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                watched = watched.filter(|tasks| project.checks().has_results_for(tasks.backlog()));
                if watched.is_some() {
                    // The watcher brings in what this finds.
                    project.tracking().look_unless_busy().ok();
                }
                due = Instant::now() + SHORTEST_PAUSE.max(start.elapsed() * PAUSE_FOR_EACH_LOOK);
            }
        }
    }
}
