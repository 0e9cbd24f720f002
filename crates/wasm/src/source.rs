//! A user's Gymnasium file, and the compiler that the page loads for it.

use super::describe::description;
use super::{Answer, parse, to_js};
use evotab_core::env::compiled::{self, compiler};
use evotab_core::settings::source::cleaned;
use evotab_tape::program::Request;
use evotab_text::error::Error;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// `compile` takes a request and gives the answer, or throws the reason why it cannot.
#[wasm_bindgen(js_name = useCompiler)]
pub fn use_compiler(
    #[wasm_bindgen(unchecked_param_type = "(request: Uint8Array) => Uint8Array")] compile: Function,
) {
    compiler::ELSEWHERE.set(Some(Box::new(move |request| {
        let answer = compile.call1(&JsValue::NULL, &Uint8Array::from(request));
        answer
            .map(|bytes| Uint8Array::from(bytes).to_vec())
            .map_err(|why| Error::new(why.as_string().unwrap_or_default()))
    })));
}

/// The key and the name of each class that could be trained, and whether it is a wrapper.
#[wasm_bindgen(js_name = classesOf, unchecked_return_type = "[string, string, boolean][]")]
pub fn classes_of(text: &str) -> Answer {
    compiled::packed(text)?;
    let answer = compiler::ask(Request { source: cleaned(text), ..Request::default() })?;
    to_js(&answer.classes.iter().map(|it| (&it.key, &it.name, it.is_wrapper)).collect::<Vec<_>>())
}

/// The spec with this file as its task, or round the task `env`. `settings` are the file's own,
/// such as its class and its arguments, as pairs.
#[wasm_bindgen(js_name = withFile, unchecked_return_type = "Description")]
pub fn with_file(spec: &str, env: &str, text: &str, settings: &str) -> Answer {
    description(&parse(spec)?.with_file(env, &compiled::packed(text)?, settings)?)
}
