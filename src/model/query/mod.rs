//! The query language that the dashboard and the command line share.

mod text;

use crate::error::{Error, Result};
use crate::model::plan::PlanState;
use crate::model::task::backlog::Backlog;
use crate::model::task::{Priority, Status};
use crate::model::text::{comma_list, squash};
use crate::model::time::Time;
use crate::model::{task, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Ready,
    Waiting,
    Open,
    Closed,
    Failed,
    Pinned,
    Unreviewed,
    Stale,
    Disputed,
    Unused,
}

const FLAGS: [(&str, Flag); 10] = [
    ("ready", Flag::Ready),
    ("waiting", Flag::Waiting),
    ("open", Flag::Open),
    ("closed", Flag::Closed),
    ("failed", Flag::Failed),
    ("pinned", Flag::Pinned),
    ("unreviewed", Flag::Unreviewed),
    ("stale", Flag::Stale),
    ("disputed", Flag::Disputed),
    ("unused", Flag::Unused),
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
    /// A task at any depth under that one, or with `none` a task at the top.
    Parent(String),
    Agent(String),
    Tool(String),
    Since(Time),
    Is(Flag),
}

/// What a query is put to. A filter that nothing of that kind could match is a mistake, not "no matches".
#[derive(Clone, Copy)]
pub enum Searched<'a> {
    Tasks(&'a Backlog),
    Memories,
    Audit,
    /// Tasks and memories in one list.
    Mixed(&'a Backlog),
}

impl Searched<'_> {
    fn check(self, typed: &str, filter: &Filter) -> Result<()> {
        use Filter::*;
        use Flag::*;
        let (fits, noun, filters) = match self {
            Self::Tasks(_) => (
                !matches!(filter, Agent(_) | Tool(_) | Is(Failed | Pinned | Stale | Disputed | Unused)),
                "tasks",
                "status:, priority:, type:, tag:, plan:, parent:, task:, link:, is:ready, is:waiting, is:open or is:closed",
            ),
            Self::Memories => (
                matches!(
                    filter,
                    Phrase(_)
                        | Tag(_)
                        | Link(_)
                        | Task(_)
                        | Agent(_)
                        | Since(_)
                        | Is(Pinned | Unreviewed | Stale | Disputed | Unused)
                ),
                "memories",
                "tag:, link:, task:, agent:, since:, is:pinned, is:unreviewed, is:stale, is:disputed or is:unused",
            ),
            Self::Audit => (
                matches!(filter, Phrase(_) | Link(_) | Agent(_) | Tool(_) | Task(_) | Since(_) | Is(Failed)),
                "the audit log",
                "agent:, tool:, task:, link:, since: or is:failed",
            ),
            Self::Mixed(_) => (true, "", ""),
        };
        if !fits {
            return Err(Error::new(format!("{typed} is not a filter for {noun}"))
                .hint(format!("use {filters}; or put it in quotes to look for that text")));
        }
        let (Self::Tasks(backlog) | Self::Mixed(backlog)) = self else { return Ok(()) };
        let tasks = backlog.tasks.iter();
        match filter {
            Status(status @ task::Status::Other(_)) => {
                let known = task::Status::KNOWN;
                let statuses = known.iter().chain(tasks.map(|task| &task.status));
                check_value("status", status.as_str(), statuses.map(task::Status::as_str))
            }
            Priority(task::Priority::Other(word)) => {
                let known = task::Priority::KNOWN;
                let priorities = known.iter().chain(tasks.map(|task| &task.priority));
                check_value("priority", word, priorities.map(|priority| priority.word().unwrap_or("none")))
            }
            Type(wanted) => {
                let in_use = tasks.filter_map(|task| task.kind.as_deref());
                check_value("type", wanted, task::TYPES.into_iter().chain(in_use))
            }
            Since(_) if matches!(self, Self::Tasks(_)) && tasks.flat_map(dates).next().is_none() => {
                Err(Error::new(format!("{typed} needs dates, and no task in the backlog has one"))
                    .hint(format!("the audit log has what changed when: `meridian-tui audit {typed}`")))
            }
            _ => Ok(()),
        }
    }
}

/// The times under any of a task's other keys, such as `created` or `completed_at`.
pub fn dates(task: &task::Task) -> impl Iterator<Item = Time> {
    task.other_fields().filter_map(|(_, value)| time::parse(value.as_str()?))
}

/// A project may have words of its own, such as `review`.
fn check_value<'a>(key: &str, value: &str, in_use: impl Iterator<Item = &'a str>) -> Result<()> {
    const MAX_LISTED: usize = 12;
    let mut names: Vec<&str> = Vec::new();
    for name in in_use {
        if name.to_lowercase() == value.to_lowercase() {
            return Ok(());
        }
        if names.len() < MAX_LISTED && !names.contains(&name) {
            names.push(name);
        }
    }
    Err(Error::new(format!("no task has the {key} \"{value}\"")).hint(format!("use {}", names.join(", "))))
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    typed: String,
    negated: bool,
    any_of: Vec<Filter>,
    /// What holds one of these passes in any case.
    unless: Vec<Filter>,
}

impl Term {
    fn new(typed: &str, negated: bool, any_of: Vec<Filter>) -> Self {
        Self { typed: typed.to_owned(), negated, any_of, unless: Vec::new() }
    }

    fn phrase(phrase: String) -> Self {
        Self::new("", false, vec![Filter::Phrase(phrase)])
    }

    /// `-rf` leaves out what has "rf", but not what has that very flag.
    fn without_word(word: &str) -> Self {
        let word = unquote(word);
        let unless = [' ', '`'].map(|gap| Filter::Phrase(format!("{gap}-{word}"))).into();
        Self { unless, ..Self::new("", true, vec![Filter::Phrase(word)]) }
    }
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
            let negation = negated_part(token);
            let body = negation.unwrap_or(token);
            let any_of = match keyed(body, now)? {
                Some(filters) => filters,
                None if negation.is_some() && !body.starts_with(QUOTES) => {
                    terms.push(Term::without_word(body));
                    continue;
                }
                None if body.starts_with(QUOTES) => {
                    let phrase = unquote(body);
                    if phrase.is_empty() { Vec::new() } else { vec![Filter::Phrase(phrase)] }
                }
                None => {
                    words.push(token);
                    continue;
                }
            };
            if !any_of.is_empty() {
                terms.push(Term::new(body, negation.is_some(), any_of));
            }
        }
        // A space after the last word tells the search that it is no longer being typed.
        let finished = words.last().is_some_and(|last| !text.ends_with(last));
        Ok(Self { words: words.join(" ") + if finished { " " } else { "" }, terms })
    }

    /// As [`Self::parse`], and refuses the filters that make no sense for what is searched.
    pub fn parse_for(searched: Searched<'_>, text: &str, now: Time) -> Result<Self> {
        let query = Self::parse(text, now)?;
        for term in &query.terms {
            for filter in &term.any_of {
                searched.check(&term.typed, filter)?;
            }
        }
        Ok(query)
    }

    pub fn admits(&self, matches: impl Fn(&Filter) -> bool) -> bool {
        self.terms
            .iter()
            .all(|term| term.any_of.iter().any(&matches) != term.negated || term.unless.iter().any(&matches))
    }

    /// Whether it filters by this, for or against.
    pub fn asks_about(&self, flag: Flag) -> bool {
        self.terms.iter().any(|term| term.any_of.contains(&Filter::Is(flag)))
    }

    /// For text that has no index and no keys: it has to hold every word and phrase.
    pub fn admits_text(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.to_lowercase().split_whitespace().all(|word| text.contains(word))
            && self.admits(|filter| matches!(filter, Filter::Phrase(phrase) if text.contains(phrase)))
    }

    /// The phrases that a match must hold, for highlighting.
    pub fn phrases(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        for term in self.terms.iter().filter(|term| !term.negated) {
            for filter in &term.any_of {
                if let Filter::Phrase(phrase) = filter {
                    phrases.push(phrase.clone());
                }
            }
        }
        phrases
    }
}

const QUOTES: [char; 3] = ['"', '“', '”'];

/// Splits at spaces outside quotes.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let is_gap = move |character: char| {
        if QUOTES.contains(&character) {
            quoted = !quoted;
        }
        character.is_whitespace() && !quoted
    };
    text.split(is_gap).filter(|token| !token.is_empty())
}

/// `key:value` as it has to be typed.
pub fn term(key: &str, value: &str) -> String {
    if value.contains(char::is_whitespace) { format!("{key}:\"{value}\"") } else { format!("{key}:{value}") }
}

/// What a leading `-` negates. `--force` and `-x` are flags to look for: nobody means to leave out every text with an x.
fn negated_part(token: &str) -> Option<&str> {
    let rest = token.strip_prefix('-')?;
    let is_flag = rest.starts_with('-') || (rest.len() == 1 && !rest.starts_with(QUOTES));
    (!rest.is_empty() && !is_flag).then_some(rest)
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
        "parent" => &|value| Ok(Filter::Parent(value)),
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
    for (name, option) in options {
        if squash(name) == squash(value) {
            return Ok(*option);
        }
    }
    let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
    Err(Error::new(format!("{key}:{value} is not a filter")).hint(format!("use {}", names.join(", "))))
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
        let has = |held: &[Filter]| query.admits(|filter| held.contains(filter));
        let (phrase, tag) = (Filter::Phrase("rate limit".into()), Filter::Tag("api".into()));
        assert!(has(&[phrase.clone(), tag.clone()]));
        assert!(!has(std::slice::from_ref(&phrase)));
        assert!(!has(&[phrase, tag, Filter::Status(Status::Done)]));
    }

    #[test]
    fn a_negation_spares_the_flag_that_it_spells() {
        let query = parse("rm -rf").unwrap();
        assert!(
            query.admits_text("never rm -rf it") && query.admits_text("rm takes `-rf`") && query.admits_text("rm it")
        );
        assert!(!query.admits_text("rm the RF module"));
        assert_eq!(parse("pytest -x").unwrap().words, "pytest -x");
    }

    #[test]
    fn a_wrong_value_names_the_right_ones() {
        assert!(parse("is:redy").unwrap_err().hint.unwrap().to_string().contains("ready"));
        assert!(parse("since:lately").unwrap_err().hint.unwrap().to_string().contains("7d"));
    }
}
