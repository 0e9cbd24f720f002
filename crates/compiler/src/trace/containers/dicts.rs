//! Dictionaries. Each key that is ever stored must be known before the episode.

use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Sequence, Slot, Table, Value};
use crate::trace::{Traced, Tracer};

impl Tracer<'_> {
    /// Gives the canonical key that equals this value, or `None` if the value is dynamic.
    fn key(&mut self, value: Value) -> Traced<Option<Value>> {
        self.propagate_poison(&[value])?;
        let (parts, key) = match value {
            Value::Num(num) => match self.graph.specialise(num.id) {
                Some(known) => (vec![Value::None, self.float(known + 0.0)], value),
                None => return Ok(None),
            },
            Value::Tuple(sequence) if self.heap[sequence].length.is_none() => {
                let mut parts = vec![Value::Ellipsis];
                for item in self.heap.items(sequence).to_vec() {
                    let Some(part) = self.nested(|this| this.key(item))? else { return Ok(None) };
                    parts.push(part);
                }
                (parts, value)
            }
            Value::Tuple(_) | Value::Union(_) => return Ok(None),
            Value::List(_) | Value::Dict(_) | Value::Array(_) | Value::Data(_) => {
                return self.mistyped(value, "a key");
            }
            _ => match self.call_special(value, "__key__", &[])? {
                Some(plain) => return self.nested(|this| this.key(plain)),
                None if self.class_attribute(value, "__eq__")?.is_some() => {
                    return self.mistyped(value, "a key");
                }
                None => return Ok(Some(value)),
            },
        };
        Ok(Some(*self.heap.canonical_keys.entry(parts).or_insert(key)))
    }

    fn entries(&mut self, table: Table) -> Traced<Vec<(Value, Slot)>> {
        self.heap.require_unclobbered(table)?;
        self.spend(self.heap[table].entries.len())?;
        let entries = self.heap[table].entries.iter().copied();
        Ok(entries.filter(|entry| entry.0 != Value::Unbound).collect())
    }

    /// Gives `Unbound` in the lanes where the dictionary lacks the key.
    pub fn look_up(&mut self, table: Table, key: Value) -> Traced {
        self.heap.require_unclobbered(table)?;
        self.split(key, &mut |this, key| {
            if let Some(key) = this.key(key)? {
                let found = this.heap.get(table, key);
                return Ok(this.narrowed(found));
            }
            let mut cases = Vec::new();
            for (own, slot) in this.entries(table)? {
                cases.push((this.equal(key, own)?, this.heap.read(slot)));
            }
            cases.push((ONE, Value::Unbound));
            this.select_first(&cases)
        })
    }

    /// Storing `Unbound` removes the key.
    pub fn put(&mut self, table: Table, key: Value, value: Value, may_be_new: bool) -> Traced {
        self.split(key, &mut |this, given| {
            let Some(key) = this.key(given)? else {
                return this.put_anywhere(table, given, value, may_be_new);
            };
            let slot = this.heap.entry(table, key);
            let later = this.heap[table].entries.iter().rev().take_while(|entry| entry.1 != slot);
            let is_last = || later.take(64).all(|entry| this.heap[entry.1].value == Value::Unbound);
            // Python would move the key to the end, or give back this spelling of it.
            if this.heap[slot].value == Value::Unbound
                && (!is_last() || !this.is_spelled_alike(given, key))
            {
                this.heap.reordered_dicts.insert(table);
            }
            this.store(slot, value);
            Ok(Value::None)
        })
    }

    fn is_spelled_alike(&self, given: Value, key: Value) -> bool {
        match (given, key) {
            (Value::Num(a), Value::Num(b)) => a.kind.is_integer() == b.kind.is_integer(),
            _ => std::mem::discriminant(&given) == std::mem::discriminant(&key),
        }
    }

    fn put_anywhere(&mut self, table: Table, key: Value, value: Value, may_be_new: bool) -> Traced {
        if may_be_new {
            return self.refuse("The episode decides this key, and a dictionary's keys must be known before it. Use an array or a set.");
        }
        for (own, slot) in self.entries(table)? {
            let is_here = self.equal(key, own)?;
            let merged = self.merge(is_here, value, self.heap[slot].value)?;
            self.store(slot, merged);
        }
        Ok(Value::None)
    }

    pub fn is_bound(&mut self, value: Value) -> Id {
        let missing =
            self.heap.alternatives(value).into_iter().find(|case| case.1 == Value::Unbound);
        match value {
            Value::Poison(_) => ONE,
            _ => self.graph.not(missing.map_or(ZERO, |case| case.0)),
        }
    }

    pub fn keys_of(&mut self, table: Table) -> Traced<Sequence> {
        if self.heap.reordered_dicts.contains(&table) {
            return self.refuse("The order of this dictionary's keys cannot be followed. Go through a list of them.");
        }
        let mut keys = self.heap.fixed_sequence(Vec::new());
        for (key, slot) in self.entries(table)? {
            let (is_there, more) =
                (self.is_bound(self.heap[slot].value), self.heap.fixed_sequence(vec![key]));
            if is_there != ZERO {
                let longer = self.joined(keys, more)?;
                let merged = self.merge(is_there, Value::Tuple(longer), Value::Tuple(keys))?;
                keys = self.sequence_of(merged)?;
            }
        }
        Ok(keys)
    }
}
