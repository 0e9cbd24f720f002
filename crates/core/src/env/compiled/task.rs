//! From a file and its settings to an environment.

use super::compiler::Memory;
use super::file::{File, program_for, request};
use super::lanes::{Parts, Wrapped, compiled};
use super::physics::RobotsCalls;
use super::picture::Picture;
use super::probe::{Probe, axis, probe};
use super::robot_picture::RobotPicture;
use super::settings::{HORIZON, SHOWN};
use crate::env::common::Visibility;
use crate::env::{Descriptor, EnvEntry, EnvSpec, Environment, EpisodeEnd, Interface, Observed};
use crate::env::{RuntimeProblems, StateSpace, VectorEnv};
use crate::render::{InnerPicture, Render};
use crate::settings::Values;
use crate::space::{Actions, Axis, Bounds};
use evotab_tape::program::{ActionSpace, Drawn, Figure, Program, Quantity, Request};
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
        static PROBES: Memory<(Request, Values), (Arc<Probe>, Arc<RuntimeProblems>)> =
            Memory::new(|it| it.0.source.len());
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
            (actions_of(&program.actions), values.typed::<u32>(HORIZON.key).max(least));
        static ROBOTS: Memory<Request, Option<Arc<RobotsCalls>>> =
            Memory::new(|it| it.source.len());
        let robot = ROBOTS.recall(request.clone(), |_| RobotsCalls::of(&program))?;
        let parts = Parts { program: program.clone(), wrapped, robot };
        let new = |problems| compiled(parts.clone(), problems);
        let world =
            values.only(|key| key == HORIZON.key || entry.settings.iter().any(|it| it.key == key));
        let (probe, met) = PROBES.recall((request, world), |_| {
            let problems = Arc::new(RuntimeProblems::default());
            let found = probe(&mut *new(problems.clone()), &program, &actions, horizon);
            Ok((Arc::new(found), problems))
        })?;

        let mut spec = own_spec(&program, &probe, actions, horizon);
        spec.physics.shows_parameters =
            values.typed::<Option<_>>(SHOWN.key) == Some(Visibility::Shown);
        spec.notices.runtime.note(None, met.warning.get().cloned());
        // The compiler's own objections say more than a failure that follows from them.
        spec.notices
            .objections
            .extend(met.failure.get().filter(|_| program.objections.is_empty()).cloned());
        let actions = (0..spec.actions.outputs()).map(|index| format!("action {index}")).collect();
        let env = Mutex::new(new(Arc::default()));
        let picture = Picture { env, program: program.clone(), probe, actions };
        let mut render: Arc<dyn Render> = match (&parts.robot, &program.drawing[..]) {
            (Some(robot), [Drawn { figure: Figure::Robot(slots), .. }]) => {
                Arc::new(RobotPicture::new(picture, robot.plans[0].clone(), slots))
            }
            _ => Arc::new(picture),
        };
        if let Some(robot) = &parts.robot {
            spec.step_cost += robot.step_cost;
            spec.physics.is_users_robot = true;
            spec.notices.remarks.clone_from(&robot.plans[0].model.departures);
        }
        if let Some(Environment { spec: base, render: picture, .. }) = base {
            // A wrapper without a `draw` shows the picture of the task that it wraps.
            if let Some(inner) = picture.filter(|_| program.drawing.is_empty()) {
                let has_its_actions = base.actions == spec.actions;
                render =
                    Arc::new(InnerPicture { inner, part: 0..base.state.size, has_its_actions });
            }
            spec = wrapper_spec(base, spec, &program);
        }
        let problems = spec.notices.runtime.clone();
        let factory =
            Arc::new(move || -> Box<dyn VectorEnv> { compiled(parts.clone(), problems.clone()) });
        Ok(Environment { spec, factory, render: Some(render) })
    }
}

fn own_spec(program: &Program, probe: &Probe, actions: Actions, horizon: u32) -> EnvSpec {
    /// An instruction costs about this many of a policy's multiplications.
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
         division by zero, a root or a logarithm of a negative number, or an empty cell in a table."
            .into()
    });
    let mut spec = EnvSpec::new(
        program.observations.iter().zip(&probe.observations).map(observed).collect(),
        actions,
        behaviour.collect(),
        horizon,
    );
    spec.state.size = code.state;
    spec.state.notes = code.state - program.pushed.len();
    spec.state.can_be_pushed = !program.pushed.is_empty();
    spec.scoring.reward_threshold = program.reward_threshold.unwrap_or(f64::INFINITY);
    spec.scoring.typical_reward = probe.reward;
    spec.scoring.poor_return = (2.0 * probe.cost).into();
    spec.notices.cautions = program.cautions.iter().cloned().chain(overflow).collect();
    spec.notices.objections = program.objections.clone();
    spec.scoring.horizon_is_imposed = !program.has_own_limit;
    spec.step_cost = (INSTRUCTION * work) as u64;
    spec.display.step_seconds = program.step_seconds.unwrap_or(spec.display.step_seconds);
    spec.interface = Some(Interface {
        observation: program.parts.clone(),
        action: program.action_form.clone(),
        choices,
    });
    spec
}

/// A wrapper's state begins with the wrapped task's state, and then has that task's return.
fn wrapper_spec(base: EnvSpec, mut spec: EnvSpec, program: &Program) -> EnvSpec {
    let size = base.state.size;
    let of_base = |Descriptor { axis, measure }: Descriptor| {
        Descriptor::new(axis, move |end| measure(&EpisodeEnd { state: &end.state[..size], ..*end }))
    };
    if program.sees_as_base {
        spec.observations = base.observations;
    }
    if spec.behaviour.descriptors.is_empty() {
        spec.behaviour.descriptors = base.behaviour.descriptors.into_iter().map(of_base).collect();
        spec.behaviour.spatial = base.behaviour.spatial;
    }
    let notes = spec.state.size - (size - base.state.notes);
    spec.state = StateSpace { size: spec.state.size, notes, ..base.state };
    spec.has_constant_observations = base.has_constant_observations;
    spec.step_cost += base.step_cost * if program.is_in_step { 1 } else { 4 };
    spec.physics.shows_parameters = base.physics.shows_parameters;
    spec.scoring.base_return = Some(size);
    // The target was set for the task as it is.
    let keeps_target = program.changes_only_reward;
    spec.scoring.reward_threshold =
        if keeps_target { base.scoring.reward_threshold } else { f64::INFINITY };
    spec.scoring.threshold_is_fixed = keeps_target && base.scoring.threshold_is_fixed;
    spec.notices.cautions.splice(..0, base.notices.cautions);
    spec.notices.objections.splice(..0, base.notices.objections);
    spec.notices.remarks = base.notices.remarks;
    spec.display.model_name = base.display.model_name;
    spec.display.step_seconds = base.display.step_seconds;
    spec
}
