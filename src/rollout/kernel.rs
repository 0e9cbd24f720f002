//! The inner loop of the plain task: one episode in each lane, from start to finish.

use super::{PolicyBatch, Record};
use crate::env::{Env, Tick};
use crate::math::lanes::{Bits, Lanes, Row};
use crate::math::parallel;
use crate::math::random::EpisodeRng;
use crate::policy::{Architecture, Brain, Head, Linear, Network, Scaling};

/// An environment with its time limit and the architecture that plays it.
pub(super) struct World<E> {
    pub env: E,
    pub horizon: u32,
    /// Whether the varied parameters follow the observation. Only the general loop plays that.
    pub shows_parameters: bool,
    pub architecture: Architecture,
}

type LinearFor<E, L> = Linear<
    <E as Env>::Observation<L>,
    <E as Env>::Action<<E as Env>::Observation<L>>,
    <E as Env>::Action<L>,
>;

impl<E: Env> World<E> {
    pub(super) const OBSERVATIONS: usize = E::Observation::<f32>::LEN;
    pub(super) const RECORD: usize = Record::size(E::State::<f32>::LEN, Self::OBSERVATIONS);

    /// Plays the lineup's episodes from the `first` on, as many as `records` has room for.
    pub(super) fn play_on<L: Lanes>(
        &self,
        policies: &PolicyBatch,
        first: usize,
        records: &mut [f32],
    ) {
        if self.architecture.layers.len() == 1 {
            self.share::<L, _>(policies, first, records, LinearFor::<E, L>::new);
        } else {
            self.share::<L, _>(policies, first, records, || Network::new(&self.architecture));
        }
    }

    fn share<L: Lanes, B: Brain<L>>(
        &self,
        policies: &PolicyBatch,
        first: usize,
        records: &mut [f32],
        brain: impl Fn() -> B + Sync,
    ) {
        parallel::fill_with(records, L::WIDTH * Self::RECORD, brain, |brain, pack, records| {
            self.play_pack(brain, policies, first + pack * L::WIDTH, records);
        });
    }

    #[inline(never)]
    fn play_pack<L: Lanes>(
        &self,
        brain: &mut impl Brain<L>,
        policies: &PolicyBatch,
        first: usize,
        records: &mut [f32],
    ) {
        let (used, episodes) = (records.len() / Self::RECORD, policies.episodes as u32);
        let slots = (first as u32..).take(used).map(|slot| (slot / episodes, slot % episodes));
        let slots: Vec<(u32, u32)> = slots.collect();
        let slot = |lane: usize| slots[lane.min(used - 1)];
        let weights: Vec<_> =
            slots.iter().map(|slot| policies.weights.row(slot.0 as usize)).collect();
        brain.load(&self.architecture, &weights);
        let scaling = |lane: usize| policies.scaling(slot(lane).0 as usize);
        let shared = policies.scalings.len() == 1;
        let spread = |part: &dyn Fn(&Scaling) -> f32| {
            if shared { L::splat(part(scaling(0))) } else { L::gather(&|lane| part(scaling(lane))) }
        };
        let mean = E::Observation::from_fn(|i| spread(&|scaling| scaling.mean[i]));
        let scale = E::Observation::from_fn(|i| spread(&|scaling| scaling.scale[i]));
        let rng = EpisodeRng::new(policies.key, L::Bits::from_fn(|lane| slot(lane).1));

        let played = self.play_lanes(brain, &mean, &scale, rng, used);
        let sums = played.offsets.as_ref().iter().chain(played.squares.as_ref());
        let fields = [&played.total_reward, &played.steps].into_iter().chain(played.last.as_ref());
        for (field, values) in fields.chain(sums).enumerate() {
            for (lane, record) in records.chunks_exact_mut(Self::RECORD).enumerate() {
                record[field] = values.lane(lane);
            }
        }
    }

    #[inline(always)]
    fn play_lanes<L: Lanes>(
        &self,
        brain: &mut impl Brain<L>,
        mean: &E::Observation<L>,
        scale: &E::Observation<L>,
        rng: EpisodeRng<L>,
        used: usize,
    ) -> Played<E, L> {
        let zero = L::splat(0.0);
        let physics = E::Physics::from_fn(|i| L::splat(self.env.physics().as_ref()[i]));
        // Asking the environment again lets the compiler drop the other kinds of action.
        let head = Head { actions: self.env.actions(), ..self.architecture.head };
        let mut state = self.env.start(&rng);
        let mut alive = L::Bits::splat(u32::MAX);
        // Kept apart from `alive`, so that a task with no early end needs no masks at all.
        let spare = L::from_fn(|lane| lane as f32).not_below(L::splat(used as f32));
        let mut played = Played::<E, L> {
            total_reward: zero,
            steps: L::splat(self.horizon as f32),
            last: state,
            offsets: Row::from_fn(|_| zero),
            squares: Row::from_fn(|_| zero),
        };
        for t in 0..self.horizon {
            let mut inputs = self.env.observe(&state);
            for (i, input) in inputs.as_mut().iter_mut().enumerate() {
                let offset = *input - mean.as_ref()[i];
                let live = offset.masked(alive);
                played.offsets.as_mut()[i] = played.offsets.as_ref()[i] + live;
                played.squares.as_mut()[i] = played.squares.as_ref()[i] + live * live;
                *input = offset * scale.as_ref()[i];
            }
            let mut action = E::Action::from_fn(|_| zero);
            brain.forward(inputs.as_ref(), action.as_mut());
            head.act(action.as_mut());
            let tick = Tick { rng: rng.at(t), last: t + 1 == self.horizon };
            let step = self.env.step(&physics, &mut state, &action, tick);
            played.total_reward = played.total_reward + step.reward.masked(alive);
            if let Some(ended) = step.terminated.map(|ended| ended & alive).filter(|e| e.any()) {
                played.steps = L::select(ended, L::splat((t + 1) as f32), played.steps);
                played.keep(ended, &state);
                alive = alive & !ended;
                if !(alive & !spare).any() {
                    break;
                }
            }
        }
        played.keep(alive, &state);
        played
    }
}

struct Played<E: Env, L: Lanes> {
    total_reward: L,
    steps: L,
    last: E::State<L>,
    offsets: E::Observation<L>,
    squares: E::Observation<L>,
}

impl<E: Env, L: Lanes> Played<E, L> {
    /// Makes this the final state of the chosen lanes.
    #[inline(always)]
    fn keep(&mut self, lanes: L::Bits, state: &E::State<L>) {
        for (last, &value) in self.last.as_mut().iter_mut().zip(state.as_ref()) {
            *last = L::select(lanes, value, *last);
        }
    }
}
