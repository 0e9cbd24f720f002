use super::figure::Figure;
use super::lander::{self, Lander, Throttle};
use super::recordings::{Recording, USUAL_LANDER, USUAL_WALKER};
use super::terrain::{self, STEP};
use super::walker::{self, Walker};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{EpisodeRng, Key, Purpose};
use evotab_math::{Mask, Wide};

fn recordings() -> Vec<Recording> {
    let lines = include_str!("../../../../../tests/fixtures/box2d.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn quantile(mut values: Vec<f32>, percent: usize) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() * percent / 100]
}

#[test]
fn the_lander_flies_as_in_box2d_until_it_touches() {
    for recording in recordings().iter().filter(|it| it.is_lander()) {
        let flight: Vec<_> =
            recording.replay(false).into_iter().take_while(|it| !it.is_touching).collect();
        assert!(flight.len() >= 50, "{}", recording.env);
        for (step, it) in flight.iter().enumerate() {
            assert!(it.observation < 1e-3 && it.reward < 1e-2, "{}, step {step}", recording.env);
        }
    }
}

#[test]
fn steps_with_contacts_are_those_of_box2d() {
    for recording in recordings() {
        let steps: Vec<_> =
            recording.replay(true).into_iter().filter(|it| it.is_touching).collect();
        if steps.is_empty() {
            continue;
        }
        assert!(steps.iter().all(|it| it.ends_alike), "{}", recording.env);
        let errors = [
            quantile(steps.iter().map(|it| it.bodies).collect(), 50),
            quantile(steps.iter().map(|it| it.observation).collect(), 90),
            quantile(steps.iter().map(|it| it.reward).collect(), 50),
        ];
        assert!(errors.iter().all(|&error| error < 1e-3), "{}: {errors:?}", recording.env);
    }
}

#[test]
fn obstacles_stand_on_the_track_in_order() {
    for seed in 0..50_u8 {
        let ground = terrain::obstacle_course(f32::from(seed) / 50.0);
        assert!(ground.boxes().len() > 10 && ground.boxes()[0].low.x > 19.5 * STEP);
        assert!(ground.boxes().windows(2).all(|it| it[0].high.x <= it[1].low.x));
    }
}

/// What a test needs of either task.
trait Task {
    fn start(&mut self, lanes: Mask, rng: &EpisodeRng);
    /// Takes a random action.
    fn flail(&mut self, rng: &EpisodeRng, live: Mask);
    fn figure(&mut self) -> &mut Figure;
}

impl Task for Lander {
    fn start(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.reset(lanes, &lander::Launch::draw(rng));
    }

    fn flail(&mut self, rng: &EpisodeRng, live: Mask) {
        let [main, side, axial, lateral] = rng.symmetric();
        self.step(Throttle::continuous(main, side), [axial, lateral], live);
    }

    fn figure(&mut self) -> &mut Figure {
        &mut self.figure
    }
}

impl Task for Walker {
    fn start(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.reset(lanes, &walker::Launch::draw(rng));
    }

    fn flail(&mut self, rng: &EpisodeRng, live: Mask) {
        self.step(&rng.symmetric(), live);
    }

    fn figure(&mut self) -> &mut Figure {
        &mut self.figure
    }
}

const STEPS: u32 = 160;

fn rng(first_episode: u32, step: u32) -> EpisodeRng {
    let episode = Mask::from_fn(|lane| first_episode + lane as u32);
    EpisodeRng { key: Key::new(1, Purpose::Test), episode, step: Mask::splat(step) }
}

fn bits(task: &mut impl Task, lane: usize) -> Vec<u32> {
    task.figure().state.iter().map(|it| it.lane(lane).to_bits()).collect()
}

/// Plays episodes 0 to 15 together. Then it plays some alone in lanes that have been used, and
/// moves each to another lane halfway.
fn lanes_are_independent(mut task: impl Task) {
    let all = Mask::first(16);
    task.start(all, &rng(0, 0));
    (1..STEPS).for_each(|step| task.flail(&rng(0, step), all));
    let together: Vec<_> = (0..16).map(|lane| bits(&mut task, lane)).collect();
    for episode in [5, 6, 11, 15] {
        let mut lane = 0;
        task.start(Mask::first(1), &rng(episode, 0));
        for step in 1..STEPS {
            if step == STEPS - 20 {
                lane = 5;
                task.figure().visit_memory(&mut |value| value.set_lane(5, value.lane(0)));
            }
            task.flail(&rng(episode - lane as u32, step), Mask::from_flags(|it| it == lane));
        }
        assert_eq!(bits(&mut task, lane), together[episode as usize], "episode {episode}");
    }
}

#[test]
fn a_lane_depends_on_nothing_but_its_episode() {
    let windy = lander::Conditions { wind: Some([15.0, 1.5]), ..USUAL_LANDER };
    lanes_are_independent(Lander::new(lander::model(), windy));
    let hardcore = walker::Conditions { terrain: terrain::obstacle_course, ..USUAL_WALKER };
    lanes_are_independent(Walker::new(walker::model(), hardcore));
}

#[test]
fn a_push_does_not_bury_the_walker() {
    let (mut walker, lanes) = (Walker::new(walker::model(), USUAL_WALKER), Mask::first(1));
    walker.start(lanes, &rng(0, 0));
    walker.figure.push(lanes, &[0.0, -3.0].map(Wide::splat));
    let height = walker.figure.body(0).centre.y.lane(0) - terrain::LEVEL;
    assert!(height > 2.0, "{height}");
}
