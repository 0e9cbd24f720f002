//! Threefry-4x32 with 13 rounds (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as
//! easy as 1, 2, 3", 2011). It needs no wide multiply, which wasm's SIMD is slow at.

use super::lanes::Bits;

const PARITY: u32 = 0x1bd1_1bda;

#[inline(always)]
fn mix<B: Bits>(x: &mut [B; 4], sum: usize, rotated: usize, by: u32) {
    x[sum] = x[sum].wrapping_add(x[rotated]);
    x[rotated] = (x[rotated].shift_left(by) | x[rotated].shift_right(32 - by)) ^ x[sum];
}

#[inline(always)]
fn even_round<B: Bits>(x: &mut [B; 4], first: u32, second: u32) {
    mix(x, 0, 1, first);
    mix(x, 2, 3, second);
}

#[inline(always)]
fn four_rounds<B: Bits>(x: &mut [B; 4], by: [u32; 8]) {
    even_round(x, by[0], by[1]);
    mix(x, 0, 3, by[2]);
    mix(x, 2, 1, by[3]);
    even_round(x, by[4], by[5]);
    mix(x, 0, 3, by[6]);
    mix(x, 2, 1, by[7]);
}

#[inline(always)]
fn inject<B: Bits>(x: &mut [B; 4], schedule: &[u32; 5], count: usize) {
    for (word, value) in x.iter_mut().enumerate() {
        let tweak = if word == 3 { count as u32 } else { 0 };
        *value = value.wrapping_add(B::splat(schedule[(count + word) % 5].wrapping_add(tweak)));
    }
}

/// Four random words in each lane, a pure function of the key and that lane's counter.
#[inline]
pub(super) fn threefry<B: Bits>(key: [u32; 4], counter: [B; 4]) -> [B; 4] {
    const FIRST: [u32; 8] = [10, 26, 11, 21, 13, 27, 23, 5];
    const SECOND: [u32; 8] = [6, 20, 17, 11, 25, 10, 18, 20];
    let [a, b, c, d] = key;
    let schedule = [a, b, c, d, PARITY ^ a ^ b ^ c ^ d];
    let mut x = counter;
    inject(&mut x, &schedule, 0);
    four_rounds(&mut x, FIRST);
    inject(&mut x, &schedule, 1);
    four_rounds(&mut x, SECOND);
    inject(&mut x, &schedule, 2);
    four_rounds(&mut x, FIRST);
    inject(&mut x, &schedule, 3);
    even_round(&mut x, SECOND[0], SECOND[1]);
    x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_published_answers() {
        let zeros = [0x531c_7e4f, 0x3949_1ee5, 0x2c85_5a92, 0x3d6a_bf9a];
        assert_eq!(threefry([0; 4], [0_u32; 4]), zeros);
        let ones = [0xc418_9358, 0x1c9c_c83a, 0xd588_1c67, 0x6a0a_89e0];
        assert_eq!(threefry([u32::MAX; 4], [u32::MAX; 4]), ones);
    }
}
