//! What an environment's Gymnasium spaces say beyond the policy's own numbers.

use evotab_tape::program::Declared;
use serde::{Deserialize, Serialize};

/// One of NumPy's types, under NumPy's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Dtype {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Float16,
    Float32,
    Float64,
}

impl Dtype {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// With these, an export gives actions that their space contains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spaces {
    /// The shape of each part of one observation, which tells that from a batch.
    shapes: Vec<Vec<usize>>,
    /// The type of an action's numbers.
    pub(super) dtype: Dtype,
    /// Each action's lowest and highest value, if the policy's 32 bits cannot hold them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounds: Option<Vec<[f64; 2]>>,
}

impl Spaces {
    /// For a compiled file.
    pub(super) fn declared(Declared { shapes, dtype, bounds }: &Declared) -> Option<Self> {
        let dtype = serde_json::from_value(dtype.as_str().into()).ok()?;
        let sides = || bounds.iter().flatten();
        let are_needed =
            sides().all(|it| it.abs() < 1e30) && sides().any(|&it| f64::from(it as f32) != it);
        Some(Self { shapes: shapes.clone(), dtype, bounds: are_needed.then(|| bounds.clone()) })
    }

    pub(super) fn fit(&self, parts: usize, outputs: usize) -> bool {
        let is_sound = |&[low, high]: &[f64; 2]| {
            low <= high && (low as f32).is_finite() && (high as f32).is_finite()
        };
        let bounds_fit = |all: &Vec<_>| all.len() == outputs && all.iter().all(is_sound);
        self.shapes.len() == parts && self.bounds.as_ref().is_none_or(bounds_fit)
    }

    /// The lowest values and the highest.
    pub(super) fn exact_bounds(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        Some(self.bounds.as_ref()?.iter().map(|&[low, high]| (low, high)).unzip())
    }
}
