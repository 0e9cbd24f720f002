//! The files of a finished comparison: what a paper needs, and what lets a reader check it.

mod tables;

use crate::compare::findings::Findings;
use crate::compare::study::Study;
use crate::plot;
use evotab_core::spec::is_local;
use evotab_text::words::{Table, plain_markdown, shell_word};
pub use tables::Dataset;

/// Not `references.bib`, which the folder of a thesis may well have.
pub const REFERENCES: &str = "evotab.bib";

/// Names and contents.
pub type Files = Vec<(String, String)>;

impl Study {
    /// The main figure comes first. `link` is the whole link, if the study has a true one.
    pub fn bundle(&self, findings: &Findings, link: Option<&str>) -> Files {
        let figures = plot::figures(self, findings);
        let datasets = self.datasets(findings).into_iter();
        let tables = datasets.map(|(name, data)| (format!("{name}.csv"), data.csv())).collect();
        let report = ("report.md".to_owned(), self.report(findings, &figures, link));
        let references = (REFERENCES.to_owned(), self.comparison.bibtex());
        [figures, tables, vec![report, references]].concat()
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
