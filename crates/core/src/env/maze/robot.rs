//! The robot in a maze: its senses, its motion and its picture.

use super::walls::{self, ARRIVAL, RADIUS, SIGHT, Wall};
use crate::env::{Descriptor, Dynamics, EnvSpec, Environment, Episode, StepResult, observed};
use crate::render::handles::{Handles, names, slide};
use crate::render::scene::{Paint, Scene, Shape, Spot, disc, label, line, towards};
use crate::render::{Moment, Render};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::elementary::{sin_cos, wrap_angle};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;
use std::f32::consts::PI;

const PERFECT: f32 = 300.0;
/// Each ray's angle from the heading, in half turns.
const RAYS: [f32; 6] = [-0.5, -0.25, 0.0, 0.25, 0.5, 1.0];

#[derive(Clone)]
pub(super) struct Maze {
    pub top_speed: f32,
    pub top_turn: f32,
    pub walls: Vec<Wall>,
    pub start: [f32; 2],
    pub goal: [f32; 2],
    pub size: [f32; 2],
}

impl Maze {
    pub(super) fn made(self, horizon: u32) -> Result<Environment> {
        let observations = observed(&[
            ("range left", 1.0),
            ("range half left", 1.0),
            ("range ahead", 1.0),
            ("range half right", 1.0),
            ("range right", 1.0),
            ("range behind", 1.0),
            ("goal ahead", 1.0),
            ("goal right", 1.0),
            ("goal behind", 1.0),
            ("goal left", 1.0),
        ]);
        let behaviour = vec![
            Descriptor::final_state(0, Axis::new("final x", 0.0, self.size[0])),
            Descriptor::final_state(1, Axis::new("final y", 0.0, self.size[1])),
        ];
        let is_open = walls::may_connect(&self.walls, self.start, self.goal, self.size);
        let caution = "This maze has no way through: the robot needs a gap of 16 units to pass. \
                       Training can only find how near it gets.";
        let mut spec = EnvSpec::new(observations, Actions::within(1.0, 2), behaviour, horizon);
        spec.scoring.reward_threshold = f64::from(PERFECT - ARRIVAL);
        spec.scoring.return_range = [0.0, PERFECT.into()];
        spec.notices.cautions = (!is_open).then(|| caution.into()).into_iter().collect();
        spec.behaviour.spatial = true;
        spec.state.can_be_pushed = false;
        spec.display.step_seconds = 1.0 / 60.0;
        self.environment(spec)
    }
}

/// The state is x, y, heading in radians, speed, and turn rate in degrees a step.
impl Dynamics<5, 10, 2> for Maze {
    fn reset(&self, _: &EpisodeRng) -> [Wide; 5] {
        [self.start[0], self.start[1], 0.0, 0.0, 0.0].map(Wide::splat)
    }

    #[inline(always)]
    fn observe(&self, &[x, y, heading, ..]: &[Wide; 5]) -> [Wide; 10] {
        let (sin, cos) = sin_cos(heading);
        let [left, half_left, ahead, half_right, right, behind] =
            walls::ranges(&self.walls, [x, y], [cos, sin]);
        let (goal_x, goal_y) = (Wide::splat(self.goal[0]) - x, Wide::splat(self.goal[1]) - y);
        let (forward, sideways) = (goal_x * cos + goal_y * sin, goal_y * cos - goal_x * sin);
        let in_line = forward.magnitude().not_below(sideways.magnitude());
        let (in_front, to_right) =
            (forward.above(Wide::splat(0.0)), sideways.above(Wide::splat(0.0)));
        let flag = |mask| Wide::splat(1.0).masked(mask);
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
    fn step(&self, state: &mut [Wide; 5], action: &[Wide; 2], episode: Episode) -> StepResult {
        let [top_speed, top_turn] = [self.top_speed, self.top_turn].map(Wide::splat);
        let [x, y, heading, speed, turn] = *state;
        let turn = (turn + action[0].within(Wide::splat(1.0)) * 0.5).within(top_turn);
        let speed = (speed + action[1].within(Wide::splat(1.0)) * 0.5).within(top_speed);
        let (sin, cos) = sin_cos(heading);
        let wanted = [x + cos * speed, y + sin * speed];
        let blocked = walls::within(&self.walls, wanted, RADIUS);
        let (x, y) = (Wide::select(blocked, x, wanted[0]), Wide::select(blocked, y, wanted[1]));
        *state = [x, y, wrap_angle(heading + turn * (PI / 180.0)), speed, turn];
        let (gap_x, gap_y) = (x - self.goal[0], y - self.goal[1]);
        let distance = (gap_x * gap_x + gap_y * gap_y).sqrt();
        let arrived = distance.below(Wide::splat(ARRIVAL));
        let score = (Wide::splat(PERFECT) - distance).at_least(Wide::splat(0.1));
        StepResult {
            reward: score.masked(arrived | episode.context.is_last()),
            terminated: Some(arrived),
        }
    }
}

impl Render for Maze {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::new("x", 0.0, self.size[0]),
                Axis::new("y", 0.0, self.size[1]),
                Axis::angle("heading"),
                Axis::within("speed", 3.0),
                Axis::within("turn", 3.0),
            ],
            plane: [0, 1],
            actions: names(&["turn right", "speed up"]),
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
        })
    }

    fn admits(&self, state: &[f32]) -> bool {
        walls::within(&self.walls, [state[0], state[1]], RADIUS) == 0
    }

    fn position(&self, state: &[f32]) -> Option<Spot> {
        Some([state[0], state[1]])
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

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let (centre, heading) = ([moment.state(0), moment.state(1)], moment.wrapped_angle(2));
        let ray = |(turn, range): (&f32, f32)| {
            line(centre, towards(centre, heading + turn * PI, range * SIGHT), 0.0, Paint::Sensor)
        };
        let (sin, cos) = sin_cos(heading);
        let ranges = walls::ranges(&self.walls, centre, [cos, sin]);
        let mut shapes: Vec<Shape> = RAYS.iter().zip(ranges).map(ray).collect();
        shapes.push(disc(centre, RADIUS - 1.1, Paint::Body));
        shapes.push(disc(towards(centre, heading, 3.8), 1.7, Paint::Joint));
        shapes
    }
}
