//! Which lanes share a register in the solver.
//!
//! A register is worked on until its slowest lane converges, and for every contact that any of its
//! lanes has. Lanes that are alike are therefore seated together. No result depends on the seats.

use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Vector, Wide};

pub struct Seating {
    lanes: [usize; Wide::WIDTH],
    count: usize,
}

impl Seating {
    /// Seats the live lanes in the order of their keys.
    pub fn new(live: Mask, key: impl Fn(usize) -> u32) -> Self {
        let (mut keyed, mut count) = ([0; Wide::WIDTH], 0);
        for lane in live.set_lanes() {
            keyed[count] = key(lane) as usize * Wide::WIDTH + lane;
            count += 1;
        }
        keyed[..count].sort_unstable();
        Self { lanes: keyed.map(|it| it % Wide::WIDTH), count }
    }

    pub fn taken(&self) -> Mask {
        Mask::first(self.count)
    }

    /// The lanes of each register of this width.
    pub fn rows<L: Lanes>(&self) -> impl Iterator<Item = Row<'_>> {
        self.lanes[..self.count].chunks(L::WIDTH).map(Row)
    }
}

/// The lanes that are seated in one register.
#[derive(Clone, Copy)]
pub struct Row<'a>(pub &'a [usize]);

impl Row<'_> {
    /// An empty seat gets a copy of the first, so that it holds no number that is slow to work with.
    #[inline(always)]
    pub fn gather<L: Lanes<Register = Vector>>(self, all: &Wide) -> L {
        let mut own = L::splat(all.lane(self.0[0]));
        for (seat, &lane) in self.0.iter().enumerate() {
            set_seat(&mut own, seat, all.lane(lane));
        }
        own
    }

    #[inline(always)]
    pub fn gather_all<L: Lanes<Register = Vector>, const N: usize>(
        self,
        all: &[Wide; N],
    ) -> [L; N] {
        let mut own = [L::splat(0.0); N];
        for (own, all) in own.iter_mut().zip(all) {
            *own = self.gather(all);
        }
        own
    }

    #[inline(always)]
    pub fn scatter<L: Lanes>(self, own: &[L], all: &mut [Wide]) {
        for (own, all) in own.iter().zip(all) {
            for (seat, &lane) in self.0.iter().enumerate() {
                // Adding zero clears the sign of a zero, which a neighbour's constraint may have flipped.
                all.set_lane(lane, own.lane(seat) + 0.0);
            }
        }
    }
}

#[inline(always)]
pub fn set_seat<L: Lanes<Register = Vector>>(all: &mut L, seat: usize, value: f32) {
    all.registers_mut()[seat / Vector::WIDTH].set_lane(seat % Vector::WIDTH, value);
}
