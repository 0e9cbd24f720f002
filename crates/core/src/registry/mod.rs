//! Finds environments and methods by name, and their presets.

mod lists;
pub mod presets;
pub mod solved_rates;

use crate::env::EnvEntry;
use crate::method::MethodEntry;
use evotab_text::error::{Result, unknown};
pub use lists::{ENVIRONMENTS, METHODS};

/// Letter case and the `-vN` are optional. Of two with one short name, the first listed has it.
pub fn task(key: &str, name: &str) -> Result<&'static EnvEntry> {
    #[cfg(test)]
    if name == crate::env::reservoirs::RESERVOIRS.id {
        return Ok(&crate::env::reservoirs::RESERVOIRS);
    }
    let found = ENVIRONMENTS.iter().find(|EnvEntry { id, .. }| {
        let short = id.split_once("-v").map_or(*id, |(short, _)| short);
        id.eq_ignore_ascii_case(name) || short.eq_ignore_ascii_case(name)
    });
    found.copied().ok_or_else(|| unknown(key, name, environment_ids()))
}

pub(crate) fn environment_ids() -> Vec<&'static str> {
    ENVIRONMENTS.iter().map(|environment| environment.id).collect()
}

pub fn method(key: &str, name: &str) -> Result<&'static MethodEntry> {
    let found = METHODS.iter().find(|method| method.id == name.replace('_', "-"));
    found.copied().ok_or_else(|| unknown(key, name, METHODS.iter().map(|m| m.id).collect()))
}
