//! Starting a `.meridian/` folder: an empty one, or a copy of the sample project.

use std::{fs, path::Path};

use include_dir::{Dir, DirEntry, include_dir};
use regex::bytes::{Captures, Regex};
use tempfile::TempDir;

use super::{AUDIT, BACKLOG, CONFIG, FOLDER, MEMORY, Store, brief, disk, yaml_patch::Edit};
use crate::{
    error::{Error, Result},
    model::time::{self, Time},
};

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/demo");
const DEMO_NAME: &str = "shop-api";
/// Just after the last thing that happens in the sample project.
pub const DEMO_NOW: &str = "2026-03-12T16:42:00Z";

impl Store {
    /// Adds the files that are missing, and names them. None that exists is touched.
    pub fn init(root: &Path, project_type: Option<&str>, tdd: bool) -> Result<(Self, Vec<String>)> {
        let store = Self::at(&root.canonicalize().map_err(|error| Error::io("open", root, &error))?);
        if store.folder.exists() && !store.is_project() {
            return Err(Error::new(format!("{} belongs to another program", store.folder.display()))
                .hint("run `meridian-tui init` in your project's folder"));
        }
        fs::create_dir_all(&store.folder).map_err(|error| Error::io("create", &store.folder, &error))?;
        let mut config = include_str!("../../plugin/project/config.yaml")
            .replace("tdd_mode: false", &format!("tdd_mode: {tdd}"))
            .into_bytes();
        if let Some(kind) = project_type {
            config =
                brief::mirror(&config, &[("project_type".to_owned(), Edit::Word(kind.to_owned()))]).unwrap_or(config);
        }
        let ignored = format!("{AUDIT}\nmetrics.jsonl\n");
        let files: [(&str, &[u8]); 4] =
            [(CONFIG, &config), (BACKLOG, b"tasks: []\n"), (MEMORY, b""), (".gitignore", ignored.as_bytes())];
        let _lock = store.lock()?;
        let mut created = Vec::new();
        for (file, content) in files.into_iter().filter(|(file, _)| !store.exists(file)) {
            disk::replace(&store.target(file)?, content)?;
            created.push(format!("{FOLDER}/{file}"));
        }
        Ok((store, created))
    }

    /// A throw-away copy of the sample project, with its times moved up to `now`. It lasts as long as the `TempDir`.
    pub fn demo(now: Time) -> Result<(Self, TempDir)> {
        let home = tempfile::Builder::new().prefix("meridian-demo-").tempdir()?;
        let root = home.path().canonicalize()?.join(DEMO_NAME);
        let shift = now - time::parse(DEMO_NOW).unwrap_or(now);
        let stamps = Regex::new(r"(?-u)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ").expect("it is valid");
        let shifted = |found: &Captures<'_>| {
            time::parse(&String::from_utf8_lossy(&found[0]))
                .map_or(found[0].to_vec(), |then| time::stamp(then + shift).into_bytes())
        };
        let mut pending: Vec<&DirEntry<'_>> = DEMO.entries().iter().collect();
        fs::create_dir(&root)?;
        while let Some(entry) = pending.pop() {
            let path = root.join(entry.path());
            let written = match entry {
                DirEntry::Dir(_) => fs::create_dir(&path),
                DirEntry::File(file) => fs::write(&path, stamps.replace_all(file.contents(), shifted)),
            };
            written.map_err(|error| Error::io("write", &path, &error))?;
            pending.extend(entry.children());
        }
        Ok((Self::at(&root), home))
    }
}
