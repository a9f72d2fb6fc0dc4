//! The one block that joins the system message. It is rebuilt only for a reason, so that prompt caches hold.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::agent::session::{STATE, Session};
use crate::agent::{Turn, capped, clipped, fitting, gate, guard, summary, unheard_decisions};
use crate::error::Result;
use crate::model::fault::{Fault, FaultKind};
use crate::model::id::MemoryId;
use crate::model::memory::{Memories, Memory};
use crate::model::plan::{PlanState, fingerprint};
use crate::model::settings::Settings;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Task, is_placeholder, log};
use crate::model::text::printable;
use crate::model::{fields, text};
use crate::project::Project;
use crate::store::backlog::folders::Folder;
use crate::store::setup::install;
use crate::store::setup::install::{MANUAL, RELEVANT_DOCS, guide_files};
use crate::store::{FOLDER, MEMORY, Store};

const BLOCK: &str = "block";
const OPENING: &str = "<meridian>\n";
const CLOSING: &str = "\n</meridian>";
const MEMORIES: &str = "Memories";
const OPEN_TASKS: &str = "Open tasks";
pub const CATCH_UP: &str =
    "Bring the active task's log up to date with anything it lacks (task-manager, contextContent), then carry on.";

// With the default guides and summary, these keep the block within its budget.
const GUIDE_CHARS: usize = 30_000;
const TASKS_CHARS: usize = 1_500;
const CONDITIONS_CHARS: usize = 1_500;
const OBJECTIVE_CHARS: usize = 400;
const PLAN_CHARS: usize = 1_800;
const NOTES_CHARS: usize = 900;
const READING_CHARS: usize = 450;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub text: String,
    pub sections: Vec<Section>,
    /// The id and fingerprint of each memory in it.
    pub memories: Vec<(MemoryId, String)>,
    /// Stands for everything that only a person changes.
    inputs: String,
    memory_stamp: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    /// A guide's file, from `.meridian/`, or a heading.
    pub name: String,
    pub is_guide: bool,
    pub chars: usize,
    /// Where it has a limit of its own: the characters under its heading, and the room for them.
    pub budget: Option<(usize, usize)>,
    place: Range<usize>,
}

fn inputs(store: &Store, settings: &Settings) -> String {
    let files = guide_files(settings);
    let stamp = store.stamp(&files.iter().map(String::as_str).chain([RELEVANT_DOCS]).collect::<Vec<_>>());
    format!("{} {stamp} {} {}", store.persons_changes(), settings.max_summary_chars, settings.review_gate)
}

fn memory_fingerprint(memory: &Memory) -> String {
    fingerprint(format!("{:?}{}", memory.title, memory.summary).as_bytes())
}

/// Between tags that no text inside can close or imitate.
pub fn wrapped(text: &str) -> String {
    format!("{OPENING}{}{CLOSING}", escaped(text))
}

pub fn escaped(text: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        // OpenCode speaks to the model in the second. Format characters do not show, so they part no word.
        let names = ["meridian", "system-reminder"]
            .map(|name| name.chars().map(|letter| format!(r"(?i-u:{letter})\p{{Cf}}*")).collect::<String>());
        Regex::new(&format!(r"[<＜﹤]([\s\p{{Cf}}/／]*(?:{}))", names.join("|"))).expect("it is valid")
    });
    TAG.replace_all(&printable(text), "&lt;$1").into_owned()
}

/// A file's text set off as a quotation, so that its headings do not pass for the block's own.
fn quoted(text: &str, limit: usize, file: &str) -> String {
    let lines: Vec<String> =
        printable(text).lines().filter(|line| !line.trim().is_empty()).map(|line| format!("> {line}")).collect();
    capped(&lines.join("\n"), limit, &format!("read {FOLDER}/{file}"))
}

/// The manual may be another Meridian's, which has other tools or none.
fn explains_the_tools(manual: &str) -> bool {
    manual.contains("planContent") && manual.contains("plan_exit")
}

/// The built-in manual without its title.
fn tools_manual() -> String {
    let manual = text::decode(install::built_in(MANUAL));
    let body = manual.split_once('\n').map_or("", |(_, body)| body.trim());
    format!("Where the manual above differs on tasks, plans or memory, this holds.\n\n{body}")
}

/// What an agent has to know when entries are out of sight, so that it does not take them for absent.
pub fn unread_warning(faults: &[Fault]) -> Option<String> {
    let fault = faults.iter().find(|fault| fault.kind == FaultKind::Unreadable && !fault.fixable)?;
    Some(format!("Some cannot be read: {}. Tell the user.", clipped(&fault.to_string(), OBJECTIVE_CHARS)))
}

fn listing(lines: Option<String>, warning: Option<String>, empty: &str) -> String {
    let parts: Vec<String> = warning.into_iter().chain(lines).collect();
    if parts.is_empty() { empty.to_owned() } else { parts.join("\n") }
}

/// The task, its plan and its latest notes.
pub fn active_task(project: &Project, task: &Task) -> String {
    let files = project.task_files(task);
    let folder = Folder::of(task).unwrap_or(Folder(String::new()));
    let (plan, state) = (files.plan.summary(), files.plan.state());
    let mut parts = vec![format!(
        "{} {} ({}), in {}",
        clipped(&task.id, OBJECTIVE_CHARS / 2),
        clipped(&task.title, OBJECTIVE_CHARS / 2),
        clipped(task.status.as_str(), 30),
        folder.entry_path()
    )];
    let objective =
        files.brief.as_ref().and_then(|brief| fields::text(brief, "objective")).filter(|text| !is_placeholder(text));
    parts.extend(objective.map(|text| format!("Objective: {}", clipped(&text, OBJECTIVE_CHARS))));
    let unread_brief = files.faults.iter().find(|fault| fault.file.ends_with(&folder.brief()));
    parts.extend(
        unread_brief.map(|fault| format!("Its brief cannot be read: {}", clipped(&fault.to_string(), OBJECTIVE_CHARS))),
    );
    if state.holds_edits() {
        parts.push(format!(
            "{}: {}.",
            guard::standstill(project.store().settings().hold_edits),
            clipped(&guard::way_out(task, &files.plan), 2 * OBJECTIVE_CHARS)
        ));
    }
    if let Some(conditions) = unheard_decisions::conditions(&task.id, &files.plan) {
        let where_else = format!("read {FOLDER}/{}", folder.decisions());
        parts.push(format!("Conditions: {}", capped(&conditions, CONDITIONS_CHARS, &where_else)));
    }
    if state != PlanState::None {
        let text = quoted(&text::decode(&files.plan.text), PLAN_CHARS, &folder.plan());
        parts.push(format!("Plan ({}, {} of {} steps ticked):\n{text}", state.as_str(), plan.ticked, plan.steps));
    }
    let notes: Vec<&str> =
        log::entries(&files.log).into_iter().rev().filter(|entry| !log::is_activity(entry)).collect();
    if !notes.is_empty() {
        parts.push(format!("Notes, newest first:\n{}", quoted(&notes.join("\n"), NOTES_CHARS, &folder.log())));
    }
    parts.join("\n")
}

impl Block {
    pub const BUDGET: usize = 24_000;

    pub fn section_text(&self, section: &Section) -> &str {
        self.text.get(section.place.clone()).unwrap_or_default()
    }

    /// What a new session would get, with `task` as its active one.
    pub fn fresh(project: &Project, backlog: &Backlog, memories: &Memories, task: Option<&Task>) -> Self {
        Self::build(project, backlog, memories, task, &Session::default())
    }

    /// What a session's next request will carry.
    pub fn of_session(project: &Project, backlog: &Backlog, memories: &Memories, id: &str) -> Self {
        let (store, session) =
            (project.store(), project.store().read_session::<Session>(id, STATE).unwrap_or_default());
        let is_current = |block: &Self| {
            block.inputs == inputs(store, &store.settings())
                && !store.has_unnoticed_changes()
                && block.still_holds(memories)
        };
        let stored = current_block(project, id).filter(is_current);
        stored.unwrap_or_else(|| Self::build(project, backlog, memories, session.open_task(backlog), &session))
    }

    fn still_holds(&self, memories: &Memories) -> bool {
        self.memories
            .iter()
            .all(|(id, hash)| memories.live().any(|memory| memory.id == *id && memory_fingerprint(memory) == *hash))
    }

    fn build(
        project: &Project,
        backlog: &Backlog,
        memories: &Memories,
        task: Option<&Task>,
        session: &Session,
    ) -> Self {
        let (store, settings) = (project.store(), project.store().settings());
        let (inputs, memory_stamp) = (inputs(store, &settings), store.stamp(&[MEMORY]));
        let mut sections: Vec<(String, String)> = Vec::new();
        for file in guide_files(&settings) {
            // Without its manual the agent would not know how the tools fit together; a guide is the user's to delete.
            let content = store
                .read_guide(&file)
                .ok()
                .flatten()
                .or_else(|| (file == MANUAL).then(|| install::built_in(MANUAL).to_vec()));
            sections.extend(content.map(|bytes| {
                (file.clone(), capped(text::decode(&bytes).trim(), GUIDE_CHARS, &format!("read {FOLDER}/{file}")))
            }));
        }
        let guides = sections.len();
        let knows_the_tools = sections.iter().any(|(file, text)| file == MANUAL && explains_the_tools(text));
        let mut add = |title: &str, text: String| sections.push((title.to_owned(), format!("# {title}\n{text}")));
        if !knows_the_tools {
            add("Meridian's tools", tools_manual());
        }
        add("When to save a memory", include_str!("policy.md").trim().to_owned());
        let position = task.and_then(|task| backlog.find(&task.id).ok());
        let (lines, shown) = summary::memory_summary(memories, backlog, position, settings.max_summary_chars);
        let has_memories = memories.live().next().is_some();
        let unread = if memories.is_partial { unread_warning(project.memories().faults()) } else { None };
        add(MEMORIES, listing(has_memories.then_some(lines), unread, "None yet."));
        let open = summary::open_tasks(backlog);
        let lines = (!open.is_empty()).then(|| summary::task_lines(backlog, &open, TASKS_CHARS));
        let unread = if backlog.is_partial { unread_warning(project.tasks().faults()) } else { None };
        add(OPEN_TASKS, listing(lines, unread, "None."));
        add("Active task", match task {
            Some(task) if session.was_compacted => format!("{}\nThe conversation was compacted. {CATCH_UP}", active_task(project, task)),
            Some(task) => active_task(project, task),
            None => "None when this was written; later tool results take precedence. If the user names no task and no other work, offer the ready ones.".to_owned(),
        });
        let (reading, more) =
            fitting(gate::required_reading(store, task).into_iter().map(|file| format!("- {file}")), READING_CHARS);
        if settings.review_gate && session.parent.is_none() && !reading.is_empty() {
            add(
                "Read before your first edit",
                reading.join("\n")
                    + &if more > 0 {
                        format!("\n{more} more left out; see {FOLDER}/{RELEVANT_DOCS}")
                    } else {
                        String::new()
                    },
            );
        }
        let mut text = OPENING.to_owned();
        let place = |(number, (name, body)): (usize, (String, String))| {
            let body = escaped(&body);
            text.extend([if number == 0 { "" } else { "\n\n" }, &body]);
            let budget = [(MEMORIES, settings.max_summary_chars), (OPEN_TASKS, TASKS_CHARS)]
                .into_iter()
                .find(|(own, _)| *own == name);
            let used = || body.split_once('\n').map_or(0, |(_, lines)| lines.chars().count());
            Section {
                is_guide: number < guides,
                chars: body.chars().count(),
                budget: budget.map(|(_, room)| (used(), room)),
                place: text.len() - body.len()..text.len(),
                name,
            }
        };
        Self {
            sections: sections.into_iter().enumerate().map(place).collect(),
            text: text + CLOSING,
            memories: shown.into_iter().map(|memory| (memory.id.clone(), memory_fingerprint(memory))).collect(),
            inputs,
            memory_stamp,
        }
    }
}

/// The block that a session was last given.
pub fn current_block(project: &Project, session: &str) -> Option<Block> {
    project.store().read_session(session, BLOCK)
}

impl Turn<'_> {
    pub(super) fn context(&mut self) -> Result<String> {
        self.store().notice_changes(false)?;
        self.session.gate.has_refused_this_message = false;
        let memory_stamp = self.store().stamp(&[MEMORY]);
        let block = match current_block(&self.host.project, &self.id)
            .filter(|block| block.inputs == inputs(self.store(), &self.settings))
        {
            Some(block) if block.memory_stamp == memory_stamp => return Ok(block.text),
            Some(block) if block.still_holds(self.memories().memories()) => Block { memory_stamp, ..block },
            _ => {
                let (task, project) = (self.active_task(), &self.host.project);
                // Stamped first, so that a change made while the files are read is not missed.
                let inputs = inputs(self.store(), &self.settings);
                let built = Block::build(
                    project,
                    project.tasks().backlog(),
                    project.memories().memories(),
                    task.as_ref(),
                    &self.session,
                );
                Block { inputs, memory_stamp, ..built }
            }
        };
        self.store().write_session(&self.id, BLOCK, &block)?;
        Ok(block.text)
    }

    pub(super) fn forget_block(&self) -> Result<()> {
        self.store().forget_session(&self.id, BLOCK)
    }
}
