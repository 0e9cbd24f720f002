//! The mazes of Lehman and Stanley, "Abandoning objectives: evolution through the search for
//! novelty alone" (2011), and one for users to draw.

mod layouts;
mod walls;

use super::handles::{Handles, angle, slide, within};
use super::scene::{Paint, Scene, Shape, Spot, disc, label, line, towards};
use super::{Axis, Ending, Env, Step, Tick};
use crate::math::elementary::{sin_cos, wrap_angle};
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
pub(crate) use layouts::{DRAWN, HARD, MEDIUM};
use std::f32::consts::PI;
use walls::{SIGHT, Wall};

const RADIUS: f32 = 8.0;
const ARRIVAL: f32 = 5.0;
const PERFECT: f32 = 300.0;
/// Each ray's angle from the heading, in half turns.
const RAYS: [f32; 6] = [-0.5, -0.25, 0.0, 0.25, 0.5, 1.0];

#[derive(Clone)]
pub(crate) struct Maze {
    physics: [f32; 2],
    walls: Vec<Wall>,
    start: Spot,
    goal: Spot,
    size: Spot,
}

impl Env for Maze {
    type Physics<T: Copy + Send> = [T; 2];
    /// x, y, heading in radians, speed, and turn rate in degrees a step.
    type State<T: Copy + Send> = [T; 5];
    type Observation<T: Copy> = [T; 10];
    type Action<T: Copy> = [T; 2];

    const WRAPPED: &[usize] = &[2];

    fn physics(&self) -> [f32; 2] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Bounded(1.0)
    }

    fn start<L: Lanes>(&self, _: &EpisodeRng<L>) -> [L; 5] {
        [self.start[0], self.start[1], 0.0, 0.0, 0.0].map(L::splat)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, &[x, y, heading, ..]: &[L; 5]) -> [L; 10] {
        let (sin, cos) = sin_cos(heading);
        let [left, half_left, ahead, half_right, right, behind] =
            walls::ranges(&self.walls, [x, y], [cos, sin]);
        let (goal_x, goal_y) = (L::splat(self.goal[0]) - x, L::splat(self.goal[1]) - y);
        let (forward, sideways) = (goal_x * cos + goal_y * sin, goal_y * cos - goal_x * sin);
        let in_line = forward.magnitude().not_below(sideways.magnitude());
        let (in_front, to_right) = (forward.above(L::splat(0.0)), sideways.above(L::splat(0.0)));
        let flag = |mask| L::splat(1.0).masked(mask);
        [
            left,
            half_left,
            ahead,
            half_right,
            right,
            behind,
            flag(in_line & in_front),
            flag(!in_line & to_right),
            flag(in_line & !in_front),
            flag(!in_line & !to_right),
        ]
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 2],
        state: &mut [L; 5],
        action: &[L; 2],
        tick: Tick<L>,
    ) -> Step<L> {
        let ([top_speed, top_turn], [x, y, heading, speed, turn]) = (*physics, *state);
        let turn = (turn + action[0].within(L::splat(1.0)) * 0.5).within(top_turn);
        let speed = (speed + action[1].within(L::splat(1.0)) * 0.5).within(top_speed);
        let (sin, cos) = sin_cos(heading);
        let wanted = [x + cos * speed, y + sin * speed];
        let blocked = walls::within(&self.walls, wanted, RADIUS);
        let (x, y) = (L::select(blocked, x, wanted[0]), L::select(blocked, y, wanted[1]));
        *state = [x, y, wrap_angle(heading + turn * (PI / 180.0)), speed, turn];
        let (gap_x, gap_y) = (x - self.goal[0], y - self.goal[1]);
        let distance = (gap_x * gap_x + gap_y * gap_y).sqrt();
        let arrived = distance.below(L::splat(ARRIVAL));
        let score = (L::splat(PERFECT) - distance).at_least(L::splat(0.1));
        Step {
            reward: if tick.last { score } else { score.masked(arrived) },
            terminated: Some(arrived),
        }
    }

    fn target(&self, _: u32) -> f64 {
        f64::from(PERFECT - ARRIVAL)
    }

    fn possible_returns(&self, _: f64) -> [f64; 2] {
        [0.0, PERFECT.into()]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final x", low: 0.0, high: self.size[0] },
            Axis { name: "final y", low: 0.0, high: self.size[1] },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[0], ending.state[1]]
    }

    fn position(&self, state: &[f32; 5]) -> Option<Spot> {
        Some([state[0], state[1]])
    }

    fn caution(&self) -> Option<&'static str> {
        let open = walls::may_connect(&self.walls, self.start, self.goal, self.size);
        (!open).then_some(
            "This maze has no way through: the robot needs a gap of 16 units to pass. \
             Training can only find how near it gets.",
        )
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                Axis { name: "x", low: 0.0, high: self.size[0] },
                Axis { name: "y", low: 0.0, high: self.size[1] },
                angle("heading"),
                within("speed", 3.0),
                within("turn", 3.0),
            ],
            plane: [0, 1],
            actions: &["turn right", "speed up"],
            keys: "Up and down drive, and left and right turn.",
            vertical: true,
            grips: vec![slide(0, 0.75 * RADIUS), slide(1, 0.75 * RADIUS)],
            // The keys ask for a turn and a speed, since nobody can steer by their rates of change.
            steer: |[right, up], state, _| {
                vec![
                    (6.0 * right - 2.0 * state[4]).within(1.0),
                    (4.0 * up - 2.0 * state[3]).within(1.0),
                ]
            },
        }
    }

    fn admits(&self, &[x, y, ..]: &[f32; 5]) -> bool {
        walls::within(&self.walls, [x, y], RADIUS) == 0
    }

    fn scene(&self) -> Scene {
        let mut shapes: Vec<Shape> =
            self.walls.iter().map(|wall| line(wall.from, wall.to(), 2.2, Paint::Wall)).collect();
        let ([x, y], [goal_x, goal_y]) = (self.start, self.goal);
        shapes.extend([
            disc(self.goal, ARRIVAL + 1.0, Paint::Goal),
            disc(self.start, 1.5, Paint::Wall),
        ]);
        shapes.push(label([goal_x, goal_y + 12.0], "goal", Paint::Goal));
        shapes.push(label([x, y + 10.0], "start", Paint::Wall));
        Scene { x: [-3.0, self.size[0] + 3.0], y: [self.size[1] + 3.0, -3.0], shapes }
    }

    fn figure(&self, state: &[f32; 5], _: &[f32; 2]) -> Vec<Shape> {
        let (centre, heading) = ([state[0], state[1]], state[2]);
        let ray = |(turn, range): (&f32, f32)| {
            line(centre, towards(centre, heading + turn * PI, range * SIGHT), 0.0, Paint::Sensor)
        };
        let mut shapes: Vec<Shape> = RAYS.iter().zip(self.observe(state)).map(ray).collect();
        shapes.push(disc(centre, RADIUS - 1.1, Paint::Body));
        shapes.push(disc(towards(centre, heading, 3.8), 1.7, Paint::Joint));
        shapes
    }
}
