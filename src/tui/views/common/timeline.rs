//! Rows under a heading for each day.

use chrono::{Datelike, NaiveDate};

use crate::model::time;
use crate::model::time::Time;
use crate::tui::widgets::list::Row;

/// The rows come in the order in which they are to show.
pub fn rows_by_day(dated: &[(Option<NaiveDate>, Row)], now: Time) -> Vec<Row> {
    let today = time::local(now).date();
    let mut rows = Vec::with_capacity(dated.len());
    for group in dated.chunk_by(|(left, _), (right, _)| left == right) {
        let (day, _) = group[0];
        rows.push(Row::heading(day_label(day, today), group.len()));
        rows.extend(group.iter().map(|(_, row)| row.clone()));
    }
    rows
}

fn day_label(day: Option<NaiveDate>, today: NaiveDate) -> String {
    match day {
        None => "NO DATE".to_owned(),
        Some(day) if day == today => "TODAY".to_owned(),
        Some(day) if day.succ_opt() == Some(today) => "YESTERDAY".to_owned(),
        Some(day) if day.year() == today.year() => day.format("%a %-d %b").to_string().to_uppercase(),
        Some(day) => day.format("%a %-d %b %Y").to_string().to_uppercase(),
    }
}
