//! The form that a value has in every step, or in every round of a loop, and its numbers.

use super::graph::{Id, ONE, ZERO};
use super::heap::Role;
use super::tracer::{Traced, Tracer};
use super::value::{Kind, Num, Origin, Sequence, Slot, Table, Unknown, Value};
use evotab_tape::code::Op;
use std::collections::BTreeMap;

const DEEPEST: usize = 8;
const MOST_CHOICES: usize = 64;
const MOST_SHAPES: usize = 4;
/// How many items are kept of a list whose length changes: the first of these that fits the limits.
pub(super) const WINDOWS: [usize; 3] = [256, 64, 16];

/// Where the repeated code begins. What was made before is the same in every round.
#[derive(Clone, Copy)]
pub(super) struct Outset {
    pub time: u32,
    pub node: Id,
    /// Whether even numbers that have not yet changed are carried, so that the search ends soon.
    pub is_hasty: bool,
}

/// All that a value may be.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Layout(Vec<Choice>);

#[derive(Clone, PartialEq)]
enum Choice {
    Same(Value),
    Unknown(Unknown),
    /// Its id has no meaning.
    Number(Num),
    Tuple(Vec<Layout>),
    /// A tuple whose length changes.
    Window {
        item: Layout,
        count: usize,
        growths: u8,
        is_cut: bool,
    },
    /// These three are copied from round to round, into a home of their own.
    List(Table, Option<usize>, Layout),
    Array(Vec<usize>, Kind),
    Table(Role, Option<Table>, Vec<(Value, Layout)>),
}

/// What laying values out gives: their numbers, and for each slot of a home, its own or its sources.
#[derive(Default)]
pub(super) struct Laid {
    pub numbers: Vec<Id>,
    pub slots: Vec<Vec<Slot>>,
    /// For the homes within a list whose length changes: that length, and when each source is taken.
    pub listed: BTreeMap<usize, (Id, Vec<Id>)>,
    /// While one of its items is laid out: the length, and whether the item is there.
    within: Option<(Id, Id)>,
}

type Cases = Vec<(Id, Value)>;

impl Tracer<'_> {
    fn is_new(&self, value: Value, outset: Outset) -> bool {
        let birth = match value {
            Value::Num(num) => return num.id >= outset.node && self.graph[num.id].known.is_none(),
            Value::Tuple(_) | Value::Slice(_) => return true,
            Value::Method(pair) => {
                return self.heap[pair].iter().any(|&it| self.is_new(it, outset));
            }
            Value::List(list) => self.heap[self.heap[list].contents].birth,
            Value::Array(array) => self.heap[array].birth,
            Value::Dict(table) | Value::Object(table) | Value::Class(table) => {
                self.heap[table].birth
            }
            Value::Function(function) => self.functions[function.0 as usize].birth,
            _ => return false,
        };
        birth.time >= outset.time
    }

    /// A choice that suits this value, and as yet holds nothing.
    fn blank(&self, value: Value) -> Option<Choice> {
        Some(match value {
            Value::Num(num) => Choice::Number(Num { id: ZERO, ..num }),
            Value::Tuple(sequence) => {
                Choice::Tuple(vec![Layout::default(); self.heap[sequence].count])
            }
            Value::List(list) => {
                Choice::List(self.heap[list].class, self.heap[list].limit, Layout::default())
            }
            Value::Array(array) if self.heap[array].kind != Kind::Other => {
                Choice::Array(self.heap[array].shape.clone(), self.heap[array].kind)
            }
            Value::Dict(table) | Value::Object(table) => {
                Choice::Table(self.heap[table].role, self.heap[table].parent, Vec::new())
            }
            _ => return None,
        })
    }

    fn suits(&self, choice: &Choice, value: Value) -> bool {
        match (choice, value) {
            (Choice::Same(own), _) => *own == value,
            (Choice::Unknown(_), _) | (Choice::Number(_), Value::Num(_)) => true,
            (Choice::Tuple(_) | Choice::Window { .. }, Value::Tuple(_)) => true,
            (Choice::List(class, limit, _), Value::List(list)) => {
                (*class, *limit) == (self.heap[list].class, self.heap[list].limit)
            }
            (Choice::Array(shape, kind), Value::Array(array)) => {
                *shape == self.heap[array].shape && kind.blends_with(self.heap[array].kind)
            }
            (Choice::Table(role, class, _), Value::Dict(table) | Value::Object(table)) => {
                (*role, *class) == (self.heap[table].role, self.heap[table].parent)
            }
            _ => false,
        }
    }

    /// Makes the layout hold this value too. `limit` is that of the deque whose contents it is.
    pub(super) fn widen(
        &mut self,
        layout: &mut Layout,
        value: Value,
        outset: Outset,
        depth: usize,
        limit: Option<usize>,
    ) -> Traced<()> {
        for (_, value) in self.alternatives(value) {
            self.spend(1 + layout.0.len() / 4)?;
            let is_number = matches!(value, Value::Num(_));
            let place = layout.0.iter().position(|choice| self.suits(choice, value));
            match (place.map(|place| &mut layout.0[place]), value) {
                (Some(Choice::Unknown(_)), _) => {}
                (_, Value::Unknown(unknown)) => layout.0 = vec![Choice::Unknown(unknown)],
                (Some(Choice::Same(_)), _) if !(is_number && outset.is_hasty) => {}
                (Some(choice), _) if !matches!(choice, Choice::Same(_)) => {
                    self.fill(choice, value, outset, depth, limit)?
                }
                _ => self.add_choice(layout, value, outset, depth, limit)?,
            }
        }
        Ok(())
    }

    fn add_choice(
        &mut self,
        layout: &mut Layout,
        value: Value,
        outset: Outset,
        depth: usize,
        limit: Option<usize>,
    ) -> Traced<()> {
        let is_number = |choice: &Choice| matches!(choice, Choice::Same(Value::Num(_)));
        let opens = self.is_new(value, outset)
            || is_number(&Choice::Same(value)) && layout.0.iter().any(is_number);
        let shapes = layout.0.iter().filter(|choice| matches!(choice, Choice::Array(..))).count();
        let why = match self.blank(value) {
            _ if layout.0.len() == MOST_CHOICES || depth > DEEPEST => "keeps changing its form",
            _ if !opens => {
                layout.0.push(Choice::Same(value));
                return Ok(());
            }
            Some(Choice::Array(..)) if shapes == MOST_SHAPES => {
                "is an array that keeps changing its shape"
            }
            Some(mut choice) => {
                for earlier in std::mem::take(&mut layout.0) {
                    match earlier {
                        Choice::Same(own) if self.suits(&choice, own) => {
                            self.fill(&mut choice, own, outset, depth, limit)?
                        }
                        other => layout.0.push(other),
                    }
                }
                self.fill(&mut choice, value, outset, depth, limit)?;
                layout.0.push(choice);
                return Ok(());
            }
            None => "is a new function, slice or array of objects",
        };
        let message = format!("Something that is kept from one step or round to the next {why}.");
        layout.0 = vec![Choice::Unknown(self.unknown(message, true))];
        Ok(())
    }

    fn fill(
        &mut self,
        choice: &mut Choice,
        value: Value,
        outset: Outset,
        depth: usize,
        limit: Option<usize>,
    ) -> Traced<()> {
        match (&mut *choice, value) {
            (Choice::Number(own), Value::Num(num)) => *own = own.or_like(num),
            (Choice::Array(_, kind), Value::Array(array)) => {
                *kind = kind.with(self.heap[array].kind)
            }
            (_, Value::Tuple(sequence)) => {
                self.fill_tuple(choice, sequence, outset, depth + 1, limit)?
            }
            (Choice::List(_, limit, inner), Value::List(list)) => {
                self.widen(
                    inner,
                    self.heap[self.heap[list].contents].value,
                    outset,
                    depth,
                    *limit,
                )?;
            }
            (Choice::Table(_, _, fields), Value::Dict(table) | Value::Object(table)) => {
                let had_some = !fields.is_empty();
                self.spend(fields.len() * self.heap[table].entries.len() / 8)?;
                for (key, _) in self.heap[table].entries.clone() {
                    if fields.iter().all(|field| field.0 != key) {
                        let lacking = had_some.then_some(Choice::Same(Value::Unbound));
                        fields.push((key, Layout(lacking.into_iter().collect())));
                    }
                }
                for (key, inner) in fields {
                    let own = self
                        .heap
                        .find(table, *key)
                        .map_or(Value::Unbound, |it| self.heap[it].value);
                    self.widen(inner, own, outset, depth + 1, None)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn fill_tuple(
        &mut self,
        choice: &mut Choice,
        sequence: Sequence,
        outset: Outset,
        depth: usize,
        limit: Option<usize>,
    ) -> Traced<()> {
        let (data, items) = (self.heap[sequence], self.heap.items(sequence).to_vec());
        if let Choice::Tuple(own) = choice {
            if data.length.is_none() && own.len() == items.len() {
                return own
                    .iter_mut()
                    .zip(items)
                    .try_for_each(|(own, item)| self.widen(own, item, outset, depth, None));
            }
            // What its items have been is found again, since the first value is widened each time.
            *choice = Choice::Window {
                item: Layout::default(),
                count: own.len(),
                growths: 0,
                is_cut: false,
            };
        }
        let Choice::Window { item, count, growths, is_cut } = choice else { return Ok(()) };
        if data.count > *count && !*is_cut {
            (*count, *growths) = (data.count, *growths + 1);
            match limit.filter(|limit| *limit <= WINDOWS[0]) {
                Some(limit) => *count = limit,
                None => *is_cut = *growths > 2,
            }
        }
        *is_cut |= data.is_cut;
        if *is_cut {
            *count = self.window;
        }
        items
            .into_iter()
            .rev()
            .take(*count)
            .try_for_each(|own| self.widen(item, own, outset, depth, None))
    }

    fn carried(&mut self, kind: Kind, laid: &mut Laid) -> Id {
        let id = self.graph.carry(kind == Kind::Bool, kind.is_real());
        laid.numbers.push(id);
        id
    }

    /// A value of this layout, whose numbers are all carried from the round before.
    pub(super) fn instantiate(&mut self, layout: &Layout, laid: &mut Laid) -> Traced {
        let tag = (layout.0.len() > 1).then(|| self.carried(Kind::Int, laid));
        let mut cases: Cases = Vec::new();
        for (index, choice) in layout.0.iter().enumerate() {
            self.spend(1)?;
            let guard = match (tag, &cases[..]) {
                (Some(_), [(first, _)]) if layout.0.len() == 2 => self.graph.not(*first),
                (Some(tag), _) => self.graph.with(Op::Equal, tag, index as f64),
                (None, _) => ONE,
            };
            cases.push((guard, self.instantiate_choice(choice, laid)?));
        }
        Ok(if cases.is_empty() { Value::None } else { self.heap.either(cases) })
    }

    fn instantiate_choice(&mut self, choice: &Choice, laid: &mut Laid) -> Traced {
        Ok(match choice {
            Choice::Same(value) => *value,
            Choice::Unknown(first) => {
                let id = self.carried(Kind::Int, laid);
                Value::Unknown(self.both(*first, Unknown { id, is_quiet: true }))
            }
            Choice::Number(like) => {
                let id = self.carried(like.kind, laid);
                if let Some(own) = self.graph.carried.last_mut() {
                    own.is_double =
                        like.kind == Kind::Int || own.is_real && like.origin != Origin::NumPy;
                }
                Value::Num(Num { id, ..*like })
            }
            Choice::Tuple(items) => {
                let items =
                    items.iter().map(|item| self.instantiate(item, laid)).collect::<Traced<_>>()?;
                self.heap.tuple(items)
            }
            Choice::Window { item, count, is_cut, .. } => {
                let length = self.carried(Kind::Int, laid);
                let items =
                    (0..*count).map(|_| self.instantiate(item, laid)).collect::<Traced<_>>()?;
                Value::Tuple(self.heap.sequence(items, Some(length), *is_cut))
            }
            Choice::List(class, limit, inner) => {
                let contents = self.instantiate(inner, laid)?;
                laid.slots.push(vec![Slot(self.heap.cells.len() as u32)]);
                self.heap.list(*class, contents, *limit)
            }
            &Choice::Array(ref shape, kind) => {
                let mut slots = Vec::new();
                self.spend(shape.iter().product())?;
                for _ in 0..shape.iter().product() {
                    let id = self.carried(kind, laid);
                    slots.push(self.heap.slot(Value::Num(Num { id, kind, origin: Origin::NumPy })));
                }
                laid.slots.extend(slots.iter().map(|&slot| vec![slot]));
                self.heap.view(slots, shape.clone(), kind)
            }
            Choice::Table(role, class, fields) => {
                let table = self.heap.table(*role, *class);
                for (key, inner) in fields {
                    let value = self.instantiate(inner, laid)?;
                    laid.slots.push(vec![self.heap.initialise(table, *key, value)]);
                }
                if *role == Role::Dict { Value::Dict(table) } else { Value::Object(table) }
            }
        })
    }

    /// The numbers of the first of these values whose guard holds, in the order of [`Self::instantiate`].
    pub(super) fn flatten(
        &mut self,
        layout: &Layout,
        values: &[(Id, Value)],
        laid: &mut Laid,
    ) -> Traced<()> {
        let (mut chosen, mut tags) = (vec![Cases::new(); layout.0.len()], Vec::new());
        self.spend(1 + layout.0.len())?;
        for &(outer, value) in values {
            for (inner, value) in self.alternatives(value) {
                self.spend(1)?;
                let guard = if values.len() > 1 { self.graph.and(outer, inner) } else { inner };
                if let Some(place) = layout.0.iter().position(|choice| self.suits(choice, value)) {
                    chosen[place].push((guard, value));
                    tags.push((guard, self.graph.constant(place as f64)));
                }
            }
        }
        if layout.0.len() > 1 {
            laid.numbers.push(self.graph.first_of(&tags));
        }
        layout
            .0
            .iter()
            .zip(chosen)
            .try_for_each(|(choice, own)| self.flatten_choice(choice, &own, laid))
    }

    fn flatten_number(&mut self, values: &[(Id, Value)], laid: &mut Laid) {
        let term = |&(guard, value): &(Id, Value)| match value {
            Value::Num(Num { id, .. }) | Value::Unknown(Unknown { id, .. }) => (guard, id),
            _ => (guard, ZERO),
        };
        laid.numbers.push(self.graph.first_of(&values.iter().map(term).collect::<Vec<_>>()));
    }

    /// What each holds in a slot of its own, and those slots.
    fn slotted(
        &self,
        values: &[(Id, Value)],
        slot: impl Fn(Value) -> Option<Slot>,
    ) -> (Cases, Vec<(Id, Slot)>) {
        let held = |&(guard, value): &(Id, Value)| {
            (guard, slot(value).map_or(Value::Unbound, |it| self.heap[it].value))
        };
        let sources = values.iter().filter_map(|it| Some((it.0, slot(it.1)?)));
        (values.iter().map(held).collect(), sources.collect())
    }

    fn note_sources(&mut self, sources: Vec<(Id, Slot)>, laid: &mut Laid) {
        if let Some((length, is_there)) = laid.within {
            let guards = sources.iter().map(|it| self.graph.and(is_there, it.0)).collect();
            laid.listed.insert(laid.slots.len(), (length, guards));
        }
        laid.slots.push(sources.into_iter().map(|it| it.1).collect());
    }

    fn flatten_choice(
        &mut self,
        choice: &Choice,
        values: &[(Id, Value)],
        laid: &mut Laid,
    ) -> Traced<()> {
        let sequences = || {
            values.iter().filter_map(|it| {
                if let Value::Tuple(own) = it.1 { Some((it.0, own)) } else { None }
            })
        };
        let from_end = |this: &Self, back: usize| -> Cases {
            sequences()
                .filter_map(|(guard, own)| {
                    Some((guard, *this.heap.items(own).iter().nth_back(back)?))
                })
                .collect()
        };
        match choice {
            Choice::Same(_) => {}
            Choice::Unknown(_) | Choice::Number(_) => self.flatten_number(values, laid),
            Choice::Tuple(items) => {
                for (item, back) in items.iter().zip((0..items.len()).rev()) {
                    self.flatten(item, &from_end(self, back), laid)?;
                }
            }
            Choice::Window { item, count, .. } => {
                let mut lengths = Vec::new();
                for (guard, own) in sequences() {
                    let is_short = self.heap[own].count < *count;
                    lengths.push((
                        guard,
                        if is_short { self.whole_length(own)? } else { self.length_of(own) },
                    ));
                }
                let (length, outer) = (self.graph.first_of(&lengths), laid.within);
                laid.numbers.push(length);
                for back in (0..*count).rev() {
                    let is_beyond = self.graph.with(Op::LessEqual, length, back as f64);
                    let is_there = self.graph.not(is_beyond);
                    let is_there = self.graph.and(outer.map_or(ONE, |it| it.1), is_there);
                    laid.within = Some((length, is_there));
                    self.flatten(item, &from_end(self, back), laid)?;
                }
                laid.within = outer;
            }
            Choice::List(_, _, inner) => {
                let (held, slots) = self.slotted(values, |it| {
                    if let Value::List(list) = it { Some(self.heap[list].contents) } else { None }
                });
                self.flatten(inner, &held, laid)?;
                self.note_sources(slots, laid);
            }
            Choice::Array(shape, _) => {
                for index in 0..shape.iter().product() {
                    self.spend(1 + values.len())?;
                    let (held, slots) = self.slotted(values, |it| {
                        if let Value::Array(array) = it {
                            Some(self.heap[array].slots[index])
                        } else {
                            None
                        }
                    });
                    self.flatten_number(&held, laid);
                    self.note_sources(slots, laid);
                }
            }
            Choice::Table(_, _, fields) => {
                for (key, inner) in fields {
                    let (held, slots) = self.slotted(values, |it| {
                        if let Value::Dict(table) | Value::Object(table) = it {
                            self.heap.find(table, *key)
                        } else {
                            None
                        }
                    });
                    self.flatten(inner, &held, laid)?;
                    self.note_sources(slots, laid);
                }
            }
        }
        Ok(())
    }
}
