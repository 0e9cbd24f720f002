//! A robot on the stage, in perspective.

use crate::env::robot::env::{Robot, with_spaces};
use crate::env::robot::picture::{SHOVE, keys, steer};
use crate::render::handles::{Handles, grip};
use crate::render::perspective::camera::Camera;
use crate::render::perspective::{figure, floor};
use crate::render::scene::{Paint, Scene, Shape, Spot, disc};
use crate::render::{Moment, Render};
use crate::space::Axis;
use evotab_physics::spatial::PlacedCapsule;
use std::sync::Mutex;

/// The camera looks at this height, from this far away, and sees this far above and below it.
const TARGET_HEIGHT: f32 = 0.7;
const DISTANCE: f32 = 6.5;
const REACH: f32 = 1.2;

pub(super) struct Picture {
    robot: Robot,
    orbit: Mutex<[f32; 2]>,
}

impl Picture {
    pub(super) fn new(robot: Robot) -> Self {
        Self { robot, orbit: Mutex::default() }
    }

    fn capsules(&self, qpos: &[f32]) -> Vec<PlacedCapsule> {
        self.robot.engine.spatial().map(|model| model.placed_capsules(qpos)).unwrap_or_default()
    }

    fn camera_over(&self, [x, y]: Spot) -> Camera {
        let orbit = self.orbit.lock().map(|it| *it).unwrap_or_default();
        Camera::new([x, y, TARGET_HEIGHT], DISTANCE, orbit)
    }
}

impl Render for Picture {
    fn scene(&self) -> Scene {
        Scene { x: [-1.3 * REACH, 1.3 * REACH], y: [-REACH, REACH], shapes: Vec::new() }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let qpos = self.robot.engine.interpolate(moment.before, moment.after, moment.fraction);
        let followed = moment.camera.unwrap_or([qpos[0], qpos[1]]);
        let (camera, capsules) = (self.camera_over(followed), self.capsules(&qpos));
        let model = &self.robot.engine.model;
        let damaged = self.robot.damaged_joint.map(|it| model.link_of(model.joints[it].body));
        let mut shapes = vec![figure::shadow(&camera, &capsules)];
        shapes.extend(figure::contact_marks(&camera, &capsules));
        shapes.extend(figure::limbs(&camera, &capsules, damaged));
        // The limbs change their order as they pass each other, so a hand holds the torso's centre.
        let torso = camera.see([qpos[0], qpos[1], qpos[2]]).map_or([0.0; 2], |it| it.spot);
        shapes.push(disc(torso, 0.0, Paint::Body));
        shapes.into_iter().map(|shape| shape.seen_from(followed.map(|it| -it))).collect()
    }

    fn camera(&self, moment: &Moment) -> Option<Spot> {
        Some([moment.state(0), moment.state(1)])
    }

    fn can_orbit(&self) -> bool {
        true
    }

    fn orbit(&self, angles: [f32; 2]) {
        self.orbit.lock().into_iter().for_each(|mut own| *own = angles);
    }

    fn surroundings(&self, camera: Spot, _: &[u32]) -> Vec<Shape> {
        floor::shapes(&self.camera_over(camera), &self.scene(), 1.0)
    }

    fn handles(&self) -> Option<Handles> {
        let Robot { engine, nq, nv, .. } = &self.robot;
        let hinges = engine.model.joints[1..].iter().filter_map(|joint| joint.limit);
        let ranges = [(-5.0, 5.0), (-5.0, 5.0), (0.0, 2.0)].into_iter().chain([(-1.0, 1.0); 4]);
        let ranges = ranges.chain(hinges.map(|(range, _)| (range.low, range.high)));
        let ranges = ranges.chain(std::iter::repeat_n((-5.0, 5.0), *nv));
        let named = self.robot.joint_observations().into_iter().zip(ranges);
        let strength = SHOVE * self.robot.step_seconds();
        Some(Handles {
            state: named.map(|(own, (low, high))| Axis { name: own.name, low, high }).collect(),
            plane: [2, nq + 2],
            actions: engine.model.actuators.iter().map(|it| with_spaces(&it.name)).collect(),
            keys: keys(&engine.model),
            vertical: true,
            grips: (0..3).map(|axis| grip(axis, nq + axis, strength)).collect(),
            steer,
        })
    }
}
