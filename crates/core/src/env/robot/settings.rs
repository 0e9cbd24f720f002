//! The settings that robots share. Where Gymnasium has a keyword argument, the key is its name.

use crate::env::{PARAMETERS, Visibility, gravity, horizon};
use crate::settings::{Role, Setting, config};

/// A multiple of the model's own figure.
pub(super) const fn multiple(label: &'static str, least: f64, help: &'static str) -> Setting {
    Setting::real(label, least, 100.0).default("1").role(Role::Physical).help(help)
}

pub(super) const fn weight(
    label: &'static str,
    default: &'static str,
    help: &'static str,
) -> Setting {
    Setting::real(label, -1000.0, 1000.0).default(default).help(help)
}

pub(super) const MOTOR: Setting = multiple("Motor strength", 0.0, "Times the model's.");
pub(super) const GRAVITY: Setting = gravity("9.81");
pub(super) const EARTHS_GRAVITY: f32 = 9.81;

pub(super) const RESET_NOISE: Setting = Setting::real("Start noise", 0.0, 10.0)
    .default("0.1")
    .help("How far each position and speed may be from rest at the start.");

config! {
    pub(super) struct Common {
        frame_skip: u32 = Setting::whole("Frame skip", 1, 100)
            .default("4")
            .help("The time steps of the physics that one action lasts."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("1000"),
    }
}
