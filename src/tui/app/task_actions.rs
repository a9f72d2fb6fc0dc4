//! Commands that change tasks.

use crate::agent::recipient;
use crate::model::id::TaskId;
use crate::model::task::{Place, Priority, Status, Task};
use crate::model::time;
use crate::project::{Document, ListEdit, Request, Side, TaskEdit};
use crate::tui::action::{Action, Target};
use crate::tui::app::{App, EditJob, Effect, TaskTab, Tone};
use crate::tui::input::Input;
use crate::tui::overlay::{Item, Overlay, Picker, Purpose, Then};
use crate::tui::views::{BOARD_COLUMNS, BacklogView};

impl App {
    pub(super) fn act_on_tasks(&mut self, action: Action) {
        if action == Action::New {
            return self.prompt("New task", Purpose::NewTask, "");
        }
        let Some(task) = self.selected_task().cloned() else { return };
        match action {
            Action::Status => {
                let options = Status::KNOWN.into_iter().zip("tibdc".chars()).map(|(status, key)| {
                    (
                        status.as_str().replace('_', " "),
                        Some(key),
                        status == task.status,
                        TaskEdit { status: Some(status), ..TaskEdit::default() },
                    )
                });
                self.edit_menu("Status", options);
            }
            Action::Priority => {
                let options = Priority::KNOWN.into_iter().zip("0123n".chars()).map(|(priority, key)| {
                    let label = priority.word().unwrap_or("none").to_owned();
                    (
                        label,
                        Some(key),
                        priority == task.priority,
                        TaskEdit { priority: Some(priority), ..TaskEdit::default() },
                    )
                });
                self.edit_menu("Priority", options);
            }
            Action::Type => {
                let options = self.task_types.clone().into_iter().enumerate().map(|(number, kind)| {
                    (
                        kind.clone(),
                        "fbrs".chars().nth(number),
                        task.kind.as_ref() == Some(&kind),
                        TaskEdit { kind: Some(kind), ..TaskEdit::default() },
                    )
                });
                self.edit_menu("Type", options);
            }
            Action::Send => self.send(task.id),
            Action::Dependencies => self.pick_dependencies(),
            Action::Rename => self.prompt(
                format!("Rename {}", task.id),
                Purpose::RenameTask { id: task.id, seen: task.title.clone() },
                &task.title,
            ),
            Action::Note => self.prompt(format!("Note on {}", task.id), Purpose::Note(task.id), ""),
            Action::Edit => self.edit_task_file(&task, self.detail.task_tab),
            Action::Archive if task.place == Place::Archive => self.perform(Request::RestoreTasks(self.chosen_ids())),
            Action::Archive => self.perform(Request::ArchiveTasks(self.chosen_ids())),
            Action::Reorder(by) => self.reorder(task, by),
            Action::ShiftColumn(by) => {
                if let Some((_, status)) = BacklogView::column_of(&task.status)
                    .checked_add_signed(by)
                    .and_then(|column| BOARD_COLUMNS.get(column))
                {
                    self.perform(self.edit_request(TaskEdit { status: Some(status.clone()), ..TaskEdit::default() }));
                }
            }
            _ => self.act_on_plan(action, task.id),
        }
    }

    pub(super) fn edit_request(&self, edit: TaskEdit) -> Request {
        Request::EditTasks {
            ids: self.chosen_ids(),
            edit: TaskEdit { stops_at_failing_checks: true, ..edit },
            force: false,
        }
    }

    /// Sending the task that waits for the next session takes it back.
    fn send(&mut self, id: TaskId) {
        let request = |session| Request::SendTask { id: Some((&id).into()), session };
        match recipient(&self.overview.running, None) {
            Ok(None) if self.overview.next_task.as_ref() == Some(&id) => {
                self.perform(Request::SendTask { id: None, session: None })
            }
            Ok(session) => self.perform(request(session)),
            Err(_) => {
                let items = self.overview.running.iter().map(|session| {
                    let task = session.task.as_deref().unwrap_or("no task");
                    let label = format!("{} · {task} · {}", session.agent, session.topic);
                    let note = format!("{}, {}", session.state(), time::ago(session.last_action_at, self.now));
                    Item::new(label, Then::Perform(request(Some(session.id.clone())))).note(note)
                });
                let next = Item::new("The next session to get a message", Then::Perform(request(None)));
                self.overlay =
                    Some(Overlay::Picker(Picker::numbered(format!("Send {id} to"), items.chain([next]).collect())));
            }
        }
    }

    /// Each option is its label, its key, whether it is the present value, and the edit that sets it.
    fn edit_menu(&mut self, field: &str, options: impl Iterator<Item = (String, Option<char>, bool, TaskEdit)>) {
        let item = |(label, hotkey, is_ticked, edit)| Item {
            hotkey,
            is_ticked,
            ..Item::new(label, Then::Perform(self.edit_request(edit)))
        };
        let title = format!("{field} of {}", self.chosen_name("task"));
        self.overlay = Some(Overlay::Picker(Picker::menu(title, options.map(item).collect())));
    }

    pub(super) fn edit_task_file(&mut self, task: &Task, tab: TaskTab) {
        let document = match tab {
            TaskTab::Brief | TaskTab::Memories | TaskTab::Git | TaskTab::Evidence => Document::brief(task),
            TaskTab::Plan => Document::plan(task),
            TaskTab::Log => Document::log(task),
        };
        match document {
            Ok(document) => self.effects.push(Effect::Edit(EditJob::Document(document, None))),
            Err(error) => self.say(Tone::Error, error.to_string()),
        }
    }

    /// Swaps with the neighbour on screen, which a heading between them rules out.
    fn reorder(&mut self, task: Task, by: isize) {
        let list = &self.pane().list;
        let Some((neighbour, _)) = list.cursor.checked_add_signed(by).and_then(|row| list.item(row)) else { return };
        let (side, other) = (if by < 0 { Side::Before } else { Side::After }, self.tasks().tasks[neighbour].id.clone());
        self.perform(Request::MoveTask { id: (&task.id).into(), side, other: (&other).into() });
    }

    fn pick_dependencies(&mut self) {
        let (backlog, chosen) = (self.tasks(), self.pane().list.chosen());
        let shared = |other: &usize| chosen.iter().all(|&task| backlog.graph.waits_for[task].contains(other));
        let (after, missing) = match chosen[..] {
            [only] => (backlog.graph.downstream(only), backlog.missing[only].clone()),
            _ => (Vec::new(), Vec::new()),
        };
        let is_offered =
            |other: &usize| shared(other) || (!chosen.contains(other) && backlog.tasks[*other].place != Place::Archive);
        let makes_cycle = |other: usize| !shared(&other) && after.get(other).is_some_and(Option::is_some);
        let mut offered: Vec<usize> = (0..backlog.tasks.len()).filter(is_offered).collect();
        offered.sort_by_key(|&other| (!shared(&other), backlog.tasks[other].is_closed(), makes_cycle(other)));

        let gone = |id: &String| Item {
            is_ticked: true,
            ..Item::new(id, Then::Go(Target::Task(TaskId::new(id)))).note("does not exist")
        };
        let item = |other: usize| {
            let item = Item { is_ticked: shared(&other), is_disabled: makes_cycle(other), ..self.task_item(other) };
            item.note(if makes_cycle(other) { "cycle" } else { "" })
        };
        let items = missing.iter().map(gone).chain(offered.into_iter().map(item)).collect();
        let mut picker = Picker::new(
            format!("{} waits for", self.chosen_name("task")),
            Some(Input::line("", "id or title", self.theme())),
            items,
        );
        picker.dependencies = Some((self.chosen_ids(), picker.ticked_tasks()));
        self.overlay = Some(Overlay::Picker(picker));
    }

    /// Enter with nothing ticked or unticked switches the task under the cursor.
    pub(super) fn save_dependencies(&mut self, mut picker: Picker) {
        let Some((ids, seen)) = picker.dependencies.clone() else { return };
        if !picker.was_ticked {
            picker.tick();
        }
        let depends_on = ListEdit::between(&seen, &picker.ticked_tasks());
        if !depends_on.is_empty() {
            self.perform(Request::EditTasks {
                ids,
                edit: TaskEdit { depends_on, ..TaskEdit::default() },
                force: false,
            });
        }
    }
}
