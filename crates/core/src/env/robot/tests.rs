use super::recordings::{Recording, fixtures, recordings, tabulated};
use super::source::packed;
use crate::rollout::{Batch, Budget, Conditions, PolicyBatch, trace};
use crate::run::Run;
use crate::run::staged::StagedEpisodes;
use crate::spec::Spec;
use evotab_math::parallel::Threads;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::{larger, mean, std_dev};

fn errors(recording: &Recording) -> Vec<f64> {
    super::recordings::errors(recording).1
}

fn agrees(name: &str, errors: Vec<f64>) -> bool {
    let (near, median) = tabulated(name, errors);
    near >= 0.995 && median < 1e-5
}

#[test]
fn each_task_takes_gymnasiums_steps() {
    let is_planar_task =
        |(name, it): &(String, Recording)| it.mjcf.is_none() && !name.starts_with("converged");
    let tasks: Vec<_> = fixtures("").into_iter().filter(is_planar_task).collect();
    assert_eq!(tasks.iter().filter(|(name, it)| agrees(name, errors(it))).count(), 7);
    let hopper = &fixtures("Hopper")[0].1.cases;
    assert!(hopper.iter().filter(|it| it.links_touch).count() >= 50);
    assert!(hopper.iter().any(|it| it.terminated) && hopper.iter().any(|it| !it.terminated));
}

#[test]
fn random_models_take_mujocos_steps() {
    let models = fixtures("model");
    assert!(models.iter().any(|(_, it)| it.cases.iter().any(|case| case.links_touch)));
    assert!(agrees("models", models.iter().flat_map(|(_, it)| errors(it)).collect()));
}

#[test]
fn each_quirk_of_mujocos_compiler_is_followed() {
    let quirks = fixtures("quirk");
    assert_eq!(quirks.iter().filter(|(name, it)| agrees(name, errors(it))).count(), 12);
}

#[test]
#[ignore = "needs MuJoCo's steps: npm run bench -- mujoco"]
fn live_recordings_agree() {
    let folder = std::env::var_os("EVOTAB_RECORDINGS").unwrap();
    let models = recordings(folder.as_ref(), "model");
    for (name, errors) in models.iter().map(|(name, it)| (name, errors(it))) {
        if errors.iter().any(|error| *error >= 1e-3) {
            agrees(name, errors);
        }
    }
    let pooled = agrees("all models", models.iter().flat_map(|(_, it)| errors(it)).collect());
    let files = recordings(folder.as_ref(), "file");
    assert!(files.iter().filter(|(name, it)| agrees(name, errors(it))).count() == 4 && pooled);
}

fn spec(text: &str) -> Spec {
    text.parse().unwrap()
}

#[test]
fn starts_have_gymnasiums_spread() {
    let starts = |env: &str, index: usize| -> Vec<f64> {
        let (spec, key) = (spec(&format!("env={env}&algo=es")), Key::new(1, Purpose::Test));
        let policy = &StagedEpisodes::untrained(&spec).actors[0].policy;
        let start =
            |episode| trace(&spec.task, policy, key, episode, Conditions::default()).state()[index];
        (0..1000).map(|episode| f64::from(start(episode))).collect()
    };
    let uniform = 1.0 / 3.0_f64.sqrt();
    for (env, index, middle, spread, reach) in [
        ("Hopper", 1, 1.25, 0.005 * uniform, 0.005),
        ("Walker2d", 17, 0.0, 0.005 * uniform, 0.005),
        ("Swimmer", 9, 0.0, 0.1 * uniform, 0.1),
        ("HalfCheetah", 8, 0.0, 0.1 * uniform, 0.1),
        ("HalfCheetah", 9, 0.0, 0.1, 0.6),
        ("InvertedPendulum-v5", 3, 0.0, 0.01 * uniform, 0.01),
        ("InvertedDoublePendulum", 5, 0.0, 0.1, 0.6),
        ("Ant", 3, 1.0, 0.1 * uniform, 0.1),
        ("Ant", 15, 0.0, 0.1, 0.6),
        ("Humanoid", 2, 1.4, 0.01 * uniform, 0.01),
        ("HumanoidStandup", 46, 0.0, 0.01 * uniform, 0.01),
        ("Reacher", 2, 0.0, 0.1, 0.2),
        ("Reacher", 5, 0.0, 0.005 * uniform, 0.005),
    ] {
        let all = starts(env, index);
        assert!((mean(&all) - middle).abs() < 0.12 * spread, "{env}, {index}");
        assert!((std_dev(&all) / spread - 1.0).abs() < 0.08, "{env}, {index}");
        assert!(all.iter().all(|it| (it - middle).abs() <= reach * 1.0001), "{env}, {index}");
    }
}

#[test]
fn the_released_pendulum_keeps_its_spelling() {
    let ids =
        ["invertedpendulum", "invertedpendulum-v5"].map(|env| spec(&format!("env={env}")).entry.id);
    assert_eq!(ids, ["InvertedPendulum", "InvertedPendulum-v5"]);
}

#[test]
fn leaving_the_bonus_out_changes_the_search_but_not_what_is_reported() {
    let trained = |share: f32| {
        let small = "algo=es&population=16&iterations=2&validation=1&test=1";
        let mut run = Run::new(spec(&format!("env=Hopper&{small}&trained-bonus={share}")), 1);
        (run.finish().fingerprint, run.history.column("population_mean")[0])
    };
    let (with, without) = (trained(1.0), trained(0.0));
    assert!(with.0 != without.0 && with.1 == without.1 && with.1 > Some(10.0));
}

#[test]
fn links_that_touch_do_not_depend_on_the_lanes_beside_them() {
    let touches = |it: &&(String, Recording)| it.1.cases.iter().any(|case| case.links_touch);
    for (name, Recording { mjcf, .. }) in fixtures("model").iter().filter(touches) {
        let model = packed(mjcf.as_ref().unwrap()).unwrap();
        let settings = format!("env=HalfCheetah&algo=es&sigma=1&horizon=60&model={model}");
        let spec = Spec::stored(&settings).unwrap();
        let StagedEpisodes { actors, key, .. } = StagedEpisodes::untrained(&spec);
        let policies: Vec<_> = actors.into_iter().map(|actor| actor.policy).collect();
        let mut batch = Batch::new(&spec.task, PolicyBatch::of(&policies, key, 2));
        while !batch.play(&spec.task, &mut Budget::slice()) {}
        for (slot, record) in batch.records(0..policies.len()).enumerate() {
            let alone =
                trace(&spec.task, &policies[slot / 2], key, slot as u32 % 2, Conditions::default());
            assert_eq!(record.final_state(), alone.last().unwrap().next_state, "{name}");
        }
    }
}

#[test]
fn a_robot_that_blows_up_ranks_last_and_harms_nothing() {
    let mjcf = evotab_physics::mjcf::models::CHEETAH.replace(r#"gear="30""#, r#"gear="4000""#);
    let small = "algo=ga&sigma=0.1&population=32&iterations=4&horizon=50&validation=2&test=2";
    let spec = spec(&format!("env=HalfCheetah&{small}&model={}", packed(&mjcf).unwrap()));
    let [mut one, mut three] = [1, 3].map(|threads| Run::new(spec.clone(), threads));
    assert_eq!(one.finish().link, three.finish().link);
    let diverged = one.history.column("diverged")[0].unwrap();
    assert!(0.0 < diverged && diverged < 32.0, "{diverged}");
    assert!(one.history.column("population_mean").iter().all(|it| it.unwrap().is_finite()));
}

#[test]
fn an_edited_model_has_no_target_and_may_name_its_feet() {
    let model = packed(evotab_physics::mjcf::models::WALKER).unwrap();
    let axes = |feet: &str| {
        let spec: Spec = format!("env=Walker2d&model={model}{feet}").parse()?;
        assert_eq!(spec.success(), f64::INFINITY);
        Ok(spec
            .task
            .env
            .behaviour
            .descriptors
            .iter()
            .map(|it| it.axis.name.clone())
            .collect::<Vec<_>>()
            .join("; "))
    };
    let found: [evotab_text::error::Result<String>; 3] =
        ["", "&feet=Left_Shin", "&feet=toe"].map(axes);
    let [leaves, shin, toe] = found;
    assert!(leaves.unwrap().starts_with("right foot, share of time on the ground; left foot"));
    assert_eq!(shin.unwrap(), "left shin, share of time on the ground; mean height");
    assert!(toe.unwrap_err().to_string().contains("The bodies are: torso, right-thigh"));
    assert!(
        "env=Hopper&model=robot.xml"
            .parse::<Spec>()
            .unwrap_err()
            .to_string()
            .contains("no file's name")
    );
}

/// The steps of an episode in which the first action swings slowly from end to end.
fn swung(settings: &str) -> Vec<crate::rollout::Transition> {
    let spec = spec(&format!("env=HalfCheetah&horizon=200&reset-noise-scale=0&{settings}"));
    let staged = StagedEpisodes::untrained(&spec);
    let mut steps =
        trace(&spec.task, &staged.actors[0].policy, staged.key, 0, Conditions::default());
    let push = |step: usize| [if step % 20 < 10 { 1.0 } else { -1.0 }, 0.0, 0.0, 0.0, 0.0, 0.0];
    (0..200).map(|step| steps.step(Some(&push(step))).unwrap()).collect()
}

#[test]
fn a_weak_motor_moves_its_joint_less_and_a_locked_one_holds_it() {
    let reach = |settings: &str| {
        swung(settings).iter().map(|step| f64::from(step.next_state[3].abs())).fold(0.0, larger)
    };
    let [whole, other, weak, locked] =
        ["", "damage=locked&damaged-motor=6", "damage=weak", "damage=locked"].map(reach);
    assert!(whole > 0.4 && other > 0.4, "{whole} {other}");
    assert!(weak < 0.5 * whole && weak > 0.05 && locked < 0.01, "{weak} {locked}");
    assert_eq!(reach("damage=weak&strength-left=1"), whole);
    let refusal = "env=Hopper&damage=weak&damaged-motor=4".parse::<Spec>().unwrap_err();
    assert!(refusal.to_string().contains("at most 3 for this robot"));
}

#[test]
fn either_direction_pays_for_the_distance_from_the_start() {
    let mut ends = Vec::new();
    for motor in 1..=6 {
        let earned = |direction: &str| {
            let damage = format!("damage=locked&damaged-motor={motor}");
            let steps = swung(&format!("ctrl-cost-weight=0&{damage}&direction={direction}"));
            (0.05 * steps.iter().map(|it| it.reward).sum::<f32>(), steps[199].next_state[0])
        };
        let [(forward, x), (either, _)] = ["forward", "either"].map(earned);
        assert!((forward - x).abs() < 1e-3 && (either - x.abs()).abs() < 0.1, "{x} {either}");
        ends.push(x);
    }
    assert!(ends.iter().any(|x| *x < -0.15) && ends.iter().any(|x| *x > 0.2), "{ends:?}");
}

#[test]
fn episodes_that_change_lanes_and_threads_end_as_they_do_alone() {
    let shaken = "parameters=shown&perturb=dynamics";
    let wrapper = "import gymnasium as gym
class Tiring(gym.Wrapper):
    def reset(self, **arguments):
        self.effort = 0.0
        return self.env.reset(**arguments)
    def step(self, action):
        obs, reward, *rest = self.env.step(action)
        self.effort += action[0]
        return obs, reward - self.effort, *rest
";
    let wrapped =
        format!("env=HalfCheetah&{shaken}&source={}", crate::settings::source::packed(wrapper));
    for settings in [
        &wrapped,
        "env=Hopper&healthy-angle-max=9&healthy-z-min=0.4",
        "env=Walker2d",
        "env=HalfCheetah",
        &format!("env=HalfCheetah&{shaken}"),
        &wrapped.replace("env=HalfCheetah", "env=Ant"),
        &format!("env=Humanoid&{shaken}"),
        "env=Humanoid&perturb=process&attack=adversarial&probability=0.1",
    ] {
        let spec = spec(&format!("{settings}&algo=es&sigma=0.1&horizon=260"));
        let StagedEpisodes { actors, key, .. } = StagedEpisodes::untrained(&spec);
        let policies: Vec<_> =
            actors.into_iter().cycle().take(7).map(|actor| actor.policy).collect();
        let conditions = spec.training_conditions(u32::MAX);
        let alone = |slot: usize| {
            let steps: Vec<_> =
                trace(&spec.task, &policies[slot / 3], key, slot as u32 % 3, conditions).collect();
            (steps.len() as u32, steps.last().unwrap().next_state.clone())
        };
        let expected: Vec<_> = (0..21).map(alone).collect();
        for threads in [1, 2, 5] {
            let mut batch =
                Batch::new(&spec.task, PolicyBatch::of(&policies, key, 3).under(conditions));
            Threads::new(threads)
                .run(|| while !batch.play(&spec.task, &mut Budget::of(9_000_000)) {});
            let found: Vec<_> =
                batch.records(0..7).map(|it| (it.steps(), it.final_state().to_vec())).collect();
            assert_eq!(found, expected, "{settings} on {threads}");
        }
    }
}

#[test]
fn a_control_beyond_its_range_is_clamped_unless_the_model_says_not() {
    let speed = |limited: &str, action: f32| {
        let mjcf = evotab_physics::mjcf::models::HOPPER
            .replace("<motor ctrl", &format!("<motor ctrllimited=\"{limited}\" ctrl"));
        let spec = spec(&format!("env=Hopper&model={}", packed(&mjcf).unwrap()));
        let state = [0.0, 2.0, 0.0, -1.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        spec.task.step_from(&state, &[action, 0.0, 0.0]).next_state[9]
    };
    assert_eq!(speed("true", 3.0), speed("false", 1.0));
    assert!((speed("false", 3.0) / speed("true", 3.0) - 3.0).abs() < 0.05);
}
