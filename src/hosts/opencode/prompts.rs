//! Reading OpenCode's own question and permission prompts.

use crate::agent::HostPrompt;
use crate::hosts::opencode::approval;
use crate::hosts::opencode::names::SHELL_TOOLS;
use crate::hosts::opencode::protocol::{Prompt, PromptQuestion};
use crate::model::activity::prompt::{PromptContent, Question, QuestionOption};

/// Without those for a plan's approval, which the inbox has as the plan.
pub fn parse(prompts: Vec<Prompt>) -> Vec<HostPrompt> {
    let mut parsed = Vec::new();
    for prompt in prompts {
        match prompt {
            Prompt::Question { id, questions } => {
                let questions = questions.into_iter().map(question).collect();
                parsed.push(HostPrompt { id, content: PromptContent::Question { questions } });
            }
            Prompt::Permission { permission, .. } if permission.starts_with(approval::names().prefix) => {}
            Prompt::Permission { id, permission, patterns, command } => {
                let subjects = subjects(&permission, patterns, command);
                parsed.push(HostPrompt { id, content: PromptContent::Permission { permission, subjects } });
            }
        }
    }
    parsed
}

fn question(PromptQuestion { question, options }: PromptQuestion) -> Question {
    let options = options
        .into_iter()
        .map(|option| QuestionOption { label: option.label, description: option.description.unwrap_or_default() });
    Question { text: question, options: options.collect() }
}

fn subjects(permission: &str, mut patterns: Vec<String>, command: Option<String>) -> Vec<String> {
    // A shell's patterns are only some parts of its command.
    if SHELL_TOOLS.contains(&permission) && command.is_some() {
        patterns.clear();
    }
    // It stands for a tool as a whole.
    patterns.retain(|pattern| pattern != "*");
    patterns.extend(command);
    patterns
}
