//! evotab's own models of Gymnasium's robots.

pub const ANT: &str = include_str!("ant.xml");
pub const CHEETAH: &str = include_str!("cheetah.xml");
pub const DOUBLE_PENDULUM: &str = include_str!("double_pendulum.xml");
pub const HOPPER: &str = include_str!("hopper.xml");
pub const HUMANOID: &str = include_str!("humanoid.xml");
pub const LYING_HUMANOID: &str = include_str!("lying_humanoid.xml");
pub const PENDULUM: &str = include_str!("pendulum.xml");
pub const REACHER: &str = include_str!("reacher.xml");
pub const SWIMMER: &str = include_str!("swimmer.xml");
pub const WALKER: &str = include_str!("walker.xml");
