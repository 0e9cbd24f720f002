//! Evolution strategies and novelty search in which a link is a run: the same [`Spec`] gives
//! the same result, bit for bit, on any machine, on any number of threads and in a browser.
//!
//! ```
//! let spec: evotab::Spec = "env=CartPole-v1&seed=7".parse()?;
//! let summary = evotab::Run::new(spec, 2).finish();
//! assert!(summary.solved);
//!
//! let shared: evotab::Spec = summary.link.parse()?;
//! assert_eq!(evotab::Run::new(shared, 1).finish().fingerprint, summary.fingerprint);
//! # Ok::<(), evotab::Error>(())
//! ```
//!
//! A finished [`Run`] gives a [`Policy`]. To train on your own problem, give a Gymnasium file to
//! [`Spec::with_source`], implement [`Env`], or score vectors for an [`Optimizer`]. The `examples` folder has a program for each.

// Only the page uses the pictures, so it is the wasm build that finds dead code.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod bundle;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code, unused_imports)]
#[doc(hidden)]
pub mod cli;
mod compare;
mod digits;
mod env;
mod error;
mod experiment;
mod export;
mod fingerprint;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod homework;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code, unused_imports)]
#[doc(hidden)]
pub mod host;
mod math;
mod method;
mod physics;
mod plot;
mod policy;
#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code, unused_imports)]
mod python;
mod register;
mod registry;
mod render;
mod rollout;
mod run;
mod settings;
mod space;
mod spec;
mod stage;
mod tape;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod words;

pub use env::own::{ActionSpace, Env, Random, Step};
pub use error::Error;
pub use export::TrainedPolicy as Policy;
pub use run::{Optimizer, Run, Summary};
pub use spec::Spec;
