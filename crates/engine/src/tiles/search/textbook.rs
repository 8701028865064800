//! How much work a board is for the search that most people write.

use super::depth_first::DepthFirst;
use super::grid::Grid;
use super::kernel::{self, SlideKernel};
use crate::search::Context;
use crate::tiles::Board;
use crate::{Budget, Known, SearchError, Session, Stats};

/// Past this depth the count could not finish, and its recursion need not be trusted.
const MAX_DEPTH: u64 = 64;

impl Session<'_, Board> {
    /// The moves that the textbook search plays on a board: depth first, skipping moves that change
    /// nothing, and cutting where `largest tile × 2^moves left` cannot beat the best so far.
    ///
    /// It is counted as if the answer were known from the start, so no order of moves plays fewer,
    /// and rotations of a board count the same. Depths past 64 are refused as endless.
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use tiltbench::{Depth, Options, Solver, tiles::Board};
    ///
    /// // Four moves from the start, and four after each of the two that change something.
    /// let board: Board = "2\n2 0\n0 0".parse()?;
    /// let solver = Solver::new(Options::new(Depth::Moves(2)));
    /// assert_eq!(solver.session().textbook_nodes(&board)?, 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn textbook_nodes(&mut self, board: &Board) -> Result<u64, SearchError> {
        let context = self.context();
        let depth = context.options().depth.limit();
        if depth > MAX_DEPTH {
            return Err(SearchError::Endless);
        }
        let mut stats = Stats::default();
        let reached = DepthFirst::largest(context, board, depth).run(&mut stats);
        let kernel = kernel::select(context.options().techniques.kernel);
        let mut walk =
            TextbookWalk { context, kernel, size: board.size(), answer: reached.best, nodes: 0 };
        let mut grids = vec![Grid::with_room(board.size()); 2 * depth as usize];
        let root = Grid::from_codes(board.size(), board.codes());
        let counted = reached.ended.and_then(|()| walk.visit(&root, board.top_code(), &mut grids));
        counted.map_err(|budget| budget.ran_out(Known::AtLeast(board.largest()), stats))?;
        Ok(walk.nodes)
    }
}

struct TextbookWalk<'a> {
    context: &'a Context<'a>,
    kernel: &'static dyn SlideKernel,
    size: usize,
    answer: u8,
    nodes: u64,
}

impl TextbookWalk<'_> {
    fn is_searched(&self, top: u8, left: usize) -> bool {
        top > 0 && left > 0 && usize::from(top) + left > self.answer.into()
    }

    /// `grids` has two for each move left.
    fn visit(&mut self, grid: &Grid, top: u8, grids: &mut [Grid]) -> Result<(), Budget> {
        let left = grids.len() / 2;
        let (true, [turned, child, deeper @ ..]) = (self.is_searched(top, left), grids) else {
            return Ok(());
        };
        self.nodes += 4;
        if left > 4 {
            self.context.advance(0)?;
        }
        self.kernel.transpose(grid, turned);
        for source in [grid, turned] {
            let scan = self.kernel.scan(source);
            let top = top.max(scan.merged);
            if !self.is_searched(top, left - 1) {
                continue;
            }
            let merges = scan.merged != 0;
            for (moves, reversed) in
                [(merges || scan.gaps, false), (merges || self.can_fall(source), true)]
            {
                if moves && left == 2 {
                    self.nodes += 4;
                } else if moves {
                    self.kernel.slide(source, reversed, child);
                    self.visit(child, top, deeper)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a tile has an empty cell between it and the board's last row.
    fn can_fall(&self, grid: &Grid) -> bool {
        let above_a_hole = |row, col| grid.get(row - 1, col) != 0 && grid.get(row, col) == 0;
        grid.height < self.size
            || (1..grid.height)
                .rev()
                .any(|row| (0..grid.width).rev().any(|col| above_a_hole(row, col)))
    }
}
