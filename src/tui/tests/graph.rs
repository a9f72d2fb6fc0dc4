//! Moving through the graph.

use crate::tui::tests::Dashboard;

#[test]
fn arrows_follow_edges_between_boxes() {
    let mut dashboard = Dashboard::demo(140, 50);
    dashboard.press("2").jump("TASK-014").shows("┏").press("k").is_on("TASK-009").press("h").is_on("TASK-010");
    dashboard.jump("TASK-017").press("j").is_on("TASK-018").press("j").is_on("TASK-025");
}

#[test]
fn in_lanes_a_fork_asks_which_way() {
    const BOX_CORNER: &str = "┏";
    Dashboard::demo(140, 40).press("2").shows(BOX_CORNER);
    let mut dashboard = Dashboard::demo(60, 40);
    dashboard
        .press("2")
        .jump("TASK-014")
        .lacks(BOX_CORNER)
        .press("h")
        .is_on("TASK-009")
        .press("l")
        .shows("TASK-009 unblocks")
        .press("2")
        .is_on("TASK-017");
}

#[test]
fn relatives_take_their_colours() {
    let mut dashboard = Dashboard::demo(60, 40);
    dashboard.press("2").jump("TASK-014");
    let theme = dashboard.theme();
    for (row, style) in [("001 Create", theme.waits_for), ("026 Retire", theme.unblocks), ("019 Confirm", theme.muted)]
    {
        let position = dashboard.locate(row);
        assert_eq!(dashboard.buffer()[position].fg, style.fg.unwrap_or_default(), "{row}");
    }
}

#[test]
fn focus_and_hiding_narrow_the_picture() {
    let mut dashboard = Dashboard::demo(140, 60);
    dashboard
        .press("2")
        .jump("TASK-014")
        .press("z")
        .shows("Hash passwords")
        .lacks("Create the users")
        .lacks("Rate-limit");
    dashboard
        .press("+")
        .shows("Create the users")
        .press("c")
        .lacks("Hash passwords")
        .is_on("TASK-014")
        .press("esc")
        .shows("Rate-limit");
}

#[test]
fn a_search_selects_its_best_match_and_keeps_the_rest() {
    Dashboard::demo(60, 50).press("2 /").write("webhook").is_on("TASK-015").shows("Reserve stock");
}
