//! A robot in each of 16 lanes. A step splits the lanes over a batch of `Data`, each as wide as
//! the processor's registers, and gathers the results.

use super::data::{Data, DataBatch, FORWARD, JointState, Solution, partition};
use super::forward;
use super::model::Model;
use crate::multipliers::Multipliers;
use crate::simulation::{Part, StepOutputs};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Vector, Wide};
use std::sync::Arc;

pub(crate) struct Simulation {
    wide: WideData,
    batch: Batch,
}

/// What lasts from one step to the next, for all lanes together.
struct WideData {
    model: Arc<Model>,
    /// The links whose contact with the floor is reported.
    feet: Vec<usize>,
    multipliers: Multipliers<Wide>,
    /// The last `qacc`, and then the accelerations that it gave the links.
    qacc_warmstart: Vec<Wide>,
    outputs: StepOutputs,
}

/// The solver reorders it in every iteration, so its list is not in an allocation of its own, which
/// could share a cache line with another thread's.
enum Batch {
    Plain([Box<Data<Vector>>; 4]),
    #[cfg(target_arch = "x86_64")]
    Avx([Box<Data<evotab_math::avx::Octet>>; 2]),
}

fn make_data<L: Lanes, const COUNT: usize>(model: &Model) -> [Box<Data<L>>; COUNT] {
    const { assert!(COUNT * L::WIDTH == Wide::WIDTH) };
    std::array::from_fn(|index| L::out_of_line(|| Box::new(Data::new(model, index))))
}

impl WideData {
    /// Pairs each number of a solution with its place in the warm start.
    #[inline(always)]
    fn zip_warmstart<L>(&mut self, own: &mut Solution<L>, visit: impl Fn(&mut L, &mut Wide)) {
        let (qacc, link_acc) = self.qacc_warmstart.split_at_mut(self.model.joints.len());
        for (own, all) in own.qacc.iter_mut().zip(qacc) {
            visit(own, all);
        }
        for (own, [x, y, angular]) in own.link_acc.iter_mut().zip(link_acc.as_chunks_mut().0) {
            visit(&mut own.linear.x, x);
            visit(&mut own.linear.y, y);
            visit(&mut own.angular, angular);
        }
    }

    #[inline(always)]
    fn scatter<L: Part>(&mut self, data: &mut Data<L>, [qpos, qvel, ctrl]: [&[Wide]; 3]) {
        let (index, actuators) = (data.index, &self.model.actuators);
        for (own, all) in data.multipliers.0.iter_mut().zip(&self.multipliers.0) {
            *own = L::load(all, index);
        }
        for ((force, actuator), ctrl) in data.ctrl_force.iter_mut().zip(actuators).zip(ctrl) {
            *force = actuator.ctrl_force(L::load(ctrl, index), &data.multipliers);
        }
        for ((own, qpos), qvel) in data.state.iter_mut().zip(qpos).zip(qvel) {
            *own = JointState { qpos: L::load(qpos, index), qvel: L::load(qvel, index) };
        }
        self.zip_warmstart(&mut data.solutions[FORWARD], |own, all| *own = L::load(all, index));
        data.displacement = L::splat(0.0);
    }

    #[inline(always)]
    fn gather<L: Part>(&mut self, data: &mut Data<L>, qpos: &mut [Wide], qvel: &mut [Wide]) {
        let (index, outputs) = (data.index, &mut self.outputs);
        // Rounding the sum once keeps the position in step with the displacement.
        data.state[0].qpos = L::load(&qpos[0], index) + data.displacement;
        for ((own, qpos), qvel) in data.state.iter().zip(qpos).zip(qvel) {
            own.qpos.store(qpos, index);
            own.qvel.store(qvel, index);
        }
        for (own, all) in data.qpos.iter().zip(&mut outputs.forward_qpos) {
            own.store(all, index);
        }
        for (all, &foot) in outputs.on_floor.iter_mut().zip(&self.feet) {
            let contacts = data.floor.iter().filter(|contact| contact.link == foot);
            let lanes = contacts.fold(L::Bits::splat(0), |any, contact| any | contact.in_margin);
            L::splat(1.0).masked(lanes).store(all, index);
        }
        data.displacement.store(&mut outputs.displacement, index);
        let limit_force = match data.limits.first() {
            Some(row) if row.joint == 0 => row.qfrc_constraint(&data.solutions[FORWARD].qacc),
            _ => L::splat(0.0),
        };
        limit_force.store(&mut outputs.limit_force, index);
        self.zip_warmstart(&mut data.solutions[FORWARD], |own, all| own.store(all, index));
    }

    #[inline(always)]
    fn step<L: Part>(
        &mut self,
        batch: &mut DataBatch<L>,
        [qpos, qvel]: [&mut [Wide]; 2],
        ctrl: &[Wide],
        (nstep, live): (u32, Mask),
    ) {
        out_of_line!({
            let (batch, _) = partition(
                batch,
                #[inline(always)]
                |data| {
                    data.live = L::load(&Wide::from_bits(live), data.index).to_bits();
                    data.live.any()
                },
            );
            for data in &mut *batch {
                self.scatter(data, [qpos, qvel, ctrl]);
            }
            for _ in 0..nstep {
                forward::step(&self.model, batch);
            }
            for data in batch {
                self.gather(data, qpos, qvel);
            }
        });
        self.outputs.check(qpos, qvel);
    }
}

impl Batch {
    fn widest(model: &Model) -> Self {
        #[cfg(target_arch = "x86_64")]
        if evotab_math::avx::Octet::is_at_hand() {
            return Self::Avx(make_data(model));
        }
        Self::Plain(make_data(model))
    }
}

impl Simulation {
    pub(crate) fn new(model: Arc<Model>, feet: Vec<usize>, multipliers: Multipliers<f32>) -> Self {
        let zero = Wide::splat(0.0);
        let outputs = StepOutputs::new(model.joints.len(), feet.len());
        let qacc_warmstart = vec![zero; model.joints.len() + 3 * model.links.len()];
        let (batch, multipliers) =
            (Batch::widest(&model), Multipliers(multipliers.0.map(Wide::splat)));
        Self { wide: WideData { model, feet, multipliers, qacc_warmstart, outputs }, batch }
    }

    #[inline]
    pub(crate) fn multipliers(&mut self) -> &mut Multipliers<Wide> {
        &mut self.wide.multipliers
    }

    /// All that it keeps of a lane from one step to the next.
    #[inline]
    pub(crate) fn memory(&mut self) -> impl Iterator<Item = &mut Wide> {
        self.wide.multipliers.0.iter_mut().chain(&mut self.wide.qacc_warmstart)
    }

    pub(crate) fn reset(&mut self, lanes: Mask) {
        self.wide.qacc_warmstart.iter_mut().for_each(|it| *it = it.masked(!lanes));
    }

    pub(crate) fn step(
        &mut self,
        state: [&mut [Wide]; 2],
        ctrl: &[Wide],
        nstep: u32,
        live: Mask,
    ) -> &StepOutputs {
        match &mut self.batch {
            Batch::Plain(batch) => self.wide.step(batch, state, ctrl, (nstep, live)),
            #[cfg(target_arch = "x86_64")]
            Batch::Avx(batch) => self.wide.step(batch, state, ctrl, (nstep, live)),
        }
        &self.wide.outputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, mjcf};
    use evotab_math::random::{Key, Purpose};

    #[test]
    fn the_widest_registers_give_the_bits_of_the_plain_ones() {
        // Its links touch each other, and some lanes are left out.
        let hopper = crate::mjcf::models::HOPPER;
        let engine = Engine::new(mjcf::read(&hopper.replace("-150 0", "-175 0")).unwrap()).unwrap();
        let live = Mask::from_fn(|lane| if lane % 7 == 3 { 0 } else { u32::MAX });
        let model = Arc::new(Model::new(&engine.model).unwrap());
        let batches = [Batch::Plain(make_data(&model)), Batch::widest(&model)];
        let [plain, widest] = batches.map(|batch| {
            let usual = Simulation::new(model.clone(), Vec::new(), Multipliers::ONE);
            let mut simulation = Simulation { batch, ..usual };
            let mut qpos: Vec<_> = engine.model.qpos0().map(Wide::splat).collect();
            let mut qvel = vec![Wide::splat(0.0); engine.model.nv()];
            for step in 0..20 {
                let drawn = Key::new(step, Purpose::Test).normal_rows(3, Wide::WIDTH);
                let ctrl: Vec<_> = drawn.rows().map(|row| Wide::from_fn(|at| row[at])).collect();
                simulation.step([&mut qpos, &mut qvel], &ctrl, 50, live);
            }
            let of_lane = |lane| qvel.iter().map(|it| it.lane(lane)).collect::<Vec<_>>();
            live.set_lanes().map(of_lane).collect::<Vec<_>>()
        });
        assert!(plain == widest && plain[0] != plain[1]);
    }
}
