//! Training: from a spec, through environments, rollouts and methods, to a run and its policy.
//! The `evotab` crate re-exports the part of this that is public API.

pub mod env;
pub mod experiment;
pub mod export;
pub mod fingerprint;
pub mod method;
pub mod policy;
pub mod registry;
pub mod render;
pub mod rollout;
pub mod run;
pub mod settings;
pub mod space;
pub mod spec;
pub mod stage;
