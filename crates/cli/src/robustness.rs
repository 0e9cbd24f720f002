//! `robustness`.

use super::export::{is_run_file, read_policy};
use super::reporting::{CliResult, refuse};
use super::rollout::with_its_task;
use super::study_options::{Changes, StudyOptions, given_folder, is_path};
use super::{files, study};
use clap::Args;
use evotab_core::policy::Policy;
use evotab_core::run::Run;
use evotab_core::spec::{LinkKind, Spec};
use evotab_session::native::blame;
use evotab_studies::compare::result::{Checkpoint, RunResult};
use evotab_studies::compare::robustness::PRESETS;
use evotab_studies::compare::{Comparison, Job, letter};
use std::io::Write;
use std::path::Path;

#[derive(Args)]
pub(super) struct Robustness {
    /// Saved runs or policies to test; or specs to train first; or one whole study, as a link, a
    /// folder, the name physics, pushes or arpl, or one from `evotab studies`
    #[arg(required = true, value_name = "FILE")]
    pub(super) inputs: Vec<String>,
    /// What the tests perturb [default: all]
    #[arg(long, value_name = "all|process|observation|dynamics|none")]
    perturb: Option<String>,
    /// Their direction [default: both]
    #[arg(long, value_name = "both|random|adversarial")]
    attack: Option<String>,
    /// Their size: fixed, or in proportion to the policy's gradient [default: max]
    #[arg(long, value_name = "max|gradient")]
    norm: Option<String>,
    /// Their strength on the state and the observation [default: 0.05]
    #[arg(long, value_name = "X")]
    strength: Option<String>,
    /// An adversary's strength on the parameters [default: 0.5]
    #[arg(long, value_name = "X")]
    dynamics_strength: Option<String>,
    /// Their highest probability [default: 0.5]
    #[arg(long, value_name = "P")]
    probability: Option<String>,
    /// How many probabilities are tried [default: 6]
    #[arg(long, value_name = "N")]
    levels: Option<String>,
    /// Whether to try the grid of physical parameters [default: on]
    #[arg(long, value_name = "on|off")]
    grid: Option<String>,
    /// Damage each motor of a running robot in turn [default: none]
    #[arg(long, value_name = "none|both|weak|locked")]
    damage: Option<String>,
    /// Episodes in each test [default: 100]
    #[arg(long, value_name = "N")]
    test_episodes: Option<String>,
    /// Whether a policy of trpo or ppo acts with its noise [default: likeliest]
    #[arg(long, value_name = "likeliest|drawn")]
    actions: Option<String>,
    #[command(flatten)]
    options: StudyOptions,
}

enum Given {
    Run(Box<Run>),
    Policy(Box<Spec>, Policy),
}

impl Given {
    fn read(path: &Path, threads: usize) -> CliResult<Self> {
        let path = &files::named(path);
        if !is_run_file(path) {
            let (spec, policy) = with_its_task(path, &read_policy(path, None, None)?)?;
            return Ok(Self::Policy(Box::new(spec), policy));
        }
        let mut run = files::read_run(path, threads)?;
        run.close_here();
        if run.evaluation().is_none() {
            return Err(blame(path, "This run has not trained yet.").into());
        }
        Ok(Self::Run(Box::new(run)))
    }

    fn spec(&self) -> &Spec {
        match self {
            Self::Run(run) => &run.spec,
            Self::Policy(spec, _) => spec,
        }
    }

    fn agent(&self, study: &Comparison) -> Option<RunResult> {
        match self {
            Self::Run(run) => RunResult::of_run(study, run),
            Self::Policy(spec, policy) => {
                let unknown = Checkpoint { iteration: 0, steps: 0, episodes: 0, score: None };
                let result = RunResult::new(study, spec.to_string(), vec![unknown]);
                Some(result.with_policy(policy.clone(), Vec::new()))
            }
        }
    }
}

impl Robustness {
    fn tests(&self) -> Changes<'_> {
        vec![
            ("test-perturb", &self.perturb),
            ("test-attack", &self.attack),
            ("test-norm", &self.norm),
            ("test-strength", &self.strength),
            ("test-dynamics-strength", &self.dynamics_strength),
            ("test-probability", &self.probability),
            ("test-levels", &self.levels),
            ("grid", &self.grid),
            ("test-damage", &self.damage),
            ("test-episodes", &self.test_episodes),
            ("test-actions", &self.actions),
        ]
    }

    fn test_files(&self, out: &mut dyn Write) -> CliResult {
        let options = &self.options;
        let read = |path: &String| Given::read(Path::new(path), options.run.threads());
        let given: Vec<Given> = self.inputs.iter().map(read).collect::<CliResult<_>>()?;
        if options.shapes_training() {
            return refuse(
                "Files are tested as they are. To train more seeds or another budget, give specs.",
            );
        }
        let length = |it: &Given| (it.spec().seed(), it.spec().iterations());
        let are_runs = given.iter().all(|it| matches!(it, Given::Run(_)));
        let has_link = are_runs && given.iter().all(|it| length(it) == length(&given[0]));
        let mut arms =
            Comparison::robustness_of(given.iter().map(|it| it.spec().clone()).collect())?;
        for (arm, path) in self.inputs.iter().enumerate().filter(|_| given.len() > 1) {
            let end: String = path.chars().skip(path.chars().count().saturating_sub(40)).collect();
            arms = arms.changed(&format!("{}.label", letter(arm)), &end)?;
        }
        let comparison = options.applied(arms, self.tests())?;
        if !are_runs && comparison.plan().is_some_and(|plan| plan.draws_actions()) {
            return refuse("--actions drawn needs saved runs: a policy file has no noise.");
        }
        let (seed, mut study) = (comparison.seeds().start, study::start(comparison, &options.run));
        for (arm, given) in given.iter().enumerate() {
            if let Some(agent) = given.agent(&study.comparison) {
                study.adopt(Job { arm, seed }, agent);
            }
        }
        if has_link {
            study::carry_out(study, None, options, out)
        } else {
            study::test_as_given(study, options, out)
        }
    }
}

pub(super) fn robustness(command: &Robustness, out: &mut dyn Write) -> CliResult {
    let (inputs, options) = (&command.inputs, &command.options);
    // A run may have been trained further since its tests were written beside it.
    let source = given_folder(inputs).filter(|folder| !files::named(folder).exists());
    let preset = PRESETS.iter().find(|preset| *inputs == [preset.0] && source.is_none());
    if preset.is_none() && source.is_none() && inputs.iter().any(|input| is_path(input)) {
        return command.test_files(out);
    }
    let arms = match preset {
        Some(preset) => preset.2.parse()?,
        None => options.arms(LinkKind::Robustness, inputs, "seeds=5")?,
    };
    let comparison = options.applied(arms, command.tests())?;
    study::carry_out(study::start(comparison, &options.run), source, options, out)
}
