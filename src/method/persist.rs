//! A method's whole state as bytes. Its fields' names are part of the `.evotab` format.

use serde::de::{self, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::io::Write;
use xxhash_rust::xxh64::xxh64;

pub(crate) type Restored = Result<(), rmp_serde::decode::Error>;
pub(crate) type Written = Result<(), rmp_serde::encode::Error>;

pub(crate) trait Persist {
    fn save(&self) -> Vec<u8>;
    /// The same bytes, without holding them all.
    fn write(&self, out: &mut dyn Write) -> Written;
    /// Takes the state of another that was made from the same settings.
    fn restore(&mut self, bytes: &[u8]) -> Restored;
}

impl<T: Serialize + DeserializeOwned> Persist for T {
    fn save(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(self).expect("writing to memory cannot fail")
    }

    fn write(&self, mut out: &mut dyn Write) -> Written {
        rmp_serde::encode::write_named(&mut out, self)
    }

    fn restore(&mut self, bytes: &[u8]) -> Restored {
        let expected: Shape = rmp_serde::from_slice(&self.save())?;
        *self = rmp_serde::from_slice(bytes)?;
        require_fit(rmp_serde::from_slice::<Shape>(&self.save())? == expected)
    }
}

pub(crate) fn require_fit(fits: bool) -> Restored {
    if fits { Ok(()) } else { Err(de::Error::custom("its learner does not fit its settings")) }
}

/// The fields whose lengths or whole numbers change during a run. What must hold of them is
/// in [`Method::is_sound`](super::Method::is_sound).
const CHANGING: &[&str] = &[
    "baseline",
    "elites",
    "embeddings",
    "filled",
    "next",
    "parents",
    "played",
    "recent_returns",
    "recent_trials",
    "spacing",
    "specimens",
    "stalls",
];

/// A hash of a state's lengths, whole numbers and variants. The settings fix those, and the
/// methods index by them, so a file that has others is refused.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape(u64);

impl Shape {
    fn then(self, bytes: &[u8]) -> Self {
        Self(xxh64(bytes, self.0))
    }

    fn with(self, part: Self) -> Self {
        self.then(&part.0.to_le_bytes())
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(state: D) -> Result<Self, D::Error> {
        state.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Shape {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a method's state")
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self.then(&[]))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Self, E> {
        Ok(self.then(&whole.to_le_bytes()))
    }

    fn visit_str<E>(self, variant: &str) -> Result<Self, E> {
        Ok(self.then(variant.as_bytes()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self = self.with(item);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(name) = fields.next_key::<&str>()? {
            if CHANGING.contains(&name) {
                fields.next_value::<IgnoredAny>()?;
            } else {
                self = self.then(name.as_bytes()).with(fields.next_value()?);
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct State {
        centre: Vec<f32>,
        population: usize,
        filled: Vec<usize>,
    }

    #[test]
    fn what_is_learned_may_differ_but_not_what_the_settings_fix() {
        let restores = |centre: &[f32], population, filled: &[usize]| {
            let saved = State { centre: centre.to_vec(), population, filled: filled.to_vec() };
            State { centre: vec![0.0; 2], population: 8, filled: vec![] }.restore(&saved.save())
        };
        assert!(restores(&[1.0, 2.0], 8, &[3]).is_ok());
        assert!(restores(&[1.0], 8, &[]).is_err());
        assert!(restores(&[1.0, 2.0], 1 << 30, &[]).is_err());
    }
}
