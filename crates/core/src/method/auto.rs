//! The portfolio that `auto` races. `run/race/` has the race itself.
//!
//! A link names its entrants, so an entrant's settings must never change once it is released. A
//! better one gets a new name.

use super::paper::{Paper, Venue};
use super::{Learning, MethodEntry, Size};
use crate::settings::{Kind, Setting, config};

/// Each entrant's name, and its settings. Those that it leaves out have their defaults. The `{fitted}`
/// scale of rewards follows from those that random actions get.
#[rustfmt::skip]
pub const ENTRANTS: &[(&str, &str)] = &[
    ("linear", "algo=cma-es&policy=linear&population=32&sigma=0.5&episodes=4"),
    ("sep-cma", "algo=sep-cma-es&policy=mlp&hidden=8&init=lecun&population=64&sigma=0.5&episodes=2"),
    ("snes", "algo=snes&policy=mlp&hidden=16&init=lecun&population=64&sigma=0.3&episodes=4"),
    ("ga", "algo=ga&policy=mlp&hidden=16&init=lecun&population=128&sigma=0.3&top=0.1&episodes=2"),
    ("ppo", "algo=ppo&policy=mlp&hidden=16x16&critic=16x16&init=orthogonal&squash=clip&lr=0.005&n-steps=4096&batch-size=256&n-epochs=3&ent-coef=0.01&episodes=8"),
    ("memory", "algo=sep-cma-es&policy=gru&hidden=4&init=lecun&population=32&sigma=0.5&episodes=4"),
    ("lean-linear", "algo=cma-es&policy=linear&population=12&sigma=0.5&episodes=1"),
    ("lean-ppo", "algo=ppo&policy=mlp&hidden=32x32&critic=32x32&init=orthogonal&squash=clip&lr=0.001"),
    ("lean-memory", "algo=sep-cma-es&policy=gru&hidden=2&init=lecun&population=12&sigma=0.5&episodes=1"),
    ("robot-ppo", "algo=ppo&policy=mlp&hidden=32x32&critic=32x32&init=orthogonal&squash=clip&lr=0.001&lr-decay=0.002&n-steps=8000&batch-size=256&n-epochs=3&gae=0.9&discount=0.98&std=0.3&episodes=1&reward-scale={fitted}"),
    ("robot-ars", "algo=ars&policy=linear&init=zero&squash=clip&population=64&sigma=0.05&lr=0.03&top=0.25&lr-decay=0.002&sigma-decay=0.001&episodes=1"),
    ("robot-cma", "algo=sep-cma-es&policy=mlp&hidden=8&init=lecun&population=64&sigma=0.3&episodes=1"),
    ("tune-es", "algo=es&population=64&sigma=0.03&lr=0.01&weight-decay=0&episodes=4"),
    ("tune-snes", "algo=snes&population=64&sigma=0.1&episodes=4"),
    ("tune-cma", "algo=cma-es&population=32&sigma=0.3&episodes=4"),
    ("tune-ppo", "algo=ppo&critic=16x16&lr=0.001&std=0.3&batch-size=256&n-epochs=4"),
];

/// What a step of a small policy costs, in the unit of `step-cost`.
pub const POLICY_COST: u64 = 200;

config! {
    pub struct AutoConfig {
        entrants: String = Setting::new("Entrants", Kind::Word { longest: 200 })
            .default("linear.sep-cma.snes.ga.ppo.memory")
            .help("The names of those that race, joined by dots. Leave out memory for a policy that needs no hidden state."),
        turn_steps: u64 = Setting::whole("Steps in a turn", 1, 1_000_000_000)
            .default("100000")
            .help("In each iteration one entrant trains for about this many steps, or for fewer if its own steps cost more. The preset follows the task."),
        step_cost: u64 = Setting::whole("Cost of a step", 0, 1_000_000_000)
            .default("100")
            .help("A step of the task in multiplications, against which the entrants' own arithmetic is weighed. The preset follows the task."),
    }
}

/// Leaves two significant digits.
fn two_digits(count: u64) -> u64 {
    let unit = 10_u64.pow(count.max(10).ilog10() - 1);
    count / unit * unit
}

/// A robot needs millions of steps, so its race takes about a minute. One that begins from a trained
/// policy keeps the entrants that suit such a start.
pub(crate) fn preset_for_a_robot(step_cost: u64, has_start: bool) -> String {
    const WORK_IN_A_TURN: u64 = 2_000_000_000;
    let turn = two_digits((WORK_IN_A_TURN / (step_cost + POLICY_COST)).clamp(10_000, 200_000));
    let entrants = if has_start { "" } else { "&entrants=robot-ppo.robot-ars.robot-cma" };
    let step_cost = two_digits(step_cost.min(1_000_000_000));
    format!("turn-steps={turn}&step-cost={step_cost}&validation=16&test=100{entrants}")
}

/// Gives a task a race of a few seconds. Its step takes this many multiplications, and its episodes
/// have at most this many steps.
pub(crate) fn preset_for(step_cost: u64, horizon: u32) -> String {
    const WORK_IN_A_TURN: u64 = 140_000_000;
    /// A dear task gets this many steps, as far as that takes at most three times the work.
    const USEFUL_STEPS: u64 = 20_000;
    const FEWEST_STEPS: u64 = 2000;
    let affordable = WORK_IN_A_TURN / (step_cost + POLICY_COST);
    let turn = affordable.max(USEFUL_STEPS.min(3 * affordable)).max(FEWEST_STEPS);
    // A validation follows every turn, and should take a small share of it.
    let validation = (turn / (4 * u64::from(horizon.min(500)))).clamp(32, 256) / 16 * 16;
    let [turn, step_cost] = [turn, step_cost.min(1_000_000_000)].map(two_digits);
    format!("turn-steps={turn}&step-cost={step_cost}&validation={validation}")
}

pub const AUTO: MethodEntry = MethodEntry {
    id: "auto",
    title: "Automatic",
    summary: "Races several methods and policies, and gives most of the budget to the one that learns best.",
    rule: &[
        (
            "train one entrant for `turn-steps` steps",
            "The `entrants` take turns. Each is a method with a policy.",
        ),
        (
            "R = its mean return on validation",
            "All entrants are scored on the same validation episodes.",
        ),
        ("keep the better half", "Those that are left get more turns, until one is left."),
        (
            "σ ← 3 · σ, if R stalls",
            "An entrant that has stopped improving starts again with more noise, and the race reopens.",
        ),
    ],
    papers: &[Paper {
        authors: "Jamieson, Kevin and Talwalkar, Ameet",
        year: 2016,
        title: "Non-stochastic Best Arm Identification and Hyperparameter Optimization",
        venue: Venue::Arxiv("1502.07943"),
        doi: "10.48550/arXiv.1502.07943",
    }],
    settings: AutoConfig::SETTINGS,
    presets: &[],
    control: None,
    size: |_, _| Size { most_parameters: u64::MAX, ..Size::ONE_POLICY },
    learning: Learning::Race,
};
