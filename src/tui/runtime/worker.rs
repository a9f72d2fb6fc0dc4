//! The threads that keep the disk away from the screen: one reads and writes, and one looks for faults.
//!
//! Changes are made in order. Reloads that wait are folded into one.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use crate::model::activity::worktree::Site;
use crate::project::worktrees::RepositoryWatcher;
use crate::project::{Masking, MemorySet, Project, Request, Snapshot, Stale, TaskSet, Unread, Watcher};
use crate::tui::runtime::channel::Outbox;
use crate::tui::runtime::code_watch;
use crate::tui::runtime::loader::Loader;
use crate::tui::runtime::lookout::{Lookout, Order};
use crate::tui::state::event::{Event, FileMark};
use crate::tui::state::message::Tone;

/// How often to look where the system cannot watch, and for sessions that have died.
const POLL: Duration = Duration::from_secs(2);

/// Faults can wait, and an agent that writes all the time should not keep a core reading briefs.
const EXAMINE_PAUSE: Duration = Duration::from_millis(100);

pub enum Job {
    Reload(Stale),
    /// With the root of another worktree.
    ReloadOther(PathBuf, Stale),
    Perform(Site, Box<Request>, Masking),
    MarkRead(Unread),
    MarkFileRead(Site, Box<FileMark>),
    FollowContexts(bool),
    Stop,
}

pub struct Worker {
    jobs: Sender<Job>,
    is_searching: Arc<AtomicBool>,
    lookout: Lookout,
}

impl Worker {
    pub fn start(loader: Loader, outbox: Outbox) -> Self {
        let (jobs, queue) = channel();
        let worker = Self {
            jobs: jobs.clone(),
            is_searching: Arc::default(),
            lookout: Lookout::start(loader.project().clone()),
        };
        let lookout = worker.lookout.orders.clone();
        let is_searching = Arc::clone(&worker.is_searching);
        thread::spawn(move || work(loader, &queue, jobs, &outbox, &lookout, &is_searching));
        worker
    }

    pub fn send(&self, job: Job) {
        self.jobs.send(job).ok();
    }

    pub fn set_searching(&self, is_searching: bool) {
        self.is_searching.store(is_searching, Ordering::Relaxed);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Job::Stop);
    }
}

fn work(
    mut loader: Loader,
    queue: &Receiver<Job>,
    jobs: Sender<Job>,
    outbox: &Outbox,
    lookout: &Sender<Order>,
    is_searching: &AtomicBool,
) {
    let examiner = start_examiner(loader.project().clone(), outbox.clone());
    let code_watch = code_watch::start(loader.project().clone());
    let mut watcher = start_watcher(loader.project(), jobs.clone(), outbox);
    let mut repository_watcher = start_repository_watcher(loader.project(), jobs.clone());
    loader.others.watch(move |root, stale| {
        jobs.send(Job::ReloadOther(root, stale)).ok();
    });
    // Files may have changed between the first frame and the start of the watch.
    let mut stale = Stale::ALL;
    loop {
        if stale != Stale::default() || loader.others.is_any_stale() {
            let loaded = loader.load(stale);
            // A search that is open needs them at once, and should not have to build them between two keys.
            if is_searching.load(Ordering::Relaxed) {
                Entries::last_in(loader.snapshot()).build_indexes();
            }
            outbox.tell(Event::Loaded(loaded));
        }
        lookout.send(Order::Watch(Arc::clone(loader.snapshot().last_tasks()))).ok();
        code_watch.send(Arc::clone(loader.snapshot().last_memories())).ok();
        examiner.send(Entries::last_in(loader.snapshot())).ok();

        let mut next_job = if watcher.is_none() {
            Some(queue.recv_timeout(POLL).unwrap_or(Job::Reload(Stale::ALL)))
        } else if loader.snapshot().has_live_bridges() || loader.others.need_polling() {
            queue.recv_timeout(POLL).ok()
        } else {
            queue.recv().ok()
        };
        stale = Stale { overview: loader.snapshot().have_bridges_changed(), ..Stale::default() };
        loader.others.poll(POLL);

        while let Some(job) = next_job {
            match job {
                Job::Stop => return,
                Job::FollowContexts(is_wanted) => {
                    loader.wants_contexts = is_wanted;
                    stale.overview |= is_wanted;
                }
                Job::Reload(more) => stale = stale.or(more),
                Job::ReloadOther(root, more) => loader.others.note(&root, more),
                Job::Perform(site, request, masking) => outbox.tell(loader.perform(&site, request, masking)),
                Job::MarkFileRead(site, mark) => {
                    let project = loader.project().at(&site);
                    let marked =
                        project.and_then(|project| project.mark_file_read(&mark.task, &mark.file, mark.is_read));
                    if let Err(error) = marked {
                        outbox.tell(Event::failure(&error));
                    }
                }
                Job::MarkRead(seen) => {
                    // In a read-only folder the mark simply comes back at the next start.
                    loader.project().mark_read(&seen).ok();
                }
            }
            next_job = queue.try_recv().ok();
        }
        if stale == Stale::ALL
            && let Some(watching) = &mut watcher
            && watching.renew().is_err()
        {
            watcher = None;
        }
        if stale.worktrees
            && let Some(watching) = &mut repository_watcher
        {
            watching.renew();
        }
    }
}

fn start_repository_watcher(project: &Project, jobs: Sender<Job>) -> Option<RepositoryWatcher> {
    RepositoryWatcher::start(project, move |stale| {
        jobs.send(Job::Reload(stale)).ok();
    })
}

/// Nothing where the system cannot watch, which the person is told.
fn start_watcher(project: &Project, jobs: Sender<Job>, outbox: &Outbox) -> Option<Watcher> {
    let reload = move |stale| {
        jobs.send(Job::Reload(stale)).ok();
    };
    match project.watch(reload) {
        Ok(watcher) => Some(watcher),
        Err(error) => {
            outbox.tell(Event::Notice(Tone::Warning, format!("{}; looking every two seconds instead", error.cause)));
            None
        }
    }
}

/// The tasks and the memories, which are examined together.
struct Entries {
    tasks: Arc<TaskSet>,
    memories: Arc<MemorySet>,
}

impl Entries {
    fn last_in(snapshot: &Snapshot) -> Self {
        Self { tasks: Arc::clone(snapshot.last_tasks()), memories: Arc::clone(snapshot.last_memories()) }
    }

    /// Each is built when it is first asked for.
    fn build_indexes(&self) {
        self.tasks.headlines();
        self.tasks.index();
        self.memories.headlines();
        self.memories.index();
    }
}

fn start_examiner(project: Project, outbox: Outbox) -> Sender<Entries> {
    let (sender, queue) = channel::<Entries>();
    thread::spawn(move || {
        // Weak, so that what has been replaced is not kept in memory for this.
        let mut examined_tasks = Weak::new();
        let mut examined_memories = Weak::new();
        while let Ok(first) = queue.recv() {
            thread::sleep(EXAMINE_PAUSE);
            let entries = queue.try_iter().last().unwrap_or(first);
            let tasks = Arc::downgrade(&entries.tasks);
            let memories = Arc::downgrade(&entries.memories);
            if tasks.ptr_eq(&examined_tasks) && memories.ptr_eq(&examined_memories) {
                continue;
            }
            examined_tasks = tasks;
            examined_memories = memories;
            outbox.tell(Event::Examined(project.examine(&entries.tasks, &entries.memories)));
            // The watcher brings in what this finds.
            project.refresh_findings(&entries.memories).ok();
            entries.build_indexes();
        }
    });
    sender
}
