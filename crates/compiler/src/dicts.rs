//! Dictionaries. Each key that is ever stored must be known before the episode.

use super::graph::{Id, ONE, ZERO};
use super::heap::Role;
use super::tracer::{Stop, Traced, Tracer};
use super::value::{Sequence, Table, Value};

impl Tracer<'_> {
    pub(super) fn new_dict(&mut self) -> Table {
        let class = self.builtin_class("dict");
        self.heap.table(Role::Dict, Some(class))
    }

    /// The one value that stands for all that equal it. None if the episode decides it.
    fn key(&mut self, value: Value) -> Traced<Option<Value>> {
        self.require_known(&[value])?;
        let (parts, key) = match value {
            Value::Num(num) => match self.pin(num.id) {
                Some(known) => (vec![Value::None, self.float(known + 0.0)], value),
                None => return Ok(None),
            },
            Value::Tuple(sequence) if self.heap[sequence].length.is_none() => {
                let mut parts = vec![Value::Ellipsis];
                for item in self.heap.items(sequence).to_vec() {
                    let Some(part) = self.deeper(|this| this.key(item))? else { return Ok(None) };
                    parts.push(part);
                }
                (parts, value)
            }
            Value::Tuple(_) | Value::Either(_) => return Ok(None),
            Value::List(_) | Value::Dict(_) | Value::Array(_) => {
                return self.mistyped(value, "a key");
            }
            _ => match self.special(value, "__key__", &[])? {
                Some(plain) => return self.deeper(|this| this.key(plain)),
                None if self.class_attribute(value, "__eq__")?.is_some() => {
                    return self.mistyped(value, "a key");
                }
                None => return Ok(Some(value)),
            },
        };
        Ok(Some(*self.keys.entry(parts).or_insert(key)))
    }

    /// The keys as they were given, and their slots. It stops if a change could not be followed.
    fn entries(&mut self, table: Table) -> Traced<Vec<(Value, super::value::Slot)>> {
        self.require_followed(table)?;
        self.spend(self.heap[table].entries.len())?;
        Ok(self.heap[table]
            .entries
            .iter()
            .copied()
            .filter(|entry| entry.0 != Value::Unbound)
            .collect())
    }

    pub(super) fn require_followed(&mut self, table: Table) -> Traced<()> {
        match self.heap.get(table, Value::Unbound) {
            Value::Unknown(unknown) => Err(Stop::Unknown(unknown)),
            _ => Ok(()),
        }
    }

    /// Unbound where it lacks the key.
    pub(super) fn look_up(&mut self, table: Table, key: Value) -> Traced {
        self.require_followed(table)?;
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
            this.first_of(&cases)
        })
    }

    /// Unbound removes the key.
    pub(super) fn put(
        &mut self,
        table: Table,
        key: Value,
        value: Value,
        may_be_new: bool,
    ) -> Traced {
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
                this.disordered.insert(table);
            }
            this.store(slot, value);
            Ok(Value::None)
        })
    }

    fn is_spelled_alike(&self, given: Value, key: Value) -> bool {
        match (given, key) {
            (Value::Num(a), Value::Num(b)) => a.kind.is_whole() == b.kind.is_whole(),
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

    pub(super) fn is_bound(&mut self, value: Value) -> Id {
        let missing = self.alternatives(value).into_iter().find(|case| case.1 == Value::Unbound);
        match value {
            Value::Unknown(_) => ONE,
            _ => self.graph.not(missing.map_or(ZERO, |case| case.0)),
        }
    }

    pub(super) fn keys_of(&mut self, table: Table) -> Traced<Sequence> {
        if self.disordered.contains(&table) {
            return self.refuse("The order of this dictionary's keys cannot be followed. Go through a list of them.");
        }
        let mut keys = self.heap.sequence(Vec::new(), None, false);
        for (key, slot) in self.entries(table)? {
            let (is_there, more) =
                (self.is_bound(self.heap[slot].value), self.heap.sequence(vec![key], None, false));
            if is_there != ZERO {
                let longer = self.joined(keys, more)?;
                let merged = self.merge(is_there, Value::Tuple(longer), Value::Tuple(keys))?;
                keys = self.sequence_of(merged)?;
            }
        }
        Ok(keys)
    }
}
