//! One value that stands for several, as a condition chooses.

use super::graph::{Id, ONE, ZERO};
use super::heap::SequenceData;
use super::tracer::{Traced, Tracer, valued};
use super::value::{Num, Sequence, Unknown, Value};

const MOST_CASES: usize = 1024;

impl Tracer<'_> {
    /// What it may be, each with its guard.
    pub(super) fn alternatives(&self, value: Value) -> Vec<(Id, Value)> {
        match value {
            Value::Either(either) => self.heap[either].clone(),
            _ => vec![(ONE, value)],
        }
    }

    /// Without what the way here rules out.
    pub(super) fn narrowed(&mut self, value: Value) -> Value {
        let Value::Either(either) = value else { return value };
        let mut cases = self.heap[either].clone();
        self.fuel = self.fuel.saturating_sub(cases.len());
        if let Some(sure) = cases.iter().find(|case| self.implied(case.0) == Some(true)) {
            return sure.1;
        }
        cases.retain(|case| self.implied(case.0).is_none());
        if let [(_, only)] = cases[..] { only } else { value }
    }

    /// The value of the first guard that holds, or else the last.
    pub(super) fn first_of(&mut self, cases: &[(Id, Value)]) -> Traced {
        let Some((last, others)) = cases.split_last() else { return Ok(Value::None) };
        others
            .iter()
            .rev()
            .try_fold(last.1, |later, &(guard, value)| self.merge(guard, value, later))
    }

    pub(super) fn merge(&mut self, condition: Id, then: Value, otherwise: Value) -> Traced {
        match (then, otherwise) {
            _ if then == otherwise || condition == ONE => Ok(then),
            _ if condition == ZERO => Ok(otherwise),
            (Value::Unknown(_), _) | (_, Value::Unknown(_)) => {
                let [a, b] = [then, otherwise].map(|value| match value {
                    Value::Unknown(unknown) => unknown,
                    Value::Num(num) => Unknown { id: num.id, is_quiet: true },
                    _ => Unknown { id: ZERO, is_quiet: true },
                });
                let (both, id) = (self.both(a, b), condition);
                let merged = self.both(both, Unknown { id, is_quiet: true });
                self.may_be(merged, then);
                self.may_be(merged, otherwise);
                Ok(Value::Unknown(merged))
            }
            (Value::Num(a), Value::Num(b)) => {
                Ok(Value::Num(Num { id: self.graph.select(condition, a.id, b.id), ..a.or_like(b) }))
            }
            (Value::Tuple(a), Value::Tuple(b)) => {
                self.deeper(|this| this.merge_sequences(condition, a, b))
            }
            _ => valued(self.merge_cases(condition, then, otherwise)),
        }
    }

    fn merge_cases(&mut self, condition: Id, then: Value, otherwise: Value) -> Traced {
        let (mut cases, others) = (self.alternatives(then), self.alternatives(otherwise));
        self.spend(cases.len() + others.len() + cases.len() * others.len() / 16)?;
        cases.iter_mut().for_each(|case| case.0 = self.graph.and(condition, case.0));
        let opposite = self.graph.not(condition);
        for (guard, value) in others {
            let guard = self.graph.and(opposite, guard);
            let blends = |case: &&mut (Id, Value)| {
                matches!(
                    (case.1, value),
                    (Value::Num(_), Value::Num(_)) | (Value::Tuple(_), Value::Tuple(_))
                ) || case.1 == value
            };
            match cases.iter_mut().find(blends) {
                Some(case) => {
                    *case = (self.graph.or(case.0, guard), self.merge(condition, case.1, value)?)
                }
                None => cases.push((guard, value)),
            }
        }
        if cases.len() > MOST_CASES {
            return self.refuse(format!(
                "This chooses among more than {MOST_CASES} objects. Use an array."
            ));
        }
        Ok(self.heap.either(cases))
    }

    pub(super) fn length_of(&mut self, sequence: Sequence) -> Id {
        let SequenceData { count, length, .. } = self.heap[sequence];
        length.unwrap_or_else(|| self.graph.constant(count as f64))
    }

    fn merge_sequences(&mut self, condition: Id, a: Sequence, b: Sequence) -> Traced {
        let both = [self.heap[a], self.heap[b]];
        let kept = both.iter().filter(|it| it.is_cut).map(|it| it.count).min();
        let count = kept.unwrap_or(both[0].count.max(both[1].count));
        self.spend(count)?;
        let mut items = Vec::new();
        for from_end in (1..=count).rev() {
            let item = |own| self.heap.items(own).iter().nth_back(from_end - 1).copied();
            items.push(match (item(a), item(b)) {
                (Some(a), Some(b)) => self.merge(condition, a, b)?,
                (a, b) => a.or(b).unwrap_or(Value::None),
            });
        }
        let [then, otherwise] = [a, b].map(|own| self.length_of(own));
        let length = self.graph.select(condition, then, otherwise);
        let length = Some(length).filter(|&it| self.graph.fixed(it) != Some(count as f64));
        Ok(Value::Tuple(self.heap.sequence(items, length, kept.is_some())))
    }

    /// Makes unknown all that can be changed through this value.
    pub(super) fn spoil(&mut self, value: Value, by: Unknown) -> Traced<()> {
        let (slots, inner) = match value {
            Value::List(list) => (vec![self.heap[list].contents], Vec::new()),
            Value::Array(array) => (self.heap[array].slots.clone(), Vec::new()),
            Value::Dict(table) | Value::Object(table) => {
                // Also what is looked for in it and not found.
                self.heap.entry(table, Value::Unbound);
                (self.heap[table].entries.iter().map(|entry| entry.1).collect(), Vec::new())
            }
            Value::Tuple(sequence) => (Vec::new(), self.heap.items(sequence).to_vec()),
            Value::Either(either) => {
                (Vec::new(), self.heap[either].iter().map(|it| it.1).collect())
            }
            Value::Method(pair) => (Vec::new(), self.heap[pair].to_vec()),
            _ => return Ok(()),
        };
        self.spend(slots.len() + inner.len())?;
        let before: Vec<Value> = slots.iter().map(|&slot| self.heap[slot].value).collect();
        slots.into_iter().for_each(|slot| self.store(slot, Value::Unknown(by)));
        before
            .into_iter()
            .chain(inner)
            .try_for_each(|value| self.deeper(|this| this.spoil(value, by)))
    }

    /// If the change of this value could not be compiled, it is unknown from now on.
    pub(super) fn changing(&mut self, values: &[Value], outcome: Traced) -> Traced {
        if let Err(super::tracer::Stop::Unknown(by)) = outcome {
            values.iter().try_for_each(|&value| self.spoil(value, by))?;
        }
        valued(outcome)
    }
}
