//! Lowe et al.'s `simple_spread`. Unlike there, an agent does not collide with itself.

use super::particles::{DT, MOVES, Particle, World, ground, length, offset, position};
use super::{Game, Goal, Measure, REWARD, Reward, Rules};
use crate::env::{EnvEntry, Family, horizon};
use crate::render::scene::{Paint, Scene, Shape, disc, label};
use crate::render::{Moment, Render};
use crate::settings::config;
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;

config! {
    struct Config {
        horizon: u32 = horizon("25"),
        reward: Reward = REWARD.default("global"),
    }
}

pub(crate) const SPREAD: EnvEntry = EnvEntry {
    id: "Spread",
    title: "Spread",
    summary: "Three agents must cover three landmarks between them, without bumping.",
    family: Family::Crowd,
    settings: Config::SETTINGS,
    method: "es",
    preset: "policy=linear&team=joint&population=64&episodes=8&iterations=300&sigma=0.2\
                &floor=-300",
    make: |values| {
        let Config { horizon, reward } = Config::read(values);
        let mut made = Spread { horizon }.environment(reward, horizon).with_step_seconds(DT);
        made.spec.scoring.threshold_is_fixed = true;
        Ok(made)
    },
};

const AGENTS: usize = 3;
const RADIUS: f32 = 0.15;
const WORLD: World = World {
    agents: &[Particle { radius: RADIUS, thrust: 5.0, fastest: None }; AGENTS],
    landmarks: AGENTS,
    scatter: 1.0,
    solid: None,
};

struct Spread {
    horizon: u32,
}

impl Game for Spread {
    fn rules(&self) -> Rules {
        Rules {
            // The original has room for messages here, and nobody sends any.
            observations: (0..AGENTS).map(|it| WORLD.sights(it, &["zero 1", "zero 2"])).collect(),
            teams: vec![AGENTS],
            actions: Actions::Simplex(MOVES),
            state: WORLD.state_size(),
            one_shot: false,
            measure: Measure {
                name: "landmark distance",
                title: "How well the landmarks are covered",
                summed: true,
            },
            goal: Goal::Measure(f64::from(self.horizon) * 20.0 / 25.0),
        }
    }

    fn start(&self, rng: &EpisodeRng, state: &mut [Wide]) {
        WORLD.start(rng, state);
    }

    fn observe(&self, state: &[Wide], obs: &mut [Wide]) {
        for (agent, own) in obs.chunks_mut(obs.len() / AGENTS).enumerate() {
            WORLD.look(state, agent, own.as_chunks_mut().0).fill([Wide::splat(0.0); 2]);
        }
    }

    fn step(&self, state: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide {
        WORLD.step(state, actions);
        let nearest = |landmark| {
            let distances = (0..AGENTS).map(|agent| length(offset(state, agent, landmark)));
            distances.fold(Wide::splat(f32::MAX), Wide::at_most)
        };
        let distance = sum((AGENTS..2 * AGENTS).map(nearest));
        rewards.fill(-distance);
        for pair in [[0, 1], [0, 2], [1, 2]] {
            let touch = length(offset(state, pair[0], pair[1])).below(Wide::splat(2.0 * RADIUS));
            for agent in pair {
                rewards[agent] = rewards[agent] - Wide::splat(1.0).masked(touch);
            }
        }
        distance
    }

    fn axes(&self) -> [Axis; 2] {
        ["agent 1 to landmark 1", "agent 2 to landmark 2"].map(|name| Axis::new(name, 0.0, 3.0))
    }

    fn behaviour(&self, state: &[f32]) -> [f32; 2] {
        [0, 1].map(|agent| {
            let [from, to] = [agent, AGENTS + agent].map(|body| position(state, body));
            libm::hypotf(to[0] - from[0], to[1] - from[1])
        })
    }
}

impl Render for Spread {
    fn scene(&self) -> Scene {
        ground()
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let spots = WORLD.between(moment);
        let (agents, landmarks) = spots.split_at(AGENTS);
        let mut shapes: Vec<Shape> =
            agents.iter().map(|&at| disc(at, RADIUS, Paint::Body)).collect();
        for &at in landmarks {
            shapes.extend([disc(at, 0.065, Paint::Joint), disc(at, 0.05, Paint::Goal)]);
        }
        let name = |(agent, &[x, y]): (usize, &[f32; 2])| {
            label([x, y + RADIUS + 0.07], (agent + 1).to_string(), Paint::Wall)
        };
        shapes.extend(agents.iter().enumerate().map(name));
        shapes
    }
}
