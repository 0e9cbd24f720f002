//! Merges the values that meet at a join. Two numbers become a select, and two tuples are merged
//! item by item. Other values become a union, and poison on either side gives poison.

use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Num, Poison, Sequence, SequenceData, Value};
use crate::trace::{Traced, Tracer, catch_poison};

const MOST_CASES: usize = 1024;

impl Tracer<'_> {
    /// Resolves a union to one case, if the current predicate rules the others out.
    pub fn narrowed(&mut self, value: Value) -> Value {
        let Value::Union(union) = value else { return value };
        let mut cases = self.heap[union].clone();
        self.budget.charge(cases.len());
        if let Some(sure) = cases.iter().find(|case| self.implied(case.0) == Some(true)) {
            return sure.1;
        }
        cases.retain(|case| self.implied(case.0).is_none());
        if let [(_, only)] = cases[..] { only } else { value }
    }

    /// Merges the cases so that the first true guard wins. The last guard is not tested.
    pub fn select_first(&mut self, cases: &[(Id, Value)]) -> Traced {
        let Some((last, others)) = cases.split_last() else { return Ok(Value::None) };
        let mut others = others.iter().rev();
        others.try_fold(last.1, |later, &(guard, value)| self.merge(guard, value, later))
    }

    pub fn merge(&mut self, condition: Id, then: Value, otherwise: Value) -> Traced {
        match (then, otherwise) {
            _ if then == otherwise || condition == ONE => Ok(then),
            _ if condition == ZERO => Ok(otherwise),
            (Value::Poison(_), _) | (_, Value::Poison(_)) => {
                let [a, b] = [then, otherwise].map(|value| match value {
                    Value::Poison(poison) => poison,
                    Value::Num(num) => Poison { id: num.id, is_read_only: true },
                    _ => Poison { id: ZERO, is_read_only: true },
                });
                let (both, id) = (self.graph.join_poison(a, b), condition);
                let merged = self.graph.join_poison(both, Poison { id, is_read_only: true });
                self.heap.may_alias(merged, then);
                self.heap.may_alias(merged, otherwise);
                Ok(Value::Poison(merged))
            }
            (Value::Num(a), Value::Num(b)) => {
                Ok(Value::Num(Num { id: self.graph.select(condition, a.id, b.id), ..a.or_like(b) }))
            }
            (Value::Tuple(a), Value::Tuple(b)) => {
                self.nested(|this| this.merge_sequences(condition, a, b))
            }
            _ => catch_poison(self.merge_cases(condition, then, otherwise)),
        }
    }

    fn merge_cases(&mut self, condition: Id, then: Value, otherwise: Value) -> Traced {
        let (mut cases, others) = (self.heap.alternatives(then), self.heap.alternatives(otherwise));
        self.spend(cases.len() + others.len() + cases.len() * others.len() / 16)?;
        cases.iter_mut().for_each(|case| case.0 = self.graph.and(condition, case.0));
        let opposite = self.graph.not(condition);
        for (guard, value) in others {
            let guard = self.graph.and(opposite, guard);
            let blends = |case: &&mut (Id, Value)| match (case.1, value) {
                (Value::Num(_), Value::Num(_)) | (Value::Tuple(_), Value::Tuple(_)) => true,
                _ => case.1 == value,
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
        Ok(self.heap.union(cases))
    }

    pub fn length_of(&mut self, sequence: Sequence) -> Id {
        let SequenceData { count, length, .. } = self.heap[sequence];
        length.unwrap_or_else(|| self.graph.constant(count as f64))
    }

    fn merge_sequences(&mut self, condition: Id, a: Sequence, b: Sequence) -> Traced {
        let both = [self.heap[a], self.heap[b]];
        let kept = both.iter().filter(|it| it.is_truncated).map(|it| it.count).min();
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
        let length = Some(length).filter(|&it| self.graph.as_constant(it) != Some(count as f64));
        Ok(Value::Tuple(self.heap.sequence(items, length, kept.is_some())))
    }
}
