//! A user's model as the value of `model`.

use crate::settings::source;
use evotab_physics::mjcf::{self, LONGEST};
use evotab_physics::model::{Joint, JointKind};
use evotab_text::error::Result;

/// It fails if the model cannot be read.
pub fn packed(mjcf: &str) -> Result<String> {
    mjcf::read(&source::cleaned(mjcf))?;
    Ok(source::packed(mjcf))
}

/// Whether the model is planar and its first joint is a level slide, so that a built-in runner's rules
/// suit it. Any other model gets a task in Python.
pub fn is_runner(mjcf: &str) -> bool {
    let slides = |it: &Joint| it.kind == JointKind::Slide && !super::fit::rises(it);
    mjcf::read(&source::cleaned(mjcf)).is_ok_and(|it| slides(&it.joints[0]))
}

/// The value for the same model, with only what training and its picture use.
pub fn trimmed(word: &str) -> Result<String> {
    Ok(source::packed(&mjcf::trimmed(&unpacked(word)?)?))
}

pub fn unpacked(word: &str) -> Result<String> {
    source::unpacked("model", word, LONGEST, "FILE.xml")
}
