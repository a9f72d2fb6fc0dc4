//! Letting a session's keeper answer a hook, since it has the tasks, the word index and the model loaded already.
//!
//! It runs the same code as the hook would. A hook that does not get a whole answer works it out itself.

use std::cell::RefCell;
use std::fs::Permissions;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use crate::agent::HostRun;
use crate::error::Result;
use crate::hosts::hooks::run::RunRecord;
use crate::hosts::hooks::{Event, Hook, HookedHost, Payload, Process, Role, answer};
use crate::project::Project;

const SOCKET: &str = "hooks";
/// A hook that is stopped halfway must not keep the others waiting.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn ask_keeper(project: &Project, input: &[u8], payload: &Payload, role: Role) -> Option<String> {
    // These wait for a person, or end the keeper.
    if role == Role::Wait || matches!(payload.event, Event::PermissionRequest | Event::SessionEnd) {
        return None;
    }
    let record =
        RunRecord::read(project, &payload.session_id).filter(|record| project.bridges().is_live(&record.id))?;
    let mut stream = UnixStream::connect(record.socket?).ok()?;
    stream.write_all(&[&serde_json::to_vec(&role).ok()?, &b"\n"[..], input].concat()).ok()?;
    stream.shutdown(Shutdown::Write).ok()?;
    serde_json::from_reader(BufReader::new(stream)).ok()
}

/// A socket in a folder that only this user can enter, until this is dropped.
pub struct Relay(TempDir);

impl Relay {
    pub fn start(project: &Project, host: &'static dyn HookedHost, process: Process) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let relay = Self(builder.prefix("meridian-").permissions(Permissions::from_mode(0o700)).tempdir()?);
        let listener = UnixListener::bind(relay.socket())?;
        let project = project.clone();
        thread::spawn(move || {
            let host_run = RefCell::new(HostRun::new(host.words(), &project, String::new()));
            host_run.borrow().prepare_recall();
            let mut server = Server { project, host, process, host_run };
            for stream in listener.incoming().flatten() {
                server.serve(&stream).ok();
            }
        });
        Ok(relay)
    }

    pub fn socket(&self) -> PathBuf {
        self.0.path().join(SOCKET)
    }
}

struct Server {
    project: Project,
    host: &'static dyn HookedHost,
    process: Process,
    host_run: RefCell<HostRun>,
}

impl Server {
    fn serve(&mut self, mut stream: &UnixStream) -> Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut reader = BufReader::new(stream);
        let (mut role, mut input) = (String::new(), Vec::new());
        reader.read_line(&mut role)?;
        reader.read_to_end(&mut input)?;
        self.process.role = serde_json::from_str(&role).map_err(io::Error::from)?;
        let payload = &Payload::parse(&input)?;
        let Self { project, host, process, host_run } = &*self;
        let output = answer(&Hook { host: *host, project, payload, process, host_run }).output(payload.event);
        stream.write_all(&serde_json::to_vec(&output).map_err(io::Error::from)?)?;
        stream.shutdown(Shutdown::Both)?;
        if payload.event == Event::Stop {
            host_run.borrow().prepare_recall();
        }
        Ok(())
    }
}
