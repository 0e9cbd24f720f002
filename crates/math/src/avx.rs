//! Eight lanes in one register, for processors that turn out to have AVX2. They make the robots
//! train over twice as fast as in a tab, with the same bits.
//!
//! An [`Octet`] may be used only where [`is_at_hand`]. Its operations are single instructions only
//! within [`Lanes::out_of_line`]; elsewhere each is a call.

#![expect(unsafe_code)]

use super::Vector;
use super::lanes::{Bits, Lanes};
use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

#[inline]
pub fn is_at_hand() -> bool {
    is_x86_feature_detected!("avx2")
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Octet(__m256);

#[derive(Clone, Copy)]
pub struct OctetBits(__m256i);

macro_rules! with_avx2 {
    ($instruction:expr) => {
        // SAFETY: these instructions touch no memory, and an octet is used only with AVX2 at hand.
        unsafe { $instruction }
    };
}

macro_rules! operators {
    ($lanes:ident: $($operator:ident $method:ident $instruction:ident),*) => {$(
        impl $operator for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(with_avx2!($instruction(self.0, other.0)))
            }
        }
    )*};
}
operators!(Octet: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(OctetBits: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
super::lanes::with_scalars!([] Octet);

impl Neg for Octet {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ OctetBits::splat(0x8000_0000))
    }
}

impl Not for OctetBits {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u32::MAX)
    }
}

impl Bits for OctetBits {
    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(with_avx2!(_mm256_set1_epi32(value as i32)))
    }
    #[inline]
    fn from_fn(lane: impl FnMut(usize) -> u32) -> Self {
        Self(cast::<[u32; 8], _>(std::array::from_fn(lane)))
    }
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(with_avx2!(_mm256_add_epi32(self.0, other.0)))
    }
    #[inline(always)]
    fn shift_left(self, by: u32) -> Self {
        Self(with_avx2!(_mm256_sllv_epi32(self.0, Self::splat(by).0)))
    }
    #[inline(always)]
    fn shift_right(self, by: u32) -> Self {
        Self(with_avx2!(_mm256_srlv_epi32(self.0, Self::splat(by).0)))
    }
    #[inline(always)]
    fn any(self) -> bool {
        with_avx2!(_mm256_movemask_ps(cast(self.0))) != 0
    }
}

impl Lanes for Octet {
    type Bits = OctetBits;
    type Register = Vector;
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(with_avx2!(_mm256_set1_ps(value)))
    }
    #[inline]
    fn from_fn(lane: impl FnMut(usize) -> f32) -> Self {
        cast::<[f32; 8], _>(std::array::from_fn(lane))
    }
    #[inline]
    fn lane(&self, index: usize) -> f32 {
        cast_ref::<_, [f32; 8]>(self)[index]
    }
    #[inline(always)]
    fn registers(&self) -> &[Vector] {
        cast_ref::<_, [Vector; 2]>(self)
    }
    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [Vector] {
        cast_mut::<_, [Vector; 2]>(self)
    }
    #[inline(always)]
    fn to_bits(self) -> OctetBits {
        OctetBits(with_avx2!(_mm256_castps_si256(self.0)))
    }
    #[inline(always)]
    fn from_bits(bits: OctetBits) -> Self {
        Self(with_avx2!(_mm256_castsi256_ps(bits.0)))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(with_avx2!(_mm256_sqrt_ps(self.0)))
    }
    #[inline(always)]
    fn below(self, other: Self) -> OctetBits {
        Self(with_avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0))).to_bits()
    }
    #[inline(always)]
    fn not_above(self, other: Self) -> OctetBits {
        Self(with_avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0))).to_bits()
    }
    // On a tie or NaN, these two instructions give their second operand.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self(with_avx2!(_mm256_max_ps(floor.0, self.0)))
    }
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self(with_avx2!(_mm256_min_ps(ceiling.0, self.0)))
    }
    #[inline(always)]
    fn select(mask: OctetBits, set: Self, clear: Self) -> Self {
        Self(with_avx2!(_mm256_blendv_ps(clear.0, set.0, Self::from_bits(mask).0)))
    }

    #[inline(always)]
    fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        #[inline(never)]
        fn widely<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an octet is used only with AVX2 at hand.
        unsafe { widely(work) }
    }
}
