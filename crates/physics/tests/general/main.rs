//! The general engine and its reader, used as the compiler uses them.

mod against_mujoco;
mod files;
mod lanes;
mod meshes;
mod reading;
mod recording;
mod robots;
mod speed;
