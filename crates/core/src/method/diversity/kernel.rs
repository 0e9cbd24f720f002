//! A population's diversity: the determinant of the similarities between its embeddings.

use crate::settings::config::Choice;
use crate::settings::{Setting, choice, config};
use evotab_math::cholesky::Triangle;
use evotab_math::matrix::squared_distance;
use evotab_math::stats::{larger, smaller, standardised};
use serde::{Deserialize, Serialize};

choice! {
    #[derive(Serialize, Deserialize)]
    pub(super) enum KernelShape {
        Rbf = "rbf",
        Exponential = "exponential",
        Matern32 = "matern-3-2",
        Matern52 = "matern-5-2",
        Rational = "rational-quadratic",
        Linear = "linear",
    }
}

choice! {
    pub(super) enum Scale {
        Raw = "raw",
        Standardised = "standardised",
    }
}

config! {
    pub(super) struct KernelConfig {
        scale: Scale = Setting::choice("Embedding scale")
            .help("Standardising across the members rewards even spacing, not distance."),
        kernel: KernelShape = Setting::choice("Kernel").help("How similarity falls with distance."),
        kernel_length: Option<f64> = Setting::real("Kernel length", 0.001, 1000.0)
            .default("1")
            .only_when("kernel", KernelShape::IDS.split_at(5).0)
            .help("The distance, for each coordinate, at which two policies count as different."),
    }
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
        for (embedding, new) in embeddings.iter_mut().zip(across(&values)) {
            embedding[axis] = new as f32;
        }
    }
}

fn min_max(values: &[f64]) -> Vec<f64> {
    let low = values.iter().copied().fold(f64::INFINITY, smaller);
    let range = values.iter().copied().fold(low, larger) - low;
    values.iter().map(|value| if range > 0.0 { (value - low) / range } else { 0.0 }).collect()
}

impl Kernel {
    pub(super) fn new(config: &KernelConfig) -> Self {
        let standardise = config.scale == Scale::Standardised;
        Self { shape: config.kernel, length: config.kernel_length.unwrap_or(1.0), standardise }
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
        Kernel::new(&KernelConfig::read(&crate::settings::Values::of(KernelConfig::SETTINGS, spec)))
    }

    #[test]
    fn determinants_match_numpys() {
        let reference = reference();
        assert_eq!(reference.determinants.len(), 2 * KernelShape::IDS.len());
        for (spec, expected) in &reference.determinants {
            let found = kernel(spec).determinant(&slices(&reference.members));
            assert!((found / expected - 1.0).abs() < 1e-5, "{spec}: {found}, not {expected}");
        }
    }

    #[test]
    fn identical_members_have_no_diversity_under_any_kernel() {
        for name in KernelShape::IDS {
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
