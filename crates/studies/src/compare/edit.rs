//! Making a comparison out of specs, and changing one thing in it.

use super::link::NOT_AN_ARMS;
use super::{Arm, Comparison, MOST_ARMS, THRESHOLD, arm_named, letters};
use evotab_core::env::compiled::is_files_key;
use evotab_core::registry::METHODS;
use evotab_core::rollout::conditions::RobustnessConfig;
use evotab_core::settings::config::Choice;
use evotab_core::settings::pairs::{Pairs, encode_free_text};
use evotab_core::settings::{Role, Value};
use evotab_core::spec::{LinkKind, Spec};
use evotab_text::error::{Error, Result, quoted};
use evotab_text::words::{grouped, listed};

impl Comparison {
    /// `settings` are the comparison's own pairs.
    pub fn of_specs(kind: LinkKind, specs: Vec<Spec>, settings: &str) -> Result<Self> {
        let first = specs.first().ok_or_else(|| Error::new("A comparison needs an arm."))?;
        let env = first.entry.id;
        let mut comparison: Self = format!("kind={}&env={env}&{settings}", kind.id()).parse()?;
        comparison.arms = specs.into_iter().map(Arm::of).collect();
        if !settings.split('&').any(|part| part.starts_with("budget=")) {
            comparison.set_budget(comparison.usual_budget());
        }
        comparison.checked()
    }

    /// A run and the one beside it, over many seeds, each as long as the run is.
    pub fn of_run(spec: &Spec) -> Result<Self> {
        let rival = spec.rival().transpose()?;
        let specs: Vec<Spec> = [spec.clone()].into_iter().chain(rival).collect();
        // A search's episodes are known ahead, so each seed goes exactly as far as this run.
        let unit = match (specs.iter().any(|spec| spec.method.search().is_none()), specs.len()) {
            (false, _) => "unit=episodes",
            (true, 1) => "unit=iterations",
            (true, _) => "unit=steps",
        };
        Self::of_specs(LinkKind::Comparison, specs, unit)
    }

    /// The robustness of these runs, with the first's seed and length.
    pub fn robustness_of(specs: Vec<Spec>) -> Result<Self> {
        let seed = specs.first().map_or(0, |spec| spec.seed());
        let settings = format!("seeds=1&first-seed={seed}&unit=iterations");
        Self::of_specs(LinkKind::Robustness, specs, &settings)
    }

    /// Reading it back applies every check.
    fn checked(&self) -> Result<Self> {
        let count = self.arms.len();
        if !(1..=MOST_ARMS).contains(&count) {
            return Err(Error::new(format!(
                "A comparison has 1 to {MOST_ARMS} arms, not {count}."
            )));
        }
        Self::read(Pairs::written(&self.typed())?, Spec::resolve)
    }

    /// Whether both have the same arms and the same tests.
    pub(super) fn has_subject_of(&self, other: &Self) -> bool {
        let tests = |it: &Self| it.plan().map(|plan| plan.tests);
        self.arms.iter().map(Arm::parts).eq(other.arms.iter().map(Arm::parts))
            && tests(self) == tests(other)
    }

    /// Other seeds or another budget still test the paper's claims. Other arms or tests do not.
    fn ready_if_like(mut self, before: &Self) -> Self {
        if !self.has_subject_of(before) {
            self.presentation.ready = None;
        }
        self
    }

    pub(super) fn with_arms(&self, arms: Vec<Arm>) -> Result<Self> {
        Ok(Self { arms, ..self.clone() }.checked()?.ready_if_like(self))
    }

    /// After one control was changed. Besides a link's keys there are `add`; `sweep`, with a line
    /// `key=values` for each setting; and for each arm `a.remove` and `a.settings`, which stands
    /// for all that its preset does not give.
    pub fn changed(&self, key: &str, value: &str) -> Result<Self> {
        let mut arms = self.arms.clone();
        let place = |letter| arm_named(letter).filter(|arm| *arm < self.arms.len());
        match (key, key.split_once('.').and_then(|(letter, own)| Some((place(letter)?, own)))) {
            ("env", _) => {
                for (arm, letter) in arms.iter_mut().zip(letters()) {
                    let spec = arm.with("env", value).map_err(|error| {
                        Error::new(format!("Arm {letter} cannot move to that task. {error}"))
                    })?;
                    *arm = Arm { threshold: None, ..arm.becoming(spec) };
                }
                let mut moved = Self { arms, ..self.clone() };
                if self.training().budget == self.usual_budget() {
                    moved.set_budget(moved.usual_budget());
                }
                return Ok(moved.checked()?.ready_if_like(self));
            }
            ("sweep", _) => return self.swept(&Vec::from_iter(value.lines())),
            ("add", _) => {
                let is_new = |id| arms.iter().all(|arm| arm.spec.method.id != id);
                let unused = METHODS.iter().map(|method| method.id).filter(|id| is_new(*id));
                let last = &arms[arms.len() - 1];
                let other_method = unused.into_iter().find_map(|id| last.with_method(id).ok());
                // A robustness study asks what another way of training does for the same method.
                let hardened = self.plan().and_then(|_| {
                    let tried = ["process", "dynamics", "observation"].into_iter();
                    let own = |arm: &Arm| RobustnessConfig::read_if_present(&arm.spec.values);
                    let used =
                        Vec::from_iter(arms.iter().filter_map(own).map(|it| it.perturb.id()));
                    let mut unused = tried.filter(|it| !used.contains(it));
                    unused.find_map(|target| arms[0].spec.changed("perturb", target).ok())
                });
                let spec = hardened.or(other_method);
                arms.extend(spec.map(|spec| Arm { spec, label: None, ..last.clone() }));
            }
            (_, Some((arm, "remove"))) => _ = arms.remove(arm),
            (_, Some((arm, "algo"))) => {
                arms[arm] = arms[arm].becoming(arms[arm].with_method(value)?)
            }
            (_, Some((arm, "settings"))) => arms[arm].spec = self.arms[arm].retyped(value)?,
            _ => return self.with_pair(key, value),
        }
        self.with_arms(arms)
    }

    /// What a change of this key did to it besides, in words. Empty if nothing.
    pub fn side_effects(&self, key: &str, after: &Self) -> String {
        let mut sentences = Vec::new();
        let budget = after.training().budget;
        if key != "budget" && budget != self.training().budget {
            let why = if key == "unit" { "which is as much training" } else { "to suit the task" };
            let (budget, unit) = (grouped(budget.into()), after.unit());
            sentences.push(format!("The budget is now {budget} {unit}, {why}."));
        }
        if self.presentation.ready.is_some() && after.presentation.ready.is_none() {
            let why = "This is no longer the paper's experiment, so its claims are not tested.";
            sentences.push(why.to_owned());
        }
        if key == "sweep" {
            sentences.extend(self.settled_by_sweep(after));
        }
        let is_move = key == "env" || key.ends_with(".algo");
        for ((old, new), letter) in self.arms.iter().zip(&after.arms).zip(letters()) {
            let had = [
                ("its threshold", old.threshold.is_some() && new.threshold.is_none()),
                ("its label", old.label.is_some() && new.label.is_none()),
            ];
            let names = old.lost_in(&new.spec).into_iter().map(|part| match part.len() {
                ..=30 => part,
                _ => format!("its {}", part.split('=').next().unwrap_or_default()),
            });
            let lost = listed(names.chain(had.iter().filter(|it| it.1).map(|it| it.0.to_owned())));
            if is_move && !lost.is_empty() {
                sentences.push(format!("Arm {} no longer has {lost}.", letter.to_uppercase()));
            }
        }
        sentences.join(" ")
    }

    fn with_pair(&self, key: &str, value: &str) -> Result<Self> {
        let mut pairs = Pairs::written(&self.typed())?;
        let value = value.trim();
        if key == "title" || key.ends_with("label") {
            pairs.set(key, &encode_free_text(value));
        } else {
            pairs.set(key, &value.to_lowercase());
        }
        if key == THRESHOLD.key {
            letters().for_each(|letter| _ = pairs.take(&format!("{letter}.{key}")));
        }
        let mut changed = Self::resolve(&pairs, true, Spec::resolve)?;
        changed.refuse_idle([key].into_iter())?;
        if changed.unit() != self.unit() {
            // The same amount of training, in the other unit.
            let scale =
                changed.iteration_size(&changed.arms[0]) / self.iteration_size(&self.arms[0]);
            let budget = (f64::from(self.training().budget) * scale).ceil() as u32;
            changed.set_budget(budget);
        }
        Ok(changed.ready_if_like(self))
    }
}

impl Arm {
    fn with(&self, key: &str, value: &str) -> Result<Spec> {
        let mut change = Pairs::default();
        change.set(key, &value.trim().to_lowercase());
        self.with_all(&change)
    }

    /// Its spec with these changes. What else was chosen for it stays, as far as it applies.
    pub(super) fn with_all(&self, changes: &Pairs) -> Result<Spec> {
        let mut pairs = Pairs::written(&self.typed())?;
        if changes.get("env").is_some() {
            pairs.clone().keys().filter(|it| is_files_key(it)).for_each(|it| _ = pairs.take(it));
        }
        changes.iter().for_each(|(key, value)| pairs.set(key, value));
        Spec::resolve(&pairs, true)
    }

    /// It starts from that method's preset if the arm's other choices cannot stay.
    fn with_method(&self, method: &str) -> Result<Spec> {
        self.with("algo", method).or_else(|_| self.spec.changed("algo", method))
    }

    /// What was chosen for it and this spec lacks, as `key=value`.
    fn lost_in(&self, spec: &Spec) -> Vec<String> {
        let kept = spec.to_string();
        let is_lost = |part: &&str| !part.is_empty() && kept.split('&').all(|it| it != *part);
        self.own_settings().split('&').filter(is_lost).map(str::to_owned).collect()
    }

    /// The arm with this spec. It loses its label if that may no longer be true.
    fn becoming(&self, spec: Spec) -> Self {
        let names = [(self.spec.method.id, spec.method.id), (self.spec.entry.id, spec.entry.id)];
        let is_true = |label: &String| {
            let has = |name: &str| label.split([' ', ',']).any(|it| it.eq_ignore_ascii_case(name));
            self.lost_in(&spec).is_empty() && names.iter().all(|(old, new)| old == new || !has(old))
        };
        Self { label: self.label.clone().filter(is_true), threshold: self.threshold, spec }
    }

    /// What its preset does not give, apart from the task and the method.
    pub fn own_settings(&self) -> String {
        let is_typed = |part: &&str| part.split_once('=').is_none_or(|(key, _)| !self.is_file(key));
        self.typed().split('&').skip(2).filter(is_typed).collect::<Vec<_>>().join("&")
    }

    /// Its model or its source, which are too long to type.
    fn files(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.spec
            .with_role(Role::Source)
            .filter_map(|it| Some((it.key, self.spec.values.get(it.key)?)))
    }

    fn is_file(&self, key: &str) -> bool {
        self.files().any(|it| it.0 == key)
    }

    pub fn sweepable(&self) -> impl Iterator<Item = &'static str> {
        let keys = self.spec.values.iter().map(|(key, _)| *key);
        keys.filter(|key| !NOT_AN_ARMS.contains(key) && !self.is_file(key))
    }

    pub fn own_label(&self) -> &str {
        self.label.as_deref().unwrap_or_default()
    }

    /// With these settings in place of its own. A run's whole link will do too.
    fn retyped(&self, settings: &str) -> Result<Spec> {
        let mut pairs = Pairs::read(settings)?;
        if pairs.get("env").is_some() {
            return settings.parse().map(Spec::alone);
        }
        if let Some(key) = NOT_AN_ARMS.iter().find(|key| pairs.get(key).is_some()) {
            return Err(Error::new(format!("{} is set by the comparison.", quoted(key))));
        }
        pairs.set("env", &self.spec.entry.id.to_lowercase());
        for (key, value) in self.files() {
            if !settings.split('&').any(|part| part.starts_with(key)) {
                pairs.set(key, &value.to_string());
            }
        }
        if pairs.get("algo").is_none() {
            pairs.set("algo", self.spec.method.id);
        }
        Spec::resolve(&pairs, true)?.using_all(&pairs).map(Spec::alone)
    }
}
