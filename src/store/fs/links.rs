//! Symbolic links. A cloned repository can bring any, so none is followed out of the project or to a private file.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::model::id;
use crate::store::fs::disk;
use crate::store::fs::stamp::{Stamp, cache_key};
use crate::store::fs::tracked::Tracked;
use crate::store::git::repository::Repository;
use crate::store::names::{AUDIT, METRICS, STATE};

const REPLACE: &str = "replace the link with what it points to";

/// The guard on every path into one project.
#[derive(Debug)]
pub struct Links {
    root: PathBuf,
    folder: PathBuf,
    /// The links that have been read, each with its stamp at that time.
    followed: Mutex<HashMap<String, u64>>,
    tracked: Tracked,
}

fn is_plain(file: &str) -> bool {
    Path::new(file).components().all(|part| matches!(part, Component::Normal(_)))
}

fn is_inside_git_folder(path: &Path) -> bool {
    path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
}

/// The links between `parent` and `path`, the innermost first.
fn links_on_the_way<'a>(parent: &Path, path: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().take_while(move |part| *part != parent).filter(|part| part.is_symlink())
}

impl Links {
    pub(in crate::store) fn new(root: &Path, folder: &Path) -> Self {
        Self {
            root: root.to_owned(),
            folder: folder.to_owned(),
            followed: Mutex::default(),
            tracked: Tracked::default(),
        }
    }

    pub(in crate::store) fn tracked(&self) -> &Tracked {
        &self.tracked
    }

    /// As [`Self::target`], but quicker where no link is on the way.
    pub(in crate::store) fn source(&self, file: &str) -> Result<PathBuf> {
        let path = self.folder.join(file);
        if is_plain(file) && links_on_the_way(&self.folder, &path).next().is_none() {
            return Ok(path);
        }
        if path.is_symlink() {
            self.followed().entry(file.to_owned()).or_insert_with(|| self.stamp(file));
        }
        self.target(file)
    }

    pub(in crate::store) fn target(&self, file: &str) -> Result<PathBuf> {
        self.shared_target_in(&self.folder, file)
    }

    /// Where a write lands, for a file that is named from the project's root.
    pub(in crate::store) fn target_in_root(&self, file: &str) -> Result<PathBuf> {
        self.target_in(&self.root, file)
    }

    pub(super) fn has_followed_any(&self) -> bool {
        !self.followed().is_empty()
    }

    /// Those whose end has changed since they were read. Each is named once.
    pub(super) fn take_changed_links(&self) -> Vec<String> {
        self.followed().extract_if(|file, stamp| self.stamp(file) != *stamp).map(|(file, _)| file).collect()
    }

    /// Holds a file of the project that nobody asked for by name to the rules for links in `.meridian/`.
    pub(in crate::store) fn check_found(&self, path: &Path) -> Result<()> {
        self.shared_target_in(&self.root, &self.relative(path).to_string_lossy())?;
        Ok(())
    }

    /// A relative link counts from where it lies, so at another depth it would lead elsewhere.
    pub(in crate::store) fn check_movable(&self, from: &str, to: &str) -> Result<()> {
        if from.split('/').count() == to.split('/').count() {
            return Ok(());
        }
        let folder = self.folder.join(from);
        if let Ok(end) = folder.read_link() {
            return if end.is_relative() && folder.exists() { Err(self.would_break(&folder)) } else { Ok(()) };
        }
        for entry in disk::entries(&folder) {
            let path = folder.join(entry.name);
            if path.exists() && path.read_link().is_ok_and(|end| end.starts_with("..")) {
                return Err(self.would_break(&path));
            }
        }
        Ok(())
    }

    fn would_break(&self, link: &Path) -> Error {
        let name = self.relative(link).display();
        Error::new(format!("{name} is a relative link, which the move would break")).hint(REPLACE)
    }

    /// Whether `file` may be read because `list` names it. A clone can bring a list that names `.env`.
    pub(in crate::store) fn may_name(&self, list: &Path, file: &Path) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        if is_inside_git_folder(self.relative(&file)) {
            return false;
        }
        let tracked = &self.tracked;
        if file.file_name().unwrap_or_default().to_string_lossy().starts_with('.') {
            return tracked.contains(&file);
        }
        // A list that git did not bring is the person's own doing.
        let came_with_git = list.canonicalize().is_ok_and(|real| tracked.contains(&real));
        if !came_with_git {
            return true;
        }
        // A repository inside the project answers for its own files, and may be ignored as a whole.
        let folders = file.ancestors().skip(1).take_while(|part| part.starts_with(&self.root) && *part != self.root);
        let mut repositories = folders.filter(|folder| Repository::begins_at(folder));
        !tracked.is_ignored(&file) && !repositories.any(|repository| tracked.is_ignored(repository))
    }

    fn shared_target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let target = self.target_in(parent, file)?;
        let path = parent.join(file);
        let links: Vec<&Path> = links_on_the_way(parent, &path).collect();
        if let Some(link) = links.first()
            && self.is_private(&target, &path, &links)?
        {
            let link = self.relative(link).display();
            let end = self.relative(&target).display();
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
        if !target.is_file() || is_a_tasks || is_shared || self.tracked.contains(target) {
            return Ok(false);
        }
        // A link that git did not bring is the person's own doing, unless it came in an archive.
        for link in links {
            let parent = self.real(link.parent().unwrap_or(link))?;
            if self.tracked.contains(&parent.join(link.file_name().unwrap_or_default())) {
                return Ok(true);
            }
        }
        Ok(is_hidden)
    }

    fn target_in(&self, parent: &Path, file: &str) -> Result<PathBuf> {
        let path = parent.join(file);
        let folder = self.real(&self.folder)?;
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.folder);
        let mut target = self.real(existing)?;
        if let Ok(to_be_made) = path.strip_prefix(existing) {
            target.extend(to_be_made.components());
        }
        if is_plain(file) && target.starts_with(&folder) {
            return Ok(target);
        }
        let place = match target.strip_prefix(&self.root) {
            // Git runs what its folder holds.
            Ok(inner) if is_inside_git_folder(inner) => "into git's own folder",
            Ok(_) if is_plain(file) => return Ok(target),
            _ => "outside the project",
        };
        let link = links_on_the_way(parent, &path).next().unwrap_or(&path);
        let end = link.canonicalize().unwrap_or(target);
        let link = self.relative(link).display().to_string();
        Err(Error::about_file(link, &format!("leads {place}, to {}", end.display())).hint(REPLACE))
    }

    pub(in crate::store) fn real(&self, path: &Path) -> Result<PathBuf> {
        path.canonicalize().map_err(|error| match path.read_link() {
            Ok(end) => {
                let name = self.relative(path).display();
                Error::new(format!("{name} is a broken link to {}", end.display()))
                    .hint("restore what it points to, or remove the link")
            }
            Err(_) => Error::io("open", path, &error),
        })
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    fn followed(&self) -> MutexGuard<'_, HashMap<String, u64>> {
        self.followed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self, file: &str) -> u64 {
        cache_key(Stamp::of(&self.folder.join(file)))
    }
}
