//! Every environment and method, in the order in which they are offered.

use crate::env::game::matrix::named;
use crate::env::game::{beauty, differential, spread, tag};
use crate::env::{
    acrobot, cart_pole, inverted_pendulum, lqr, maze, mountain_car, pendulum, point, swing_up,
};
use crate::error::{Error, Result, quoted, suggestion};
use crate::method::MethodEntry;
use crate::method::agents::entries as agents;
use crate::method::diversity::{cma_mae, dvd, map_elites, ns_es, ns_ga};
use crate::method::evolution::{ars, cma_es, es, ga, pgpe, random, sep_cma_es, snes};
use crate::method::gradient::{ppo, trpo};
use crate::rollout::Environment;

pub(crate) const ENVIRONMENTS: &[&dyn Environment] = &[
    &cart_pole::CART_POLE,
    &pendulum::PENDULUM,
    &acrobot::ACROBOT,
    &mountain_car::DISCRETE,
    &mountain_car::CONTINUOUS,
    &swing_up::SWING_UP,
    &inverted_pendulum::INVERTED_PENDULUM,
    &lqr::LQR,
    &point::ORIGINAL,
    &point::WIDE,
    &maze::MEDIUM,
    &maze::HARD,
    &maze::DRAWN,
    &differential::TWO_QUADRATICS,
    &differential::ZERO_SUM,
    &differential::SMOOTH_PENNIES,
    &differential::TRIGONOMETRIC,
    &differential::ROTATIONAL,
    &named::CYCLING,
    &named::MATCHING_PENNIES,
    &named::ZERO_SUM,
    &named::PRISONERS_DILEMMA,
    &named::STAG_HUNT,
    &named::CHICKEN,
    &named::HARMONY,
    &named::COORDINATION,
    &named::PREFERENCE,
    &named::CLIMBING,
    &named::PENALTY,
    &beauty::BEAUTY_CONTEST,
    &spread::SPREAD,
    &tag::TAG,
];

pub(crate) const METHODS: &[&MethodEntry] = &[
    &es::ES,
    &ars::ARS,
    &cma_es::CMA_ES,
    &sep_cma_es::SEP_CMA_ES,
    &pgpe::PGPE,
    &snes::SNES,
    &ga::GA,
    &dvd::DVD,
    &ns_es::NS_ES,
    &ns_es::NSR_ES,
    &ns_es::NSRA_ES,
    &ns_ga::NS_GA,
    &map_elites::MAP_ELITES,
    &cma_mae::CMA_MAE,
    &trpo::TRPO,
    &ppo::PPO,
    &agents::DDPG,
    &agents::MADDPG,
    &agents::DDPG_OM,
    &agents::MASQL,
    &agents::PR2_AC,
    &agents::PR2_Q,
    &agents::GRADIENT_ASCENT,
    &random::RANDOM,
];

/// Letter case and the `-vN` are optional.
pub(crate) fn environment(name: &str) -> Result<&'static dyn Environment> {
    let found = ENVIRONMENTS.iter().find(|environment| {
        let id = environment.info().id;
        let short = id.split_once("-v").map_or(id, |(short, _)| short);
        id.eq_ignore_ascii_case(name) || short.eq_ignore_ascii_case(name)
    });
    found.copied().ok_or_else(|| unknown("env", name, environment_ids()))
}

pub(crate) fn environment_ids() -> Vec<&'static str> {
    ENVIRONMENTS.iter().map(|environment| environment.info().id).collect()
}

pub(crate) fn method(key: &str, name: &str) -> Result<&'static MethodEntry> {
    let found = METHODS.iter().find(|method| method.id == name.replace('_', "-"));
    found.copied().ok_or_else(|| unknown(key, name, METHODS.iter().map(|m| m.id).collect()))
}

pub(super) fn unknown(key: &str, name: &str, known: Vec<&str>) -> Error {
    let (list, hint) = (known.join(", "), suggestion(name, known.iter().copied()));
    Error::new(format!("{key} must be one of {list}, not {}.{hint}", quoted(name)))
}
