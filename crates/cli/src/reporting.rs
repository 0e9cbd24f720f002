//! How a command fails, warns and prints.

use evotab_core::spec::Claim;
use evotab_session::verification::EDITED;
use evotab_text::error::{Cause, Error};
use std::fmt::Display;
use std::io::{self, Write};

/// Why a command stopped.
pub(super) enum Failure {
    BadInput(String),
    /// The input is a task that CPython may run, though the compiler does not take it.
    Uncompiled(String),
    Failed(String),
    /// Whoever read the output has had enough, as `head` does.
    ClosedPipe,
}

pub(super) type CliResult<T = ()> = Result<T, Failure>;

/// Stops a command because of what it was given.
pub(super) fn refuse<T>(why: impl Display) -> CliResult<T> {
    Err(Failure::BadInput(why.to_string()))
}

/// Stops a command whose work has failed.
pub(super) fn fail<T>(why: impl Display) -> CliResult<T> {
    Err(Failure::Failed(why.to_string()))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.cause {
            Cause::Uncompiled | Cause::Objection => Self::Uncompiled(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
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
pub(super) fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub(super) fn warn_if_edited(claim: Claim) {
    if claim == Claim::Edited {
        warn(EDITED);
    }
}

/// Refuses a link that cannot be verified. `command` prints one that can.
pub(super) fn require_claim(claim: Claim, command: &str) -> CliResult {
    match claim {
        Claim::Fingerprint(_) => Ok(()),
        Claim::Edited => fail(EDITED),
        Claim::None => refuse(format!(
            "This is a typed spec, with no fp to compare with. `evotab {command}` prints its link."
        )),
    }
}

pub(super) fn print_json(value: &impl serde::Serialize, out: &mut dyn Write) -> CliResult {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
