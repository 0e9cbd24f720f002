//! What can be taken away from a run.

mod c;
mod csv;
mod npy;
mod onnx;
mod policy;
mod python;
mod spaces;

pub use csv::history_csv;
pub use policy::TrainedPolicy;
pub use spaces::Spaces;
