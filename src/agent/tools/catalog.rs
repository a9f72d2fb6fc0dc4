//! Meridian's tools as the model is told of them: each one's name, description and arguments.
//!
//! An argument's doc comment is its description in the schema, so it is written for the model.

use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;
use strum::VariantArray;

use crate::agent::host::Host;
use crate::agent::tools::parameters::{Number, Parameters, Reading};
use crate::model::activity::stats::APPROVAL_TOOL;
use crate::model::host::HostId;
use crate::model::id::{MemoryRef, TaskRef};

/// In the order that they are offered in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Tool {
    MemoryCurator,
    MemorySearch,
    MemoryAdd,
    MemoryUpdate,
    MemoryFeedback,
    MemoryDelete,
    MemoryRead,
    TaskManager,
    TaskDeleter,
    TaskList,
    PlanExit,
}

#[derive(Default)]
struct Wording {
    for_all: &'static str,
    /// What is added for the planning agent. `{builder}` stands for the host's name of that one.
    for_planner: &'static str,
    /// What is added for every other.
    for_others: &'static str,
}

impl Tool {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn offered_in(host: HostId) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |&tool| tool != Self::PlanExit || host.has_approval_tool())
    }

    pub fn only_reads(self) -> bool {
        matches!(self, Self::MemorySearch | Self::MemoryRead | Self::TaskList)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::MemoryCurator => "memory-curator",
            Self::MemorySearch => "memory-search",
            Self::MemoryAdd => "memory_add",
            Self::MemoryUpdate => "memory_update",
            Self::MemoryFeedback => "memory_feedback",
            Self::MemoryDelete => "memory_delete",
            Self::MemoryRead => "memory_read",
            Self::TaskManager => "task-manager",
            Self::TaskDeleter => "task-deleter",
            Self::TaskList => "task-list",
            Self::PlanExit => APPROVAL_TOOL,
        }
    }

    /// Whichever agent asks.
    pub fn description(self) -> &'static str {
        self.wording().for_all
    }

    pub(in crate::agent) fn description_for(self, host: &Host, agent: &str) -> String {
        let Wording { for_all, for_planner, for_others } = self.wording();
        let addition = if Some(agent) == host.planner { for_planner } else { for_others };
        format!("{for_all}{}", addition.replace("{builder}", host.builder))
    }

    pub fn schema(self) -> Schema {
        let parameters = match self {
            Self::MemoryCurator => Parameters::of::<RecordDecision>(),
            Self::MemorySearch => Parameters::of::<SearchMemories>(),
            Self::MemoryAdd => Parameters::of::<AddMemory>(),
            Self::MemoryUpdate => Parameters::of::<UpdateMemory>(),
            Self::MemoryFeedback => Parameters::of::<GiveFeedback>(),
            Self::MemoryDelete => Parameters::of::<ArchiveMemory>(),
            Self::MemoryRead => Parameters::of::<ReadMemories>(),
            Self::TaskManager => Parameters::of::<WriteTask>(),
            Self::TaskDeleter => Parameters::of::<ArchiveTask>(),
            Self::TaskList => Parameters::of::<ListTasks>(),
            Self::PlanExit => Parameters::of::<AskForApproval>(),
        };
        parameters.schema()
    }

    /// The arguments that the audit log may keep. Models mix up tools that are alike, so those share a list.
    pub fn audited_arguments(self) -> &'static [&'static str] {
        match self {
            Self::MemoryCurator | Self::TaskDeleter | Self::PlanExit => &["id", "taskId"],
            Self::MemorySearch | Self::TaskList => &["id", "taskId", "query"],
            Self::MemoryAdd | Self::MemoryUpdate | Self::MemoryFeedback | Self::MemoryDelete => {
                &["id", "taskId", "verdict", "supersedes"]
            }
            Self::MemoryRead => &["id", "taskId", "verdict", "supersedes", "query"],
            Self::TaskManager => &["id", "taskId", "status", "priority", "type", "dependsOn", "blockedBy", "parent"],
        }
    }

    fn wording(self) -> Wording {
        let plain = |for_all| Wording { for_all, ..Wording::default() };
        match self {
            Self::MemoryCurator => Wording {
                for_all: "Record a decision that affects later work, is a pattern to repeat, or prevents a kind of mistake.",
                for_planner: " Record only what the user has agreed to.",
                for_others: "",
            },
            Self::MemorySearch => Wording {
                for_all: "Search the project's memories, best first. Takes words or a question, and tag:, link: and since:7d filters.",
                for_planner: " Search before you plan.",
                for_others: "",
            },
            Self::MemoryAdd => plain("Save a lasting fact, convention or correction."),
            Self::MemoryUpdate => {
                plain("Correct a memory. What you give replaces what it had; the old version stays in its history.")
            }
            Self::MemoryFeedback => {
                plain("Say that a memory you were given helped or is wrong, or that a stale one holds.")
            }
            Self::MemoryDelete => plain("Archive a memory that no longer holds."),
            Self::MemoryRead => plain("Read one memory in full by its id, search by words, or list the newest."),
            Self::TaskManager => Wording {
                for_all: "Create a task, or with taskId update one. Give only what changes. Submitting a plan or setting in_progress makes it the active task.",
                for_planner: " Save every plan here, a large one with its subtasks, then call plan_exit.",
                for_others: " Log progress here as you work, and set done when it is.",
            },
            Self::TaskDeleter => plain("Archive a task with its folder. The user can restore it."),
            Self::TaskList => plain(
                "List open tasks as a tree: which are ready, which is next, and what the others wait for. An id as the query shows that task.",
            ),
            Self::PlanExit => Wording {
                for_all: "Show the user a task's submitted plan and ask for approval. Nothing else approves a plan.",
                for_planner: " On approval the {builder} agent takes over.",
                for_others: " Use it when edits are held.",
            },
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RecordDecision {
    /// **Decision:** … **Problem:** … **Alternatives:** … **Trade-offs:** … **Impact/Scope:** … **Pattern:** …
    #[schemars(extend("reading" = Reading::Prose))]
    pub summary: String,
    /// Short topics
    #[serde(default)]
    pub tags: Vec<String>,
    /// Cite the code that shows it as path:10-20; also files, task ids, memory ids or URLs
    #[schemars(extend("reading" = Reading::Lines))]
    #[serde(default)]
    pub links: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SearchMemories {
    /// What you want to know
    #[schemars(extend("reading" = Reading::Query))]
    pub query: String,
    /// At most this many; 5 by default
    pub limit: Option<Number>,
    /// 0 to 1, as a share of the best match's score
    pub min_score: Option<Number>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddMemory {
    /// A few words
    pub title: String,
    /// What holds, and why
    #[schemars(extend("reading" = Reading::Prose))]
    pub content: String,
    /// Short topics
    #[serde(default)]
    pub tags: Vec<String>,
    /// Cite the code that shows it as path:10-20; also files, task ids, memory ids or URLs
    #[schemars(extend("reading" = Reading::Lines))]
    #[serde(default)]
    pub links: Vec<String>,
    /// True if the user corrected you
    #[serde(default)]
    pub correction: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateMemory {
    /// Such as mem-0007
    #[schemars(with = "String")]
    pub id: MemoryRef,
    /// A few words
    pub title: Option<String>,
    /// The whole new text
    #[schemars(extend("reading" = Reading::Prose))]
    pub content: Option<String>,
    /// Short topics
    pub tags: Option<Vec<String>>,
    /// Cite the code that shows it now, as path:10-20
    #[schemars(extend("reading" = Reading::Lines))]
    pub links: Option<Vec<String>>,
    /// Ids of memories that it replaces, which are archived
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub supersedes: Vec<MemoryRef>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GiveFeedback {
    /// Such as mem-0007
    #[schemars(with = "String")]
    pub id: MemoryRef,
    /// helped, wrong, or holds if you have verified it
    pub verdict: String,
    /// If it is wrong: what is right, which replaces it
    #[schemars(extend("reading" = Reading::Prose))]
    pub correction: Option<String>,
    /// What you saw in the code
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ArchiveMemory {
    /// Such as mem-0007
    #[schemars(with = "String")]
    pub id: MemoryRef,
    /// Why
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadMemories {
    /// An id or words
    #[schemars(extend("reading" = Reading::Query))]
    pub query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WriteTask {
    /// The task to update; leave out to create one
    #[schemars(with = "Option<String>")]
    pub task_id: Option<TaskRef>,
    /// One line
    pub title: Option<String>,
    /// The objective in prose, or keys of the brief in YAML (objective, acceptance_criteria, constraints)
    #[schemars(extend("reading" = Reading::Prose))]
    pub task_brief: Option<String>,
    /// The whole plan in Markdown, with - [ ] steps. It waits for approval; on an approved plan it becomes a proposal
    #[schemars(extend("reading" = Reading::Prose))]
    pub plan_content: Option<String>,
    /// A note to append to the log
    #[schemars(extend("reading" = Reading::Prose))]
    pub context_content: Option<String>,
    /// todo, in_progress, blocked, done or cancelled
    pub status: Option<String>,
    /// P0 (most urgent) to P3, or none
    pub priority: Option<String>,
    /// Such as feature, bugfix, refactor or spike
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// All the task ids that it waits for, or none
    pub depends_on: Option<Vec<String>>,
    /// Further task ids that it waits for
    #[serde(default)]
    pub blocked_by: Vec<String>,
    /// The id of the task that it is part of, or none
    pub parent: Option<String>,
    /// All its tags, or none
    pub tags: Option<Vec<String>>,
    /// The whole list of its parts, each built and closed alone. The plan's one approval covers them
    #[schemars(extend("reading" = Reading::Subtasks))]
    pub subtasks: Option<Value>,
    /// Instead of title and priority: one line, or a YAML entry
    #[schemars(extend("reading" = Reading::Prose))]
    pub backlog_entry: Option<String>,
    /// Start it although it waits for open tasks; only if the user says so
    #[serde(default)]
    pub force: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveTask {
    /// Such as TASK-014
    #[schemars(with = "String")]
    pub task_id: TaskRef,
}

#[derive(Deserialize, JsonSchema)]
pub struct ListTasks {
    /// An id, words, or filters such as status:done
    #[schemars(extend("reading" = Reading::Query))]
    pub query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AskForApproval {
    /// The active task by default
    #[schemars(with = "Option<String>")]
    pub task_id: Option<TaskRef>,
}
