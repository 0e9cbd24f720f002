//! What the machine needs of its registers, which hold `f32` or `f64`.

use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};
use std::ops::{Add, Div, Mul, Sub};

/// As many lanes as the processor's registers hold at once. A truth value is 1 or 0, and each
/// function does what the `Op` of its name says.
pub trait Arithmetic:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn modulo(self, divisor: Self) -> Self;
    fn negated(self) -> Self;
    fn abs(self) -> Self;
    fn root(self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
    fn floor(self) -> Self;
    fn round(self) -> Self;
    fn single(self) -> Self;
    fn sin_cos(self) -> (Self, Self);
    fn less(self, other: Self) -> Self;
    fn less_equal(self, other: Self) -> Self;
    fn equal(self, other: Self) -> Self;
    fn not(self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn choose(self, then: Self, otherwise: Self) -> Self;
    /// Whether any lane is not zero.
    fn holds_anywhere(self) -> bool;
    /// Whether any lane is so large that whole numbers are skipped there.
    fn skips_wholes(self) -> bool;
    /// The operations that are out of line, so that the machine's loop stays small.
    fn rare(op: super::code::Op, a: Self, b: Self) -> Self;
}

/// A number for each lane of a block.
pub trait Register: Copy + Send + Sync + 'static {
    type Part: Arithmetic;
    const PARTS: usize;
    /// Above this, the register cannot hold every integer.
    const EXACT_WHOLES: f64;

    fn part(&self, index: usize) -> Self::Part;
    fn set_part(&mut self, index: usize, part: Self::Part);
    fn from_lanes(lane: &dyn Fn(usize) -> f64) -> Self;
    fn number(&self, lane: usize) -> f64;
    fn widened(value: Wide) -> Self;
    fn narrowed(&self) -> Wide;
    /// Converts to `f32` so that a finite number stays finite.
    fn shown(&self) -> Wide;

    /// Takes `other` in these lanes.
    #[inline(always)]
    fn replace(&mut self, lanes: Mask, other: &Self) {
        let lanes = Self::widened(Wide::splat(1.0).masked(lanes));
        for part in 0..Self::PARTS {
            self.set_part(part, lanes.part(part).choose(other.part(part), self.part(part)));
        }
    }

    /// The lanes in which this truth value is not 0.
    #[inline(always)]
    fn holds(&self) -> Mask {
        let (truth, zero) = (self.narrowed(), Wide::splat(0.0));
        !(truth.not_above(zero) & truth.not_below(zero))
    }

    /// Passes all the register's bits to `visit` as words of 32 bits, which it may change.
    fn visit_words(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        let bits = |lane| self.number(lane).to_bits();
        let [high, low] = [32, 0].map(|shift| {
            let mut word = Wide::from_bits(Mask::from_fn(|lane| (bits(lane) >> shift) as u32));
            visit(&mut word);
            word.to_bits()
        });
        *self = Self::from_lanes(&|lane| {
            f64::from_bits(u64::from(high.lane(lane)) << 32 | u64::from(low.lane(lane)))
        });
    }
}
