//! The files of one tab, and their diff. A file keeps its folds, context and colours for as long as it stays the same.

use std::collections::HashMap;

use crate::model::review::ChangedFile;
use crate::model::review::changes::Scope;
use crate::tui::review::work::comments::{Comments, Placed};
use crate::tui::state::compared::{Bulk, Compared};
use crate::tui::widgets::diff::pane::DiffPane;
use crate::tui::widgets::diff::rows::Section;

pub struct Entry {
    pub file: ChangedFile,
    pub bulk: Option<Bulk>,
    /// Absent until its versions have been compared.
    compared: Option<Compared>,
    /// One for each note of its section.
    pub comments: Vec<Placed>,
}

impl Entry {
    fn remarks(&self) -> Vec<String> {
        let file = &self.file;
        let mut remarks = Vec::new();
        if let Some(old_path) = &file.renamed_from {
            let is_all = file.before == file.after;
            remarks.push(format!("Renamed from {old_path}{}.", if is_all { ", and not edited" } else { "" }));
        }
        if let Some(doubt) = file.doubt {
            remarks.push(format!("It {}.", doubt.describe()));
        }
        if file.is_restored {
            remarks.push("This puts it back as it was before the task.".to_owned());
        }
        if file.changed_since {
            remarks.push("The file has been edited since, and that is not shown.".to_owned());
        }
        match &self.compared {
            Some(compared) => remarks.extend(compared.remarks.iter().cloned()),
            None => remarks.push("Comparing…".to_owned()),
        }
        remarks
    }

    fn place_comments(&mut self, section: &mut Section, comments: &Comments) {
        (self.comments, section.notes) = comments.on(&self.file.path, section.diff.as_deref()).into_iter().unzip();
    }
}

/// Each entry has the section of the pane at the same position.
pub struct ChangeSet {
    pub scope: Scope,
    pub entries: Vec<Entry>,
    pub pane: DiffPane,
}

fn is_same_change(one: &ChangedFile, other: &ChangedFile) -> bool {
    one.path == other.path && one.before == other.before && one.after == other.after
}

impl ChangeSet {
    pub fn new(scope: Scope) -> Self {
        Self { scope, entries: Vec::new(), pane: DiffPane::default() }
    }

    /// Those outside the plan come first.
    pub fn set_files(&mut self, files: &[ChangedFile], comments: &Comments) {
        let mut files = files.to_vec();
        files.sort_by_key(|file| file.planned != Some(false));
        let entries = &mut self.entries;
        self.pane.replace(|sections| {
            let mut earlier = HashMap::new();
            for (entry, section) in std::mem::take(entries).into_iter().zip(sections) {
                earlier.insert(entry.file.path.clone(), (entry, section));
            }
            let mut sections = Vec::new();
            for file in files {
                let (mut entry, mut section) = match earlier.remove(&file.path) {
                    Some((entry, section)) if is_same_change(&entry.file, &file) => {
                        // A mark that was just set may not have been stored yet.
                        let file = ChangedFile { is_read: entry.file.is_read, ..file };
                        (Entry { file, ..entry }, section)
                    }
                    Some(_) | None => {
                        let bulk = Bulk::by_name(&file.path);
                        let section = Section::new(file.path.clone(), bulk.is_some() || file.is_read);
                        (Entry { file, bulk, compared: None, comments: Vec::new() }, section)
                    }
                };
                section.remarks = entry.remarks();
                entry.place_comments(&mut section, comments);
                entries.push(entry);
                sections.push(section);
            }
            sections
        });
    }

    pub fn not_compared(&self) -> impl Iterator<Item = &ChangedFile> {
        self.entries.iter().filter(|entry| entry.compared.is_none()).map(|entry| &entry.file)
    }

    pub fn take_compared(&mut self, batch: &[Compared], comments: &Comments) {
        let mut by_path: HashMap<&str, Vec<&Compared>> = HashMap::new();
        for compared in batch {
            by_path.entry(&compared.file.path).or_default().push(compared);
        }
        let entries = &mut self.entries;
        self.pane.change(|sections| {
            for (entry, section) in entries.iter_mut().zip(sections) {
                let (None, Some(candidates)) = (&entry.compared, by_path.get(entry.file.path.as_str())) else {
                    continue;
                };
                let Some(&compared) = candidates.iter().find(|other| is_same_change(&other.file, &entry.file)) else {
                    continue;
                };
                section.is_folded |= entry.bulk.is_none() && compared.bulk.is_some();
                section.diff = compared.diff.clone();
                entry.bulk = compared.bulk;
                entry.compared = Some(compared.clone());
                section.remarks = entry.remarks();
                entry.place_comments(section, comments);
            }
        });
    }

    pub fn set_comments(&mut self, comments: &Comments) {
        let entries = &mut self.entries;
        self.pane.change(|sections| {
            for (entry, section) in entries.iter_mut().zip(sections) {
                entry.place_comments(section, comments);
            }
        });
    }

    /// The position of the file that the cursor is in.
    pub fn position(&self) -> Option<usize> {
        Some(self.pane.current()?.file)
    }

    pub fn current(&self) -> Option<&Entry> {
        self.entries.get(self.position()?)
    }

    pub fn current_comment(&self) -> Option<&Placed> {
        self.current()?.comments.get(self.pane.current_note()?)
    }

    /// A file that has been read folds away. The mark is for what it became, whatever it is compared with.
    pub fn set_read(&mut self, file: &ChangedFile, is_read: bool) {
        let is_it = |entry: &Entry| entry.file.path == file.path && entry.file.after == file.after;
        if let Some(position) = self.entries.iter().position(is_it) {
            self.entries[position].file.is_read = is_read;
            self.pane.set_folded(position, is_read || self.entries[position].bulk.is_some());
        }
    }

    /// After the cursor's file, counting round.
    pub fn next_unread(&self) -> Option<usize> {
        let position = self.position()?;
        (position + 1..self.entries.len()).chain(0..position).find(|&other| !self.entries[other].file.is_read)
    }
}
