//! The physics that the tapes of a robot's task call.

use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use evotab_physics::fields::Slot;
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mjcf::compiled;
use evotab_physics::mjcf::includes::Absence;
use evotab_physics::shortcut::{Shortcut, ShortcutSimulation};
use evotab_tape::code::{Op, PhysicsCall};
use evotab_tape::program::Program;
use evotab_text::error::{Error, Result};
use std::sync::Arc;

struct Prepared {
    plan: usize,
    call: Call,
    outputs: usize,
    /// A faster engine, if one can do all that this call asks.
    shortcut: Option<Arc<Shortcut>>,
}

/// What all of a task's threads share.
pub(super) struct RobotsCalls {
    /// There is one for each way in which the task has changed the model's fixed numbers.
    pub plans: Vec<Arc<Plan>>,
    /// The calls of the task's code, and those of its code with varied arguments.
    calls: [Vec<Prepared>; 2],
    pub step_cost: u64,
}

impl RobotsCalls {
    pub(super) fn of(program: &Program) -> Result<Option<Arc<Self>>> {
        let Some(robot) = &program.robot else { return Ok(None) };
        let mut open = |asked: &str| {
            robot
                .files
                .iter()
                .find(|it| it.0 == asked)
                .map(|it| it.1.clone())
                .ok_or(Absence::Missing)
        };
        let compiled::Compiled { model, joined, .. } =
            compiled::read(&robot.main.0, &robot.main.1, &mut open).map_err(|_| {
                Error::new(
                    "The compiler is of another release: it read a model that this one refuses.",
                )
            })?;
        let (mut patches, mut plans) = (Vec::new(), Vec::new());
        let mut plan_for = |own: &[(u32, u64)]| -> Result<(usize, Arc<Plan>)> {
            if !patches.iter().any(|it| it == own) {
                let mut model = model.clone();
                own.iter().for_each(|&(slot, bits)| {
                    model[Slot(slot).field()][Slot(slot).index()] = f64::from_bits(bits)
                });
                plans.push(Arc::new(Plan::new(model).map_err(Error::new)?));
                patches.push(own.to_vec());
            }
            let index = patches.iter().position(|it| it == own).unwrap_or_default();
            Ok((index, plans[index].clone()))
        };
        let stepping = program.code.calls.iter().find(|it| it.nstep > 0);
        plan_for(stepping.map_or(&[], |it| &it.patches))?;
        let mut prepared = |own: &PhysicsCall| {
            let [inputs, outputs] = [&own.inputs, &own.outputs]
                .map(|all| all.iter().map(|&it| Slot(it)).collect::<Vec<_>>());
            let (index, plan) = plan_for(&own.patches)?;
            let shortcut = own
                .patches
                .is_empty()
                .then(|| Shortcut::new(&joined, &plan, own.nstep, &inputs, &outputs))
                .flatten();
            Ok(Prepared {
                plan: index,
                outputs: outputs.len(),
                call: Call::new(&plan, own.nstep, inputs, outputs),
                shortcut: shortcut.map(Arc::new),
            })
        };
        let varied = program
            .varied
            .iter()
            .flat_map(|it| &it.0.calls)
            .map(&mut prepared)
            .collect::<Result<_>>()?;
        let calls = [program.code.calls.iter().map(prepared).collect::<Result<_>>()?, varied];
        let in_step = program.code.step.instructions.iter().filter(|it| it.op == Op::Physics);
        let steps: u32 = in_step.map(|it| program.code.calls[it.operands[2] as usize].nstep).sum();
        Ok(Some(Arc::new(Self {
            step_cost: u64::from(steps) * plans[0].step_cost(),
            plans,
            calls,
        })))
    }
}

pub(super) struct Physics {
    robot: Arc<RobotsCalls>,
    simulations: Vec<Simulation>,
    shortcuts: [Vec<Option<ShortcutSimulation>>; 2],
}

impl Physics {
    pub(super) fn new(robot: Arc<RobotsCalls>) -> Self {
        let simulations = robot.plans.iter().cloned().map(Simulation::new).collect();
        let shortcuts = robot.calls.each_ref().map(|all| {
            all.iter().map(|it| it.shortcut.clone().map(ShortcutSimulation::new)).collect()
        });
        Self { robot, simulations, shortcuts }
    }

    pub(super) fn call(
        &mut self,
        (is_varied, number): (bool, u32),
        given: &[Wide],
        live: Mask,
        results: &mut Vec<Wide>,
    ) {
        let (code, number) = (usize::from(is_varied), number as usize);
        let own = &self.robot.calls[code][number];
        results.resize(own.outputs, Wide::splat(0.0));
        match &mut self.shortcuts[code][number] {
            Some(shortcut) => shortcut.run(given, live, results),
            None => self.simulations[own.plan].run(&own.call, given, live, results),
        }
    }
}
