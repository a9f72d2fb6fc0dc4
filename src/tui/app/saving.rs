//! The change that is being written: one at a time. It keeps its prompt, so that a refusal costs no typed text.

use crate::model::activity::worktree::Site;
use crate::project::{Masking, Request};
use crate::tui::state::event::Effect;
use crate::tui::state::overlay::prompt::Prompt;

struct Pending {
    prompt: Option<Prompt>,
}

#[derive(Default)]
pub struct Saving {
    /// Of the latest change.
    pub site: Site,
    pending: Option<Pending>,
    /// The prompt whose text a question is open about.
    interrupted: Option<Prompt>,
}

impl Saving {
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Only while it is not busy.
    pub fn begin(&mut self, request: Request, masking: Masking, prompt: Option<Prompt>) -> Effect {
        self.pending = Some(Pending { prompt });
        Effect::Perform(Box::new(request), masking)
    }

    /// Gives back the prompt that the change came from.
    pub fn finish(&mut self) -> Option<Prompt> {
        self.pending.take()?.prompt
    }

    pub fn interrupt(&mut self, prompt: Option<Prompt>) {
        self.interrupted = prompt;
    }

    pub fn take_interrupted(&mut self) -> Option<Prompt> {
        self.interrupted.take()
    }

    /// Those whose text has not landed.
    pub fn prompts(&self) -> Vec<&Prompt> {
        let mut prompts = Vec::new();
        if let Some(Pending { prompt: Some(prompt) }) = &self.pending {
            prompts.push(prompt);
        }
        if let Some(prompt) = &self.interrupted {
            prompts.push(prompt);
        }
        prompts
    }
}
