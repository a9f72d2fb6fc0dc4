//! Taking the terminal, and always giving it back.

use std::{
    io::{self, BufWriter, Stdout},
    sync::atomic::{AtomicBool, Ordering},
};

use crossterm::{
    clipboard::CopyToClipboard,
    cursor::Show,
    event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture},
    execute,
    terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};
use ratatui::{Terminal, backend::CrosstermBackend, buffer::Buffer, layout::Size};

use crate::error::Result;

const FRAME_BYTES: usize = 1 << 16;
const PANIC_EXIT: i32 = 101;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableMouseCapture, EnableBracketedPaste)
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
        let screen = Self(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout())))?);
        take()?;
        Ok(screen)
    }

    pub fn size(&self) -> Result<Size> {
        Ok(self.0.size()?)
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> Result<()> {
        self.0.draw(|frame| paint(frame.buffer_mut()))?;
        Ok(())
    }

    /// Lends the terminal out. The next frame is drawn in full.
    pub fn away<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        give_back();
        let result = work();
        take()?;
        // Not `Terminal::clear`, which asks the terminal where its cursor is and waits for the answer.
        self.0.swap_buffers();
        Ok(result)
    }

    pub fn copy(&mut self, text: &str) -> Result<()> {
        Ok(execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Ratatui shows the cursor on its own drop unless it is shown already, and complains aloud if that fails.
        self.0.show_cursor().ok();
        give_back();
    }
}
