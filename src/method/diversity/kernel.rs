//! A population's diversity: the determinant of the similarities between its embeddings.

use crate::math::cholesky::Triangle;
use crate::math::matrix::squared_distance;
use crate::math::stats::{larger, smaller, standardised};
use crate::settings::{Setting, Values};
use serde::{Deserialize, Serialize};

const NAMES: &[&str] =
    &["rbf", "exponential", "matern-3-2", "matern-5-2", "rational-quadratic", "linear"];
const SHAPES: [KernelShape; 6] = [
    KernelShape::Rbf,
    KernelShape::Exponential,
    KernelShape::Matern32,
    KernelShape::Matern52,
    KernelShape::Rational,
    KernelShape::Linear,
];

pub(super) const KERNEL: Setting =
    Setting::choice("kernel", "Kernel", NAMES).help("How similarity falls with distance.");

pub(super) const LENGTH: Setting = Setting::real("kernel-length", "Kernel length", 0.001, 1000.0)
    .default("1")
    .only_when("kernel", NAMES.split_at(5).0)
    .help("The distance, for each coordinate, at which two policies count as different.");

pub(super) const SCALE: Setting =
    Setting::choice("scale", "Embedding scale", &["raw", "standardised"])
        .help("Standardising across the members rewards even spacing, not distance.");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum KernelShape {
    Rbf,
    Exponential,
    Matern32,
    Matern52,
    Rational,
    Linear,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Kernel {
    shape: KernelShape,
    length: f64,
    standardise: bool,
}

/// Replaces each coordinate's values across the embeddings.
fn rescale(embeddings: &mut [Vec<f32>], across: impl Fn(&[f64]) -> Vec<f64>) {
    for axis in 0..embeddings[0].len() {
        let values: Vec<f64> = embeddings.iter().map(|embedding| embedding[axis].into()).collect();
        embeddings
            .iter_mut()
            .zip(across(&values))
            .for_each(|(embedding, new)| embedding[axis] = new as f32);
    }
}

fn min_max(values: &[f64]) -> Vec<f64> {
    let low = values.iter().copied().fold(f64::INFINITY, smaller);
    let range = values.iter().copied().fold(low, larger) - low;
    values.iter().map(|value| if range > 0.0 { (value - low) / range } else { 0.0 }).collect()
}

impl Kernel {
    pub(super) fn new(values: &Values) -> Self {
        let shape = SHAPES[NAMES.iter().position(|name| values.is("kernel", name)).unwrap_or(0)];
        let length = if shape == KernelShape::Linear { 1.0 } else { values.real("kernel-length") };
        Self { shape, length, standardise: values.is("scale", "standardised") }
    }

    fn similarity(&self, a: &[f32], b: &[f32]) -> f64 {
        let squared = || squared_distance(a, b) / (a.len() as f64 * self.length * self.length);
        let total = |embedding: &[f32]| embedding.iter().map(|&x| f64::from(x)).sum::<f64>();
        match self.shape {
            KernelShape::Rbf => libm::exp(-squared()),
            KernelShape::Exponential => libm::exp(-squared().sqrt()),
            KernelShape::Matern32 => {
                let r = (3.0 * squared()).sqrt();
                (1.0 + r) * libm::exp(-r)
            }
            KernelShape::Matern52 => {
                let r = (5.0 * squared()).sqrt();
                (1.0 + r + r * r / 3.0) * libm::exp(-r)
            }
            KernelShape::Rational => 1.0 / (1.0 + squared() / 2.0),
            KernelShape::Linear => {
                let dot: f64 = a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
                if dot > 0.0 { dot / (total(a) * total(b)) } else { 0.0 }
            }
        }
    }

    /// Zero if any two embeddings are the same.
    pub(super) fn determinant(&self, embeddings: &[&[f32]]) -> f64 {
        let mut embeddings: Vec<Vec<f32>> = embeddings.iter().map(|row| row.to_vec()).collect();
        if self.standardise {
            rescale(&mut embeddings, |values| {
                standardised(values).iter().map(|z| z.clamp(-2.0, 2.0)).collect()
            });
        }
        if self.shape == KernelShape::Linear {
            rescale(&mut embeddings, min_max);
        }
        let entry =
            |row: usize, column: usize| self.similarity(&embeddings[row], &embeddings[column]);
        Triangle::from_fn(embeddings.len(), entry).determinant()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::diversity::tests::{reference, slices};

    fn kernel(spec: &str) -> Kernel {
        Kernel::new(&Values::of(&[KERNEL, LENGTH, SCALE], spec))
    }

    #[test]
    fn determinants_match_numpys() {
        let reference = reference();
        assert_eq!(reference.determinants.len(), 2 * NAMES.len());
        for (spec, expected) in &reference.determinants {
            let found = kernel(spec).determinant(&slices(&reference.members));
            assert!((found / expected - 1.0).abs() < 1e-5, "{spec}: {found}, not {expected}");
        }
    }

    #[test]
    fn identical_members_have_no_diversity_under_any_kernel() {
        for name in NAMES {
            for scale in ["raw", "standardised"] {
                let kernel = kernel(&format!("kernel={name}&scale={scale}"));
                assert_eq!(kernel.determinant(&[[0.5, -1.0].as_slice(); 3]), 0.0);
                assert!(
                    kernel.determinant(&[&[0.5, -1.0], &[0.9, 0.3], &[0.9, 0.3]]).abs() < 1e-15
                );
            }
        }
    }
}
