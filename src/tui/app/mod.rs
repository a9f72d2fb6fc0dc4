//! The dashboard's state as a whole. An event changes it and lists the I/O that it needs; nothing here performs any.
//!
//! [`App`] only passes things on. This file takes in events, `input` routes keys and clicks to the top layer, and
//! `actions` carries out what they ask for.

mod actions;
mod browser;
mod check_run;
pub mod draw;
mod help;
mod input;
mod menus;
mod news;
mod offers;
mod outcome;
mod reviewing;
mod saving;
mod sites;

use ratatui::layout::Size;

use crate::error::{Error, Result};
use crate::model::activity::worktree::Site;
use crate::model::fault::Fault;
use crate::model::time::Time;
use crate::project::{Meaning, OperationReport, Request, Unread, is_about_git};
use crate::tui::app::browser::Browser;
use crate::tui::app::check_run::Checking;
use crate::tui::app::outcome::WayOut;
use crate::tui::app::saving::Saving;
use crate::tui::preferences::Preferences;
use crate::tui::review::Review;
use crate::tui::review::plan::PlanReview;
use crate::tui::state::data::{Change, Data, Loaded};
use crate::tui::state::event::{Answer, Effect, Event, Order, Question};
use crate::tui::state::first_steps::FirstSteps;
use crate::tui::state::layout::{Demands, Layout};
use crate::tui::state::message::{MessageLine, Tone};
use crate::tui::state::overlay::picker::PickerKind;
use crate::tui::state::overlay::prompt::Prompt;
use crate::tui::state::overlay::{Overlay, Overlays};
use crate::tui::state::read_tracker::ReadTracker;
use crate::tui::state::scene::{Scene, Shared};
use crate::tui::state::seen_plans::SeenPlans;
use crate::tui::view::View;
use crate::tui::views::inbox::Arrival;

pub struct App {
    pub shared: Shared,
    pub browser: Browser,
    /// The project's.
    name: String,
    /// It covers the view, and prompts open above it.
    review: Option<Review>,
    overlays: Overlays,
    message: MessageLine,
    /// What the message line has named as waiting.
    named_arrival: Option<Arrival>,
    /// Shown while the person is away, so that it is there when they come back.
    digest: Option<news::Digest>,
    saving: Saving,
    checking: Checking,
    /// The one that the event in hand is about.
    site: Site,
    /// Of the open overlay, and of the text that the editor was last given.
    overlay_site: Site,
    editor_site: Site,
    /// Those that have yet to be given their site.
    effects: Vec<Effect>,
    orders: Vec<Order>,
}

impl App {
    pub fn new(name: String, mut preferences: Preferences, view: View, size: Size, now: Time) -> Self {
        let mut message = MessageLine::default();
        if !preferences.complaints.is_empty() {
            message.say(Tone::Warning, preferences.complaints.join(". "), now);
            preferences.complaints.clear();
        }
        let shared = Shared {
            data: Data::default(),
            preferences,
            read_tracker: ReadTracker::default(),
            seen_plans: SeenPlans::default(),
            size,
            now,
        };
        Self {
            shared,
            browser: Browser::new(view),
            name,
            review: None,
            overlays: Overlays::default(),
            message,
            named_arrival: None,
            digest: None,
            saving: Saving::default(),
            checking: Checking::default(),
            site: Site::Here,
            overlay_site: Site::Here,
            editor_site: Site::Here,
            effects: Vec::new(),
            orders: Vec::new(),
        }
    }

    pub fn update(&mut self, event: Event) -> Vec<Order> {
        let is_input = event.is_input();
        let is_from_outside = matches!(event, Event::Loaded(_) | Event::Examined(_));
        let was_looking_at = self.looked_at().map(str::to_owned);
        let was_in_inbox = self.browser.view() == View::Inbox;
        let was_deciding_on = self.browser.selected_inbox_key().map(str::to_owned);

        // Only a key can replace what is open, or a refusal, which says so itself.
        let may_open_overlay = matches!(event, Event::Terminal(_)) || !self.overlays.is_open();

        let may_settle_a_step = event.may_settle_a_first_step();

        self.site = self.site_of(&event);
        self.take_in(event);
        if may_settle_a_step && self.shared.data.backlog().tasks.is_empty() {
            self.effects.push(Effect::Ask(Question::FirstSteps { opens_menu: false }));
        }
        if may_open_overlay {
            self.overlay_site = self.site.clone();
        }
        self.browser.refresh_rows(&self.shared);
        self.point_to_arrival(was_in_inbox);

        if is_input {
            self.note_look(was_looking_at);
            self.browser.views.inbox.shifted_at = None;
        } else if is_from_outside && self.browser.selected_inbox_key() != was_deciding_on.as_deref() {
            self.browser.views.inbox.shifted_at = Some(self.shared.now);
        }
        self.turn_to(Site::Here);
        self.request_details();
        self.effects = self.browser.take_effects();
        self.place_orders();
        std::mem::take(&mut self.orders)
    }

    /// Whoever comes to the inbox starts on what an agent waits for. Whoever is reading there keeps their place.
    fn point_to_arrival(&mut self, was_in_inbox: bool) {
        if self.named_arrival.take_if(|arrival| !self.browser.views.inbox.still_has(arrival)).is_some() {
            self.message.withdraw_news();
        }
        if self.browser.view() != View::Inbox {
            return;
        }
        let Some((position, arrival)) = self.browser.views.inbox.take_arrival() else { return };
        if !was_in_inbox {
            self.browser.list_mut().select(position);
        } else if self.browser.pane().list.selected() != Some(position) {
            self.message.say_news(self.shared.data.with_shown_ids(&arrival.text).to_string(), self.shared.now);
            self.named_arrival = Some(arrival);
        }
    }

    /// Brings scroll positions and wrapped text up to date. It runs once before a frame, however many events came.
    pub fn settle(&mut self) {
        self.message.fade(self.shared.now);
        let layout = self.layout();
        self.browser.settle(&layout, &self.shared);
        if let Some(review) = &mut self.review {
            let scene = self.browser.scene(&self.shared).at(&review.site);
            review.settle(layout.review, self.overlays.search().is_some(), &scene);
        }
        self.overlays.settle(self.shared.size);
        self.digest = None;
        if self.shared.read_tracker.is_away(self.shared.now) && !self.overlays.is_open() && self.review.is_none() {
            self.digest = news::digest(&self.scene(), &self.browser.views.inbox, self.browser.view());
        }
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_busy()
    }

    pub fn has_message(&self) -> bool {
        self.message.current().is_some()
    }

    pub fn shows_search(&self) -> bool {
        self.review.is_none() && (self.overlays.search().is_some() || self.browser.pane().has_search())
    }

    /// What has been typed into a prompt that is still open, or whose change has not landed.
    pub fn unsaved_text(&self) -> Vec<String> {
        let mut prompts = self.saving.prompts();
        if let Some(Overlay::Prompt(prompt)) = self.overlays.current() {
            prompts.insert(0, prompt);
        }
        prompts.into_iter().filter_map(Prompt::typed_text).collect()
    }

    fn scene(&self) -> Scene<'_> {
        self.browser.scene(&self.shared)
    }

    fn layout(&self) -> Layout {
        let data = &self.shared.data;
        let demands = Demands {
            session_rows: data.overview.running.len()
                + usize::from(data.overview.next_task.is_some())
                + usize::from(data.has_queue()),
            has_banner: data.damage().next().is_some(),
            has_search_line: self.shows_search(),
            is_detail_focused: self.browser.detail.is_focused,
            is_reviewing: self.review.is_some(),
            list_rows: self.browser.pane().list.rows().len(),
        };
        Layout::new(self.shared.size, self.browser.model().shape(), &demands)
    }

    fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.message.say(tone, text.into(), self.shared.now);
    }

    fn take_in(&mut self, event: Event) {
        match event {
            Event::Terminal(event) => self.on_terminal(event),
            Event::Loaded(loaded) => self.on_loaded(loaded),
            Event::Examined(faults) => self.on_examined(faults),
            Event::TaskFiles(files) => {
                if let Some(review) = &mut self.review {
                    review.take_in(&files, &mut self.shared.seen_plans, &self.shared.preferences.theme);
                }
                self.browser.detail.set_files(*files);
            }
            Event::FilesAbove(files) => self.browser.detail.set_files_above(*files),
            Event::Interpreted { words, meaning } => self.on_interpreted(&words, meaning),
            Event::Answered(answer) => self.on_answer(answer),
            Event::Checks(news) => {
                let response = self.checking.take_news(news, &mut self.overlays, &self.shared);
                self.respond(response);
            }
            Event::Performed { request, outcome, loaded } => self.on_performed(*request, *outcome, loaded),
            Event::Edited(text) => {
                if let Some(Overlay::Prompt(prompt)) = self.overlays.current_mut() {
                    prompt.input.set_text(text.trim_end());
                }
            }
            Event::Drafted(draft) => self.perform(Request::SaveDraft { draft, overwrite: false }),
            Event::Notice(tone, text) => self.say(tone, text),
        }
    }

    fn on_loaded(&mut self, loaded: Loaded) {
        if let Some(Err(error)) = &loaded.audit {
            self.say(Tone::Error, error.to_string());
        }
        for change in self.shared.data.take_in(loaded) {
            self.browser.take_in(change, &self.shared.data);
        }
        self.close_review_of_a_gone_site();
    }

    fn on_examined(&mut self, faults: Vec<Fault>) {
        // A warning is not in the inbox, and this one matters before the first pull.
        let known = &self.shared.data.faults;
        if let Some(fault) = faults.iter().find(|fault| is_about_git(fault) && !known.contains(fault)) {
            self.say(Tone::Warning, format!("{}; {}", fault.message, fault.hint));
        }
        self.shared.data.faults = faults;
        self.browser.take_in(Change::Faults, &self.shared.data);
    }

    fn on_interpreted(&mut self, words: &str, meaning: Meaning) {
        let refinement = &mut self.browser.views.memory.refinement;
        if !refinement.take_answer(words, meaning) {
            return;
        }
        // Once the search line is closed, the next key acts on the selected memory, so that has to stay the same.
        let follows_best = !refinement.has_chosen
            && self.browser.view() == View::Memory
            && self.overlays.search().is_some()
            && self.browser.pane().list.is_at_top();
        self.browser.mark_stale(View::Memory);
        self.browser.refresh_rows(&self.shared);
        if follows_best {
            self.browser.list_mut().go_to_top();
        }
    }

    fn on_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Code(task, code) => self.browser.detail.set_code(task, code),
            Answer::FirstSteps { steps, opens_menu } => self.on_first_steps(steps, opens_menu),
            Answer::Review(task, review) => self.on_work_read(&task, *review),
            Answer::Comments(task, comments) => self.on_comments_read(&task, comments),
            Answer::Diffs(batch) => {
                if let Some(work) = self.reviewed_work() {
                    work.take_compared(&batch);
                }
            }
            Answer::Coloured(coloured) => {
                if let Some(work) = self.reviewed_work() {
                    work.take_colours(coloured);
                }
            }
            Answer::Stats(figures) => {
                self.browser.views.stats.set_figures(figures);
                self.browser.detail.invalidate();
            }
            Answer::Projects(projects) => {
                if let Some(Overlay::Picker(picker)) = self.overlays.current_mut()
                    && matches!(picker.kind, PickerKind::Projects)
                {
                    menus::fill_switcher(picker, &projects, &self.shared.preferences.theme);
                }
            }
        }
    }

    fn on_first_steps(&mut self, steps: FirstSteps, opens_menu: bool) {
        if opens_menu {
            self.offer_first_steps(&steps);
        }
        self.shared.data.first_steps = Some(steps);
    }

    fn offer_first_steps(&mut self, steps: &FirstSteps) {
        if steps.steps.is_empty() {
            self.say(Tone::Info, "Nothing is left to set up or to import");
        } else if !self.overlays.is_open() && self.review.is_none() {
            self.overlays.open(Overlay::Picker(steps.menu()));
        }
    }

    fn on_performed(&mut self, request: Request, outcome: Result<OperationReport>, loaded: Loaded) {
        let prompt = self.saving.finish();
        let cursor = self.browser.plan_cursor(&request, outcome.as_ref().ok(), &self.shared);
        self.on_loaded(loaded);
        self.browser.refresh_rows(&self.shared);
        self.browser.place_cursor(cursor);
        match outcome {
            Ok(report) => self.on_done(&request, report),
            Err(error) => self.on_refused(request, &error, prompt),
        }
    }

    fn on_done(&mut self, request: &Request, mut report: OperationReport) {
        if matches!(request, Request::PurgeMemories(_)) && report.warnings.len() > 1 {
            let dialog = outcome::what_a_purge_left(&std::mem::take(&mut report.warnings));
            self.overlays.open(Overlay::Dialog(dialog));
        }
        self.update_review(request);
        // The view under a review stays as the person left it.
        if self.review.is_none() {
            self.browser.show_result(request, &report, &self.shared);
        }
        let (tone, text) = outcome::message(request, report, &self.shared.preferences.keymap);
        self.say(tone, text);
    }

    /// `prompt` is the one whose text the request carried.
    fn on_refused(&mut self, request: Request, error: &Error, prompt: Option<Prompt>) {
        match outcome::way_out(request, error, self.scene().at(&self.site).data) {
            Some(WayOut::Ask(dialog)) => {
                self.overlay_site = self.site.clone();
                self.overlays.open(Overlay::Dialog(dialog));
            }
            Some(WayOut::AskAboutSecrets(dialog)) => {
                self.overlay_site = self.site.clone();
                self.saving.interrupt(prompt);
                self.overlays.open(Overlay::Dialog(dialog));
            }
            Some(WayOut::ReadPlanAgain(id)) => {
                if let Some(prompt) = &prompt {
                    self.overlays.abandon(prompt);
                }
                self.review_plan(PlanReview::repeated(id));
            }
            Some(WayOut::ReadWorkAgain(id)) => {
                if let Some(prompt) = &prompt {
                    self.overlays.abandon(prompt);
                }
                self.review_work_again(id);
            }
            None => match prompt {
                Some(mut prompt) if !self.overlays.is_open() => {
                    prompt.error = Some(error.to_string());
                    self.overlays.open(Overlay::Prompt(prompt));
                }
                Some(_) | None => self.say(Tone::Error, error.to_string()),
            },
        }
    }

    /// The id of the task or memory whose detail is on screen.
    fn looked_at(&self) -> Option<&str> {
        let subject = self.browser.selected_subject()?;
        if self.layout().detail.is_empty() { None } else { Some(self.shared.data.id_of(subject)) }
    }

    /// An unread mark goes when the cursor leaves it, so that its detail can still say what is new.
    fn note_look(&mut self, was_looking_at: Option<String>) {
        let is_quitting = self.effects.iter().any(|effect| matches!(effect, Effect::Quit));
        if is_quitting {
            self.shared.read_tracker.keep_look(self.shared.now, &mut self.effects);
        } else {
            self.shared.read_tracker.note_look(self.shared.now, &mut self.effects);
        }
        let Some(id) = was_looking_at else { return };
        let has_left = is_quitting || self.looked_at() != Some(&id);
        if has_left && let Some(unseen) = self.scene().unseen(&id) {
            let seen = Unread::from([(id, unseen.clone())]);
            self.shared.read_tracker.mark_read(seen, &mut self.effects);
        }
    }
}
