//! Python's arithmetic in `f32`, for `precision=single`.

use super::code::{EXACT_WHOLES, Op};
use super::register::{Arithmetic, Register};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide, elementary};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

const SIGN: u32 = 0x8000_0000;
/// Stands for NaN in a state. The largest number stands for infinity.
const NOT_A_NUMBER: f32 = 3.3e38;

#[inline(always)]
fn equal<L: Lanes>(a: L, b: L) -> L::Bits {
    a.not_above(b) & b.not_above(a)
}

#[inline(always)]
fn with_sign_of<L: Lanes>(size: L, signed: L) -> L {
    L::from_bits(size.to_bits() | signed.to_bits() & L::Bits::splat(SIGN))
}

#[inline(always)]
fn round<L: Lanes>(x: L) -> L {
    /// From here on every number is whole.
    const WHOLE: f32 = 8_388_608.0;
    let size = x.magnitude();
    L::select(size.below(L::splat(WHOLE)), with_sign_of(size + WHOLE - WHOLE, x), x)
}

#[inline(always)]
fn floor<L: Lanes>(x: L) -> L {
    let near = round(x);
    near - L::splat(1.0).masked(near.above(x))
}

#[inline(always)]
fn modulo<L: Lanes>(a: L, b: L) -> L {
    let rest = a - floor(a / b) * b;
    // The quotient may have been rounded up to a whole number.
    rest + b.masked((rest * b).below(L::splat(0.0)))
}

fn exp<L: Lanes>(x: L) -> L {
    L::select(x.above(L::splat(80.0)), L::splat(f32::INFINITY), elementary::exp(x))
}

fn ln<L: Lanes>(x: L) -> L {
    let is_usual = x.not_below(L::splat(f32::MIN_POSITIVE)) & x.not_above(L::splat(f32::MAX));
    let usual = elementary::ln(x);
    if !(!is_usual).any() {
        return usual;
    }
    L::select(is_usual, usual, L::gather(&|lane| libm::logf(x.lane(lane))))
}

fn atan2<L: Lanes>(y: L, x: L) -> L {
    let (zero, across, up) = (L::splat(0.0), x.magnitude(), y.magnitude());
    let (small, large) = (up.at_most(across), up.at_least(across));
    // Beyond tan(π/8), the angle is measured from the diagonal.
    let is_diagonal = small.above(large * 0.414_213_57);
    let t = L::select(is_diagonal, (small - large) / (small + large), small / large);
    let t = t.masked(!equal(large, zero));
    let z = t * t;
    // Taylor's series, which is within 2e-8 there.
    let terms = [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0];
    let series = terms.into_iter().fold(L::splat(1.0 / 15.0), |sum, n| L::splat(1.0 / n) - sum * z);
    let angle = t * series + L::splat(FRAC_PI_4).masked(is_diagonal);
    let angle = L::select(up.above(across), L::splat(FRAC_PI_2) - angle, angle);
    with_sign_of(L::select(x.below(zero), L::splat(PI) - angle, angle), y)
}

fn encode<L: Lanes>(x: L) -> L {
    L::select(equal(x, x), x.within(L::splat(f32::MAX)), L::splat(NOT_A_NUMBER))
}

fn decode<L: Lanes>(x: L) -> L {
    let x = L::select(equal(x.magnitude(), L::splat(f32::MAX)), x * 2.0, x);
    L::select(equal(x, L::splat(NOT_A_NUMBER)), L::splat(f32::NAN), x)
}

#[inline(always)]
fn truth(mask: Mask) -> Wide {
    Wide::splat(1.0).masked(mask)
}

impl Arithmetic for Wide {
    #[inline(always)]
    fn modulo(self, divisor: Self) -> Self {
        modulo(self, divisor)
    }
    #[inline(always)]
    fn negated(self) -> Self {
        -self
    }
    #[inline(always)]
    fn abs(self) -> Self {
        self.magnitude()
    }
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.at_most(other)
    }
    #[inline(always)]
    fn greatest(self, other: Self) -> Self {
        self.at_least(other)
    }
    #[inline(always)]
    fn floor(self) -> Self {
        floor(self)
    }
    #[inline(always)]
    fn round(self) -> Self {
        round(self)
    }
    #[inline(always)]
    fn single(self) -> Self {
        self
    }
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        elementary::sin_cos(self)
    }
    #[inline(always)]
    fn less(self, other: Self) -> Self {
        truth(self.below(other))
    }
    #[inline(always)]
    fn less_equal(self, other: Self) -> Self {
        truth(self.not_above(other))
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        truth(equal(self, other))
    }
    #[inline(always)]
    fn not(self) -> Self {
        truth(!self.holds())
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.masked(other.to_bits())
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() | other.to_bits())
    }
    #[inline(always)]
    fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::select(self.above(Self::splat(0.0)), then, otherwise)
    }
    #[inline(always)]
    fn holds_anywhere(self) -> bool {
        self.holds().any()
    }
    #[inline(always)]
    fn skips_wholes(self) -> bool {
        self.magnitude().not_below(Self::splat(EXACT_WHOLES)).any()
    }
    #[inline(never)]
    fn rare(op: Op, a: Self, b: Self) -> Self {
        let each = |function: fn(f32, f32) -> f32| {
            Self::gather(&|lane| function(a.lane(lane), b.lane(lane)))
        };
        match op {
            Op::Tanh => elementary::tanh(a),
            Op::Exp => exp(a),
            Op::Ln => ln(a),
            Op::Atan2 => atan2(a, b),
            Op::Encode => encode(a),
            Op::Decode => decode(a),
            Op::Erf => each(|a, _| libm::erff(a)),
            Op::Pow => each(libm::powf),
            Op::BitAnd => each(|a, b| (a as i32 & b as i32) as f32),
            Op::BitOr => each(|a, b| (a as i32 | b as i32) as f32),
            _ => each(|a, b| (a as i32 ^ b as i32) as f32),
        }
    }
}

impl Register for Wide {
    type Part = Self;
    const PARTS: usize = 1;
    const EXACT_WHOLES: f64 = EXACT_WHOLES as f64;

    #[inline(always)]
    fn part(&self, _: usize) -> Self {
        *self
    }
    #[inline(always)]
    fn set_part(&mut self, _: usize, part: Self) {
        *self = part;
    }
    #[inline]
    fn from_lanes(lane: &dyn Fn(usize) -> f64) -> Self {
        Self::gather(&|own| lane(own) as f32)
    }
    #[inline(always)]
    fn number(&self, lane: usize) -> f64 {
        self.lane(lane).into()
    }
    #[inline(always)]
    fn widened(value: Wide) -> Self {
        value
    }
    #[inline(always)]
    fn narrowed(&self) -> Wide {
        *self
    }
    #[inline(always)]
    fn shown(&self) -> Wide {
        *self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arctangent_is_within_4e_7_all_the_way_round() {
        for step in -3141..=3141 {
            let (y, x) = libm::sincosf(step as f32 / 1000.0);
            let wanted = libm::atan2(y.into(), x.into());
            assert!((f64::from(atan2(7.0 * y, 7.0 * x)) - wanted).abs() < 4e-7, "{step}");
        }
        assert_eq!(atan2(0.0_f32, 0.0), 0.0);
    }

    #[test]
    fn rounding_and_remainders_are_pythons() {
        assert_eq!([0.5_f32, 1.5, -2.5, 9e6].map(round), [0.0, 2.0, -2.0, 9e6]);
        assert_eq!([-0.1_f32, 2.9, -3.0].map(floor), [-1.0, 2.0, -3.0]);
        assert_eq!([modulo(-7.0_f32, 3.0), modulo(7.0, -3.0), modulo(6.0, 3.0)], [2.0, -2.0, 0.0]);
    }

    #[test]
    fn what_is_not_finite_is_stored_as_finite_and_comes_back() {
        for value in [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1.5] {
            assert!(encode(value).is_finite());
            assert_eq!(decode(encode(value)).to_bits(), value.to_bits());
        }
    }
}
