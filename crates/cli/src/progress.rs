//! What a long command needs: warnings, a progress bar, and a way to stop.

use super::reporting::{note, warn};
use evotab_core::experiment::memory;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Work that may take longer than this is warned of.
const LONG_SECONDS: f64 = 1800.0;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Every file is replaced whole, so ending at once loses only what came after the last save.
/// That holds too if no handler can be set.
pub(super) fn catch_interrupts() {
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            note("\nerror: Interrupted. What was saved last is kept.");
            std::process::exit(1);
        }
        note("\nSaving, and then stopping. Ctrl-C again stops at once.");
    });
}

pub(super) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub(super) fn warn_of_memory(bytes: u64) {
    if let Err(warning) = memory::check(bytes, memory::TAB, "a browser tab") {
        warn(format!("The link will not open on the page. {warning}"));
    }
}

/// The seconds are upper estimates for one thread.
pub(super) fn warn_of_time(whole: f64, iteration: f64, threads: usize) {
    let [whole, iteration] = [whole, iteration].map(|seconds| seconds / threads as f64);
    let spoken = |seconds| HumanDuration(Duration::from_secs((seconds as u64).min(1 << 50)));
    if whole > LONG_SECONDS {
        let each = (iteration > 60.0).then(|| format!(", and one iteration {}", spoken(iteration)));
        let each = each.unwrap_or_default();
        warn(format!("This may take up to {}{each}.", spoken(whole)));
    }
}

/// Nothing, until there is a speed to judge by.
fn write_time_left(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    if !state.eta().is_zero() {
        _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
    }
}

pub(super) fn bar(length: u64, of: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {of}  {{msg}}  {{elapsed}}{{left}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(length).with_style(style.with_key("left", write_time_left));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}
