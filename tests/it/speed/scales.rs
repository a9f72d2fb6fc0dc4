//! The sizes of project that are measured, their targets, and the order of the measurements.

use std::path::PathBuf;
use std::process::Command;
use std::{env, thread};

use crate::speed::commands;
use crate::speed::dashboard::{self, Targets};
use crate::speed::generate::{self, STAMP_AGE, Size};
use crate::speed::report::{self, Target};
use crate::speed::{prompts, taskwarrior};
use crate::support::files::copy_folder;
use crate::support::sandbox::Sandbox;

pub struct Scale {
    pub name: &'static str,
    size: Size,
    targets: Targets,
    /// The plugin's target, in milliseconds.
    tool_call: f64,
    prompt: Target,
}

pub const SCALES: [Scale; 2] = [
    Scale {
        name: "large",
        size: Size { tasks: 1_000, memories: 1_000, audit_lines: 100_000 },
        targets: Targets { first_frame: 40.0, key: 8.0, outside_change: 100.0, change: 35.0, memory: 40.0 },
        tool_call: 2.0,
        prompt: Target::Median(10.0),
    },
    Scale {
        name: "tenfold",
        size: Size { tasks: 10_000, memories: 10_000, audit_lines: 1_000_000 },
        targets: Targets { first_frame: 100.0, key: 16.0, outside_change: 400.0, change: 400.0, memory: 200.0 },
        tool_call: 5.0,
        prompt: Target::None,
    },
];

pub fn measure(scale: &Scale) {
    let project = generate::project(scale.size);
    let Size { tasks, memories, audit_lines } = scale.size;
    report::heading(&format!("{tasks} tasks, {memories} memories, {audit_lines} lines"));
    thread::sleep(STAMP_AGE);

    dashboard::measure_starts(&project, &scale.targets);
    let peer = if scale.name == "large" { env::var_os("BACKLOG_MD").map(PathBuf::from) } else { None };
    let (change, search) = match taskwarrior::one_change(&project) {
        Some(native) if scale.name == "tenfold" => (Target::Median(native.round()), Target::Median(native.round())),
        _ => (Target::Median(scale.targets.change), Target::None),
    };
    commands::measure(&project, change, search, peer.as_deref());
    prompts::measure(&project, scale.prompt);
    // It stays open while the plugin is measured, as it would beside an agent.
    let _dashboard = dashboard::measure_use(&project, scale.size, &scale.targets);
    measure_plugin(&project, scale.tool_call);

    if let Some(folder) = env::var_os("KEEP_PROJECT_IN") {
        copy_folder(&project.root, &PathBuf::from(folder).join(scale.name));
    }
}

fn measure_plugin(project: &Sandbox, target: f64) {
    let mut npm = Command::new("npm");
    npm.args(["run", "--silent", "bench", "--"]).arg(&project.root).arg(target.to_string());
    npm.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin"));
    npm.env("MERIDIAN_BIN", &project.binary);
    if !npm.status().is_ok_and(|status| status.success()) {
        println!("the plugin was not measured; run `npm ci` in plugin/");
    }
}
