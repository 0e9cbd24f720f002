//! A policy as plain matrices that any language can run. docs/files.md has the JSON format.

use crate::error::{Error, Result};
use crate::math::elementary::tanh;
use crate::policy::{Actions, Head, Policy, Scaling};
use crate::run::best::BestPolicy;
use crate::run::{Run, Spec};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "evotab-policy";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct PolicyHeader {
    format: String,
    version: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ExportedActivation {
    Tanh,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ExportedLayer {
    /// A row for each output.
    pub weights: Vec<Vec<f32>>,
    pub bias: Vec<f32>,
    pub activation: ExportedActivation,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Action {
    Argmax,
    Tanh { bound: f32 },
    Clip { bound: f32 },
    Identity,
    Softmax { size: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PolicyFile {
    format: String,
    version: u32,
    pub link: String,
    pub env: String,
    iteration: u32,
    member: usize,
    pub observation: Vec<String>,
    pub filter: Scaling,
    pub layers: Vec<ExportedLayer>,
    pub action: Action,
}

/// A trained policy with its observation filter, ready to act or to export.
#[derive(Clone, Debug, PartialEq)]
pub struct TrainedPolicy(pub(super) PolicyFile);

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("This is not an evotab policy: {cause}."))
}

impl PolicyFile {
    fn is_consistent(&self) -> bool {
        let finite = |values: &[f32], size| {
            values.len() == size && values.iter().all(|value| value.is_finite())
        };
        let mut size = self.observation.len();
        let filter_fits = finite(&self.filter.mean, size) && finite(&self.filter.scale, size);
        let layers_fit = self.layers.iter().all(|ExportedLayer { weights, bias, .. }| {
            let inputs = std::mem::replace(&mut size, weights.len());
            inputs > 0
                && size > 0
                && finite(bias, size)
                && weights.iter().all(|row| finite(row, inputs))
        });
        let bound_fits = match self.action {
            Action::Tanh { bound } | Action::Clip { bound } => bound.is_finite(),
            Action::Softmax { size: each } => each > 0 && size.is_multiple_of(each),
            Action::Argmax | Action::Identity => true,
        };
        filter_fits && layers_fit && bound_fits && !self.layers.is_empty()
    }
}

impl TrainedPolicy {
    /// `member` is counted from 0 here, and from 1 wherever people read it.
    pub(crate) fn new(
        spec: &Spec,
        link: String,
        policy: &Policy,
        iteration: u32,
        member: usize,
    ) -> Self {
        let (architecture, weights) = (spec.task.architecture(), &policy.weights);
        let places = architecture.places();
        let value = |place: &Option<usize>| place.map_or(0.0, |index| weights[index]);
        let layers = places.iter().enumerate().map(|(depth, rows)| ExportedLayer {
            weights: rows.iter().map(|row| row.weights.iter().map(value).collect()).collect(),
            bias: rows.iter().map(|row| value(&row.bias)).collect(),
            activation: if depth + 1 < places.len() {
                ExportedActivation::Tanh
            } else {
                ExportedActivation::None
            },
        });
        let agents = spec.task.game().map_or(&[][..], |game| &game.rules.observations);
        let sights = (1..).zip(agents).flat_map(|(agent, names)| {
            names.iter().map(move |name| format!("agent {agent}: {name}"))
        });
        let varied = spec.varied_names().into_iter().flatten();
        let names = spec.info.observation.iter().map(|(name, _)| (*name).to_owned()).chain(sights);
        let names = names.chain(varied.map(|name| format!("{}, share off", name.to_lowercase())));
        let names = names.chain((1..).map(|index| format!("x{index}")));
        Self(PolicyFile {
            format: FORMAT.to_owned(),
            version: VERSION,
            link,
            env: spec.info.id.to_owned(),
            iteration,
            member: member + 1,
            observation: names.take(spec.task.observations()).collect(),
            filter: Scaling::clone(&policy.scaling),
            layers: layers.collect(),
            action: match architecture.head.actions {
                Actions::Discrete => Action::Argmax,
                Actions::Bounded(bound) if architecture.head.clip => Action::Clip { bound },
                Actions::Bounded(bound) => Action::Tanh { bound },
                Actions::Unbounded => Action::Identity,
                Actions::Shares(size) => Action::Softmax { size },
            },
        })
    }

    /// Reads a `policy.json`.
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let header: PolicyHeader = serde_json::from_str(text).map_err(broken)?;
        if header.format != FORMAT {
            return Err(broken(format_args!("its format is not {FORMAT}")));
        }
        if header.version > VERSION {
            return Err(Error::newer("policy", header.version, VERSION));
        }
        let contents: PolicyFile = serde_json::from_str(text).map_err(broken)?;
        if !contents.is_consistent() {
            return Err(broken(
                "its filter and layers do not fit together, or hold a number too large",
            ));
        }
        Ok(Self(contents))
    }

    /// The text of a `policy.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("a policy holds only text and numbers") + "\n"
    }

    /// The action for a raw observation, to the same bits as in training. A discrete action is
    /// its index alone. It fails if the observation has the wrong length.
    pub fn act(&self, observation: &[f32]) -> Result<Vec<f32>> {
        let (given, wanted) = (observation.len(), self.0.observation.len());
        if given != wanted {
            return Err(Error::new(format!(
                "The observation has {given} numbers, and this policy takes {wanted}."
            )));
        }
        let mut values = self.activations(observation).pop().unwrap_or_default();
        let actions = match self.0.action {
            Action::Argmax => Actions::Discrete,
            Action::Tanh { bound } | Action::Clip { bound } => Actions::Bounded(bound),
            Action::Identity => Actions::Unbounded,
            Action::Softmax { size } => Actions::Shares(size),
        };
        Head { actions, clip: matches!(self.0.action, Action::Clip { .. }) }.act(&mut values);
        if self.is_discrete() {
            values.truncate(1);
        }
        Ok(values)
    }

    /// The inputs behind the filter, and then each layer's outputs.
    pub(crate) fn activations(&self, observation: &[f32]) -> Vec<Vec<f32>> {
        let mut all = vec![observation.to_vec()];
        self.0.filter.apply(&mut all[0]);
        for (depth, ExportedLayer { weights, bias, activation }) in self.0.layers.iter().enumerate()
        {
            let sum = |(row, &bias): (&Vec<f32>, &f32)| {
                row.iter().zip(&all[depth]).fold(bias, |sum, (w, x)| sum + w * x)
            };
            let sums = weights.iter().zip(bias).map(sum);
            let squash =
                |sum| if *activation == ExportedActivation::Tanh { tanh(sum) } else { sum };
            all.push(sums.map(squash).collect());
        }
        all
    }

    pub(crate) fn input_names(&self) -> &[String] {
        &self.0.observation
    }

    /// Each layer's matrix, with a row for each output.
    pub(crate) fn matrices(&self) -> impl Iterator<Item = &[Vec<f32>]> {
        self.0.layers.iter().map(|layer| &layer.weights[..])
    }

    pub(crate) fn is_discrete(&self) -> bool {
        self.0.action == Action::Argmax
    }

    /// In the format with this file extension.
    pub(crate) fn to_format(&self, extension: &str) -> Option<Vec<u8>> {
        match extension {
            "json" => Some(self.to_json().into_bytes()),
            "npy" => Some(self.to_npy()),
            "onnx" => Some(self.to_onnx()),
            "py" => Some(self.to_python().into_bytes()),
            _ => None,
        }
    }

    /// The settings in its link, and its weights as that task plays them.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn on_its_task(&self) -> Result<(Spec, Policy)> {
        let spec: Spec = self.0.link.parse()?;
        let architecture = spec.task.architecture();
        let mut weights = vec![0.0; architecture.parameters()];
        for (rows, given) in architecture.places().iter().zip(&self.0.layers) {
            for (row, (values, bias)) in rows.iter().zip(given.weights.iter().zip(&given.bias)) {
                for (place, &value) in row.weights.iter().zip(values).chain([(&row.bias, bias)]) {
                    place.iter().for_each(|&index| weights[index] = value);
                }
            }
        }
        let policy = Policy { weights, scaling: self.0.filter.clone().into() };
        // Writing it out again shows any row, tied weight or bias that flattening passed over.
        let again = Self::new(&spec, String::new(), &policy, 0, 0).0;
        let same = again.layers == self.0.layers
            && again.action == self.0.action
            && again.env == self.0.env;
        if same {
            Ok((spec, policy))
        } else {
            Err(broken("its env, layers or action do not fit the settings in its link"))
        }
    }
}

impl Run {
    /// The best policy of a finished run.
    pub fn best_policy(&self) -> Option<TrainedPolicy> {
        self.evaluation().map(|evaluation| self.exported(&evaluation.best))
    }

    pub(crate) fn exported(&self, kept: &BestPolicy) -> TrainedPolicy {
        TrainedPolicy::new(&self.spec, self.link(), &kept.policy, kept.iteration, kept.member)
    }
}
