//! The figures and CSV files of a robustness study.

use super::{Dataset, Datum, Files, Number, Text, three_cells, three_columns};
use crate::compare::robustness::{Cell, Harm, Plan, Profile};
use crate::compare::study::Study;
use crate::compare::{Job, letter};
use crate::plot::{self, Canvas};

const CELL_COLUMNS: [&str; 4] = ["test", "probability", "factor_1", "factor_2"];

/// `whose` ends the test's name.
fn described(cell: Cell, whose: &str) -> [Datum; 4] {
    let (name, numbers) = match cell {
        Cell::Nominal => ("unperturbed".to_owned(), [None; 3]),
        Cell::Perturbed(family, chance) => (family.name(), [Some(chance), None, None]),
        Cell::Grid([first, second]) => ("grid".to_owned(), [None, Some(first), Some(second)]),
    };
    let [chance, first, second] = numbers.map(Number);
    [Text(name + whose), chance, first, second]
}

impl Study {
    pub(super) fn robustness_figures(&self, plan: &Plan, profiles: &[Profile]) -> Files {
        let (study, arms, mut files) = (&self.comparison, profiles.len(), Files::new());
        let (width, labels) = (f64::from(study.presentation.figure_width), study.labels());
        let with_grid: Vec<usize> = (0..arms).filter(|&arm| profiles[arm].grid.is_some()).collect();
        if !with_grid.is_empty() {
            let draw = |canvas| plot::grids(study, profiles, &with_grid, canvas);
            files.push((
                "grid.svg".to_owned(),
                Canvas::printed(width, |width| plot::grids_height(width, study, &with_grid), draw),
            ));
        }
        for family in (0..plan.families.len())
            .filter(|&family| profiles.iter().any(|it| it.families[family].is_some()))
        {
            let name = plan.families[family].name().replace(' ', "-");
            let scan = |canvas| plot::scan(study, profiles, family, canvas);
            files.push((
                format!("scan-{name}.svg"),
                Canvas::printed(width, |width| plot::curves_height(width, &labels), scan),
            ));
            let matrix = |canvas| plot::matrix(study, profiles, family, canvas);
            files.push((
                format!("matrix-{name}.svg"),
                Canvas::printed(width, |width| plot::matrix_height(width, &labels), matrix),
            ));
        }
        let strips = plot::damage_labels(study, profiles);
        if !strips.is_empty() {
            let draw = |canvas| plot::damage(study, profiles, canvas);
            let figure = Canvas::printed(width, |width| plot::scores_height(width, &strips), draw);
            files.push(("damage.svg".to_owned(), figure));
        }
        if profiles.iter().any(|profile| profile.effort.is_some()) {
            let draw = |canvas| plot::efforts(study, profiles, canvas);
            files.push((
                "effort.svg".to_owned(),
                Canvas::printed(width, |width| plot::scores_height(width, &labels), draw),
            ));
        }
        files
    }

    pub(super) fn robustness_tables(
        &self,
        plan: &Plan,
        profiles: &[Profile],
    ) -> Vec<(&'static str, Dataset)> {
        let (mut by_agent, mut by_cell, mut by_test) = (Vec::new(), Vec::new(), Vec::new());
        for (arm, (label, profile)) in
            self.comparison.labels().into_iter().zip(profiles).enumerate()
        {
            let line = |rest: &[&[Datum]]| {
                [&[letter(arm), label.clone()].map(Text), &rest.concat()[..]].concat()
            };
            let applicable = || {
                plan.cells()
                    .into_iter()
                    .zip(&profile.cells)
                    .enumerate()
                    .filter(|it| it.1.1.is_some())
            };
            for (seed, agent) in self.agents(arm) {
                // An agent from a file has a seed of its own.
                let seed = self.result(Job { arm, seed }).and_then(|it| it.seed().parse().ok());
                let own = applicable()
                    .map(|(index, (cell, _))| (described(cell, ""), agent.scores[index]));
                let base = applicable().filter_map(|(index, (cell, _))| {
                    Some((described(cell, ", base's return"), *agent.base_scores.get(index)?))
                });
                let named = |name: String| [Text(name), Number(None), Number(None), Number(None)];
                let effort = agent.effort.map(|it| (named("control effort".to_owned()), Some(it)));
                let damaged = profile.harms.iter().zip(&agent.recoveries).flat_map(|(harm, it)| {
                    let of = |who: &str, score| (named(format!("{}, {who}", harm.name)), score);
                    let gait = it.gait.as_ref().map(|_| of("best gait", it.recovered));
                    [of("champion", it.champion)].into_iter().chain(gait)
                });
                by_agent.extend(
                    own.chain(base)
                        .chain(effort)
                        .chain(damaged)
                        .map(|(cell, value)| line(&[&[Number(seed)], &cell, &[Number(value)]])),
                );
            }
            let summed = |(_, (cell, found)): (usize, (Cell, &Option<[f64; 2]>))| {
                line(&[&described(cell, ""), &[0, 1].map(|part| Number(found.map(|it| it[part])))])
            };
            by_cell.extend(applicable().map(summed));
            let families = plan
                .families
                .iter()
                .map(|family| family.name())
                .zip(profile.families.iter().copied());
            let others = [
                ("unperturbed", profile.nominal),
                ("grid", profile.grid),
                ("control effort", profile.effort),
            ];
            let damaged = profile.harms.iter().flat_map(|Harm { name, champion, gait, .. }| {
                [(format!("{name}, champion"), *champion), (format!("{name}, best gait"), *gait)]
            });
            let others = others.map(|(name, estimate)| (name.to_owned(), estimate));
            let tests = families.chain(others).chain(damaged);
            by_test.extend(
                tests.map(|(name, estimate)| line(&[&[Text(name)], &three_cells(estimate)])),
            );
        }
        let dataset = |header: &[&[&str]], rows| {
            let header = ["arm", "label"].into_iter().chain(header.concat());
            Dataset { columns: header.map(str::to_owned).collect(), rows }
        };
        let means = three_columns("mean");
        vec![
            ("agents", dataset(&[&["seed"], &CELL_COLUMNS, &["mean"]], by_agent)),
            ("cells", dataset(&[&CELL_COLUMNS, &["mean", "std"]], by_cell)),
            ("summary", dataset(&[&["test"], &means.each_ref().map(String::as_str)], by_test)),
        ]
    }
}
