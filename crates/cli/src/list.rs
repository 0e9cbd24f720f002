//! `list`: the settings tables, as text or as the manual's reference page.

use evotab_core::env::compiled::settings as compiled;
use evotab_core::experiment::table;
use evotab_core::method::agents;
use evotab_core::policy;
use evotab_core::registry::{ENVIRONMENTS, METHODS};
use evotab_core::rollout::conditions;
use evotab_core::settings::Setting;
use evotab_core::spec::{Spec, brief};
use evotab_studies::compare;
use std::io::{Result, Write};

const INTRODUCTION: &str = "\
# Settings

`evotab list --markdown` writes this page. [Links](links.md) explains how settings are spelled.

A typed spec takes what it leaves out from the preset of its environment and method, which overrides
the defaults below. `evotab list 'env=Pendulum-v1&algo=es'` shows the values that result.";

fn allowed(setting: &Setting) -> String {
    let condition =
        setting.only_when.map(|(key, any)| format!(", when {key} is {}", any.join(" or ")));
    setting.kind.describe() + &condition.unwrap_or_default()
}

struct Page<'a> {
    out: &'a mut dyn Write,
    markdown: bool,
}

impl Page<'_> {
    fn part(&mut self, name: &str) -> Result<()> {
        if self.markdown {
            writeln!(self.out, "\n## {name}")
        } else {
            writeln!(self.out, "\n{}", name.to_uppercase())
        }
    }

    fn table(&mut self, heading: &str, about: &str, settings: &[Setting]) -> Result<()> {
        if self.markdown {
            writeln!(self.out, "\n### {heading}\n\n{about}")?;
            if !settings.is_empty() {
                writeln!(self.out, "\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|")?;
            }
        } else {
            writeln!(self.out, "\n{heading}\n  {about}")?;
        }
        for setting @ Setting { key, default, label, help, .. } in settings {
            let allowed = allowed(setting);
            if self.markdown {
                let default =
                    if default.is_empty() { "none".to_owned() } else { format!("`{default}`") };
                writeln!(self.out, "| `{key}` | {default} | {allowed} | {label}. {help} |")?;
            } else {
                writeln!(self.out, "    {:<22} {label}: {allowed}", format!("{key}={default}"))?;
            }
        }
        Ok(())
    }
}

pub(super) fn everything(markdown: bool, out: &mut dyn Write) -> Result<()> {
    let hint =
        "Presets override these defaults; `evotab list SPEC` shows the values that a spec gets.";
    writeln!(out, "{}", if markdown { INTRODUCTION } else { hint })?;
    let mut page = Page { out, markdown };
    page.part("Environments")?;
    for entry in ENVIRONMENTS {
        let about = format!("{} Without algo, the method is {}.", entry.summary, entry.method);
        page.table(&format!("env={}", entry.id), &about, entry.settings)?;
    }
    let about = "Of a Gymnasium file, and of a wrapper round any task with one agent. Each argument of its \
                 __init__ is a setting too, called arg-NAME.";
    page.table("Own tasks", about, &compiled::SETTINGS)?;
    page.part("Methods")?;
    for method in METHODS {
        let presets =
            method.presets.iter().map(|(name, label, _)| format!(" preset={name}: {label}."));
        let about = format!("{}. {}{}", method.title, method.summary, presets.collect::<String>());
        let (about, settings) = match method.agent() {
            Some(_) => (about + " Its settings are under Agents.", &[][..]),
            None => (about, method.settings),
        };
        page.table(&format!("algo={}", method.id), &about, settings)?;
    }
    let about = "Of the learners that act step by step. Each takes those that it uses, and hidden, validation and test.";
    page.table("Agents", about, agents::settings::AgentsConfig::SETTINGS)?;
    page.part("Settings of every run")?;
    page.table("Run", "What to train, and how far.", table::RunConfig::SETTINGS)?;
    page.table("Policy", "What is learned.", policy::PolicyConfig::SETTINGS)?;
    let own = &policy::TeamsConfig::SETTINGS[policy::NetworkConfig::SETTINGS.len()..];
    page.table("Policy in a game", "For a search. It takes the place of filter.", own)?;
    let about = "The episodes that policies are judged on.";
    page.table("Scoring", about, table::ScoringConfig::SETTINGS)?;
    let about = "Perturbations in training, for a search, trpo or ppo with a single agent.";
    page.table("Robustness", about, conditions::RobustnessConfig::SETTINGS)?;
    let panels: Vec<_> = brief::PANELS.iter().map(|(name, _)| *name).collect();
    let about = format!(
        "None of these changes the run. Two more keys take names joined by dots, or none. controls has what \
         may be changed: algo, any keys, and groups such as all-method. For homework it is {} unless given. \
         panels has what is shown, of {}.",
        brief::HOMEWORK_CONTROLS.join("."),
        panels.join(", ")
    );
    page.table("Lessons and homework", &about, brief::SETTINGS)?;
    page.part("Settings of a study")?;
    page.table("Training", "Also for a robustness study.", compare::TrainingConfig::SETTINGS)?;
    let about = "How every arm is scored.";
    page.table("kind=comparison", about, compare::CheckpointsConfig::SETTINGS)?;
    let about = "The tests of each trained policy.";
    page.table("kind=robustness", about, compare::robustness::TestsConfig::SETTINGS)?;
    let shown = [&[compare::THRESHOLD, compare::FIGURE_WIDTH], &compare::TEXTS[..]].concat();
    page.table("Tables and figures", "None of these changes the fingerprint.", &shown)
}

pub(super) fn resolved(spec: &Spec, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{spec}")?;
    for (heading, settings) in spec.groups() {
        if settings.iter().all(|setting| spec.values.get(setting.key).is_none()) {
            continue;
        }
        writeln!(out, "\n{heading}")?;
        for Setting { key, label, help, .. } in settings {
            if let Some(value) = spec.values.get(key) {
                writeln!(out, "  {:<22} {label}. {help}", format!("{key}={value}"))?;
            }
        }
    }
    Ok(())
}

pub(super) fn studies(out: &mut dyn Write) -> Result<()> {
    for design in compare::ready::DESIGNS {
        writeln!(out, "{} ({})", design.title, design.paper.cited())?;
        for study in design.studies() {
            let [quick, full] = [false, true].map(|is_full| study.size(is_full).0);
            let command = format!("evotab {} {}", design.kind.command(), study.name());
            writeln!(out, "  {command:<42} {quick} seeds; {full} in full")?;
        }
    }
    writeln!(
        out,
        "\nEach takes minutes at most. A name with -full after it is for a cluster: see --jobs."
    )
}
