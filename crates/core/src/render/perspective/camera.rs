//! A pinhole camera that looks at a robot from above the floor.

use crate::render::scene::Spot;
use evotab_math::elementary::sin_cos;
use evotab_physics::geometry::{Vec3, add_scaled, cross, dot, sub};
use std::f32::consts::FRAC_PI_2;

/// Where it stands before anyone has turned it: ahead of the robot's right, and a little above.
const AZIMUTH: f32 = 0.45 - FRAC_PI_2;
const ELEVATION: f32 = 0.3;
/// Nothing is drawn that is nearer than this share of the distance to the target.
const NEAREST: f32 = 0.3;

pub(crate) struct Camera {
    pub target: Vec3<f32>,
    distance: f32,
    /// The screen's right and up, and the direction from the target to the camera.
    axes: [Vec3<f32>; 3],
}

/// A point as the camera sees it.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub spot: Spot,
    /// How large a length looks there. It is 1 at the target's distance.
    pub scale: f32,
}

impl Camera {
    /// `orbit` is how far a person has turned it round the target and upwards, in radians.
    pub(crate) fn new(target: Vec3<f32>, distance: f32, orbit: [f32; 2]) -> Self {
        let (sin, cos) = sin_cos(AZIMUTH + orbit[0]);
        let (rise, level) = sin_cos((ELEVATION + orbit[1]).clamp(0.02, 1.5));
        let (right, back) = ([-sin, cos, 0.0], [level * cos, level * sin, rise]);
        Self { target, distance, axes: [right, cross(back, right), back] }
    }

    /// The target is seen at the origin. None if the point is too near, or behind the camera.
    pub(crate) fn see(&self, point: Vec3<f32>) -> Option<Seen> {
        let [x, y, nearer] = self.axes.map(|axis| dot(axis, sub(point, self.target)));
        let share = 1.0 - nearer / self.distance;
        (share > NEAREST).then(|| Seen { spot: [x / share, y / share], scale: 1.0 / share })
    }

    /// The outline of these points, unless one is out of sight.
    pub(crate) fn outline(&self, points: impl IntoIterator<Item = Vec3<f32>>) -> Option<Vec<Spot>> {
        points.into_iter().map(|point| Some(self.see(point)?.spot)).collect()
    }

    /// The outline of as much of a polygon as is in sight, so that a long wall does not vanish.
    pub(crate) fn outline_of_near_part(&self, corners: Vec<Vec3<f32>>) -> Option<Vec<Spot>> {
        let room =
            |point| (0.99 - NEAREST) * self.distance - dot(self.axes[2], sub(point, self.target));
        let mut kept = Vec::new();
        for (&own, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [here, there] = [own, next].map(room);
            kept.extend((here >= 0.0).then_some(own));
            kept.extend(
                (here * there < 0.0)
                    .then(|| add_scaled(own, here / (here - there), sub(next, own))),
            );
        }
        self.outline(kept).filter(|it| it.len() > 2)
    }
}
