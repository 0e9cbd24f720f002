//! The Cholesky factor of a symmetric, positive definite matrix.

use serde::{Deserialize, Serialize};

/// The lower triangle of a square matrix, column after column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Triangle {
    size: usize,
    values: Vec<f64>,
}

impl Triangle {
    /// `entry` is given the row and then the column.
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let places = (0..size).flat_map(|column| (column..size).map(move |row| (row, column)));
        Self { size, values: places.map(|(row, column)| entry(row, column)).collect() }
    }

    pub fn identity(size: usize) -> Self {
        Self::from_fn(size, |row, column| f64::from(u8::from(row == column)))
    }

    fn start(&self, column: usize) -> usize {
        column * (2 * self.size + 1 - column) / 2
    }

    /// A column from the diagonal down.
    fn column(&self, column: usize) -> &[f64] {
        &self.values[self.start(column)..][..self.size - column]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        (0..self.size).map(|column| self.column(column)[0])
    }

    pub fn scale(&mut self, factor: f64) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    /// Adds `weight` times the outer product of `vector` with itself.
    pub fn add_outer(&mut self, weight: f64, vector: &[f64]) {
        for column in 0..self.size {
            let start = self.start(column);
            add_scaled(&mut self.values[start..], weight * vector[column], &vector[column..]);
        }
    }

    /// The product of the triangular matrix with a vector.
    pub fn times(&self, vector: &[f32]) -> Vec<f64> {
        let mut product = vec![0.0; self.size];
        for (column, &value) in vector.iter().enumerate() {
            add_scaled(&mut product[column..], value.into(), self.column(column));
        }
        product
    }

    pub fn transposed_times(&self, vector: &[f32]) -> Vec<f64> {
        let terms = |column: usize| self.column(column).iter().zip(&vector[column..]);
        (0..self.size).map(|column| terms(column).map(|(a, &b)| a * f64::from(b)).sum()).collect()
    }

    /// The factor of the symmetric matrix that this is half of; none if a pivot is not positive.
    pub fn cholesky(&self) -> Option<Self> {
        let mut factor = self.clone();
        for column in 0..self.size {
            let (done, rest) = factor.values.split_at_mut(self.start(column));
            let current = &mut rest[..self.size - column];
            for earlier in 0..column {
                let below = &done[self.start(earlier) + column - earlier..];
                add_scaled(current, -below[0], below);
            }
            let pivot = Some(current[0]).filter(|pivot| *pivot > 0.0 && pivot.is_finite())?.sqrt();
            current.iter_mut().for_each(|value| *value /= pivot);
        }
        Some(factor)
    }

    /// Solves `A x = vector`, where this is the factor of `A`.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for column in 0..self.size {
            vector[column] /= self.column(column)[0];
            let (solved, rest) = vector.split_at_mut(column + 1);
            add_scaled(rest, -solved[column], &self.column(column)[1..]);
        }
        for column in (0..self.size).rev() {
            let known = dot(&self.column(column)[1..], &vector[column + 1..]);
            vector[column] = (vector[column] - known) / self.column(column)[0];
        }
        vector
    }

    pub fn add(&mut self, other: &Self) {
        add_scaled(&mut self.values, 1.0, &other.values);
    }

    pub fn add_to_diagonal(&mut self, amount: f64) {
        for column in 0..self.size {
            let start = self.start(column);
            self.values[start] += amount;
        }
    }

    /// The determinant of the symmetric matrix, or zero unless that is positive definite.
    pub fn determinant(&self) -> f64 {
        self.cholesky().map_or(0.0, |factor| factor.diagonal().map(|d| d * d).product())
    }
}

#[inline]
pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Adds `weight` times `source` to `target`, as far as the shorter of them goes.
#[inline]
pub fn add_scaled(target: &mut [f64], weight: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += weight * source);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_a_known_matrix() {
        let matrix = [[4.0, 2.0, -2.0], [2.0, 10.0, 5.0], [-2.0, 5.0, 21.0]];
        let triangle = Triangle::from_fn(3, |row, column| matrix[row][column]);
        let factor = triangle.cholesky().unwrap();
        assert_eq!(factor.values, [2.0, 1.0, -1.0, 3.0, 2.0, 4.0]);
        assert_eq!(factor.times(&[1.0, 1.0, 1.0]), [2.0, 4.0, 5.0]);
        assert_eq!(factor.solve(vec![2.0, 37.0, 71.0]), [1.0, 2.0, 3.0]);
        assert_eq!(triangle.determinant(), 576.0);
    }

    #[test]
    fn a_singular_or_broken_matrix_has_determinant_zero() {
        assert_eq!(Triangle::from_fn(3, |_, _| 1.0).determinant(), 0.0);
        assert_eq!(Triangle::from_fn(2, |_, _| f64::NAN).determinant(), 0.0);
    }
}
