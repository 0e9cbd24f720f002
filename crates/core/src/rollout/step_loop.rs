//! The rollout loop: observe, normalise, act and step. Every step of every run is taken here.
//!
//! The loop is generic over the environment and the actor, and is always inlined. Most environments
//! run it a step at a time, through trait objects, and are observed just before it so that a
//! perturbation can come between. Where a step is very cheap,
//! [`VectorEnv::play_fused`](crate::env::VectorEnv::play_fused) runs it on concrete types, and the
//! compiler fuses the physics and the policy into one loop.

use crate::env::{StepContext, StepResult};
use crate::policy::{Actor, BatchedScaling};
use evotab_math::lanes::Bits;
use evotab_math::{Mask, Wide};

/// The part of an environment that the loop calls.
pub trait StepKernel {
    fn observe(&mut self, obs: &mut [Wide], context: &StepContext);
    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult;
}

/// What the loop reads and adds up, for the episode in each lane.
pub struct StepLoop {
    pub(super) context: StepContext,
    pub(super) scaling: BatchedScaling,
    pub(super) returns: Wide,
    /// The sums of each observation's offset from the filter's mean, and of that offset's square.
    /// The filter is updated from them after the batch.
    pub(super) offsets: Vec<Wide>,
    pub(super) squares: Vec<Wide>,
}

impl StepLoop {
    /// Takes `most` steps, or stops after one that ends a live episode. Returns the number of steps
    /// and the lanes that ended. The caller owns the buffers, so that they can be arrays on the
    /// stack, and the caller moves the context on.
    #[inline(always)]
    pub fn run(
        &mut self,
        env: &mut impl StepKernel,
        actor: &mut (impl Actor + ?Sized),
        [obs, inputs, action]: [&mut [Wide]; 3],
        most: u32,
    ) -> (u32, Mask) {
        // Equal lengths let the compiler drop the bounds checks, and unroll for a fixed size.
        let size = obs.len();
        let (mean, scale) = (&self.scaling.mean[..size], &self.scaling.scale[..size]);
        let (offsets, squares) = (&mut self.offsets[..size], &mut self.squares[..size]);
        let inputs = &mut inputs[..size];
        let (mut returns, mut taken, mut ended) = (self.returns, 0, Mask::splat(0));
        while taken < most {
            let context = self.context.after(taken);
            env.observe(obs, &context);
            for index in 0..size {
                let offset = obs[index] - mean[index];
                offsets[index] = offsets[index] + offset;
                squares[index] = squares[index] + offset * offset;
                inputs[index] = offset * scale[index];
            }
            actor.act(inputs, action, &context.rng, context.live);
            let StepResult { reward, terminated } = env.step(action, &context);
            (returns, taken) = (returns + reward, taken + 1);
            if let Some(lanes) = terminated
                && (lanes & context.live).any()
            {
                ended = lanes & context.live;
                break;
            }
        }
        self.returns = returns;
        (taken, ended)
    }

    pub(super) fn sums(&mut self) -> impl Iterator<Item = &mut Wide> {
        [&mut self.returns].into_iter().chain(&mut self.offsets).chain(&mut self.squares)
    }
}
