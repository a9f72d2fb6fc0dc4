//! Finding what a turn could teach. It goes by tools' real outcomes, never by their output, and only suggests.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::agent::clipped;
use crate::agent::step::Step;
use crate::model::id::TaskId;
use crate::model::memory::gist;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::secrets;

const MAX_STEPS: usize = 200;
const MAX_FILES: usize = 5;
/// A success further away than this is hardly an answer to the failure.
const RETRIED_WITHIN: usize = 4;
const REPEATS: usize = 3;
const LONG_EXPLORATION: usize = 12;
const WORDS_CHARS: usize = 600;
const TITLE_CHARS: usize = 100;
/// What happened since the user's last message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnLog {
    pub prompt: String,
    /// Whether the agent had done anything before, which the message could be about.
    pub is_reply: bool,
    pub steps: Vec<Step>,
    pub edits: usize,
    /// The reads and searches before the first edit.
    pub lookups: usize,
    /// The first few that were edited.
    pub files: Vec<String>,
    /// The tasks whose logs were added to.
    pub logs: Vec<TaskId>,
    pub has_saved: bool,
}

/// Nobody chose to keep these words, so they are masked more eagerly than a memory's.
pub fn words(text: &str) -> String {
    static TOLD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)(pass(?:word|phrase)|secret|api key)( is |: *|=)[!-~]+").expect("it is valid")
    });
    let masked = secrets::mask(&text.chars().take(4 * WORDS_CHARS).collect::<String>());
    clipped(&TOLD.replace_all(&masked, format!("$1${{2}}{}", secrets::MASK)), WORDS_CHARS)
}

fn suggestion(finding: &str, reason: &str, summary: String, evidence: Vec<String>, links: Vec<String>) -> Proposal {
    let (title, change) =
        (clipped(&summary, TITLE_CHARS), ProposedChange::Add { summary, links, is_correction: false });
    Proposal { evidence, ..Proposal::new(finding, title, reason.to_owned(), change) }
}

impl TurnLog {
    pub fn step(&mut self, text: String, is_command: bool, failure: Option<String>) {
        self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS - 1));
        self.steps.push(Step { text, is_command, failure, edits: self.edits });
    }

    pub fn edited(&mut self, path: &str) {
        self.edits += 1;
        if self.files.len() < MAX_FILES && !self.files.iter().any(|own| own == path) {
            self.files.push(path.to_owned());
        }
    }

    pub fn lessons(&self, reply: &str) -> Vec<Proposal> {
        let workarounds = self.workarounds();
        let is_explained = |step: &Step| workarounds.iter().any(|own| own.evidence.contains(&step.line()));
        let repeats: Vec<Proposal> = self.repeats(is_explained);
        // An agent that saved a memory has done what these two would ask for.
        let unsaved = [self.correction(), self.exploration(reply)].into_iter().flatten().filter(|_| !self.has_saved);
        workarounds.into_iter().chain(repeats).chain(unsaved).collect()
    }

    /// One that worked later as it was had some other cause, such as code that was still to be fixed.
    fn lasting_failures(&self) -> impl Iterator<Item = (usize, &Step)> {
        let ever_worked =
            |failed: &Step| self.steps.iter().any(|step| step.failure.is_none() && step.text == failed.text);
        self.steps
            .iter()
            .enumerate()
            .filter(move |(_, step)| step.failure.is_some() && !step.is_probe() && !ever_worked(step))
    }

    fn workarounds(&self) -> Vec<Proposal> {
        let mut answered: Vec<(&Step, Vec<&Step>)> = Vec::new();
        for (place, failed) in self.lasting_failures().filter(|(_, step)| step.is_command) {
            // Any other command that worked may have changed something, as an edit does.
            let soon_after =
                self.steps[place + 1..].iter().take(RETRIED_WITHIN).take_while(|step| step.edits == failed.edits);
            let next_to_work = soon_after.into_iter().find(|step| step.failure.is_none() && !step.is_probe());
            let Some(fix) = next_to_work.filter(|step| step.is_other_form_of(failed)) else { continue };
            match answered.iter_mut().find(|(own, _)| own.text == fix.text) {
                Some((_, failures)) => failures.push(failed),
                None => answered.push((fix, vec![failed])),
            }
        }
        let propose = |(fix, failures): (&Step, Vec<&Step>)| {
            let summary = format!("Use `{}`; `{}` fails in this project.", fix.text, failures[0].text);
            let evidence = failures.into_iter().chain([fix]).map(Step::line).collect();
            suggestion(
                &format!("works {}", fix.text),
                "A command failed, then worked in another form",
                summary,
                evidence,
                Vec::new(),
            )
        };
        answered.into_iter().map(propose).collect()
    }

    /// With edits between them, failures are ordinary attempts at a fix.
    fn repeats(&self, is_explained: impl Fn(&Step) -> bool) -> Vec<Proposal> {
        let failures: Vec<&Step> =
            self.lasting_failures().map(|(_, step)| step).filter(|step| !is_explained(step)).collect();
        let propose = |(place, step): (usize, &&Step)| {
            let times = failures.iter().filter(|other| *other == step).count();
            (times >= REPEATS && !failures[..place].contains(step)).then(|| {
                let summary = format!(
                    "`{}` keeps failing here ({}), and repeating it does not help.",
                    step.text,
                    step.failure.as_deref().unwrap_or_default()
                );
                suggestion(
                    &format!("fails {}", step.text),
                    &format!("The same call failed {times} times"),
                    summary,
                    vec![step.line(); REPEATS],
                    Vec::new(),
                )
            })
        };
        failures.iter().enumerate().filter_map(propose).collect()
    }

    /// Only the sentences that correct, since the others are orders for the moment.
    fn correction(&self) -> Option<Proposal> {
        static CORRECTS: LazyLock<Regex> = LazyLock::new(|| {
            let objection = r"(?:no|nope|(?:that['’]?s )?wrong)[,:] +\S+ +\S+|actually,? +(?:we|use|it|the|our)\b";
            let rule = r"(?:please )?(?:don['’]?t|do not|never|always|stop) +\S+ +\S+";
            let anywhere = r"\bI (?:already )?told you\b|\bfrom now on\b|\bwe (?:never|always|don['’]?t) \S+";
            Regex::new(&format!("(?i)^(?:{objection}|{rule})|{anywhere}")).expect("it is valid")
        });
        static PASSES: LazyLock<Regex> = LazyLock::new(|| {
            let for_the_moment =
                r"for now|this time|this once|for the moment|today|\b(?:yet|still|again|one)\W*$|\bstill\b";
            let conversation = r"never mind|don['’]?t (?:worry|know|think|mind|understand)|that['’]?s (?:fine|all|ok)|go (?:on|ahead)|thanks";
            Regex::new(&format!(r"(?i){for_the_moment}|{conversation}|\?$|\[redacted]")).expect("it is valid")
        });
        let sentences = self.prompt.split_inclusive(' ').collect::<Vec<_>>();
        let sentences =
            sentences.split_inclusive(|word| word.trim_end().ends_with(['.', '!', '?'])).map(|words| words.concat());
        let said: String = sentences.filter(|own| CORRECTS.is_match(own) && !PASSES.is_match(own.trim_end())).collect();
        let (said, evidence) = (said.trim_end().to_owned(), vec![format!("you said: {}", self.prompt)]);
        (self.is_reply && !said.is_empty()).then(|| Proposal {
            change: ProposedChange::Add { summary: said.clone(), links: Vec::new(), is_correction: true },
            ..suggestion(
                &format!("said {}", gist(&said)),
                "You corrected the agent, and it saved nothing",
                said,
                evidence,
                Vec::new(),
            )
        })
    }

    fn exploration(&self, reply: &str) -> Option<Proposal> {
        let (finding, answer) = match &self.files[..] {
            _ if self.lookups < LONG_EXPLORATION || self.prompt.is_empty() => return None,
            [] if reply.trim().is_empty() => return None,
            [] => (gist(&self.prompt), words(reply)),
            files => (files[0].clone(), format!("the code is in {}.", files.join(", "))),
        };
        let (summary, evidence) = (
            format!("For \"{}\": {answer}", clipped(&self.prompt, TITLE_CHARS)),
            format!("{} reads and searches came first", self.lookups),
        );
        Some(suggestion(
            &format!("explored {finding}"),
            "The agent took long to find this",
            summary,
            vec![evidence],
            self.files.clone(),
        ))
    }
}

/// Each line of a log that is marked as a lesson.
pub fn marked(task: &str, log: &str) -> Vec<Proposal> {
    let (mut lessons, mut goes_on): (Vec<String>, bool) = (Vec::new(), false);
    for line in log.lines() {
        match (line.trim_start_matches([' ', '\t', '-', '*', '>']).strip_prefix("MEMORY:"), lessons.last_mut()) {
            (Some(lesson), _) => {
                lessons.push(lesson.trim_start_matches('*').trim().to_owned());
                goes_on = true;
            }
            (None, Some(last)) if goes_on && line.starts_with([' ', '\t']) && !line.trim().is_empty() => {
                last.extend([" ", line.trim()])
            }
            _ => goes_on = false,
        }
    }
    let propose = |lesson: &str| {
        let evidence = vec![format!("the log of {task} says: MEMORY: {}", words(lesson))];
        suggestion(
            &format!("marked {}", gist(lesson)),
            "A task's log marks it as a lesson",
            secrets::mask(lesson),
            evidence,
            vec![task.to_owned()],
        )
    };
    lessons
        .iter()
        .map(|lesson| lesson.trim())
        .filter(|lesson| lesson.contains(' ') && !lesson.starts_with('<'))
        .map(propose)
        .collect()
}
