//! A comparison as text. A key with an arm's letter before it, as in `a.sigma`, is that arm's;
//! one without goes to every arm that it applies to.

use super::ready::{self, Ready};
use super::{
    Arm, Comparison, FIGURE_WIDTH, LONGEST_LABEL, MOST_ARMS, Presentation, THRESHOLD, arm_named,
    letter, letters, settings_of,
};
use evotab_core::experiment::{Experiment, memory};
use evotab_core::fingerprint::Fingerprint;
use evotab_core::settings::pairs::{
    LONGEST_SPEC, Pairs, encode_free_text, is_same_key, size_without_files,
};
use evotab_core::settings::{Value, Values, read_values};
use evotab_core::spec::corrections::{self, VERSION};
use evotab_core::spec::{
    Claim, LONGEST_TITLE, LinkKind, Seal, Spec, Stake, brief, in_version, sealed,
};
use evotab_text::error::{Error, Result, quoted, suggestion};
use std::str::FromStr;

const PRESENTATION: [&str; 6] =
    ["kind", "title", "x-label", "y-label", FIGURE_WIDTH.key, ready::KEY];
/// A run's keys that an arm lacks.
pub(super) const NOT_AN_ARMS: [&str; 3] = ["seed", "iterations", "beside"];

pub(super) type Parts = Vec<(String, String)>;
/// [`Spec::resolve`], or [`Spec::resolve_any`] for a study that only has to open.
type ResolveArm = fn(&Pairs, bool) -> Result<Spec>;

impl FromStr for Comparison {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(Pairs::read(text)?, Spec::resolve)
    }
}

impl Comparison {
    /// Like parsing, but it also opens a shared link whose task may not be trained, so that its design
    /// and its stored results can be shown. Whoever would train it asks [`Self::check_trainable`].
    pub fn stored(text: &str) -> Result<Self> {
        let pairs = Pairs::read(text)?;
        let resolve_arm = if pairs.get("v").is_some() { Spec::resolve_any } else { Spec::resolve };
        Self::read(pairs, resolve_arm)
    }

    pub fn check_trainable(&self) -> Result<()> {
        let mut arms = self.arms.iter().zip(letters());
        arms.try_for_each(|(arm, letter)| {
            arm.spec.check_trainable().map_err(|error| of_letter(&letter, error))
        })
    }

    pub(super) fn read(mut pairs: Pairs, resolve_arm: ResolveArm) -> Result<Self> {
        let seal = Seal::take(&mut pairs)?;
        let pairs = Ready::expand(pairs)?;
        let version = seal.as_ref().map_or(VERSION, |seal| seal.version);
        let mut comparison = Self::resolve(&pairs, seal.is_none(), resolve_arm)
            .map_err(|error| in_version(version, &pairs, error))?;
        comparison.arms.iter_mut().for_each(|arm| arm.spec.claim_version = version);
        comparison.refuse_idle(pairs.keys())?;
        if let Some(seal) = seal {
            // A key counts wherever the link gives it: for one arm, or for all.
            let given = |key: &str| pairs.get(key).is_some();
            let mut parts = comparison.sealed_parts(Arm::whole_parts);
            parts
                .retain(|(key, _)| given(key) || key.split_once('.').is_some_and(|it| given(it.1)));
            let has_preset = pairs.keys().any(|key| key.ends_with("preset"));
            comparison.claim = if has_preset { Claim::Edited } else { seal.claim(joined(parts)) };
        }
        Ok(comparison)
    }
}

/// Says which arm an error is about.
fn of_letter(letter: &str, error: Error) -> Error {
    Error::of(error.cause, format!("Arm {letter}: {error}"))
}

fn joined(parts: Parts) -> Vec<String> {
    parts.into_iter().map(|(key, value)| format!("{key}={value}")).collect()
}

/// Those parts of a run's spec that an arm has.
fn of_arm(spec: &str) -> Parts {
    let pairs = spec.split('&').filter_map(|part| part.split_once('='));
    let own = pairs.filter(|(key, _)| !NOT_AN_ARMS.contains(key));
    own.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// The arms' parts, with those that all arms have written once and without a letter.
fn factored(arms: &[Parts]) -> Parts {
    let is_common = |part: &&(String, String)| arms.iter().all(|arm| arm.contains(part));
    let mut parts: Parts = arms[0].iter().filter(is_common).cloned().collect();
    for (arm, letter) in arms.iter().zip(letters()) {
        // Its method stays with each arm, so that no arm goes unmentioned.
        let own = arm.iter().filter(|part| part.0 == "algo" || !is_common(part));
        parts.extend(own.map(|(key, value)| (format!("{letter}.{key}"), value.clone())));
    }
    parts.retain(|(key, _)| key != "algo");
    parts
}

impl Arm {
    /// `own` are the arm's own pairs, and `shared` are those for every arm.
    fn resolve(mut own: Pairs, shared: &Pairs, typed: bool, resolve: ResolveArm) -> Result<Self> {
        let label = own.free_text("label", LONGEST_LABEL)?;
        own.take("label");
        let mut all = shared.clone();
        own.iter().for_each(|(key, value)| all.set(key, value));
        let mut barred = NOT_AN_ARMS.iter().chain(&PRESENTATION).chain(&brief::KEYS);
        if let Some(key) = barred.find(|key| all.get(key).is_some()) {
            return Err(Error::new(format!(
                "{key} cannot be set for an arm. The comparison's seeds, first-seed and budget \
                 say what is trained."
            )));
        }
        own.take(THRESHOLD.key);
        let spec = resolve(&all, typed)?.using_all(&own)?;
        let threshold = all.get(THRESHOLD.key).filter(|text| *text != THRESHOLD.default);
        let threshold = threshold.map(|text| THRESHOLD.parse_as::<f64>(text)).transpose()?;
        Ok(Self { threshold: threshold.filter(|level| *level != spec.score_target()), spec, label })
    }

    /// Everything that affects the arm's runs, as a link has it.
    pub(super) fn run_parts(&self) -> Parts {
        of_arm(&self.spec.to_string())
    }

    pub(super) fn parts(&self) -> Parts {
        self.with_threshold(self.run_parts())
    }

    /// Its parts as they were read, with the whole of a user's files.
    fn whole_parts(&self) -> Parts {
        self.with_threshold(of_arm(&self.spec.parts().join("&")))
    }

    fn with_threshold(&self, mut parts: Parts) -> Parts {
        parts.push((THRESHOLD.key.to_owned(), self.spelled_threshold()));
        parts
    }

    /// A copy to hand out, which has only what training reaches of a user's files.
    pub fn shared(&self) -> Self {
        Self { spec: self.spec.shared(), ..self.clone() }
    }

    /// The arm as a run's spec, without a seed or a length.
    pub fn typed(&self) -> String {
        let parts = self.whole_typed_parts().into_iter().filter(|part| part.0 != THRESHOLD.key);
        joined(parts.collect()).join("&")
    }

    /// What was chosen for it and has an effect, for describing it to others.
    pub(super) fn typed_parts(&self) -> Parts {
        let mut parts = self.whole_typed_parts();
        parts.retain(|(key, _)| !self.spec.unused_keys().contains(&key.as_str()));
        parts
    }

    /// What the preset does not give.
    fn whole_typed_parts(&self) -> Parts {
        let mut parts = of_arm(&self.spec.typed());
        let level = self.threshold.map(|level| Value::Real(level).to_string());
        parts.extend(level.map(|level| (THRESHOLD.key.to_owned(), level)));
        parts
    }
}

/// Each arm's own pairs, and the pairs that are for all arms.
fn by_arm(pairs: &Pairs, values: &Values) -> Result<(Vec<Pairs>, Pairs)> {
    let (mut arms, mut shared) = (vec![Pairs::default()], Pairs::default());
    for (key, value) in pairs.iter() {
        if let Some((name, own)) = key.split_once('.') {
            let arm = arm_named(name).ok_or_else(|| {
                let (key, last) = (quoted(key), letter(MOST_ARMS - 1));
                Error::new(format!(
                    "{key} names no arm: the arms are a to z, and then aa to {last}."
                ))
            })?;
            arms.resize(arms.len().max(arm + 1), Pairs::default());
            arms[arm].set(own, value);
        } else if !PRESENTATION.contains(&key) && values.get(key).is_none() {
            shared.set(key, value);
        }
    }
    match arms.iter().position(|arm| arm.keys().next().is_none()).filter(|_| arms.len() > 1) {
        Some(gap) => Err(Error::new(format!(
            "Arm {0} has no settings, and a later arm has. Give it one, such as {0}.algo=es.",
            letter(gap)
        ))),
        None => Ok((arms, shared)),
    }
}

impl Comparison {
    /// Reads what [`Self::in_full`] wrote. As in a shared link, a key that it lacks was added
    /// later, and has the behaviour from before.
    pub fn from_full(text: &str) -> Result<Self> {
        Self::resolve(&Pairs::written(text)?, false, Spec::resolve_any)
    }

    pub(super) fn resolve(pairs: &Pairs, typed: bool, resolve_arm: ResolveArm) -> Result<Self> {
        pairs.check_form()?;
        let kind = LinkKind::named_in(pairs)?;
        if !kind.is_study() {
            return Err(kind.misplaced());
        }
        let values = read_values(settings_of(kind), pairs, &[])?;
        let (own, mut shared) = by_arm(pairs, &values)?;
        // What is left of the table's keys does not apply to the other settings.
        settings_of(kind).for_each(|setting| _ = shared.take(setting.key));
        let ready = Ready::named_in(pairs)?;
        let arms = own.into_iter().zip(letters()).map(|(own, letter)| {
            Arm::resolve(own, &shared, typed, resolve_arm)
                .map_err(|error| of_letter(&letter, error))
        });
        let width = pairs.get(FIGURE_WIDTH.key).unwrap_or(FIGURE_WIDTH.default);
        let presentation = Presentation {
            title: pairs.free_text("title", LONGEST_TITLE)?,
            x_label: pairs.free_text("x-label", LONGEST_LABEL)?,
            y_label: pairs.free_text("y-label", LONGEST_LABEL)?,
            figure_width: FIGURE_WIDTH.parse_as(width)?,
            ready,
        };
        let arms = arms.collect::<Result<_>>()?;
        let mut comparison = Self { kind, values, arms, presentation, claim: Claim::None };
        if typed && pairs.get("budget").is_none() {
            comparison.set_budget(comparison.usual_budget());
        }
        comparison.check(&shared)
    }

    /// Refuses any of these keys that is the study's own, and has no effect.
    pub(super) fn refuse_idle<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Result<()> {
        for key in keys.filter(|key| self.values.get(key).is_none()) {
            let setting = settings_of(self.kind).find(|setting| setting.key == key);
            if let Some((other, any)) = setting.and_then(|setting| setting.only_when) {
                let any = any.join(" or ");
                return Err(Error::new(format!("{key} applies only when {other} is {any}.")));
            }
        }
        Ok(())
    }

    /// Refuses a shared key that no arm uses, and a link that could not be read back.
    fn check(self, shared: &Pairs) -> Result<Self> {
        let parts: Parts = self.arms.iter().flat_map(Arm::whole_parts).collect();
        let used = || parts.iter().map(|(key, _)| key.as_str()).chain(["preset"]);
        if let Some(key) = shared.keys().find(|key| used().all(|other| !is_same_key(other, key))) {
            let own = settings_of(self.kind).map(|setting| setting.key);
            let hint = match key {
                "steps" => " Did you mean budget?".to_owned(),
                _ => suggestion(key, used().chain(own.clone()).chain(PRESENTATION)),
            };
            return Err(Error::new(format!(
                "{} is a setting of neither the study nor any arm.{hint} The study has: {}.",
                quoted(key),
                own.collect::<Vec<_>>().join(", ")
            )));
        }
        let game = self.arms.iter().find(|arm| arm.spec.task.game().is_some());
        if let Some(id) = game.filter(|_| self.plan().is_some()).map(|arm| arm.spec.entry.id) {
            let why = format!("{id} is a game, and a robustness study tests a single agent.");
            return Err(Error::new(why));
        }
        memory::check(self.room(1, memory::COMPUTER).1, memory::COMPUTER, "any run")?;
        let (size, most) = (size_without_files(&self.link(Fingerprint::default())), LONGEST_SPEC);
        if size > most {
            return Err(Error::new(format!(
                "This comparison's link would have {size} characters; the limit is {most}. \
                 Use fewer arms, or shorter labels."
            )));
        }
        Ok(self)
    }

    fn settings(&self) -> Parts {
        let own = self.values.iter().map(|(key, value)| ((*key).to_owned(), value.to_string()));
        [("kind".to_owned(), self.kind.id().to_owned())].into_iter().chain(own).collect()
    }

    /// What the checksum is over: the settings, and each arm's every key with the arm's letter.
    fn sealed_parts(&self, of_arm: fn(&Arm) -> Parts) -> Parts {
        let mut parts = self.settings();
        for (arm, letter) in self.arms.iter().zip(letters()) {
            parts.extend(of_arm(arm).into_iter().map(|(key, it)| (format!("{letter}.{key}"), it)));
        }
        parts
    }

    fn shown(&self) -> Parts {
        let Presentation { title, x_label, y_label, figure_width, ready } = &self.presentation;
        let labels = self.arms.iter().zip(letters());
        let labels = labels.map(|(arm, letter)| (format!("{letter}.label"), &arm.label));
        let texts = [("title", title), ("x-label", x_label), ("y-label", y_label)];
        let mut parts: Parts = labels
            .chain(texts.map(|(key, text)| (key.to_owned(), text)))
            .filter_map(|(key, text)| Some((key, encode_free_text(text.as_deref()?))))
            .collect();
        if figure_width.to_string() != FIGURE_WIDTH.default {
            parts.push((FIGURE_WIDTH.key.to_owned(), figure_width.to_string()));
        }
        parts.extend(ready.map(|it| (ready::KEY.to_owned(), it.name())));
        parts
    }

    fn spelled(&self, settings: Parts, of_arm: fn(&Arm) -> Parts) -> String {
        let arms = factored(&self.arms.iter().map(of_arm).collect::<Vec<_>>());
        joined([settings, arms, self.shown()].concat()).join("&")
    }

    /// The study as text that leaves nothing to the presets, which may differ on another machine.
    pub fn in_full(&self) -> String {
        self.spelled(self.settings(), Arm::parts)
    }

    /// A copy to hand out, which has only what training reaches of a user's files.
    pub fn shared(&self) -> Self {
        Self { arms: self.arms.iter().map(Arm::shared).collect(), ..self.clone() }
    }

    /// The shortest text with these settings. It has the whole text of a user's files.
    pub fn typed(&self) -> String {
        let mut settings = self.settings();
        let is_default = |key: &str, value: &str| {
            settings_of(self.kind).any(|setting| setting.key == key && setting.default == value)
        };
        settings.retain(|(key, value)| {
            ["seeds", "budget"].contains(&&**key) || !is_default(key, value)
        });
        self.spelled(settings, Arm::whole_typed_parts)
    }

    /// All that the fingerprint depends on.
    pub fn fingerprinted(&self) -> String {
        let arms = self.arms.iter().flat_map(Arm::run_parts);
        joined(self.settings().into_iter().chain(arms).collect()).join("&")
    }

    fn experiments(&self) -> Vec<&Experiment> {
        self.arms.iter().map(|arm| &*arm.spec).collect()
    }

    /// Why the study may differ from what its link says, if a correction touches it.
    pub fn correction(&self) -> Option<String> {
        corrections::explanation(self.arms[0].spec.claim_version, Stake::Score, &self.experiments())
    }

    /// What the user should know if some of its results are of this version.
    pub fn provenance(&self, version: u32) -> Option<String> {
        corrections::changes_since(version, Stake::Score, &self.experiments()).map(|changes| {
            format!(
                "Runs that an earlier release of evotab trained are used here as they were, so \
                 training the study afresh may give other scores. {changes}"
            )
        })
    }

    /// The shared link of a study that this release trained, or whose claim is passed on.
    pub fn link(&self, fingerprint: Fingerprint) -> String {
        self.link_of_version(VERSION, fingerprint)
    }

    /// `version` is that of its oldest result.
    pub(crate) fn link_of_version(&self, version: u32, fingerprint: Fingerprint) -> String {
        let is_claimed = self.claim == Claim::Fingerprint(fingerprint);
        let claimed = if is_claimed { self.arms[0].spec.claim_version } else { VERSION };
        let version =
            corrections::version_of(Stake::Score, &self.experiments()).min(version).min(claimed);
        sealed(version, &self.in_full(), joined(self.sealed_parts(Arm::parts)), fingerprint)
    }
}
