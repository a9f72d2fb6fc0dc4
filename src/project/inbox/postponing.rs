//! Putting an inbox item off for a day, and bringing it back.

use chrono::TimeDelta;

use crate::error::Result;
use crate::project::report::OperationReport;
use crate::store::local::files::StateFile;
use crate::store::local::later::Later;
use crate::store::transaction::Transaction;

const LATER_BY: TimeDelta = TimeDelta::hours(24);

fn still_later(tx: &mut Transaction<'_>) -> Result<Later> {
    let mut later: Later = tx.read_state(StateFile::Later)?;
    later.retain(|_, until| *until > tx.now);
    Ok(later)
}

pub fn put_off(tx: &mut Transaction<'_>, key: &str, name: &str) -> Result<OperationReport> {
    let mut later = still_later(tx)?;
    later.insert(key.to_owned(), tx.now + LATER_BY);
    tx.write_state(StateFile::Later, &later)?;
    Ok(OperationReport::general(format!("Put {name} off for a day")))
}

pub fn bring_back(tx: &mut Transaction<'_>, key: &str, name: &str) -> Result<OperationReport> {
    let mut later = still_later(tx)?;
    later.remove(key);
    tx.write_state(StateFile::Later, &later)?;
    Ok(OperationReport::general(format!("Brought {name} back")))
}
