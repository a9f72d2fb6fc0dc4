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
    std::fs::remove_file(opencode.files.root().join(".opencode/meridian/bridge.ts")).unwrap();
    assert_eq!(
        faults(&opencode),
        [(FaultKind::Installation, ".opencode/meridian/bridge.ts".into()), (FaultKind::Lint, ENTRY.into())]
    );
    let done = init(&opencode.files);
    assert_eq!(
        [done.created, done.upgraded, done.kept],
        [[".opencode/meridian/bridge.ts"], [ENTRY], [".meridian/CODE_GUIDE.md"]]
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
