//! An optimizer's settings, in the unit that its method works in.

use crate::error::{Error, Result};
use crate::math::stats::larger;
use crate::method::MethodEntry;
use crate::rollout::own::OWN;
use crate::run::registry;
use crate::run::spec::text::Pairs;
use crate::run::spec::{memory, not_a_setting, read_values, table};
use crate::settings::{Kind, Setting, Value, Values};

/// The methods whose `lr` is a length, and not a share of the noise.
const STEPPING: [&str; 3] = ["es", "ars", "pgpe"];
/// Weight decay suits policies, whose weights belong near zero.
const DEFAULTS: &str = "weight-decay=0";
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

fn recipe_in(pairs: &Pairs) -> Result<&'static MethodEntry> {
    let entry = registry::method("algo", pairs.get("algo").unwrap_or(OWN.method))?;
    let id = entry.id;
    if entry.search().is_none() {
        return Err(Error::new(format!(
            "{id} learns from an environment's steps, not from scores."
        )));
    }
    if !follows_reward(entry) {
        let suited = registry::METHODS.iter().filter(|it| follows_reward(it));
        return Err(registry::unknown("algo", id, suited.map(|it| it.id).collect()));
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
        let entry = recipe_in(&pairs)?;
        let steps = STEPPING.contains(&entry.id);
        let widened = |setting: &Setting| match setting.key {
            "sigma" => {
                Setting { kind: Kind::Real { min: 1.0 / LONGEST, max: LONGEST }, ..*setting }
            }
            "lr" if steps => Setting { kind: Kind::Real { min: 0.0, max: LONGEST }, ..*setting },
            _ => *setting,
        };
        let table: Vec<_> = [&table::SEED].into_iter().chain(entry.settings).map(widened).collect();
        let mut values = read_values(table.iter(), &pairs, &[DEFAULTS])?;
        if let Some(key) = pairs.keys().find(|key| *key != "algo" && values.get(key).is_none()) {
            let keys: Vec<_> = values.iter().map(|(key, _)| *key).collect();
            return Err(not_a_setting(key, entry.id, &keys));
        }

        let usual = read_values(table.iter(), &Pairs::default(), &[])?.real("sigma");
        let ratio = values.real("sigma") / usual;
        let unit = libm::scalbn(1.0, libm::ilogb(ratio));
        if steps && pairs.get("lr").is_none() && larger(ratio, 1.0 / ratio) >= OTHER_UNITS {
            values.set("lr", Value::Real(values.real("lr") * ratio));
        }
        for key in ["sigma"].into_iter().chain(steps.then_some("lr")) {
            require_resolved(key, values.real(key), start)?;
            values.set(key, Value::Real(values.real(key) / unit));
        }
        if let Some(decay) = values.get("weight-decay").map(Value::number) {
            values.set("weight-decay", Value::Real(decay * unit));
        }

        let parameters = start.len() as u64;
        let size = (entry.size)(&values, parameters);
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
