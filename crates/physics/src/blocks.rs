//! The cost of a frame's acceleration a, which is ½ aᵀ K a − fᵀ a in x, y and angle at its hinge.

use super::frames::Frame;
use super::model::{Drag, Link};
use super::xy::Xy;
use evotab_math::lanes::Lanes;

/// K is symmetric, and `w` stands for the angle.
#[derive(Clone, Copy)]
pub(super) struct Block<L> {
    pub xx: L,
    pub xy: L,
    pub yy: L,
    /// The entries xw and yw.
    pub coupling: Xy<L>,
    pub ww: L,
    pub force: Xy<L>,
    pub torque: L,
}

/// A frame's, without what the spins alone cause.
#[derive(Clone, Copy)]
pub(super) struct Acceleration<L> {
    pub linear: Xy<L>,
    pub angular: L,
}

/// The cost ½ `inertia` a² − `force` a of a joint's own acceleration.
#[derive(Clone, Copy)]
pub(super) struct JointCost<L> {
    pub inertia: L,
    pub force: L,
}

/// A hinge's best acceleration is `free`, less these shares of its parent's at the hinge.
#[derive(Clone, Copy)]
pub(super) struct Response<L> {
    pub free: L,
    pub linear: Xy<L>,
    pub angular: L,
}

impl<L: Lanes> Block<L> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        let (zero, none) = (L::splat(0.0), Xy::zero());
        Self { xx: zero, xy: zero, yy: zero, coupling: none, ww: zero, force: none, torque: zero }
    }

    /// Of a link's inertia, with its mass multiplied by `scale`.
    #[inline(always)]
    pub(super) fn of(link: &Link, frame: &Frame<L>, scale: L) -> Self {
        let mass = scale * link.mass;
        let moment = frame.turned(link.centre).times(mass);
        Self {
            xx: mass,
            xy: L::splat(0.0),
            yy: mass,
            coupling: Xy { x: -moment.y, y: moment.x },
            ww: scale * link.inertia,
            force: frame.pull.times(mass) + moment.times(frame.spin * frame.spin),
            torque: moment.cross(frame.pull),
        }
    }

    #[inline(always)]
    pub(super) fn add_drag(&mut self, drag: &Drag, frame: &Frame<L>, scale: L) {
        let arm = frame.turned(drag.centre);
        let speed = frame.speed.carried(frame.spin, arm);
        let mut force = speed.times(L::splat(drag.viscous));
        for &(normal, quadratic) in &drag.faces {
            let normal = frame.turned(normal);
            let across = normal.dot(speed);
            force = force + normal.times(across * across.magnitude() * quadratic);
        }
        let twist = frame.spin * (frame.spin.magnitude() * drag.quadratic_spin + drag.viscous_spin);
        self.force = self.force - force.times(scale);
        self.torque = self.torque - (arm.cross(force) + twist) * scale;
    }

    /// Adds a cost that is given at the end of this arm.
    #[inline(always)]
    pub(super) fn add_at(&mut self, arm: Xy<L>, far: &Self) {
        let coupling = Xy {
            x: far.xy * arm.x - far.xx * arm.y + far.coupling.x,
            y: far.yy * arm.x - far.xy * arm.y + far.coupling.y,
        };
        (self.xx, self.xy, self.yy) = (self.xx + far.xx, self.xy + far.xy, self.yy + far.yy);
        self.ww = self.ww + (far.ww + arm.cross(coupling + far.coupling));
        self.coupling = self.coupling + coupling;
        self.torque = self.torque + (far.torque + arm.cross(far.force));
        self.force = self.force + far.force;
    }

    /// The product of K's top left corner and a vector.
    #[inline(always)]
    pub(super) fn resisting(&self, along: Xy<L>) -> Xy<L> {
        Xy { x: self.xx * along.x + self.xy * along.y, y: self.xy * along.x + self.yy * along.y }
    }
}
