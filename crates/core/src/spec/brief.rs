//! What a teacher adds to a run's link to make it a lesson or homework. None of it affects the run.

use crate::env::compiled::is_files_key;
use crate::experiment::table;
use crate::registry::{ENVIRONMENTS, METHODS};
use crate::settings::config::{Choice, typed};
use crate::settings::pairs::{Pairs, encode_free_text, is_same_key};
use crate::settings::{Setting, Value, choice};
use evotab_text::error::{Error, Result, quoted, suggestion};
use evotab_text::words::grouped;
use serde::Serialize;

const LONGEST_PROMPT: usize = 1000;

/// A name in a link, and a label.
pub const PANELS: &[(&str, &str)] = &[
    ("stage", "The stage"),
    ("curve", "Learning curve"),
    ("hands", "Hands on"),
    ("episode", "Episode plots"),
    ("landscape", "Fitness landscape"),
    ("actions", "Action map"),
    ("network", "Network"),
    ("rule", "Update rule"),
    ("map", "Behaviour descriptors"),
    ("charts", "The method's own charts"),
    ("payoffs", "Payoffs"),
    ("tools", "Exports and further tools"),
];

/// What homework leaves to the student unless it says otherwise: all but the task and its test.
pub const HOMEWORK_CONTROLS: &[&str] = &[
    "algo",
    "all-run",
    "all-method",
    "all-policy",
    "episodes",
    "starts",
    "validation",
    "all-robustness",
];

choice! {
    pub enum BudgetUnit {
        Steps = "steps",
        Episodes = "episodes",
        Iterations = "iterations",
    }
}

const BUDGET: Setting = Setting::whole("Budget", 1, u32::MAX)
    .named("budget")
    .help("The most that a run which is handed in may train for.");
pub const UNIT: Setting = Setting::choice("Budget in")
    .named("unit")
    .help("What the budget counts. Validation and tests are not counted.");
const TARGET: Setting = Setting::real("Target", -1e12, 1e12)
    .named("target")
    .help("The score to reach. With only a budget, it is the task's own target.");

pub const SETTINGS: &[Setting] = &[
    Setting::new("Prompt", crate::settings::Kind::Text { longest: LONGEST_PROMPT }).named("prompt").help(
        "What to do or to look for. A link with a prompt, controls or homework waits for Train.",
    ),
    BUDGET,
    typed::<BudgetUnit>(UNIT),
    TARGET,
];

pub const KEYS: [&str; 6] = ["prompt", "controls", "panels", "budget", "unit", "target"];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Brief {
    pub prompt: Option<String>,
    /// The keys and groups that may be changed. None is all of them.
    pub controls: Option<Vec<String>>,
    /// None is the usual page.
    pub panels: Option<Vec<String>>,
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = r#"[number, "steps" | "episodes" | "iterations"] | null"#)
    )]
    pub budget: Option<(u32, &'static str)>,
    pub target: Option<f64>,
}

fn group_name(heading: &str) -> String {
    format!("all-{}", heading.to_lowercase())
}

/// All that `controls` may name, whatever the task and the method.
fn control_names() -> Vec<String> {
    let tasks = ENVIRONMENTS.iter().map(|env| table::groups(env, METHODS[0], &[]));
    let methods = METHODS.iter().map(|method| table::groups(ENVIRONMENTS[0], method, &[]));
    let names = tasks.chain(methods).flatten().flat_map(|(heading, settings)| {
        settings.iter().map(|setting| setting.key.to_owned()).chain([group_name(heading)])
    });
    names.chain(["algo".to_owned()]).collect()
}

/// Names joined by dots, or `none`.
fn names(pairs: &Pairs, key: &str, known: fn() -> Vec<String>) -> Result<Option<Vec<String>>> {
    let Some(text) = pairs.get(key) else { return Ok(None) };
    let (known, mut names) = (known(), Vec::new());
    for name in text.split(['.', ',']).map(str::trim).filter(|name| !["", "none"].contains(name)) {
        if !(known.iter().any(|other| other == name) || key == "controls" && is_files_key(name)) {
            let hint = suggestion(name, known.iter().map(String::as_str));
            let allowed = match key {
                "panels" => known.join(", "),
                _ => "algo, a setting's key, or a group such as all-method".to_owned(),
            };
            return Err(Error::new(format!(
                "{key} cannot have {}.{hint} It takes names joined by dots: {allowed}.",
                quoted(name)
            )));
        }
        if !names.iter().any(|other| other == name) {
            names.push(name.to_owned());
        }
    }
    Ok(Some(names))
}

/// A budget may be typed as the page writes it, such as 100,000.
fn ungrouped(text: &str) -> String {
    let digits = text.replace([',', ' '], "");
    let is_grouped = |count: u32| grouped(count.into()) == text.replace(' ', ",");
    if digits.parse().is_ok_and(is_grouped) { digits } else { text.to_owned() }
}

impl Brief {
    pub fn read(pairs: &Pairs) -> Result<Self> {
        let budget = pairs.get(BUDGET.key).map(|it| BUDGET.parse_as(&ungrouped(it))).transpose()?;
        let unit =
            pairs.get(UNIT.key).map(|it| typed::<BudgetUnit>(UNIT).parse_as(it)).transpose()?;
        if budget.is_none() && unit.is_some() {
            return Err(Error::new("unit applies only when there is a budget."));
        }
        let unit = unit.unwrap_or(BudgetUnit::Steps).id();
        let brief = Self {
            prompt: pairs.paragraphs("prompt", LONGEST_PROMPT)?,
            controls: names(pairs, "controls", control_names)?,
            panels: names(pairs, "panels", || PANELS.iter().map(|it| it.0.to_owned()).collect())?,
            budget: budget.map(|budget| (budget, unit)),
            target: pairs.get(TARGET.key).map(|it| TARGET.parse_as(it)).transpose()?,
        };
        Ok(if brief.is_homework() { brief.with_rules() } else { brief })
    }

    pub(crate) fn is_homework(&self) -> bool {
        self.budget.is_some() || self.target.is_some()
    }

    /// With the usual controls of homework, if it names none.
    pub fn with_rules(self) -> Self {
        let usual = || HOMEWORK_CONTROLS.iter().map(|name| (*name).to_owned()).collect();
        Self { controls: Some(self.controls.unwrap_or_else(usual)), ..self }
    }

    /// Whether this key, of the group with this heading, may be changed.
    pub fn frees(&self, key: &str, heading: &str) -> bool {
        self.controls.as_ref().is_none_or(|names| {
            names.iter().any(|name| is_same_key(name, key)) || names.contains(&group_name(heading))
        })
    }

    /// As `key=value`.
    pub(super) fn parts(&self) -> Vec<String> {
        let list = |names: &Vec<String>| match names.len() {
            0 => "none".to_owned(),
            _ => names.join("."),
        };
        let values = [
            self.prompt.as_deref().map(encode_free_text),
            self.controls.as_ref().map(list),
            self.panels.as_ref().map(list),
            self.budget.map(|(most, _)| most.to_string()),
            self.budget.map(|(_, unit)| unit.to_owned()),
            self.target.map(|target| Value::Real(target).to_string()),
        ];
        let pairs = KEYS.iter().zip(values);
        pairs.filter_map(|(key, value)| Some(format!("{key}={}", value?))).collect()
    }
}
