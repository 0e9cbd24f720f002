//! The operations that may touch a result, on one value or many at once.
//!
//! Each is exactly specified by IEEE 754, so a lane's result depends neither on its
//! neighbours nor on the width. `f32` is the one-lane case and the reference.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

/// A `u32` in each lane. As a mask, a lane is all ones or all zeros.
pub trait Bits:
    Copy
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    fn splat(value: u32) -> Self;
    fn from_fn(lane: impl FnMut(usize) -> u32) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn shift_left(self, by: u32) -> Self;
    fn shift_right(self, by: u32) -> Self;
    /// Whether any lane of a mask is set.
    fn any(self) -> bool;
}

/// An `f32` in each lane.
pub trait Lanes:
    Copy
    + Send
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + Neg<Output = Self>
{
    type Bits: Bits;
    /// The lanes that fill one register.
    type Register: Register;
    const WIDTH: usize;

    fn splat(value: f32) -> Self;
    fn from_fn(lane: impl FnMut(usize) -> f32) -> Self;
    fn lane(&self, index: usize) -> f32;
    fn registers(&self) -> &[Self::Register];
    fn registers_mut(&mut self) -> &mut [Self::Register];
    fn to_bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;
    fn sqrt(self) -> Self;
    fn below(self, other: Self) -> Self::Bits;
    fn not_above(self, other: Self) -> Self::Bits;
    /// `if self < floor { floor } else { self }`, also for zeros and NaN.
    fn at_least(self, floor: Self) -> Self;
    /// `if ceiling < self { ceiling } else { self }`, also for zeros and NaN.
    fn at_most(self, ceiling: Self) -> Self;
    fn select(mask: Self::Bits, set: Self, clear: Self) -> Self;

    #[inline(always)]
    fn above(self, other: Self) -> Self::Bits {
        other.below(self)
    }

    #[inline(always)]
    fn not_below(self, other: Self) -> Self::Bits {
        other.not_above(self)
    }

    /// [`Self::from_fn`] out of line, for set-up code that would be unrolled many times over.
    #[inline(never)]
    fn gather(lane: &dyn Fn(usize) -> f32) -> Self {
        Self::from_fn(lane)
    }

    /// Runs `work`, which must be inlined, as a function of its own that has these lanes' instructions.
    #[inline(never)]
    fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Clamps to `-bound..=bound`.
    #[inline(always)]
    fn within(self, bound: Self) -> Self {
        self.at_least(-bound).at_most(bound)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.masked(Self::Bits::splat(0x7fff_ffff))
    }

    /// Returns 1 or -1, or 0 for zero and NaN.
    #[inline(always)]
    fn sign(self) -> Self {
        let (zero, one) = (Self::splat(0.0), Self::splat(1.0));
        one.masked(self.above(zero)) - one.masked(self.below(zero))
    }

    /// Zero where the mask is clear, even if the lane held NaN.
    #[inline(always)]
    fn masked(self, mask: Self::Bits) -> Self {
        Self::from_bits(self.to_bits() & mask)
    }
}

/// Lets an `f32` stand on the right of each operator, for every lane.
macro_rules! with_scalars {
    ([$($generics:tt)*] $lanes:ty) => {
        $crate::lanes::with_scalars!([$($generics)*] $lanes, Add add);
        $crate::lanes::with_scalars!([$($generics)*] $lanes, Sub sub);
        $crate::lanes::with_scalars!([$($generics)*] $lanes, Mul mul);
        $crate::lanes::with_scalars!([$($generics)*] $lanes, Div div);
    };
    ([$($generics:tt)*] $lanes:ty, $operator:ident $method:ident) => {
        impl<$($generics)*> $operator<f32> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    };
}
pub(super) use with_scalars;

/// Lanes that fill one register: four, or in the reference just the first of four.
pub trait Register: Lanes + bytemuck::Pod {
    /// Transposes four values of each lane into a register for each of the values.
    fn from_rows(rows: [[f32; 4]; 4]) -> [Self; 4];
    fn to_rows(registers: [Self; 4]) -> [[f32; 4]; 4];
}

impl Register for f32 {
    #[inline(always)]
    fn from_rows(rows: [[f32; 4]; 4]) -> [Self; 4] {
        rows[0]
    }
    #[inline(always)]
    fn to_rows(registers: [Self; 4]) -> [[f32; 4]; 4] {
        [registers; 4]
    }
}

impl Bits for u32 {
    #[inline(always)]
    fn splat(value: u32) -> Self {
        value
    }
    #[inline(always)]
    fn from_fn(mut lane: impl FnMut(usize) -> u32) -> Self {
        lane(0)
    }
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u32::wrapping_add(self, other)
    }
    #[inline(always)]
    fn shift_left(self, by: u32) -> Self {
        self << by
    }
    #[inline(always)]
    fn shift_right(self, by: u32) -> Self {
        self >> by
    }
    #[inline(always)]
    fn any(self) -> bool {
        self != 0
    }
}

impl Lanes for f32 {
    type Bits = u32;
    type Register = f32;
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn from_fn(mut lane: impl FnMut(usize) -> f32) -> Self {
        lane(0)
    }
    #[inline(always)]
    fn lane(&self, _: usize) -> f32 {
        *self
    }
    #[inline(always)]
    fn registers(&self) -> &[f32] {
        std::slice::from_ref(self)
    }
    #[inline(always)]
    fn registers_mut(&mut self) -> &mut [f32] {
        std::slice::from_mut(self)
    }
    #[inline(always)]
    fn to_bits(self) -> u32 {
        f32::to_bits(self)
    }
    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        f32::from_bits(bits)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }
    #[inline(always)]
    fn below(self, other: Self) -> u32 {
        u32::from(self < other).wrapping_neg()
    }
    #[inline(always)]
    fn not_above(self, other: Self) -> u32 {
        u32::from(self <= other).wrapping_neg()
    }
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        if self < floor { floor } else { self }
    }
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        if ceiling < self { ceiling } else { self }
    }
    #[inline(always)]
    fn select(mask: u32, set: Self, clear: Self) -> Self {
        if mask != 0 { set } else { clear }
    }
}
