//! One step of the search: a position's children, less those that provably gain nothing.

use super::bound::{self, Axes};
use super::grid::Grid;
use super::kernel::Kernel;
use crate::Stats;
use crate::search::memory::{Full, Lease};

/// A position whose moves are still to be played.
pub struct Node {
    pub grid: Grid,
    /// The moves that led here.
    pub used: u64,
    /// The axes that the bound left open when the target was `target`.
    axes: Axes,
    target: u8,
    /// The last move, along the columns, left the same tiles in the same order as its opposite.
    mirrors_sibling: bool,
}

impl Node {
    pub fn root(grid: Grid) -> Self {
        Self { grid, used: 0, axes: Axes::BOTH, target: 0, mirrors_sibling: false }
    }
}

/// One thread's buffers and counts.
pub struct Expander {
    kernel: &'static dyn Kernel,
    depth: u64,
    prune: bool,
    side: usize,
    turned: Grid,
    child: Grid,
    spare: Vec<Grid>,
    lease: Lease,
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The moves in which this thread last raised it.
    pub best_after: u64,
    pub stats: Stats,
}

impl Expander {
    pub fn new(kernel: &'static dyn Kernel, side: usize, depth: u64, prune: bool, lease: Lease) -> Self {
        let (turned, child) = (Grid::with_room(side), Grid::with_room(side));
        let stats = Stats::default();
        Self { kernel, depth, prune, side, turned, child, spare: Vec::new(), lease, best: 0, best_after: 0, stats }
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
        let left = self.depth - node.used;
        let stale = node.used > 0 && node.target <= self.best;
        let axes = if stale { self.open_axes(&node.grid, left) } else { node.axes };
        for (open, sideways) in [(axes.columns, false), (axes.rows, true)] {
            if !open {
                self.stats.cuts += 2;
                continue;
            }
            if sideways {
                self.kernel.transpose(&node.grid, &mut self.turned);
            }
            // Both directions make the same tiles, so the scan alone tells the largest.
            let scan = self.kernel.scan(if sideways { &self.turned } else { &node.grid });
            if scan.merged > self.best {
                (self.best, self.best_after) = (scan.merged, node.used + 1);
            }
            if left == 1 {
                self.stats.nodes += 1;
                continue;
            }
            let merges = scan.merged != 0;
            // Undoing the last move without a merge only pushes its tiles to the far edge. If it
            // mirrors its sibling, that is where the sibling has them, a move sooner.
            let echoes = self.prune && !sideways && !merges && node.mirrors_sibling;
            for (useful, reversed) in [(merges || scan.gaps, false), (!echoes, true)] {
                if !useful {
                    self.stats.cuts += 1;
                    continue;
                }
                let source = if sideways { &self.turned } else { &node.grid };
                self.kernel.slide(source, reversed, &mut self.child);
                self.stats.nodes += 1;
                let axes = self.open_axes(&self.child, left - 1);
                if !axes.columns && !axes.rows {
                    self.stats.cuts += 4;
                } else if admit(&self.child, left - 1, &mut self.stats)? {
                    let blank = self.blank()?;
                    let grid = std::mem::replace(&mut self.child, blank);
                    let (used, target) = (node.used + 1, self.best + 1);
                    children.push(Node { grid, used, axes, target, mirrors_sibling: !scan.triples });
                }
            }
        }
        self.recycle(node);
        Ok(())
    }

    #[inline]
    pub fn recycle(&mut self, node: Node) {
        self.spare.push(node.grid);
    }

    #[inline]
    fn open_axes(&self, grid: &Grid, left: u64) -> Axes {
        if self.prune { bound::open_axes(self.kernel, grid, self.best + 1, left) } else { Axes::BOTH }
    }

    #[inline]
    fn blank(&mut self) -> Result<Grid, Full> {
        match self.spare.pop() {
            Some(grid) => Ok(grid),
            None => self.lease.grow(Grid::bytes(self.side)).map(|()| Grid::with_room(self.side)),
        }
    }
}
