//! Elementary functions on lanes, from basic operations alone.
//!
//! The coefficients are minimax fits; the tests state each function's error.

use super::lanes::{Bits, Lanes};
use std::f32::consts::{FRAC_1_PI, LN_2, LOG2_E};

/// Adding this pushes the fraction out of an `f32`, leaving the nearest integer in the low bits.
const ROUNDER: f32 = 12_582_912.0;
/// Pi in two parts. The first has so few bits that its multiples are exact.
const PI_HIGH: f32 = 3.140_625;
const PI_LOW: f32 = 9.676_536e-4;

#[inline(always)]
pub fn sin_cos<L: Lanes>(angle: L) -> (L, L) {
    let shifted = angle * FRAC_1_PI + ROUNDER;
    let half_turns = shifted - ROUNDER;
    let x = angle - half_turns * PI_HIGH - half_turns * PI_LOW;
    let z = x * x;
    let sin = (((z * 2.608_564_7e-6 - 1.981_096e-4) * z + 8.333_086e-3) * z - 0.166_666_6) * z;
    let cos = (((z * 2.319_037_8e-5 - 1.385_576_1e-3) * z + 4.166_397e-2) * z - 0.499_999_3) * z;
    let odd = shifted.to_bits().shift_left(31);
    (L::from_bits((sin * x + x).to_bits() ^ odd), L::from_bits((cos + 1.0).to_bits() ^ odd))
}

/// The same direction, between -pi and pi.
#[inline(always)]
pub fn wrap_angle<L: Lanes>(angle: L) -> L {
    let turns = angle * (0.5 * FRAC_1_PI) + ROUNDER - ROUNDER;
    angle - turns * (2.0 * PI_HIGH) - turns * (2.0 * PI_LOW)
}

/// Where tanh is cut off, and then the coefficients of its numerator and its denominator.
pub const TANH: [f32; 9] =
    [-7.1, 7.1, 0.027_472_986, 16.044_59, 868.990_97, 7_066.683_6, 148.731, 3_224.489, 7_066.693];

#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let [low, high, a, b, c, d, e, f, g] = TANH;
    let splat = L::splat;
    tanh_with(
        x,
        &[
            splat(low),
            splat(high),
            splat(a),
            splat(b),
            splat(c),
            splat(d),
            splat(e),
            splat(f),
            splat(g),
        ],
    )
}

#[inline(always)]
pub fn tanh_with<L: Lanes>(x: L, &[low, high, a, b, c, d, e, f, g]: &[L; 9]) -> L {
    let x = x.at_least(low).at_most(high);
    let z = x * x;
    x * (((z * a + b) * z + c) * z + d) / (((z + e) * z + f) * z + g)
}

/// The natural logarithm of a positive, normal number.
#[inline(always)]
pub fn ln<L: Lanes>(x: L) -> L {
    const ROOT_HALF: u32 = 0x3f35_04f3;
    const ONE: u32 = 0x3f80_0000;
    const TWO_TO_23: u32 = 0x4b00_0000;
    // Splits x into 2^exponent times a mantissa between sqrt(1/2) and sqrt(2).
    let bits = x.to_bits().wrapping_add(L::Bits::splat(ONE - ROOT_HALF));
    let biased = L::from_bits(bits.shift_right(23) | L::Bits::splat(TWO_TO_23));
    let exponent = biased - (f32::from_bits(TWO_TO_23) + 127.0);
    let fraction = bits & L::Bits::splat(0x007f_ffff);
    let mantissa = L::from_bits(fraction.wrapping_add(L::Bits::splat(ROOT_HALF)));
    // ln m = 2 atanh((m - 1) / (m + 1))
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    exponent * LN_2 + s * (((z * (2.0 / 7.0) + 0.4) * z + 2.0 / 3.0) * z + 2.0)
}

/// The exponential, of an argument that is first clamped to ±80.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    /// ln 2 in two parts, like pi.
    const HIGH: f32 = 0.693_359_4;
    const LOW: f32 = -2.121_944_4e-4;
    let x = x.within(L::splat(80.0));
    let shifted = x * LOG2_E + ROUNDER;
    let doublings = shifted - ROUNDER;
    let r = x - doublings * HIGH - doublings * LOW;
    let power = shifted.to_bits().wrapping_add(L::Bits::splat(127)).shift_left(23);
    // Taylor's series, for a remainder within half of ln 2.
    let tail = ((r * (1.0 / 720.0) + 1.0 / 120.0) * r + 1.0 / 24.0) * r + 1.0 / 6.0;
    (((tail * r + 0.5) * r + 1.0) * r + 1.0) * L::from_bits(power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::larger;

    fn worst(low: f32, high: f32, error: impl Fn(f32, f64) -> f64) -> f64 {
        let points = (0..=200_000).map(|i| low + (high - low) * (i as f32 / 200_000.0));
        points
            .map(|x| error(x, f64::from(x)).abs())
            .inspect(|e| assert!(e.is_finite()))
            .fold(0.0, larger)
    }

    #[test]
    fn sine_and_cosine_are_within_3e_7_over_a_hundred_turns() {
        assert!(worst(-320.0, 320.0, |x, wide| f64::from(sin_cos(x).0) - libm::sin(wide)) < 3e-7);
        assert!(worst(-320.0, 320.0, |x, wide| f64::from(sin_cos(x).1) - libm::cos(wide)) < 3e-7);
    }

    #[test]
    fn wrapping_keeps_the_direction() {
        let turned = |x, wide: f64| libm::sin((f64::from(wrap_angle(x)) - wide) / 2.0);
        assert!(worst(-100.0, 100.0, turned) < 3e-7);
        assert!(worst(-100.0, 100.0, |x, _| f64::from(wrap_angle(x))) < 3.1417);
    }

    #[test]
    fn tanh_is_within_2e_6_and_never_beyond_one() {
        assert!(worst(-12.0, 12.0, |x, wide| f64::from(tanh(x)) - libm::tanh(wide)) < 2e-6);
        assert!(worst(-12.0, 12.0, |x, _| f64::from(tanh(x))) <= 1.0);
        assert_eq!(tanh(f32::INFINITY), tanh(7.1));
    }

    #[test]
    fn exp_is_within_4e_7_of_its_size() {
        assert!(worst(-80.0, 80.0, |x, wide| f64::from(exp(x)) / libm::exp(wide) - 1.0) < 4e-7);
        assert_eq!((exp(0.0_f32), exp(f32::INFINITY)), (1.0, exp(80.0)));
    }

    #[test]
    fn ln_is_within_2e_6_on_the_range_of_uniform_draws() {
        assert!(worst(1.2e-7, 1.0, |x, wide| f64::from(ln(x)) - libm::log(wide)) < 2e-6);
        assert_eq!(ln(1.0_f32), 0.0);
    }
}
