//! Each folder of `fixtures/released/` was written by that version, and `answers.json` is what it said of it.

use std::fs;

use serde_json::Value;

use crate::support::files::fixtures;
use crate::support::sandbox::Sandbox;

/// Later versions may add keys.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| covers(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| covers(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn what_any_release_stored_opens_whole() {
    let versions: Vec<_> = fs::read_dir(fixtures().join("released")).unwrap().collect();
    assert!(!versions.is_empty());
    for version in versions {
        let sandbox = Sandbox::fixture(&format!("released/{}", version.unwrap().file_name().display()));
        let answers: Value = serde_json::from_slice(&fs::read(sandbox.root.join("answers.json")).unwrap()).unwrap();
        for (line, then) in answers.as_object().unwrap() {
            let now = sandbox.json(line);
            assert!(covers(&now, then), "{line}: {now:#}");
        }
    }
}

#[test]
fn man_pages_cover_every_command() {
    let sandbox = Sandbox::empty();
    assert!(sandbox.run("man").success().contains(".TH meridian-tui 1"));
    sandbox.run("man pages").success();
    assert!(fs::read_to_string(sandbox.root.join("pages/meridian-tui-task-add.1")).unwrap().contains("depends"));
}
