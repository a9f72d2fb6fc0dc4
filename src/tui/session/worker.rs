//! The threads that keep the disk away from the screen. The latest work wins.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use crate::project::{Masking, MemorySet, Project, Request, Stale, TaskSet, Unread};
use crate::tui::app::{Event, Tone};
use crate::tui::session::channel::Outbox;
use crate::tui::session::loader::Loader;

/// How often to look where the system cannot watch, and for sessions that have died.
const POLL: Duration = Duration::from_secs(2);
/// Faults can wait, and an agent that writes all the time should not keep a core reading briefs.
const EXAMINE_PAUSE: Duration = Duration::from_millis(100);

pub enum Job {
    Reload(Stale),
    Perform(Box<Request>, Masking),
    MarkRead(Unread),
    FollowContexts(bool),
    Stop,
}

pub struct Worker {
    jobs: Sender<Job>,
    pub is_searching: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(loader: Loader, outbox: Outbox) -> Self {
        let (jobs, queue) = channel();
        let worker = Self { jobs: jobs.clone(), is_searching: Arc::default() };
        let is_searching = Arc::clone(&worker.is_searching);
        thread::spawn(move || work(loader, &queue, jobs, &outbox, &is_searching));
        worker
    }

    pub fn send(&self, job: Job) {
        self.jobs.send(job).ok();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Job::Stop);
    }
}

fn work(mut loader: Loader, queue: &Receiver<Job>, jobs: Sender<Job>, outbox: &Outbox, is_searching: &AtomicBool) {
    let tell = |event| outbox.tell(event);
    let examiner = start_examiner(loader.project().clone(), outbox.clone());
    let watcher = loader.project().watch(move |stale| drop(jobs.send(Job::Reload(stale))));
    let mut watcher = watcher
        .map_err(|error| {
            tell(Event::Notice(Tone::Warning, format!("{}; looking every two seconds instead", error.cause)))
        })
        .ok();
    // Files may have changed between the first frame and the start of the watch.
    let mut stale = Stale::ALL;
    loop {
        if stale != Stale::default() {
            let loaded = loader.load(stale);
            // A search that is open needs them at once, and should not have to build them between two keys.
            if is_searching.load(Ordering::Relaxed) {
                build_indexes(loader.snapshot().last_tasks(), loader.snapshot().last_memories());
            }
            tell(Event::Loaded(loaded));
        }
        examiner.send((Arc::clone(loader.snapshot().last_tasks()), Arc::clone(loader.snapshot().last_memories()))).ok();
        let first = match watcher {
            Some(_) if !loader.snapshot().has_live_bridges() => queue.recv().ok(),
            Some(_) => queue.recv_timeout(POLL).ok(),
            None => Some(queue.recv_timeout(POLL).unwrap_or(Job::Reload(Stale::ALL))),
        };
        stale = Stale { overview: loader.snapshot().have_bridges_changed(), ..Stale::default() };
        for job in first.into_iter().chain(queue.try_iter()) {
            match job {
                Job::Stop => return,
                Job::FollowContexts(is_wanted) => {
                    (loader.wants_contexts, stale.overview) = (is_wanted, stale.overview || is_wanted)
                }
                Job::Reload(more) => stale = stale.or(more),
                Job::Perform(request, masking) => tell(loader.perform(request, masking)),
                // In a read-only folder the mark simply comes back at the next start.
                Job::MarkRead(seen) => drop(loader.project().mark_read(&seen)),
            }
        }
        if stale == Stale::ALL {
            watcher.take_if(|watcher| watcher.renew().is_err());
        }
    }
}

fn start_examiner(project: Project, outbox: Outbox) -> Sender<(Arc<TaskSet>, Arc<MemorySet>)> {
    let (sender, queue) = channel::<(Arc<TaskSet>, Arc<MemorySet>)>();
    thread::spawn(move || {
        // Weak, so that what has been replaced is not kept in memory for this.
        let mut last = (Weak::new(), Weak::new());
        while let Ok(first) = queue.recv() {
            thread::sleep(EXAMINE_PAUSE);
            let (tasks, memories) = queue.try_iter().fold(first, |_, newer| newer);
            let (old_tasks, old_memories) =
                std::mem::replace(&mut last, (Arc::downgrade(&tasks), Arc::downgrade(&memories)));
            if !old_tasks.ptr_eq(&last.0) || !old_memories.ptr_eq(&last.1) {
                outbox.tell(Event::Examined(project.examine(&tasks, &memories)));
                // The watcher brings in what this finds.
                project.refresh_findings(&memories).ok();
                build_indexes(&tasks, &memories);
            }
        }
    });
    sender
}

fn build_indexes(tasks: &TaskSet, memories: &MemorySet) {
    tasks.headlines();
    tasks.index();
    memories.headlines();
    memories.index();
}
