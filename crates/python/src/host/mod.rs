//! What the Python package needs beyond the Rust API. It is not part of that API.

mod lockstep;
mod outside;

use evotab_cli as cli;
use evotab_cli::overwrite::{Contents, is_free};
use evotab_core::env::compiled::is_files_key;
use evotab_core::export::TrainedPolicy as Policy;
use evotab_core::export::history_csv;
use evotab_core::run::Run;
use evotab_core::run::clock::system_time;
use evotab_core::settings::pairs::{Pairs, encode_free_text};
use evotab_core::spec::Spec;
use evotab_core::spec::weights::LONGEST_IN_A_LINK;
use evotab_core::spec::{Claim, LinkKind};
use evotab_studies::compare::Comparison;
use evotab_studies::compare::ready::Ready;
use evotab_studies::compare::study::Study;
use evotab_text::error::Result;
pub use lockstep::{NUMPY_RANDOM, PYTHON_RANDOM, lockstep_episodes};
pub use outside::{OutsideEnvs, outside_spec};
use serde_json::json;
use std::path::Path;

/// The most steps that an episode may have.
pub const LONGEST_HORIZON: u32 = evotab_tape::program::LONGEST_HORIZON;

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
    refuse_idle_keys(text)?;
    cli::with_files(text)?.parse()
}

/// For a Gymnasium file or a model, whose path may hold any character.
pub fn file_spec(path: &str, settings: &str) -> Result<Spec> {
    cli::with_file(path, settings)?.parse()
}

/// Whether this names one of our own tasks.
pub fn is_task(name: &str) -> bool {
    evotab_core::registry::task("env", &name.to_lowercase()).is_ok()
}

/// Those of the settings that decide how a source is compiled.
pub fn compiler_settings(settings: &str) -> Result<Vec<(String, String)>> {
    let pairs = Pairs::read(settings)?;
    let own = pairs.iter().filter(|it| it.0 == "base" || is_files_key(it.0));
    Ok(own.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
}

/// What training reaches of a source, and the keys of the arguments that this leaves out; or why
/// it cannot be compiled with these settings.
pub fn reached(source: &str, settings: &str) -> Result<(String, Vec<&'static str>)> {
    let spec = Spec::with_source(source, settings)?;
    let file = spec.file.as_ref().expect("a spec with a source has a file");
    Ok((file.reached.to_string(), file.unused.clone()))
}

/// Refuses a key that only the page heeds, unless it is in a link that the page made.
pub fn refuse_idle_keys(settings: &str) -> Result<()> {
    evotab_core::settings::refuse_idle_keys(settings)
}

/// Whether writing these bytes there would lose nothing but an earlier export of their kind.
pub fn may_replace(path: &Path, bytes: &[u8]) -> bool {
    is_free(path, Contents::of(bytes))
}

/// If it fails, an earlier file is as it was.
pub fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    cli::replace(path, |file| file.write_all(bytes))
}

/// What the user should know before it trains.
pub fn cautions(spec: &Spec) -> Vec<String> {
    let edited = (spec.claim == Claim::Edited).then(|| cli::EDITED.to_owned());
    edited.into_iter().chain(spec.cautions().iter().map(ToString::to_string)).collect()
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
        evotab_studies::compare::letter(arm)
    }

    /// Why it will give no verdict on the claims that it names, if that is known already.
    pub fn forewarning(&self) -> Option<String> {
        self.0.comparison.forewarning()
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
