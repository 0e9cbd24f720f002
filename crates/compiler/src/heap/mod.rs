//! The heap holds Python's variables and objects while a file is traced.
//!
//! All that can change is in a slot, and every write to a slot goes into an undo log. So the tracer
//! can trace one arm of a branch, collect what it changed, and roll back for the next arm.

mod classes;
mod data;
mod value;

pub use data::{BufferData, DataView, MOST_DATA, Meaning, Source, even_strides};
pub use value::{
    Array, Data, KINDS, Kind, List, Num, Origin, Poison, Predicate, Sequence, Slot, Table, Text,
    Value, boolean,
};

use crate::graph::{Id, ONE};
use crate::trace::{Stop, Traced};
use ruff_python_ast::{Expr, Parameters, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use value::{Buffer, Function, Pair, Union};

/// A table's first keys are searched, and only the others are hashed.
const SEARCHED: usize = 8;

/// A point in tracing. The time goes up at each savepoint, so it tells what is older than one.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub time: u32,
    pub predicate: Predicate,
}

pub struct Cell {
    pub value: Value,
    pub created: Point,
    /// Whether the slot is a local variable of a call that has returned, which no join need merge.
    pub is_dead: bool,
    pub was_read: bool,
}

/// An immutable row of items. If `length` is dynamic, only the last `length` items are present.
#[derive(Clone, Copy)]
pub struct SequenceData {
    store: u32,
    pub count: usize,
    pub length: Option<Id>,
    /// Whether the sequence may have older items too, which were not kept.
    pub is_truncated: bool,
}

#[derive(Clone, Copy)]
pub struct ListData {
    /// The slot holds a tuple, which each change of the list replaces.
    pub contents: Slot,
    pub class: Table,
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Scope,
    /// A scope in which a function was defined, so that it outlives its call.
    Closure,
    Module,
    Class,
    Object,
    Dict,
}

pub struct TableData {
    pub role: Role,
    pub entries: Vec<(Value, Slot)>,
    pub created: Point,
    /// This is the enclosing scope of a scope, or the class of an object.
    pub parent: Option<Table>,
    /// The method resolution order has the class itself, and then its ancestors.
    pub mro: Vec<Table>,
    pub name: Text,
    pub is_library: bool,
}

/// A view shares the slots of its array.
pub struct ArrayData {
    pub slots: Vec<Slot>,
    pub shape: Vec<usize>,
    pub kind: Kind,
    pub created: Point,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Lambda(&'a Expr),
}

pub struct FunctionData<'a> {
    pub name: Text,
    pub parameters: Option<&'a Parameters>,
    /// There is one for each parameter that is not starred. It is `Unbound` if there is no default.
    pub defaults: Vec<Value>,
    pub body: Body<'a>,
    pub closure: Table,
    /// The class in whose body the function was defined.
    pub class: Option<Table>,
    pub is_library: bool,
    pub created: Point,
    pub at: u32,
}

#[derive(Default)]
pub struct Heap<'a> {
    pub cells: Vec<Cell>,
    /// Each slot that was written, and what it held before.
    pub undo_log: Vec<(Slot, Value)>,
    pub now: Point,
    /// An estimate of the memory that everything but the cells and the undo log takes.
    pub bytes: usize,
    /// How many numbers the buffers of data hold, which `bytes` leaves out.
    pub buffered: usize,
    texts: Vec<Rc<str>>,
    known_texts: FxHashMap<Rc<str>, Text>,
    stores: Vec<Vec<Value>>,
    sequences: Vec<SequenceData>,
    lists: Vec<ListData>,
    tables: Vec<TableData>,
    hashed: FxHashMap<(Table, Value), Slot>,
    arrays: Vec<Rc<ArrayData>>,
    data: Vec<(DataView, Point)>,
    buffers: Vec<BufferData>,
    pairs: Vec<[Value; 2]>,
    known_pairs: FxHashMap<[Value; 2], Pair>,
    unions: Vec<Vec<(Id, Value)>>,
    functions: Vec<Rc<FunctionData<'a>>>,
    pub builtins: Table,
    /// Slots that are separate here may be one location in Python. So a write to a slot poisons
    /// the other slots of each of its alias sets.
    pub alias_sets: FxHashMap<Slot, Vec<Rc<[Slot]>>>,
    /// The containers that each poison value may be a part of.
    pub poison_aliases: FxHashMap<Id, Vec<Value>>,
    /// Equal numbers and tuples are the same dictionary key, so one of them stands for all.
    pub canonical_keys: FxHashMap<Vec<Value>, Value>,
    /// Python would give the keys of these dictionaries in another order than their entries have.
    pub reordered_dicts: FxHashSet<Table>,
    /// Python would find these iterators empty if the file went through them again.
    pub used_iterators: FxHashSet<Value>,
}

macro_rules! indexed {
    ($($place:ty => $list:ident: $data:ty),*) => {$(
        impl<'a> std::ops::Index<$place> for Heap<'a> {
            type Output = $data;
            fn index(&self, place: $place) -> &$data {
                &self.$list[place.0 as usize]
            }
        }
        impl<'a> std::ops::IndexMut<$place> for Heap<'a> {
            fn index_mut(&mut self, place: $place) -> &mut $data {
                &mut self.$list[place.0 as usize]
            }
        }
    )*};
}

indexed!(
    Slot => cells: Cell,
    Text => texts: Rc<str>,
    Sequence => sequences: SequenceData,
    List => lists: ListData,
    Table => tables: TableData,
    Array => arrays: Rc<ArrayData>,
    Buffer => buffers: BufferData,
    Function => functions: Rc<FunctionData<'a>>,
    Pair => pairs: [Value; 2],
    Union => unions: Vec<(Id, Value)>
);

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

impl<'a> Heap<'a> {
    pub fn new() -> Self {
        let mut heap = Self { now: Point { time: 1, predicate: Predicate(0) }, ..Self::default() };
        // A table without a name has the first text.
        heap.text("");
        heap.builtins = heap.table(Role::Module, None);
        heap
    }

    pub fn function(&mut self, function: FunctionData<'a>) -> Value {
        self.bytes += 100 + 12 * function.defaults.len();
        Value::Function(Function(push(&mut self.functions, function.into())))
    }

    pub fn slot(&mut self, value: Value) -> Slot {
        let cell = Cell { value, created: self.now, is_dead: false, was_read: false };
        Slot(push(&mut self.cells, cell))
    }

    pub fn read(&mut self, slot: Slot) -> Value {
        self[slot].was_read = true;
        self[slot].value
    }

    /// The texts that have been read as keys of any dictionary.
    pub fn keys_read(&self) -> impl Iterator<Item = &str> {
        let entries =
            self.tables.iter().filter(|it| it.role == Role::Dict).flat_map(|it| &it.entries);
        entries.filter_map(|&(key, slot)| match key {
            Value::Text(key) if self[slot].was_read => Some(&*self[key]),
            _ => None,
        })
    }

    pub fn write(&mut self, slot: Slot, value: Value) {
        let before = std::mem::replace(&mut self[slot].value, value);
        self.undo_log.push((slot, before));
    }

    /// Undoes the writes since the undo log had this length.
    pub fn roll_back(&mut self, length: usize) {
        for (slot, value) in self.undo_log.drain(length..).rev() {
            self.cells[slot.0 as usize].value = value;
        }
    }

    /// Gives the slots that were written since the log had this length, sorted, with their values.
    pub fn changes_since(&self, length: usize) -> Vec<(Slot, Value)> {
        let written = self.undo_log[length..].iter().map(|entry| entry.0);
        let mut slots: Vec<Slot> = written.filter(|&slot| !self[slot].is_dead).collect();
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().map(|slot| (slot, self[slot].value)).collect()
    }

    pub fn end_scope(&mut self, scope: Table) {
        if self[scope].role == Role::Scope {
            let entries = std::mem::take(&mut self[scope].entries);
            self.bytes -= 32 * entries.len();
            entries.into_iter().for_each(|(_, slot)| self[slot].is_dead = true);
        }
    }

    pub fn drop_dead_writes(&mut self, length: usize) {
        let is_dead = |entry: &mut (Slot, Value)| self.cells[entry.0.0 as usize].is_dead;
        self.undo_log.extract_if(length.., is_dead).for_each(drop);
    }

    pub fn text(&mut self, text: &str) -> Text {
        if let Some(&known) = self.known_texts.get(text) {
            return known;
        }
        self.bytes += text.len() + 80;
        let place = Text(push(&mut self.texts, text.into()));
        self.known_texts.insert(self[place].clone(), place);
        place
    }

    pub fn string(&mut self, text: &str) -> Value {
        Value::Text(self.text(text))
    }

    pub fn sequence(
        &mut self,
        items: Vec<Value>,
        length: Option<Id>,
        is_truncated: bool,
    ) -> Sequence {
        self.bytes += 12 * items.len() + 80;
        let (count, store) = (items.len(), push(&mut self.stores, items));
        Sequence(push(&mut self.sequences, SequenceData { store, count, length, is_truncated }))
    }

    pub fn fixed_sequence(&mut self, items: Vec<Value>) -> Sequence {
        self.sequence(items, None, false)
    }

    pub fn tuple(&mut self, items: Vec<Value>) -> Value {
        Value::Tuple(self.fixed_sequence(items))
    }

    pub fn items(&self, sequence: Sequence) -> &[Value] {
        &self.stores[self[sequence].store as usize][..self[sequence].count]
    }

    /// Appends in place where it can, so that a long list is built in linear time.
    pub fn extended(&mut self, sequence: Sequence, more: &[Value], length: Option<Id>) -> Sequence {
        let data = self[sequence];
        if self.stores[data.store as usize].len() != data.count {
            return self.sequence([self.items(sequence), more].concat(), length, data.is_truncated);
        }
        self.bytes += 24 * more.len() + 32;
        self.stores[data.store as usize].extend(more);
        let count = data.count + more.len();
        Sequence(push(&mut self.sequences, SequenceData { count, length, ..data }))
    }

    pub fn list(&mut self, class: Table, contents: Value, limit: Option<usize>) -> Value {
        self.bytes += 32;
        let contents = self.slot(contents);
        Value::List(List(push(&mut self.lists, ListData { contents, class, limit })))
    }

    /// Gives the `maxlen` of the deque whose contents are in this slot.
    pub fn limit_of(&self, slot: Slot) -> Option<usize> {
        self.lists[self.lists.binary_search_by_key(&slot, |list| list.contents).ok()?].limit
    }

    pub fn table(&mut self, role: Role, parent: Option<Table>) -> Table {
        self.bytes += 80;
        let (entries, mro, created) = (Vec::new(), Vec::new(), self.now);
        let data =
            TableData { role, entries, created, parent, mro, name: Text(0), is_library: false };
        Table(push(&mut self.tables, data))
    }

    pub fn find(&self, table: Table, key: Value) -> Option<Slot> {
        let entries = &self[table].entries;
        let found = entries.iter().take(SEARCHED).find(|entry| entry.0 == key).map(|entry| entry.1);
        found.or_else(|| {
            self.hashed.get(&(table, key)).copied().filter(|_| entries.len() > SEARCHED)
        })
    }

    /// Finds or adds a key's slot. A new slot is unbound, and counts as being as old as its table.
    pub fn entry(&mut self, table: Table, key: Value) -> Slot {
        self.find(table, key).unwrap_or_else(|| {
            let slot = self.slot(Value::Unbound);
            self[slot].created = self[table].created;
            self[table].entries.push((key, slot));
            self.bytes += 32;
            if self[table].entries.len() > SEARCHED {
                self.bytes += 48;
                self.hashed.insert((table, key), slot);
            }
            slot
        })
    }

    pub fn get(&mut self, table: Table, key: Value) -> Value {
        self.find(table, key).map_or(Value::Unbound, |slot| self.read(slot))
    }

    /// Writes without the undo log, which is sound only for a table that is being made.
    pub fn initialise(&mut self, table: Table, key: Value, value: Value) -> Slot {
        let slot = self.entry(table, key);
        self[slot].value = value;
        slot
    }

    pub fn view(&mut self, slots: Vec<Slot>, shape: Vec<usize>, kind: Kind) -> Value {
        self.bytes += 4 * slots.len() + 160;
        let data = ArrayData { slots, shape, kind, created: self.now };
        Value::Array(Array(push(&mut self.arrays, data.into())))
    }

    pub fn pair(&mut self, pair: [Value; 2]) -> Pair {
        *self.known_pairs.entry(pair).or_insert_with(|| {
            self.bytes += 80;
            Pair(push(&mut self.pairs, pair))
        })
    }

    /// Exactly one of the guards must be true in each lane.
    pub fn union(&mut self, cases: Vec<(Id, Value)>) -> Value {
        if let [(_, only)] = cases[..] {
            return only;
        }
        self.bytes += 16 * cases.len() + 48;
        Value::Union(Union(push(&mut self.unions, cases)))
    }

    /// Gives the cases of a union, or any other value as a single case.
    pub fn alternatives(&self, value: Value) -> Vec<(Id, Value)> {
        match value {
            Value::Union(union) => self[union].clone(),
            _ => vec![(ONE, value)],
        }
    }

    /// Records that the poison may be this value, or a part of it.
    pub fn may_alias(&mut self, poison: Poison, value: Value) {
        if value.is_mutable() || matches!(value, Value::Tuple(_) | Value::Union(_)) {
            self.poison_aliases.entry(poison.id).or_default().push(value);
        }
    }

    pub fn named(&mut self, table: Table, name: &str) -> Value {
        let name = self.string(name);
        self.get(table, name)
    }

    pub fn builtin(&mut self, name: &str) -> Value {
        self.named(self.builtins, name)
    }

    pub fn builtin_class(&mut self, name: &str) -> Table {
        if let Value::Class(class) = self.builtin(name) { class } else { self.builtins }
    }

    pub fn dotted(&mut self, outer: Text, name: Text) -> Value {
        Value::Foreign(self.text(&format!("{}.{}", self[outer], self[name])))
    }

    pub fn new_dict(&mut self) -> Table {
        let class = self.builtin_class("dict");
        self.table(Role::Dict, Some(class))
    }

    pub fn require_unclobbered(&mut self, table: Table) -> Traced<()> {
        match self.get(table, Value::Unbound) {
            Value::Poison(poison) => Err(Stop::Poison(poison)),
            _ => Ok(()),
        }
    }

    pub fn new_list(&mut self, class: &str, items: Vec<Value>) -> Value {
        let (class, contents) = (self.builtin_class(class), self.tuple(items));
        self.list(class, contents, None)
    }
}
