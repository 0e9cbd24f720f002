//! A user's Gymnasium file, and the compiler that the page loads for it.

use super::describe::description;
use super::{Answer, from_js, parse, to_js};
use evotab_core::env::compiled::project::{self, THROUGH_PYTHON};
use evotab_core::env::compiled::{self, PYTHON, compiler};
use evotab_core::registry;
use evotab_core::settings::pairs::Pairs;
use evotab_core::settings::source::cleaned;
use evotab_core::spec::{Spec, own_files};
use evotab_tape::program::{Class, Request};
use evotab_tape::project::{ARGUMENTS, files, is_data, joined, normalised};
use evotab_text::error::{Cause, Diagnostic, Error};
use evotab_text::words::{distinct, shell_word};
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
    compiled::settings::check_size(text)?;
    let answer = compiler::ask(Request { source: cleaned(text).into(), ..Request::default() })?;
    // A wrapper needs no task from the page if a function of the file gives it one.
    let class = |it: &'_ Class| {
        (it.key.clone(), it.name.clone(), it.is_wrapper && answer.makers.is_empty())
    };
    to_js(&answer.classes.iter().map(class).collect::<Vec<_>>())
}

/// The path and the text of each file.
#[wasm_bindgen(js_name = projectFiles, unchecked_return_type = "[string, string][]")]
pub fn project_files(text: &str) -> Answer {
    to_js(&files(text).iter().map(|it| (it.path, it.text)).collect::<Vec<_>>())
}

#[wasm_bindgen(js_name = projectText)]
pub fn project_text(
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] files: JsValue,
) -> Answer<String> {
    let files: Vec<(String, String)> = from_js(files)?;
    Ok(joined(files.iter().map(|it| (&*it.0, &*it.1))))
}

/// The paths at which the code looks in vain for a module or for data.
#[wasm_bindgen(js_name = wantedBy)]
pub fn wanted_by(
    env: &str,
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] files: JsValue,
    settings: &str,
) -> Answer<Vec<String>> {
    let files: Vec<(String, String)> = from_js(files)?;
    let wanted = project::wanted(registry::task("env", env)?, &files, &Pairs::read(settings)?)?;
    Ok(distinct(wanted.iter().filter_map(|it| normalised(it))))
}

/// The Python of a first task for the model that is the first of these files.
#[wasm_bindgen(js_name = firstTask)]
pub fn first_task(
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] files: JsValue,
) -> Answer<String> {
    project::first_task(&from_js::<Vec<_>>(files)?, None)
}

/// Whether the rules of a built-in planar robot suit this model.
#[wasm_bindgen(js_name = isRunner)]
pub fn is_runner(mjcf: &str) -> bool {
    evotab_core::env::robot::source::is_runner(mjcf)
}

/// A notebook's cells as one file, and the modules that they write.
#[wasm_bindgen(js_name = notebookCode, unchecked_return_type = "[string, [string, string][]]")]
pub fn notebook_code(text: &str) -> Answer {
    to_js(&project::notebook(text)?)
}

/// What [`with_file`] throws.
#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Refusal {
    message: String,
    diagnostics: Vec<Diagnostic>,
    /// A sentence, and then the command that trains the file anyway.
    through_python: Option<(String, String)>,
}

fn python_command(path: &str, env: &str, text: &str, settings: &str) -> String {
    let base = registry::task("env", env).is_ok_and(|it| it.family != PYTHON.family);
    let written =
        files(text).into_iter().filter(|it| it.path == ARGUMENTS).flat_map(|it| it.text.lines());
    let written =
        written.filter(|it| !it.starts_with(['#', '_', ' '])).filter_map(|it| it.split_once(" = "));
    let written = written.map(|(name, value)| {
        let path = value.trim_matches(['"', '\'']);
        format!("arg-{name}={}", if is_data(path) { path } else { value })
    });
    let parts = [format!("env={path}")].into_iter().chain(base.then(|| format!("base={env}")));
    let parts = parts.chain(settings.split_terminator('&').map(str::to_owned)).chain(written);
    format!("python -m evotab train {}", shell_word(&parts.collect::<Vec<_>>().join("&")))
}

/// An edit can change what an argument is, so a setting whose value no longer fits is dropped.
fn with_fitting(spec: &Spec, env: &str, source: &str, mut settings: Pairs) -> Answer<Spec> {
    spec.with_file(env, source, &settings.to_string()).or_else(|error| {
        let misfit = error.diagnostics.iter().find_map(|it| settings.take(it.setting.as_ref()?));
        misfit.ok_or(error).and_then(|_| with_fitting(spec, env, source, settings))
    })
}

/// The spec with this file as its task, or round the task `env`. `settings` are the file's own,
/// such as its class and its arguments, as pairs, and `path` names it in a command.
#[wasm_bindgen(js_name = withFile, unchecked_return_type = "Description")]
pub fn with_file(
    spec: &str,
    env: &str,
    text: &str,
    settings: &str,
    path: &str,
) -> Result<JsValue, JsValue> {
    let described = || {
        let source = compiled::packed(text)?;
        description(&with_fitting(&parse(spec)?, env, &source, Pairs::read(settings)?)?)
    };
    described().or_else(|error| {
        let through_python = matches!(error.cause, Cause::Uncompiled | Cause::Objection)
            .then(|| (THROUGH_PYTHON.to_owned(), python_command(path, env, text, settings)));
        let (message, diagnostics) = (error.to_string(), error.diagnostics);
        Err(to_js(&Refusal { message, diagnostics, through_python })?)
    })
}

/// The user's packed sources and models in any spec or link.
#[wasm_bindgen(js_name = filesIn)]
pub fn files_in(spec: &str) -> Vec<String> {
    own_files(&Pairs::read(spec).unwrap_or_default()).map(str::to_owned).collect()
}
