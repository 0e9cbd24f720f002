//! What the npm package's module needs beyond the page's `Trainer`.

use super::{Answer, to_js, told};
use evotab_core::export::TrainedPolicy;
use wasm_bindgen::prelude::*;

/// Refuses a key that only the page heeds, unless it is in a link that the page made.
#[wasm_bindgen(js_name = refuseIdleKeys)]
pub fn refuse_idle_keys(spec: &str) -> Answer<()> {
    evotab_core::settings::refuse_idle_keys(spec).map_err(told)
}

#[wasm_bindgen]
pub struct Policy(pub(super) TrainedPolicy);

#[wasm_bindgen]
impl Policy {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Answer<Policy> {
        TrainedPolicy::from_json(json).map(Self).map_err(told)
    }

    #[wasm_bindgen(getter)]
    pub fn discrete(&self) -> bool {
        self.0.is_discrete()
    }

    pub fn act(&self, observation: &[f32]) -> Answer<Vec<f32>> {
        self.0.act(observation).map_err(told)
    }

    /// In the format with this file extension.
    pub fn file(&self, extension: &str) -> Answer<Vec<u8>> {
        self.0.to_format(extension).map_err(told)
    }
}

/// The policy under a link's `weights`, in the format with this file extension.
#[wasm_bindgen(js_name = carriedPolicy)]
pub fn carried_policy(link: &str, extension: &str) -> Answer<Vec<u8>> {
    Policy(TrainedPolicy::in_link(link).map_err(told)?).file(extension)
}

#[wasm_bindgen]
pub struct Optimizer(evotab_core::run::Optimizer);

#[wasm_bindgen]
impl Optimizer {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, start: &[f32]) -> Answer<Optimizer> {
        evotab_core::run::Optimizer::new(settings, start).map(Self).map_err(told)
    }

    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub fn ask(&mut self) -> Answer {
        to_js(&self.0.ask())
    }

    pub fn tell(&mut self, scores: &[f64]) -> Answer<()> {
        self.0.tell(scores).map_err(told)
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
