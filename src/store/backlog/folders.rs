//! A task's folder, and the names of the files in it.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::activity::audit::PERSON;
use crate::model::fault::{Fault, FaultKind, conflicts, is_conflict_marker};
use crate::model::id;
use crate::model::plan::{Damage, Decision, Plan, Verdict, is_blank};
use crate::model::task::Task;
use crate::store::format::json_line;
use crate::store::fs::disk;
use crate::store::{ARCHIVED_TASKS, FOLDER, Store, TASKS};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(pub String);

impl Folder {
    /// The task's folder, or where it will be once something is written to it.
    pub fn of(task: &Task) -> Result<Self> {
        match &task.folder {
            Some(folder) => Ok(Self(folder.clone())),
            None if id::is_file_name(&task.id) => Ok(Self::live(&task.id)),
            None => Err(Error::new(format!("the id {} cannot name a folder", task.id))
                .hint("give the task an id of letters, digits and dashes")),
        }
    }

    pub fn live(name: &str) -> Self {
        Self(format!("{TASKS}/{name}"))
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }

    fn file(&self, ending: &str) -> String {
        format!("{}/{}{ending}", self.0, self.name())
    }

    pub fn brief(&self) -> String {
        self.file(".yaml")
    }

    pub fn plan(&self) -> String {
        self.file("-plan.md")
    }

    pub fn proposal(&self) -> String {
        self.file("-plan.proposed.md")
    }

    pub fn decisions(&self) -> String {
        self.file("-approvals.jsonl")
    }

    pub fn log(&self) -> String {
        self.file("-context.md")
    }

    /// As the `path` of a backlog entry has it.
    pub fn entry_path(&self) -> String {
        format!("{FOLDER}/{}/", self.0)
    }
}

impl Store {
    /// The names of the task folders in `parent`, leaving out templates and the archive.
    pub fn task_folders(&self, parent: &str) -> Vec<String> {
        let is_task = |name: &str| {
            id::is_file_name(name)
                && id::split(name).is_some_and(|(.., suffix)| !suffix.eq_ignore_ascii_case("-template"))
        };
        disk::list(&self.path(parent))
            .into_iter()
            .filter(|(name, is_folder)| *is_folder && is_task(name))
            .map(|(name, _)| name)
            .collect()
    }

    /// The live ones, then the archived.
    pub fn all_task_folders(&self) -> impl Iterator<Item = Folder> {
        let within = |parent| self.task_folders(parent).into_iter().map(move |name| Folder(format!("{parent}/{name}")));
        [TASKS, ARCHIVED_TASKS].into_iter().flat_map(within)
    }

    /// See [`disk::sweep`].
    pub fn sweep_task_folders(&self) {
        self.all_task_folders()
            .filter_map(|folder| self.source(&folder.0).ok())
            .for_each(|folder| disk::sweep(&folder));
    }

    pub fn files_in(&self, folder: &Folder) -> Vec<String> {
        disk::list(&self.path(&folder.0)).into_iter().map(|(name, _)| format!("{}/{name}", folder.0)).collect()
    }

    /// A decision log that cannot be read is a fault and no error, so that the plan still shows and still holds.
    pub fn read_plan(&self, folder: &Folder, faults: &mut Vec<Fault>) -> Result<Plan> {
        let file = folder.decisions();
        let log = match self.read(&file) {
            Ok(Some(bytes)) => Log::read(&file, &bytes),
            Ok(None) => Log::default(),
            Err(error) => Log::unreadable(Fault::from_error(&file, error)),
        };
        faults.extend(log.faults);
        // A proposal means something only beside an approval, and most tasks have none to look for.
        let proposal = if log.decisions.is_empty() { None } else { self.read(&folder.proposal())? };
        let proposal = proposal.filter(|text| !is_blank(text));
        Ok(Plan { text: self.read_or_empty(&folder.plan())?, proposal, decisions: log.decisions, damage: log.damage })
    }
}

pub fn read_decisions(file: &str, bytes: &[u8], faults: &mut Vec<Fault>) -> Vec<Decision> {
    let log = Log::read(file, bytes);
    faults.extend(log.faults);
    log.decisions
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
            let cause = match read_record(line.bytes) {
                Ok(record) if record.decision == Verdict::Unknown => {
                    log.decisions.push(record);
                    "its decision is not one that this version knows".to_owned()
                }
                Ok(record) => {
                    log.decisions.push(record);
                    continue;
                }
                Err(cause) => cause,
            };
            log.note_damage(fault(number, &cause).hint(MEND_LOG));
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
