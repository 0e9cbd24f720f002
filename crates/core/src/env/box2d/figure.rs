//! What the lander and the walker share: a hull with two feet, on a terrain of its episode's own.

use super::terrain::Terrain;
use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use evotab_physics::impulse::{Body, Hinge, Inputs, Model, Rotation, Shape, Vec2, World};
use std::sync::Arc;

pub const STEPS_PER_SECOND: f32 = 50.0;
/// How many numbers a body has in a state. The hull's come first, and only they can be pushed.
pub const BODY: usize = 6;
/// The legs are made at this angle to either side, and Box2D measures their joints' angles from there.
pub const SPLAY: f32 = 0.05;

// These are the places of the notes, which follow the bodies in a state. A task's own come last.
pub const TERRAIN: usize = 0;
/// The potential whose change is the main part of a step's reward.
const SHAPING: usize = 1;
/// For each of the two feet, 1 if Gymnasium would say that it is on the ground, and otherwise 0.
pub const FEET: usize = 2;
pub const OWN_NOTES: usize = 4;

/// Gymnasium's step, with its numbers of rounds.
pub fn model(shapes: Vec<Shape>, hinges: Vec<Hinge>) -> Arc<Model> {
    let step_seconds = 1.0 / STEPS_PER_SECOND;
    Arc::new(Model { shapes, hinges, step_seconds, velocity_rounds: 180, position_rounds: 60 })
}

pub struct Outcome {
    pub hull_has_touched: Mask,
    pub fell_asleep: Mask,
}

pub struct Figure {
    pub world: World,
    pub state: Vec<Wide>,
    terrain: Terrain,
    /// The numbers that the world's grounds were made from.
    laid: Wide,
    /// The bodies that are feet.
    feet: [usize; 2],
}

impl Figure {
    pub fn new(model: Arc<Model>, terrain: Terrain, feet: [usize; 2], size: usize) -> Self {
        let (state, laid) = (vec![Wide::splat(0.0); size], Wide::splat(-1.0));
        Self { world: World::new(model), state, terrain, laid, feet }
    }

    fn bodies(&self) -> usize {
        self.world.model().shapes.len()
    }

    #[inline]
    pub fn body(&self, index: usize) -> Body<Wide> {
        Body::from_numbers(self.state.as_chunks().0[index])
    }

    pub fn set_body(&mut self, index: usize, lanes: Mask, body: &Body<Wide>) {
        for (value, new) in self.state[BODY * index..].iter_mut().zip(body.numbers()) {
            *value = Wide::select(lanes, new, *value);
        }
    }

    pub fn hull_shape(&self) -> &Shape {
        &self.world.model().shapes[0]
    }

    #[inline]
    pub fn note(&self, place: usize) -> Wide {
        self.state[BODY * self.bodies() + place]
    }

    #[inline]
    pub fn set_note(&mut self, place: usize, lanes: Mask, value: Wide) {
        let place = BODY * self.bodies() + place;
        self.state[place] = Wide::select(lanes, value, self.state[place]);
    }

    /// Starts these lanes afresh, with each body at rest at an origin and an angle.
    pub fn place(&mut self, lanes: Mask, terrain: Wide, poses: &[(Vec2, f32)]) {
        self.state.iter_mut().for_each(|value| *value = value.masked(!lanes));
        for (index, &(origin, angle)) in poses.iter().enumerate() {
            let body = self.world.model().shapes[index].at(origin, angle);
            self.set_body(index, lanes, &body);
        }
        self.set_note(TERRAIN, lanes, terrain);
        self.world.reset(lanes);
    }

    /// Brings the grounds up to date with the state, which a reset or a change of lanes has set.
    pub fn lay_grounds(&mut self) {
        let wanted = self.note(TERRAIN);
        for lane in (wanted.below(self.laid) | wanted.above(self.laid)).set_lanes() {
            self.world.grounds[lane] = (self.terrain)(wanted.lane(lane));
            self.laid.set_lane(lane, wanted.lane(lane));
        }
    }

    pub fn step(&mut self, inputs: &Inputs, live: Mask) -> Outcome {
        self.lay_grounds();
        let numbers = BODY * self.bodies();
        let events = self.world.step(self.state[..numbers].as_chunks_mut().0, inputs, live);
        for (index, foot) in self.feet.into_iter().enumerate() {
            // As in Gymnasium, a foot that leaves one edge is in the air though it touches another.
            let is_down = Wide::splat(1.0).masked(!events.left[foot]);
            self.set_note(FEET + index, events.began[foot] | events.left[foot], is_down);
        }
        Outcome { hull_has_touched: events.began[0], fell_asleep: events.fell_asleep }
    }

    /// Notes the new potential, and returns how much it has risen.
    pub fn gain(&mut self, shaping: Wide, live: Mask) -> Wide {
        let gain = shaping - self.note(SHAPING);
        self.set_note(SHAPING, live, shaping);
        gain
    }

    /// Adds a change to the hull's numbers. The legs go along, so that no joint is torn apart.
    pub fn push(&mut self, lanes: Mask, change: &[Wide]) {
        let given = |index: usize| change.get(index).copied().unwrap_or(Wide::splat(0.0));
        let (by, pivot) = (Body::from_numbers(std::array::from_fn(given)), self.body(0).centre);
        let (rotation, depth_before) = (Rotation::new(by.angle), self.depth(lanes));
        for index in 0..self.bodies() {
            let mut body = self.body(index);
            let arm = rotation.turn(body.centre - pivot);
            (body.centre, body.angle) = (pivot + by.centre + arm, body.angle + by.angle);
            body.velocity = body.velocity + by.velocity + Vec2::new(-arm.y, arm.x) * by.spin;
            body.spin = body.spin + by.spin;
            self.set_body(index, lanes, &body);
        }
        // The ground is only a line, and would not give back a body that was pushed through it.
        let lift = (self.depth(lanes) - depth_before).at_least(Wide::splat(0.0));
        for index in 0..self.bodies() {
            let mut body = self.body(index);
            body.centre.y = body.centre.y + lift;
            self.set_body(index, lanes, &body);
        }
    }

    /// How far the deepest corner is below the ground, in these lanes.
    fn depth(&mut self, lanes: Mask) -> Wide {
        self.lay_grounds();
        let mut depth = Wide::splat(0.0);
        for lane in lanes.set_lanes() {
            for (shape, numbers) in self.world.model().shapes.iter().zip(self.state.as_chunks().0) {
                let body = Body::from_numbers(numbers.map(|all: Wide| all.lane(lane)));
                let depths = shape.outline(&body).map(|it| self.world.grounds[lane].depth(it));
                depth.set_lane(lane, depths.fold(depth.lane(lane), Lanes::at_least));
            }
        }
        depth
    }

    pub fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        self.state.iter_mut().for_each(&mut *visit);
        self.world.visit_memory(visit);
    }
}
