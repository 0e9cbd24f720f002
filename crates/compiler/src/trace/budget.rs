//! Limits on time, memory and recursion, so that a file which never ends is still answered quickly.

use super::{Stop, Traced};

/// The units of work that one compilation may take, which is about a quarter of a second.
pub const FUEL: usize = 6_000_000;
const MOST_BYTES: usize = 90 << 20;
const DEEPEST: usize = 500;

pub struct Budget {
    pub fuel: usize,
    /// The part of the fuel that the rest of the file's top level may take.
    pub spare_fuel: usize,
    pub depth: usize,
    most_bytes: usize,
}

impl Budget {
    pub fn new(fuel: usize) -> Self {
        Self { fuel, spare_fuel: 0, depth: 0, most_bytes: MOST_BYTES }
    }

    /// Gives a second pass a full budget, on top of the memory that the first has taken.
    pub fn renew(&mut self, bytes: usize) {
        (self.fuel, self.most_bytes) = (FUEL, bytes + MOST_BYTES);
    }

    /// This never stops tracing by itself. The next `check` does.
    pub fn charge(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    pub fn check(&self, bytes: usize) -> Traced<()> {
        Err(Stop::Limit(if self.fuel == 0 {
            "This takes too long to work out. Either a loop never ends, or a step is too large with its loops and arrays written out."
        } else if bytes > self.most_bytes {
            "This takes too much memory to work out. Either a loop never ends, or a step is too large with its loops and arrays written out."
        } else {
            return Ok(());
        }))
    }

    pub fn descend(&mut self) -> Traced<()> {
        if self.depth == DEEPEST {
            return Err(Stop::Limit(
                "This goes too deep. Recursion must end by what is known before the episode; write a while loop.",
            ));
        }
        self.depth += 1;
        Ok(())
    }
}
