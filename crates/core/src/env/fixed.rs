//! The short way to write an environment whose sizes are known at compile time.

use super::entry::Environment;
use super::spec::EnvSpec;
use super::vector::{StepContext, StepResult, VectorEnv};
use crate::policy::{FeedForward, Linear};
use crate::render::Render;
use crate::rollout::{self, StepLoop};
use crate::space::Bounds;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};
use evotab_text::error::Result;
use std::sync::Arc;

/// What a step may read of each lane's episode, beside its state.
#[derive(Clone, Copy)]
pub(super) struct Episode<'a> {
    /// The multipliers of the two varied parameters, in the order of the settings.
    factors: &'a [Wide; 2],
    pub context: &'a StepContext,
}

impl Episode<'_> {
    /// Returns each episode's own values of the two varied parameters, given their settings.
    #[inline(always)]
    pub fn varied(self, [first, second]: [f32; 2]) -> [Wide; 2] {
        [self.factors[0] * first, self.factors[1] * second]
    }
}

/// Physics on lanes, for a state, an observation and a policy's outputs of these sizes.
pub(super) trait Dynamics<const STATE: usize, const OBS: usize, const OUTPUTS: usize>:
    Clone + Send + Sync + 'static
{
    /// Whether a step is so cheap that [`VectorEnv::play_fused`] pays.
    const FUSED: bool = false;

    fn reset(&self, rng: &EpisodeRng) -> [Wide; STATE];
    fn step(&self, state: &mut [Wide; STATE], action: &[Wide; OUTPUTS], _: Episode) -> StepResult;

    /// By default, the observation is the state.
    #[inline(always)]
    fn observe(&self, state: &[Wide; STATE]) -> [Wide; OBS] {
        const { assert!(OBS == STATE, "an observation of another size needs its own observe") };
        *state.first_chunk().expect("the sizes are equal")
    }

    fn environment(self, mut spec: EnvSpec) -> Result<Environment>
    where
        Self: Render,
    {
        let sizes = [spec.observations.len(), spec.actions.outputs()];
        assert_eq!(sizes, [OBS, OUTPUTS], "the spec and the dynamics have different sizes");
        spec.state.size = STATE;
        let render: Arc<dyn Render> = Arc::new(self.clone());
        let factory = Arc::new(move || -> Box<dyn VectorEnv> {
            let (state, factors) = ([Wide::splat(0.0); STATE], [Wide::splat(1.0); 2]);
            Box::new(Fixed::<_, STATE, OBS, OUTPUTS> { dynamics: self.clone(), state, factors })
        });
        Ok(Environment { spec, factory, render: Some(render) })
    }
}

struct Fixed<D, const STATE: usize, const OBS: usize, const OUTPUTS: usize> {
    dynamics: D,
    state: [Wide; STATE],
    factors: [Wide; 2],
}

impl<D, const STATE: usize, const OBS: usize, const OUTPUTS: usize> VectorEnv
    for Fixed<D, STATE, OBS, OUTPUTS>
where
    D: Dynamics<STATE, OBS, OUTPUTS>,
{
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        for (value, start) in self.state.iter_mut().zip(self.dynamics.reset(rng)) {
            *value = Wide::select(lanes, start, *value);
        }
    }

    #[inline(always)]
    fn observe(&mut self, obs: &mut [Wide]) {
        *obs.first_chunk_mut().expect("there is room for each observation") =
            self.dynamics.observe(&self.state);
    }

    #[inline(always)]
    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        let action = action.first_chunk().expect("an action has an item for each output");
        self.dynamics.step(&mut self.state, action, Episode { factors: &self.factors, context })
    }

    fn state(&self) -> &[Wide] {
        &self.state
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.state
    }

    fn vary(&mut self, factors: [Wide; 2]) {
        self.factors = factors;
    }

    fn play_fused(
        &mut self,
        policy: FeedForward,
        step_loop: &mut StepLoop,
        most: u32,
    ) -> Option<(u32, Mask)> {
        if !D::FUSED {
            return None;
        }
        Some(match policy.network.is_linear() {
            true => self.fuse::<true>(policy, step_loop, most),
            false => self.fuse::<false>(policy, step_loop, most),
        })
    }
}

impl<D, const STATE: usize, const OBS: usize, const OUTPUTS: usize> Fixed<D, STATE, OBS, OUTPUTS>
where
    D: Dynamics<STATE, OBS, OUTPUTS>,
{
    /// Plays on a local copy, whose state can stay in registers. Episodes with varied parameters
    /// are never fused, so the factors are constants that the compiler can drop.
    #[inline(never)]
    fn fuse<const IS_LINEAR: bool>(
        &mut self,
        policy: FeedForward,
        step_loop: &mut StepLoop,
        most: u32,
    ) -> (u32, Mask) {
        let (zero, factors) = (Wide::splat(0.0), [Wide::splat(1.0); 2]);
        let mut local = Self { dynamics: self.dynamics.clone(), state: self.state, factors };
        let mut bounds = [Bounds { low: 0.0, high: 0.0 }; OUTPUTS];
        let mut policy = FeedForward { head: policy.head.copied_to(&mut bounds), ..policy };
        let (mut obs, mut inputs, mut action) = ([zero; OBS], [zero; OBS], [zero; OUTPUTS]);
        let buffers = [&mut obs[..], &mut inputs, &mut action];
        let played = if IS_LINEAR {
            let (mut biases, mut weights) = ([zero; OUTPUTS], [[zero; OBS]; OUTPUTS]);
            let mut linear = Linear::new(policy, &mut biases, weights.as_flattened_mut());
            step_loop.run(&mut local, &mut linear, buffers, most)
        } else {
            step_loop.run(&mut local, &mut policy, buffers, most)
        };
        self.state = local.state;
        played
    }
}

impl<D, const STATE: usize, const OBS: usize, const OUTPUTS: usize> rollout::StepKernel
    for Fixed<D, STATE, OBS, OUTPUTS>
where
    D: Dynamics<STATE, OBS, OUTPUTS>,
{
    #[inline(always)]
    fn observe(&mut self, obs: &mut [Wide], _: &StepContext) {
        VectorEnv::observe(self, obs);
    }

    #[inline(always)]
    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        VectorEnv::step(self, action, context)
    }
}
