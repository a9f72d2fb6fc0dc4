//! Signals: stopping, suspending, and a Ctrl-C that was meant for the editor.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;

use crate::tui::runtime::message::Message;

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
            let is_away = is_away.load(Ordering::SeqCst);
            let message = match signal {
                // It was meant for the program that has the terminal, or had it just now.
                SIGINT | SIGQUIT if is_away || !is_interrupted.load(Ordering::SeqCst) => continue,
                SIGTSTP if is_away => {
                    suspend();
                    continue;
                }
                SIGTSTP => Message::Suspend,
                _ => Message::Stop(ExitCode::from(SIGNAL_EXIT_BASE + signal as u8)),
            };
            sender.send(message).ok();
        }
    });
    Ok(())
}

/// In raw mode Ctrl-C is a key, so the signal comes only while another program has the terminal.
#[cfg(not(unix))]
pub fn watch(_: Sender<Message>, _: Arc<AtomicBool>, is_interrupted: Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, is_interrupted)?;
    Ok(())
}

/// Stops the process until the shell continues it.
pub fn suspend() {
    #[cfg(unix)]
    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP).ok();
}

/// Stops the whole job, as a terminal does at Ctrl-Z. Otherwise a shell would go on waiting for whatever started this.
pub fn suspend_job() {
    #[cfg(unix)]
    rustix::process::kill_current_process_group(rustix::process::Signal::STOP).ok();
}
