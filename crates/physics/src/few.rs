//! A list with its room made beforehand. A `Vec` may call the allocator, and the mere chance of a
//! call makes wasm engines save every register in the loop round it.

use std::ops::{Deref, DerefMut};

pub(super) struct Few<T> {
    room: Box<[T]>,
    count: usize,
}

impl<T: Clone> Few<T> {
    pub(super) fn at_most(most: usize, blank: T) -> Self {
        Self { room: vec![blank; most].into(), count: 0 }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds an item, which the caller must fill in whole.
    #[inline(always)]
    pub(super) fn next(&mut self) -> &mut T {
        self.count += 1;
        &mut self.room[self.count - 1]
    }
}

impl<T> Deref for Few<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.room[..self.count]
    }
}

impl<T> DerefMut for Few<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.count]
    }
}
