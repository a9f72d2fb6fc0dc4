//! When to ask whether an idle session has something to wake for.

use std::time::{Duration, Instant};

use crate::agent;
use crate::error::Result;
use crate::hosts::hooks::run::{LockedRun, RunRecord, Turn};
use crate::project::Project;

/// Between two looks at the files.
pub const PAUSE: Duration = Duration::from_millis(200);
/// A host that runs one prompt and exits has gone by then, and must not be handed a task on its way out.
const SETTLING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Alarm {
    /// The turn that was seen to have ended, and when.
    idle: Option<(Option<String>, Instant)>,
    /// Of the files, when the session last asked.
    asked_at: Option<u64>,
}

impl Alarm {
    /// Once after a turn that ended well, and then after each change by a person.
    pub fn is_due(&mut self, project: &Project, record: &RunRecord) -> bool {
        if !is_idle(record) {
            self.idle = None;
            return false;
        }
        let stamp = Some(agent::waking_stamp(project));
        match &self.idle {
            Some((turn, since)) if *turn == record.turn_id => {
                since.elapsed() >= SETTLING && std::mem::replace(&mut self.asked_at, stamp) != stamp
            }
            Some(_) | None => {
                self.idle = Some((record.turn_id.clone(), Instant::now()));
                self.asked_at = if let Turn::CutShort(then) = record.turn { Some(then) } else { None };
                false
            }
        }
    }

    /// Gives the text to start a turn with.
    pub fn ring(run: &mut LockedRun<'_>) -> Result<Option<String>> {
        if !is_idle(&run.record) {
            return Ok(None);
        }
        let news = run.in_root(agent::wake)?;
        let texts: Vec<String> = run.record.owed.take().into_iter().chain(news).collect();
        if texts.is_empty() {
            return Ok(None);
        }
        run.record.turn = Turn::Running;
        run.record.turn_id = None;
        run.record.is_woken = true;
        Ok(Some(texts.join("\n\n")))
    }
}

fn is_idle(record: &RunRecord) -> bool {
    matches!(record.turn, Turn::Ended | Turn::CutShort(_))
}
