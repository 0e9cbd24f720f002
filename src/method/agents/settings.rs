//! The settings of these learners. There is one table, since they may play side by side.

use super::AgentKind;
use super::entries::{IDS, KINDS};
use crate::policy::WIDTHS;
use crate::settings::{Setting, Values};

const PARTNERS: [&str; 3] = ["agent-2", "agent-3", "agent-4"];

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::choice(PARTNERS[0], "Agent 2", IDS).help("Its learner, if it differs from agent 1's."),
    Setting::choice(PARTNERS[1], "Agent 3", IDS).help("Its learner, if it differs from agent 1's."),
    Setting::choice(PARTNERS[2], "Agent 4", IDS).help("Likewise, and also for any further agents."),
    Setting::whole("epoch", "Epoch", 1, 1_000_000)
        .default("1000")
        .help("The steps in an iteration, after which the policies are evaluated without noise."),
    Setting::whole("warm-up", "Warm-up", 0, 100_000_000)
        .default("1000")
        .help("The first steps, in which actions are uniformly random."),
    Setting::whole("min-pool", "Least replay", 1, 10_000_000)
        .default("100")
        .help("Updates begin once this many steps are remembered."),
    Setting::whole("capacity", "Replay capacity", 1, 10_000_000)
        .default("50000")
        .help("The most steps that are remembered. The oldest make way."),
    Setting::whole("batch", "Batch", 1, 1024).default("64").help("The steps replayed in an update."),
    Setting::whole("updates", "Updates", 1, 100)
        .default("1")
        .help("How many updates follow a step, each on a fresh batch."),
    Setting::whole("update-every", "Update every", 1, 10_000)
        .default("1")
        .help("Updates follow only every so many steps."),
    Setting::new("critic", "Critic's layers", WIDTHS)
        .default("64x64")
        .help("The width of each hidden layer of the network that values actions."),
    Setting::real("lr", "Step size", 0.0, 1.0).default("0.001").help("Adam's rate for the policy."),
    Setting::real("critic-lr", "Critic's step size", 0.0, 1.0)
        .default("0.001")
        .help("Adam's rate for the critic, and for a model of the others."),
    Setting::real("gradient-clip", "Gradient clip", 0.0, 1e6)
        .default("0.5")
        .help("The largest norm of each matrix's or bias vector's gradient. 0 is no limit."),
    Setting::real("discount", "Discount", 0.0, 1.0)
        .default("0.95")
        .help("What a reward is worth for coming one step later."),
    Setting::real("target-rate", "Target rate", 0.0, 1.0)
        .default("0.01")
        .help("The share of the way that the target networks follow in each update."),
    Setting::real("reward-scale", "Reward scale", 1e-6, 1000.0)
        .default("1")
        .help("What the critic's rewards are multiplied by."),
    Setting::real("output-cost", "Output cost", 0.0, 1000.0)
        .default("0.001")
        .help("A cost on the square of the policy's outputs, which keeps actions from sticking at a limit."),
    Setting::real("noise", "Noise", 0.0, 100.0)
        .default("0.5")
        .help("The size of the drifting noise on each action, as a share of its limit."),
    Setting::real("noise-decay", "Noise decay", 0.0, 1.0)
        .default("0")
        .help("The share of the noise that is lost after each iteration."),
    Setting::real("temperature", "Temperature", LEAST_TEMPERATURE, 10_000.0)
        .default("1")
        .help("The difference in value that makes one action e times as likely as another."),
    Setting::real("temperature-decay", "Temperature decay", 0.0, 1.0)
        .default("0")
        .help("The share of the temperature that is lost after each iteration, down to 0.001."),
    Setting::real("ascent-rate", "Ascent's step size", 0.0, 1000.0)
        .default("0.01")
        .help("How far gradient ascent moves its mix, for each unit of slope."),
];

const LEAST_TEMPERATURE: f64 = 0.001;

/// Each agent's learner, given the first's.
pub(crate) fn kinds(first: AgentKind, values: &Values, agents: usize) -> Vec<AgentKind> {
    let chosen = |agent: usize| {
        let key = PARTNERS[agent.checked_sub(1)?.min(PARTNERS.len() - 1)];
        IDS[1..].iter().position(|id| values.is(key, id)).map(|index| KINDS[index])
    };
    (0..agents).map(|agent| chosen(agent).unwrap_or(first)).collect()
}

/// What the settings' use depends on, beside the learners.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances {
    pub one_shot: bool,
    pub shares: bool,
}

/// Why a setting has no effect on these learners. It completes "does not apply".
pub(crate) fn why_idle(
    key: &str,
    kinds: &[AgentKind],
    game: Circumstances,
) -> Option<&'static str> {
    let unless = |reads: fn(AgentKind) -> bool| {
        (!kinds.iter().copied().any(reads)).then_some("to any of these agents' learners")
    };
    if let Some(partner) = PARTNERS.iter().position(|it| *it == key) {
        return (partner + 2 > kinds.len()).then_some("where there is no such agent");
    }
    let is_own = key == "hidden" || SETTINGS.iter().any(|setting| setting.key == key);
    match key {
        _ if !is_own || key == "epoch" => None,
        "discount" | "target-rate" if game.one_shot => Some("to a game of one round"),
        "noise" | "noise-decay" if game.shares => Some("to shares, which explore by Gumbel noise"),
        "noise" | "noise-decay" | "output-cost" => {
            unless(|kind| kind.replays() && kind != AgentKind::Masql)
        }
        "temperature" | "temperature-decay" => {
            unless(|kind| matches!(kind, AgentKind::Masql | AgentKind::Pr2Ac | AgentKind::Pr2Q))
        }
        "ascent-rate" => unless(|kind| kind == AgentKind::Ascent),
        _ => unless(AgentKind::replays),
    }
}

/// The numbers that learners read, as they stand in one iteration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(super) batch: usize,
    pub(super) rate: f64,
    pub(super) critic_rate: f64,
    pub(super) clip: f32,
    pub(super) discount: f32,
    pub(super) target_rate: f32,
    pub(super) reward_scale: f32,
    pub(super) output_cost: f32,
    pub(super) noise: f32,
    pub(super) temperature: f32,
    pub(super) ascent_rate: f32,
}

impl Tuning {
    pub(crate) fn new(values: &Values, index: u32) -> Self {
        let number = |key| values.number(key) as f32;
        let decayed =
            |key, decay| values.number(key) * libm::pow(1.0 - values.number(decay), index.into());
        let temperature = decayed("temperature", "temperature-decay");
        Self {
            batch: values.number("batch") as usize,
            rate: values.number("lr"),
            critic_rate: values.number("critic-lr"),
            clip: number("gradient-clip"),
            discount: number("discount"),
            target_rate: number("target-rate"),
            reward_scale: number("reward-scale"),
            output_cost: number("output-cost"),
            noise: decayed("noise", "noise-decay") as f32,
            temperature: crate::math::stats::larger(temperature, LEAST_TEMPERATURE) as f32,
            ascent_rate: number("ascent-rate"),
        }
    }
}
