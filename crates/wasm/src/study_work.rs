//! A study as the worker holds it.

use super::study::read;
use super::{Answer, clock, to_js};
use evotab_core::run::staged::StagedEpisodes;
use evotab_session::study::{Outcome, advance, open};
use evotab_session::verification::Verification;
use evotab_studies::compare::findings::Findings;
use evotab_studies::compare::result::RunResult;
use evotab_studies::compare::study::Study;
use evotab_studies::compare::{Comparison, Job};
use evotab_studies::plot;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize, tsify::Tsify)]
struct StudyReport {
    finished: usize,
    share: f64,
    steps: f64,
    seconds: f64,
    fingerprint: Option<String>,
    link: Option<String>,
    #[serde(flatten)]
    verification: Verification,
    /// The returns at the two ends of the heat scale.
    scale: [f64; 2],
    #[serde(flatten)]
    findings: Findings,
}

#[derive(Serialize, tsify::Tsify)]
struct Detail<'a> {
    link: &'a str,
    staged: Option<StagedEpisodes>,
    /// One of those episodes that falls short of the threshold.
    failure: Option<u32>,
}

/// A finished part of a study, as the page keeps it.
#[derive(Serialize, tsify::Tsify)]
pub(super) struct Piece {
    series: String,
    name: String,
    text: String,
}

impl Piece {
    pub(super) fn new(study: &Comparison, job: Job, result: &RunResult) -> Self {
        Self { series: study.series(job.arm), name: job.seed.to_string(), text: result.to_json() }
    }
}

#[wasm_bindgen]
pub struct StudyWork {
    study: Study,
    /// With the number of finished runs that it is for.
    findings: Option<(usize, Findings)>,
}

#[wasm_bindgen]
impl StudyWork {
    #[wasm_bindgen(constructor)]
    pub fn new(spec: &str, threads: usize) -> Answer<StudyWork> {
        Ok(Self { study: Study::new(open(spec)?, threads, clock::now), findings: None })
    }

    /// Takes other labels or thresholds. The identity must be the same.
    pub fn relabel(&mut self, spec: &str) -> Answer<()> {
        (self.study.comparison, self.findings) = (read(spec)?, None);
        Ok(())
    }

    /// A piece that does not belong is passed over, and so trained again.
    pub fn accept(&mut self, text: &str) {
        _ = RunResult::from_json(text.as_bytes()).and_then(|result| self.study.accept(result));
    }

    #[wasm_bindgen(getter)]
    pub fn done(&self) -> bool {
        self.study.missing().is_empty()
    }

    /// Works for a moment, and gives the pieces that it finished.
    #[wasm_bindgen(unchecked_return_type = "Piece[]")]
    pub fn advance(&mut self) -> Answer {
        let study = &mut self.study;
        let missing = study.missing();
        let finished = advance(study, &missing)?;
        let piece = |&job: &Job| Some(Piece::new(&study.comparison, job, study.result(job)?));
        to_js(&finished.iter().filter_map(piece).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = putAside)]
    pub fn put_aside(&mut self) {
        self.study.put_aside();
    }

    fn findings(&mut self) -> Findings {
        let finished = self.study.finished();
        self.findings.take_if(|found| found.0 != finished);
        self.findings.get_or_insert_with(|| (finished, self.study.findings())).1.clone()
    }

    #[wasm_bindgen(unchecked_return_type = "StudyReport")]
    pub fn report(&mut self) -> Answer {
        let (findings, study) = (self.findings(), &self.study);
        let steps =
            study.jobs().into_iter().filter_map(|job| Some(study.result(job)?.last().steps));
        let scale = plot::heat_scale(&study.comparison, &findings.profiles);
        to_js(&StudyReport {
            finished: study.finished(),
            share: study.share_done(),
            steps: steps.sum::<u64>() as f64,
            seconds: study.seconds,
            fingerprint: study.fingerprint().map(|fingerprint| fingerprint.to_string()),
            link: study.link(),
            verification: Verification::of_study(study),
            scale: [scale.start, scale.end],
            findings,
        })
    }

    /// The link of the run with this name, such as `a-7`, and its agent in one of its cells.
    #[wasm_bindgen(unchecked_return_type = "Detail | null")]
    pub fn detail(&self, name: &str, cell: usize) -> Answer {
        let detail = |job| {
            let staged = self.study.staged(job, cell);
            let failure =
                staged.as_ref().and_then(|staged| self.study.failing_episode(job, staged));
            Some(Detail { link: &self.study.result(job)?.link, staged, failure })
        };
        to_js(&self.study.comparison.job(name).and_then(detail))
    }

    /// The agent with this name beside its best gait, after the injury with this index.
    #[wasm_bindgen(unchecked_return_type = "Contest | null")]
    pub fn contest(&self, name: &str, injury: usize) -> Answer {
        to_js(&self.study.comparison.job(name).and_then(|job| self.study.contest(job, injury)))
    }

    /// Each seed of an arm, with its mean return in a cell.
    #[wasm_bindgen(js_name = seedsIn, unchecked_return_type = "[number, number | null][]")]
    pub fn seeds_in(&self, arm: usize, cell: usize) -> Answer {
        to_js(&self.study.seeds_in(arm, cell))
    }

    /// Each arm's curve of one of the findings' quantities.
    #[wasm_bindgen(js_name = curvesOf, unchecked_return_type = "Point[][]")]
    pub fn curves_of(&self, quantity: &str) -> Answer {
        to_js(&self.study.curves_of(quantity))
    }

    #[wasm_bindgen(getter)]
    pub fn share(&self) -> f64 {
        self.study.share_done()
    }

    #[wasm_bindgen(unchecked_return_type = "import('../../api/types.js').Comparison")]
    pub fn outcome(&mut self) -> Answer {
        let findings = self.findings();
        to_js(&Outcome::of(&self.study, &findings))
    }

    /// Each file's name and text. The main figure comes first.
    #[wasm_bindgen(unchecked_return_type = "[string, string][]")]
    pub fn export(&mut self, link: &str) -> Answer {
        let findings = self.findings();
        to_js(&self.study.bundle(&findings, Some(link)))
    }
}
