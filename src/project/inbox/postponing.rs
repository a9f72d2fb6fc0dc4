//! Putting an inbox item off for a day, and bringing it back.

use chrono::TimeDelta;

use crate::error::Result;
use crate::project::report::OperationReport;
use crate::store::local::files::StateFile;
use crate::store::local::later;
use crate::store::transaction::Transaction;

const LATER_BY: TimeDelta = TimeDelta::hours(24);

pub fn put_off(tx: &mut Transaction<'_>, key: &str, name: &str) -> Result<OperationReport> {
    let mut later = later::read(tx.store, tx.now);
    later.insert(key.to_owned(), tx.now + LATER_BY);
    tx.write_state(StateFile::Later, &later)?;
    Ok(OperationReport::general(format!("Put {name} off for a day")))
}

pub fn bring_back(tx: &mut Transaction<'_>, key: &str, name: &str) -> Result<OperationReport> {
    let mut later = later::read(tx.store, tx.now);
    later.remove(key);
    tx.write_state(StateFile::Later, &later)?;
    Ok(OperationReport::general(format!("Brought {name} back")))
}
