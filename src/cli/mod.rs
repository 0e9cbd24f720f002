//! The command line. It is not part of the Rust API.

mod compare;
mod export;
mod files;
mod folder;
mod homework;
mod list;
mod lock;
mod progress;
mod robustness;
mod rollout;
mod study;
mod study_folder;
mod study_options;
mod train;

use crate::error::Error;
use crate::spec::{Claim, LinkKind};
use clap::{Args, Parser, Subcommand};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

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

#[derive(Args)]
struct RunOptions {
    /// Threads to train on; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: Option<u16>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// The address of a published page, to put before the link
    #[arg(long, value_name = "URL", env = "EVOTAB_BASE_URL", value_parser = base_url)]
    base_url: Option<String>,
}

impl RunOptions {
    fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    fn whole_link(&self, link: &str) -> String {
        self.base_url.as_ref().map_or_else(|| link.to_owned(), |base| format!("{base}#{link}"))
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn base_url(text: &str) -> Result<String, &'static str> {
    let host = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
    let fits = host.is_some_and(|rest| {
        !rest.is_empty() && !rest.contains(|c: char| c == '#' || c.is_whitespace())
    });
    if fits {
        Ok(text.to_owned())
    } else {
        Err("it must start with https:// or http:// and have no # or space")
    }
}

#[derive(Args)]
struct SaveOptions {
    /// Keep the run in this folder as it goes, and at the end its history, charts and policy
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a run that is already in that folder
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Train a spec or a link
    Train {
        /// Settings such as 'env=CartPole-v1&algo=ars&seed=7', or a whole link
        spec: String,
        #[command(flatten)]
        saving: SaveOptions,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Go on with a saved run, in place unless --out is given
    Resume {
        /// A run.evotab from here or from the page, or its folder
        file: PathBuf,
        /// Iterations in all [default: the run's own goal]
        #[arg(long, value_name = "N")]
        iterations: Option<u32>,
        #[command(flatten)]
        saving: SaveOptions,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Write a saved run's policy, history or chart in another format
    Export(export::Export),
    /// Train several specs over many seeds, and say which is better
    Compare(Box<compare::Compare>),
    /// Test trained policies under perturbations and in other physics
    Robustness(Box<robustness::Robustness>),
    /// Retrain a shared link and compare the result with its fingerprint, or mark homework
    Verify {
        /// A link from the page's Share, or from another command; with LIST, the assignment's
        link: String,
        /// A class list of names and links, as text, CSV, .xlsx or a course site's zip; - reads standard input
        list: Option<PathBuf>,
        /// Also write the marks to this CSV file
        #[arg(long, value_name = "FILE", requires = "list")]
        out: Option<PathBuf>,
        /// Mark nothing, and show which link goes with which name
        #[arg(long, requires = "list", conflicts_with_all = ["out", "json"])]
        preview: bool,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Play a saved policy and print one JSON line for each step
    Rollout {
        /// A policy.json, or a run.evotab or its folder for its best policy
        file: PathBuf,
        /// Episodes to play
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        episodes: u32,
        /// Decides the start states and the noise
        #[arg(long, value_name = "S", default_value_t = 0)]
        seed: u32,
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

/// Why a command stopped.
enum Failure {
    BadInput(String),
    Failed(String),
    /// Whoever read the output has had enough, as `head` does.
    ClosedPipe,
}

type CliResult<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("Cannot write the output: {error}.")),
        }
    }
}

/// Unlike `eprintln`, this does not panic when nobody listens.
fn note(message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{message}");
}

const EDITED: &str =
    "This link was edited: its settings are not those that its fingerprint was taken from.";

fn warn_if_edited(claim: Claim) {
    if claim == Claim::Edited {
        note(format_args!("warning: {EDITED}"));
    }
}

/// Refuses a link that cannot be verified. `command` prints one that can.
fn require_claim(claim: Claim, command: &str) -> CliResult {
    match claim {
        Claim::Fingerprint(_) => Ok(()),
        Claim::Edited => Err(Failure::Failed(EDITED.to_owned())),
        Claim::None => Err(Failure::BadInput(format!(
            "This is a typed spec, with no fp to compare with. `evotab {command}` prints its link."
        ))),
    }
}

fn print_json(value: &impl serde::Serialize, out: &mut dyn Write) -> CliResult {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

fn execute(command: Command, out: &mut dyn Write) -> CliResult {
    match command {
        Command::Train { spec, saving, options } => train::train(&spec, &saving, &options, out),
        Command::Resume { file, iterations, saving, options } => {
            train::resume(&file, iterations, &saving, &options, out)
        }
        Command::Export(options) => export::export(&options, out),
        Command::Compare(options) => compare::compare(&options, out),
        Command::Robustness(options) => robustness::robustness(&options, out),
        Command::Verify { list: Some(list), preview: true, .. } => homework::preview(&list, out),
        Command::Verify { link, list: Some(list), out: csv, options, .. } => {
            homework::mark(&link, &list, csv.as_deref(), &options, out)
        }
        Command::Verify { link, options, .. } if LinkKind::of(&link).is_study() => {
            study::verify(&link, &options, out)
        }
        Command::Verify { link, options, .. } => train::verify(&link, &options, out),
        Command::Rollout { file, episodes, seed } => rollout::rollout(&file, episodes, seed, out),
        Command::List { spec: Some(spec), .. } => Ok(list::resolved(&spec.parse()?, out)?),
        Command::List { spec: None, markdown } => Ok(list::everything(markdown, out)?),
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = io::BufWriter::new(io::stdout().lock());
    let outcome = execute(command, &mut out);
    let flushed = out.flush().map_err(Failure::from);
    let (code, message) = match outcome.and(flushed) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
    };
    note(format_args!("error: {message}"));
    ExitCode::from(code)
}
