//! Running the checks on a thread of their own. Whatever a check has started ends with it when it is cancelled.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{io, thread};

use crate::error::{Error, Result};
use crate::model::task::Task;
use crate::model::task::results::Run;
use crate::project::{NamedCheck, Project};
use crate::tui::runtime::huge_pages;
use crate::tui::state::checks::{CheckList, CheckNews, CheckOrder};

const KEPT_LINES: usize = 1000;
const MAX_LINE_BYTES: u64 = 4096;
const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct CheckRunner {
    /// Dropping it cancels the run.
    keep_going: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl CheckRunner {
    pub fn obey(&mut self, project: &Project, order: CheckOrder, tell: impl Fn(CheckNews) + Send + 'static) {
        match order {
            CheckOrder::List(task) => tell(CheckNews::Listed(list(project, task))),
            CheckOrder::Run(list) => {
                let (keep_going, stop) = channel();
                let project = project.clone();
                self.keep_going = Some(keep_going);
                self.thread = Some(thread::spawn(move || run_all(&project, &list, &stop, &tell)));
            }
            CheckOrder::Cancel => self.keep_going = None,
        }
    }
}

/// No check outlives the dashboard.
impl Drop for CheckRunner {
    fn drop(&mut self) {
        self.keep_going = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}

fn list(project: &Project, task: Option<Box<Task>>) -> Result<CheckList> {
    let checks = project.checks().named(task.as_deref().map_or(&[], std::slice::from_ref))?;
    Ok(CheckList { task, checks })
}

/// The project's own checks are a fact about the tree that all tasks share. A brief's speak only for its task.
fn tasks_to_record_for(project: &Project, named: &NamedCheck, chosen: Option<&Task>) -> Vec<Task> {
    let mut tasks = if named.check.is_some() { project.checks().tasks_for(None) } else { Vec::new() };
    if let Some(chosen) = chosen
        && !tasks.iter().any(|task| task.id == chosen.id)
    {
        tasks.push(chosen.clone());
    }
    tasks
}

fn run_all(project: &Project, list: &CheckList, stop: &Receiver<()>, tell: &impl Fn(CheckNews)) {
    for named in &list.checks {
        tell(CheckNews::Began);
        let tasks = tasks_to_record_for(project, named, list.task.as_deref());
        let ended = run_one(project, named, &tasks, stop, tell);
        let goes_on = matches!(ended, Ok(Some(_)));
        tell(CheckNews::Ended(ended));
        if !goes_on {
            return;
        }
    }
}

/// The latest lines, and whether any has come since they were last taken.
#[derive(Default)]
struct Tail {
    lines: VecDeque<String>,
    has_grown: bool,
}

fn run_one(
    project: &Project,
    named: &NamedCheck,
    tasks: &[Task],
    stop: &Receiver<()>,
    tell: &impl Fn(CheckNews),
) -> Result<Option<Run>> {
    let checks = project.checks();
    checks.allow(&named.command)?;
    let started = checks.start();
    let (output, input) = io::pipe()?;
    let mut child = {
        let mut process = checks.process(named);
        process.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        huge_pages::allowed_for(|| process.spawn())
            .map_err(|error| Error::new(format!("cannot start a shell: {error}")))?
    };
    let tail = Arc::new(Mutex::new(Tail::default()));
    let reader = thread::spawn({
        let tail = Arc::clone(&tail);
        move || read_into(&tail, output)
    });
    let report = || {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::take(&mut tail.has_grown) {
            tell(CheckNews::Output(tail.lines.iter().cloned().collect()));
        }
    };
    let status = loop {
        if stop.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected) {
            end_with_its_children(&mut child);
            return Ok(None);
        }
        report();
        if let Some(status) = child.try_wait()? {
            break status;
        }
    };
    // A server that it left running may hold the pipe open for good.
    if !reader.is_finished() {
        thread::sleep(TICK);
    }
    report();
    Ok(Some(checks.finish(started, named, status.code(), tasks)?))
}

fn read_into(tail: &Mutex<Tail>, output: impl Read) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
    while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
        // A progress bar draws each state over the last.
        let last_state = bytes.trim_ascii_end().rsplit(|&byte| byte == b'\r').next().unwrap_or_default();
        let line = anstream::adapter::strip_str(&String::from_utf8_lossy(last_state)).to_string();
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.lines.push_back(line);
        if tail.lines.len() > KEPT_LINES {
            tail.lines.pop_front();
        }
        tail.has_grown = true;
        bytes.clear();
    }
}

#[cfg(unix)]
fn end_with_its_children(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
    /// What a check gets to clean up in, before it is killed.
    const GRACE_TICKS: usize = 10;
    let group = Pid::from_child(child);
    kill_process_group(group, Signal::TERM).ok();
    for _ in 0..GRACE_TICKS {
        child.try_wait().ok();
        if test_kill_process_group(group).is_err() {
            return;
        }
        thread::sleep(TICK);
    }
    kill_process_group(group, Signal::KILL).ok();
    child.wait().ok();
}

#[cfg(not(unix))]
fn end_with_its_children(child: &mut Child) {
    let mut taskkill = std::process::Command::new("taskkill");
    taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]).output().ok();
    child.wait().ok();
}
