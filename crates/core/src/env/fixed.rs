//! The short way to write an environment whose sizes are known at compile time.

use super::entry::Environment;
use super::spec::EnvSpec;
use super::vector::{StepContext, StepResult, Totals, VectorEnv};
use crate::policy::{BatchedPolicy, Solo, argmax, squashed};
use crate::render::Render;
use crate::space::Bounds;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};
use evotab_text::error::Result;
use std::sync::Arc;

/// Physics on lanes, for a state, an observation and a policy's outputs of these sizes.
pub(super) trait Dynamics<const STATE: usize, const OBS: usize, const OUTPUTS: usize>:
    Clone + Send + Sync + 'static
{
    /// Whether a step is so cheap that [`VectorEnv::play_fused`] pays.
    const FUSED: bool = false;

    fn reset(&self, rng: &EpisodeRng) -> [Wide; STATE];
    fn observe(&self, state: &[Wide; STATE]) -> [Wide; OBS];
    /// `factors` multiply the two varied parameters, in the order of the settings.
    fn step(
        &self,
        factors: &[Wide; 2],
        state: &mut [Wide; STATE],
        action: &[Wide; OUTPUTS],
        context: &StepContext,
    ) -> StepResult;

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

    fn observe(&mut self, obs: &mut [Wide]) {
        obs[..OBS].copy_from_slice(&self.dynamics.observe(&self.state));
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        let action = action.first_chunk().expect("an action has an item for each output");
        self.dynamics.step(&self.factors, &mut self.state, action, context)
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
        policy: &mut BatchedPolicy,
        context: &StepContext,
        totals: &mut Totals,
        most: u32,
    ) -> Option<(u32, Mask)> {
        if !D::FUSED {
            return None;
        }
        let (network, solo) = policy.solo()?;
        if !network.is_linear() {
            return self.fused(solo, context, totals, most, |inputs| {
                let mut outputs = [Wide::splat(0.0); OUTPUTS];
                network.forward(&inputs, &mut outputs, solo.active);
                outputs
            });
        }
        let rows = network.rows::<OBS, OUTPUTS>();
        self.fused(
            solo,
            context,
            totals,
            most,
            #[inline(always)]
            |inputs| {
                let mut outputs = [Wide::splat(0.0); OUTPUTS];
                for (sum, (bias, weights)) in outputs.iter_mut().zip(&rows) {
                    *sum = *bias;
                    for (&weight, &input) in weights.iter().zip(&inputs) {
                        *sum = *sum + weight * input;
                    }
                }
                outputs
            },
        )
    }
}

impl<D, const STATE: usize, const OBS: usize, const OUTPUTS: usize> Fixed<D, STATE, OBS, OUTPUTS>
where
    D: Dynamics<STATE, OBS, OUTPUTS>,
{
    /// Having the whole step in view lets the compiler share work between its parts.
    #[inline(always)]
    fn fused(
        &mut self,
        solo: Solo,
        context: &StepContext,
        totals: &mut Totals,
        most: u32,
        mut forward: impl FnMut([Wide; OBS]) -> [Wide; OUTPUTS],
    ) -> Option<(u32, Mask)> {
        let (mean, scale) = (solo.mean.first_chunk::<OBS>()?, solo.scale.first_chunk::<OBS>()?);
        let offsets = totals.offsets.first_chunk_mut::<OBS>()?;
        let squares = totals.squares.first_chunk_mut::<OBS>()?;
        let (is_discrete, clip) = (solo.head.actions.is_discrete(), solo.head.clip);
        let bounds: Option<[Bounds; OUTPUTS]> = solo.head.actions.bounds().try_into().ok();
        let (dynamics, factors) = (self.dynamics.clone(), [Wide::splat(1.0); 2]);
        let (mut state, mut reward) = (self.state, totals.reward);
        let (mut taken, mut ended) = (0, Mask::splat(0));
        while taken < most {
            let mut inputs = dynamics.observe(&state);
            for (index, input) in inputs.iter_mut().enumerate() {
                let offset = *input - mean[index];
                offsets[index] = offsets[index] + offset;
                squares[index] = squares[index] + offset * offset;
                *input = offset * scale[index];
            }
            let mut action = forward(inputs);
            if is_discrete {
                argmax(&mut action);
            } else if let Some(bounds) = &bounds {
                for (output, bounds) in action.iter_mut().zip(bounds) {
                    *output = bounds.rescale(squashed(*output, clip));
                }
            }
            let step = dynamics.step(&factors, &mut state, &action, &context.after(taken));
            (reward, taken) = (reward + step.reward, taken + 1);
            if let Some(lanes) = step.terminated.map(|it| it & context.live).filter(|it| it.any()) {
                ended = lanes;
                break;
            }
        }
        (self.state, totals.reward) = (state, reward);
        Some((taken, ended))
    }
}
