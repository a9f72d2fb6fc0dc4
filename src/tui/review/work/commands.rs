//! What the keys mean while a task's work is reviewed, in the list of files and in the diff.

use crate::model::id::{TaskId, TaskRef};
use crate::model::review::changes::Scope;
use crate::model::review::comment::Place;
use crate::model::task;
use crate::model::task::Task;
use crate::model::text::{one_line, truncate};
use crate::project::{Request, WorkAction};
use crate::tui::action::{Action, Motion};
use crate::tui::review::work::change_set::ChangeSet;
use crate::tui::review::work::comments::Placed;
use crate::tui::review::work::{WorkReview, comments, past_hold};
use crate::tui::state::event::{CodePlace, FileMark};
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::response::{Offer, PlanCommand, Response};
use crate::tui::state::scene::Scene;
use crate::tui::views::tasks::commands::offer_to_open_plan;
use crate::tui::widgets::diff::rows::{Arrangement, RowKind};
use crate::tui::widgets::diff::text::Side;

const QUOTE_COLUMNS: usize = 60;

pub fn offer(work: &WorkReview, action: Action, scene: &Scene<'_>) -> Option<Offer> {
    let changes = work.changes();
    if changes.scope == Scope::PastHold
        && let Some(offer) = past_hold::offer(work, action, scene)
    {
        return Some(offer);
    }
    let pane = &changes.pane;
    let task = scene.data.find_task(&work.id);
    let on_file =
        |offer: Offer| if changes.current().is_some() { offer } else { Offer::refused("there is no file here") };
    let in_diff = |offer: Offer| if work.is_in_diff { offer } else { on_file(Offer::NotInFooter) };
    let comment = if work.is_in_diff { changes.current_comment() } else { None };
    let kind = pane.current().map(|row| row.kind);
    let offer = match action {
        Action::Approve | Action::SendBack if work.is_being_read => Offer::refused("the changes are still being read"),
        Action::Approve => {
            task.map_or(Offer::Idle, |task| offer_decision(WorkAction::Accept, task, scene, Offer::Worded("accept")))
        }
        Action::SendBack => {
            task.map_or(Offer::Idle, |task| offer_decision(WorkAction::SendBack, task, scene, Offer::Available))
        }
        Action::Diff => offer_to_open_plan(task),
        Action::Back if pane.has_range() => Offer::Worded("cancel"),
        Action::Back if work.is_in_diff => Offer::Worded("files"),
        Action::Open if !work.is_in_diff => on_file(Offer::Available),
        Action::Open => match kind {
            Some(RowKind::Heading) if is_folded(changes) => Offer::Worded("unfold"),
            Some(RowKind::Gap { .. }) => Offer::Worded("more"),
            Some(_) | None => Offer::NotInFooter,
        },
        Action::Comment if comment.is_some_and(|placed| !placed.is_sent) && !pane.has_range() => {
            Offer::Worded("reword")
        }
        Action::Comment => in_diff(Offer::Available),
        Action::Range if !work.is_in_diff => Offer::refused("open a file first"),
        Action::Range => Offer::in_footer_if(!pane.has_range()),
        Action::Archive => match comment {
            Some(placed) => Offer::only_if(!placed.is_sent, "that comment has been sent"),
            None => Offer::refused("there is no comment here"),
        },
        Action::New if comment.is_some() => Offer::Available,
        Action::New => Offer::Refused(format!(
            "move to a comment to save it as a memory; {} goes to the next match",
            scene.key(Action::StepByMatch(1))
        )),
        Action::Mark if changes.current().is_some_and(|entry| entry.file.is_read) => Offer::Worded("unread"),
        Action::Mark => on_file(Offer::Available),
        Action::Edit if changes.current().is_some_and(|entry| entry.file.after.is_none()) => {
            Offer::refused("the file was deleted")
        }
        Action::Edit => on_file(Offer::Available),
        Action::Revert => on_file(Offer::Worded("take back")),
        Action::ToggleLayout if pane.arrangement() == Arrangement::Unified => in_diff(Offer::Worded("split")),
        Action::ToggleLayout => in_diff(Offer::Worded("unified")),
        Action::StepByChange(_) | Action::StepByFile(_) | Action::Reach(_) | Action::Focus => in_diff(Offer::Available),
        _ => return None,
    };
    Some(offer)
}

fn offer_decision(action: WorkAction, task: &Task, scene: &Scene<'_>, if_allowed: Offer) -> Offer {
    match action.obstacle(scene.data.backlog(), task) {
        _ if task.place == task::Place::Archive => Offer::archived(),
        Some(obstacle) => Offer::Refused(format!("{} {obstacle}", task.id)),
        None => if_allowed,
    }
}

fn shown(work: &WorkReview) -> Option<String> {
    Some(work.known()?.shown.clone())
}

/// `shown` stands for the changes that were read, if any were. `comments` is how many go along.
pub fn ask_for_note(id: TaskId, shown: Option<String>, comments: usize) -> Response {
    Response::prompt(format!("Send back the work on {id}"), Purpose::SendWorkBack { id, shown, comments }, "")
}

fn is_folded(changes: &ChangeSet) -> bool {
    changes.position().is_some_and(|file| changes.pane.sections()[file].is_folded)
}

/// Only for an action that is on offer.
pub fn run(work: &mut WorkReview, action: Action, scene: &Scene<'_>) -> Option<Response> {
    let id = TaskRef::from(&work.id);
    let is_in_diff = work.is_in_diff;
    let is_outdated = work.freshness.is_outdated();
    let changes = work.changes_mut();
    let scope = changes.scope;
    let is_past_hold = scope == Scope::PastHold;
    match action {
        // Said at once, and not after a note has been typed.
        Action::Approve | Action::SendBack if is_outdated => return Some(Response::ReviewWorkAgain(work.id.clone())),
        Action::Archive if is_past_hold && is_outdated => return Some(Response::ReviewWorkAgain(work.id.clone())),
        Action::Approve if is_past_hold => return Some(past_hold::settle(work, false)),
        Action::Archive if is_past_hold => return Some(past_hold::settle(work, true)),
        Action::Approve => {
            let accept = Request::DecideWork { id, action: WorkAction::Accept, note: None, shown: shown(work) };
            return Some(Response::perform(accept));
        }
        Action::SendBack => {
            return Some(ask_for_note(work.id.clone(), shown(work), scene.detail.files().code_comments));
        }
        Action::Diff => return Some(Response::Plan(PlanCommand::Review, work.id.clone())),
        Action::Comment => return ask_for_comment(work, scene),
        Action::Archive => {
            let comment = &changes.current_comment()?.comment;
            let (place, shown) = (comment.place.clone(), comment.version.clone());
            return Some(Response::perform(Request::CommentOnCode { id, place, scope, shown, text: String::new() }));
        }
        Action::New => return remember(changes, scene),
        Action::Mark => return toggle_read(work, scene),
        Action::Edit => {
            let file = &changes.current()?.file;
            let (path, version) = (file.path.clone(), file.after.clone()?);
            return Some(Response::EditCode(CodePlace { path, version, line: changes.pane.line_to_edit() }));
        }
        Action::Revert => {
            let path = changes.current()?.file.path.clone();
            return Some(Response::perform(Request::TakeBackFile { id, path, scope }));
        }
        Action::Reach(by) => return Some(widen_context(changes, by)),
        Action::Focus => {
            let is_whole = changes.pane.sections()[changes.position()?].shows_whole_file();
            return Some(widen_context(changes, if is_whole { isize::MIN } else { isize::MAX }));
        }
        Action::Back if changes.pane.has_range() => changes.pane.toggle_range(),
        Action::Back if is_in_diff => work.is_in_diff = false,
        Action::Open if !is_in_diff => open_file(work),
        Action::Open => match changes.pane.current()? {
            row if row.kind == RowKind::Heading => changes.pane.set_folded(row.file, !is_folded(changes)),
            row if matches!(row.kind, RowKind::Gap { .. }) => changes.pane.open_gap(),
            _ if is_past_hold => {}
            _ => return ask_for_comment(work, scene),
        },
        Action::Range => changes.pane.toggle_range(),
        Action::ToggleLayout => changes.pane.switch_arrangement(),
        Action::StepByFile(by) => changes.pane.step_by_file(by),
        Action::StepByChange(by) => {
            if !changes.pane.step_by_change(by) {
                return Some(Response::info(if by < 0 {
                    "There is no earlier change"
                } else {
                    "That was the last change"
                }));
            }
            work.is_in_diff = true;
        }
        Action::Move(Motion::Horizontal(by)) => {
            let side = if by < 0 { Side::Old } else { Side::New };
            // Where there is no other side, the reviewer goes to the next tab.
            if !is_in_diff || (!changes.pane.go_to_side(side) && changes.pane.arrangement() == Arrangement::Unified) {
                return None;
            }
        }
        Action::Move(Motion::Vertical(by)) if is_in_diff => changes.pane.step(by),
        Action::Move(Motion::Page(by)) if is_in_diff => changes.pane.turn_half_pages(by),
        Action::Move(Motion::Top) if is_in_diff => changes.pane.go_to_file(0),
        Action::Move(Motion::Bottom) if is_in_diff => changes.pane.go_to_end(),
        Action::Move(Motion::Vertical(by)) => step_in_list(work, by),
        Action::Move(Motion::Page(by)) => step_in_list(work, by * work.list.half_page()),
        Action::Move(Motion::Top) => step_in_list(work, isize::MIN),
        Action::Move(Motion::Bottom) => step_in_list(work, isize::MAX),
        _ => return None,
    }
    Some(Response::Nothing)
}

pub fn step_in_list(work: &mut WorkReview, by: isize) {
    let file = work.list.step(work.changes().position().unwrap_or(0), by);
    work.changes_mut().pane.go_to_file(file);
}

pub fn open_file(work: &mut WorkReview) {
    let Some(file) = work.changes().position() else { return };
    work.is_in_diff = true;
    if is_folded(work.changes()) {
        work.changes_mut().pane.set_folded(file, false);
    }
}

fn widen_context(changes: &mut ChangeSet, by: isize) -> Response {
    match changes.pane.widen_context(by) {
        Some(lines) => Response::info(format!("{lines} lines around each change of this file")),
        None => Response::info("The whole file"),
    }
}

/// Marking a file goes on to the next one that has not been read, and after the last one back to the list.
fn toggle_read(work: &mut WorkReview, scene: &Scene<'_>) -> Option<Response> {
    let task = scene.data.find_task(&work.id)?.clone();
    let file = work.changes().current()?.file.clone();
    let is_read = !file.is_read;
    for changes in &mut work.tabs {
        changes.set_read(&file, is_read);
    }
    work.worded_at = None;
    if is_read {
        match work.changes().next_unread() {
            Some(next) => work.changes_mut().pane.go_to_file(next),
            None => work.is_in_diff = false,
        }
    }
    Some(Response::MarkFileRead(Box::new(FileMark { task, file, is_read })))
}

/// On the range, the line or the file. It starts from the comment that is there.
fn ask_for_comment(work: &WorkReview, scene: &Scene<'_>) -> Option<Response> {
    let changes = work.changes();
    if work.is_in_diff
        && let Some(path) = changes.pane.range_begun_elsewhere()
    {
        let key = scene.key(Action::Back);
        return Some(Response::info(format!("The range began in {path}, and has to end there; {key} drops it")));
    }
    let entry = changes.current()?;
    let lines = if work.is_in_diff { changes.pane.selected_lines() } else { None };
    let place = comments::place(&entry.file.path, lines.as_ref());
    let mut unsent = entry.comments.iter().filter(|placed| !placed.is_sent);
    let earlier = match changes.current_comment() {
        Some(placed) if !placed.is_sent && work.is_in_diff && !changes.pane.has_range() => Some(placed),
        Some(_) | None => unsent.find(|placed| placed.comment.place == place),
    };
    let (place, shown, typed) = match earlier {
        Some(Placed { comment, .. }) => (comment.place.clone(), comment.version.clone(), comment.text.clone()),
        None if place.lines.is_none() || place.removed => (place, None, String::new()),
        None => (place, entry.file.after.clone(), String::new()),
    };
    let mut title = name_of(&place);
    if let (Some(lines), Some(diff)) = (&lines, &changes.pane.sections()[changes.position()?].diff)
        && earlier
            .is_none_or(|placed| placed.comment.place.lines.is_some_and(|about| about.first == lines.lines.start + 1))
    {
        let code = truncate(diff.texts[lines.side].line(lines.lines.start).trim(), QUOTE_COLUMNS);
        title += &format!("  {}", one_line(&code));
    }
    let purpose = Purpose::CodeComment { id: work.id.clone(), scope: scope_of(work, earlier), place, shown };
    Some(Response::prompt(title, purpose, typed))
}

/// The removed lines of each tab are those of another text, and a comment keeps to the tab that it was made in.
fn scope_of(work: &WorkReview, earlier: Option<&Placed>) -> Scope {
    let Some(earlier) = earlier.filter(|placed| placed.comment.place.removed && !placed.is_in_place) else {
        return work.changes().scope;
    };
    let has_it_in_place = |changes: &&ChangeSet| {
        let mut comments = changes.entries.iter().flat_map(|entry| &entry.comments);
        comments.any(|placed| placed.is_in_place && placed.comment == earlier.comment)
    };
    work.tabs.iter().find(has_it_in_place).unwrap_or(work.changes()).scope
}

/// The heading above says which folder it is in.
fn name_of(place: &Place) -> String {
    let name = place.path.rsplit('/').next().unwrap_or_default();
    Place { path: name.to_owned(), ..place.clone() }.to_string()
}

fn remember(changes: &ChangeSet, scene: &Scene<'_>) -> Option<Response> {
    let memory = comments::as_memory(&changes.current_comment()?.comment);
    let mut live = scene.data.memories().all.iter().filter(|known| !known.is_archived());
    if let Some(known) = live.find(|known| known.summary == memory.summary && known.links == memory.links) {
        return Some(Response::info(format!("{} says that already", known.id)));
    }
    Some(Response::perform(Request::AddMemory(memory)))
}
