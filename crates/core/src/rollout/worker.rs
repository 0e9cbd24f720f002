//! The stepping loop: one thread's block of lanes, in which a lane whose episode ends takes the next.
//!
//! Where an environment lets episodes change lanes, the last ones of a batch take turns, so that
//! they end together; those that are left close ranks, so that whole vectors fall idle; and half
//! of them go to a thread that has none.

use super::queue::{Paused, Queue};
use super::runner::EnvRunner;
use super::trajectory::{Trajectory, keep_step};
use super::{PolicyBatch, Task};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Vector};
use std::mem::take;

/// Room for so many episodes in a slice saves growing, for which threads take turns in wasm.
const USUAL_SHARE: usize = 160;

/// An episode's time in a lane, in steps.
struct Turn {
    length: u64,
    taken: u64,
}

impl Turn {
    /// Long enough to make changing lanes cheap.
    fn of(task: &Task) -> Self {
        const MULTIPLICATIONS: u64 = 1_000_000;
        Self { length: (MULTIPLICATIONS / task.step_cost()).max(100), taken: 0 }
    }
}

pub(super) struct Worker {
    runner: EnvRunner,
    lanes: usize,
    /// Each lane's, if steps are kept.
    open: Vec<Trajectory>,
    tries_kernel: bool,
    /// If episodes can change lanes.
    turn: Option<Turn>,
    /// In this slice: the steps of the whole block, and the episodes that ended.
    pub steps: u32,
    pub finished: Vec<usize>,
    pub records: Vec<f32>,
    pub trajectories: Vec<Trajectory>,
}

impl Worker {
    pub(super) fn new(task: &Task, batch: &PolicyBatch, lanes: usize, keeps_steps: bool) -> Self {
        let mut runner = EnvRunner::new(task, batch, lanes);
        let can_move = runner.episodes.env.visit_memory(&mut |_| {});
        Self {
            runner,
            lanes,
            open: vec![Trajectory::default(); if keeps_steps { lanes } else { 0 }],
            tries_kernel: !keeps_steps
                && batch.conditions.exploring.is_none()
                && !batch.conditions.is_random,
            turn: can_move.then(|| Turn::of(task)),
            steps: 0,
            finished: Vec::with_capacity(USUAL_SHARE),
            records: Vec::with_capacity(USUAL_SHARE * task.record_size()),
            trajectories: Vec::new(),
        }
    }

    fn live(&self) -> Mask {
        self.runner.episodes.context.live
    }

    pub(super) fn is_busy(&self) -> bool {
        self.live().any()
    }

    fn idle(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let lanes = self.lanes;
        (!self.live()).set_lanes().take_while(move |&lane| lane < lanes)
    }

    /// Lifts out the episodes in this lane and those after it.
    fn pause_from(&mut self, first: usize) -> Vec<Paused> {
        let lanes = self.live().set_lanes().filter(|&lane| lane >= first);
        let pause = |lane: usize| Paused {
            slot: self.runner.slots[lane].unwrap_or_default(),
            memory: self.runner.episodes.pause(lane),
            trajectory: self.open.get_mut(lane).map(take).unwrap_or_default(),
        };
        let paused = lanes.map(pause).collect();
        self.runner.policy.attend_to(self.live());
        paused
    }

    /// There must be an idle lane for each.
    fn resume(&mut self, batch: &PolicyBatch, paused: Vec<Paused>) {
        let lanes = self.idle();
        self.runner.start(batch, &mut lanes.clone().zip(paused.iter().map(|it| it.slot)));
        for (lane, Paused { memory, trajectory, .. }) in lanes.zip(paused) {
            self.runner.episodes.resume(lane, &memory);
            if let Some(open) = self.open.get_mut(lane) {
                *open = trajectory;
            }
        }
    }

    /// Fills the idle lanes, after sending `given` to the back of the queue.
    fn refill(&mut self, batch: &PolicyBatch, queue: &Queue, given: Vec<Paused>) {
        let idle = self.idle();
        self.runner.start(batch, &mut idle.clone().zip(queue.take_unbegun(idle.count())));
        if self.turn.is_some() {
            self.resume(batch, queue.exchange(given, self.idle().count()));
            let stragglers = self.pause_from(self.vectors() * Vector::WIDTH);
            self.resume(batch, stragglers);
        }
    }

    /// Those that its episodes need.
    fn vectors(&self) -> usize {
        self.live().set_lanes().count().div_ceil(Vector::WIDTH)
    }

    /// `near_end` is how many episodes may wait once they take turns.
    fn share(&mut self, batch: &PolicyBatch, queue: &Queue, near_end: usize) {
        let Some(Turn { length, taken }) = &mut self.turn else { return };
        *taken = (*taken + 1) % *length;
        if *taken == 0 && (1..=near_end).contains(&queue.left()) {
            let all = self.pause_from(0);
            self.refill(batch, queue, all);
        } else if queue.is_wanted() && self.vectors() > 1 {
            queue.exchange(self.pause_from(self.vectors().div_ceil(2) * Vector::WIDTH), 0);
        }
    }

    /// Takes at least one step, and at most so many. Gives the lanes whose episodes ended.
    fn advance(&mut self, most: u32) -> Mask {
        let runner = &mut self.runner;
        if self.tries_kernel {
            if let Some((taken, over)) = runner.episodes.play_fused(&mut runner.policy, most) {
                self.steps += taken;
                return over;
            }
            self.tries_kernel = false;
        }
        runner.observe();
        let (reward, endings) = runner.act();
        if !self.open.is_empty() {
            keep_step(&mut self.open, runner, reward, endings);
        }
        self.steps += 1;
        endings.over
    }

    /// Until it has taken so many steps, or another thread has. All threads have `all_lanes`.
    pub(super) fn play(
        &mut self,
        batch: &PolicyBatch,
        queue: &Queue,
        steps: u32,
        all_lanes: usize,
    ) {
        self.steps = 0;
        let mut has_room = true;
        loop {
            if has_room {
                self.refill(batch, queue, Vec::new());
            }
            if self.steps >= steps {
                return queue.close_slice();
            }
            if self.steps > 0 && queue.is_closed() {
                return;
            }
            if !self.is_busy() {
                has_room = self.turn.is_some() && queue.wait();
                if has_room { continue } else { return }
            }
            let over = self.advance(steps - self.steps);
            has_room = over.any();
            if has_room {
                self.runner.episodes.env.conclude(over);
                for lane in over.set_lanes() {
                    self.finished.extend(self.runner.slots[lane]);
                    self.runner.episodes.record(lane, &mut self.records);
                    self.trajectories.extend(self.open.get_mut(lane).map(take));
                }
            } else {
                self.share(batch, queue, all_lanes);
            }
        }
    }
}
