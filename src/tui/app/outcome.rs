//! What the person is told when a change has landed, and what they are asked when it was refused.
//!
//! A refusal is recognised by its kind, never by its words.

use ratatui::style::Style;

use crate::error::{Error, ErrorKind};
use crate::model::id::TaskId;
use crate::model::text::count;
use crate::project::{Direction, Masking, OperationReport, PlanAction, Request};
use crate::tui::action::Action;
use crate::tui::keymap::{Key, Keymap};
use crate::tui::state::data::Data;
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::span;

pub fn message(request: &Request, mut report: OperationReport, keymap: &Keymap) -> (Tone, String) {
    if !report.masked.is_empty() {
        report.summary += &format!("; masked {}", count(report.masked.len(), "secret"));
    }
    let mut text = report.told();
    if report.undoable {
        if matches!(request, Request::Reverse { direction: Direction::Undo, .. }) {
            text += &format!(" · {} redoes", keymap.hint(Action::Redo));
        } else {
            text += &format!(" · {} undoes", keymap.hint(Action::Undo));
        }
    }
    let tone = if report.warnings.is_empty() { Tone::Success } else { Tone::Warning };
    (tone, text)
}

/// The files that still hold the text are too many for the message line, and too important to fade.
pub fn what_a_purge_left(warnings: &[String]) -> Dialog {
    Dialog::new("Purged; check these", with_bullets(&format!("- {}", warnings.join("\n- "))))
}

/// What the person can do about a refusal.
pub enum WayOut {
    Ask(Dialog),
    /// The request's prompt waits for the answer.
    AskAboutSecrets(Dialog),
    ReadPlanAgain(TaskId),
    ReadWorkAgain(TaskId),
}

pub fn way_out(request: Request, error: &Error, data: &Data) -> Option<WayOut> {
    let ask = |title: &str| Dialog::new(title, Page::of(&error.cause, Style::new()));
    let dialog = match (error.kind, request) {
        (ErrorKind::HoldsSecret, request) => return Some(WayOut::AskAboutSecrets(ask_about_secrets(request, error))),
        (ErrorKind::OpenDependencies, Request::EditTasks { ids, edit, .. }) => {
            with_yes(ask("Start it anyway?"), "start", Request::EditTasks { ids, edit, force: true })
        }
        (ErrorKind::FailingChecks, Request::EditTasks { ids, edit, .. }) => {
            with_yes(ask("Close it anyway?"), "close anyway", Request::EditTasks { ids, edit, force: true })
        }
        (ErrorKind::StepBlocked, Request::Reverse { direction, .. }) => {
            let skip = Then::Perform(Request::Reverse { direction, skip: true });
            ask("Left as it is").choice(Key::letter('s'), "skip this step", skip)
        }
        (ErrorKind::ChangedMeanwhile, Request::SaveDraft { draft, .. }) => {
            let overwrite = Then::Perform(Request::SaveDraft { draft: draft.clone(), overwrite: true });
            ask("Whose version?")
                .choice(Key::letter('e'), "edit both", Then::ResolveInEditor(draft.clone()))
                .choice(Key::letter('m'), "mine", overwrite)
                .choice(Key::letter('t'), "theirs", Then::LeaveDraft(draft.clone()))
                .closing_with(Then::LeaveDraft(draft))
        }
        (_, Request::SaveDraft { draft, .. }) => {
            let retry = Then::Perform(Request::SaveDraft { draft: draft.clone(), overwrite: false });
            ask("Not saved").choice(Key::letter('r'), "try again", retry).closing_with(Then::LeaveDraft(draft))
        }
        (
            ErrorKind::ChangedMeanwhile,
            Request::DecidePlan { id, action: PlanAction::Approve | PlanAction::SendBack, .. },
        ) => {
            return Some(WayOut::ReadPlanAgain(data.find_task(&id)?.id.clone()));
        }
        (ErrorKind::ChangedMeanwhile, Request::DecideWork { id, .. }) => {
            return Some(WayOut::ReadWorkAgain(data.find_task(&id)?.id.clone()));
        }
        _ => return None,
    };
    Some(WayOut::Ask(dialog))
}

fn with_yes(dialog: Dialog, label: &'static str, request: Request) -> Dialog {
    let yes = Then::Perform(request);
    dialog.choice(Key::letter('y'), label, yes.clone()).choice(Key::ENTER, label, yes)
}

fn ask_about_secrets(request: Request, found: &Error) -> Dialog {
    let on_close = if let Request::SaveDraft { draft, .. } = &request {
        Then::LeaveDraft(draft.clone())
    } else {
        Then::BackToPrompt
    };
    let text = format!("{}\n\nSaved as written, it goes to agents and into git.", found.cause);
    Dialog::new("Mask it?", with_bullets(&text))
        .choice(Key::ENTER, "mask", Then::PerformWith(request.clone(), Masking::Mask))
        .choice(Key::letter('w'), "save as written", Then::PerformWith(request, Masking::Keep))
        .closing_with(on_close)
}

/// A line that starts with `- ` wraps under its own text.
fn with_bullets(text: &str) -> Page {
    let mut page = Page::default();
    for line in text.lines() {
        match line.strip_prefix("- ") {
            Some(item) => page.hanging(vec![span("• ", Style::new())], vec![span(item, Style::new())]),
            None => page.line(vec![span(line, Style::new())]),
        }
    }
    page
}
