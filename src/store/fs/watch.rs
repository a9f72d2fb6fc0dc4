//! Noticing which files have changed, also where the system does not say.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer};

use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::fs::poll::Poll;

const SETTLE: Duration = Duration::from_millis(15);
/// Between looks at linked files, and at whether there are any.
const LINK_PAUSE: Duration = Duration::from_millis(200);
const NO_LINK_PAUSE: Duration = Duration::from_secs(2);
/// Between looks for what the system has not reported, and the time that it gets to catch up.
const POLL_PAUSE: Duration = Duration::from_secs(2);
const GRACE: Duration = Duration::from_millis(200);

/// Watches until it is dropped.
pub struct Watcher {
    debouncer: Debouncer<RecommendedWatcher>,
    folder: PathBuf,
    _threads: [Sender<()>; 2],
}

impl Watcher {
    /// `report` gets the files that changed, which may be none. The empty name is the whole folder.
    ///
    /// The `polled` files and the tasks' folders are also looked at now and then.
    pub fn start(store: &Store, polled: &[&str], report: impl Fn(&[String]) + Clone + Send + 'static) -> Result<Self> {
        let poll = Arc::new(Mutex::new(Poll::new(store.clone(), polled)));
        let threads = [poll_links(store.clone(), report.clone()), poll_unreported(Arc::clone(&poll), report.clone())];
        let folder = store.folder.clone();
        let on_events = move |batch: DebounceEventResult| {
            let Ok(DebouncedEventBatch::Events(events)) = batch else { return report(&[String::new()]) };
            let files: Vec<String> = events.iter().filter_map(|event| name_from(&folder, &event.path)).collect();
            if let Ok(mut poll) = poll.lock() {
                poll.note(&files);
            }
            report(&files);
        };
        let mut debouncer = new_debouncer(SETTLE, on_events).map_err(failure)?;
        // The root shows when `git checkout` takes the whole folder away or brings another.
        debouncer.watcher().watch(&store.root, RecursiveMode::NonRecursive).map_err(failure)?;
        let mut watcher = Self { debouncer, folder: store.folder.clone(), _threads: threads };
        watcher.renew()?;
        Ok(watcher)
    }

    /// Watches the folder that now has the name, which may not be the one that had it.
    pub fn renew(&mut self) -> Result<()> {
        if !self.folder.is_dir() {
            return Ok(());
        }
        self.debouncer.watcher().watch(&self.folder, RecursiveMode::Recursive).map_err(failure)
    }
}

/// Watches folders outside the project's, until it is dropped.
pub struct FolderWatcher(Debouncer<RecommendedWatcher>);

impl FolderWatcher {
    /// `report` gets the paths that changed, or nothing where the system has lost track.
    pub fn start(report: impl Fn(Option<Vec<PathBuf>>) + Send + 'static) -> Result<Self> {
        let on_events = move |batch: DebounceEventResult| match batch {
            Ok(DebouncedEventBatch::Events(events)) => {
                report(Some(events.into_iter().map(|event| event.path).collect()))
            }
            _ => report(None),
        };
        Ok(Self(new_debouncer(SETTLE, on_events).map_err(failure)?))
    }

    /// One that is not there, or goes meanwhile, is passed over.
    pub fn add(&mut self, folder: &Path) {
        self.0.watcher().watch(folder, RecursiveMode::NonRecursive).ok();
    }

    pub fn add_with_subfolders(&mut self, folder: &Path) {
        self.0.watcher().watch(folder, RecursiveMode::Recursive).ok();
    }
}

fn name_from(folder: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(folder).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The system reports nothing of where a link leads, and that place may come and go. Ends when the result is dropped.
fn poll_links(store: Store, report: impl Fn(&[String]) + Send + 'static) -> Sender<()> {
    let (keep_going, stop) = channel();
    thread::spawn(move || {
        let mut pause = LINK_PAUSE;
        while stop.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            pause = if store.links.has_followed_any() { LINK_PAUSE } else { NO_LINK_PAUSE };
            report(&store.links.take_changed_links());
        }
    });
    keep_going
}

/// On a network drive, watching starts without complaint and then reports nothing. Ends when the result is dropped.
fn poll_unreported(poll: Arc<Mutex<Poll>>, report: impl Fn(&[String]) + Send + 'static) -> Sender<()> {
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
            let unreported = poll.lock().map(|mut poll| poll.confirm(changed)).unwrap_or_default();
            report(&unreported);
        }
    });
    keep_going
}

fn failure(error: notify_debouncer_mini::notify::Error) -> Error {
    Error::new(format!("cannot watch for changes: {error}"))
}
