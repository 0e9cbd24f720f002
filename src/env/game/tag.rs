//! Lowe et al.'s `simple_tag`.

use super::particles::{DT, MOVES, Particle, World, ground, length, offset, position};
use super::{Game, GameBlueprint, Goal, Measure, REWARD, Rules};
use crate::env::scene::{Paint, Scene, Shape, disc};
use crate::env::{Axis, Family, Info, horizon};
use crate::math::Narrow;
use crate::math::elementary::exp;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::math::stats::sum;
use crate::policy::Actions;

pub(crate) const TAG: GameBlueprint = GameBlueprint {
    info: Info {
        id: "Tag",
        title: "Tag",
        summary: "Three slow chasers hunt one quick prey round two obstacles. Both sides learn.",
        family: Family::Crowd,
        observation: &[],
        settings: &[horizon("25"), REWARD],
        method: "es",
        hints: "policy=mlp&hidden=16&init=lecun&population=64&episodes=8&iterations=300\
                &sigma=0.1&floor=-100",
        step_seconds: DT,
    },
    build: |_| Box::new(Tag),
};

const CHASER: Particle = Particle { radius: 0.075, thrust: 3.0, fastest: Some(1.0) };
const RUNNER: Particle = Particle { radius: 0.05, thrust: 4.0, fastest: Some(1.3) };
/// The prey comes after the chasers.
const PREY: usize = 3;
const OBSTACLE: f32 = 0.2;
const BOUNTY: f32 = 10.0;
const WORLD: World = World {
    agents: &[CHASER, CHASER, CHASER, RUNNER],
    landmarks: 2,
    scatter: 0.9,
    solid: Some(OBSTACLE),
};

struct Tag;

/// What the prey loses for being this far out along an axis.
fn straying(along: Narrow) -> Narrow {
    let out = along.magnitude();
    let near_the_edge = ((out - 0.9) * 10.0).at_least(Narrow::splat(0.0));
    let beyond = exp(out * 2.0 - 2.0).at_most(Narrow::splat(10.0));
    Narrow::select(out.below(Narrow::splat(1.0)), near_the_edge, beyond)
}

impl Game for Tag {
    fn rules(&self) -> Rules {
        let sights =
            |agent| WORLD.sights(agent, if agent < PREY { &["prey's speed"] } else { &[] });
        Rules {
            observations: (0..=PREY).map(sights).collect(),
            teams: vec![PREY, 1],
            outputs: MOVES,
            actions: Actions::Shares(MOVES),
            state: WORLD.state_size(),
            one_shot: false,
            measure: Measure {
                name: "number of catches",
                title: "Catches in an episode",
                summed: true,
            },
            goal: Goal::None,
        }
    }

    fn start(&self, rng: &EpisodeRng<Narrow>, state: &mut [Narrow]) {
        WORLD.start(rng, state);
    }

    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]) {
        let mut rest = obs.as_chunks_mut().0;
        for chaser in 0..PREY {
            rest = WORLD.look(state, chaser, rest);
            rest[0] = WORLD.velocity(state, PREY);
            rest = &mut rest[1..];
        }
        WORLD.look(state, PREY, rest);
    }

    fn step(&self, state: &mut [Narrow], actions: &[Narrow], rewards: &mut [Narrow]) -> Narrow {
        WORLD.step(state, actions);
        let reach = Narrow::splat(CHASER.radius + RUNNER.radius);
        let touches =
            |chaser| Narrow::splat(1.0).masked(length(offset(state, chaser, PREY)).below(reach));
        let catches = sum((0..PREY).map(touches));
        rewards.fill(catches * BOUNTY);
        rewards[PREY] = -catches * BOUNTY - sum(position(state, PREY).map(straying));
        catches
    }

    fn axes(&self) -> [Axis; 2] {
        ["prey's final x", "prey's final y"].map(|name| Axis { name, low: -2.0, high: 2.0 })
    }

    fn behaviour(&self, state: &[f32]) -> [f32; 2] {
        position(state, PREY)
    }

    fn scene(&self) -> Scene {
        ground()
    }

    fn figure(&self, before: &[f32], after: &[f32], fraction: f32) -> Vec<Shape> {
        let body = |(index, at)| match index {
            ..PREY => disc(at, CHASER.radius, Paint::Body),
            PREY => disc(at, RUNNER.radius, Paint::Rival),
            _ => disc(at, OBSTACLE, Paint::Wall),
        };
        WORLD.between(before, after, fraction).into_iter().enumerate().rev().map(body).collect()
    }
}
