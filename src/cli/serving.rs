//! The commands that a host starts: `bridge`, `mcp`, `hook` and `keep`.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::cli::args::{HookArgs, KeepArgs};
use crate::cli::invocation::Invocation;
use crate::error::{Error, Result};
use crate::hosts::hooks::keeper::Keeper;
use crate::hosts::hooks::settings::WAKE_STATUS;
use crate::hosts::hooks::{self, Ending, HookedHost, Payload, Process, Role};
use crate::hosts::{HOOKED, mcp, opencode};
use crate::model::host::HostId;

pub fn bridge(invocation: &Invocation) -> Result<()> {
    let project = invocation.project()?;
    project.note_visit();
    opencode::serve(project.clone(), std::env::current_exe().ok(), io::stdin().lock(), io::stdout())
}

pub fn mcp(invocation: &Invocation) -> Result<()> {
    let directory = invocation.directory.clone();
    let find_project = move || Invocation::project_of_host(&directory);
    mcp::serve(mcp::Calls::new(find_project, invocation.directory.clone(), std::env::current_exe().ok()))
}

pub fn hook(invocation: &Invocation, arguments: &HookArgs) -> Result<ExitCode> {
    let host = hooked(arguments.host)?;
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let payload = Payload::parse(&input)?;
    let role = match arguments.part {
        Some(part) => Role::Part(part),
        None if arguments.wait => Role::Wait,
        None => Role::Usual,
    };
    // A shell without `$PPID` passes that on as it is.
    let host_id = arguments.pid.as_deref().map_or_else(parent_id, |id| id.parse().ok());
    let process = Process { role, program: std::env::current_exe().ok(), host_id };
    let project = Invocation::project_of_host(&invocation.directory.join(host.directory(&payload)));
    match hooks::handle(host, &input, &payload, &process, project) {
        Ending::Print(output) => write!(io::stdout(), "{output}")?,
        Ending::Wake(text) => {
            writeln!(io::stderr(), "{text}")?;
            return Ok(ExitCode::from(WAKE_STATUS));
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn keep(invocation: &Invocation, KeepArgs { host, run, session, pid }: &KeepArgs) -> Result<()> {
    let project = &Invocation::project_of_host(&invocation.directory)?;
    let program = std::env::current_exe().ok();
    Keeper { project, host: hooked(*host)?, session, run, host_id: *pid, program }.keep(io::stdout())
}

fn hooked(id: HostId) -> Result<&'static dyn HookedHost> {
    HOOKED
        .into_iter()
        .find(|host| host.words().id == id)
        .ok_or_else(|| Error::new(format!("{} has no hooks", id.name())))
}

#[cfg(unix)]
fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

#[cfg(not(unix))]
fn parent_id() -> Option<u32> {
    None
}
