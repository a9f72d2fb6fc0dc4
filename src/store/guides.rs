//! What an agent is given or asked to read: the manual, the guides, and the files that `relevant-docs.md` names.
//!
//! A clone brings that list, so it opens no private file.

use std::path::Path;

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind};
use crate::model::guide::{self, GuideSection};
use crate::model::settings::Settings;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::paths::path_in_project;
use crate::store::names::{CODE_GUIDE, FOLDER, MANUAL, RELEVANT_DOCS};
use crate::store::setup::built_in::built_in_manual;

const MAX_DOCS: usize = 30;
/// How Meridian for Claude Code writes the project's root.
const ROOT_VARIABLE: &str = "$CLAUDE_PROJECT_DIR/";

pub struct Guide {
    pub file: String,
    /// As the agent gets it.
    pub text: String,
}

/// The manual and the guides that these settings call for, in the order in which the agent gets them.
pub fn guide_files(settings: &Settings) -> Vec<String> {
    let addon = |name: &str| format!("CODE_GUIDE_ADDON_{}.md", name.to_uppercase());
    let mut files = vec![MANUAL.to_owned(), CODE_GUIDE.to_owned()];
    if settings.project_type != "standard" {
        files.push(addon(settings.project_type));
    }
    if settings.tdd_mode {
        files.push(addon("tdd"));
    }
    files
}

/// Paths are from the project's root.
#[derive(Default)]
struct RelevantDocs {
    files: Vec<String>,
    /// Named too, but left out.
    private: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Guides<'a> {
    store: &'a Store,
}

impl<'a> Guides<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// A guide is the user's to delete, but without its manual the agent would not know how the tools fit together.
    pub fn read_all(self, settings: &Settings) -> Vec<Guide> {
        let mut guides = Vec::new();
        for file in guide_files(settings) {
            let mut text = match self.read(&file) {
                Ok(Some(content)) => decode(&content),
                _ if file == MANUAL => decode(built_in_manual()),
                _ => continue,
            };
            if file == CODE_GUIDE {
                text = guide::as_sent(&text, &settings.skipped_sections, &format!("{FOLDER}/{file}"));
            }
            guides.push(Guide { file, text });
        }
        guides
    }

    pub fn code_guide_sections(self, settings: &Settings) -> Vec<GuideSection> {
        let content = self.read(CODE_GUIDE).ok().flatten().unwrap_or_default();
        guide::sections(&decode(&content), &settings.skipped_sections)
    }

    /// From the project's root.
    pub fn relevant_docs(self) -> Vec<String> {
        self.sorted_docs().files
    }

    /// The agent goes without these files, and would not say so.
    pub fn faults(self, settings: &Settings) -> Vec<Fault> {
        let mut files = guide_files(settings);
        files.push(RELEVANT_DOCS.to_owned());
        let mut faults = Vec::new();
        for file in files {
            if let Err(error) = self.read(&file) {
                faults.push(Fault::from_error(&file, error));
            }
        }
        for file in self.sorted_docs().private {
            let message = format!("it names {file}, which may be private, so the agent is not asked to read it");
            let hint = "take it off the list, or add that file to git if it is meant to be shared";
            faults.push(Fault::new(FaultKind::Lint, RELEVANT_DOCS, None, message).hint(hint));
        }
        faults
    }

    /// One in UTF-16 would reach the model as noise.
    fn read(self, file: &str) -> Result<Option<Vec<u8>>> {
        match self.store.read(file)? {
            Some(bytes) if bytes.contains(&0) => {
                Err(Error::about_file(format!("{FOLDER}/{file}"), "is not UTF-8 text").hint("save it as UTF-8"))
            }
            content => Ok(content),
        }
    }

    fn sorted_docs(self) -> RelevantDocs {
        let list = self.store.path(RELEVANT_DOCS);
        let mut docs = RelevantDocs::default();
        for file in self.named_files() {
            if docs.files.len() == MAX_DOCS {
                break;
            }
            if self.store.links.may_name(&list, &self.store.root.join(&file)) {
                docs.files.push(file);
            } else {
                docs.private.push(file);
            }
        }
        docs
    }

    /// The existing files that `relevant-docs.md` names outside comments, from the project's root.
    fn named_files(self) -> Vec<String> {
        let source = decode(&self.store.read_or_empty(RELEVANT_DOCS).unwrap_or_default());
        let source = source.replace(ROOT_VARIABLE, "").replace('\\', "/");
        let mut files = Vec::new();
        for name in without_comments(&source).lines().flat_map(possible_names) {
            let mut found = self.file_at(&self.store.root.join(name));
            if found.is_none() && name.contains('/') {
                found = self.file_at(&self.store.folder.join(name));
            }
            if let Some(file) = found
                && !files.contains(&file)
            {
                files.push(file);
            }
        }
        files
    }

    fn file_at(self, path: &Path) -> Option<String> {
        path_in_project(self.store, path).filter(|file| self.store.root.join(file).is_file())
    }
}

fn without_comments(markdown: &str) -> String {
    let mut parts = markdown.split("<!--");
    let mut visible = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((_, after)) = part.split_once("-->") {
            visible.push_str(after);
        }
    }
    visible
}

fn possible_names(line: &str) -> Vec<&str> {
    let item = line.trim_start_matches(|mark: char| mark.is_whitespace() || "-*+".contains(mark));
    // Whole stretches first, because a path may hold spaces and brackets.
    let mut stretches = vec![item];
    stretches.extend(item.split(" - "));
    stretches.extend(item.split(['`', '"', ':']));
    stretches.extend(item.split(['(', ')']));
    stretches.extend(item.split_whitespace());
    let mut names = Vec::new();
    for stretch in stretches {
        let name = stretch.trim().trim_start_matches('@').trim_end_matches([',', '.', ';', ':']);
        names.push(name);
        names.push(without_markup(name));
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Without emphasis or brackets around it, a slash for the project's root, or a section or line after it.
fn without_markup(name: &str) -> &str {
    let name = name.trim_matches(['*', '_', '<', '>', '[', ']', '\'']).trim_start_matches('/');
    name.split('#').next().unwrap_or(name)
}
