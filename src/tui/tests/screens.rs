//! What each view looks like. `INSTA_UPDATE=always tests/run` accepts a change.

use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

#[test]
fn every_view_at_three_widths() {
    let scenes = [
        ("backlog", "j"),
        ("plan", "j j ]"),
        ("board", "v"),
        ("graph", "j 2"),
        ("memory", "3 j j"),
        ("audit", "4 j"),
        ("inbox", "5"),
        ("context", "6"),
        ("evidence", "j ["),
        ("stats", "7"),
    ];
    for (name, keys) in scenes {
        for width in [60, 80, 140] {
            insta::assert_snapshot!(format!("{name}-{width}"), Dashboard::demo(width, 36).press(keys).screen());
        }
    }
}

#[test]
fn overlays() {
    for (name, keys) in
        [("status", "s"), ("dependencies", "d"), ("review", "a"), ("help", "?"), ("palette", ":"), ("filters", "4 f")]
    {
        insta::assert_snapshot!(name, Dashboard::demo(60, 24).press(keys).screen());
    }
    insta::assert_snapshot!("search", Dashboard::demo(60, 24).press("3 /").write("refesh tokn").screen());
}

#[test]
fn faults() {
    insta::assert_snapshot!("cycle", Dashboard::open(Sandbox::fixture("faults/cycle"), 60, 14).press("2").screen());
    insta::assert_snapshot!(
        "conflict",
        Dashboard::open(Sandbox::fixture("faults/conflict-markers"), 60, 24).press("!").screen()
    );
}

#[test]
fn a_short_pane_keeps_the_detail_behind_enter() {
    const OBJECTIVE: &str = "Two customers can both pay";
    const HEADING: &str = "READY";
    Dashboard::demo(60, 14).lacks(OBJECTIVE).press("enter").shows(OBJECTIVE).lacks(HEADING).press("esc").shows(HEADING);
}

#[test]
fn empty_views_name_the_next_step() {
    let mut dashboard = Dashboard::open(Sandbox::new(&[]), 60, 20);
    dashboard
        .shows("Add a task yourself")
        .press("2")
        .shows("No tasks yet")
        .press("3")
        .shows("Press n to save")
        .press("4")
        .shows("Nothing has been recorded");
    Dashboard::demo(60, 20).press("3 /").write("kubernetes").shows("No matches").press("esc").shows("TODAY");
}

#[test]
fn sixty_columns_show_thirty_five_characters_of_a_title() {
    let title = "abcdefghij-abcdefghij-abcdefghij-12345678901234567890123456789";
    let entry = |number: usize| {
        format!(
            "- {{id: TASK-{number:03}-x7k3, title: {title}, priority: P1, status: odd, depends_on: [TASK-001-x7k3]}}\n"
        )
    };
    let memory = format!(r#"{{"id":"mem-0001-x7k3","timestamp":"2026-03-01","summary":"{title}"}}"#);
    let backlog = format!("tasks:\n- {{id: TASK-001-x7k3, title: {title}}}\n{}{}", entry(2), entry(3));
    let mut dashboard =
        Dashboard::open(Sandbox::new(&[("task-backlog.yaml", &backlog), ("memory.jsonl", &memory)]), 60, 14);
    for (keys, rows) in [("1", 3), ("2 v", 3), ("3", 1)] {
        let screen = dashboard.press(keys).screen();
        assert_eq!(screen.matches(&title[..35]).count(), rows, "{screen}");
    }
}
