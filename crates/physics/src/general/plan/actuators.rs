//! What each actuator acts on, and which parts of the general force law it has.

use super::Planner;
use crate::fields::Field;
use crate::mj_model::{Dynamics, JointType, ON_JOINT, ON_TENDON, TendonPath};
use crate::model::Integrator;
use evotab_math::bounds::Bounds;

pub(in crate::general) enum Transmission {
    /// Each degree of freedom, with its place in `qpos`, the column of `gear` that applies, and a factor.
    Dofs(Vec<(usize, Option<usize>, usize, f32)>),
    Site(usize),
}

pub(in crate::general) struct Actuator {
    pub transmission: Transmission,
    pub ctrl_range: Option<Bounds>,
    pub act: Option<(usize, Dynamics)>,
    pub act_range: Option<Bounds>,
    pub has_affine_gain: bool,
    pub has_bias: bool,
    pub is_force_limited: bool,
    /// Whether the integrator takes its damping at the end of the time step.
    pub is_implicit: bool,
    /// The place in `qpos` of the ball joint that it turns.
    pub ball: Option<usize>,
}

impl Planner<'_> {
    pub(super) fn actuator(&self, index: usize) -> Actuator {
        let (model, target) = (self.model, self.model.id(Field::ActuatorTrnid, 2 * index));
        let (dof, qpos) =
            (|it| model.id(Field::JntDofadr, it), |it| model.id(Field::JntQposadr, it));
        let path = (model[Field::ActuatorTrntype][index] == ON_TENDON)
            .then(|| &model.tendons[target].path);
        let transmission = match (model[Field::ActuatorTrntype][index], path) {
            (ON_JOINT, _) => {
                let count = model.joint_type(target).sizes()[1];
                Transmission::Dofs(
                    (0..count)
                        .map(|at| (dof(target) + at, (count == 1).then(|| qpos(target)), at, 1.0))
                        .collect(),
                )
            }
            (_, Some(TendonPath::Joints(joints))) => Transmission::Dofs(
                joints
                    .iter()
                    .map(|&(joint, share)| (dof(joint), Some(qpos(joint)), 0, share as f32))
                    .collect(),
            ),
            _ => Transmission::Site(target),
        };
        let dynamics = Dynamics::ALL[model.id(Field::ActuatorDyntype, index)];
        Actuator {
            transmission,
            ctrl_range: self
                .range([Field::ActuatorCtrllimited, Field::ActuatorCtrlrange], index)
                .filter(|_| model.has("clampctrl")),
            act: (model[Field::ActuatorActadr][index] >= 0.0)
                .then(|| (model.id(Field::ActuatorActadr, index), dynamics)),
            act_range: self.range([Field::ActuatorActlimited, Field::ActuatorActrange], index),
            has_affine_gain: self.is(Field::ActuatorGaintype, index),
            has_bias: self.is(Field::ActuatorBiastype, index),
            is_force_limited: self.is(Field::ActuatorForcelimited, index),
            is_implicit: matches!(
                self.opt.integrator,
                Integrator::Implicit | Integrator::ImplicitFast
            ) && path.is_none_or(|it| model.is_on_one_branch(it)),
            ball: (model[Field::ActuatorTrntype][index] == ON_JOINT
                && model.joint_type(target) == JointType::Ball)
                .then(|| qpos(target)),
        }
    }
}
