//! A program on a pseudo-terminal, and the screen that its output paints. The terminal never answers a query.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use filedescriptor::{FileDescriptor, POLLIN, poll, pollfd};
use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use vt100::{MouseProtocolMode, Parser, Screen};

const COLUMNS: u16 = 140;
const ROWS: u16 = 40;
/// Only a failure waits this long. It is shorter than the dashboard's idle redraw, which would hide a missed wake-up.
const PATIENCE: Duration = Duration::from_secs(25);
/// How often to look again at a condition that output does not announce.
const GLANCE: Duration = Duration::from_millis(10);
/// Ratatui ends every frame by hiding the cursor.
const FRAME_END: &[u8] = b"\x1b[?25l";

/// Holding the program's end too keeps its last output and modes readable.
struct Connection {
    pair: PtyPair,
    /// Our end, for reading and writing.
    line: FileDescriptor,
}

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    /// Absent after a hang-up.
    connection: Option<Connection>,
    parser: Parser,
    first_modes: String,
    /// Every byte that the program has written.
    pub output: Vec<u8>,
    pub last_output_at: Instant,
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).expect("a terminal has cells")
}

fn line_modes(pair: &PtyPair) -> String {
    let modes = pair.master.get_termios().expect("the terminal has modes");
    format!("{:?} {:?} {:?}", modes.input_flags, modes.output_flags, modes.local_flags)
}

impl Pty {
    pub fn spawn(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() }).unwrap();
        // Not portable-pty's writer, which types a line when it is dropped.
        let line = FileDescriptor::dup(&pair.master.as_raw_fd().unwrap()).unwrap();
        Self {
            first_modes: line_modes(&pair),
            parser: Parser::new(cells(ROWS), cells(COLUMNS), 0),
            child: pair.slave.spawn_command(command).unwrap(),
            connection: Some(Connection { pair, line }),
            output: Vec::new(),
            last_output_at: Instant::now(),
        }
    }

    fn pair(&self) -> &PtyPair {
        &self.connection.as_ref().expect("the terminal is connected").pair
    }

    /// Types everything in one burst.
    pub fn send(&mut self, keys: &str) -> &mut Self {
        let connection = self.connection.as_mut().expect("the terminal is connected");
        connection.line.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.parser.set_size(cells(rows), cells(columns));
        self.pair().master.resize(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
    }

    /// That of the job in the foreground.
    pub fn process_id(&self) -> i32 {
        self.pair().master.process_group_leader().expect("a job is running")
    }

    /// Signals the job in the foreground.
    pub fn signal(&self, name: &str) {
        let job = self.process_id();
        assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {job}")]).status().unwrap().success());
    }

    pub fn hang_up(&mut self) {
        self.connection = None;
    }

    /// Takes in one piece of output, if any comes in time.
    pub fn read(&mut self, timeout: Duration) -> bool {
        let Some(Connection { pair, line }) = &mut self.connection else {
            thread::sleep(timeout);
            return false;
        };
        let mut watched = [pollfd { fd: pair.master.as_raw_fd().unwrap(), events: POLLIN, revents: 0 }];
        if !matches!(poll(&mut watched, Some(timeout)), Ok(1)) {
            return false;
        }
        let mut bytes = [0; 1 << 14];
        let length = line.read(&mut bytes).unwrap_or(0);
        self.last_output_at = Instant::now();
        self.parser.process(&bytes[..length]);
        self.output.extend(&bytes[..length]);
        length > 0
    }

    fn wait(&mut self, what: &str, mut is_met: impl FnMut(&mut Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !is_met(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}. The screen:\n{}", self.text());
            self.read(GLANCE);
        }
        self
    }

    /// The condition is never tried on half a frame.
    pub fn until(&mut self, what: &str, is_met: impl Fn(&Self) -> bool) -> &mut Self {
        self.wait(what, |pty| !pty.is_mid_frame() && is_met(pty))
    }

    fn is_mid_frame(&self) -> bool {
        self.screen().alternate_screen() && !self.output.ends_with(FRAME_END) && !self.has_placed_the_caret()
    }

    /// While something is typed, a frame ends by showing the cursor and moving it.
    fn has_placed_the_caret(&self) -> bool {
        let tail = String::from_utf8_lossy(&self.output[self.output.len().saturating_sub(24)..]);
        let Some((_, place)) = tail.rsplit_once("\x1b[?25h\x1b[") else { return false };
        place.strip_suffix('H').is_some_and(|place| place.split(';').all(|number| number.parse::<u16>().is_ok()))
    }

    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?}"), |pty| pty.text().contains(text))
    }

    /// Waits for a text to go. See the same text first, or this passes whatever the program says.
    pub fn see_no(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?} to go"), |pty| !pty.text().contains(text))
    }

    /// Waits for the program to end, which it must do itself and not by a signal's default action.
    pub fn exit_code(&mut self) -> u32 {
        self.wait("the program to end", |pty| pty.child.try_wait().unwrap().is_some());
        while self.read(Duration::ZERO) {}
        let status = self.child.wait().unwrap();
        assert_eq!(status.signal(), None);
        status.exit_code()
    }

    pub fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        let (_, columns) = self.screen().size();
        let rows: Vec<String> = self.screen().rows(0, columns.get()).collect();
        rows.join("\n")
    }

    /// Each thing that a full-screen program changes, and whether it is changed now.
    fn changes(&self) -> [(&'static str, bool); 5] {
        let screen = self.screen();
        [
            ("alternate screen", screen.alternate_screen()),
            ("mouse", screen.mouse_protocol_mode() != MouseProtocolMode::None),
            ("bracketed paste", screen.bracketed_paste()),
            ("hidden cursor", screen.hide_cursor()),
            ("raw mode", line_modes(self.pair()) != self.first_modes),
        ]
    }

    pub fn is_taken(&self) -> bool {
        // The cursor shows while something is typed.
        self.changes()
            .iter()
            .all(|(name, is_changed)| *is_changed || (name.contains("cursor") && self.has_placed_the_caret()))
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let left: Vec<_> = self.changes().into_iter().filter(|(_, is_changed)| *is_changed).collect();
        assert!(left.is_empty(), "left on: {left:?}");
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        self.hang_up();
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
