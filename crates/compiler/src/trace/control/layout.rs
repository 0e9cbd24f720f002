//! A layout is the structure that a value has in every iteration, like a type that is inferred.
//!
//! `widen` makes a layout cover one more value. `instantiate` builds a value of the layout from new
//! phis, and `flatten` takes a value apart into the nodes that feed those phis.

use crate::graph::{Def, Graph, Id, ONE, ZERO};
use crate::heap::{DataView, Heap, Kind, Num, Origin, Poison, Role, Sequence, Slot, Table, Value};
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;
use std::collections::BTreeMap;

const DEEPEST: usize = 8;
const MOST_VARIANTS: usize = 64;
const MOST_SHAPES: usize = 4;
/// A list that grows keeps a window of its last items. These sizes are tried in order.
pub const WINDOWS: [usize; 3] = [256, 64, 16];

/// The context of a widening. Whatever is older than `time` and `node` is loop-invariant.
#[derive(Clone, Copy)]
pub struct Widening {
    pub time: u32,
    pub node: Id,
    /// Whether numbers that have not changed yet get phis too, so that the search ends soon.
    pub widens_all: bool,
    /// How deeply the value is nested in containers.
    pub depth: usize,
    /// The `maxlen` of the deque whose contents the value is.
    pub limit: Option<usize>,
}

/// With several variants, one more phi holds the index of the variant that is present.
#[derive(Clone, Default, PartialEq)]
pub struct Layout(Vec<Variant>);

#[derive(Clone, PartialEq)]
enum Variant {
    Same(Value),
    Poison(Poison),
    /// A number gets a phi. Only the type of this `Num` is used.
    Number(Num),
    Tuple(Vec<Layout>),
    /// A tuple of dynamic length gets a phi for the length, and phis for its last `count` items.
    Window {
        item: Layout,
        count: usize,
        growths: u8,
        is_truncated: bool,
    },
    /// A view of data gets a phi for where it starts, so its own `start` and `offset` are zero.
    Data(DataView),
    /// These three are mutable, and are copied into new slots at the start of each iteration.
    List(Table, Option<usize>, Layout),
    Array(Vec<usize>, Kind),
    Table(Role, Option<Table>, Vec<(Value, Layout)>),
}

/// Values that were taken apart. For each slot of the copies, `slots` has that slot after
/// `instantiate`, and the slots that it is copied from after `flatten`.
#[derive(Default)]
pub struct Flattened {
    pub numbers: Vec<Id>,
    pub slots: Vec<Vec<Slot>>,
    /// For copies inside a window, this has its length and the guard of each source.
    pub listed: BTreeMap<usize, (Id, Vec<Id>)>,
    /// While an item of a window is flattened, this has the length and the item's guard.
    within: Option<(Id, Id)>,
}

/// A value with the guard under which it is present.
type Case = (Id, Value);

impl Graph {
    fn new_phi(&mut self, kind: Kind, flat: &mut Flattened) -> Id {
        let id = self.add_phi(kind == Kind::Bool, kind.is_real());
        flat.numbers.push(id);
        id
    }

    fn flatten_number(&mut self, values: &[Case], flat: &mut Flattened) {
        let term = |&(guard, value): &Case| match value {
            Value::Num(Num { id, .. }) | Value::Poison(Poison { id, .. }) => (guard, id),
            _ => (guard, ZERO),
        };
        flat.numbers.push(self.select_first(&values.iter().map(term).collect::<Vec<_>>()));
    }

    pub fn connect_phis(
        &mut self,
        header: &Flattened,
        entry: &Flattened,
        exit: Option<&Flattened>,
    ) {
        for (index, &id) in header.numbers.iter().enumerate() {
            if let Def::Phi(place) = self[id].def {
                let phi = &mut self.phis[place as usize];
                phi.initial = entry.numbers[index];
                phi.next = exit.map_or(id, |exit| exit.numbers[index]);
            }
        }
    }
}

impl Heap<'_> {
    /// Gives an empty variant that matches this value.
    fn blank(&self, value: Value) -> Option<Variant> {
        Some(match value {
            Value::Num(num) => Variant::Number(Num { id: ZERO, ..num }),
            Value::Tuple(sequence) => Variant::Tuple(vec![Layout::default(); self[sequence].count]),
            Value::List(list) => {
                Variant::List(self[list].class, self[list].limit, Layout::default())
            }
            Value::Array(array) if self[array].kind != Kind::Other => {
                Variant::Array(self[array].shape.clone(), self[array].kind)
            }
            Value::Data(data) => {
                Variant::Data(DataView { start: ZERO, offset: 0, ..self.view_of(data) })
            }
            Value::Dict(table) | Value::Object(table) => {
                Variant::Table(self[table].role, self[table].parent, Vec::new())
            }
            _ => return None,
        })
    }

    fn matches(&self, variant: &Variant, value: Value) -> bool {
        match (variant, value) {
            (Variant::Same(own), _) => *own == value,
            (Variant::Poison(_), _) | (Variant::Number(_), Value::Num(_)) => true,
            (Variant::Tuple(_) | Variant::Window { .. }, Value::Tuple(_)) => true,
            (Variant::List(class, limit, _), Value::List(list)) => {
                (*class, *limit) == (self[list].class, self[list].limit)
            }
            (Variant::Array(shape, kind), Value::Array(array)) => {
                *shape == self[array].shape && kind.blends_with(self[array].kind)
            }
            (Variant::Data(_), Value::Data(_)) => self.blank(value).as_ref() == Some(variant),
            (Variant::Table(role, class, _), Value::Dict(table) | Value::Object(table)) => {
                (*role, *class) == (self[table].role, self[table].parent)
            }
            _ => false,
        }
    }

    /// Gives what each value holds in one of its slots, and those slots.
    fn held_in(
        &self,
        values: &[Case],
        slot: impl Fn(Value) -> Option<Slot>,
    ) -> (Vec<Case>, Vec<(Id, Slot)>) {
        let held = |&(guard, value): &Case| {
            (guard, slot(value).map_or(Value::Unbound, |it| self[it].value))
        };
        let sources = values.iter().filter_map(|it| Some((it.0, slot(it.1)?)));
        (values.iter().map(held).collect(), sources.collect())
    }
}

impl Tracer<'_> {
    fn is_new(&self, value: Value, widening: Widening) -> bool {
        let created = match value {
            Value::Num(num) => {
                return num.id >= widening.node && self.graph[num.id].known.is_none();
            }
            Value::Tuple(_) | Value::Slice(_) => return true,
            Value::Method(pair) => {
                return self.heap[pair].iter().any(|&it| self.is_new(it, widening));
            }
            Value::List(list) => self.heap[self.heap[list].contents].created,
            Value::Array(array) => self.heap[array].created,
            Value::Data(data) => self.heap.data_created(data),
            Value::Dict(table) | Value::Object(table) | Value::Class(table) => {
                self.heap[table].created
            }
            Value::Function(function) => self.heap[function].created,
            _ => return false,
        };
        created.time >= widening.time
    }

    /// Makes the layout cover this value too.
    pub fn widen(&mut self, layout: &mut Layout, value: Value, widening: Widening) -> Traced<()> {
        for (_, value) in self.heap.alternatives(value) {
            self.spend(1 + layout.0.len() / 4)?;
            let is_number = matches!(value, Value::Num(_));
            let place = layout.0.iter().position(|variant| self.heap.matches(variant, value));
            match (place.map(|place| &mut layout.0[place]), value) {
                (Some(Variant::Poison(_)), _) => {}
                (_, Value::Poison(poison)) => layout.0 = vec![Variant::Poison(poison)],
                (Some(Variant::Same(_)), _) if !(is_number && widening.widens_all) => {}
                (Some(variant), _) if !matches!(variant, Variant::Same(_)) => {
                    self.fill(variant, value, widening)?
                }
                _ => self.add_variant(layout, value, widening)?,
            }
        }
        Ok(())
    }

    fn add_variant(&mut self, layout: &mut Layout, value: Value, widening: Widening) -> Traced<()> {
        let is_number = |variant: &Variant| matches!(variant, Variant::Same(Value::Num(_)));
        let opens = self.is_new(value, widening)
            || is_number(&Variant::Same(value)) && layout.0.iter().any(is_number);
        let shapes =
            layout.0.iter().filter(|variant| matches!(variant, Variant::Array(..))).count();
        let why = match self.heap.blank(value) {
            _ if layout.0.len() == MOST_VARIANTS || widening.depth > DEEPEST => {
                "keeps changing its form"
            }
            _ if !opens => {
                layout.0.push(Variant::Same(value));
                return Ok(());
            }
            Some(Variant::Data(own)) if self.heap[own.contents].created.time >= widening.time => {
                "is a new table, or a new array of over 1,024 numbers of data"
            }
            Some(Variant::Array(..)) if shapes == MOST_SHAPES => {
                "is an array that keeps changing its shape"
            }
            Some(mut variant) => {
                for earlier in std::mem::take(&mut layout.0) {
                    match earlier {
                        Variant::Same(own) if self.heap.matches(&variant, own) => {
                            self.fill(&mut variant, own, widening)?
                        }
                        other => layout.0.push(other),
                    }
                }
                self.fill(&mut variant, value, widening)?;
                layout.0.push(variant);
                return Ok(());
            }
            None => "is a new function, slice or array of objects",
        };
        let message = format!("Something that is kept from one step or round to the next {why}.");
        layout.0 = vec![Variant::Poison(self.poison(message, true))];
        Ok(())
    }

    fn fill(&mut self, variant: &mut Variant, value: Value, widening: Widening) -> Traced<()> {
        let deeper = Widening { depth: widening.depth + 1, ..widening };
        match (&mut *variant, value) {
            (Variant::Number(own), Value::Num(num)) => *own = own.or_like(num),
            (Variant::Array(_, kind), Value::Array(array)) => {
                *kind = kind.with(self.heap[array].kind)
            }
            (_, Value::Tuple(sequence)) => self.fill_tuple(variant, sequence, deeper)?,
            (Variant::List(_, limit, inner), Value::List(list)) => {
                let contents = self.heap[self.heap[list].contents].value;
                self.widen(inner, contents, Widening { limit: *limit, ..widening })?;
            }
            (Variant::Table(_, _, fields), Value::Dict(table) | Value::Object(table)) => {
                let had_some = !fields.is_empty();
                self.spend(fields.len() * self.heap[table].entries.len() / 8)?;
                for (key, _) in self.heap[table].entries.clone() {
                    if fields.iter().all(|field| field.0 != key) {
                        let lacking = had_some.then_some(Variant::Same(Value::Unbound));
                        fields.push((key, Layout(lacking.into_iter().collect())));
                    }
                }
                for (key, inner) in fields {
                    let slot = self.heap.find(table, *key);
                    let own = slot.map_or(Value::Unbound, |it| self.heap[it].value);
                    self.widen(inner, own, Widening { limit: None, ..deeper })?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn fill_tuple(
        &mut self,
        variant: &mut Variant,
        sequence: Sequence,
        widening: Widening,
    ) -> Traced<()> {
        let (data, items) = (self.heap[sequence], self.heap.items(sequence).to_vec());
        let of_item = Widening { limit: None, ..widening };
        if let Variant::Tuple(own) = variant {
            if data.length.is_none() && own.len() == items.len() {
                let mut pairs = own.iter_mut().zip(items);
                return pairs.try_for_each(|(own, item)| self.widen(own, item, of_item));
            }
            // The items' layouts are not lost, since each pass widens by the initial value again.
            *variant = Variant::Window {
                item: Layout::default(),
                count: own.len(),
                growths: 0,
                is_truncated: false,
            };
        }
        let Variant::Window { item, count, growths, is_truncated } = variant else { return Ok(()) };
        if data.count > *count && !*is_truncated {
            (*count, *growths) = (data.count, *growths + 1);
            match widening.limit.filter(|limit| *limit <= WINDOWS[0]) {
                Some(limit) => *count = limit,
                None => *is_truncated = *growths > 2,
            }
        }
        *is_truncated |= data.is_truncated;
        if *is_truncated {
            *count = self.mode.window;
        }
        let mut kept = items.into_iter().rev().take(*count);
        kept.try_for_each(|own| self.widen(item, own, of_item))
    }

    /// Builds a value of this layout, whose numbers are all new phis.
    pub fn instantiate(&mut self, layout: &Layout, flat: &mut Flattened) -> Traced {
        let tag = (layout.0.len() > 1).then(|| self.graph.new_phi(Kind::Int, flat));
        let mut cases: Vec<Case> = Vec::new();
        for (index, variant) in layout.0.iter().enumerate() {
            self.spend(1)?;
            let guard = match (tag, &cases[..]) {
                (Some(_), [(first, _)]) if layout.0.len() == 2 => self.graph.not(*first),
                (Some(tag), _) => self.graph.with_const(Op::Equal, tag, index as f64),
                (None, _) => ONE,
            };
            cases.push((guard, self.instantiate_variant(variant, flat)?));
        }
        Ok(if cases.is_empty() { Value::None } else { self.heap.union(cases) })
    }

    fn instantiate_variant(&mut self, variant: &Variant, flat: &mut Flattened) -> Traced {
        Ok(match variant {
            Variant::Same(value) => *value,
            Variant::Poison(first) => {
                let id = self.graph.new_phi(Kind::Int, flat);
                Value::Poison(self.graph.join_poison(*first, Poison { id, is_read_only: true }))
            }
            Variant::Number(like) => {
                let id = self.graph.new_phi(like.kind, flat);
                if let Some(own) = self.graph.phis.last_mut() {
                    own.is_double =
                        like.kind == Kind::Int || own.is_real && like.origin != Origin::NumPy;
                }
                Value::Num(Num { id, ..*like })
            }
            Variant::Tuple(items) => {
                let items =
                    items.iter().map(|item| self.instantiate(item, flat)).collect::<Traced<_>>()?;
                self.heap.tuple(items)
            }
            Variant::Window { item, count, is_truncated, .. } => {
                let length = self.graph.new_phi(Kind::Int, flat);
                let items =
                    (0..*count).map(|_| self.instantiate(item, flat)).collect::<Traced<_>>()?;
                Value::Tuple(self.heap.sequence(items, Some(length), *is_truncated))
            }
            Variant::Data(view) => {
                let start = self.graph.new_phi(Kind::Int, flat);
                self.heap.data_view(DataView { start, ..view.clone() })
            }
            Variant::List(class, limit, inner) => {
                let contents = self.instantiate(inner, flat)?;
                flat.slots.push(vec![Slot(self.heap.cells.len() as u32)]);
                self.heap.list(*class, contents, *limit)
            }
            &Variant::Array(ref shape, kind) => {
                let mut slots = Vec::new();
                self.spend(shape.iter().product())?;
                for _ in 0..shape.iter().product() {
                    let id = self.graph.new_phi(kind, flat);
                    slots.push(self.heap.slot(Value::Num(Num { id, kind, origin: Origin::NumPy })));
                }
                flat.slots.extend(slots.iter().map(|&slot| vec![slot]));
                self.heap.view(slots, shape.clone(), kind)
            }
            Variant::Table(role, class, fields) => {
                let table = self.heap.table(*role, *class);
                for (key, inner) in fields {
                    let value = self.instantiate(inner, flat)?;
                    flat.slots.push(vec![self.heap.initialise(table, *key, value)]);
                }
                if *role == Role::Dict { Value::Dict(table) } else { Value::Object(table) }
            }
        })
    }

    /// Selects among the values, and adds their nodes in the order of [`Self::instantiate`].
    pub fn flatten(
        &mut self,
        layout: &Layout,
        values: &[Case],
        flat: &mut Flattened,
    ) -> Traced<()> {
        let (mut chosen, mut tags) = (vec![Vec::new(); layout.0.len()], Vec::new());
        self.spend(1 + layout.0.len())?;
        for &(outer, value) in values {
            for (inner, value) in self.heap.alternatives(value) {
                self.spend(1)?;
                let guard = if values.len() > 1 { self.graph.and(outer, inner) } else { inner };
                if let Some(place) =
                    layout.0.iter().position(|variant| self.heap.matches(variant, value))
                {
                    chosen[place].push((guard, value));
                    tags.push((guard, self.graph.constant(place as f64)));
                }
            }
        }
        if layout.0.len() > 1 {
            flat.numbers.push(self.graph.select_first(&tags));
        }
        let mut variants = layout.0.iter().zip(chosen);
        variants.try_for_each(|(variant, own)| self.flatten_variant(variant, &own, flat))
    }

    fn record_sources(&mut self, sources: Vec<(Id, Slot)>, flat: &mut Flattened) {
        if let Some((length, is_there)) = flat.within {
            let guards = sources.iter().map(|it| self.graph.and(is_there, it.0)).collect();
            flat.listed.insert(flat.slots.len(), (length, guards));
        }
        flat.slots.push(sources.into_iter().map(|it| it.1).collect());
    }

    fn flatten_variant(
        &mut self,
        variant: &Variant,
        values: &[Case],
        flat: &mut Flattened,
    ) -> Traced<()> {
        let sequences = || values.iter().filter_map(|it| Some((it.0, it.1.as_tuple()?)));
        let from_end = |this: &Self, back: usize| -> Vec<Case> {
            let item = |(guard, own)| Some((guard, *this.heap.items(own).iter().nth_back(back)?));
            sequences().filter_map(item).collect()
        };
        match variant {
            Variant::Same(_) => {}
            Variant::Poison(_) | Variant::Number(_) => self.graph.flatten_number(values, flat),
            Variant::Tuple(items) => {
                for (item, back) in items.iter().zip((0..items.len()).rev()) {
                    self.flatten(item, &from_end(self, back), flat)?;
                }
            }
            Variant::Window { item, count, .. } => {
                let mut lengths = Vec::new();
                for (guard, own) in sequences() {
                    let is_short = self.heap[own].count < *count;
                    let length =
                        if is_short { self.checked_length(own)? } else { self.length_of(own) };
                    lengths.push((guard, length));
                }
                let (length, outer) = (self.graph.select_first(&lengths), flat.within);
                flat.numbers.push(length);
                for back in (0..*count).rev() {
                    let is_beyond = self.graph.with_const(Op::LessEqual, length, back as f64);
                    let is_there = self.graph.not(is_beyond);
                    let is_there = self.graph.and(outer.map_or(ONE, |it| it.1), is_there);
                    flat.within = Some((length, is_there));
                    self.flatten(item, &from_end(self, back), flat)?;
                }
                flat.within = outer;
            }
            Variant::Data(_) => {
                let start = |&(guard, value): &Case| {
                    let view = self.heap.view_of(value.as_data()?);
                    Some((guard, self.graph.with_const(Op::Add, view.start, view.offset as f64)))
                };
                let starts: Vec<_> = values.iter().filter_map(start).collect();
                flat.numbers.push(self.graph.select_first(&starts));
            }
            Variant::List(_, _, inner) => {
                let (held, slots) =
                    self.heap.held_in(values, |it| Some(self.heap[it.as_list()?].contents));
                self.flatten(inner, &held, flat)?;
                self.record_sources(slots, flat);
            }
            Variant::Array(shape, _) => {
                for index in 0..shape.iter().product() {
                    self.spend(1 + values.len())?;
                    let slot = |it: Value| Some(self.heap[it.as_array()?].slots[index]);
                    let (held, slots) = self.heap.held_in(values, slot);
                    self.graph.flatten_number(&held, flat);
                    self.record_sources(slots, flat);
                }
            }
            Variant::Table(_, _, fields) => {
                for (key, inner) in fields {
                    let (held, slots) = self.heap.held_in(values, |it| match it {
                        Value::Dict(table) | Value::Object(table) => self.heap.find(table, *key),
                        _ => None,
                    });
                    self.flatten(inner, &held, flat)?;
                    self.record_sources(slots, flat);
                }
            }
        }
        Ok(())
    }
}
