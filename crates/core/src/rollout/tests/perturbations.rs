use super::{constant, key, random_policies};
use crate::policy::{ActionMode, Actor, BatchedPolicy, BatchedScaling, Policy, dense::Dense};
use crate::rollout::conditions::Target;
use crate::rollout::{Batch, Budget, Conditions, PolicyBatch, Transition, trace};
use crate::settings::config::Choice;
use crate::spec::Spec;
use evotab_math::lanes::Lanes;
use evotab_math::stats::mean;
use evotab_math::{Mask, Wide};

fn spec(text: &str) -> Spec {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn steps(spec: &Spec, policy: &Policy, episode: u32, index: u32) -> Vec<Transition> {
    trace(&spec.task, policy, key(), episode, spec.training_conditions(index)).collect()
}

/// What an adversary raises, from its definition.
fn adversarys_aim(spec: &Spec, policy: &Policy, observation: &[f32]) -> f64 {
    let mut inputs = observation.to_vec();
    policy.scaling.apply(&mut inputs);
    let architecture = spec.task.architecture();
    let outputs = architecture.networks().map(|own| {
        let outputs = Dense::new(own, &policy.weights).outputs_for(&inputs);
        outputs.into_iter().map(f64::from).collect::<Vec<_>>()
    });
    let outputs: Vec<_> = outputs.collect();
    let exponentials = |logs: &[f64]| logs.iter().map(|&log| libm::exp(log)).collect::<Vec<_>>();
    if architecture.head.actions.is_discrete() {
        let shares = exponentials(&outputs[0]);
        return libm::log(
            shares.iter().sum::<f64>()
                / shares.iter().copied().fold(0.0, evotab_math::stats::larger),
        );
    }
    let norm = evotab_math::matrix::norm::<f64>;
    norm(&outputs[0]) + outputs.get(1).map_or(0.0, |logs| norm(&exponentials(logs)))
}

fn gentle_policies(spec: &Spec, count: usize) -> Vec<Policy> {
    let mut policies = random_policies(&spec.task, count);
    policies.iter_mut().flat_map(|policy| &mut policy.weights).for_each(|weight| *weight *= 0.3);
    policies
}

#[test]
fn the_gradient_for_inputs_matches_finite_differences_in_every_lane() {
    for text in [
        "env=Point&algo=es&hidden=15x9",
        "env=Point&algo=trpo&std-from=state",
        "env=Acrobot&algo=trpo&hidden=11&parameters=shown",
        "env=Pendulum&policy=toeplitz&hidden=6",
        "env=CartPole",
        "env=Point&algo=es&hidden=7x5&activation=relu",
    ] {
        let spec = spec(text);
        let (policies, size) = (gentle_policies(&spec, 7), spec.task.observations());
        let observations = key().member(2).normal_rows(Wide::WIDTH, size).map(|it| 0.3 * it);
        let obs: Vec<_> =
            (0..size).map(|i| Wide::from_fn(|lane| observations.row(lane)[i])).collect();
        let (architecture, lanes) = (spec.task.architecture(), policies.len());
        let mut batched = BatchedPolicy::new(architecture, lanes, ActionMode::Deterministic);
        batched.load(&std::array::from_fn(|lane| Some(&policies.get(lane)?.weights[..])));
        let mut scaling = BatchedScaling::new(size);
        policies.iter().enumerate().for_each(|(lane, it)| scaling.load(lane, &it.scaling));
        let mut found = vec![Wide::splat(0.0); size];
        batched.attack_grads(&obs, &scaling, &mut found, Mask::first(lanes));
        for (lane, policy) in policies.iter().enumerate() {
            for (index, found) in found.iter().map(|grad| f64::from(grad.lane(lane))).enumerate() {
                let [above, below] = [0.002, -0.002].map(|by| {
                    let mut moved = observations.row(lane).to_vec();
                    moved[index] += by;
                    adversarys_aim(&spec, policy, &moved)
                });
                let expected = (above - below) / 0.004;
                assert!(
                    (found - expected).abs() < 1e-3 * (1.0 + expected.abs()),
                    "{text}: {found}, {expected}"
                );
            }
        }
    }
}

#[test]
fn an_adversarial_push_follows_the_gradient_back_to_the_state() {
    let spec = spec(
        "env=Pendulum&hidden=5&perturb=process&attack=adversarial&norm=gradient&strength=0.5&probability=1&horizon=20",
    );
    let policy = &gentle_policies(&spec, 1)[0];
    for step in steps(&spec, policy, 0, 0) {
        let (_, before) = step.perturbed.unwrap();
        for index in 0..2 {
            let [above, below] = [0.002, -0.002].map(|by| {
                let mut moved = before.clone();
                moved[index] += by;
                adversarys_aim(&spec, policy, &spec.task.observer()(&moved))
            });
            let pushed = f64::from(step.state[index] - before[index]);
            assert!((pushed - 0.5 * (above - below) / 0.004).abs() < 1e-3, "{pushed}");
        }
        assert_eq!(step.observation, spec.task.observer()(&step.state));
    }
}

#[test]
fn each_kind_changes_only_its_own_part() {
    for &target in Target::ALL {
        let spec =
            spec(&format!("env=Pendulum&parameters=shown&perturb={}&probability=0.3", target.id()));
        let all = steps(&spec, &gentle_policies(&spec, 1)[0], 0, 0);
        assert!((40..80).contains(&all.iter().filter(|step| step.perturbed.is_some()).count()));
        for (earlier, step) in all.iter().zip(&all[1..]) {
            let gaps = |a: &[f32], b: &[f32]| {
                a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect::<Vec<_>>()
            };
            let is_struck = |kind| step.perturbed.is_some() && target == kind;
            let size = |kind| if is_struck(kind) { 0.05 } else { 0.0 };
            let pushed = gaps(&step.state, &earlier.next_state);
            let misread = gaps(&step.observation[..3], &spec.task.observer()(&step.state));
            assert!(
                pushed.iter().all(|gap| (gap - size(Target::Process)).abs() < 1e-4),
                "{pushed:?}"
            );
            assert!(misread.iter().all(|gap| (gap - size(Target::Observation)).abs() < 1e-4));
            assert_eq!(step.factors != earlier.factors, is_struck(Target::Dynamics));
            assert_eq!(step.observation[3..], step.factors.map(|factor| factor - 1.0));
            assert!(step.factors.iter().all(|factor| (0.5..=1.5).contains(factor)));
        }
    }
}

#[test]
fn other_physics_are_those_of_the_same_settings() {
    let (usual, heavy) = (spec("env=CartPole"), spec("env=CartPole&cart-mass=0.5&pole-mass=0.2"));
    let (policy, factors) = (&gentle_policies(&usual, 1)[0], Some([0.5, 2.0]));
    let varied =
        trace(&usual.task, policy, key(), 0, Conditions { factors, ..Conditions::default() });
    assert!(
        varied
            .map(|step| step.next_state)
            .eq(steps(&heavy, policy, 0, 0).into_iter().map(|step| step.next_state))
    );
}

#[test]
fn a_curriculum_adds_its_stages_and_retires_none() {
    let spec = spec("env=Pendulum&perturb=observation&probability=0.8&stages=2&stage-length=10");
    let policy = constant(&spec.task, 0.0);
    // For each of: never, once at the start, at 0.4 and at 0.8, the share of the episodes.
    let shares = |index| {
        let stage = |episode| match steps(&spec, &policy, episode, index)
            .iter()
            .filter(|step| step.perturbed.is_some())
            .count()
        {
            count @ 0..=1 => count,
            count => 2 + usize::from(count > 120),
        };
        let stages: Vec<usize> = (0..300).map(stage).collect();
        [0, 1, 2, 3]
            .map(|stage| mean(&stages.iter().map(|it| f64::from(*it == stage)).collect::<Vec<_>>()))
    };
    for (index, open) in [(9, 1), (10, 2), (29, 3), (30, 4), (u32::MAX, 4)] {
        for (stage, share) in shares(index).into_iter().enumerate() {
            let (expected, slack) =
                if stage < open { (1.0 / open as f64, 0.08) } else { (0.0, 0.0) };
            assert!((share - expected).abs() <= slack, "{index}, {stage}: {share}");
        }
    }
}

#[test]
fn a_perturbed_lane_has_the_bits_of_its_episode_played_alone() {
    for &target in Target::ALL {
        for how in ["random", "adversarial", "adversarial&norm=gradient"] {
            let world =
                "env=InvertedPendulum&algo=trpo&hidden=9&parameters=shown&stages=2&probability=0.4";
            let spec = spec(&format!("{world}&perturb={}&attack={how}", target.id()));
            let conditions = Conditions { exploring: Some(4), ..spec.training_conditions(99) };
            let policies = gentle_policies(&spec, 5);
            let mut batch =
                Batch::new(&spec.task, PolicyBatch::of(&policies, key(), 3).under(conditions));
            while !batch.play(&spec.task, &mut Budget::of(1)) {}
            for (slot, record) in batch.records(0..5).enumerate() {
                let last =
                    trace(&spec.task, &policies[slot / 3], key(), slot as u32 % 3, conditions)
                        .last();
                assert_eq!(record.final_state(), last.unwrap().next_state);
            }
        }
    }
}

#[test]
fn the_worst_share_is_rounded_up_to_whole_episodes() {
    let spec = spec("env=Pendulum");
    let batch = super::played(&spec.task, &[constant(&spec.task, 0.0)], 30);
    let returns = evotab_math::inference::sorted(
        batch.records(0..1).filter_map(|record| record.total_reward()),
    );
    for (share, kept) in [(0.1, 3), (0.11, 4), (0.001, 1)] {
        assert_eq!(batch.worst_returns(share, 0.0).unwrap()[0].0, mean(&returns[..kept]));
    }
}

#[test]
fn what_is_not_applicable_is_refused_and_never_made_random() {
    for (text, cause) in [
        ("env=CartPole&perturb=dynamics&attack=adversarial", "does not see the parameters"),
        ("env=LQR&perturb=dynamics", "no physical parameters"),
        ("env=MazeHard&perturb=process", "cannot be pushed"),
        ("env=CartPole&perturb=dynamics&strength=1", "does not apply to random dynamics"),
    ] {
        assert!(text.parse::<Spec>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn the_inverted_pendulum_keeps_its_energy_and_momentum_without_damping() {
    let spec = spec("env=InvertedPendulum&damping=0");
    let conserved = |state: &[f32]| {
        let [_, angle, speed, spin] = [0, 1, 2, 3].map(|index| f64::from(state[index]));
        let (mass, moment) = (10.47 + 5.02, 5.02 * 0.3);
        let across = moment * libm::cos(angle);
        let kinetic =
            mass * speed * speed / 2.0 + across * speed * spin + moment * 0.2 * spin * spin;
        [kinetic + across * 9.81, mass * speed + across * spin]
    };
    let mut state = vec![0.0, 0.1, 0.2, -0.3];
    let first = conserved(&state);
    (0..30).for_each(|_| state = super::step(&spec.task, &state, &[0.0]).next_state);
    assert!(
        state[1].abs() > 1.0
            && conserved(&state).iter().zip(first).all(|(now, first)| (now - first).abs() < 0.01)
    );
    let pushed = conserved(&super::step(&spec.task, &[0.0; 4], &[9.0]).next_state);
    assert!((pushed[1] - 300.0 * 0.04).abs() < 1e-3, "the force is clamped");
}
