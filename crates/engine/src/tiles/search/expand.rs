//! One step of the search: a position's children, less those that provably gain nothing.

use super::batch::BatchShape;
use super::bound::Incumbent;
use super::buffer_cache::BufferCache;
use super::grid::Grid;
use super::kernel::SlideKernel;
use super::leaf_search::LeafSearch;
use super::{bound, slab};
use crate::search::{Budget, Lease};
use crate::{Direction, Stats};

/// Positions go to the leaf search with at most this many moves left,
const LEAF_SEARCH_MOVES: u64 = 7;
/// if they have more cells than this: smaller ones recur too often to do without the table.
const LEAF_SEARCH_CELLS: usize = 32;
/// A search of fewer nodes would leave its batches half empty.
const LEAF_SEARCH_AFTER: u64 = 300;

/// A position whose moves are still to be played.
pub struct Node {
    pub grid: Grid,
    /// The moves that led here.
    pub used: u64,
    pub orientation: Orientation,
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
            orientation: Orientation::UPRIGHT,
            open: [true; 2],
            target: 0,
            mirrors_sibling: false,
        }
    }
}

/// One thread's buffers and counts.
pub struct NodeExpander {
    kernel: &'static dyn SlideKernel,
    depth: u64,
    turned: Grid,
    child: Grid,
    side: usize,
    grids: BufferCache<Grid>,
    /// Made when the first position goes there.
    leaves: Option<LeafSearch>,
    lease: Lease,
    pub incumbent: Incumbent,
    /// Other threads search the same board. So if the search is deep it is long, whatever this one has
    /// counted.
    pub shares_search: bool,
    /// The moves in which a [`Node`] of this thread last raised the best tile.
    pub best_after: u64,
}

impl NodeExpander {
    pub fn new(
        kernel: &'static dyn SlideKernel,
        side: usize,
        depth: u64,
        incumbent: Incumbent,
        lease: Lease,
    ) -> Self {
        let mut grids = BufferCache::for_grids(side);
        Self {
            kernel,
            depth,
            turned: grids.take_unpaid(),
            child: grids.take_unpaid(),
            side,
            grids,
            leaves: None,
            lease,
            incumbent,
            shares_search: false,
            best_after: 0,
        }
    }

    /// Searches on from a node: in the leaf search if it is near enough the leaves, else by
    /// [`expand`](Self::expand).
    #[inline]
    pub fn search(
        &mut self,
        node: Node,
        children: &mut Vec<Node>,
        admit: impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Budget>,
    ) -> Result<(), Budget> {
        let left = self.depth - node.used;
        // Only the root may have gaps in its columns.
        let suits = node.used > 0
            && left <= LEAF_SEARCH_MOVES
            && (self.shares_search && self.depth > LEAF_SEARCH_MOVES
                || self.incumbent.stats.nodes >= LEAF_SEARCH_AFTER)
            && node.grid.height * node.grid.width > LEAF_SEARCH_CELLS
            && self.side <= slab::MAX_SIDE;
        if suits {
            let shape = BatchShape::new(self.side, self.kernel);
            let leaves = self.leaves.get_or_insert_with(|| LeafSearch::new(shape));
            let left = left as usize;
            if leaves.reserve(left, &mut self.lease).is_ok() {
                leaves.push(&node.grid, left, node.open, node.mirrors_sibling, &mut self.incumbent);
                self.grids.put_back(node.grid);
                return Ok(());
            }
        }
        self.expand(node, children, admit)
    }

    /// Plays whatever waits in the leaf search.
    pub fn drain(&mut self) {
        if let Some(leaves) = &mut self.leaves {
            leaves.drain(&mut self.incumbent);
        }
    }

    /// Plays the moves of a node. Of the children that may beat the best tile, it pushes those
    /// that `admit` accepts, given their moves left.
    #[inline]
    fn expand(
        &mut self,
        node: Node,
        children: &mut Vec<Node>,
        mut admit: impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Budget>,
    ) -> Result<(), Budget> {
        let stale = node.used > 0 && node.target <= self.incumbent.best;
        let open =
            if stale { self.open_axes(&node.grid, self.depth - node.used) } else { node.open };
        for (open, sideways) in open.into_iter().zip([false, true]) {
            if open {
                self.play_axis(&node, sideways, children, &mut admit)?;
            } else {
                self.incumbent.stats.cuts += 2;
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
        admit: &mut impl FnMut(&Grid, u64, &mut Stats) -> Result<bool, Budget>,
    ) -> Result<(), Budget> {
        let used = node.used + 1;
        let left = self.depth - node.used - 1;
        self.incumbent.stats.nodes += 2;
        if sideways {
            self.kernel.transpose(&node.grid, &mut self.turned);
        }
        // Both directions make the same tiles, so the scan alone tells the largest.
        let scan = self.kernel.scan(if sideways { &self.turned } else { &node.grid });
        if scan.merged > self.incumbent.best {
            self.incumbent.best = scan.merged;
            self.best_after = used;
        }
        if left == 0 {
            return Ok(());
        }
        let mirrors_sibling = self.incumbent.prune && !sideways && node.mirrors_sibling;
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
                self.incumbent.stats.cuts += 1;
            } else if admit(&self.child, left, &mut self.incumbent.stats)? {
                let blank = self.grids.take(&mut self.lease)?;
                let grid = std::mem::replace(&mut self.child, blank);
                children.push(Node {
                    grid,
                    used,
                    orientation: node.orientation.after(sideways, reversed),
                    open,
                    target: self.incumbent.best + 1,
                    mirrors_sibling: !scan.triples,
                });
            }
        }
        Ok(())
    }

    #[inline]
    fn open_axes(&self, grid: &Grid, left: u64) -> [bool; 2] {
        if self.incumbent.prune {
            bound::open_axes(self.kernel, grid, self.incumbent.best + 1, left)
        } else {
            [true; 2]
        }
    }
}

impl Drop for NodeExpander {
    fn drop(&mut self) {
        self.grids.put_back(std::mem::take(&mut self.turned));
        self.grids.put_back(std::mem::take(&mut self.child));
    }
}

/// The search turns and flips grids so that every move is upwards. These are the sides of the real
/// board that a grid's first row and first column face.
#[derive(Clone, Copy)]
pub struct Orientation {
    /// It is also the move that made the grid.
    pub top: Direction,
    left: Direction,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { top: Direction::Up, left: Direction::Left };

    #[inline]
    pub fn after(self, sideways: bool, reversed: bool) -> Self {
        let Self { top, left } =
            if sideways { Self { top: self.left, left: self.top } } else { self };
        // In alphabetical order, opposites stand at equal distances from the ends.
        Self { top: if reversed { Direction::ALL[3 - top as usize] } else { top }, left }
    }
}
