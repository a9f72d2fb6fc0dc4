//! Telling git to merge Meridian's files with `meridian-tui merge-driver`.

use std::path::Path;

use crate::error::Result;
use crate::merge;
use crate::merge::{Context, Merged, Three};
use crate::model::fault::{Fault, FaultKind};
use crate::model::text::decode;
use crate::store::fs::disk;
use crate::store::git::worktrees::Repository;
use crate::store::{FOLDER, LISTS, Store};

/// It is committed. The driver's command is in git's own configuration, which a clone does not copy.
pub const ATTRIBUTES: &str = ".gitattributes";
const HEADING: &str = "# Merged by entry and field. In a new clone, run `meridian-tui init` to register the driver.";
const TASK_FILES: [&str; 3] = ["tasks/**/*.yaml", "tasks/**/*-context.md", "tasks/**/*-approvals.jsonl"];
const ATTRIBUTE: &str = "merge=meridian";
const SETTING: &str = "merge.meridian.driver";

/// Git leaves our side without markers if the driver cannot start, so a missing or older binary gives way to git's merge.
fn command(program: &Path) -> Option<String> {
    let program = shlex::try_quote(&program.to_str()?.replace('%', "%%")).ok()?.into_owned();
    Some(format!(
        "for m in {program} meridian-tui; do \"$m\" merge-driver --help >/dev/null 2>&1 && exec \"$m\" merge-driver %O %A %B %P; done; \
         exec git merge-file -L ours -L base -L theirs %A %O %B"
    ))
}

/// Merges three files as git hands them over, and leaves the outcome in ours.
pub fn merge_files(name: &str, paths: Three<&Path>) -> Result<Merged> {
    let read = |path| disk::read_from(path, 0);
    let contents = Three { base: read(paths.base)?, ours: read(paths.ours)?, theirs: read(paths.theirs)? };
    // Git runs the driver at the repository's top, and names the file from there.
    let file = std::path::absolute(name)?;
    let root = file.ancestors().find(|folder| folder.ends_with(FOLDER)).and_then(Path::parent);
    let store = Store::at(root.unwrap_or(Path::new(".")));
    let context = Context {
        numbers_can_collide: store.meets_other_clones(),
        file_beside: &|file, content, other| store.file_beside(file, content, other),
    };
    let merged = merge::merge_alone(name, contents.as_ref().map(Vec::as_slice), &context);
    disk::replace_quickly(&std::path::absolute(paths.ours)?, &merged.content).map(|()| merged)
}

impl Store {
    /// The attributes with a line for each file that has none. A person's own choice for a file stays.
    pub fn completed_attributes(&self) -> Result<Option<Vec<u8>>> {
        let old = self.read_or_empty(ATTRIBUTES)?;
        let (text, newline) = (decode(&old), disk::newline(&old));
        let is_set = |pattern: &&str| {
            text.lines().any(|line| line.split_whitespace().next() == Some(pattern) && line.contains("merge"))
        };
        let missing = LISTS.into_iter().chain(TASK_FILES).filter(|pattern| !is_set(pattern));
        let lines: String = missing.map(|pattern| format!("{pattern} {ATTRIBUTE}{newline}")).collect();
        let opening = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        let heading = if text.contains(HEADING) { String::new() } else { format!("{HEADING}{newline}") };
        Ok((!lines.is_empty()).then(|| [&old[..], format!("{opening}{heading}{lines}").as_bytes()].concat()))
    }

    fn registered_driver(&self) -> Option<String> {
        self.git(&["config", "--get", SETTING]).map(|command| command.trim().to_owned())
    }

    /// Says whether git has the driver now.
    pub fn register_driver(&self, program: &Path) -> bool {
        let Some(command) = command(program).filter(|_| Repository::around(&self.root).is_some()) else { return false };
        self.registered_driver().as_ref() == Some(&command)
            || self.git(&["config", "--local", SETTING, &command]).is_some()
    }

    /// A repository on its own gives out each number once, on whatever branch.
    pub fn meets_other_clones(&self) -> bool {
        let has_fetched = Repository::around(&self.root).is_some_and(|repository| {
            [repository.own, repository.common].iter().any(|folder| folder.join("FETCH_HEAD").exists())
        });
        has_fetched || self.has_remote()
    }

    /// That git lacks the driver, or fails altogether.
    pub fn driver_fault(&self) -> Option<Fault> {
        Repository::around(&self.root)?;
        if let Some(fault) = self.git_fault() {
            return Some(fault);
        }
        let is_wanted = decode(&self.read(ATTRIBUTES).ok()??).contains(ATTRIBUTE);
        let is_missing = is_wanted && self.registered_driver().is_none() && self.is_in_git();
        let fault =
            Fault::new(FaultKind::Lint, ATTRIBUTES, None, "this clone has not registered Meridian's git merge driver");
        is_missing.then(|| fault.hint("`meridian-tui init` registers it"))
    }
}
