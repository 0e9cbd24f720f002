//! Lowe et al.'s `simple_tag`.

use super::particles::{DT, MOVES, Particle, World, ground, length, offset, position};
use super::{Game, Goal, Measure, REWARD, Reward, Rules};
use crate::env::{EnvEntry, Family, horizon};
use crate::render::scene::{Paint, Scene, Shape, disc};
use crate::render::{Moment, Render};
use crate::settings::config;
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::elementary::exp;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;

config! {
    struct Config {
        horizon: u32 = horizon("25"),
        reward: Reward = REWARD,
    }
}

pub(crate) const TAG: EnvEntry = EnvEntry {
    id: "Tag",
    title: "Tag",
    summary: "Three slow chasers hunt one quick prey round two obstacles. Both sides learn.",
    family: Family::Crowd,
    settings: Config::SETTINGS,
    method: "es",
    preset: "policy=mlp&hidden=16&init=lecun&population=64&episodes=8&iterations=300\
                &sigma=0.1&floor=-100",
    make: |values| {
        let Config { horizon, reward } = Config::read(values);
        Ok(Tag.environment(reward, horizon).with_step_seconds(DT))
    },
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
fn straying(along: Wide) -> Wide {
    let out = along.magnitude();
    let near_the_edge = ((out - 0.9) * 10.0).at_least(Wide::splat(0.0));
    let beyond = exp(out * 2.0 - 2.0).at_most(Wide::splat(10.0));
    Wide::select(out.below(Wide::splat(1.0)), near_the_edge, beyond)
}

impl Game for Tag {
    fn rules(&self) -> Rules {
        let sights =
            |agent| WORLD.sights(agent, if agent < PREY { &["prey's velocity"] } else { &[] });
        Rules {
            observations: (0..=PREY).map(sights).collect(),
            teams: vec![PREY, 1],
            actions: Actions::Simplex(MOVES),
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

    fn start(&self, rng: &EpisodeRng, state: &mut [Wide]) {
        WORLD.start(rng, state);
    }

    fn observe(&self, state: &[Wide], obs: &mut [Wide]) {
        let mut rest = obs.as_chunks_mut().0;
        for chaser in 0..PREY {
            rest = WORLD.look(state, chaser, rest);
            rest[0] = WORLD.velocity(state, PREY);
            rest = &mut rest[1..];
        }
        WORLD.look(state, PREY, rest);
    }

    fn step(&self, state: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide {
        WORLD.step(state, actions);
        let reach = Wide::splat(CHASER.radius + RUNNER.radius);
        let touches =
            |chaser| Wide::splat(1.0).masked(length(offset(state, chaser, PREY)).below(reach));
        let catches = sum((0..PREY).map(touches));
        rewards.fill(catches * BOUNTY);
        rewards[PREY] = -catches * BOUNTY - sum(position(state, PREY).map(straying));
        catches
    }

    fn axes(&self) -> [Axis; 2] {
        ["prey's final x", "prey's final y"].map(|name| Axis::new(name, -2.0, 2.0))
    }

    fn behaviour(&self, state: &[f32]) -> [f32; 2] {
        position(state, PREY)
    }
}

impl Render for Tag {
    fn scene(&self) -> Scene {
        ground()
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let body = |(index, at)| match index {
            ..PREY => disc(at, CHASER.radius, Paint::Body),
            PREY => disc(at, RUNNER.radius, Paint::Rival),
            _ => disc(at, OBSTACLE, Paint::Wall),
        };
        WORLD.between(moment).into_iter().enumerate().rev().map(body).collect()
    }
}
