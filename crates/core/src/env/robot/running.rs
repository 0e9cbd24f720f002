//! The robots that are paid for their velocity along x. Each may be given another model.

use super::damage::DamageConfig;
use super::env::{Robot, Rules, State, add_reset_noise, sum_of_squares, with_spaces};
use super::fit::{self, Healthy};
use super::picture::Scenery;
use super::settings::{
    Common, EARTHS_GRAVITY, FRICTION, GRAVITY, Health, MASS, MOTOR, RESET_NOISE, TORSO_MASS, limit,
    multiple, weight,
};
use super::source;
use crate::env::{Descriptor, EnvEntry, Environment, Family, StepResult};
use crate::settings::source::STANDARD;
use crate::settings::{Kind, Role, Setting, choice, config, defaults};
use crate::space::Axis;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};
use evotab_physics::model::{JointKind, Model};
use evotab_physics::{Engine, Param, StepOutputs, mjcf};
use evotab_text::error::{Error, Result, quoted};

choice! {
    enum Direction {
        Forward = "forward",
        Either = "either",
    }
}

config! {
    struct Running {
        direction: Direction = Setting::choice("Paid direction")
            .help("With either, speed away from the start is paid, and mean speed is the first behaviour axis."),
        forward_reward_weight: f32 = weight("Reward for speed", "1", "For each m/s along x."),
        ctrl_cost_weight: f32 = weight("Cost of effort", "0.001", "Times the sum of the squared actions."),
        reset_noise_scale: f32 = RESET_NOISE,
        exclude_current_positions_from_observation: bool = Setting::switch("Hide the place", true)
            .help("Whether the policy is kept from seeing how far it has come."),
        mass: f32 = MASS,
        motor: f32 = MOTOR,
        torso_mass: f32 = TORSO_MASS,
        damage: DamageConfig,
        common: Common,
        model: String = Setting::new("Model", Kind::Word { longest: 2 * mjcf::LONGEST })
            .default(STANDARD)
            .role(Role::Source)
            .help("A robot of your own, as the page or env=FILE.xml packs its MJCF."),
    }
}

config! {
    struct Swimming {
        running: Running,
        drag: f32 = multiple("Drag", 0.0, "Times the fluid's density and viscosity.").role(Role::Varied),
    }
}

const LEAVES: &str = "leaves";

config! {
    struct Legs {
        gravity: f32 = GRAVITY.help("In m/s². A model's own gravity is multiplied by this over 9.81."),
        friction: f32 = FRICTION,
        feet: String = Setting::new("Feet", Kind::Word { longest: 400 })
            .default(LEAVES)
            .help("The bodies whose time on the ground is the behaviour, joined by dots. The leaves are those that carry no other."),
    }
}

config! {
    struct Legged {
        running: Running,
        legs: Legs,
    }
}

config! {
    struct Posture {
        health: Health,
        healthy_angle_min: f32 = limit("Lean backwards", "-1", "The torso's least healthy angle, in radians."),
        healthy_angle_max: f32 = limit("Lean forwards", "1", "The torso's greatest healthy angle, in radians."),
    }
}

config! {
    struct Upright {
        legged: Legged,
        posture: Posture,
    }
}

config! {
    struct Hopping {
        upright: Upright,
        healthy_state: f32 = limit("Healthy state", "100", "No angle or speed may be further than this from zero."),
    }
}

/// The settings of any of the four tasks. A task lacks those that mean nothing to its robot.
#[derive(Clone)]
struct Config {
    running: Running,
    drag: Option<f32>,
    legs: Option<Legs>,
    /// Only a robot that can fall has these, and the velocities that it sees are clipped.
    posture: Option<Posture>,
    healthy_state: Option<f32>,
}

impl Config {
    fn swimming(Swimming { running, drag }: Swimming) -> Self {
        Self { running, drag: Some(drag), legs: None, posture: None, healthy_state: None }
    }

    fn legged(Legged { running, legs }: Legged) -> Self {
        Self { running, drag: None, legs: Some(legs), posture: None, healthy_state: None }
    }

    fn upright(Upright { legged, posture }: Upright) -> Self {
        Self { posture: Some(posture), ..Self::legged(legged) }
    }

    fn hopping(Hopping { upright, healthy_state }: Hopping) -> Self {
        Self { healthy_state: Some(healthy_state), ..Self::upright(upright) }
    }
}

/// What tells the four tasks apart, beside their settings.
#[derive(Clone, Copy)]
struct Base {
    mjcf: &'static str,
    target: f64,
    /// How many numbers at the start of `qpos` say how far it has come.
    hidden: usize,
    has_normal_noise: bool,
}

const COMMON_BASE: Base = Base { mjcf: "", target: 0.0, hidden: 1, has_normal_noise: false };
const SWIMMER_BASE: Base =
    Base { mjcf: evotab_physics::mjcf::models::SWIMMER, target: 325.0, hidden: 2, ..COMMON_BASE };
const HOPPER_BASE: Base =
    Base { mjcf: evotab_physics::mjcf::models::HOPPER, target: 3120.0, ..COMMON_BASE };
const WALKER_BASE: Base =
    Base { mjcf: evotab_physics::mjcf::models::WALKER, target: 4390.0, ..HOPPER_BASE };
const CHEETAH_BASE: Base = Base {
    mjcf: evotab_physics::mjcf::models::CHEETAH,
    target: 3430.0,
    has_normal_noise: true,
    ..COMMON_BASE
};

pub const SWIMMER: EnvEntry = EnvEntry {
    id: "Swimmer-v5",
    title: "Swimmer",
    summary: "Wriggle through a thick fluid with two motors.",
    family: Family::Robot,
    settings: defaults!(Swimming, ctrl_cost_weight = "0.0001"),
    method: "cma-es",
    preset: "policy=linear&squash=clip&bias=none&sigma=0.1&population=46&episodes=1&iterations=200&validation=16&test=100&floor=-100",
    make: |values| make(Config::swimming(Swimming::read(values)), SWIMMER_BASE),
};

pub const HOPPER: EnvEntry = EnvEntry {
    id: "Hopper-v5",
    title: "Hopper",
    summary: "Hop forwards on one leg without falling over.",
    family: Family::Robot,
    settings: defaults!(
        Hopping,
        reset_noise_scale = "0.005",
        healthy_z_min = "0.7",
        healthy_z_max = "1000000",
        healthy_angle_min = "-0.2",
        healthy_angle_max = "0.2"
    ),
    method: "ars",
    preset: "policy=linear&squash=clip&sigma=0.025&population=30&episodes=1&iterations=500&validation=16&test=100&trained-bonus=0",
    make: |values| make(Config::hopping(Hopping::read(values)), HOPPER_BASE),
};

pub const WALKER: EnvEntry = EnvEntry {
    id: "Walker2d-v5",
    title: "Walker",
    summary: "Walk, and then run, on two legs without falling over.",
    family: Family::Robot,
    settings: defaults!(Upright, reset_noise_scale = "0.005"),
    method: "ppo",
    preset: "policy=linear&squash=clip&sigma=0.05&population=94&episodes=1&iterations=500&validation=16&test=100&trained-bonus=0.3",
    make: |values| make(Config::upright(Upright::read(values)), WALKER_BASE),
};

pub const CHEETAH: EnvEntry = EnvEntry {
    id: "HalfCheetah-v5",
    title: "Half cheetah",
    summary: "Run as fast as two springy legs can.",
    family: Family::Robot,
    settings: defaults!(Legged, ctrl_cost_weight = "0.1", frame_skip = "5"),
    method: "ars",
    preset: "policy=linear&squash=clip&bias=none&sigma=0.05&population=94&episodes=1&iterations=400&validation=16&test=100&floor=-1000",
    make: |values| make(Config::legged(Legged::read(values)), CHEETAH_BASE),
};

/// The tasks that a user's model may be given.
const BASES: [(&str, Base); 4] = [
    (SWIMMER.id, SWIMMER_BASE),
    (HOPPER.id, HOPPER_BASE),
    (WALKER.id, WALKER_BASE),
    (CHEETAH.id, CHEETAH_BASE),
];

pub const USUAL_BASE: &str = CHEETAH.id;

/// Gives its id. Letter case and the `-v5` are optional.
pub fn check_base(name: &str) -> Result<&'static str> {
    let ids = BASES.map(|(id, _)| id);
    let id = |it: &&str| {
        it.eq_ignore_ascii_case(name) || it.trim_end_matches("-v5").eq_ignore_ascii_case(name)
    };
    ids.into_iter().find(id).ok_or_else(|| evotab_text::error::unknown("base", name, ids.to_vec()))
}

/// The MJCF of a run's robot, if it is one that a user may change.
pub fn mjcf_of(id: &str, values: &crate::settings::Values) -> Option<String> {
    BASES.into_iter().find(|base| base.0 == id)?.1.text(&Running::read(values).model).ok()
}

impl Base {
    fn text(&self, model: &str) -> Result<String> {
        if model == STANDARD { Ok(self.mjcf.to_owned()) } else { source::unpacked(model) }
    }
}

/// The places in the `userdata` of the count of steps and of the sum of the heights. Each foot's
/// count of steps on the ground follows them.
const STEPS: usize = 0;
const HEIGHTS: usize = 1;
const FEET: usize = 2;

#[derive(Clone)]
struct RunningRules {
    config: Config,
    has_normal_noise: bool,
    /// How many numbers at the start of `qpos` the policy does not see.
    hidden: usize,
    steps_per_second: f32,
}

/// The bodies that the setting `feet` names.
fn feet(engine: &Engine, names: &str) -> Result<Vec<usize>> {
    let bodies = &engine.model.bodies;
    let jointed = (1..bodies.len()).filter(|&body| bodies[body].weld == body);
    if names == LEAVES {
        let carries = |body| jointed.clone().any(|it| bodies[bodies[it].parent].weld == body);
        return Ok(jointed
            .clone()
            .filter(|&it| engine.can_touch_floor() && !carries(it))
            .collect());
    }
    let spelled = |name: &str| name.to_lowercase().replace(['_', ' '], "-");
    let names_of = |body| engine.model.welded_names(body).map(spelled);
    let body = |name: &str| {
        jointed.clone().find(|&body| names_of(body).any(|it| it == spelled(name))).ok_or_else(
            || {
                let known = jointed.clone().flat_map(names_of).collect::<Vec<_>>().join(", ");
                Error::new(format!("feet cannot have {}. The bodies are: {known}.", quoted(name)))
            },
        )
    };
    names.split('.').take(mjcf::MOST_JOINTS).map(body).collect()
}

fn behaviour(robot: &Robot) -> Vec<Descriptor> {
    let (model, userdata) = (&robot.engine.model, robot.nq + robot.nv);
    let mean = |sum: usize, name: String, low, high| {
        Descriptor::new(Axis { name, low, high }, move |end| {
            end.state[userdata + sum] / end.state[userdata + STEPS]
        })
    };
    if robot.feet.is_empty() {
        let ends = [("final x", 20.0), ("final y", 10.0)].into_iter().enumerate().take(robot.nq);
        return ends
            .map(|(index, (name, reach))| Descriptor::final_state(index, Axis::within(name, reach)))
            .collect();
    }
    let share = |(index, &foot): (usize, &usize)| {
        let name = with_spaces(model.welded_names(foot).next().unwrap_or("foot"));
        mean(FEET + index, format!("{name}, share of time on the ground"), 0.0, 1.0)
    };
    let mut all: Vec<_> = robot.feet.iter().enumerate().map(share).collect();
    if let ([_], Some(height)) = (&all[..], model.qpos0().nth(1)) {
        all.push(mean(HEIGHTS, "mean height".to_owned(), height - 0.45, height + 0.45));
    }
    all
}

fn mean_velocity(robot: &Robot) -> Descriptor {
    let (start, steps) = (robot.engine.model.joints[0].qpos0, robot.nq + robot.nv + STEPS);
    let step_seconds = robot.step_seconds();
    Descriptor::new(Axis::within("mean velocity", 10.0), move |end| {
        (end.state[0] - start) / (end.state[steps] * step_seconds)
    })
}

/// Why training this model by these rules would mean nothing.
fn misfits(model: &Model, config: &Config) -> Vec<String> {
    let is_paid = config.running.forward_reward_weight != 0.0;
    let mut all =
        vec![fit::paid_for_rising(model).filter(|_| is_paid), fit::under_the_floor(model)];
    let ending = config.posture.as_ref().filter(|it| it.health.terminate_when_unhealthy);
    if let Some(posture @ Posture { health, .. }) = ending {
        let height = Healthy {
            joint: 1,
            range: [health.healthy_z_min, health.healthy_z_max],
            keys: "healthy-z-min and healthy-z-max",
        };
        let angle = Healthy {
            joint: 2,
            range: [posture.healthy_angle_min, posture.healthy_angle_max],
            keys: "healthy-angle-min and healthy-angle-max",
        };
        let others = config.healthy_state.into_iter().flat_map(|most| {
            let keys = "healthy-state";
            (2..model.joints.len()).map(move |joint| Healthy { joint, range: [-most, most], keys })
        });
        all.push(
            [height, angle].into_iter().chain(others).find_map(|it| fit::unhealthy(model, it)),
        );
    }
    all.into_iter().flatten().collect()
}

fn make(config: Config, base: Base) -> Result<Environment> {
    let (running, drag) = (&config.running, config.drag);
    let (legs, health) = (config.legs.as_ref(), config.posture.as_ref().map(|it| &it.health));
    let mjcf::Reading { mut model, name, objection, departure } =
        mjcf::reading(&base.text(&running.model)?)?;
    let (joints, fewest) = (model.joints.len(), if health.is_some() { 3 } else { base.hidden });
    if model.joints[0].kind != JointKind::Slide {
        return Err(Error::new(format!(
            "This task pays for the speed of the model's first joint, and {} is a hinge. Put \
             <joint type=\"slide\" axis=\"1 0 0\"/> before it.",
            quoted(&model.joints[0].name)
        )));
    }
    if joints < fewest {
        let read = if health.is_some() { "x, height and angle" } else { "x and y" };
        return Err(Error::new(format!(
            "This task takes the model's first {fewest} joints for the torso's {read}, but the \
             model has only {joints}. Add the others, or choose HalfCheetah-v5 as the base."
        )));
    }
    let objections = objection.iter().map(ToString::to_string);
    let objections = objections.chain(misfits(&model, &config)).map(Into::into).collect();
    model.scale_gravity(legs.map_or(1.0, |it| it.gravity / EARTHS_GRAVITY));
    let damaged_joint = running.damage.apply(&mut model)?;
    let second = if drag.is_some() { Param::Drag } else { Param::Friction };
    let mut robot = Robot::new(model, running.common.clone(), [Param::TorsoMass, second])?;
    robot.feet = feet(&robot.engine, legs.map_or(LEAVES, |it| &it.feet))?;
    (robot.nuserdata, robot.damaged_joint) = (FEET + robot.feet.len(), damaged_joint);
    robot.multipliers[Param::TorsoMass] = running.mass * running.torso_mass;
    robot.multipliers[Param::LimbMass] = running.mass;
    robot.multipliers[Param::Motor] = running.motor;
    robot.multipliers[second] = drag.or(legs.map(|it| it.friction)).unwrap_or(1.0);

    let hidden = if running.exclude_current_positions_from_observation { base.hidden } else { 0 };
    let is_standard = running.model == STANDARD;
    let is_ours = |name: &str| [SWIMMER, HOPPER, WALKER, CHEETAH].iter().any(|it| it.title == name);
    let velocity = (running.direction == Direction::Either).then(|| mean_velocity(&robot));
    let behaviour = velocity.into_iter().chain(behaviour(&robot)).collect();
    let mut spec = robot.spec(robot.joint_observations().split_off(hidden), behaviour);
    spec.scoring.reward_threshold = if is_standard { base.target } else { f64::INFINITY };
    spec.scoring.threshold_is_fixed = is_standard;
    spec.notices.objections = objections;
    spec.physics.rest_height = robot.engine.model.qpos0().nth(1);
    spec.notices.remarks = departure.into_iter().collect();
    spec.display.model_name =
        (!is_standard).then(|| if is_ours(&name) { String::new() } else { name });
    spec.scoring.untrained_bonus = health.map_or(0.0, Health::untrained_bonus);
    let (has_normal_noise, steps_per_second) = (base.has_normal_noise, 1.0 / robot.step_seconds());
    let rules = RunningRules { config, has_normal_noise, hidden, steps_per_second };
    Ok(robot.environment(rules, spec, Scenery::Track))
}

impl RunningRules {
    fn is_healthy(&self, posture: &Posture, qpos: &[Wide], qvel: &[Wide]) -> Mask {
        let health = &posture.health;
        let between =
            |value: Wide, low, high| value.above(Wide::splat(low)) & value.below(Wide::splat(high));
        let is_upright = between(qpos[1], health.healthy_z_min, health.healthy_z_max)
            & between(qpos[2], posture.healthy_angle_min, posture.healthy_angle_max);
        let Some(most) = self.config.healthy_state.map(Wide::splat) else { return is_upright };
        qpos[2..].iter().chain(qvel).fold(is_upright, |all, it| all & it.magnitude().below(most))
    }
}

impl Rules for RunningRules {
    fn reset(&self, rng: &EpisodeRng, state: State) {
        let scale = self.config.running.reset_noise_scale;
        add_reset_noise(rng, state, scale, self.has_normal_noise);
    }

    fn observe(&self, State { qpos, qvel, .. }: State, obs: &mut [Wide]) {
        let (positions, velocities) = obs.split_at_mut(qpos.len() - self.hidden);
        positions.copy_from_slice(&qpos[self.hidden..]);
        let clip = Wide::splat(if self.config.posture.is_some() { 10.0 } else { f32::INFINITY });
        velocities.iter_mut().zip(qvel).for_each(|(seen, qvel)| *seen = qvel.within(clip));
    }

    fn reward(&self, state: State, action: &[Wide], outputs: &StepOutputs) -> StepResult {
        let (State { engine, qpos, qvel, userdata, .. }, running) = (state, &self.config.running);
        let height = qpos.get(1).copied().unwrap_or(Wide::splat(0.0));
        let terms = [Wide::splat(1.0), height].into_iter().chain(outputs.on_floor.iter().copied());
        userdata.iter_mut().zip(terms).for_each(|(sum, term)| *sum = *sum + term);
        let mut forward = outputs.displacement;
        if running.direction == Direction::Either {
            // Judged at the middle of the step, shaking about the start earns nothing.
            let start = Wide::splat(engine.model.joints[0].qpos0);
            forward = Wide::select((qpos[0] - forward * 0.5).below(start), forward * -1.0, forward);
        }
        let reward = forward * (self.steps_per_second * running.forward_reward_weight)
            - sum_of_squares(action) * running.ctrl_cost_weight;
        let Some(posture @ Posture { health, .. }) = &self.config.posture else {
            return StepResult { reward, terminated: None };
        };
        let is_healthy = self.is_healthy(posture, qpos, qvel);
        StepResult {
            reward: reward + Wide::splat(health.healthy_reward).masked(is_healthy),
            terminated: health.terminate_when_unhealthy.then_some(!is_healthy),
        }
    }
}
