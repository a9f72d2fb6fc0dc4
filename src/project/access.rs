//! What can be asked of a project: its parts, and the small types that each own some of its files.
//!
//! It only hands a subsystem what that uses. No rule lives here.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::model::activity::presence::Running;
use crate::model::activity::stats::Stats;
use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::model::id::MemoryId;
use crate::model::memory::dispute::Dispute;
use crate::model::memory::proposal::Proposal;
use crate::model::memory::staleness::CodeState;
use crate::model::memory::usage::Use;
use crate::model::memory::{Memories, Memory};
use crate::model::plan::Plan;
use crate::model::review::changes::{Scope, Version};
use crate::model::review::comment::CodeComment;
use crate::model::review::log::ReviewLog;
use crate::model::review::{ChangedFile, Contents, Review};
use crate::model::roster::assignments::QueueStatus;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::code::Code;
use crate::model::time::Time;
use crate::project::checks::Checks;
use crate::project::doctor;
use crate::project::drafts::document::{Document, Draft};
use crate::project::files::Files;
use crate::project::host_undo::HostUndos;
use crate::project::inbox::{Inbox, asking, queue};
use crate::project::installation::Installation;
use crate::project::masking::Masked;
use crate::project::memories::code::checking;
use crate::project::memories::code::checking::CodeStates;
use crate::project::memories::code::verifying::Verifications;
use crate::project::memories::importing::Imports;
use crate::project::memories::meaning::{Meaning, SemanticSearch};
use crate::project::memories::proposals::OpenProposals;
use crate::project::memories::saved_index::Pending;
use crate::project::memories::set::MemorySet;
use crate::project::memories::upkeep::Tally;
use crate::project::memories::{links, proposals, upkeep};
use crate::project::opening::Project;
use crate::project::review::{comments, reading};
use crate::project::roster::{Claims, Dispatcher};
use crate::project::snapshot::parts::Part;
use crate::project::snapshot::stale::Stale;
use crate::project::snapshot::{parts, stale};
use crate::project::task_import;
use crate::project::task_import::plan::TaskImport;
use crate::project::tasks::commits;
use crate::project::tasks::files::TaskFiles;
use crate::project::tasks::set::TaskSet;
use crate::project::tracking::Tracking;
use crate::store::activity::audit_log::AuditLog;
use crate::store::activity::metrics::Metrics;
use crate::store::backlog::folders::Folder;
use crate::store::backlog::import::foreign::ForeignTask;
use crate::store::backlog::plan_files::read_plan;
use crate::store::backlog::review_log;
use crate::store::backlog::template;
use crate::store::config;
use crate::store::fs::watch::Watcher;
use crate::store::git::checkout::Git;
use crate::store::git::commits::Commits;
use crate::store::guides::Guides;
use crate::store::held_sessions::HeldSessions;
use crate::store::local::authorship::Authorship;
use crate::store::local::check_records::CheckRecords;
use crate::store::local::journal::Journal;
use crate::store::local::live::Bridges;
use crate::store::local::marks::{Marks, Unread};
use crate::store::local::operation::Renumbering;
use crate::store::local::review_flag::ReviewFlag;
use crate::store::local::schedule::Schedule;
use crate::store::local::sent_tasks::SentTasks;
use crate::store::local::sessions::Sessions;
use crate::store::local::task_records::TaskRecords;
use crate::store::local::{drafts, renumbering, usage};
use crate::store::memory::import::source::Foreign;

impl Project {
    pub fn files(&self) -> Files<'_> {
        Files::of(&self.store)
    }

    pub fn guides(&self) -> Guides<'_> {
        Guides::of(&self.store)
    }

    pub fn audit_log(&self) -> AuditLog<'_> {
        AuditLog::of(&self.store)
    }

    pub fn metrics(&self) -> Metrics<'_> {
        Metrics::of(&self.store)
    }

    pub fn journal(&self) -> Journal<'_> {
        Journal::of(&self.store)
    }

    pub fn sessions(&self) -> Sessions<'_> {
        Sessions::of(&self.store)
    }

    pub fn review_flag(&self) -> ReviewFlag<'_> {
        ReviewFlag::of(&self.store)
    }

    pub fn bridges(&self) -> Bridges<'_> {
        Bridges::of(&self.store)
    }

    pub fn task_records(&self) -> TaskRecords<'_> {
        TaskRecords::of(&self.store)
    }

    pub(super) fn check_records(&self) -> CheckRecords<'_> {
        CheckRecords::of(&self.store)
    }

    pub fn checks(&self) -> Checks<'_> {
        Checks::of(self)
    }

    pub fn tracking(&self) -> Tracking<'_> {
        Tracking::of(&self.store, self.now())
    }

    pub fn sent_tasks(&self) -> SentTasks<'_> {
        SentTasks::of(&self.store)
    }

    pub fn claims(&self) -> Claims<'_> {
        Claims::of(&self.store)
    }

    pub fn dispatcher(&self) -> Dispatcher<'_> {
        Dispatcher::of(&self.store)
    }

    pub fn authorship(&self) -> Authorship<'_> {
        Authorship::of(&self.store)
    }

    pub fn marks(&self) -> Marks<'_> {
        Marks::of(&self.store)
    }

    pub fn upkeep(&self) -> Schedule<'_> {
        Schedule::of(&self.store)
    }

    pub fn held_sessions(&self) -> HeldSessions<'_> {
        HeldSessions::of(&self.store)
    }

    pub fn host_undos(&self, host: HostId) -> HostUndos<'_> {
        HostUndos::of(self, host)
    }

    pub fn git(&self) -> Git<'_> {
        self.store.git()
    }

    pub fn commits(&self) -> Commits<'_> {
        Commits::of(self.store.git())
    }

    pub fn installation(&self) -> Installation<'_> {
        Installation::of(&self.store, self.hosts)
    }

    pub fn imports(&self) -> Imports<'_> {
        Imports::of(&self.store)
    }

    pub fn semantic_search(&self) -> SemanticSearch<'_> {
        SemanticSearch::of(&self.store, &self.actor)
    }

    pub fn settings(&self) -> Settings {
        config::settings(&self.store)
    }

    /// Changes whenever one of the parts does.
    pub fn stamp(&self, wanted: &[Part]) -> u64 {
        parts::stamp(&self.store, wanted)
    }

    /// Differs whenever an agent's context has to be built again: after a person's change, and after none of an agent's.
    pub fn context_stamp(&self, settings: &Settings) -> String {
        parts::context_stamp(&self.store, settings)
    }

    pub fn watch(&self, report: impl Fn(Stale) + Clone + Send + 'static) -> Result<Watcher> {
        stale::watch(&self.store, report)
    }

    pub fn tasks(&self) -> TaskSet {
        TaskSet::load(&self.store)
    }

    pub fn task_types(&self) -> Vec<String> {
        template::task_types(&self.store)
    }

    /// One that cannot be read counts as none; [`Self::task_files`] says why.
    pub fn plan(&self, task: &Task) -> Plan {
        Folder::of(task).and_then(|folder| read_plan(&self.store, &folder)).unwrap_or_default()
    }

    pub fn task_files(&self, task: &Task) -> TaskFiles {
        TaskFiles::read(&self.store, task)
    }

    pub fn review_log(&self, task: &Task) -> ReviewLog {
        Folder::existing(task).map(|folder| review_log::read(&self.store, &folder)).unwrap_or_default()
    }

    /// Looks at the working tree first, and runs git a few times more.
    pub fn review_of(&self, task: &Task) -> Result<Review> {
        reading::review_of(&self.store, task, self.now())
    }

    /// Those that have not been sent. It does not look at the working tree.
    pub fn comments_on_code(&self, task: &Task) -> Vec<CodeComment> {
        comments::in_diff(&self.store, task, self.task_records().work(task).as_ref())
    }

    /// Where a line of that version of a file is in the folder now.
    pub fn line_in_folder(&self, path: &str, version: &Version, line: usize) -> usize {
        comments::line_in_folder(&self.store, path, version, line)
    }

    /// In the order of `files`. It runs git twice, however many they are.
    pub fn contents_of(&self, files: &[ChangedFile]) -> Result<Vec<Contents>> {
        reading::contents_of(&self.store, files)
    }

    pub fn patch_of(&self, task: &Task, scope: Scope) -> Result<String> {
        reading::patch_of(&self.store, task, scope)
    }

    /// The mark holds for this version of the file. It is no step of undo.
    pub fn mark_file_read(&self, task: &Task, file: &ChangedFile, is_read: bool) -> Result<()> {
        self.task_records().update_files_read(task, |files| {
            if is_read {
                files.insert(file.path.clone(), file.after.clone());
            } else {
                files.remove(&file.path);
            }
        })
    }

    /// Runs git a few times, and searches the whole worktree.
    pub fn code_of(&self, task: &Task) -> Code {
        commits::code_of(&self.store, task)
    }

    /// The ids that repairs have changed in this checkout's own work, oldest first.
    pub fn renumberings(&self) -> Vec<Renumbering> {
        renumbering::all(&self.store)
    }

    #[cfg(test)]
    pub fn follow_renumbering(&self, old: &str, new: &str) -> Result<()> {
        let renumbering = Renumbering { old: old.to_owned(), new: new.to_owned() };
        renumbering::follow(&self.store, &self.store.lock()?, &[renumbering])
    }

    /// An agent is not shown those that are pending.
    pub fn memories(&self) -> MemorySet {
        MemorySet::read(&self.store, self.pending(), self.now())
    }

    /// The same, with their word index.
    pub fn memories_to_search(&self) -> MemorySet {
        MemorySet::read_with_index(&self.store, self.pending(), self.now())
    }

    fn pending(&self) -> Pending {
        if self.actor.agent.is_some() { Pending::Hidden } else { Pending::Seen }
    }

    pub fn memories_with_pending(&self) -> MemorySet {
        MemorySet::load(&self.store, self.now())
    }

    /// The first call starts the count, also with no ids.
    pub fn note_use(&self, ids: &[MemoryId], how: Use) -> Result<()> {
        usage::update(&self.store, |usage| {
            usage.since.get_or_insert(self.now());
            for id in ids {
                usage.note(id, how, self.now());
            }
        })
    }

    /// Takes a moment, and the first call loads the model.
    pub fn meaning_of(&self, words: &str) -> Meaning {
        self.semantic_search().meaning_of(words, || self.memories().memories().all.is_empty())
    }

    /// As they are stored, for links that were typed in `directory`.
    pub fn links_typed_in(&self, directory: &Path, typed: &[String]) -> Vec<String> {
        let directory = directory.canonicalize().unwrap_or_else(|_| directory.to_owned());
        typed.iter().map(|link| links::stored_link(&self.store, &directory, link)).collect()
    }

    /// The file or folder that a link names, and the line in `src/auth.ts:12` or `src/auth.ts#L12`.
    pub fn linked_file(&self, link: &str) -> Result<(PathBuf, Option<usize>)> {
        links::linked_file(&self.store, link)
    }

    /// As [`Self::perform`] would, so that a preview shows what will be stored.
    pub fn mask_import(&self, memories: &mut [Foreign]) -> Result<Vec<Masked>> {
        self.masking.apply_to_import(&self.actor, memories)
    }

    /// What [`Self::perform`] would make of them, and what it would mask.
    pub fn preview_task_import(&self, mut tasks: Vec<ForeignTask>) -> Result<(TaskImport, Vec<Masked>)> {
        let masked = self.masking.apply_to_tasks(&self.actor, &mut tasks)?;
        Ok((task_import::preview(&self.store, &tasks)?, masked))
    }

    /// Leaves out a lesson that a memory holds already.
    pub fn suggest(&self, new: Vec<Proposal>, memories: &Memories) -> Result<()> {
        proposals::suggest(&self.store, new, memories)
    }

    /// Checks those whose code has changed since, and says whether that makes this reading of them out of date.
    pub fn check_against_code(&self, memories: &MemorySet) -> bool {
        let is_thorough = false;
        checking::check_all(&self.store, memories.memories(), is_thorough)
    }

    /// As [`Self::memories`], each with its state against the code as that is now.
    pub fn checked_memories(&self) -> MemorySet {
        let memories = self.memories();
        if self.check_against_code(&memories) { self.memories() } else { memories }
    }

    /// For a few that are about to be given to an agent. One whose check takes long is left out.
    pub fn code_states(&self, memories: &Memories, wanted: &[&Memory]) -> CodeStates {
        checking::check_briefly(&self.store, memories, wanted)
    }

    pub fn code_state(&self, memories: &Memories, memory: &Memory) -> CodeState {
        checking::check_one(&self.store, memories, memory)
    }

    /// Those that upkeep last found, and that are still open.
    pub fn known_disputes(&self, memories: &Memories) -> Vec<Dispute> {
        OpenProposals::known_disputes(&self.store, memories)
    }

    pub fn verifications(&self) -> Verifications<'_> {
        Verifications::of(&self.store)
    }

    /// Looks the memories over now.
    pub fn keep_up(&self) -> Result<Tally> {
        upkeep::keep_up(&self.store, self.now())
    }

    /// Does it when the latest request says, unless another process will. A kill leaves the request for the next.
    pub fn keep_up_when_due(&self) -> Result<()> {
        upkeep::keep_up_when_due(&self.store, self.clock)
    }

    /// For whoever is about to show the inbox. It looks again only after a change to the memories, or on another day.
    pub fn refresh_findings(&self, memories: &MemorySet) -> Result<()> {
        upkeep::refresh_findings(&self.store, memories, self.now())
    }

    pub fn inbox(&self, backlog: &Backlog, memories: &Memories, running: &[Running]) -> Inbox {
        Inbox::read(&self.store, backlog, memories, running, self.now())
    }

    /// The part of the inbox's number that depends on which sessions are running.
    pub fn count_prompts(&self, running: &[Running]) -> usize {
        asking::count(&self.store, running, self.now())
    }

    pub fn count_queue_items(&self, status: &QueueStatus) -> usize {
        queue::count(&self.store, status, self.now())
    }

    /// For what an agent changes with its own tools rather than Meridian's.
    pub fn mark_unread(&self, id: &str, summary: &str) -> Result<()> {
        self.marks().mark_unread(&self.store.lock()?, &[id.to_owned()], summary, self.now())
    }

    /// Spares a mark that an agent has renewed since it was `seen`.
    pub fn mark_read(&self, seen: &Unread) -> Result<()> {
        self.marks().mark_read(&self.store.lock()?, |id, unseen| seen.get(id) == Some(unseen))
    }

    /// Every fault, worst first. This reads every brief and asks git, so the dashboard runs it in the background.
    pub fn examine(&self, tasks: &TaskSet, memories: &MemorySet) -> Vec<Fault> {
        doctor::examine(&self.store, self.hosts, tasks, memories)
    }

    /// As [`Self::examine`], on files read afresh, with the whole audit log, and with what the inbox shows as plans.
    pub fn doctor(&self) -> Vec<Fault> {
        doctor::examine_fully(&self.store, self.hosts, &self.tasks(), &self.memories())
    }

    /// Each of these makes a default serve in place of what the file says.
    pub fn config_faults(&self) -> Vec<Fault> {
        doctor::config_faults(&self.store)
    }

    pub fn stats(&self, memories: &MemorySet, since: Option<Time>) -> Result<Stats> {
        Ok(Stats::of(&self.metrics().read()?, memories.memories(), since, self.now()))
    }

    pub fn open_draft(&self, document: Document) -> Result<Draft> {
        Draft::open(&self.store, document)
    }

    /// The same draft, now holding both sets of changes with conflict markers where they overlap.
    pub fn reopen_with_conflicts(&self, draft: &Draft) -> Result<Draft> {
        draft.with_conflicts(&self.store)
    }

    pub fn draft_location(&self, draft: &Draft) -> String {
        self.store.relative(&draft.path).display().to_string()
    }

    /// The drafts that have been written since the last call, from the project's root.
    pub fn newly_left_drafts(&self) -> Vec<String> {
        drafts::newly_left(&self.store)
    }
}
