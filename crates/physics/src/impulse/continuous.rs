//! Continuous collisions. A body that a step took into the ground goes back to its impact, is
//! stopped there, and moves on for the rest of the step. Its joints are left for the next step to mend.

use super::contact::{Contact, separate};
use super::ground::{Bounds, Ground};
use super::impact::{Sweep, time_of_impact};
use super::manifold::collide;
use super::model::{Model, Shape};
use super::plane::Body;
use super::tolerances::LINEAR_SLOP;
use super::touches::{MAX_TOUCHES, Touch, Touches};
use evotab_math::lanes::Lanes;

const MAX_IMPACTS: usize = 12;
const POSITION_ROUNDS: usize = 20;
/// The share of an overlap that one round corrects.
const CORRECTION: f32 = 0.75;
/// The velocity has converged when a round changes it by no more than this.
const SETTLED_SPEED: f32 = 1e-5;

/// One body in one lane.
pub struct Mover<'a> {
    pub model: &'a Model,
    pub shape: &'a Shape,
    pub ground: &'a Ground,
    pub friction: f32,
    pub touches: &'a mut Touches,
}

impl Mover<'_> {
    /// The body at the end of the step, if an impact within these bounds changed it.
    pub fn resolve(&mut self, mut sweep: Sweep, mut bounds: Bounds) -> Option<Body> {
        let (polygon, mut elapsed, mut end) = (&self.shape.polygon, 0.0, None);
        for _ in 0..MAX_IMPACTS {
            let Some((piece, time)) = self.first_impact(&sweep, bounds) else { break };
            elapsed += (1.0 - elapsed) * time;
            if elapsed > 1.0 - 10.0 * f32::EPSILON {
                break;
            }
            let mut body = sweep.at(time);
            let frame = body.frame();
            self.touches.update(
                self.ground,
                polygon,
                frame,
                Bounds::around(polygon, frame),
                Some(piece),
            );
            self.lift(&mut body);
            self.stop(&mut body);
            let from = body;
            body.advance((1.0 - elapsed) * self.model.step_seconds);
            (sweep, end) = (Sweep::new(from, body), Some(body));
            bounds =
                Bounds::around(polygon, sweep.ends[0]).with(Bounds::around(polygon, sweep.ends[1]));
        }
        end
    }

    fn first_impact(&self, sweep: &Sweep, bounds: Bounds) -> Option<(usize, f32)> {
        let (polygon, mut first) = (&self.shape.polygon, None);
        self.ground.near(bounds, |index| {
            let piece = self.ground.piece(index);
            if let Some(time) = time_of_impact(&piece, polygon, sweep)
                && time < first.map_or(1.0, |(_, earliest)| earliest)
                && collide(&piece, polygon, sweep.at(time).frame()).is_some()
            {
                first = Some((index, time));
            }
        });
        first
    }

    fn lift(&self, body: &mut Body) {
        for _ in 0..POSITION_ROUNDS {
            let out_of = |it: &Touch| {
                separate(&it.manifold, self.shape.mobility, body, CORRECTION, u32::MAX)
            };
            if self.touches.all().iter().map(out_of).fold(0.0, Lanes::at_least) <= 1.5 * LINEAR_SLOP
            {
                break;
            }
        }
    }

    /// These impulses are not kept, since they are far larger than the next step's will be.
    fn stop(&self, body: &mut Body) {
        let mut contacts = [None; MAX_TOUCHES];
        for (contact, touch) in contacts.iter_mut().zip(self.touches.all()) {
            *contact = Some(Contact::new(touch.manifold, body, self.shape.mobility, self.friction));
        }
        for _ in 0..self.model.velocity_rounds {
            let before = *body;
            contacts.iter_mut().map_while(Option::as_mut).for_each(|it| it.solve_velocity(body));
            let by = body.velocity - before.velocity;
            if by.x.abs() + by.y.abs() + (body.spin - before.spin).abs() <= SETTLED_SPEED {
                break;
            }
        }
    }
}
