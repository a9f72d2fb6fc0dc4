//! Reviewing memories, and reading the audit log.

use crate::error::Error;
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

#[test]
fn keeping_moves_on_and_archiving_takes_a_reason() {
    let mut dashboard = Dashboard::demo(80, 40);
    dashboard
        .press("3")
        .is_on("mem-0043")
        .press("a")
        .is_on("mem-0042")
        .press("x")
        .write("Outdated")
        .press("enter")
        .is_on("mem-0041");
    assert!(dashboard.memory("43").is_reviewed());
    assert_eq!(dashboard.memory("42").archive_record().cloned().unwrap().reason.as_deref(), Some("Outdated"));
    dashboard.press("A g").is_on("mem-0042").shows("Outdated").press("x");
    assert!(!dashboard.memory("42").is_archived());
}

#[test]
fn tags_of_several_change_only_what_was_typed() {
    let mut dashboard = Dashboard::demo(80, 40);
    let before = ["43", "42"].map(|id| dashboard.memory(id));
    dashboard.press("3 space space t").write("q2").press("enter");
    for memory in before {
        let mut expected = memory.tags.clone();
        expected.push("q2".to_owned());
        assert_eq!(dashboard.memory(&memory.id).tags, expected);
    }
}

#[test]
fn merging_offers_the_joined_text() {
    let mut dashboard = Dashboard::demo(80, 40);
    let texts = ["43", "42"].map(|id| dashboard.memory(id).titled_text());
    dashboard.press("3 m").shows("mark two or more").press("space space m enter").is_on("mem-0044");
    assert_eq!(dashboard.memory("44").summary, texts.join("\n\n"));
}

#[test]
fn a_purge_has_to_be_spelled_out() {
    const LINE: &str = r#""id":"mem-0043""#;
    let mut dashboard = Dashboard::demo(80, 40);
    dashboard.press("3 X enter").shows("type purge");
    assert!(dashboard.files.read("memory.jsonl").contains(LINE));
    dashboard.write("purge").press("enter").shows("git history");
    assert!(!dashboard.files.read("memory.jsonl").contains(LINE));
}

#[test]
fn long_text_survives_a_slip_onto_escape() {
    Dashboard::demo(80, 40)
        .press("3 n")
        .write("Half a thought")
        .press("esc")
        .lacks("Half a thought")
        .press("n")
        .shows("Half a thought");
}

#[test]
fn labels_on_one_line_become_sections_and_matches_are_marked() {
    let line =
        r#"{"id":"mem-1","summary":"**Decision:** Keep __init__.py in İİİstanbul. **Problem:** Imports <T> broke."}"#;
    let mut dashboard = Dashboard::open(Sandbox::new(&[("memory.jsonl", line)]), 60, 30);
    let screen = dashboard.press("3").screen();
    assert!(screen.contains(" Decision\n Keep __init__.py in İİİstanbul.\n\n Problem\n Imports <T> broke.\n"));
    let (x, y) = dashboard.press("/").write("\"stan\"").locate("stanbul");
    let buffer = dashboard.buffer();
    let colour = dashboard.theme().matched.fg.unwrap();
    assert_eq!([x - 1, x, x + 3, x + 4].map(|x| buffer[(x, y)].fg == colour), [false, true, true, false]);
}

#[test]
fn links_lead_to_tasks_memories_and_files() {
    let line = r#"{"id":"mem-0050","timestamp":"2026-03-12T16:41:00Z","summary":"x","links":["TASK-002","mem-0012","docs/auth.md:2","../outside"]}"#;
    let mut dashboard = Dashboard::demo(80, 40);
    dashboard.files.append("memory.jsonl", line);
    dashboard
        .reload()
        .press("3 g o 1")
        .is_on("TASK-002")
        .press("backspace o 2")
        .is_on("mem-0012")
        .press("backspace")
        .is_on("mem-0050");
    dashboard.editor = Box::new(|path| Err(Error::new(format!("opened {}", path.file_name().unwrap().display()))));
    dashboard.press("o 3").shows("opened auth.md").press("o 4").shows("not a file in this project");
}

#[test]
fn filters_are_picked_from_what_is_there() {
    let mut dashboard = Dashboard::demo(100, 40);
    dashboard.press("3 #").write("tokens").press("enter").shows("/ tag:tokens").lacks("The storefront stays on REST");
    dashboard.press("4 F").shows("12 matches").press("f").write("agent:meridian").press("enter").shows("2 matches");
    dashboard.press("/").write("is:fai").shows("docs/sessions.md").shows("is:fai is not a filter");
}

#[test]
fn a_cancelled_merge_does_not_bring_back_text_that_has_changed_since() {
    let mut dashboard = Dashboard::demo(100, 40);
    let lines = |first: &str| {
        [("1", first), ("2", "Two")]
            .map(|(id, text)| format!("{{\"id\":\"mem-000{id}\",\"summary\":\"{text}\"}}\n"))
            .concat()
    };
    dashboard.files.write("memory.jsonl", lines("Old"));
    dashboard.reload().press("3 g space space m esc").files.write("memory.jsonl", lines("all:\\n\\tmake"));
    dashboard.reload().press("m enter");
    let merged = dashboard.files.read("memory.jsonl");
    assert!(merged.contains("all:\\n\\tmake") && !merged.contains("Old"), "{merged}");
}
