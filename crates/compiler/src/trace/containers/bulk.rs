//! Computing with whole arrays of data, at once and without a node for each element.

use super::arrays::{Elements, OfElements};
use super::data::CHANGED;
use crate::graph::{Def, Id, ZERO, dependencies, fold};
use crate::heap::{BufferData, Data, DataView, Kind, MOST_DATA, Meaning, Num, Origin, Value};
use crate::trace::{Stop, Traced, Tracer};
use evotab_tape::code::Op;

/// All buffers together may have this many numbers, since none is ever freed.
const MOST_BUFFERED: usize = 6 * MOST_DATA;
/// This many elements cost one unit of fuel.
const A_UNIT: usize = 256;
/// A smaller result in an episode is an ordinary array, since it may become a part of the state.
const MOST_ORDINARY: usize = 1024;
/// So is a copy of up to this size, which the state could still hold.
const MOST_COPIED: usize = 4096;

/// An expression in some placeholders, as instructions on a row of registers.
struct Formula {
    registers: Vec<f64>,
    inputs: Vec<Option<usize>>,
    instructions: Vec<(usize, Op, [usize; 3])>,
    result: usize,
    /// The register of each check's condition, and the check's site.
    checks: Vec<(usize, u32)>,
}

impl<'a> Tracer<'a> {
    /// Charges for an array of this shape, before it is made.
    pub fn data_size(&mut self, shape: &[usize]) -> Traced<usize> {
        let size = shape.iter().try_fold(1_usize, |all, &it| all.checked_mul(it.max(1)));
        let Some(size) = size.filter(|&it| it <= MOST_DATA) else {
            return self.refuse("An array of data may have at most 10,000,000 numbers.");
        };
        if self.heap.buffered + size > MOST_BUFFERED {
            return self.refuse(
                "This works through too much data. Prepare the table in Python, and save the result.",
            );
        }
        self.spend(size / A_UNIT).map(|()| shape.iter().product())
    }

    pub fn new_data(&mut self, buffer: BufferData, shape: Vec<usize>, kind: Kind) -> Traced {
        let view = self.heap.whole_view(buffer, shape, kind);
        if self.is_ordinary(view.size()) {
            return self.data_elements(&view).and_then(|it| self.new_array(it));
        }
        self.data_or_scalar(view)
    }

    fn is_ordinary(&self, size: usize) -> bool {
        self.is_in_episode && size <= MOST_ORDINARY
    }

    /// Gives an object's array, if it is a table or a column, and any other value as it is.
    pub fn as_array(&mut self, value: Value) -> Traced {
        let Value::Object(_) = value else { return Ok(value) };
        let found = self.call_special(value, "_as_array", &[])?.unwrap_or(value);
        self.propagate_poison(&[found]).map(|()| found)
    }

    /// Gives an array or a number as data, if nothing of it is dynamic.
    pub fn settled(&mut self, value: Value) -> Traced<Option<DataView>> {
        let value = self.as_array(value)?;
        if let Value::Data(data) = value {
            return Ok(Some(self.heap.view_of(data)).filter(|it| it.start == ZERO));
        }
        let is_fixed =
            |this: &mut Self| this.sequence_of(value).map(|it| this.heap[it].length.is_none());
        match value {
            Value::Num(_) | Value::Array(_) => {}
            Value::List(_) | Value::Tuple(_) if is_fixed(self)? => {}
            _ => return Ok(None),
        }
        let Elements { shape, values, kind } = self.elements(value)?;
        let known =
            |it: &Value| it.as_num().map(|it| it.id).filter(|&id| self.graph[id].known.is_some());
        let Some(ids) = values.iter().map(known).collect::<Option<Vec<Id>>>() else {
            return Ok(None);
        };
        let numbers = ids.into_iter().filter_map(|id| self.graph.specialise(id)).collect();
        Ok(Some(self.heap.whole_view(BufferData { numbers, ..BufferData::default() }, shape, kind)))
    }

    /// Gives a buffer with just the elements of a view that has no dynamic start.
    pub fn in_order(&mut self, view: &DataView) -> Traced<BufferData> {
        let buffer = self.buffer_of(view)?;
        if view.step() == Some(1) && view.size() == buffer.numbers.len() {
            return Ok(buffer);
        }
        self.data_size(&view.shape)?;
        let numbers = view.places().map(|it| buffer.numbers[it as usize]).collect();
        Ok(BufferData { numbers, ..buffer })
    }

    pub fn require_numbers(&mut self, buffer: BufferData) -> Traced<BufferData> {
        match &buffer.meaning {
            Meaning::Numbers => Ok(buffer),
            Meaning::Texts(_, why) | Meaning::Fault(why) => {
                Err(Stop::Poison(self.poison(&**why, true)))
            }
        }
    }

    pub fn taken_from_settled(
        &mut self,
        view: &DataView,
        axis: usize,
        indices: &DataView,
    ) -> Traced<Option<Value>> {
        let is_mask = indices.kind == Kind::Bool;
        let axes = axis..axis + if is_mask { indices.shape.len() } else { 1 };
        let flat = DataView {
            shape: view.shape.get(axes.clone()).unwrap_or_default().to_vec(),
            strides: view.strides.get(axes.clone()).unwrap_or_default().to_vec(),
            offset: 0,
            ..*view
        };
        let given = self.in_order(indices).and_then(|it| self.require_numbers(it))?;
        if flat.shape.is_empty() || is_mask && flat.shape != indices.shape {
            return self.raise("IndexError", "the mask does not fit the array");
        }
        let (mut steps, size) = (Vec::new(), flat.size() as f64);
        if is_mask {
            steps.extend(
                flat.places().zip(&*given.numbers).filter(|it| *it.1 != 0.0).map(|it| it.0),
            );
        } else if indices.kind.is_real() && indices.size() > 0 {
            return self.raise("IndexError", "an index must be a whole number");
        } else if given.numbers.iter().all(|it| (-size..size).contains(it)) {
            steps.extend(
                given.numbers.iter().map(|it| it.rem_euclid(size) as i64 * flat.strides[0]),
            );
        } else {
            return self.raise("IndexError", "an index is out of range");
        }
        let part = |range: std::ops::Range<usize>, offset| {
            let (shape, strides) =
                (view.shape[range.clone()].to_vec(), view.strides[range].to_vec());
            DataView { shape, strides, offset, ..*view }
        };
        let (outer, inner) = (part(0..axis, view.offset), part(axes.end..view.shape.len(), 0));
        let middle = if is_mask { vec![steps.len()] } else { indices.shape.clone() };
        let shape = [&outer.shape[..], &middle, &inner.shape].concat();
        let (mut buffer, mut numbers) =
            (self.buffer_of(view)?, Vec::with_capacity(self.data_size(&shape)?));
        let inner: Vec<i64> = inner.places().collect();
        for start in outer.places().flat_map(|it| steps.iter().map(move |step| it + step)) {
            numbers.extend(inner.iter().map(|it| buffer.numbers[(start + it) as usize]));
        }
        buffer.numbers = numbers.into();
        buffer.sources.extend(given.sources);
        self.new_data(buffer, shape, view.kind).map(Some)
    }

    /// Traces the function once. It gives `None` if the result depends on anything else that is dynamic.
    fn formula(
        &mut self,
        samples: &[Value],
        function: OfElements<'_, 'a>,
    ) -> Traced<Option<(Formula, Kind)>> {
        // No handler may catch what a placeholder raises, since no lane would really go there.
        let (targets, before) =
            (std::mem::take(&mut self.control.targets), self.region.checks.len());
        let outcome = function(self, samples);
        self.control.targets = targets;
        let checks = self.region.checks.split_off(before);
        let result = outcome.and_then(|it| self.number(it))?;
        let check = |it: &crate::graph::Check| match self.graph[it.node].def {
            Def::Check(Op::Check, [wrong, _], site) => Some((wrong, site)),
            _ => None,
        };
        let checks: Vec<(Id, u32)> = checks.iter().filter_map(check).collect();
        let roots: Vec<Id> = checks.iter().map(|it| it.0).chain([result.id]).collect();
        let mut nodes: Vec<Id> = dependencies(&self.graph, &[], &roots).into_iter().collect();
        nodes.sort_unstable();
        let register = |id: Id| nodes.binary_search(&id).ok();
        let inputs: Vec<_> = samples.iter().map(|it| register(it.as_num()?.id)).collect();
        let (mut registers, mut instructions) = (vec![0.0; nodes.len()], Vec::new());
        for (to, &id) in nodes.iter().enumerate() {
            match (self.graph.specialise(id), self.graph[id].def) {
                (Some(known), _) => registers[to] = known,
                (_, Def::Apply(op, operands)) => {
                    instructions.push((to, op, operands.map(|it| register(it).unwrap_or(to))))
                }
                _ if inputs.contains(&Some(to)) => {}
                _ => return Ok(None),
            }
        }
        let checks = checks.iter().filter_map(|it| Some((register(it.0)?, it.1))).collect();
        let own = register(result.id).unwrap_or_default();
        Ok(Some((Formula { registers, inputs, instructions, result: own, checks }, result.kind)))
    }

    /// Gives `None` unless an operand is data, none is dynamic, and the result is to be data too.
    pub fn elementwise_on_data(
        &mut self,
        operands: &[Value],
        function: OfElements<'_, 'a>,
    ) -> Traced<Option<Value>> {
        let size = |it: &Value| Some(self.heap.view_of(it.as_data()?).size());
        if operands.iter().filter_map(size).all(|it| self.is_ordinary(it)) {
            return Ok(None);
        }
        let views = operands.iter().map(|&it| self.settled(it)).collect::<Traced<Vec<_>>>()?;
        let Some(views) = views.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut shape = vec![1; views.iter().map(|it| it.shape.len()).max().unwrap_or(0)];
        for own in &views {
            let axes = shape.iter_mut().rev().zip(own.shape.iter().rev());
            axes.filter(|it| *it.1 != 1).for_each(|(size, own)| *size = *own);
        }
        let (size, mut made) = (self.data_size(&shape)?, BufferData::default());
        let (mut samples, mut columns) = (Vec::new(), Vec::new());
        for (view, &operand) in views.iter().zip(operands) {
            let Some(spread) = view.broadcast(&shape) else {
                return self.raise(
                    "ValueError",
                    &format!("the shape {:?} does not fit {shape:?}", view.shape),
                );
            };
            let buffer = self.buffer_of(view).and_then(|it| self.require_numbers(it))?;
            made.sources.extend(&buffer.sources);
            let id = self.graph.add_phi(view.kind == Kind::Bool, view.kind.is_real());
            let sample = Value::Num(Num { id, kind: view.kind, origin: Origin::NumPy });
            samples.push(if let Value::Num(_) = operand { operand } else { sample });
            columns.push((spread, buffer.numbers));
        }
        let Some((mut formula, kind)) = self.formula(&samples, function)? else { return Ok(None) };
        self.spend(size / A_UNIT * formula.instructions.len() / 4)?;
        let (registers, mut numbers) = (&mut formula.registers, Vec::with_capacity(size));
        let inputs = columns.iter().zip(&formula.inputs);
        let mut inputs: Vec<_> =
            inputs.filter_map(|(it, to)| Some(((*to)?, it.0.places(), &it.1))).collect();
        for _ in 0..size {
            for (to, places, own) in &mut inputs {
                registers[*to] = own[places.next().unwrap_or_default() as usize];
            }
            for &(to, op, operands) in &formula.instructions {
                registers[to] = fold(op, operands.map(|it| registers[it]));
            }
            if let Some(&(_, site)) = formula.checks.iter().find(|it| registers[it.0] != 0.0) {
                let message = self.diagnostics.sites[site as usize].what.message.clone();
                self.diagnostics.called = None;
                return self.refuse(message);
            }
            numbers.push(registers[formula.result]);
        }
        made.numbers = numbers.into();
        made.sources.sort_unstable();
        made.sources.dedup();
        self.new_data(made, shape, kind).map(Some)
    }

    /// Copies data as this kind. It gives `None` if the copy is to be an ordinary array.
    pub fn cast_data(&mut self, value: Value, kind: Option<Kind>) -> Traced<Option<Value>> {
        let Some(view) = value.as_data().map(|it| self.heap.view_of(it)) else { return Ok(None) };
        match kind.filter(|&it| it != view.kind) {
            _ if view.start != ZERO || self.is_in_episode && view.size() <= MOST_COPIED => Ok(None),
            Some(Kind::Other) => Ok(None),
            Some(kind) => {
                self.elementwise_on_data(&[value], &mut |this, one| this.element(one[0], kind))
            }
            None => self
                .in_order(&view)
                .and_then(|it| self.new_data(it, view.shape, view.kind))
                .map(Some),
        }
    }

    /// A write replaces the whole buffer, which is sound only while the task is being set up.
    pub fn set_data_item(&mut self, data: Data, index: Value, value: Value) -> Traced {
        if self.is_in_episode {
            return self.refuse(CHANGED);
        }
        let (view, rest, _) = self.data_part(data, index)?;
        if let [mask] = rest[..] {
            let part = self.heap.data_view(view);
            return self.call_method(part, "_set_where", &[mask, value]);
        }
        let cast = self.elementwise(&[value], &mut |this, one| this.element(one[0], view.kind))?;
        let given = self.settled(cast)?.filter(|_| rest.is_empty() && view.start == ZERO);
        let Some(given) = given else { return self.refuse(CHANGED) };
        let Some(given) = given.broadcast(&view.shape) else {
            return self.raise("ValueError", "the shape of the values does not fit");
        };
        let mut buffer = self.buffer_of(&view).and_then(|it| self.require_numbers(it))?;
        let (new, _) = (self.buffer_of(&given)?, self.data_size(&[buffer.numbers.len()])?);
        let mut numbers = buffer.numbers.to_vec();
        for (to, from) in view.places().zip(given.places()) {
            numbers[to as usize] = new.numbers[from as usize];
        }
        buffer.numbers = numbers.into();
        buffer.sources.extend(new.sources);
        buffer.sources.sort_unstable();
        buffer.sources.dedup();
        let buffer = self.heap.buffer(buffer);
        self.store(view.contents, buffer);
        Ok(Value::None)
    }
}
