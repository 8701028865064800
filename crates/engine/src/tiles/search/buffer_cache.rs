//! Buffers that a thread keeps from one search to the next, since a short search would spend a
//! third of its time allocating.
//!
//! A search pays for every buffer that it takes, new or not. So what it can afford does not depend
//! on the searches before it.

use super::batch::{Batch, BatchShape};
use super::grid::{Grid, LANES};
use crate::search::{Budget, Lease};
use std::cell::Cell;
use std::thread::LocalKey;

/// Small buffers are paid for this many bytes at a time, because all threads share the budget.
const INSTALMENT: usize = 1 << 13;

pub trait Buffer: Sized + 'static {
    type Shape: Copy + PartialEq;
    /// The most bytes that a thread keeps between searches.
    const KEPT_BYTES: usize;

    fn make(shape: Self::Shape) -> Self;
    fn shape(&self) -> Self::Shape;
    fn cost(shape: Self::Shape) -> usize;
    fn pay(lease: &mut Lease, bytes: usize) -> Result<(), Budget>;
    fn kept(shape: Self::Shape) -> &'static LocalKey<Cell<Vec<Self>>>;
}

pub struct BufferCache<T: Buffer> {
    shape: T::Shape,
    buffers: Vec<T>,
    /// How many more may be taken without paying.
    credit: usize,
}

impl<T: Buffer> BufferCache<T> {
    #[inline]
    pub fn new(shape: T::Shape) -> Self {
        let mut buffers = T::kept(shape).take();
        if buffers.first().is_some_and(|buffer| buffer.shape() != shape) {
            buffers.clear();
        }
        Self { shape, buffers, credit: 0 }
    }

    #[inline]
    pub fn take(&mut self, lease: &mut Lease) -> Result<T, Budget> {
        if self.credit == 0 {
            let cost = T::cost(self.shape);
            let count = INSTALMENT.div_ceil(cost);
            let paid = T::pay(lease, count * cost).map(|()| count);
            self.credit = paid.or_else(|_| T::pay(lease, cost).map(|()| 1))?;
        }
        self.credit -= 1;
        Ok(self.take_unpaid())
    }

    /// For the few buffers that every search has, however long.
    #[inline]
    pub fn take_unpaid(&mut self) -> T {
        self.buffers.pop().unwrap_or_else(|| T::make(self.shape))
    }

    #[inline]
    pub fn put_back(&mut self, buffer: T) {
        self.buffers.push(buffer);
        self.credit += 1;
    }
}

impl<T: Buffer> Drop for BufferCache<T> {
    fn drop(&mut self) {
        let most = T::KEPT_BYTES / T::cost(self.shape);
        self.buffers.truncate(most);
        self.buffers.shrink_to(2 * most);
        T::kept(self.shape).set(std::mem::take(&mut self.buffers));
    }
}

impl BufferCache<Grid> {
    #[inline]
    pub fn for_grids(side: usize) -> Self {
        Self::new(side.next_multiple_of(LANES))
    }
}

impl Buffer for Grid {
    /// The stride.
    type Shape = usize;
    const KEPT_BYTES: usize = 1 << 16;

    fn make(stride: usize) -> Self {
        Self::with_room(stride)
    }

    fn shape(&self) -> usize {
        self.stride
    }

    fn cost(stride: usize) -> usize {
        Self::bytes(stride)
    }

    fn pay(lease: &mut Lease, bytes: usize) -> Result<(), Budget> {
        lease.grow(bytes)
    }

    fn kept(_: usize) -> &'static LocalKey<Cell<Vec<Self>>> {
        thread_local!(static KEPT: Cell<Vec<Grid>> = const { Cell::new(Vec::new()) });
        &KEPT
    }
}

impl BufferCache<Batch> {
    #[inline]
    pub fn clear_and_put_back(&mut self, mut batch: Batch) {
        batch.clear();
        self.put_back(batch);
    }
}

impl Buffer for Batch {
    type Shape = BatchShape;
    const KEPT_BYTES: usize = 1 << 21;

    fn make(shape: BatchShape) -> Self {
        Self::new(shape)
    }

    fn shape(&self) -> BatchShape {
        self.shape()
    }

    fn cost(shape: BatchShape) -> usize {
        shape.bytes()
    }

    /// Batches only save time: a search can do without.
    fn pay(lease: &mut Lease, bytes: usize) -> Result<(), Budget> {
        lease.grow_sparingly(bytes)
    }

    /// A stream needs both kinds in turn: slabs for its full groups, and grids for the remainders.
    fn kept(shape: BatchShape) -> &'static LocalKey<Cell<Vec<Self>>> {
        thread_local!(static OF_SLABS: Cell<Vec<Batch>> = const { Cell::new(Vec::new()) });
        thread_local!(static OF_GRIDS: Cell<Vec<Batch>> = const { Cell::new(Vec::new()) });
        if shape.in_grids { &OF_GRIDS } else { &OF_SLABS }
    }
}
