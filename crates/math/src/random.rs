//! Random numbers, addressed by what they are for and never by thread or batch.
//!
//! The generator's key is (seed, purpose and agent, iteration, member) and its counter is
//! (candidate, episode, step, block), where a block is four numbers.

use super::elementary::{ln, sin_cos};
use super::lanes::{Bits, Lanes, Register};
use super::matrix::Matrix;
use super::threefry::threefry;
use super::{Mask, Wide, parallel};
use rand::{Rng, TryRng};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::f32::consts::TAU;

/// What numbers are drawn for. The values are part of every fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    InitialWeights = 1,
    Perturbation = 2,
    Selection = 3,
    Training = 4,
    Validation = 5,
    Test = 6,
    Probes = 7,
    Archive = 8,
    Bandit = 9,
    Rollout = 10,
    Bootstrap = 11,
    Robustness = 12,
    Exploration = 13,
    Replay = 14,
    Particles = 15,
    /// All of a file's draws in one step are the same number, so that CPython can be given them too.
    Lockstep = 16,
}

/// Names one family of independent random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    seed: u32,
    purpose: Purpose,
    iteration: u32,
    member: u32,
    #[serde(default)]
    agent: u32,
}

impl Key {
    #[inline]
    pub fn new(seed: u32, purpose: Purpose) -> Self {
        Self { seed, purpose, iteration: 0, member: 0, agent: 0 }
    }

    pub fn purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    pub fn iteration(self, iteration: u32) -> Self {
        Self { iteration, ..self }
    }

    #[inline]
    pub fn member(self, member: usize) -> Self {
        Self { member: member as u32, ..self }
    }

    pub fn agent(self, agent: usize) -> Self {
        Self { agent: agent as u32, ..self }
    }

    #[inline(always)]
    fn block<B: Bits>(self, counter: [B; 4]) -> [B; 4] {
        let purpose = self.purpose as u32 | self.agent << 16;
        threefry([self.seed, purpose, self.iteration, self.member], counter)
    }

    /// Numbers for one candidate, drawn one after another.
    pub fn stream(self, candidate: usize) -> Stream {
        Stream { key: self, candidate: candidate as u32, words: [0; 4], drawn: 0 }
    }

    /// Standard normal numbers, a row for each candidate.
    pub fn normal_rows(self, rows: usize, columns: usize) -> Matrix {
        /// Fewer numbers than this are not worth handing to another thread.
        const SHARE: usize = 4096;
        let rows_a_share = SHARE.div_ceil(columns).next_multiple_of(Wide::WIDTH);
        let mut matrix = Matrix::zeros(rows, columns);
        parallel::fill(matrix.values_mut(), rows_a_share * columns, |share, values| {
            self.fill_normal::<Wide>(share * rows_a_share, columns, values);
        });
        matrix
    }

    fn fill_normal<L: Lanes>(self, first_row: usize, columns: usize, values: &mut [f32]) {
        let blocks = columns.div_ceil(4) as u32;
        let zero = L::Bits::splat(0);
        let mut row = L::Bits::splat(first_row as u32);
        for rows in values.chunks_mut(L::WIDTH * columns) {
            let candidate = row.wrapping_add(L::Bits::from_fn(|lane| lane as u32));
            for block in 0..blocks {
                let drawn =
                    normals::<L>(self.block([candidate, zero, zero, L::Bits::splat(block)]));
                let (column, width) = (4 * block as usize, L::Register::WIDTH);
                for (register, rows) in rows.chunks_mut(width * columns).enumerate() {
                    let of = |index: usize| drawn[index].registers()[register];
                    for (row, four) in rows.chunks_mut(columns).zip(Register::to_rows([
                        of(0),
                        of(1),
                        of(2),
                        of(3),
                    ])) {
                        match row[column..].first_chunk_mut() {
                            Some(whole) => *whole = four,
                            None => row[column..].copy_from_slice(&four[..columns - column]),
                        }
                    }
                }
            }
            row = row.wrapping_add(L::Bits::splat(L::WIDTH as u32));
        }
    }
}

/// Uniform on [0, 1), in steps of 2^-23.
#[inline(always)]
fn uniform<L: Lanes>(word: L::Bits) -> L {
    L::from_bits(word.shift_right(9) | L::Bits::splat(1.0_f32.to_bits())) - 1.0
}

/// The Box-Muller transform, which has no rejection step and so suits lanes.
#[inline(always)]
fn normal_pair<L: Lanes>(first: L::Bits, second: L::Bits) -> (L, L) {
    let radius = (ln(L::splat(1.0) - uniform::<L>(first)) * -2.0).sqrt();
    let (sin, cos) = sin_cos(uniform::<L>(second) * TAU);
    (radius * cos, radius * sin)
}

#[inline(always)]
fn normals<L: Lanes>(words: [L::Bits; 4]) -> [L; 4] {
    let (a, b) = normal_pair(words[0], words[1]);
    let (c, d) = normal_pair(words[2], words[3]);
    [a, b, c, d]
}

/// The random numbers of each lane's episode at one step. They leave the candidate out, so that
/// rivals share them.
#[derive(Clone, Copy)]
pub struct EpisodeRng {
    pub key: Key,
    pub episode: Mask,
    /// 0 for the start state, and then counted from 1.
    pub step: Mask,
}

impl EpisodeRng {
    /// Starts at step 0, whose numbers make the start states of these episodes.
    #[inline]
    pub fn new(key: Key, episode: Mask) -> Self {
        Self { key, episode, step: Mask::splat(0) }
    }

    #[inline(never)]
    fn words_at(&self, counter: [Mask; 4]) -> [Mask; 4] {
        self.key.block(counter)
    }

    #[inline]
    fn words(&self, block: u32) -> [Mask; 4] {
        self.words_at([Mask::splat(0), self.episode, self.step, Mask::splat(block)])
    }

    /// Numbers that share nothing with the environment's, nor with those of another `stream`.
    #[inline]
    pub fn apart(&self, stream: u32) -> Self {
        Self { key: self.key.member(stream as usize + 1), ..*self }
    }

    #[inline(never)]
    fn four_uniforms(&self, block: u32) -> [Wide; 4] {
        self.words(block).map(uniform::<Wide>)
    }

    #[inline(never)]
    fn four_normals(&self, block: u32) -> [Wide; 4] {
        normals(self.words(block))
    }

    /// Four numbers for a user's file, in one `round` of its loops. A task that it wraps has others.
    pub fn for_a_file(&self, block: u32, round: Mask, is_normal: bool) -> [Wide; 4] {
        let is_lockstep = self.key.purpose == Purpose::Lockstep;
        let (block, round) = if is_lockstep { (0, Mask::splat(0)) } else { (block, round) };
        let block = Mask::splat(block | 1 << 31 | u32::from(is_normal) << 30);
        let words = self.words_at([round, self.episode, self.step, block]);
        let four = if is_normal { normals(words) } else { words.map(uniform::<Wide>) };
        if is_lockstep { [four[0]; 4] } else { four }
    }

    /// Endless numbers, uniform on [0, 1).
    #[inline]
    pub fn uniforms(self) -> impl Iterator<Item = Wide> {
        (0..).flat_map(move |block| self.four_uniforms(block))
    }

    /// Endless standard normal numbers, from the same words as [`Self::uniforms`].
    #[inline]
    pub fn normals(self) -> impl Iterator<Item = Wide> {
        (0..).flat_map(move |block| self.four_normals(block))
    }

    /// Four numbers, uniform on [-1, 1).
    #[inline]
    pub fn symmetric(&self) -> [Wide; 4] {
        self.four_uniforms(0).map(|unit| unit * 2.0 - 1.0)
    }

    /// Four standard normal numbers, independent of those uniform ones.
    #[inline]
    pub fn normal(&self) -> [Wide; 4] {
        self.four_normals(1)
    }
}

/// The generator as a sequence, for choices made one at a time.
pub struct Stream {
    key: Key,
    candidate: u32,
    words: [u32; 4],
    drawn: u32,
}

impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let word = self.drawn as usize % 4;
        if word == 0 {
            self.words = self.key.block([self.candidate, 0, 0, self.drawn / 4]);
        }
        self.drawn += 1;
        Ok(self.words[word])
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand::rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

/// Our own samplers, because `rand`'s may change between its releases.
pub trait Draw: Rng {
    /// Uniform on [0, 1).
    fn uniform(&mut self) -> f64 {
        f64::from(self.next_u32()) / 4_294_967_296.0
    }

    #[inline]
    fn normal(&mut self) -> f32 {
        normal_pair::<f32>(self.next_u32(), self.next_u32()).0
    }

    /// Uniform on `0..count`.
    fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(count)) >> 64) as u64
    }

    fn index(&mut self, count: usize) -> usize {
        self.below(count as u64) as usize
    }

    /// An index with probability in proportion to its weight, or uniform if all are zero.
    fn weighted_index(&mut self, weights: &[f64]) -> usize {
        let mut left = self.uniform() * weights.iter().sum::<f64>();
        let found = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        found.unwrap_or_else(|| self.index(weights.len()))
    }

    /// `count` different indices below `total`, or all of them if there are fewer.
    fn distinct(&mut self, count: usize, total: usize) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..total).collect();
        for place in 0..count.min(total) {
            indices.swap(place, place + self.index(total - place));
        }
        indices.truncate(count);
        indices
    }
}

impl<R: Rng> Draw for R {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{mean, std_dev};

    const KEY: Key =
        Key { seed: 7, purpose: Purpose::Perturbation, iteration: 3, member: 0, agent: 0 };

    #[test]
    fn normal_rows_depend_neither_on_the_lanes_nor_on_the_shape() {
        let large = KEY.normal_rows(700, 13);
        let mut scalar = vec![0.0; 700 * 13];
        KEY.fill_normal::<f32>(0, 13, &mut scalar);
        assert_eq!(large.values(), scalar);
        assert_eq!(KEY.normal_rows(3, 6).row(2), &large.row(2)[..6]);
    }

    #[test]
    fn normals_have_the_right_moments_and_tails() {
        let drawn: Vec<f64> =
            KEY.normal_rows(1000, 400).values().iter().map(|&x| x.into()).collect();
        assert!(mean(&drawn).abs() < 0.005);
        assert!((std_dev(&drawn) - 1.0).abs() < 0.004);
        let beyond_three = drawn.iter().filter(|x| x.abs() > 3.0).count();
        assert!((980..1180).contains(&beyond_three), "{beyond_three}, against 1080 expected");
        let neighbours: Vec<f64> = drawn.windows(2).map(|pair| pair[0] * pair[1]).collect();
        assert!(mean(&neighbours).abs() < 0.005);
    }

    #[test]
    fn every_part_of_the_key_matters() {
        let other_seed = Key { seed: 8, ..KEY };
        let others = [KEY.purpose(Purpose::Test), KEY.iteration(4), KEY.member(1), KEY.agent(1)];
        for other in others.into_iter().chain([other_seed]) {
            assert_ne!(other.stream(0).next_u64(), KEY.stream(0).next_u64());
        }
    }

    #[test]
    fn weighted_choice_follows_the_weights() {
        let mut stream = KEY.stream(0);
        let mut counts = [0; 3];
        (0..4000).for_each(|_| counts[stream.weighted_index(&[1.0, 0.0, 3.0])] += 1);
        assert!(counts[1] == 0 && (900..1100).contains(&counts[0]), "{counts:?}");
        assert!((0..50).any(|_| stream.weighted_index(&[0.0, 0.0]) == 1));
    }

    #[test]
    fn distinct_indices_do_not_repeat() {
        let mut all = KEY.stream(0).distinct(9, 6);
        all.sort_unstable();
        assert_eq!(all, [0, 1, 2, 3, 4, 5]);
    }
}
