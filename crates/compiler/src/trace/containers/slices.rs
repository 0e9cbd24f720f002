//! Slices of tuples, lists and the axes of arrays.

use crate::graph::{Id, ZERO};
use crate::heap::{Sequence, Value};
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;

pub const SLICE_OUTSIDE: &str = "This slice reaches outside its array, which changes its length. \
                                        Keep its ends inside, with max(0, …) and min(len(…), …).";

impl Tracer<'_> {
    /// Gives the indices that a slice with known bounds takes from `count` items.
    pub fn slice_places(&mut self, bounds: Sequence, count: usize) -> Traced<Vec<usize>> {
        let (first, step, taken) = self.slice_range(bounds, count)?;
        Ok((0..taken as i64).map(|it| (first + it * step) as usize).collect())
    }

    /// Gives the first of those indices, the step between them, and how many they are.
    pub fn slice_range(&mut self, bounds: Sequence, count: usize) -> Traced<(i64, i64, usize)> {
        let [start, stop, step] = self.known_bounds(bounds)?;
        let (step, count) = (step.unwrap_or(1), count as i64);
        let (least, most) = if step > 0 { (0, count) } else { (-1, count - 1) };
        let clamped =
            |bound: i64| (if bound < 0 { bound + count } else { bound }).clamp(least, most);
        let (from, to) = if step > 0 { (least, most) } else { (most, least) };
        let (from, to) = (start.map_or(from, clamped), stop.map_or(to, clamped));
        if step == 0 {
            return self.raise("ValueError", "a slice's step cannot be zero");
        }
        let span = ((to - from) * step.signum()).max(0).unsigned_abs();
        Ok((from, step, span.div_ceil(step.unsigned_abs()) as usize))
    }

    fn known_bounds(&mut self, bounds: Sequence) -> Traced<[Option<i64>; 3]> {
        let mut known = [None; 3];
        for (own, bound) in known.iter_mut().zip(self.heap.items(bounds).to_vec()) {
            let value =
                (bound != Value::None).then(|| self.known_integer(bound, "A slice's length"));
            *own = value.transpose()?;
        }
        Ok(known)
    }

    /// The start and the length of a slice such as `t - 5 : t`, and whether it reaches outside.
    pub fn moving_slice(&mut self, bounds: Sequence, count: usize) -> Option<(Id, usize, Id)> {
        let &[Value::Num(start), Value::Num(stop), Value::None] = self.heap.items(bounds) else {
            return None;
        };
        let [(from, low), (to, high)] = [start.id, stop.id].map(|id| self.graph.offset_of(id));
        if from != to || from == ZERO || !(0.0..=count as f64).contains(&(high - low)) {
            return None;
        }
        let count = self.graph.constant(count as f64);
        let before = self.graph.binary(Op::Less, start.id, ZERO);
        let beyond = self.graph.binary(Op::Less, count, stop.id);
        Some((start.id, (high - low) as usize, self.graph.or(before, beyond)))
    }

    pub fn slice_of(&mut self, sequence: Sequence, bounds: Sequence) -> Traced<Sequence> {
        let (data, items) = (self.heap[sequence], self.heap.items(sequence).to_vec());
        self.spend(items.len())?;
        let moving = self.moving_slice(bounds, items.len()).filter(|_| data.length.is_none());
        if moving.is_none() && self.has_dynamic_bounds(bounds) {
            return self.slice_of_any_length(sequence, bounds);
        }
        let Some(length) = data.length else {
            let taken = match moving {
                Some((start, count, is_outside)) => {
                    self.add_check(is_outside, None, SLICE_OUTSIDE);
                    (0..count).map(|own| self.pick(start, &items[own..])).collect::<Traced<_>>()?
                }
                None => self
                    .slice_places(bounds, items.len())?
                    .into_iter()
                    .map(|place| items[place])
                    .collect(),
            };
            return Ok(self.heap.fixed_sequence(taken));
        };
        let [start, stop, step] = self.known_bounds(bounds)?;
        let (start, dropped) = (start.unwrap_or(0), stop.map_or(0, i64::saturating_neg));
        if step.is_some() || stop.is_some_and(|stop| stop >= 0) {
            let found = self.for_each_length(Value::Tuple(sequence), &mut |this| {
                let items = this.items(Value::Tuple(sequence))?;
                let fixed = this.heap.fixed_sequence(items);
                this.slice_of(fixed, bounds).map(Value::Tuple)
            })?;
            return self.sequence_of(found);
        }
        let last = start.unsigned_abs().min(u32::MAX.into()) as usize;
        let mut length =
            self.graph.with_const(if start < 0 { Op::Min } else { Op::Sub }, length, last as f64);
        length = self.graph.with_const(Op::Sub, length, dropped as f64);
        length = self.graph.binary(Op::Max, length, ZERO);
        let first = if start < 0 {
            items.len().saturating_sub(last)
        } else if data.is_truncated {
            0
        } else {
            last
        };
        let kept =
            items.get(first..items.len().saturating_sub(dropped as usize)).unwrap_or_default();
        let is_truncated = data.is_truncated && (start >= 0 || last > items.len());
        Ok(self.heap.sequence(kept.to_vec(), Some(length), is_truncated))
    }

    /// Whether the slice has a dynamic end and no step.
    pub fn has_dynamic_bounds(&self, bounds: Sequence) -> bool {
        let is_open =
            |it: &Value| matches!(it, Value::Num(num) if self.graph[num.id].known.is_none());
        matches!(self.heap.items(bounds), [ends @ .., Value::None] if ends.iter().any(is_open))
    }

    fn slice_of_any_length(&mut self, sequence: Sequence, bounds: Sequence) -> Traced<Sequence> {
        let (length, items) = (self.checked_length(sequence)?, self.heap.items(sequence).to_vec());
        let mut ends = [ZERO, length];
        for (end, bound) in ends.iter_mut().zip(self.heap.items(bounds).to_vec()) {
            *end = if bound == Value::None { *end } else { self.integer(bound)? };
        }
        let count =
            self.graph.widest(ends[0], ends[1]).map_or(items.len(), |it| it.min(items.len()));
        let [from, to] = ends.map(|end| self.graph.clamped_index(end, length));
        let graph = &mut self.graph;
        let (taken, unused) = (graph.binary(Op::Sub, to, from), graph.binary(Op::Sub, to, length));
        let taken = graph.binary(Op::Max, taken, ZERO);
        let fits = graph.with_const(Op::LessEqual, taken, count as f64);
        let is_longer = graph.not(fits);
        self.add_check(is_longer, Some(taken), SLICE_OUTSIDE);
        let item = |own| {
            let place = self.graph.with_const(Op::Add, unused, own as f64);
            let place = self.graph.binary(Op::Max, place, ZERO);
            self.pick(place, &items[..=own])
        };
        let kept = (items.len() - count..items.len()).map(item).collect::<Traced<_>>()?;
        Ok(self.heap.sequence(kept, Some(taken), false))
    }
}
