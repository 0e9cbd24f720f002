//! What a brief means for its spec.

use super::Spec;
use super::brief::Brief;
use crate::env::compiled::SOURCE;
use crate::settings::Value;
use crate::settings::pairs::{LONGEST_SPEC, Pairs};
use evotab_text::error::{Error, Result};

impl Spec {
    /// The keys that its brief does not let anyone change, with their values.
    pub fn fixed(&self) -> Vec<(&'static str, String)> {
        let names = [("env", self.entry.id), ("algo", self.method.id)];
        let names = names.map(|(key, name)| (key, "", Some(name.to_owned())));
        let settings = self.groups().into_iter().flat_map(|(heading, all)| {
            all.iter()
                .map(move |it| (it.key, heading, self.values.get(it.key).map(Value::to_string)))
        });
        let all = names.into_iter().chain(settings);
        all.filter(|(key, heading, _)| !self.brief.frees(key, heading))
            .filter_map(|(key, _, value)| Some((key, value?)))
            .collect()
    }

    /// The score that its homework asks for, if there is one.
    pub fn homework_target(&self) -> Option<f64> {
        self.brief.target.or(Some(self.success()).filter(|target| target.is_finite()))
    }

    /// With the title and the brief of these pairs in place of its own.
    pub fn briefed(&self, pairs: &Pairs) -> Result<Self> {
        let title = pairs.free_text("title", super::LONGEST_TITLE)?;
        let spec = Self { title, brief: Brief::read(pairs)?, ..self.clone() };
        spec.check_target()?;
        spec.checking_its_brief()
    }

    /// Refuses a target above the task's highest return. Homework that was handed out with one
    /// must still open, so this is no part of reading a link.
    pub fn check_target(&self) -> Result<()> {
        let [_, most] = self.task.env.scoring.return_range;
        // Longer episodes or another reward would raise the highest return.
        let is_fixed = |key| self.fixed().iter().any(|(fixed, _)| *fixed == key);
        let may_rise = self.file.is_some()
            || self.brief.frees(SOURCE.key, "File")
            || most > 0.0 && self.values.get("horizon").is_some() && !is_fixed("horizon");
        match self.brief.target {
            Some(target) if target > most && !may_rise => Err(Error::new(format!(
                "No run can score {}: the highest possible score on {} is {}.",
                Value::Real(target),
                self.entry.id,
                Value::Real(most)
            ))),
            _ => Ok(()),
        }
    }

    /// Refuses a target that no run could meet, and a prompt whose link could not be read back.
    pub(super) fn checking_its_brief(self) -> Result<Self> {
        if let Some(measure) = self.scored_measure().filter(|_| self.brief.target > Some(0.0)) {
            return Err(Error::new(format!(
                "target cannot be above 0 here: the score is minus the {measure}."
            )));
        }
        let size = self.brief.prompt.as_ref().map(|_| self.link(1, Default::default()).len());
        match size.filter(|size| *size > LONGEST_SPEC) {
            Some(size) => Err(Error::new(format!(
                "With this prompt the link would have {size} characters; the limit is {LONGEST_SPEC}. Shorten it."
            ))),
            None => Ok(self),
        }
    }
}
