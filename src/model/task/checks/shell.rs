//! A shell command as its steps: their words, and what joins each to the next.
//!
//! `shlex` reads the words, but knows no operators. Comments, redirections and the bodies of here-documents are left
//! out, and a substitution stays inside its word. Brackets are dropped, so a subshell's steps join the others.

use std::sync::LazyLock;

use regex::Regex;

/// The pieces of a command, the first that fits.
const TOKEN: &str = r#"(?xs) \A (?:
      (?<blank>    [\ \t\r()]+ | \\\r?\n | \#[^\n]* )
    | (?<heredoc>  <<-? ) (?: [\ \t]* ["'\\]? (?<end> [\w.-]+ ) ["']? )
    | (?<redirect> (?: \d* (?: <<< | >> | >\| | [<>]&? ) | &>>? ) )
    | (?<join>     && | \|\| | \|& | [|;&\n] )
    | (?<word>     (?: '[^']*'
                     | " (?: \$\(cat\ <<.*?\n[\ \t]*\) | \\. | [^"\\] )* "
                     | `[^`]*`
                     | \$\( (?: [^()] | \([^()]*\) )* \)
                     | \\[^\r\n]
                     | [^\ \t\r\n'"`\\|;&<>()] )+ )
)"#;

static TOKENS: LazyLock<Regex> = LazyLock::new(|| Regex::new(TOKEN).expect("the pattern is valid"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    And,
    Or,
    Pipe,
    Background,
    /// `;`, a new line, or the end.
    Sequence,
}

#[derive(Debug)]
pub struct Step {
    pub words: Vec<String>,
    pub then: Join,
}

/// Absent where a quote is left open, since a shell would refuse that.
pub fn steps(command: &str) -> Option<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    let mut words = Vec::new();
    let mut heredoc_ends = Vec::new();
    let mut is_redirected = false;
    let mut rest = command;
    while !rest.is_empty() {
        let token = TOKENS.captures(rest)?;
        let text = token.get_match().as_str();
        rest = &rest[text.len()..];
        if let Some(end) = token.name("end") {
            heredoc_ends.push(end.as_str());
        } else if token.name("redirect").is_some() {
            is_redirected = true;
        } else if token.name("word").is_some() {
            if !is_redirected {
                words.push(unquoted(text));
            }
            is_redirected = false;
        } else if token.name("join").is_some() {
            if !words.is_empty() {
                steps.push(Step { words: std::mem::take(&mut words), then: join(text) });
            }
            if text == "\n" {
                for end in heredoc_ends.drain(..) {
                    rest = after_line(rest, end);
                }
            }
        }
    }
    if !words.is_empty() {
        steps.push(Step { words, then: Join::Sequence });
    }
    Some(steps)
}

fn join(operator: &str) -> Join {
    match operator {
        "&&" => Join::And,
        "||" => Join::Or,
        "|" | "|&" => Join::Pipe,
        "&" => Join::Background,
        _ => Join::Sequence,
    }
}

fn unquoted(word: &str) -> String {
    // Nobody escapes a letter inside a word, so this is a Windows path.
    if word.split('\\').skip(1).any(|part| part.starts_with(char::is_alphabetic)) && !word.contains(['"', '\'']) {
        return word.replace('\\', "/");
    }
    shlex::split(word).map_or_else(|| word.to_owned(), |parts| parts.join(" "))
}

fn after_line<'a>(text: &'a str, wanted: &str) -> &'a str {
    let mut read = 0;
    for line in text.split_inclusive('\n') {
        read += line.len();
        if line.trim() == wanted {
            break;
        }
    }
    &text[read..]
}
