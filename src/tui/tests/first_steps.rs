//! Arriving: the empty dashboard, the guide's sections, and keys and room on any screen.

use super::*;
use crate::model::host::HostId;
use crate::model::task::Status;

fn arrived() -> Dashboard {
    let files = Sandbox::new(&[(".keep", "")]);
    let repository = [
        ("Cargo.toml", "[package]\nname = \"x\"\n"),
        (
            ".beads/issues.jsonl",
            "{\"id\":\"bd-1\",\"title\":\"Cache it\",\"status\":\"open\",\"issue_type\":\"task\"}\n",
        ),
        ("docs/adr/0001-queue.md", "# Use one queue\n\n## Decision\n\nJobs go through one queue.\n"),
        ("AGENTS.md", "# Rules\nRun `bd ready` first.\n"),
    ];
    for (path, text) in repository {
        let path = files.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Dashboard::open(files, 60, 24)
}

#[test]
fn the_empty_backlog_offers_each_step_as_keys_until_it_is_done() {
    let mut dashboard = arrived();
    insta::assert_snapshot!("getting-started-60", dashboard.screen());
    dashboard.press("9 a");
    assert!(matches!(dashboard.handed_over[..], [HandOver::AddHost(HostId::OpenCode)]));

    dashboard.press("9 d").shows("Imported 1 memory").lacks("docs/adr");
    assert_eq!(dashboard.memory("1").title.as_deref(), Some("ADR 1: Use one queue"));
    dashboard.press("1 9 b").lacks("Use as checks");
    assert_eq!(dashboard.files.project().settings().check_commands.len(), 3);
    assert_eq!(dashboard.press("9 b").task("1").title, "Cache it");
    dashboard.lacks("AGENTS.md").press("9").shows("AGENTS.md:2 names beads");
}

#[test]
fn the_context_view_switches_a_section_but_not_the_floor() {
    let (mut dashboard, mut agent) = Dashboard::beside_an_agent(100, 40);
    const RULE: &str = "Give images alt text";
    dashboard.files.write("CODE_GUIDE.md", include_str!("../../../plugin/project/CODE_GUIDE.md"));
    assert!(agent.context().contains(RULE));
    dashboard.press("6").click("Accessibility").press("x");
    assert!(!agent.context().contains(RULE));
    dashboard.press("x");
    assert!(agent.context().contains(RULE));
    dashboard.click("Security floor").press("x").shows("the security floor is always sent");
    assert!(agent.context().contains("Keep secrets out of source"));
}

#[test]
fn a_russian_layout_gives_commands_and_still_types_text() {
    let mut dashboard = Dashboard::demo(60, 24);
    dashboard.press("т").write("тест").press("enter");
    assert_eq!(dashboard.task("28").title, "тест");
    assert_eq!(dashboard.press("ы в").task("28").status, Status::Done);
}

#[test]
fn a_short_list_leaves_its_room_to_the_detail() {
    let memory = |number| format!("{{\"id\":\"mem-{number}\",\"summary\":\"Note {number}\",\"source\":\"agent\"}}\n");
    let mut dashboard = Dashboard::open(Sandbox::new(&[("memory.jsonl", &(memory(1) + &memory(2)))]), 60, 50);
    let (_, last_row) = dashboard.press("5").locate("Note 1");
    assert_eq!(dashboard.locate("mem-2").1, last_row + 2);
}

#[test]
fn code_that_wraps_is_marked_and_stays_indented() {
    let line = "        total = sum(item.price * item.count for item in cart.items if item.is_taxed)";
    let plan = format!("```python\ndef tax(cart):\n    if cart:\n{line}\n```\n");
    let theme = Theme::default();
    let mut rendered = crate::tui::widgets::page::Page::default();
    rendered.markdown(&plan, &theme);
    for page in [rendered, crate::tui::views::tasks::plan::source(&plan, &theme)] {
        let rows: Vec<String> =
            page.wrap(56).iter().map(|row| row.spans.iter().map(|piece| piece.content.as_ref()).collect()).collect();
        let first = rows.iter().position(|row| row.contains("total =")).unwrap();
        let column = |row: &str, text: &str| row[..row.find(text).unwrap()].chars().count();
        assert_eq!(column(&rows[first + 1], "↪"), column(&rows[first], "total") + 2, "{rows:#?}");
    }
}
