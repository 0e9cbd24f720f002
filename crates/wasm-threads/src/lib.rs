//! All of `evotab-wasm`, linked with a shared memory and a pool of threads.

#![cfg(target_arch = "wasm32")]

pub use evotab_wasm::*;
pub use wasm_bindgen_rayon::init_thread_pool;
