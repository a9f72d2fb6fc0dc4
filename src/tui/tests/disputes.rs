//! "Which is true?", and keys for several inbox items at once.

use serde_json::{Value, json};

use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

fn inbox_of(memories: &[Value]) -> Dashboard {
    let mut lines = String::new();
    for (mut memory, number) in memories.iter().cloned().zip(1..) {
        memory["id"] = format!("mem-{number:04}").into();
        lines += &format!("{memory}\n");
    }
    let files = Sandbox::new(&[("memory.jsonl", &lines)]);
    files.project().keep_up().unwrap();
    let mut dashboard = Dashboard::open(files, 60, 40);
    dashboard.press("5");
    dashboard
}

fn archived(dashboard: &Dashboard, count: usize) -> Vec<usize> {
    (1..=count).filter(|number| dashboard.memory(&number.to_string()).is_archived()).collect()
}

#[test]
fn one_key_says_which_is_true_and_none_merges() {
    let signed = |hash| json!({"summary": format!("Webhooks from the gateway are signed with {hash}")});
    let mut dashboard = inbox_of(&[signed("SHA-1"), signed("SHA-256")]);
    dashboard.shows("WHICH IS TRUE? 1").lacks("UPKEEP");
    for (key, expected) in [("a", vec![1]), ("V", vec![2]), ("x", vec![])] {
        dashboard.press(key).shows("Nothing needs you");
        assert_eq!(archived(&dashboard, 2), expected);
        dashboard.press("u").shows("WHICH IS TRUE? 1");
    }

    dashboard.press("x");
    dashboard.files.project().keep_up().unwrap();
    dashboard.reload().shows("Nothing needs you");
}

#[test]
fn marked_items_are_settled_and_undone_together_and_one_key_keeps_the_rest() {
    let texts = ["Use pnpm", "Never deploy on Fridays", "Amounts are cents", "Redis is only a cache"];
    let mut dashboard = inbox_of(&texts.map(|text| json!({"summary": text, "source": "agent"})));
    dashboard.shows("NEW MEMORIES 4").press("space space x").shows("NEW MEMORIES 2");
    assert_eq!(archived(&dashboard, 4).len(), 2);
    dashboard.press("u").shows("NEW MEMORIES 4").press("&").shows("Nothing needs you");
    assert!((1..=4).all(|number| dashboard.memory(&number.to_string()).is_reviewed()));
}
