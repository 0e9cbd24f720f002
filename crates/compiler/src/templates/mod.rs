//! The files that a user starts from. They are kept here so that a page loads them with the compiler.

/// Gives the source of the task that has this name in the registry.
pub fn text_of(task: &str) -> &'static str {
    match task {
        "BallBeam" => include_str!("ball_beam.py"),
        "Drone" => include_str!("drone.py"),
        "RocketLander" => include_str!("rocket_lander.py"),
        "WaterTank" => include_str!("water_tank.py"),
        "GridWorld" => include_str!("grid_world.py"),
        "ShapedMountainCar" => include_str!("shaped_mountain_car.py"),
        _ => include_str!("starter.py"),
    }
}
