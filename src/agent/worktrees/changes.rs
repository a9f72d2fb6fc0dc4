//! Which worktrees a person's request has to land in. An agent only ever reads its own worktree's files.

use std::collections::BTreeSet;

use crate::agent::worktrees::{running, running_in, work};
use crate::error::{Error, Result};
use crate::model::activity::worktree::{Site, Worktree};
use crate::model::id::{TaskId, TaskRef};
use crate::model::plan::{Comment, PlanState, fingerprint, review_fingerprint};
use crate::model::task::Task;
use crate::project::worktrees::Step;
use crate::project::{OperationReport, PlanAction, Project, Request, WorkAction};

/// Whether it can change more than the site that it is made at.
pub fn may_reach_others(request: &Request) -> bool {
    matches!(
        request,
        Request::SendTask { id: Some(_), session: Some(_) }
            | Request::DecidePlan { action: PlanAction::Approve | PlanAction::SendBack, .. }
            | Request::DecideWork { .. }
            | Request::CommentOnCode { .. }
            | Request::TakeBackFile { .. }
            | Request::SettleHold { .. }
            | Request::ReplyToTask { .. }
            | Request::Reverse { .. }
    )
}

/// As [`Project::perform`] at that site, and wherever else the request is needed. All of it is one step of undo here.
pub fn perform(project: &Project, site: &Site, request: &Request) -> Result<OperationReport> {
    let is_a_persons = project.actor().agent.is_none();
    let reaches_others = is_a_persons && may_reach_others(request) && !project.other_worktrees().is_empty();
    if !reaches_others && *site == Site::Here {
        return project.perform(request);
    }
    let others = if reaches_others { project.other_sites() } else { Vec::new() };
    let site = &if *site == Site::Here { work::site_for(project, request)? } else { site.clone() };
    let mut step = Step::begin(project);
    let report = match request {
        Request::Reverse { direction, skip: false } => return step.reverse(*direction),
        Request::Reverse { skip: true, .. } => return project.perform(request),
        Request::SendTask { id: Some(id), session: Some(session) } => send(&mut step, project, id, session)?,
        Request::DecidePlan { id, action, note, shown } if may_reach_others(request) => {
            let decision = PlanDecision { id, action: *action, note, shown };
            decision.make(&mut step, &project.at(site)?, site, &besides(site, project, others))?
        }
        Request::DecideWork { id, action: WorkAction::Accept, note, .. } => {
            work::refuse_reworked_subtasks(&project.at(site)?, id)?;
            let (id, copies) = copies_of_work(&project.at(site)?, id, &besides(site, project, others))?;
            let mut report = step.perform(site, request)?;
            let action = WorkAction::Accept;
            let again = Request::DecideWork { id: TaskRef::from(&id), action, note: note.clone(), shown: None };
            for copy in copies {
                repeat(&mut step, &copy, &again, &mut report);
            }
            report
        }
        _ => step.perform(site, request)?,
    };
    Ok(step.finish(request, report))
}

/// Every site but that one.
fn besides(site: &Site, project: &Project, others: Vec<Project>) -> Vec<(Site, Project)> {
    let mut sites = vec![(Site::Here, project.clone())];
    sites.extend(others.into_iter().map(|other| (Site::Other(other.worktree()), other)));
    sites.retain(|(known, _)| known.root() != site.root());
    sites
}

/// The first has landed, so a failure is only a warning.
fn repeat(step: &mut Step<'_>, site: &Site, request: &Request, report: &mut OperationReport) {
    if let Err(error) = step.perform(site, request) {
        let place = site.other().map_or("here".to_owned(), |worktree| format!("in {}", worktree.name()));
        report.warnings.push(format!("it still waits {place}: {}", error.cause));
    }
}

/// The person's own and the main one, whose copies of a plan or of work would otherwise go on waiting.
fn is_lasting(site: &Site, project: &Project) -> bool {
    *site == Site::Here || project.is_in_main_worktree()
}

fn subtasks_of(id: &TaskId, project: &Project) -> BTreeSet<TaskId> {
    let tasks = project.tasks();
    let backlog = tasks.backlog();
    let Ok(position) = backlog.find(id) else { return BTreeSet::new() };
    backlog.tree.descendants(position).into_iter().map(|subtask| backlog.tasks[subtask].id.clone()).collect()
}

fn task_named(project: &Project, id: &TaskRef) -> Result<Task> {
    let tasks = project.tasks();
    Ok(tasks.backlog().tasks[tasks.backlog().find_unique(id)?].clone())
}

fn copy_of(id: &TaskId, project: &Project) -> Option<Task> {
    project.tasks().backlog().task_with(id).cloned()
}

fn send(step: &mut Step<'_>, project: &Project, id: &TaskRef, session: &str) -> Result<OperationReport> {
    let site = running(project).into_iter().find(|running| running.id == session).map(|running| running.site);
    let site = site.unwrap_or_default();
    let task = task_named(project, id)?;
    let request = Request::SendTask { id: Some(TaskRef::from(&task.id)), session: Some(session.to_owned()) };
    // Its copy there may only be behind, so a task that is closed here is refused here.
    if task.is_closed() {
        return project.perform(&request);
    }
    if let Site::Other(worktree) = &site
        && copy_of(&task.id, &project.at(&site)?).is_none()
    {
        return Err(lacks_task(&task.id, worktree, &project.worktree()));
    }
    step.perform(&site, &request)
}

fn lacks_task(id: &TaskId, there: &Worktree, here: &Worktree) -> Error {
    let folder = there.root.display();
    let hint = match here.branch.as_deref().map(shlex::try_quote) {
        Some(Ok(branch)) => format!("commit it here, then run `git merge {branch}` in {folder}"),
        Some(Err(_)) | None => format!("commit it here, then merge that commit in {folder}"),
    };
    Error::new(format!("{id} is not in {} yet", there.name())).hint(hint)
}

struct PlanDecision<'a> {
    id: &'a TaskRef,
    action: PlanAction,
    note: &'a Option<String>,
    shown: &'a Option<String>,
}

impl PlanDecision<'_> {
    /// Also where the very same text holds an agent, or waits in a lasting worktree. Comments go to each.
    fn make(
        &self,
        step: &mut Step<'_>,
        project: &Project,
        site: &Site,
        others: &[(Site, Project)],
    ) -> Result<OperationReport> {
        let task = task_named(project, self.id)?;
        let files = project.task_files(&task);
        let text = fingerprint(files.plan.under_review());
        let shown_in = |project: &Project| review_fingerprint(project.tasks().backlog(), &task.id, &files.plan);
        let shown = self.shown.clone().unwrap_or_else(|| shown_in(project));
        let mut copies = Vec::new();
        for (other_site, other) in others {
            let holds_an_agent = || running_in(other).iter().any(|session| session.held_by.as_ref() == Some(&task.id));
            if (is_lasting(other_site, other) || holds_an_agent())
                && let Some(copy) = copy_of(&task.id, other).filter(|copy| !copy.is_closed())
                && matches!(copy.plan.state, PlanState::Submitted | PlanState::Drifted | PlanState::Amended)
            {
                let theirs = other.task_files(&copy);
                // An approval covers the subtasks too, and the person has seen only these.
                let has_no_others = subtasks_of(&task.id, other).is_subset(&subtasks_of(&task.id, project));
                if fingerprint(theirs.plan.under_review()) == text && has_no_others {
                    copies.push((other_site, theirs.comments, shown_in(other)));
                }
            }
        }
        let mut comments: Vec<&Comment> = files.comments.iter().collect();
        for comment in copies.iter().flat_map(|(_, theirs, _)| theirs) {
            if comments.iter().all(|known| known.line != comment.line) {
                comments.push(comment);
            }
        }
        let id = TaskRef::from(&task.id);
        // A line has one comment, and one that is there already stays.
        let lacking = |present: &[Comment]| -> Vec<Request> {
            let new = comments.iter().filter(|comment| present.iter().all(|known| known.line != comment.line));
            new.map(|&comment| Request::CommentOnPlan { id: id.clone(), comment: comment.clone() }).collect()
        };
        let decision =
            |shown| Request::DecidePlan { id: id.clone(), action: self.action, note: self.note.clone(), shown };

        for comment in lacking(&files.comments) {
            step.perform(site, &comment)?;
        }
        let mut report = step.perform(site, &decision(Some(shown)))?;
        for (other_site, present, shown_there) in &copies {
            for request in lacking(present).into_iter().chain([decision(Some(shown_there.clone()))]) {
                repeat(step, other_site, &request, &mut report);
            }
        }
        Ok(report)
    }
}

/// Where the same closed work has been merged to, and would wait again once its own worktree is removed.
fn copies_of_work(project: &Project, id: &TaskRef, others: &[(Site, Project)]) -> Result<(TaskId, Vec<Site>)> {
    let task = task_named(project, id)?;
    let closing = project.review_log(&task).0.pop();
    let mut sites = Vec::new();
    for (site, other) in others {
        if task.awaits_acceptance()
            && is_lasting(site, other)
            && let Some(copy) = copy_of(&task.id, other).filter(Task::awaits_acceptance)
            && other.review_log(&copy).0.pop() == closing
        {
            sites.push(site.clone());
        }
    }
    Ok((task.id, sites))
}
