//! What a paper needs beside a study's figures: its methods, their captions and the references.

use super::references::{AGARWAL, CULLY, MANDLEKAR, NEWCOMBE, WILSON};
use super::{Arm, Comparison, MOST_SHOWN};
use evotab_core::experiment::table::{HeldOut, of_method};
use evotab_core::method::MethodEntry;
use evotab_core::method::paper::Paper;
use evotab_core::settings::{Role, Setting};
use evotab_math::inference::RESAMPLES;
use evotab_text::words::{distinct, either, grouped, listed};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// "a set to 1, b to 2 or 3 and c to 4", over the arms that have each.
fn set_to<'a>(arms: &[&Arm], settings: impl Iterator<Item = &'a Setting>) -> String {
    let values =
        |key| either(arms.iter().filter_map(|it| Some(it.spec.values.get(key)?.to_string())));
    let keys = distinct(settings.filter(|it| it.role != Some(Role::Source)).map(|it| it.key));
    let given = keys.into_iter().map(|key| (key, values(key))).filter(|it| !it.1.is_empty());
    let verbs = ["set to"].into_iter().chain(std::iter::repeat("to"));
    listed(given.zip(verbs).map(|((key, values), verb)| format!("{key} {verb} {values}")))
}

/// "Genetic algorithm" becomes "the genetic algorithm", and "DvD" stays.
fn in_a_sentence(title: &str) -> String {
    let name = title.split(" (").next().unwrap_or(title);
    let (first, rest) = name.split_at(name.find(' ').unwrap_or(name.len()));
    let is_word = first.chars().skip(1).all(|letter| letter.is_ascii_lowercase());
    let article = if [" strategy", " algorithm"].contains(&rest) { "the " } else { "" };
    let first = if is_word { first.to_ascii_lowercase() } else { first.to_owned() };
    format!("{article}{first}{rest}")
}

impl Arm {
    fn policy_in_words(&self) -> String {
        let value = |key| self.spec.values.get(key).map(ToString::to_string);
        let shape = match (value("policy").as_deref(), value("hidden")) {
            (Some("toeplitz"), Some(widths)) => {
                format!("Toeplitz networks of {widths} hidden units")
            }
            (_, Some(widths)) => format!("networks of {widths} hidden units"),
            _ => "linear".to_owned(),
        };
        let filter = if self.spec.has_filter() { " on normalised observations" } else { "" };
        shape + filter
    }
}

impl Comparison {
    fn used_methods(&self) -> Vec<&'static MethodEntry> {
        let of_id = |id| self.arms.iter().map(|arm| arm.spec.method).find(|it| it.id == id);
        let ids = distinct(self.arms.iter().map(|arm| arm.spec.method.id));
        ids.into_iter().filter_map(of_id).collect()
    }

    fn each(&self, of: &dyn Fn(&Arm) -> String) -> String {
        either(self.arms.iter().map(of))
    }

    fn tasks(&self) -> String {
        listed(distinct(self.arms.iter().map(|arm| arm.spec.task_name())).into_iter())
    }

    /// Its citation, its settings and its policies.
    fn method_in_words(&self, method: &MethodEntry) -> String {
        let arms: Vec<&Arm> =
            self.arms.iter().filter(|it| it.spec.method.id == method.id).collect();
        let cited: Vec<String> = method.papers.iter().map(Paper::cited).collect();
        let cited =
            if cited.is_empty() { String::new() } else { format!(" ({})", cited.join("; ")) };
        let count =
            if arms.len() > 1 { format!(" in {} arms,", arms.len()) } else { String::new() };
        let mut text = format!(
            " We ran {}{cited}{count} with {}. Its policies were {}",
            in_a_sentence(method.title),
            set_to(&arms, of_method(method).iter()),
            either(arms.iter().map(|arm| arm.policy_in_words())),
        );
        if method.search().is_some() {
            let episodes = either(arms.iter().map(|arm| arm.spec.episodes().to_string()));
            let plural = if episodes == "1" { "" } else { "s" };
            text += &format!(", and each candidate played {episodes} episode{plural}");
        }
        text + "."
    }

    /// What was chosen for the task, or for the perturbations in training.
    fn world_in_words(&self) -> String {
        let chosen: Vec<_> = self.arms.iter().flat_map(Arm::typed_parts).collect();
        let groups = self.arms.iter().flat_map(|arm| arm.spec.groups());
        let settings = groups.filter(|it| ["World", "Robustness", "File"].contains(&it.0));
        let settings = settings.flat_map(|group| group.1);
        let is_chosen = |setting: &&Setting| chosen.iter().any(|part| part.0 == setting.key);
        match set_to(&Vec::from_iter(&self.arms), settings.filter(is_chosen)) {
            none if none.is_empty() => none,
            changes => format!(" The task had {changes}."),
        }
    }

    fn wrappers_in_words(&self) -> String {
        let wrapped = self.arms.iter().filter(|arm| arm.spec.is_wrapped());
        match either(wrapped.map(|arm| arm.spec.base_name())) {
            none if none.is_empty() => none,
            bases => format!(
                " Under a wrapper, returns were in the wrapper's reward, and the base's return \
                 was that of {bases} on the same episodes."
            ),
        }
    }

    /// A paragraph for a paper.
    pub fn methods(&self) -> String {
        let seeds = self.seeds();
        let mut text = format!(
            "We trained policies on {} with evotab {VERSION}, using {} for each arm.",
            self.tasks(),
            match seeds.len() {
                1 => format!("seed {}", seeds.start),
                count => format!("{count} seeds ({} to {})", seeds.start, seeds.end - 1),
            },
        );
        text += &self.world_in_words();
        text += &self.wrappers_in_words();
        text.extend(self.used_methods().into_iter().map(|method| self.method_in_words(method)));
        format!(
            "{text} A run ended with the iteration in which its training reached {} {}. {}",
            grouped(self.training().budget.into()),
            self.unit(),
            self.plan().map_or_else(|| self.scoring(), |plan| self.robustness_methods(&plan))
        )
    }

    fn scoring(&self) -> String {
        let episodes =
            |part: fn(HeldOut) -> u32| self.each(&|arm| grouped(part(arm.spec.held_out()).into()));
        let scored = if self.scores_the_mean() {
            "averaged over the best policy of each member"
        } else {
            "of its best policy so far"
        };
        let mut text = format!(
            "At {} evenly spaced checkpoints, its score was the mean return over {} test \
             episodes, {scored}; policies were chosen on {} other episodes.",
            self.checkpoints(),
            episodes(|it| it.test),
            episodes(|it| it.validation),
        );
        let mut of_success = String::new();
        if self.has_threshold() {
            let levels = self.arms.iter().map(Arm::threshold).filter(|level| level.is_finite());
            text += &format!(
                " A seed succeeded if its last score was at least {}. Steps to solve are the \
                 median over all seeds of the first checkpoint at that level, a seed that did not \
                 succeed counting as never.",
                either(levels.map(|level| level.to_string()))
            );
            of_success =
                format!(", and the score interval ({}) for the success rate", WILSON.cited());
        }
        text += &format!(
            " All intervals are at 95%: percentile bootstrap with {RESAMPLES} resamples for the \
             median and the interquartile mean ({}){of_success}.",
            AGARWAL.cited(),
        );
        if self.arms.iter().any(|arm| arm.spec.task.game().is_some()) {
            let score = |arm: &Arm| match arm.spec.scored_measure() {
                Some(name) => format!("minus the {name}"),
                None => "the mean of the agents' returns".to_owned(),
            };
            text += &format!(
                " In a game the policies tested were the latest, and the score was {}.",
                self.each(&score)
            );
        }
        if self.arms.len() > 1 {
            text += &format!(
                " The probability that one arm beats another is the share of all pairs of their \
                 seeds that it wins, ties counting half, with a score interval ({}) and no \
                 correction for multiple comparisons.",
                NEWCOMBE.cited()
            );
        }
        let fresh = self.fresh_seeds();
        if !fresh.is_empty() {
            text += &format!(
                " The arm with the highest interquartile mean was trained again on seeds {} to {}.",
                fresh.start,
                fresh.end - 1
            );
        }
        text
    }

    /// For the exported figure with this name, less its ending.
    pub fn caption(&self, figure: &str) -> String {
        let (tasks, unit) = (self.tasks(), self.unit());
        let seeds = match self.seeds().len() {
            1 => "one seed".to_owned(),
            count => format!("{count} seeds"),
        };
        let bands = format!(
            "during training on {tasks}. Each line is the median of {seeds}, against the training \
             {unit}, and its band spans the 25th to the 75th percentile."
        );
        let (kind, subject) = figure.split_once('-').unwrap_or((figure, ""));
        let (subject, sweep) = (subject.replace(['-', '_'], " "), self.sweep());
        let swept = listed(sweep.iter().map(|it| it.key.clone()));
        let crosses = ", and a cross marks a return below the threshold";
        let mut text = match kind {
            "figure" if self.shows_its_tails() => format!(
                "The test score {bands} The paler bands span the 10th to the 90th, and all the seeds."
            ),
            "figure" => format!("The test score {bands}"),
            "damage" => format!(
                "The return on {tasks} for each of {seeds}, averaged over the damage to each motor \
                 in turn. The bar under them is the mean, with its 95% Student interval."
            ),
            "quantity" if subject == "base return" => {
                format!("The test return in the reward of the base task {bands}")
            }
            "quantity" => format!("The method's {subject} {bands}"),
            "scores" => format!(
                "The last test score of each of {seeds} on {tasks}. The bar under them is the \
                 interquartile mean, with its 95% bootstrap interval."
            ),
            "sweep" if sweep.len() == 1 => format!(
                "The last test score on {tasks} against {swept}, whose values are evenly spaced. \
                 Small dots are {seeds}, and large ones their interquartile mean, with its 95% \
                 bootstrap interval."
            ),
            "sweep" => format!(
                "The interquartile mean of the last test score of {seeds} on {tasks}, against \
                 {swept}. The highest is framed."
            ),
            "grid" => format!(
                "The mean return of {seeds} on {tasks}, with two physical parameters multiplied. \
                 The usual world is framed{}.",
                if self.has_threshold() { crosses } else { "" }
            ),
            "scan" => format!(
                "The return on {tasks} under {subject} perturbations. Each line is the mean of \
                 {seeds}, and its band reaches one standard deviation to each side."
            ),
            "matrix" => format!(
                "The return on {tasks} under {subject} perturbations, as the mean and the standard \
                 deviation of {seeds}."
            ),
            _ => format!(
                "The mean squared action of each of {seeds} on {tasks}. The bar under them is the \
                 mean, with its 95% Student interval."
            ),
        };
        let has_arms = ["figure", "scores", "scan"].contains(&kind);
        if (has_arms || kind == "sweep" && sweep.len() == 1) && self.common_threshold().is_some() {
            text += " The dashed line is the threshold of success.";
        }
        if (has_arms || kind == "quantity") && self.arms.len() > MOST_SHOWN {
            text += &format!(" Only the best {MOST_SHOWN} of {} arms are drawn.", self.arms.len());
        }
        text
    }

    /// An entry for evotab, and for each paper that [`Self::methods`] cites.
    pub fn bibtex(&self) -> String {
        let uses = match self.plan() {
            Some(plan) => vec![
                (!self.tried_families(&plan).is_empty(), &MANDLEKAR),
                (self.tries_damage(&plan), &CULLY),
            ],
            None => vec![
                (true, &AGARWAL),
                (self.has_threshold(), &WILSON),
                (self.arms.len() > 1, &NEWCOMBE),
            ],
        };
        let of_study = uses.into_iter().filter_map(|(is_used, paper)| is_used.then_some(paper));
        let of_methods = self.used_methods().into_iter().flat_map(|method| method.papers);
        let mut text = format!(
            "@misc{{evotab,\n  author = {{{{The evotab contributors}}}},\n  title = {{evotab: \
             Evolution Strategies and Novelty Search in a Browser Tab}},\n  \
             note = {{Version {VERSION}}}\n}}\n"
        );
        for paper in distinct(of_methods.chain(of_study)) {
            text = text + "\n" + &paper.bibtex();
        }
        text
    }
}
