//! What Ann and Bob each do in their clone, and what has to be there once they have merged.

use serde_json::json;

use crate::{
    sandbox::{BACKLOG, write},
    team::Checkout,
};

pub fn start(founder: &Checkout<'_>) {
    founder.add("task add 'Shared task' --priority P2");
    for text in ["Apples ripen", "Bridges rust", "Clocks drift"] {
        founder.add(&format!("memory add '{text}'"));
    }
    write(&founder.path(BACKLOG), format!("# The team's work\n{}", founder.read(BACKLOG)));
}

fn plan_of(name: &str) -> String {
    format!("# Plan for TASK-002\n\n- [ ] What {name} will do\n")
}

/// Both get the same numbers. `after_each` runs between the steps.
pub fn work(clone: &Checkout<'_>, name: &str, after_each: impl Fn()) {
    let is_ann = name == "Ann";
    let first = clone.add(&format!("task add '{name} first' --depends-on 1"));
    after_each();
    clone.plan(&first, &plan_of(name));
    clone.run(&format!("task note {first} '{name} noted'"));
    after_each();
    let second = clone.add(&format!("task add '{name} second' --depends-on {first}"));
    let memory = clone
        .add(&format!("memory add '{name} decided' --link {first} --link .meridian/tasks/{first}/{first}-plan.md"));
    after_each();
    clone.run(&format!("memory archive {}", clone.add(&format!("memory add '{name} regretted' --link {second}"))));
    clone.add(&format!("memory add '{name} concluded' --link {memory}"));
    clone.run(&format!("memory edit 3 --link {first}"));
    clone.run(if is_ann { "memory archive 1" } else { "memory archive 2" });
    after_each();
    clone.run(if is_ann { "task set 1 --status done" } else { "task set 1 --priority P0" });
    clone.run(&format!("task set {first} --status {}", if is_ann { "blocked" } else { "done" }));
    clone.run(&format!("task note 1 '{name} looked'"));
}

#[track_caller]
pub fn assert_whole(clone: &Checkout<'_>) {
    assert!(clone.run("doctor").ends_with("No faults.\n"));
    let shared = clone.json("task show 1");
    assert_eq!(
        [&shared["status"], &shared["priority"], &shared["brief"]["status"], &shared["brief"]["priority"]],
        ["done", "P0", "done", "P0"]
    );
    assert!(clone.read(BACKLOG).starts_with("# The team's work\n"));
    let count = |line: &str| clone.json(line).as_array().unwrap().len();
    assert_eq!([count("task list"), count("memory list"), count("memory list --archived")], [5, 5, 4]);
    for (name, other, status) in [("Ann", "Bob", "blocked"), ("Bob", "Ann", "done")] {
        let [first, second] = ["first", "second"].map(|which| clone.task(&format!("{name} {which}")));
        let task = clone.json(&format!("task show {first}"));
        assert_eq!([&task["plan"], &task["status"], &task["brief"]["status"]], ["approved", status, status], "{name}");
        assert_eq!((&task["brief"]["id"], &task["brief"]["title"]), (&json!(first), &task["title"]));
        assert_eq!((&task["depends_on"], &task["unblocks"]), (&json!([shared["id"]]), &json!([second])));
        let log = task["log"].as_str().unwrap();
        assert!(log.contains(&format!("{name} noted")) && !log.contains(other), "{log}");
        assert!(shared["log"].as_str().unwrap().contains(&format!("{name} looked")));
        let plan = clone.json(&format!("plan show {first}"));
        assert_eq!((&plan["text"], plan["decisions"].as_array().unwrap().len()), (&json!(plan_of(name)), 1));
        let memory = |list: &str, verb: &str| clone.find(list, "summary", &format!("{name} {verb}"));
        let decided = memory("memory list", "decided");
        assert_eq!(decided["links"], json!([first, format!(".meridian/tasks/{first}/{first}-plan.md")]));
        assert_eq!(memory("memory list", "concluded")["links"], json!([decided["id"]]));
        assert_eq!(memory("memory list --archived", "regretted")["links"], json!([second]));
        assert!(clone.json("memory show 3")["links"].as_array().unwrap().contains(&json!(first)));
    }
}

pub fn work_and_commit(clone: &Checkout<'_>, name: &str, commits_often: bool) {
    work(clone, name, || {
        if commits_often {
            clone.commit();
        }
    });
    clone.commit();
}
