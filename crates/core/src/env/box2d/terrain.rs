//! Gymnasium's random terrains. Each follows from one number, which is all that a state holds of it.

use evotab_math::lanes::Lanes;
use evotab_math::random::{Draw, Key, Purpose, Stream};
use evotab_physics::impulse::{Bounds, Ground, Vec2};

/// Gymnasium gives its sizes in pixels, of which this many make a metre.
pub const SCALE: f32 = 30.0;
/// The size of its window, in metres.
pub const WIDTH: f32 = 600.0 / SCALE;
pub const HEIGHT: f32 = 400.0 / SCALE;
/// The height of the landing pad before smoothing, and of the walker's start.
pub const LEVEL: f32 = HEIGHT / 4.0;

/// The length of each edge of the walker's track.
pub const STEP: f32 = 14.0 / SCALE;
const TRACK_POINTS: usize = 200;
/// The track is level for this many edges.
pub const START_PAD: usize = 20;
pub const FINISH: f32 = (TRACK_POINTS - 10) as f32 * STEP;

/// Makes the ground for a number from 0 to 1.
pub type Terrain = fn(f32) -> Ground;

fn stream(seed: f32) -> Stream {
    Key::new(seed.to_bits(), Purpose::Rollout).stream(0)
}

/// Ten slopes, of which the middle two are the level pad.
pub fn moon(seed: f32) -> Ground {
    let mut rng = stream(seed);
    let mut rough = [0.0; 12].map(|_: f32| rng.uniform() as f32 * HEIGHT / 2.0);
    rough[3..=7].fill(LEVEL);
    let smooth = |index: usize| 0.33 * (rough[(index + 11) % 12] + rough[index] + rough[index + 1]);
    Ground::new(WIDTH / 10.0, &std::array::from_fn::<_, 11, _>(smooth), Vec::new())
}

pub fn meadow(seed: f32) -> Ground {
    Track::new(seed).finish(false)
}

pub fn obstacle_course(seed: f32) -> Ground {
    Track::new(seed).finish(true)
}

/// The walker's track, as it is laid from left to right.
struct Track {
    rng: Stream,
    heights: Vec<f32>,
    boxes: Vec<Bounds>,
    height: f32,
    /// How much the grass rose over its last edge.
    slope: f32,
}

impl Track {
    fn new(seed: f32) -> Self {
        Self {
            rng: stream(seed),
            heights: Vec::new(),
            boxes: Vec::new(),
            height: LEVEL,
            slope: 0.0,
        }
    }

    fn finish(mut self, has_obstacles: bool) -> Ground {
        self.grass(START_PAD);
        while self.heights.len() < TRACK_POINTS {
            if has_obstacles {
                [Self::stump, Self::stairs, Self::pit][self.rng.index(3)](&mut self);
            }
            // Each stretch of grass starts with a level edge.
            self.level(1);
            let length = 4 + self.rng.index(5);
            self.grass(length);
        }
        Ground::new(STEP, &self.heights[..TRACK_POINTS], self.boxes)
    }

    fn level(&mut self, points: usize) {
        self.heights.extend(std::iter::repeat_n(self.height, points));
    }

    fn grass(&mut self, points: usize) {
        for _ in 0..points {
            self.slope = 0.8 * self.slope + 0.01 * (LEVEL - self.height).sign();
            if self.heights.len() > START_PAD {
                self.slope += (2.0 * self.rng.uniform() as f32 - 1.0) / SCALE;
            }
            self.height += self.slope;
            self.level(1);
        }
    }

    /// Adds a box whose sides are these numbers of edges from the next point.
    fn add_box(&mut self, [left, right]: [usize; 2], [low, high]: [f32; 2]) {
        let corner = |along: usize, up: f32| {
            Vec2::new((self.heights.len() + along) as f32 * STEP, self.height + up * STEP)
        };
        let bounds = Bounds { low: corner(left, low), high: corner(right, high) };
        self.boxes.push(bounds);
    }

    fn stump(&mut self) {
        let size = 1 + self.rng.index(2);
        self.add_box([0, size], [0.0, size as f32]);
        self.level(size);
    }

    fn pit(&mut self) {
        let width = 3 + self.rng.index(2);
        self.add_box([0, 1], [-4.0, 0.0]);
        self.add_box([width, width + 1], [-4.0, 0.0]);
        self.level(1);
        self.heights.extend(std::iter::repeat_n(self.height - 4.0 * STEP, width));
        self.level(1);
    }

    fn stairs(&mut self) {
        const TREAD: usize = 4;
        let rise = [-1.0, 1.0][self.rng.index(2)];
        let (stairs, foot) = (3 + self.rng.index(2), self.height);
        for stair in 0..stairs {
            let top = stair as f32 * rise;
            self.add_box([stair * TREAD, (stair + 1) * TREAD], [top - 1.0, top]);
        }
        // A ramp of edges runs through the boxes.
        self.level(1);
        for point in 1..stairs * TREAD {
            self.height = foot + (point as f32 - rise) / TREAD as f32 * rise * STEP;
            self.level(1);
        }
    }
}
