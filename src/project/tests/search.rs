//! Finding tasks and memories.

use super::*;
use crate::model::id;
use crate::model::query::Query;

fn tasks(project: &Project, query: &str) -> String {
    let set = project.tasks();
    let found = set.find(&Query::parse(query, project.now()).unwrap(), false);
    set.backlog().ids(&found.positions).into_iter().map(id::short).collect::<Vec<_>>().join(" ")
}

fn memories(project: &Project, query: &str, archived: bool) -> Vec<String> {
    let set = project.memories();
    let found = set.find(&Query::parse(query, project.now()).unwrap(), archived, project.tasks().backlog());
    found.positions.iter().map(|&position| set.memories().all[position].id.to_string()).collect()
}

#[test]
fn task_filters_combine() {
    let sandbox = demo();
    for (query, expected) in [
        ("is:ready", "017 019 021 024 027"),
        ("is:ready -tag:auth", "021 024 027"),
        ("status:blocked,cancelled", "013 016"),
        ("status:\"In Progress\" priority:high", "012 015"),
        ("priority:none", "013 027"),
        ("type:refactor is:open", "026 027"),
        ("plan:submitted", "017 024"),
        ("is:unreviewed", "012 015 017 024"),
        ("link:20", "025 026"),
        ("\"the login\" is:closed", "009"),
        ("hashing password ", "005"),
        ("refersh tokens ", "014"),
        ("xylophone ", ""),
    ] {
        assert_eq!(tasks(&sandbox.project(), query), expected, "{query}");
    }
}

#[test]
fn memory_filters_combine() {
    let sandbox = Sandbox::fixture("dialects/suffixed-ids");
    sandbox.run(remember("Fresh"));
    sandbox.run(pin("2", true));
    for (query, expected) in [
        ("tag:ISBN", "mem-0002"),
        ("-tag:isbn,loans", "mem-0003"),
        ("task:24b", "mem-0001-x7k3"),
        ("link:23", "mem-0002"),
        ("task:1", "mem-0002"),
        ("since:7d", "mem-0003"),
        ("is:pinned", "mem-0002"),
        ("\"21 days\"", "mem-0001-x7k3"),
    ] {
        assert_eq!(memories(&sandbox.project(), query, false), [expected], "{query}");
    }
    assert_eq!(tasks(&sandbox.project(), "task:1"), "001-x7k3");
}

#[test]
fn a_question_finds_its_memory_and_archived_ones_stay_apart() {
    let sandbox = demo();
    let project = sandbox.project();
    assert_eq!(memories(&project, "how are webhook signatures verified? ", false)[0], "mem-0036");
    assert_eq!(memories(&project, "flaky ", true), ["mem-0019"]);
    assert!(!memories(&project, "flaky ", false).contains(&"mem-0019".to_owned()));
}
