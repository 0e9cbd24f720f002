//! Python's arithmetic in `f64`, as CPython has it.
//!
//! Each function is within a few units in the last place. Its polynomial interpolates the rest of
//! the Taylor series at Chebyshev's nodes. Unusual arguments go to `libm`, lane by lane.

use super::code::{Op, python_modulo};
use super::register::{Arithmetic, Register};
use evotab_math::Wide;
use evotab_math::doubles::{Doubles, WHOLE};
use evotab_math::lanes::Lanes;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LOG2_E, PI, SQRT_2};

/// Adding this pushes the fraction out, and leaves the nearest integer in the low bits.
const ROUNDER: f64 = 1.5 * WHOLE;
/// Two constants in two parts each. The first has so few bits that its multiples are exact.
const QUARTER_TURN: [f64; 2] = [f64::from_bits(0x3ff9_21fb_5440_0000), 6.077_100_506_506_192e-11];
const LN_2: [f64; 2] = [f64::from_bits(0x3fe6_2e42_fee0_0000), 1.908_214_929_270_587_7e-10];
/// Stands for NaN in a state. The largest number stands for infinity.
const NOT_A_NUMBER: f64 = 1.7e308;

/// A register of `f64`.
#[derive(Clone, Copy)]
pub struct Double([Doubles; 2]);

#[inline(always)]
fn splat(value: f64) -> Doubles {
    Doubles::splat(value)
}

/// The highest power's coefficient comes first.
#[inline(always)]
fn polynomial(x: Doubles, coefficients: &[f64]) -> Doubles {
    let mut sum = splat(coefficients[0]);
    // Unrolled, each vector's long chain would be laid out whole, and the others would wait for it.
    for coefficient in std::hint::black_box(&coefficients[1..]) {
        sum = sum * x + *coefficient;
    }
    sum
}

/// `usual` in the lanes of the mask, and a scalar function in the others.
#[inline(always)]
fn or_scalar(
    is_usual: Doubles,
    usual: Doubles,
    [a, b]: [Doubles; 2],
    scalar: fn(f64, f64) -> f64,
) -> Doubles {
    if is_usual.all() { usual } else { is_usual.select(usual, each(a, b, scalar)) }
}

#[inline(never)]
fn each(a: Doubles, b: Doubles, scalar: fn(f64, f64) -> f64) -> Doubles {
    Doubles::gather(&|lane| scalar(a.lane(lane), b.lane(lane)))
}

#[inline(always)]
fn near_sin_cos(angle: Doubles) -> (Doubles, Doubles) {
    const SIN: [f64; 6] = [
        1.591_811_526_326_597_4e-10,
        -2.505_113_165_023_518e-8,
        2.755_731_610_161_787_4e-6,
        -1.984_126_983_675_677_4e-4,
        8.333_333_333_330_948e-3,
        -0.166_666_666_666_666_66,
    ];
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let quarters = shifted - ROUNDER;
    let x = angle - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1];
    let z = x * x;
    // Within an eighth of a turn, the root loses no digit, and is quicker than a polynomial.
    let sin = polynomial(z, &SIN) * (z * x) + x;
    let cos = (splat(1.0) - sin * sin).sqrt();
    let (odd, opposite) = (shifted.shift_left(63), shifted.shift_right(1).shift_left(63));
    let swap = (sin ^ cos) & (odd | 1.0).below(splat(0.0));
    (sin ^ swap ^ opposite, cos ^ swap ^ opposite ^ odd)
}

/// Beyond a million, the two parts of a quarter turn no longer give an angle's remainder.
#[inline(always)]
fn is_near(angle: Doubles) -> Doubles {
    angle.magnitude().below(splat(1e6))
}

#[cold]
#[inline(never)]
fn any_sin_cos(angle: Doubles) -> (Doubles, Doubles) {
    let (sin, cos) = near_sin_cos(angle);
    (
        or_scalar(is_near(angle), sin, [angle; 2], |x, _| libm::sin(x)),
        or_scalar(is_near(angle), cos, [angle; 2], |x, _| libm::cos(x)),
    )
}

/// A power of two, and what `e^x` over that has beyond 1.
fn exponential(x: Doubles) -> (Doubles, Doubles) {
    const TAYLOR: [f64; 12] = {
        let (mut terms, mut at) = ([0.5; 12], 11);
        while at > 0 {
            terms[at - 1] = terms[at] / (14 - at) as f64;
            at -= 1;
        }
        terms
    };
    let shifted = x * LOG2_E + ROUNDER;
    let doublings = shifted - ROUNDER;
    let r = x - doublings * LN_2[0] - doublings * LN_2[1];
    (shifted.wrapping_add(1023).shift_left(52), polynomial(r, &TAYLOR) * r * r + r)
}

fn exp(x: Doubles) -> Doubles {
    let (power, rest) = exponential(x);
    or_scalar(x.magnitude().below(splat(700.0)), (rest + 1.0) * power, [x; 2], |x, _| libm::exp(x))
}

fn tanh(x: Doubles) -> Doubles {
    let (power, rest) = exponential(x.magnitude().at_most(splat(20.0)) * 2.0);
    let grown = rest * power + (power - 1.0);
    (grown / (grown + 2.0)) | x.sign_bit()
}

fn ln(x: Doubles) -> Doubles {
    const ATANH: [f64; 7] = [
        0.073_084_394_595_148_36,
        0.076_658_434_343_192_2,
        0.090_914_450_851_569_85,
        0.111_111_055_602_246_49,
        0.142_857_143_130_316_9,
        0.199_999_999_999_496_55,
        0.333_333_333_333_333_5,
    ];
    // Splits x into a power of two and a mantissa between sqrt(1/2) and sqrt(2).
    let bits = x.wrapping_add(1_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = (bits.shift_right(52) | WHOLE) - (WHOLE + 1023.0);
    let f = (bits & f64::from_bits((1 << 52) - 1)).wrapping_add(FRAC_1_SQRT_2.to_bits()) - 1.0;
    // ln(1 + f) = 2 atanh(s), and 2s = f - sf, of which f is exact.
    let s = f / (f + 2.0);
    let z = s * s;
    let of_mantissa = f - (s * (f - polynomial(z, &ATANH) * z * 2.0) - exponent * LN_2[1]);
    let is_usual = splat(f64::MIN_POSITIVE).not_above(x) & x.not_above(splat(f64::MAX));
    or_scalar(is_usual, exponent * LN_2[0] + of_mantissa, [x; 2], |x, _| libm::log(x))
}

fn atan2(y: Doubles, x: Doubles) -> Doubles {
    const ATAN: [f64; 11] = [
        -0.019_176_426_315_527_326,
        0.039_231_282_023_728_5,
        -0.050_854_367_132_672_385,
        0.058_581_464_238_092_7,
        -0.066_645_111_608_591_56,
        0.076_921_831_704_848_5,
        -0.090_909_045_772_482_96,
        0.111_111_110_152_348_12,
        -0.142_857_142_846_662_76,
        0.199_999_999_999_955_19,
        -0.333_333_333_333_333_3,
    ];
    let (across, up) = (x.magnitude(), y.magnitude());
    let (small, large) = (up.at_most(across), up.at_least(across));
    // Beyond tan(π/8), the angle is measured from the diagonal.
    let is_diagonal = (large * (SQRT_2 - 1.0)).below(small);
    let t = is_diagonal.select(small - large, small) / is_diagonal.select(small + large, large);
    let z = t * t;
    let angle = polynomial(z, &ATAN) * z * t + t + (is_diagonal & FRAC_PI_4);
    let angle = across.below(up).select(splat(FRAC_PI_2) - angle, angle);
    let angle = x.below(splat(0.0)).select(splat(PI) - angle, angle) | y.sign_bit();
    let sum = across + up;
    or_scalar(splat(0.0).below(sum) & sum.below(splat(f64::MAX)), angle, [y, x], libm::atan2)
}

impl Arithmetic for Doubles {
    /// The product of a small quotient with either half of the divisor is exact.
    #[inline(always)]
    fn modulo(self, divisor: Self) -> Self {
        let (times, high) = ((self / divisor).floor(), divisor & f64::from_bits(u64::MAX << 27));
        let rest = self - times * high - times * (divisor - high);
        // The quotient may be large, or have been rounded up to a whole number.
        let is_usual = times.magnitude().below(splat(f64::from(1 << 25)))
            & splat(0.0).not_above(rest ^ divisor.sign_bit());
        or_scalar(is_usual, rest, [self, divisor], python_modulo)
    }
    #[inline(always)]
    fn negated(self) -> Self {
        self ^ -0.0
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
        self.rounded_down()
    }
    #[inline(always)]
    fn round(self) -> Self {
        self.rounded()
    }
    #[inline(always)]
    fn single(self) -> Self {
        let [low, high] = self.narrowed();
        Self::widened(low, high)
    }
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        if is_near(self).all() { near_sin_cos(self) } else { any_sin_cos(self) }
    }
    #[inline(always)]
    fn less(self, other: Self) -> Self {
        self.below(other) & 1.0
    }
    #[inline(always)]
    fn less_equal(self, other: Self) -> Self {
        self.not_above(other) & 1.0
    }
    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        self.equals(other) & 1.0
    }
    #[inline(always)]
    fn not(self) -> Self {
        self.equal(splat(0.0))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }
    #[inline(always)]
    fn choose(self, then: Self, otherwise: Self) -> Self {
        splat(0.0).below(self).select(then, otherwise)
    }
    #[inline(always)]
    fn holds_anywhere(self) -> bool {
        !self.equals(splat(0.0)).all()
    }
    #[inline(always)]
    fn skips_wholes(self) -> bool {
        splat(Double::EXACT_WHOLES).not_above(self.magnitude()).any()
    }
    #[inline(never)]
    fn rare(op: Op, a: Self, b: Self) -> Self {
        let most = splat(f64::MAX);
        match op {
            Op::Tanh => tanh(a),
            Op::Exp => exp(a),
            Op::Ln => ln(a),
            Op::Atan2 => atan2(a, b),
            Op::Encode => {
                a.equals(a).select(a.at_least(most.negated()).at_most(most), splat(NOT_A_NUMBER))
            }
            Op::Decode => {
                let a = a.magnitude().equals(most).select(a * 2.0, a);
                a.equals(splat(NOT_A_NUMBER)).select(splat(f64::NAN), a)
            }
            Op::Erf => each(a, b, |a, _| libm::erf(a)),
            Op::Pow => each(a, b, libm::pow),
            Op::BitAnd => each(a, b, |a, b| (a as i64 & b as i64) as f64),
            Op::BitOr => each(a, b, |a, b| (a as i64 | b as i64) as f64),
            _ => each(a, b, |a, b| (a as i64 ^ b as i64) as f64),
        }
    }
}

impl Register for Double {
    type Part = Doubles;
    const PARTS: usize = 2;
    const EXACT_WHOLES: f64 = 2.0 * WHOLE;

    #[inline(always)]
    fn part(&self, index: usize) -> Doubles {
        self.0[index]
    }
    #[inline(always)]
    fn set_part(&mut self, index: usize, part: Doubles) {
        self.0[index] = part;
    }
    #[inline]
    fn from_lanes(lane: &dyn Fn(usize) -> f64) -> Self {
        Self([0, Doubles::WIDTH].map(|first| Doubles::gather(&|own| lane(first + own))))
    }
    #[inline(always)]
    fn number(&self, lane: usize) -> f64 {
        self.0[lane / Doubles::WIDTH].lane(lane % Doubles::WIDTH)
    }
    #[inline(always)]
    fn widened(value: Wide) -> Self {
        let vectors = value.registers();
        Self([Doubles::widened(vectors[0], vectors[1]), Doubles::widened(vectors[2], vectors[3])])
    }
    #[inline(always)]
    fn narrowed(&self) -> Wide {
        let (([a, b], [c, d]), mut all) =
            ((self.0[0].narrowed(), self.0[1].narrowed()), Wide::splat(0.0));
        all.registers_mut().copy_from_slice(&[a, b, c, d]);
        all
    }
    #[inline(always)]
    fn shown(&self) -> Wide {
        self.narrowed().within(Wide::splat(f32::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of every size and both signs, and those at which functions change their way.
    fn arguments() -> Vec<f64> {
        let spread = (-300..300).map(|n| libm::exp(f64::from(n) / 13.0));
        let edges = [0.0, 1.0, 0.1, 0.3, 3.0, PI, FRAC_PI_2, 709.0, 745.0, 1e300, 1e-310, f64::NAN];
        spread.chain(edges).chain([f64::INFINITY]).flat_map(|it| [it, -it]).collect()
    }

    fn assert_close(found: f64, wanted: f64, units: f64, about: impl std::fmt::Debug) {
        let is_same = found == wanted || found.is_nan() && wanted.is_nan();
        let is_close = (found - wanted).abs() <= units * f64::EPSILON * wanted.abs() + 1e-26;
        assert!(is_same || is_close && units > 0.0, "{about:?}: {found} for {wanted}");
    }

    #[test]
    fn functions_of_one_number_are_within_two_units_in_the_last_place() {
        type Pair = (fn(Doubles) -> Doubles, fn(f64) -> f64, f64);
        let functions: [Pair; 7] = [
            (|x| x.sin_cos().0, libm::sin, 2.0),
            (|x| x.sin_cos().1, libm::cos, 2.0),
            (exp, libm::exp, 2.0),
            (tanh, libm::tanh, 2.0),
            (ln, libm::log, 2.0),
            (Doubles::floor, libm::floor, 0.0),
            (Doubles::round, libm::rint, 0.0),
        ];
        for (index, (ours, exact, units)) in functions.into_iter().enumerate() {
            for x in arguments() {
                // An unusual neighbour must not change a lane.
                let found = ours(Doubles::gather(&|lane| if lane == 0 { f64::NAN } else { x }));
                assert_close(found.lane(1), exact(x), units, (index, x));
                assert_close(found.lane(1), ours(splat(x)).lane(0), 0.0, (index, x));
            }
        }
        for quarters in -99..99 {
            let angle = splat(f64::from(quarters) * FRAC_PI_2);
            let peak = if quarters % 2 == 0 { angle.sin_cos().1 } else { angle.sin_cos().0 };
            assert_eq!(peak.lane(0).abs(), 1.0, "{quarters}");
        }
    }

    #[test]
    fn remainders_are_exact_and_angles_are_close() {
        let all = arguments();
        let tenths = (0..40).map(|n| (f64::from(n) * 0.1, 0.1));
        let seconds = || all.iter().rev().take(26).chain(all.iter().step_by(97));
        let pairs = all.iter().rev().step_by(7).flat_map(|&a| seconds().map(move |&b| (a, b)));
        for (a, b) in pairs.chain(tenths) {
            assert_close(
                splat(a).modulo(splat(b)).lane(0),
                python_modulo(a, b),
                if a.abs() < b.abs() { 1.0 } else { 0.0 },
                (a, b),
            );
            assert_close(atan2(splat(a), splat(b)).lane(0), libm::atan2(a, b), 2.0, (a, b));
        }
    }
}
