//! The time, on any thread.

use wasm_bindgen::prelude::*;
use web_sys::Performance;

/// Each worker has its own origin of time, and a slice may run on any of them.
pub(super) fn now() -> f64 {
    thread_local! {
        static CLOCK: Option<(Performance, f64)> = js_sys::Reflect::get(&js_sys::global(), &"performance".into())
            .ok()
            .map(Performance::unchecked_from_js)
            .map(|clock| (clock.clone(), clock.time_origin()));
    }
    CLOCK
        .with(|clock| clock.as_ref().map_or(0.0, |(clock, origin)| (origin + clock.now()) / 1000.0))
}
