//! The answer to a query, and the comparisons that queries over tasks, memories and audit lines share.

use crate::model::id;
use crate::model::id::Directory;
use crate::model::query::Query;
use crate::search::{Highlighter, Hit, Ranking, fold};

#[derive(Clone, Default)]
pub struct Found {
    /// Best first where `is_ranked`, else in file order.
    pub positions: Vec<usize>,
    pub is_ranked: bool,
    /// Beside `positions`, where those are ranked.
    pub scores: Vec<f32>,
    pub highlighter: Highlighter,
}

impl Found {
    /// For a query without free words.
    pub(super) fn unranked(query: &Query, positions: Vec<usize>) -> Self {
        let highlighter = Highlighter::default().with_phrases(&query.phrases());
        Self { positions, is_ranked: false, scores: Vec::new(), highlighter }
    }

    pub(super) fn ranked(query: &Query, ranking: Ranking) -> Self {
        let hits: Vec<Hit> = ranking.hits;
        Self {
            positions: hits.iter().map(|hit| hit.document).collect(),
            is_ranked: true,
            scores: hits.iter().map(|hit| hit.score).collect(),
            highlighter: ranking.highlighter.with_phrases(&query.phrases()),
        }
    }
}

pub(super) fn holds(text: &str, phrase: &str) -> bool {
    fold(text).contains(&fold(phrase))
}

pub(super) fn equals(text: &str, other: &str) -> bool {
    fold(text) == fold(other)
}

/// Whether a typed id such as `14` means this task id.
pub(super) fn names_task(typed: &str, id: &str) -> bool {
    !Directory::new(id::TASK_PREFIX, [(0, id)]).find(typed).is_empty()
}
