//! Merging a plan's decision log. An approval does not outweigh an objection that its author had not seen.

use std::collections::HashSet;

use crate::merge::json::merge_records;
use crate::merge::three::{Side, Three};
use crate::model::plan::{Decision, Plan, Verdict, fingerprint};
use crate::model::text::decode;
use crate::store::fs::disk;

const DISPUTED: &str = "One side of a merge approved this plan, and the other had sent it back or unfrozen it.";
const UNATTRIBUTED: &str = "Two tasks shared this folder, so the plan and its approval may be the other task's.";
const BY_MERGE: &str = "merge";
const ID_DIGITS: usize = 12;

fn read(log: &str) -> Plan {
    Plan { decisions: log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(), ..Plan::default() }
}

/// Every record of both. Where they disagree on an approval, one more submits the plan again, for a person to decide.
pub fn merge(logs: Three<&str>) -> String {
    let mut merged = merge_records(logs);
    let plans = logs.map(read);
    for side in Side::BOTH {
        let approver = plans.as_ref().side(side);
        let objector = plans.as_ref().side(side.other());
        let approval = last_word(approver, [&plans.base, objector]);
        let objection = last_word(objector, [&plans.base, approver]);
        if let (Some(approval), Some(objection)) = (approval, objection)
            && approval.decision == Verdict::Approved
            && objection.decision != Verdict::Approved
        {
            merged.push_str(&resubmission(&merged, approval, &objection.id, DISPUTED));
            merged.push('\n');
        }
    }
    merged
}

/// The merged log, ending in the records that the rebased branch's log lacks.
///
/// Without the driver, git would add a rebase's next decision after its author's last, and not stop for a repair.
pub(super) fn with_unseen_last(merged: &[u8], rebased: &[u8]) -> Vec<u8> {
    let seen: HashSet<&[u8]> = rebased.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
    let mut lines: Vec<&[u8]> = merged.split_inclusive(|&byte| byte == b'\n').collect();
    if merged.ends_with(b"\n") {
        lines.sort_by_key(|line| !seen.contains(line.trim_ascii()));
    }
    lines.concat()
}

/// The log of a folder that two tasks shared, with the plan submitted again. Nothing if no approval stands in it.
pub(super) fn without_approval(log: &[u8]) -> Option<Vec<u8>> {
    let text = decode(log);
    let plan = read(&text);
    let approval = plan.in_force().filter(|record| record.decision == Verdict::Approved)?;
    let record = resubmission(&text, approval, "", UNATTRIBUTED);
    let newline = disk::newline(log);
    let opening = if log.ends_with(b"\n") { "" } else { newline };
    Some([log, format!("{opening}{record}{newline}").as_bytes()].concat())
}

/// The new record is the same in whichever clone makes it, so that two such merges agree.
fn resubmission(log: &str, approval: &Decision, objection_id: &str, note: &str) -> String {
    let latest = read(log).decisions.into_iter().map(|record| record.timestamp).max();
    let record = Decision {
        id: fingerprint(format!("{} {objection_id}", approval.id).as_bytes())[..ID_DIGITS].to_owned(),
        timestamp: latest.unwrap_or_default(),
        by: BY_MERGE.to_owned(),
        via: "git".to_owned(),
        ..Decision::new(Verdict::Submitted, &approval.bytes(), Some(note.to_owned()))
    };
    serde_json::to_string(&record).unwrap_or_default()
}

/// The latest approval or objection on one side that the others do not have.
///
/// Records that they do have may follow it: a rebase puts them there, although their author never saw this one.
fn last_word<'a>(plan: &'a Plan, others: [&Plan; 2]) -> Option<&'a Decision> {
    let known: HashSet<(&str, &str)> = others
        .iter()
        .flat_map(|other| &other.decisions)
        .map(|record| (record.id.as_str(), record.timestamp.as_str()))
        .collect();
    let mut is_resubmitted = false;
    for record in plan.standing() {
        if known.contains(&(record.id.as_str(), record.timestamp.as_str())) {
            continue;
        }
        match record.decision {
            Verdict::Submitted if record.by == BY_MERGE => is_resubmitted = true,
            // An approval that an earlier merge has set aside answers no objection.
            Verdict::Approved if is_resubmitted => {}
            Verdict::Approved | Verdict::ChangesRequested | Verdict::Unfrozen | Verdict::AmendmentRejected => {
                return Some(record);
            }
            Verdict::Submitted
            | Verdict::Reverted
            | Verdict::Confirmed
            | Verdict::Replaced
            | Verdict::Undone
            | Verdict::Unknown => {}
        }
    }
    None
}
