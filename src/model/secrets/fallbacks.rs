//! What code falls back on when a secret is not set: `process.env.JWT_SECRET || '…'`.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::secrets::ties::Tie;

const MAX_STATEMENT_BYTES: usize = 200;
/// Calls that take a variable's name and then its default.
const GETTERS: &[&str] = &["env", "get", "fetch", "config", "property", "default", "_or", "envor"];

/// Where the default begins in the statement of the label at `start..end`.
pub(super) fn after(text: &str, start: usize, end: usize) -> Option<(Tie, usize)> {
    static DEFAULT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            // The rest of the expression, or one that is assigned to the label.
            r#"^["'\])]*(?:(?:: *[A-Za-z&]+)? *(?::?=|:) *[^ \n,;]+?)?(?:\.[a-z_]+\(\))*"#,
            r"(?: *(?:\|\||\?\?|\?:) +[A-Za-z_$][^ \n,;]*)*",
            r"(?: *(?:\|\|=?|\?\?=?|\?[:=]) *| or | \{ ",
            r"|[ \n]*\.(?:unwrap_or|unwrap_or_else|orElse|getOrElse|default)\((?:\|_?\| *)?(?:String::from\()?",
            r"| *\| *default[( ]",
            r#"|(?:, *[a-z_]+ *= *[^ \n,;]+)*[,(] *(?:default|default_value|defaultValue|fallback) *[=:] *)["']"#,
        ))
        .expect("the rule is valid")
    });
    let name = &text[start..end];
    let rest = &text[end..text.floor_char_boundary(end + MAX_STATEMENT_BYTES)];
    let last = name.rsplit('.').next().unwrap_or_default();
    let is_variable = last == last.to_uppercase();
    if is_variable && is_fetched(&text[..start]) {
        let argument = rest.trim_start_matches(['"', '\'']).strip_prefix(',').unwrap_or_default().trim_start();
        if argument.starts_with(['"', '\'']) {
            return Some((Tie::Variable, end + rest.len() - argument.len()));
        }
    }
    let default = DEFAULT.find(rest)?;
    // Beside another name the text may be a message or a caption: `errors.password || "Mismatch"`.
    Some((if is_variable { Tie::Variable } else { Tie::Beside }, end + default.end() - 1))
}

fn is_fetched(before: &str) -> bool {
    let Some(call) = before.strip_suffix(['"', '\'']).and_then(|before| before.strip_suffix('(')) else { return false };
    let name = call[call.floor_char_boundary(call.len().saturating_sub(12))..].to_lowercase();
    GETTERS.iter().any(|getter| name.ends_with(getter))
}
