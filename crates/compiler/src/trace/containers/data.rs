//! Reading data (see `heap/data.rs`). A slice is a view, even if the episode decides where it
//! starts, and an element at a dynamic place is one lookup in a table of the tape.

use super::arrays::Elements;
use super::slices::SLICE_OUTSIDE;
use crate::graph::{Id, ZERO};
use crate::heap::{Array, even_strides};
use crate::heap::{BufferData, Data, DataView, Kind, Meaning, Num, Origin, Sequence, Value};
use crate::trace::{Stop, Traced, Tracer};
use evotab_tape::code::Op;

/// A column of texts can be read at a dynamic place if it has at most this many different ones.
const MOST_TEXTS: usize = 256;
pub const CHANGED: &str = "This changes data that was read from a file, which must stay as it is \
    once episodes begin. Change a .copy() of the part that you need.";

impl Tracer<'_> {
    pub fn buffer_of(&mut self, view: &DataView) -> Traced<BufferData> {
        match self.heap.read(view.contents) {
            Value::Buffer(buffer) => Ok(self.heap[buffer].clone()),
            Value::Poison(poison) => Err(Stop::Poison(poison)),
            _ => self.refuse(CHANGED),
        }
    }

    /// Reads the element that lies at `place` after the view's dynamic start.
    fn datum(&mut self, view: &DataView, buffer: &BufferData, place: i64) -> Traced {
        let id = match view.start {
            ZERO => self.graph.constant(buffer.numbers[place as usize]),
            start => {
                let place = self.graph.with_const(Op::Add, start, place as f64);
                self.graph.lookup(place, &buffer.numbers, view.kind == Kind::Bool)
            }
        };
        match (&buffer.meaning, self.graph.as_constant(id)) {
            (Meaning::Numbers, _) => {
                Ok(Value::Num(Num { id, kind: view.kind, origin: Origin::NumPy }))
            }
            (Meaning::Texts(texts, _), Some(index)) if !index.is_nan() => {
                Ok(self.heap.string(&texts[index as usize]))
            }
            (Meaning::Texts(texts, why), None) if texts.len() <= MOST_TEXTS => {
                let is_there = self.graph.binary(Op::Equal, id, id);
                let is_missing = self.graph.not(is_there);
                self.trap_if(id, is_missing, &format!("{why} One of its cells is empty."));
                let texts: Vec<Value> = texts.iter().map(|it| self.heap.string(it)).collect();
                self.pick(id, &texts)
            }
            (Meaning::Texts(_, why) | Meaning::Fault(why), _) => {
                Err(Stop::Poison(self.poison(&**why, true)))
            }
        }
    }

    pub fn data_elements(&mut self, view: &DataView) -> Traced<Elements> {
        self.size_of(&view.shape)?;
        let buffer = self.buffer_of(view)?;
        self.coverage.columns_read.extend(&buffer.sources);
        let values =
            view.places().map(|it| self.datum(view, &buffer, it)).collect::<Traced<_>>()?;
        Ok(Elements { shape: view.shape.clone(), values, kind: view.kind })
    }

    /// Gives an ordinary array in place of a view. A write to it poisons the data.
    pub fn unpacked_data(&mut self, view: &DataView) -> Traced<Array> {
        let elements = self.data_elements(view)?;
        let slots: Vec<_> = elements.values.iter().map(|&it| self.heap.slot(it)).collect();
        self.heap.bytes += 100 * slots.len();
        for &slot in &slots {
            self.heap.alias_sets.entry(slot).or_default().push([view.contents].into());
        }
        self.heap.alias_sets.entry(view.contents).or_default().push(slots[..].into());
        Ok(self.heap.view(slots, elements.shape, view.kind).as_array().unwrap_or_default())
    }

    /// Gives a scalar if there are no axes.
    pub fn data_or_scalar(&mut self, view: DataView) -> Traced {
        if view.shape.is_empty() {
            return self.data_elements(&view).map(|it| it.values[0]);
        }
        Ok(self.heap.data_view(view))
    }

    fn shift(&mut self, view: &mut DataView, place: Id, stride: i64) {
        match self.graph.as_constant(place) {
            Some(place) => view.offset += place as i64 * stride,
            None => {
                let step = self.graph.with_const(Op::Mul, place, stride as f64);
                view.start = self.graph.binary(Op::Add, view.start, step);
            }
        }
    }

    /// Narrows an axis. If the slice's length is dynamic, it gives a slice that is still to be taken.
    fn slice_axis(&mut self, view: &mut DataView, axis: usize, bounds: Sequence) -> Traced {
        let (size, stride, mut rest) = (view.shape[axis], view.strides[axis], vec![Value::None; 3]);
        if let Some((start, count, is_outside)) = self.moving_slice(bounds, size) {
            self.add_check(is_outside, None, SLICE_OUTSIDE);
            self.shift(view, start, stride);
            view.shape[axis] = count;
        } else if !self.has_dynamic_bounds(bounds) {
            let (first, step, count) = self.slice_range(bounds, size)?;
            view.offset += first * stride * i64::from(count > 0);
            (view.shape[axis], view.strides[axis]) =
                (count, stride * step.clamp(-(size as i64), size as i64));
        } else if let &[Value::Num(from), Value::Num(to), _] = self.heap.items(bounds)
            && let Some(count) = self.graph.widest(from.id, to.id).filter(|&it| it < size)
        {
            let length = self.graph.constant(size as f64);
            let ends = [from.id, to.id].map(|end| self.graph.clamped_index(end, length));
            let taken = self.graph.binary(Op::Sub, ends[1], ends[0]);
            let fits = self.graph.with_const(Op::LessEqual, taken, count as f64);
            let is_longer = self.graph.not(fits);
            self.add_check(is_longer, None, SLICE_OUTSIDE);
            let first = self.graph.with_const(Op::Min, ends[0], (size - count) as f64);
            self.shift(view, first, stride);
            view.shape[axis] = count;
            for (own, end) in rest.iter_mut().zip(ends) {
                let end = self.graph.binary(Op::Sub, end, first);
                *own = Num::python(self.graph.binary(Op::Max, end, ZERO), Kind::Int);
            }
        } else {
            return Ok(Value::Slice(bounds));
        }
        Ok(Value::Slice(self.heap.fixed_sequence(rest)))
    }

    /// Applies the parts of an index that give a view. For each axis of that view, it also gives
    /// what is still to be applied, if anything is. The node says whether an index is out of range.
    pub fn data_part(&mut self, data: Data, index: Value) -> Traced<(DataView, Vec<Value>, Id)> {
        let index = self.call_special(index, "__key__", &[])?.unwrap_or(index);
        let parts = if let Value::Tuple(_) = index { self.items(index)? } else { vec![index] };
        let (mut view, mut rest, mut is_outside) = (self.heap.view_of(data), Vec::new(), ZERO);
        let whole = Value::Slice(self.heap.fixed_sequence(vec![Value::None; 3]));
        let axes = parts.iter().filter(|it| !matches!(it, Value::None | Value::Ellipsis)).count();
        let Some(mut spare) = view.shape.len().checked_sub(axes) else {
            return self.raise("IndexError", "there are too many indices for this array");
        };
        let is_list = |it: &Value| it.is_mutable() || matches!(it, Value::Tuple(_));
        // Beside a list, a number may move an axis to the front.
        let is_moved = view.shape.len() > 2 && parts.iter().any(is_list);
        for part in parts {
            let axis = rest.len();
            match part {
                Value::None => {
                    view.shape.insert(axis, 1);
                    view.strides.insert(axis, 0);
                    rest.push(whole);
                }
                Value::Ellipsis => rest.extend(vec![whole; std::mem::take(&mut spare)]),
                Value::Slice(bounds) => rest.push(self.slice_axis(&mut view, axis, bounds)?),
                Value::Num(num) if num.kind != Kind::Bool && !is_moved => {
                    let (size, stride) = (view.shape.remove(axis), view.strides.remove(axis));
                    let (index, length) = (self.integer(part)?, self.graph.constant(size as f64));
                    let (place, is_wrong) = self.graph.normalise_index(index, length);
                    let is_wrong = if size == 0 { crate::graph::ONE } else { is_wrong };
                    let message = format!("the index is out of range for an axis of {size}");
                    self.raise_if_caught(is_wrong, "IndexError", &message)?;
                    is_outside = self.graph.or(is_outside, is_wrong);
                    self.shift(&mut view, place, stride);
                }
                _ => rest.push(self.as_array(part)?),
            }
        }
        while rest.last().is_some_and(|&it| self.is_whole_slice(it)) {
            rest.pop();
        }
        Ok((view, rest, is_outside))
    }

    fn is_whole_slice(&self, part: Value) -> bool {
        matches!(part, Value::Slice(bounds) if self.heap.items(bounds) == [Value::None; 3])
    }

    pub fn data_item(&mut self, data: Data, index: Value) -> Traced {
        if let Value::Union(_) = self.collapsed(index)? {
            return self.split(index, &mut |this, index| this.data_item(data, index));
        }
        let (view, rest, is_outside) = self.data_part(data, index)?;
        let found = match rest.split_last() {
            None => self.data_or_scalar(view)?,
            Some((&indices, before)) => {
                let is_alone = before.iter().all(|&it| self.is_whole_slice(it));
                let is_alone = is_alone && !matches!(indices, Value::Slice(_) | Value::Num(_));
                match is_alone.then(|| self.taken(&view, before.len(), indices)).transpose()? {
                    Some(Some(found)) => found,
                    _ => {
                        let array = self.unpacked_data(&view)?;
                        let rest = self.heap.tuple(rest);
                        self.item(Value::Array(array), rest)?
                    }
                }
            }
        };
        self.check_index(is_outside, found);
        Ok(found)
    }

    /// Picks along one axis by a list of indices or a mask. It gives `None` for a dynamic mask.
    fn taken(&mut self, view: &DataView, axis: usize, indices: Value) -> Traced<Option<Value>> {
        if let Some(own) = self.settled(indices)?.filter(|_| view.start == ZERO) {
            return self.taken_from_settled(view, axis, &own);
        }
        let Elements { shape, values, kind } = self.elements(indices)?;
        if kind == Kind::Bool || shape.len() != 1 || values.is_empty() {
            return Ok(None);
        }
        let (data, whole) = (self.heap.data_view(view.clone()), vec![Value::None; 3]);
        let before = vec![Value::Slice(self.heap.fixed_sequence(whole)); axis];
        let part = |&it: &Value| {
            let index = self.heap.tuple([&before[..], &[it]].concat());
            self.item(data, index)
        };
        let parts = values.iter().map(part).collect::<Traced<_>>()?;
        let (stack, arguments) =
            (self.library("numpy", "stack")?, [self.heap.tuple(parts), self.int(axis as f64)]);
        self.call_with(stack, &arguments).map(Some)
    }

    /// Gives a view if the elements lie evenly, and else a copy.
    pub fn reshaped_data(&mut self, data: Data, shape: Vec<usize>) -> Traced {
        let view = self.heap.view_of(data);
        let size = shape.iter().try_fold(1_usize, |all, &it| all.checked_mul(it));
        match view.step().filter(|_| size == Some(view.size()) && view.size() > 0) {
            Some(step) if (1..=8).contains(&shape.len()) => Ok(self.heap.data_view(DataView {
                strides: even_strides(&shape, step),
                shape,
                ..view
            })),
            None if view.start == ZERO && size == Some(view.size()) && view.size() > 0 => {
                let buffer = self.in_order(&view)?;
                self.new_data(buffer, shape, view.kind)
            }
            _ => self.unpacked_data(&view).and_then(|array| self.reshaped(array, shape)),
        }
    }

    pub fn transposed_data(&mut self, data: Data, axes: &[usize]) -> Traced {
        let view = self.heap.view_of(data);
        if axes.len() != view.shape.len() || !(0..axes.len()).all(|axis| axes.contains(&axis)) {
            return self.raise("ValueError", "the axes do not fit the array");
        }
        let (shape, strides) = axes.iter().map(|&it| (view.shape[it], view.strides[it])).unzip();
        Ok(self.heap.data_view(DataView { shape, strides, ..view }))
    }
}
