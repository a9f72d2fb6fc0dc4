//! The ids of imported tasks: how they may be written, and that they last through an undo or a renamed source.

use serde_json::json;

use crate::cli::import::{SOURCES, bead, change, outline, piped, project};
use crate::support::outcome::column;

#[test]
fn an_old_id_may_be_written_as_its_tool_allows() {
    let sandbox = project();
    for source in ["github.json", "backlog-md", "beads"] {
        sandbox.run(&format!("import {source}")).success();
    }
    for (typed, old_id) in [
        ("task-4.1", "SHOP-4.1"),
        ("4.1", "SHOP-4.1"),
        ("shop-04.01", "SHOP-4.1"),
        ("old:4", "SHOP-4"),
        ("old:task-4", "SHOP-4"),
        ("old:7", "#7"),
        ("a1b2", "bd-a1b2"),
    ] {
        assert_eq!(sandbox.json(&format!("task show {typed}"))["entry"]["imported_id"], old_id, "{typed}");
    }
    for typed in ["4", "TASK-004", "other-4.1"] {
        assert!(sandbox.run(&format!("task show {typed}")).refusal().contains("there is no task"), "{typed}");
    }
    assert_eq!(sandbox.column("task list c3d4", "title"), ["Rank the results"]);
}

#[test]
fn after_an_undo_the_same_tasks_get_their_numbers_again_and_no_others_do() {
    for source in SOURCES {
        let sandbox = project();
        let first = outline(&sandbox.json(&format!("import {source}")));
        sandbox.run("undo").success();
        let other = piped(&sandbox, &bead("new-1", &[])).json();
        let highest = first.iter().map(|line| line.split(' ').nth(1).unwrap().parse::<u32>().unwrap()).max().unwrap();
        assert_eq!(other["id"], format!("TASK-{:03}", highest + 1), "{source}");
        assert_eq!(outline(&sandbox.json(&format!("import {source} --dry-run"))), first, "{source}");
        assert_eq!(outline(&sandbox.json(&format!("import {source}"))), first, "{source}");
    }
}

#[test]
fn a_number_that_has_come_to_mean_another_task_is_not_taken_back() {
    let sandbox = project();
    piped(&sandbox, &bead("bd-1", &[])).success();
    sandbox.run("undo").success();
    sandbox.write("task-backlog.yaml", "tasks:\n  - id: TASK-001\n    title: Pulled\n");
    assert_eq!(piped(&sandbox, &bead("bd-1", &[])).json()["id"], "TASK-002");
}

#[test]
fn a_renamed_source_gives_nothing_twice() {
    let sandbox = project();
    sandbox.run("import 'backlog-md/backlog/tasks/shop-4 - Checkout.md'").success();
    sandbox.run("import 'backlog-md/backlog/completed/shop-1 - Store-carts.md'").success();
    change(&sandbox, "backlog-md/backlog/config.yml", "Shop", "Store");
    assert_eq!(sandbox.json("import backlog-md")["repeats"], 2);

    let made = "2026-01-05T10:00:00Z";
    let bead = |id: &str| json!({"id": id, "title": "Test it", "issue_type": "task", "created_at": made});
    let issue = |name: &str| {
        let url = format!("https://github.com/example/{name}/issues/1");
        json!([{"number": 1, "title": "Test it", "state": "OPEN", "url": url, "createdAt": made}])
    };
    let tag = |name: &str| json!({name: {"metadata": {"created": made}, "tasks": [{"id": 1, "title": "Test it"}]}});
    for (before, after) in [(bead("shop-17"), bead("store-x4k")), (issue("shop"), issue("store")), (tag("a"), tag("b"))]
    {
        assert_eq!(piped(&sandbox, &before.to_string()).json()["repeats"], 0, "{before}");
        assert_eq!(piped(&sandbox, &after.to_string()).json()["repeats"], 1, "{after}");
    }
    // A script can make several of one name in a second.
    assert_eq!(piped(&sandbox, &bead("shop-18").to_string()).json()["repeats"], 0);
}

#[test]
fn a_repeat_names_what_was_finished_in_the_source_alone() {
    let sandbox = project();
    let open = [bead("bd-1", &[]), bead("bd-2", &[])].concat();
    piped(&sandbox, &open).success();
    sandbox.run("task archive bd-1").success();
    assert_eq!(
        piped(&sandbox, &open.replace("open", "closed")).json()["warnings"],
        json!(["closed or archived in the source, and left open here: TASK-002"])
    );
    assert_eq!(sandbox.json("task show bd-2")["status"], "todo");
}

#[test]
fn an_open_task_does_not_come_under_an_archived_one() {
    let sandbox = project();
    piped(&sandbox, &bead("bd-1", &[])).success();
    sandbox.run("task archive bd-1").success();
    let under = [("parent-child", "bd-1")];
    let import = piped(&sandbox, &(bead("bd-2", &under) + &bead("bd-3", &under).replace("open", "closed"))).json();
    assert_eq!(outline(&import), ["bd-2 02 todo - task [] - []", "bd-3 03 done - task [] 01 []"]);
    assert!(import["warnings"][0].as_str().unwrap().contains("bd-2 comes without the parent bd-1, which is archived"));

    let folder = sandbox.root.join("backlog-md/backlog");
    std::fs::rename(folder.join("tasks/shop-4 - Checkout.md"), folder.join("archive/tasks/shop-4.md")).unwrap();
    assert_eq!(column(&sandbox.json("import backlog-md")["tasks"], "title").len(), 5);
    assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
}
