//! From a file and its settings to an environment.

use super::compiler::Memory;
use super::file::{File, program_for, request};
use super::lanes::{Wrapped, compiled};
use super::picture::{Beneath, Picture};
use super::probe::{Probe, axis, probe};
use super::settings::{HORIZON, SHOWN};
use crate::env::common::Visibility;
use crate::env::{Descriptor, EnvEntry, EnvSpec, Environment, Interface, Mishaps, Observed};
use crate::render::Render;
use crate::settings::Values;
use crate::settings::config::Field;
use crate::space::{Actions, Axis, Bounds};
use evotab_tape::program::{ActionSpace, Problem, Program, Quantity, Request};
use evotab_text::error::Result;
use std::sync::{Arc, Mutex};

pub fn actions_of(space: &ActionSpace) -> Actions {
    match space {
        ActionSpace::Discrete(count) => Actions::Discrete(*count),
        ActionSpace::Box(bounds) => {
            Actions::Box(bounds.iter().map(|&[low, high]| Bounds { low, high }).collect())
        }
        ActionSpace::Unbounded(count) => Actions::Unbounded(*count),
        ActionSpace::Choices(all) => Actions::Unbounded(all.iter().map(|it| it.1).sum()),
    }
}

impl File {
    pub fn environment(&self, entry: &EnvEntry, values: &Values) -> Result<Environment> {
        static PROBES: Memory<(Request, Values), (Arc<Probe>, Arc<Mishaps>)> = Memory::new();
        let (request, base) = request(entry, &self.text, values)?;
        let program = program_for(request.clone())?;
        let wrapped = base.as_ref().map(|Environment { spec, factory, .. }| Wrapped {
            factory: factory.clone(),
            observations: spec.observations.len(),
            outputs: spec.actions.outputs(),
            horizon: spec.horizon,
        });
        // Under a wrapper, the setting is the limit of the wrapped task, which the wrapper may outlast.
        let least = if base.is_some() && program.has_own_limit { program.horizon } else { 0 };
        let (actions, horizon) =
            (actions_of(&program.actions), u32::read(values.get(HORIZON.key)).max(least));
        let new = |mishaps| compiled(program.clone(), wrapped.clone(), mishaps);
        let world =
            values.only(|key| key == HORIZON.key || entry.settings.iter().any(|it| it.key == key));
        let (probe, met) = PROBES.recall((request, world), |_| {
            let mishaps = Arc::new(Mishaps::default());
            let found = probe(&mut *new(mishaps.clone()), &program, &actions, horizon);
            Ok((Arc::new(found), mishaps))
        })?;

        let mut spec = own_spec(&program, &probe, actions, horizon);
        spec.shows_parameters = Visibility::read(values.get(SHOWN.key)) == Visibility::Shown;
        spec.mishaps.note(None, met.warning.get().cloned());
        // The compiler's own objections say more than a failure that follows from them.
        spec.objections
            .extend(met.failure.get().filter(|_| program.objections.is_empty()).cloned());
        let action_names =
            (0..spec.actions.outputs()).map(|index| format!("action {index}")).collect();
        let own = Picture {
            env: Mutex::new(new(Arc::default())),
            program: program.clone(),
            probe,
            actions: action_names,
        };
        let mut render: Arc<dyn Render> = Arc::new(own);
        if let Some(Environment { spec: base, render: picture, .. }) = base {
            if let Some(picture) = picture.filter(|_| program.drawing.is_empty()) {
                render = Arc::new(Beneath {
                    base: picture,
                    size: base.state_size,
                    has_its_actions: base.actions == spec.actions,
                });
            }
            spec = round(base, spec, &program);
        }
        let mishaps = spec.mishaps.clone();
        let factory = Arc::new(move || -> Box<dyn crate::env::VectorEnv> {
            compiled(program.clone(), wrapped.clone(), mishaps.clone())
        });
        Ok(Environment { spec, factory, render: Some(render) })
    }
}

fn own_spec(program: &Program, probe: &Probe, actions: Actions, horizon: u32) -> EnvSpec {
    /// In multiplications of a policy's.
    const INSTRUCTION: usize = 2;
    let (code, has_own) = (&program.code, !program.behaviour.is_empty());
    let ranged = |own: &Quantity, found| {
        own.range
            .map_or_else(|| axis(&own.name, found), |[low, high]| Axis::new(&own.name, low, high))
    };
    let observed = |(own, &found)| {
        let Axis { name, low, high } = ranged(own, found);
        Observed { name, scale: (high - low) / 2.0 }
    };
    let described = if has_own { &program.behaviour } else { &program.observations };
    let notes = code.state - code.describe.outputs.len()..code.state;
    let behaviour = notes
        .zip(described)
        .map(|(note, own)| Descriptor::final_state(note, ranged(own, probe.state[note])));
    let work = code.step.instructions.len()
        + code.observe.instructions.len()
        + code.state
        + probe.repeated;
    let choices =
        if let ActionSpace::Choices(all) = &program.actions { all.clone() } else { Vec::new() };
    let overflow = probe.overflows.then(|| {
        "Random actions reach a reward that is not finite. A reward must stay below 3e38. Look for a \
         division by zero, or a root or a logarithm of a negative number."
            .to_owned()
    });
    let usual = EnvSpec::new(
        program.observations.iter().zip(&probe.observations).map(observed).collect(),
        actions,
        behaviour.collect(),
        horizon,
    );
    EnvSpec {
        state_size: code.state,
        notes: code.state - program.pushed.len(),
        can_be_pushed: !program.pushed.is_empty(),
        reward_threshold: program.reward_threshold.unwrap_or(f64::INFINITY),
        poor_return: (2.0 * probe.cost).into(),
        cautions: program.cautions.iter().map(Problem::to_string).chain(overflow).collect(),
        objections: program.objections.iter().map(Problem::to_string).collect(),
        horizon_is_imposed: !program.has_own_limit,
        step_cost: (INSTRUCTION * work) as u64,
        step_seconds: program.step_seconds.unwrap_or(usual.step_seconds),
        interface: Some(Interface {
            observation: program.parts.clone(),
            action: program.action_form.clone(),
            choices,
        }),
        ..usual
    }
}

/// A wrapper's spec. Its state begins with the wrapped task's, and then has that one's return.
fn round(base: EnvSpec, own: EnvSpec, program: &Program) -> EnvSpec {
    let has_own_behaviour = !own.behaviour.is_empty();
    let size = base.state_size;
    let beneath = |Descriptor { axis, measure }: Descriptor| {
        Descriptor::new(axis, move |end| {
            measure(&crate::env::Ending { state: &end.state[..size], ..*end })
        })
    };
    EnvSpec {
        observations: if program.sees_as_base { base.observations } else { own.observations },
        notes: own.state_size - (size - base.notes),
        base_return: Some(size),
        behaviour: if has_own_behaviour {
            own.behaviour
        } else {
            base.behaviour.into_iter().map(beneath).collect()
        },
        spatial: base.spatial && !has_own_behaviour,
        cautions: [base.cautions, own.cautions].concat(),
        step_cost: own.step_cost + base.step_cost * if program.is_in_step { 1 } else { 4 },
        objections: [base.objections, own.objections].concat(),
        remarks: base.remarks,
        model_name: base.model_name,
        // The target was set for the task as it is.
        reward_threshold: if program.changes_only_reward {
            base.reward_threshold
        } else {
            f64::INFINITY
        },
        threshold_is_fixed: base.threshold_is_fixed && program.changes_only_reward,
        shows_parameters: base.shows_parameters,
        can_be_pushed: base.can_be_pushed,
        track: base.track,
        step_seconds: base.step_seconds,
        ..own
    }
}
