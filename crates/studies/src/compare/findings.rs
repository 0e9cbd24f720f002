//! What a study of either kind has found so far, for the page, the terminal and the report.

use super::Arm;
use super::robustness::Profile;
use super::study::Study;
use super::table::Row;
use super::verdict::Verdict;
use evotab_text::words::Table;
use serde::Serialize;
use serde_json::{Value, json};

/// One of the two lists is empty.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Findings {
    pub rows: Vec<Row>,
    pub profiles: Vec<Profile>,
    /// What its methods measure besides the score.
    pub quantities: Vec<String>,
    pub tables: Vec<Table>,
    /// In a study that damages a robot.
    pub damage: Option<Table>,
    pub cautions: Vec<String>,
    /// The one of those that says why the paper's claims get no verdict.
    pub shortfall: Option<String>,
    /// None until every run is done.
    pub conclusion: Option<String>,
    /// On the paper's claims, once a ready study is done.
    pub verdicts: Vec<Verdict>,
}

impl Study {
    pub fn findings(&self) -> Findings {
        let (comparison, is_done) = (&self.comparison, self.missing().is_empty());
        let shortfall = self.claims_caution();
        let foremost = shortfall.clone().into_iter().chain(comparison.provenance(self.version()));
        let Some(plan) = comparison.plan() else {
            let rows = self.table();
            return Findings {
                tables: [comparison.results_table(&rows)]
                    .into_iter()
                    .chain(comparison.beats_table(&rows))
                    .collect(),
                cautions: foremost.chain(comparison.cautions(&rows)).collect(),
                shortfall,
                conclusion: is_done.then(|| self.conclusion(&rows)),
                rows,
                quantities: self.quantities(),
                verdicts: self.verdicts(&[]),
                ..Findings::default()
            };
        };
        let profiles = self.profiles(&plan);
        Findings {
            tables: vec![comparison.robustness_table(&plan, &profiles)],
            cautions: foremost.chain(comparison.robustness_cautions(&plan, &profiles)).collect(),
            shortfall,
            conclusion: is_done.then(|| comparison.robustness_conclusion(&plan, &profiles)),
            damage: comparison.damage_table(&profiles),
            verdicts: self.verdicts(&profiles),
            profiles,
            ..Findings::default()
        }
    }

    /// What `--json` prints for each arm.
    pub fn arm_records(&self, findings: &Findings, link: Option<&str>) -> Vec<Value> {
        let (comparison, fingerprint) =
            (&self.comparison, self.fingerprint().map(|it| it.to_string()));
        let line = |(index, (arm, label)): (usize, (&Arm, String))| {
            let mut line = match comparison.plan() {
                Some(plan) => {
                    let mut line = json!(findings.profiles[index]);
                    line["tests"] = plan.families.iter().map(|family| family.name()).collect();
                    line["probabilities"] = json!(plan.probabilities);
                    line
                }
                None => {
                    let mut line = json!(findings.rows[index]);
                    line["rescored"] =
                        json!(findings.rows.iter().find(|row| row.fresh && row.arm == index));
                    line
                }
            };
            (line["label"], line["spec"]) = (json!(label), json!(arm.shared().typed()));
            line["task"] = json!(arm.spec.task_name());
            (line["threshold"], line["fingerprint"]) = (json!(arm.threshold()), json!(fingerprint));
            (line["link"], line["verdicts"]) = (json!(link), json!(findings.verdicts));
            line
        };
        comparison.arms.iter().zip(comparison.labels()).enumerate().map(line).collect()
    }

    /// The tables, and after them what the page shows one at a time.
    pub fn all_tables(&self, findings: &Findings) -> Vec<Table> {
        let mut tables = findings.tables.clone();
        tables.extend(findings.damage.clone());
        if let Some(plan) = self.comparison.plan() {
            let applies =
                |family: &usize| findings.profiles.iter().any(|it| it.families[*family].is_some());
            let matrix = |family| self.comparison.matrix(&plan, &findings.profiles, family);
            tables.extend((0..plan.families.len()).filter(applies).map(matrix));
        }
        tables
    }
}
