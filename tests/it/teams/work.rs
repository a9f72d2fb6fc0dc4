//! What Ann and Bob each do in their clone, and what has to be there once they have merged.

use serde_json::json;

use crate::support::files::BACKLOG;
use crate::support::team::Checkout;

pub fn start(founder: &Checkout<'_>) {
    founder.add("task add 'Shared task' --priority P2");
    for text in ["Apples ripen", "Bridges rust", "Clocks drift"] {
        founder.add(&format!("memory add '{text}'"));
    }
    founder.write(BACKLOG, format!("# The team's work\n{}", founder.read(BACKLOG)));
}

fn plan_of(name: &str) -> String {
    format!("# Plan for TASK-002\n\n- [ ] What {name} will do\n")
}

/// When the work is committed.
#[derive(Clone, Copy, PartialEq)]
pub enum Commits {
    Never,
    AtTheEnd,
    AfterEachStep,
}

/// Both get the same numbers.
pub fn work(clone: &Checkout<'_>, name: &str, commits: Commits) {
    let end_step = || {
        if commits == Commits::AfterEachStep {
            clone.commit();
        }
    };
    let is_ann = name == "Ann";
    let first = clone.add(&format!("task add '{name} first' --depends-on 1"));
    end_step();
    clone.plan(&first, &plan_of(name));
    clone.run(&format!("task note {first} '{name} noted'"));
    end_step();
    let second = clone.add(&format!("task add '{name} second' --depends-on {first}"));
    let memory = clone
        .add(&format!("memory add '{name} decided' --link {first} --link .meridian/tasks/{first}/{first}-plan.md"));
    end_step();
    let regret = clone.add(&format!("memory add '{name} regretted' --link {second}"));
    clone.run(&format!("memory archive {regret}"));
    clone.add(&format!("memory add '{name} concluded' --link {memory}"));
    clone.run(&format!("memory edit 3 --link {first}"));
    clone.run(if is_ann { "memory archive 1" } else { "memory archive 2" });
    end_step();
    clone.run(if is_ann { "task set 1 --status done" } else { "task set 1 --priority P0" });
    clone.run(&format!("task set {first} --status {}", if is_ann { "blocked" } else { "done" }));
    clone.run(&format!("task note 1 '{name} looked'"));
    if commits != Commits::Never {
        clone.commit();
    }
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
    assert_eq!(clone.count("task list"), 5);
    assert_eq!(clone.count("memory list"), 5);
    assert_eq!(clone.count("memory list --archived"), 4);
    for (name, other, status) in [("Ann", "Bob", "blocked"), ("Bob", "Ann", "done")] {
        let first = clone.task(&format!("{name} first"));
        let second = clone.task(&format!("{name} second"));
        let task = clone.json(&format!("task show {first}"));
        assert_eq!([&task["plan"], &task["status"], &task["brief"]["status"]], ["approved", status, status], "{name}");
        assert_eq!(task["brief"]["id"], first);
        assert_eq!(task["brief"]["title"], task["title"]);
        assert_eq!(task["depends_on"], json!([shared["id"]]));
        assert_eq!(task["unblocks"], json!([second]));
        let log = task["log"].as_str().unwrap();
        assert!(log.contains(&format!("{name} noted")) && !log.contains(other), "{log}");
        assert!(shared["log"].as_str().unwrap().contains(&format!("{name} looked")));
        let plan = clone.json(&format!("plan show {first}"));
        assert_eq!(plan["text"], plan_of(name));
        assert_eq!(plan["decisions"].as_array().unwrap().len(), 1);
        let memory = |list: &str, verb: &str| clone.find(list, "summary", &format!("{name} {verb}"));
        let decided = memory("memory list", "decided");
        assert_eq!(decided["links"], json!([first, format!(".meridian/tasks/{first}/{first}-plan.md")]));
        assert_eq!(memory("memory list", "concluded")["links"], json!([decided["id"]]));
        assert_eq!(memory("memory list --archived", "regretted")["links"], json!([second]));
        assert!(clone.json("memory show 3")["links"].as_array().unwrap().contains(&json!(first)));
    }
}
