//! A comparison or a robustness study on the page thread: its controls and charts.

use super::describe::{ClaimName, Control, Cost, claim_name};
use super::{Answer, failed, fits_a_tab, from_js, parse, to_js};
use evotab_core::experiment::memory;
use evotab_core::fingerprint::Fingerprint;
use evotab_core::spec::Claim;
use evotab_studies::compare::robustness::Profile;
use evotab_studies::compare::table::{Point, Row};
use evotab_studies::compare::{
    Comparison, FIGURE_WIDTH, MOST_SHOWN, TEXTS, THRESHOLD, letter, settings_of,
};
use evotab_studies::plot::{self, Canvas};
use evotab_text::words::Table;
use serde::Serialize;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// A robustness study's tests. Cells are counted as in its profiles.
#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Tests {
    families: Vec<String>,
    /// Whether each family applies to any arm.
    applicable: Vec<bool>,
    columns: Vec<String>,
    first_grid_cell: Option<usize>,
    has_damage: bool,
}

/// Of a ready study.
#[derive(Serialize, tsify::Tsify)]
struct PapersClaims {
    title: &'static str,
    paper: String,
    claims: Vec<String>,
    departures: &'static str,
    /// Its spec in the quick size and in the full one, each with whether the study has that size.
    sizes: Vec<(String, bool)>,
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct ArmDescription {
    letter: String,
    algo: &'static str,
    /// As a run's spec.
    typed: String,
    settings: String,
    label: String,
    own_label: String,
    /// Its settings that can be swept.
    keys: Vec<&'static str>,
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct StudyDescription {
    env: &'static str,
    /// The name of a user's own task.
    own_name: Option<String>,
    heading: String,
    typed: String,
    claim: ClaimName,
    /// Two comparisons with the same identity have the same fingerprint.
    identity: String,
    /// Names under which its finished runs can be kept and found.
    series: Vec<String>,
    title: Option<String>,
    arms: Vec<ArmDescription>,
    controls: Vec<Control>,
    differences: Option<Table>,
    methods: String,
    /// Of the main figure.
    caption: String,
    /// Whether its curve has further bands.
    has_tails: bool,
    bibtex: String,
    /// Of the figure of a sweep, if the arms are one.
    sweep_caption: Option<String>,
    tests: Option<Tests>,
    ready: Option<PapersClaims>,
    /// False for a task that this release refuses. Such a study only shows what it has stored.
    is_trainable: bool,
    pieces: usize,
    cost: Cost,
    /// What else the change that led to it has changed.
    side_effects: String,
}

pub(super) fn read(spec: &str) -> Answer<Comparison> {
    Comparison::stored(spec)
}

fn controls(comparison: &Comparison) -> Vec<Control> {
    let control = |setting, group, value| Control {
        setting,
        group,
        value,
        numbers: Vec::new(),
        changed: false,
        fixed: false,
        is_file: false,
    };
    let group = |key| if ["seeds", "budget", "unit"].contains(&key) { "Main" } else { "Scoring" };
    let own =
        settings_of(comparison.kind).filter_map(|it| Some((it, comparison.values.get(it.key)?)));
    let threshold = comparison.common_threshold().map(|level| level.to_string());
    let shown = &comparison.presentation;
    let texts = TEXTS.iter().zip([&shown.title, &shown.x_label, &shown.y_label]);
    let mut controls =
        Vec::from_iter(own.map(|(it, value)| control(it, group(it.key), value.to_string())));
    controls.push(control(&THRESHOLD, "Scoring", threshold.unwrap_or(THRESHOLD.default.into())));
    controls.push(control(&FIGURE_WIDTH, "Figure", shown.figure_width.to_string()));
    controls
        .extend(texts.map(|(it, text)| control(it, "Figure", text.clone().unwrap_or_default())));
    controls
}

fn tests(comparison: &Comparison) -> Option<Tests> {
    let plan = comparison.plan()?;
    let tried = comparison.tried_families(&plan);
    let varies = comparison.arms.iter().any(|it| it.spec.task.env.physics.varied_names().is_some());
    Some(Tests {
        families: plan.families.iter().map(|family| family.name()).collect(),
        applicable: plan.families.iter().map(|family| tried.contains(family)).collect(),
        columns: plan.columns(),
        has_damage: comparison.tries_damage(&plan),
        first_grid_cell: (plan.config.grid && varies).then(|| plan.grid().start),
    })
}

fn papers_claims(comparison: &Comparison) -> Option<PapersClaims> {
    let (ready, training) = (comparison.ready()?, comparison.training());
    let size = |full| (ready.spec(full), ready.size(full) == (training.seeds, training.budget));
    Some(PapersClaims {
        title: ready.design.title,
        paper: ready.design.paper.cited(),
        claims: ready.claims().collect(),
        departures: ready.design.departures,
        sizes: vec![size(false), size(true)],
    })
}

fn description(comparison: &Comparison, side_effects: String) -> Answer {
    let bytes = comparison.room(memory::MOST_TAB_THREADS as usize, memory::TAB).1;
    fits_a_tab(bytes)?;
    let (steps, seconds) = comparison.cost();
    let arms = comparison.arms.iter().zip(comparison.labels()).enumerate();
    let arms = arms.map(|(index, (arm, label))| ArmDescription {
        letter: letter(index),
        algo: arm.spec.method.id,
        typed: arm.typed(),
        settings: arm.own_settings(),
        label,
        own_label: arm.own_label().to_owned(),
        keys: arm.sweepable().collect(),
    });
    to_js(&StudyDescription {
        env: comparison.arms[0].spec.entry.id,
        own_name: comparison.arms[0].spec.own_name(),
        heading: match comparison.arms.len() {
            ..=MOST_SHOWN => comparison.labels().join(" or "),
            count => format!("{count} arms"),
        },
        typed: comparison.typed(),
        claim: claim_name(comparison.claim),
        identity: comparison.fingerprinted(),
        series: (0..comparison.arms.len()).map(|arm| comparison.series(arm)).collect(),
        title: comparison.presentation.title.clone(),
        arms: arms.collect(),
        controls: controls(comparison),
        differences: comparison.differences_table(),
        methods: comparison.methods(),
        caption: comparison.caption(match comparison.plan() {
            Some(plan) if plan.has_damage() && plan.cells().len() == 1 => "damage",
            Some(_) => "grid",
            None => "figure",
        }),
        has_tails: comparison.shows_its_tails(),
        bibtex: comparison.bibtex(),
        sweep_caption: (!comparison.sweep().is_empty()).then(|| comparison.caption("sweep")),
        tests: tests(comparison),
        ready: papers_claims(comparison),
        side_effects,
        is_trainable: comparison.check_trainable().is_ok(),
        pieces: comparison.runs(),
        cost: Cost { steps, seconds, mebibytes: bytes.div_ceil(memory::MIB) },
    })
}

#[wasm_bindgen(js_name = describeStudy, unchecked_return_type = "StudyDescription")]
pub fn describe_study(spec: &str) -> Answer {
    description(&read(spec)?, String::new())
}

#[wasm_bindgen(js_name = changeStudy, unchecked_return_type = "StudyDescription")]
pub fn change_study(spec: &str, key: &str, value: &str) -> Answer {
    let before = read(spec)?;
    let changed = before.changed(key, value)?;
    description(&changed, before.side_effects(key, &changed))
}

/// The shared link of a study that came to this fingerprint.
#[wasm_bindgen(js_name = studyLink)]
pub fn study_link(spec: &str, fingerprint: &str) -> Answer<String> {
    Ok(read(spec)?.link(Fingerprint(u64::from_str_radix(fingerprint, 16).map_err(failed)?)))
}

/// A study's spec as it is handed out: with only what training reaches of a user's files.
#[wasm_bindgen(js_name = sharedStudy)]
pub fn shared_study(text: &str) -> Answer<String> {
    let study = read(text)?;
    Ok(if study.claim == Claim::None { study.shared().typed() } else { text.to_owned() })
}

/// The typed comparison that trains a run's spec over many seeds.
#[wasm_bindgen(js_name = overSeeds)]
pub fn over_seeds(spec: &str) -> Answer<String> {
    Ok(Comparison::of_run(&parse(spec)?)?.typed())
}

/// The typed study that tests a run's best policy.
#[wasm_bindgen(js_name = robustnessOf)]
pub fn robustness_of(spec: &str) -> Answer<String> {
    Ok(Comparison::robustness_of(vec![parse(spec)?])?.typed())
}

/// The `scores` or the `sweep`. Any other chart is of curves: a quantity's if they are given.
#[wasm_bindgen(js_name = comparisonChart, unchecked_return_type = "Figure")]
pub fn comparison_chart(
    spec: &str,
    #[wasm_bindgen(unchecked_param_type = "Row[]")] rows: JsValue,
    chart: &str,
    #[wasm_bindgen(unchecked_param_type = "Point[][]")] curves: JsValue,
    canvas: Ts<Canvas>,
) -> Answer {
    let (comparison, rows, canvas) = (read(spec)?, from_js::<Vec<Row>>(rows)?, from_js(canvas)?);
    let curves: Vec<Vec<Point>> = from_js(curves)?;
    let quantity = (!curves.is_empty()).then_some((chart, &curves[..]));
    to_js(&match chart {
        "scores" => plot::last_scores(&comparison, &rows, canvas),
        "sweep" => plot::sweep_chart(&comparison, &rows, canvas),
        _ => plot::median_curves(&comparison, &rows, quantity, canvas),
    })
}

/// The scan of the family with this index, the grid of the arm with it, or the efforts.
#[wasm_bindgen(js_name = robustnessChart, unchecked_return_type = "Figure")]
pub fn robustness_chart(
    spec: &str,
    #[wasm_bindgen(unchecked_param_type = "Profile[]")] profiles: JsValue,
    chart: &str,
    index: usize,
    canvas: Ts<Canvas>,
) -> Answer {
    let (study, profiles, canvas) =
        (read(spec)?, from_js::<Vec<Profile>>(profiles)?, from_js(canvas)?);
    to_js(&match chart {
        "scan" => plot::scan(&study, &profiles, index, canvas),
        "grid" => plot::grids(&study, &profiles, &[index.min(study.arms.len() - 1)], canvas),
        _ => plot::efforts(&study, &profiles, canvas),
    })
}
