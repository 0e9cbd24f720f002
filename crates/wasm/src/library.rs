//! What the npm package's module needs beyond the page's `Trainer`.

use super::{Answer, to_js};
use evotab_core::export::TrainedPolicy;
use evotab_core::spec::Spec;
use wasm_bindgen::prelude::*;

/// Checks a run's spec or link, and gives the spec to train. A `source` becomes its task.
#[wasm_bindgen(js_name = openRun)]
pub fn open_run(spec: String, source: Option<String>) -> Answer<String> {
    match source {
        Some(source) => Ok(Spec::with_source(&source, &spec)?.typed()),
        None => evotab_session::run::open(&spec).map(|_| spec),
    }
}

#[wasm_bindgen]
pub struct Policy(pub(super) TrainedPolicy);

#[wasm_bindgen]
impl Policy {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Answer<Policy> {
        TrainedPolicy::from_json(json).map(Self)
    }

    #[wasm_bindgen(getter)]
    pub fn discrete(&self) -> bool {
        self.0.is_discrete()
    }

    pub fn act(&self, observation: &[f32]) -> Answer<Vec<f32>> {
        self.0.act(observation)
    }

    /// In the format with this file extension.
    pub fn file(&self, extension: &str) -> Answer<Vec<u8>> {
        self.0.to_format(extension)
    }
}

/// The policy under a link's `weights`, in the format with this file extension.
#[wasm_bindgen(js_name = carriedPolicy)]
pub fn carried_policy(link: &str, extension: &str) -> Answer<Vec<u8>> {
    TrainedPolicy::in_link(link)?.to_format(extension)
}

#[wasm_bindgen]
pub struct Optimizer(evotab_core::run::Optimizer);

#[wasm_bindgen]
impl Optimizer {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, start: &[f32]) -> Answer<Optimizer> {
        evotab_core::run::Optimizer::new(settings, start).map(Self)
    }

    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub fn ask(&mut self) -> Answer {
        to_js(&self.0.ask())
    }

    pub fn tell(&mut self, scores: &[f64]) -> Answer<()> {
        self.0.tell(scores)
    }

    pub fn current(&self) -> Vec<f32> {
        self.0.current().to_vec()
    }

    pub fn best(&self) -> Vec<f32> {
        self.0.best().to_vec()
    }

    #[wasm_bindgen(js_name = bestScore)]
    pub fn best_score(&self) -> Option<f64> {
        self.0.best_score()
    }

    pub fn converged(&self) -> bool {
        self.0.converged()
    }
}
