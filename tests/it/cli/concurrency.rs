//! Many writers at once.

use std::collections::BTreeSet;
use std::process::Child;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::support::files::{AUDIT, BACKLOG};
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const PROCESSES: usize = 20;

fn at_once(sandbox: &Sandbox, line: impl Fn(usize) -> String) -> Vec<Value> {
    let start = |number| sandbox.command(&format!("{} --json", line(number))).spawn().unwrap();
    let children: Vec<Child> = (1..=PROCESSES).map(start).collect();
    children.into_iter().map(|child| Outcome::wait_for(child).json()).collect()
}

#[test]
fn twenty_adding_at_once_get_twenty_ids() {
    for (kind, key) in [("task", "title"), ("memory", "summary")] {
        let sandbox = Sandbox::fixture("dialects/config-only");
        let added = at_once(&sandbox, |number| format!("{kind} add 'Number {number}'"));
        let ids: BTreeSet<&str> = added.iter().map(|item| item["id"].as_str().unwrap()).collect();
        let stored: BTreeSet<String> = sandbox.column(&format!("{kind} list"), key).into_iter().collect();
        assert_eq!((ids.len(), stored.len()), (PROCESSES, PROCESSES), "{kind}");
        assert_eq!(sandbox.run("doctor").success(), "No faults.\n");
    }
}

#[test]
fn twenty_editing_at_once_lose_nothing() {
    let sandbox = Sandbox::fixture("demo");
    sandbox.write(AUDIT, "");
    let ids = sandbox.column("task list", "id");
    at_once(&sandbox, |number| format!("task set {} --title 'Title {number}'", ids[number - 1]));
    let titles: Vec<String> = (1..=PROCESSES).map(|number| format!("Title {number}")).collect();
    assert_eq!(sandbox.column("task list", "title")[..PROCESSES], titles);

    at_once(&sandbox, |number| format!("memory edit 1 --tag new{number}"));
    assert_eq!(sandbox.json("memory show 1")["tags"].to_string().matches("\"new").count(), PROCESSES);
    at_once(&sandbox, |number| format!("task note 14 'Noted {number}'"));
    assert_eq!(sandbox.json("task show 14")["log"].as_str().unwrap().matches("Noted").count(), PROCESSES);
    assert_eq!(sandbox.column("audit", "tool").len(), 3 * PROCESSES);
}

#[cfg(unix)]
#[test]
fn a_killed_lock_holder_lets_the_next_one_on() {
    use std::fs::{File, TryLockError};
    use std::process::Stdio;

    let sandbox = Sandbox::fixture("dialects/config-only");
    sandbox.run("task add First").success();
    let open = || File::open(sandbox.path(".state/lock")).unwrap();
    let lock = open();
    lock.lock().unwrap();
    // The lock goes with the open file, so from here on only this idle child holds it.
    let mut holder = sandbox.program("cat", "").stdin(Stdio::piped()).stdout(lock).spawn().unwrap();
    let mut waiting = sandbox.command("task add Second --json").spawn().unwrap();
    assert_eq!(sandbox.column("task list", "title"), ["First"]);
    assert!(matches!(open().try_lock(), Err(TryLockError::WouldBlock)));
    assert!(waiting.try_wait().unwrap().is_none());

    holder.kill().unwrap();
    holder.wait().unwrap();
    assert_eq!(Outcome::wait_for(waiting).json()["id"], "TASK-002");
}

#[test]
fn the_answer_says_what_happened_while_another_program_appends() {
    let sandbox = &Sandbox::fixture("demo");
    let (stop, stopped) = mpsc::channel::<()>();
    let mut outcomes = Vec::new();
    let appended = thread::scope(|scope| {
        let other = scope.spawn(move || {
            let mut appended = 0;
            while stopped.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                sandbox.append(BACKLOG, "# outside\n");
                appended += 1;
            }
            appended
        });
        for number in 0..10 {
            outcomes.push(sandbox.run(&format!("task add 'Mine {number}'")));
        }
        drop(stop);
        other.join().unwrap()
    });
    assert_eq!(appended, sandbox.read(BACKLOG).matches("# outside").count());
    let titles = sandbox.column("task list", "title");
    for (number, outcome) in outcomes.into_iter().enumerate() {
        if titles.contains(&format!("Mine {number}")) {
            outcome.success();
        } else {
            assert!(outcome.refusal().contains("nothing was changed"));
        }
    }
}
