//! All that a file's values hold. Every write is noted, so that a branch can be undone.

use super::graph::Id;
use super::value::{Array, Either, Kind, List, Pair, Path, Sequence, Slot, Table, Text, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A table's first keys are searched, and only the others are hashed.
const SEARCHED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Birth {
    pub time: u32,
    pub path: Path,
}

pub(super) struct Cell {
    pub value: Value,
    pub birth: Birth,
    /// A variable of a call that has returned.
    pub is_retired: bool,
    pub was_read: bool,
}

/// Items that never change. If the episode decides its length, they are its last ones.
#[derive(Clone, Copy)]
pub(super) struct SequenceData {
    store: u32,
    pub count: usize,
    pub length: Option<Id>,
    /// Whether it may be longer than its items.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ListData {
    /// Holds a tuple.
    pub contents: Slot,
    pub class: Table,
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Scope,
    /// A scope that a function has been defined in.
    Closure,
    Module,
    Class,
    Object,
    Dict,
}

pub(super) struct TableData {
    pub role: Role,
    pub entries: Vec<(Value, Slot)>,
    pub birth: Birth,
    /// A scope's outer one, or an object's class.
    pub parent: Option<Table>,
    /// A class, and then its ancestors in the order of lookup.
    pub lineage: Vec<Table>,
    pub name: Text,
    pub is_library: bool,
}

/// A view shares the slots of its array.
pub(super) struct ArrayData {
    pub slots: Vec<Slot>,
    pub shape: Vec<usize>,
    pub kind: Kind,
    pub birth: Birth,
}

pub(super) struct Heap {
    pub cells: Vec<Cell>,
    /// Each slot that was written, and what it held before.
    pub journal: Vec<(Slot, Value)>,
    pub now: Birth,
    /// Roughly the bytes that all but the cells and the journal take.
    pub bytes: usize,
    texts: Vec<Rc<str>>,
    known_texts: FxHashMap<Rc<str>, Text>,
    stores: Vec<Vec<Value>>,
    sequences: Vec<SequenceData>,
    lists: Vec<ListData>,
    tables: Vec<TableData>,
    hashed: FxHashMap<(Table, Value), Slot>,
    arrays: Vec<Rc<ArrayData>>,
    pairs: Vec<[Value; 2]>,
    known_pairs: FxHashMap<[Value; 2], Pair>,
    eithers: Vec<Vec<(Id, Value)>>,
}

macro_rules! indexed {
    ($($place:ty => $list:ident: $data:ty),*) => {$(
        impl std::ops::Index<$place> for Heap {
            type Output = $data;
            fn index(&self, place: $place) -> &$data {
                &self.$list[place.0 as usize]
            }
        }
        impl std::ops::IndexMut<$place> for Heap {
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
    Pair => pairs: [Value; 2],
    Either => eithers: Vec<(Id, Value)>
);

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

impl Heap {
    pub(super) fn new() -> Self {
        Self {
            cells: Vec::new(),
            journal: Vec::new(),
            now: Birth { time: 1, path: Path(0) },
            bytes: 0,
            texts: Vec::new(),
            known_texts: FxHashMap::default(),
            stores: Vec::new(),
            sequences: Vec::new(),
            lists: Vec::new(),
            tables: Vec::new(),
            hashed: FxHashMap::default(),
            arrays: Vec::new(),
            pairs: Vec::new(),
            known_pairs: FxHashMap::default(),
            eithers: Vec::new(),
        }
    }

    pub(super) fn slot(&mut self, value: Value) -> Slot {
        Slot(push(
            &mut self.cells,
            Cell { value, birth: self.now, is_retired: false, was_read: false },
        ))
    }

    pub(super) fn read(&mut self, slot: Slot) -> Value {
        self[slot].was_read = true;
        self[slot].value
    }

    /// The texts that have been read as keys of any dictionary.
    pub(super) fn keys_read(&self) -> impl Iterator<Item = &str> {
        let entries =
            self.tables.iter().filter(|it| it.role == Role::Dict).flat_map(|it| &it.entries);
        entries.filter_map(|&(key, slot)| match key {
            Value::Text(key) if self[slot].was_read => Some(&*self[key]),
            _ => None,
        })
    }

    pub(super) fn write(&mut self, slot: Slot, value: Value) {
        let before = std::mem::replace(&mut self[slot].value, value);
        self.journal.push((slot, before));
    }

    /// Back to when the journal had this length.
    pub(super) fn roll_back(&mut self, length: usize) {
        for (slot, value) in self.journal.drain(length..).rev() {
            self.cells[slot.0 as usize].value = value;
        }
    }

    /// What the slots that were written since then hold now, by slot.
    pub(super) fn changes_since(&self, length: usize) -> Vec<(Slot, Value)> {
        let written = self.journal[length..].iter().map(|entry| entry.0);
        let mut slots: Vec<Slot> = written.filter(|&slot| !self[slot].is_retired).collect();
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().map(|slot| (slot, self[slot].value)).collect()
    }

    pub(super) fn retire(&mut self, scope: Table) {
        if self[scope].role == Role::Scope {
            let entries = std::mem::take(&mut self[scope].entries);
            self.bytes -= 32 * entries.len();
            entries.into_iter().for_each(|(_, slot)| self[slot].is_retired = true);
        }
    }

    /// Shortens the journal from this length on.
    pub(super) fn forget_retired(&mut self, length: usize) {
        let cells = &self.cells;
        self.journal
            .extract_if(length.., |entry| cells[entry.0.0 as usize].is_retired)
            .for_each(drop);
    }

    pub(super) fn text(&mut self, text: &str) -> Text {
        if let Some(&known) = self.known_texts.get(text) {
            return known;
        }
        self.bytes += text.len() + 80;
        let place = Text(push(&mut self.texts, text.into()));
        self.known_texts.insert(self[place].clone(), place);
        place
    }

    pub(super) fn word(&mut self, text: &str) -> Value {
        Value::Text(self.text(text))
    }

    pub(super) fn sequence(
        &mut self,
        items: Vec<Value>,
        length: Option<Id>,
        is_cut: bool,
    ) -> Sequence {
        self.bytes += 12 * items.len() + 80;
        let (count, store) = (items.len(), push(&mut self.stores, items));
        Sequence(push(&mut self.sequences, SequenceData { store, count, length, is_cut }))
    }

    pub(super) fn tuple(&mut self, items: Vec<Value>) -> Value {
        Value::Tuple(self.sequence(items, None, false))
    }

    pub(super) fn items(&self, sequence: Sequence) -> &[Value] {
        &self.stores[self[sequence].store as usize][..self[sequence].count]
    }

    /// It shares the items of the shorter one if it can, so that a long list is built in linear time.
    pub(super) fn extended(
        &mut self,
        sequence: Sequence,
        more: &[Value],
        length: Option<Id>,
    ) -> Sequence {
        let data = self[sequence];
        if self.stores[data.store as usize].len() != data.count {
            return self.sequence([self.items(sequence), more].concat(), length, data.is_cut);
        }
        self.bytes += 24 * more.len() + 32;
        self.stores[data.store as usize].extend(more);
        Sequence(push(
            &mut self.sequences,
            SequenceData { count: data.count + more.len(), length, ..data },
        ))
    }

    pub(super) fn list(&mut self, class: Table, contents: Value, limit: Option<usize>) -> Value {
        self.bytes += 32;
        let contents = self.slot(contents);
        Value::List(List(push(&mut self.lists, ListData { contents, class, limit })))
    }

    /// That of the deque whose contents are in this slot.
    pub(super) fn limit_of(&self, slot: Slot) -> Option<usize> {
        self.lists[self.lists.binary_search_by_key(&slot, |list| list.contents).ok()?].limit
    }

    pub(super) fn table(&mut self, role: Role, parent: Option<Table>) -> Table {
        self.bytes += 80;
        let (entries, lineage, birth) = (Vec::new(), Vec::new(), self.now);
        let data =
            TableData { role, entries, birth, parent, lineage, name: Text(0), is_library: false };
        Table(push(&mut self.tables, data))
    }

    pub(super) fn find(&self, table: Table, key: Value) -> Option<Slot> {
        let entries = &self[table].entries;
        let found = entries.iter().take(SEARCHED).find(|entry| entry.0 == key).map(|entry| entry.1);
        found.or_else(|| {
            self.hashed.get(&(table, key)).copied().filter(|_| entries.len() > SEARCHED)
        })
    }

    /// A key's slot is as old as its table, and is unbound until it is written.
    pub(super) fn entry(&mut self, table: Table, key: Value) -> Slot {
        self.find(table, key).unwrap_or_else(|| {
            let slot = self.slot(Value::Unbound);
            self[slot].birth = self[table].birth;
            self[table].entries.push((key, slot));
            self.bytes += 32;
            if self[table].entries.len() > SEARCHED {
                self.bytes += 48;
                self.hashed.insert((table, key), slot);
            }
            slot
        })
    }

    pub(super) fn get(&mut self, table: Table, key: Value) -> Value {
        self.find(table, key).map_or(Value::Unbound, |slot| self.read(slot))
    }

    /// For a table that is being made.
    pub(super) fn initialise(&mut self, table: Table, key: Value, value: Value) -> Slot {
        let slot = self.entry(table, key);
        self[slot].value = value;
        slot
    }

    pub(super) fn view(&mut self, slots: Vec<Slot>, shape: Vec<usize>, kind: Kind) -> Value {
        self.bytes += 4 * slots.len() + 160;
        Value::Array(Array(push(
            &mut self.arrays,
            Rc::new(ArrayData { slots, shape, kind, birth: self.now }),
        )))
    }

    pub(super) fn pair(&mut self, pair: [Value; 2]) -> Pair {
        *self.known_pairs.entry(pair).or_insert_with(|| {
            self.bytes += 80;
            Pair(push(&mut self.pairs, pair))
        })
    }

    /// Exactly one of the guards holds.
    pub(super) fn either(&mut self, cases: Vec<(Id, Value)>) -> Value {
        if let [(_, only)] = cases[..] {
            return only;
        }
        self.bytes += 16 * cases.len() + 48;
        Value::Either(Either(push(&mut self.eithers, cases)))
    }
}
