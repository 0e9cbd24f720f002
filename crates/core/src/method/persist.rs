//! A method's whole state as bytes. Its fields' names are part of the `.evotab` format.

use rmp_serde::decode::Error as ReadError;
pub(crate) use rmp_serde::from_slice as decode;
use serde::de::{DeserializeOwned, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::io::Write;
use xxhash_rust::xxh64::xxh64;

pub type Restored = Result<(), ReadError>;
pub type Written = Result<(), rmp_serde::encode::Error>;

pub trait Persist {
    fn write(&self, out: &mut dyn Write) -> Written;
    /// Takes the state of another that was made from the same settings.
    fn restore(&mut self, bytes: &[u8]) -> Restored;

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("writing to memory cannot fail");
        bytes
    }
}

impl<T: Serialize + DeserializeOwned> Persist for T {
    fn write(&self, out: &mut dyn Write) -> Written {
        encode(self, out)
    }

    fn restore(&mut self, bytes: &[u8]) -> Restored {
        let expected = StateShape::of(self)?;
        *self = decode(bytes)?;
        require_fit(StateShape::of(self)? == expected)
    }
}

/// As MessagePack. There is one type of writer, so that each state's code is compiled once.
pub(crate) fn encode(value: &impl Serialize, mut out: &mut dyn Write) -> Written {
    rmp_serde::encode::write_named(&mut out, value)
}

pub(crate) fn require_fit(fits: bool) -> Restored {
    if fits { Ok(()) } else { Err(ReadError::custom("its learner does not fit its settings")) }
}

/// For `#[serde(serialize_with)]` on a field whose lengths or whole numbers change during a run.
/// It is left out of the [`StateShape`], so its method must check it in `is_sound`.
pub fn changing<S: Serializer>(field: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
    if out.is_human_readable() { out.serialize_unit() } else { field.serialize(out) }
}

/// A hash of a state's lengths, whole numbers and variants. The settings fix those, and the
/// methods index by them, so a file that has others is refused.
#[derive(Clone, Copy, Default, PartialEq)]
struct StateShape(u64);

impl StateShape {
    fn of(state: &impl Serialize) -> Result<Self, ReadError> {
        let mut writer =
            rmp_serde::Serializer::new(Vec::new()).with_struct_map().with_human_readable();
        state.serialize(&mut writer).map_err(ReadError::custom)?;
        decode(&writer.into_inner())
    }

    fn then(self, bytes: &[u8]) -> Self {
        Self(xxh64(bytes, self.0))
    }

    fn with(self, part: Self) -> Self {
        self.then(&part.0.to_le_bytes())
    }
}

impl<'de> Deserialize<'de> for StateShape {
    fn deserialize<D: Deserializer<'de>>(state: D) -> Result<Self, D::Error> {
        state.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for StateShape {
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
            self = self.then(name.as_bytes()).with(fields.next_value()?);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct State {
        mean: Vec<f32>,
        population: usize,
        #[serde(serialize_with = "changing")]
        filled: Vec<usize>,
    }

    #[test]
    fn what_is_learned_may_differ_but_not_what_the_settings_fix() {
        let restores = |mean: &[f32], population, filled: &[usize]| {
            let saved = State { mean: mean.to_vec(), population, filled: filled.to_vec() };
            State { mean: vec![0.0; 2], population: 8, filled: vec![] }.restore(&saved.save())
        };
        assert!(restores(&[1.0, 2.0], 8, &[3]).is_ok());
        assert!(restores(&[1.0], 8, &[]).is_err());
        assert!(restores(&[1.0, 2.0], 1 << 30, &[]).is_err());
    }
}
