//! Episodes in progress, behind one interface whatever their environment. The general loop
//! plays on these, and so is compiled only once.

use crate::env::{Env, Step, Tick};
use crate::math::Narrow;
use crate::math::lanes::{Lanes, Row};
use crate::math::random::EpisodeRng;

pub(crate) type Mask = <Narrow as Lanes>::Bits;

/// An episode in each lane.
pub(crate) trait Worlds: Send {
    fn state(&self) -> &[Narrow];
    /// Fills the start of `obs` with what the policy would see in this state.
    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]);
    fn step(&mut self, action: &[Narrow], tick: Tick<Narrow>) -> Step<Narrow>;

    /// Adds to the state of these lanes, if it can be pushed.
    fn push(&mut self, _lanes: Mask, _by: &[Narrow]) {}

    /// Sets the state of every lane, if it can be set.
    fn put(&mut self, _state: &[f32]) {}

    /// Sets the varied parameters to these multiples of their settings, if there are any.
    fn vary(&mut self, _factors: [Narrow; 2]) {}
}

pub(super) struct BuiltIn<E: Env> {
    env: E,
    physics: E::Physics<Narrow>,
    state: E::State<Narrow>,
}

fn row<R: Row<Narrow>>(values: &[Narrow]) -> R {
    R::from_fn(|index| values[index])
}

impl<E: Env> BuiltIn<E> {
    pub(super) fn new(env: &E, rng: &EpisodeRng<Narrow>) -> Self {
        let physics = Row::from_fn(|index| Narrow::splat(env.physics().as_ref()[index]));
        Self { physics, state: env.start(rng), env: env.clone() }
    }
}

impl<E: Env> Worlds for BuiltIn<E> {
    fn state(&self) -> &[Narrow] {
        self.state.as_ref()
    }

    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]) {
        obs[..E::Observation::<f32>::LEN]
            .copy_from_slice(self.env.observe::<Narrow>(&row(state)).as_ref());
    }

    fn step(&mut self, action: &[Narrow], tick: Tick<Narrow>) -> Step<Narrow> {
        self.env.step(&self.physics, &mut self.state, &row(action), tick)
    }

    fn push(&mut self, lanes: Mask, by: &[Narrow]) {
        for (index, (value, &by)) in self.state.as_mut().iter_mut().zip(by).enumerate() {
            let track = E::TRACK.filter(|_| index == 0).map(|ends| ends.map(Narrow::splat));
            let pushed = *value + by;
            let pushed = track.map_or(pushed, |[low, high]| pushed.at_least(low).at_most(high));
            *value = Narrow::select(lanes, pushed, *value);
        }
    }

    fn put(&mut self, state: &[f32]) {
        self.state = Row::from_fn(|index| Narrow::splat(state[index]));
    }

    fn vary(&mut self, factors: [Narrow; 2]) {
        for (index, factor) in E::VARIED.into_iter().flatten().zip(factors) {
            self.physics.as_mut()[index] = factor * self.env.physics().as_ref()[index];
        }
    }
}
