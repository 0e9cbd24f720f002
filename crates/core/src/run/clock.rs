//! Wall time spent training. It is reported, and never touches a result.

use std::sync::LazyLock;
use std::time::Instant;

pub(super) struct Clock {
    /// Seconds since any fixed moment, the same for all threads.
    pub now: fn() -> f64,
    earlier: f64,
    since: Option<f64>,
}

pub fn system_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // Bare wasm has no clock; the page's front end brings its own.
    if cfg!(target_arch = "wasm32") { 0.0 } else { START.elapsed().as_secs_f64() }
}

impl Clock {
    pub(super) fn new(now: fn() -> f64, earlier: f64) -> Self {
        Self { now, earlier, since: None }
    }

    pub(super) fn start(&mut self) {
        self.since.get_or_insert_with(self.now);
    }

    pub(super) fn stop(&mut self) {
        self.earlier = self.seconds();
        self.since = None;
    }

    pub(super) fn seconds(&self) -> f64 {
        self.earlier + self.since.map_or(0.0, |since| (self.now)() - since)
    }
}
