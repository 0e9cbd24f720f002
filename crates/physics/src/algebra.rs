//! Spatial vectors and inertias. In a vector, the angular part comes before the linear part.

use crate::geometry::{Vec3, add, cross};
use evotab_math::lanes::Lanes;

/// A velocity, an acceleration or a force.
#[derive(Clone, Copy)]
pub(crate) struct Spatial<L>(pub [L; 6]);

impl<L: Lanes> Spatial<L> {
    #[inline(always)]
    pub(crate) fn new([a, b, c]: Vec3<L>, [x, y, z]: Vec3<L>) -> Self {
        Self([a, b, c, x, y, z])
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self([L::splat(0.0); 6])
    }

    #[inline(always)]
    pub(crate) fn force_at(point: Vec3<L>, force: Vec3<L>) -> Self {
        Self::new(cross(point, force), force)
    }

    #[inline(always)]
    pub(crate) fn angular(&self) -> Vec3<L> {
        [self.0[0], self.0[1], self.0[2]]
    }

    #[inline(always)]
    pub(crate) fn linear(&self) -> Vec3<L> {
        [self.0[3], self.0[4], self.0[5]]
    }

    /// What this motion gives a point.
    #[inline(always)]
    pub(crate) fn at(&self, point: Vec3<L>) -> Vec3<L> {
        add(self.linear(), cross(self.angular(), point))
    }

    /// The sum is a tree, so that its additions need not wait for each other.
    #[inline(always)]
    pub(crate) fn dot(&self, other: &Self) -> L {
        let (a, b) = (&self.0, &other.0);
        (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) + (a[4] * b[4] + a[5] * b[5])
    }

    #[inline(always)]
    pub(crate) fn plus(mut self, other: &Self) -> Self {
        each_of_six!(|at| self.0[at] = self.0[at] + other.0[at]);
        self
    }

    #[inline(always)]
    pub(crate) fn minus(mut self, other: &Self) -> Self {
        each_of_six!(|at| self.0[at] = self.0[at] - other.0[at]);
        self
    }

    #[inline(always)]
    pub(crate) fn times(mut self, scale: L) -> Self {
        each_of_six!(|at| self.0[at] = self.0[at] * scale);
        self
    }

    #[inline(always)]
    pub(crate) fn masked(mut self, lanes: L::Bits) -> Self {
        each_of_six!(|at| self.0[at] = self.0[at].masked(lanes));
        self
    }
}

/// A symmetric 3×3 matrix as xx, yy, zz, xy, xz and yz, which is MuJoCo's order.
#[derive(Clone, Copy)]
pub(crate) struct Symmetric<L>(pub [L; 6]);

impl<L: Lanes> Symmetric<L> {
    #[inline(always)]
    pub(crate) fn rows(&self) -> [Vec3<L>; 3] {
        let [xx, yy, zz, xy, xz, yz] = self.0;
        [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]
    }

    #[inline(always)]
    pub(crate) fn times(&self, vector: Vec3<L>) -> Vec3<L> {
        crate::geometry::unrotate(&self.rows(), vector)
    }
}

/// The place of an entry in the upper half of a symmetric 6×6 matrix, which is stored by rows.
#[inline(always)]
pub(crate) const fn entry(row: usize, column: usize) -> usize {
    let (low, high) = if row < column { (row, column) } else { (column, row) };
    6 * low - low * (low + 1) / 2 + high
}

/// ½ aᵀ inertia a − forceᵀ a, for the acceleration a of one link.
#[derive(Clone, Copy)]
pub(crate) struct LinkCost<L> {
    pub inertia: [L; 21],
    pub force: Spatial<L>,
}

impl<L: Lanes> LinkCost<L> {
    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self { inertia: [L::splat(0.0); 21], force: Spatial::zero() }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        each_of_six!(|row| each_of_six!(|column| if column >= row {
            let at = entry(row, column);
            self.inertia[at] = self.inertia[at] + other.inertia[at];
        }));
        self.force = self.force.plus(&other.force);
    }

    #[inline(always)]
    pub(crate) fn inertia_times(&self, motion: &Spatial<L>) -> Spatial<L> {
        let (mut row_of_inertia, mut product) = (*motion, *motion);
        each_of_six!(|row| {
            each_of_six!(|column| row_of_inertia.0[column] = self.inertia[entry(row, column)]);
            product.0[row] = row_of_inertia.dot(motion);
        });
        product
    }
}
