//! Carries out an action, a view's response to one, or a choice from an overlay.

use crate::model::id::EntryId;
use crate::model::text::printable;
use crate::project::{Direction, Masking, QueueEdit, Request};
use crate::tui::action::{Action, Target};
use crate::tui::app::{App, help, menus, news, offers};
use crate::tui::review::work;
use crate::tui::review::work::{Occasion, WorkReview};
use crate::tui::state::detail::TaskTab;
use crate::tui::state::event::{EditJob, Effect, Question};
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::Overlay;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::response::{Offer, Response};
use crate::tui::views::common::references;
use crate::tui::views::queue;
use crate::tui::widgets::input::Input;

impl App {
    /// The view has the first say.
    pub(super) fn run(&mut self, action: Action) {
        match offers::offer(action, &self.browser, &self.shared) {
            Offer::Idle => {}
            Offer::Refused(reason) => self.say(Tone::Info, reason),
            Offer::Available | Offer::Worded(_) | Offer::NotInFooter => {
                match self.browser.run_in_view(action, &self.shared) {
                    Some(response) => self.respond(response),
                    None => self.run_in_any_view(action),
                }
            }
        }
    }

    fn run_in_any_view(&mut self, action: Action) {
        let shared = &self.shared;
        match action {
            Action::Move(motion) => self.browser.move_by(motion, &self.layout()),
            Action::Show(view) => self.browser.switch_to(view, shared),
            Action::CycleView(by) => {
                self.browser.switch_to(self.browser.view().cycled(by, shared.data.has_queue()), shared)
            }
            Action::CycleTab(by) => self.browser.cycle_tab(by),
            Action::ScrollDetail(by) => self.browser.detail.scroll_half_pages(by, self.layout().detail),
            Action::Open => self.browser.detail.is_focused = true,
            Action::Back => self.browser.leave(shared),
            Action::Follow => self.respond(self.browser.follow(shared)),
            Action::Return => self.browser.go_back(shared),
            Action::Search => {
                self.browser.begin_search();
                let placeholder = "words, \"a phrase\", key:value";
                let input = Input::line(&self.browser.pane().search, placeholder, &shared.preferences.theme);
                self.overlays.open(Overlay::Search(input));
            }
            Action::Filter => self.respond(menus::filters("", self.browser.model(), &self.scene())),
            Action::FilterByTag => self.respond(menus::filters("tag:", self.browser.model(), &self.scene())),
            Action::ToggleArchived => self.browser.toggle_archive(shared),
            Action::Mark => self.browser.toggle_mark(),
            Action::MarkAll => self.browser.mark_all_or_none(),
            Action::Undo => self.perform(Request::Reverse { direction: Direction::Undo, skip: false }),
            Action::Redo => self.perform(Request::Reverse { direction: Direction::Redo, skip: false }),
            Action::CopyId => {
                let ids = self.browser.chosen_ids(&shared.data);
                self.copy(&ids.join(" "), &references::chosen_name(&ids, "id"));
            }
            Action::CopyText => self.copy(&self.browser.text_to_copy(shared), "the text"),
            Action::Palette => self.respond(menus::palette(&self.browser, shared)),
            Action::Projects => {
                self.respond(menus::switcher(&shared.preferences.theme));
                self.effects.push(Effect::Ask(Question::Projects));
            }
            Action::Help => self.show_help(),
            Action::News => self.respond(news::dialog(&self.scene())),
            Action::SetUp => match shared.data.listed_steps() {
                // At once, so that a letter which follows the key reaches the menu.
                Some(steps) => self.respond(Response::picker(steps.menu())),
                None => self.effects.push(Effect::Ask(Question::FirstSteps { opens_menu: true })),
            },
            Action::Problems => self.respond(menus::problems(&shared.data, &shared.preferences.theme)),
            Action::RunChecks => self.run_checks(),
            Action::PauseQueue => self.perform(queue::pause_or_resume(&shared.data.overview.queue)),
            Action::ClearQueue => self.perform(Request::EditQueue(QueueEdit::Clear)),
            Action::Repair => self.perform(Request::Repair),
            Action::Theme => self.respond(menus::themes(&shared.preferences)),
            Action::Reload => {
                self.effects.push(Effect::Reload);
                self.ask_for_work(Occasion::Reload);
            }
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => match self.checking.ask_before_leaving("quit", Then::Run(action)) {
                Some(question) => self.respond(question),
                None => self.effects.push(Effect::Quit),
            },
            // Only a view or a review gives these a meaning.
            Action::Comment
            | Action::Range
            | Action::Criteria
            | Action::StepByChange(_)
            | Action::StepByFile(_)
            | Action::StepByMatch(_)
            | Action::ToPrerequisite
            | Action::ToDependant
            | Action::ToNext
            | Action::ToggleFailed
            | Action::ToggleLayout
            | Action::ToggleClosed
            | Action::Sort
            | Action::SortBy(_)
            | Action::Group
            | Action::Fold
            | Action::FoldAll
            | Action::Focus
            | Action::Reach(_)
            | Action::New
            | Action::NewSubtask
            | Action::Edit
            | Action::Rename
            | Action::Archive
            | Action::Status
            | Action::Priority
            | Action::Dependencies
            | Action::Parent
            | Action::Type
            | Action::Note
            | Action::Reorder(_)
            | Action::ShiftColumn(_)
            | Action::Approve
            | Action::KeepAll
            | Action::SendBack
            | Action::Unfreeze
            | Action::Revert
            | Action::Diff
            | Action::Tags
            | Action::Links
            | Action::Pin
            | Action::Merge
            | Action::Purge
            | Action::Send
            | Action::Queue
            | Action::Later
            | Action::ToggleOlder
            | Action::ToggleTdd => {}
        }
    }

    pub(super) fn respond(&mut self, response: Response) {
        match response {
            Response::Nothing => {}
            Response::Say(tone, text) => self.say(tone, text),
            Response::Do(then) => self.then(*then),
            Response::Prompt { title, purpose, text } => {
                self.overlays.open_prompt(title, purpose, text, &self.shared.preferences.theme)
            }
            Response::Open(overlay) => self.overlays.open(*overlay),
            Response::Plan(command, id) => self.run_on_plan(command, id),
            Response::ReviewWork(id) => self.review_work(WorkReview::new(id)),
            Response::ReviewPastHold(id) => self.review_work(WorkReview::past_hold(id)),
            Response::ReviewWorkAgain(id) => self.review_work_again(id),
            Response::SendWorkBack(id) => {
                self.respond(work::ask_for_note(id, None, self.browser.detail.files().code_comments))
            }
            Response::SearchReview => self.search_review(),
            Response::EditCode(place) => {
                self.effects.push(Effect::Edit(EditJob::Code(place)));
                self.ask_for_work(Occasion::Reload);
            }
            Response::MarkFileRead(mark) => self.effects.push(Effect::MarkFileRead(mark)),
            Response::Ask(question) => self.effects.push(Effect::Ask(question)),
            Response::Select(position) => {
                self.browser.list_mut().select(position);
            }
            Response::Refresh => self.browser.redo_rows(&self.shared),
            Response::At(site, response) => self.respond_at(site, *response),
            Response::Several(responses) => {
                for response in responses {
                    self.respond(response);
                }
            }
        }
    }

    pub(super) fn then(&mut self, then: Then) {
        match then {
            Then::Nothing => {}
            Then::Perform(request) => self.perform(request),
            Then::PerformWith(request, _) if self.saving.is_busy() => {
                self.back_to_prompt();
                self.refuse_while_saving(request);
            }
            Then::PerformWith(request, masking) => {
                let prompt = self.saving.take_interrupted();
                self.effects.push(self.saving.begin(request, masking, prompt));
            }
            Then::BackToPrompt => self.back_to_prompt(),
            Then::Run(action) => self.run(action),
            Then::Go(target) => self.go(&target),
            Then::ReadAll => {
                self.shared.read_tracker.mark_read(self.shared.data.overview.unread.clone(), &mut self.effects);
                self.browser.detail.invalidate();
            }
            Then::Checks(order) => {
                let response = self.checking.note_order(&order, &self.shared);
                self.respond(response);
                self.effects.push(Effect::Checks(order));
            }
            Then::AbandonChecks(next) => {
                let response = self.checking.abandon();
                self.respond(response);
                self.then(*next);
            }
            Then::ToggleTerm(term) => {
                self.browser.set_search(self.browser.pane().with_term_toggled(&term), &self.shared)
            }
            Then::GroupBy(grouping) => {
                self.browser.views.backlog.group_by(grouping);
                self.browser.redo_rows(&self.shared);
            }
            Then::Prompt(title, purpose) => self.respond(Response::prompt(title, purpose, "")),
            Then::AddHost(host) => self.effects.push(Effect::AddHost(host)),
            Then::Theme(name) => self.set_theme(name),
            Then::Switch(root) => match self.checking.ask_before_leaving("switch", Then::Switch(root.clone())) {
                Some(question) => self.respond(question),
                None => self.effects.push(Effect::Switch(root)),
            },
            Then::Edit(document, line) => self.effects.push(Effect::Edit(EditJob::Document(document, line))),
            Then::ResolveInEditor(draft) => self.effects.push(Effect::Edit(EditJob::Conflict(draft))),
            Then::LeaveDraft(draft) => self.effects.push(Effect::LeaveDraft(draft)),
        }
    }

    pub(super) fn go(&mut self, target: &Target) {
        let shared = &self.shared;
        match target {
            Target::Path(link) => self.effects.push(Effect::Edit(EditJob::Link(link.clone()))),
            Target::Commit(hash) => self.effects.push(Effect::Page(hash.clone())),
            Target::Url(address) => self.copy(address, "the address"),
            Target::Activity(id) => self.browser.jump_to_activity(id, shared),
            Target::Task(id) => {
                self.jump(&EntryId::Task(id.clone()));
            }
            Target::Memory(id) => {
                self.jump(&EntryId::Memory(id.clone()));
            }
            Target::Plan(id) => {
                if self.jump(&EntryId::Task(id.clone())) {
                    self.browser.detail.task_tab = TaskTab::Plan;
                }
            }
        }
    }

    /// Says whether it arrived.
    fn jump(&mut self, id: &EntryId) -> bool {
        let has_arrived = self.browser.jump_to(id, &self.shared);
        if !has_arrived {
            self.say(Tone::Error, self.missing_here(id));
        }
        has_arrived
    }

    pub(super) fn perform(&mut self, request: Request) {
        if self.saving.is_busy() {
            self.refuse_while_saving(request);
        } else {
            self.effects.push(self.saving.begin(request, Masking::Ask, None));
        }
    }

    fn refuse_while_saving(&mut self, request: Request) {
        if let Request::SaveDraft { draft, .. } = request {
            self.effects.push(Effect::LeaveDraft(draft));
        } else {
            self.say(Tone::Warning, "The last change is still being saved");
        }
    }

    fn back_to_prompt(&mut self) {
        if let Some(prompt) = self.saving.take_interrupted() {
            self.overlays.open(Overlay::Prompt(prompt));
        }
    }

    fn show_help(&mut self) {
        let view = self.browser.view();
        let dialog = match &self.review {
            Some(review) => Dialog::new("Keys: Review", help::of_review(review, &self.scene())),
            None => Dialog::new(
                format!("Keys: {}", view.title()),
                help::of_view(view, &self.browser.model().help(), &self.scene()),
            ),
        };
        self.overlays.open(Overlay::Dialog(dialog));
    }

    fn set_theme(&mut self, name: String) {
        let preferences = &mut self.shared.preferences;
        if let Some((_, theme)) = preferences.themes.iter().find(|(known, _)| *known == name) {
            preferences.theme = *theme;
            self.browser.detail.invalidate();
            self.effects.push(Effect::SaveTheme(name));
        }
    }

    /// `name` is what the message calls the text.
    fn copy(&mut self, text: &str, name: &str) {
        self.effects.push(Effect::Copy(printable(text).into_owned()));
        self.say(Tone::Success, format!("Copied {name}"));
    }
}
