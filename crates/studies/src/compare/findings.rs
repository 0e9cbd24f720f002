//! What a study of either kind has found so far, for the page, the terminal and the report.

use super::Arm;
use super::robustness::Profile;
use super::study::Study;
use super::table::Row;
use super::verdict::Verdict;
use evotab_text::words::Table;
use serde::Serialize;
use serde_json::{Value, json};

/// A comparison has `rows`, and a robustness study has `profiles`.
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
    /// The caution that says why the paper's claims get no verdict.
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
        let mut found = Findings { cautions: foremost.collect(), shortfall, ..Findings::default() };
        if let Some(plan) = comparison.plan() {
            let profiles = self.profiles(&plan);
            found.tables.push(comparison.robustness_table(&plan, &profiles));
            found.damage = comparison.damage_table(&profiles);
            found.cautions.extend(comparison.robustness_cautions(&plan, &profiles));
            found.conclusion = is_done.then(|| comparison.robustness_conclusion(&plan, &profiles));
            found.profiles = profiles;
        } else {
            let rows = self.table();
            found.tables.push(comparison.results_table(&rows));
            found.tables.extend(comparison.beats_table(&rows));
            found.cautions.extend(comparison.cautions(&rows));
            found.conclusion = is_done.then(|| self.conclusion(&rows));
            found.quantities = self.quantities();
            found.rows = rows;
        }
        found.verdicts = self.verdicts(&found.profiles);
        found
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
            let matrix = |family| self.comparison.matrix(&plan, &findings.profiles, family);
            tables.extend(plan.tested_families(&findings.profiles).into_iter().map(matrix));
        }
        tables
    }
}
