//! The looser reading of a query that an agent writes.

use crate::error::Result;
use crate::model::query::{QUOTES, Query, Searched, Term, keyed, negated_part, tokens, unquote};
use crate::model::time::Time;

impl Query {
    /// Reads what an agent searches for, which is text unless it can only be a filter: it pastes commands and errors,
    /// and cannot see a list change as it types. `finds` says whether anything matches a query.
    pub fn parse_text(searched: Searched<'_>, text: &str, now: Time, finds: impl Fn(&Self) -> bool) -> Result<Self> {
        let is_written = |text: &str| finds(&Self { words: String::new(), terms: vec![Term::phrase(unquote(text))] });
        let is_balanced = text.matches(QUOTES).count().is_multiple_of(2);
        let pieces: Vec<&str> = if is_balanced { tokens(text).collect() } else { text.split_whitespace().collect() };
        let mut query = Self::default();
        let mut follows_flag = false;
        for &token in &pieces {
            let body = negated_part(token).unwrap_or(token);
            let is_quoted = is_balanced && body.starts_with(QUOTES) && !unquote(body).is_empty();
            let is_negated_phrase = is_quoted && body != token;
            if is_negated_phrase {
                query.terms.extend(Self::parse(token, now)?.terms);
            } else if searched.takes_key_of(body) {
                let filter = Self::parse_for(searched, token, now);
                // The `tag:latest` of an image is text, unless it is a tag here too.
                if is_written(token) && !Self::parse_for(searched, body, now).is_ok_and(|filter| finds(&filter)) {
                    query.add_word(token);
                } else {
                    query.terms.extend(filter?.terms);
                }
            } else {
                // The quotes of `-m "fix"` are the shell's, and a phrase that nothing holds may yet be nearly right.
                if is_quoted && !follows_flag && is_written(token) {
                    query.terms.push(Term::phrase(unquote(token)));
                }
                query.add_word(token);
            }
            follows_flag = token.starts_with('-') && !is_negated_phrase && !searched.takes_key_of(body);
        }
        // An operator such as `?.` has no word to rank by.
        if !query.words.is_empty() && !query.words.contains(char::is_alphanumeric) {
            let marks = std::mem::take(&mut query.words);
            query.terms.push(Term::phrase(marks.trim().to_owned()));
        }
        // A lone filter for something else gets the list of those that work here.
        if pieces.len() == 1
            && !query.words.is_empty()
            && matches!(keyed(pieces[0], now), Ok(Some(_)))
            && !finds(&query)
        {
            Self::parse_for(searched, text, now)?;
        }
        Ok(query)
    }

    /// The space marks it as complete.
    fn add_word(&mut self, word: &str) {
        self.words.extend([word, " "]);
    }
}

impl Searched<'_> {
    /// Whether a token is `key:value` with a key that filters this kind.
    fn takes_key_of(self, token: &str) -> bool {
        let keys: &[&str] = match self {
            Self::Memories => &["tag", "link", "task", "agent", "since", "is"],
            Self::Audit => &["agent", "tool", "task", "link", "since", "is"],
            Self::Tasks(_) | Self::Mixed(_) => {
                &["status", "priority", "type", "tag", "plan", "parent", "task", "link", "since", "is"]
            }
        };
        let Some((key, value)) = token.split_once(':') else { return false };
        !value.is_empty() && !value.starts_with(':') && keys.contains(&key.to_lowercase().as_str())
    }
}
