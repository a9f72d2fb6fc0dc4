//! Merging a plan's decision log. An approval does not outweigh an objection that its author had not seen.

use std::collections::HashSet;

use super::{Side, Three, json::merge_records};
use crate::model::plan::{Decision, Plan, Verdict, fingerprint};

const NOTE: &str = "One side of a merge approved this plan, and the other had sent it back or unfrozen it.";
const ID_DIGITS: usize = 12;

fn read(log: &str) -> Plan {
    Plan { decisions: log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(), ..Plan::default() }
}

/// Every record of both. Where they disagree on an approval, one more submits the plan again, for a person to decide.
pub fn merge(logs: Three<&str>) -> String {
    let mut merged = merge_records(logs);
    let plans = logs.map(read);
    for side in Side::BOTH {
        let (approver, objector) = (plans.as_ref().side(side), plans.as_ref().side(side.other()));
        let approval = last_word(approver, [&plans.base, objector]);
        let objection = last_word(objector, [&plans.base, approver]);
        if let (Some(approval), Some(objection)) = (approval, objection)
            && approval.decision == Verdict::Approved
            && objection.decision != Verdict::Approved
        {
            let latest = read(&merged).decisions.into_iter().map(|record| record.timestamp).max();
            // It is the same in whichever clone merges, so that two such merges agree.
            let record = Decision {
                id: fingerprint(format!("{} {}", approval.id, objection.id).as_bytes())[..ID_DIGITS].to_owned(),
                timestamp: latest.unwrap_or_default(),
                by: "merge".to_owned(),
                via: "git".to_owned(),
                ..Decision::new(Verdict::Submitted, &approval.bytes(), Some(NOTE.to_owned()))
            };
            merged.push_str(&serde_json::to_string(&record).unwrap_or_default());
            merged.push('\n');
        }
    }
    merged
}

/// The latest approval or objection that stands on one side, and that the others do not have.
fn last_word<'a>(plan: &'a Plan, others: [&Plan; 2]) -> Option<&'a Decision> {
    let known: HashSet<(&str, &str)> = others
        .iter()
        .flat_map(|other| &other.decisions)
        .map(|record| (record.id.as_str(), record.timestamp.as_str()))
        .collect();
    let is_a_say = |record: &&Decision| {
        matches!(
            record.decision,
            Verdict::Approved | Verdict::ChangesRequested | Verdict::Unfrozen | Verdict::AmendmentRejected
        )
    };
    plan.standing().find(is_a_say).filter(|record| !known.contains(&(record.id.as_str(), record.timestamp.as_str())))
}
