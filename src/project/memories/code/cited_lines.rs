//! Finding the lines that a link cites: where they were, where they have moved, or what has become of them.

use std::path::PathBuf;

use crate::model::id::MemoryId;
use crate::model::memory::citation::{Citation, Cited, Listing};
use crate::model::memory::staleness::{ChangeKind, CodeChange};
use crate::model::text::decode;
use crate::project::memories::code::excerpt;
use crate::project::memories::code::grounds::CitedLink;
use crate::project::memories::code::sources::{Sources, read_code};
use crate::store::git::history::OldFile;
use crate::store::git::working_files;
use crate::store::names::{FOLDER, MEMORY};

const MAX_OTHER_FILES: usize = 30;

pub enum Finding {
    InPlace,
    /// With the link to them now.
    Moved(String),
    Changed(CodeChange),
    /// This branch never had them, or what they were is not known.
    Unknown,
}

impl Finding {
    pub fn may_change_with_a_commit(&self) -> bool {
        match self {
            Self::InPlace | Self::Moved(_) => false,
            Self::Changed(change) => change.commit.is_none(),
            Self::Unknown => true,
        }
    }
}

pub fn look_for(sources: &Sources<'_>, memory: &MemoryId, link: &CitedLink<'_>) -> Finding {
    let Some(cited) = link.record.clone().or_else(|| record_from_history(sources, memory, link)) else {
        return Finding::Unknown;
    };
    let linked = link.citation.path;
    let is_there = sources.exists(linked);
    if !is_there && sources.is_left_out(linked) {
        return Finding::Unknown;
    }
    let path = if is_there { Some(linked.to_owned()) } else { sources.new_name(linked) };
    let text = path.as_deref().and_then(|path| sources.read(path));
    if is_there && text.is_none() {
        return Finding::Unknown;
    }
    let present = path.as_deref().zip(text.as_deref());
    if let Some((path, text)) = present
        && let Some(place) = Listing::of(text).find(&cited)
    {
        let now = Citation { path, lines: place.lines };
        return if now == link.citation { Finding::InPlace } else { Finding::Moved(now.to_link()) };
    }

    let history = sources.history();
    let has_them = |text: &str| Listing::of(text).find(&cited).is_some();
    if let Some(old) = history.first_version(&history.commits_to(linked), linked, has_them) {
        return compare(sources, &cited, linked, &old, present);
    }
    // No commit here has them. Either they were changed before one was made, or they are another branch's.
    let is_elsewhere = || {
        let in_worktree = |root: &PathBuf| read_code(&root.join(linked)).is_some_and(|code| has_them(&decode(&code)));
        history.first_version(sources.other_tips(), linked, has_them).is_some()
            || sources.store.git().other_checkouts().iter().any(in_worktree)
    };
    if (present.is_none() && !sources.saw_go(linked)) || is_elsewhere() {
        return Finding::Unknown;
    }
    let mut change = CodeChange::new(ChangeKind::Lines, link.link);
    if let Some((path, text)) = present {
        let Citation { lines, .. } = &link.citation;
        let lines = lines.start..lines.end.min(text.lines().count());
        if !lines.is_empty() {
            change.after = Some(excerpt::text_of(text, &lines));
            change.now_at = Some(Citation { path, lines }.to_link());
        }
    }
    Finding::Changed(change)
}

/// The lines as the last commit before the link had them, unless the next one brought the file or the memory.
fn record_from_history(sources: &Sources<'_>, memory: &MemoryId, link: &CitedLink<'_>) -> Option<Cited> {
    sources.files()?;
    let history = sources.history();
    let path = link.citation.path;
    let before = sources.timeline().last_before(link.written?);
    let after = sources.timeline().first_after(link.written?);
    let has_memory = |commit: &str| {
        history
            .read(commit, &format!("{FOLDER}/{MEMORY}"))
            .is_some_and(|lines| lines.contains(&format!("\"{memory}\"")))
    };
    let came_with_next = after.is_some_and(has_memory) && !before.is_some_and(has_memory);
    let commits = if came_with_next { [after, before] } else { [before, after] };
    let text = commits.into_iter().flatten().find_map(|commit| history.read(commit, path))?;
    Listing::of(&text).record(link.link, &link.citation.lines)
}

/// `old` is the last version of `linked` that had the lines, and `present` is that file's path and text now.
fn compare(
    sources: &Sources<'_>,
    cited: &Cited,
    linked: &str,
    old: &OldFile,
    present: Option<(&str, &str)>,
) -> Finding {
    let Some(place) = Listing::of(&old.text).find(cited) else { return Finding::Unknown };
    let before = excerpt::text_of(&old.text, &place.with_margin);
    if (cited.is_distinctive() || present.is_none())
        && let Some(link) = in_another_file(sources, cited, &before, &old.commit)
    {
        return Finding::Moved(link);
    }
    let mut change = CodeChange::new(ChangeKind::Lines, &cited.link);
    let mut after = String::new();
    if let Some((path, text)) = present {
        after = excerpt::text_of(text, &excerpt::counterpart(&old.text, &place.with_margin, text));
        let lines = excerpt::counterpart(&old.text, &place.lines, text);
        if !lines.is_empty() {
            change.now_at = Some(Citation { path, lines }.to_link());
        }
    }
    // Under a new name, the commit that git finds would be the renaming.
    if present.is_none_or(|(path, _)| path == linked)
        && let Some(line) = excerpt::telling_line(&before, &after)
    {
        change.commit = sources.history().last_to_touch(line, linked, &old.commit);
    }
    Finding::Changed(CodeChange { before: Some(before), after: Some(after), ..change })
}

/// A file that had them in `commit` already holds a copy, which says nothing of the original.
fn in_another_file(sources: &Sources<'_>, cited: &Cited, lines: &str, commit: &str) -> Option<String> {
    let longest = lines.lines().map(str::trim).max_by_key(|line| line.len())?;
    let files = working_files::files_holding(sources.store.git(), longest);
    for path in files.iter().filter(|path| !path.starts_with(FOLDER)).take(MAX_OTHER_FILES) {
        let Some(place) = sources.read(path).and_then(|text| Listing::of(&text).find(cited)) else { continue };
        if sources.history().read(commit, path).is_none_or(|old| Listing::of(&old).find(cited).is_none()) {
            return Some(Citation { path, lines: place.lines }.to_link());
        }
    }
    None
}
