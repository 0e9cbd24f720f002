//! Every gradient against finite differences, with three agents, for numbers and for shares.

use super::{agents_of, key};
use crate::method::agents::critic::Critic;
use crate::method::agents::ddpg::Ddpg;
use crate::method::agents::masql::Masql;
use crate::method::agents::minibatch::{Minibatch, Samples};
use crate::method::agents::net::Net;
use crate::method::agents::pr2_ac::Pr2Ac;
use crate::method::agents::space::UnitSpace;
use crate::method::agents::svgd::{Density, PARTICLES, Svgd, directions};
use crate::method::agents::{Agent, AgentShape, JointStep};
use crate::policy::Architecture;
use crate::policy::dense::Dense;
use crate::policy::mlp::Activation;
use evotab_math::Block;
use evotab_math::elementary::ln;
use evotab_math::lanes::Lanes;
use evotab_math::stats::{self, std_dev, sum};

type Lessons<'a> = &'a dyn Fn() -> Minibatch<'a>;

/// Lends the second agent's plan, and the same lesson with the same draws as often as wanted.
fn in_both_games(algo: &str, test: impl Fn(&AgentShape, Lessons)) {
    let soft = if ["masql", "pr2-ac"].contains(&algo) { "&temperature=0.3" } else { "" };
    let cost = if algo == "masql" { "" } else { "&output-cost=0.05" };
    for game in ["BeautyContest&players=3", "Spread"] {
        let (mut learners, tuning) = agents_of(&format!(
            "env={game}&algo={algo}&hidden=6x5&critic=7x6&batch=40{soft}{cost}"
        ));
        let shape = learners.layout.shape;
        for (t, values) in key().normal_rows(60, shape.width()).rows().enumerate() {
            let actions = learners.act(shape.split(values).obs, key(), t, true, &tuning);
            learners.remember(
                &JointStep { actions: &actions, done: (t % 2) as f32, ..shape.split(values) },
                &tuning,
            );
        }
        let replayed = learners.replayed(key(), &tuning);
        test(&learners.layout.sizes(1, key()), &|| {
            replayed.minibatch(&learners.layout, 1, key(), &tuning)
        });
    }
}

fn assert_close(found: &[f32], expected: &[f64]) {
    let length =
        |values: &mut dyn Iterator<Item = f64>| values.map(|it| it * it).sum::<f64>().sqrt();
    let error = length(&mut found.iter().zip(expected).map(|(&a, b)| f64::from(a) - b));
    let size = length(&mut expected.iter().copied());
    // A few samples cross a kink of the critic within the nudge.
    assert!(
        found.len() == expected.len() && size > 1e-3 && error < 0.02 * size,
        "off by {error} in {size}"
    );
}

const NUDGE: f32 = 1e-3;

fn check<A>(agent: &mut A, net: fn(&mut A) -> &mut Net, objective: impl Fn(&A) -> (f64, Vec<f32>)) {
    let gradient = objective(agent).1;
    let grad = |index: usize| {
        let original = net(agent).weights()[index];
        let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|by| {
            net(agent).weights_mut()[index] = original + by;
            objective(agent).0
        });
        (above - below) / f64::from(2.0 * NUDGE)
    };
    assert_close(&gradient, &(0..gradient.len()).map(grad).collect::<Vec<_>>());
}

fn check_critic(critic: &mut Critic, minibatch: &Minibatch, targets: &[Block]) {
    check(
        critic,
        |it| &mut it.net,
        |it| {
            let (readings, gradient) = it.loss(&minibatch.batch, targets);
            (-readings.loss, gradient)
        },
    );
}

/// The score against the log-density, and the gradient against the particles' progress.
fn check_sampler(
    sampler: &mut Svgd,
    density: &Density,
    value: &dyn Fn(&Samples, &[Block]) -> Block,
    minibatches: Lessons,
) {
    let (minibatch, space) = (minibatches(), sampler.space);
    let (chunk, temperature) = (&minibatch.batch[0], minibatch.tuning.temperature());
    let log_density = |at: &[Block]| {
        let actions = space.squashed(at);
        let stretch = match space {
            UnitSpace::Cube => sum(actions.iter().map(|&it| ln(-it * it + 1.0))),
            UnitSpace::Shares(size) => {
                let common = at.chunks(size).map(|own| sum(own.iter().copied()));
                sum(actions.iter().copied().map(ln))
                    - sum(common.map(|it| it * it)) / (2 * size) as f32
            }
        };
        value(chunk, &actions) / temperature + stretch
    };
    let at = minibatches()
        .draws
        .normal(sampler.net.outputs())
        .into_iter()
        .map(|it| it * 0.5)
        .collect::<Vec<_>>();
    let grads = (0..at.len()).map(|axis| {
        let [above, below] = [2.0 * NUDGE, -2.0 * NUDGE].map(|by| {
            let mut moved = at.clone();
            moved[axis] = moved[axis] + by;
            log_density(&moved)
        });
        (above - below) / (4.0 * NUDGE)
    });
    let lanes = |block: Block| (0..Block::WIDTH).map(move |lane| block.lane(lane));
    let score: Vec<f32> =
        sampler.score(&at, chunk, density, temperature).into_iter().flat_map(lanes).collect();
    assert_close(&score, &grads.flat_map(lanes).map(f64::from).collect::<Vec<_>>());

    let particles = |sampler: &Svgd| {
        let minibatch = minibatches();
        let places = |chunk: &Samples| {
            let passes =
                sampler.particles(&(density.given)(chunk), 2 * PARTICLES, &minibatch.draws);
            passes.iter().map(|pass| pass.outputs().to_vec()).collect::<Vec<_>>()
        };
        minibatch.batch.iter().map(places).collect::<Vec<_>>()
    };
    let wanted = |(chunk, all): (&Samples, Vec<Vec<Block>>)| {
        let scored = |at: &Vec<Block>| (at.clone(), sampler.score(at, chunk, density, temperature));
        let fixed: Vec<_> = all[..PARTICLES].iter().map(scored).collect();
        directions(&fixed, &all[PARTICLES..].iter().map(Vec::as_slice).collect::<Vec<_>>()).concat()
    };
    let wanted: Vec<_> = minibatch.batch.iter().zip(particles(sampler)).map(wanted).collect();
    let gradient = sampler.gradient(&minibatches(), density);
    check(
        sampler,
        |it| &mut it.net,
        |sampler| {
            let progress = minibatch.batch.iter().zip(particles(sampler)).zip(&wanted).map(
                |((chunk, all), wanted)| {
                    chunk.mean(sum(all[PARTICLES..]
                        .concat()
                        .into_iter()
                        .zip(wanted)
                        .map(|(at, &way)| at * way)))
                },
            );
            (progress.sum::<f64>() / PARTICLES as f64, gradient.clone())
        },
    );
}

#[test]
fn the_three_kinds_of_ddpg() {
    for algo in ["ddpg", "maddpg", "ddpg-om"] {
        in_both_games(algo, |sizes, minibatches| {
            let (mut agent, minibatch) = (Ddpg::new(sizes, algo == "ddpg-om"), minibatches());
            let targets = agent.targets(&minibatch);
            check_critic(&mut agent.critic, &minibatch, &targets);
            check(&mut agent, |it| &mut it.actor.net, |it| it.actors_gain(&minibatch));
            if algo == "ddpg-om" {
                check(
                    &mut agent,
                    |it| it.model.as_mut().unwrap(),
                    |it| it.models_gain(&minibatch).unwrap(),
                );
            }
        });
    }
}

#[test]
fn masql() {
    in_both_games("masql", |sizes, minibatches| {
        let (mut agent, judge) = (Masql::new(sizes), Masql::new(sizes));
        let targets = agent.targets(&minibatches());
        check_critic(&mut agent.critic, &minibatches(), &targets);
        let value = |chunk: &Samples, joint: &[Block]| {
            judge.critic.judge(chunk.step.obs, joint, &[]).outputs()[0]
        };
        judge.with_density(|density| {
            check_sampler(&mut agent.sampler, density, &value, minibatches)
        });
    });
}

#[test]
fn pr2_ac() {
    in_both_games("pr2-ac", |sizes, minibatches| {
        let (mut agent, judge, minibatch) = (Pr2Ac::new(sizes), Pr2Ac::new(sizes), minibatches());
        let (targets, answers) = (agent.targets(&minibatch), agent.imagined(&minibatch));
        check_critic(&mut agent.critic, &minibatch, &targets);
        check(&mut agent, |it| &mut it.actor.net, |it| it.actors_gain(&minibatch, &answers));
        let value = |Samples { step, .. }: &Samples, others: &[Block]| {
            judge.critic.judge(step.obs, step.action, others).outputs()[0]
        };
        judge.with_density(|density| check_sampler(&mut agent.model, density, &value, minibatches));
    });
}

#[test]
fn masql_plays_the_leading_part_of_its_joint_policy() {
    in_both_games("masql", |sizes, minibatches| {
        let (agent, minibatch) = (Masql::new(sizes), minibatches());
        let obs = minibatch.batch[0].step.obs;
        let alone =
            Dense::new(&Architecture::plain(&sizes.policy, sizes.activation), &agent.policy());
        let action = sizes
            .space
            .squashed(&alone.outputs_for(&obs.iter().map(|it| it.lane(0)).collect::<Vec<_>>()));
        assert_eq!(
            action,
            agent.target_action(obs).iter().map(|it| it.lane(0)).collect::<Vec<_>>()
        );
    });
}

#[test]
fn a_sampler_comes_to_draw_from_its_density() {
    in_both_games("masql", |sizes, minibatches| {
        let tuning = minibatches().tuning;
        let bell = |_: &Samples, at: &[Block]| vec![(at[0] - 0.3) * (-tuning.temperature() / 0.01)];
        let flat = |_: &Samples, at: &[Block]| vec![Block::splat(0.0); at.len()];
        type Slopes<'a> = &'a dyn Fn(&Samples, &[Block]) -> Vec<Block>;
        let cases: &[(UnitSpace, usize, Slopes, [f64; 2])] = match sizes.space {
            UnitSpace::Cube => &[
                (UnitSpace::Cube, 1, &bell, [0.3, 0.1]),
                (UnitSpace::Cube, 1, &flat, [0.0, 0.577]),
            ],
            UnitSpace::Shares(_) => &[(UnitSpace::Shares(3), 3, &flat, [0.333, 0.236])],
        };
        for &(space, outputs, grads, [mean, width]) in cases {
            let (mut sampler, minibatch) =
                (Svgd::new(0, (&[16], Activation::Tanh), outputs, space, key()), minibatches());
            for _ in 0..600 {
                let gradient =
                    sampler.gradient(&minibatch, &Density { given: &|_| Vec::new(), grads });
                sampler.net.climb(gradient, 0.005, tuning);
            }
            let passes = sampler.particles(&[], 100, &minibatch.draws);
            let firsts = passes.iter().map(|pass| space.squashed(pass.outputs())[0]);
            let drawn: Vec<f64> =
                firsts.flat_map(|it| (0..32).map(move |lane| it.lane(lane).into())).collect();
            let found = [stats::mean(&drawn), std_dev(&drawn)];
            assert!(
                (found[0] - mean).abs() < 0.04 && (found[1] / width - 1.0).abs() < 0.1,
                "{found:?}"
            );
        }
    });
}
