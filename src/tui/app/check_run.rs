//! The checks that run from the dashboard, or last did: asking before the first run of a command, and their output.

use ratatui::style::Style;

use crate::model::activity::worktree::Site;
use crate::model::id::TaskId;
use crate::model::task::Task;
use crate::model::task::results::{Outcome, Run};
use crate::model::text::count;
use crate::project::NamedCheck;
use crate::tui::action::Action;
use crate::tui::keymap::Key;
use crate::tui::state::checks::{CheckList, CheckNews, CheckOrder};
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::state::overlay::{Overlay, Overlays};
use crate::tui::state::response::Response;
use crate::tui::state::scene::Shared;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, span};

const ONLY_THE_PROJECTS: &str = "only the project's";

/// One run at a time.
#[derive(Default)]
pub struct Checking {
    run: Option<CheckRun>,
    /// Where they run.
    pub site: Site,
}

impl Checking {
    /// `task` is the one that the person is on, at that site.
    pub fn run_or_show(&mut self, site: &Site, task: Option<&Task>, shared: &Shared) -> Response {
        if let Some(run) = &mut self.run
            && (run.is_running() || run.is_unseen)
        {
            let is_another = |id: &TaskId| {
                site.root() != run.site.root() || run.list.task.as_ref().is_none_or(|chosen| chosen.id != *id)
            };
            run.shown_from = task.map(|task| task.id.clone()).filter(is_another);
            return run.show(shared);
        }
        self.run = None;
        self.site = site.clone();
        order(CheckOrder::List(task.cloned().map(Box::new)))
    }

    /// For each order that goes to the runtime.
    pub fn note_order(&mut self, order: &CheckOrder, shared: &Shared) -> Response {
        match order {
            CheckOrder::Run(list) => self.run.insert(CheckRun::new(self.site.clone(), list.clone())).show(shared),
            CheckOrder::List(_) | CheckOrder::Cancel => Response::Nothing,
        }
    }

    pub fn take_news(&mut self, news: CheckNews, overlays: &mut Overlays, shared: &Shared) -> Response {
        match (news, &mut self.run) {
            (CheckNews::Listed(Err(error)), _) => Response::Say(Tone::Error, error.to_string()),
            // Something else was opened meanwhile, and the keys that follow are meant for that.
            (CheckNews::Listed(Ok(_)), _) if overlays.is_open() => Response::Nothing,
            (CheckNews::Listed(Ok(list)), _) => ask_or_run(list, &self.site, &shared.preferences.theme),
            (_, None) => Response::Nothing,
            (CheckNews::Began, Some(run)) => {
                run.steps.push(Step { output: Vec::new(), progress: Progress::Running });
                run.report(overlays, shared)
            }
            (CheckNews::Output(lines), Some(run)) => {
                if let Some(step) = run.steps.last_mut() {
                    step.output = lines;
                }
                run.report(overlays, shared)
            }
            (CheckNews::Ended(ended), Some(run)) => {
                if let Some(step) = run.steps.last_mut() {
                    step.progress = match ended {
                        Ok(Some(result)) => Progress::Ended(result),
                        Ok(None) => Progress::Stopped("cancelled".to_owned()),
                        Err(error) => Progress::Stopped(format!("stopped: {error}")),
                    };
                }
                run.report(overlays, shared)
            }
        }
    }

    /// Nothing if no check runs. `verb` names the way of leaving, and `leave` does it.
    pub fn ask_before_leaving(&self, verb: &'static str, leave: Then) -> Option<Response> {
        let run = self.run.as_ref().filter(|run| run.is_running())?;
        let text = format!("{} are still running. If you {verb} now, they are cancelled.", run.name());
        let dialog = Dialog::new(format!("Cancel the checks and {verb}?"), Page::of(&text, Style::new()));
        Some(Response::dialog(dialog.choice(Key::letter('y'), verb, Then::AbandonChecks(Box::new(leave)))))
    }

    pub fn abandon(&mut self) -> Response {
        self.run = None;
        order(CheckOrder::Cancel)
    }

    /// For the header.
    pub fn activity(&self) -> Option<String> {
        let run = self.run.as_ref().filter(|run| run.is_running())?;
        let named = run.list.checks.get(run.steps.len().saturating_sub(1))?;
        Some(format!("running {}…", named.label()))
    }
}

fn order(order: CheckOrder) -> Response {
    Response::Do(Box::new(Then::Checks(order)))
}

/// It asks unless a person has let each of the commands run before.
fn ask_or_run(list: CheckList, site: &Site, theme: &Theme) -> Response {
    let new: Vec<&NamedCheck> = list.checks.iter().filter(|named| !named.is_allowed).collect();
    if new.is_empty() {
        return order(CheckOrder::Run(list));
    }
    let mut page =
        Page::of("You have not run these on this machine. They run in a shell, with your rights.", Style::new());
    if let Some(worktree) = site.other() {
        page.text(
            &format!("They come from {}, and run in {}.", worktree.name(), worktree.root.display()),
            theme.warning,
        );
    }
    let of_task = list.task.as_ref().map(|task| format!(" of {}", task.id)).unwrap_or_default();
    for named in &new {
        let source = match named.check {
            Some(check) => format!("{} in config.yaml", check.setting()),
            None => format!("From the brief{of_task}, which an agent may have written"),
        };
        page.space();
        page.text(&source, theme.muted);
        page.text(&named.command, theme.code);
    }
    let run = |checks| Then::Checks(CheckOrder::Run(CheckList { task: list.task.clone(), checks }));
    let mut dialog = Dialog::new(format!("Run {}?", count(new.len(), "new command")), page);
    dialog = dialog.choice(Key::letter('y'), "run", run(list.checks.clone()));

    let projects: Vec<NamedCheck> = list.checks.iter().filter(|named| named.check.is_some()).cloned().collect();
    let known: Vec<NamedCheck> = list.checks.iter().filter(|named| named.is_allowed).cloned().collect();
    let others = if known == projects { ONLY_THE_PROJECTS } else { "only the others" };
    if !projects.is_empty() && new.iter().any(|named| named.check.is_none()) {
        dialog = dialog.choice(Key::letter('p'), ONLY_THE_PROJECTS, run(projects));
    }
    if !known.is_empty() {
        dialog = dialog.choice(Key::letter('n'), others, run(known));
    }
    Response::dialog(dialog)
}

enum Progress {
    Running,
    Ended(Run),
    /// With the reason.
    Stopped(String),
}

struct Step {
    output: Vec<String>,
    progress: Progress,
}

impl Step {
    fn has_passed(&self) -> bool {
        matches!(&self.progress, Progress::Ended(run) if run.outcome == Outcome::Passed)
    }
}

struct CheckRun {
    site: Site,
    list: CheckList,
    /// One for each check that has begun.
    steps: Vec<Step>,
    /// Whether it went wrong while its output was out of sight.
    is_unseen: bool,
    /// The task that the person was on when they asked to see it, if that is another than its own.
    shown_from: Option<TaskId>,
}

impl CheckRun {
    fn new(site: Site, list: CheckList) -> Self {
        Self { site, list, steps: Vec::new(), is_unseen: false, shown_from: None }
    }

    fn is_running(&self) -> bool {
        match self.steps.last().map(|step| &step.progress) {
            None | Some(Progress::Running) => true,
            Some(Progress::Ended(_)) => self.steps.len() < self.list.checks.len(),
            Some(Progress::Stopped(_)) => false,
        }
    }

    fn name(&self) -> String {
        let place = self.site.other().map(|worktree| format!(" in {}", worktree.name())).unwrap_or_default();
        match &self.list.task {
            Some(task) => format!("Checks for {}{place}", task.id),
            None => format!("The project's checks{place}"),
        }
    }

    fn show(&mut self, shared: &Shared) -> Response {
        self.is_unseen = false;
        Response::dialog(self.dialog(shared).continuing(None, shared.size))
    }

    /// In its window if that is open, and else in a message once it has ended.
    fn report(&mut self, overlays: &mut Overlays, shared: &Shared) -> Response {
        if let Some(Overlay::Dialog(shown)) = overlays.current_mut()
            && shown.is_live
        {
            *shown = self.dialog(shared).continuing(Some(shown), shared.size);
            return Response::Nothing;
        }
        if self.is_running() {
            return Response::Nothing;
        }
        if self.steps.iter().all(Step::has_passed) {
            return Response::Say(Tone::Success, self.summary());
        }
        self.is_unseen = true;
        let key = shared.preferences.keymap.hint(Action::RunChecks);
        Response::Say(Tone::Warning, format!("{} · {key} shows the output", self.summary()))
    }

    /// Such as `Checks for TASK-001: tests failed, lint passed`.
    fn summary(&self) -> String {
        let mut parts = Vec::new();
        for (named, step) in self.list.checks.iter().zip(&self.steps) {
            let word = match &step.progress {
                Progress::Running => "runs",
                Progress::Ended(_) if step.has_passed() => "passed",
                Progress::Ended(_) => "failed",
                Progress::Stopped(reason) => reason,
            };
            parts.push(format!("{} {word}", named.label()));
        }
        format!("{}: {}", self.name(), parts.join(", "))
    }

    fn dialog(&self, shared: &Shared) -> Dialog {
        let theme = &shared.preferences.theme;
        let mut steps: Vec<(&NamedCheck, &Step)> = self.list.checks.iter().zip(&self.steps).collect();
        let mut outcomes = Page::default();
        for (named, step) in &steps {
            outcomes.line(outcome_line(named, &step.progress, theme));
        }
        if !self.is_running() {
            // The window shows its end, so that is where the failures go.
            steps.sort_by_key(|(_, step)| !step.has_passed());
        }
        let mut page = Page::default();
        for (named, step) in steps {
            let (sign, style) = match step.progress {
                Progress::Ended(_) if step.has_passed() => ("✓", theme.success),
                Progress::Ended(_) => ("✗", theme.error),
                Progress::Running | Progress::Stopped(_) => ("$", theme.accent),
            };
            page.space();
            page.text(&format!("{sign} {}", named.command), theme.heading.patch(style));
            page.text(&step.output.join("\n"), Style::new());
        }
        page.space();
        page.append(outcomes);
        if let Some(other) = &self.shown_from {
            let key = shared.preferences.keymap.hint(Action::RunChecks);
            let when = if self.is_running() { "Once it has ended" } else { "Once you close this" };
            page.space();
            page.text(&format!("This run was not started for {other}. {when}, {key} starts one."), theme.warning);
        }
        if self.is_running() {
            let cancel = Then::Checks(CheckOrder::Cancel);
            Dialog::new(format!("{} are running", self.name()), page).choice(Key::letter('x'), "cancel", cancel)
        } else {
            Dialog::new(self.name(), page)
        }
    }
}

fn outcome_line(named: &NamedCheck, progress: &Progress, theme: &Theme) -> Spans {
    let label = named.label();
    let (text, style) = match progress {
        Progress::Running => (format!("● {label} running"), theme.accent),
        Progress::Stopped(reason) => (format!("– {label} {reason}"), theme.warning),
        Progress::Ended(run) if run.outcome == Outcome::Passed => {
            (format!("✓ {label} {}", run.ending()), theme.success)
        }
        Progress::Ended(run) => (format!("✗ {label} {}", run.ending()), theme.error),
    };
    vec![span(text, style)]
}
