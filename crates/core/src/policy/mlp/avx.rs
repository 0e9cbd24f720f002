//! The same operations on eight lanes at a time, where the processor turns out to have AVX. It
//! makes a network train about 1.8 times as fast. Each function says whether it did the work.

#![expect(unsafe_code)]

use super::sums::Sums;
use bytemuck::{cast, cast_ref, cast_slice_mut};
use evotab_math::Vector;
use evotab_math::elementary::tanh;
use std::arch::x86_64::{__m128, _mm256_add_ps, _mm256_mul_ps, _mm256_setr_m128 as join};

pub(super) fn blocks_of_eight(sums: &mut Sums<Vector, Vector>) -> bool {
    let able = is_x86_feature_detected!("avx");
    if able {
        // SAFETY: the processor has just said that it has AVX.
        unsafe { two_units_at_a_time(sums) };
    }
    able
}

pub(super) fn activate(units: &mut [Vector]) -> bool {
    let able = is_x86_feature_detected!("avx");
    if able {
        // SAFETY: the processor has just said that it has AVX.
        unsafe { tanh_of_each(cast_slice_mut(units)) };
    }
    able
}

#[target_feature(enable = "avx")]
fn two_units_at_a_time(sums: &mut Sums<Vector, Vector>) {
    sums.each_block::<8>(0, |biases, rows, inputs| {
        let in_pairs = |row: &[Vector; 8]| {
            let &[a, b, c, d, e, f, g, h]: &[__m128; 8] = cast_ref(row);
            [join(a, b), join(c, d), join(e, f), join(g, h)]
        };
        let mut pairs = in_pairs(biases);
        for (row, input) in rows.iter().zip(inputs) {
            let twice = join(*cast_ref(input), *cast_ref(input));
            for (pair, weights) in pairs.iter_mut().zip(in_pairs(row)) {
                *pair = _mm256_add_ps(*pair, _mm256_mul_ps(weights, twice));
            }
        }
        cast(pairs)
    });
}

/// The compiler widens this loop by itself.
#[target_feature(enable = "avx")]
fn tanh_of_each(units: &mut [f32]) {
    for unit in units {
        *unit = tanh(*unit);
    }
}
