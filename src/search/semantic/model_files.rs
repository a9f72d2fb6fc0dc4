//! The embedding model in the user's cache folder, which all projects share.

use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};

use directories::{BaseDirs, ProjectDirs};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::model::text::decode;
use crate::search::semantic::download::{download, setting};
use crate::store::fs::disk;

const PUBLISHER: &str = "sentence-transformers";
const NAME: &str = "all-MiniLM-L6-v2";
/// A commit, so that the download still gives these files once the publisher has changed them.
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const HUB: &str = "https://huggingface.co";

struct Part {
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

/// Pinned, because the vectors that are kept and the thresholds of search hold for these weights only.
const TOKENIZER: Part = Part {
    name: "tokenizer.json",
    bytes: 466_247,
    sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
};
const WEIGHTS: Part = Part {
    name: "model.safetensors",
    bytes: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};
const PARTS: [Part; 2] = [TOKENIZER, WEIGHTS];

impl Part {
    /// The file's content, if it is this part.
    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        if disk::size(path)? != Some(self.bytes) {
            return Ok(None);
        }
        let content = disk::read_from(path, 0)?;
        let hash: String = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
        Ok((hash == self.sha256).then_some(content))
    }

    fn copy(&self, folder: &Path, to: &Path) -> Result<()> {
        let content = self.read(&folder.join(self.name))?.ok_or_else(|| {
            Error::new(format!("{} does not hold the {} of {NAME}", folder.display(), self.name)).hint(format!(
                "it needs {} and {} as they are at {HUB}/{PUBLISHER}/{NAME}",
                TOKENIZER.name, WEIGHTS.name
            ))
        })?;
        disk::replace(to, &content)
    }

    fn fetch(&self, to: &Path, report: impl FnMut(u64)) -> Result<()> {
        for folder in hub_snapshots() {
            if let Ok(Some(content)) = self.read(&folder.join(self.name)) {
                return disk::replace(to, &content);
            }
        }
        let hub = setting(&["HF_ENDPOINT"]).map_or(HUB.to_owned(), |(_, hub)| hub);
        let url = format!("{}/{PUBLISHER}/{NAME}/resolve/{REVISION}/{}", hub.trim_end_matches('/'), self.name);
        let partial = to.with_added_extension("part");
        download(&url, hub_token().as_deref(), &partial, self.bytes, report)?;
        if self.read(&partial)?.is_none() {
            disk::remove(&partial)?;
            return Err(Error::new(format!("{url} is not the file that was expected"))
                .hint("try again, or give a copy of the model with --model DIR"));
        }
        disk::rename(&partial, to)
    }
}

/// Where Hugging Face's own tools keep their files.
fn hub_home() -> Option<PathBuf> {
    if let Some((_, home)) = setting(&["HF_HOME"]) {
        return Some(home.into());
    }
    let cache = match setting(&["XDG_CACHE_HOME"]) {
        Some((_, cache)) => PathBuf::from(cache),
        None => BaseDirs::new()?.home_dir().join(".cache"),
    };
    Some(cache.join("huggingface"))
}

fn hub_token() -> Option<String> {
    if let Some((_, token)) = setting(&["HF_TOKEN"]) {
        return Some(token);
    }
    let Ok(Some(content)) = disk::read(&hub_home()?.join("token")) else { return None };
    let saved = decode(&content).trim().to_owned();
    (!saved.is_empty()).then_some(saved)
}

fn hub_cache() -> Option<PathBuf> {
    if let Some((_, cache)) = setting(&["HF_HUB_CACHE"]) {
        return Some(cache.into());
    }
    Some(hub_home()?.join("hub"))
}

/// The folders in which those tools may have the model already, one for each revision.
fn hub_snapshots() -> Vec<PathBuf> {
    let Some(cache) = hub_cache() else { return Vec::new() };
    let snapshots = cache.join(format!("models--{PUBLISHER}--{NAME}")).join("snapshots");
    disk::entries(&snapshots).into_iter().map(|revision| snapshots.join(revision.name)).collect()
}

pub struct ModelFiles {
    folder: PathBuf,
}

impl ModelFiles {
    pub fn of_this_user() -> Result<Self> {
        let folders = ProjectDirs::from("", "", env!("CARGO_PKG_NAME"))
            .ok_or_else(|| Error::new("there is no home folder to keep the model in").hint("set HOME"))?;
        Ok(Self { folder: folders.cache_dir().join(NAME) })
    }

    /// A file gets its name only once it is whole and checked.
    pub fn are_installed(&self) -> bool {
        PARTS.iter().all(|part| self.folder.join(part.name).is_file())
    }

    /// Reads and hashes all of it, which takes longer than loading it.
    pub fn verify(&self) -> Result<()> {
        for part in PARTS {
            let path = self.folder.join(part.name);
            if part.read(&path)?.is_none() {
                return Err(Error::new(format!("{} is damaged", path.display())).hint("run `meridian-tui embed`"));
            }
        }
        Ok(())
    }

    pub fn tokenizer(&self) -> Result<String> {
        Ok(decode(&disk::read_from(&self.folder.join(TOKENIZER.name), 0)?))
    }

    pub fn weights(&self) -> Result<Vec<u8>> {
        disk::read_from(&self.folder.join(WEIGHTS.name), 0)
    }

    /// Copies from `source`, or else downloads, what is missing or damaged. Reports the bytes so far, and of how many.
    pub fn install(&self, source: Option<&Path>, mut report: impl FnMut(u64, u64)) -> Result<()> {
        let _lock = self.lock()?;
        let total = PARTS.iter().map(|part| part.bytes).sum();
        let mut done = 0;
        for part in PARTS {
            let path = self.folder.join(part.name);
            if part.read(&path)?.is_none() {
                match source {
                    Some(folder) => part.copy(folder, &path)?,
                    None => part.fetch(&path, |bytes| report(done + bytes, total))?,
                }
            }
            done += part.bytes;
        }
        Ok(())
    }

    /// Two downloads must not append to one file.
    fn lock(&self) -> Result<File> {
        let path = self.folder.join("lock");
        let failure = |error| Error::io("lock", &path, &error);
        fs::create_dir_all(&self.folder).map_err(failure)?;
        let file = File::create(&path).map_err(failure)?;
        file.lock().map_err(failure)?;
        Ok(file)
    }
}
