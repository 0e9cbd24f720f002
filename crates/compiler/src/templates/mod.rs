//! The files that a user starts from. They are kept here so that a page loads them with the compiler.

mod first_task;

use evotab_tape::project::joined;
pub use first_task::first_task;

macro_rules! robot {
    ($name:literal $(, $more:expr)?) => {
        joined([
            (concat!($name, ".py"), include_str!(concat!("robots/", $name, ".py"))),
            (concat!($name, ".xml"), include_str!(concat!("robots/", $name, ".xml"))),
            $($more)?
        ])
    };
}

/// Gives the source of the task that has this name in the registry.
pub fn text_of(task: &str) -> String {
    let text = match task {
        "BallBeam" => include_str!("ball_beam.py"),
        "Drone" => include_str!("drone.py"),
        "RocketLander" => include_str!("rocket_lander.py"),
        "WaterTank" => include_str!("water_tank.py"),
        "GridWorld" => include_str!("grid_world.py"),
        "ShapedMountainCar" => include_str!("shaped_mountain_car.py"),
        "Quadruped" => return robot!("quadruped"),
        "Arm" => return robot!("arm"),
        "Quadrotor" => return robot!("quadrotor"),
        "Balancer" => return robot!("balancer"),
        "AntWall" => return robot!("ant_wall", ("ant.xml", evotab_physics::mjcf::models::ANT)),
        _ => include_str!("starter.py"),
    };
    text.to_owned()
}
