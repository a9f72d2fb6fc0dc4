//! The query language that the dashboard and the command line share.

use super::{
    plan::PlanState,
    task::{Priority, Status},
    text::{comma_list, squash},
    time::{self, Time},
};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Ready,
    Waiting,
    Open,
    Closed,
    Failed,
    Pinned,
    Unreviewed,
}

const FLAGS: [(&str, Flag); 7] = [
    ("ready", Flag::Ready),
    ("waiting", Flag::Waiting),
    ("open", Flag::Open),
    ("closed", Flag::Closed),
    ("failed", Flag::Failed),
    ("pinned", Flag::Pinned),
    ("unreviewed", Flag::Unreviewed),
];

/// Text in a filter is in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    Phrase(String),
    Tag(String),
    Status(Status),
    Priority(Priority),
    Type(String),
    Plan(PlanState),
    Link(String),
    Task(String),
    Agent(String),
    Tool(String),
    Since(Time),
    Is(Flag),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    negated: bool,
    any_of: Vec<Filter>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// The free words, which rank rather than filter.
    pub words: String,
    terms: Vec<Term>,
}

impl Query {
    /// An open quote and a key without a value are accepted, because a query is read while it is typed.
    pub fn parse(text: &str, now: Time) -> Result<Self> {
        let mut terms = Vec::new();
        let mut words = Vec::new();
        for token in tokens(text) {
            // `--force` is a word to look for, not a negation.
            let negation = token.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.starts_with('-'));
            let body = negation.unwrap_or(token);
            let any_of = match keyed(body, now)? {
                Some(filters) => filters,
                None if negation.is_some() || body.starts_with(QUOTES) => {
                    Some(unquote(body)).filter(|phrase| !phrase.is_empty()).map(Filter::Phrase).into_iter().collect()
                }
                None => {
                    words.push(token);
                    continue;
                }
            };
            if !any_of.is_empty() {
                terms.push(Term { negated: negation.is_some(), any_of });
            }
        }
        // A space after the last word tells the search that it is no longer being typed.
        let finished = words.last().is_some_and(|last| !text.ends_with(last));
        Ok(Self { words: words.join(" ") + if finished { " " } else { "" }, terms })
    }

    pub fn admits(&self, matches: impl Fn(&Filter) -> bool) -> bool {
        self.terms.iter().all(|term| term.any_of.iter().any(&matches) != term.negated)
    }

    /// For text that has no index and no keys: it has to hold every word and phrase.
    pub fn admits_text(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.to_lowercase().split_whitespace().all(|word| text.contains(word))
            && self.admits(|filter| matches!(filter, Filter::Phrase(phrase) if text.contains(phrase)))
    }

    /// The phrases that a match must hold, for highlighting.
    pub fn phrases(&self) -> Vec<String> {
        let wanted = self.terms.iter().filter(|term| !term.negated).flat_map(|term| &term.any_of);
        wanted
            .filter_map(|filter| if let Filter::Phrase(phrase) = filter { Some(phrase.clone()) } else { None })
            .collect()
    }
}

const QUOTES: [char; 3] = ['"', '“', '”'];

/// Splits at spaces outside quotes.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let is_gap = move |character: char| {
        quoted ^= QUOTES.contains(&character);
        character.is_whitespace() && !quoted
    };
    text.split(is_gap).filter(|token| !token.is_empty())
}

/// `key:value` as it has to be typed.
pub fn term(key: &str, value: &str) -> String {
    if value.contains(char::is_whitespace) { format!("{key}:\"{value}\"") } else { format!("{key}:{value}") }
}

fn unquote(text: &str) -> String {
    text.replace(QUOTES, "").to_lowercase()
}

/// The filters of `key:a,b`, or nothing if the token has no key that we know.
fn keyed(token: &str, now: Time) -> Result<Option<Vec<Filter>>> {
    let Some((key, values)) = token.split_once(':') else { return Ok(None) };
    let filter: &dyn Fn(String) -> Result<Filter> = match key.to_lowercase().as_str() {
        "tag" => &|value| Ok(Filter::Tag(value)),
        "status" => &|value| Ok(Filter::Status(Status::read(&value))),
        "priority" => &|value| Ok(Filter::Priority(Priority::read(&value))),
        "type" => &|value| Ok(Filter::Type(value)),
        "link" => &|value| Ok(Filter::Link(value)),
        "task" => &|value| Ok(Filter::Task(value)),
        "agent" => &|value| Ok(Filter::Agent(value)),
        "tool" => &|value| Ok(Filter::Tool(value)),
        "plan" => {
            &|value| choose("plan", &value, &PlanState::ALL.map(|state| (state.as_str(), state))).map(Filter::Plan)
        }
        "is" => &|value| choose("is", &value, &FLAGS).map(Filter::Is),
        "since" => &|value| {
            time::parse_moment(&value, now).map(Filter::Since).ok_or_else(|| {
                Error::new(format!("since:{value} is not a time")).hint("use 30m, 2h, 7d, 3w, today or 2026-01-31")
            })
        },
        _ => return Ok(None),
    };
    comma_list(&unquote(values)).into_iter().map(filter).collect::<Result<_>>().map(Some)
}

fn choose<T: Copy>(key: &str, value: &str, options: &[(&str, T)]) -> Result<T> {
    options.iter().find(|(name, _)| squash(name) == squash(value)).map(|(_, option)| *option).ok_or_else(|| {
        let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
        Error::new(format!("{key}:{value} is not a filter")).hint(format!("use {}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Query> {
        Query::parse(text, time::parse("2026-03-12").unwrap())
    }

    #[test]
    fn words_phrases_and_filters_part_ways() {
        let query = parse(r#"token "Rate Limit" tag:auth,api -status:completed --force http://x tag: -"#).unwrap();
        assert_eq!(query.words, "token --force http://x -");
        assert_eq!(query.phrases(), ["rate limit"]);
        let has = |own: &[Filter]| query.admits(|filter| own.contains(filter));
        let (phrase, tag) = (Filter::Phrase("rate limit".into()), Filter::Tag("api".into()));
        assert!(has(&[phrase.clone(), tag.clone()]));
        assert!(!has(std::slice::from_ref(&phrase)));
        assert!(!has(&[phrase, tag, Filter::Status(Status::Done)]));
    }

    #[test]
    fn a_wrong_value_names_the_right_ones() {
        assert!(parse("is:redy").unwrap_err().hint.unwrap().contains("ready"));
        assert!(parse("since:lately").unwrap_err().hint.unwrap().contains("7d"));
    }
}
