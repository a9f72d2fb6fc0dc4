//! The bridge's process: one JSON object a line comes in, and one goes out for each, in order.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;

use serde_json::Value;

use crate::error::Result;
use crate::hosts::opencode::bridge::Bridge;
use crate::hosts::opencode::events;
use crate::project::Project;

const MAX_REQUEST_BYTES: u64 = 32 << 20;

/// Answers until the input ends. A request that fails gets an error, and the next one is served as usual.
///
/// `program` is this binary, which upkeep is started from.
pub fn serve(
    project: Project,
    program: Option<PathBuf>,
    mut input: impl BufRead,
    output: impl Write + Send,
) -> Result<()> {
    let output = Mutex::new(output);
    let say = |message: &Value| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        writeln!(output, "{message}")?;
        output.flush()
    };
    thread::scope(|scope| {
        let mut bridge = Bridge::new(&project, program);
        let mut announcer = None;
        while let Some(line) = read_line(&mut input)? {
            if line.trim_ascii().is_empty() {
                continue;
            }
            let reply = bridge.reply(&line);
            if let Some(subject) = bridge.take_subscription() {
                announcer.replace(events::announce(scope, subject, &project, &say));
            }
            say(&reply)?;
            bridge.prepare();
        }
        Ok(())
    })
}

/// Of a line that is too long, only the start is kept.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}
