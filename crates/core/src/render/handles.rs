//! What a person needs to look into an environment, to push its body and to steer it.

use crate::space::Axis;
use serde::Serialize;
use std::f32::consts::PI;

/// A coordinate of the state that a pull on the figure acts on.
pub struct Grip {
    pub position: usize,
    /// Without one, the pull moves the position itself.
    pub speed: Option<usize>,
    /// The change in one step of the hardest pull.
    pub strength: f32,
}

/// Chooses an action from the arrow keys (right and up, within ±1), the state and the steps taken.
type Steering = fn([f32; 2], &[f32], u32) -> Vec<f32>;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Handles {
    /// Each coordinate of the state, with the range that is worth a look.
    pub state: Vec<Axis>,
    /// The two of them that say most about a policy.
    pub plane: [usize; 2],
    /// A name for each choice, or for each number of a continuous action.
    pub actions: Vec<String>,
    /// What the arrow keys do.
    pub keys: &'static str,
    /// Whether up and down are among them.
    pub vertical: bool,
    #[serde(skip)]
    pub grips: Vec<Grip>,
    /// A bounded action is given within ±1.
    #[serde(skip)]
    pub steer: Steering,
}

pub(crate) fn grip(position: usize, speed: usize, strength: f32) -> Grip {
    Grip { position, speed: Some(speed), strength }
}

pub(crate) fn slide(position: usize, strength: f32) -> Grip {
    Grip { position, speed: None, strength }
}

pub fn names(all: &[&str]) -> Vec<String> {
    all.iter().map(|&name| name.to_owned()).collect()
}

impl Handles {
    /// Returns the state with its angles brought to within ±pi.
    pub fn wrapped(&self, state: &[f32]) -> Vec<f32> {
        let wrap = |(axis, &value): (&Axis, &f32)| {
            if axis.high == PI { evotab_math::elementary::wrap_angle(value) } else { value }
        };
        self.state.iter().zip(state).map(wrap).collect()
    }
}
