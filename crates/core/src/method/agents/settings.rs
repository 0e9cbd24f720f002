//! The settings of these learners. There is one table, since they may play side by side.

use super::Reads;
use crate::method::{Learning, MethodEntry};
use crate::policy::mlp::Activation;
use crate::policy::{ACTIVATION, HIDDEN, WIDTHS};
use crate::registry::METHODS;
use crate::settings::config::{Field, Holds, typed};
use crate::settings::{Circumstances, Role, Setting, Value, config};
use crate::space::Actions;
use evotab_math::stats::larger;

config! {
    /// Only for a run in which some agent learns from replay.
    pub struct ReplayConfig {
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
        discount: Option<f32> = Setting::real("Discount", 0.0, 1.0)
            .default("0.95")
            .help("What a reward is worth for coming one step later.")
            .idle(without_future)
            .role(Role::TunedToHorizon),
        target_rate: Option<f32> = Setting::real("Target rate", 0.0, 1.0)
            .default("0.01")
            .help("The share of the way that the target networks follow in each update.")
            .idle(without_future),
        reward_scale: f32 = Setting::real("Reward scale", 1e-6, 1000.0)
            .default("1")
            .help("What the critic's rewards are multiplied by.")
            .idle(unless_replaying)
            .role(Role::TunedToHorizon),
        output_cost: Option<f32> = Setting::real("Output cost", 0.0, 1000.0)
            .default("0.001")
            .help("A cost on the square of the policy's outputs, which keeps actions from sticking at a limit.")
            .idle(without_actor),
        noise: Option<f64> = Setting::real("Noise standard deviation", 0.0, 100.0)
            .default("0.5")
            .help("The size of the drifting noise on each action, as a share of its limit.")
            .idle(without_noise),
        noise_decay: Option<f64> = Setting::real("Noise decay", 0.0, 1.0)
            .default("0")
            .help("The share of the noise that is lost after each iteration.")
            .idle(without_noise),
    }
}

config! {
    pub struct LearnersConfig {
        epoch: u64 = Setting::whole("Epoch", 1, 1_000_000)
            .default("1000")
            .help("The steps in an iteration, after which the policies are evaluated without noise."),
        replay: ReplayConfig as Option,
        temperature: Option<f64> = Setting::real("Temperature", LEAST_TEMPERATURE, 10_000.0)
            .default("1")
            .help("The difference in value that makes one action e times as likely as another.")
            .idle(unless_soft),
        temperature_decay: Option<f64> = Setting::real("Temperature decay", 0.0, 1.0)
            .default("0")
            .help("The share of the temperature that is lost after each iteration, down to 0.001.")
            .idle(unless_soft),
        ascent_rate: Option<f32> = Setting::real("Ascent's learning rate", 0.0, 1000.0)
            .default("0.01")
            .help("How far gradient ascent moves its mix, for each unit of gradient.")
            .idle(unless_ascending),
    }
}

config! {
    /// The options of its own settings come from the registry, so an entry there cannot hold them.
    pub struct AgentsConfig {
        agent_2: Option<Partner> = Setting::choice("Agent 2")
            .help("Its learner, if it differs from agent 1's.")
            .idle(without_agent::<2>),
        agent_3: Option<Partner> = Setting::choice("Agent 3")
            .help("Its learner, if it differs from agent 1's.")
            .idle(without_agent::<3>),
        agent_4: Option<Partner> = Setting::choice("Agent 4")
            .help("Likewise, and also for any further agents.")
            .idle(without_agent::<4>),
        learners: LearnersConfig,
    }
}

const LEAST_TEMPERATURE: f64 = 0.001;

/// All of a policy's settings that these learners have.
pub(crate) const POLICY: &[Setting] =
    &[HIDDEN.idle(unless_replaying), typed::<Activation>(ACTIVATION).idle(unless_replaying)];

/// A further agent's learner. None is the first agent's.
#[derive(Clone, Copy, Debug)]
pub struct Partner(Option<&'static MethodEntry>);

/// `same`, and then the id of each of these learners. It also gives how many options that makes.
const fn partner_options() -> ([&'static str; 1 + METHODS.len()], usize) {
    let (mut options, mut count, mut index) = (["same"; _], 1, 0);
    while index < METHODS.len() {
        if let Learning::Agents(_) = METHODS[index].learning {
            (options[count], count) = (METHODS[index].id, count + 1);
        }
        index += 1;
    }
    (options, count)
}

impl Field for Partner {
    const HOLDS: Holds = {
        const OPTIONS: &([&str; 1 + METHODS.len()], usize) = &partner_options();
        Holds::Choice(OPTIONS.0.split_at(OPTIONS.1).0)
    };

    fn of(value: &Value) -> Option<Self> {
        let Value::Choice(id) = value else { return None };
        Some(Self(METHODS.iter().copied().find(|method| method.id == *id)))
    }
}

impl AgentsConfig {
    /// Each agent's method, given the first's.
    pub(crate) fn methods(
        &self,
        first: &'static MethodEntry,
        agents: usize,
    ) -> Vec<&'static MethodEntry> {
        let chosen = [None, self.agent_2, self.agent_3, self.agent_4];
        let own = |agent: usize| chosen[agent.min(chosen.len() - 1)]?.0;
        (0..agents).map(|agent| own(agent).unwrap_or(first)).collect()
    }
}

type Why = Option<&'static str>;

fn without_agent<const NUMBER: usize>(run: &Circumstances) -> Why {
    (NUMBER > run.agents).then_some("where there is no such agent")
}

fn unless_any(run: &Circumstances, what: Reads) -> Why {
    let methods = AgentsConfig::read(run.values).methods(run.method, run.agents);
    let is_read = methods.iter().filter_map(|it| it.agent()).any(|agent| agent.reads(what));
    (!is_read).then_some("to any of these agents' learners")
}

fn unless_replaying(run: &Circumstances) -> Why {
    unless_any(run, Reads::Replay)
}

fn without_future(run: &Circumstances) -> Why {
    run.one_shot.then_some("to a game of one round").or_else(|| unless_replaying(run))
}

fn without_actor(run: &Circumstances) -> Why {
    unless_any(run, Reads::Actor)
}

fn without_noise(run: &Circumstances) -> Why {
    let are_shares = matches!(run.actions, Actions::Simplex(_));
    are_shares.then_some("to shares, which explore by Gumbel noise").or_else(|| without_actor(run))
}

fn unless_soft(run: &Circumstances) -> Why {
    unless_any(run, Reads::Temperature)
}

fn unless_ascending(run: &Circumstances) -> Why {
    unless_any(run, Reads::AscentRate)
}

/// The numbers that learners read, as they stand in one iteration. A learner may ask only for
/// those that its entry says it reads.
pub(crate) struct Tuning {
    config: LearnersConfig,
    noise: Option<f32>,
    temperature: Option<f32>,
}

const UNDECLARED: &str = "a learner read a setting that its entry does not list";

impl Tuning {
    pub(crate) fn new(config: &LearnersConfig, index: u32) -> Self {
        let decayed = |first: Option<f64>, lost: Option<f64>| {
            Some(first? * libm::pow(1.0 - lost?, index.into()))
        };
        let noise = config.replay.as_ref().and_then(|it| decayed(it.noise, it.noise_decay));
        let temperature = decayed(config.temperature, config.temperature_decay);
        Self {
            config: config.clone(),
            noise: noise.map(|it| it as f32),
            temperature: temperature.map(|it| larger(it, LEAST_TEMPERATURE) as f32),
        }
    }

    pub(super) fn replay(&self) -> &ReplayConfig {
        self.config.replay.as_ref().expect(UNDECLARED)
    }

    /// None where the future counts for nothing, as in a game of one round.
    pub(super) fn discount(&self) -> Option<f32> {
        self.replay().discount.filter(|discount| *discount > 0.0)
    }

    pub(super) fn output_cost(&self) -> f32 {
        self.replay().output_cost.expect(UNDECLARED)
    }

    pub(super) fn noise(&self) -> f32 {
        self.noise.expect(UNDECLARED)
    }

    pub(super) fn temperature(&self) -> f32 {
        self.temperature.expect(UNDECLARED)
    }

    pub(super) fn ascent_rate(&self) -> f32 {
        self.config.ascent_rate.expect(UNDECLARED)
    }
}
