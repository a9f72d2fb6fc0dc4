//! The release binary, measured from outside: `cargo bench --bench speed [-- large|tenfold|merges|calls|hooks|review]`.
//! It needs Linux.
//!
//! `MERIDIAN_BIN` names another binary to measure, so that two builds can be compared. With `BACKLOG_MD` set to that
//! tool's program, the large run times it too.
//!
//! This is not part of the tests. It lies beside them to share `support`.

mod speed;
// Public, since the benchmark uses only a part of it. The tests' build finds what nobody uses.
pub mod support;

use std::env;

use crate::speed::scales::{SCALES, measure};
use crate::speed::{calls, hooks, merges, review};

fn is_asked_for(name: &str) -> bool {
    env::args().any(|argument| argument == name)
}

fn main() {
    if is_asked_for("merges") {
        merges::measure();
        return;
    }
    if is_asked_for("calls") {
        calls::measure();
        return;
    }
    if is_asked_for("hooks") {
        hooks::measure();
        return;
    }
    if is_asked_for("review") {
        review::measure();
        return;
    }
    let wants_all = !SCALES.iter().any(|scale| is_asked_for(scale.name));
    for scale in &SCALES {
        if wants_all || is_asked_for(scale.name) {
            measure(scale);
        }
    }
}
