//! One step of the search: a position's children, less those that provably gain nothing.

use super::batch::{self, Batch};
use super::bound;
use super::cascade::{self, Queue, Standing};
use super::grid::{Grid, LANES};
use super::kernel::Kernel;
use crate::Stats;
use crate::search::memory::{Full, Lease};
use std::cell::Cell;

/// Positions go to the cascade with at most this many moves left,
const CASCADE_MOVES: u64 = 7;
/// if they have more cells than this: smaller ones recur too often to do without the table.
const CASCADE_CELLS: usize = 32;
/// A search of fewer nodes would leave its batches half empty.
const CASCADE_AFTER: u64 = 300;

/// A position whose moves are still to be played.
pub struct Node {
    pub grid: Grid,
    /// The moves that led here.
    pub used: u64,
    /// Whether the bound left the columns and the rows open, when the target was `target`.
    open: [bool; 2],
    target: u8,
    /// The last move, along the columns, left the same tiles in the same order as its opposite.
    mirrors_sibling: bool,
}

impl Node {
    pub fn root(grid: Grid) -> Self {
        Self { grid, used: 0, open: [true; 2], target: 0, mirrors_sibling: false }
    }
}

/// Room for positions of one size.
#[derive(Default)]
struct Buffers {
    side: usize,
    grids: Vec<Grid>,
    queues: Vec<Queue>,
}

thread_local! {
    /// A short search would spend a third of its time allocating. Only small buffers are kept.
    static RETIRED: Cell<Buffers> = Cell::default();
}

/// One thread's buffers and counts.
pub struct Expander {
    kernel: &'static dyn Kernel,
    depth: u64,
    turned: Grid,
    child: Grid,
    buffers: Buffers,
    lease: Lease,
    pub standing: Standing,
    /// Other threads search the same board, so the search is long whatever this one has counted.
    pub shares_search: bool,
    /// The moves in which a [`Node`] of this thread last raised the best tile.
    pub best_after: u64,
}

impl Expander {
    pub fn new(
        kernel: &'static dyn Kernel,
        side: usize,
        depth: u64,
        standing: Standing,
        lease: Lease,
    ) -> Self {
        let buffers = Some(RETIRED.take()).filter(|buffers| buffers.side == side);
        let mut buffers = buffers.unwrap_or(Buffers { side, ..Buffers::default() });
        let [turned, child] =
            [(); 2].map(|()| buffers.grids.pop().unwrap_or_else(|| Grid::with_room(side)));
        Self {
            kernel,
            depth,
            turned,
            child,
            buffers,
            lease,
            standing,
            shares_search: false,
            best_after: 0,
        }
    }

    /// Searches on from a node: in the cascade if it is near enough the leaves, else by
    /// [`expand`](Self::expand).
    #[inline]
    pub fn search(
        &mut self,
        node: Node,
        children: &mut Vec<Node>,
        admit: impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Full>,
    ) -> Result<(), Full> {
        let left = self.depth - node.used;
        // Only the root may have gaps in its columns.
        let suits = node.used > 0
            && left <= CASCADE_MOVES
            && (self.shares_search || self.standing.stats.nodes >= CASCADE_AFTER)
            && node.grid.height * node.grid.width > CASCADE_CELLS;
        if !(suits && self.has_queues(left as usize)) {
            return self.expand(node, children, admit);
        }
        let queues = &mut self.buffers.queues[..left as usize];
        cascade::push(
            self.kernel,
            queues,
            &node.grid,
            node.open,
            node.mirrors_sibling,
            &mut self.standing,
        );
        self.recycle(node);
        Ok(())
    }

    fn has_queues(&mut self, count: usize) -> bool {
        let Buffers { side, queues, .. } = &mut self.buffers;
        while queues.len() < count
            && *side <= batch::MAX_SIDE
            && self.lease.grow_sparingly(2 * Batch::bytes(*side)).is_ok()
        {
            queues.push(Queue::with_room(*side));
        }
        queues.len() >= count
    }

    pub fn drain(&mut self) {
        cascade::drain(self.kernel, &mut self.buffers.queues, &mut self.standing);
    }

    /// Plays the moves of a node. Of the children that may beat the best tile, it pushes those
    /// that `admit` accepts, given their moves left.
    #[inline]
    pub fn expand(
        &mut self,
        node: Node,
        children: &mut Vec<Node>,
        mut admit: impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Full>,
    ) -> Result<(), Full> {
        let stale = node.used > 0 && node.target <= self.standing.best;
        let open =
            if stale { self.open_axes(&node.grid, self.depth - node.used) } else { node.open };
        for (open, sideways) in open.into_iter().zip([false, true]) {
            if open {
                self.play_axis(&node, sideways, children, &mut admit)?;
            } else {
                self.standing.stats.cuts += 2;
            }
        }
        self.recycle(node);
        Ok(())
    }

    #[inline]
    fn play_axis(
        &mut self,
        node: &Node,
        sideways: bool,
        children: &mut Vec<Node>,
        admit: &mut impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Full>,
    ) -> Result<(), Full> {
        let used = node.used + 1;
        let left = self.depth - node.used - 1;
        self.standing.stats.nodes += 2;
        if sideways {
            self.kernel.transpose(&node.grid, &mut self.turned);
        }
        // Both directions make the same tiles, so the scan alone tells the largest.
        let scan = self.kernel.scan(if sideways { &self.turned } else { &node.grid });
        if scan.merged > self.standing.best {
            self.standing.best = scan.merged;
            self.best_after = used;
        }
        if left == 0 {
            return Ok(());
        }
        let merges = scan.merged != 0;
        // Undoing the last move without a merge only pushes its tiles to the far edge. If it
        // mirrors its sibling, that is where the sibling has them, a move sooner.
        let echoes = self.standing.prune && !sideways && !merges && node.mirrors_sibling;
        for (useful, reversed) in [(merges || scan.gaps, false), (!echoes, true)] {
            let mut open = [false; 2];
            if useful {
                self.kernel.slide(
                    if sideways { &self.turned } else { &node.grid },
                    reversed,
                    &mut self.child,
                );
                open = self.open_axes(&self.child, left);
            }
            if open == [false; 2] {
                self.standing.stats.cuts += 1;
            } else if admit(&self.child, left, &mut self.standing.stats)? {
                let blank = self.blank()?;
                let grid = std::mem::replace(&mut self.child, blank);
                children.push(Node {
                    grid,
                    used,
                    open,
                    target: self.standing.best + 1,
                    mirrors_sibling: !scan.triples,
                });
            }
        }
        Ok(())
    }

    #[inline]
    pub fn recycle(&mut self, node: Node) {
        self.buffers.grids.push(node.grid);
    }

    #[inline]
    fn open_axes(&self, grid: &Grid, left: u64) -> [bool; 2] {
        if self.standing.prune {
            bound::open_axes(self.kernel, grid, self.standing.best + 1, left)
        } else {
            [true; 2]
        }
    }

    #[inline]
    fn blank(&mut self) -> Result<Grid, Full> {
        let side = self.buffers.side;
        match self.buffers.grids.pop() {
            Some(grid) => Ok(grid),
            None => self.lease.grow(Grid::bytes(side)).map(|()| Grid::with_room(side)),
        }
    }
}

impl Drop for Expander {
    fn drop(&mut self) {
        let mut buffers = std::mem::take(&mut self.buffers);
        if buffers.side <= LANES {
            buffers.grids.truncate(32);
            buffers.grids.shrink_to(64);
            buffers
                .grids
                .extend([std::mem::take(&mut self.turned), std::mem::take(&mut self.child)]);
            buffers.queues.iter_mut().filter(|queue| !queue.is_empty()).for_each(Queue::clear);
            RETIRED.set(buffers);
        }
    }
}
