//! What can wake the thread that owns the screen.

use std::process::ExitCode;

use crossterm::event::Event as TerminalEvent;

use crate::tui::state::event::Event;

pub enum Message {
    Input(Vec<TerminalEvent>),
    /// With the number of the outbox that it came through.
    App(u64, Event),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has job control"))]
    Suspend,
    Stop(ExitCode),
}
