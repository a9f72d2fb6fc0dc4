//! The checks that run from the dashboard, or last did: asking before the first run of a command, and their output.

use ratatui::style::Style;

use crate::model::task::results::{Outcome, Run};
use crate::model::text::count;
use crate::project::NamedCheck;
use crate::tui::keymap::Key;
use crate::tui::state::checks::{CheckList, CheckOrder};
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::then::Then;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, span};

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

pub struct CheckRun {
    checks: Vec<NamedCheck>,
    /// One for each check that has begun.
    steps: Vec<Step>,
    /// Whether it ended while its output was out of sight.
    pub is_unseen: bool,
}

/// Nothing if a person has let each of the commands run before.
pub fn question(list: &CheckList, theme: &Theme) -> Option<Dialog> {
    let (known, new): (Vec<&NamedCheck>, Vec<&NamedCheck>) = list.checks.iter().partition(|named| named.is_allowed);
    if new.is_empty() {
        return None;
    }
    let mut page =
        Page::of("You have not run these on this machine. They run in a shell, with your rights.", Style::new());
    for named in &new {
        let source = match named.check {
            Some(check) => format!("{} in config.yaml", check.setting()),
            None => "From the brief, which an agent may have written".to_owned(),
        };
        page.space();
        page.text(&source, theme.muted);
        page.text(&named.command, theme.code);
    }
    let mut dialog = Dialog::new(format!("Run {}?", count(new.len(), "new command")), page).choice(
        Key::letter('y'),
        "run",
        Then::Checks(CheckOrder::Run(list.clone())),
    );
    if !known.is_empty() {
        let only_known = CheckList { tasks: list.tasks.clone(), checks: known.into_iter().cloned().collect() };
        dialog = dialog.choice(Key::letter('n'), "only the others", Then::Checks(CheckOrder::Run(only_known)));
    }
    Some(dialog)
}

impl CheckRun {
    pub fn new(checks: Vec<NamedCheck>) -> Self {
        Self { checks, steps: Vec::new(), is_unseen: false }
    }

    pub fn begin_next(&mut self) {
        self.steps.push(Step { output: Vec::new(), progress: Progress::Running });
    }

    pub fn set_output(&mut self, lines: Vec<String>) {
        if let Some(step) = self.steps.last_mut() {
            step.output = lines;
        }
    }

    pub fn end(&mut self, ended: Result<Run, String>) {
        if let Some(step) = self.steps.last_mut() {
            step.progress = ended.map_or_else(Progress::Stopped, Progress::Ended);
        }
    }

    pub fn is_running(&self) -> bool {
        match self.steps.last().map(|step| &step.progress) {
            None | Some(Progress::Running) => true,
            Some(Progress::Ended(_)) => self.steps.len() < self.checks.len(),
            Some(Progress::Stopped(_)) => false,
        }
    }

    /// For the header.
    pub fn activity(&self) -> Option<String> {
        let named = self.checks.get(self.steps.len().saturating_sub(1))?;
        if self.is_running() { Some(format!("running {}…", named.label())) } else { None }
    }

    /// Such as `tests failed, lint passed`.
    pub fn summary(&self) -> (Tone, String) {
        let mut tone = Tone::Success;
        let mut parts = Vec::new();
        for (named, step) in self.checks.iter().zip(&self.steps) {
            let word = match &step.progress {
                Progress::Running => "runs",
                Progress::Ended(run) if run.outcome == Outcome::Passed => "passed",
                Progress::Ended(_) => "failed",
                Progress::Stopped(reason) => reason,
            };
            if !matches!(&step.progress, Progress::Ended(run) if run.outcome == Outcome::Passed) {
                tone = Tone::Warning;
            }
            parts.push(format!("{} {word}", named.label()));
        }
        (tone, format!("Checks: {}", parts.join(", ")))
    }

    /// Once all have ended, only the output of those that did not pass is left.
    pub fn dialog(&self, theme: &Theme) -> Dialog {
        let mut page = Page::default();
        let mut outcomes = Page::default();
        for (named, step) in self.checks.iter().zip(&self.steps) {
            let has_passed = matches!(&step.progress, Progress::Ended(run) if run.outcome == Outcome::Passed);
            if !has_passed || self.checks.len() == 1 || self.is_running() {
                page.heading(&format!("$ {}", named.command), theme);
                page.text(&step.output.join("\n"), Style::new());
            }
            outcomes.line(outcome_line(named, &step.progress, theme));
        }
        page.space();
        page.append(outcomes);
        if self.is_running() {
            Dialog::new("Checks are running", page).choice(Key::letter('x'), "cancel", Then::Checks(CheckOrder::Cancel))
        } else {
            Dialog::new("Checks", page)
        }
    }
}

fn outcome_line(named: &NamedCheck, progress: &Progress, theme: &Theme) -> Spans {
    let label = named.label();
    let (text, style) = match progress {
        Progress::Running => (format!("● {label} running"), theme.accent),
        Progress::Stopped(reason) => (format!("– {label} {reason}"), theme.warning),
        Progress::Ended(run) if run.outcome == Outcome::Passed => (format!("✓ {label} passed"), theme.success),
        Progress::Ended(Run { exit_code: Some(code), .. }) => {
            (format!("✗ {label} failed with exit code {code}"), theme.error)
        }
        Progress::Ended(_) => (format!("✗ {label} was killed"), theme.error),
    };
    vec![span(text, style)]
}
