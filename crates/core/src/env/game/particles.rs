//! The physics of the particle worlds of Lowe et al., "Multi-agent actor-critic for mixed
//! cooperative-competitive environments" (2017).
//!
//! A state is every body's position, the agents' first, and then each agent's velocity.

use crate::render::Moment;
use crate::render::scene::{Paint, Scene, Spot, rectangle};
use evotab_math::Wide;
use evotab_math::elementary::{exp, ln};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;

/// The shares of idling, right, left, up and down.
pub(super) const MOVES: usize = 5;
pub(super) const DT: f32 = 0.1;
const KEPT_SPEED: f32 = 0.75;
/// The depth over which a contact sets in.
const SOFTNESS: f32 = 0.001;
const STIFFNESS: f32 = 100.0;
const MOST_AGENTS: usize = 4;

pub(super) type PlaneVector = [Wide; 2];

#[derive(Clone, Copy)]
pub(super) struct Particle {
    pub radius: f32,
    pub thrust: f32,
    pub fastest: Option<f32>,
}

pub(super) struct World {
    pub agents: &'static [Particle],
    pub landmarks: usize,
    /// How far from the centre a landmark may be placed.
    pub scatter: f32,
    /// The landmarks' radius, if agents collide with them.
    pub solid: Option<f32>,
}

pub(super) fn position<T: Copy>(state: &[T], body: usize) -> [T; 2] {
    [state[2 * body], state[2 * body + 1]]
}

#[inline(always)]
pub(super) fn offset(state: &[Wide], from: usize, to: usize) -> PlaneVector {
    [0, 1].map(|axis| state[2 * to + axis] - state[2 * from + axis])
}

#[inline(always)]
pub(super) fn length([x, y]: PlaneVector) -> Wide {
    (x * x + y * y).sqrt()
}

/// The force on a body that is at this offset from another. None if it is zero in every lane.
fn contact(offset: PlaneVector, reach: f32) -> Option<PlaneVector> {
    let (zero, distance) = (Wide::splat(0.0), length(offset));
    let depth = (-distance + reach) / SOFTNESS;
    // Further out, the softplus below is exactly zero.
    depth.above(Wide::splat(-20.0)).any().then(|| {
        let softplus = depth.at_least(zero) + ln(exp(-depth.magnitude()) + 1.0);
        let scale = (softplus * (STIFFNESS * SOFTNESS) / distance).masked(distance.above(zero));
        offset.map(|along| along * scale)
    })
}

impl World {
    fn bodies(&self) -> usize {
        self.agents.len() + self.landmarks
    }

    pub(super) fn state_size(&self) -> usize {
        2 * (self.bodies() + self.agents.len())
    }

    pub(super) fn velocity(&self, state: &[Wide], agent: usize) -> PlaneVector {
        position(state, self.bodies() + agent)
    }

    pub(super) fn start(&self, rng: &EpisodeRng, state: &mut [Wide]) {
        for (index, draw) in (0..2 * self.bodies()).zip(rng.uniforms()) {
            let reach = if index < 2 * self.agents.len() { 1.0 } else { self.scatter };
            state[index] = (draw * 2.0 - 1.0) * reach;
        }
    }

    /// The bodies that an agent sees, in order.
    fn around(&self, agent: usize) -> impl Iterator<Item = usize> {
        let agents = self.agents.len();
        (agents..self.bodies()).chain((0..agents).filter(move |&other| other != agent))
    }

    /// Writes an agent's velocity and position, and then where the other bodies are from it.
    /// Gives back the room that is left.
    pub(super) fn look<'a>(
        &self,
        state: &[Wide],
        agent: usize,
        obs: &'a mut [PlaneVector],
    ) -> &'a mut [PlaneVector] {
        let (own, rest) = obs.split_at_mut(self.bodies() + 1);
        [own[0], own[1]] = [self.velocity(state, agent), position(state, agent)];
        for (obs, body) in own[2..].iter_mut().zip(self.around(agent)) {
            *obs = offset(state, agent, body);
        }
        rest
    }

    /// The names of what [`Self::look`] writes, and then of `more` vectors.
    pub(super) fn sights(&self, agent: usize, more: &[&str]) -> Vec<String> {
        let body = |body: usize| match body.checked_sub(self.agents.len()) {
            Some(landmark) => format!("to landmark {}", landmark + 1),
            None => format!("to agent {}", body + 1),
        };
        let own = ["velocity", "place"].map(str::to_owned).into_iter();
        let all =
            own.chain(self.around(agent).map(body)).chain(more.iter().map(|&it| it.to_owned()));
        all.flat_map(|name| ["x", "y"].map(|axis| format!("{name} {axis}"))).collect()
    }

    pub(super) fn step(&self, state: &mut [Wide], actions: &[Wide]) {
        let mut forces = [[Wide::splat(0.0); 2]; MOST_AGENTS];
        for ((force, agent), shares) in
            forces.iter_mut().zip(self.agents).zip(actions.chunks(MOVES))
        {
            *force = [1, 3].map(|first| (shares[first] - shares[first + 1]) * agent.thrust);
        }
        for (index, agent) in self.agents.iter().enumerate() {
            for other in index + 1..self.bodies() {
                let moving = self.agents.get(other);
                let Some(radius) = moving.map(|it| it.radius).or(self.solid) else { break };
                let Some(push) = contact(offset(state, other, index), agent.radius + radius) else {
                    continue;
                };
                forces[index] = [0, 1].map(|axis| forces[index][axis] + push[axis]);
                if moving.is_some() {
                    forces[other] = [0, 1].map(|axis| forces[other][axis] - push[axis]);
                }
            }
        }
        for (index, (agent, force)) in self.agents.iter().zip(forces).enumerate() {
            let before = self.velocity(state, index);
            let mut velocity = [0, 1].map(|axis| before[axis] * KEPT_SPEED + force[axis] * DT);
            if let Some(fastest) = agent.fastest.map(Wide::splat) {
                let share = fastest / length(velocity).at_least(fastest);
                velocity = velocity.map(|along| along * share);
            }
            for (axis, along) in velocity.into_iter().enumerate() {
                state[2 * (self.bodies() + index) + axis] = along;
                state[2 * index + axis] = state[2 * index + axis] + along * DT;
            }
        }
    }

    /// Every body's position.
    pub(super) fn between(&self, moment: &Moment) -> Vec<Spot> {
        (0..self.bodies())
            .map(|body| [moment.state(2 * body), moment.state(2 * body + 1)])
            .collect()
    }
}

/// The square in which everything starts. It has no walls.
pub(super) fn ground() -> Scene {
    let shapes = vec![rectangle([-1.0, 1.0], [-1.0, 1.0], Paint::Ground)];
    Scene { x: [-1.25, 1.25], y: [-1.25, 1.25], shapes }
}
