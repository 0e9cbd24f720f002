//! The papers' own experiments, ready to run. The key `ready` names one, and a study that has it
//! ends with a verdict on each of the paper's claims.

pub mod design;
mod designs;
mod fit;

use design::{Design, Robot};
pub use designs::DESIGNS;
use evotab_core::settings::pairs::Pairs;
use evotab_core::spec::LinkKind;
use evotab_text::error::{Result, unknown};

pub(super) const KEY: &str = "ready";
const FULL: &str = "-full";

#[derive(Clone, Copy)]
pub struct Ready {
    pub design: &'static Design,
    pub robot: &'static Robot,
}

impl std::fmt::Debug for Ready {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name())
    }
}

impl Design {
    pub fn studies(&'static self) -> impl Iterator<Item = Ready> {
        self.robots.iter().map(move |robot| Ready { design: self, robot })
    }
}

impl Ready {
    pub fn all() -> impl Iterator<Item = Self> {
        DESIGNS.iter().flat_map(Design::studies)
    }

    pub fn name(self) -> String {
        format!("{}-{}", self.design.name, self.robot.name)
    }

    /// With whether the name asks for the full size.
    pub fn named(name: &str) -> Result<(Self, bool)> {
        let short = name.strip_suffix(FULL);
        let found = Self::all().find(|it| it.name() == short.unwrap_or(name));
        found.map(|it| (it, short.is_some())).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(Self::name));
            unknown(KEY, name, names.iter().map(String::as_str).collect())
        })
    }

    /// The shortest spec that opens it.
    pub fn spec(self, is_full: bool) -> String {
        let size = if is_full { FULL } else { "" };
        format!("kind={}&{KEY}={}{size}", self.design.kind.id(), self.name())
    }

    /// Its seeds and its budget.
    pub fn size(self, is_full: bool) -> (u32, u32) {
        self.robot.sizes[usize::from(is_full)]
    }

    fn pairs(self, is_full: bool) -> Result<Pairs> {
        let (seeds, budget) = self.size(is_full);
        let mut pairs =
            Pairs::written(&format!("seeds={seeds}&budget={budget}&{}", self.design.settings))?;
        Pairs::written(self.robot.settings)?.iter().for_each(|(key, value)| pairs.set(key, value));
        if let Some(checkpoints) = self.design.full_checkpoints.filter(|_| is_full) {
            pairs.set("checkpoints", &checkpoints.to_string());
        }
        Ok(pairs)
    }

    /// A spec that names a ready study and no task stands for that study, with its own keys on top.
    pub(super) fn expand(given: Pairs) -> Result<Pairs> {
        let has_task = given.keys().any(|key| key.rsplit('.').next() == Some("env"));
        let Some(name) = given.get(KEY).filter(|_| !has_task) else { return Ok(given) };
        given.check_form()?;
        let (ready, is_full) = Self::named(name)?;
        if LinkKind::named_in(&given)? != ready.design.kind {
            return Err(ready.design.kind.misplaced());
        }
        let mut pairs = ready.pairs(is_full)?;
        given.iter().for_each(|(key, value)| pairs.set(key, value));
        Ok(pairs)
    }

    /// The one that these pairs name.
    pub(super) fn named_in(pairs: &Pairs) -> Result<Option<Self>> {
        Ok(pairs.get(KEY).map(Self::named).transpose()?.map(|found| found.0))
    }

    pub fn claims(self) -> impl Iterator<Item = String> {
        let episodes = evotab_text::words::grouped(self.robot.episodes.into());
        self.design.claims.iter().map(move |claim| claim.says.replace("{episodes}", &episodes))
    }
}
