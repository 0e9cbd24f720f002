//! Asks the compiler, and remembers its answers: a page reads one spec many times over.

use evotab_tape::program::{Answer, Request};
use evotab_text::error::{Error, Result};
use std::sync::{Arc, Mutex, PoisonError};

const REMEMBERED: usize = 24;

/// Older values are dropped once the keys have this many bytes, but never the last few.
const MOST_BYTES: usize = 4 << 20;
const ALWAYS_KEPT: usize = 3;

/// A cache of the values that were used most recently, and a function that gives a key's bytes.
pub struct Memory<K, V>(Mutex<Vec<(K, V)>>, fn(&K) -> usize);

impl<K: PartialEq, V: Clone> Memory<K, V> {
    pub(crate) const fn new(bytes: fn(&K) -> usize) -> Self {
        Self(Mutex::new(Vec::new()), bytes)
    }

    pub(crate) fn recall(&self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<V> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().extract_if(.., |it| it.0 == key).next();
        let value = known.map_or_else(|| make(&key), |it| Ok(it.1))?;
        let mut all = all();
        all.insert(0, (key, value.clone()));
        all.truncate(REMEMBERED);
        while all.len() > ALWAYS_KEPT
            && all.iter().map(|it| self.1(&it.0)).sum::<usize>() > MOST_BYTES
        {
            all.pop();
        }
        Ok(value)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn compile(request: &Request) -> Result<Answer> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 << 20);
        let running = thread.spawn_scoped(scope, || evotab_compiler::compile(request));
        let running = running
            .map_err(|error| Error::new(format!("The compiler could not start: {error}.")))?;
        Ok(running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Takes a request and gives the answer, both in postcard's format.
#[cfg(target_arch = "wasm32")]
pub type Elsewhere = Box<dyn Fn(&[u8]) -> Result<Vec<u8>>>;

#[cfg(target_arch = "wasm32")]
thread_local! {
    /// In a browser the compiler is a module of its own, which most visitors never load.
    pub static ELSEWHERE: std::cell::RefCell<Option<Elsewhere>> = const { std::cell::RefCell::new(None) };
}

#[cfg(target_arch = "wasm32")]
fn compile(request: &Request) -> Result<Answer> {
    let failed = |error| Error::new(format!("The compiler is of another release: {error}."));
    let request = postcard::to_allocvec(request).map_err(failed)?;
    let answer = ELSEWHERE.with_borrow(|ask| {
        ask.as_ref().map_or(Err(Error::new("The compiler is not loaded.")), |ask| ask(&request))
    });
    postcard::from_bytes(&answer?).map_err(failed)
}

pub fn ask(request: Request) -> Result<Arc<Answer>> {
    static ANSWERS: Memory<Request, Arc<Answer>> = Memory::new(|it| it.source.len());
    ANSWERS.recall(request, |request| compile(request).map(Arc::new))
}
