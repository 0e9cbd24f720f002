//! What the page builds its controls from.

use super::{Answer, fits_a_tab, parse, to_js};
use evotab_core::env::compiled::SOURCE;
use evotab_core::env::{Family, robot};
use evotab_core::experiment::memory;
use evotab_core::method::auto::AUTO;
use evotab_core::method::{Learning, Rule};
use evotab_core::registry::solved_rates::solved_rate;
use evotab_core::registry::{ENVIRONMENTS, METHODS};
use evotab_core::render::handles::Handles;
use evotab_core::render::scene::Scene;
use evotab_core::run::staged::{StagedEpisodes, StagedPolicy};
use evotab_core::settings::{Role, Setting, Value};
use evotab_core::space::Axis;
use evotab_core::spec::brief::{self, Brief};
use evotab_core::spec::{Claim, Spec};
use evotab_core::stage::action_names;
use evotab_studies::compare::ready::{DESIGNS, Design};
use evotab_studies::plot::Theme;
use evotab_text::error::Diagnostic;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Default, Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Named {
    id: &'static str,
    title: &'static str,
    summary: &'static str,
    /// The heading that it is listed under.
    group: &'static str,
    is_game: bool,
    /// Whether it is a Gymnasium file.
    is_own: bool,
    /// Each with its citation and its address.
    papers: Vec<(String, String)>,
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Catalogue {
    environments: Vec<Named>,
    methods: Vec<Named>,
    light: Vec<String>,
    dark: Vec<String>,
    heat: Vec<String>,
    most_threads: u64,
    /// What a run may use in a tab.
    mebibytes: u64,
    /// The ready robustness studies: a name, a label and a spec for each.
    studies: &'static [(&'static str, &'static str, &'static str)],
    experiments: Vec<PaperExperiment>,
    panels: &'static [(&'static str, &'static str)],
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Source<'a> {
    text: &'a str,
    class: &'a str,
    is_wrapper: bool,
}

fn source_of(spec: &Spec) -> Option<Source<'_>> {
    let is_wrapper = spec.task.env.scoring.base_return.is_some();
    spec.file.as_ref().map(|file| Source { text: &file.text, class: &file.class, is_wrapper })
}

#[derive(Serialize, tsify::Tsify)]
struct PaperExperiment {
    title: &'static str,
    paper: String,
    /// The name of each of its robots, with its spec.
    robots: Vec<(&'static str, String)>,
}

impl PaperExperiment {
    fn of(design: &'static Design) -> Self {
        let robots = design.studies().map(|it| (it.robot.name, it.spec(false))).collect();
        Self { title: design.title, paper: design.paper.cited(), robots }
    }
}

#[wasm_bindgen(unchecked_return_type = "Catalogue")]
pub fn catalogue() -> Answer {
    let environments = ENVIRONMENTS.iter().map(|entry| Named {
        id: entry.id,
        title: entry.title,
        summary: entry.summary,
        group: entry.family.title(),
        is_game: entry.family.is_game(),
        is_own: entry.family == Family::Own,
        papers: Vec::new(),
    });
    let methods = METHODS.iter().map(|method| Named {
        id: method.id,
        title: method.title,
        summary: method.summary,
        papers: method.papers.iter().map(|it| (it.cited(), it.address())).collect(),
        ..Named::default()
    });
    to_js(&Catalogue {
        environments: environments.collect(),
        methods: methods.collect(),
        light: Theme::Light.series_css(),
        dark: Theme::Dark.series_css(),
        heat: Theme::heat_css(32),
        studies: evotab_studies::compare::robustness::PRESETS,
        experiments: DESIGNS.iter().map(PaperExperiment::of).collect(),
        panels: brief::PANELS,
        mebibytes: memory::TAB / memory::MIB,
        most_threads: memory::MOST_TAB_THREADS,
    })
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Control {
    pub setting: &'static Setting,
    pub group: &'static str,
    pub value: String,
    /// The items of a value that is a list, such as walls or payoffs.
    pub numbers: Vec<f64>,
    /// Whether the value differs from the preset's.
    pub changed: bool,
    /// Whether a lesson keeps it from being changed.
    pub fixed: bool,
    /// Whether it has an editor of its own.
    pub is_file: bool,
}

#[derive(Serialize, tsify::Tsify)]
struct Preset {
    id: &'static str,
    label: &'static str,
    active: bool,
}

/// Upper estimates; the seconds are on one thread.
#[derive(Serialize, tsify::Tsify)]
pub(super) struct Cost {
    pub steps: f64,
    pub seconds: f64,
    pub mebibytes: u64,
}

#[derive(Serialize, tsify::Tsify)]
struct Rate {
    method: &'static str,
    solved: u32,
    seeds: u32,
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    env: &'static str,
    /// The name of a user's own task or robot.
    own_name: Option<String>,
    algo: &'static str,
    heading: &'static str,
    best_algo: &'static str,
    title: Option<String>,
    typed: String,
    claim: ClaimName,
    controls: Vec<Control>,
    presets: Vec<Preset>,
    rates: Vec<Rate>,
    cautions: Vec<String>,
    /// The same cautions, for the editor to mark their lines.
    diagnostics: Vec<Diagnostic>,
    control: Option<&'static str>,
    rival: Option<String>,
    cost: Cost,
    iterations: u32,
    horizon: u32,
    step_seconds: f32,
    /// Whether it is shown at its true speed, even while it trains.
    is_robot: bool,
    /// Whether a person can turn the camera round the figure.
    can_orbit: bool,
    /// The robot's MJCF, if the user may change it.
    mjcf: Option<String>,
    source: Option<Source<'a>>,
    /// Whether it has a source, or may be given a wrapper.
    takes_source: bool,
    scene: Scene,
    /// Without one, the stage plots the signals.
    has_picture: bool,
    signals: Signals,
    /// The policy that came with the link, on its test episodes.
    carried: Option<StagedEpisodes>,
    axes: [&'a Axis; 2],
    spatial: bool,
    varied: Option<[&'a str; 2]>,
    company: Option<&'static str>,
    suited: Vec<&'static str>,
    game: Option<GameDescription>,
    brief: Brief,
    /// The keys that the brief fixes, `env` and `algo` among them.
    fixed: Vec<&'static str>,
    homework_target: Option<f64>,
    scored_measure: Option<&'static str>,
    #[tsify(type = "[string, string][]")]
    rule: Rule,
    handles: Option<Handles>,
    physics: Vec<&'a str>,
    has_landscape: bool,
    /// Whether it begins from a trained policy.
    has_start: bool,
    /// The keys of what the user may draw or fill in, such as walls.
    drawn: Vec<&'static str>,
}

#[derive(Serialize, tsify::Tsify)]
struct Signals {
    observations: Vec<String>,
    actions: Vec<String>,
}

#[derive(Serialize, tsify::Tsify)]
struct GameDescription {
    /// The actions' names, if it has a payoff table.
    actions: Option<&'static [&'static str]>,
}

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ClaimName {
    None,
    Edited,
    Fingerprint,
}

pub(super) fn claim_name(claim: Claim) -> ClaimName {
    match claim {
        Claim::None => ClaimName::None,
        Claim::Edited => ClaimName::Edited,
        Claim::Fingerprint(_) => ClaimName::Fingerprint,
    }
}

pub(super) fn description(spec: &Spec) -> Answer {
    let rival = spec.rival().transpose()?;
    fits_a_tab(spec.whole_memory())?;
    let (entry, typed) = (spec.entry, spec.typed());
    let mut controls = Vec::new();
    for (group, settings) in spec.groups() {
        for setting in settings {
            let Some(value) = spec.values.get(setting.key) else { continue };
            controls.push(Control {
                setting,
                group,
                value: value.to_string(),
                numbers: match value {
                    Value::List(wholes) => wholes.iter().copied().map(f64::from).collect(),
                    Value::Reals(reals) => reals.clone(),
                    _ => Vec::new(),
                },
                changed: setting.key != "seed" && typed.contains(&format!("&{}=", setting.key)),
                is_file: setting.role == Some(Role::Source),
                fixed: !spec.brief.frees(setting.key, group),
            });
        }
    }
    let is_active =
        |id| spec.changed("preset", id).is_ok_and(|preset| preset.values == spec.values);
    let presets = spec.method.presets.iter();
    let presets = presets.map(|&(id, label, _)| Preset { id, label, active: is_active(id) });

    let rate = |method| {
        solved_rate(entry.id, method).map(|(solved, seeds)| Rate { method, solved, seeds })
    };
    to_js(&Description {
        env: entry.id,
        own_name: spec.own_name(),
        algo: spec.method.id,
        heading: spec.method.title,
        best_algo: if entry.is_users() { AUTO.id } else { entry.method },
        title: spec.title.clone(),
        claim: claim_name(spec.claim),
        typed,
        controls,
        presets: presets.collect(),
        rates: METHODS.iter().filter_map(|method| rate(method.id)).collect(),
        cautions: spec.cautions().iter().map(ToString::to_string).collect(),
        diagnostics: spec.cautions(),
        control: spec.method.control,
        rival: rival.as_ref().map(Spec::typed),
        cost: Cost {
            steps: spec.most_steps(),
            seconds: spec.most_seconds() + rival.as_ref().map_or(0.0, |it| it.most_seconds()),
            mebibytes: spec.whole_memory().div_ceil(memory::MIB),
        },
        iterations: spec.iterations(),
        horizon: spec.task.horizon(),
        step_seconds: spec.task.env.display.step_seconds,
        can_orbit: spec.render().can_orbit(),
        is_robot: entry.family == Family::Robot || spec.render().can_orbit(),
        mjcf: robot::mjcf_of(entry.id, &spec.values),
        source: source_of(spec),
        takes_source: spec.file.is_some()
            || !entry.family.is_game() && spec.brief.frees(SOURCE.key, "File"),
        scene: spec.render().scene(),
        has_picture: !spec.render().is_blank(),
        signals: Signals {
            observations: spec.task.env.observations.iter().map(|it| it.name.clone()).collect(),
            actions: action_names(spec),
        },
        carried: spec.carried().flatten().map(|policy| {
            StagedEpisodes::tested(spec, vec![StagedPolicy::new(policy.clone(), 0, false)], 0)
        }),
        axes: spec.task.env.behaviour.map_axes(),
        spatial: spec.has_map(),
        varied: spec.task.env.physics.varied_names(),
        company: match spec.method.learning {
            Learning::Search(_) => Some("candidates"),
            Learning::OnPolicy(_) => Some("noisy tries"),
            Learning::Agents(_) | Learning::Race => None,
        },
        brief: spec.brief.clone(),
        fixed: spec.fixed().into_iter().map(|(key, _)| key).collect(),
        homework_target: spec.homework_target(),
        scored_measure: spec.scored_measure(),
        rule: spec.method.rule,
        handles: spec.render().handles(),
        physics: spec.task.env.physics.parameters.iter().map(|it| it.key.as_str()).collect(),
        drawn: spec.with_role(Role::Drawn).map(|setting| setting.key).collect(),
        has_start: spec.has_start(),
        has_landscape: spec.has_landscape(),
        suited: spec.suited_methods().map(|method| method.id).collect(),
        game: spec
            .task
            .game()
            .map(|it| GameDescription { actions: it.table.as_ref().map(|table| table.1) }),
    })
}

#[wasm_bindgen(unchecked_return_type = "Description")]
pub fn describe(spec: &str) -> Answer {
    description(&parse(spec)?)
}

/// The settings in an `.evotab` file.
#[wasm_bindgen(js_name = describeFile, unchecked_return_type = "Description")]
pub fn describe_file(file: &[u8]) -> Answer {
    description(&evotab_core::run::checkpoint::spec_of(file)?)
}

/// The spec after one control was changed.
#[wasm_bindgen(unchecked_return_type = "Description")]
pub fn change(spec: &str, key: &str, value: &str) -> Answer {
    description(&parse(spec)?.changed(key, value)?)
}

/// The value of `model` for this MJCF. It fails with the cause if the model cannot be read.
#[wasm_bindgen(js_name = packModel)]
pub fn pack_model(mjcf: &str) -> Answer<String> {
    robot::source::packed(mjcf)
}
