//! Input that is too much, and a system that has too little.

use crate::support::files::{ARCHIVE, BACKLOG, MEMORY};
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

/// Under a limit that the shell sets. Past one on the size of files, a write fails as on a full disk.
fn limited(sandbox: &Sandbox, limit: &str, line: &str) -> Outcome {
    let mut shell = sandbox.program("sh", "-c");
    shell.arg(format!("trap '' XFSZ; ulimit {limit}; exec \"$@\""));
    shell.arg("sh").arg(&sandbox.binary).args(shlex::split(line).unwrap());
    Outcome::of(&mut shell)
}

#[test]
fn what_is_past_a_limit_is_refused_within_a_gigabyte_and_left_alone() {
    let task = |value: String| format!("tasks:\n- id: TASK-001\n  x: {value}\n");
    let level = |level: usize| format!("  l{level}: &l{level} [{}]\n", format!("*l{},", level - 1).repeat(9));
    let wide = format!("&a [{}]\n  y: [{}]", "1,".repeat(2000), "*a,".repeat(2000));
    for (file, content, limit) in [
        (BACKLOG, task("[".repeat(200_000)), "128 levels"),
        (BACKLOG, task("[\"]\",".repeat(50_000)), "128 levels"),
        (BACKLOG, task(format!("&l0 a\n{}", (1..12).map(level).collect::<String>())), "aliases are expanded"),
        (BACKLOG, task(wide), "aliases are expanded"),
        (BACKLOG, task(format!("&a {}\n  y: [{}]", "x".repeat(100_000), "*a,".repeat(20_000))), "aliases are expanded"),
        (BACKLOG, task(format!("[{}]", "a,".repeat(600_000))), "500000 values"),
        (BACKLOG, task("a".repeat(9 << 20)), "8 MB"),
        (MEMORY, "{\"id\":\"a\"}\n".repeat(100_001), "100000 lines"),
        (MEMORY, format!("{{\"id\":\"mem-0001\",\"summary\":\"{}\"}}\n", "a".repeat(1 << 20)), "1 MB for a line"),
        (MEMORY, format!("{{\"id\":\"a\",\"x\":[{}1]}}\n", "1,".repeat(400_000)).repeat(70), "2000000 values"),
        (MEMORY, " ".repeat(65 << 20), "64 MB"),
    ] {
        let sandbox = Sandbox::fixture("dialects/config-only");
        sandbox.write(file, &content);
        let outcome = limited(&sandbox, "-v 1000000", "doctor --fix");
        let is_named = outcome.stdout.contains(limit) || outcome.stderr.contains(limit);
        assert!(outcome.code == Some(1) && is_named, "{limit}: {:.300}", format!("{outcome:?}"));
        if file == BACKLOG {
            limited(&sandbox, "-v 1000000", "task add More").refusal();
        }
        assert!(sandbox.read(file) == content, "{limit}");
    }
}

#[test]
fn no_id_is_given_out_while_the_archive_is_too_long_to_read() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    sandbox.write(ARCHIVE, "{\"id\":\"mem-0001\"}\n".repeat(100_001));
    assert!(sandbox.run("memory add More").refusal().contains("100000 lines"));
}

#[test]
fn no_change_takes_a_file_past_a_limit() {
    let lines = "{\"id\":\"mem-0900\"}\n".to_owned() + &"\n".repeat(99_999);
    let yaml = format!("tasks:\n- id: TASK-001\n  x: {}\n", "a".repeat((8 << 20) - 40));
    for (file, content, line) in
        [(MEMORY, &lines, "memory add More"), (ARCHIVE, &lines, "memory archive 1"), (BACKLOG, &yaml, "task add More")]
    {
        let sandbox = Sandbox::fixture("demo");
        sandbox.write(file, content);
        let refusal = sandbox.run(line).refusal();
        assert!(refusal.contains("over the limit"), "{refusal}");
        assert!(sandbox.read(file) == *content, "{line}");
    }
}

#[test]
fn what_cannot_be_read_is_not_said_to_be_absent() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    sandbox.write(MEMORY, "\n".repeat(100_001));
    sandbox.write(BACKLOG, format!("tasks: {}", "[".repeat(200)));
    for noun in ["task", "memory"] {
        assert!(sandbox.run(&format!("{noun} show 1")).refusal().contains("could not be read in full"), "{noun}");
        assert!(sandbox.run(&format!("{noun} list")).stderr.ends_with("could be read.\n"), "{noun}");
    }
}

#[test]
fn a_write_that_does_not_fit_changes_nothing() {
    let sandbox = Sandbox::fixture("demo");
    // This leaves the lock files.
    sandbox.run("task add First").success();
    let before = sandbox.files();
    for line in [
        "task add More",
        "task set 14 --status done",
        "task archive 1",
        "memory add More",
        "memory archive 1",
        "plan approve 17",
    ] {
        assert!(limited(&sandbox, "-f 1", line).refusal().contains("cannot write"), "{line}");
        let after = sandbox.files();
        let changed: Vec<_> =
            after.keys().chain(before.keys()).filter(|file| after.get(*file) != before.get(*file)).collect();
        assert!(changed.is_empty(), "{line}: {changed:?}");
    }
}
