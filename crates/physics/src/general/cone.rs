//! The cost of a contact with an elliptic friction cone (Todorov, 2014).
//!
//! Let n be the residual of its first row, and t the length of the others'. If n ≥ μ t, the contact
//! parts and costs nothing. If μ n + t ≤ 0, it sticks and costs ½ D (n² + t²). Between those it slips,
//! and costs ½ D (n − μ t)² / (1 + μ²). In each zone the force is minus the Hessian times the residual.

use super::rows::{Cone, Line, Row};
use evotab_math::lanes::Lanes;

pub(super) struct Hessian<L> {
    count: usize,
    /// It is zero unless the contact slips.
    mu: L,
    /// The direction of slip, from its second number on. It is zero unless the contact slips.
    slip: [L; 6],
    /// The weights of the first row and of the others, once they have been turned to that direction.
    weights: [L; 2],
}

impl<L: Lanes> Hessian<L> {
    #[inline(always)]
    pub fn at(&Cone { count, mu, .. }: &Cone<L>, weight: L, residual: &[L; 6]) -> Self {
        let (normal, mut square, zero) = (residual[0], L::splat(0.0), L::splat(0.0));
        for &own in &residual[1..count] {
            square = square + own * own;
        }
        let tangent = square.sqrt();
        let pushes = normal.below(mu * tangent);
        let slips = pushes & (mu * normal + tangent).above(zero);
        let (per_tangent, mut slip) = ((L::splat(1.0) / tangent).masked(slips), [zero; 6]);
        for at in 1..count {
            slip[at] = residual[at] * per_tangent;
        }
        let first = L::select(slips, weight / (mu * mu + 1.0), weight).masked(pushes);
        let others = L::select(slips, first * mu * (mu - normal * per_tangent), first);
        Self { count, mu: mu.masked(slips), slip, weights: [first, others] }
    }

    #[inline(always)]
    pub fn times(&self, vector: &[L; 6]) -> [L; 6] {
        let mut along = L::splat(0.0);
        for (&slip, &own) in self.slip[1..self.count].iter().zip(&vector[1..]) {
            along = along + slip * own;
        }
        let mut product = [L::splat(0.0); 6];
        product[0] = self.weights[0] * (vector[0] - self.mu * along);
        for at in 1..self.count {
            product[at] = self.weights[1] * (vector[at] - self.slip[at] * along)
                - product[0] * self.mu * self.slip[at];
        }
        product
    }

    /// The direction of slip as a line.
    #[inline(always)]
    pub fn slip_line(&self, rows: &[Row<L>]) -> Line<L> {
        let mut line = Line::at_joints([L::splat(0.0); 2], L::splat(0.0));
        for (row, &share) in rows.iter().zip(&self.slip).skip(1) {
            line = line.plus(share, &row.line);
        }
        line
    }

    /// One of the lines whose squares add up to the cost, with its weight.
    #[inline(always)]
    pub fn term(&self, at: usize, own: &Line<L>, slip: &Line<L>) -> (Line<L>, L) {
        let (share, weight) =
            if at == 0 { (self.mu, self.weights[0]) } else { (self.slip[at], self.weights[1]) };
        (own.plus(-share, slip), weight)
    }
}
