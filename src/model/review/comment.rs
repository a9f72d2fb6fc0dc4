//! A person's remark on a place in the code.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::review::changes::Version;
use crate::model::review::lines::Lines;
use crate::model::secrets;

/// How many of a comment's lines are kept with it.
pub const QUOTED_LINES: usize = 12;

/// Where a comment stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// From the project's root.
    pub path: String,
    /// Absent for the whole file.
    pub lines: Option<Lines>,
    /// Whether they are counted in the file as it was before the change.
    #[serde(default)]
    pub removed: bool,
}

impl Place {
    /// `FILE`, `FILE:12` or `FILE:12-20`. A column after the line, as compilers print it, is dropped.
    pub fn parse(typed: &str) -> Result<Self> {
        static FORM: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(.+?)(?::|#L)([0-9]+)(?:-L?([0-9]+)|:[0-9]+)?:?$").expect("it is valid"));
        let Some(found) = FORM.captures(typed) else {
            return Ok(Self { path: typed.to_owned(), lines: None, removed: false });
        };
        let number = |group: usize| found.get(group).map(|digits| digits.as_str().parse().unwrap_or(usize::MAX));
        let first = number(2).unwrap_or_default();
        let last = number(3).unwrap_or(first);
        if first == 0 || last < first {
            return Err(Error::new("those are no lines").hint("count from 1, and give the lower number first"));
        }
        Ok(Self { path: found[1].to_owned(), lines: Some(Lines { first, last }), removed: false })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = &self.path;
        match self.lines {
            None => write!(formatter, "{path}")?,
            Some(Lines { first, last }) if first == last => write!(formatter, "{path}:{first}")?,
            Some(Lines { first, last }) => write!(formatter, "{path}:{first}-{last}")?,
        }
        if self.removed { write!(formatter, " (before the change)") } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeComment {
    #[serde(flatten)]
    pub place: Place,
    /// The first of its lines, with secrets masked.
    #[serde(default)]
    pub code: String,
    /// The version of the file that its lines are counted in, until it is sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    pub text: String,
    #[serde(flatten)]
    pub signature: Signature,
}

/// Who said something, when, and about which snapshot of the code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    pub timestamp: String,
    /// `person`, or an agent's name.
    pub by: String,
    /// A person's, as git has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub via: String,
    /// Absent outside git.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
}

impl CodeComment {
    /// Whether it is about more lines than `code` has.
    pub fn is_quoted_in_part(&self) -> bool {
        self.place.lines.is_some_and(|Lines { first, last }| last.saturating_sub(first) >= QUOTED_LINES)
    }

    /// Where its code is in a later text: at the nearest place that has the same lines.
    pub fn lines_in(&self, text: &str) -> Option<Lines> {
        let Lines { first, last } = self.place.lines?;
        let code: Vec<&str> = self.code.split('\n').map(str::trim).collect();
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let is_code = |window: &[&str]| window.iter().zip(&code).all(|(line, quote)| is_quoted(line, quote));
        let starts = lines.windows(code.len()).zip(1_usize..).filter(|(window, _)| is_code(window));
        let start = starts.map(|(_, start)| start).min_by_key(|start| start.abs_diff(first))?;
        Some(Lines { first: start, last: start + last.saturating_sub(first) })
    }
}

/// A quote is cut short if it is long, and its secrets are masked.
pub fn is_quoted(line: &str, quote: &str) -> bool {
    match quote.split_once(secrets::MASK) {
        Some((start, _)) => line.starts_with(start),
        None => line == quote || quote.strip_suffix('…').is_some_and(|start| line.starts_with(start)),
    }
}
