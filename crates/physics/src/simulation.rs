//! A model on a block of lanes.

use super::group::{Accelerations, FOUND, Group, Groups, State, those};
use super::integrate;
use super::model::Model;
use super::scales::Scales;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Vector, Wide};
use std::sync::Arc;

/// A robot with a position or a speed beyond this has blown up.
const SANE: f32 = 1e6;

/// What a task may want to know of the last step, as MuJoCo leaves it in its data.
pub struct Aftermath {
    /// How far the first joint moved, and the force of its limit.
    pub advance: Wide,
    pub limit_force: Wide,
    /// The positions at the integrator's last stage, from which MuJoCo's places of bodies come.
    pub last_stage: Vec<Wide>,
    /// For each frame that is watched, 1 where it was on the floor then.
    pub on_floor: Vec<Wide>,
    pub blown_up: Mask,
}

pub struct Simulation {
    block: Block,
    engine: Engine,
}

/// What all lanes have, whatever the width of the groups that they are worked out in.
struct Block {
    model: Arc<Model>,
    watched: Vec<usize>,
    scales: Scales<Wide>,
    /// The last accelerations of the joints and the frames, from which the solver starts.
    guesses: Vec<Wide>,
    aftermath: Aftermath,
}

/// The groups are reordered in every round, so their list is not in an allocation of its own, which
/// could share a cache line with another thread's.
enum Engine {
    Plain([Box<Group<Vector>>; 4]),
    #[cfg(target_arch = "x86_64")]
    Avx([Box<Group<evotab_math::avx::Octet>>; 2]),
}

fn groups_of<L: Lanes, const COUNT: usize>(model: &Model) -> [Box<Group<L>>; COUNT] {
    const { assert!(COUNT * L::WIDTH == Wide::WIDTH) };
    std::array::from_fn(|index| L::out_of_line(|| Box::new(Group::new(model, index))))
}

/// Lanes that are a part of a block.
trait Part: Lanes<Register = Vector> {
    const REGISTERS: usize = Self::WIDTH / Vector::WIDTH;

    #[inline(always)]
    fn taken(all: &Wide, group: usize) -> Self {
        let mut own = Self::splat(0.0);
        let part = &all.registers()[group * Self::REGISTERS..][..Self::REGISTERS];
        own.registers_mut().copy_from_slice(part);
        own
    }

    #[inline(always)]
    fn put(self, all: &mut Wide, group: usize) {
        all.registers_mut()[group * Self::REGISTERS..][..Self::REGISTERS]
            .copy_from_slice(self.registers());
    }
}

impl<L: Lanes<Register = Vector>> Part for L {}

/// Pairs each of a group's guesses with its place among the block's.
#[inline(always)]
fn each_guess<L>(
    model: &Model,
    own: &mut Accelerations<L>,
    all: &mut [Wide],
    visit: impl Fn(&mut L, &mut Wide),
) {
    let (joints, frames) = all.split_at_mut(model.joints.len());
    for (own, all) in own.joints.iter_mut().zip(joints) {
        visit(own, all);
    }
    for (own, [x, y, angular]) in own.frames.iter_mut().zip(frames.as_chunks_mut().0) {
        visit(&mut own.linear.x, x);
        visit(&mut own.linear.y, y);
        visit(&mut own.angular, angular);
    }
}

impl Block {
    #[inline(always)]
    fn hand_out<L: Part>(
        &mut self,
        group: &mut Group<L>,
        joints: &[&mut [Wide]; 2],
        controls: &[Wide],
    ) {
        let (index, model) = (group.index, &*self.model);
        for (own, all) in group.scales.0.iter_mut().zip(&self.scales.0) {
            *own = L::taken(all, index);
        }
        for ((asked, actuator), control) in
            group.asked.iter_mut().zip(&model.actuators).zip(controls)
        {
            *asked = actuator.asked(L::taken(control, index), &group.scales);
        }
        for ((own, position), speed) in group.states.iter_mut().zip(&*joints[0]).zip(&*joints[1]) {
            *own = State { position: L::taken(position, index), speed: L::taken(speed, index) };
        }
        let found = &mut group.accelerations[FOUND];
        each_guess(model, found, &mut self.guesses, |own, all| *own = L::taken(all, index));
        group.advance = L::splat(0.0);
    }

    #[inline(always)]
    fn take_back<L: Part>(
        &mut self,
        group: &mut Group<L>,
        [positions, speeds]: &mut [&mut [Wide]; 2],
    ) {
        let (index, after) = (group.index, &mut self.aftermath);
        // Rounding the sum once keeps the position in step with the advance.
        group.states[0].position = L::taken(&positions[0], index) + group.advance;
        for ((own, position), speed) in group.states.iter().zip(&mut **positions).zip(&mut **speeds)
        {
            own.position.put(position, index);
            own.speed.put(speed, index);
        }
        for (own, all) in group.positions.iter().zip(&mut after.last_stage) {
            own.put(all, index);
        }
        for (all, &frame) in after.on_floor.iter_mut().zip(&self.watched) {
            L::splat(1.0).masked(group.touches.of(frame)).put(all, index);
        }
        let found = &mut group.accelerations[FOUND];
        group.advance.put(&mut after.advance, index);
        group.limits.force_on(0, found.joints[0]).put(&mut after.limit_force, index);
        each_guess(&self.model, found, &mut self.guesses, |own, all| own.put(all, index));
    }

    #[inline(always)]
    fn step<L: Part>(
        &mut self,
        groups: &mut Groups<L>,
        mut joints: [&mut [Wide]; 2],
        controls: &[Wide],
        (steps, live): (u32, Mask),
    ) {
        L::out_of_line(
            #[inline(always)]
            || {
                let groups = those(
                    groups,
                    #[inline(always)]
                    |group| {
                        group.lanes = L::taken(&Wide::from_bits(live), group.index).to_bits();
                        group.lanes.any()
                    },
                );
                for group in &mut *groups {
                    self.hand_out(group, &joints, controls);
                }
                for _ in 0..steps {
                    integrate::step(&self.model, groups);
                }
                for group in groups {
                    self.take_back(group, &mut joints);
                }
            },
        );
        let is_sane = |all: Mask, value: &Wide| all & value.magnitude().below(Wide::splat(SANE));
        self.aftermath.blown_up =
            !joints[0].iter().chain(&*joints[1]).fold(Mask::splat(u32::MAX), is_sane);
    }
}

impl Engine {
    fn widest(model: &Model) -> Self {
        #[cfg(target_arch = "x86_64")]
        if evotab_math::avx::is_at_hand() {
            return Self::Avx(groups_of(model));
        }
        Self::Plain(groups_of(model))
    }
}

impl Simulation {
    pub fn new(model: Arc<Model>, watched: Vec<usize>) -> Self {
        let zero = Wide::splat(0.0);
        let aftermath = Aftermath {
            advance: zero,
            limit_force: zero,
            last_stage: vec![zero; model.joints.len()],
            on_floor: vec![zero; watched.len()],
            blown_up: Mask::splat(0),
        };
        let guesses = vec![zero; model.joints.len() + 3 * model.links.len()];
        let scales = Scales([Wide::splat(1.0); _]);
        let engine = Engine::widest(&model);
        Self { block: Block { model, watched, scales, guesses, aftermath }, engine }
    }

    pub fn scales(&mut self) -> &mut Scales<Wide> {
        &mut self.block.scales
    }

    /// All that it keeps of a lane from one step to the next.
    pub fn memory(&mut self) -> impl Iterator<Item = &mut Wide> {
        self.block.scales.0.iter_mut().chain(&mut self.block.guesses)
    }

    /// Makes the solver forget the episodes in these lanes.
    pub fn reset(&mut self, lanes: Mask) {
        self.block.guesses.iter_mut().for_each(|guess| *guess = guess.masked(!lanes));
    }

    /// Takes so many time steps in the live lanes, of `joints`' positions and speeds. The other
    /// lanes are left with anything.
    pub fn step(
        &mut self,
        joints: [&mut [Wide]; 2],
        controls: &[Wide],
        steps: u32,
        live: Mask,
    ) -> &Aftermath {
        match &mut self.engine {
            Engine::Plain(groups) => self.block.step(groups, joints, controls, (steps, live)),
            #[cfg(target_arch = "x86_64")]
            Engine::Avx(groups) => self.block.step(groups, joints, controls, (steps, live)),
        }
        &self.block.aftermath
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use evotab_math::random::{Key, Purpose};

    #[test]
    fn the_widest_groups_give_the_bits_of_the_plain_ones() {
        // Its links touch each other, and some lanes are left out.
        let model =
            include_str!("../../core/src/env/robot/models/hopper.xml").replace("-150 0", "-175 0");
        let model = Arc::new(crate::mjcf::read(&model).unwrap());
        let live = Mask::from_fn(|lane| if lane % 7 == 3 { 0 } else { u32::MAX });
        let [plain, widest] =
            [Engine::Plain(groups_of(&model)), Engine::widest(&model)].map(|engine| {
                let mut simulation =
                    Simulation { engine, ..Simulation::new(model.clone(), vec![]) };
                let mut positions: Vec<_> =
                    model.joints.iter().map(|it| Wide::splat(it.rest)).collect();
                let mut speeds = vec![Wide::splat(0.0); positions.len()];
                for step in 0..20 {
                    let drawn = Key::new(step, Purpose::Test).normal_rows(3, Wide::WIDTH);
                    let controls: Vec<_> =
                        drawn.rows().map(|row| Wide::from_fn(|at| row[at])).collect();
                    simulation.step([&mut positions, &mut speeds], &controls, 50, live);
                }
                let of_lane = |lane| speeds.iter().map(|it| it.lane(lane)).collect::<Vec<_>>();
                live.set_lanes().map(of_lane).collect::<Vec<_>>()
            });
        assert!(plain == widest && plain[0] != plain[1]);
    }
}
