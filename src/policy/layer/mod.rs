//! The innermost loops of a network: a layer's sums, and tanh.
//!
//! A unit starts from its bias and adds its inputs' products in order. That order, and not
//! the blocking below, is what fixes the bits.

#[cfg(target_arch = "x86_64")]
mod avx;

use crate::math::elementary::{TANH, tanh_with};
use crate::math::lanes::Register;

/// The first unit and the size of each group of units that are summed in registers together.
pub(super) fn blocks(units: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut first = 0;
    std::iter::from_fn(move || {
        let size = [8, 4, 2, 1].into_iter().find(|size| first + size <= units)?;
        first += size;
        Some((first - size, size))
    })
}

/// One layer of several registers' policies, each slice register by register.
pub(super) struct Sums<'a, R> {
    /// For each of the [`blocks`], a row of biases and then a row for each input.
    pub weights: &'a [R],
    pub from: &'a [R],
    pub to: &'a mut [R],
    pub inputs: usize,
    pub outputs: usize,
}

impl<R: Register> Sums<'_, R> {
    #[inline(always)]
    pub(super) fn compute(&mut self) {
        if self.outputs >= 8 {
            self.blocks_of_eight();
        }
        if self.outputs & 4 != 0 {
            self.blocks_of::<4>(self.outputs & !7);
        }
        if self.outputs & 2 != 0 {
            self.blocks_of::<2>(self.outputs & !3);
        }
        if self.outputs & 1 != 0 {
            self.blocks_of::<1>(self.outputs & !1);
        }
    }

    #[inline(always)]
    fn blocks_of_eight(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if avx::blocks_of_eight(self) {
            return;
        }
        self.blocks_of::<8>(0);
    }

    /// A function for each size, because together they run out of registers.
    #[inline(never)]
    fn blocks_of<const BLOCK: usize>(&mut self, first: usize) {
        self.each_block(first, block::<R, BLOCK>);
    }

    /// Fills as many whole blocks as fit from the `first` unit on.
    #[inline(always)]
    fn each_block<const BLOCK: usize>(
        &mut self,
        first: usize,
        sum: impl Fn(&[R; BLOCK], &[[R; BLOCK]], &[R]) -> [R; BLOCK],
    ) {
        let (mut weights, mut from, mut to) = (self.weights, self.from, &mut *self.to);
        let (inputs, outputs) = (self.inputs, self.outputs);
        // Unlike `chunks_exact`, this takes no division.
        while let Some(own) = weights.split_off(..(inputs + 1) * outputs)
            && let Some(obs) = from.split_off(..inputs)
            && let Some(units) = to.split_off_mut(..outputs)
        {
            let (mut rows, _) = own[first * (inputs + 1)..].as_chunks();
            for block in units[first..].as_chunks_mut().0 {
                if let Some(biases) = rows.split_off_first()
                    && let Some(rows) = rows.split_off(..inputs)
                {
                    *block = sum(biases, rows, obs);
                }
            }
        }
    }
}

#[inline(always)]
fn block<R: Register, const BLOCK: usize>(
    biases: &[R; BLOCK],
    rows: &[[R; BLOCK]],
    inputs: &[R],
) -> [R; BLOCK] {
    let mut sums = *biases;
    let ((four_rows, rows), (four_inputs, inputs)) = (rows.as_chunks(), inputs.as_chunks());
    for ([a, b, c, d], &[w, x, y, z]) in four_rows.iter().zip(four_inputs) {
        add_row(&mut sums, a, w);
        add_row(&mut sums, b, x);
        add_row(&mut sums, c, y);
        add_row(&mut sums, d, z);
    }
    for (row, &input) in rows.iter().zip(inputs) {
        add_row(&mut sums, row, input);
    }
    sums
}

#[inline(always)]
fn add_row<R: Register, const BLOCK: usize>(sums: &mut [R; BLOCK], row: &[R; BLOCK], input: R) {
    for (sum, &weight) in sums.iter_mut().zip(row) {
        *sum = *sum + weight * input;
    }
}

pub(super) fn activate<R: Register>(units: &mut [R]) {
    #[cfg(target_arch = "x86_64")]
    if avx::activate(units) {
        return;
    }
    tanh_of_each(units);
}

/// A loop of its own, in which tanh's constants can stay in registers.
#[inline(never)]
fn tanh_of_each<R: Register>(units: &mut [R]) {
    let constants = std::hint::black_box(TANH.map(R::splat));
    for unit in units {
        *unit = tanh_with(*unit, &constants);
    }
}

/// The network's own test takes whichever path this processor prefers. These take both.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Narrow;
    use crate::math::lanes::Lanes;
    use crate::math::random::{Key, Purpose};
    use bytemuck::cast_slice;

    type Quad = <Narrow as Lanes>::Register;

    fn drawn(name: usize, count: usize) -> Vec<Quad> {
        let numbers = Key::new(1, Purpose::Test).member(name).normal_rows(count, 4);
        numbers.rows().map(|row| Quad::from_fn(|lane| row[lane] * 4.0)).collect()
    }

    #[test]
    fn sums_have_the_same_bits_with_and_without_avx() {
        for (inputs, outputs) in [(1, 8), (3, 16), (16, 16), (7, 24)] {
            let (weights, from) = (&drawn(0, 3 * (inputs + 1) * outputs), &drawn(1, 3 * inputs));
            let (mut plain, mut preferred) = (drawn(2, 3 * outputs), drawn(3, 3 * outputs));
            Sums { weights, from, to: &mut plain, inputs, outputs }.blocks_of::<8>(0);
            Sums { weights, from, to: &mut preferred, inputs, outputs }.compute();
            assert_eq!(cast_slice::<_, u32>(&plain), cast_slice::<_, u32>(&preferred));
        }
    }

    #[test]
    fn tanh_has_the_same_bits_with_and_without_avx() {
        let mut plain = drawn(0, 101);
        plain[0] = Quad::from_fn(|lane| [-0.0, 1e-42, f32::MAX, f32::NEG_INFINITY][lane]);
        let mut preferred = plain.clone();
        tanh_of_each(&mut plain);
        activate(&mut preferred);
        assert_eq!(cast_slice::<_, u32>(&plain), cast_slice::<_, u32>(&preferred));
    }
}
