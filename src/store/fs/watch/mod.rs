//! Noticing that files have changed.

mod poll;

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer};

use crate::error::{Error, Result};
use crate::merge::Format;
use crate::store::activity::audit_log::AUDIT_ARCHIVE;
use crate::store::fs::disk;
use crate::store::fs::watch::poll::Poll;
use crate::store::local::marks;
use crate::store::local::usage::USAGE;
use crate::store::{AUDIT, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, METRICS, STATE, Store};

const SETTLE: Duration = Duration::from_millis(15);
/// Between looks at linked files, and at whether there are any.
const LINK_PAUSE: Duration = Duration::from_millis(200);
const NO_LINK_PAUSE: Duration = Duration::from_secs(2);
/// Between looks for what the system has not reported, and the time that it gets to catch up.
const POLL_PAUSE: Duration = Duration::from_secs(2);
const GRACE: Duration = Duration::from_millis(200);

/// The parts of a project that have to be read again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stale {
    pub tasks: bool,
    /// Whether, beside the task lists, something in the tasks' folders may have changed.
    pub folders: bool,
    pub memories: bool,
    pub audit: bool,
    /// Sessions, unread marks and the like. They are also read again with tasks or memories.
    pub overview: bool,
}

impl Stale {
    pub const ALL: Self = Self { tasks: true, folders: true, memories: true, audit: true, overview: true };

    pub fn or(self, other: Self) -> Self {
        Self {
            tasks: self.tasks || other.tasks,
            folders: self.folders || other.folders,
            memories: self.memories || other.memories,
            audit: self.audit || other.audit,
            overview: self.overview || other.overview,
        }
    }

    fn by_all(files: &[String]) -> Self {
        files.iter().map(|file| Self::by(Path::new(file))).fold(Self::default(), Self::or)
    }

    fn by(file: &Path) -> Self {
        let none = Self::default();
        match file.iter().next().and_then(|name| name.to_str()) {
            None => Self::ALL,
            _ if file == Path::new(USAGE) => Self { memories: true, ..none },
            Some(STATE) => Self {
                overview: marks::SHOWN
                    .iter()
                    .any(|shown| file.starts_with(shown) || Path::new(shown).starts_with(file)),
                ..none
            },
            Some(_) if disk::is_temporary(&file.to_string_lossy()) => none,
            Some(AUDIT | AUDIT_ARCHIVE | METRICS) => Self { audit: true, ..none },
            Some(MEMORY | MEMORY_ARCHIVE | MEMORY_PENDING) => Self { memories: true, ..none },
            // A brief and a log say nothing about the state of a plan.
            Some(_) => Self {
                tasks: true,
                folders: !matches!(Format::of(&file.to_string_lossy()), Format::Tasks | Format::Brief | Format::Log),
                ..none
            },
        }
    }
}

/// Watches until it is dropped.
pub struct Watcher {
    debouncer: Debouncer<RecommendedWatcher>,
    store: Store,
    _threads: [Sender<()>; 2],
}

impl Watcher {
    pub fn start(store: &Store, report: impl Fn(Stale) + Clone + Send + 'static) -> Result<Self> {
        let (folder, poll) = (store.folder.clone(), Arc::new(Mutex::new(Poll::new(store.clone()))));
        let _threads = [poll_links(store.clone(), report.clone()), poll_unreported(Arc::clone(&poll), report.clone())];
        let on_events = move |batch: DebounceEventResult| {
            let stale = match batch {
                Ok(DebouncedEventBatch::Events(events)) => {
                    let files = events.iter().filter_map(|event| event.path.strip_prefix(&folder).ok());
                    let files: Vec<String> =
                        files.map(|file| file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")).collect();
                    if let Ok(mut poll) = poll.lock() {
                        poll.note(&files);
                    }
                    Stale::by_all(&files)
                }
                _ => Stale::ALL,
            };
            if stale != Stale::default() {
                report(stale);
            }
        };
        let mut debouncer = new_debouncer(SETTLE, on_events).map_err(failure)?;
        // The root shows when `git checkout` takes the whole folder away or brings another.
        debouncer.watcher().watch(&store.root, RecursiveMode::NonRecursive).map_err(failure)?;
        let mut watcher = Self { debouncer, store: store.clone(), _threads };
        watcher.renew().map(|()| watcher)
    }

    /// Watches the folder that now has the name, which may not be the one that had it.
    pub fn renew(&mut self) -> Result<()> {
        if !self.store.folder.is_dir() {
            return Ok(());
        }
        self.debouncer.watcher().watch(&self.store.folder, RecursiveMode::Recursive).map_err(failure)
    }
}

/// The system reports nothing of where a link leads, and that place may come and go. Ends when the result is dropped.
fn poll_links(store: Store, report: impl Fn(Stale) + Send + 'static) -> Sender<()> {
    let (keep_going, stop) = channel();
    thread::spawn(move || {
        let mut pause = LINK_PAUSE;
        while stop.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            pause = if store.links.is_empty() { NO_LINK_PAUSE } else { LINK_PAUSE };
            if let Some(stale) = store.changed_links().iter().map(|file| Stale::by(Path::new(file))).reduce(Stale::or) {
                report(stale);
            }
        }
    });
    keep_going
}

/// On a network drive, watching starts without complaint and then reports nothing. Ends when the result is dropped.
fn poll_unreported(poll: Arc<Mutex<Poll>>, report: impl Fn(Stale) + Send + 'static) -> Sender<()> {
    let (keep_going, stop) = channel();
    thread::spawn(move || {
        if let Ok(mut poll) = poll.lock() {
            poll.list_folders();
        }
        while stop.recv_timeout(POLL_PAUSE) == Err(RecvTimeoutError::Timeout) {
            let changed = poll.lock().map(|mut poll| poll.look()).unwrap_or_default();
            if changed.is_empty() {
                continue;
            }
            thread::sleep(GRACE);
            let stale = Stale::by_all(&poll.lock().map(|mut poll| poll.confirm(changed)).unwrap_or_default());
            if stale != Stale::default() {
                report(stale);
            }
        }
    });
    keep_going
}

fn failure(error: notify_debouncer_mini::notify::Error) -> Error {
    Error::new(format!("cannot watch for changes: {error}"))
}
