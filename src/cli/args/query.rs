//! Arguments that take free text.

use clap::Args;

use crate::error::Result;

pub(super) const QUERY_HELP: &str = "\
A query is free words, \"a phrase\", and filters; put - before any of them to negate it, and commas between alternatives:
  tag:auth  status:todo,blocked  priority:P1  type:bugfix  plan:submitted  link:src/auth  task:14  parent:9
  agent:build  tool:bash  since:7d  is:ready|waiting|open|closed|failed|unreviewed
  is:pinned|stale|disputed|unused";

#[derive(Debug, Args)]
pub struct QueryArgs {
    /// Words and filters, as described below
    #[arg(index = 1, allow_hyphen_values = true, value_parser = not_a_flag)]
    query: Option<String>,
    #[arg(index = 2, hide = true)]
    more: Vec<String>,
}

impl QueryArgs {
    /// Closed with a space, which tells the search that the last word is whole.
    pub fn text(&self) -> String {
        self.query.iter().chain(&self.more).map(|word| format!("{word} ")).collect()
    }
}

/// Text may start with a dash, but a mistyped flag must not pass for text.
pub(super) fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_flag =
        text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(' '));
    if is_flag && !std::env::args_os().any(|argument| argument == "--") {
        return Err("there is no such flag; put -- before it if you mean it as text");
    }
    Ok(text.to_owned())
}
