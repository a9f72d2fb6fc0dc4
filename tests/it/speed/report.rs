//! The table of figures.

use std::time::Duration;

/// What a set of times has to meet, in milliseconds.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    Median(f64),
    /// The 99th percentile.
    Tail(f64),
}

pub fn heading(title: &str) {
    println!("\n{title:<34}{:>8}{:>11}{:>9}  target", "samples", "median ms", "p99 ms");
}

pub fn verdict(figure: f64, target: f64, unit: &str) -> String {
    format!("{target} {unit} {}", if figure <= target { "met" } else { "MISSED" })
}

/// Prints a row, and gives its median.
pub fn times(name: &str, mut times: Vec<Duration>, target: Target) -> f64 {
    times.sort();
    let percentile = |share: usize| times[(times.len() * share).div_ceil(100) - 1].as_secs_f64() * 1e3;
    let median = percentile(50);
    let tail = percentile(99);
    let verdict = match target {
        Target::None => String::new(),
        Target::Median(limit) => verdict(median, limit, "ms"),
        Target::Tail(limit) => verdict(tail, limit, "ms"),
    };
    println!("{name:<34}{:>8}{median:>11.1}{tail:>9.1}  {verdict}", times.len());
    median
}
