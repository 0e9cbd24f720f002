//! `compare`.

use super::reporting::CliResult;
use super::study;
use super::study_options::{StudyOptions, given_folder};
use clap::Args;
use evotab_core::spec::LinkKind;
use std::io::Write;

#[derive(Args)]
pub(super) struct Compare {
    /// A spec for each arm; or one comparison, as a link, a spec, a folder or a name from `evotab studies`
    #[arg(required = true, value_name = "SPEC")]
    pub(super) specs: Vec<String>,
    /// How often each run is scored [default: 20]
    #[arg(long, value_name = "N")]
    checkpoints: Option<String>,
    /// The best member's test return, or the mean over the members [default: best]
    #[arg(long, value_name = "best|mean")]
    score: Option<String>,
    #[command(flatten)]
    options: StudyOptions,
}

pub(super) fn compare(command: &Compare, out: &mut dyn Write) -> CliResult {
    let Compare { specs, checkpoints, score, options } = command;
    let arms = options.arms(LinkKind::Comparison, specs, "")?;
    let comparison = options.applied(arms, vec![("checkpoints", checkpoints), ("score", score)])?;
    study::carry_out(study::start(comparison, &options.run), given_folder(specs), options, out)
}
