//! Rounds of impulses over all joints and contacts, first for velocities and then for positions.
//!
//! Each constraint waits on the one before it. The lanes are therefore cut into parts of one register,
//! and the parts take each constraint in turn, so that the processor has several chains to work on.

use super::contact::Contact;
use super::joint::{Joint, Motor};
use super::manifold::Manifold;
use super::model::{MAX_BODIES, Model};
use super::plane::{Body, Mobility, Vec2};
use super::seating::{Row, Seating, set_seat};
use super::tolerances::{ANGULAR_SLOP, LINEAR_SLOP};
use super::touches::{MAX_TOUCHES, Touches};
use super::world::Inputs;
use crate::simulation::Part;
use evotab_math::Wide;
use evotab_math::lanes::{Bits, Lanes};

/// Lanes are checked for convergence after each batch of this many rounds.
const BATCH: u32 = 6;
/// A lane's velocities have converged when a batch changes none by more than this.
const SETTLED_SPEED: f32 = 1e-4;
/// A lane's positions have converged when a round changes none by more than this.
const SETTLED_PLACE: f32 = 2e-5;
/// The share of an overlap that one round corrects.
const CORRECTION: f32 = 0.2;

/// All that the solver reads and writes, for all lanes.
pub struct Problem<'a> {
    pub model: &'a Model,
    pub inputs: &'a Inputs<'a>,
    pub bodies: &'a mut [[Wide; 6]],
    pub joint_impulses: &'a mut [[Wide; 4]],
    pub touches: &'a mut [[Touches; Wide::WIDTH]],
    /// It is given how many batches of rounds each lane's velocities took.
    pub batches: &'a mut Wide,
    /// It is given 1 in the lanes whose positions did not converge, and 0 in the other live ones.
    pub unsolved: &'a mut Wide,
}

/// One of a body's touches, in each lane that has so many.
struct Slot<L: Lanes> {
    body: usize,
    index: usize,
    contact: Contact<L>,
    /// The contact's impulses when each lane converged.
    kept: [[L; 2]; 2],
}

/// One part of the lanes.
pub struct Data<L: Lanes> {
    bodies: [Body<L>; MAX_BODIES],
    joints: Vec<Joint<L>>,
    slots: Vec<Slot<L>>,
    /// The bodies and the joints' impulses at the last check. A lane that has converged keeps
    /// these, and so need not be masked out of the rounds that its neighbours still take.
    kept_bodies: [Body<L>; MAX_BODIES],
    kept_impulses: Vec<[L; 4]>,
    batches: L,
    live: L::Bits,
    busy: L::Bits,
    /// The lanes in which the present round has found nothing out of place.
    is_in_place: L::Bits,
}

impl<L: Part> Data<L> {
    #[inline(always)]
    fn new() -> Self {
        let (bodies, none) =
            ([Body::from_numbers([L::splat(0.0); 6]); MAX_BODIES], L::Bits::splat(0));
        Self {
            bodies,
            joints: Vec::new(),
            slots: Vec::new(),
            kept_bodies: bodies,
            kept_impulses: Vec::new(),
            batches: L::splat(0.0),
            live: none,
            busy: none,
            is_in_place: none,
        }
    }

    #[inline(always)]
    fn load(&mut self, problem: &Problem, row: Row) {
        let Problem { model, inputs, .. } = problem;
        self.live = L::Bits::from_fn(|seat| u32::from(seat < row.0.len()).wrapping_neg());
        (self.busy, self.batches) = (self.live, L::splat(0.0));
        self.slots.clear();
        for (index, numbers) in problem.bodies.iter().enumerate() {
            let mut body = Body::from_numbers(row.gather_all(numbers));
            body.velocity.y =
                body.velocity.y + row.gather::<L>(&inputs.gravity) * model.step_seconds;
            self.bodies[index] = body;
            self.load_contacts(problem, row, index);
        }
        self.joints.clear();
        self.kept_impulses.clear();
        for (index, hinge) in model.hinges.iter().enumerate() {
            let Motor { speed, max_torque } = &inputs.motors[index];
            let motor =
                Motor { speed: row.gather::<L>(speed), max_torque: row.gather::<L>(max_torque) };
            let mut joint = Joint::new(model, hinge, &self.bodies, motor);
            joint.warm_start(&mut self.bodies, row.gather_all(&problem.joint_impulses[index]));
            self.kept_impulses.push(joint.impulses);
            self.joints.push(joint);
        }
        self.kept_bodies = self.bodies;
    }

    #[inline(always)]
    fn load_contacts(&mut self, problem: &Problem, row: Row, body: usize) {
        let (shape, zero) = (&problem.model.shapes[body], L::splat(0.0));
        for index in 0..MAX_TOUCHES {
            let mut found = None;
            for (seat, &lane) in row.0.iter().enumerate() {
                if let Some(touch) = problem.touches[body][lane].all().get(index) {
                    let (manifold, impulses) = found.get_or_insert(([zero; 10], [[zero; 2]; 2]));
                    set_seats(manifold, seat, &touch.manifold.numbers());
                    set_seats(impulses.as_flattened_mut(), seat, touch.impulses.as_flattened());
                }
            }
            let Some((manifold, impulses)) = found else { break };
            let friction = row.gather::<L>(&problem.inputs.friction) * shape.friction;
            let (manifold, mobility) =
                (Manifold::from_numbers(manifold), Mobility::splat(shape.mobility));
            let mut contact = Contact::new(manifold, &self.bodies[body], mobility, friction);
            contact.warm_start(&mut self.bodies[body], impulses);
            self.slots.push(Slot { body, index, contact, kept: impulses });
        }
    }

    /// Keeps the answer so far in the busy lanes, and lets go of those in which it has settled.
    #[inline(always)]
    fn check_velocities(&mut self) {
        let (busy, mut change) = (self.busy, L::splat(0.0));
        for (body, kept) in self.bodies.iter().zip(&mut self.kept_bodies) {
            let by = body.velocity - kept.velocity;
            change = change.at_least(by.x.magnitude()).at_least(by.y.magnitude());
            change = change.at_least((body.spin - kept.spin).magnitude());
            kept.velocity = Vec2::select(busy, body.velocity, kept.velocity);
            kept.spin = L::select(busy, body.spin, kept.spin);
        }
        for (joint, kept) in self.joints.iter().zip(&mut self.kept_impulses) {
            // A motor may unwind against a limit for many rounds before anything moves.
            change = change.at_least(joint.motor_change(kept[2]));
            keep(busy, &joint.impulses, kept);
        }
        for slot in &mut self.slots {
            keep(busy, slot.contact.impulses.as_flattened(), slot.kept.as_flattened_mut());
        }
        self.batches = self.batches + L::splat(1.0).masked(busy);
        self.busy = busy & change.above(L::splat(SETTLED_SPEED));
    }

    #[inline(always)]
    fn advance(&mut self, model: &Model) {
        for body in &mut self.kept_bodies[..model.shapes.len()] {
            body.advance(model.step_seconds);
        }
        (self.bodies, self.busy) = (self.kept_bodies, self.live);
    }

    /// Lets go of the lanes that are in place or have ceased to move.
    #[inline(always)]
    fn check_positions(&mut self) {
        let mut change = L::splat(0.0);
        for (body, kept) in self.bodies.iter().zip(&mut self.kept_bodies) {
            let by = body.centre - kept.centre;
            change = change.at_least(by.x.magnitude()).at_least(by.y.magnitude());
            change = change.at_least((body.angle - kept.angle).magnitude());
            (kept.centre, kept.angle) = (body.centre, body.angle);
        }
        self.busy = self.busy & !self.is_in_place & change.above(L::splat(SETTLED_PLACE));
    }

    #[inline(always)]
    fn store(&self, problem: &mut Problem, row: Row) {
        for (body, all) in self.bodies.iter().zip(&mut *problem.bodies) {
            row.scatter(&body.numbers(), all);
        }
        for (impulses, all) in self.kept_impulses.iter().zip(&mut *problem.joint_impulses) {
            row.scatter(impulses, all);
        }
        for Slot { body, index, kept, .. } in &self.slots {
            for (seat, &lane) in row.0.iter().enumerate() {
                if let Some(touch) = problem.touches[*body][lane].all_mut().get_mut(*index) {
                    for (own, all) in
                        touch.impulses.as_flattened_mut().iter_mut().zip(kept.as_flattened())
                    {
                        *own = all.lane(seat) + 0.0;
                    }
                }
            }
        }
        row.scatter(&[self.batches], std::slice::from_mut(problem.batches));
        row.scatter(&[L::splat(1.0).masked(self.busy)], std::slice::from_mut(problem.unsolved));
    }
}

#[inline(always)]
fn set_seats<L: Part>(all: &mut [L], seat: usize, values: &[f32]) {
    for (all, &value) in all.iter_mut().zip(values) {
        set_seat(all, seat, value);
    }
}

#[inline(always)]
fn keep<L: Lanes>(lanes: L::Bits, values: &[L], kept: &mut [L]) {
    for (&value, kept) in values.iter().zip(kept) {
        *kept = L::select(lanes, value, *kept);
    }
}

/// Moves the parts that have busy lanes to the front, and returns them.
#[inline(always)]
fn still_busy<'a, 'b, L: Lanes>(parts: &'a mut [&'b mut Data<L>]) -> &'a mut [&'b mut Data<L>] {
    let mut count = 0;
    for index in 0..parts.len() {
        if parts[index].busy.any() {
            parts.swap(count, index);
            count += 1;
        }
    }
    &mut parts[..count]
}

#[inline(always)]
fn most_slots<L: Lanes>(parts: &[&mut Data<L>]) -> usize {
    parts.iter().map(|data| data.slots.len()).max().unwrap_or(0)
}

#[inline(always)]
fn solve_velocities<L: Part>(model: &Model, mut parts: &mut [&mut Data<L>]) {
    for _ in 0..model.velocity_rounds.div_ceil(BATCH) {
        let slots = most_slots(parts);
        for _ in 0..BATCH {
            for index in 0..model.hinges.len() {
                for data in &mut *parts {
                    data.joints[index].solve_velocity(&mut data.bodies);
                }
            }
            for index in 0..slots {
                for data in &mut *parts {
                    if let Some(slot) = data.slots.get_mut(index) {
                        slot.contact.solve_velocity(&mut data.bodies[slot.body]);
                    }
                }
            }
        }
        for data in &mut *parts {
            data.check_velocities();
        }
        parts = still_busy(parts);
        if parts.is_empty() {
            break;
        }
    }
}

#[inline(always)]
fn solve_positions<L: Part>(model: &Model, mut parts: &mut [&mut Data<L>]) {
    for _ in 0..model.position_rounds {
        for data in &mut *parts {
            data.is_in_place = data.busy;
        }
        for index in 0..most_slots(parts) {
            for data in &mut *parts {
                if let Some(Slot { body, contact, .. }) = data.slots.get(index) {
                    let overlap =
                        contact.solve_position(&mut data.bodies[*body], CORRECTION, data.busy);
                    data.is_in_place =
                        data.is_in_place & overlap.not_above(L::splat(3.0 * LINEAR_SLOP));
                }
            }
        }
        for index in 0..model.hinges.len() {
            for data in &mut *parts {
                let [gap, excess] = data.joints[index].solve_position(&mut data.bodies, data.busy);
                let is_closed = gap.not_above(L::splat(LINEAR_SLOP * LINEAR_SLOP));
                data.is_in_place =
                    data.is_in_place & is_closed & excess.not_above(L::splat(ANGULAR_SLOP));
            }
        }
        for data in &mut *parts {
            data.check_positions();
        }
        parts = still_busy(parts);
        if parts.is_empty() {
            break;
        }
    }
}

/// Moves the seated lanes on by a step.
pub fn solve<L: Part>(
    parts: &mut [Option<Box<Data<L>>>],
    seating: &Seating,
    problem: &mut Problem,
) {
    let (model, mut used) = (problem.model, Vec::with_capacity(parts.len()));
    for (data, row) in parts.iter_mut().zip(seating.rows::<L>()) {
        let data = &mut **data.get_or_insert_with(|| Box::new(Data::new()));
        out_of_line!(data.load(problem, row));
        used.push(data);
    }
    out_of_line!(solve_velocities(model, &mut used));
    used.iter_mut().for_each(|data| out_of_line!(data.advance(model)));
    out_of_line!(solve_positions(model, &mut used));
    for (data, row) in parts.iter().flatten().zip(seating.rows::<L>()) {
        out_of_line!(data.store(problem, row));
    }
}
