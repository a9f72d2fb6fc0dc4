//! The thread that runs the model, so that neither a key nor a change ever waits for it. The latest words win.

use std::{
    sync::mpsc::{Sender, channel},
    thread,
};

use super::inbox::Message;
use crate::{project::Project, tui::app::Event};

pub fn start(project: Project, inbox: Sender<Message>) -> Sender<String> {
    let (sender, queue) = channel::<String>();
    thread::spawn(move || {
        while let Ok(first) = queue.recv() {
            let words = queue.try_iter().last().unwrap_or(first);
            let meaning = project.meaning_of(&words);
            inbox.send(Message::App(Event::Interpreted { words, meaning })).ok();
        }
    });
    sender
}
