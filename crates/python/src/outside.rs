//! The slow path: an environment that Python steps, several episodes at a time.

use evotab_core::env::compiled::actions_of;
use evotab_core::env::own::{Config, OWN, check_sizes};
use evotab_core::env::{Descriptor, EnvEntry, EnvSpec, Environment, Interface, Observed};
use evotab_core::env::{StepContext, StepResult, VectorEnv};
use evotab_core::policy::chosen;
use evotab_core::settings::Values;
use evotab_core::space::Axis;
use evotab_core::spec::Spec;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{Draw, EpisodeRng};
use evotab_math::{Mask, Wide};
use evotab_tape::program::{ActionSpace, Quantity};
use evotab_text::error::{Error, Result};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use serde::Deserialize;
use std::sync::{Arc, Mutex};

/// In a policy's multiplications. It keeps a slice of work to some tenths of a second.
const STEP_COST: u64 = 50_000;

#[derive(Deserialize)]
pub struct Description {
    name: String,
    lanes: usize,
    observations: Vec<Quantity>,
    actions: ActionSpace,
    interface: Interface,
    target: Option<f64>,
    horizon_is_imposed: bool,
}

/// Its steps are dear, so the preset is a frugal one.
const OUTSIDE: EnvEntry = EnvEntry {
    preset: "policy=linear&population=32&sigma=0.3&episodes=2&iterations=100&validation=16&test=100",
    ..OWN
};

struct Shared {
    about: Description,
    choices: Vec<(i32, usize)>,
    /// Makes a vector of environments, which is a `Lanes` of `_slow.py`.
    make: Py<PyAny>,
    /// Making one may start processes, so each serves batch after batch.
    idle: Mutex<Vec<Py<PyAny>>>,
}

/// The observation stands in for the state, which is Python's business.
struct Outside {
    shared: Arc<Shared>,
    envs: Option<Py<PyAny>>,
    obs: Vec<Wide>,
    truncated: Mask,
}

impl Drop for Outside {
    fn drop(&mut self) {
        _ = self.shared.idle.lock().map(|mut idle| idle.extend(self.envs.take()));
    }
}

impl Outside {
    /// The answer has a row for each environment. After an exception, which `_slow.py` keeps for
    /// its caller, there is none.
    fn call<'py>(
        &mut self,
        python: Python<'py>,
        method: &str,
        arguments: impl PyCallArgs<'py>,
    ) -> Option<Vec<f32>> {
        if self.envs.is_none() {
            let spare = self.shared.idle.lock().ok()?.pop();
            self.envs = spare.or_else(|| self.shared.make.call0(python).ok());
        }
        self.envs.as_ref()?.bind(python).call_method1(method, arguments).ok()?.extract().ok()
    }

    /// Takes these lanes' observations, and gives the columns after them. A failure is not finite.
    fn take<const EXTRA: usize>(&mut self, rows: Option<Vec<f32>>, lanes: Mask) -> [Wide; EXTRA] {
        let (size, rows) = (self.obs.len(), rows.unwrap_or_default());
        let column = |index: usize| {
            Wide::from_fn(|lane| {
                rows.get(lane * (size + EXTRA) + index).copied().unwrap_or(f32::NAN)
            })
        };
        for (index, own) in self.obs.iter_mut().enumerate() {
            *own = Wide::select(lanes, column(index), *own);
        }
        std::array::from_fn(|extra| column(size + extra))
    }
}

impl VectorEnv for Outside {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        let seed = |lane| rng.key.stream(rng.episode.lane(lane) as usize).below(1 << 31) as u32;
        let seeds = (0..self.shared.about.lanes).map(|lane| lanes.is_set(lane).then(|| seed(lane)));
        let seeds: Vec<_> = seeds.collect();
        let rows = Python::attach(|python| self.call(python, "reset", (seeds,)));
        self.take::<0>(rows, lanes);
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        obs.copy_from_slice(&self.obs);
    }

    fn step(&mut self, outputs: &[Wide], context: &StepContext) -> StepResult {
        let Shared { about, choices, .. } = &*self.shared;
        let mut action = outputs.to_vec();
        if let ActionSpace::Discrete(_) = about.actions {
            action.truncate(1);
        } else if !choices.is_empty() {
            action = chosen(choices, action);
        }
        let rows = (0..about.lanes).flat_map(|lane| action.iter().map(move |it| it.lane(lane)));
        let (actions, live): (Vec<_>, Vec<_>) =
            (rows.collect(), (0..about.lanes).map(|lane| context.live.is_set(lane)).collect());
        let rows = Python::attach(|python| self.call(python, "step", (actions, live)));
        let [reward, terminated, truncated] = self.take(rows, context.live);
        let [terminated, truncated] = [terminated, truncated].map(|it| !it.below(Wide::splat(0.5)));
        self.truncated = truncated & !terminated;
        StepResult { reward, terminated: Some(terminated | truncated) }
    }

    fn truncated(&self) -> Mask {
        self.truncated
    }

    fn state(&self) -> &[Wide] {
        &self.obs
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.obs
    }
}

fn environment(shared: &Arc<Shared>, values: &Values) -> Environment {
    let Shared { about, choices, .. } = &**shared;
    let axis = |Quantity { name, range }: &Quantity| {
        range.map_or_else(|| Axis::within(name, 1.0), |[low, high]| Axis::new(name, low, high))
    };
    let axes: Vec<Axis> = about.observations.iter().map(axis).collect();
    let observed = |it: &Axis| Observed { name: it.name.clone(), scale: (it.high - it.low) / 2.0 };
    let observations = axes.iter().map(observed).collect();
    let behaviour = axes.into_iter().enumerate().map(|(at, it)| Descriptor::final_state(at, it));
    let horizon = Config::read(values).horizon;
    let mut spec =
        EnvSpec::new(observations, actions_of(&about.actions), behaviour.collect(), horizon);
    spec.scoring.reward_threshold = about.target.unwrap_or(f64::INFINITY);
    spec.display.model_name = Some(about.name.clone());
    spec.scoring.horizon_is_imposed = about.horizon_is_imposed;
    spec.state.can_be_pushed = false;
    spec.lanes = about.lanes;
    spec.step_cost = STEP_COST;
    spec.interface = Some(Interface { choices: choices.clone(), ..about.interface.clone() });
    let (shared, size) = (shared.clone(), about.observations.len());
    let factory = Arc::new(move || -> Box<dyn VectorEnv> {
        let (obs, truncated) = (vec![Wide::splat(0.0); size], Mask::splat(0));
        Box::new(Outside { shared: shared.clone(), envs: None, obs, truncated })
    });
    Environment { spec, factory, render: None }
}

/// The run must have one thread, on which `make`'s vectors are called.
pub fn outside_spec(about: Description, make: Py<PyAny>, settings: &str) -> Result<Spec> {
    check_sizes(&about.name, about.observations.len(), actions_of(&about.actions).outputs())?;
    if !(1..=Wide::WIDTH).contains(&about.lanes) {
        return Err(Error::new(format!("num_envs must be from 1 to {}.", Wide::WIDTH)));
    }
    let choices =
        if let ActionSpace::Choices(all) = &about.actions { all.clone() } else { Vec::new() };
    let shared = Arc::new(Shared { about, choices, make, idle: Mutex::default() });
    Spec::with_own(&OUTSIDE, &|values| Ok(environment(&shared, values)), settings)
}
