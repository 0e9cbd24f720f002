//! An optimizer's settings, in the unit that its method works in.

use crate::env::own::OWN;
use crate::experiment::memory;
use crate::experiment::table::RunConfig;
use crate::method::{MethodEntry, Workload};
use crate::registry;
use crate::settings::pairs::Pairs;
use crate::settings::{Kind, Role, Setting, Value, Values, not_a_setting, read_values, setting};
use crate::spec::other_keys;
use evotab_math::stats::larger;
use evotab_text::error::{Error, Result, unknown};

const LONGEST: f64 = 1e30;
/// A `sigma` that is this many times off its default tells of other units, so `lr` follows it.
const OTHER_UNITS: f64 = 100.0;

pub(super) struct Settings {
    pub entry: &'static MethodEntry,
    /// With lengths in `unit`.
    pub values: Values,
    /// The power of two that brings `sigma` near its default. Scaling by it is exact.
    pub unit: f32,
    pub bytes: u64,
}

fn follows_reward(entry: &MethodEntry) -> bool {
    entry.control.is_none() && entry.search().is_some()
}

fn method_in(pairs: &Pairs) -> Result<&'static MethodEntry> {
    let entry = registry::method("algo", pairs.get("algo").unwrap_or(OWN.method))?;
    let id = entry.id;
    if entry.search().is_none() {
        return Err(Error::new(format!(
            "{id} learns from an environment's steps, not from scores."
        )));
    }
    if !follows_reward(entry) {
        let suited = registry::METHODS.iter().filter(|it| follows_reward(it));
        return Err(unknown("algo", id, suited.map(|it| it.id).collect()));
    }
    Ok(entry)
}

/// Refuses a length that would vanish when it is added to the start.
fn require_resolved(key: &str, length: f64, start: &[f32]) -> Result<()> {
    let largest = start.iter().map(|&value| f64::from(value.abs())).fold(0.0, larger);
    let least = largest * f64::from(f32::EPSILON);
    if length >= least || length == 0.0 {
        return Ok(());
    }
    Err(Error::new(format!(
        "{key} is {length:.1e}, too small to change a start of {largest:.1e}, since variables have \
         7 digits. Give it about the distance to search, and more than {least:.1e}; or subtract the \
         start from your variables."
    )))
}

impl Settings {
    pub(super) fn read(text: &str, start: &[f32]) -> Result<Self> {
        if start.is_empty() || !start.iter().all(|value| value.is_finite()) {
            return Err(Error::new("The start must be one or more finite numbers, below 3e38."));
        }
        let pairs = Pairs::read(text)?;
        pairs.check_form()?;
        let entry = method_in(&pairs)?;
        let adapted = |setting: &Setting| match setting.role {
            Some(Role::Sigma) => {
                Setting { kind: Kind::Real { min: 1.0 / LONGEST, max: LONGEST }, ..*setting }
            }
            Some(Role::StepLength) => {
                Setting { kind: Kind::Real { min: 0.0, max: LONGEST }, ..*setting }
            }
            // It suits policies, whose weights belong near zero.
            Some(Role::WeightDecay) => setting.default("0"),
            _ => *setting,
        };
        let table: Vec<_> =
            [setting!(RunConfig::seed)].into_iter().chain(entry.settings).map(adapted).collect();
        let mut values = read_values(&table, &pairs, &[])?;
        if let Some(key) = pairs.keys().find(|key| *key != "algo" && values.get(key).is_none()) {
            let keys: Vec<_> = values.iter().map(|(key, _)| *key).collect();
            return Err(not_a_setting(key, entry.id, &keys, &other_keys()));
        }

        let found = |values: &Values, role| {
            let key = table.iter().find(|setting| setting.role == Some(role))?.key;
            Some((key, values.typed::<f64>(key)))
        };
        let usual = read_values(&table, &Pairs::default(), &[])?;
        let sigmas = found(&values, Role::Sigma).zip(found(&usual, Role::Sigma));
        let ratio = sigmas.map_or(1.0, |(given, usual)| given.1 / usual.1);
        let unit = libm::scalbn(1.0, libm::ilogb(ratio));
        let in_other_units = larger(ratio, 1.0 / ratio) >= OTHER_UNITS;
        for role in [Role::Sigma, Role::StepLength] {
            let Some((key, given)) = found(&values, role) else { continue };
            let length =
                if in_other_units && pairs.get(key).is_none() { given * ratio } else { given };
            require_resolved(key, length, start)?;
            values.set(key, Value::Real(length / unit));
        }
        if let Some((key, decay)) = found(&values, Role::WeightDecay) {
            values.set(key, Value::Real(decay * unit));
        }

        let parameters = start.len() as u64;
        let size = (entry.size)(&values, &Workload { parameters, ..Workload::default() });
        if parameters > size.most_parameters {
            let (id, most) = (entry.id, size.most_parameters);
            return Err(Error::new(format!(
                "{id} takes at most {most} parameters, not {parameters}."
            )));
        }
        let bytes = 16 * size.candidates * parameters + size.stored_bytes;
        memory::check(bytes, memory::HERE, "an optimizer")?;
        Ok(Self { entry, values, unit: unit as f32, bytes })
    }
}
