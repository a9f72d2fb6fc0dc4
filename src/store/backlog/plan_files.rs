//! Reading a task's plan, the amendment that is proposed to it, and its decision log.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::Result;
use crate::model::activity::audit::PERSON;
use crate::model::fault::{Fault, FaultKind, conflicts, is_conflict_marker};
use crate::model::plan::{Damage, Decision, Plan, Verdict, is_blank};
use crate::store::Store;
use crate::store::backlog::folders::Folder;
use crate::store::format::json_line;

/// A decision log that cannot be read is a fault and no error, so that the plan still shows and still holds.
pub fn read_plan_noting(store: &Store, folder: &Folder, faults: &mut Vec<Fault>) -> Result<Plan> {
    let file = folder.decisions();
    let log = match store.read(&file) {
        Ok(Some(bytes)) => Log::read(&file, &bytes),
        Ok(None) => Log::default(),
        Err(error) => Log::unreadable(Fault::from_error(&file, error)),
    };
    faults.extend(log.faults);
    // A proposal means something only beside an approval, and most tasks have none to look for.
    let proposal = if log.decisions.is_empty() { None } else { store.read(folder.proposal())? };
    let proposal = proposal.filter(|text| !is_blank(text));
    Ok(Plan { text: store.read_or_empty(folder.plan())?, proposal, decisions: log.decisions, damage: log.damage })
}

pub fn read_plan(store: &Store, folder: &Folder) -> Result<Plan> {
    read_plan_noting(store, folder, &mut Vec::new())
}

/// Those that can be read.
pub(in crate::store) fn read_decisions(file: &str, bytes: &[u8]) -> Vec<Decision> {
    Log::read(file, bytes).decisions
}

const MEND_LOG: &str = "restore it from git or correct it; approving the plan or sending it back also ends its hold";

/// What a decision log's file holds.
#[derive(Default)]
struct Log {
    decisions: Vec<Decision>,
    damage: Option<Damage>,
    faults: Vec<Fault>,
}

impl Log {
    fn unreadable(fault: Fault) -> Self {
        let mut log = Self::default();
        log.note_damage(fault);
        log
    }

    fn note_damage(&mut self, fault: Fault) {
        if self.faults.last() != Some(&fault) {
            self.faults.push(fault.clone());
        }
        self.damage = Some(Damage { fault, position: self.decisions.len() });
    }

    fn read(file: &str, bytes: &[u8]) -> Self {
        let fault = |line, cause: &str| Fault::new(FaultKind::Unreadable, file, line, cause);
        if let Err(cause) = json_line::check_count(bytes) {
            return Self::unreadable(fault(None, &cause));
        }
        // The file is made with its first record, and only grows.
        if is_blank(bytes) {
            return Self::unreadable(fault(None, "the decision log has been emptied").hint(MEND_LOG));
        }
        let mut log = Self::default();
        let conflicts = conflicts(file, bytes);
        for line in json_line::lines(bytes) {
            let number = Some(line.number);
            if is_conflict_marker(line.bytes) {
                if let Some(conflict) = conflicts.iter().rfind(|conflict| conflict.line <= number) {
                    log.note_damage(conflict.clone());
                }
                continue;
            }
            match read_record(line.bytes) {
                Ok(record) => {
                    let is_unknown = record.decision == Verdict::Unknown;
                    log.decisions.push(record);
                    if is_unknown {
                        let cause = "its decision is not one that this version knows";
                        log.note_damage(fault(number, cause).hint(MEND_LOG));
                    }
                }
                Err(cause) => log.note_damage(fault(number, &cause).hint(MEND_LOG)),
            }
        }
        log
    }
}

/// Case does not matter, in the keys or in the words that Meridian compares.
fn read_record(line: &[u8]) -> Result<Decision, String> {
    let fields = json_line::parse_any_length(line).map_err(|cause| {
        let is_cut = serde_json::from_slice::<IgnoredAny>(line.trim_ascii_end()).is_err_and(|error| error.is_eof());
        if is_cut { "the decision record is cut short".to_owned() } else { cause }
    })?;
    let fields = fields.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
    let mut record: Decision =
        serde_json::from_value(Value::Object(fields)).map_err(|error| format!("not a decision record: {error}"))?;
    record.sha256.make_ascii_lowercase();
    record.via.make_ascii_lowercase();
    if record.by.eq_ignore_ascii_case(PERSON) {
        record.by = PERSON.to_owned();
    }
    Ok(record)
}
