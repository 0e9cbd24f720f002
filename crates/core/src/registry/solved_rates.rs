//! How often each preset solved its task when `npm run bench -- presets` last measured it.

/// A row for each pair: environment, method, seeds solved, seeds tried, median return.
const MEASURED: &str = include_str!("solved_rates.csv");

/// The seeds solved and the seeds tried.
pub fn solved_rate(env: &str, method: &str) -> Option<(u32, u32)> {
    let row = MEASURED.lines().find_map(|row| row.strip_prefix(&format!("{env},{method},")))?;
    let mut counts = row.split(',').map(str::parse);
    Some((counts.next()?.ok()?, counts.next()?.ok()?))
}
