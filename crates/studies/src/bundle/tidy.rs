//! A comparison as one tidy table: a row for each run and checkpoint.

use super::{names, number};
use crate::compare::study::Study;
use crate::compare::table::Row;
use evotab_text::words::Table;
use xxhash_rust::xxh64::xxh64;

const FIRST: &str =
    "arm,label,round,seed,checkpoint,iteration,steps,episodes,score,run_fingerprint";
/// A longer value, such as a model, would make up most of the file, and stands as its hash.
const LONGEST_VALUE: usize = 100;

impl Study {
    pub(super) fn checkpoints(&self, rows: &[Row]) -> Table {
        let (labels, differences) = (self.comparison.labels(), self.comparison.differences());
        let (quantities, mut lines) = (self.quantities(), Vec::new());
        for row in rows {
            let settings = differences.iter().map(|it| match it.values[row.arm].as_deref() {
                Some(long) if long.len() > LONGEST_VALUE => {
                    format!("hash-{:016x}", xxh64(long.as_bytes(), 0))
                }
                value => value.unwrap_or_default().to_owned(),
            });
            let settings: Vec<String> = settings.collect();
            for (seed, run) in self.runs_of(row.arm, self.comparison.seeds_of(row.fresh)) {
                for (index, at) in run.checkpoints.iter().enumerate() {
                    let mut line = names(row, &labels).to_vec();
                    let counts =
                        [seed.into(), index as u64 + 1, at.iteration.into(), at.steps, at.episodes];
                    line.extend(counts.map(|count| count.to_string()));
                    line.extend([number(at.score), run.run_fingerprint().to_owned()]);
                    line.extend_from_slice(&settings);
                    line.extend(quantities.iter().map(|it| number(run.quantities.at(index, it))));
                    lines.push(line);
                }
            }
        }
        let mut header: Vec<String> = FIRST.split(',').map(str::to_owned).collect();
        let settings = differences.iter().map(|it| (&it.key, "_setting"));
        for (name, ending) in settings.chain(quantities.iter().map(|name| (name, "_now"))) {
            header.push(format!("{name}{}", if header.contains(name) { ending } else { "" }));
        }
        Table::new(header, lines.into_iter())
    }
}
