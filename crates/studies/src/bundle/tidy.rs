//! A comparison as one tidy table: a row for each run and checkpoint.

use super::{Dataset, Datum, Number, Text, names};
use crate::compare::study::Study;
use crate::compare::table::Row;
use evotab_core::settings::Value;
use xxhash_rust::xxh64::xxh64;

const FIRST: &str =
    "arm,label,round,seed,checkpoint,iteration,steps,episodes,score,run_fingerprint";
/// A longer value, such as a model, would make up most of the file, and stands as its hash.
const LONGEST_VALUE: usize = 100;

impl Study {
    pub(super) fn checkpoints(&self, rows: &[Row]) -> Dataset {
        let (labels, differences) = (self.comparison.labels(), self.comparison.differences());
        let (quantities, mut lines) = (self.quantities(), Vec::new());
        for row in rows {
            let values = &self.comparison.arms[row.arm].spec.values;
            let settings =
                differences.iter().map(|it| match (&it.values[row.arm], values.get(&it.key)) {
                    (None, _) => Number(None),
                    (_, Some(&Value::Whole(whole))) => Number(Some(whole.into())),
                    (_, Some(&Value::Real(real))) => Number(Some(real)),
                    (Some(long), _) if long.len() > LONGEST_VALUE => {
                        Text(format!("hash-{:016x}", xxh64(long.as_bytes(), 0)))
                    }
                    (Some(word), _) => Text(word.clone()),
                });
            let settings: Vec<Datum> = settings.collect();
            for (seed, run) in self.runs_of(row.arm, self.comparison.seeds_of(row.fresh)) {
                for (index, at) in run.checkpoints.iter().enumerate() {
                    let mut line = names(row, &labels).to_vec();
                    let counts =
                        [seed.into(), index as u64 + 1, at.iteration.into(), at.steps, at.episodes];
                    line.extend(counts.map(|count| Number(Some(count as f64))));
                    line.extend([Number(at.score), Text(run.run_fingerprint().to_owned())]);
                    line.extend_from_slice(&settings);
                    line.extend(quantities.iter().map(|it| Number(run.quantities.at(index, it))));
                    lines.push(line);
                }
            }
        }
        let mut header: Vec<String> = FIRST.split(',').map(str::to_owned).collect();
        let settings = differences.iter().map(|it| (&it.key, "_setting"));
        for (name, ending) in settings.chain(quantities.iter().map(|name| (name, "_now"))) {
            header.push(format!("{name}{}", if header.contains(name) { ending } else { "" }));
        }
        Dataset { columns: header, rows: lines }
    }
}
