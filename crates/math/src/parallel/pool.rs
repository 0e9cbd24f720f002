//! A pool whose threads exist only while they are wanted, and which a forked process starts anew.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

pub struct Pool {
    count: usize,
    started: Mutex<Option<Arc<Started>>>,
}

pub(super) struct Started {
    /// None only while it is dropped.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    process: u32,
}

impl Pool {
    pub(super) fn new(count: usize) -> Self {
        Self { count, started: Mutex::default() }
    }

    fn slot(&self) -> MutexGuard<'_, Option<Arc<Started>>> {
        self.started.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None if the system refuses the threads.
    pub(super) fn started(&self) -> Option<Arc<Started>> {
        let mut slot = self.slot();
        if slot.as_ref().is_none_or(|it| it.is_inherited()) {
            *slot = Started::new(self.count).map(Arc::new);
        }
        slot.clone()
    }

    pub(super) fn stop(&self) {
        *self.slot() = None;
    }
}

impl Started {
    fn new(count: usize) -> Option<Self> {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            threads.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        });
        let pool = Some(builder.build().ok()?);
        Some(Self { pool, threads, process: std::process::id() })
    }

    /// A fork copies the pool, but none of its threads.
    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    pub(super) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.pool.as_ref().expect("it is not being dropped").install(work)
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let (pool, threads) = (self.pool.take(), std::mem::take(&mut self.threads));
        if self.is_inherited() {
            // Ending them would wait for threads that this process never had.
            return std::mem::forget((pool, threads));
        }
        drop(pool);
        threads.into_iter().for_each(|thread| _ = thread.join());
    }
}
