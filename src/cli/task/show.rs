//! `task show`.

use serde_json::{Value, json};

use crate::cli::output::{Output, facts};
use crate::cli::plan;
use crate::cli::task::list::{remarks, to_json};
use crate::error::Result;
use crate::model::fields;
use crate::model::id::TaskRef;
use crate::model::roster::assignments::Assignments;
use crate::model::task::Task;
use crate::model::task::backlog::Backlog;
use crate::model::task::code::Code;
use crate::model::task::evidence::Evidence;
use crate::model::task::record::Record;
use crate::project::{FOLDER, Project, TaskFiles, linked_memories};

pub fn run(project: &Project, id: &TaskRef, output: Output) -> Result<()> {
    let tasks = project.tasks();
    let set = project.memories();
    let backlog = tasks.backlog();
    let position = backlog.find(id)?;
    let task = &backlog.tasks[position];
    project.tracking().look_for([task]);
    let files = project.task_files(task);
    output.faults(&[tasks.damage(), files.faults.clone()].concat());
    let linked = linked_memories(backlog, position, set.memories());
    let details = Details {
        backlog,
        position,
        memories: linked.iter().map(|&memory| set.memories().all[memory].id.as_str()).collect(),
        unblocks: backlog.ids(&backlog.graph.unblocks[position]),
        folder: task.folder.as_ref().map(|folder| format!("{FOLDER}/{folder}")),
        evidence: files.evidence(),
        code: project.code_of(task),
        assignments: project.claims().assignments(backlog),
        files,
    };
    output.print(|| details.to_json(), || details.to_text())
}

/// All that `task show` says of one task.
struct Details<'a> {
    backlog: &'a Backlog,
    position: usize,
    memories: Vec<&'a str>,
    unblocks: Vec<&'a str>,
    /// From the project's root.
    folder: Option<String>,
    files: TaskFiles,
    evidence: Evidence,
    code: Code,
    assignments: Assignments,
}

impl Details<'_> {
    fn task(&self) -> &Task {
        &self.backlog.tasks[self.position]
    }

    fn to_json(&self) -> Value {
        let mut object = to_json(self.backlog, self.position);
        object["waits_for"] = self.backlog.blockers(self.position).collect();
        object["plan_owner"] = json!(self.backlog.tasks[self.backlog.plan_owner(self.position)].id);
        object["claim"] = json!(self.assignments.whereabouts.get(&self.task().id));
        object["unblocks"] = json!(self.unblocks);
        object["memories"] = json!(self.memories);
        object["folder"] = json!(self.folder);
        object["entry"] = json!(*self.task().fields);
        object["brief"] = json!(self.files.brief);
        object["log"] = json!(self.files.log);
        object["evidence"] = json!(self.evidence);
        object["reviews"] = json!(self.files.reviews.0);
        object["commits"] = json!(self.code.commits);
        object["mentions"] = json!(self.code.mentions);
        object
    }

    fn to_text(&self) -> String {
        let heading = format!("{}  {}", self.task().id, self.task().title);
        let subtasks = plan::subtask_list(self.backlog, self.position, &self.files.plan);
        let parts = [&heading, &self.facts(), &subtasks, &self.files.brief_text, &self.files.log];
        let parts: Vec<&str> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
        parts.join("\n\n")
    }

    fn parent(&self, typed: &str) -> String {
        match self.backlog.find(typed) {
            Ok(parent) => format!("{} {}", self.backlog.tasks[parent].id, self.backlog.tasks[parent].title),
            Err(error) => format!("{typed} ({})", error.cause),
        }
    }

    fn facts(&self) -> String {
        let task = self.task();
        let Task { id: _, status, plan, last_review: _, place: _, line: _, folder: _, record } = task;
        let Record {
            title: _,
            priority,
            kind,
            tags,
            depends_on,
            parent,
            named_folder: _,
            fields: _,
            written_id: _,
            written_status: _,
            old_id: _,
            description: _,
            is_kept_by_merge: _,
            has_numeric_title: _,
        } = &**record;
        let steps = if plan.steps > 0 { format!("{} of {}", plan.ticked, plan.steps) } else { String::new() };
        let checks = self.evidence.checks.iter().map(|(check, run)| format!("{} {}", check.label(), run.word()));
        let unplanned =
            self.evidence.files.iter().filter(|file| file.planned == Some(false)).map(|file| file.path.as_str());
        let mut pairs = vec![
            ("status", status.to_string()),
            ("state", remarks(self.backlog, &self.assignments, self.position)),
            ("priority", priority.word().unwrap_or_default().to_owned()),
            ("type", kind.clone().unwrap_or_default()),
            ("tags", tags.join(", ")),
            ("steps", steps),
            ("checks", checks.collect::<Vec<_>>().join("; ")),
            ("changes", self.files.work.as_ref().map(|work| work.size()).unwrap_or_default()),
            ("unplanned", unplanned.collect::<Vec<_>>().join(", ")),
            ("part of", parent.as_deref().map(|typed| self.parent(typed)).unwrap_or_default()),
            ("depends on", depends_on.join(", ")),
            ("unblocks", self.unblocks.join(", ")),
            ("memories", self.memories.join(", ")),
            ("folder", self.folder.clone().unwrap_or_default()),
        ];
        for (key, value) in task.other_fields() {
            pairs.push((key, fields::flatten(value)));
        }
        for record in &self.files.reviews.0 {
            let note = record.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
            pairs.push(("review", format!("{} {}{note}", record.signature.timestamp, record.describe())));
            pairs.extend(
                record.comments.iter().map(|comment| ("review", format!("{}: {}", comment.place, comment.text))),
            );
        }
        for commit in &self.code.commits {
            pairs.push(("commit", format!("{} {}", commit.short_hash(), commit.subject)));
        }
        for mention in &self.code.mentions {
            pairs.push(("comment", format!("{}:{} {}", mention.path, mention.line, mention.text)));
        }
        facts(pairs)
    }
}
