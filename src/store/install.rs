//! `init`: the project's folder and the OpenCode plugin, installed or brought up to date.

use std::{collections::BTreeMap, fs, path::Path};

use include_dir::{Dir, DirEntry, include_dir};
use serde::Serialize;

use super::{
    AUDIT, BACKLOG, CONFIG, FOLDER, MEMORY, METRICS, Store, disk, earlier_port, git::driver::ATTRIBUTES,
    sessions::REVIEW_FLAG,
};
use crate::{
    error::{Error, ErrorKind, Result},
    model::{plan::fingerprint, settings::Settings, text::decode, time::Time},
};

pub(super) static PROJECT_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/project");
static OPENCODE_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/opencode");

pub const MANUAL: &str = "prompts/agent-operating-manual.md";
pub const RELEVANT_DOCS: &str = "relevant-docs.md";
pub const OPENCODE: &str = ".opencode";
/// The hash of each file as `init` wrote it. It is committed, so that anyone's `init` can tell what was edited since.
const MANIFEST: &str = ".opencode/meridian/installed.json";
/// The plugin looks here first, because OpenCode's PATH may be older than the installation.
pub(super) const BINARY: &str = ".state/binary";

/// What `init` did. Paths are from the project's root.
#[derive(Debug, Default, Serialize)]
pub struct Installed {
    pub created: Vec<String>,
    pub upgraded: Vec<String>,
    /// Files that differ from this version's because someone changed them.
    pub kept: Vec<String>,
    pub settings_changed: bool,
    /// The earlier port's files, and the folder that they are in now.
    pub moved: Vec<String>,
    pub backup: Option<String>,
    /// Whether git has the merge driver, which it cannot outside a repository.
    pub merge_driver: bool,
}

/// Every file that `init` installs and upgrades, by its path from the project's root.
pub(super) fn shipped() -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for (parent, folder) in [(FOLDER, &PROJECT_FILES), (OPENCODE, &OPENCODE_FILES)] {
        let mut pending: Vec<&DirEntry<'_>> = folder.entries().iter().collect();
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            let own = entry.as_file().filter(|file| file.path() != Path::new(CONFIG));
            files.extend(own.map(|file| (format!("{parent}/{}", file.path().display()), file.contents())));
        }
    }
    files.sort();
    files
}

/// What the agent is given to read, in order.
pub fn guide_files(settings: &Settings) -> Vec<String> {
    let kind = Some(settings.project_type).filter(|kind| *kind != "standard");
    let addons = kind
        .into_iter()
        .chain(settings.tdd_mode.then_some("tdd"))
        .map(|name| format!("CODE_GUIDE_ADDON_{}.md", name.to_uppercase()));
    [MANUAL.to_owned(), "CODE_GUIDE.md".to_owned()].into_iter().chain(addons).collect()
}

/// A file of `.meridian/` as this version ships it.
pub fn built_in(file: &str) -> &'static [u8] {
    PROJECT_FILES.get_file(file).map_or(&[], |file| file.contents())
}

impl Store {
    /// Completes the project that `start` lies in, or starts one there.
    pub fn init(start: &Path, project_type: Option<&str>, tdd: bool, now: Time) -> Result<(Self, Installed)> {
        let root = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
        let store = Self::discover(&root)
            .or_else(|error| if error.kind == ErrorKind::NoProject { Ok(Self::at(&root)) } else { Err(error) })?;
        if store.folder.exists() && !store.is_project() {
            return Err(Error::new(format!("{} belongs to another program", store.folder.display()))
                .hint("run `meridian-tui init` in your project's folder"));
        }
        fs::create_dir_all(&store.folder).map_err(|error| Error::io("create", &store.folder, &error))?;
        let _lock = store.lock()?;
        let mut installed = Installed::default();
        let ignored = format!("{AUDIT}\n{METRICS}\n{REVIEW_FLAG}\n.meridian-*\n");
        let data: [(&str, &[u8]); 4] =
            [(CONFIG, built_in(CONFIG)), (BACKLOG, b"tasks: []\n"), (MEMORY, b""), (".gitignore", ignored.as_bytes())];
        for (file, content) in data.into_iter().filter(|(file, _)| !store.exists(file)) {
            disk::replace(&store.target(file)?, content)?;
            installed.created.push(format!("{FOLDER}/{file}"));
        }
        if let Some(attributes) = store.completed_attributes()? {
            let list = if store.exists(ATTRIBUTES) { &mut installed.upgraded } else { &mut installed.created };
            disk::replace(&store.target(ATTRIBUTES)?, &attributes)?;
            list.push(format!("{FOLDER}/{ATTRIBUTES}"));
        }
        installed.settings_changed =
            store.configure(project_type, tdd)? && !installed.created.iter().any(|file| file.ends_with(CONFIG));
        (installed.moved, installed.backup) = earlier_port::move_to_backup(&store, now)?;
        store.skip_npm_install()?;
        store.install_shipped(&mut installed)?;
        if let Ok(binary) = std::env::current_exe() {
            disk::replace(&store.target(BINARY)?, binary.to_string_lossy().as_bytes())?;
            installed.merge_driver = store.register_driver(&binary);
        }
        Ok((Self { was_set_up: true, ..store }, installed))
    }

    pub(super) fn manifest(&self) -> Option<BTreeMap<String, String>> {
        Some(serde_json::from_str(&decode(&disk::read(&self.root.join(MANIFEST)).ok()??)).unwrap_or_default())
    }

    fn install_shipped(&self, installed: &mut Installed) -> Result<()> {
        let before = self.manifest().unwrap_or_default();
        let mut manifest = before.clone();
        for (file, content) in shipped() {
            let path = match self.target_in_root(&file) {
                // A link is the person's own doing, and `doctor` says what is wrong with it.
                Err(_) if self.root.join(&file).is_symlink() => {
                    installed.kept.push(file);
                    continue;
                }
                path => path?,
            };
            // OpenCode reads `agent/` as well as `agents/`, and a person's own file there has the name already.
            let singular =
                self.root.join(file.replacen("/agents/", "/agent/", 1).replacen("/commands/", "/command/", 1));
            let (present, wanted) =
                (disk::read(&path)?.or(disk::read(&singular)?).map(|bytes| fingerprint(&bytes)), fingerprint(content));
            let outcome = match present {
                None => Some(&mut installed.created),
                Some(hash) if hash == wanted => None,
                Some(hash) if before.get(&file) == Some(&hash) && path.exists() => Some(&mut installed.upgraded),
                Some(_) => {
                    installed.kept.push(file);
                    continue;
                }
            };
            if let Some(list) = outcome {
                disk::replace(&path, content)?;
                list.push(file.clone());
            }
            manifest.insert(file, wanted);
        }
        if manifest == before {
            return Ok(());
        }
        disk::replace(&self.target_in_root(MANIFEST)?, format!("{:#}\n", serde_json::json!(manifest)).as_bytes())
    }

    /// OpenCode 1 holds every plugin back while npm installs its types, unless a lock file says that they are there.
    fn skip_npm_install(&self) -> Result<()> {
        const LOCK: &str = r#"{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#;
        let folder = self.target_in_root(OPENCODE)?;
        let has_own_code = ["plugin", "plugins", "tool", "tools"]
            .iter()
            .flat_map(|name| disk::list(&folder.join(name)))
            .any(|(name, _)| name != "meridian.ts");
        if has_own_code
            || ["package.json", "package-lock.json", "node_modules"].iter().any(|name| folder.join(name).exists())
        {
            return Ok(());
        }
        let modules = folder.join("node_modules");
        fs::create_dir_all(&modules).map_err(|error| Error::io("create", &modules, &error))?;
        if !folder.join(".gitignore").exists() {
            disk::replace(
                &folder.join(".gitignore"),
                b"node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n",
            )?;
        }
        disk::replace(&folder.join("package-lock.json"), LOCK.as_bytes())
    }
}
