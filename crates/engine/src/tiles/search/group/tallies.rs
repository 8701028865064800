//! What the search has found and done for each board of a group.

use super::ways::Way;
use crate::Stats;
use crate::tiles::Board;
use crate::tiles::search::batch::{Batch, LaneBytes};
use crate::tiles::search::slab::Lanes;

/// As many as a lane's byte can name.
pub const MAX_BOARDS: usize = 1 << u8::BITS;

/// A value for each board.
pub type PerBoard<T> = [T; MAX_BOARDS];

pub struct Tallies {
    /// The code of the largest tile known to be reachable.
    pub best: PerBoard<u8>,
    /// The code at which a board's search ends. It is 0 once the board is given up.
    pub ceiling: PerBoard<u8>,
    /// The first way to the best tile so far. Empty unless the moves are wanted.
    pub ways: Vec<Way>,
    pub work: Vec<Work>,
}

/// The counts of one board, packed so that a position adds to all of them at once. From the lowest
/// bits up, they are the axes played, the positions searched, and the moves cut.
#[derive(Clone, Copy, Default)]
pub struct Work(u64);

impl Work {
    const AXIS: u64 = 1;
    const POSITION: u64 = 1 << 21;
    /// The positions count up to this bit.
    const TOO_MANY: u64 = 1 << 41;
    const CUT: u64 = 1 << 42;

    /// Starts a pass of at most so many positions. No move led to its first.
    #[inline]
    pub fn start(&mut self, positions: u64) {
        let kept = self.0 & !(Self::CUT - Self::POSITION);
        self.0 = kept + (Self::TOO_MANY - positions * Self::POSITION) + Self::CUT;
    }

    /// A move that was not cut, and after which nothing was left to search.
    #[inline]
    pub fn end(&mut self) {
        self.0 -= Self::CUT;
    }

    #[inline]
    pub fn stats(self) -> Stats {
        let nodes = 2 * (self.0 % Self::POSITION);
        Stats { nodes, cuts: self.0 / Self::CUT, ..Stats::default() }
    }
}

impl Tallies {
    #[inline]
    pub fn new(boards: &[&Board], with_ways: bool) -> Self {
        let mut best = [0; _];
        best.iter_mut().zip(boards).for_each(|(best, board)| *best = board.top_code());
        let ways = if with_ways { vec![Way::default(); boards.len()] } else { Vec::new() };
        Self { best, ceiling: [u8::MAX; _], ways, work: vec![Work::default(); boards.len()] }
    }

    #[inline]
    pub fn is_given_up(&self, owner: usize) -> bool {
        self.ceiling[owner] == 0
    }

    /// Records that a board can make a tile.
    #[inline]
    pub fn record(&mut self, owner: u8, code: u8, way: impl FnOnce() -> Way) {
        let best = &mut self.best[usize::from(owner)];
        if let Some(first) = self.ways.get_mut(usize::from(owner)).filter(|_| code >= *best) {
            *first = if code > *best { way() } else { way().min(*first) };
        }
        *best = code.max(*best);
    }

    /// Counts the positions of a batch, and gives up each board that has too many.
    #[inline]
    pub fn count(&mut self, batch: &Batch, are_last: bool) {
        // A position's four moves count as cut until they lead somewhere, as its parent's move has.
        let position = Work::POSITION + 3 * Work::CUT;
        let axis = Work::AXIS.wrapping_sub(if are_last { 2 * Work::CUT } else { 0 });
        let [mut columns, mut rows] = batch.open();
        for &owner in &batch.owners()[..batch.len()] {
            let Work(work) = &mut self.work[usize::from(owner)];
            *work = work
                .wrapping_add(position.wrapping_add(axis.wrapping_mul((columns & 1) + (rows & 1))));
            (columns, rows) = (columns >> 1, rows >> 1);
            if *work & Work::TOO_MANY != 0 {
                self.ceiling[usize::from(owner)] = 0;
            }
        }
    }
}

/// The value of each lane's board.
#[inline]
pub fn by_lane(values: &PerBoard<u8>, batch: &Batch) -> LaneBytes {
    let mut bytes = [0; _];
    let eights = bytes.as_chunks_mut::<8>().0.iter_mut().zip(batch.owners().as_chunks::<8>().0);
    for (bytes, owners) in eights.take(batch.len().div_ceil(8)) {
        *bytes = owners.map(|owner| values[usize::from(owner)]);
    }
    bytes
}

/// The lanes in which one code is at least another. Codes are below 128, so eight are compared in
/// one subtraction, which leaves each result in the top bit of its byte.
#[inline]
pub fn at_least(codes: &LaneBytes, others: &LaneBytes) -> Lanes {
    const TOPS: u64 = 0x8080_8080_8080_8080;
    let word = |bytes: &LaneBytes, at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
    Lanes::from_le_bytes(std::array::from_fn(|at| {
        let tops = ((word(codes, at) | TOPS) - word(others, at)) & TOPS;
        (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    }))
}
