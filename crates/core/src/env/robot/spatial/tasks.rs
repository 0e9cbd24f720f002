//! Ant, Humanoid and HumanoidStandup: their settings, and the environments that those make.

use super::picture::Picture;
use super::rules::{self, ContactCost, Goal, Senses, SpatialRules, Tracked};
use crate::env::robot::damage::DamageConfig;
use crate::env::robot::env::{Robot, with_spaces};
use crate::env::robot::settings::{
    Common, EARTHS_GRAVITY, FRICTION, GRAVITY, Health, MASS, MOTOR, RESET_NOISE, TORSO_MASS, limit,
    weight,
};
use crate::env::{Descriptor, EnvEntry, Environment, Family};
use crate::settings::{Setting, choice, config, defaults};
use crate::space::Axis;
use evotab_physics::{Param, mjcf};
use evotab_text::digits::significant;
use evotab_text::error::{Error, Result};
use std::sync::Arc;

choice! {
    pub(super) enum Direction {
        Forward = "forward",
        Either = "either",
        FourWay = "four-way",
    }
}

choice! {
    pub(super) enum Axes {
        Feet = "feet",
        Position = "position",
    }
}

config! {
    pub(super) struct Body {
        ctrl_cost_weight: f32 = weight("Cost of effort", "0.1", "Times the sum of the squared actions."),
        reset_noise_scale: f32 = RESET_NOISE.default("0.01"),
        exclude_current_positions_from_observation: bool = Setting::switch("Hide the place", true)
            .help("Whether the policy is kept from seeing the torso's x and y."),
        include_cfrc_ext_in_observation: bool = Setting::switch("Show contact forces", true)
            .help("Whether the policy sees the force and the torque of each body's contacts."),
        axes: Axes = Setting::choice("Behaviour")
            .help("What tells behaviours apart: each foot's time on the ground, or the final position."),
        mass: f32 = MASS,
        motor: f32 = MOTOR,
        torso_mass: f32 = TORSO_MASS,
        gravity: f32 = GRAVITY,
        friction: f32 = FRICTION,
        damage: DamageConfig,
        common: Common,
    }
}

config! {
    pub(super) struct Running {
        direction: Direction = Setting::choice("Paid direction")
            .help("With either, speed away from the start along x is paid. With four-way, it is paid along x or y, whichever the robot has gone further on."),
        forward_reward_weight: f32 = weight("Reward for speed", "1", "For each m/s in the paid direction."),
        health: Health,
    }
}

config! {
    pub(super) struct Inertial {
        include_cinert_in_observation: bool = Setting::switch("Show inertias", true)
            .help("Whether the policy sees each body's inertia about the robot's centre of mass."),
        include_cvel_in_observation: bool = Setting::switch("Show bodies' velocities", true)
            .help("Whether the policy sees each body's velocity and angular velocity."),
        include_qfrc_actuator_in_observation: bool = Setting::switch("Show motor forces", true)
            .help("Whether the policy sees the force that its last action put on each joint."),
    }
}

const CONTACT_COST: Setting = weight(
    "Cost of contacts",
    "0.0000005",
    "Times the sum of the squared contact forces and torques.",
);
const LEAST_COST: Setting = limit("Least contact cost", "-1000000", "The cost is clipped to this.");
const MOST_COST: Setting = limit("Greatest contact cost", "10", "The cost is clipped to this.");

config! {
    struct Ant {
        running: Running,
        contact_cost_weight: f32 = CONTACT_COST.default("0.0005"),
        contact_force_min: f32 = limit("Least contact force", "-1", "Each part of a force is clipped to this, both in the cost and in the observation."),
        contact_force_max: f32 = limit("Greatest contact force", "1", "Each part of a force is clipped to this, both in the cost and in the observation."),
        main_body: usize = Setting::whole("Main body", 1, 13)
            .default("1")
            .help("The number of the body whose speed is paid. The torso is 1."),
        body: Body,
    }
}

config! {
    struct Humanoid {
        running: Running,
        contact_cost_weight: f32 = CONTACT_COST,
        contact_cost_min: f32 = LEAST_COST,
        contact_cost_max: f32 = MOST_COST,
        inertial: Inertial,
        body: Body,
    }
}

config! {
    struct Standup {
        impact_cost_weight: f32 = CONTACT_COST,
        impact_cost_min: f32 = LEAST_COST,
        impact_cost_max: f32 = MOST_COST,
        inertial: Inertial,
        body: Body,
    }
}

pub const ANT: EnvEntry = EnvEntry {
    id: "Ant-v5",
    title: "Ant",
    summary: "Run on four legs, in three dimensions, without flipping over.",
    family: Family::Robot,
    settings: defaults!(
        Ant,
        ctrl_cost_weight = "0.5",
        reset_noise_scale = "0.1",
        frame_skip = "5",
        healthy_z_min = "0.2",
        healthy_z_max = "1"
    ),
    method: "ppo",
    preset: "policy=linear&squash=clip&sigma=0.025&population=126&episodes=1&iterations=300&validation=16&test=100&trained-bonus=0.4",
    make: |values| make_ant(Ant::read(values)),
};

pub const HUMANOID: EnvEntry = EnvEntry {
    id: "Humanoid-v5",
    title: "Humanoid",
    summary: "Stay upright with 17 motors, and then learn to run.",
    family: Family::Robot,
    settings: defaults!(
        Humanoid,
        forward_reward_weight = "1.25",
        frame_skip = "5",
        healthy_reward = "5",
        healthy_z_min = "1"
    ),
    method: "ppo",
    preset: "policy=linear&squash=clip&sigma=0.0075&population=126&episodes=1&iterations=500&validation=16&test=100&trained-bonus=0.6",
    make: |values| make_humanoid(Humanoid::read(values)),
};

pub const STANDUP: EnvEntry = EnvEntry {
    id: "HumanoidStandup-v5",
    title: "Humanoid standing up",
    summary: "Get up from the floor, and keep the torso as high as possible.",
    family: Family::Robot,
    settings: defaults!(Standup, frame_skip = "5"),
    method: "ppo",
    preset: "policy=linear&squash=clip&sigma=0.02&population=62&episodes=1&iterations=200&validation=16&test=100",
    make: |values| make_standup(Standup::read(values)),
};

/// What tells the three tasks apart, beside the settings that they share.
struct Task {
    mjcf: &'static str,
    target: f64,
    goal: Goal,
    contact_cost: ContactCost,
    inertial: Option<Inertial>,
    has_normal_noise: bool,
    /// About how far a fast policy gets, in metres.
    reach: f32,
}

const UNCLIPPED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// `key` is the start of the two settings' keys.
fn range(key: &str, [low, high]: [f32; 2]) -> Result<[f32; 2]> {
    match low <= high {
        true => Ok([low, high]),
        false => Err(Error::new(format!("{key}-min cannot be above {key}-max."))),
    }
}

fn make_ant(ant: Ant) -> Result<Environment> {
    let force_range = range("contact-force", [ant.contact_force_min, ant.contact_force_max])?;
    let task = Task {
        mjcf: mjcf::models::ANT,
        target: 3580.0,
        goal: Goal::Run(ant.running, Tracked::Body(ant.main_body)),
        contact_cost: ContactCost {
            weight: ant.contact_cost_weight,
            force_range,
            range: UNCLIPPED,
        },
        inertial: None,
        has_normal_noise: true,
        reach: 300.0,
    };
    make(ant.body, task)
}

fn make_humanoid(own: Humanoid) -> Result<Environment> {
    let range = range("contact-cost", [own.contact_cost_min, own.contact_cost_max])?;
    let task = Task {
        mjcf: evotab_physics::mjcf::models::HUMANOID,
        target: 6000.0,
        goal: Goal::Run(own.running, Tracked::CentreOfMass),
        contact_cost: ContactCost {
            weight: own.contact_cost_weight,
            force_range: UNCLIPPED,
            range,
        },
        inertial: Some(own.inertial),
        has_normal_noise: false,
        reach: 60.0,
    };
    make(own.body, task)
}

fn make_standup(own: Standup) -> Result<Environment> {
    let range = range("impact-cost", [own.impact_cost_min, own.impact_cost_max])?;
    let task = Task {
        mjcf: evotab_physics::mjcf::models::LYING_HUMANOID,
        target: f64::INFINITY,
        goal: Goal::Rise,
        contact_cost: ContactCost { weight: own.impact_cost_weight, force_range: UNCLIPPED, range },
        inertial: Some(own.inertial),
        has_normal_noise: false,
        reach: 3.0,
    };
    make(own.body, task)
}

fn behaviour(robot: &Robot, axes: Axes, task: &Task) -> Vec<Descriptor> {
    let userdata = robot.nq + robot.nv;
    let steps = userdata + rules::STEPS;
    let seconds = robot.step_seconds();
    let velocity = |(index, name): (usize, &str)| {
        let axis = Axis::within(format!("mean velocity along {name}"), 8.0);
        Descriptor::new(axis, move |end| end.state[index] / (end.state[steps] * seconds))
    };
    let paid_axes = match &task.goal {
        Goal::Run(Running { direction: Direction::Either, .. }, _) => 1,
        Goal::Run(Running { direction: Direction::FourWay, .. }, _) => 2,
        _ => 0,
    };
    let position = |(index, name): (usize, &str)| {
        Descriptor::final_state(index, Axis::within(format!("final {name}"), task.reach))
    };
    let share = |(index, &foot): (usize, &usize)| {
        let name = with_spaces(robot.engine.model.bodies[foot].name.as_deref().unwrap_or("foot"));
        let axis = Axis::new(format!("{name}, share of time on the ground"), 0.0, 1.0);
        Descriptor::new(axis, move |end| {
            end.state[userdata + rules::FEET + index] / end.state[steps]
        })
    };
    let level = ["x", "y"].into_iter().enumerate();
    let velocities = level.clone().take(paid_axes).map(velocity);
    match axes {
        Axes::Feet => velocities.chain(robot.feet.iter().enumerate().map(share)).collect(),
        Axes::Position => velocities.chain(level.map(position)).collect(),
    }
}

/// Why no episode could outlast its first step, if none could.
fn fallen_at_the_start(health: &Health, height: f32, noise: f32) -> Option<String> {
    let is_within = health.healthy_z_min < height + noise && height - noise < health.healthy_z_max;
    (health.terminate_when_unhealthy && !is_within).then(|| {
        format!(
            "The robot would count as fallen from the start, because its torso starts at a height of \
             {} m. Put that between healthy-z-min and healthy-z-max.",
            significant(height.into())
        )
    })
}

fn make(body: Body, task: Task) -> Result<Environment> {
    let mut model = mjcf::built_in(task.mjcf)?;
    model.scale_gravity(body.gravity / EARTHS_GRAVITY);
    let damaged_joint = body.damage.apply(&mut model)?;
    let height = model.root_pos()[2] as f32;
    let is_foot =
        |it: &usize| model.bodies[*it].name.as_ref().is_some_and(|it| it.ends_with("foot"));
    let feet = (0..model.bodies.len()).filter(is_foot).collect();
    let mut robot = Robot::new(model, body.common.clone(), [Param::TorsoMass, Param::Friction])?;
    (robot.feet, robot.damaged_joint) = (feet, damaged_joint);
    robot.multipliers[Param::TorsoMass] = body.mass * body.torso_mass;
    robot.multipliers[Param::LimbMass] = body.mass;
    robot.multipliers[Param::Motor] = body.motor;
    robot.multipliers[Param::Friction] = body.friction;

    let senses = Senses::new(&body, task.inertial.as_ref());
    let sensed = senses.observations(&robot.engine.model);
    robot.nuserdata = rules::FEET + robot.feet.len() + sensed.len();
    let hidden = if body.exclude_current_positions_from_observation { 2 } else { 0 };
    let observations = [robot.joint_observations().split_off(hidden), sensed].concat();
    let mut spec = robot.spec(observations, behaviour(&robot, body.axes, &task));
    spec.has_constant_observations = senses.cinert;
    spec.scoring.reward_threshold = task.target;
    spec.scoring.threshold_is_fixed = task.target.is_finite();
    spec.physics.rest_height = Some(height);
    if let Goal::Run(Running { health, .. }, _) = &task.goal {
        fallen_at_the_start(health, height, body.reset_noise_scale)
            .map_or(Ok(()), |why| Err(Error::new(why)))?;
        spec.scoring.untrained_bonus = health.untrained_bonus();
    }
    let Task { goal, contact_cost, has_normal_noise, .. } = task;
    let (steps_per_second, sensed) = (1.0 / robot.step_seconds(), rules::FEET + robot.feet.len());
    let rules = SpatialRules {
        body,
        goal,
        contact_cost,
        senses,
        has_normal_noise,
        hidden,
        sensed,
        steps_per_second,
    };
    Ok(robot.drawn_by(Arc::new(Picture::new(robot.clone())), rules, spec))
}
