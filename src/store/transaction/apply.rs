//! Making one change, after checking that what it expects is still there.

use crate::error::{Error, ErrorKind, Result};
use crate::model::plan::{Decision, Plan, Verdict};
use crate::model::task::log;
use crate::model::{plan, time};
use crate::store::backlog::plan_files::read_decisions;
use crate::store::format::blob::Blob;
use crate::store::fs::disk;
use crate::store::random_id::random_id;
use crate::store::transaction::change::{Change, List, same_lines};
use crate::store::transaction::{Move, Transaction, change, code};

fn blocked(cause: String) -> Error {
    Error::new(cause).kind(ErrorKind::StepBlocked)
}

fn changed(name: &str) -> Error {
    blocked(format!("{} has changed since", name.rsplit('/').next().unwrap_or(name)))
}

impl Transaction<'_> {
    pub fn apply(&mut self, change: Change) -> Result<()> {
        let made = match change {
            Change::Insert { list, entry } => {
                if self.ledger(list)?.positions(&entry.id).next().is_some() {
                    return Err(blocked(format!("{} is in {} already", entry.id, list.file())));
                }
                self.prepare_for_entry(list)?;
                self.open(list)?.ledger.insert(&entry);
                self.touch(list.file());
                Change::Insert { list, entry }
            }
            Change::Remove { list, entry } => {
                let position = self.unchanged_entry(list, &entry.id, &entry.text)?;
                self.touch(list.file());
                Change::Remove { list, entry: self.open(list)?.ledger.remove(position, &entry) }
            }
            Change::Replace { list, id, before, after } => {
                let position = self.unchanged_entry(list, &id, &before)?;
                let ledger = &mut self.open(list)?.ledger;
                let (before, after) = match ledger.entry(position) {
                    current if *current == *before => (before, after),
                    current => (current.to_vec().into(), change::with_newline(&after, disk::newline(current)).into()),
                };
                ledger.replace(position, after.to_vec());
                self.touch(list.file());
                Change::Replace { list, id, before, after }
            }
            Change::Head { list, before, after } => {
                let open = self.open(list)?;
                // With other entries in the list by now, its head has to stay as it is.
                if !open.ledger.is_empty() || open.ledger.head != before.as_deref().unwrap_or_default() {
                    return Ok(());
                }
                open.ledger.head = after.as_deref().unwrap_or_default().to_vec();
                open.exists = after.is_some();
                self.touch(list.file());
                Change::Head { list, before, after }
            }
            Change::File { file, before, after, merge } => self.replace_file(file, before, after, merge)?,
            Change::Append { file, text } => {
                let staged = self.staged(&file)?;
                let mut content = Vec::from(staged.content.take().unwrap_or_default());
                content.extend_from_slice(&text);
                staged.content = Some(content.into());
                self.touch(&file);
                Change::Append { file, text }
            }
            Change::Retract { file, text } => {
                let content = self.staged(&file)?.content.as_mut().ok_or_else(|| changed(&file))?;
                let last_copy = content.windows(text.len().max(1)).rposition(|window| *window == *text);
                let start = last_copy.ok_or_else(|| changed(&file))?;
                *content = [&content[..start], &content[start + text.len()..]].concat().into();
                self.touch(&file);
                Change::Retract { file, text }
            }
            Change::Move { from, to } => {
                if !self.store.exists(&from) || self.store.exists(&to) {
                    return Err(
                        blocked(format!("{from} cannot move to {to}")).hint("one is gone or the other is taken")
                    );
                }
                self.store.links.check_movable(&from, &to)?;
                self.moves.push(Move { from: from.clone(), to: to.clone() });
                Change::Move { from, to }
            }
            Change::Decide { file, record, follows } => {
                self.expect_last_decision(&file, follows.as_deref())?;
                Change::Decide { record: self.log_decision(&file, record), file, follows }
            }
            Change::Undecide { file, record, follows } => {
                let undoes = self.expect_last_decision(&file, Some(&record.id))?;
                let undone =
                    Decision { undoes, sha256: record.sha256.clone(), ..Decision::new(Verdict::Undone, &[], None) };
                self.log_decision(&file, undone);
                Change::Undecide { file, record, follows }
            }
            Change::PlanIs { file, sha256 } => {
                if plan::fingerprint(&self.read(&file)?.unwrap_or_default()) != sha256 {
                    return Err(changed(&file));
                }
                Change::PlanIs { file, sha256 }
            }
            Change::Code { task, path, before, after } => {
                if code::read(self.store, &path)? != before {
                    return Err(changed(&path));
                }
                Change::Code { task, path, before, after }
            }
            Change::Queue { before, after } => {
                let queue = &mut self.roster()?.queue;
                let after = queue.with_change(&before, &after).ok_or_else(|| changed("the queue"))?;
                Change::Queue { before: std::mem::replace(queue, after.clone()), after }
            }
        };
        self.are_tasks_current.set(false);
        self.changes.push(made);
        Ok(())
    }

    fn unchanged_entry(&mut self, list: List, id: &str, text: &[u8]) -> Result<usize> {
        let ledger = self.ledger(list)?;
        match ledger.positions(id).collect::<Vec<_>>()[..] {
            [] => Err(blocked(format!("{id} is no longer in {}", list.file()))),
            [position] if same_lines(ledger.entry(position), text) => Ok(position),
            [_] => Err(changed(id)),
            _ => Err(blocked(format!("two entries now have the id {id}"))),
        }
    }

    fn replace_file(&mut self, file: String, before: Option<Blob>, after: Option<Blob>, merge: bool) -> Result<Change> {
        if self.lists.keys().any(|list| list.file() == file) {
            self.stage_lists()?;
        }
        let current = self.read(&file)?;
        let content = match (before.as_deref(), after.as_deref(), current.as_deref()) {
            (before, after, current) if before == current => after.map(<[u8]>::to_vec),
            // Meridian's own lines about a task are no reason to keep its log.
            (Some(before), None, Some(current)) if current.strip_prefix(before).is_some_and(log::is_only_activity) => {
                None
            }
            (Some(before), Some(after), Some(current)) if merge => {
                Some(change::replay(before, after, current).ok_or_else(|| changed(&file))?)
            }
            _ => return Err(changed(&file)),
        };
        self.staged(&file)?.content = content.clone().map(Into::into);
        self.touch(&file);
        Ok(Change::File { file, before: current.map(Into::into), after: content.map(Into::into), merge })
    }

    /// The id of the last standing decision. It is compared by what was decided, because redo gives it a new id.
    fn expect_last_decision(&mut self, file: &str, expected: Option<&str>) -> Result<Option<String>> {
        let decisions = read_decisions(file, &self.store.read_or_empty(file)?);
        let plan = Plan { decisions, ..Plan::default() };
        let gist = |record: &Decision| (record.decision, record.sha256.clone(), record.by.clone());
        let expected = expected.and_then(|id| plan.decisions.iter().rfind(|record| record.id == id));
        let last = plan.standing().next();
        if last.map(gist) == expected.map(gist) {
            return Ok(last.map(|record| record.id.clone()));
        }
        match last {
            Some(last) => Err(blocked(format!("the plan was {} by {} since", last.decision.label(), last.by))),
            None => Err(changed(file)),
        }
    }

    /// Only what [`Change::Decide`] adds can be undone.
    pub fn log_decision(&mut self, file: &str, record: Decision) -> Decision {
        let record = Decision {
            id: random_id(),
            timestamp: time::stamp(self.now),
            by: self.actor.name().to_owned(),
            via: self.actor.via.name(),
            ..record
        };
        self.record(file, serde_json::to_string(&record).unwrap_or_default());
        record
    }
}
