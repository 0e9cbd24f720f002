//! NumPy's arrays: making them, and functions of their elements. Shapes are known before the episode.

use crate::graph::ONE;
use crate::heap::{ArrayData, Kind, Num, Origin, Value};
use crate::trace::{Traced, Tracer, catch_poison};
use std::rc::Rc;

const MOST_ELEMENTS: usize = 100_000;
const MOST_AXES: usize = 8;

/// The values of an array, as they were when it was read. A scalar has no axes.
pub struct Elements {
    pub shape: Vec<usize>,
    pub values: Vec<Value>,
    pub kind: Kind,
}

pub type OfElements<'f, 'a> = &'f mut dyn FnMut(&mut Tracer<'a>, &[Value]) -> Traced;

pub fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect()
}

/// Gives the flat index of each element of `shape`, under these strides.
pub fn places(shape: &[usize], strides: &[usize]) -> Vec<usize> {
    shape.iter().zip(strides).fold(vec![0], |outer, (&size, &stride)| {
        let row = |start| (0..size).map(move |index| start + index * stride);
        outer.into_iter().flat_map(row).collect()
    })
}

pub fn kind_of(values: &[Value]) -> Option<Kind> {
    let kind = |value: &Value| match value {
        Value::Num(num) => Some(num.kind),
        Value::Poison(_) => None,
        _ => Some(Kind::Other),
    };
    values.iter().filter_map(kind).reduce(Kind::with)
}

impl<'a> Tracer<'a> {
    pub fn size_of(&mut self, shape: &[usize]) -> Traced<usize> {
        let size = shape.iter().try_fold(1_usize, |all, &size| all.checked_mul(size.max(1)));
        if shape.len() > MOST_AXES || size.is_none_or(|size| size > MOST_ELEMENTS) {
            return self.refuse(format!(
                "An array may have at most 100,000 elements, on {MOST_AXES} axes."
            ));
        }
        let size = shape.iter().product();
        self.spend(size).map(|()| size)
    }

    pub fn element(&mut self, value: Value, kind: Kind) -> Traced {
        match value {
            Value::Num(num)
                if kind == Kind::Other || (num.kind, num.origin) == (kind, Origin::NumPy) =>
            {
                Ok(value)
            }
            _ if kind == Kind::Other => Ok(value),
            _ => {
                catch_poison(self.number(value).and_then(|num| self.cast(num, kind, Origin::NumPy)))
            }
        }
    }

    /// Gives a scalar if there are no axes.
    pub fn new_array(&mut self, elements: Elements) -> Traced {
        self.new_array_like(elements, &[])
    }

    /// Reads an array, a scalar or nested lists.
    pub fn elements(&mut self, value: Value) -> Traced<Elements> {
        self.propagate_poison(&[value])?;
        let value = self.as_array(value)?;
        let rows = match self.collapsed(value)? {
            Value::Data(data) => return self.data_elements(&self.heap.view_of(data)),
            own @ (Value::List(_) | Value::Object(_))
                if self.class_attribute(own, "_is_opaque_to_numpy")?.is_some() =>
            {
                return self.refuse("NumPy does not go through a set, an iterator or a dictionary's view. Put list() round it.");
            }
            Value::Array(array) => {
                let ArrayData { slots, shape, kind, .. } = &*self.heap[array].clone();
                self.spend(slots.len())?;
                let values = slots.iter().map(|&slot| self.heap.read(slot)).collect();
                return Ok(Elements { shape: shape.clone(), values, kind: *kind });
            }
            own @ (Value::List(_) | Value::Tuple(_)) => self.items(own)?,
            own @ Value::Object(_) if self.class_attribute(own, "__getitem__")?.is_some() => {
                self.items(own)?
            }
            own @ Value::Union(union)
                if self.heap[union].iter().all(|it| self.heap.has_axes(it.1)) =>
            {
                self.items(own)?
            }
            own => {
                let is_number = matches!(own, Value::Union(union) if self.heap[union].iter().any(|it| matches!(it.1, Value::Num(_))))
                    || matches!(own, Value::Object(_))
                        && self.class_attribute(own, "__index__")?.is_some();
                let values = vec![if is_number { Value::Num(self.number(own)?) } else { own }];
                return Ok(Elements {
                    shape: Vec::new(),
                    kind: kind_of(&values).unwrap_or(Kind::Float),
                    values,
                });
            }
        };
        let (mut inner, mut values, mut kinds) = (None::<Vec<usize>>, Vec::new(), Vec::new());
        self.propagate_poison(&rows)?;
        for &row in &rows {
            let own = self.nested(|this| this.elements(row))?;
            match &mut inner {
                Some(shape) if *shape == own.shape => {}
                // Older NumPy accepted an array of one element beside scalars.
                Some(shape) if own.values.len() == 1 && shape.iter().all(|&size| size == 1) => {
                    shape.clear()
                }
                Some(_) => return self.raise("ValueError", "the rows of an array differ in shape"),
                None => {
                    _ = self.size_of(&[&[rows.len()], &inner.insert(own.shape)[..]].concat())?
                }
            }
            values.extend(own.values);
            kinds.push(own.kind);
        }
        let shape = [vec![rows.len()], inner.unwrap_or_default()].concat();
        Ok(Elements {
            shape,
            values,
            kind: kinds.into_iter().reduce(Kind::with).unwrap_or(Kind::Float),
        })
    }

    /// Merges a union of arrays of one shape into a new array, which is sound only for reading.
    pub fn collapsed(&mut self, value: Value) -> Traced {
        let Value::Union(union) = self.narrowed(value) else { return Ok(self.narrowed(value)) };
        let array = |case: &(_, Value)| Some((case.0, self.heap[case.1.as_array()?].clone()));
        let arrays: Option<Vec<(_, Rc<ArrayData>)>> = self.heap[union].iter().map(array).collect();
        let Some(arrays) = arrays.filter(|all| all.iter().all(|it| it.1.shape == all[0].1.shape))
        else {
            return Ok(value);
        };
        let (first, mut values) = (&arrays[0].1, Vec::new());
        self.spend(arrays.len() * first.slots.len())?;
        for index in 0..first.slots.len() {
            let cases =
                arrays.iter().map(|(guard, own)| (*guard, self.heap.read(own.slots[index])));
            let cases: Vec<_> = cases.collect();
            values.push(self.select_first(&cases)?);
        }
        let kind = arrays.iter().fold(first.kind, |all, own| all.with(own.1.kind));
        self.new_array(Elements { shape: first.shape.clone(), values, kind })
    }

    pub fn broadcast(&mut self, own: &Elements, shape: &[usize]) -> Traced<Vec<Value>> {
        let mut steps = vec![0; shape.len()];
        for (back, (&size, stride)) in own.shape.iter().zip(strides(&own.shape)).rev().enumerate() {
            match shape.len().checked_sub(back + 1) {
                _ if size == 1 => {}
                Some(axis) if shape[axis] == size => steps[axis] = stride,
                _ => {
                    let message = format!("the shape {:?} does not fit {shape:?}", own.shape);
                    return self.raise("ValueError", &message);
                }
            }
        }
        Ok(places(shape, &steps).into_iter().map(|place| own.values[place]).collect())
    }

    /// Finds the kind of an elementwise result that has no elements, by tracing one sample of it.
    fn kind_of_empty_result(
        &mut self,
        all: &[Elements],
        function: OfElements<'_, 'a>,
    ) -> Traced<Option<Kind>> {
        let scalar = |own: &Elements| own.values.first().copied().filter(|_| own.shape.is_empty());
        let sample = |own: &Elements| match scalar(own) {
            // Only a number's type counts here, since no element meets its value.
            Some(Value::Num(num)) => Value::Num(Num { id: ONE, ..num }),
            Some(other) => other,
            None => Value::Num(Num { id: ONE, kind: own.kind, origin: Origin::NumPy }),
        };
        let samples: Vec<Value> = all.iter().map(sample).collect();
        let kind = kind_of(&[self.speculate(|this| function(this, &samples))?]);
        // NumPy converts a Python integer to the result's kind first, and raises if it does not fit.
        if let (Some(kind @ Kind::Narrow { .. }), [a, b]) = (kind, all)
            && let Some(Value::Num(num)) = scalar(a).or(scalar(b))
            && self.mode.is_strict_here()
        {
            self.operand(num, kind)?;
        }
        Ok(kind)
    }

    pub fn elementwise(&mut self, operands: &[Value], function: OfElements<'_, 'a>) -> Traced {
        self.propagate_poison(operands)?;
        if operands.iter().all(|it| matches!(it, Value::Num(_))) {
            return function(self, operands);
        }
        for (index, &operand) in operands.iter().enumerate() {
            if let Value::Union(_) = self.collapsed(operand)? {
                return self.split(operand, &mut |this, own| {
                    let operands = [&operands[..index], &[own], &operands[index + 1..]].concat();
                    this.elementwise(&operands, function)
                });
            }
        }
        let arrays = operands
            .iter()
            .map(|&it| {
                let own = self.narrowed(it);
                self.as_array(own)
            })
            .collect::<Traced<Vec<_>>>()?;
        if let Some(result) = self.elementwise_on_data(&arrays, function)? {
            return Ok(result);
        }
        let all: Vec<Elements> =
            arrays.iter().map(|&it| self.elements(it)).collect::<Traced<_>>()?;
        let mut shape = vec![1; all.iter().map(|it| it.shape.len()).max().unwrap_or(0)];
        for own in &all {
            let axes = shape.iter_mut().rev().zip(own.shape.iter().rev());
            axes.filter(|it| *it.1 != 1).for_each(|(size, own)| *size = *own);
        }
        let (size, mut columns) = (self.size_of(&shape)?, Vec::new());
        for own in &all {
            // The items of a list become NumPy's, but a scalar beside an array stays as it is.
            let typed = |this: &mut Self, value| {
                if own.shape.is_empty() { Ok(value) } else { this.element(value, own.kind) }
            };
            let column = self.broadcast(own, &shape)?.into_iter().map(|value| typed(self, value));
            columns.push(column.collect::<Traced<Vec<_>>>()?);
        }
        let mut values = Vec::new();
        for index in 0..size {
            let row: Vec<Value> = columns.iter().map(|it| it[index]).collect();
            values.push(catch_poison(function(self, &row))?);
        }
        let kind = match kind_of(&values) {
            None if size == 0 => self.kind_of_empty_result(&all, function)?,
            found => found,
        };
        self.new_array_like(Elements { shape, values, kind: kind.unwrap_or(Kind::Float) }, operands)
    }
}
