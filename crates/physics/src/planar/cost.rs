//! The solver's cost, as a quadratic term for each link and one for each joint.
//!
//! A link's term is ½ aᵀ K a − fᵀ a. Here a is its [`LinkAcc`], K is a symmetric 3×3 matrix, and f
//! is a force with its torque about the hinge. Without constraints, K is the link's spatial inertia:
//!
//! ```text
//!     ⎡ m       0      −m c_y ⎤        ⎡ m g + m ω² c ⎤
//! K = ⎢ 0       m       m c_x ⎥    f = ⎣ m c × g      ⎦
//!     ⎣ −m c_y  m c_x   I     ⎦
//! ```
//!
//! m is its mass, c the arm from its hinge to its centre of mass, I its moment of inertia about the
//! hinge, ω its angular velocity, and g its apparent gravity. Contacts add to both K and f.

use super::kinematics::LinkState;
use super::model::Link;
use super::vec2::Vec2;
use evotab_math::lanes::Lanes;

/// K and f. The letter `w` stands for the angle.
#[derive(Clone, Copy)]
pub(super) struct LinkCost<L> {
    pub xx: L,
    pub xy: L,
    pub yy: L,
    /// The entries xw and yw.
    pub coupling: Vec2<L>,
    pub ww: L,
    pub force: Vec2<L>,
    pub torque: L,
}

/// The acceleration J qacc of a link at its hinge. The centripetal part is in the apparent gravity.
#[derive(Clone, Copy)]
pub(super) struct LinkAcc<L> {
    pub linear: Vec2<L>,
    pub angular: L,
}

/// A joint's term is ½ `inertia` qacc² − `force` qacc. Without a limit, they are its armature and `qfrc`.
#[derive(Clone, Copy)]
pub(super) struct JointCost<L> {
    pub inertia: L,
    pub force: L,
}

impl<L: Lanes> LinkCost<L> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        let (zero, none) = (L::splat(0.0), Vec2::zero());
        Self { xx: zero, xy: zero, yy: zero, coupling: none, ww: zero, force: none, torque: zero }
    }

    #[inline(always)]
    pub(super) fn of_inertia(link: &Link, state: &LinkState<L>, mass_multiplier: L) -> Self {
        let (mass, gravity) = (mass_multiplier * link.mass, state.apparent_gravity);
        let moment = state.rotate(link.centre_of_mass).times(mass);
        Self {
            xx: mass,
            xy: L::splat(0.0),
            yy: mass,
            coupling: Vec2 { x: -moment.y, y: moment.x },
            ww: mass_multiplier * link.inertia,
            force: gravity.times(mass) + moment.times(state.angvel * state.angvel),
            torque: moment.cross(gravity),
        }
    }

    /// Adds a cost that is given at the end of this arm. If X takes an acceleration from the hinge
    /// to there, then K gains Xᵀ K_far X, and f gains Xᵀ f_far.
    #[inline(always)]
    pub(super) fn add_at(&mut self, arm: Vec2<L>, far: &Self) {
        let coupling = Vec2 {
            x: far.xy * arm.x - far.xx * arm.y + far.coupling.x,
            y: far.yy * arm.x - far.xy * arm.y + far.coupling.y,
        };
        (self.xx, self.xy, self.yy) = (self.xx + far.xx, self.xy + far.xy, self.yy + far.yy);
        self.ww = self.ww + (far.ww + arm.cross(coupling + far.coupling));
        self.coupling = self.coupling + coupling;
        self.torque = self.torque + (far.torque + arm.cross(far.force));
        self.force = self.force + far.force;
    }

    /// The product of K's top left 2×2 corner and a vector.
    #[inline(always)]
    pub(super) fn times_linear(&self, Vec2 { x, y }: Vec2<L>) -> Vec2<L> {
        Vec2 { x: self.xx * x + self.xy * y, y: self.xy * x + self.yy * y }
    }
}
