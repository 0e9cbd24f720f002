//! Tuples and the contents of lists, whose length may be dynamic.

use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Kind, List, Num, Sequence, SequenceData, Value};
use crate::trace::{Stop, Traced, Tracer, Work};
use evotab_tape::code::Op;

/// If poison with this cause is live, the file is traced again with a window of the list's items.
pub const NEEDS_WINDOW: &str = "This reads a list that grows from step to step.";
const MOST_LENGTHS: usize = 33;

impl<'a> Tracer<'a> {
    pub fn contents(&mut self, list: List) -> Traced<Sequence> {
        match self.heap.read(self.heap[list].contents) {
            Value::Tuple(sequence) => Ok(sequence),
            Value::Poison(poison) => Err(Stop::Poison(poison)),
            _ => self.refuse("This list cannot be followed."),
        }
    }

    /// Checks that the last `wanted` items were kept, and gives that number.
    fn require_kept(&mut self, sequence: Sequence, wanted: Id) -> Traced<Id> {
        let SequenceData { count, is_truncated, .. } = self.heap[sequence];
        let count = self.graph.constant(count as f64);
        let is_beyond =
            if is_truncated { self.graph.binary(Op::Less, count, wanted) } else { ZERO };
        if is_beyond == ZERO {
            return Ok(wanted);
        }
        if self.mode.window == 0 {
            return Err(Stop::Poison(self.poison(NEEDS_WINDOW, true)));
        }
        let kept = self.graph.binary(Op::Min, wanted, count);
        let message = format!(
            "Only the last {} items of a growing list are kept, and this needs more. Keep a running total, or an array.",
            self.mode.window
        );
        self.add_check(is_beyond, Some(kept), &message);
        Ok(kept)
    }

    pub fn checked_length(&mut self, sequence: Sequence) -> Traced<Id> {
        let length = self.length_of(sequence);
        self.require_kept(sequence, length)
    }

    /// Gives each item with the guard under which it is present.
    pub fn guarded(&mut self, sequence: Sequence) -> Traced<Vec<(Id, Value)>> {
        let (length, items) = (self.checked_length(sequence)?, self.heap.items(sequence).to_vec());
        self.spend(items.len())?;
        let is_fixed = self.heap[sequence].length.is_none();
        let guard = |(back, item): (usize, Value)| {
            let back = if is_fixed { return (ONE, item) } else { self.graph.constant(back as f64) };
            (self.graph.binary(Op::Less, back, length), item)
        };
        Ok((0..items.len()).rev().zip(items).map(guard).collect())
    }

    /// Gives the items that iterating over the value would give.
    pub fn sequence_of(&mut self, value: Value) -> Traced<Sequence> {
        self.propagate_poison(&[value])?;
        let items = match self.collapsed(value)? {
            Value::Tuple(sequence) => return Ok(sequence),
            Value::List(list) => return self.contents(list),
            Value::Dict(table) => return self.keys_of(table),
            Value::Text(text) => self.heap[text]
                .clone()
                .chars()
                .map(|it| self.heap.string(&it.to_string()))
                .collect(),
            Value::Array(array) if self.heap[array].shape.is_empty() => {
                return self.raise("TypeError", "an array without axes is not iterable");
            }
            Value::Array(array) => {
                (0..self.heap[array].shape[0]).map(|row| self.heap.row(array, row)).collect()
            }
            Value::Data(data) => {
                let rows = self.size_of(&self.heap.view_of(data).shape[..1])?;
                let row = |row| {
                    let row = self.int(row as f64);
                    self.data_item(data, row)
                };
                (0..rows).map(row).collect::<Traced<_>>()?
            }
            Value::None | Value::Num(_) => {
                return self.raise("TypeError", "None or a number is not iterable");
            }
            other => {
                let found = match other {
                    Value::Union(_) => {
                        self.split(other, &mut |this, own| this.sequence_of(own).map(Value::Tuple))?
                    }
                    Value::Class(_) => self.call_method(other, "__members_in_order__", &[])?,
                    _ => self
                        .call_special(other, "__iter__", &[])?
                        .map_or_else(|| self.mistyped(other, "iterable"), Ok)?,
                };
                return self.nested(|this| this.sequence_of(found));
            }
        };
        let sequence = self.heap.fixed_sequence(items);
        self.spend(self.heap[sequence].count).map(|()| sequence)
    }

    pub fn guarded_items(&mut self, value: Value) -> Traced<Vec<(Id, Value)>> {
        let sequence = self.sequence_of(value)?;
        self.guarded(sequence)
    }

    /// Gives the items of an iterable, whose length must be known.
    pub fn items(&mut self, value: Value) -> Traced<Vec<Value>> {
        let sequence = self.sequence_of(value)?;
        let length = self.checked_length(sequence)?;
        self.spend(self.heap[sequence].count)?;
        let items = self.heap.items(sequence);
        let (dynamic, here) = (self.heap[sequence].length, self.heap.now.predicate);
        let implied = || self.control.implied_value(&self.graph, here, dynamic?);
        match self.graph[length].known.or_else(implied).map(|it| it as usize) {
            Some(count) => Ok(items[items.len().saturating_sub(count)..].to_vec()),
            None => self.refuse("This needs a list whose length is known before the episode. Fill it to its full length in reset."),
        }
    }

    /// Traces the work once for each length that a short list may have.
    pub fn for_each_length(&mut self, value: Value, work: Work<'_, 'a>) -> Traced {
        let sequence = match value {
            Value::Tuple(_) | Value::List(_) => self.sequence_of(value)?,
            _ => return work(self),
        };
        let SequenceData { count, length, is_truncated, .. } = self.heap[sequence];
        let Some(length) = length.filter(|_| count < MOST_LENGTHS && !is_truncated) else {
            return work(self);
        };
        let guards: Vec<Id> =
            (0..=count).map(|own| self.graph.with_const(Op::Equal, length, own as f64)).collect();
        self.switch(&guards, &mut |this, _| work(this))
    }

    pub fn length(&mut self, value: Value) -> Traced {
        self.propagate_poison(&[value])?;
        self.split(value, &mut |this, value| match value {
            Value::Array(array) => match this.heap[array].shape.first() {
                Some(&rows) => Ok(this.int(rows as f64)),
                None => this.raise("TypeError", "an array without axes has no len()"),
            },
            Value::Data(data) => Ok(this.int(this.heap.view_of(data).shape[0] as f64)),
            Value::Num(_) | Value::None => this.raise("TypeError", "None or a number has no len()"),
            _ => this.call_special(value, "__len__", &[])?.map_or_else(
                || this.sequence_of(value).map(|own| Num::python(this.length_of(own), Kind::Int)),
                Ok,
            ),
        })
    }

    /// Gives the item at an index that may be dynamic, and must be in range.
    pub fn pick(&mut self, place: Id, items: &[Value]) -> Traced {
        if let Some(place) = self.graph.specialise(place) {
            return Ok(items[(place as usize).min(items.len() - 1)]);
        }
        self.spend(items.len())?;
        let numbers: Option<Vec<Num>> = items.iter().map(|it| it.as_num()).collect();
        if let Some(numbers) = numbers {
            let like = numbers.iter().fold(numbers[0], |all, &own| all.or_like(own));
            let id = self.graph.gather(place, numbers.iter().map(|it| it.id).collect());
            return Ok(Value::Num(Num { id, ..like }));
        }
        let width = |value: &Value| match *value {
            Value::Tuple(own) if self.heap[own].length.is_none() => {
                Some((own, self.heap[own].count))
            }
            _ => None,
        };
        let rows: Option<Vec<_>> = items.iter().map(width).collect();
        if let Some(rows) = rows.filter(|rows| rows.iter().all(|row| row.1 == rows[0].1)) {
            let column = |column| {
                let own: Vec<Value> =
                    rows.iter().map(|row| self.heap.items(row.0)[column]).collect();
                self.nested(|this| this.pick(place, &own))
            };
            let columns = (0..rows[0].1).map(column).collect::<Traced<_>>()?;
            return Ok(self.heap.tuple(columns));
        }
        let cases: Vec<_> = (0..items.len())
            .map(|own| (self.graph.with_const(Op::Equal, place, own as f64), items[own]))
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        let is_object = |it: &Value| it.is_mutable() || matches!(it, Value::Text(_));
        if items.iter().all(|it| is_object(it) && seen.insert(*it)) {
            Ok(self.heap.union(cases))
        } else {
            self.select_first(&cases)
        }
    }

    /// Gives an index's position among the kept items, and whether it is out of range.
    fn kept_place(&mut self, sequence: Sequence, index: Id) -> Traced<(Id, Id)> {
        let length = self.length_of(sequence);
        let (place, is_outside) = self.graph.normalise_index(index, length);
        self.raise_if_caught(is_outside, "IndexError", "the index is out of range")?;
        if self.heap[sequence].length.is_none() {
            return Ok((place, is_outside));
        }
        let back = match self.graph[index].known.filter(|it| *it < 0.0) {
            Some(index) => self.graph.constant(-index),
            None => self.graph.binary(Op::Sub, length, place),
        };
        let back = self.require_kept(sequence, back)?;
        let count = self.graph.constant(self.heap[sequence].count as f64);
        Ok((self.graph.binary(Op::Sub, count, back), is_outside))
    }

    pub fn item_of(&mut self, sequence: Sequence, index: Value) -> Traced {
        if let Value::Slice(bounds) = index {
            return self.slice_of(sequence, bounds).map(Value::Tuple);
        }
        let index = self.integer(index)?;
        let (place, is_outside) = self.kept_place(sequence, index)?;
        if self.heap[sequence].count == 0 {
            return self.raise("IndexError", "the list is empty");
        }
        let found = match self.graph.as_constant(place) {
            Some(place) => *self.heap.items(sequence).get(place as usize).unwrap_or(&Value::None),
            None => {
                let items = self.heap.items(sequence).to_vec();
                self.pick(place, &items)?
            }
        };
        self.check_index(is_outside, found);
        Ok(found)
    }

    pub fn check_index(&mut self, is_outside: Id, found: Value) {
        let needed_by = found.as_num().map(|it| it.id).filter(|&id| self.graph[id].known.is_none());
        self.add_check(is_outside, needed_by, "IndexError: the index is out of range.");
    }

    pub fn with_item(
        &mut self,
        sequence: Sequence,
        index: Value,
        value: Value,
    ) -> Traced<Sequence> {
        let index = self.integer(index)?;
        let (place, is_outside) = self.kept_place(sequence, index)?;
        self.check_index(is_outside, Value::None);
        let (data, mut items) = (self.heap[sequence], self.heap.items(sequence).to_vec());
        self.spend(items.len() / 4)?;
        match self.graph.as_constant(place) {
            Some(place) => items.get_mut(place as usize).into_iter().for_each(|item| *item = value),
            None => {
                for (own, item) in items.iter_mut().enumerate() {
                    let is_here = self.graph.with_const(Op::Equal, place, own as f64);
                    *item = self.merge(is_here, value, *item)?;
                }
            }
        }
        Ok(self.heap.sequence(items, data.length, data.is_truncated))
    }

    pub fn joined(&mut self, a: Sequence, b: Sequence) -> Traced<Sequence> {
        let (first, second, ending) = (self.heap[a], self.heap[b], self.heap.items(b).to_vec());
        let lengths = [a, b].map(|own| self.length_of(own));
        let is_dynamic = first.length.or(second.length).is_some();
        let length = is_dynamic.then(|| self.graph.binary(Op::Add, lengths[0], lengths[1]));
        if second.length.is_none() {
            self.spend(ending.len())?;
            return Ok(self.heap.extended(a, &ending, length));
        }
        let (second_length, beginning) = (self.checked_length(b)?, self.heap.items(a).to_vec());
        let count = if first.is_truncated { first.count } else { first.count + second.count };
        let mut items = Vec::new();
        for back in (0..count).rev() {
            let mut cases = Vec::new();
            for (own, &item) in beginning.iter().rev().enumerate().take(back + 1) {
                let is_here = self.graph.with_const(Op::Equal, second_length, (back - own) as f64);
                cases.push((is_here, item));
            }
            cases.extend(ending.iter().nth_back(back).map(|&item| (ONE, item)));
            self.spend(cases.len())?;
            items.push(self.select_first(&cases)?);
        }
        Ok(self.heap.sequence(items, length, first.is_truncated))
    }

    /// Replaces a list's contents. A deque keeps only its last items.
    pub fn refill(&mut self, list: List, mut sequence: Sequence) -> Traced {
        let SequenceData { count, is_truncated, .. } = self.heap[sequence];
        if let Some(limit) = self.heap[list].limit.filter(|&it| count > it || is_truncated) {
            let bounds = vec![self.int(-(limit as f64)), Value::None, Value::None];
            let bounds = self.heap.fixed_sequence(bounds);
            sequence = self.slice_of(sequence, bounds)?;
        }
        self.store(self.heap[list].contents, Value::Tuple(sequence));
        Ok(Value::None)
    }

    pub fn append(&mut self, list: List, item: Value) -> Traced {
        let (before, more) = (self.contents(list)?, self.heap.fixed_sequence(vec![item]));
        let after = self.joined(before, more)?;
        self.refill(list, after)
    }
}
