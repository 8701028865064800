//! Up to 64 positions that are played together, a lane each.
//!
//! A batch has the same lanes on every kernel, and so a search has the same nodes. It keeps them in
//! [slabs](super::slab) as wide as the kernel's vectors, each whole in memory, so that a narrower
//! kernel has as much less in its cache at a time, and skips the slabs with nothing to do.

use super::grid::{Grid, ROW_GROUP};
use super::kernel::{Demand, LaneScan, Picks, SlideKernel};
use super::slab::{Lanes, Slab};

pub const BATCH_LANES: usize = Lanes::BITS as usize;

/// What a batch has room for.
#[derive(Clone, Copy)]
pub struct BatchShape {
    side: usize,
    kernel: &'static dyn SlideKernel,
}

impl BatchShape {
    pub fn new(side: usize, kernel: &'static dyn SlideKernel) -> Self {
        Self { side: side.next_multiple_of(ROW_GROUP), kernel }
    }

    pub fn bytes(self) -> usize {
        Slab::bytes(self.side, BATCH_LANES)
    }
}

impl PartialEq for BatchShape {
    fn eq(&self, other: &Self) -> bool {
        self.side == other.side && self.kernel.name() == other.kernel.name()
    }
}

pub struct Batch {
    shape: BatchShape,
    slabs: Box<[Slab]>,
    /// A slab has two to this power of lanes.
    slab_shift: u32,
    filled: usize,
    /// The board that each lane's position came from, where several are searched at once.
    owners: [u8; BATCH_LANES],
    /// The lanes whose last move, along the columns, left the same tiles in the same order as its
    /// opposite.
    mirrors_sibling: Lanes,
    /// The lanes to play along the columns, and along the rows.
    open: [Lanes; 2],
    /// The positions lie transposed, so that their rows slide.
    sideways: bool,
    /// What the latest [`scan`](Self::scan) found.
    found: LaneScan,
}

impl Batch {
    pub fn new(shape: BatchShape) -> Self {
        let lanes = shape.kernel.slab_lanes();
        Self {
            shape,
            slabs: (0..BATCH_LANES / lanes).map(|_| Slab::with_room(shape.side, lanes)).collect(),
            slab_shift: lanes.ilog2(),
            filled: 0,
            owners: [0; BATCH_LANES],
            mirrors_sibling: 0,
            open: [0; 2],
            sideways: false,
            found: LaneScan::default(),
        }
    }

    pub fn shape(&self) -> BatchShape {
        self.shape
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.filled
    }

    /// The lanes that are open along the axis of the latest [`scan`](Self::scan).
    #[inline]
    pub fn in_play(&self) -> Lanes {
        self.open[usize::from(self.sideways)]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.filled == BATCH_LANES
    }

    /// The owner of each lane in use.
    #[inline]
    pub fn owners(&self) -> &[u8] {
        &self.owners[..self.filled]
    }

    /// A slab is wiped only when it gets its first position, which brings it into the cache anyway.
    #[inline]
    pub fn clear(&mut self) {
        self.filled = 0;
        self.open = [0; 2];
        self.mirrors_sibling = 0;
        self.sideways = false;
    }

    /// Adds a grid with no gaps in its columns.
    pub fn push_grid(&mut self, grid: &Grid, open: [bool; 2], mirrors_sibling: bool) {
        self.mirrors_sibling |= Lanes::from(mirrors_sibling) << self.filled;
        let (slab, lane) = self.take_lane(open, 0);
        slab.insert_grid(grid, lane);
    }

    /// Adds the cells of a board, row by row. The batch may hold nothing but boards.
    #[inline]
    pub fn push_board(&mut self, size: usize, codes: &[u8], owner: u8) {
        self.sideways = true;
        let (slab, lane) = self.take_lane([true; 2], owner);
        slab.insert_transposed(size, codes, lane);
    }

    /// Turns to the rows or the columns, and scans them. Returns for each lane in play the code of
    /// the largest tile that a merge would make, or 0. Both directions make the same tiles.
    pub fn scan(&mut self, sideways: bool) -> [u8; BATCH_LANES] {
        let width = self.slab_lanes();
        let mut merged = [0; BATCH_LANES];
        let turns = self.sideways != sideways;
        self.sideways = sideways;
        self.found = LaneScan::default();
        // The last slab was filled last, and the first will slide first.
        for index in (0..self.slabs_for(self.filled)).rev() {
            let first = index * width;
            if turns {
                self.shape.kernel.transpose_slab(&mut self.slabs[index]);
            }
            if self.slab_has(index, self.in_play()) {
                let merged = &mut merged[first..][..width];
                let found = self.shape.kernel.scan_slab(&self.slabs[index], merged);
                self.found.merges |= found.merges << first;
                self.found.gaps |= found.gaps << first;
                self.found.triples |= found.triples << first;
            }
        }
        merged
    }

    /// Slides the lanes in play one way, and returns those whose child meets the demand. `prune`
    /// also drops the children that a sibling has too.
    pub fn slide(&self, reversed: bool, prune: bool, demand: Demand, children: &mut Self) -> Lanes {
        let mirrors_sibling = if prune && !self.sideways { self.mirrors_sibling } else { 0 };
        let useful = self.in_play() & self.found.worth_sliding(reversed, mirrors_sibling);
        children.owners = self.owners;
        children.mirrors_sibling = !self.found.triples;
        children.open = [0; 2];

        let width = self.slab_lanes();
        let count = self.slabs_for(self.filled);
        for step in 0..count {
            // The second slide starts with the slab that the first left in the cache.
            let index = if reversed { count - 1 - step } else { step };
            if self.slab_has(index, useful) {
                let first = index * width;
                let demand = Demand { codes: &demand.codes[first..][..width], ..demand };
                let to = &mut children.slabs[index];
                let open = self.shape.kernel.slide_slab(&self.slabs[index], reversed, to, demand);
                children.open[0] |= open[0] << first & useful;
                children.open[1] |= open[1] << first & useful;
            }
        }
        children.open[0] | children.open[1]
    }

    /// Copies in as many of the `waiting` lanes of `children` as fit, and returns the rest. There
    /// must be one, and room for one.
    pub fn gather(&mut self, children: &Self, mut waiting: Lanes) -> Lanes {
        let start = self.filled;
        let mut end = start;
        let mut sources = [u8::MAX; BATCH_LANES];
        let mut open = self.open;
        let mut mirrors_sibling = self.mirrors_sibling;
        while waiting != 0 && end < BATCH_LANES {
            let source = waiting.trailing_zeros() as usize;
            let moved = |lanes: Lanes| Lanes::from(lanes >> source & 1 != 0) << end;
            waiting &= waiting - 1;
            sources[end] = source as u8;
            self.owners[end] = children.owners[source];
            open[0] |= moved(children.open[0]);
            open[1] |= moved(children.open[1]);
            mirrors_sibling |= moved(children.mirrors_sibling);
            end += 1;
        }
        self.filled = end;
        self.open = open;
        self.mirrors_sibling = mirrors_sibling;
        self.copy_cells(children, &sources, start);
        waiting
    }

    /// Fills the lanes in use from `start` on, each from the lane of `children` that it names.
    fn copy_cells(&mut self, children: &Self, sources: &[u8; BATCH_LANES], start: usize) {
        let width = self.slab_lanes();
        for target in start >> self.slab_shift..self.slabs_for(self.filled) {
            let first = target * width;
            if first >= start {
                self.shape.kernel.clear_slab(&mut self.slabs[target]);
            }
            // The sources are in order, so a slab's first and last bound them all.
            let lowest = usize::from(sources[start.max(first)]) >> self.slab_shift;
            let highest =
                usize::from(sources[self.filled.min(first + width) - 1]) >> self.slab_shift;
            for source in lowest..highest + 1 {
                let picks =
                    Picks { sources: &sources[first..][..width], first: (source * width) as u8 };
                self.shape.kernel.gather(&children.slabs[source], picks, &mut self.slabs[target]);
            }
        }
    }

    /// The next free lane, as its slab and its number there.
    #[inline]
    fn take_lane(&mut self, open: [bool; 2], owner: u8) -> (&mut Slab, usize) {
        let lane = self.filled;
        self.filled += 1;
        self.owners[lane] = owner;
        self.open[0] |= Lanes::from(open[0]) << lane;
        self.open[1] |= Lanes::from(open[1]) << lane;
        let within = lane & (self.slab_lanes() - 1);
        let slab = &mut self.slabs[lane >> self.slab_shift];
        if within == 0 {
            self.shape.kernel.clear_slab(slab);
        }
        (slab, within)
    }

    #[inline]
    fn slab_lanes(&self) -> usize {
        1 << self.slab_shift
    }

    /// How many slabs hold the first so many lanes.
    #[inline]
    fn slabs_for(&self, lanes: usize) -> usize {
        (lanes + self.slab_lanes() - 1) >> self.slab_shift
    }

    /// Whether any of the lanes is in this slab.
    #[inline]
    fn slab_has(&self, index: usize, lanes: Lanes) -> bool {
        (lanes >> (index * self.slab_lanes())) << (BATCH_LANES - self.slab_lanes()) != 0
    }
}
