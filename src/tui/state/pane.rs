//! What every view has: rows, and the search that chose them.

use crate::model::query::{Query, Searched, tokens};
use crate::model::time::Time;
use crate::project::Found;
use crate::search::Highlighter;
use crate::tui::widgets::list::{List, Row, RowKey};

/// A search may hold these more than once.
const REPEATABLE_KEYS: [&str; 2] = ["tag:", "is:"];

#[derive(Default)]
pub struct Pane {
    pub list: List,
    pub search: String,
    /// Why part of the search is being ignored.
    pub search_error: Option<String>,
    /// What was selected when the search line opened, to go back to if it is cancelled.
    pub before_search: Option<RowKey>,
    pub highlighter: Highlighter,
    pub matches: usize,
    pub is_ranked: bool,
    pub shows_archive: bool,
    /// Whether the rows must be worked out again before they are used.
    pub is_stale: bool,
}

impl Pane {
    pub fn has_search(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// A filter that is half typed is left out, so that the list does not blank on the way to `is:ready`.
    pub fn query(&mut self, searched: Searched<'_>, now: Time) -> Query {
        let parse = |text: &str| Query::parse_for(searched, text, now);
        match parse(&self.search) {
            Ok(query) => {
                self.search_error = None;
                query
            }
            Err(error) => {
                self.search_error = Some(error.to_string());
                let sound: Vec<&str> = tokens(&self.search).filter(|token| parse(token).is_ok()).collect();
                parse(&sound.join(" ")).unwrap_or_default()
            }
        }
    }

    pub fn set_rows(&mut self, rows: Vec<Row>, found: Found) {
        self.list.replace(rows);
        self.matches = found.positions.len();
        self.is_ranked = found.is_ranked;
        self.highlighter = found.highlighter;
    }

    /// A cursor on the first row stays there, on whatever comes first then.
    pub fn set_rows_following(&mut self, rows: Vec<Row>, found: Found) {
        let was_at_top = self.list.is_at_top();
        self.set_rows(rows, found);
        if was_at_top {
            self.list.go_to_top();
        }
    }

    pub fn has_term(&self, term: &str) -> bool {
        tokens(&self.search).any(|token| token.eq_ignore_ascii_case(term))
    }

    /// The search with `key:value` added or removed. It replaces another value of a key that can have only one.
    pub fn with_term_toggled(&self, term: &str) -> String {
        let single_key = term.split_inclusive(':').next().filter(|key| !REPEATABLE_KEYS.contains(key));
        let mut search = String::new();
        for token in tokens(&self.search) {
            let is_replaced = single_key.is_some_and(|key| token.starts_with(key));
            if !is_replaced && !token.eq_ignore_ascii_case(term) {
                search += &format!("{token} ");
            }
        }
        if !self.has_term(term) {
            search += &format!("{term} ");
        }
        search
    }
}
