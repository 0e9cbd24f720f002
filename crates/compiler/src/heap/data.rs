//! Data is an array whose numbers are settled before the episode, such as a column of a table.
//!
//! An ordinary array has a slot and a node for each element, which suits a few thousand of them.
//! Data has its numbers in one buffer, so it may have millions, and all lanes share one copy.

use super::value::{Buffer, Data, Kind, Slot, Value};
use super::{Heap, Point, push};
use crate::graph::{Id, ZERO};
use std::rc::Rc;

/// One array of data may have this many numbers.
pub const MOST_DATA: usize = 10_000_000;

/// A file's index in the project, and a column's in that file.
pub type Source = (usize, usize);

#[derive(Clone, Default)]
pub enum Meaning {
    #[default]
    Numbers,
    /// Each number is an index into these texts. The message says where they come from.
    Texts(Rc<[String]>, Rc<str>),
    /// Reading an element gives poison, with this cause.
    Fault(Rc<str>),
}

#[derive(Clone, Default)]
pub struct BufferData {
    pub numbers: Rc<[f64]>,
    pub meaning: Meaning,
    /// The columns that the numbers were worked out from, which a link must then hold.
    pub sources: Vec<Source>,
}

/// The first element is at `start + offset` in the buffer, and the strides lead to the others.
#[derive(Clone, PartialEq)]
pub struct DataView {
    /// The slot holds the buffer. A write replaces that, and so reaches every view of it.
    pub contents: Slot,
    /// This is zero, or else dynamic.
    pub start: Id,
    pub offset: i64,
    pub shape: Vec<usize>,
    pub strides: Vec<i64>,
    pub kind: Kind,
}

/// The strides of an array whose elements lie in order, `step` apart.
pub fn even_strides(shape: &[usize], step: i64) -> Vec<i64> {
    let stride = |axis: usize| step * shape[axis + 1..].iter().product::<usize>() as i64;
    (0..shape.len()).map(stride).collect()
}

impl DataView {
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// Gives each element's place in the buffer, without the dynamic part.
    pub fn places(&self) -> impl Iterator<Item = i64> {
        let (mut index, mut next) = (vec![0; self.shape.len()], self.offset);
        (0..self.size()).map(move |_| {
            let place = next;
            for axis in (0..index.len()).rev() {
                (index[axis], next) = (index[axis] + 1, next + self.strides[axis]);
                if index[axis] < self.shape[axis] {
                    break;
                }
                (index[axis], next) = (0, next - self.strides[axis] * self.shape[axis] as i64);
            }
            place
        })
    }

    /// The distance between elements that follow each other, if that is always the same.
    pub fn step(&self) -> Option<i64> {
        let long = || (0..self.shape.len()).filter(|&axis| self.shape[axis] > 1);
        let step = long().next_back().map_or(1, |axis| self.strides[axis]);
        let even = even_strides(&self.shape, step);
        long().all(|axis| even[axis] == self.strides[axis]).then_some(step)
    }

    /// Repeats the elements along new axes and those of size 1, if the shapes fit.
    pub fn broadcast(&self, shape: &[usize]) -> Option<Self> {
        let new = shape.len().checked_sub(self.shape.len())?;
        let stride = |(axis, &size): (usize, &usize)| match axis.checked_sub(new) {
            Some(own) if self.shape[own] == size => Some(self.strides[own]),
            Some(own) if self.shape[own] != 1 => None,
            _ => Some(0),
        };
        let strides = shape.iter().enumerate().map(stride).collect::<Option<_>>()?;
        Some(Self { shape: shape.to_vec(), strides, ..*self })
    }
}

impl Heap<'_> {
    pub fn buffer(&mut self, buffer: BufferData) -> Value {
        self.buffered += buffer.numbers.len();
        self.bytes += 100 + 16 * buffer.sources.len();
        Value::Buffer(Buffer(push(&mut self.buffers, buffer)))
    }

    pub fn data_view(&mut self, view: DataView) -> Value {
        self.bytes += 160;
        Value::Data(Data(push(&mut self.data, (view, self.now))))
    }

    pub fn view_of(&self, data: Data) -> DataView {
        self.data[data.0 as usize].0.clone()
    }

    pub fn data_created(&self, data: Data) -> Point {
        self.data[data.0 as usize].1
    }

    /// The buffer has the elements in order.
    pub fn whole_view(&mut self, buffer: BufferData, shape: Vec<usize>, kind: Kind) -> DataView {
        let (buffer, strides) = (self.buffer(buffer), even_strides(&shape, 1));
        DataView { contents: self.slot(buffer), start: ZERO, offset: 0, shape, strides, kind }
    }
}
