//! The one place that uses threads. Work is split by index and each share has its own place
//! for its result, so scheduling cannot change a bit.

#[cfg(not(target_arch = "wasm32"))]
mod pool;

use super::stopwatch::{self, timed};
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// How often an idle thread looks for work before it leaves its core to others. A sleeping
/// thread takes longer to wake than a short iteration lasts.
const PATIENCE: u32 = 20_000;

/// The threads that a run works on.
pub enum Threads {
    /// The calling thread alone.
    One,
    #[cfg(not(target_arch = "wasm32"))]
    Pool(pool::Pool),
    /// The pool of workers that the page started.
    #[cfg(target_arch = "wasm32")]
    Global,
}

impl Threads {
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(count: usize) -> Self {
        if count > 1 { Self::Pool(pool::Pool::new(count)) } else { Self::One }
    }

    #[cfg(target_arch = "wasm32")]
    pub fn new(count: usize) -> Self {
        if count > 1 { Self::Global } else { Self::One }
    }

    /// Runs `work`, whose calls of [`fill`] are then shared among these threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::One => work(),
            #[cfg(not(target_arch = "wasm32"))]
            Self::Pool(pool) => match pool.started() {
                Some(pool) => {
                    pool.install(|| with_helpers_awake(|| timed(&stopwatch::WHOLE, work)))
                }
                // One thread gives the same results.
                None => work(),
            },
            #[cfg(target_arch = "wasm32")]
            Self::Global => rayon::scope(|_| with_helpers_awake(work)),
        }
    }

    /// Gives the threads back to the system, until there is work again.
    pub fn rest(&self) {
        #[cfg(not(target_arch = "wasm32"))]
        if let Self::Pool(pool) = self {
            pool.stop();
        }
    }
}

thread_local! {
    static ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on this thread only, for when the others have work of their own.
pub fn alone<R>(work: impl FnOnce() -> R) -> R {
    let before = ALONE.replace(true);
    let result = work();
    ALONE.set(before);
    result
}

/// How many threads the caller's work is shared among.
pub fn thread_count() -> usize {
    let in_pool = rayon::current_thread_index().is_some() && !ALONE.get();
    if in_pool { rayon::current_num_threads() } else { 1 }
}

fn wait_a_moment() {
    if cfg!(target_arch = "wasm32") {
        std::hint::spin_loop();
    } else {
        std::thread::yield_now();
    }
}

/// Spins, for a wait that is shorter than waking from sleep would be. It gives up on a long wait.
pub fn wait_while(holds: impl Fn() -> bool) {
    for _ in (0..PATIENCE * 10).take_while(|_| holds()) {
        wait_a_moment();
    }
}

fn with_helpers_awake<R>(work: impl FnOnce() -> R) -> R {
    let leader = rayon::current_thread_index();
    let finished = AtomicBool::new(false);
    rayon::in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let mut idle = 0;
            let helping = rayon::current_thread_index() != leader;
            while helping && idle < PATIENCE && !finished.load(Ordering::Relaxed) {
                if rayon::yield_now() == Some(rayon::Yield::Executed) {
                    idle = 0;
                } else {
                    idle += 1;
                    wait_a_moment();
                }
            }
        });
        let result = work();
        finished.store(true, Ordering::Relaxed);
        result
    })
}

/// Calls `task` with the index and the items of each share of `results`.
pub fn fill<T: Send>(results: &mut [T], share: usize, task: impl Fn(usize, &mut [T]) + Sync) {
    fill_with(results, share, || (), |(), index, items| task(index, items));
}

/// Runs jobs of different kinds, which the threads begin in this order.
pub fn each(jobs: &mut [&mut (dyn FnMut() + Send)]) {
    fill(jobs, 1, |_, job| job[0]());
}

/// Like [`fill`], with scratch space that each thread makes once.
pub fn fill_with<T: Send, S>(
    results: &mut [T],
    share: usize,
    scratch: impl Fn() -> S + Sync,
    task: impl Fn(&mut S, usize, &mut [T]) + Sync,
) {
    let count = results.len().div_ceil(share);
    let shares = Mutex::new(results.chunks_mut(share).enumerate());
    let next = || shares.lock().ok()?.next();
    share_out(count, &|| {
        let mut space = None;
        while let Some((index, items)) = next() {
            task(space.get_or_insert_with(&scratch), index, items);
        }
    });
}

/// Runs `drain` on as many threads as there are shares for.
fn share_out(shares: usize, drain: &(dyn Fn() + Sync)) {
    let helpers = thread_count().min(shares).saturating_sub(1);
    if helpers == 0 {
        return drain();
    }
    let busy = AtomicUsize::new(0);
    timed(&stopwatch::SHARED, || {
        rayon::in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    busy.fetch_add(1, Ordering::Relaxed);
                    drain();
                    busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            drain();
            // The scope's own wait would put this thread to sleep within microseconds.
            wait_while(|| busy.load(Ordering::Relaxed) > 0);
        })
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_share_lands_in_its_own_place() {
        for count in [1, 2, 7] {
            let mut results = vec![0; 1000];
            Threads::new(count).run(|| {
                assert_eq!((alone(thread_count), thread_count()), (1, count));
                fill(&mut results, 7, |index, items| items.fill(index));
            });
            assert!(results.iter().enumerate().all(|(place, &index)| index == place / 7));
        }
    }
}
