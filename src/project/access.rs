//! The small types through which the layers above reach a project's files.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::error::Result;
use crate::model::activity::audit::{Actor, AuditLine};
use crate::model::activity::metric::MetricEvent;
use crate::model::activity::presence::SentTask;
use crate::model::fault::Fault;
use crate::model::fields::Fields;
use crate::model::id::TaskId;
use crate::model::plan::Plan;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::code::Commit;
use crate::model::task::evidence::EvidenceLog;
use crate::model::time::Time;
use crate::project::snapshot::parts;
use crate::project::{
    AuditLines, Bookmark, Cursor, Folder, HostSnapshot, Installed, MANUAL, Part, Project, SignOfLife, Undo, Unread,
    Watcher, yaml,
};
use crate::store::activity::audit_log::AUDIT_ARCHIVE;
use crate::store::fs::disk;
use crate::store::setup::install;
use crate::store::{AUDIT, BACKLOG, CONFIG, MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, METRICS, STATE, Store};

pub trait HostSetup: std::fmt::Debug + Sync {}
pub type Hosts = &'static [&'static dyn HostSetup];

#[derive(Clone, Copy, Debug, Default)]
pub struct InitOptions<'a> {
    pub project_type: Option<&'a str>,
    pub tdd: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionFile {
    State,
    Block,
}
impl SessionFile {
    fn name(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Block => "block",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sessions<'a>(&'a Store);
impl Sessions<'_> {
    pub fn read<T: DeserializeOwned>(self, session: &str, file: SessionFile) -> Option<T> {
        self.0.read_session(session, file.name())
    }
    pub fn write(self, session: &str, file: SessionFile, value: &impl Serialize) -> Result<()> {
        self.0.write_session(session, file.name(), value)
    }
    pub fn forget(self, session: &str, file: SessionFile) -> Result<()> {
        self.0.forget_session(session, file.name())
    }
    pub fn written_since<T: DeserializeOwned>(self, file: SessionFile, time: SystemTime) -> Vec<T> {
        self.0.sessions_since(file.name(), time)
    }
    pub fn expire(self) -> Result<()> {
        self.0.expire_sessions()
    }
}

#[derive(Clone, Copy)]
pub struct ReviewFlag<'a>(&'a Store);
impl ReviewFlag<'_> {
    pub fn lists(self, session: &str) -> bool {
        self.0.sessions_awaiting_review().iter().any(|listed| listed == session)
    }
    pub fn add(self, session: &str) -> Result<()> {
        self.0.flag_review(session, true)
    }
    pub fn remove(self, session: &str) -> Result<()> {
        self.0.flag_review(session, false)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveBridge {
    pub name: String,
    pub since: SystemTime,
}
#[derive(Clone, Copy)]
pub struct Bridges<'a>(&'a Store);
impl Bridges<'_> {
    pub fn give_sign_of_life(self, bridge: &str) -> Result<SignOfLife> {
        self.0.give_sign_of_life(bridge)
    }
    pub fn live(self) -> Vec<LiveBridge> {
        self.0.live_bridges().into_iter().map(|(name, since)| LiveBridge { name, since }).collect()
    }
}

#[derive(Clone, Copy)]
pub struct TaskRecords<'a>(&'a Store);
impl TaskRecords<'_> {
    pub fn evidence(self, task: &Task) -> EvidenceLog {
        self.0.evidence_log(task)
    }
    pub fn update_evidence(self, task: &Task, update: impl Fn(&mut EvidenceLog)) -> Result<()> {
        self.0.update_evidence_log(task, update)
    }
    pub fn belong_to_another(self, task: &Task) -> bool {
        self.0.has_records_of_another(task)
    }
    pub fn claim(self, task: &Task) -> Result<()> {
        let _lock = self.0.lock()?;
        self.0.claim_records(task)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renumbering {
    pub old: String,
    pub new: String,
}

#[derive(Clone, Copy)]
pub struct Authorship<'a>(&'a Store);
impl Authorship<'_> {
    pub fn notice_outside_changes(self) -> Result<()> {
        self.0.notice_changes(false)?;
        Ok(())
    }
    pub fn notice_agents_changes(self) -> Result<bool> {
        self.0.notice_changes(true)
    }
    pub fn notice_persons_change(self) -> Result<()> {
        self.0.notice_persons_change()
    }
    pub fn has_unnoticed_changes(self) -> bool {
        self.0.has_unnoticed_changes()
    }
}

#[derive(Clone, Copy)]
pub struct Journal<'a>(&'a Store);
impl Journal<'_> {
    pub fn length(self) -> u64 {
        self.0.journal_length()
    }
    pub fn has_person_settled(self, task: &TaskId, length: u64) -> bool {
        self.0.has_person_settled(task, length)
    }
    pub fn was_finished(self, task: &TaskId) -> bool {
        self.0.was_finished(task)
    }
}

#[derive(Clone, Copy)]
pub struct SentTasks<'a>(&'a Store);
impl SentTasks<'_> {
    pub fn all(self) -> Vec<SentTask> {
        self.0.sent_tasks()
    }
    pub fn take(self, choose: impl Fn(&[SentTask]) -> Option<usize>) -> Result<Option<SentTask>> {
        if choose(&self.all()).is_none() {
            return Ok(None);
        }
        let _lock = self.0.lock()?;
        let mut sent = self.all();
        let Some(position) = choose(&sent) else { return Ok(None) };
        let taken = sent.remove(position);
        self.0.keep_sent_tasks(&sent)?;
        Ok(Some(taken))
    }
}

#[derive(Clone, Copy)]
pub struct Marks<'a>(&'a Store);
impl Marks<'_> {
    pub fn unread(self) -> Unread {
        self.0.unread()
    }
    pub fn last_look(self) -> Option<Time> {
        self.0.last_look()
    }
    pub fn keep_last_look(self, time: Time) -> Result<()> {
        self.0.keep_last_look(time)
    }
}

#[derive(Default)]
pub struct UndoWatch(Option<Watcher>);
#[derive(Clone, Copy)]
pub struct HostUndos<'a>(&'a Project);
impl HostUndos<'_> {
    pub fn is_open(self, session: &str) -> bool {
        self.0.store.open_undo(session).is_some()
    }
    pub fn close(self, session: &str) -> Result<()> {
        self.0.store.close_undo(session)
    }
    pub fn has_snapshot(self, snapshot: &HostSnapshot) -> bool {
        snapshot.exists(&self.0.store)
    }
    pub fn follow_undo(self, session: &str, undo: &Undo, works_for_it: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        self.0.follow_undo(session, undo, works_for_it)
    }
    pub fn follow_redo(self, session: &str, works_for_it: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        self.0.follow_redo(session, works_for_it)
    }
    pub fn journal_edit(
        self,
        file: &str,
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
        task: Option<TaskId>,
    ) -> Result<()> {
        self.0.journal_edit(file, before, after, task)
    }
    pub fn keep_watch(self, watch: &mut UndoWatch) -> Result<()> {
        let store = &self.0.store;
        store.expire_open_undos(self.0.now())?;
        if !store.has_open_undos() {
            watch.0 = None;
            return Ok(());
        }
        if watch.0.is_none() {
            let watched = store.clone();
            watch.0 = Some(Watcher::start(store, move |stale| {
                if stale.tasks || stale.memories {
                    watched.keep_outside_versions().ok();
                }
            })?);
        }
        store.keep_outside_versions()
    }
}

#[derive(Clone, Copy)]
pub struct Git<'a>(&'a Store);
impl Git<'_> {
    pub fn branch(self) -> Option<String> {
        self.0.branch()
    }
}
#[derive(Clone, Copy)]
pub struct Commits<'a>(&'a Store);
impl Commits<'_> {
    pub fn bookmark(self) -> Option<Bookmark> {
        self.0.bookmark()
    }
    pub fn since(self, bookmark: &Bookmark) -> Vec<Commit> {
        self.0.commits_since(bookmark)
    }
    pub fn touches(self, hash: &str, folder: &str) -> bool {
        self.0.commit_touches(hash, folder)
    }
    pub fn page(self, hash: &str) -> Result<()> {
        self.0.page_commit(hash)
    }
}

#[derive(Clone, Copy)]
pub struct Files<'a>(&'a Store);
impl Files<'_> {
    pub fn read(self, file: &str) -> Result<Option<Vec<u8>>> {
        self.0.read(file)
    }
    pub fn path(self, file: &str) -> PathBuf {
        self.0.path(file)
    }
    pub fn overwrite(self, file: &str, content: &[u8]) -> Result<()> {
        disk::replace_quickly(&self.0.path(file), content)
    }
    pub fn path_in_project(self, path: &Path) -> Option<String> {
        self.0.path_in_project(path)
    }
    pub fn is_in_other_worktree(self, path: &Path) -> bool {
        self.0.is_in_other_worktree(path)
    }
    pub fn count_lines(self, path: &str) -> Option<u64> {
        self.0.count_lines(path)
    }
    pub fn plan(self, folder: &Folder) -> Result<Plan> {
        self.0.read_plan(folder, &mut Vec::new())
    }
    pub fn brief(self, task: &Task) -> Option<Fields> {
        yaml::read_fields(&self.0.read_or_empty(&Folder::of(task).ok()?.brief()).ok()?).ok()
    }
    pub fn is_from_template(self, task: &Task, content: &[u8]) -> bool {
        let files = Folder::of(task).and_then(|folder| self.0.new_task_files(&folder, &task.as_new()));
        files.unwrap_or_default().iter().any(|(_, template)| template == content)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Backlog,
    Memories,
    Settings,
    ActivityLog,
    Guide,
    DecisionLog,
    State,
    Other,
}
impl FileRole {
    pub fn of(file: &str) -> Self {
        match file.to_lowercase().as_str() {
            BACKLOG => Self::Backlog,
            MEMORY | MEMORY_ARCHIVE | MEMORY_PENDING => Self::Memories,
            CONFIG => Self::Settings,
            log if [AUDIT, METRICS].contains(&log) || log.starts_with(AUDIT_ARCHIVE) => Self::ActivityLog,
            guide if guide == MANUAL || guide.starts_with("code_guide") => Self::Guide,
            log if log.ends_with("-approvals.jsonl") => Self::DecisionLog,
            state if state.split('/').next() == Some(STATE) => Self::State,
            _ => Self::Other,
        }
    }
}

pub struct Guide {
    pub file: String,
    pub content: Vec<u8>,
}
#[derive(Clone, Copy)]
pub struct Guides<'a>(&'a Store);
impl Guides<'_> {
    pub fn read_all(self, settings: &Settings) -> Vec<Guide> {
        let mut guides = Vec::new();
        for file in install::guide_files(settings) {
            match self.0.read_guide(&file) {
                Ok(Some(content)) => guides.push(Guide { file, content }),
                _ if file == MANUAL => guides.push(Guide { file, content: built_in_manual().to_vec() }),
                _ => {}
            }
        }
        guides
    }
    pub fn relevant_docs(self) -> Vec<String> {
        self.0.relevant_docs().files
    }
}
pub fn built_in_manual() -> &'static [u8] {
    install::built_in(MANUAL)
}
pub fn is_about_git(fault: &Fault) -> bool {
    fault.file.ends_with(crate::store::git::driver::ATTRIBUTES)
}

#[derive(Clone, Copy)]
pub struct AuditLog<'a>(&'a Store);
impl AuditLog<'_> {
    pub fn add(self, line: &AuditLine) -> Result<()> {
        self.0.add_to_audit(line)
    }
    pub fn read(self, cursor: &mut Cursor, window: u64) -> Result<AuditLines> {
        self.0.read_audit(cursor, window)
    }
}
#[derive(Clone, Copy)]
pub struct Metrics<'a>(&'a Store);
impl Metrics<'_> {
    pub fn add(self, now: Time, events: Vec<MetricEvent>) -> Result<()> {
        self.0.add_to_metrics(now, events)
    }
}
#[derive(Clone, Copy)]
pub struct Upkeep<'a>(&'a Project);
impl Upkeep<'_> {
    pub fn request(self, due: Time) -> Result<()> {
        self.0.store.request_upkeep(due)
    }
    pub fn is_running(self) -> Result<bool> {
        Ok(self.0.store.try_upkeep_lock()?.is_none())
    }
}

impl Project {
    pub fn discover(start: &Path, actor: Actor, _hosts: Hosts) -> Result<Self> {
        Self::open(start, actor)
    }
    pub fn set_up(start: &Path, actor: Actor, _hosts: Hosts, options: InitOptions<'_>) -> Result<(Self, Installed)> {
        Self::init(start, actor, options.project_type, options.tdd)
    }
    pub fn sample(actor: Actor, _hosts: Hosts) -> Result<(Self, TempDir)> {
        Self::demo(actor)
    }
    pub fn all_known(current: Option<&Self>, personal: &super::Personal, actor: &Actor, _hosts: Hosts) -> Vec<Self> {
        Self::neighbours(current, personal, actor)
    }
    pub fn other_worktrees(&self) -> Vec<Self> {
        self.store.other_worktrees().into_iter().map(|store| Self { store, ..self.clone() }).collect()
    }
    pub fn settings(&self) -> Settings {
        self.store.settings()
    }
    pub fn stamp(&self, parts: &[Part]) -> u64 {
        parts::stamp(&self.store, parts)
    }
    pub fn context_stamp(&self, settings: &Settings) -> String {
        parts::context_stamp(&self.store, settings)
    }
    pub fn sessions(&self) -> Sessions<'_> {
        Sessions(&self.store)
    }
    pub fn review_flag(&self) -> ReviewFlag<'_> {
        ReviewFlag(&self.store)
    }
    pub fn bridges(&self) -> Bridges<'_> {
        Bridges(&self.store)
    }
    pub fn task_records(&self) -> TaskRecords<'_> {
        TaskRecords(&self.store)
    }
    pub fn authorship(&self) -> Authorship<'_> {
        Authorship(&self.store)
    }
    pub fn journal(&self) -> Journal<'_> {
        Journal(&self.store)
    }
    pub fn sent_tasks(&self) -> SentTasks<'_> {
        SentTasks(&self.store)
    }
    pub fn marks(&self) -> Marks<'_> {
        Marks(&self.store)
    }
    pub fn host_undos(&self) -> HostUndos<'_> {
        HostUndos(self)
    }
    pub fn git(&self) -> Git<'_> {
        Git(&self.store)
    }
    pub fn commits(&self) -> Commits<'_> {
        Commits(&self.store)
    }
    pub fn files(&self) -> Files<'_> {
        Files(&self.store)
    }
    pub fn guides(&self) -> Guides<'_> {
        Guides(&self.store)
    }
    pub fn audit_log(&self) -> AuditLog<'_> {
        AuditLog(&self.store)
    }
    pub fn metrics(&self) -> Metrics<'_> {
        Metrics(&self.store)
    }
    pub fn upkeep(&self) -> Upkeep<'_> {
        Upkeep(self)
    }
    pub fn newly_left_drafts(&self) -> Vec<String> {
        self.store.newly_left_drafts()
    }
    pub fn renumberings(&self) -> Vec<Renumbering> {
        self.store.renumberings().into_iter().map(|(old, new)| Renumbering { old, new }).collect()
    }
    #[cfg(test)]
    pub fn follow_renumbering(&self, old: &str, new: &str) -> Result<()> {
        self.store.follow_renumbering(&[(old.to_owned(), new.to_owned())])
    }
}
