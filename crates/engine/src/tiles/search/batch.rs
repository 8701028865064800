//! Up to 64 positions that are played together, a lane each.
//!
//! A batch has the same lanes on every kernel, and so a search has the same nodes. It keeps them in
//! [slabs](super::slab) as wide as the kernel's vectors, each whole in memory, so that a narrower
//! kernel has as much less in its cache at a time, and skips the slabs with nothing to do.
//! A batch of a few positions keeps them in grids instead: see `lane_grids`.

use super::grid::{Grid, LANES, ROW_GROUP};
use super::kernel::{Demand, LaneScan, Picks, SlideKernel};
use super::lane_grids::LaneGrids;
use super::slab::{Lanes, Slab, each_lane};

pub const BATCH_LANES: usize = Lanes::BITS as usize;

/// A byte for each lane.
pub type LaneBytes = [u8; BATCH_LANES];

/// A [`Demand`] on every lane of a batch.
pub struct Demands {
    pub codes: LaneBytes,
    pub left: LaneBytes,
}

/// What a batch has room for.
#[derive(Clone, Copy)]
pub struct BatchShape {
    side: usize,
    kernel: &'static dyn SlideKernel,
    pub in_grids: bool,
}

impl BatchShape {
    pub fn new(side: usize, kernel: &'static dyn SlideKernel) -> Self {
        Self { side: side.next_multiple_of(ROW_GROUP), kernel, in_grids: false }
    }

    pub fn of_grids(side: usize, kernel: &'static dyn SlideKernel) -> Self {
        Self { side: side.next_multiple_of(LANES), kernel, in_grids: true }
    }

    pub fn bytes(self) -> usize {
        if self.in_grids {
            LaneGrids::bytes(self.side)
        } else {
            Slab::bytes(self.side, BATCH_LANES)
        }
    }
}

impl PartialEq for BatchShape {
    fn eq(&self, other: &Self) -> bool {
        (self.side, self.in_grids) == (other.side, other.in_grids)
            && self.kernel.name() == other.kernel.name()
    }
}

pub struct Batch {
    shape: BatchShape,
    /// The positions lie in one of these two.
    slabs: Box<[Slab]>,
    grids: Option<Box<LaneGrids>>,
    /// A slab has two to this power of lanes.
    slab_shift: u32,
    filled: usize,
    /// The board that each lane's position came from, where several are searched at once.
    owners: LaneBytes,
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
        let slabs = if shape.in_grids { 0 } else { BATCH_LANES / lanes };
        Self {
            shape,
            slabs: (0..slabs).map(|_| Slab::with_room(shape.side, lanes)).collect(),
            grids: shape.in_grids.then(|| LaneGrids::with_room(shape.side).into()),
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
        self.filled == self.capacity()
    }

    #[inline]
    fn capacity(&self) -> usize {
        if self.shape.in_grids { LaneGrids::LANES } else { BATCH_LANES }
    }

    /// The owner of each lane. Those of the lanes not in use are stale.
    #[inline]
    pub fn owners(&self) -> &LaneBytes {
        &self.owners
    }

    /// The lanes to play along the columns, and along the rows.
    #[inline]
    pub fn open(&self) -> [Lanes; 2] {
        self.open
    }

    /// The lanes in which the latest [`scan`](Self::scan) found a merge.
    #[inline]
    pub fn merges(&self) -> Lanes {
        self.found.merges
    }

    /// The lanes whose sibling has the same children along the axis of the latest scan.
    #[inline]
    pub fn mirrors_sibling(&self) -> Lanes {
        if self.sideways { 0 } else { self.mirrors_sibling }
    }

    /// Leaves the columns of these lanes to their siblings, where those have the same children.
    #[inline]
    pub fn defer_to_siblings(&mut self, lanes: Lanes) {
        self.open[0] &= !(lanes & self.mirrors_sibling);
    }

    /// A slab is wiped only when it gets its first position, which brings it into the cache anyway.
    #[inline]
    pub fn clear(&mut self) {
        self.filled = 0;
        self.open = [0; 2];
        self.mirrors_sibling = 0;
        self.sideways = false;
    }

    /// Adds a grid with no gaps in its columns to a batch of slabs.
    pub fn push_grid(&mut self, grid: &Grid, open: [bool; 2], mirrors_sibling: bool) {
        self.mirrors_sibling |= Lanes::from(mirrors_sibling) << self.filled;
        let lane = self.take_lane(open, 0);
        let (slab, lane) = self.place_of(lane);
        slab.insert_grid(grid, lane);
    }

    /// Adds the cells of a board, turned so that a sideways move is Down and one along the columns
    /// is Left. The batch may hold nothing but boards.
    #[inline]
    pub fn push_board(&mut self, size: usize, codes: &[u8], owner: u8) {
        self.sideways = true;
        let lane = self.take_lane([true; 2], owner);
        if let Some(grids) = &mut self.grids {
            return grids.lanes[lane].load(size, codes.rchunks(size));
        }
        let (slab, lane) = self.place_of(lane);
        slab.insert_upside_down(size, codes, lane);
    }

    /// Turns to the rows or the columns, and scans them. Returns for each lane in play the code of
    /// the largest tile that a merge would make, or 0. Both directions make the same tiles.
    pub fn scan(&mut self, sideways: bool) -> LaneBytes {
        let width = self.slab_lanes();
        let mut merged = [0; BATCH_LANES];
        let turns = self.sideways != sideways;
        self.sideways = sideways;
        let in_play = self.in_play();
        if let Some(grids) = &mut self.grids {
            // A lane whose rows are closed never needs to turn.
            grids.transpose(self.shape.kernel, if turns { self.open[1] } else { 0 });
            self.found = grids.scan(self.shape.kernel, in_play, &mut merged);
            return merged;
        }
        self.found = LaneScan::default();
        // The last slab was filled last, and the first will slide first.
        for index in (0..self.slabs_for(self.filled)).rev() {
            let first = index * width;
            if turns {
                self.shape.kernel.transpose_slab(&mut self.slabs[index]);
            }
            if self.slab_has(index, in_play) {
                let merged = &mut merged[first..][..width];
                let found = self.shape.kernel.scan_slab(&self.slabs[index], merged);
                self.found.merges |= found.merges << first;
                self.found.gaps |= found.gaps << first;
                self.found.triples |= found.triples << first;
            }
        }
        merged
    }

    /// Slides those of the lanes that are in play, and returns the ones whose child meets its
    /// demand. Towards row 0, a slide must change something.
    pub fn slide(
        &self,
        lanes: Lanes,
        reversed: bool,
        demands: &Demands,
        children: &mut Self,
    ) -> Lanes {
        let changing = if reversed { Lanes::MAX } else { self.found.merges | self.found.gaps };
        let useful = lanes & self.in_play() & changing;
        children.owners = self.owners;
        children.mirrors_sibling = !self.found.triples;
        if let Some((grids, to)) = self.grids.as_ref().zip(children.grids.as_mut()) {
            children.open = grids.slide(self.shape.kernel, useful, reversed, to, demands);
            return children.open[0] | children.open[1];
        }
        children.open = [0; 2];
        let width = self.slab_lanes();
        let count = self.slabs_for(self.filled);
        for step in 0..count {
            // The second slide starts with the slab that the first left in the cache.
            let index = if reversed { count - 1 - step } else { step };
            if self.slab_has(index, useful) {
                let first = index * width;
                let demand = Demand {
                    codes: &demands.codes[first..][..width],
                    left: &demands.left[first..][..width],
                };
                let to = &mut children.slabs[index];
                let open = self.shape.kernel.slide_slab(&self.slabs[index], reversed, to, demand);
                children.open[0] |= open[0] << first & useful;
                children.open[1] |= open[1] << first & useful;
            }
        }
        children.open[0] | children.open[1]
    }

    /// Takes as many of the `waiting` lanes of `children` as fit, and returns the rest. There
    /// must be one, and room for one.
    pub fn gather(&mut self, children: &mut Self, lanes: Lanes) -> Lanes {
        let mut waiting = lanes;
        let start = self.filled;
        let mut end = start;
        let mut sources = [u8::MAX; BATCH_LANES];
        let mut open = self.open;
        let mut mirrors_sibling = self.mirrors_sibling;
        while waiting != 0 && end < self.capacity() {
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
        match self.grids.as_mut().zip(children.grids.as_mut()) {
            Some((grids, children)) => {
                for (grid, source) in grids.lanes[start..].iter_mut().zip(each_lane(lanes)) {
                    std::mem::swap(grid, &mut children.lanes[source]);
                }
            }
            None => self.copy_cells(children, &sources, start),
        }
        waiting
    }

    /// Fills the lanes in use from `start` on, each from the lane of `children` that it names.
    fn copy_cells(&mut self, children: &Self, sources: &LaneBytes, start: usize) {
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

    /// The next free lane.
    #[inline]
    fn take_lane(&mut self, open: [bool; 2], owner: u8) -> usize {
        let lane = self.filled;
        self.filled += 1;
        self.owners[lane] = owner;
        self.open[0] |= Lanes::from(open[0]) << lane;
        self.open[1] |= Lanes::from(open[1]) << lane;
        lane
    }

    /// The slab of a lane that was just taken, and its number there.
    #[inline]
    fn place_of(&mut self, lane: usize) -> (&mut Slab, usize) {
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
