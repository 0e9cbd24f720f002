//! The shape of a policy, and where each weight sits in the flat vector that methods search.
//!
//! Layer follows layer. Each has its matrix, row by row with a row for each output, and then
//! its biases. A Toeplitz matrix (Choromanski et al., "Structured evolution with compact
//! architectures for scalable policy optimization", 2018) stores one number for each
//! diagonal, from the top right corner to the bottom left.
//!
//! A game's policy is joint: from all agents' observations, in order, to all their actions.

use super::{Actions, Distribution, Head};
use crate::math::random::{Draw, Key};
use crate::settings::{Kind, Setting, Values};
use std::ops::Range;

pub(crate) const WIDTHS: Kind = Kind::List { min: 1, max: 256, group: 1, fewest: 1, most: 4 };

pub(crate) const HIDDEN: Setting = Setting::new("hidden", "Hidden layers", WIDTHS)
    .default("16")
    .help("The width of each hidden layer, such as 16x16.");

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::choice("policy", "Policy", &["linear", "mlp", "toeplitz"]).help(
        "One matrix, a tanh network, or a network whose matrices repeat along their diagonals.",
    ),
    HIDDEN.only_when("policy", &["mlp", "toeplitz"]),
    Setting::choice("bias", "Biases", &["all", "hidden", "none"])
        .help("Which layers add a learned constant."),
    Setting::choice("squash", "Action limit", &["tanh", "clip"])
        .help("How an output is kept within the range of a continuous action."),
    Setting::choice("init", "First weights", &["zero", "lecun", "small", "glorot", "orthogonal"]).help(
        "All zero; normal with variance 1/inputs (lecun) or 1/(inputs × outputs) (small); uniform \
         with variance 2/(inputs + outputs) (glorot); or orthogonal, with a last layer near zero.",
    ),
    Setting::choice("filter", "Observation filter", &["on", "off"])
        .help("Shifts and scales each observation by its running mean and spread."),
];

/// For a search in a game, whose observations need no filter.
pub(crate) const GAME_SETTINGS: &[Setting] = &[
    SETTINGS[0],
    SETTINGS[1],
    SETTINGS[2],
    SETTINGS[3],
    SETTINGS[4],
    Setting::choice("team", "Teammates", &["shared", "joint", "separate"]).help(
        "One policy for the whole team; one population with a network for each; or a population \
         for each. Rivals always have populations of their own, which co-evolve.",
    ),
];

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    toeplitz: bool,
    has_bias: bool,
    start: usize,
}

impl Layer {
    fn matrix_size(&self) -> usize {
        if self.toeplitz { self.inputs + self.outputs - 1 } else { self.inputs * self.outputs }
    }

    fn end(&self) -> usize {
        self.start + self.matrix_size() + if self.has_bias { self.outputs } else { 0 }
    }

    /// The places of its matrix and of its biases.
    pub(crate) fn tensors(&self) -> [Range<usize>; 2] {
        let middle = self.start + self.matrix_size();
        [self.start..middle, middle..self.end()]
    }

    pub(crate) fn weight_index(&self, output: usize, input: usize) -> usize {
        let (row, column) = (output, input);
        self.start
            + if self.toeplitz {
                row + self.inputs - 1 - column
            } else {
                row * self.inputs + column
            }
    }

    pub(crate) fn bias_index(&self, output: usize) -> Option<usize> {
        self.has_bias.then(|| self.start + self.matrix_size() + output)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    /// None in a joint policy.
    pub layers: Vec<Layer>,
    pub head: Head,
    /// What gives the logarithm of each action's spread, if the policy explores with Gaussian
    /// noise. Its weights come last, and it has no inputs if the spread is constant.
    pub log_std: Option<Box<Architecture>>,
    /// In a joint policy, each agent's network. Teammates may have the very same weights.
    agents: Vec<Architecture>,
}

/// Where one output's weights and its bias are in the flat vector; none for a constant zero.
pub(crate) struct Places {
    pub weights: Vec<Option<usize>>,
    pub bias: Option<usize>,
}

/// The widths of the hidden layers of a spread that depends on the state.
const LOG_STD_WIDTHS: [usize; 2] = [32, 32];

/// Layers from each of these widths to the next.
fn stacked(widths: &[usize], mut start: usize, toeplitz: bool, biases: usize) -> Vec<Layer> {
    let layer = |(depth, pair): (usize, &[usize])| {
        let layer =
            Layer { inputs: pair[0], outputs: pair[1], toeplitz, has_bias: depth < biases, start };
        start = layer.end();
        layer
    };
    widths.windows(2).enumerate().map(layer).collect()
}

impl Architecture {
    pub(crate) fn new(values: &Values, inputs: usize, outputs: usize, actions: Actions) -> Self {
        let hidden: Vec<usize> =
            values.list("hidden").iter().map(|&width| width as usize).collect();
        let through = |hidden: &[usize]| [&[inputs], hidden, &[outputs]].concat();
        let biases = if values.is("bias", "none") {
            0
        } else {
            hidden.len() + usize::from(!values.is("bias", "hidden"))
        };
        let layers = stacked(&through(&hidden), 0, values.is("policy", "toeplitz"), biases);
        let head = Head { actions, clip: values.is("squash", "clip") };
        let log_std = values.get("std-from").filter(|_| actions != Actions::Discrete).map(|_| {
            let from_state = values.is("std-from", "state");
            let widths = if from_state { through(&LOG_STD_WIDTHS) } else { vec![0, outputs] };
            let layers = stacked(&widths, layers[hidden.len()].end(), false, usize::MAX);
            Box::new(Self { layers, head, log_std: None, agents: Vec::new() })
        });
        Self { layers, head, log_std, agents: Vec::new() }
    }

    /// Full matrices with biases, from each of these widths to the next.
    pub(crate) fn plain(widths: &[usize]) -> Self {
        let head = Head { actions: Actions::Unbounded, clip: false };
        Self {
            layers: stacked(widths, 0, false, usize::MAX),
            head,
            log_std: None,
            agents: Vec::new(),
        }
    }

    /// `agents` gives each one's network, and whether it has the weights of the one before it.
    pub(crate) fn joint(agents: impl Iterator<Item = (Self, bool)>) -> Self {
        let mut places = 0..0;
        let placed = agents.map(|(mut own, shares)| {
            if !shares {
                places = places.end..places.end + own.parameters();
            }
            own.layers.iter_mut().for_each(|layer| layer.start += places.start);
            own
        });
        let agents: Vec<Self> = placed.collect();
        Self { layers: Vec::new(), head: agents[0].head, log_std: None, agents }
    }

    /// Each agent's network: this one, unless it is joint.
    pub(crate) fn agents(&self) -> &[Self] {
        if self.agents.is_empty() { std::slice::from_ref(self) } else { &self.agents }
    }

    fn all_layers(&self) -> impl Iterator<Item = &Layer> {
        self.networks().flat_map(Self::agents).flat_map(|network| &network.layers)
    }

    /// The part of the flat vector that is its own.
    pub(crate) fn span(&self) -> Range<usize> {
        self.agents()[0].layers[0].start..self.parameters()
    }

    /// Layer by layer, as one network in which the agents' matrices lie along the diagonal.
    pub(crate) fn places(&self) -> Vec<Vec<Places>> {
        let at_depth = |depth: usize| {
            let layers = || self.agents().iter().map(|agent| &agent.layers[depth]);
            let (inputs, mut first) = (layers().map(|layer| layer.inputs).sum(), 0);
            let mut rows = Vec::new();
            for layer in layers() {
                rows.extend((0..layer.outputs).map(|output| {
                    let mut weights = vec![None; inputs];
                    for input in 0..layer.inputs {
                        weights[first + input] = Some(layer.weight_index(output, input));
                    }
                    Places { weights, bias: layer.bias_index(output) }
                }));
                first += layer.inputs;
            }
            rows
        };
        (0..self.agents()[0].layers.len()).map(at_depth).collect()
    }

    /// This network, and then that of its spread.
    pub(crate) fn networks(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(self.log_std.as_deref())
    }

    pub(crate) fn distribution(&self) -> Distribution {
        match self.head.actions {
            Actions::Discrete => Distribution::Categorical,
            _ => Distribution::Gaussian(self.outputs()),
        }
    }

    pub(crate) fn parameters(&self) -> usize {
        self.all_layers().last().map_or(0, Layer::end)
    }

    /// Multiplications in one pass, which for Toeplitz layers exceed the parameters.
    pub(crate) fn connections(&self) -> usize {
        let layers = self.agents().iter().flat_map(|agent| &agent.layers);
        layers.map(|layer| (layer.inputs + 1) * layer.outputs).sum()
    }

    pub(crate) fn inputs(&self) -> usize {
        self.agents().iter().map(|agent| agent.layers[0].inputs).sum()
    }

    pub(crate) fn outputs(&self) -> usize {
        self.agents().iter().filter_map(|agent| agent.layers.last()).map(|last| last.outputs).sum()
    }

    pub(crate) fn initial_weights(&self, values: &Values, key: Key) -> Vec<f32> {
        /// Keeps the first actions near zero, or the choices near even.
        const POLICY_GAIN: f64 = 0.01;
        let mut weights = match values.is("init", "orthogonal") {
            true => super::orthogonal::weights(self, POLICY_GAIN, key),
            false => self.drawn_weights(&|init| values.is("init", init), key),
        };
        if self.log_std.is_some() {
            let last_biases = self.parameters() - self.outputs();
            weights[last_biases..].fill(libm::log(values.real("std")) as f32);
        }
        weights
    }

    /// `is` says whether a choice of `init` is the one wanted.
    pub(crate) fn drawn_weights(&self, is: &dyn Fn(&str) -> bool, key: Key) -> Vec<f32> {
        let mut weights = vec![0.0; self.parameters()];
        let normals = key.normal_rows(1, self.parameters());
        let mut uniforms = key.stream(1);
        for layer in self.all_layers() {
            let (inputs, outputs) = (layer.inputs as f32, layer.outputs as f32);
            for (index, weight) in (layer.start..layer.end()).zip(&mut weights[layer.start..]) {
                let (normal, in_matrix) =
                    (normals.values()[index], index < layer.start + layer.matrix_size());
                if is("small") {
                    *weight =
                        normal * (1.0 / if in_matrix { inputs * outputs } else { outputs }).sqrt();
                } else if is("lecun") && in_matrix {
                    *weight = normal * (1.0 / inputs).sqrt();
                } else if is("glorot") && in_matrix {
                    *weight =
                        (2.0 * uniforms.uniform() as f32 - 1.0) * (6.0 / (inputs + outputs)).sqrt();
                }
            }
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn architecture(spec: &str) -> Architecture {
        Architecture::new(&Values::of(SETTINGS, spec), 6, 2, Actions::Bounded(1.0))
    }

    #[test]
    fn counts_parameters() {
        assert_eq!(architecture("policy=mlp&hidden=16x16&bias=hidden").parameters(), 416);
        assert_eq!(architecture("policy=mlp&hidden=16x16").parameters(), 418);
        assert_eq!(
            architecture("policy=toeplitz&hidden=16x16&bias=none").parameters(),
            21 + 31 + 17
        );
    }

    #[test]
    fn a_toeplitz_matrix_repeats_along_its_diagonals() {
        let layer = &architecture("policy=toeplitz&hidden=4").layers[0];
        assert_eq!(layer.weight_index(0, 2), layer.weight_index(3, 5));
        assert_eq!((layer.weight_index(0, 5), layer.weight_index(3, 0)), (0, 8));
        assert_eq!(layer.bias_index(0), Some(9));
    }
}
