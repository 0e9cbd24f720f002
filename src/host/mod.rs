//! What the Python package needs beyond the Rust API. It is not part of that API.

mod lockstep;
mod outside;

use crate::cli;
use crate::compare::Comparison;
use crate::compare::ready::Ready;
use crate::compare::study::Study;
use crate::error::Result;
use crate::export::history_csv;
use crate::run::clock::system_time;
use crate::settings::pairs::{Pairs, encode_free_text};
use crate::spec::weights::LONGEST_IN_A_LINK;
use crate::spec::{Claim, LinkKind};
use crate::{Policy, Run, Spec};
pub use lockstep::{NUMPY_RANDOM, PYTHON_RANDOM, lockstep_episodes};
pub use outside::{OutsideEnvs, outside_spec};
use serde_json::json;

/// The threads that are used unless others are asked for.
pub fn cores() -> usize {
    cli::cores()
}

/// A title or a label, as a link spells it.
pub fn free_text(text: &str) -> String {
    encode_free_text(text)
}

/// As the command line reads one, with `env=FILE`.
pub fn read_spec(text: &str) -> Result<Spec> {
    cli::with_files(text)?.parse()
}

/// Whether this names one of our own tasks.
pub fn is_task(name: &str) -> bool {
    crate::registry::task("env", &name.to_lowercase()).is_ok()
}

/// Why a source cannot be compiled with these settings, whatever the method, if it cannot.
pub fn refusal(source: &str, settings: &str) -> Result<Option<String>> {
    let pairs = Pairs::read(settings)?;
    let own =
        pairs.iter().filter(|it| ["base", "class"].contains(&it.0) || it.0.starts_with("arg-"));
    let own: Vec<String> = own.map(|(key, value)| format!("{key}={value}")).collect();
    Ok(Spec::with_source(source, &own.join("&")).err().map(|error| error.to_string()))
}

/// What the user should know before it trains.
pub fn cautions(spec: &Spec) -> Vec<String> {
    let edited = (spec.claim == Claim::Edited).then(|| cli::EDITED.to_owned());
    edited.into_iter().chain(spec.cautions()).collect()
}

/// The iterations that it is to have.
pub fn goal(run: &Run) -> u32 {
    run.spec.iterations()
}

/// Finishes a run where it stands.
pub fn close(run: &mut Run) {
    run.close_here();
}

/// All that there is to say of a finished run, as JSON.
pub fn outcome(run: &Run) -> String {
    json!({
        "summary": run.summary(),
        "verdict": run.evaluation().map(|it| it.verdict(&run.spec)),
        "verified": run.reproduced(),
        "playable": run.link_with_policy(LONGEST_IN_A_LINK),
        "history": history_csv(&run.history),
        "curve": cli::curve_svg(run),
    })
    .to_string()
}

/// The bytes of a file with this extension.
pub fn export(policy: &Policy, extension: &str) -> Result<Vec<u8>> {
    policy.to_format(extension)
}

/// A study being trained.
pub struct Comparing(Study);

impl Comparing {
    /// `whole` is a study's link, spec or ready name, and is used if there are no `arms`.
    /// `changes` are the study's own keys.
    pub fn new(
        whole: &str,
        arms: Vec<Spec>,
        changes: &[(String, String)],
        threads: usize,
    ) -> Result<Self> {
        let mut comparison: Comparison = if !arms.is_empty() {
            Comparison::of_specs(LinkKind::Comparison, arms, "")?
        } else if whole.contains(['=', '%']) {
            cli::with_files(whole)?.parse()?
        } else {
            let (ready, is_full) = Ready::named(&whole.to_lowercase())?;
            ready.spec(is_full).parse()?
        };
        for (key, value) in changes {
            comparison = comparison.changed(key, value)?;
            comparison.claim = Claim::None;
        }
        Ok(Self(Study::new(comparison, threads, system_time)))
    }

    /// The letter of the arm with this index.
    pub fn letter(arm: usize) -> String {
        crate::compare::letter(arm)
    }

    /// Works for a moment, and gives the share that is done; none once all is.
    pub fn advance(&mut self) -> Option<f64> {
        let missing = self.0.missing();
        (!missing.is_empty()).then(|| {
            self.0.advance(&missing);
            self.0.share_done()
        })
    }

    /// As JSON.
    pub fn outcome(&self) -> String {
        self.0.outcome_as_json()
    }
}
