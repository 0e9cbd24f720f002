//! A figure and its ground in each of 16 lanes, and the stages of a step.

use super::continuous::Mover;
use super::ground::{Bounds, Ground};
use super::impact::Sweep;
use super::joint::Motor;
use super::model::{MAX_BODIES, Model};
use super::plane::{Body, Frame};
use super::seating::Seating;
use super::solver::{Data, Problem, solve};
use super::tolerances::{SLEEP_SECONDS, SLEEP_SPEED, SLEEP_SPIN};
use super::touches::Touches;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};
use std::sync::Arc;

widths!(Data);

pub struct Inputs<'a> {
    /// The acceleration along y, which is negative for a pull downwards.
    pub gravity: Wide,
    /// What every coefficient of friction is multiplied by.
    pub friction: Wide,
    /// There is one for each hinge.
    pub motors: &'a [Motor<Wide>],
}

/// What happened in a step. Each array has a mask for each body.
pub struct Events {
    /// The lanes in which the body began to touch some piece of ground.
    pub began: [Mask; MAX_BODIES],
    /// The lanes in which the last change was that it left a piece. It may still touch another.
    pub left: [Mask; MAX_BODIES],
    /// The lanes in which the figure has come to rest. The next step wakes it.
    pub fell_asleep: Mask,
}

/// A body before the solver moved it.
struct Start {
    body: [Wide; 6],
    frame: Frame<Wide>,
    bounds: Bounds<Wide>,
}

/// The bodies are not kept here, so that they can be a part of a task's own state.
pub struct World {
    model: Arc<Model>,
    pub grounds: [Ground; Wide::WIDTH],
    touches: Vec<[Touches; Wide::WIDTH]>,
    joint_impulses: Vec<[Wide; 4]>,
    seconds_at_rest: Wide,
    /// How long each lane's last step took to converge, which is a good guess for its next.
    batches: Wide,
    starts: Vec<Start>,
    batch: Batch,
}

impl World {
    pub fn new(model: Arc<Model>) -> Self {
        assert!(model.shapes.len() <= MAX_BODIES, "a figure has at most {MAX_BODIES} bodies");
        Self {
            grounds: Default::default(),
            touches: vec![Default::default(); model.shapes.len()],
            joint_impulses: vec![[Wide::splat(0.0); 4]; model.hinges.len()],
            seconds_at_rest: Wide::splat(0.0),
            batches: Wide::splat(0.0),
            starts: Vec::new(),
            batch: Batch::default(),
            model,
        }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Forgets these lanes' past, so that an episode does not depend on the one before.
    pub fn reset(&mut self, lanes: Mask) {
        for touches in &mut self.touches {
            lanes.set_lanes().for_each(|lane| touches[lane] = Touches::default());
        }
        let numbers = self.joint_impulses.iter_mut().flatten().chain([&mut self.seconds_at_rest]);
        numbers.for_each(|number| *number = number.masked(!lanes));
    }

    /// Visits all that it keeps of a lane from one step to the next, except the ground.
    pub fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        self.joint_impulses.iter_mut().flatten().for_each(&mut *visit);
        visit(&mut self.seconds_at_rest);
        self.touches.iter_mut().for_each(|lanes| Touches::visit_memory(lanes, visit));
    }

    /// Advances the live lanes, and leaves the others alone. Each body is its [`Body::numbers`].
    pub fn step(&mut self, bodies: &mut [[Wide; 6]], inputs: &Inputs, live: Mask) -> Events {
        self.find_touches(bodies, live);
        let unsolved = self.solve(bodies, inputs, live);
        let fell_asleep = self.let_sleep(bodies, live, unsolved);
        self.resolve_impacts(bodies, inputs, live & !fell_asleep);

        let none = [Mask::splat(0); MAX_BODIES];
        let mut events = Events { began: none, left: none, fell_asleep };
        for (body, touches) in self.touches.iter_mut().enumerate() {
            for lane in live.set_lanes() {
                if let Some(has_begun) = touches[lane].latest.take() {
                    let began = std::mem::take(&mut touches[lane].has_begun);
                    events.began[body].set_lane(lane, u32::from(began).wrapping_neg());
                    events.left[body].set_lane(lane, u32::from(!has_begun).wrapping_neg());
                }
            }
        }
        events
    }

    fn find_touches(&mut self, bodies: &[[Wide; 6]], live: Mask) {
        self.starts.clear();
        for ((&body, shape), touches) in
            bodies.iter().zip(&self.model.shapes).zip(&mut self.touches)
        {
            let frame = Body::from_numbers(body).frame();
            let bounds = Bounds::around(&shape.polygon, frame);
            for lane in live.set_lanes() {
                let (frame, bounds) = (frame.lane(lane), bounds.lane(lane));
                touches[lane].update(&self.grounds[lane], &shape.polygon, frame, bounds, None);
            }
            self.starts.push(Start { body, frame, bounds });
        }
    }

    /// Returns the lanes whose positions did not converge.
    fn solve(&mut self, bodies: &mut [[Wide; 6]], inputs: &Inputs, live: Mask) -> Mask {
        let Self { model, touches, joint_impulses, batches, batch, .. } = self;
        let seating = Seating::new(live, |lane| {
            let with_touches =
                |key, of: &[Touches; Wide::WIDTH]| key << 2 | of[lane].all().len().min(3) as u32;
            touches.iter().fold(batches.lane(lane) as u32 / 4, with_touches)
        });
        let unsolved = &mut Wide::splat(0.0);
        let problem =
            &mut Problem { model, inputs, bodies, joint_impulses, touches, batches, unsolved };
        with_parts!(batch, seating.taken(), |parts| solve(parts, &seating, problem));
        unsolved.above(Wide::splat(0.0))
    }

    fn let_sleep(&mut self, bodies: &mut [[Wide; 6]], live: Mask, unsolved: Mask) -> Mask {
        let is_still = bodies.iter().fold(live, |is_still, &numbers| {
            let Body { velocity, spin, .. } = Body::from_numbers(numbers);
            let is_slow = velocity.dot(velocity).not_above(Wide::splat(SLEEP_SPEED * SLEEP_SPEED));
            is_still & is_slow & spin.magnitude().not_above(Wide::splat(SLEEP_SPIN))
        });
        let seconds = (self.seconds_at_rest + self.model.step_seconds).masked(is_still);
        let sleeps = seconds.not_below(Wide::splat(SLEEP_SECONDS)) & !unsolved;
        self.seconds_at_rest = Wide::select(live, seconds.masked(!sleeps), self.seconds_at_rest);
        for [_, _, _, speeds @ ..] in bodies {
            speeds.iter_mut().for_each(|speed| *speed = speed.masked(!sleeps));
        }
        sleeps
    }

    fn resolve_impacts(&mut self, bodies: &mut [[Wide; 6]], inputs: &Inputs, lanes: Mask) {
        let Self { model, grounds, touches, starts, .. } = self;
        for (index, (numbers, start)) in bodies.iter_mut().zip(starts).enumerate() {
            let (shape, frame) = (&model.shapes[index], Body::from_numbers(*numbers).frame());
            let swept = Bounds::around(&shape.polygon, frame).with(start.bounds);
            for lane in lanes.set_lanes() {
                let (ground, bounds) = (&grounds[lane], swept.lane(lane));
                if !ground.is_near(bounds) {
                    continue;
                }
                let own =
                    |all: &[Wide; 6]| Body::from_numbers(all.each_ref().map(|it| it.lane(lane)));
                let ends = [start.frame.lane(lane), frame.lane(lane)];
                let sweep = Sweep { from: own(&start.body), to: own(numbers), ends };
                let friction = inputs.friction.lane(lane) * shape.friction;
                let touches = &mut touches[index][lane];
                if let Some(body) =
                    (Mover { model, shape, ground, friction, touches }).resolve(sweep, bounds)
                {
                    numbers
                        .iter_mut()
                        .zip(body.numbers())
                        .for_each(|(all, own)| all.set_lane(lane, own));
                }
            }
        }
    }
}
