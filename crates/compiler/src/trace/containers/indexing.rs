//! Subscripts, to read and to write.

use super::arrays::{Elements, strides};
use super::slices::SLICE_OUTSIDE;
use crate::graph::{Id, ZERO};
use crate::heap::{Array, Kind, Slot, Value};
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;
use std::rc::Rc;

/// Each flat index is a constant plus a node.
type Places = Vec<(usize, Id)>;

/// The elements that an index picks.
struct Selection {
    shape: Vec<usize>,
    places: Places,
    is_view: bool,
    /// Whether NumPy gives an array for it even if no axis is left, as it does for `...`.
    is_array: bool,
    is_outside: Id,
    is_cut_short: Id,
}

impl Selection {
    /// Adds axes of this shape, along which the flat index moves by these steps.
    fn extend(
        &mut self,
        tracer: &mut Tracer,
        shape: &[usize],
        steps: &[(usize, Id)],
    ) -> Traced<()> {
        self.shape.extend(shape);
        tracer.size_of(&self.shape)?;
        let pairs =
            self.places.iter().flat_map(|outer| steps.iter().map(move |step| (outer, step)));
        self.places =
            pairs.map(|(a, b)| (a.0 + b.0, tracer.graph.binary(Op::Add, a.1, b.1))).collect();
        Ok(())
    }
}

impl Tracer<'_> {
    fn step_along(
        &mut self,
        index: Value,
        [size, stride]: [usize; 2],
        selection: &mut Selection,
    ) -> Traced<(usize, Id)> {
        let (index, length) = (self.integer(index)?, self.graph.constant(size as f64));
        let (place, is_outside) = self.graph.normalise_index(index, length);
        let message = format!("the index is out of range for an axis of {size}");
        self.raise_if_caught(is_outside, "IndexError", &message)?;
        selection.is_outside = self.graph.or(selection.is_outside, is_outside);
        Ok(match self.graph.as_constant(place) {
            Some(place) => (place as usize * stride, ZERO),
            None if size == 0 => return self.raise("IndexError", "the array is empty"),
            None => (0, self.graph.with_const(Op::Mul, place, stride as f64)),
        })
    }

    /// Gives the indices of a mask's true elements, or `None` if the mask is dynamic.
    fn masked_places(&mut self, mask: &Elements) -> Traced<Option<Vec<usize>>> {
        let mut places = Vec::new();
        for (place, &value) in mask.values.iter().enumerate() {
            let holds = self.truth(value)?;
            let Some(known) = self.graph.specialise(holds) else { return Ok(None) };
            places.extend((known != 0.0).then_some(place));
        }
        Ok(Some(places))
    }

    /// Gives `None` if the number of picked elements is dynamic.
    fn selection(&mut self, shape: &[usize], index: Value) -> Traced<Option<Selection>> {
        let (index, mut parts) =
            (self.call_special(index, "__key__", &[])?.unwrap_or(index), Vec::new());
        for part in if let Value::Tuple(_) = index { self.items(index)? } else { vec![index] } {
            if matches!(part, Value::Num(num) if num.kind == Kind::Bool) {
                return self
                    .refuse("A truth value as an array's index adds an axis. Put int() round it.");
            }
            let is_list =
                !matches!(part, Value::Num(_) | Value::Slice(_) | Value::None | Value::Ellipsis);
            let has_length =
                matches!(part, Value::List(_)) || self.class_attribute(part, "_rows")?.is_some();
            if has_length && self.sequence_of(part).map(|it| self.heap[it].length)?.is_some() {
                return Ok(None);
            }
            let indices = is_list.then(|| self.elements(part)).transpose()?;
            parts.push((part, indices.filter(|it| !it.shape.is_empty())));
        }
        let axes = |part: &(Value, Option<Elements>)| match part {
            (Value::None | Value::Ellipsis, _) => 0,
            (_, Some(mask)) if mask.kind == Kind::Bool => mask.shape.len(),
            _ => 1,
        };
        let Some(spare) = shape.len().checked_sub(parts.iter().map(axes).sum()) else {
            return self.raise("IndexError", "there are too many indices for this array");
        };
        let is_point =
            |part: &&(Value, _)| !matches!(part.0, Value::Slice(_) | Value::None | Value::Ellipsis);
        let lists = parts.iter().filter(|part| part.1.is_some()).count();
        let together = parts.iter().skip_while(|it| !is_point(it)).take_while(is_point).count();
        if lists > 0 && together < parts.iter().filter(is_point).count()
            || parts.iter().filter(|it| it.0 == Value::Ellipsis).count() > 1
        {
            return self.refuse("Lists of indices with a slice between them are not supported.");
        }
        let is_array = parts.iter().any(|part| part.0 == Value::Ellipsis);
        if !is_array {
            parts.push((Value::Ellipsis, None));
        }
        let mut found = Selection {
            shape: Vec::new(),
            places: vec![(0, ZERO)],
            is_view: lists == 0,
            is_array,
            is_outside: ZERO,
            is_cut_short: ZERO,
        };
        let (strides, mut axis) = (strides(shape), 0);
        let mut listed: Vec<(Vec<usize>, Places)> = Vec::new();
        for part in &parts {
            let taken = if part.0 == Value::Ellipsis { spare } else { axes(part) };
            let own = &shape[axis..axis + taken];
            let stride = (axis + taken).checked_sub(1).map_or(0, |it| strides[it]);
            let along = |places: Vec<usize>, shift| {
                places.into_iter().map(|it| (it * stride, shift)).collect::<Vec<_>>()
            };
            axis += taken;
            match part {
                (Value::None, _) => found.shape.push(1),
                (Value::Ellipsis, _) => {
                    found.extend(self, own, &along((0..own.iter().product()).collect(), ZERO))?
                }
                (Value::Slice(bounds), _) => {
                    let steps = match self.moving_slice(*bounds, own[0]) {
                        Some((start, count, is_outside)) => {
                            found.is_cut_short = self.graph.or(found.is_cut_short, is_outside);
                            let shift = self.graph.with_const(Op::Mul, start, stride as f64);
                            along((0..count).collect(), shift)
                        }
                        None if self.has_dynamic_bounds(*bounds) => return Ok(None),
                        None => along(self.slice_places(*bounds, own[0])?, ZERO),
                    };
                    found.extend(self, &[steps.len()], &steps)?;
                }
                (_, Some(mask)) if mask.kind == Kind::Bool => {
                    if mask.shape != own {
                        return self.raise("IndexError", "the mask does not fit the array");
                    }
                    let Some(places) = self.masked_places(mask)? else { return Ok(None) };
                    listed.push((vec![places.len()], along(places, ZERO)));
                }
                (_, Some(indices)) => {
                    let step = |&it: &Value| self.step_along(it, [own[0], stride], &mut found);
                    let steps = indices.values.iter().map(step);
                    listed.push((indices.shape.clone(), steps.collect::<Traced<_>>()?));
                }
                (index, _) => {
                    let step = self.step_along(*index, [own[0], stride], &mut found)?;
                    found.extend(self, &[], &[step])?;
                }
            }
            if listed.len() == lists
                && let Some((shape, mut steps)) = listed.pop()
            {
                for (other_shape, others) in listed.drain(..) {
                    if other_shape != shape {
                        return self.refuse("Lists of indices must have one shape.");
                    }
                    for (a, b) in steps.iter_mut().zip(others) {
                        *a = (a.0 + b.0, self.graph.binary(Op::Add, a.1, b.1));
                    }
                }
                found.extend(self, &shape, &steps)?;
            }
        }
        Ok(Some(found))
    }

    fn array_item(&mut self, array: Array, index: Value) -> Traced {
        let data = self.heap[array].clone();
        if let Value::Num(num) = index
            && num.kind != Kind::Bool
            && data.shape.len() > 1
            && data.shape[0] <= 64
            && self.graph[num.id].known.is_none()
        {
            // Rows stay views, so that what is written through one arrives.
            let rows = self.sequence_of(Value::Array(array))?;
            return self.item_of(rows, index);
        }
        let Some(found) = self.selection(&data.shape, index)? else {
            return self.call_method(Value::Array(array), "_masked", &[index]);
        };
        let is_known = found.places.iter().all(|place| place.1 == ZERO);
        if is_known && found.is_view && (found.is_array || !found.shape.is_empty()) {
            let slots = found.places.iter().map(|place| data.slots[place.0]).collect();
            return Ok(self.heap.view(slots, found.shape, data.kind));
        }
        let all: Vec<Value> =
            if is_known { Vec::new() } else { self.elements(Value::Array(array))?.values };
        let mut values = Vec::new();
        for &(place, shift) in &found.places {
            let value = match self.graph.with_const(Op::Add, shift, place as f64) {
                _ if shift == ZERO => self.heap.read(data.slots[place]),
                place => self.pick(place, &all)?,
            };
            self.check_index(found.is_outside, value);
            values.push(value);
        }
        self.add_check(found.is_cut_short, None, SLICE_OUTSIDE);
        let result = self.new_array(Elements { shape: found.shape, values, kind: data.kind })?;
        if let (Value::Array(copy), true) = (result, found.is_view) {
            // NumPy gives a view here and this is a copy, so a write to either poisons the other.
            let both: [Rc<[Slot]>; 2] =
                [&self.heap[copy].slots, &data.slots].map(|it| it[..].into());
            self.heap.bytes += 24 * data.slots.len();
            for (own, other) in [(0, 1), (1, 0)] {
                both[own].iter().for_each(|&slot| {
                    self.heap.alias_sets.entry(slot).or_default().push(both[other].clone())
                });
            }
        }
        Ok(result)
    }

    fn set_array_item(&mut self, array: Array, index: Value, value: Value) -> Traced {
        let data = self.heap[array].clone();
        let Some(found) = self.selection(&data.shape, index)? else {
            return self.call_method(Value::Array(array), "_set_masked", &[index, value]);
        };
        self.check_index(found.is_outside, Value::None);
        self.add_check(found.is_cut_short, None, SLICE_OUTSIDE);
        let values = match value {
            Value::Poison(_) => vec![value; found.places.len()],
            _ if found.shape.is_empty() => vec![value],
            _ => self.elements(value).and_then(|given| self.broadcast(&given, &found.shape))?,
        };
        for (&(place, shift), value) in found.places.iter().zip(values) {
            let value = self.element(value, data.kind)?;
            if shift == ZERO {
                self.store(data.slots[place], value);
                continue;
            }
            self.spend(data.slots.len())?;
            for (own, &slot) in data.slots.iter().enumerate().skip(place) {
                let is_here = self.graph.with_const(Op::Equal, shift, (own - place) as f64);
                let merged = self.merge(is_here, value, self.heap[slot].value)?;
                self.store(slot, merged);
            }
        }
        Ok(Value::None)
    }

    pub fn item(&mut self, container: Value, index: Value) -> Traced {
        self.propagate_poison(&[container, index])?;
        self.split(container, &mut |this, container| match container {
            Value::Tuple(sequence) => this.item_of(sequence, index),
            Value::List(list) => {
                let found = this.contents(list).and_then(|own| this.item_of(own, index))?;
                Ok(if let Value::Slice(_) = index {
                    this.heap.list(this.heap[list].class, found, None)
                } else {
                    found
                })
            }
            Value::Array(array) => this.array_item(array, index),
            Value::Data(data) => this.data_item(data, index),
            Value::Dict(table) => {
                let found = this.look_up(table, index)?;
                this.split(found, &mut |this, found| match found {
                    Value::Unbound => this.call_method(container, "__missing__", &[index]),
                    _ => Ok(found),
                })
            }
            Value::Class(_) => this.call_method(container, "__class_getitem__", &[index]),
            Value::None => this.raise("TypeError", "None has no items"),
            Value::Num(_) => this.call_method(container, "_indexed", &[index]),
            _ => this
                .call_special(container, "__getitem__", &[index])?
                .map_or_else(|| this.mistyped(container, "something with items"), Ok),
        })
    }

    /// Storing `Unbound` deletes the item. `is_there` says that the item has just been read.
    pub fn change_item(
        &mut self,
        container: Value,
        index: Value,
        value: Value,
        is_there: bool,
    ) -> Traced {
        let stored = match value {
            Value::Foreign(name) => Value::Poison(self.foreign(name)),
            _ => value,
        };
        self.split(container, &mut |this, container| {
            let outcome = this.propagate_poison(&[container, index]).and_then(|()| {
                match (container, index, value) {
                    (Value::Dict(table), _, Value::Unbound) => {
                        let found = this.look_up(table, index)?;
                        let is_there = this.is_bound(found);
                        let is_missing = this.graph.not(is_there);
                        this.raise_if(is_missing, "KeyError", "the dictionary lacks this key")?;
                        this.put(table, index, stored, false)
                    }
                    (Value::Dict(table), ..) => this.put(table, index, stored, !is_there),
                    (Value::Tuple(_) | Value::Text(_), ..) => {
                        this.raise("TypeError", "the items of a tuple or a text cannot be changed")
                    }
                    (_, _, Value::Unbound) => this.call_method(container, "__delitem__", &[index]),
                    (Value::Array(array), ..) => this.set_array_item(array, index, stored),
                    (Value::Data(data), ..) => this.set_data_item(data, index, stored),
                    (Value::List(list), Value::Num(_) | Value::Union(_) | Value::Object(_), _) => {
                        let items = this.contents(list)?;
                        let changed = this.with_item(items, index, stored)?;
                        this.refill(list, changed)
                    }
                    _ => this.call_method(container, "__setitem__", &[index, stored]),
                }
            });
            let outcome =
                outcome.and_then(|result| this.propagate_poison(&[result]).map(|()| result));
            this.clobber_on_poison(&[container], outcome)
        })
    }

    pub fn set_item(&mut self, container: Value, index: Value, value: Value) -> Traced {
        self.change_item(container, index, value, false)
    }
}
