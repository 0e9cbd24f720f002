//! Settings that several environments have.

use crate::settings::{Role, Setting, choice};

pub const fn horizon(default: &'static str) -> Setting {
    Setting::whole("Time limit", 1, 10_000)
        .default(default)
        .role(Role::Horizon)
        .help("The horizon: the most steps in an episode, after which it is truncated.")
}

choice! {
    pub(super) enum Visibility {
        Hidden = "hidden",
        Shown = "shown",
    }
}

/// An environment with two [`Role::Varied`] parameters offers this setting.
pub(super) const PARAMETERS: Setting = Setting::choice("Varied parameters")
    .help("Whether the policy also sees by what share the two varied parameters are off.");

const fn physical(label: &'static str, min: f64, max: f64, default: &'static str) -> Setting {
    Setting::real(label, min, max).default(default).role(Role::Physical)
}

pub(super) const fn gravity(default: &'static str) -> Setting {
    physical("Gravity", 0.0, 100.0, default).help("In m/s².")
}

pub(super) const fn mass(label: &'static str, default: &'static str) -> Setting {
    physical(label, 0.001, 1000.0, default).help("In kilograms.")
}

pub(super) const fn length(label: &'static str, default: &'static str) -> Setting {
    physical(label, 0.01, 100.0, default).help("In metres.")
}

pub(super) const fn strength(label: &'static str, default: &'static str) -> Setting {
    physical(label, 0.0, 1000.0, default)
}
