//! Every environment and method, in the order in which they are offered.

pub mod presets;
pub mod solved_rates;

use crate::env::own::OWN;
use crate::env::{self, EnvEntry, game};
use crate::method::{MethodEntry, agents, auto, diversity, evolution, function, gradient};
use evotab_text::error::{Result, unknown};
use std::sync::OnceLock;

// These are statics, since a constant would compile every entry again in each crate that names it.
pub static ENVIRONMENTS: &[&EnvEntry] = &[
    &env::cart_pole::CART_POLE,
    &env::pendulum::PENDULUM,
    &env::acrobot::ACROBOT,
    &env::mountain_car::DISCRETE,
    &env::mountain_car::CONTINUOUS,
    &env::swing_up::SWING_UP,
    &env::inverted_pendulum::INVERTED_PENDULUM,
    &env::lqr::LQR,
    &env::box2d::LANDER,
    &env::box2d::CONTINUOUS_LANDER,
    &env::box2d::WALKER,
    &env::box2d::HARDCORE_WALKER,
    &env::point::ORIGINAL,
    &env::point::WIDE,
    &env::maze::MEDIUM,
    &env::maze::HARD,
    &env::maze::DRAWN,
    &env::robot::HOPPER,
    &env::robot::CHEETAH,
    &env::robot::WALKER,
    &env::robot::SWIMMER,
    &env::robot::ANT,
    &env::robot::HUMANOID,
    &env::robot::STANDUP,
    &env::robot::REACHER,
    &env::robot::PENDULUM,
    &env::robot::DOUBLE_PENDULUM,
    &env::compiled::PYTHON,
    &env::compiled::BALL_BEAM,
    &env::compiled::DRONE,
    &env::compiled::LANDER,
    &env::compiled::WATER_TANK,
    &env::compiled::GRID_WORLD,
    &env::compiled::QUADRUPED,
    &env::compiled::ARM,
    &env::compiled::QUADROTOR,
    &env::compiled::BALANCER,
    &env::compiled::ANT_WALL,
    &env::compiled::SHAPED_CAR,
    &game::differential::TWO_QUADRATICS,
    &game::differential::ZERO_SUM,
    &game::differential::SMOOTH_PENNIES,
    &game::differential::TRIGONOMETRIC,
    &game::differential::ROTATIONAL,
    &game::matrix::CYCLING,
    &game::matrix::MATCHING_PENNIES,
    &game::matrix::ZERO_SUM,
    &game::matrix::PRISONERS_DILEMMA,
    &game::matrix::STAG_HUNT,
    &game::matrix::CHICKEN,
    &game::matrix::HARMONY,
    &game::matrix::COORDINATION,
    &game::matrix::PREFERENCE,
    &game::matrix::CLIMBING,
    &game::matrix::PENALTY,
    &game::beauty::BEAUTY_CONTEST,
    &game::spread::SPREAD,
    &game::tag::TAG,
];

pub static METHODS: &[&MethodEntry] = &[
    &evolution::es::ES,
    &evolution::ars::ARS,
    &evolution::cma_es::CMA_ES,
    &evolution::sep_cma_es::SEP_CMA_ES,
    &evolution::pgpe::PGPE,
    &evolution::snes::SNES,
    &evolution::ga::GA,
    &evolution::random::RANDOM,
    &diversity::dvd::DVD,
    &diversity::ns_es::NS_ES,
    &diversity::ns_es::NSR_ES,
    &diversity::ns_es::NSRA_ES,
    &diversity::ns_ga::NS_GA,
    &diversity::map_elites::MAP_ELITES,
    &diversity::cma_mae::CMA_MAE,
    &gradient::trpo::TRPO,
    &gradient::ppo::PPO,
    &auto::AUTO,
    &agents::ddpg::DDPG,
    &agents::ddpg::MADDPG,
    &agents::ddpg::DDPG_OM,
    &agents::masql::MASQL,
    &agents::pr2_ac::PR2_AC,
    &agents::pr2_q::PR2_Q,
    &agents::ascent::GRADIENT_ASCENT,
];

/// What `env=custom` means, in a program that has an environment of its own to put behind it.
pub static CUSTOM: OnceLock<&'static EnvEntry> = OnceLock::new();

/// Letter case and the `-vN` are optional. Of two with one short name, the first listed has it.
pub fn task(key: &str, name: &str) -> Result<&'static EnvEntry> {
    #[cfg(test)]
    if name == crate::env::reservoirs::RESERVOIRS.id {
        return Ok(&crate::env::reservoirs::RESERVOIRS);
    }
    if key == "env" && name == OWN.id {
        return Ok(CUSTOM.get().copied().unwrap_or(&OWN));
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
    if name == function::FUNCTION.id && function::IS_OFFERED.get() {
        return Ok(&function::FUNCTION);
    }
    let found = METHODS.iter().find(|method| method.id == name.replace('_', "-"));
    found.copied().ok_or_else(|| unknown(key, name, METHODS.iter().map(|m| m.id).collect()))
}
