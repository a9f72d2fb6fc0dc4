//! Everything in `.state/`: its name, whether the dashboard shows it, and what a purge does to it.
//!
//! No other module spells a name in `.state/`. The names are a stored format.

use std::path::Path;

use strum::VariantArray;

use crate::model::id;
use crate::model::plan::fingerprint;

/// A file of `.state/`, or a folder of files of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum StateFile {
    Lock,
    UpkeepLock,
    RotationLock,
    /// A plugin looks here first, because its host's PATH may be older than the installation.
    Binary,
    Journal,
    Backups,
    Drafts,
    /// When the latest draft was written that a person has been told of.
    DraftsTold,
    Caches,
    Usage,
    /// Named for the model, because another one's vectors could not be compared with these.
    Vectors,
    Suggestions,
    Findings,
    /// The ids of the proposals that were accepted or dismissed.
    Settled,
    UpkeepDue,
    /// For each worktree, the last look at the code that memories rest on, and what came of it.
    CodeChecks,
    CodeStates,
    Later,
    Unread,
    LastLook,
    /// How the dashboard's tasks are sorted, grouped, filtered and folded.
    Choices,
    SentTasks,
    SentMemories,
    /// Outside git. In a repository, these two lie where all worktrees find them.
    Roster,
    RosterLock,
    Comments,
    Evidence,
    /// The changes that were seen for each task.
    Work,
    /// What a person has said of those, and not sent yet.
    ReviewDrafts,
    FilesRead,
    /// Git's objects for the snapshots, and for each worktree an index and who is writing there.
    Snapshots,
    SnapshotLock,
    /// The latest snapshot of each worktree.
    Trees,
    /// The runs of checks, for whatever task.
    CheckResults,
    /// Those that a person has let run on this machine.
    AllowedCommands,
    RecordOwners,
    Sessions,
    SessionLocks,
    LiveBridges,
    OutsideChanges,
    PersonsChange,
    OpenUndos,
    Versions,
    LastTaskNumber,
    LastMemoryNumber,
    ImportedNumbers,
    /// By the commit at each branch's tip.
    BranchNumbers,
    Renumbered,
    PurgedWords,
    /// The key of the last stop of git's that was repaired. Git calls its files unmerged until they are added.
    RepairedMerge,
}

/// What the dashboard reads again when the file changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Nowhere,
    InOverview,
    WithMemories,
}

/// What a purge does to a file, beyond replacing each copy of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scrub {
    CopiesOnly,
    /// The memory's own steps go.
    AsJournal,
    /// The memory's lines go from a copy of a memory file.
    AsBackup,
    /// So they do here, and a draft of the memory goes as a whole.
    AsDraft,
    /// It goes, since it holds single words of memories and can be made again.
    Always,
    /// A context that names the memory goes, and what was said in the session is blanked.
    AsSession,
    /// It holds nothing of `.meridian/`, and is in git's formats.
    Never,
}

struct Row(&'static str, Shown, Scrub);

impl StateFile {
    const fn row(self) -> Row {
        use self::Scrub::{Always, AsBackup, AsDraft, AsJournal, AsSession, CopiesOnly, Never};
        use self::Shown::{InOverview, Nowhere, WithMemories};
        match self {
            Self::Lock => Row(".state/lock", Nowhere, CopiesOnly),
            Self::UpkeepLock => Row(".state/upkeep-lock", Nowhere, CopiesOnly),
            Self::RotationLock => Row(".state/rotation-lock", Nowhere, CopiesOnly),
            Self::Binary => Row(".state/binary", Nowhere, CopiesOnly),
            Self::Journal => Row(".state/journal.jsonl", Nowhere, AsJournal),
            Self::Backups => Row(".state/backups", Nowhere, AsBackup),
            Self::Drafts => Row(".state/drafts", Nowhere, AsDraft),
            Self::DraftsTold => Row(".state/drafts-told", Nowhere, CopiesOnly),
            Self::Caches => Row(".state/cache", Nowhere, Always),
            Self::Usage => Row(".state/usage.json", WithMemories, CopiesOnly),
            Self::Vectors => Row(".state/vectors-minilm-l6-v2", Nowhere, CopiesOnly),
            Self::Suggestions => Row(".state/suggestions.json", InOverview, CopiesOnly),
            Self::Findings => Row(".state/findings.json", InOverview, CopiesOnly),
            Self::Settled => Row(".state/settled.json", InOverview, CopiesOnly),
            Self::UpkeepDue => Row(".state/upkeep-due", Nowhere, CopiesOnly),
            Self::CodeChecks => Row(".state/code-checks", Nowhere, Always),
            Self::CodeStates => Row(".state/code-states", WithMemories, Always),
            Self::Later => Row(".state/later.json", InOverview, CopiesOnly),
            Self::Unread => Row(".state/unread.json", InOverview, CopiesOnly),
            Self::LastLook => Row(".state/last-look", Nowhere, CopiesOnly),
            Self::Choices => Row(".state/choices.json", Nowhere, CopiesOnly),
            Self::SentTasks => Row(".state/sent.json", InOverview, CopiesOnly),
            Self::SentMemories => Row(".state/sent-memories.json", InOverview, CopiesOnly),
            Self::Roster => Row(".state/roster.json", InOverview, CopiesOnly),
            Self::RosterLock => Row(".state/roster-lock", Nowhere, CopiesOnly),
            Self::Comments => Row(".state/comments", InOverview, CopiesOnly),
            Self::Evidence => Row(".state/evidence", InOverview, CopiesOnly),
            Self::Work => Row(".state/work", InOverview, CopiesOnly),
            Self::ReviewDrafts => Row(".state/review-drafts", InOverview, CopiesOnly),
            Self::FilesRead => Row(".state/files-read", Nowhere, CopiesOnly),
            Self::Snapshots => Row(".state/snapshots", Nowhere, Never),
            Self::SnapshotLock => Row(".state/snapshot-lock", Nowhere, CopiesOnly),
            Self::Trees => Row(".state/trees.json", InOverview, CopiesOnly),
            Self::CheckResults => Row(".state/check-results.json", Nowhere, CopiesOnly),
            Self::AllowedCommands => Row(".state/allowed-commands.json", Nowhere, CopiesOnly),
            Self::RecordOwners => Row(".state/record-owners", Nowhere, CopiesOnly),
            Self::Sessions => Row(".state/sessions", InOverview, AsSession),
            Self::SessionLocks => Row(".state/session-locks", Nowhere, CopiesOnly),
            Self::LiveBridges => Row(".state/live", InOverview, CopiesOnly),
            Self::OutsideChanges => Row(".state/outside-changes.json", Nowhere, CopiesOnly),
            Self::PersonsChange => Row(".state/persons-change", Nowhere, CopiesOnly),
            Self::OpenUndos => Row(".state/rewind/sessions", Nowhere, CopiesOnly),
            Self::Versions => Row(".state/rewind/files", Nowhere, CopiesOnly),
            Self::LastTaskNumber => Row(".state/last-task-number", Nowhere, CopiesOnly),
            Self::LastMemoryNumber => Row(".state/last-memory-number", Nowhere, CopiesOnly),
            Self::ImportedNumbers => Row(".state/imported-numbers.json", Nowhere, CopiesOnly),
            Self::BranchNumbers => Row(".state/branch-numbers.json", Nowhere, CopiesOnly),
            Self::Renumbered => Row(".state/renumbered.json", Nowhere, CopiesOnly),
            Self::PurgedWords => Row(".state/purged-words.json", Nowhere, CopiesOnly),
            Self::RepairedMerge => Row(".state/repaired-merge", Nowhere, CopiesOnly),
        }
    }

    /// From `.meridian/`.
    pub const fn path(self) -> &'static str {
        self.row().0
    }

    pub fn shown(self) -> Shown {
        self.row().1
    }

    pub fn scrub(self) -> Scrub {
        self.row().2
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// The one that `file` is, or lies in.
    pub fn holding(file: &str) -> Option<Self> {
        Self::all().find(|known| Path::new(file).starts_with(known.path()))
    }

    /// A file in this folder.
    pub(in crate::store) fn entry(self, name: &str) -> String {
        format!("{}/{name}", self.path())
    }

    /// The file in this folder for a task or a session, whatever its id holds.
    pub(in crate::store) fn entry_for(self, id: &str, ending: &str) -> String {
        let stem = if id::is_file_name(id) { id.to_owned() } else { fingerprint(id.as_bytes()) };
        format!("{}/{stem}{ending}", self.path())
    }
}

impl AsRef<str> for StateFile {
    fn as_ref(&self) -> &str {
        self.path()
    }
}
