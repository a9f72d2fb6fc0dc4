//! One channel for everything that wakes the dashboard: input, signals and background work.

use std::cell::Cell;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use std::{io, thread};

use crossterm::event;
use crossterm::event::{Event as TerminalEvent, MouseEvent, MouseEventKind};

use crate::error::Result;
use crate::tui::runtime::message::Message;
use crate::tui::runtime::signals;
use crate::tui::state::event::Event;

/// Crossterm does not look at its buffer at all when asked to wait for no time.
const NO_WAIT: Duration = Duration::from_micros(50);
/// Crossterm takes the end of input for silence, so a hang-up that brings no signal has to be looked for.
const HANG_UP_CHECK: Duration = Duration::from_secs(1);

/// How one project's background work reaches the screen. What arrives after a switch to another is dropped.
#[derive(Clone)]
pub struct Outbox {
    sender: Sender<Message>,
    number: u64,
}

impl Outbox {
    pub fn tell(&self, event: Event) {
        self.sender.send(Message::App(self.number, event)).ok();
    }
}

pub struct Channel {
    latest_outbox: u64,
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    /// The reader waits for this after each batch, so it is never reading while an editor has the terminal.
    go_ahead: Option<Sender<()>>,
    owes_go_ahead: Cell<bool>,
    is_away: Arc<AtomicBool>,
    /// Set by the signal handler itself. The thread that reads signals may run only after the editor has gone.
    is_interrupted: Arc<AtomicBool>,
}

impl Channel {
    /// Catches signals from here on, so it comes before the terminal is taken.
    pub fn open() -> Result<Self> {
        let (sender, receiver) = channel();
        let channel = Self {
            sender,
            receiver,
            latest_outbox: 0,
            go_ahead: None,
            owes_go_ahead: Cell::new(false),
            is_away: Arc::default(),
            is_interrupted: Arc::default(),
        };
        signals::watch(channel.sender.clone(), Arc::clone(&channel.is_away), Arc::clone(&channel.is_interrupted))?;
        Ok(channel)
    }

    pub fn start_reading(&mut self) {
        let sender = self.sender.clone();
        let (go_ahead, may_go) = channel();
        self.go_ahead = Some(go_ahead);
        thread::spawn(move || {
            while let Ok(events) = read_batch() {
                if sender.send(Message::Input(events)).is_err() || may_go.recv().is_err() {
                    return;
                }
            }
            sender.send(Message::Stop(ExitCode::FAILURE)).ok();
        });
    }

    /// Takes the place of the one before.
    pub fn outbox(&mut self) -> Outbox {
        self.latest_outbox += 1;
        Outbox { sender: self.sender.clone(), number: self.latest_outbox }
    }

    /// Everything that is waiting, or nothing after `timeout`.
    pub fn wait(&self, timeout: Duration) -> Vec<Message> {
        let mut messages = Vec::new();
        if let Ok(first) = self.receiver.recv_timeout(timeout) {
            messages.push(first);
        }
        messages.extend(self.receiver.try_iter());
        messages.retain(|message| !matches!(message, Message::App(outbox, _) if *outbox != self.latest_outbox));
        if messages.iter().any(|message| matches!(message, Message::Input(_))) {
            self.owes_go_ahead.set(true);
        }
        messages
    }

    /// Lets the reader go on, once its last batch has been dealt with.
    pub fn read_on(&self) {
        if let Some(go_ahead) = &self.go_ahead
            && self.owes_go_ahead.take()
        {
            go_ahead.send(()).ok();
        }
    }

    /// While another program has the terminal, its Ctrl-C is not meant for us.
    pub fn while_away<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_away.store(true, Ordering::SeqCst);
        let result = work();
        self.is_interrupted.store(false, Ordering::SeqCst);
        self.is_away.store(false, Ordering::SeqCst);
        result
    }
}

/// Waits for input, and gives all that has come.
fn read_batch() -> io::Result<Vec<TerminalEvent>> {
    let mut events = Vec::new();
    loop {
        let patience = if events.is_empty() { HANG_UP_CHECK } else { NO_WAIT };
        if event::poll(patience)? {
            let event = event::read()?;
            if !is_idle_mouse(&event) {
                events.push(event);
            }
        } else if !events.is_empty() {
            return Ok(events);
        } else if !io::stdout().is_terminal() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
}

/// These come in floods, and nothing answers them.
fn is_idle_mouse(event: &TerminalEvent) -> bool {
    let TerminalEvent::Mouse(MouseEvent { kind, .. }) = event else { return false };
    matches!(kind, MouseEventKind::Moved | MouseEventKind::Drag(_) | MouseEventKind::Up(_))
}
