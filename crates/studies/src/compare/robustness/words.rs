//! A robustness study's tables and conclusions as text.

use super::plan::{Acting, Attack};
use super::profile::BaseProfile;
use super::{Plan, Profile};
use crate::compare::words::{nothing, with_interval};
use crate::compare::{Arm, Comparison};
use evotab_core::rollout::conditions::Target;
use evotab_core::settings::Value;
use evotab_core::settings::config::Choice;
use evotab_math::inference::Estimate;
use evotab_math::stats::{best_index, smaller};
use evotab_text::digits::significant;
use evotab_text::words::TableCell::{self, Plain};
use evotab_text::words::{Table, distinct, either, listed};

const NOT_APPLICABLE: &str = "n/a";

impl Comparison {
    /// A column for each arm.
    pub(crate) fn robustness_table(&self, plan: &Plan, profiles: &[Profile]) -> Table {
        let line = |name: &str, cell: &dyn Fn(&Profile) -> Option<TableCell>| {
            let text = |profile: &Profile| {
                let waiting = profile.seeds.is_empty().then(nothing);
                cell(profile).or(waiting).unwrap_or(NOT_APPLICABLE.into())
            };
            Vec::from_iter([name.into()].into_iter().chain(profiles.iter().map(text)))
        };
        let score = |estimate: Option<Estimate>| estimate.map(|it| with_interval(Some(it)));
        let mut lines =
            vec![line("agents", &|profile| Some(Plain(profile.seeds.len().to_string())))];
        let mut add = |name: &str,
                       own: &dyn Fn(&Profile) -> Option<Estimate>,
                       base: &dyn Fn(&BaseProfile) -> Option<Estimate>| {
            lines.push(line(name, &|it| score(own(it))));
            if self.has_wrapper() {
                let name = format!("{name}, base's return");
                lines.push(line(&name, &|it| score(base(it.base.as_ref()?))));
            }
        };
        add("unperturbed", &|it| it.nominal, &|it| it.nominal);
        for (index, family) in plan.families.iter().enumerate() {
            add(&family.name(), &|it| it.families[index], &|it| it.families[index]);
        }
        if plan.config.grid {
            add("grid of worlds", &|it| it.grid, &|it| it.grid);
        }
        if plan.config.grid && self.has_threshold() {
            let failed = |(arm, profile): (&Arm, &Profile)| match profile.grid {
                _ if profile.seeds.is_empty() => nothing(),
                None => NOT_APPLICABLE.into(),
                Some(_) if arm.threshold().is_infinite() => "no target".into(),
                Some(_) => Plain(format!("{} of {}", profile.failed_cells, plan.grid().len())),
            };
            let cells = self.arms.iter().zip(profiles).map(failed);
            lines.push(["worlds failed".into()].into_iter().chain(cells).collect());
        }
        lines.push(line("control effort", &|it| score(it.effort)));
        let header = ["Mean over the seeds".to_owned()].into_iter().chain(self.labels());
        Table::new(header, lines.into_iter())
    }

    /// Training arms against one family's probabilities.
    pub(crate) fn matrix(&self, plan: &Plan, profiles: &[Profile], family: usize) -> Table {
        let text = |cell: &Option<[f64; 2]>| {
            cell.map_or(NOT_APPLICABLE.to_owned(), |[mean, spread]| {
                let spread =
                    (self.seeds().len() > 1).then(|| format!(" ± {}", significant(spread)));
                significant(mean) + &spread.unwrap_or_default()
            })
        };
        let line = |(label, profile): (String, &Profile)| {
            let cells = profile.cells[..1].iter().chain(&profile.cells[plan.scan(family)]);
            [label].into_iter().chain(cells.map(text)).collect()
        };
        let header = [plan.families[family].name()].into_iter().chain(plan.columns());
        Table::new(header, self.labels().into_iter().zip(profiles).map(line))
    }

    /// A row for each injury. None if no arm can have any.
    pub(crate) fn damage_table(&self, profiles: &[Profile]) -> Option<Table> {
        let names = distinct(profiles.iter().flat_map(|it| &it.harms).map(|harm| &harm.name));
        // An arm without a map has only the first column.
        let width = |profile: &Profile| {
            if profile.harms.iter().any(|it| it.gait.is_some()) { 3 } else { 1 }
        };
        let columns = |(label, profile): (String, &Profile)| {
            let all = ["champion", "best gait", "gait wins"].map(|it| format!("{label}: {it}"));
            all.into_iter().take(width(profile))
        };
        let line = |name: &&String| {
            let cells = profiles.iter().flat_map(|profile| {
                let harm = profile.harms.iter().find(|harm| harm.name == **name);
                let all = [
                    with_interval(harm.and_then(|it| it.champion)),
                    with_interval(harm.and_then(|it| it.gait)),
                    harm.map_or(nothing(), |it| {
                        Plain(format!("{} of {}", it.wins, it.gaits.len()))
                    }),
                ];
                all.into_iter().take(width(profile))
            });
            [Plain((*name).clone())].into_iter().chain(cells).collect()
        };
        let columns = self.labels().into_iter().zip(profiles).flat_map(columns);
        let header = ["Damage".to_owned()].into_iter().chain(columns);
        (!names.is_empty()).then(|| Table::new(header, names.iter().map(line)))
    }

    pub(crate) fn robustness_cautions(&self, plan: &Plan, profiles: &[Profile]) -> Vec<String> {
        let mut cautions = self.world_cautions();
        for family in &plan.families {
            let reasons = self.arms.iter().filter_map(|arm| family.not_applicable(&arm.spec));
            for why in distinct(reasons) {
                cautions.push(format!("n/a under {}: {why}.", family.name()));
            }
        }
        if plan.has_damage() && profiles.iter().any(|profile| profile.harms.is_empty()) {
            let why = "n/a under damage: only the four running robots have motors to damage.";
            cautions.push(why.to_owned());
        }
        let few_seeds = match self.seeds().len() {
            1 => Some("This is one seed, so there are no intervals. Another may break elsewhere."),
            2..5 => Some("With so few seeds the intervals are wide."),
            _ => None,
        };
        cautions.extend(few_seeds.map(str::to_owned));
        for (label, Profile { diverged, .. }) in self.labels().iter().zip(profiles) {
            if *diverged > 0 {
                cautions.push(format!(
                    "{label} diverged in {diverged} tests. They count as the lowest score of any."
                ));
            }
        }
        cautions
    }

    pub(crate) fn robustness_conclusion(&self, plan: &Plan, profiles: &[Profile]) -> String {
        let line = |(label, profile): (String, &Profile)| {
            Some(format!("{label}, with a damaged motor: {}.", profile.harms.last()?.in_words()))
        };
        let mut lines = Vec::from_iter(self.labels().into_iter().zip(profiles).filter_map(line));
        if lines.is_empty() || plan.cells().len() > 1 {
            lines.push(self.conclusion_of_cells(plan, profiles));
        }
        lines.join("\n")
    }

    fn conclusion_of_cells(&self, plan: &Plan, profiles: &[Profile]) -> String {
        let of_family = |(index, family): (usize, &Attack)| {
            (family.name(), profiles.iter().map(|it| it.families[index]).collect::<Vec<_>>())
        };
        let grid = ("the grid of worlds".to_owned(), profiles.iter().map(|it| it.grid).collect());
        let mut tests: Vec<_> =
            plan.families.iter().enumerate().map(of_family).chain([grid]).collect();
        if profiles.len() > 1 && self.seeds().len() > 1 {
            return self.against_baselines(&tests);
        }
        tests.retain(|(_, scores)| scores.iter().all(Option::is_some));
        let values = |scores: &[Option<Estimate>]| {
            scores.iter().flatten().map(|it| it.value).collect::<Vec<_>>()
        };
        if let [only] = profiles {
            let losses: Vec<f64> = tests.iter().map(|(_, scores)| -values(scores)[0]).collect();
            let worst = tests.get(best_index(&losses)).map(|(name, scores)| {
                let lowest = scores[0];
                if lowest.zip(only.nominal).is_some_and(|(test, plain)| test.value < plain.value) {
                    format!(
                        " Its lowest mean in a test is {}, under {name}.",
                        with_interval(lowest)
                    )
                } else {
                    " No test lowers that. Stronger ones may.".to_owned()
                }
            });
            let worlds = only.cells[plan.grid()].iter().flatten().map(|cell| cell[0]);
            let mut text = format!("Unperturbed, it scores {}.", with_interval(only.nominal));
            text.extend(worst);
            if let Some(lowest) = worlds.reduce(smaller) {
                text += &format!(" In the grid's worst world it scores {}.", significant(lowest));
            }
            return text;
        }
        let labels = self.labels();
        let total = |arm: usize| tests.iter().map(|(_, scores)| values(scores)[arm]).sum::<f64>();
        let best = &labels[best_index(&(0..labels.len()).map(total).collect::<Vec<_>>())];
        format!(
            "Over the tests that apply to all, none scores more than {best}. With one agent each, that may be luck."
        )
    }

    /// A line for each arm that differs clearly from its baseline. `tests` have a score for each arm.
    fn against_baselines(&self, tests: &[(String, Vec<Option<Estimate>>)]) -> String {
        let (labels, arms) = (self.labels(), 0..self.arms.len());
        let sentence = |arm: usize, baseline: usize| {
            let under = |[above, below]: [usize; 2]| {
                let is_clear = |scores: &[Option<Estimate>]| {
                    Some(scores[above]?.interval?[0] > scores[below]?.interval?[1])
                };
                let clear = tests.iter().filter(|(_, scores)| is_clear(scores) == Some(true));
                listed(clear.map(|(name, _)| name.clone()))
            };
            let (own, other) = (&labels[arm], &labels[baseline]);
            match [under([arm, baseline]), under([baseline, arm])].each_ref().map(String::as_str) {
                ["", ""] => None,
                [better, ""] => Some(format!("{own} does better than {other} under {better}.")),
                ["", worse] => Some(format!("{own} does worse than {other} under {worse}.")),
                [better, worse] => Some(format!(
                    "{own} does better than {other} under {better}, and worse under {worse}."
                )),
            }
        };
        let baselines: Vec<_> = arms.clone().map(|arm| self.baseline(arm)).collect();
        let (mut lines, mut level) = (Vec::new(), Vec::new());
        for baseline in arms.clone().filter(|arm| baselines.contains(&Some(*arm))) {
            let measured = arms.clone().filter(|&arm| baselines[arm] == Some(baseline));
            let found: Vec<String> = measured.filter_map(|arm| sentence(arm, baseline)).collect();
            level.extend(found.is_empty().then(|| labels[baseline].clone()));
            lines.extend(found);
        }
        if !lines.is_empty() {
            lines.push("In these, the intervals do not overlap.".to_owned());
        }
        lines.extend(level.iter().map(|baseline| {
            format!("No arm's interval lies clear of that of {baseline}. More seeds may tell them apart.")
        }));
        lines.join("\n")
    }

    /// The perturbations that apply to some arm.
    pub fn tried_families(&self, plan: &Plan) -> Vec<Attack> {
        let applies =
            |family: &Attack| self.arms.iter().any(|it| family.not_applicable(&it.spec).is_none());
        plan.families.iter().copied().filter(applies).collect()
    }

    pub fn tries_damage(&self, plan: &Plan) -> bool {
        self.arms.iter().any(|arm| !plan.injuries(&arm.spec).is_empty())
    }

    fn perturbation_methods(&self, plan: &Plan) -> Option<String> {
        let (config, families) = (&plan.config, self.tried_families(plan));
        let highest = plan.probabilities.last().filter(|_| !families.is_empty())?;
        let strength = |family: &Attack| match (family.target, family.adversarial) {
            (Target::Dynamics, false) => None,
            (Target::Dynamics, true) => {
                let strength = Value::Real(config.test_dynamics_strength?);
                Some(format!("strength on the parameters {strength}"))
            }
            _ => Some(format!("strength {}", Value::Real(config.test_strength?))),
        };
        let norm = format!("the {} norm", config.test_norm?.id());
        Some(format!(
            " Perturbations ({}) follow Mandlekar et al. (2017), with {}. Each kind's score is the \
             mean over {} probabilities from 0, meaning once at the start, to {highest}.",
            listed(families.iter().map(|family| family.name())),
            listed([norm].into_iter().chain(distinct(families.iter().filter_map(strength)))),
            plan.probabilities.len(),
        ))
    }

    /// What follows the sentences on training in a methods paragraph. It leaves out each test that
    /// applies to no arm.
    pub(crate) fn robustness_methods(&self, plan: &Plan) -> String {
        let specs = || self.arms.iter().map(|arm| &arm.spec);
        let actions = either(specs().map(|spec| {
            let draws = plan.draws_actions() && spec.method.follows_policy_gradient();
            if draws { Acting::Drawn } else { Acting::Likeliest }.id().to_owned()
        }));
        let mut text = format!(
            "Each run's best policy on validation episodes then played {} fresh episodes in each \
             test, with its {actions} actions.",
            plan.episodes(),
        );
        text.extend(self.perturbation_methods(plan));
        let varied = specs().filter_map(|spec| spec.task.env.physics.varied_names());
        let varied = either(varied.map(|[first, second]| format!("{first} and the {second}")));
        if plan.config.grid && !varied.is_empty() {
            let names = varied.to_lowercase();
            text += &format!(" The grid takes the {names} from 0.5 to 1.5 times their settings.");
        }
        if self.tries_damage(plan) {
            text += &plan.damage_methods();
        }
        if specs().any(|spec| !spec.task.env.actions.is_discrete()) {
            text += " Control effort is the mean squared action without perturbations.";
        }
        text + " Spreads are sample standard deviations of the seeds' means, and intervals are \
                Student's, at 95%, cut off at what is possible."
    }
}

impl Plan {
    /// The headings of a matrix: the nominal cell, and then each probability.
    pub fn columns(&self) -> Vec<String> {
        let name =
            |chance: &f64| if *chance == 0.0 { "once".to_owned() } else { chance.to_string() };
        ["never".to_owned()].into_iter().chain(self.probabilities.iter().map(name)).collect()
    }
}
