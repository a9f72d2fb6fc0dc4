//! Signals: stopping, suspending, and a Ctrl-C that was meant for the editor.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use crate::tui::session::channel::Message;

#[cfg(unix)]
pub fn watch(sender: Sender<Message>, is_away: Arc<AtomicBool>, is_interrupted: Arc<AtomicBool>) -> io::Result<()> {
    use std::process::ExitCode;
    use std::sync::atomic::Ordering;
    use std::thread;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    const SIGNAL_EXIT_BASE: u8 = 128;
    for signal in [SIGINT, SIGQUIT] {
        signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    thread::spawn(move || {
        for signal in &mut signals {
            match (signal, is_away.load(Ordering::SeqCst)) {
                (SIGINT | SIGQUIT, true) => {}
                (SIGINT | SIGQUIT, false) if !is_interrupted.load(Ordering::SeqCst) => {}
                (SIGTSTP, true) => suspend(),
                (SIGTSTP, false) => drop(sender.send(Message::Suspend)),
                _ => drop(sender.send(Message::Stop(ExitCode::from(SIGNAL_EXIT_BASE + signal as u8)))),
            }
        }
    });
    Ok(())
}

/// In raw mode Ctrl-C is a key, so the signal comes only while another program has the terminal.
#[cfg(not(unix))]
pub fn watch(_: Sender<Message>, _: Arc<AtomicBool>, is_interrupted: Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, is_interrupted).map(drop)
}

/// Stops the process until the shell continues it.
pub fn suspend() {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP).ok();
}
