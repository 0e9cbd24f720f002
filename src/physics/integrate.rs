//! One time step, as the model's integrator takes it.

use super::Group;
use super::model::{Integrator, Model};
use super::solver::Solver;
use super::sweep::Accelerations;
use crate::math::lanes::Lanes;

/// Of one joint, through the stages of Runge and Kutta's method.
#[derive(Clone, Copy)]
struct Sums {
    speed: Group,
    acceleration: Group,
}

pub(super) struct Stepper {
    pub solver: Solver,
    pub positions: Vec<Group>,
    pub speeds: Vec<Group>,
    /// The state that the solver last saw.
    pub stage: [Vec<Group>; 2],
    sums: Vec<Sums>,
    damping: Accelerations,
}

impl Stepper {
    pub(super) fn new(model: &Model) -> Self {
        let zero = Group::splat(0.0);
        let zeros = || vec![zero; model.joints.len()];
        Self {
            solver: Solver::new(model),
            positions: zeros(),
            speeds: zeros(),
            stage: [zeros(), zeros()],
            sums: vec![Sums { speed: zero, acceleration: zero }; model.joints.len()],
            damping: Accelerations::zero(model),
        }
    }

    /// Gives how far the first joint has moved, with all the digits that its position lacks.
    pub(super) fn step(&mut self, model: &Model) -> Group {
        self.solver.accelerate(model, &self.positions, &self.speeds);
        if model.integrator == Integrator::RungeKutta {
            self.runge_kutta(model)
        } else {
            self.euler(model)
        }
    }

    fn euler(&mut self, model: &Model) -> Group {
        self.solver.find_damping(model, &mut self.damping);
        let changes = self.solver.found.joints.iter().zip(&self.damping.joints);
        let states = self.positions.iter_mut().zip(&mut self.speeds).zip(&mut self.stage[0]);
        for (((position, speed), seen), (&acceleration, &damping)) in states.zip(changes) {
            *seen = *position;
            *speed = *speed + (acceleration - damping) * model.timestep;
            *position = *position + *speed * model.timestep;
        }
        self.speeds[0] * model.timestep
    }

    fn runge_kutta(&mut self, model: &Model) -> Group {
        let Self { solver, positions, speeds, stage: [at, moving], sums, .. } = self;
        let zero = Group::splat(0.0);
        for (stage, (weight, share)) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0)].into_iter().enumerate()
        {
            let ahead = share * model.timestep;
            let starts = positions.iter().zip(&*speeds).zip(&solver.found.joints);
            for (((at, moving), sums), ((&position, &speed), &acceleration)) in
                at.iter_mut().zip(&mut *moving).zip(&mut *sums).zip(starts)
            {
                if stage == 0 {
                    (*moving, *sums) = (speed, Sums { speed: zero, acceleration: zero });
                }
                sums.speed = sums.speed + *moving * weight;
                sums.acceleration = sums.acceleration + acceleration * weight;
                (*at, *moving) = (position + *moving * ahead, speed + acceleration * ahead);
            }
            solver.accelerate(model, at, moving);
        }
        let sixth = model.timestep / 6.0;
        let last = moving.iter().zip(&solver.found.joints).zip(&*sums);
        for ((position, speed), ((&moving, &acceleration), sums)) in
            positions.iter_mut().zip(speeds).zip(last)
        {
            *position = *position + (sums.speed + moving) * sixth;
            *speed = *speed + (sums.acceleration + acceleration) * sixth;
        }
        (sums[0].speed + moving[0]) * sixth
    }
}
