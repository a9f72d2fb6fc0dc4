//! When a note was written. Whether it has gone stale is judged from then, not from the day of its import.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;

use crate::model::time;
use crate::model::time::Time;
use crate::store::git::file_dates;
use crate::store::git::file_dates::FileHistory;

/// Where a note was read.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub file: PathBuf,
    /// Counted from 0. Empty for the whole file.
    pub lines: Vec<Range<usize>>,
}

impl Place {
    pub fn whole(file: &Path) -> Self {
        Self { file: file.to_owned(), lines: Vec::new() }
    }
}

/// Also with the month's name, or with a remark after it.
pub(super) fn parse(written: &str) -> Option<Time> {
    static ORDINAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\d)(?:st|nd|rd|th)\b|[,.]").expect("it is valid"));
    if let Some(time) = time::parse(written) {
        return Some(time);
    }
    let plain = ORDINAL.replace_all(written, "$1 ").split_whitespace().collect::<Vec<_>>().join(" ").replace('-', " ");
    let formats = ["%Y %m %d", "%d %B %Y", "%B %d %Y"];
    let (day, _) = formats.iter().find_map(|format| NaiveDate::parse_and_remainder(&plain, format).ok())?;
    // A short year, as in `01.02.03`, could be any of the three numbers.
    if day < NaiveDate::from_ymd_opt(1970, 1, 1)? {
        return None;
    }
    time::parse(&day.to_string())
}

/// For notes that give no date: their last commit, or where there is none, when their file was saved.
pub(super) struct FileDates<'a> {
    folder: &'a Path,
    histories: HashMap<PathBuf, FileHistory>,
    lines: HashMap<PathBuf, Vec<Option<Time>>>,
}

impl<'a> FileDates<'a> {
    /// For the files at `places`, which all lie below `folder`.
    pub fn read(folder: &'a Path, places: &[&Place]) -> Self {
        // A `MEMORY.md` may lie in the root of a project, whose whole history is long.
        let histories = match places {
            [] => HashMap::new(),
            [first, rest @ ..] if rest.iter().all(|place| place.file == first.file) => {
                file_dates::histories(folder, &first.file.to_string_lossy())
            }
            _ => file_dates::histories(folder, "."),
        };
        Self { folder, histories, lines: HashMap::new() }
    }

    pub fn of(&mut self, place: &Place) -> Option<Time> {
        let saved = || Some(Time::from(place.file.metadata().ok()?.modified().ok()?).min(time::now()));
        let Some(history) = self.histories.get(&place.file) else { return saved() };
        if history.has_versions && !place.lines.is_empty() {
            let dates = self
                .lines
                .entry(place.file.clone())
                .or_insert_with(|| file_dates::line_dates(self.folder, &place.file));
            let committed = place.lines.iter().flat_map(Range::clone).filter_map(|line| *dates.get(line)?);
            if let Some(latest) = committed.max() {
                return Some(latest);
            }
        }
        if history.is_modified { saved() } else { Some(history.last_commit) }
    }
}
