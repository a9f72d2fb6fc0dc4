//! Sending a request off, and taking in what comes back: new data, a result, or a refusal that has a way out.

use std::collections::HashSet;

use crossterm::event::KeyCode;
use ratatui::style::Style;

use crate::error::{Error, ErrorKind, Result};
use crate::model::id::{EntryId, MemoryId, TaskId};
use crate::model::text::count;
use crate::project::{Direction, Masking, MemoryEdit, OperationReport, PlanAction, Request, TaskEdit, TaskFiles};
use crate::tui::View;
use crate::tui::action::{Action, Target};
use crate::tui::app::{App, Effect, Loaded, Pending, Tone};
use crate::tui::keymap::Key;
use crate::tui::overlay::{Dialog, Overlay, Prompt, Then};
use crate::tui::pages::Page;

impl App {
    pub(super) fn perform(&mut self, request: Request) {
        self.perform_with(request, Masking::Ask);
    }

    pub(super) fn perform_with(&mut self, request: Request, masking: Masking) {
        if self.is_saving() {
            if let Request::SaveDraft { draft, .. } = request {
                return self.effects.push(Effect::LeaveDraft(draft));
            }
            return self.say(Tone::Warning, "The last change is still waiting for the project's lock");
        }
        self.pending = Some(Pending { prompt: None });
        self.effects.push(Effect::Perform(Box::new(request), masking));
    }

    pub(super) fn on_loaded(&mut self, loaded: Loaded) {
        let is_first = self.task_types.is_empty();
        let mut stale = Vec::new();
        if let Some((tasks, types)) = loaded.tasks {
            (self.task_set, self.task_types) = (tasks, types);
            self.graph.forget_layout();
            self.detail.forget_files();
            stale.extend([View::Backlog, View::Graph, View::Memory]);
        }
        if let Some(memories) = loaded.memories {
            self.memory_set = memories;
            self.refinement.is_stale = true;
            self.detail.invalidate();
            stale.extend([View::Memory, View::Stats]);
        }
        match loaded.audit {
            Some(Ok(lines)) => {
                if !lines.continues {
                    self.audit = crate::tui::app::AuditLog {
                        is_loaded: true,
                        skips_older: lines.skips_older,
                        ..Default::default()
                    };
                }
                self.audit.entries.extend(lines.entries);
                self.audit.unreadable += lines.unreadable;
                stale.extend([View::Audit, View::Stats]);
            }
            Some(Err(error)) => self.say(Tone::Error, error.to_string()),
            None => {}
        }
        if is_first {
            // The full examination follows; this much is known at once, and keeps the banner from jumping in.
            self.faults = [self.task_set.damage(), self.memory_set.faults().to_vec()].concat();
            self.faults.dedup();
        }
        if let Some(overview) = loaded.overview {
            self.overview = *overview;
            self.sort_inbox();
            self.detail.forget_files();
            self.detail.invalidate();
            stale.push(View::Context);
        }
        if is_first {
            // An agent that was waiting before the dashboard opened is on its first frame.
            self.effects.retain(|effect| !matches!(effect, Effect::Alert(_)));
        }
        stale.into_iter().for_each(|view| self.panes[view as usize].is_stale = true);
    }

    pub(super) fn on_performed(&mut self, request: Request, outcome: Result<OperationReport>, loaded: Loaded) {
        let prompt = self.pending.take().and_then(|pending| pending.prompt);
        let next = outcome.as_ref().ok().and_then(|report| self.next_in_triage(&request, report));
        let before: HashSet<u64> = self.pane().list.items().map(|(.., key)| key).collect();
        self.on_loaded(loaded);
        self.refresh_rows();
        let is_back_in_inbox =
            |key: &u64| self.view == View::Inbox && matches!(request, Request::Reverse { .. }) && !before.contains(key);
        if let Some(key) = next.or_else(|| self.pane().list.items().map(|(.., key)| key).find(is_back_in_inbox)) {
            self.pane_mut().list.select_key(key);
        }
        match outcome {
            Ok(report) => self.on_done(&request, report),
            Err(error) => self.on_refused(request, error, prompt),
        }
    }

    /// Closing a task or keeping a memory settles it, so the cursor goes on rather than after it.
    fn next_in_triage(&self, request: &Request, report: &OperationReport) -> Option<u64> {
        let settles = match request {
            Request::EditTasks { edit: TaskEdit { status: Some(status), .. }, .. } => {
                let is_grouped = self.view == View::Backlog && !self.backlog.is_board && !self.pane().is_ranked;
                is_grouped
                    && status.is_closed()
                    && self.selected_task().is_some_and(|task| !task.is_closed() && report.concerns(&task.id))
            }
            Request::EditMemories { edit: MemoryEdit { reviewed: true, .. }, .. } => {
                self.view == View::Memory && report.subjects.len() == 1
            }
            _ => false,
        };
        if !settles {
            return None;
        }
        let list = &self.pane().list;
        let is_left = |&(row, position, key): &(usize, usize, u64)| {
            row != list.cursor
                && !list.marks.contains(&key)
                && (self.view == View::Memory || !self.tasks().tasks[position].is_closed())
        };
        let after = list.items().filter(is_left).find(|(row, ..)| *row > list.cursor);
        after.or_else(|| list.items().rfind(is_left).filter(|_| self.view != View::Memory)).map(|(.., key)| key)
    }

    fn on_done(&mut self, request: &Request, mut report: OperationReport) {
        if !report.masked.is_empty() {
            report.summary.push_str(&format!("; masked {}", count(report.masked.len(), "secret")));
        }
        let first = report.subjects.first().map(EntryId::to_string).unwrap_or_default();
        match request {
            Request::AddTask { .. } => drop(self.reveal(&Target::Task(TaskId::new(first)))),
            Request::AddMemory(_) | Request::MergeMemories { .. } => {
                self.reveal(&Target::Memory(MemoryId::new(first)));
            }
            Request::Reverse { .. } => {
                let position = if self.view == View::Memory {
                    self.memories().candidates(&first)
                } else {
                    self.tasks().candidates(&first)
                };
                if let Some(&position) =
                    position.first().filter(|_| self.view == View::Memory || self.view.shows_tasks())
                {
                    self.pane_mut().list.select(position);
                }
            }
            Request::PurgeMemories(_) if report.warnings.len() > 1 => {
                self.list_what_a_purge_left(std::mem::take(&mut report.warnings));
            }
            Request::DecidePlan { .. } => self.close_review(),
            Request::SaveDraft { .. } => {
                let reviewed = self.review.as_ref().map(|review| review.id.clone());
                reviewed.into_iter().for_each(|id| self.open_review(id, false));
            }
            _ => {}
        }
        if report.subjects.len() > 1 || self.pane().list.marked().len() < 2 {
            self.pane_mut().list.marks.clear();
        }
        self.detail.is_focused &= self.selected().is_some() && self.view != View::Inbox;
        let way_back = match request {
            _ if !report.undoable => String::new(),
            Request::Reverse { direction: Direction::Undo, .. } => {
                format!(" · {} redoes", self.preferences.keymap.hint(Action::Redo))
            }
            _ => format!(" · {} undoes", self.preferences.keymap.hint(Action::Undo)),
        };
        let tone = if report.warnings.is_empty() { Tone::Success } else { Tone::Warning };
        self.say(tone, report.told() + &way_back);
    }

    fn on_refused(&mut self, request: Request, error: Error, prompt: Option<Prompt>) {
        let ask = |title: &str| Dialog::new(title, Page::of(&error.cause, Style::new()));
        let dialog = match (error.kind, request) {
            (ErrorKind::HoldsSecret, request) => return self.ask_about_secrets(request, &error, prompt),
            (kind @ (ErrorKind::OpenDependencies | ErrorKind::FailingChecks), Request::EditTasks { ids, edit, .. }) => {
                let force = Then::Perform(Request::EditTasks { ids, edit, force: true });
                let (title, verb) = if kind == ErrorKind::FailingChecks {
                    ("Close it anyway?", "close anyway")
                } else {
                    ("Start it anyway?", "start")
                };
                ask(title).choice(Key::letter('y'), verb, force.clone()).choice(Key::plain(KeyCode::Enter), verb, force)
            }
            (ErrorKind::StepBlocked, Request::Reverse { direction, .. }) => ask("Left as it is").choice(
                Key::letter('s'),
                "skip this step",
                Then::Perform(Request::Reverse { direction, skip: true }),
            ),
            (ErrorKind::ChangedMeanwhile, Request::SaveDraft { draft, .. }) => Dialog {
                on_close: Then::LeaveDraft(draft.clone()),
                ..ask("Whose version?")
                    .choice(Key::letter('e'), "edit both", Then::ResolveInEditor(draft.clone()))
                    .choice(
                        Key::letter('m'),
                        "mine",
                        Then::Perform(Request::SaveDraft { draft: draft.clone(), overwrite: true }),
                    )
                    .choice(Key::letter('t'), "theirs", Then::LeaveDraft(draft))
            },
            (_, Request::SaveDraft { draft, .. }) => {
                let retry = Then::Perform(Request::SaveDraft { draft: draft.clone(), overwrite: false });
                Dialog {
                    on_close: Then::LeaveDraft(draft),
                    ..ask("Not saved").choice(Key::letter('r'), "try again", retry)
                }
            }
            (
                ErrorKind::ChangedMeanwhile,
                Request::DecidePlan { id, action: PlanAction::Approve | PlanAction::SendBack, .. },
            ) => {
                prompt.iter().for_each(|prompt| self.abandon(prompt));
                return self.open_review(TaskId::new(id.as_str()), true);
            }
            _ => {
                return match prompt.filter(|_| self.overlay.is_none()) {
                    Some(prompt) => {
                        self.overlay = Some(Overlay::Prompt(Prompt { error: Some(error.to_string()), ..prompt }))
                    }
                    None => self.say(Tone::Error, error.to_string()),
                };
            }
        };
        self.overlay = Some(Overlay::Dialog(dialog));
    }

    pub(super) fn on_task_files(&mut self, files: TaskFiles) {
        self.detail.set_files(files);
        self.fill_review();
    }
}
