//! Episodes that `scripts/fixtures/record_box2d.py` recorded in Gymnasium, beside our own.

use super::figure::Figure;
use super::lander::{self, Lander, Throttle};
use super::terrain::{self, STEP, WIDTH};
use super::walker::{self, Walker};
use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use evotab_physics::impulse::{Bounds, Ground, Vec2};
use serde::Deserialize;

pub const USUAL_LANDER: lander::Conditions =
    lander::Conditions { gravity: -10.0, main_engine: 13.0, side_engine: 0.6, wind: None };
pub const USUAL_WALKER: walker::Conditions =
    walker::Conditions { terrain: terrain::meadow, torque: 80.0, friction: 1.0 };

#[derive(Deserialize)]
pub struct Recording {
    pub env: String,
    gravity: f32,
    wind: Option<[f32; 2]>,
    heights: Vec<f32>,
    boxes: Vec<[f32; 4]>,
    force: [f32; 2],
    gusts: [f32; 2],
    /// The first is the idle step that ends a reset.
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    action: Vec<f32>,
    scatter: [f32; 2],
    bodies: Vec<f32>,
    observation: Vec<f32>,
    reward: f32,
    terminated: bool,
    touching: bool,
}

/// How one of our steps differs from Gymnasium's. Each error is the largest among its numbers.
pub struct Difference {
    pub is_touching: bool,
    pub bodies: f32,
    pub observation: f32,
    pub reward: f32,
    pub ends_alike: bool,
}

enum Task {
    Lander(Lander),
    Walker(Walker),
}

impl Task {
    fn figure(&mut self) -> &mut Figure {
        match self {
            Self::Lander(it) => &mut it.figure,
            Self::Walker(it) => &mut it.figure,
        }
    }

    fn step(&mut self, step: &Step) -> (Vec<Wide>, (Wide, Mask)) {
        let action: Vec<_> = step.action.iter().map(|&it| Wide::splat(it)).collect();
        match self {
            Self::Lander(lander) => {
                let throttle = match action[..] {
                    [main, side] => Throttle::continuous(main, side),
                    _ => Throttle::discrete(action[0]),
                };
                let result = lander.step(throttle, step.scatter.map(Wide::splat), Mask::first(1));
                (lander.observation().into(), result)
            }
            Self::Walker(walker) => {
                let (result, mut obs) = (walker.step(&action, Mask::first(1)), vec![action[0]; 24]);
                walker.observe(&mut obs);
                (obs, result)
            }
        }
    }
}

fn largest_error(ours: &[Wide], theirs: &[f32]) -> f32 {
    ours.iter()
        .zip(theirs)
        .map(|(ours, theirs)| (ours.lane(0) - theirs).abs())
        .fold(0.0, Lanes::at_least)
}

impl Recording {
    pub fn is_lander(&self) -> bool {
        self.env.starts_with("Lunar")
    }

    /// Puts the recorded ground in the place of the one that the number 0 stands for.
    fn lay_ground(&self, figure: &mut Figure, spacing: f32) {
        let bounds = |&[left, low, right, high]: &[f32; 4]| Bounds {
            low: Vec2::new(left, low),
            high: Vec2::new(right, high),
        };
        figure.lay_grounds();
        let boxes = self.boxes.iter().map(bounds).collect();
        figure.world.grounds[0] = Ground::new(spacing, &self.heights, boxes);
    }

    fn start(&self) -> Task {
        let ([x, y], terrain) = (self.force.map(Wide::splat), Wide::splat(0.0));
        if self.is_lander() {
            let conditions =
                lander::Conditions { gravity: self.gravity, wind: self.wind, ..USUAL_LANDER };
            let mut lander = Lander::new(lander::model(), conditions);
            self.lay_ground(&mut lander.figure, WIDTH / 10.0);
            let (force, gusts) = (Vec2::new(x, y), self.gusts.map(Wide::splat));
            lander.reset(Mask::first(1), &lander::Launch { terrain, force, gusts });
            Task::Lander(lander)
        } else {
            let mut walker = Walker::new(walker::model(), USUAL_WALKER);
            self.lay_ground(&mut walker.figure, STEP);
            walker.reset(Mask::first(1), &walker::Launch { terrain, force: x });
            Task::Walker(walker)
        }
    }

    /// Takes the recorded actions from our own reset. If `is_guided`, each step starts from
    /// Gymnasium's bodies, so that errors do not add up.
    pub fn replay(&self, is_guided: bool) -> Vec<Difference> {
        let mut task = self.start();
        let compare = |pair: &[Step]| {
            if is_guided {
                let state = task.figure().state.iter_mut();
                state.zip(&pair[0].bodies).for_each(|(ours, &theirs)| *ours = Wide::splat(theirs));
            }
            let (theirs, (observation, (reward, ends))) = (&pair[1], task.step(&pair[1]));
            Difference {
                is_touching: theirs.touching,
                bodies: largest_error(&task.figure().state, &theirs.bodies),
                observation: largest_error(&observation, &theirs.observation),
                reward: (reward.lane(0) - theirs.reward).abs(),
                ends_alike: ends.is_set(0) == theirs.terminated,
            }
        };
        self.steps.windows(2).map(compare).collect()
    }
}
