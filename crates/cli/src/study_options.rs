//! What `compare` and `robustness` are told, and the study that it makes.

use super::options::RunOptions;
use super::reporting::{CliResult, note, refuse, warn_if_edited};
use super::study_folder;
use clap::Args;
use evotab_core::settings::pairs::Pairs;
use evotab_core::spec::LinkKind;
use evotab_session::{run, study};
use evotab_studies::compare::{Comparison, letter};
use std::path::{Path, PathBuf};

/// Keys of a link, each with the value that an option gave it.
pub(super) type Changes<'a> = Vec<(&'static str, &'a Option<String>)>;

#[derive(Args)]
pub(super) struct StudyOptions {
    /// Runs for each arm [default: 20, and 5 for robustness]
    #[arg(long, value_name = "N")]
    seeds: Option<String>,
    /// The seeds count up from here [default: 1]
    #[arg(long, value_name = "S")]
    first_seed: Option<String>,
    /// Each run's budget, in training steps [default: the most that the first spec takes]
    #[arg(long, value_name = "B")]
    steps: Option<String>,
    /// Each run's budget, in training episodes
    #[arg(long, value_name = "B", conflicts_with = "steps")]
    episodes: Option<String>,
    /// The score that counts as success [default: the task's target]
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    threshold: Option<String>,
    /// Make an arm of each value, or given twice, of each pair; a comparison scores the winner
    /// again on fresh seeds
    #[arg(long, value_name = "KEY=V,V,…")]
    sweep: Vec<String>,
    /// An arm's name in tables and figures; give it once for each arm, in order
    #[arg(long, value_name = "TEXT")]
    label: Vec<String>,
    /// The report's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The name of the horizontal axis of the curves
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    /// The name of the score's axis
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    /// The figures' width in millimetres [default: 85]
    #[arg(long, value_name = "MM")]
    width: Option<String>,
    /// Keep each run here, skip those that it holds, and write the figures, tables and report
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Use a folder that holds another study
    #[arg(long, requires = "out")]
    pub force: bool,
    /// Train nothing, and print a command for each run that the folder lacks
    #[arg(long, conflicts_with_all = ["merge", "only", "json"])]
    pub jobs: bool,
    /// Train nothing, and gather the runs in the folder and in these
    #[arg(long, value_name = "DIR", num_args = 0.., conflicts_with = "only")]
    pub merge: Option<Vec<PathBuf>>,
    /// Train just this run, such as a-7 for seed 7 of the first arm
    #[arg(long, value_name = "RUN", requires = "out", conflicts_with = "json")]
    pub only: Option<String>,
    #[command(flatten)]
    pub run: RunOptions,
}

/// Whether an argument names a file or a folder, and is no spec.
pub(super) fn is_path(text: &str) -> bool {
    Path::new(text).exists() || !text.contains(['=', '%']) && text.contains(['/', '.'])
}

/// The study's folder, if that was given in place of specs.
pub(super) fn given_folder(arguments: &[String]) -> Option<&Path> {
    let [only] = arguments else { return None };
    Some(Path::new(only)).filter(|path| study_folder::is_one(path))
}

impl StudyOptions {
    /// `settings` are for a study that is made of specs.
    pub(super) fn arms(
        &self,
        kind: LinkKind,
        arguments: &[String],
        settings: &str,
    ) -> CliResult<Comparison> {
        let whole = match arguments {
            [only] if is_path(only) => Some(study_folder::read_settings(Path::new(only))?),
            [only] if LinkKind::of(only).is_study() || study::is_name(only) => {
                Some(study::open(only)?)
            }
            _ => None,
        };
        if let Some(whole) = whole {
            return if whole.kind == kind { Ok(whole) } else { Err(whole.kind.misplaced().into()) };
        }
        let specs = arguments.iter().map(|spec| run::open(spec)).collect::<Result<_, _>>()?;
        let given = |key, specs: &[String]| {
            specs.iter().any(|spec| Pairs::read(spec).is_ok_and(|pairs| pairs.get(key).is_some()))
        };
        if given("seed", arguments) {
            note("note: The specs' seeds are not used: --seeds and --first-seed choose them.");
        }
        let has_budget = self.steps.is_some() || self.episodes.is_some();
        if given("iterations", &arguments[usize::from(!has_budget)..]) {
            note("note: The specs' iterations are not used: all arms get the same budget.");
        }
        Ok(Comparison::of_specs(kind, specs, settings)?)
    }

    /// Whether any option asks for other runs, or for other work, than testing given agents.
    pub(super) fn shapes_training(&self) -> bool {
        let options = [&self.seeds, &self.first_seed, &self.steps, &self.episodes, &self.only];
        options.iter().any(|option| option.is_some())
            || !self.sweep.is_empty()
            || self.jobs
            || self.merge.is_some()
    }

    /// The study with these options, and with a command's `own`.
    pub(super) fn applied(&self, comparison: Comparison, own: Changes) -> CliResult<Comparison> {
        warn_if_edited(comparison.claim);
        if !self.sweep.is_empty() && comparison.arms.len() > 1 {
            return refuse("--sweep takes one spec.");
        }
        let sweep = (!self.sweep.is_empty()).then(|| self.sweep.join("\n"));
        let steps = self.steps.as_ref().map(|_| "steps".to_owned());
        let episodes = self.episodes.as_ref().map(|_| "episodes".to_owned());
        let shared = [
            ("sweep", &sweep),
            ("unit", &steps.or(episodes)),
            ("budget", &self.steps),
            ("budget", &self.episodes),
            ("seeds", &self.seeds),
            ("first-seed", &self.first_seed),
            ("threshold", &self.threshold),
            ("title", &self.title),
            ("x-label", &self.x_label),
            ("y-label", &self.y_label),
            ("figure-width", &self.width),
        ];
        let given = |(key, value): (&str, &Option<String>)| Some((key.to_owned(), value.clone()?));
        let changes: Vec<_> = shared.into_iter().chain(own).filter_map(given).collect();
        let comparison = study::changed(comparison, &changes)?;
        if self.label.len() > comparison.arms.len() {
            return refuse("There are more labels than arms.");
        }
        let keys = (0..).map(|arm| format!("{}.label", letter(arm)));
        Ok(study::changed(comparison, &Vec::from_iter(keys.zip(self.label.clone())))?)
    }
}
