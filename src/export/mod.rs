//! What can be taken away from a run.

#[cfg(target_arch = "wasm32")]
mod archive;
mod csv;
mod npy;
mod onnx;
mod png;
mod policy;
mod python;

#[cfg(target_arch = "wasm32")]
pub(crate) use archive::zipped;
pub(crate) use csv::history_csv;
pub(crate) use png::with_resolution;
pub use policy::TrainedPolicy;
