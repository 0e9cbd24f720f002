//! The settings of these learners. There is one table, since they may play side by side.

use super::kind::{AgentKind, Partner};
use crate::policy::mlp::Activation;
use crate::policy::{ACTIVATION, HIDDEN, WIDTHS};
use crate::settings::config::{Choice, typed};
use crate::settings::{Circumstances, Role, Setting, config};
use crate::space::Actions;

config! {
    pub struct AgentsConfig {
        agent_2: Partner = Setting::choice("Agent 2")
            .help("Its learner, if it differs from agent 1's.")
            .idle(without_agent::<2>),
        agent_3: Partner = Setting::choice("Agent 3")
            .help("Its learner, if it differs from agent 1's.")
            .idle(without_agent::<3>),
        agent_4: Partner = Setting::choice("Agent 4")
            .help("Likewise, and also for any further agents.")
            .idle(without_agent::<4>),
        epoch: u64 = Setting::whole("Epoch", 1, 1_000_000)
            .default("1000")
            .help("The steps in an iteration, after which the policies are evaluated without noise."),
        warm_up: u64 = Setting::whole("Warm-up", 0, 100_000_000)
            .default("1000")
            .help("The first steps, in which actions are uniformly random.")
            .idle(unless_replaying),
        min_pool: usize = Setting::whole("Least replay", 1, 10_000_000)
            .default("100")
            .help("Updates begin once this many steps are in the replay buffer.")
            .idle(unless_replaying),
        capacity: usize = Setting::whole("Replay capacity", 1, 10_000_000)
            .default("50000")
            .help("The most steps in the replay buffer. The oldest make way.")
            .idle(unless_replaying),
        batch: usize = Setting::whole("Batch", 1, 1024)
            .default("64")
            .help("The steps replayed in an update.")
            .idle(unless_replaying),
        updates: u32 = Setting::whole("Updates", 1, 100)
            .default("1")
            .help("How many updates follow a step, each on a fresh batch.")
            .idle(unless_replaying),
        update_every: u64 = Setting::whole("Update every", 1, 10_000)
            .default("1")
            .help("Updates follow only every so many steps.")
            .idle(unless_replaying),
        critic: Vec<usize> = Setting::new("Critic's layers", WIDTHS)
            .default("64x64")
            .help("The width of each hidden layer of the network that values actions.")
            .idle(unless_replaying),
        lr: f64 = Setting::real("Learning rate", 0.0, 1.0)
            .default("0.001")
            .help("Adam's rate for the policy.")
            .idle(unless_replaying),
        critic_lr: f64 = Setting::real("Critic's learning rate", 0.0, 1.0)
            .default("0.001")
            .help("Adam's rate for the critic, and for a model of the others.")
            .idle(unless_replaying),
        gradient_clip: f32 = Setting::real("Gradient clip", 0.0, 1e6)
            .default("0.5")
            .help("The largest norm of each matrix's or bias vector's gradient. 0 is no limit.")
            .idle(unless_replaying),
        discount: f32 = Setting::real("Discount", 0.0, 1.0)
            .default("0.95")
            .help("What a reward is worth for coming one step later.")
            .idle(without_future)
            .role(Role::TunedToHorizon),
        target_rate: f32 = Setting::real("Target rate", 0.0, 1.0)
            .default("0.01")
            .help("The share of the way that the target networks follow in each update.")
            .idle(without_future),
        reward_scale: f32 = Setting::real("Reward scale", 1e-6, 1000.0)
            .default("1")
            .help("What the critic's rewards are multiplied by.")
            .idle(unless_replaying)
            .role(Role::TunedToHorizon),
        output_cost: f32 = Setting::real("Output cost", 0.0, 1000.0)
            .default("0.001")
            .help("A cost on the square of the policy's outputs, which keeps actions from sticking at a limit.")
            .idle(without_actor),
        noise: f64 = Setting::real("Noise standard deviation", 0.0, 100.0)
            .default("0.5")
            .help("The size of the drifting noise on each action, as a share of its limit.")
            .idle(without_noise),
        noise_decay: f64 = Setting::real("Noise decay", 0.0, 1.0)
            .default("0")
            .help("The share of the noise that is lost after each iteration.")
            .idle(without_noise),
        temperature: f64 = Setting::real("Temperature", LEAST_TEMPERATURE, 10_000.0)
            .default("1")
            .help("The difference in value that makes one action e times as likely as another.")
            .idle(unless_soft),
        temperature_decay: f64 = Setting::real("Temperature decay", 0.0, 1.0)
            .default("0")
            .help("The share of the temperature that is lost after each iteration, down to 0.001.")
            .idle(unless_soft),
        ascent_rate: f32 = Setting::real("Ascent's learning rate", 0.0, 1000.0)
            .default("0.01")
            .help("How far gradient ascent moves its mix, for each unit of gradient.")
            .idle(unless_ascending),
    }
}

const LEAST_TEMPERATURE: f64 = 0.001;

/// All of a policy's settings that these learners have.
pub(crate) const POLICY: &[Setting] =
    &[HIDDEN.idle(unless_replaying), typed::<Activation>(ACTIVATION).idle(unless_replaying)];

impl AgentsConfig {
    /// Each agent's learner, given the first's.
    pub fn kinds(&self, first: AgentKind, agents: usize) -> Vec<AgentKind> {
        let chosen = [Partner(None), self.agent_2, self.agent_3, self.agent_4];
        (0..agents).map(|agent| chosen[agent.min(chosen.len() - 1)].0.unwrap_or(first)).collect()
    }
}

type Why = Option<&'static str>;

fn without_agent<const NUMBER: usize>(run: &Circumstances) -> Why {
    (NUMBER > run.agents).then_some("where there is no such agent")
}

fn unless_any(run: &Circumstances, reads_it: fn(AgentKind) -> bool) -> Why {
    let kinds = AgentsConfig::read(run.values).kinds(AgentKind::with_id(run.algo)?, run.agents);
    (!kinds.into_iter().any(reads_it)).then_some("to any of these agents' learners")
}

fn unless_replaying(run: &Circumstances) -> Why {
    unless_any(run, AgentKind::replays)
}

fn without_future(run: &Circumstances) -> Why {
    run.one_shot.then_some("to a game of one round").or_else(|| unless_replaying(run))
}

fn without_actor(run: &Circumstances) -> Why {
    unless_any(run, |kind| kind.replays() && kind != AgentKind::Masql)
}

fn without_noise(run: &Circumstances) -> Why {
    let are_shares = matches!(run.actions, Actions::Simplex(_));
    are_shares.then_some("to shares, which explore by Gumbel noise").or_else(|| without_actor(run))
}

fn unless_soft(run: &Circumstances) -> Why {
    unless_any(run, |kind| matches!(kind, AgentKind::Masql | AgentKind::Pr2Ac | AgentKind::Pr2Q))
}

fn unless_ascending(run: &Circumstances) -> Why {
    unless_any(run, |kind| kind == AgentKind::Ascent)
}

/// The numbers that learners read, as they stand in one iteration.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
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
    pub fn new(config: &AgentsConfig, index: u32) -> Self {
        let decayed = |first: f64, lost: f64| first * libm::pow(1.0 - lost, index.into());
        let temperature = decayed(config.temperature, config.temperature_decay);
        Self {
            batch: config.batch,
            rate: config.lr,
            critic_rate: config.critic_lr,
            clip: config.gradient_clip,
            discount: config.discount,
            target_rate: config.target_rate,
            reward_scale: config.reward_scale,
            output_cost: config.output_cost,
            noise: decayed(config.noise, config.noise_decay) as f32,
            temperature: evotab_math::stats::larger(temperature, LEAST_TEMPERATURE) as f32,
            ascent_rate: config.ascent_rate,
        }
    }
}
