//! The page's front end to the core. It is private to `www/`, which is checked against the
//! types that tsify generates from it.
//!
//! Errors cross as plain values, because in Firefox's workers a thrown `Error` can get lost.

#![cfg(target_arch = "wasm32")]

mod charts;
mod classroom;
mod clock;
mod describe;
mod inside;
mod library;
mod playback;
mod source;
mod study;
mod study_work;
mod trainer;

use evotab_core::experiment::memory;
use evotab_core::spec::{Claim, LinkKind, Spec};
use evotab_text::error::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

type Answer<T = JsValue> = Result<T, Error>;

/// For the errors of other libraries.
fn failed(error: impl ToString) -> Error {
    Error::new(error.to_string())
}

fn fits_a_tab(bytes: u64) -> Answer<()> {
    memory::check(bytes, memory::TAB, "a browser tab")
        .map_err(|error| Error::new(format!("{error} The command line can run it.")))
}

fn to_js(value: &impl Serialize) -> Answer {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(failed)
}

fn from_js<T: DeserializeOwned>(value: impl Into<JsValue>) -> Answer<T> {
    serde_wasm_bindgen::from_value(value.into()).map_err(failed)
}

/// Also a task that may not be trained, whose stored policy the page still plays.
fn parse(spec: &str) -> Answer<Spec> {
    Spec::stored(spec)
}

/// A run's spec as it is handed out: with only what training reaches of a user's files.
#[wasm_bindgen]
pub fn shared(text: &str) -> Answer<String> {
    let spec = parse(text)?;
    Ok(if spec.claim == Claim::None { spec.shared().typed() } else { text.to_owned() })
}

#[wasm_bindgen(js_name = kindOf, unchecked_return_type = "LinkKind")]
pub fn kind_of(spec: &str) -> String {
    LinkKind::of(spec).id().to_owned()
}

#[wasm_bindgen(js_name = isLocal)]
pub fn is_local(link: &str) -> bool {
    evotab_core::spec::is_local(link)
}

/// A panic only traps, and a thread that waits for the one that trapped would hang in silence.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics(channel: String) {
    std::panic::set_hook(Box::new(move |panic| {
        let message = JsValue::from(panic.to_string());
        web_sys::console::error_1(&message);
        _ = web_sys::BroadcastChannel::new(&channel)
            .and_then(|channel| channel.post_message(&message));
    }));
}

/// Grows the heap once and for all. Shared memory that grows under running threads traps in Safari.
#[wasm_bindgen(js_name = reserveMemory)]
pub fn reserve_memory() -> bool {
    const HEAP: usize = 236 << 20;
    let mut block = Vec::<u8>::new();
    let reserved = block.try_reserve_exact(HEAP).is_ok();
    std::hint::black_box(block);
    reserved
}

#[wasm_bindgen(js_name = newSeed)]
pub fn new_seed() -> Answer<u32> {
    // Short enough to read out to a class.
    getrandom::u32().map(|number| number % 100_000).map_err(failed)
}
