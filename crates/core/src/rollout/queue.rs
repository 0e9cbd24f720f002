//! The episodes that wait for a lane, which all threads share.

use super::trajectory::Trajectory;
use evotab_math::parallel;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// An episode that has been lifted out of its lane, and can go on in any other.
pub(super) struct Paused {
    pub slot: usize,
    pub memory: Vec<f32>,
    pub trajectory: Trajectory,
}

/// Episodes that have not begun are handed out before paused ones.
#[derive(Default)]
pub(super) struct Queue {
    next: AtomicUsize,
    end: usize,
    paused: Mutex<VecDeque<Paused>>,
    /// Every step reads this number, so it is kept outside the lock.
    paused_count: AtomicUsize,
    /// How many workers are at work, and how many of them have nothing to play.
    present: AtomicUsize,
    waiting: AtomicUsize,
    is_closed: AtomicBool,
}

impl Queue {
    pub(super) fn new(slots: Range<usize>) -> Self {
        Self { next: slots.start.into(), end: slots.end, ..Self::default() }
    }

    fn fresh(&self) -> usize {
        self.end.saturating_sub(self.next.load(Relaxed))
    }

    pub(super) fn left(&self) -> usize {
        self.fresh() + self.paused_count.load(Relaxed)
    }

    pub(super) fn take_fresh(&self, most: usize) -> Range<usize> {
        let first = if self.fresh() > 0 { self.next.fetch_add(most, Relaxed) } else { self.end };
        first.min(self.end)..self.end.min(first + most)
    }

    fn paused(&self) -> MutexGuard<'_, VecDeque<Paused>> {
        self.paused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts these at the back, and takes at most this many from the front.
    pub(super) fn exchange(&self, given: Vec<Paused>, most: usize) -> Vec<Paused> {
        if given.is_empty() && self.paused_count.load(Relaxed) == 0 {
            return given;
        }
        let mut paused = self.paused();
        paused.extend(given);
        let taken = std::iter::from_fn(|| paused.pop_front()).take(most).collect();
        self.paused_count.store(paused.len(), Relaxed);
        taken
    }

    pub(super) fn open(&mut self) {
        *self.is_closed.get_mut() = false;
    }

    /// The first worker to use up its budget stops them all, so that none waits for a slower one.
    pub(super) fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub(super) fn attend(&self, play: impl FnOnce()) {
        self.present.fetch_add(1, Relaxed);
        play();
        self.present.fetch_sub(1, Relaxed);
    }

    pub(super) fn has_idle_worker(&self) -> bool {
        self.waiting.load(Relaxed) > 0 && self.left() == 0
    }

    /// Waits while another thread could still give up episodes, and says whether there are any.
    pub(super) fn wait(&self) -> bool {
        self.waiting.fetch_add(1, Relaxed);
        let is_hopeful =
            || !self.is_closed() && self.waiting.load(Relaxed) < self.present.load(Relaxed);
        parallel::wait_while(|| self.left() == 0 && is_hopeful());
        self.waiting.fetch_sub(1, Relaxed);
        self.left() > 0
    }
}
