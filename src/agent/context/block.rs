//! The one block that joins the system message. It is rebuilt only for a reason, so that prompt caches hold.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::agent::context::active_task::{CATCH_UP, TaskDescription, describe_task};
use crate::agent::context::summary;
use crate::agent::guard::gate::required_reading;
use crate::agent::session::lineage::Lineage;
use crate::agent::session::state::Session;
use crate::agent::text::{CLOSING, Fitted, OPENING, capped, escaped, fitting};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::id::MemoryId;
use crate::model::memory::{Memories, Memory};
use crate::model::plan::fingerprint;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::text;
use crate::project::{FOLDER, Guide, MANUAL, MemorySet, Part, Project, SessionFile, built_in_manual};

// With the default guides and summary, these keep the block within its budget.
const GUIDE_CHARS: usize = 30_000;
const TASKS_CHARS: usize = 1_500;
/// Of those, for the line that counts the tasks without room.
const LEFT_OUT_CHARS: usize = 60;
const READING_CHARS: usize = 450;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub text: String,
    pub sections: Vec<Section>,
    /// The id and fingerprint of each memory in it.
    pub memories: Vec<(MemoryId, String)>,
    /// The files that a session with this block need not read, from the project's root.
    #[serde(default)]
    pub whole_files: Vec<String>,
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

impl Block {
    pub const BUDGET: usize = 24_000;

    pub fn section_text(&self, section: &Section) -> &str {
        self.text.get(section.place.clone()).unwrap_or_default()
    }

    /// What a new session would get, with `task` as its active one.
    pub fn fresh(project: &Project, backlog: &Backlog, memories: &MemorySet, task: Option<&Task>) -> Self {
        Self::build(project, backlog, memories, task, &Session::default())
    }

    /// What a session's next request will carry.
    pub fn of_session(project: &Project, backlog: &Backlog, memories: &MemorySet, id: &str) -> Self {
        if let Some(block) = current_block(project, id)
            && block.inputs == project.context_stamp(&project.settings())
            && !project.authorship().has_unnoticed_changes()
            && block.still_holds(memories.memories())
        {
            return block;
        }
        let session = Session::read(project, id).unwrap_or_default();
        Self::build(project, backlog, memories, session.open_task(backlog), &session)
    }

    fn still_holds(&self, memories: &Memories) -> bool {
        self.memories
            .iter()
            .all(|(id, hash)| memories.live().any(|memory| memory.id == *id && memory_fingerprint(memory) == *hash))
    }

    fn build(
        project: &Project,
        backlog: &Backlog,
        memories: &MemorySet,
        task: Option<&Task>,
        session: &Session,
    ) -> Self {
        let settings = project.settings();
        let inputs = project.context_stamp(&settings);
        let memory_stamp = project.stamp(&[Part::LiveMemories]);
        let mut writer = Writer::new();
        let mut whole_files = write_guides(&mut writer, project.guides().read_all(&settings));
        whole_files.extend(session.host.instructions_file().map(str::to_owned));
        writer.add_section("When to save a memory", include_str!("policy.md").trim());

        let position = task.and_then(|task| backlog.find(&task.id).ok());
        let summary = summary::memory_summary(project, memories, backlog, position, settings.max_summary_chars);
        writer.add_list(
            "Memories",
            &memory_list(project, memories.memories(), summary.text),
            settings.max_summary_chars,
        );
        writer.add_list("Open tasks", &task_list(project, backlog), TASKS_CHARS);
        let active = active_task(project, task, session);
        writer.add_section("Active task", &active.text);
        whole_files.extend(active.whole_files);
        if settings.review_gate
            && session.parent.is_none()
            && let Some(list) = reading_list(required_reading(project, backlog, task), &whole_files, session)
        {
            writer.add_section("Read before your first edit", &list);
        }
        Self {
            text: writer.text + CLOSING,
            sections: writer.sections,
            memories: summary.shown.iter().map(|memory| (memory.id.clone(), memory_fingerprint(memory))).collect(),
            whole_files,
            inputs,
            memory_stamp,
        }
    }
}

/// The block that a session was last given.
pub fn current_block(project: &Project, session: &str) -> Option<Block> {
    project.sessions().read(session, SessionFile::Block)
}

/// The session's next request then gets a new one.
pub fn forget_block(project: &Project, session: &str) -> Result<()> {
    project.sessions().forget(session, SessionFile::Block)
}

/// The session's last block, unless a person has changed something or one of its memories no longer holds.
pub(super) fn block_for(view: &ProjectView, settings: &Settings, lineage: &Lineage) -> Result<Block> {
    let project = &view.project;
    let session = &lineage.current;
    // Stamped first, so that a change made while the files are read is not missed.
    let memory_stamp = project.stamp(&[Part::LiveMemories]);
    let inputs = project.context_stamp(settings);
    let block = match current_block(project, &session.id).filter(|block| block.inputs == inputs) {
        Some(block) if block.memory_stamp == memory_stamp => return Ok(block),
        Some(block) if block.still_holds(view.memories().memories()) => block,
        _ => {
            let task = lineage.active_task(view);
            Block::build(project, project.tasks().backlog(), &project.memories(), task.as_ref(), session)
        }
    };
    let block = Block { inputs, memory_stamp, ..block };
    project.sessions().write(&session.id, SessionFile::Block, &block)?;
    Ok(block)
}

fn memory_fingerprint(memory: &Memory) -> String {
    fingerprint(format!("{:?}{}", memory.title, memory.summary).as_bytes())
}

/// Joins sections into one text, and notes where each lies.
struct Writer {
    text: String,
    sections: Vec<Section>,
}

impl Writer {
    fn new() -> Self {
        Self { text: OPENING.to_owned(), sections: Vec::new() }
    }

    fn add_guide(&mut self, file: String, content: &str) {
        let section = self.write(file, content);
        self.sections.push(Section { is_guide: true, ..section });
    }

    fn add_section(&mut self, heading: &str, body: &str) {
        let section = self.write_under(heading, body);
        self.sections.push(section);
    }

    fn add_list(&mut self, heading: &str, body: &str, room: usize) {
        let section = self.write_under(heading, body);
        let used = self.text[section.place.clone()].split_once('\n').map_or(0, |(_, lines)| lines.chars().count());
        self.sections.push(Section { budget: Some((used, room)), ..section });
    }

    fn write_under(&mut self, heading: &str, body: &str) -> Section {
        self.write(heading.to_owned(), &format!("# {heading}\n{body}"))
    }

    fn write(&mut self, name: String, content: &str) -> Section {
        if !self.sections.is_empty() {
            self.text += "\n\n";
        }
        let content = escaped(content);
        let start = self.text.len();
        self.text += &content;
        Section { name, is_guide: false, chars: content.chars().count(), budget: None, place: start..self.text.len() }
    }
}

/// Gives the paths of those that needed no cut.
fn write_guides(writer: &mut Writer, guides: Vec<Guide>) -> Vec<String> {
    let mut explains_the_tools = false;
    let mut whole_files = Vec::new();
    for Guide { file, text } in guides {
        let path = format!("{FOLDER}/{file}");
        let content = capped(text.trim(), GUIDE_CHARS, &format!("read {path}"));
        if content == text.trim() {
            whole_files.push(path);
        }
        explains_the_tools |= file == MANUAL && content.contains("planContent") && content.contains("task-list");
        writer.add_guide(file, &content);
    }
    // The manual may be another Meridian's, which has other tools or none.
    if !explains_the_tools {
        let manual = text::decode(built_in_manual());
        let below_title = manual.split_once('\n').map_or("", |(_, body)| body.trim());
        let body = format!("Where the manual above differs on tasks, plans or memory, this holds.\n\n{below_title}");
        writer.add_section("Meridian's tools", &body);
    }
    whole_files
}

fn memory_list(project: &Project, memories: &Memories, summary: String) -> String {
    let mut parts = Vec::new();
    if memories.is_partial
        && let Some(warning) = summary::unread_warning(project.memories().faults())
    {
        parts.push(warning);
    }
    if memories.live().next().is_some() {
        parts.push(summary);
    }
    if parts.is_empty() { "None yet.".to_owned() } else { parts.join("\n") }
}

fn task_list(project: &Project, backlog: &Backlog) -> String {
    let mut parts = Vec::new();
    if backlog.is_partial
        && let Some(warning) = summary::unread_warning(project.tasks().faults())
    {
        parts.push(warning);
    }
    let assignments = &project.claims().assignments(backlog);
    let open = summary::open_tasks(backlog, assignments);
    if !open.is_empty() {
        let next = summary::next_line(backlog, assignments);
        let room = TASKS_CHARS - LEFT_OUT_CHARS - next.as_ref().map_or(0, |line| line.chars().count());
        parts.push(summary::task_lines(backlog, assignments, &open, room));
        parts.extend(next);
    }
    if parts.is_empty() { "None.".to_owned() } else { parts.join("\n") }
}

fn active_task(project: &Project, task: Option<&Task>, session: &Session) -> TaskDescription {
    let Some(task) = task else {
        let text = "None when this was written; later tool results take precedence.".to_owned();
        return TaskDescription { text, ..TaskDescription::default() };
    };
    let mut description = describe_task(project, task, session);
    if session.was_compacted {
        description.text += &format!("\nThe conversation was compacted. {CATCH_UP}");
    }
    description
}

fn reading_list(mut files: Vec<String>, whole_files: &[String], session: &Session) -> Option<String> {
    files.retain(|file| !whole_files.contains(file) && !session.gate.read.contains(file));
    let Fitted { mut lines, left_out } = fitting(files.iter().map(|file| format!("- {file}")), READING_CHARS);
    if lines.is_empty() {
        return None;
    }
    if left_out > 0 {
        lines.push(format!("{left_out} more left out; see {FOLDER}/relevant-docs.md"));
    }
    Some(lines.join("\n"))
}
