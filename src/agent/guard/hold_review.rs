//! Keeping a session's record of its hold, so that an agent's command cannot end the hold by changing the files.
//!
//! A hold that the files stop showing is kept in doubt, unless a person ended it or no agent could have.

use std::time::SystemTime;

use crate::agent::calls::open::OpenCalls;
use crate::agent::guard::hold::{Hold, WaitingPlan, may_be_built};
use crate::agent::session::lineage::Lineage;
use crate::agent::session::presence::live_sessions;
use crate::agent::session::state::{Doubt, LastHold, Session, last_decision};
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::plan::GoverningPlan;
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::project::{Folder, Project, SessionFile};

/// Takes in whatever has happened to the settings and the files since the session was last looked at.
pub fn catch_up(view: &ProjectView, settings: &Settings, open_calls: &OpenCalls, lineage: &mut Lineage) {
    let session = &mut lineage.current;
    // Where an agent's command may have switched `hold_edits` off, it stays on for as long as the session is held.
    session.outlasts_setting = !settings.hold_edits
        && session.last_hold.is_some()
        && (session.outlasts_setting || may_be_writing(&view.project, open_calls, session));
    review(view, settings, open_calls, lineage);
}

/// Notes the hold that the files show, or why the last one still stands.
pub fn review(view: &ProjectView, settings: &Settings, open_calls: &OpenCalls, lineage: &mut Lineage) {
    let hold = Hold::new(view, settings, lineage);
    lineage.current.last_hold = if let Some(WaitingPlan { task, plan }) = hold.holding_plan() {
        let journal_length = view.project.journal().length();
        let subtask = lineage.active_task(view).map(|active| active.id);
        let subtask = subtask.filter(|active| view.ancestors(active).contains(&task.id));
        Some(LastHold { task: task.id, subtask, decision: last_decision(&plan), journal_length, doubt: None })
    } else if hold.is_enabled()
        && let Some(last) = &lineage.current.last_hold
        && let Some(doubt) = doubt_about(view, open_calls, lineage, last)
    {
        Some(LastHold { doubt: Some(doubt), ..last.clone() })
    } else {
        None
    };
}

/// For both ends of a call that could change what holds another session, which may be idle all the while.
pub fn review_others(view: &ProjectView, open_calls: &OpenCalls, lineage: &mut Lineage) -> Result<()> {
    let project = &view.project;
    for stored in project.sessions().written_since::<Session>(SessionFile::State, SystemTime::UNIX_EPOCH) {
        if stored.last_hold.is_none() || stored.parent.is_some() || stored.id == lineage.current.id {
            continue;
        }
        let mut other = Lineage::detached(stored.clone());
        catch_up(view, &project.settings(), open_calls, &mut other);
        let Session { last_hold, outlasts_setting, .. } = other.current;
        if last_hold == stored.last_hold && outlasts_setting == stored.outlasts_setting {
            continue;
        }
        let root = lineage.root_mut();
        if root.id == stored.id {
            root.last_hold = last_hold;
            root.outlasts_setting = outlasts_setting;
        } else if let Some(latest) = Session::read(project, &stored.id) {
            // Read again, since another run may have changed the rest meanwhile.
            let updated = Session { last_hold, outlasts_setting, ..latest };
            project.sessions().write(&stored.id, SessionFile::State, &updated)?;
        }
    }
    Ok(())
}

/// For a person's choice of task, which ends every hold but that task's own.
pub fn end_holds(project: &Project, session: &mut Session) -> Result<()> {
    session.left_held.clear();
    session.last_hold = None;
    for other in project.other_worktrees() {
        if Session::read(&other, &session.id).is_some() {
            other.sessions().forget(&session.id, SessionFile::State)?;
        }
    }
    Ok(())
}

/// A plan that a child waits on holds those that started it too.
pub fn hold_ancestors(view: &ProjectView, lineage: &mut Lineage, task: &Task) {
    let governing = view.governing_plan(task);
    if !governing.holds_edits() {
        return;
    }
    let GoverningPlan { owner: task, plan } = governing;
    let tasks = view.tasks();
    for ancestor in &mut lineage.ancestors {
        ancestor.left_held.retain(|(id, _)| *id != task.id);
        let is_busy_with_another = ancestor.open_task(tasks.backlog()).is_some_and(|current| current.id != task.id);
        // One in between that has no task of its own works under its parent's.
        if is_busy_with_another || (ancestor.parent.is_some() && ancestor.task.is_none()) {
            ancestor.left_held.push((task.id.clone(), last_decision(&plan)));
        } else {
            ancestor.task = Some(task.id.clone());
        }
        if ancestor.last_hold.is_none() {
            ancestor.last_hold.clone_from(&lineage.current.last_hold);
        }
    }
}

/// Whether a call that could change any file may be under way, in this session or in another.
fn may_be_writing(project: &Project, open_calls: &OpenCalls, session: &Session) -> bool {
    let is_writing = |other: &Session| other.has_left_a_command_running || !other.work.writing_calls.is_empty();
    session.has_left_a_command_running
        || open_calls.may_be_writing(&session.id)
        || live_sessions(project).iter().any(is_writing)
}

/// Why a hold that the files no longer show has to stand, if it does.
fn doubt_about(view: &ProjectView, open_calls: &OpenCalls, lineage: &Lineage, last: &LastHold) -> Option<Doubt> {
    let project = &view.project;
    if lineage.active_task(view).is_some_and(|task| may_be_built(project, view.tasks().backlog(), &task)) {
        return None;
    }
    // The person has chosen another task for the session that started this one.
    let is_on_it = |session: &Session| last.subtask.iter().chain([&last.task]).any(|id| session.is_on(id));
    if lineage.is_child() && !lineage.sessions().any(is_on_it) {
        return None;
    }
    let is_readable = match view.task(&last.task) {
        Some(task) => {
            let decision = last_decision(&project.plan(&task));
            if decision.is_some() && decision != last.decision {
                return None;
            }
            Folder::of(&task).and_then(|folder| project.files().plan(&folder)).is_ok()
        }
        None => view.tasks().damage().is_empty(),
    };
    if project.journal().has_person_settled(&last.task, last.journal_length) {
        return None;
    }
    if let Some(subtask) = &last.subtask
        && (project.journal().has_person_settled(subtask, last.journal_length)
            || project.journal().parent_given_by_person(subtask, last.journal_length).is_some())
    {
        return None;
    }
    if matches!(last.doubt, Some(Doubt::ChangedByAgent | Doubt::Cleaned)) {
        return last.doubt;
    }
    if !is_readable {
        return Some(Doubt::Unreadable);
    }
    // At any other time it was a person's own edit, or git's.
    may_be_writing(project, open_calls, &lineage.current).then_some(Doubt::ChangedByAgent)
}
