//! Rows by day, newest first: memories and audit lines.

use std::cmp::Reverse;

use chrono::{Datelike, NaiveDate};

use crate::model::activity::audit::AuditEntry;
use crate::model::memory::Memories;
use crate::model::time;
use crate::model::time::Time;
use crate::project::Found;
use crate::tui::views::Row;

fn day_label(day: Option<NaiveDate>, today: NaiveDate) -> String {
    match day {
        None => "NO DATE".to_owned(),
        Some(day) if day == today => "TODAY".to_owned(),
        Some(day) if day.succ_opt() == Some(today) => "YESTERDAY".to_owned(),
        Some(day) if day.year() == today.year() => day.format("%a %-d %b").to_string().to_uppercase(),
        Some(day) => day.format("%a %-d %b %Y").to_string().to_uppercase(),
    }
}

fn by_day(items: impl Iterator<Item = (Option<NaiveDate>, Row)>, now: Time) -> Vec<Row> {
    let dated: Vec<(Option<NaiveDate>, Row)> = items.collect();
    let mut rows = Vec::with_capacity(dated.len());
    for day in dated.chunk_by(|left, right| left.0 == right.0) {
        rows.push(Row::Heading { label: day_label(day[0].0, time::local(now).date()), count: day.len() });
        rows.extend(day.iter().map(|(_, row)| row.clone()));
    }
    rows
}

/// Search results stand in rank order instead, each with an excerpt.
pub fn memory_rows(memories: &Memories, found: &Found, now: Time) -> Vec<Row> {
    let row = |position: usize| Row::Item { position, key: memories.identities[position] };
    if found.is_ranked {
        return found.positions.iter().flat_map(|&position| [row(position), Row::Excerpt(position)]).collect();
    }
    let mut positions = found.positions.clone();
    positions.sort_by_cached_key(|&position| Reverse((memories.all[position].time, position)));
    by_day(positions.into_iter().map(|position| (memories.all[position].day, row(position))), now)
}

pub fn audit_rows(entries: &[AuditEntry], found: &Found, now: Time) -> Vec<Row> {
    let row = |&position: &usize| {
        let entry = &entries[position];
        (entry.time.map(|time| time::local(time).date()), Row::Item { position, key: entry.offset })
    };
    by_day(found.positions.iter().map(row), now)
}
