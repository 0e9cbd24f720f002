//! Where the walls are. The two published layouts are Lehman and Stanley's.

use super::robot::Maze;
use super::walls::{self, RADIUS, Wall};
use crate::env::{EnvEntry, Environment, Family, horizon};
use crate::settings::{Kind, Role, Setting, Values, config};
use evotab_math::lanes::Bits;
use evotab_text::error::{Error, Result};

const ARENA: [usize; 2] = [300, 200];

const fn drawn(label: &'static str, group: usize, fewest: usize, most: usize) -> Setting {
    let kind = Kind::List { min: 0, max: ARENA[0] as u32, group, fewest, most };
    Setting::new(label, kind).role(Role::Drawn)
}

config! {
    struct RobotConfig {
        speed: f32 = Setting::real("Top speed", 0.0, 7.0)
            .default("3")
            .role(Role::Physical)
            .help("In units a step. The robot's radius is 8."),
        turn: f32 = Setting::real("Fastest turn", 0.0, 90.0)
            .default("3")
            .role(Role::Physical)
            .help("In degrees a step."),
    }
}

config! {
    struct PublishedConfig {
        robot: RobotConfig,
        horizon: u32 = horizon("400"),
    }
}

config! {
    struct DrawnConfig {
        robot: RobotConfig,
        walls: Vec<usize> = drawn("Walls", 4, 0, 60)
            .default("130x50x180x50x180x50x180x150x180x150x130x150")
            .help("Each wall's ends as x, y, x, y, in an arena 300 wide and 200 high."),
        start: Vec<usize> = drawn("Start", 2, 1, 1)
            .default("40x100")
            .help("Where the robot starts, facing right, as x and y."),
        goal: Vec<usize> = drawn("Goal", 2, 1, 1)
            .default("230x100")
            .help("Where the goal is, as x and y."),
        horizon: u32 = horizon("400"),
    }
}

pub(crate) const MEDIUM: EnvEntry = EnvEntry {
    id: "MazeMedium",
    title: "Medium maze",
    summary: "Steer a robot with range finders to the goal, past a row of dead ends.",
    family: Family::Deceptive,
    settings: PublishedConfig::SETTINGS,
    method: "ns-ga",
    preset: "policy=linear&filter=off&episodes=1&validation=1&test=1&population=250&iterations=200\
             &sigma=0.5",
    make: |values| published(values, MEDIUM_WALLS, [[30, 22], [270, 100], [300, 140]]),
};

pub(crate) const HARD: EnvEntry = EnvEntry {
    id: "MazeHard",
    title: "Hard maze",
    summary: "Steer a robot with range finders to the goal. The only way leads away from it.",
    make: |values| published(values, HARD_WALLS, [[36, 184], [31, 20], [200, 210]]),
    ..MEDIUM
};

pub(crate) const DRAWN: EnvEntry = EnvEntry {
    id: "Maze",
    title: "Your own maze",
    summary: "Draw the walls, place the start and the goal, and see who finds the way.",
    settings: DrawnConfig::SETTINGS,
    make: users_own,
    ..MEDIUM
};

#[rustfmt::skip]
const MEDIUM_WALLS: &[[usize; 4]] = &[
    [293, 7, 289, 130], [289, 130, 6, 134], [6, 134, 8, 5], [8, 5, 292, 7],
    [241, 130, 58, 65], [114, 7, 73, 42], [130, 91, 107, 46], [196, 8, 139, 51],
    [219, 122, 182, 63], [267, 9, 214, 63], [271, 129, 237, 88],
];

#[rustfmt::skip]
const HARD_WALLS: &[[usize; 4]] = &[
    [41, 5, 3, 8], [3, 8, 4, 49], [4, 49, 57, 53], [4, 49, 7, 202], [7, 202, 195, 198],
    [195, 198, 186, 8], [186, 8, 39, 5], [56, 54, 56, 157], [57, 106, 158, 162],
    [77, 201, 108, 164], [6, 80, 33, 121], [192, 146, 87, 91], [56, 55, 133, 30],
];

/// `spots` are the start, the goal and the far corner.
fn maze(robot: RobotConfig, walls: &[[usize; 4]], spots: [[usize; 2]; 3]) -> Maze {
    let [start, goal, size] = spots.map(|spot| spot.map(|value| value as f32));
    let walls = walls.iter().copied().map(Wall::new).collect();
    Maze { top_speed: robot.speed, top_turn: robot.turn, walls, start, goal, size }
}

fn published(values: &Values, walls: &[[usize; 4]], spots: [[usize; 2]; 3]) -> Result<Environment> {
    let PublishedConfig { robot, horizon } = PublishedConfig::read(values);
    maze(robot, walls, spots).made(horizon)
}

fn users_own(values: &Values) -> Result<Environment> {
    let DrawnConfig { robot, walls, start, goal, horizon } = DrawnConfig::read(values);
    let [width, height] = ARENA;
    for (name, numbers) in [("walls", &walls), ("start", &start), ("goal", &goal)] {
        if let Some([x, y]) = numbers.as_chunks().0.iter().find(|[_, y]| *y > height) {
            let arena = format!("the arena is {width} wide and {height} high");
            return Err(Error::new(format!("{name} has the spot {x}x{y}, but {arena}.")));
        }
    }
    let mut walls = walls.as_chunks::<4>().0.to_vec();
    walls.extend([[0, 0, width, 0], [width, 0, width, height]]);
    walls.extend([[width, height, 0, height], [0, height, 0, 0]]);
    let maze = maze(robot, &walls, [[start[0], start[1]], [goal[0], goal[1]], ARENA]);
    if walls::within(&maze.walls, maze.start, RADIUS).any() {
        let cause = format!("start is within {RADIUS} units of a wall");
        return Err(Error::new(format!("{cause}, so the robot does not fit. Move one of them.")));
    }
    maze.made(horizon)
}
