//! The files of `.meridian/` as this version ships them.

use include_dir::{Dir, DirEntry, include_dir};

use crate::store::names::MANUAL;

pub(super) static PROJECT_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/project");

/// A file that `init` installs and upgrades.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ShippedFile {
    /// From the project's root.
    pub file: String,
    pub content: &'static [u8],
}

impl ShippedFile {
    pub fn is_code(&self) -> bool {
        self.file.ends_with(".ts") || self.file.ends_with(".tsx")
    }

    /// Whether the plugin needs it, as opposed to a text that is the person's to delete.
    pub fn is_plugin(&self) -> bool {
        self.is_code() || self.file.ends_with(".json")
    }

    /// Every file of an embedded folder, which is to be installed as `parent`.
    pub fn all_in(folder: &'static Dir<'static>, parent: &str) -> Vec<Self> {
        let mut files = Vec::new();
        let mut waiting: Vec<&DirEntry<'_>> = folder.entries().iter().collect();
        while let Some(entry) = waiting.pop() {
            waiting.extend(entry.children());
            if let Some(file) = entry.as_file() {
                files.push(Self { file: format!("{parent}/{}", file.path().display()), content: file.contents() });
            }
        }
        files.sort();
        files
    }
}

/// Empty for a file that is not shipped.
pub(in crate::store) fn built_in(file: &str) -> &'static [u8] {
    PROJECT_FILES.get_file(file).map_or(&[], |file| file.contents())
}

pub fn built_in_manual() -> &'static [u8] {
    built_in(MANUAL)
}
