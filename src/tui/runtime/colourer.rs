//! The thread that colours code. It starts with the first diff, and lets go of the grammars when none has come for a while.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use crate::tui::runtime::channel::Outbox;
use crate::tui::state::event::{Answer, Event};
use crate::tui::widgets::diff::syntax::{ColourJob, Grammars};

/// Those that have been used take tens of megabytes, and a few tenths of a second to prepare again.
const KEEP_GRAMMARS: Duration = Duration::from_secs(60);

pub fn start(outbox: Outbox) -> Sender<ColourJob> {
    let (sender, queue) = channel();
    thread::spawn(move || {
        while let Ok(first) = queue.recv() {
            colour_until_idle(first, &queue, &outbox);
        }
    });
    sender
}

fn colour_until_idle(first: ColourJob, queue: &Receiver<ColourJob>, outbox: &Outbox) {
    let grammars = Grammars::load();
    let mut next = Some(first);
    while let Some(job) = next {
        grammars.colour(job, |coloured| outbox.tell(Event::Answered(Answer::Coloured(coloured))));
        next = queue.recv_timeout(KEEP_GRAMMARS).ok();
    }
}
