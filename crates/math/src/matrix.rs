//! Rows of `f32` in one allocation: candidates, noise or embeddings.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    columns: usize,
    values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, values: vec![0.0; rows * columns] }
    }

    /// No rows yet, but room for this many.
    pub fn with_capacity(rows: usize, columns: usize) -> Self {
        Self { columns, values: Vec::with_capacity(rows * columns) }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = f32>) {
        self.values.extend(row);
        debug_assert!(self.values.len().is_multiple_of(self.columns));
    }

    /// Adds the rows of `other`, taking its width if this has no rows yet.
    pub fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else {
            self.values.extend(other.values);
        }
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self { columns: self.columns, values: self.values.iter().copied().map(change).collect() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.values.len().checked_div(self.columns).unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.columns..][..self.columns]
    }

    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.columns..][..self.columns]
    }

    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns.max(1))
    }

    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    #[inline]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// The sum of the rows from `first` on, each times its weight, added in row order.
    pub fn weighted_sum(&self, first: usize, weights: impl IntoIterator<Item = f64>) -> Vec<f32> {
        let mut sum = vec![0.0; self.columns];
        for (row, weight) in self.rows().skip(first).zip(weights) {
            let weight = weight as f32;
            sum.iter_mut().zip(row).for_each(|(total, value)| *total += weight * value);
        }
        sum
    }
}

pub fn squared_distance(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) - f64::from(b)).map(|gap| gap * gap).sum()
}

pub fn norm<T: Copy + Into<f64>>(vector: &[T]) -> f64 {
    vector.iter().map(|&x| x.into() * x.into()).sum::<f64>().sqrt()
}
