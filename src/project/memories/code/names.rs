//! What became of a path or name that the working tree lacks. It counts as gone only if the repository had it.

use crate::model::memory::citation::Citation;
use crate::model::memory::code_names::NameKind;
use crate::model::memory::staleness::{ChangeKind, CodeChange};
use crate::project::memories::code::excerpt;
use crate::project::memories::code::grounds::{Basis, Name};
use crate::project::memories::code::name_search::{NameSearch, holds_word};
use crate::project::memories::code::sources::Sources;
use crate::store::local::code_checks::Absence;

/// The work that a memory reports is often merged days after it.
const DAYS_TO_MERGE: i64 = 7;
const CONTEXT_LINES: usize = 2;
const DEFINING_WORDS: [&str; 14] = [
    "fn",
    "def",
    "function",
    "func",
    "fun",
    "class",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "const",
    "let",
    "var",
];

pub struct MissingNames<'a> {
    sources: &'a Sources<'a>,
    search: NameSearch,
}

/// What is known of one name.
pub struct Fate {
    /// Absent where the next check has to look again.
    pub absence: Option<Absence>,
    pub change: Option<CodeChange>,
}

impl Fate {
    const UNKNOWN: Self = Self { absence: None, change: None };
}

impl<'a> MissingNames<'a> {
    pub fn new<'b>(sources: &'a Sources<'a>, names: impl IntoIterator<Item = &'b str>) -> Self {
        Self { sources, search: NameSearch::new(names) }
    }

    /// `known` is what the last check found.
    pub fn fate(&mut self, name: &Name, known: Option<&Absence>) -> Fate {
        let commits = self.commits_for(name);
        let absence = match known {
            Some(never @ Absence::NeverIn(searched)) if *searched == commits => never.clone(),
            // Until a commit has made the change, its lines may still be in flux.
            Some(gone @ Absence::Gone { commit, change, .. })
                if change.commit.is_some() && self.sources.timeline().has(commit) && self.is_current(change) =>
            {
                gone.clone()
            }
            Some(_) | None => self.look_through(commits, &name.name),
        };
        let change = match &absence {
            Absence::Gone { file, .. } if self.sources.is_left_out(file) => return Fate::UNKNOWN,
            // Upkeep offers to relink, and the text still holds.
            Absence::Gone { change, .. } if name.basis == Basis::Linked && change.now_at.is_some() => None,
            Absence::Gone { change, .. } => Some(change.clone()),
            Absence::NeverIn(_) if name.basis == Basis::Recorded => self.change_without_commit(&name.name),
            Absence::NeverIn(_) => None,
        };
        Fate { absence: Some(absence), change }
    }

    fn is_current(&self, change: &CodeChange) -> bool {
        change.kind != ChangeKind::Path || change.now_at.as_ref().is_none_or(|path| self.sources.exists(path))
    }

    /// Those that may show the repository as its writer saw it, whose own work was often committed a little later.
    fn commits_for(&self, name: &Name) -> Vec<String> {
        let timeline = self.sources.timeline();
        let mut commits = Vec::new();
        if let Some(time) = name.written {
            let before = timeline.last_before(time);
            commits = match name.basis {
                Basis::DatedAfterwards => {
                    vec![timeline.last_within(time, DAYS_TO_MERGE).or(before).or(timeline.first_after(time))]
                }
                Basis::Recorded | Basis::Dated | Basis::Linked => {
                    vec![timeline.last_within(time, 1), timeline.first_after(time), before]
                }
            };
        }
        if matches!(name.basis, Basis::Recorded | Basis::Linked) {
            commits.insert(0, timeline.latest());
        }
        let mut commits: Vec<String> = commits.into_iter().flatten().map(str::to_owned).collect();
        commits.dedup();
        commits
    }

    fn look_through(&mut self, commits: Vec<String>, name: &str) -> Absence {
        for commit in &commits {
            if let Some(file) = self.search.in_commit(self.sources.history(), commit, name) {
                let change = match NameKind::of(name) {
                    NameKind::Code => self.change_to_name(name, commit, &file),
                    NameKind::FileName | NameKind::Path => self.change_to_path(name, commit, &file),
                };
                return Absence::Gone { commit: commit.clone(), file, change };
            }
        }
        Absence::NeverIn(commits)
    }

    /// For a name that was seen in the working tree. It may have gone before any commit, or be another branch's.
    fn change_without_commit(&mut self, name: &str) -> Option<CodeChange> {
        let sources = self.sources;
        if NameKind::of(name) != NameKind::Code {
            let change = CodeChange { now_at: sources.new_name(name), ..CodeChange::new(ChangeKind::Path, name) };
            return if sources.saw_go(name) { Some(change) } else { None };
        }
        let is_on_a_branch =
            sources.other_tips().iter().any(|tip| self.search.in_commit(sources.history(), tip, name).is_some());
        if is_on_a_branch || sources.is_in_other_worktree(name) {
            return None;
        }
        // Stored records also list names that only ever stood in comments, such as a linter's directive.
        if !NameSearch::new([name]).with_comments().in_working_tree(sources, &[], usize::MAX).is_empty() {
            return None;
        }
        Some(CodeChange::new(ChangeKind::Name, name))
    }

    fn change_to_path(&self, name: &str, commit: &str, file: &str) -> CodeChange {
        // The name is a folder above the file, or the end of its path.
        let path = if file.ends_with(name) { file } else { name };
        CodeChange {
            now_at: self.sources.new_name(path),
            commit: self.sources.history().last_to_delete(path, commit),
            ..CodeChange::new(ChangeKind::Path, name)
        }
    }

    fn change_to_name(&self, name: &str, commit: &str, file: &str) -> CodeChange {
        let history = self.sources.history();
        let mut change = CodeChange::new(ChangeKind::Name, name);
        let old = history.read(commit, file).unwrap_or_default();
        let Some(line) = line_of(name, &old) else { return change };
        let lines = line.saturating_sub(CONTEXT_LINES)..line + CONTEXT_LINES + 1;
        change.before = Some(excerpt::text_of(&old, &lines));
        change.after = Some(String::new());
        change.commit = history.last_to_touch(name, file, commit);
        if let Some(new) = self.sources.read(file) {
            let lines = excerpt::counterpart(&old, &lines, &new);
            change.after = Some(excerpt::text_of(&new, &lines));
            if !lines.is_empty() {
                change.now_at = Some(Citation { path: file, lines }.to_link());
            }
        }
        change
    }
}

/// The one that seems to define it, else the first that has it.
fn line_of(name: &str, text: &str) -> Option<usize> {
    let is_definition = |line: &str| {
        let before = line.split(name).next().unwrap_or_default();
        before.split_whitespace().next_back().is_some_and(|word| DEFINING_WORDS.contains(&word))
    };
    let lines = text.lines().enumerate().filter(|(_, line)| holds_word(line, name));
    lines.min_by_key(|(_, line)| !is_definition(line)).map(|(number, _)| number)
}
