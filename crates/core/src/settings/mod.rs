//! Settings. Each environment and method declares one struct with [`config!`], and its controls,
//! help, link keys, validation and reference all come from that.

pub mod config;
mod idle;
pub mod pairs;
mod parse;
pub mod pasted;
mod setting;
pub mod source;
mod value;

pub use crate::{choice, config, defaults, setting};
pub use idle::refuse_idle_keys;
pub use parse::read_values;
pub(crate) use parse::{not_a_setting, preset_of};
pub use setting::{Circumstances, Kind, Role, Setting};
pub use value::{Value, Values};
