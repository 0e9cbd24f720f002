//! How long a pool of threads has worked, and for how much of that the work was shared.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// In nanoseconds, as is [`SHARED`].
pub(super) static WHOLE: AtomicU64 = AtomicU64::new(0);
pub(super) static SHARED: AtomicU64 = AtomicU64::new(0);

pub(super) fn timed<R>(total: &AtomicU64, work: impl FnOnce() -> R) -> R {
    // Bare wasm has no clock.
    if cfg!(target_arch = "wasm32") {
        return work();
    }
    let (began, result) = (Instant::now(), work());
    total.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
    result
}

/// The seconds in which one thread worked and the others had nothing to do.
pub fn serial_seconds() -> f64 {
    WHOLE.load(Relaxed).saturating_sub(SHARED.load(Relaxed)) as f64 * 1e-9
}
