//! Environments that several agents play at once.

mod particles;
mod rules;
mod square;
mod table;
#[cfg(test)]
mod tests;

use super::EnvEntry;
pub(crate) use rules::{GameSpec, Goal, Measure};
use rules::{Rules, blind};
use table::{Game, REWARD, Reward};

crate::register::register!(EnvEntry {
    differential: [TWO_QUADRATICS, ZERO_SUM, SMOOTH_PENNIES, TRIGONOMETRIC, ROTATIONAL],
    matrix: [
        CYCLING,
        MATCHING_PENNIES,
        ZERO_SUM,
        PRISONERS_DILEMMA,
        STAG_HUNT,
        CHICKEN,
        HARMONY,
        COORDINATION,
        PREFERENCE,
        CLIMBING,
        PENALTY,
    ],
    beauty: [BEAUTY_CONTEST],
    spread: [SPREAD],
    tag: [TAG],
});
