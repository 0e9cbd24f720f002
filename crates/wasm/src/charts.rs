//! The charts, drawn on the page thread from a worker's report.

use super::{Answer, from_js, parse, to_js};
use evotab_core::run::history::History;
use evotab_core::run::showcase::BehaviourMap;
use evotab_studies::plot::{self, Canvas, Ghost, XAxis};
use evotab_text::digits::{told_apart, typeset};
use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = learningCurve, unchecked_return_type = "Figure")]
pub fn learning_curve(
    spec: &str,
    #[wasm_bindgen(unchecked_param_type = "History | undefined")] history: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Ghost[]")] ghosts: JsValue,
    axis: Ts<XAxis>,
    canvas: Ts<Canvas>,
) -> Answer {
    let history = from_js::<Option<History>>(history)?.unwrap_or_default();
    let ghosts: Vec<Ghost> = from_js(ghosts)?;
    to_js(&plot::learning_curve(&parse(spec)?, &history, &ghosts, from_js(axis)?, from_js(canvas)?))
}

#[wasm_bindgen(js_name = behaviourMap, unchecked_return_type = "Figure")]
pub fn behaviour_map(spec: &str, map: Ts<BehaviourMap>, canvas: Ts<Canvas>) -> Answer {
    to_js(&plot::behaviour_map(&parse(spec)?, &from_js(map)?, from_js(canvas)?))
}

#[wasm_bindgen(js_name = methodCharts, unchecked_return_type = "MethodChart[]")]
pub fn method_charts(
    spec: &str,
    history: Ts<History>,
    distances: &[f64],
    axis: Ts<XAxis>,
    canvas: Ts<Canvas>,
) -> Answer {
    let (spec, history) = (parse(spec)?, from_js(history)?);
    to_js(&plot::method_charts(&spec, &history, distances, from_js(axis)?, from_js(canvas)?))
}

#[wasm_bindgen(js_name = pathChart, unchecked_return_type = "Figure | null")]
pub fn path_chart(spec: &str, history: Ts<History>, canvas: Ts<Canvas>) -> Answer {
    to_js(&plot::path_chart(&parse(spec)?, &from_js(history)?, from_js(canvas)?))
}

/// An SVG; none if the text is too long for a QR code.
#[wasm_bindgen(js_name = qrCode)]
pub fn qr_code(text: &str) -> Option<String> {
    // The least error correction gives the largest squares, which is what a lecture hall needs.
    let code = QRBuilder::new(text).ecl(ECL::L).build().ok()?;
    Some(SvgBuilder::default().to_str(&code))
}

#[wasm_bindgen(js_name = withResolution)]
pub fn with_resolution(png: &[u8], sharpness: f32) -> Vec<u8> {
    evotab_studies::plot::png::with_resolution(png, sharpness)
}

/// With the digits that it takes to tell it from the other.
#[wasm_bindgen]
pub fn significant(value: f64, other: f64) -> String {
    typeset(&told_apart([value, other])[0])
}

#[wasm_bindgen]
pub fn precise(value: f64) -> String {
    typeset(&evotab_text::digits::precise(value))
}
