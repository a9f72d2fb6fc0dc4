//! Taking the terminal, and always giving it back.

use std::io;
use std::io::{BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};

use crate::error::Result;
use crate::model::text::{one_line, printable};
use crate::tui::preferences::Alert;

const FRAME_BYTES: usize = 1 << 16;
const PANIC_EXIT: i32 = 101;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Ratatui's terminal is never dropped: after a hang-up its drop prints a complaint, and that printing panics.
pub struct Screen(ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>);

fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste)
}

/// A terminal that has gone cannot be restored, so failures are let pass.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        execute!(io::stdout(), DisableBracketedPaste, DisableMouseCapture, LeaveAlternateScreen, Show).ok();
        disable_raw_mode().ok();
    }
}

impl Screen {
    pub fn enter() -> Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            // A panic on another thread would otherwise leave the dashboard drawing on a restored terminal.
            std::process::exit(PANIC_EXIT);
        }));
        // The theme already honours NO_COLOR, and knows when a flag overrides it.
        crossterm::style::force_color_output(true);
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let mut screen = Self(ManuallyDrop::new(Terminal::new(backend)?));
        take()?;
        screen.clear()?;
        Ok(screen)
    }

    pub fn size(&self) -> Result<Size> {
        Ok(self.0.size()?)
    }

    /// `paint` gives the place for the cursor, which is otherwise hidden.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer) -> Option<Position>) -> Result<()> {
        self.0.draw(|frame| {
            if let Some(caret) = paint(frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
        })?;
        Ok(())
    }

    /// Lends the terminal out. The next frame is drawn in full.
    pub fn away<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        give_back();
        let result = work();
        take()?;
        self.clear()?;
        Ok(result)
    }

    /// Not `Terminal::clear`, which asks the terminal where its cursor is and waits for the answer.
    pub fn clear(&mut self) -> Result<()> {
        self.0.swap_buffers();
        Ok(execute!(io::stdout(), Clear(ClearType::All))?)
    }

    /// OSC 9 is a desktop notification in most terminals. The bell goes along, since tmux passes only that on.
    pub fn alert(&mut self, alert: Alert, text: &str) -> Result<()> {
        let text = format!("Meridian: {}", one_line(&printable(text)));
        match alert {
            Alert::Off => {}
            Alert::Bell => execute!(io::stdout(), Print('\x07'))?,
            Alert::Notification => execute!(io::stdout(), Print(format!("\x1b]9;{text}\x1b\\\x07")))?,
        }
        Ok(())
    }

    pub fn copy(&mut self, text: &str) -> Result<()> {
        Ok(execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::num::NonZeroU16;
    use std::sync::mpsc::{self, Receiver};
    use std::time::Duration;
    use std::{env, thread};

    use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
    use ratatui::style::Style;
    use vt100::{MouseProtocolMode, Parser};

    use super::{PANIC_EXIT, Screen};

    /// Set when the test runs itself again on a terminal, to the thread that is to panic.
    const PANIC_ON: &str = "PANIC_ON";
    /// Only a failure waits this long.
    const PATIENCE: Duration = Duration::from_secs(25);

    /// What a program has painted on a pseudo-terminal.
    struct Display {
        output: Receiver<Vec<u8>>,
        parser: Parser,
    }

    impl Display {
        fn of(terminal: &dyn MasterPty) -> Self {
            let mut reader = terminal.try_clone_reader().unwrap();
            let (sender, output) = mpsc::channel();
            thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(length @ 1..) = reader.read(&mut bytes) {
                    sender.send(bytes[..length].to_vec()).ok();
                }
            });
            let size = terminal.get_size().unwrap();
            let parser = Parser::new(NonZeroU16::new(size.rows).unwrap(), NonZeroU16::new(size.cols).unwrap(), 0);
            Self { output, parser }
        }

        fn wait_for(&mut self, is_met: impl Fn(&vt100::Screen) -> bool) {
            while !is_met(self.parser.screen()) {
                let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                    panic!("gave up waiting. The screen:\n{}", self.parser.screen().contents());
                };
                self.parser.process(&bytes);
            }
        }

        /// Whether each mode that a full-screen program switches on is on.
        fn modes(&self) -> [bool; 4] {
            let screen = self.parser.screen();
            let has_mouse = screen.mouse_protocol_mode() != MouseProtocolMode::None;
            [screen.alternate_screen(), has_mouse, screen.bracketed_paste(), screen.hide_cursor()]
        }
    }

    fn line_modes(terminal: &dyn MasterPty) -> String {
        let modes = terminal.get_termios().unwrap();
        format!("{:?} {:?} {:?}", modes.input_flags, modes.output_flags, modes.local_flags)
    }

    fn draw_and_panic_after_a_key(place: &str) {
        let mut screen = Screen::enter().unwrap();
        screen
            .draw(|buffer| {
                buffer.set_string(0, 0, "drawn", Style::new());
                None
            })
            .unwrap();
        crossterm::event::read().unwrap();
        if place == "screen" {
            panic!("deliberate");
        }
        thread::spawn(|| panic!("deliberate")).join().ok();
    }

    #[test]
    fn a_panic_on_any_thread_is_reported_on_a_restored_terminal() {
        if let Ok(place) = env::var(PANIC_ON) {
            draw_and_panic_after_a_key(&place);
            return;
        }
        for place in ["screen", "worker"] {
            let pair = native_pty_system().openpty(PtySize::default()).unwrap();
            let first_line_modes = line_modes(&*pair.master);
            let mut display = Display::of(&*pair.master);
            let mut keyboard = pair.master.take_writer().unwrap();
            let mut command = CommandBuilder::new(env::current_exe().unwrap());
            command.args(["--nocapture", "a_panic_on_any_thread_is_reported"]);
            command.env(PANIC_ON, place);
            command.env("RUST_BACKTRACE", "0");
            let mut child = pair.slave.spawn_command(command).unwrap();

            // A frame ends by hiding the cursor.
            display.wait_for(|screen| screen.contents().contains("drawn") && screen.hide_cursor());
            assert_eq!(display.modes(), [true; 4], "{place}");
            assert_ne!(line_modes(&*pair.master), first_line_modes, "{place}");

            keyboard.write_all(b"x").unwrap();
            display.wait_for(|screen| screen.contents().contains("deliberate") && !screen.alternate_screen());
            assert_eq!(child.wait().unwrap().exit_code(), PANIC_EXIT as u32, "{place}");
            assert_eq!(display.modes(), [false; 4], "{place}");
            assert_eq!(line_modes(&*pair.master), first_line_modes, "{place}");
        }
    }
}
