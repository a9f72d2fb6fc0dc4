//! A queue that cannot go on. All worktrees share the queue, so its items are added once, after theirs.

use crate::model::roster::assignments::{QueueState, QueueStatus};
use crate::model::time::Time;
use crate::project::inbox::{About, Accept, Inbox, Item, Kind, Resolutions};
use crate::store::Store;
use crate::store::local::later;

const ID: &str = "queue";

fn item(title: String, way_on: &str, accept: Option<Accept>) -> Item {
    let resolutions = Resolutions { accept, ..Resolutions::default() };
    let item = Item::new(Kind::QueueStopped, About::Queue, ID, title.clone(), title.as_bytes(), resolutions);
    Item { text: Some(way_on.to_owned()), ..item }
}

impl Inbox {
    pub fn with_queue(mut self, queue: &QueueStatus) -> Self {
        if queue.state() == QueueState::Finished {
            return self;
        }
        for stop in &queue.stops {
            self.items.push(item(stop.describe(), stop.way_on(), Some(Accept::ResumeQueue)));
        }
        if let Some(stall) = &queue.stall {
            self.items.push(item(stall.clone(), "The queue goes on by itself after that.", None));
        }
        self
    }
}

/// How many of its items add to the inbox's number.
pub fn count(store: &Store, queue: &QueueStatus, now: Time) -> usize {
    let later = later::read(store, now);
    Inbox::default().with_queue(queue).items.iter().filter(|item| !later.contains_key(&item.key)).count()
}
