//! Spheres on the floor. Each edge of a friction pyramid is a row, and those edges that lean out
//! of the plane fall together into copies of the normal.

use super::blocks::{Acceleration, Block};
use super::few::Few;
use super::frames::Frame;
use super::model::{Model, Sphere};
use super::rows::Pivoting;
use super::xy::Xy;
use evotab_math::lanes::{Bits, Lanes};

#[derive(Clone)]
#[repr(align(64))]
struct Touch<L: Lanes> {
    frame: usize,
    /// From the frame's hinge to the point of contact.
    arm: Xy<L>,
    weight: L,
    normals: f32,
    target: Xy<L>,
    friction: L,
    /// The rolling friction, if it has any, and the target for the angle.
    rolling: Option<(L, L)>,
    near: L::Bits,
    /// The normal, the two edges for sliding, and the two for rolling.
    live: [L::Bits; 5],
}

/// Those that any lane is near.
pub(super) struct Touches<L: Lanes>(Few<Touch<L>>);

/// The copies of the normal, for each `condim` from 1.
static NORMALS: [f32; 6] = [1.0, 0.0, 2.0, 4.0, 0.0, 6.0];

impl<L: Lanes> Touches<L> {
    pub(super) fn new(model: &Model) -> Self {
        let (zero, none) = (L::splat(0.0), L::Bits::splat(0));
        let blank = Touch {
            frame: 0,
            arm: Xy::zero(),
            weight: zero,
            normals: 0.0,
            target: Xy::zero(),
            friction: zero,
            rolling: None,
            near: none,
            live: [none; _],
        };
        Self(Few::at_most(model.spheres.len(), blank))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a touch if any of these lanes is near the floor. `grip` multiplies the friction.
    #[inline(always)]
    pub(super) fn consider(&mut self, sphere: &Sphere, frame: &Frame<L>, grip: L, lanes: L::Bits) {
        let &Sphere { frame: index, centre, radius, ref contact } = sphere;
        let margin = contact.softness.margin;
        let height = frame.at.y + frame.rise(centre) - radius;
        let near = height.below(L::splat(margin)) & lanes;
        if !near.any() {
            return;
        }
        let touch = self.0.next();
        (touch.frame, touch.near, touch.live) = (index, near, [L::Bits::splat(0); _]);
        touch.normals = NORMALS[usize::from(contact.condim - 1)];
        let mut arm = frame.turned(centre);
        arm.y = arm.y - (height * 0.5 + radius);
        let friction = grip * if contact.condim == 1 { 0.0 } else { contact.friction[0] };
        (touch.arm, touch.friction) = (arm, friction);
        let (weight, resting) = contact.softness.at(height - margin, contact.spread(friction));
        let braking = L::splat(-contact.softness.damping);
        let slowed = frame.speed.carried(frame.spin, arm).times(braking);
        touch.weight = weight;
        touch.target = Xy { x: slowed.x.masked(near), y: (slowed.y + resting).masked(near) };
        touch.rolling = None;
        if contact.condim == 6 {
            touch.rolling = Some((grip * contact.friction[2], (frame.spin * braking).masked(near)));
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[Acceleration<L>], pivoting: &mut Pivoting<L>) {
        for touch in &mut *self.0 {
            let Acceleration { linear, angular } = accelerations[touch.frame];
            let excess = linear.carried(angular, touch.arm) - touch.target;
            let (live, near) = (&mut touch.live, touch.near);
            pivoting.choose(&mut live[0], excess.y.below(L::splat(0.0)) & near);
            if touch.normals > 1.0 {
                let lean = touch.friction * excess.x;
                pivoting.choose(&mut live[1], excess.y.below(-lean) & near);
                pivoting.choose(&mut live[2], excess.y.below(lean) & near);
            }
            if let Some((friction, target)) = touch.rolling {
                pivoting.choose(&mut live[3], excess.y.below(friction * (target - angular)) & near);
                pivoting.choose(&mut live[4], excess.y.below(friction * (angular - target)) & near);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, blocks: &mut [Block<L>]) {
        for Touch { frame, arm, weight, normals, target, friction, rolling, live, .. } in &*self.0 {
            let (ahead, behind) = (weight.masked(live[1]), weight.masked(live[2]));
            let mut cost = Block {
                xx: *friction * *friction * (ahead + behind),
                xy: *friction * (ahead - behind),
                yy: ahead + behind + weight.masked(live[0]) * *normals,
                ..Block::zero()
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
    #[inline(always)]
    pub(super) fn of(&self, frame: usize) -> L::Bits {
        let own = self.0.iter().filter(|touch| touch.frame == frame);
        own.fold(L::Bits::splat(0), |all, touch| all | touch.near)
    }
}
