//! The tools that the agent is given. One table holds their names, descriptions and arguments.

mod arguments;
mod entry;
mod memory;
mod sloppy;
mod task;
mod which_task;

use serde_json::{Value, json};

use crate::agent::call::Call;
use crate::agent::context::escaped;
pub use crate::agent::tools::arguments::Arguments;
use crate::agent::tools::arguments::{Kind, Parameter, optional, required};
use crate::agent::{PLAN_AGENT, Turn, approval, capped};
use crate::error::{Error, NextStep, Result};
use crate::model::text::count;
use crate::project::{Masked, OperationReport, Request};

const RESULT_CHARS: usize = 6_000;

struct Tool {
    name: &'static str,
    description: &'static str,
    /// What is added for the planning agent, and for every other.
    by_agent: (&'static str, &'static str),
    parameters: &'static [Parameter],
}

const TAGS: Parameter = optional("tags", Kind::Words, "Short topics");
const LINKS: Parameter = optional("links", Kind::Lines, "Related files, task ids, memory ids or URLs");
const MEMORY_ID: Parameter = required("id", Kind::Text, "Such as mem-0007");

const TOOLS: [Tool; 11] = [
    Tool {
        name: "memory-curator",
        description: "Record a decision that affects later work, is a pattern to repeat, or prevents a kind of mistake.",
        by_agent: (" Record only what the user has agreed to.", ""),
        parameters: &[
            required(
                "summary",
                Kind::Prose,
                "**Decision:** … **Problem:** … **Alternatives:** … **Trade-offs:** … **Impact/Scope:** … **Pattern:** …",
            ),
            TAGS,
            LINKS,
        ],
    },
    Tool {
        name: "memory-search",
        description: "Search the project's memories, best first. Takes words or a question, and tag:, link: and since:7d filters.",
        by_agent: (" Search before you plan.", ""),
        parameters: &[
            required("query", Kind::Query, "What you want to know"),
            optional("limit", Kind::Number, "At most this many; 5 by default"),
            optional("minScore", Kind::Number, "0 to 1, as a share of the best match's score"),
        ],
    },
    Tool {
        name: "memory_add",
        description: "Save a lasting fact, convention or correction.",
        by_agent: ("", ""),
        parameters: &[
            required("title", Kind::Text, "A few words"),
            required("content", Kind::Prose, "What holds, and why"),
            TAGS,
            LINKS,
            optional("correction", Kind::Flag, "True if the user corrected you"),
        ],
    },
    Tool {
        name: "memory_update",
        description: "Correct a memory. What you give replaces what it had; the old version stays in its history.",
        by_agent: ("", ""),
        parameters: &[
            MEMORY_ID,
            optional("title", Kind::Text, "A few words"),
            optional("content", Kind::Prose, "The whole new text"),
            TAGS,
            optional("supersedes", Kind::Words, "Ids of memories that it replaces, which are archived"),
        ],
    },
    Tool {
        name: "memory_feedback",
        description: "Say that a memory you were given helped, or is wrong.",
        by_agent: ("", ""),
        parameters: &[
            MEMORY_ID,
            required("verdict", Kind::Text, "helped or wrong"),
            optional("correction", Kind::Prose, "If it is wrong: what is right, which replaces it"),
        ],
    },
    Tool {
        name: "memory_delete",
        description: "Archive a memory that no longer holds.",
        by_agent: ("", ""),
        parameters: &[MEMORY_ID, optional("reason", Kind::Text, "Why")],
    },
    Tool {
        name: "memory_read",
        description: "Read one memory in full by its id, search by words, or list the newest.",
        by_agent: ("", ""),
        parameters: &[optional("query", Kind::Query, "An id or words")],
    },
    Tool {
        name: "task-manager",
        description: "Create a task, or with taskId update one. Give only what changes. Submitting a plan or setting in_progress makes it the active task.",
        by_agent: (
            " Save every plan here, then call plan_exit.",
            " Log progress here as you work, and set done when it is.",
        ),
        parameters: &[
            optional("taskId", Kind::Text, "The task to update; leave out to create one"),
            optional("title", Kind::Text, "One line"),
            optional(
                "taskBrief",
                Kind::Prose,
                "The objective in prose, or keys of the brief in YAML (objective, acceptance_criteria, constraints)",
            ),
            optional(
                arguments::PLAN,
                Kind::Prose,
                "The whole plan in Markdown, with - [ ] steps. It waits for approval; on an approved plan it becomes a proposal",
            ),
            optional("contextContent", Kind::Prose, "A note to append to the log"),
            optional("status", Kind::Text, "todo, in_progress, blocked, done or cancelled"),
            optional("priority", Kind::Text, "P0 (most urgent) to P3, or none"),
            optional("type", Kind::Text, "feature, bugfix, refactor or spike"),
            optional("dependsOn", Kind::Words, "All the task ids that it waits for, or none"),
            optional("blockedBy", Kind::Words, "Further task ids that it waits for"),
            optional("backlogEntry", Kind::Prose, "Instead of title and priority: one line, or a YAML entry"),
            optional("force", Kind::Flag, "Start it although it waits for open tasks; only if the user says so"),
        ],
    },
    Tool {
        name: "task-deleter",
        description: "Archive a task with its folder. The user can restore it.",
        by_agent: ("", ""),
        parameters: &[required("taskId", Kind::Text, "Such as TASK-014")],
    },
    Tool {
        name: "task-list",
        description: "List open tasks: which are ready, and what the others wait for. An id as the query shows that task.",
        by_agent: ("", ""),
        parameters: &[optional("query", Kind::Query, "An id, words, or filters such as status:done")],
    },
    Tool {
        name: approval::TOOL,
        description: "Show the user a task's submitted plan and ask for approval. Nothing else approves a plan.",
        by_agent: (" On approval the build agent takes over.", " Use it when edits are held."),
        parameters: &[optional("taskId", Kind::Text, "The active task by default")],
    },
];

pub fn definitions() -> Value {
    TOOLS.iter().map(|tool| json!({"name": tool.name, "description": tool.description, "schema": arguments::schema(tool.parameters)})).collect()
}

pub fn descriptions(agent: &str) -> Value {
    let describe = |tool: &Tool| {
        format!("{}{}", tool.description, if agent == PLAN_AGENT { tool.by_agent.0 } else { tool.by_agent.1 })
    };
    TOOLS.iter().map(|tool| (tool.name, describe(tool))).collect()
}

/// A refusal is an answer for the model, not a failure of the bridge.
pub fn result(outcome: Result<Value>) -> Value {
    let mut result = outcome.unwrap_or_else(|error| json!({"text": for_the_agent(&error), "failed": true}));
    if let Some(text) = result["text"].as_str() {
        result["text"] = capped(&escaped(text), RESULT_CHARS, "ask for less").into();
    }
    result
}

/// The core's hints name commands; an agent has tools for the same.
fn for_the_agent(error: &Error) -> String {
    error.worded(|step| match step {
        NextStep::ListTasks => "task-list",
        NextStep::ListMemories => "memory_read",
        NextStep::StartAnyway => "set force if the user says to start anyway",
        NextStep::ChangeDependencies | NextStep::Repair => step.as_command(),
    })
}

impl Turn<'_> {
    pub(super) fn run_tool(&mut self, call: &Call) -> Value {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == call.tool) else {
            return result(Err(Error::new(format!("Meridian has no tool {}", call.tool))));
        };
        result(Arguments::check(tool.parameters, &call.args).and_then(|mut arguments| {
            let text = match tool.name {
                approval::TOOL => return self.ask_for_approval(&arguments),
                "memory-curator" => self.add_memory(tool.name, None, arguments.needed("summary")?, &arguments),
                "memory_add" => {
                    self.add_memory(tool.name, arguments.text("title")?, arguments.needed("content")?, &arguments)
                }
                "memory-search" | "memory_read" => self.read_memories(&arguments),
                "memory_update" => self.update_memory(tool.name, &arguments),
                "memory_feedback" => self.take_feedback(tool.name, &arguments),
                "memory_delete" => self.archive_memory(tool.name, &arguments),
                "task-manager" => self.write_task(tool.name, &mut arguments),
                "task-deleter" => self.archive_task(tool.name, &arguments),
                _ => self.list_tasks(&arguments),
            };
            let mut text = text? + &self.masking_notice(tool.name);
            if !arguments.ignored.is_empty() {
                text += &format!("\nThe plan is saved, but this was ignored: {}.", arguments.ignored.join("; "));
            }
            Ok(json!({"text": text}))
        }))
    }

    /// What was masked in the change that this call has just made.
    fn masking_notice(&self, tool: &str) -> String {
        match self.host.outcomes.get(&(self.id.clone(), tool.to_owned())) {
            Some(report) if !report.masked.is_empty() => format!(
                "\nMasked {}, and stored the rest as written:\n{}\nSay where a secret is kept, never its value. If it is no secret, tell the user; only they can store it.",
                count(report.masked.len(), "secret"),
                Masked::list(&report.masked)
            ),
            _ => String::new(),
        }
    }

    fn change(&mut self, tool: &str, request: &Request) -> Result<OperationReport> {
        let report = self.perform(request)?;
        self.note_outcome(tool, &report);
        Ok(report)
    }

    /// The call's own audit line will tell of the change.
    fn note_outcome(&mut self, tool: &str, report: &OperationReport) {
        self.host.outcomes.insert((self.id.clone(), tool.to_owned()), report.clone());
    }
}
