//! One step of the search: a position's children, less those that provably gain nothing.

use super::batch::Room;
use super::cascade::Cascade;
use super::grid::Grid;
use super::heading::Heading;
use super::kernel::Kernel;
use super::score::Score;
use super::spares::Spares;
use super::{bound, slab};
use crate::Stats;
use crate::search::memory::{Full, Lease};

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
    pub heading: Heading,
    /// Whether the bound left the columns and the rows open, when the target was `target`.
    open: [bool; 2],
    target: u8,
    /// The last move, along the columns, left the same tiles in the same order as its opposite.
    mirrors_sibling: bool,
}

impl Node {
    pub fn root(grid: Grid) -> Self {
        Self {
            grid,
            used: 0,
            heading: Heading::UPRIGHT,
            open: [true; 2],
            target: 0,
            mirrors_sibling: false,
        }
    }
}

/// One thread's buffers and counts.
pub struct Expander {
    kernel: &'static dyn Kernel,
    depth: u64,
    turned: Grid,
    child: Grid,
    side: usize,
    grids: Spares<Grid>,
    /// Made when the first position goes there.
    cascade: Option<Cascade>,
    lease: Lease,
    pub score: Score,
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
        score: Score,
        lease: Lease,
    ) -> Self {
        let mut grids = Spares::for_grids(side);
        Self {
            kernel,
            depth,
            turned: grids.take_unpaid(),
            child: grids.take_unpaid(),
            side,
            grids,
            cascade: None,
            lease,
            score,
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
            && (self.shares_search || self.score.stats.nodes >= CASCADE_AFTER)
            && node.grid.height * node.grid.width > CASCADE_CELLS
            && self.side <= slab::MAX_SIDE;
        if suits {
            let room = Room::new(self.side, self.kernel);
            let cascade = self.cascade.get_or_insert_with(|| Cascade::new(room));
            let left = left as usize;
            if cascade.reserve(left, &mut self.lease).is_ok() {
                cascade.push(&node.grid, left, node.open, node.mirrors_sibling, &mut self.score);
                self.grids.put_back(node.grid);
                return Ok(());
            }
        }
        self.expand(node, children, admit)
    }

    /// Plays whatever waits in the cascade.
    pub fn drain(&mut self) {
        if let Some(cascade) = &mut self.cascade {
            cascade.drain(&mut self.score);
        }
    }

    /// Plays the moves of a node. Of the children that may beat the best tile, it pushes those
    /// that `admit` accepts, given their moves left.
    #[inline]
    fn expand(
        &mut self,
        node: Node,
        children: &mut Vec<Node>,
        mut admit: impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Full>,
    ) -> Result<(), Full> {
        let stale = node.used > 0 && node.target <= self.score.best;
        let open =
            if stale { self.open_axes(&node.grid, self.depth - node.used) } else { node.open };
        for (open, sideways) in open.into_iter().zip([false, true]) {
            if open {
                self.play_axis(&node, sideways, children, &mut admit)?;
            } else {
                self.score.stats.cuts += 2;
            }
        }
        self.grids.put_back(node.grid);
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
        self.score.stats.nodes += 2;
        if sideways {
            self.kernel.transpose(&node.grid, &mut self.turned);
        }
        // Both directions make the same tiles, so the scan alone tells the largest.
        let scan = self.kernel.scan(if sideways { &self.turned } else { &node.grid });
        if scan.merged > self.score.best {
            self.score.best = scan.merged;
            self.best_after = used;
        }
        if left == 0 {
            return Ok(());
        }
        let mirrors_sibling = self.score.prune && !sideways && node.mirrors_sibling;
        for reversed in [false, true] {
            let mut open = [false; 2];
            if scan.is_worth_sliding(reversed, mirrors_sibling) {
                self.kernel.slide(
                    if sideways { &self.turned } else { &node.grid },
                    reversed,
                    &mut self.child,
                );
                open = self.open_axes(&self.child, left);
            }
            if open == [false; 2] {
                self.score.stats.cuts += 1;
            } else if admit(&self.child, left, &mut self.score.stats)? {
                let blank = self.grids.take(&mut self.lease)?;
                let grid = std::mem::replace(&mut self.child, blank);
                children.push(Node {
                    grid,
                    used,
                    heading: node.heading.after(sideways, reversed),
                    open,
                    target: self.score.best + 1,
                    mirrors_sibling: !scan.triples,
                });
            }
        }
        Ok(())
    }

    #[inline]
    fn open_axes(&self, grid: &Grid, left: u64) -> [bool; 2] {
        if self.score.prune {
            bound::open_axes(self.kernel, grid, self.score.best + 1, left)
        } else {
            [true; 2]
        }
    }
}

impl Drop for Expander {
    fn drop(&mut self) {
        self.grids.put_back(std::mem::take(&mut self.turned));
        self.grids.put_back(std::mem::take(&mut self.child));
    }
}
