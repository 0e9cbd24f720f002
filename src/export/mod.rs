//! What can be taken away from a run.

mod c;
mod csv;
mod npy;
mod onnx;
mod png;
mod policy;
mod python;

pub(crate) use csv::history_csv;
pub(crate) use png::with_resolution;
pub use policy::TrainedPolicy;
