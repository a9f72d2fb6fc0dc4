//! The command line, and beside it Backlog.md on the same tasks.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::speed::generate::PEER_FOLDER;
use crate::speed::report::{self, Target};
use crate::support::files::write;
use crate::support::sandbox::Sandbox;

pub const RUNS: usize = 20;
const ADDED_MEMORIES: usize = 5;
const PEER_RUNS: usize = 6;
const PEER_CONFIG: &str = "project_name: shop\nstatuses: [\"To Do\", \"In Progress\", \"Done\"]\nremote_operations: false\nauto_commit: false\n";

/// Something that both programs do.
struct Comparison {
    name: &'static str,
    lines: &'static [&'static str],
    peers_lines: &'static [&'static str],
    target: Target,
    /// How many times faster than the peer we should be.
    factor: f64,
}

pub fn time_once(mut command: Command) -> Duration {
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success() && !output.stdout.is_empty(), "{command:?}: {output:?}");
    start.elapsed()
}

/// Each line in turn, after one run of each to warm up.
pub fn time(lines: &[&str], runs: usize, command: impl Fn(&str) -> Command) -> Vec<Duration> {
    for line in lines {
        time_once(command(line));
    }
    lines.iter().cycle().take(runs).map(|line| time_once(command(line))).collect()
}

fn in_peers_folder(project: &Sandbox, program: &Path, line: &str) -> Command {
    let mut command = project.program(program, line);
    command.current_dir(project.home.join(PEER_FOLDER));
    command
}

/// `peer` is Backlog.md's program.
pub fn measure(project: &Sandbox, change: Target, search: Target, peer: Option<&Path>) {
    let report_ours =
        |name, lines: &[&str], target| report::times(name, time(lines, RUNS, |line| project.command(line)), target);
    let comparisons = [
        Comparison {
            name: "task list",
            lines: &["task list"],
            peers_lines: &["task list --plain"],
            target: Target::None,
            factor: 50.0,
        },
        Comparison {
            name: "task list QUERY",
            lines: &["task list 'refresh token'"],
            peers_lines: &["search 'refresh token' --plain"],
            target: Target::None,
            factor: 50.0,
        },
        Comparison {
            name: "task set --status",
            lines: &["task set 899 --status done", "task set 899 --status todo"],
            peers_lines: &["task edit 899 -s Done", "task edit 899 -s 'To Do'"],
            target: change,
            factor: 25.0,
        },
    ];
    if peer.is_some() {
        write(&project.home.join(PEER_FOLDER).join("backlog/config.yml"), PEER_CONFIG);
        time_once(in_peers_folder(project, Path::new("git"), "init"));
    }
    for Comparison { name, lines, peers_lines, target, factor } in comparisons {
        let median = report_ours(name, lines, target);
        if let Some(peer) = peer {
            let times = time(peers_lines, PEER_RUNS, |line| in_peers_folder(project, peer, line));
            let ratio = report::times("  Backlog.md", times, Target::None) / median;
            println!("{:<64}{ratio:.0} times; {factor} {}", "", if ratio >= factor { "met" } else { "MISSED" });
        }
    }
    report_ours("memory pin", &["memory pin 9", "memory unpin 9"], change);
    let searching = "memory search 'refresh token'";
    report::times("memory search, with no index", vec![time_once(project.command(searching))], Target::None);
    report_ours("memory search", &[searching], search);
    let mut adding = Vec::new();
    let mut after_adding = Vec::new();
    for number in 0..ADDED_MEMORIES {
        adding.push(time_once(project.command(&format!("memory add 'Zebra crossing {number} is by the school'"))));
        after_adding.push(time_once(project.command(searching)));
    }
    report::times("memory add", adding, Target::None);
    report::times("memory search after it", after_adding, Target::None);
    report_ours("audit --limit 20", &["audit --limit 20"], Target::None);
}
