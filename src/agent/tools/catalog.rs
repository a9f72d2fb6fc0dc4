//! Meridian's tools as the model is told of them: each one's name, description and arguments.
//!
//! An argument's doc comment is its description in the schema, so it is written for the model. Every request
//! pays for these words, so an argument whose name says all has none.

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
                for_all: "Record a decision that affects later work.",
                for_planner: " Record only what the user has agreed to.",
                for_others: "",
            },
            Self::MemorySearch => Wording {
                for_all: "Search memories by words, tag:, link: or since:7d.",
                for_planner: " Search before you plan.",
                for_others: "",
            },
            Self::MemoryAdd => plain("Save a lasting fact, convention or correction."),
            Self::MemoryUpdate => plain("Correct a memory. What you give replaces what it had."),
            Self::MemoryFeedback => plain("Judge a memory that you were given."),
            Self::MemoryDelete => plain("Archive a memory that no longer holds."),
            Self::MemoryRead => plain("Read a memory by id, search by words, or list the newest."),
            Self::TaskManager => Wording {
                for_all: "Create a task, or with taskId update one. Give only what changes. A plan or in_progress makes it the active task.",
                for_planner: " Save every plan here, a large one with its subtasks, then call plan_exit.",
                for_others: " Log progress here.",
            },
            Self::TaskDeleter => plain("Archive a task. To finish one, set it done instead."),
            Self::TaskList => plain("List open tasks, and which are ready."),
            Self::PlanExit => Wording {
                for_all: "Show the user a submitted plan and ask for approval.",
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
    #[serde(default)]
    pub tags: Vec<String>,
    /// Code as path:10-20, files, ids or URLs
    #[schemars(extend("reading" = Reading::Lines))]
    #[serde(default)]
    pub links: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SearchMemories {
    #[schemars(extend("reading" = Reading::Query))]
    pub query: String,
    pub limit: Option<Number>,
    /// 0 to 1
    pub min_score: Option<Number>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddMemory {
    pub title: String,
    /// What holds, and why
    #[schemars(extend("reading" = Reading::Prose))]
    pub content: String,
    #[serde(default)]
    pub tags: Vec<String>,
    /// Code as path:10-20, files, ids or URLs
    #[schemars(extend("reading" = Reading::Lines))]
    #[serde(default)]
    pub links: Vec<String>,
    /// True if the user corrected you
    #[serde(default)]
    pub correction: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateMemory {
    #[schemars(with = "String")]
    pub id: MemoryRef,
    pub title: Option<String>,
    #[schemars(extend("reading" = Reading::Prose))]
    pub content: Option<String>,
    pub tags: Option<Vec<String>>,
    #[schemars(extend("reading" = Reading::Lines))]
    pub links: Option<Vec<String>>,
    /// Ids of memories to archive
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub supersedes: Vec<MemoryRef>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GiveFeedback {
    #[schemars(with = "String")]
    pub id: MemoryRef,
    /// helped, wrong, or holds if you have verified it
    pub verdict: String,
    /// If wrong: the right text
    #[schemars(extend("reading" = Reading::Prose))]
    pub correction: Option<String>,
    /// What you saw in the code
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ArchiveMemory {
    #[schemars(with = "String")]
    pub id: MemoryRef,
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadMemories {
    #[schemars(extend("reading" = Reading::Query))]
    pub query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WriteTask {
    #[schemars(with = "Option<String>")]
    pub task_id: Option<TaskRef>,
    pub title: Option<String>,
    /// Prose, or YAML: objective, acceptance_criteria, constraints, out_of_scope
    #[schemars(extend("reading" = Reading::Prose))]
    pub task_brief: Option<String>,
    /// The whole plan, in Markdown
    #[schemars(extend("reading" = Reading::Prose))]
    pub plan_content: Option<String>,
    /// A note for the log
    #[schemars(extend("reading" = Reading::Prose))]
    pub context_content: Option<String>,
    /// todo, in_progress, blocked, done or cancelled
    pub status: Option<String>,
    /// P0 (urgent) to P3
    pub priority: Option<String>,
    /// feature, bugfix, refactor or spike
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// All ids that it waits for
    pub depends_on: Option<Vec<String>>,
    /// Further ids
    #[serde(default)]
    pub blocked_by: Vec<String>,
    /// A task id, or none
    pub parent: Option<String>,
    pub tags: Option<Vec<String>>,
    /// All its parts
    #[schemars(extend("reading" = Reading::Subtasks))]
    pub subtasks: Option<Value>,
    /// Instead of title
    #[schemars(extend("reading" = Reading::Prose))]
    pub backlog_entry: Option<String>,
    /// Start despite open dependencies, if the user says so
    #[serde(default)]
    pub force: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ArchiveTask {
    #[schemars(with = "String")]
    pub task_id: TaskRef,
}

#[derive(Deserialize, JsonSchema)]
pub struct ListTasks {
    /// An id, words, or status:done
    #[schemars(extend("reading" = Reading::Query))]
    pub query: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AskForApproval {
    #[schemars(with = "Option<String>")]
    pub task_id: Option<TaskRef>,
}
