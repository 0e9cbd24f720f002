//! The library and the command line, as their users meet them. One binary is linked only once.

mod api;
mod cli;
mod common;
mod compare;
mod compatibility;
mod corrections;
mod exported_policies;
mod golden;
mod idle_keys;
mod optimizer;
mod overwriting;
mod own_robots;
mod own_tasks;
mod projects;
mod robots;
mod robustness;
mod saved_runs;
mod secrets;
mod steering;
mod stress;
mod truncation;
mod verdicts;
