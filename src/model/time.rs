//! Times as people write them, and as we store and show them.

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, TimeZone, Utc};

use crate::model::text::count;

pub type Time = DateTime<Utc>;

// Unit tests read in UTC, so that their screens are the same on every machine.
#[cfg(test)]
const ZONE: Utc = Utc;
#[cfg(not(test))]
const ZONE: Local = Local;

pub fn now() -> Time {
    Local::now().to_utc()
}

pub fn stamp(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

pub fn local(time: Time) -> NaiveDateTime {
    time.with_timezone(&ZONE).naive_local()
}

pub fn short(time: Time) -> String {
    local(time).format("%Y-%m-%d %H:%M").to_string()
}

/// A time without a zone is local, so a bare date shows on the day that was written.
pub fn parse(text: &str) -> Option<Time> {
    let text = text.trim();
    if let Ok(time) = text.parse::<Time>() {
        return Some(time);
    }
    if let Ok(number) = text.parse::<i64>() {
        return match text.len() {
            10 => DateTime::from_timestamp(number, 0),
            13 => DateTime::from_timestamp_millis(number),
            _ => None,
        };
    }
    let text = text.to_uppercase().replace('/', "-").replacen(' ', "T", 1);
    if let Ok(time) = DateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M%#z") {
        return Some(time.to_utc());
    }
    let naive = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
        .iter()
        .find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok())
        .or_else(|| Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN)))?;
    // `01-02-03` would otherwise be read as a day in the year 1.
    if text.find('-') != Some(4) {
        return None;
    }
    Some(ZONE.from_local_datetime(&naive).earliest().map_or(naive.and_utc(), |time| time.to_utc()))
}

/// `30m`, `2h`, `7d` or `3w` before `now`, `today`, `yesterday`, or a date.
pub fn parse_moment(text: &str, now: Time) -> Option<Time> {
    let today = local(now).date();
    match text {
        "today" => return parse(&today.to_string()),
        "yesterday" => return parse(&today.pred_opt()?.to_string()),
        _ => {}
    }
    for (unit, seconds) in [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 604_800)] {
        if let Some(digits) = text.strip_suffix(unit)
            && let Ok(number) = digits.parse::<u32>()
        {
            return now.checked_sub_signed(TimeDelta::try_seconds(i64::from(number) * seconds)?);
        }
    }
    parse(text)
}

/// In its two largest units, such as `3 h 20 min`.
pub fn span(seconds: u64) -> String {
    let parts = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min")];
    let mut shown = Vec::new();
    for (number, unit) in parts.into_iter().skip_while(|(number, _)| *number == 0).take(2) {
        if number > 0 {
            shown.push(format!("{number} {unit}"));
        }
    }
    if shown.is_empty() { format!("{seconds} s") } else { shown.join(" ") }
}

pub fn ago(time: Time, now: Time) -> String {
    match (now - time).num_minutes() {
        ..1 => "just now".to_owned(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..1440 => format!("{} h ago", minutes / 60),
        minutes => format!("{} ago", count((minutes / 1440) as usize, "day")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_forms_people_write() {
        for text in [
            "2026-03-01T00:00:00Z",
            "2026-03-01T01:00:00.000+01:00",
            "2026-03-01t00:00:00z",
            "2026-03-01 00:00:00",
            "2026-03-01T00:00Z",
            "2026-03-01 00:00",
            " 2026-03-01 ",
            "2026/3/1",
            "1772323200",
            "1772323200000",
        ] {
            assert_eq!(parse(text).map(stamp).as_deref(), Some("2026-03-01T00:00:00Z"), "{text}");
        }
    }

    #[test]
    fn does_not_guess_at_ambiguous_dates() {
        assert_eq!([parse("01/02/2026"), parse("01-02-03"), parse("soon")], [None; 3]);
    }

    #[test]
    fn moments_count_back_from_now() {
        let now = parse("2026-03-12T16:00:00Z").unwrap();
        let moment = |text| parse_moment(text, now).map(stamp);
        assert_eq!(moment("2h").unwrap(), "2026-03-12T14:00:00Z");
        assert_eq!(moment("1w").unwrap(), "2026-03-05T16:00:00Z");
        assert_eq!(moment("yesterday").unwrap(), "2026-03-11T00:00:00Z");
        assert_eq!(moment("4000000000w"), None);
    }
}
