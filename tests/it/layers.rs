//! The layers of `docs/architecture.md`: which top-level modules each one may name.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Beside itself, `error` and `model`, and in tests `testing`.
const MAY_USE: [(&str, &[&str]); 10] = [
    ("cli", &["tui", "hosts", "agent", "project", "diagram"]),
    ("tui", &["hosts", "agent", "project", "search", "diagram"]),
    ("hosts", &["agent", "project"]),
    ("agent", &["project"]),
    ("project", &["merge", "search", "store"]),
    ("merge", &["store"]),
    ("search", &["store"]),
    ("diagram", &[]),
    ("store", &[]),
    ("model", &[]),
];

/// Without the tests' own files, which set up projects through any layer.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        }
        if path.is_dir() {
            files.extend(source_files(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
    files
}

/// What follows `crate::`, also in `crate::{agent, hosts}`.
fn modules_named_in(source: &str) -> Vec<String> {
    let path = Regex::new(r"\bcrate::(?:(\w+)|\{([^}]*)\})").unwrap();
    let mut modules = Vec::new();
    for found in path.captures_iter(source) {
        let names = found.get(1).or(found.get(2)).unwrap().as_str();
        modules.extend(names.split(',').map(|name| name.split("::").next().unwrap().trim().to_owned()));
    }
    modules.retain(|name| !name.is_empty());
    modules
}

#[test]
fn imports_point_down() {
    let mut upward = Vec::new();
    for (layer, below) in MAY_USE {
        let mut imports = 0;
        for file in source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            for module in modules_named_in(&fs::read_to_string(&file).unwrap()) {
                imports += 1;
                let module = module.as_str();
                if ![layer, "error", "model", "testing"].contains(&module) && !below.contains(&module) {
                    upward.push(format!("{} uses {module}", file.display()));
                }
            }
        }
        assert!(imports > 0, "no import was found in {layer}");
    }
    assert_eq!(upward, Vec::<String>::new());
}
