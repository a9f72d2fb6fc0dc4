//! The one process that lasts as long as a session's run. It gives the sign of life, and notices what no hook reports.
//!
//! The MCP server cannot do this: in Claude Code it outlives `/clear`, and in Codex it does not know its session.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;

use crate::agent::{self, HostRun, Interruption};
use crate::error::{Error, Result};
use crate::hosts::hooks::relay::Relay;
use crate::hosts::hooks::run::{LockedRun, RunRecord, Turn};
use crate::hosts::hooks::waking::{Alarm, PAUSE};
use crate::hosts::hooks::{Hook, HookedHost, Process, Role, StartTurn, transcript};
use crate::project::Project;

/// The end of a turn is among the last lines.
const TAIL_BYTES: u64 = 256 << 10;

/// Returns once the keeper gives its sign of life, with its socket if it has one.
pub(super) fn start(hook: &Hook<'_>, run: &str) -> Result<Option<PathBuf>> {
    let Some(program) = &hook.process.program else { return Ok(None) };
    let mut command = agent::detached(program, hook.project.root());
    command.args(["keep", hook.host.words().id.key(), run, &format!("--session={}", hook.payload.session_id)]);
    if let Some(id) = hook.process.host_id {
        command.args(["--pid", &id.to_string()]);
    }
    let mut keeper = command.stdout(Stdio::piped()).spawn().map_err(|error| Error::io("start", program, &error))?;
    let mut line = String::new();
    if let Some(output) = &mut keeper.stdout {
        BufReader::new(output).read_line(&mut line)?;
    }
    serde_json::from_str(&line).map_err(|_| Error::new(format!("cannot start {}", program.display())))
}

pub struct Keeper<'a> {
    pub project: &'a Project,
    pub host: &'static dyn HookedHost,
    pub session: &'a str,
    pub run: &'a str,
    /// The host's process.
    pub host_id: Option<u32>,
    pub program: Option<PathBuf>,
}

impl Keeper<'_> {
    /// Until the session or its host ends. `ready` gets a line once the session counts as running.
    pub fn keep(&self, mut ready: impl Write) -> Result<()> {
        let sign = self.project.bridges().give_sign_of_life(self.run)?;
        let process = Process { role: Role::Usual, program: self.program.clone(), host_id: self.host_id };
        let relay = Relay::start(self.project, self.host, process).ok();
        writeln!(ready, "{}", serde_json::to_value(relay.as_ref().map(Relay::socket)).unwrap_or_default())?;
        self.project.note_visit();
        self.project.sessions().expire().ok();
        let mut alarm = Alarm::default();
        let mut transcript_size = 0;
        loop {
            thread::sleep(PAUSE);
            if !sign.is_visible() || !self.host_id.is_none_or(is_alive) {
                return Ok(());
            }
            let Some(record) = RunRecord::read(self.project, self.session) else { continue };
            // Nobody is there to hear of a failure, and the next change tries again.
            if let Some(interruption) = self.unreported_end(&record, &mut transcript_size) {
                self.end_turn(record.turn_id.as_deref(), interruption).ok();
            }
            if let Some(start_turn) = self.host.start_turn()
                && alarm.is_due(self.project, &record)
                // After a turn that was cut short, Codex keeps a message back until the person's next one.
                && record.turn == Turn::Ended
            {
                self.wake(start_turn).ok();
            }
        }
    }

    fn in_run<T>(&self, work: impl FnOnce(&mut LockedRun<'_>) -> Result<T>) -> Result<T> {
        LockedRun::with(&mut HostRun::new(self.host.words(), self.project, String::new()), self.session, |run| {
            run.host_run.program.clone_from(&self.program);
            work(run)
        })
    }

    fn unreported_end(&self, record: &RunRecord, known_size: &mut u64) -> Option<Interruption> {
        if record.turn != Turn::Running {
            return None;
        }
        let (path, turn) = (record.transcript.as_ref()?, record.turn_id.as_ref()?);
        let size = path.metadata().ok()?.len();
        if std::mem::replace(known_size, size) == size {
            return None;
        }
        transcript::last_lines(path, TAIL_BYTES, turn).find_map(|line| self.host.unreported_end(&line, turn))
    }

    fn end_turn(&self, turn: Option<&str>, interruption: Interruption) -> Result<()> {
        self.in_run(|run| {
            let is_still_it = run.record.turn == Turn::Running && run.record.turn_id.as_deref() == turn;
            if is_still_it { run.end_turn(Some(interruption)) } else { Ok(()) }
        })
    }

    fn wake(&self, start_turn: StartTurn) -> Result<()> {
        let Some(text) = self.in_run(Alarm::ring)? else { return Ok(()) };
        // Not under the lock, which the new turn's hooks need.
        if start_turn(self.session, &text).is_ok() {
            return Ok(());
        }
        self.in_run(|run| {
            run.record.owed = Some(text);
            run.record.is_woken = false;
            run.end_turn(Some(Interruption::ByHost))
        })
    }
}

#[cfg(unix)]
fn is_alive(id: u32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let id = i32::try_from(id).ok().and_then(Pid::from_raw);
    id.is_some_and(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

/// There, only the session's own end is noticed.
#[cfg(not(unix))]
fn is_alive(_: u32) -> bool {
    true
}
