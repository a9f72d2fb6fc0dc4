//! Which of the calls under way a change is put down to.

use std::time::SystemTime;

use crate::model::review::changes::Doubt;
use crate::store::local::checkout::{OpenWriter, PastCommand, Watch, WriterReach};

pub struct Blame {
    /// Positions among the watch's writers. With none, it was someone else's change.
    pub writers: Vec<usize>,
    pub doubt: Option<Doubt>,
}

/// A time from before the last look says nothing: the file was moved here, or has stopped being ignored.
pub fn was_under_way(open: &OpenWriter, looked_at: Option<SystemTime>, changed_at: Option<SystemTime>) -> bool {
    let came_before = changed_at > looked_at && changed_at < Some(open.since);
    open.is_writing && !came_before
}

pub fn blame(watch: &Watch, path: &str, changed_at: Option<SystemTime>) -> Blame {
    let mut naming = Vec::new();
    let mut commands = Vec::new();
    let mut others = Vec::new();
    for (position, open) in watch.writers.iter().enumerate() {
        match &open.writer.reach {
            _ if !was_under_way(open, watch.looked_at, changed_at) => {}
            WriterReach::Files(paths) if paths.iter().any(|named| named == path) => naming.push(position),
            WriterReach::Anything => commands.push(position),
            WriterReach::Files(_) | WriterReach::Unwatched => others.push(position),
        }
    }
    let writers = if !naming.is_empty() {
        naming
    } else if !commands.is_empty() {
        commands
    } else {
        return Blame { writers: others, doubt: Some(Doubt::Unwatched) };
    };
    let session = |position: usize| &watch.writers[position].writer.root_session;
    let is_shared = writers.iter().any(|&writer| session(writer) != session(writers[0]));
    Blame { writers, doubt: if is_shared { Some(Doubt::OtherSession) } else { None } }
}

pub fn in_seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// Whether, at that time, a command ran for one of the tasks that are being written for now.
pub fn is_during_work(watch: &Watch, seconds: u64) -> bool {
    let is_its_time = |open: &OpenWriter| {
        let is_its_own = |past: &&PastCommand| past.tasks.iter().any(|task| open.writer.tasks.contains(task));
        seconds >= in_seconds(open.since)
            || watch.commands.iter().filter(is_its_own).any(|past| past.seconds.contains(&seconds))
    };
    watch.writers.iter().any(|open| open.is_writing && is_its_time(open))
}
