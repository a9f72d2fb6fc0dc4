//! Runs a command.

use crate::model::id::TaskId;
use crate::model::text::{count, printable};
use crate::project::{Direction, Request};
use crate::tui::action::Action;
use crate::tui::app::{App, Effect, Tone};
use crate::tui::input::Input;
use crate::tui::overlay::{Dialog, Overlay};
use crate::tui::{View, pages};

impl App {
    pub(super) fn run(&mut self, action: Action) {
        match self.obstacle(action) {
            Some(reason) if reason.is_empty() => {}
            Some(reason) => self.say(Tone::Info, reason),
            None => self.run_available(action),
        }
    }

    fn run_available(&mut self, action: Action) {
        match action {
            Action::Move(motion) => self.move_by(motion),
            Action::Show(view) => self.switch_to(view),
            Action::CycleView(by) => {
                self.switch_to(View::ALL[(self.view as isize + by).rem_euclid(View::ALL.len() as isize) as usize])
            }
            Action::CycleTab(by) => self.set_tab(self.tab() as isize + by),
            Action::ScrollDetail(by) => self.scroll_detail(by),
            Action::Open => match self.selected_item().filter(|item| item.kind.is_plan()) {
                Some(item) => self.open_review(TaskId::new(&item.id), false),
                None => self.detail.is_focused = true,
            },
            Action::Back => self.leave(),
            Action::Follow => self.follow(),
            Action::Return => self.go_back(),
            Action::ToPrerequisite => self.follow_edge(true),
            Action::ToDependant => self.follow_edge(false),

            Action::Search => {
                self.pane_mut().before_search = self.pane().list.selected_key();
                self.detail.is_focused = false;
                self.overlay = Some(Overlay::Search(Input::line(
                    &self.pane().search,
                    "words, \"a phrase\", key:value",
                    self.theme(),
                )));
            }
            Action::Filter => self.pick_filter(""),
            Action::FilterByTag => self.pick_filter("tag:"),
            Action::ToggleFailed => self.toggle_term("is:failed"),
            Action::Sort => self.pick_sort(),
            Action::ToggleLayout | Action::ToggleClosed | Action::ToggleArchived | Action::Focus | Action::Reach(_) => {
                self.reshape(action)
            }

            Action::Mark => self.toggle_mark(),
            Action::MarkAll => {
                let list = &mut self.pane_mut().list;
                list.marks = if list.marked().is_empty() {
                    list.items().map(|(.., key)| key).collect()
                } else {
                    Default::default()
                };
                self.unmark_dimmed();
            }
            Action::Undo => self.perform(Request::Reverse { direction: Direction::Undo, skip: false }),
            Action::Redo => self.perform(Request::Reverse { direction: Direction::Redo, skip: false }),
            Action::CopyId => {
                let ids: Vec<String> = self.chosen_ids();
                self.copy(ids.join(" "), &if let [only] = &ids[..] { only.clone() } else { count(ids.len(), "id") });
            }
            Action::CopyText => self
                .copy(self.selected_subject().map(|subject| self.detail_text(subject)).unwrap_or_default(), "the text"),
            Action::Projects => self.open_switcher(),
            Action::Palette => self.open_palette(),
            Action::Help => {
                self.overlay =
                    Some(Overlay::Dialog(Dialog::new(format!("Keys: {}", self.view.title()), pages::help::page(self))))
            }
            Action::Problems => self.list_problems(),
            Action::Repair => self.perform(Request::Repair),
            Action::Theme => self.pick_theme(),
            Action::Reload => self.effects.push(Effect::Reload),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::News => self.show_news(),
            Action::ToggleOlder => self.toggle_older(),
            _ => match self.view {
                View::Backlog | View::Graph => self.act_on_tasks(action),
                View::Memory => self.act_on_memories(action),
                View::Audit => {
                    self.selected_operation().cloned().into_iter().for_each(|id| self.perform(Request::TakeBack(id)))
                }
                View::Inbox => self.act_in_inbox(action),
                View::Context => self.act_on_context(action),
                View::Stats => {}
            },
        }
    }

    /// The switches that change which rows a view has, or how it lays them out.
    fn reshape(&mut self, action: Action) {
        let is_graph = self.view == View::Graph;
        match action {
            Action::ToggleLayout if is_graph => self.graph.prefers_lanes = self.graph.is_boxes,
            Action::ToggleLayout if self.view == View::Context => self.context.next_session(&self.overview),
            Action::ToggleLayout if self.view == View::Stats => self.stats.next_period(),
            Action::ToggleLayout => self.backlog.is_board ^= true,
            Action::ToggleClosed if is_graph => self.graph.hides_closed ^= true,
            Action::ToggleClosed => self.backlog.hides_closed ^= true,
            Action::ToggleArchived => self.pane_mut().shows_archive ^= true,
            Action::Reach(by) => self.graph.reach = self.graph.reach.saturating_add_signed(by).max(1),
            _ => {
                let selected = self.selected_task().map(|task| task.id.clone());
                self.graph.focus = selected.filter(|id| self.graph.focus.as_ref() != Some(id));
            }
        }
        self.restale();
        self.refresh_rows();
        if action == Action::ToggleLayout && is_graph && !self.graph.prefers_lanes && !self.graph.is_boxes {
            let keymap = &self.preferences.keymap;
            let text = format!(
                "Boxes do not fit here; {} focuses, and {} hides closed tasks",
                keymap.hint(Action::Focus),
                keymap.hint(Action::ToggleClosed)
            );
            self.say(Tone::Info, text);
        }
    }

    /// Leaves one thing at a time, the most recent kind first.
    fn leave(&mut self) {
        if self.detail.is_focused {
            self.detail.is_focused = false;
        } else if !self.pane().list.marks.is_empty() {
            self.pane_mut().list.marks.clear();
        } else if !self.pane().search.is_empty() {
            self.set_search(String::new());
        } else if self.view == View::Inbox {
            self.toggle_older();
        } else if self.view == View::Graph {
            self.graph.focus = None;
            self.restale();
        } else {
            self.restale().shows_archive = false;
        }
    }

    fn toggle_mark(&mut self) {
        let list = &mut self.pane_mut().list;
        if let Some(key) = list.selected_key().filter(|key| !list.marks.remove(key)) {
            list.marks.insert(key);
        }
        self.step_selection(1);
    }

    /// The graph dims what a search leaves out, and "all" should not take that in.
    fn unmark_dimmed(&mut self) {
        let Some(matches) = self.graph.matches.as_ref().filter(|_| self.view == View::Graph) else { return };
        let list = &mut self.panes[View::Graph as usize].list;
        list.marks = list
            .items()
            .filter(|(_, task, key)| matches.contains(task) && list.marks.contains(key))
            .map(|(.., key)| key)
            .collect();
    }

    pub(super) fn copy(&mut self, text: String, name: &str) {
        self.effects.push(Effect::Copy(printable(&text).into_owned()));
        self.say(Tone::Success, format!("Copied {name}"));
    }
}
