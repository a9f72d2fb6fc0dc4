//! A large project that is the same on every run.

use std::time::Duration;
use std::{env, fs, path};

use serde_json::json;

use crate::support::files::{AUDIT, BACKLOG, MEMORY, write};
use crate::support::sandbox::Sandbox;

#[derive(Clone, Copy)]
pub struct Size {
    pub tasks: usize,
    pub memories: usize,
    pub audit_lines: usize,
}

/// A file's stamp is trusted only once it is this old.
pub const STAMP_AGE: Duration = Duration::from_secs(2);
/// Where in the home folder the same tasks lie as a project of Backlog.md.
pub const PEER_FOLDER: &str = "peer";

const MEMORY_CHARS: usize = 1_000;
const FEATURE_TASKS: usize = 50;
const PART_TASKS: usize = 10;
const SEED: u64 = 0x9e37_79b9_7f4a_7c15;
/// 2026-01-01T00:00:00Z.
const EPOCH: i64 = 1_767_225_600;

const COMMON: &str = "the a to of and in for when token session cache retry order payment login index query worker \
    queue schema refresh limit email export stock webhook timeout migration config request";
const SYLLABLES: &str = "ba con de fi gra hel in jo ka lum mer no pa qui ros sta tor ul ven wex";

/// Xorshift, so that no crate's new version changes the project.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        words.split(' ').nth(self.below(words.split(' ').count())).unwrap()
    }

    /// A few words that are everywhere and thousands that are rare, as in prose.
    fn words(&mut self, count: usize) -> String {
        let mut words: Vec<String> = Vec::new();
        for _ in 0..count {
            if self.below(3) == 0 {
                words.push((0..3).map(|_| self.pick(SYLLABLES)).collect());
            } else {
                words.push(self.pick(COMMON).to_owned());
            }
        }
        words.join(" ")
    }

    fn bullets(&mut self, marker: &str, count: usize) -> String {
        (0..count).map(|_| format!("{marker} {}\n", self.words(10))).collect()
    }
}

fn timestamp(minutes: usize) -> String {
    chrono::DateTime::from_timestamp(EPOCH + 60 * minutes as i64, 0).unwrap().format("%FT%TZ").to_string()
}

fn task_id(number: usize) -> String {
    format!("TASK-{number:03}")
}

/// Every fiftieth task is a feature, and every tenth a part of one. Each comes after its subtasks, and has no
/// dependency of its own, so nothing waits in a circle.
fn parent_of(number: usize, size: Size) -> Option<usize> {
    let parent = number.next_multiple_of(if is_parent(number) { FEATURE_TASKS } else { PART_TASKS });
    if parent == number || parent > size.tasks { None } else { Some(parent) }
}

fn is_parent(number: usize) -> bool {
    number.is_multiple_of(PART_TASKS)
}

/// Writes the task's folder and the same task for Backlog.md, and returns its backlog entry.
fn task(project: &Sandbox, dice: &mut Dice, size: Size, number: usize) -> String {
    let id = task_id(number);
    let title = dice.words(6);
    let priority = dice.pick("P0 P1 P2 P2 P3");
    let mut status =
        dice.pick(if number < size.tasks / 2 { "done done done todo" } else { "todo todo todo in_progress blocked" });
    let earlier_tasks = number - 1;
    let mut waits_for = Vec::new();
    for _ in 0..dice.below(3).min(earlier_tasks) {
        waits_for.push(task_id(earlier_tasks - dice.below(earlier_tasks.min(20))));
    }
    waits_for.dedup();
    if is_parent(number) {
        status = "todo";
        waits_for.clear();
    }

    let file = |suffix: &str| format!("tasks/{id}/{id}{suffix}");
    let objective = dice.words(40);
    let criteria = dice.bullets("  -", 5);
    project.write(
        &file(".yaml"),
        format!(
            "id: {id}\ntitle: \"{title}\"\nstatus: {status}\npriority: {priority}\nobjective: >\n  {objective}\n\
             acceptance_criteria:\n{criteria}"
        ),
    );
    project.write(&file("-context.md"), format!("# Log\n\n## {}\n{}", timestamp(number), dice.bullets("-", 8)));
    if dice.below(3) == 0 {
        let approach = dice.words(80);
        let done = dice.bullets("- [x]", 3);
        let open = dice.bullets("- [ ]", 5);
        project.write(&file("-plan.md"), format!("# {title}\n\n{approach}\n\n## Steps\n\n{done}{open}"));
    }
    let peers_status = match status {
        "done" => "Done",
        "in_progress" => "In Progress",
        _ => "To Do",
    };
    let peers_dependencies: Vec<String> =
        waits_for.iter().map(|id| format!("TASK-{}", id[5..].trim_start_matches('0'))).collect();
    let peers_task = format!(
        "---\nid: TASK-{number}\ntitle: {title}\nstatus: {peers_status}\nassignee: []\ncreated_date: '2026-01-01'\nlabels: []\n\
         dependencies: [{}]\n---\n\n## Description\n\n{objective}\n",
        peers_dependencies.join(", ")
    );
    write(&project.home.join(format!("{PEER_FOLDER}/backlog/tasks/task-{number} - Task.md")), peers_task);
    let parent = parent_of(number, size).map(|parent| format!("    parent: {}\n", task_id(parent))).unwrap_or_default();
    format!(
        "  - id: {id}\n    title: \"{title}\"\n    priority: {priority}\n    status: {status}\n    \
         path: \".meridian/tasks/{id}/\"\n    tags: [{}, area-{}]\n    depends_on: [{}]\n    phase: {}\n{parent}",
        dice.pick("auth api money ops"),
        number / FEATURE_TASKS,
        waits_for.join(", "),
        1 + number % 12
    )
}

fn memory(dice: &mut Dice, size: Size, number: usize) -> String {
    let mut summary = format!("**Decision:** {}. **Problem:** {}", dice.words(30), dice.words(300));
    summary.truncate(MEMORY_CHARS);
    let entry = json!({
        "id": format!("mem-{number:04}"),
        "timestamp": timestamp(number * 90_000 / size.memories),
        "summary": summary,
        "tags": [dice.pick("auth api money ops"), dice.pick("decision pattern pitfall")],
        "links": [task_id(1 + dice.below(size.tasks))],
    });
    format!("{entry}\n")
}

fn audit_line(dice: &mut Dice, size: Size, number: usize) -> String {
    let entry = json!({
        "timestamp": timestamp(number * 90_000 / size.audit_lines),
        "agent": dice.pick("build plan review"),
        "tool": dice.pick("bash read edit grep"),
        "success": dice.below(20) > 0,
        "task": task_id(1 + dice.below(size.tasks)),
        "args": {"command": dice.words(6)},
        "duration_ms": dice.below(5_000),
        "output": dice.words(12),
    });
    format!("{entry}\n")
}

/// Outside any repository, and with the binary that is to be measured.
pub fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::empty();
    fs::remove_dir(sandbox.home.join(".git")).unwrap();
    if let Some(binary) = env::var_os("MERIDIAN_BIN")
        && !binary.is_empty()
    {
        // Programs start in the project's folder, where a relative path would lead elsewhere.
        sandbox.binary = path::absolute(binary).unwrap();
        assert!(sandbox.binary.is_file(), "MERIDIAN_BIN: there is no {}", sandbox.binary.display());
        println!("\nmeasuring {}", sandbox.binary.display());
    }
    sandbox
}

pub fn project(size: Size) -> Sandbox {
    let project = sandbox();
    let dice = &mut Dice(SEED);
    let entries: String = (1..=size.tasks).map(|number| task(&project, dice, size, number)).collect();
    project.write(BACKLOG, format!("tasks:\n{entries}"));
    let memories: String = (1..=size.memories).map(|number| memory(dice, size, number)).collect();
    project.write(MEMORY, memories);
    let audit: String = (1..=size.audit_lines).map(|number| audit_line(dice, size, number)).collect();
    project.write(AUDIT, audit);
    project
}
