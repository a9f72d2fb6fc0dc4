//! The command line, and beside it Backlog.md on the same tasks.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use crate::{
    report::{self, Target},
    sandbox::{BINARY, Sandbox, write},
};

const RUNS: usize = 20;
const PEER_RUNS: usize = 6;
const PEER_CONFIG: &str = "project_name: shop\nstatuses: [\"To Do\", \"In Progress\", \"Done\"]\nremote_operations: false\nauto_commit: false\n";

/// A name, our lines, the peer's lines, our target, and how many times faster we should be.
type Comparison = (&'static str, &'static [&'static str], &'static [&'static str], Target, f64);

fn run(project: &Sandbox, folder: &str, program: &Path, line: &str) -> Duration {
    let mut command = Command::new(program);
    command.args(shlex::split(line).unwrap()).current_dir(project.path(folder)).env("HOME", project.path("home"));
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success() && !output.stdout.is_empty(), "{line}: {output:?}");
    start.elapsed()
}

/// Each line in turn, after one run of each to warm up.
fn time(project: &Sandbox, folder: &str, program: &Path, lines: &[&str], runs: usize) -> Vec<Duration> {
    lines
        .iter()
        .cycle()
        .take(runs + lines.len())
        .map(|line| run(project, folder, program, line))
        .collect::<Vec<_>>()
        .split_off(lines.len())
}

/// `peer` is Backlog.md's program.
pub fn measure(project: &Sandbox, change: Target, peer: Option<&Path>) {
    let own = |name, lines: &[&str], target| {
        report::times(name, time(project, "project", Path::new(BINARY), lines, RUNS), target)
    };
    let shared: [Comparison; 3] = [
        ("task list", &["task list"], &["task list --plain"], None, 50.0),
        ("task list QUERY", &["task list 'refresh token'"], &["search 'refresh token' --plain"], None, 50.0),
        (
            "task set --status",
            &["task set 900 --status done", "task set 900 --status todo"],
            &["task edit 900 -s Done", "task edit 900 -s 'To Do'"],
            change,
            25.0,
        ),
    ];
    if peer.is_some() {
        write(&project.path("peer/backlog/config.yml"), PEER_CONFIG);
        run(project, "peer", Path::new("git"), "init");
    }
    for (name, lines, peers_lines, target, factor) in shared {
        let median = own(name, lines, target);
        if let Some(peer) = peer {
            let ratio =
                report::times("  Backlog.md", time(project, "peer", peer, peers_lines, PEER_RUNS), None) / median;
            println!("{:<64}{ratio:.0} times; {factor} {}", "", if ratio >= factor { "met" } else { "MISSED" });
        }
    }
    own("memory pin", &["memory pin 9", "memory unpin 9"], change);
    own("memory search", &["memory search 'refresh token'"], None);
    own("audit --limit 20", &["audit --limit 20"], None);
}
