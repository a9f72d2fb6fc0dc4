//! Reading a task's review log. A line that cannot be read is a fault, and hides no other.

use serde_json::Value;

use crate::model::fault::{Fault, FaultKind, conflicts, is_conflict_marker};
use crate::model::plan::is_blank;
use crate::model::review::log::{Record, ReviewLog};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::format::json_line;

pub fn read(store: &Store, folder: &Folder) -> ReviewLog {
    read_noting(store, folder, &mut Vec::new())
}

pub fn read_noting(store: &Store, folder: &Folder, faults: &mut Vec<Fault>) -> ReviewLog {
    let file = folder.reviews();
    let bytes = match store.read(&file) {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return ReviewLog::default(),
        Err(error) => {
            faults.push(Fault::from_error(&file, error));
            return ReviewLog::default();
        }
    };
    // The file is made with its first record.
    if is_blank(&bytes) {
        let fault = Fault::new(FaultKind::Unreadable, &file, None, "the review log has been emptied");
        faults.push(fault.hint("restore it from git, or remove the file"));
    }
    if let Err(cause) = json_line::check_count(&bytes) {
        faults.push(Fault::new(FaultKind::Unreadable, &file, None, cause));
        return ReviewLog::default();
    }
    faults.extend(conflicts(&file, &bytes));
    let mut records = Vec::new();
    for line in json_line::lines(&bytes).filter(|line| !is_conflict_marker(line.bytes)) {
        match read_record(line.bytes) {
            Ok(record) => records.push(record),
            Err(cause) => {
                let fault = Fault::new(FaultKind::Unreadable, &file, Some(line.number), cause);
                faults.push(fault.hint("restore it from git, or correct or remove the line"));
            }
        }
    }
    ReviewLog(records)
}

fn read_record(line: &[u8]) -> Result<Record, String> {
    let fields = json_line::parse_any_length(line)?;
    serde_json::from_value(Value::Object(fields)).map_err(|error| format!("not a review record: {error}"))
}
