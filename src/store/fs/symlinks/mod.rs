//! Symbolic links. A cloned repository can bring any, so none is followed out of the project or to a private file.

mod tracked;

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::model::fault::Fault;
use crate::model::id;
use crate::store::backlog::folders::Folder;
use crate::store::fs::disk;
pub use crate::store::fs::symlinks::tracked::Below;
use crate::store::fs::symlinks::tracked::Tracked;
use crate::store::{ARCHIVED_TASKS, AUDIT, METRICS, STATE, Store, TASKS};

#[derive(Clone, Debug, Default)]
pub struct Links {
    /// The links that have been read, each with its stamp at that time.
    read: Arc<Mutex<HashMap<String, u64>>>,
    pub tracked: Arc<Tracked>,
}

impl Links {
    fn known(&self) -> MutexGuard<'_, HashMap<String, u64>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.known().is_empty()
    }
}

const REPLACE: &str = "replace the link with what it points to";

fn is_plain(file: &str) -> bool {
    Path::new(file).components().all(|part| matches!(part, Component::Normal(_)))
}

fn is_gits(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}

impl Store {
    /// Where `file` is really read from. As [`Self::target`], but quicker where no link is on the way.
    pub fn source(&self, file: &str) -> Result<PathBuf> {
        let path = self.folder.join(self.own_file(file)?);
        if is_plain(file) && !path.ancestors().take_while(|part| *part != self.folder).any(Path::is_symlink) {
            return Ok(path);
        }
        if path.is_symlink() {
            self.links.known().entry(file.to_owned()).or_insert_with(|| self.stamp(&[file]));
        }
        self.target(file)
    }

    /// Those whose end has changed since they were read. Each is named once.
    pub fn changed_links(&self) -> Vec<String> {
        let mut known = self.links.known();
        known.extract_if(|file, stamp| self.stamp(&[file]) != *stamp).map(|(file, _)| file).collect()
    }

    /// A broken link is no folder, so nothing else would notice one that stands for a task's.
    pub fn broken_folder_links(&self) -> Vec<Fault> {
        let others = |parent| {
            let names = disk::list(&self.path(parent)).into_iter().filter(|(_, is_folder)| !is_folder);
            names.map(move |(name, _)| format!("{parent}/{name}"))
        };
        let files = [TASKS, ARCHIVED_TASKS].into_iter().flat_map(others);
        files.filter_map(|file| Some(Fault::from_error(&file, self.source(&file).err()?))).collect()
    }

    /// A relative link counts from where it lies, so at another depth it would lead elsewhere.
    pub fn check_movable(&self, from: &str, to: &str) -> Result<()> {
        if from.split('/').count() == to.split('/').count() {
            return Ok(());
        }
        let inner = if self.path(from).is_symlink() { Vec::new() } else { self.files_in(&Folder(from.to_owned())) };
        let would_break = |file: &String| {
            let climbs = |end: PathBuf| end.is_relative() && (file == from || end.starts_with(".."));
            self.exists(file) && fs::read_link(self.path(file)).is_ok_and(climbs)
        };
        inner.into_iter().chain([from.to_owned()]).find(would_break).map_or(Ok(()), |file| {
            let name = self.path(&file);
            Err(Error::new(format!(
                "{} is a relative link, which the move would break",
                self.relative(&name).display()
            ))
            .hint(REPLACE))
        })
    }

    /// Where a write to `file` really lands.
    pub fn target(&self, file: &str) -> Result<PathBuf> {
        self.shared_target_in(&self.folder, &self.own_file(file)?)
    }

    /// Holds a file of the project that nobody asked for by name to the rules for links in `.meridian/`.
    pub fn check_found(&self, path: &Path) -> Result<()> {
        self.shared_target_in(&self.root, &self.relative(path).to_string_lossy())?;
        Ok(())
    }

    /// Whether `file` may be read because `list` names it. A clone can bring a list that names `.env`.
    pub fn may_name(&self, list: &Path, file: &Path) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        if is_gits(self.relative(&file)) {
            return false;
        }
        let tracked = &self.links.tracked;
        if file.file_name().unwrap_or_default().to_string_lossy().starts_with('.') {
            return tracked.contains(&file);
        }
        // A list that git did not bring is the person's own doing.
        let is_brought = list.canonicalize().is_ok_and(|real| tracked.contains(&real));
        if !is_brought {
            return true;
        }
        // A repository inside the project answers for its own files, and may be ignored as a whole.
        let folders = file.ancestors().skip(1).take_while(|part| part.starts_with(&self.root) && *part != self.root);
        let mut repositories = folders.filter(|folder| folder.join(".git").exists());
        !tracked.is_ignored(&file) && !repositories.any(|repository| tracked.is_ignored(repository))
    }

    fn shared_target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let target = self.target_in(parent, file)?;
        let path = parent.join(file);
        let on_the_way = path.ancestors().take_while(|part| *part != parent);
        let links: Vec<&Path> = on_the_way.filter(|part| part.is_symlink()).collect();
        if let Some(link) = links.first()
            && self.is_private(&target, &path, &links)?
        {
            let (link, end) = (self.relative(link).display(), self.relative(&target).display());
            return Err(Error::new(format!("{link} leads to {end}, which git does not track and may be private"))
                .hint("remove the link, or add that file to git if it is meant to be shared"));
        }
        Ok(target)
    }

    /// Whether `target`, which `path` reaches through `links`, may be a secret of this machine's such as `.env`.
    fn is_private(&self, target: &Path, path: &Path, links: &[&Path]) -> Result<bool> {
        let folder = self.real(&self.folder)?;
        if target.starts_with(folder.join(STATE)) {
            return Ok(true);
        }
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let keeps_its_name = target.file_name() == path.file_name();
        let is_hidden = name.starts_with('.') && !keeps_its_name;
        // A task's new files are not in git yet, also where its folder is a link.
        let is_a_tasks = keeps_its_name && id::has_prefix(name.split('.').next().unwrap_or_default(), id::TASK_PREFIX);
        let is_shared = target.starts_with(&folder) && !is_hidden && ![AUDIT, METRICS].contains(&name.as_ref());
        if !target.is_file() || is_a_tasks || is_shared || self.links.tracked.contains(target) {
            return Ok(false);
        }
        // A link that git did not bring is the person's own doing, unless it came in an archive.
        for link in links {
            let parent = self.real(link.parent().unwrap_or(link))?;
            if self.links.tracked.contains(&parent.join(link.file_name().unwrap_or_default())) {
                return Ok(true);
            }
        }
        Ok(is_hidden)
    }

    pub fn target_in_root(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.root, file)
    }

    fn target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let path = parent.join(file);
        let folder = self.real(&self.folder)?;
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.folder);
        let mut target = self.real(existing)?;
        target.extend(path.strip_prefix(existing).into_iter().flat_map(Path::components));
        let place = match target.strip_prefix(&self.root) {
            _ if is_plain(file) && target.starts_with(&folder) => return Ok(target),
            // Git runs what its folder holds.
            Ok(inner) if is_gits(inner) => "into git's own folder",
            Ok(_) if is_plain(file) => return Ok(target),
            _ => "outside the project",
        };
        let link = path.ancestors().take_while(|part| *part != parent).find(|part| part.is_symlink()).unwrap_or(&path);
        let end = link.canonicalize().unwrap_or(target);
        Err(Error::new(format!("{} leads {place}, to {}", self.relative(link).display(), end.display())).hint(REPLACE))
    }

    pub fn real(&self, path: &Path) -> Result<PathBuf> {
        path.canonicalize().map_err(|error| match fs::read_link(path) {
            Ok(end) => {
                let name = self.relative(path).display();
                Error::new(format!("{name} is a broken link to {}", end.display()))
                    .hint("restore what it points to, or remove the link")
            }
            Err(_) => Error::io("open", path, &error),
        })
    }

    /// The file or folder that a memory's link names, if it exists inside the project.
    pub fn linked_path(&self, link: &str) -> Option<PathBuf> {
        let path = self.root.join(link).canonicalize().ok()?;
        let is_inside = path.starts_with(&self.root) || path.starts_with(self.folder.canonicalize().ok()?);
        is_inside.then_some(path)
    }
}
