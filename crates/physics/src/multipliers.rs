//! Multiples of a model's own parameters, which may differ from lane to lane.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug)]
pub enum Param {
    TorsoMass,
    LimbMass,
    /// The friction with the floor. That between links stays as it is.
    Friction,
    Drag,
    Motor,
    Damping,
}

#[derive(Clone, Copy)]
pub struct Multipliers<L>(pub(crate) [L; 6]);

impl Multipliers<f32> {
    pub const ONE: Self = Self([1.0; _]);
}

impl<L> Index<Param> for Multipliers<L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, param: Param) -> &L {
        &self.0[param as usize]
    }
}

impl<L> IndexMut<Param> for Multipliers<L> {
    #[inline]
    fn index_mut(&mut self, param: Param) -> &mut L {
        &mut self.0[param as usize]
    }
}
