//! Wall time spent training. It is reported, and never touches a result.

pub(super) struct Clock {
    /// Seconds since any fixed moment, the same for all threads.
    pub now: fn() -> f64,
    earlier: f64,
    since: Option<f64>,
}

#[cfg(not(target_arch = "wasm32"))]
pub fn system_time() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64()
}

/// Bare wasm has no clock; the page's front end brings its own.
#[cfg(target_arch = "wasm32")]
pub fn system_time() -> f64 {
    0.0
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
