//! Files that change under the dashboard.

use crate::project::Request;
use crate::tui::tests::Dashboard;

#[test]
fn selection_scroll_and_typed_text_stay() {
    let mut dashboard = Dashboard::demo(60, 14);
    let place = dashboard.jump("TASK-022").press("k k").locate("018 P1");
    dashboard.press("n").write("Half typ");
    dashboard.files.replace(
        "task-backlog.yaml",
        "tasks:\n",
        "tasks:\n  - {id: TASK-090, title: New, status: in_progress}\n",
    );
    dashboard.reload().shows("Half typ").press("esc").is_on("TASK-018");
    assert_eq!(dashboard.locate("018 P1"), place);
    assert_eq!(dashboard.app.shared.data.backlog().live().len(), 26);
}

#[test]
fn the_detail_keeps_its_place() {
    let mut dashboard = Dashboard::demo(140, 20);
    let scroll = dashboard.press("ctrl-d").app.browser.detail.scroll();
    assert!(scroll > 0);
    dashboard.files.append("tasks/TASK-012/TASK-012.yaml", "later: more\n");
    dashboard.reload().screen();
    assert_eq!(dashboard.app.browser.detail.scroll(), scroll);
}

#[test]
fn a_menu_acts_on_the_task_it_was_opened_for() {
    let mut dashboard = Dashboard::demo(60, 30);
    dashboard.press("p").files.agent().perform(&Request::ArchiveTasks(vec!["12".into()])).unwrap();
    dashboard.reload().press("3").shows("TASK-012 is archived");
    assert_eq!(dashboard.task("14").priority.word(), Some("P0"));
}

#[test]
fn the_audit_view_follows_only_from_the_top() {
    const FOLLOWING: &str = "following";
    let line =
        |tool: &str| format!("{{\"timestamp\":\"2026-03-12T16:41:00Z\",\"agent\":\"build\",\"tool\":\"{tool}\"}}\n");
    let mut dashboard = Dashboard::demo(140, 20);
    dashboard.press("4").files.append("audit.jsonl", &line("first"));
    dashboard.reload().shows("build  first    ").shows("│ build  first").shows(FOLLOWING);
    dashboard.press("j").files.append("audit.jsonl", &line("second"));
    dashboard.reload().shows("Audit 128").shows("│ build  read").lacks(FOLLOWING);
}

#[test]
fn the_selection_outlasts_a_file_that_is_empty_for_a_moment() {
    let mut dashboard = Dashboard::demo(60, 14);
    let place = dashboard.jump("mem-0020").locate("0020");
    let text = dashboard.files.read("memory.jsonl");
    dashboard.files.write("memory.jsonl", "");
    dashboard.reload().shows("No memories").files.write("memory.jsonl", text);
    assert_eq!(dashboard.reload().is_on("mem-0020").locate("0020"), place);
}

#[test]
fn a_rename_says_when_the_title_changed_meanwhile() {
    let mut dashboard = Dashboard::demo(80, 30);
    dashboard.press("r ctrl-u").write("Mine").files.replace("task-backlog.yaml", "Reserve stock", "Theirs");
    assert!(dashboard.reload().press("enter").shows("meanwhile it became").task("12").title.starts_with("Theirs"));
    assert_eq!(dashboard.press("enter").task("12").title, "Mine");
}

#[test]
fn a_folder_that_is_gone_is_named_in_the_banner() {
    let mut dashboard = Dashboard::demo(80, 20);
    std::fs::remove_dir_all(dashboard.files.path("")).unwrap();
    dashboard.reload().shows(" .meridian: the folder is gone");
}

#[test]
fn a_branch_without_the_project_is_named_and_not_written_to() {
    let mut dashboard = Dashboard::demo(80, 20);
    for file in ["config.yaml", "task-backlog.yaml", "task-backlog-archive.yaml", "memory.jsonl"] {
        std::fs::remove_file(dashboard.files.path(file)).unwrap();
    }
    std::fs::remove_dir_all(dashboard.files.path("tasks")).unwrap();
    dashboard.reload().shows("The project's files are gone").press("n").write("Typed").press("enter");
    dashboard.shows("cannot change .meridian").shows("Typed");
    assert!(!dashboard.files.path("task-backlog.yaml").exists());
}
