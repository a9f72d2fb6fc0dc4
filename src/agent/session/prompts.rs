//! The host's own prompts that a session has stopped at. A child's are kept with the session that the person talks to.
//!
//! They count only while the host's run that reported them is the one that the session runs in.

use serde::{Deserialize, Serialize};

use crate::agent::calls::redaction::redacted_text;
use crate::agent::session::request::SessionRequest;
use crate::agent::text::clipped;
use crate::model::activity::prompt::{OpenPrompt, PromptContent, Question, QuestionOption};
use crate::model::secrets;

/// Of a session's prompts, and of the questions, options or subjects in one.
const MAX_ITEMS: usize = 20;
const QUESTION_CHARS: usize = 1000;
const OPTION_CHARS: usize = 300;
/// Masking looks this far past the cut, so that a secret across it is still recognised.
const MASKED_CHARS: usize = 3000;

/// A prompt as the host reports it.
pub struct HostPrompt {
    pub id: String,
    pub content: PromptContent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenPrompts {
    run: String,
    /// Oldest first.
    prompts: Vec<OpenPrompt>,
}

impl OpenPrompts {
    pub fn is_empty(&self) -> bool {
        self.prompts.is_empty()
    }

    /// Those of an earlier run ended with it.
    pub fn in_run(&self, run: &str) -> &[OpenPrompt] {
        if self.run == run { &self.prompts } else { &[] }
    }
}

/// For each change in the prompts that this session waits at, with all that are open now.
pub fn note_open_prompts(request: &mut SessionRequest<'_>, reported: Vec<HostPrompt>) {
    let is_waiting = !reported.is_empty();
    let asker = &request.lineage.current;
    let stored = &request.lineage.root().open_prompts;
    let mut prompts = stored.in_run(request.run_id).to_vec();
    prompts.retain(|prompt| prompt.session != asker.id);
    for HostPrompt { id, content } in reported.into_iter().take(MAX_ITEMS) {
        // A known one keeps its time, and does not get back a text that was purged.
        let known = stored.prompts.iter().find(|prompt| prompt.session == asker.id && prompt.id == id);
        prompts.push(known.cloned().unwrap_or_else(|| OpenPrompt {
            id,
            host: request.host.id,
            session: asker.id.clone(),
            agent: asker.agent.clone(),
            asked_at: request.view.project.now(),
            content: redacted(content),
        }));
    }
    prompts.sort_by_key(|prompt| prompt.asked_at);

    let root = request.lineage.root_mut();
    if is_waiting {
        // After a restart, a parent that waits for its child makes no request of its own.
        request.run_id.clone_into(&mut root.running_in);
    }
    root.open_prompts = OpenPrompts { run: request.run_id.to_owned(), prompts };
}

fn redacted(content: PromptContent) -> PromptContent {
    match content {
        PromptContent::Question { questions } => {
            PromptContent::Question { questions: questions.iter().take(MAX_ITEMS).map(redacted_question).collect() }
        }
        PromptContent::Permission { permission, subjects } => PromptContent::Permission {
            permission: redacted_text(&permission),
            subjects: subjects.iter().take(MAX_ITEMS).map(|subject| redacted_text(subject)).collect(),
        },
    }
}

fn redacted_question(question: &Question) -> Question {
    let mut options = Vec::new();
    for option in question.options.iter().take(MAX_ITEMS) {
        options.push(QuestionOption {
            label: redacted_prose(&option.label, OPTION_CHARS),
            description: redacted_prose(&option.description, OPTION_CHARS),
        });
    }
    Question { text: redacted_prose(&question.text, QUESTION_CHARS), options }
}

fn redacted_prose(text: &str, limit: usize) -> String {
    let start: String = text.chars().take(MASKED_CHARS).collect();
    clipped(&secrets::mask(&start), limit)
}
