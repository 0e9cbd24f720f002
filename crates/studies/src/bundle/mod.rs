//! The files of a finished comparison: what a paper needs, and what lets a reader check it.

mod dataset;
mod robustness;
mod tidy;

use crate::compare::findings::Findings;
use crate::compare::letter;
use crate::compare::study::Study;
use crate::compare::table::{Point, Row};
use crate::plot::{self, Canvas};
pub use dataset::Dataset;
use dataset::Datum::{self, Number, Text};
use evotab_core::spec::is_local;
use evotab_math::inference::Estimate;
use evotab_text::words::{Table, plain_markdown, shell_word};

/// Not `references.bib`, which the folder of a thesis may well have.
pub const REFERENCES: &str = "evotab.bib";

/// Names and contents.
pub type Files = Vec<(String, String)>;

fn three_cells(estimate: Option<Estimate>) -> [Datum; 3] {
    let end = |side: usize| Some(estimate?.interval?[side]);
    [estimate.map(|estimate| estimate.value), end(0), end(1)].map(Number)
}

fn three_columns(name: &str) -> [String; 3] {
    ["", "_low", "_high"].map(|end| format!("{name}{end}"))
}

fn names(row: &Row, labels: &[String]) -> [Datum; 3] {
    let round = if row.fresh { "fresh" } else { "first" };
    [&letter(row.arm), &labels[row.arm], round].map(|name| Text(name.to_owned()))
}

/// The others are in the table, and the page plots any of them.
fn deserves_figure(quantity: &str) -> bool {
    let common = ["training_", "population_", "diverged", "member_", "best_member", "play_"];
    !common.iter().any(|start| quantity.starts_with(start))
}

impl Study {
    /// The main figure comes first. `link` is the whole link, if the study has a true one.
    pub fn bundle(&self, findings: &Findings, link: Option<&str>) -> Files {
        let figures = match self.comparison.plan() {
            Some(plan) => self.robustness_figures(&plan, &findings.profiles),
            None => self.figures(&findings.rows),
        };
        let datasets = self.datasets(findings).into_iter();
        let tables = datasets.map(|(name, data)| (format!("{name}.csv"), data.csv())).collect();
        let report = ("report.md".to_owned(), self.report(findings, &figures, link));
        let references = (REFERENCES.to_owned(), self.comparison.bibtex());
        [figures, tables, vec![report, references]].concat()
    }

    /// The tables that the bundle holds as CSV, each with its name.
    pub fn datasets(
        &self,
        Findings { rows, profiles, .. }: &Findings,
    ) -> Vec<(&'static str, Dataset)> {
        match self.comparison.plan() {
            Some(plan) => self.robustness_tables(&plan, profiles),
            None => vec![("checkpoints", self.checkpoints(rows)), ("summary", self.summary(rows))],
        }
    }

    fn figures(&self, rows: &[Row]) -> Files {
        let (comparison, width) =
            (&self.comparison, self.comparison.presentation.figure_width.into());
        let (shown, labels) = (comparison.shown_arms(rows), comparison.row_labels(rows));
        let labels = rows.iter().zip(labels).filter(|(row, _)| shown.contains(&row.arm));
        let labels: Vec<String> = labels.map(|(_, label)| label).collect();
        let curves = |quantity: Option<(&str, &[Vec<Point>])>| {
            let draw = |canvas| plot::median_curves(comparison, rows, quantity, canvas);
            Canvas::printed(width, |width| plot::curves_height(width, &labels), draw)
        };
        let draw = |canvas| plot::last_scores(comparison, rows, canvas);
        let scores = Canvas::printed(width, |width| plot::scores_height(width, &labels), draw);
        let mut files =
            vec![("figure.svg".to_owned(), curves(None)), ("scores.svg".to_owned(), scores)];
        if !comparison.sweep().is_empty() {
            let draw = |canvas| plot::sweep_chart(comparison, rows, canvas);
            let chart = Canvas::printed(width, |width| plot::curves_height(width, &[]), draw);
            files.push(("sweep.svg".to_owned(), chart));
        }
        for name in self.quantities().iter().filter(|name| deserves_figure(name)) {
            let figure = curves(Some((name, &self.curves_of(name))));
            files.push((format!("quantity-{}.svg", name.replace('_', "-")), figure));
        }
        files
    }

    fn summary(&self, rows: &[Row]) -> Dataset {
        let (labels, arms) = (self.comparison.labels(), 0..self.comparison.arms.len());
        let line = |row: &Row| {
            let counts =
                [row.seeds.len(), row.solved, row.diverged].map(|n| Number(Some(n as f64)));
            let beats = arms.clone().map(|arm| row.beats.get(arm).copied().flatten());
            let estimates = [row.success, row.median, row.iqm].into_iter().chain(beats);
            let estimates = estimates.chain(row.base.as_ref().map(|base| base.iqm));
            let first = names(row, &labels).into_iter().chain(counts);
            first
                .chain([Number(row.steps_to_solve)])
                .chain(estimates.flat_map(three_cells))
                .collect()
        };
        let estimates = ["success", "median", "iqm"].map(str::to_owned).into_iter();
        let estimates = estimates.chain(arms.clone().map(|arm| format!("beats_{}", letter(arm))));
        let estimates = estimates.chain(self.comparison.has_wrapper().then(|| "base_iqm".into()));
        let first = "arm,label,round,seeds,solved,diverged,steps_to_solve".split(',');
        let header =
            first.map(str::to_owned).chain(estimates.flat_map(|name| three_columns(&name)));
        Dataset { columns: header.collect(), rows: rows.iter().map(line).collect() }
    }

    fn report(&self, findings: &Findings, figures: &Files, link: Option<&str>) -> String {
        let comparison = &self.comparison;
        let untitled =
            if comparison.plan().is_some() { "Robustness" } else { "A comparison over seeds" };
        let title = comparison.presentation.title.as_deref().unwrap_or(untitled);
        let mut parts = vec![format!("# {}", plain_markdown(title))];
        parts.extend(
            comparison.verdicts_in_words(&findings.verdicts).iter().map(|it| plain_markdown(it)),
        );
        parts.extend(findings.conclusion.iter().flat_map(|it| it.lines()).map(plain_markdown));
        parts.extend(self.all_tables(findings).iter().map(Table::markdown));
        parts.extend(findings.cautions.iter().map(|caution| plain_markdown(caution)));
        for (name, _) in figures {
            let caption = comparison.caption(name.trim_end_matches(".svg"));
            parts.extend([format!("![{name}]({name})"), plain_markdown(&caption)]);
        }
        let Some(link) = link else { return joined(&parts) };
        parts.extend(["## Methods".to_owned(), plain_markdown(&comparison.methods())]);
        if let Some(table) = comparison.differences_table() {
            parts.extend(["These settings differ between the arms:".to_owned(), table.markdown()]);
        }
        parts.push(how_to_check(link));
        joined(&parts)
    }
}

fn joined(paragraphs: &[String]) -> String {
    paragraphs.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// The last section of a report.
fn how_to_check(link: &str) -> String {
    let caveat = if is_local(link) {
        "\n\nThat address works only on the computer that made this report. Elsewhere, paste the \
         link into \"Open a link\" on any copy of evotab."
    } else {
        ""
    };
    format!(
        "## Check it\n\nRelease: evotab {}. The link holds every setting, and ends with the \
         fingerprint. Opening it does all the work again and compares.\n\n    {link}{caveat}\n\n\
         This command checks it too.\n\n    evotab verify {}",
        env!("CARGO_PKG_VERSION"),
        shell_word(link)
    )
}
