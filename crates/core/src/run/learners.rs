//! Chooses what does a run's iterations.

use super::epochs::Epochs;
use super::learner::Learner;
use super::sampler::Sampler;
use super::search::Search;
use crate::experiment::Experiment;
use crate::method::Learning;
use crate::method::coevolution::{Coevolution, Side};
use std::ops::Range;

pub(super) fn learner_for(spec: &Experiment, now: fn() -> f64) -> Box<dyn Learner> {
    if let Some((layout, config)) = spec.layout().zip(spec.agents_config()) {
        return Box::new(Epochs::new(spec, layout, config.learners.clone(), now));
    }
    if let Learning::OnPolicy(build) = spec.method.learning {
        return Box::new(Sampler::new(spec, build));
    }
    let build = spec.method.search().expect("every other method is a search");
    let search = |weights: Range<usize>| {
        build(&spec.values, &|member| spec.first_weights(member)[weights.clone()].to_vec())
    };
    let method = match &spec.task.populations()[..] {
        [(_, weights)] => search(weights.clone()),
        several => {
            let side = |(agents, weights): (_, Range<usize>)| Side {
                method: search(weights.clone()),
                agents,
                weights,
            };
            Box::new(Coevolution::new(several.iter().cloned().map(side).collect()))
        }
    };
    Box::new(Search::new(spec, method))
}
