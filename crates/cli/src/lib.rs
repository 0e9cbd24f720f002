//! The command line. It is not part of the Rust API.

mod compare;
mod export;
mod files;
mod folder;
mod list;
mod options;
mod page;
mod painter;
mod progress;
mod reporting;
mod robustness;
mod rollout;
mod study;
mod study_folder;
mod study_options;
mod train;
mod verify;

use clap::{Parser, Subcommand};
use evotab_session::native::task_file::{task_beside, way_through_python, with_files};
use reporting::{CliResult, Failure, note};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use train::TrainOptions;

const EXAMPLES: &str = "\
Examples:
  evotab train 'env=Pendulum-v1&algo=es&seed=7' --out pendulum
  evotab resume pendulum --iterations 600
  evotab export pendulum --out policy.py
  evotab rollout pendulum --episodes 3
  evotab compare 'env=PointWide&algo=dvd' 'env=PointWide&algo=es' --seeds 30 --steps 2.5e6
  evotab robustness pendulum --out pendulum-tests
  evotab verify 'http://localhost:8080/#v=1&env=…&fp=…'
  evotab verify '…&budget=200000&target=475&fp=…' class.csv --out marks.csv

Put a spec in quotes, or the shell takes its & for its own.
Exit status: 0 success, 1 a failed run or verification, 2 bad input.";

/// Evolution strategies and novelty search, with the same bits as in the browser.
#[derive(Parser)]
#[command(name = "evotab", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Train a spec or a link
    Train {
        /// Settings such as 'env=CartPole-v1&algo=ars&seed=7', or a whole link
        spec: String,
        #[command(flatten)]
        options: TrainOptions,
    },
    /// Go on with a saved run, in place unless --out is given
    Resume {
        /// A run.evotab from here or from the page, or its folder
        file: PathBuf,
        /// Iterations in all [default: the run's own goal]
        #[arg(long, value_name = "N")]
        iterations: Option<u32>,
        #[command(flatten)]
        options: TrainOptions,
    },
    /// Write a saved run's policy, GIF, history, chart, archive or web page
    Export(export::Export),
    /// Train several specs over many seeds, and say which is better
    Compare(Box<compare::Compare>),
    /// Test trained policies under perturbations and in other physics
    Robustness(Box<robustness::Robustness>),
    /// List the papers' experiments that are ready for compare and robustness
    Studies,
    /// Retrain a shared link and compare the result with its fingerprint, or mark homework
    Verify(verify::Verify),
    /// Play a saved policy and print one JSON line for each step
    Rollout {
        /// A policy.json, a link that holds its policy, or a run.evotab or its folder for its best policy
        file: PathBuf,
        /// Episodes to play
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        episodes: u32,
        /// Decides the start states and the noise
        #[arg(long, value_name = "S", default_value_t = 0)]
        seed: u32,
    },
    /// Print the Python of the task that a robot's model gets, to save beside the model and change
    Task {
        /// The robot's MJCF file
        model: PathBuf,
        /// Borrow the rules of one of Gymnasium's robots, such as Ant-v5
        #[arg(long, value_name = "ROBOT")]
        base: Option<String>,
    },
    /// List the environments, the methods and their settings
    List {
        /// Show this spec's settings instead, with the values that its preset gives
        spec: Option<String>,
        /// Print the reference as Markdown
        #[arg(long, conflicts_with = "spec")]
        markdown: bool,
    },
}

impl Command {
    /// Those that were typed for it to train or to list, and so may name a model's file.
    fn specs(&mut self) -> &mut [String] {
        match self {
            Self::Train { spec, .. } | Self::List { spec: Some(spec), .. } => {
                std::slice::from_mut(spec)
            }
            Self::Compare(options) => &mut options.specs,
            Self::Robustness(options) => &mut options.inputs,
            _ => &mut [],
        }
    }
}

fn execute(mut command: Command, out: &mut dyn Write) -> CliResult {
    let mut notes = Vec::new();
    for spec in command.specs() {
        *spec = with_files(spec, &mut notes)?;
    }
    notes.iter().for_each(|words| note(format_args!("note: {words}")));
    match command {
        Command::Train { spec, options } => train::train(&spec, &options, out),
        Command::Resume { file, iterations, options } => {
            train::resume(&file, iterations, &options, out)
        }
        Command::Task { model, base } => {
            Ok(write!(out, "{}", task_beside(&model, base.as_deref())?)?)
        }
        Command::Studies => Ok(list::studies(out)?),
        Command::Export(options) => export::export(&options, out),
        Command::Compare(options) => compare::compare(&options, out),
        Command::Robustness(options) => robustness::robustness(&options, out),
        Command::Verify(options) => verify::verify(&options, out),
        Command::Rollout { file, episodes, seed } => rollout::rollout(&file, episodes, seed, out),
        Command::List { spec: Some(spec), .. } => Ok(list::resolved(&spec.parse()?, out)?),
        Command::List { spec: None, markdown } => Ok(list::everything(markdown, out)?),
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let mut command = Cli::parse().command;
    let way_on = way_through_python(command.specs(), std::env::args_os().skip(1));
    let mut out = io::BufWriter::new(io::stdout().lock());
    let outcome = execute(command, &mut out);
    let flushed = out.flush().map_err(Failure::from);
    let (code, message) = match outcome.and(flushed) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
        Err(Failure::Uncompiled(message)) => (2, message + &way_on),
    };
    note(format_args!("error: {message}"));
    ExitCode::from(code)
}
