//! The rules of Gymnasium's `BipedalWalker`, by Oleg Klimov.

use super::figure::{self, BODY, FEET, Figure, OWN_NOTES, SPLAY, STEPS_PER_SECOND};
use super::terrain::{FINISH, HEIGHT, LEVEL, SCALE, START_PAD, STEP, Terrain, WIDTH};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;
use evotab_math::{Mask, Wide};
use evotab_physics::impulse::{Hinge, Inputs, Model, Motor, Rotation, Shape, Vec2};
use std::sync::Arc;

const HULL: [[f32; 2]; 5] = [[34.0, -8.0], [34.0, 1.0], [6.0, 9.0], [-30.0, 9.0], [-30.0, -8.0]];
/// How far the hips are below the hull's origin.
const HIP: f32 = 8.0 / SCALE;
/// The length of a thigh, and of a shin.
const LIMB: f32 = 34.0 / SCALE;
const RAY_LENGTH: f32 = 160.0 / SCALE;
pub const RAYS: usize = 10;
/// The bodies that each action turns: a hip and a knee of the first leg, and then of the second.
const JOINTS: [[usize; 2]; 4] = [[0, 1], [1, 2], [0, 3], [3, 4]];
const SPLAYS: [f32; 2] = [-SPLAY, SPLAY];
const TOP_SPEEDS: [f32; 4] = [4.0, 6.0, 4.0, 6.0];
/// Box2D walks over the joints from the body that was made last.
const SOLVING_ORDER: [usize; 4] = [3, 2, 0, 1];
/// The cost of one motor at full effort for a step.
const EFFORT_COST: f32 = 0.00035 * 80.0;

pub const NOTES: usize = 5 * BODY;
pub const STATE: usize = NOTES + OWN_NOTES;

pub fn model() -> Arc<Model> {
    // Box2D takes the geometric mean of two frictions, and the ground's is 2.5.
    let hull = Shape::new(&HULL.map(|corner| corner.map(|it| it / SCALE)), 5.0, 0.5);
    let limb =
        |width: f32| Shape::rectangle([width / SCALE / 2.0, LIMB / 2.0], 1.0, 0.5_f32.sqrt());
    let hinge = |joint: usize| {
        let bodies = JOINTS[joint];
        let (drop, limits) = match bodies {
            [0, _] => (HIP, [-0.8, 1.1].map(|limit| limit + SPLAYS[joint / 2])),
            _ => (LIMB / 2.0, [-1.6, -0.1]),
        };
        Hinge { bodies, anchors: [[0.0, -drop], [0.0, LIMB / 2.0]], limits }
    };
    let shapes = vec![hull, limb(8.0), limb(6.4), limb(8.0), limb(6.4)];
    figure::model(shapes, SOLVING_ORDER.map(hinge).into())
}

/// The rangefinder's rays, which do not turn with the hull.
pub fn rays() -> [Vec2; RAYS] {
    std::array::from_fn(|ray| Rotation::new(0.15 * ray as f32).turn(Vec2::new(0.0, -RAY_LENGTH)))
}

#[derive(Clone, Copy)]
pub struct Conditions {
    pub terrain: Terrain,
    pub torque: f32,
    /// What the usual friction is multiplied by.
    pub friction: f32,
}

/// What is random about a start.
pub struct Launch {
    pub terrain: Wide,
    pub force: Wide,
}

impl Launch {
    pub fn draw(rng: &EpisodeRng) -> Self {
        let [terrain, force, ..] = rng.symmetric();
        Self { terrain: (terrain + 1.0) * 0.5, force: force * 5.0 }
    }
}

pub struct Walker {
    pub figure: Figure,
    conditions: Conditions,
    /// What the motors' torque and the friction are multiplied by.
    pub factors: [Wide; 2],
    rays: [Vec2; RAYS],
}

impl Walker {
    pub fn new(model: Arc<Model>, conditions: Conditions) -> Self {
        let figure = Figure::new(model, conditions.terrain, [2, 4], STATE);
        Self { figure, conditions, factors: [Wide::splat(1.0); 2], rays: rays() }
    }

    pub fn reset(&mut self, lanes: Mask, launch: &Launch) {
        let start = Vec2::new(STEP * START_PAD as f32 / 2.0, LEVEL + 2.0 * LIMB);
        let limb = |leg: usize, limbs_down: f32| {
            (start + Vec2::new(0.0, HIP - limbs_down * LIMB), SPLAYS[leg])
        };
        let poses = [(start, 0.0), limb(0, 0.5), limb(0, 1.5), limb(1, 0.5), limb(1, 1.5)];
        self.figure.place(lanes, launch.terrain, &poses);
        let (mut hull, zero) = (self.figure.body(0), Wide::splat(0.0));
        let (impulse, centre) = (Vec2::new(launch.force / STEPS_PER_SECOND, zero), hull.centre);
        self.figure.hull_shape().strike(&mut hull, impulse, centre);
        self.figure.set_body(0, lanes, &hull);
        // Gymnasium's reset ends with an idle step, in which the joints pull the legs into place.
        self.step(&[zero; 4], lanes);
    }

    pub fn observe(&mut self, obs: &mut [Wide]) {
        self.figure.lay_grounds();
        let (figure, hull) = (&self.figure, self.figure.body(0));
        obs[0] = hull.angle;
        obs[1] = hull.spin * (2.0 / STEPS_PER_SECOND);
        obs[2] = hull.velocity.x * (0.3 * WIDTH / STEPS_PER_SECOND);
        obs[3] = hull.velocity.y * (0.3 * HEIGHT / STEPS_PER_SECOND);
        for (leg, obs) in obs[4..14].chunks_mut(5).enumerate() {
            let (thigh, shin) = (figure.body(2 * leg + 1), figure.body(2 * leg + 2));
            obs[0] = thigh.angle - hull.angle - SPLAYS[leg];
            obs[1] = (thigh.spin - hull.spin) / TOP_SPEEDS[0];
            obs[2] = shin.angle - thigh.angle + 1.0;
            obs[3] = (shin.spin - thigh.spin) / TOP_SPEEDS[1];
            obs[4] = figure.note(FEET + leg);
        }
        let origin = figure.hull_shape().origin(&hull);
        for (lane, ground) in figure.world.grounds.iter().enumerate() {
            let shares = ground.cast(origin.lane(lane), &self.rays);
            obs[14..].iter_mut().zip(shares).for_each(|(obs, share)| obs.set_lane(lane, share));
        }
    }

    /// Returns the reward and the lanes that end.
    pub fn step(&mut self, action: &[Wide], live: Mask) -> (Wide, Mask) {
        let effort = |joint: usize| action[joint].magnitude().at_most(Wide::splat(1.0));
        let motors = SOLVING_ORDER.map(|joint| Motor {
            speed: action[joint].sign() * TOP_SPEEDS[joint],
            max_torque: effort(joint) * self.factors[0] * self.conditions.torque,
        });
        let friction = self.factors[1] * self.conditions.friction;
        let inputs = Inputs { gravity: Wide::splat(-10.0), friction, motors: &motors };
        let outcome = self.figure.step(&inputs, live);

        let hull = self.figure.body(0);
        let x = self.figure.hull_shape().origin(&hull).x;
        let gain = self.figure.gain(x * (130.0 / SCALE) - hull.angle.magnitude() * 5.0, live);
        let reward = gain - sum((0..4).map(effort)) * EFFORT_COST;
        let has_fallen = outcome.hull_has_touched | x.below(Wide::splat(0.0));
        let has_finished = x.above(Wide::splat(FINISH));
        (Wide::select(has_fallen, Wide::splat(-100.0), reward), has_fallen | has_finished)
    }
}
