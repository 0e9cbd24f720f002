//! Multiples of a model's own figures, which may differ from lane to lane.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug)]
pub enum Scale {
    TorsoMass,
    LimbMass,
    Friction,
    Drag,
    Motor,
    Damping,
}

#[derive(Clone, Copy)]
pub struct Scales<L>(pub [L; 6]);

impl<L> Index<Scale> for Scales<L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, scale: Scale) -> &L {
        &self.0[scale as usize]
    }
}

impl<L> IndexMut<Scale> for Scales<L> {
    fn index_mut(&mut self, scale: Scale) -> &mut L {
        &mut self.0[scale as usize]
    }
}
