//! The files that `relevant-docs.md` has the agent read. A clone brings that list, so it opens no private file.

use crate::model::fault::{Fault, FaultKind};
use crate::model::text;
use crate::store::Store;
use crate::store::setup::install::RELEVANT_DOCS;

const MAX_DOCS: usize = 30;
/// How Meridian for Claude Code writes the project's root.
const ROOT_VARIABLE: &str = "$CLAUDE_PROJECT_DIR/";

/// Paths are from the project's root.
#[derive(Default)]
pub struct RelevantDocs {
    pub files: Vec<String>,
    /// Named too, but left out.
    private: Vec<String>,
}

impl RelevantDocs {
    pub fn faults(&self) -> Vec<Fault> {
        let fault = |file: &String| {
            let message = format!("it names {file}, which may be private, so the agent is not asked to read it");
            Fault::new(FaultKind::Lint, RELEVANT_DOCS, None, message)
                .hint("take it off the list, or add that file to git if it is meant to be shared")
        };
        self.private.iter().map(fault).collect()
    }
}

impl Store {
    pub fn relevant_docs(&self) -> RelevantDocs {
        let list = self.path(RELEVANT_DOCS);
        let mut docs = RelevantDocs::default();
        for file in named_files(self) {
            if docs.files.len() == MAX_DOCS {
                break;
            }
            if self.may_name(&list, &self.root().join(&file)) {
                docs.files.push(file);
            } else {
                docs.private.push(file);
            }
        }
        docs
    }
}

/// The existing files that `relevant-docs.md` names outside comments, from the project's root.
fn named_files(store: &Store) -> Vec<String> {
    let source = text::decode(&store.read_or_empty(RELEVANT_DOCS).unwrap_or_default())
        .replace(ROOT_VARIABLE, "")
        .replace('\\', "/");
    let mut parts = source.split("<!--");
    let visible: String =
        parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect();
    let mut docs = Vec::new();
    for line in visible.lines() {
        // Whole stretches first, because a path may hold spaces and brackets.
        let item = line.trim_start_matches(|mark: char| mark.is_whitespace() || "-*+".contains(mark));
        let stretches = [item]
            .into_iter()
            .chain(item.split(" - "))
            .chain(item.split(['`', '"', ':']))
            .chain(item.split(['(', ')']))
            .chain(item.split_whitespace());
        for name in stretches
            .map(|name| name.trim().trim_start_matches('@').trim_end_matches([',', '.', ';', ':']))
            .flat_map(|name| [name, without_markup(name)])
            .filter(|name| !name.is_empty())
        {
            let from =
                |base: &std::path::Path| store.project_path(base, name).filter(|path| store.is_project_file(path));
            let mut found = from(store.root());
            if found.is_none() && name.contains('/') {
                found = from(&store.path(""));
            }
            if let Some(path) = found
                && !docs.contains(&path)
            {
                docs.push(path);
            }
        }
    }
    docs
}

/// Without emphasis or brackets around it, a slash for the project's root, or a section or line after it.
fn without_markup(name: &str) -> &str {
    let name = name.trim_matches(['*', '_', '<', '>', '[', ']', '\'']).trim_start_matches('/');
    name.split('#').next().unwrap_or(name)
}
