//! Spheres on the floor. Each edge of a friction pyramid is a row, and those edges that lean out
//! of the plane fall together into copies of the normal.

use super::blocks::{Acceleration, Block};
use super::frames::Frame;
use super::model::Model;
use super::rows::Pivoting;
use super::xy::Xy;
use super::{Flags, Group};
use crate::math::lanes::{Bits, Lanes};

struct Touch {
    frame: usize,
    /// From the frame's hinge to the point of contact.
    arm: Xy<Group>,
    weight: Group,
    normals: f32,
    target: Xy<Group>,
    friction: Group,
    /// The rolling friction, if it has any, and the target for the angle.
    rolling: Option<(Group, Group)>,
    near: Flags,
    /// The normal, the two edges for sliding, and the two for rolling.
    live: [Flags; 5],
}

/// Those that any lane is near.
#[derive(Default)]
pub(super) struct Touches(Vec<Touch>);

impl Touches {
    /// `grip` multiplies the friction.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        model: &Model,
        frames: &[Frame<Group>],
        grip: Group,
        lanes: Flags,
    ) {
        self.0.clear();
        for sphere in &model.spheres {
            let (frame, contact) = (&frames[sphere.frame], &sphere.contact);
            let height = frame.at.y + frame.rise(sphere.centre) - sphere.radius;
            let near = height.below(Group::splat(contact.softness.margin)) & lanes;
            if !near.any() {
                continue;
            }
            let mut arm = frame.turned(sphere.centre);
            arm.y = arm.y - (height * 0.5 + sphere.radius);
            let friction = grip * if contact.condim == 1 { 0.0 } else { contact.friction[0] };
            let gap = height - contact.softness.margin;
            let (weight, resting) = contact.softness.at(gap, contact.spread(friction));
            let braking = Group::splat(-contact.softness.damping);
            let slowed = frame.speed.carried(frame.spin, arm).times(braking);
            self.0.push(Touch {
                frame: sphere.frame,
                arm,
                weight,
                normals: [1.0, 0.0, 2.0, 4.0, 0.0, 6.0][usize::from(contact.condim - 1)],
                target: Xy { x: slowed.x.masked(near), y: (slowed.y + resting).masked(near) },
                friction,
                rolling: (contact.condim == 6)
                    .then(|| (grip * contact.friction[2], (frame.spin * braking).masked(near))),
                near,
                live: [Flags::splat(0); 5],
            });
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[Acceleration], pivoting: &mut Pivoting) {
        for touch in &mut self.0 {
            let Acceleration { linear, angular } = accelerations[touch.frame];
            let excess = linear.carried(angular, touch.arm) - touch.target;
            let mut choose = |row: usize, lean: Group| {
                pivoting.choose(&mut touch.live[row], excess.y.below(lean) & touch.near);
            };
            choose(0, Group::splat(0.0));
            if touch.normals > 1.0 {
                choose(1, -(touch.friction * excess.x));
                choose(2, touch.friction * excess.x);
            }
            if let Some((friction, target)) = touch.rolling {
                choose(3, friction * (target - angular));
                choose(4, friction * (angular - target));
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, blocks: &mut [Block]) {
        for Touch { frame, arm, weight, normals, target, friction, rolling, live, .. } in &self.0 {
            let (ahead, behind) = (weight.masked(live[1]), weight.masked(live[2]));
            let zero = Group::splat(0.0);
            let mut cost = Block {
                xx: *friction * *friction * (ahead + behind),
                xy: *friction * (ahead - behind),
                yy: ahead + behind + weight.masked(live[0]) * *normals,
                coupling: Xy::zero(),
                ww: zero,
                force: Xy::zero(),
                torque: zero,
            };
            cost.force = cost.resisting(*target);
            if let Some((friction, spin)) = *rolling {
                let (ahead, behind) = (weight.masked(live[3]), weight.masked(live[4]));
                cost.yy = cost.yy + ahead + behind;
                cost.coupling.y = friction * (ahead - behind);
                cost.ww = friction * friction * (ahead + behind);
                cost.force.y = cost.force.y + (ahead + behind) * target.y + cost.coupling.y * spin;
                cost.torque = cost.coupling.y * target.y + cost.ww * spin;
            }
            blocks[*frame].add_at(*arm, &cost);
        }
    }

    /// The lanes in which a frame is on the floor.
    pub(super) fn of(&self, frame: usize) -> Flags {
        let own = self.0.iter().filter(|touch| touch.frame == frame);
        own.fold(Flags::splat(0), |all, touch| all | touch.near)
    }
}
