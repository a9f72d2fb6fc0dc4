//! What `init` installs, upgrades and leaves alone.

use super::*;
use crate::model::fault::FaultKind;

const ENTRY: &str = ".opencode/plugins/meridian.ts";
const MANIFEST: &str = ".opencode/meridian/installed.json";

fn text_of(opencode: &OpenCode, path: &str) -> Option<String> {
    std::fs::read_to_string(opencode.files.root().join(path)).ok()
}

fn faults(opencode: &OpenCode) -> Vec<(FaultKind, String)> {
    opencode.files.project().doctor().into_iter().map(|fault| (fault.kind, fault.file)).collect()
}

#[test]
fn the_guide_has_exactly_120_numbered_rules_and_no_docs_are_named() {
    let opencode = OpenCode::new();
    let guide = opencode.files.read("CODE_GUIDE.md");
    assert!(guide.lines().filter_map(|line| line.split_once(". ")?.0.parse::<usize>().ok()).eq(1..=120));
    assert!(!opencode.files.path(".needs-context-review").exists() && faults(&opencode).is_empty());
}

#[test]
fn init_upgrades_its_own_files_and_keeps_edited_ones() {
    let opencode = OpenCode::new();
    let again = init(&opencode.files);
    assert!(again.created.is_empty() && again.upgraded.is_empty() && again.kept.is_empty());

    let current = text_of(&opencode, ENTRY).unwrap();
    let old = "// an older plugin\n";
    let hash = |text: &str| crate::model::plan::fingerprint(text.as_bytes());
    opencode.write_file(MANIFEST, &text_of(&opencode, MANIFEST).unwrap().replace(&hash(&current), &hash(old)));
    opencode.write_file(ENTRY, &old.replace('\n', "\r\n"));
    opencode.files.write("CODE_GUIDE.md", "Ours");
    std::fs::remove_file(opencode.files.root().join(".opencode/meridian/sidebar1.tsx")).unwrap();
    assert_eq!(
        faults(&opencode),
        [(FaultKind::Installation, ".opencode/meridian/sidebar1.tsx".into()), (FaultKind::Lint, ENTRY.into())]
    );
    let done = init(&opencode.files);
    assert_eq!(
        [done.created, done.upgraded, done.kept],
        [[".opencode/meridian/sidebar1.tsx"], [ENTRY], [".meridian/CODE_GUIDE.md"]]
    );
    assert_eq!((text_of(&opencode, ENTRY), opencode.files.read("CODE_GUIDE.md")), (Some(current), "Ours".into()));
}

#[test]
fn the_earlier_ports_files_move_and_other_peoples_stay() {
    let opencode = OpenCode::new();
    let ports = [
        (".opencode/plugin/meridian.ts", "x"),
        (".opencode/plugin/index.ts", "export * from './meridian'"),
        (".opencode/agent/meridian-plan.md", "old"),
    ];
    let others = [(".opencode/plugin/tools.ts", "mine"), (".opencode/agent/build.md", "mine")];
    for (path, text) in ports.iter().chain(&others) {
        opencode.write_file(path, text);
    }
    assert_eq!(faults(&opencode).len(), 3);
    let backup = init(&opencode.files).backup.unwrap();
    for (path, text) in ports {
        assert_eq!(
            (text_of(&opencode, path), text_of(&opencode, &format!("{backup}/{path}"))),
            (None, Some(text.into()))
        );
    }
    assert!(others.iter().all(|(path, _)| text_of(&opencode, path).is_some()) && faults(&opencode).is_empty());
}

#[test]
fn an_existing_folder_keeps_every_byte() {
    let files = Sandbox::fixture("dialects/earlier-port");
    files.write("CODE_GUIDE.md", "Our guide");
    let before = files.content();
    let mut opencode = OpenCode::on(files);
    let after = opencode.files.content();
    assert!(before.iter().all(|(file, bytes)| after[file] == *bytes));
    assert_contains(opencode.context(), "Our guide");
}

#[test]
fn init_removes_the_npm_lock_only_if_it_wrote_it() {
    const LOCK: &str = ".opencode/package-lock.json";
    let opencode = OpenCode::new();
    assert_eq!(text_of(&opencode, LOCK), None);
    opencode.write_file(LOCK, r#"{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#);
    assert_eq!(faults(&opencode), [(FaultKind::Lint, LOCK.into())]);
    assert_eq!((init(&opencode.files).removed, text_of(&opencode, LOCK)), (vec![LOCK.to_owned()], None));

    let npms = r#"{"lockfileVersion":3,"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#;
    opencode.write_file(LOCK, npms);
    assert_eq!((init(&opencode.files).removed, text_of(&opencode, LOCK)), (Vec::new(), Some(npms.into())));
}

#[test]
fn the_agent_hears_of_the_tools_whoever_wrote_the_manual() {
    assert_eq!(OpenCode::new().context().matches("## Plans").count(), 1);
    let manual = "Keep the workspace notes current, and use the task-manager skill.";
    let mut opencode = OpenCode::on(Sandbox::new(&[("prompts/agent-operating-manual.md", manual)]));
    assert_contains(opencode.context(), manual);
    assert_contains(opencode.context(), "Submit them as `planContent`");
}

/// As an earlier version left it: in the manifest, under the hash of `written`.
fn add_retired_file(opencode: &OpenCode, file: &str, written: &str, now: &str) {
    let mut manifest: Value = serde_json::from_str(&text_of(opencode, MANIFEST).unwrap()).unwrap();
    manifest[file] = crate::model::plan::fingerprint(written.as_bytes()).into();
    opencode.write_file(MANIFEST, &manifest.to_string());
    opencode.write_file(file, now);
}

#[test]
fn an_upgrade_removes_only_its_own_unchanged_parts_of_the_earlier_plugin() {
    let opencode = OpenCode::new();
    let [unchanged, edited, stranger] = [".opencode/meridian/bridge.ts", ".opencode/meridian/rules.ts", "src/main.ts"];
    add_retired_file(&opencode, unchanged, "old", "old");
    add_retired_file(&opencode, edited, "old", "mine");
    add_retired_file(&opencode, stranger, "code", "code");
    opencode.write_file(".opencode/meridian/notes.md", "mine");

    let entry = text_of(&opencode, ENTRY).unwrap();
    opencode.write_file(ENTRY, "import '../meridian/bridge.ts'");
    assert_eq!(init(&opencode.files).removed, [""; 0], "an edited entry may import them");
    opencode.write_file(ENTRY, &entry);
    let done = init(&opencode.files);
    assert_eq!([done.removed, done.left_unused], [[unchanged], [edited]]);
    let left = [unchanged, edited, stranger, ".opencode/meridian/notes.md"].map(|it| text_of(&opencode, it).is_some());
    assert_eq!(left, [false, true, true, true]);
}

#[test]
fn a_session_that_the_person_has_left_is_listed_again_once_it_is_shown() {
    let mut opencode = OpenCode::new();
    opencode.prompt("First");
    opencode.idle();
    opencode.send("rest", json!({}));
    opencode.send("shown", json!({"isShown": false}));
    assert_eq!(opencode.overview().running.len(), 0);
    opencode.send("shown", json!({"isShown": true}));
    assert_eq!(opencode.overview().running.len(), 1);
}
