//! How much a slice of a run may do.

use evotab_math::parallel;

/// Work that may be done before control returns, in rough multiplications. It decides only
/// where a run is interrupted, never what comes out.
pub struct Budget(u64);

impl Budget {
    /// A few hundredths of a second on the threads at hand.
    pub fn slice() -> Self {
        Self::of(100_000_000 * parallel::thread_count() as u64)
    }

    pub fn of(multiplications: u64) -> Self {
        Self(multiplications)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// How many of these things at this cost it pays for: at least one.
    pub(crate) fn affordable(&self, cost: u64, things: usize) -> usize {
        (self.0 / cost.max(1)).clamp(1, things.max(1) as u64) as usize
    }

    pub(crate) fn spend(&mut self, multiplications: u64) {
        self.0 = self.0.saturating_sub(multiplications);
    }
}
