//! A spec: every setting of a run, read from a link or typed, and written back as either.

pub(crate) mod brief;
mod changes;
mod kind;
mod lesson;
mod link;
mod parse;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

use crate::env::EnvSpec;
use crate::env::compiled::SOURCE;
use crate::experiment::Experiment;
use crate::experiment::table::RunConfig;
use crate::fingerprint::Fingerprint;
use crate::method::MethodEntry;
use crate::policy::Policy;
use crate::registry::presets;
use crate::render::{Blank, Render};
use crate::settings::{pairs, setting};
use brief::Brief;
pub(crate) use kind::LinkKind;
pub(crate) use link::{Claim, Seal, is_local, sealed};
pub(crate) use parse::other_keys;
use std::fmt;
use std::sync::Arc;

pub(crate) const LONGEST_TITLE: usize = 120;

/// Every setting of a run, checked.
///
/// Parse one from `key=value` pairs joined by `&`, or from a whole link. It displays as pairs
/// with nothing left out.
#[derive(Clone)]
pub struct Spec {
    pub(crate) experiment: Experiment,
    render: Option<Arc<dyn Render>>,
    pub(crate) title: Option<String>,
    pub(crate) brief: Brief,
    /// The method that the page trains beside this one.
    beside: Option<&'static MethodEntry>,
    pub(crate) claim: Claim,
    carried: Option<Option<Policy>>,
}

/// A spec is an experiment with a picture and words round it. Training is given only the former.
#[doc(hidden)]
impl std::ops::Deref for Spec {
    type Target = Experiment;

    fn deref(&self) -> &Experiment {
        &self.experiment
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.parts().join("&"))
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Spec({self})")
    }
}

impl Spec {
    pub(crate) fn claiming(self, claim: Claim) -> Self {
        Self { claim, carried: None, ..self }
    }

    /// Answers for what this link says of its result.
    pub(crate) fn take_claim_of(&mut self, link: Self) {
        (self.claim, self.carried) = (link.claim, link.carried);
    }

    pub(crate) fn render(&self) -> &dyn Render {
        self.render.as_deref().unwrap_or(&Blank)
    }

    /// Those that do not depend on the run's length.
    pub(crate) fn world_cautions(&self) -> Vec<String> {
        let of_target = self.target_caution().filter(|_| self.brief.target.is_none());
        let EnvSpec { cautions, mishaps, .. } = &self.task.env;
        let of_file = [&mishaps.failure, &mishaps.warning].map(|it| it.get().cloned());
        let others = [of_target, self.horizon_caution()].into_iter().chain(of_file).flatten();
        cautions.iter().cloned().chain(others).collect()
    }

    /// What the user should know before training.
    pub(crate) fn cautions(&self) -> Vec<String> {
        let world = self.world_cautions().into_iter();
        world.chain(self.schedule_cautions()).chain(self.weights_caution()).collect()
    }

    /// What affects only how the run is shown, as `key=value`.
    fn presentation(&self) -> Vec<String> {
        let title =
            self.title.as_deref().map(|title| format!("title={}", pairs::encode_free_text(title)));
        self.beside
            .map(|method| format!("beside={}", method.id))
            .into_iter()
            .chain(title)
            .chain(self.brief.parts())
            .collect()
    }

    /// Without what concerns only its showing and its link.
    pub(crate) fn alone(self) -> Self {
        Self { title: None, brief: Brief::default(), beside: None, ..self }.claiming(Claim::None)
    }

    pub(crate) fn with_run(&self, seed: u32, iterations: u32) -> Self {
        let mut spec = self.clone();
        spec.experiment.set_run(seed, iterations);
        spec
    }

    /// The shared link of a run that had this fingerprint after so many iterations. If a source
    /// makes it too long, and would not without what training never reaches, it leaves that out.
    pub(crate) fn link(&self, iterations: u32, fingerprint: Fingerprint) -> String {
        let whole = self.whole_link(iterations, fingerprint);
        let fits = |link: &String| link.len() <= pairs::LONGEST_SPEC;
        let shortened =
            self.file.as_ref().and_then(|file| file.shortened.clone()).filter(|_| !fits(&whole));
        let short = shortened.map(|source| {
            let mut spec = self.clone();
            spec.experiment.values.set(SOURCE.key, source);
            spec.whole_link(iterations, fingerprint)
        });
        short.filter(fits).unwrap_or(whole)
    }

    pub(crate) fn whole_link(&self, iterations: u32, fingerprint: Fingerprint) -> String {
        let reached = self.with_run(self.seed(), iterations);
        sealed(
            &[reached.parts(), self.presentation()].concat().join("&"),
            reached.parts(),
            fingerprint,
        )
    }

    /// The shortest typed spec with these settings: what the preset gives is left out.
    pub(crate) fn typed(&self) -> String {
        let preset = presets::for_pair(self.entry, self.method.id);
        let mut parts = self.parts();
        for setting in
            self.settings().filter(|setting| setting.key != setting!(RunConfig::seed).key)
        {
            if let Some(value) = self.preset_value(setting, &preset) {
                parts.retain(|part| *part != format!("{}={value}", setting.key));
            }
        }
        parts.into_iter().chain(self.presentation()).collect::<Vec<_>>().join("&")
    }
}
