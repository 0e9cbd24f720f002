//! MuJoCo's soft constraints (Todorov, 2014), which any engine builds its rows from.
//!
//! A joint's limit is one row, and a contact has one row for each edge of its friction pyramid.
//! A row that is within its margin has these numbers, where J is its Jacobian:
//!
//! ```text
//! pos  = distance − margin                    which is negative
//! imp  = the impedance, between 0 and 1       which solimp makes a function of |pos|
//! aref = −b (J qvel) − k imp pos              the reference acceleration; solref gives k and b
//! D    = imp / ((1 − imp) invweight pyramid)  the weight, which is MuJoCo's 1 / R
//! ```
//!
//! `invweight` estimates the acceleration that a unit force gives the row at `qpos0`. `pyramid` is
//! 2μ²(1 + μ²) for a contact with sliding friction μ, and 1 for any other row.
//!
//! A row is *active* while J qacc < aref. Then it costs ½ D (J qacc − aref)², and pushes with the
//! force D (aref − J qacc). Otherwise it costs nothing, because a limit or a contact cannot pull.

use crate::model::{ContactParams, Opt};
use evotab_math::bounds::Bounds;
use evotab_math::elementary::{exp, ln};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::stats::larger;

/// A constraint's softness as MJCF gives it.
#[derive(Clone, Copy, Debug)]
pub struct SolverParams {
    pub(crate) solref: [f64; 2],
    pub(crate) solimp: [f64; 5],
    pub(crate) margin: f64,
}

impl SolverParams {
    pub(crate) const NEARLY_RIGID: Self =
        Self { solref: [0.02, 1.0], solimp: [0.99, 0.99, 0.001, 0.5, 2.0], margin: 0.0 };
}

/// The same, with all that is constant worked out.
#[derive(Clone, Debug)]
pub(crate) struct Softness {
    pub margin: f32,
    k: f32,
    pub b: f32,
    /// The impedance rises from `dmin` by `rise` as |pos| grows to `solimp`'s width. Its curve is
    /// two powers, each with a factor, that meet at the midpoint.
    dmin: f32,
    rise: f32,
    per_width: f32,
    midpoint: f32,
    power: f32,
    factors: [f32; 2],
    per_invweight: f32,
}

impl Softness {
    pub fn new(params: &SolverParams, invweight: f64, opt: &Opt) -> Self {
        let [dmin, dmax, width, midpoint, power] = params.solimp;
        let [dmin, dmax, midpoint] = [dmin, dmax, midpoint].map(|it| it.clamp(0.0001, 0.9999));
        let (power, is_flat) = (larger(power, 1.0), width <= 1e-15);
        let (k, b) = match params.solref {
            [timeconst, dampratio] if timeconst > 0.0 => {
                let time = dmax * larger(timeconst, 2.0 * opt.timestep);
                (1.0 / (time * dampratio * time * dampratio), 2.0 / time)
            }
            [stiffness, damping] => (-stiffness / (dmax * dmax), -damping / dmax),
        };
        Self {
            margin: params.margin as f32,
            k: k as f32,
            b: b as f32,
            dmin: if is_flat { 0.5 * (dmin + dmax) } else { dmin } as f32,
            rise: if is_flat { 0.0 } else { dmax - dmin } as f32,
            per_width: if is_flat { 0.0 } else { 1.0 / width } as f32,
            midpoint: midpoint as f32,
            power: power as f32,
            factors: [midpoint, 1.0 - midpoint].map(|share| libm::pow(share, 1.0 - power) as f32),
            per_invweight: (1.0 / larger(invweight, 1e-15)) as f32,
        }
    }

    #[inline(always)]
    fn impedance<L: Lanes>(&self, pos: L) -> L {
        let one = L::splat(1.0);
        let share = (pos.magnitude() * self.per_width).at_most(one);
        let is_early = share.not_above(L::splat(self.midpoint));
        let base = L::select(is_early, share, one - share);
        let raised = if self.power == 2.0 {
            base * base
        } else {
            exp(ln(base.at_least(L::splat(1e-30))) * self.power)
        };
        let curve = L::select(is_early, raised * self.factors[0], one - raised * self.factors[1]);
        curve * self.rise + self.dmin
    }

    /// Gives a joint's pos at its nearer limit, and the lanes in which that is the lower one.
    #[inline(always)]
    pub fn past_limit<L: Lanes>(&self, qpos: L, range: Bounds) -> (L, L::Bits) {
        let (to_low, to_high) = (qpos - range.low, L::splat(range.high) - qpos);
        (to_low.at_most(to_high) - self.margin, to_low.below(to_high))
    }

    /// Gives D, and the spring's part of aref, which is −k imp pos.
    #[inline(always)]
    pub fn row<L: Lanes>(&self, pos: L, pyramid: L) -> (L, L) {
        self.row_of_several(pos, pos, pyramid)
    }

    /// The same for one of several rows, whose impedance follows from the length of all their pos.
    #[inline(always)]
    pub fn row_of_several<L: Lanes>(&self, length: L, pos: L, pyramid: L) -> (L, L) {
        let imp = self.impedance(length);
        (imp * self.per_invweight / ((L::splat(1.0) - imp) * pyramid), imp * pos * -self.k)
    }
}

/// [`ContactParams`], with all that is constant worked out.
#[derive(Clone, Debug)]
pub(crate) struct ContactModel {
    pub condim: u8,
    pub friction: [f32; 3],
    pub softness: Softness,
}

impl ContactModel {
    /// `invweight` is the sum of the two bodies'.
    pub fn new(params: &ContactParams, invweight: f64, opt: &Opt) -> Self {
        let &ContactParams { condim, friction, ref solver } = params;
        let invweight = invweight / if condim == 1 { 1.0 } else { opt.impratio };
        let friction = friction.map(|friction| larger(friction, 1e-5) as f32);
        Self { condim, friction, softness: Softness::new(solver, invweight, opt) }
    }

    /// [`Softness::row`] for each of its rows, at this distance and with this sliding friction.
    #[inline(always)]
    pub fn row<L: Lanes>(&self, dist: L, mu: L) -> (L, L) {
        let square = mu * mu;
        let pyramid =
            if self.condim == 1 { L::splat(1.0) } else { (square + square) * (square + 1.0) };
        self.softness.row(dist - self.softness.margin, pyramid)
    }
}

/// Nearly all lanes settle within this many iterations. Later ones switch one row at a time.
const SWITCH_ALL_ITERATIONS: u32 = 6;
/// A lane that has still not settled keeps its last answer.
pub(crate) const MAX_ITERATIONS: u32 = 24;

/// One pass over the rows, which switches those that are wrongly active or wrongly inactive.
pub(crate) struct ActiveSetUpdate<L: Lanes> {
    /// The lanes in which a row has been switched.
    pub changed: L::Bits,
    /// Switching only the first wrong row (Murty, 1974) is slower, but cannot go round in circles.
    one_at_a_time: bool,
}

impl<L: Lanes> ActiveSetUpdate<L> {
    #[inline(always)]
    pub fn in_iteration(iteration: u32) -> Self {
        Self { changed: L::Bits::splat(0), one_at_a_time: iteration >= SWITCH_ALL_ITERATIONS }
    }

    #[inline(always)]
    pub fn set(&mut self, active: &mut L::Bits, wanted: L::Bits) {
        let wrong = *active ^ wanted;
        let switched = if self.one_at_a_time { wrong & !self.changed } else { wrong };
        (*active, self.changed) = (*active ^ switched, self.changed | switched);
    }
}
