//! What each piece of code is, such as a keyword or a string. The theme says what that looks like.
//!
//! The grammars are those that `bat` uses, read by syntect. They are slow to prepare and to run, so colour comes a slice
//! at a time, and the work ends once nobody waits for it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use ratatui::style::Style;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use crate::tui::theme::Theme;
use crate::tui::widgets::diff::compare::FileDiff;
use crate::tui::widgets::diff::text::{Side, Sides, Text};

/// How long each side is worked on before what has been found is handed over.
const SLICE: Duration = Duration::from_millis(25);
/// For one file. What is left by then stays plain.
const PATIENCE: Duration = Duration::from_secs(30);
/// A grammar can take minutes over a longer line.
const MAX_LINE_BYTES: usize = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    Keyword,
    String,
    Comment,
    Constant,
    Function,
    Type,
}

impl Role {
    pub fn style(self, theme: &Theme) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Keyword => theme.keyword,
            Self::String => theme.string,
            Self::Comment => theme.comment,
            Self::Constant => theme.constant,
            Self::Function => theme.function,
            Self::Type => theme.type_name,
        }
    }
}

/// The innermost scope that starts with one of these decides, by the first that fits it.
const ROLES: [(&str, Role); 25] = [
    ("comment", Role::Comment),
    ("string.unquoted.plain", Role::Plain),
    ("string", Role::String),
    ("constant.other", Role::Plain),
    ("constant", Role::Constant),
    ("keyword.operator.word", Role::Keyword),
    ("keyword.operator.logical.python", Role::Keyword),
    ("keyword.operator.new", Role::Keyword),
    ("keyword.operator.expression", Role::Keyword),
    ("keyword.operator", Role::Plain),
    ("keyword", Role::Keyword),
    ("storage", Role::Keyword),
    ("variable.language", Role::Keyword),
    ("variable.function", Role::Function),
    ("entity.name.function", Role::Function),
    ("entity.name.tag", Role::Function),
    ("entity.name.section", Role::Keyword),
    ("entity.name", Role::Type),
    ("entity.other", Role::Type),
    ("support.function", Role::Function),
    ("support.type", Role::Type),
    ("support.class", Role::Type),
    ("markup.heading", Role::Keyword),
    ("markup.raw.inline", Role::String),
    ("meta.template.expression", Role::Plain),
];

/// Text of one role, which starts where the run before it ends.
#[derive(Clone, Copy, Debug)]
struct Run {
    end: usize,
    role: Role,
}

/// The roles in a text, as far as they are known.
#[derive(Debug, Default)]
pub struct Colours(Vec<Run>);

impl Colours {
    pub fn role_at(&self, byte: usize) -> Role {
        self.0.get(self.0.partition_point(|run| run.end <= byte)).map_or(Role::Plain, |run| run.role)
    }

    /// What is known already is left out, since work that was broken off starts again from the top.
    pub fn extend(&mut self, more: Self) {
        let known = self.0.last().map_or(0, |run| run.end);
        self.0.extend(more.0.into_iter().filter(|run| run.end > known));
    }

    fn push(&mut self, end: usize, role: Role) {
        match self.0.last_mut() {
            Some(last) if last.role == role => last.end = end,
            Some(_) | None => self.0.push(Run { end, role }),
        }
    }
}

/// The files on screen that lack colour.
pub struct ColourJob {
    pub files: Vec<(String, Arc<FileDiff>)>,
    /// The work goes on while this leads somewhere.
    pub wanted: Weak<()>,
}

/// The next slice of one file's colours.
pub struct Coloured {
    pub diff: Arc<FileDiff>,
    pub colours: Sides<Colours>,
    pub is_last: bool,
}

pub struct Grammars {
    set: SyntaxSet,
    roles: Vec<(Scope, Role)>,
}

impl Grammars {
    pub fn load() -> Self {
        let roles = ROLES.iter().filter_map(|&(name, role)| Some((Scope::new(name).ok()?, role))).collect();
        Self { set: two_face::syntax::extra_newlines(), roles }
    }

    pub fn colour(&self, job: ColourJob, mut tell: impl FnMut(Coloured)) {
        for (path, diff) in job.files {
            let Some(grammar) = self.grammar_for(&path, &diff) else {
                tell(Coloured { diff, colours: Sides::default(), is_last: true });
                continue;
            };
            // Of the old text, unchanged lines are needed only to understand what follows them.
            let last_removed = diff.changes.iter().rfind(|change| !change.lines.old.is_empty());
            let mut old = Parser::new(grammar, &diff.texts.old, last_removed.map_or(0, |change| change.lines.old.end));
            let mut new = Parser::new(grammar, &diff.texts.new, diff.texts.new.line_count());
            let deadline = Instant::now() + PATIENCE;
            let mut is_last = false;
            while !is_last {
                if job.wanted.strong_count() == 0 {
                    return;
                }
                let colours = Sides { new: new.next_slice(self), old: old.next_slice(self) };
                is_last = (old.is_done() && new.is_done()) || Instant::now() > deadline;
                tell(Coloured { diff: Arc::clone(&diff), colours, is_last });
            }
        }
    }

    /// By its name, such as `Makefile`, then its extension, then a first line such as `#!/bin/sh`.
    fn grammar_for(&self, path: &str, diff: &FileDiff) -> Option<&SyntaxReference> {
        let name = path.rsplit('/').next()?;
        let extension = match name.rsplit('.').next()? {
            // The grammar for JavaScript lacks these, and that for TSX reads all of them.
            "jsx" | "mjs" | "cjs" => "tsx",
            extension => extension,
        };
        let by_name = self.set.find_syntax_by_extension(name).or_else(|| self.set.find_syntax_by_extension(extension));
        let side = if diff.texts.new.line_count() == 0 { Side::Old } else { Side::New };
        by_name.or_else(|| {
            let first_line = diff.texts[side].content().lines().next()?;
            if first_line.len() > MAX_LINE_BYTES { None } else { self.set.find_syntax_by_first_line(first_line) }
        })
    }

    fn role_in(&self, scopes: &ScopeStack) -> Role {
        for scope in scopes.as_slice().iter().rev() {
            if let Some((_, role)) = self.roles.iter().find(|(start, _)| start.is_prefix_of(*scope)) {
                return *role;
            }
        }
        Role::Plain
    }
}

struct Parser<'a> {
    text: &'a Text,
    state: ParseState,
    scopes: ScopeStack,
    next_line: usize,
    end_line: usize,
}

impl<'a> Parser<'a> {
    fn new(grammar: &SyntaxReference, text: &'a Text, end_line: usize) -> Self {
        Self { text, state: ParseState::new(grammar), scopes: ScopeStack::new(), next_line: 0, end_line }
    }

    fn is_done(&self) -> bool {
        self.next_line >= self.end_line
    }

    fn next_slice(&mut self, grammars: &Grammars) -> Colours {
        let start = Instant::now();
        let mut colours = Colours::default();
        while !self.is_done() && start.elapsed() < SLICE {
            match self.read_line(grammars, &mut colours) {
                Some(()) => self.next_line += 1,
                None => self.next_line = self.end_line,
            }
        }
        colours
    }

    /// Nothing if the grammar has lost its way.
    fn read_line(&mut self, grammars: &Grammars, colours: &mut Colours) -> Option<()> {
        let start = self.text.start_of(self.next_line);
        let line = self.text.lines(self.next_line..self.next_line + 1);
        if line.len() > MAX_LINE_BYTES {
            colours.push(start + line.len(), Role::Plain);
            return Some(());
        }
        let mut done = 0;
        for (at, step) in self.state.parse_line(line, &grammars.set).ok()? {
            if at > done {
                colours.push(start + at, grammars.role_in(&self.scopes));
                done = at;
            }
            self.scopes.apply(&step).ok()?;
        }
        if done < line.len() {
            colours.push(start + line.len(), grammars.role_in(&self.scopes));
        }
        Some(())
    }
}
