//! Lanes of `f64`, for a user's Python. As on the lanes of `f32`, IEEE 754 fixes every operation.

use super::Vector;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};
use wide::{f64x2, u64x2};

/// From here on every number is whole.
pub const WHOLE: f64 = (1_u64 << 52) as f64;

/// Eight lanes, in as many vectors as a `Wide` has. As a mask, a lane is all ones or all zeros.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Doubles([f64x2; 4]);

/// Applies an expression to each vector, and is certain to be unrolled in place.
macro_rules! each {
    (|$i:ident| $vector:expr) => {
        Doubles([
            each!(0, $i, $vector),
            each!(1, $i, $vector),
            each!(2, $i, $vector),
            each!(3, $i, $vector),
        ])
    };
    ($index:literal, $i:ident, $vector:expr) => {{
        let $i = $index;
        $vector
    }};
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Doubles {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(|i| self.0[i].$method(other.0[i]))
            }
        }
        impl $operator<f64> for Doubles {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor, BitXor bitxor);

// The compiler finds these instructions by itself on other targets, but not for wasm.
#[cfg(target_feature = "simd128")]
mod convert {
    use super::Vector;
    use bytemuck::cast;
    use std::arch::wasm32::{f32x4_demote_f64x2_zero, f64x2_promote_low_f32x4, i64x2_shuffle};
    use wide::{f32x4, f64x2};

    #[inline(always)]
    pub(super) fn widened(four: Vector) -> [f64x2; 2] {
        let four = cast::<_, f32x4>(four).into();
        let high = i64x2_shuffle::<1, 1>(four, four);
        [f64x2_promote_low_f32x4(four).into(), f64x2_promote_low_f32x4(high).into()]
    }

    #[inline(always)]
    pub(super) fn narrowed(low: f64x2, high: f64x2) -> Vector {
        let (low, high) =
            (f32x4_demote_f64x2_zero(low.into()), f32x4_demote_f64x2_zero(high.into()));
        cast(f32x4::from(i64x2_shuffle::<0, 2>(low, high)))
    }
}

#[cfg(not(target_feature = "simd128"))]
mod convert {
    use super::Vector;
    use bytemuck::cast;
    use wide::f64x2;

    #[inline(always)]
    pub(super) fn widened(four: Vector) -> [f64x2; 2] {
        let [a, b, c, d]: [f32; 4] = cast(four);
        cast([f64::from(a), f64::from(b), f64::from(c), f64::from(d)])
    }

    #[inline(always)]
    pub(super) fn narrowed(low: f64x2, high: f64x2) -> Vector {
        let [a, b, c, d]: [f64; 4] = cast([low, high]);
        cast([a as f32, b as f32, c as f32, d as f32])
    }
}

impl Doubles {
    pub const WIDTH: usize = 8;

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        Self([f64x2::splat(value); 4])
    }

    #[inline(never)]
    pub fn gather(lane: &dyn Fn(usize) -> f64) -> Self {
        Self(bytemuck::cast(std::array::from_fn::<_, { Self::WIDTH }, _>(lane)))
    }

    #[inline(always)]
    pub fn lane(&self, index: usize) -> f64 {
        self.0[index / 2].as_array()[index % 2]
    }

    #[inline(always)]
    pub fn widened(low: Vector, high: Vector) -> Self {
        let ([a, b], [c, d]) = (convert::widened(low), convert::widened(high));
        Self([a, b, c, d])
    }

    /// Rounds each lane to the nearest `f32`.
    #[inline(always)]
    pub fn narrowed(self) -> [Vector; 2] {
        let [a, b, c, d] = self.0;
        [convert::narrowed(a, b), convert::narrowed(c, d)]
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        each!(|i| self.0[i].sqrt())
    }

    #[inline(always)]
    pub fn below(self, other: Self) -> Self {
        each!(|i| self.0[i].simd_lt(other.0[i]))
    }

    #[inline(always)]
    pub fn not_above(self, other: Self) -> Self {
        each!(|i| self.0[i].simd_le(other.0[i]))
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        each!(|i| self.0[i].simd_eq(other.0[i]))
    }

    /// Chooses by this mask.
    #[inline(always)]
    pub fn select(self, set: Self, clear: Self) -> Self {
        each!(|i| self.0[i].select(set.0[i], clear.0[i]))
    }

    /// Whether any lane of this mask is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        (self.0[0] | self.0[1] | (self.0[2] | self.0[3])).any()
    }

    /// Whether every lane of this mask is set.
    #[inline(always)]
    pub fn all(self) -> bool {
        (self.0[0] & self.0[1] & (self.0[2] & self.0[3])).all()
    }

    /// The targets need different instructions, for the reason that `Vector::at_least` gives.
    #[inline(always)]
    pub fn at_least(self, floor: Self) -> Self {
        if cfg!(target_feature = "simd128") {
            each!(|i| self.0[i].fast_max(floor.0[i]))
        } else if cfg!(target_feature = "sse2") {
            each!(|i| floor.0[i].fast_max(self.0[i]))
        } else {
            self.below(floor).select(floor, self)
        }
    }

    #[inline(always)]
    pub fn at_most(self, ceiling: Self) -> Self {
        if cfg!(target_feature = "simd128") {
            each!(|i| self.0[i].fast_min(ceiling.0[i]))
        } else if cfg!(target_feature = "sse2") {
            each!(|i| ceiling.0[i].fast_min(self.0[i]))
        } else {
            ceiling.below(self).select(ceiling, self)
        }
    }

    #[inline(always)]
    pub fn magnitude(self) -> Self {
        each!(|i| self.0[i].abs())
    }

    #[inline(always)]
    pub fn rounded_down(self) -> Self {
        if cfg!(any(target_feature = "simd128", target_feature = "sse4.1", target_feature = "neon"))
        {
            return each!(|i| self.0[i].floor());
        }
        let near = self.rounded();
        near - (self.below(near) & 1.0)
    }

    /// A tie goes to the even number.
    #[inline(always)]
    pub fn rounded(self) -> Self {
        let size = self.magnitude();
        size.below(Self::splat(WHOLE)).select((size + WHOLE - WHOLE) | self.sign_bit(), self)
    }

    /// Only the sign bit of each lane.
    #[inline(always)]
    pub fn sign_bit(self) -> Self {
        self & -0.0
    }

    /// These three work on each lane's bits, as a whole number.
    #[inline(always)]
    pub fn shift_left(self, by: u32) -> Self {
        each!(|i| f64x2::from_bits(self.0[i].to_bits() << by))
    }

    #[inline(always)]
    pub fn shift_right(self, by: u32) -> Self {
        each!(|i| f64x2::from_bits(self.0[i].to_bits() >> by))
    }

    #[inline(always)]
    pub fn wrapping_add(self, bits: u64) -> Self {
        each!(|i| f64x2::from_bits(self.0[i].to_bits() + u64x2::splat(bits)))
    }
}
