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
use crate::tui::app::Event;
use crate::tui::session::signals;

/// Crossterm does not look at its buffer at all when asked to wait for no time.
const NO_WAIT: Duration = Duration::from_micros(50);
/// Crossterm takes the end of input for silence, so a hang-up that brings no signal has to be looked for.
const HANG_UP_CHECK: Duration = Duration::from_secs(1);

pub enum Message {
    Input(Vec<TerminalEvent>),
    /// With the number of the outbox that it came through.
    App(u64, Event),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has job control"))]
    Suspend,
    Stop(ExitCode),
}

/// How one project's background work reaches the screen. What arrives after a switch to another is dropped.
#[derive(Clone)]
pub struct Outbox(Sender<Message>, u64);

impl Outbox {
    pub fn tell(&self, event: Event) {
        self.0.send(Message::App(self.1, event)).ok();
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
        signals::watch(channel.sender(), Arc::clone(&channel.is_away), Arc::clone(&channel.is_interrupted))?;
        Ok(channel)
    }

    pub fn start_reading(&mut self) {
        let (sender, (go_ahead, may_go)) = (self.sender(), channel());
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
        Outbox(self.sender(), self.latest_outbox)
    }

    fn sender(&self) -> Sender<Message> {
        self.sender.clone()
    }

    /// Everything that is waiting, or nothing after `timeout`.
    pub fn wait(&self, timeout: Duration) -> Vec<Message> {
        let is_current =
            |message: &Message| !matches!(message, Message::App(outbox, _) if *outbox != self.latest_outbox);
        let messages: Vec<Message> = self
            .receiver
            .recv_timeout(timeout)
            .into_iter()
            .chain(self.receiver.try_iter())
            .filter(is_current)
            .collect();
        if messages.iter().any(|message| matches!(message, Message::Input(_))) {
            self.owes_go_ahead.set(true);
        }
        messages
    }

    /// Lets the reader go on, once its last batch has been dealt with.
    pub fn read_on(&self) {
        if let Some(go_ahead) = self.go_ahead.as_ref().filter(|_| self.owes_go_ahead.take()) {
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

fn read_batch() -> io::Result<Vec<TerminalEvent>> {
    let mut events = Vec::new();
    loop {
        if !event::poll(if events.is_empty() { HANG_UP_CHECK } else { NO_WAIT })? {
            match events.is_empty() {
                true if io::stdout().is_terminal() => continue,
                true => return Err(io::ErrorKind::UnexpectedEof.into()),
                false => return Ok(events),
            }
        }
        match event::read()? {
            TerminalEvent::Mouse(MouseEvent {
                kind: MouseEventKind::Moved | MouseEventKind::Drag(_) | MouseEventKind::Up(_),
                ..
            }) => {}
            event => events.push(event),
        }
    }
}
