//! Lowe et al.'s `simple_spread`. Unlike there, an agent does not collide with itself.

use super::particles::{DT, MOVES, Particle, World, ground, length, offset, position};
use super::{Game, GameBlueprint, Goal, Measure, REWARD, Rules};
use crate::env::scene::{Paint, Scene, Shape, disc, label};
use crate::env::{Axis, Family, Info, horizon};
use crate::math::Narrow;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::math::stats::sum;
use crate::policy::Actions;

pub(crate) const SPREAD: GameBlueprint = GameBlueprint {
    info: Info {
        id: "Spread",
        title: "Spread",
        summary: "Three agents must cover three landmarks between them, without bumping.",
        family: Family::Crowd,
        observation: &[],
        settings: &[horizon("25"), REWARD.default("global")],
        method: "es",
        hints: "policy=linear&team=joint&population=64&episodes=8&iterations=300&sigma=0.2\
                &floor=-300",
        step_seconds: DT,
    },
    build: |values| Box::new(Spread { horizon: values.whole("horizon") }),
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
            outputs: MOVES,
            actions: Actions::Shares(MOVES),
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

    fn start(&self, rng: &EpisodeRng<Narrow>, state: &mut [Narrow]) {
        WORLD.start(rng, state);
    }

    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]) {
        for (agent, own) in obs.chunks_mut(obs.len() / AGENTS).enumerate() {
            WORLD.look(state, agent, own.as_chunks_mut().0).fill([Narrow::splat(0.0); 2]);
        }
    }

    fn step(&self, state: &mut [Narrow], actions: &[Narrow], rewards: &mut [Narrow]) -> Narrow {
        WORLD.step(state, actions);
        let nearest = |landmark| {
            let distances = (0..AGENTS).map(|agent| length(offset(state, agent, landmark)));
            distances.fold(Narrow::splat(f32::MAX), Narrow::at_most)
        };
        let distance = sum((AGENTS..2 * AGENTS).map(nearest));
        rewards.fill(-distance);
        for pair in [[0, 1], [0, 2], [1, 2]] {
            let touch = length(offset(state, pair[0], pair[1])).below(Narrow::splat(2.0 * RADIUS));
            for agent in pair {
                rewards[agent] = rewards[agent] - Narrow::splat(1.0).masked(touch);
            }
        }
        distance
    }

    fn axes(&self) -> [Axis; 2] {
        ["agent 1 to landmark 1", "agent 2 to landmark 2"].map(|name| Axis {
            name,
            low: 0.0,
            high: 3.0,
        })
    }

    fn behaviour(&self, state: &[f32]) -> [f32; 2] {
        [0, 1].map(|agent| {
            let [from, to] = [agent, AGENTS + agent].map(|body| position(state, body));
            libm::hypotf(to[0] - from[0], to[1] - from[1])
        })
    }

    fn scene(&self) -> Scene {
        ground()
    }

    fn figure(&self, before: &[f32], after: &[f32], fraction: f32) -> Vec<Shape> {
        let spots = WORLD.between(before, after, fraction);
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
