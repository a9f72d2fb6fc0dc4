//! Features in `graph`.

use serde_json::json;

use crate::support::files::BACKLOG;
use crate::support::outcome::column;
use crate::support::sandbox::Sandbox;

fn project() -> Sandbox {
    let project = Sandbox::empty();
    project.write(
        BACKLOG,
        "tasks:\n- {id: TASK-001, title: Before}\n- {id: TASK-002, title: Feature}\n\
         - {id: TASK-003, title: First, parent: TASK-002, depends_on: [TASK-001]}\n\
         - {id: TASK-004, title: Second, parent: TASK-002, depends_on: [TASK-001, TASK-003]}\n\
         - {id: TASK-005, title: After, depends_on: [TASK-004]}\n",
    );
    project
}

#[test]
fn a_folded_feature_has_the_edges_of_its_subtasks_once() {
    let project = project();
    for line in ["graph --fold 2", "graph --fold-all"] {
        let edges = json!([{"from": "TASK-001", "to": "TASK-002"}, {"from": "TASK-002", "to": "TASK-005"}]);
        assert_eq!(project.json(line)["edges"], edges);
    }
    assert!(project.run("graph --fold 2").success().contains("Feature [0/2]  (folded"));
    assert!(project.run("graph --fold 1").refusal().contains("TASK-001 has no subtasks"));
}

#[test]
fn the_first_subtask_waits_for_what_its_feature_waits_for() {
    let project = project();
    project.append(BACKLOG, "- {id: TASK-006, title: Earlier}\n");
    project.replace(BACKLOG, "title: Feature", "title: Feature, depends_on: [TASK-006]");
    assert_eq!(
        column(&project.json("graph 3 --depth 1")["nodes"], "id"),
        ["TASK-001", "TASK-003", "TASK-004", "TASK-006"]
    );
}

#[test]
fn a_feature_shows_alone_or_with_its_neighbours() {
    let project = project();
    let nodes = |line| column(&project.json(line)["nodes"], "id");
    assert_eq!(nodes("graph --feature 2"), ["TASK-002", "TASK-003", "TASK-004"]);
    assert_eq!(nodes("graph --feature 2 --depth 1").len(), 5);
    assert_eq!(project.json("graph --feature 2")["edges"], json!([{"from": "TASK-003", "to": "TASK-004"}]));
    let dot = project.run("graph --feature 2 --format dot").success();
    assert!(dot.contains("\"TASK-004\" -> \"TASK-002\" [style=dashed]"), "{dot}");
}
