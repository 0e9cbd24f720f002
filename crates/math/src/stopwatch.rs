//! How long a pool of threads has worked, and for how much of that the work was shared.

#[derive(Clone, Copy)]
pub(super) enum Part {
    #[cfg(not(target_arch = "wasm32"))]
    Whole,
    Shared,
}

#[cfg(target_arch = "wasm32")]
pub(super) fn timed<R>(_: Part, work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(not(target_arch = "wasm32"))]
pub use native::serial_seconds;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::timed;

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use super::Part;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::Instant;

    static NANOSECONDS: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

    pub fn timed<R>(part: Part, work: impl FnOnce() -> R) -> R {
        let (began, result) = (Instant::now(), work());
        NANOSECONDS[part as usize].fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    /// The seconds in which one thread worked and the others had nothing to do.
    pub fn serial_seconds() -> f64 {
        let [whole, shared] = NANOSECONDS.each_ref().map(|it| it.load(Relaxed));
        whole.saturating_sub(shared) as f64 * 1e-9
    }
}
