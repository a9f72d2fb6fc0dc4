//! The table of figures.

use std::time::Duration;

pub fn heading(title: &str) {
    println!("\n{title:<34}{:>8}{:>11}{:>9}  target", "samples", "median ms", "p99 ms");
}

pub fn verdict(figure: f64, target: f64, unit: &str) -> String {
    format!("{target} {unit} {}", if figure <= target { "met" } else { "MISSED" })
}

/// A target in milliseconds, and the percentile that has to meet it.
pub type Target = Option<(f64, usize)>;

/// Gives the median.
pub fn times(name: &str, mut times: Vec<Duration>, target: Target) -> f64 {
    times.sort();
    let percentile = |share: usize| times[(times.len() * share).div_ceil(100) - 1].as_secs_f64() * 1e3;
    let verdict = target.map(|(target, share)| verdict(percentile(share), target, "ms")).unwrap_or_default();
    println!("{name:<34}{:>8}{:>11.1}{:>9.1}  {verdict}", times.len(), percentile(50), percentile(99));
    percentile(50)
}
