//! The general engine and its reader, used as the compiler uses them.

mod against_mujoco;
mod files;
mod recording;
mod speed;
