//! Dates in the order of ISO 8601. Any other order could mean two different days.

/// Counts the days from 1970-01-01, in years that begin in March so that a leap day comes last.
fn days(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
}

/// Gives the seconds since 1970 by the local clock, and the text of the time zone.
pub fn seconds(text: &str) -> Option<(f64, &str)> {
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let parts: Vec<i64> =
        date.split(['-', '/']).map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] = parts[..] else { return None };
    let (clock, zone) = time.split_at(time.find(['+', '-', 'Z']).unwrap_or(time.len()));
    let (mut seconds, mut units) =
        (days(year, month, day) as f64 * 86_400.0, [3600.0, 60.0, 1.0].into_iter());
    for part in clock.split_terminator(':') {
        seconds +=
            part.parse::<f64>().ok().filter(|it| (0.0..60.0).contains(it))? * units.next()?;
    }
    Some((seconds, zone))
}
