//! Box2D's tolerances, in metres and radians. They shape the motion, so they are not ours to tune.

use std::f32::consts::PI;

/// An overlap or a gap in a joint that is left alone, so that resting bodies do not jitter.
pub const LINEAR_SLOP: f32 = 0.005;
pub const ANGULAR_SLOP: f32 = 2.0 / 180.0 * PI;
/// Two shapes touch at this distance, since each has a skin of half of it.
pub const SKINS: f32 = 4.0 * LINEAR_SLOP;
/// The most that one correction may move a contact, and turn a joint.
pub const MAX_LINEAR_CORRECTION: f32 = 0.2;
pub const MAX_ANGULAR_CORRECTION: f32 = 8.0 / 180.0 * PI;
/// The most that a body may move and turn in a step.
pub const MAX_TRANSLATION: f32 = 2.0;
pub const MAX_ROTATION: f32 = 0.5 * PI;
/// A figure falls asleep when all its bodies have been slower than these for this many seconds.
pub const SLEEP_SPEED: f32 = 0.01;
pub const SLEEP_SPIN: f32 = 2.0 / 180.0 * PI;
pub const SLEEP_SECONDS: f32 = 0.5;
