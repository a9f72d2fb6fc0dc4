//! Features in the backlog and the graph: the tree, its folds, and the plan that a subtask stands under.

use crate::model::plan::PlanState;
use crate::model::task::{Place, Priority};
use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;
use crate::tui::widgets::list::Row;

const BACKLOG: &str = "tasks:
- {id: TASK-001, title: Sell gift cards, priority: P1, status: todo, tags: [cards]}
- {id: TASK-002, title: Store balances, status: done, parent: TASK-001, tags: [cards, database], phase: 1}
- {id: TASK-003, title: Spend a card at checkout, status: todo, parent: TASK-001, phase: 10}
- {id: TASK-004, title: Deduct from the total, status: todo, parent: TASK-003, depends_on: [TASK-007], tags: [Money], phase: 2}
- {id: TASK-005, title: Refund to the card, status: todo, parent: TASK-003, depends_on: [TASK-004], tags: [money, cards], Phase: 2}
- {id: TASK-006, title: Email the code, priority: P2, status: todo, parent: TASK-001}
- {id: TASK-007, title: Round taxes per line, priority: P3, status: todo, type: chore}
- {id: TASK-008, title: Announce the launch, status: todo, depends_on: [TASK-005]}
- {id: TASK-009, title: Upgrade the mailer, status: todo}
";
const PLAN: &str = "tasks/TASK-001/TASK-001-plan.md";

pub(super) fn feature(width: u16, height: u16) -> Dashboard {
    Dashboard::open(Sandbox::new(&[("task-backlog.yaml", BACKLOG)]), width, height)
}

/// The numbers of the tasks in the list, with the headings between them.
pub(super) fn listed(dashboard: &Dashboard) -> String {
    let word = |row: &Row| match row {
        Row::Heading { label, .. } => format!("[{}]", label.trim_end_matches(" ·")),
        Row::Item { position, .. } | Row::Excerpt(position) => {
            dashboard.app.shared.data.task(*position).id.trim_start_matches("TASK-").trim_start_matches('0').to_owned()
        }
    };
    dashboard.app.browser.pane().list.rows().iter().map(word).collect::<Vec<_>>().join(" ")
}

/// The feature's plan has been sent back.
fn with_plan() -> Dashboard {
    let mut dashboard = feature(100, 50);
    dashboard.files.write(PLAN, "A card is a ledger.\n");
    dashboard.reload().jump("TASK-001").press("R").write("Say more").press("enter");
    assert_eq!(dashboard.task("1").plan.state, PlanState::ChangesRequested);
    dashboard
}

#[test]
fn screens() {
    for width in [60, 80, 140] {
        for (name, keys) in [("tree", "j"), ("groups", "% 1"), ("cards", "v"), ("folded-graph", "2")] {
            let mut dashboard = feature(width, 30);
            dashboard.press(keys);
            if name == "folded-graph" {
                dashboard.jump("TASK-003").press(".");
            }
            insta::assert_snapshot!(format!("{name}-{width}"), dashboard.screen());
        }
    }
}

#[test]
fn a_fold_takes_the_cursor_and_a_jump_opens_it() {
    let mut dashboard = feature(60, 40);
    assert_eq!(listed(&dashboard), "[READY] 1 6 3 4 5 2 7 9 [WAITING] 8");
    dashboard.jump("TASK-005").press(".").is_on("TASK-003").shows("▸ Spend a card").shows(". unfold");
    assert_eq!(listed(&dashboard), "[READY] 1 6 3 2 7 9 [WAITING] 8");
    dashboard.press("_").is_on("TASK-001").shows("1/4");
    assert_eq!(listed(&dashboard), "[READY] 1 7 9 [WAITING] 8");
    dashboard.jump("TASK-004").is_on("TASK-004").jump("TASK-009").press("_ backspace").is_on("TASK-004");
    assert_eq!(listed(dashboard.press("_ _")), "[READY] 1 6 3 4 5 2 7 9 [WAITING] 8");
}

#[test]
fn a_match_shows_under_its_ancestors_which_are_not_marked_with_it() {
    let mut dashboard = feature(60, 40);
    dashboard.press("_ /").write("refund").is_on("TASK-005");
    assert_eq!(listed(&dashboard), "1 3 5");
    dashboard.press("esc /").write("tag:money").press("enter").is_on("TASK-004").press("* p 0");
    let priorities = ["1", "3", "4", "5"].map(|id| dashboard.task(id).priority.clone());
    assert_eq!(priorities, [Priority::P1, Priority::Unset, Priority::P0, Priority::P0]);
    assert_eq!(listed(dashboard.press("esc").is_on("TASK-001")), "[READY] 7 1 9 [WAITING] 8");
}

#[test]
fn a_mark_that_is_folded_away_is_not_changed() {
    let mut dashboard = feature(60, 40);
    dashboard.jump("TASK-009").press("space").jump("TASK-004").press("space . p 0");
    assert_eq!(["4", "9"].map(|id| dashboard.task(id).priority.clone()), [Priority::Unset, Priority::P0]);
}

#[test]
fn a_task_moves_among_its_siblings() {
    let mut dashboard = feature(60, 40);
    let before = dashboard.files.content();
    dashboard.jump("TASK-006").press("J").shows("What is next decides").files.assert_content(&before);
    dashboard.press("S f K").is_on("TASK-006");
    assert_eq!(listed(&dashboard), "[READY] 1 2 6 3 4 5 7 9 [WAITING] 8");
    assert_eq!(listed(dashboard.jump("TASK-005").press("J")), "[READY] 1 2 6 3 4 5 7 9 [WAITING] 8");
    assert_eq!(listed(dashboard.jump("TASK-001").press("J")), "[READY] 7 1 2 6 3 4 5 9 [WAITING] 8");
}

#[test]
fn ready_tasks_that_rank_the_same_move_in_the_default_order() {
    let backlog = "tasks:\n- {id: TASK-001, title: One}\n- {id: TASK-002, title: Two}\n";
    let mut dashboard = Dashboard::open(Sandbox::new(&[("task-backlog.yaml", backlog)]), 60, 40);
    assert_eq!(listed(dashboard.press("J").shows("Next 002")), "[READY] 2 1");
}

#[test]
fn the_parent_picker_offers_no_cycle_and_serves_marks() {
    let offered = |dashboard: &mut Dashboard| {
        let screen = dashboard.press("^").screen();
        dashboard.press("esc");
        let rows: Vec<&str> = screen.lines().filter(|line| line.trim_start().starts_with('│')).collect();
        (1..=9).filter(|number| rows.iter().any(|row| row.contains(&format!("TASK-00{number}")))).collect::<Vec<_>>()
    };
    let mut dashboard = feature(60, 40);
    // Not itself, its subtasks, what those wait for, or what waits for them.
    assert_eq!(offered(dashboard.jump("TASK-003")), [1, 2, 6, 9]);

    dashboard.jump("TASK-003").press(".").jump("TASK-009").press("space").jump("TASK-006").press("space ^");
    dashboard.write("spend").press("enter").shows("▾ Spend a card");
    assert_eq!(["6", "9"].map(|id| dashboard.task(id).parent.clone().unwrap()), ["TASK-003"; 2]);
    dashboard.jump("TASK-009").press("^ up enter").is_on("TASK-009");
    assert_eq!(dashboard.task("9").parent, None);
}

#[test]
fn a_subtask_is_added_under_the_cursor_even_in_a_fold() {
    let mut dashboard = feature(60, 40);
    dashboard.jump("TASK-001").press(". I").write("Print a voucher #paper").press("enter").is_on("TASK-010");
    let task = dashboard.task("10");
    assert_eq!((task.parent.as_deref(), task.tags.clone()), (Some("TASK-001"), vec!["paper".to_owned()]));
}

#[test]
fn the_detail_links_parent_and_subtasks() {
    let mut dashboard = feature(140, 40);
    dashboard.jump("TASK-003").click("TASK-005 Refund").is_on("TASK-005").click("TASK-001 Sell").is_on("TASK-001");
}

#[test]
fn a_pending_plan_holds_its_subtasks_out_of_what_is_next() {
    let mut dashboard = with_plan();
    assert_eq!(listed(&dashboard), "[READY] 7 9 [PLAN NOT APPROVED] 1 6 3 4 5 2 [WAITING] 8");
    dashboard.shows("◌ 006").shows("Next 007 Round taxes per line · 001 (P1) waits for it");
    dashboard.press("0").is_on("TASK-007");
}

#[test]
fn plan_keys_on_a_subtask_act_on_the_plan_above() {
    let mut dashboard = with_plan();
    dashboard.jump("TASK-006").shows("Under the plan of TASK-001").shows("A card is a ledger.").press("a a");
    assert_eq!(["1", "6"].map(|id| dashboard.task(id).plan.state), [PlanState::Approved, PlanState::None]);
    dashboard.is_on("TASK-006").shows("○ 006").files.append(PLAN, "\nCards never expire.\n");
    dashboard.reload().press("[ V").shows("+ Cards never expire.").press("enter");
    assert_eq!(dashboard.files.read(PLAN), "A card is a ledger.\n");
    assert_eq!(dashboard.press("U").task("1").plan.state, PlanState::Draft);
}

#[test]
fn a_fold_does_not_hide_that_a_subtask_needs_you() {
    let mut dashboard = Dashboard::demo(60, 40);
    dashboard.jump("TASK-017").press("^").write("split").press("enter .").is_on("TASK-027").shows("0/1 in inbox");
}

#[test]
fn dependencies_count_through_the_tree() {
    let mut dashboard = feature(80, 40);
    dashboard.jump("TASK-006").press("d").write("sell gift").shows("cycle").press("esc");
    dashboard.jump("TASK-001").press("d").write("mailer").press("enter");
    dashboard.jump("TASK-006").shows("← 009").press("<").is_on("TASK-009");
}

#[test]
fn an_archived_subtask_names_its_parent_and_closed_ones_hide() {
    let mut dashboard = feature(60, 40);
    assert_eq!(listed(dashboard.press("c")), "[READY] 1 6 3 4 5 7 9 [WAITING] 8");
    assert_eq!(dashboard.jump("TASK-002").press("x").task("2").place, Place::Archive);
    assert_eq!(listed(dashboard.shows("1/4").press("A").shows("in 001")), "[ARCHIVED] 2");
}

#[test]
fn a_deep_chain_keeps_its_titles_and_a_cycle_hides_no_task() {
    let mut backlog = "tasks:\n- {id: TASK-001, title: Top, parent: TASK-300}\n".to_owned();
    for number in 2..=300 {
        let parent = number - 1;
        backlog +=
            &format!("- {{id: TASK-{number:03}, title: A title of 28 characters {number:03}, parent: {parent}}}\n");
    }
    let mut dashboard = Dashboard::open(Sandbox::new(&[("task-backlog.yaml", &backlog)]), 60, 40);
    dashboard.shows("Its parent TASK-300 is part of it").shows("└ ▾ A title of 28 characters 012");
    dashboard.press("G").is_on("TASK-300").press("_").is_on("TASK-001");
}

#[test]
fn the_graph_folds_a_feature_into_its_edges_and_focuses_on_it() {
    let mut dashboard = feature(60, 40);
    dashboard.press("2").jump("TASK-004").press("_").is_on("TASK-001").shows("▸ 1/4");
    assert_eq!(listed(&dashboard), "7 1 8 9");
    dashboard.press("<").is_on("TASK-007").press(">").is_on("TASK-001").press(">").is_on("TASK-008");
    dashboard.press("/").write("refund").is_on("TASK-001").press("esc").jump("TASK-003").press(". z");
    assert_eq!(listed(&dashboard), "4 5 3");
    dashboard.press("+").shows("Round taxes").shows("Announce").press("1").is_on("TASK-003");
}

#[test]
fn focus_on_a_folded_feature_shows_its_subtasks() {
    let mut dashboard = feature(100, 50);
    dashboard.press("2").jump("TASK-001").press(".").shows("▸").press("z").shows("▾").lacks("▸");
}
