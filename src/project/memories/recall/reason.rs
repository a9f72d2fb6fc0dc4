//! Why a memory was recalled, in words that follow "because". Only what counted for it is named.

use crate::model::id::TaskId;
use crate::search::relevance::Relevance;

/// What ties a memory to the work at hand.
pub enum Tie {
    LinksToTask(TaskId),
    MatchesTask(TaskId),
    LinksToFile(String),
    NamesFile(String),
}

/// The words come last, since a long reason is cut short.
pub fn reason(relevance: &Relevance, tie: Option<&Tie>) -> String {
    let mut parts = Vec::new();
    if let Some(tie) = tie {
        parts.push(match tie {
            Tie::LinksToTask(task) => format!("it links to the active task {task}"),
            Tie::MatchesTask(task) => format!("it matches the title of the active task {task}"),
            Tie::LinksToFile(path) => format!("it links to {path}"),
            Tie::NamesFile(name) => format!("it names {name}, which the session has opened"),
        });
    }
    if relevance.is_near_in_meaning || relevance.words.is_empty() {
        parts.push("it is near in meaning".to_owned());
    }
    if !relevance.words.is_empty() {
        let words: Vec<&str> = relevance.words.iter().map(|word| word.written.as_str()).collect();
        parts.push(format!("the prompt has: {}", words.join(", ")));
    }
    parts.join(", and ")
}
