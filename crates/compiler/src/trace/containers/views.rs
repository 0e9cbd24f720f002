//! Where an array's elements lie, which decides whether NumPy gives a view or a copy.
//!
//! An array's slots are made one after the other, so their numbers stand for addresses.

use super::arrays::{Elements, places, strides};
use crate::heap::{Array, ArrayData, Heap, Kind, Slot, Value};
use crate::trace::{Traced, Tracer};

/// Gives the distance in memory between neighbours on each axis, or 0 where there are none.
fn steps(slots: &[Slot], shape: &[usize]) -> Vec<i64> {
    let step = |(&size, stride): (&usize, usize)| match slots {
        [first, ..] if size > 1 => i64::from(slots[stride].0) - i64::from(first.0),
        _ => 0,
    };
    shape.iter().zip(strides(shape)).map(step).collect()
}

/// Whether one step for each axis reaches these slots, as it must in a view of NumPy's.
fn is_strided(slots: &[Slot], shape: &[usize]) -> bool {
    let (steps, strides) = (steps(slots, shape), strides(shape));
    slots.iter().enumerate().all(|(place, slot)| {
        let along = |axis: usize| (place / strides[axis] % shape[axis]) as i64 * steps[axis];
        i64::from(slot.0) == i64::from(slots[0].0) + (0..shape.len()).map(along).sum::<i64>()
    })
}

/// Sorts the axes from the longest step to the shortest. A broadcast array has no such order.
fn axes_in_memory(ArrayData { slots, shape, .. }: &ArrayData) -> Option<Vec<usize>> {
    let steps = steps(slots, shape);
    let mut axes: Vec<usize> = (0..shape.len()).collect();
    axes.sort_by_key(|&axis| std::cmp::Reverse(steps[axis].abs()));
    steps.iter().zip(shape).all(|(&step, &size)| step != 0 || size < 2).then_some(axes)
}

impl Heap<'_> {
    pub fn has_axes(&self, value: Value) -> bool {
        match value {
            Value::Array(array) => !self[array].shape.is_empty(),
            _ => matches!(value, Value::List(_) | Value::Tuple(_) | Value::Data(_)),
        }
    }

    /// Gives the shape and the kind of an array, which may be data.
    pub fn layout_of(&self, array: Value) -> (Vec<usize>, Kind) {
        match array {
            Value::Array(own) => (self[own].shape.clone(), self[own].kind),
            Value::Data(own) => (self.view_of(own).shape, self.view_of(own).kind),
            _ => (Vec::new(), Kind::Other),
        }
    }

    pub fn row(&mut self, array: Array, row: usize) -> Value {
        let ArrayData { slots, shape, kind, .. } = &*self[array].clone();
        let size = slots.len() / shape[0];
        match shape[..] {
            [_] => self.read(slots[row]),
            _ => self.view(slots[row * size..][..size].to_vec(), shape[1..].to_vec(), *kind),
        }
    }

    /// Unlike a scalar, an array without axes can be changed in place.
    pub fn boxed(&mut self, value: Value) -> Value {
        let Value::Num(num) = value else { return value };
        let slots = vec![self.slot(value)];
        self.view(slots, Vec::new(), num.kind)
    }

    pub fn is_contiguous(&self, array: Array) -> bool {
        self[array].slots.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0)
    }
}

impl Tracer<'_> {
    /// Lays the array out in memory as the `models` of its shape are, if those agree.
    pub fn new_array_like(&mut self, elements: Elements, models: &[Value]) -> Traced {
        let Elements { shape, values, kind } = elements;
        let values: Vec<Value> =
            values.into_iter().map(|value| self.element(value, kind)).collect::<Traced<_>>()?;
        if shape.is_empty() {
            return Ok(values[0]);
        }
        let mut orders = models.iter().filter_map(|model| match *model {
            Value::Array(own) if shape.len() > 1 && self.heap[own].shape == shape => {
                axes_in_memory(&self.heap[own])
            }
            _ => None,
        });
        let axes = orders.next().filter(|first| orders.all(|other| other == *first));
        let (axes, own) = (axes.unwrap_or_else(|| (0..shape.len()).collect()), strides(&shape));
        let (sizes, steps): (Vec<_>, Vec<_>) = axes.iter().map(|&it| (shape[it], own[it])).unzip();
        let mut slots = vec![Slot(0); values.len()];
        for place in places(&sizes, &steps) {
            slots[place] = self.heap.slot(values[place]);
        }
        Ok(self.heap.view(slots, shape, kind))
    }

    /// Gives a view if NumPy can make one, and else a copy.
    pub fn reshaped(&mut self, array: Array, shape: Vec<usize>) -> Traced {
        let data = self.heap[array].clone();
        if self.size_of(&shape)? != data.slots.len() {
            let message = format!("{} elements do not make the shape {shape:?}", data.slots.len());
            return self.raise("ValueError", &message);
        }
        if self.heap.is_contiguous(array) || is_strided(&data.slots, &shape) {
            return Ok(self.heap.view(data.slots.clone(), shape, data.kind));
        }
        let elements = self.elements(Value::Array(array))?;
        self.new_array(Elements { shape, ..elements })
    }

    /// Gives a view of the elements at these flat indices.
    pub fn picked(&mut self, array: Array, places: Value) -> Traced {
        let (data, Elements { shape, values, .. }) =
            (self.heap[array].clone(), self.elements(places)?);
        let slot = |place| self.known_integer(place, "A place").map(|it| data.slots[it as usize]);
        let slots = values.into_iter().map(slot).collect::<Traced<_>>()?;
        Ok(self.heap.view(slots, shape, data.kind))
    }

    pub fn transposed(&mut self, array: Array, axes: &[usize]) -> Traced {
        let data = self.heap[array].clone();
        if axes.len() != data.shape.len() || !(0..axes.len()).all(|axis| axes.contains(&axis)) {
            return self.raise("ValueError", "the axes do not fit the array");
        }
        self.spend(data.slots.len())?;
        let own = strides(&data.shape);
        let (shape, steps): (Vec<_>, Vec<_>) =
            axes.iter().map(|&axis| (data.shape[axis], own[axis])).unzip();
        let slots = places(&shape, &steps).into_iter().map(|place| data.slots[place]).collect();
        Ok(self.heap.view(slots, shape, data.kind))
    }
}
