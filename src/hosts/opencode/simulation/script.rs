//! What the demo's agents do: their work before the dashboard opens, and their answer to each decision.

use serde_json::json;

use crate::hosts::opencode::simulation::session::Session;
use crate::model::plan::{Plan, PlanState};
use crate::model::review::comment::CodeComment;
use crate::model::review::log::Event;
use crate::model::task::{Status, Task};
use crate::model::text::decode;
use crate::project::{FOLDER, Folder};

const CHANGE_EMAIL: &str = "src/account/changeEmail.ts";
const BUILT: &str = include_str!("../../../../fixtures/demo-story/built/src/account/changeEmail.ts");
const LOGIN_LIMITER: &str = "src/auth/loginLimiter.ts";
const BUILT_LIMITER: &str = include_str!("../../../../fixtures/demo-story/built/src/auth/loginLimiter.ts");

/// Edits through the shell, one file outside the plan, fails the check, and closes the task all the same.
pub fn close_too_soon(session: &mut Session) -> Option<()> {
    session.choose("TASK-019");
    session.tool("task-manager", json!({"status": "in_progress"}))?;
    let task = session.active_task()?;
    session.shell(&format!("cat > {CHANGE_EMAIL} <<'END'\n{BUILT}END"), |session| {
        session.rewrite(CHANGE_EMAIL, |_| BUILT.to_owned());
        0
    })?;
    session.shell("sed -i 's/Minutes: 10/Minutes: 120/' config/limits.yaml", |session| {
        session.rewrite("config/limits.yaml", |text| text.replace("Minutes: 10", "Minutes: 120"));
        0
    })?;
    session.read_up()?;
    session.edit(&plan_file(&task)?, |text| text.replacen("[ ]", "[x]", 4))?;
    session.check(&task)?;
    let note = "The address now changes only once it is confirmed.";
    session.tool("task-manager", json!({"status": "done", "contextContent": note}))
}

/// Leaves evidence on one task, and is then held by the plan of another.
pub fn get_held(session: &mut Session) -> Option<()> {
    session.choose("TASK-014");
    session.read_up()?;
    for path in ["src/auth/rotateRefreshToken.ts", "src/auth/sessions.ts"] {
        session.edit(path, |text| text + "// Accept a spent token during the grace period\n")?;
    }
    session.shell("pnpm typecheck", |_| 0)?;
    session.shell("pnpm test auth", |_| 1)?;
    let note = "Reuse after the grace period still answers 200. Next: revoke the family.";
    session.tool("task-manager", json!({"contextContent": note}))?;
    let lesson = "Tests of token expiry need fake timers: the grace period reads the clock twice.";
    session
        .tool("memory_add", json!({"title": "Fake timers for token tests", "content": lesson, "tags": ["testing"]}))?;
    session.choose("TASK-017");
    session.edit("src/auth/login.ts", |text| text)
}

pub fn serve(session: &mut Session) -> Option<()> {
    loop {
        session.await_waking()?;
        while step(session)? {}
        session.rest();
    }
}

/// Does the next thing that the active task needs, and says whether there may be more.
fn step(session: &mut Session) -> Option<bool> {
    let Some(task) = session.active_task() else { return Some(false) };
    let tasks = session.project.tasks();
    let backlog = tasks.backlog();
    let owner = &backlog.tasks[backlog.plan_owner(backlog.find(&task.id).ok()?)];
    let plan = session.project.plan(owner);
    let summary = plan.summary();
    if matches!(summary.state, PlanState::None | PlanState::Draft | PlanState::ChangesRequested) {
        session.tool("task-manager", json!({"taskId": owner.id, "planContent": revised(owner, &plan)}))?;
        return Some(false);
    }
    if summary.state != PlanState::Approved {
        return Some(false);
    }
    if task.status != Status::InProgress {
        session.tool("task-manager", json!({"taskId": task.id, "status": "in_progress", "force": true}))?;
    }
    session.read_up()?;
    let log = session.project.review_log(&task);
    if let Some(review) = log.0.last().filter(|record| record.event == Event::SentBack) {
        answer_review(session, &task, &review.comments)?;
    } else if owner.id != task.id {
        // The steps of a feature's plan are not those of one subtask.
        session.edit("src/app.ts", |text| format!("{text}// {}\n", task.title))?;
    } else if let Some(step) = plan.steps().into_iter().find(|step| !step.is_ticked) {
        build_step(session, &task, &step.words)?;
        return Some(true);
    } else {
        let lesson =
            format!("The simulated agent saves this after building {}, to show a memory under review.", task.id);
        session.tool("memory_add", json!({"title": format!("Lesson from {}", task.id), "content": lesson}))?;
    }
    session.check(&task)?;
    session
        .tool("task-manager", json!({"taskId": task.id, "status": "done", "contextContent": "Ready for review."}))?;
    Some(false)
}

fn build_step(session: &mut Session, task: &Task, words: &str) -> Option<()> {
    let evidence = session.project.task_files(task).evidence();
    let files = evidence.files.into_iter().filter(|file| file.path.ends_with(".ts") && !file.path.contains('*'));
    let path = files.min_by_key(|file| file.touched).map_or("src/app.ts".to_owned(), |file| file.path);
    // It has real code for the first plan that a person meets, and for any other writes the step as a comment.
    session.edit(&path, |text| {
        if path == LOGIN_LIMITER { BUILT_LIMITER.to_owned() } else { format!("{text}// {words}\n") }
    })?;
    session.edit(&plan_file(task)?, |text| text.replacen("[ ]", "[x]", 1))
}

/// It knows the one fix that the check asks for. Any other comment it only writes above its line.
fn answer_review(session: &mut Session, task: &Task, comments: &[CodeComment]) -> Option<()> {
    const WRONG_CODE: &str = "link_expired";
    for comment in comments.iter().rev().filter(|comment| !comment.place.removed && !comment.code.contains(WRONG_CODE))
    {
        let Some(lines) = comment.place.lines else { continue };
        let mark = if comment.place.path.ends_with(".ts") { "//" } else { "#" };
        session.edit(&comment.place.path, |text| {
            let start: usize = text.split_inclusive('\n').take(lines.first - 1).map(str::len).sum();
            format!("{}{mark} {}\n{}", &text[..start], comment.text.replace('\n', " "), &text[start..])
        })?;
    }
    if session.project.task_files(task).work.is_some_and(|work| work.changes.contains_key(CHANGE_EMAIL)) {
        session.edit(CHANGE_EMAIL, |text| text.replace(WRONG_CODE, "invalid_token"))?;
    }
    Some(())
}

fn plan_file(task: &Task) -> Option<String> {
    Some(format!("{FOLDER}/{}", Folder::of(task).ok()?.plan()))
}

/// It understands nothing, so it works a person's words in as they are.
fn revised(task: &Task, plan: &Plan) -> String {
    let text = decode(&plan.text);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    if text.trim().is_empty() {
        lines = vec![format!(
            "# {}\n\n- [ ] Make the change in `src/app.ts`\n- [ ] Cover it in `test/app.test.ts`",
            task.title
        )];
    }
    if plan.state() == PlanState::ChangesRequested
        && let Some(record) = plan.in_force()
    {
        for comment in &record.comments {
            if let Some(line) = comment.line_in(&text) {
                lines[line - 1] += &format!(" ({})", comment.text);
            }
        }
        if let Some(note) = &record.note {
            lines.push(format!("\n- [ ] {note}"));
        }
    }
    lines.join("\n")
}
