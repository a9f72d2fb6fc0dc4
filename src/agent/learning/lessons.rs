//! Finding what a turn could teach. It goes by tools' real outcomes, never by their output, and only suggests.

use std::sync::LazyLock;

use regex::Regex;

use crate::agent::learning::remark;
use crate::agent::learning::step::Step;
use crate::agent::learning::turn_log::{TurnLog, masked_words};
use crate::agent::session::request::SessionRequest;
use crate::agent::text::clipped;
use crate::error::Result;
use crate::model::id::TaskId;
use crate::model::memory::gist;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::secrets;

/// A success further away than this is hardly an answer to the failure.
const RETRIED_WITHIN: usize = 4;
const REPEATS: usize = 3;
const LONG_EXPLORATION: usize = 12;
/// With fewer, as in "go on" or "Done.", a later reader cannot tell what it is about.
const NAMED_THINGS: usize = 2;
const TITLE_CHARS: usize = 100;

/// A memory to suggest.
#[derive(Default)]
struct Lesson {
    /// The same whenever this is found, so that a dismissed one stays away.
    finding: String,
    reason: String,
    summary: String,
    evidence: Vec<String>,
    links: Vec<String>,
    is_correction: bool,
}

impl Lesson {
    fn into_proposal(self) -> Proposal {
        let Self { finding, reason, summary, evidence, links, is_correction } = self;
        let title = clipped(&summary, TITLE_CHARS);
        let change = ProposedChange::Add { summary, links, is_correction };
        Proposal { evidence, ..Proposal::new(&finding, title, reason, change) }
    }
}

/// Puts the lessons of the turn that ended with `reply` in the inbox.
pub fn suggest(request: &mut SessionRequest<'_>, reply: &str) -> Result<()> {
    // A planner's long search ends in a plan, which is kept anyway.
    let reply = if request.is_planner() { "" } else { reply };
    let view = request.view;
    let session = &mut request.lineage.current;
    let turn_log = std::mem::take(&mut session.work.turn_log);
    // Such a turn proposes its own memories, and its message is Meridian's.
    if session.work.is_survey {
        return Ok(());
    }
    let mut lessons = in_turn(&turn_log, reply);
    for id in turn_log.logs.iter().chain(&session.task) {
        if let Some(task) = view.task(id) {
            lessons.extend(marked_in_log(&task.id, &view.project.task_files(&task).log));
        }
    }
    if !lessons.is_empty() {
        let proposals = lessons.into_iter().map(Lesson::into_proposal).collect();
        view.project.suggest(proposals, view.memories().memories())?;
    }
    Ok(())
}

fn in_turn(turn_log: &TurnLog, reply: &str) -> Vec<Lesson> {
    let mut lessons = workarounds(&turn_log.steps);
    let mut unexplained = Vec::new();
    for (_, failed) in lasting_failures(&turn_log.steps) {
        if !lessons.iter().any(|workaround| workaround.evidence.contains(&failed.line())) {
            unexplained.push(failed);
        }
    }
    lessons.extend(repeats(&unexplained));
    // An agent that saved a memory has done what the other two would ask for.
    if turn_log.has_saved {
        return lessons;
    }
    if let Some(lesson) = correction(turn_log) {
        lessons.push(lesson);
    }
    if let Some(lesson) = exploration(turn_log, reply) {
        lessons.push(lesson);
    }
    lessons
}

/// Each with its place. One that worked later as it was had some other cause, such as code that was still to be fixed.
fn lasting_failures(steps: &[Step]) -> Vec<(usize, &Step)> {
    let mut failures = Vec::new();
    for (place, step) in steps.iter().enumerate() {
        if step.failure.is_none() || step.is_probe() || step.is_one_off() {
            continue;
        }
        let ever_worked = steps.iter().any(|other| other.failure.is_none() && other.text == step.text);
        if !ever_worked {
            failures.push((place, step));
        }
    }
    failures
}

/// A command that worked, and the other forms of it that had failed.
struct Workaround<'a> {
    fix: &'a Step,
    failures: Vec<&'a Step>,
}

impl Workaround<'_> {
    fn lesson(&self) -> Lesson {
        let mut evidence: Vec<String> = self.failures.iter().map(|failed| failed.line()).collect();
        evidence.push(self.fix.line());
        Lesson {
            finding: format!("works {}", self.fix.text),
            reason: "A command failed, then worked in another form".to_owned(),
            summary: format!("Use `{}`; `{}` fails in this project.", self.fix.text, self.failures[0].text),
            evidence,
            ..Lesson::default()
        }
    }
}

fn workarounds(steps: &[Step]) -> Vec<Lesson> {
    let mut found: Vec<Workaround<'_>> = Vec::new();
    for (place, failed) in lasting_failures(steps) {
        let Some(fix) = fix_for(failed, &steps[place + 1..]) else { continue };
        match found.iter_mut().find(|workaround| workaround.fix.text == fix.text) {
            Some(workaround) => workaround.failures.push(failed),
            None => found.push(Workaround { fix, failures: vec![failed] }),
        }
    }
    found.iter().map(Workaround::lesson).collect()
}

/// Only the next command to work can be the fix, since it may have changed something, as an edit does.
fn fix_for<'a>(failed: &Step, later: &'a [Step]) -> Option<&'a Step> {
    if !failed.is_command {
        return None;
    }
    for step in later.iter().take(RETRIED_WITHIN) {
        if step.edits != failed.edits {
            return None;
        }
        if step.failure.is_none() && !step.is_probe() {
            return step.is_other_form_of(failed).then_some(step);
        }
    }
    None
}

/// With edits between them, failures are ordinary attempts at a fix, and their steps differ.
fn repeats(failures: &[&Step]) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    for (place, step) in failures.iter().enumerate() {
        let times = failures.iter().filter(|other| *other == step).count();
        if times < REPEATS || failures[..place].contains(step) || step.is_failing_check() {
            continue;
        }
        let failure = step.failure.as_deref().unwrap_or_default();
        lessons.push(Lesson {
            finding: format!("fails {}", step.text),
            reason: format!("The same call failed {times} times"),
            summary: format!("`{}` keeps failing here ({failure}), and repeating it does not help.", step.text),
            evidence: vec![step.line(); REPEATS],
            ..Lesson::default()
        });
    }
    lessons
}

fn correction(turn_log: &TurnLog) -> Option<Lesson> {
    if !turn_log.is_reply {
        return None;
    }
    let said = remark::lasting_part(&turn_log.prompt);
    if said.is_empty() {
        return None;
    }
    Some(Lesson {
        finding: format!("said {}", gist(&said)),
        reason: "You corrected the agent, and it saved nothing".to_owned(),
        summary: said,
        evidence: vec![format!("you said: {}", turn_log.prompt)],
        links: Vec::new(),
        is_correction: true,
    })
}

/// The answer to "where" or "how" lasts. A review, a diagnosis or a question back is about the moment.
fn explains_the_project(prompt: &str, reply: &str) -> bool {
    static ASKS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\b(?:where|explain|how (?:do|does|is|are)|which \S+|what (?:does|calls|handles))\b")
            .expect("it is valid")
    });
    ASKS.is_match(prompt) && remark::named_things(reply) >= NAMED_THINGS && !reply.trim_end().ends_with('?')
}

fn exploration(turn_log: &TurnLog, reply: &str) -> Option<Lesson> {
    let TurnLog { prompt, lookups, files, .. } = turn_log;
    if *lookups < LONG_EXPLORATION || remark::named_things(prompt) < NAMED_THINGS {
        return None;
    }
    if files.is_empty() && !explains_the_project(prompt, reply) {
        return None;
    }
    let (subject, answer) = match files.first() {
        Some(first) => (first.clone(), format!("the code is in {}.", files.join(", "))),
        None => (gist(prompt), masked_words(reply)),
    };
    Some(Lesson {
        finding: format!("explored {subject}"),
        reason: "The agent took long to find this".to_owned(),
        summary: format!("For \"{}\": {answer}", clipped(prompt, TITLE_CHARS)),
        evidence: vec![format!("{lookups} reads and searches came first")],
        links: files.clone(),
        is_correction: false,
    })
}

/// What follows each `MEMORY:` at the start of a line, with the indented lines under it.
fn marked_texts(log: &str) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    let mut may_go_on = false;
    for line in log.lines() {
        let is_indented = line.starts_with([' ', '\t']) && !line.trim().is_empty();
        if let Some(text) = line.trim_start_matches([' ', '\t', '-', '*', '>']).strip_prefix("MEMORY:") {
            texts.push(text.trim_start_matches('*').trim().to_owned());
            may_go_on = true;
        } else if may_go_on
            && is_indented
            && let Some(last) = texts.last_mut()
        {
            last.push(' ');
            last.push_str(line.trim());
        } else {
            may_go_on = false;
        }
    }
    texts
}

fn marked_in_log(task: &TaskId, log: &str) -> Vec<Lesson> {
    static NO_LESSON: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)^\W*(?:n/a|none (?:needed|yet|this|for)|nothing (?:new|to|worth)|no (?:new )?(?:lesson|memor))",
        )
        .expect("it is valid")
    });
    let mut lessons = Vec::new();
    for text in marked_texts(log) {
        let text = text.trim();
        // One word is no lesson, and `<…>` is a template's placeholder.
        if !text.contains(' ') || text.starts_with('<') || NO_LESSON.is_match(text) {
            continue;
        }
        lessons.push(Lesson {
            finding: format!("marked {}", gist(text)),
            reason: "A task's log marks it as a lesson".to_owned(),
            summary: secrets::mask(text),
            evidence: vec![format!("the log of {task} says: MEMORY: {}", masked_words(text))],
            links: vec![task.to_string()],
            is_correction: false,
        });
    }
    lessons
}
