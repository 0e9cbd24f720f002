//! A user's model as the value of `model`.

use crate::settings::source;
use evotab_physics::mjcf::{self, LONGEST};
use evotab_text::error::Result;

/// It fails if the model cannot be read.
pub fn packed(mjcf: &str) -> Result<String> {
    mjcf::read(&source::cleaned(mjcf))?;
    Ok(source::packed(mjcf))
}

/// The value for the same model, with only what training and its picture use.
pub fn trimmed(word: &str) -> Result<String> {
    Ok(source::packed(&mjcf::trimmed(&unpacked(word)?)?))
}

pub fn unpacked(word: &str) -> Result<String> {
    source::unpacked("model", word, LONGEST, "FILE.xml")
}
