//! A user's Gymnasium file, and the compiler that the page loads for it.

use super::describe::description;
use super::{Answer, parse, to_js};
use evotab_core::env::compiled::{self, compiler};
use evotab_core::settings::pairs::Pairs;
use evotab_core::settings::source::cleaned;
use evotab_core::spec::{Spec, own_files};
use evotab_tape::program::Request;
use evotab_text::error::{Diagnostic, Error};
use js_sys::{Function, Uint8Array};
use serde::Serialize;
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

/// What [`with_file`] throws.
#[derive(Serialize, tsify::Tsify)]
struct Refusal {
    message: String,
    diagnostics: Vec<Diagnostic>,
}

/// An edit can change what an argument is, so a setting whose value no longer fits is dropped.
fn with_fitting(spec: &Spec, env: &str, source: &str, mut settings: Pairs) -> Answer<Spec> {
    spec.with_file(env, source, &settings.to_string()).or_else(|error| {
        let misfit = error.diagnostics.iter().find_map(|it| settings.take(it.setting.as_ref()?));
        misfit.ok_or(error).and_then(|_| with_fitting(spec, env, source, settings))
    })
}

/// The spec with this file as its task, or round the task `env`. `settings` are the file's own,
/// such as its class and its arguments, as pairs.
#[wasm_bindgen(js_name = withFile, unchecked_return_type = "Description")]
pub fn with_file(spec: &str, env: &str, text: &str, settings: &str) -> Result<JsValue, JsValue> {
    let described = || {
        let source = compiled::packed(text)?;
        description(&with_fitting(&parse(spec)?, env, &source, Pairs::read(settings)?)?)
    };
    described().or_else(|error| {
        Err(to_js(&Refusal { message: error.to_string(), diagnostics: error.diagnostics })?)
    })
}

/// The user's packed sources and models in any spec or link.
#[wasm_bindgen(js_name = filesIn)]
pub fn files_in(spec: &str) -> Vec<String> {
    own_files(&Pairs::read(spec).unwrap_or_default()).map(str::to_owned).collect()
}
