//! The short search of one board, a grid at a time.

use super::account::{AXES, Account};
use crate::search::Context;
use crate::search::memory::{Full, Lease};
use crate::tiles::Board;
use crate::tiles::search::bound;
use crate::tiles::search::grid::Grid;
use crate::tiles::search::kernel::{self, Kernel, Scan};
use crate::tiles::search::spares::Spares;
use std::ops::Range;

/// More bytes than the search of any board takes: a level has at most twice the positions of the
/// one before, and each has two grids.
pub fn most_bytes(size: usize, depth: u64) -> usize {
    ((2 << depth) + 16) * Grid::bytes(size)
}

pub fn search(board: &Board, context: &Context) -> Result<Account, Full> {
    let options = context.options();
    let account = Account::new(board);
    // An empty board has no tile to double, which the bound takes for granted.
    if account.best == 0 {
        return Ok(account);
    }
    let mut grids = Spares::for_grids(board.size());
    let mut root = grids.take_unpaid();
    root.load(board.size(), board.codes());
    let mut search = LoneSearch {
        kernel: kernel::select(options.kernel),
        prune: options.prune,
        account,
        positions: Vec::with_capacity(16),
        grids,
        lease: context.lease(),
    };
    search.positions.push(Position::new(root, [true; 2], false));
    search.play(0, options.depth.limit() as u8 - 1)?;
    context.credit(search.account.nodes.into());
    Ok(search.account)
}

struct Position {
    grid: Grid,
    /// The transpose, while its rows are being played.
    turned: Option<Grid>,
    /// Whether the bound left its columns open, and its rows.
    open: [bool; 2],
    mirrors_sibling: bool,
    /// Of the axis being played.
    scan: Scan,
}

impl Position {
    #[inline]
    fn new(grid: Grid, open: [bool; 2], mirrors_sibling: bool) -> Self {
        Self { grid, turned: None, open, mirrors_sibling, scan: Scan::default() }
    }

    #[inline]
    fn facing(&self) -> &Grid {
        self.turned.as_ref().unwrap_or(&self.grid)
    }
}

struct LoneSearch {
    kernel: &'static dyn Kernel,
    prune: bool,
    account: Account,
    /// The levels under way, one after another.
    positions: Vec<Position>,
    grids: Spares<Grid>,
    lease: Lease,
}

impl LoneSearch {
    /// Searches and removes the level from `first` on, whose children have `left` moves left.
    fn play(&mut self, first: usize, left: u8) -> Result<(), Full> {
        let end = self.positions.len();
        self.account.positions += (end - first) as u32;
        for sideways in AXES {
            self.scan(first..end, sideways, left)?;
            for index in first..end {
                if left > 0 && self.positions[index].open[usize::from(sideways)] {
                    self.slide(index, sideways, left)?;
                }
                if let Some(turned) = self.positions[index].turned.take() {
                    self.grids.put_back(turned);
                }
            }
            self.account.settle();
            if self.positions.len() > end {
                self.play(end, left - 1)?;
            }
        }
        self.positions.drain(first..).for_each(|position| self.grids.put_back(position.grid));
        Ok(())
    }

    fn scan(&mut self, level: Range<usize>, sideways: bool, left: u8) -> Result<(), Full> {
        let level = self.positions[level].iter_mut();
        for position in level.filter(|position| position.open[usize::from(sideways)]) {
            if sideways {
                let turned = position.turned.insert(self.grids.take(&mut self.lease)?);
                self.kernel.transpose(&position.grid, turned);
            }
            position.scan = self.kernel.scan(position.facing());
            self.account.play_axis(position.scan.merged, left);
        }
        Ok(())
    }

    fn slide(&mut self, index: usize, sideways: bool, left: u8) -> Result<(), Full> {
        let Position { scan, mirrors_sibling, .. } = self.positions[index];
        for reversed in [false, true] {
            if !scan.is_worth_sliding(reversed, self.prune && !sideways && mirrors_sibling) {
                continue;
            }
            let mut child = self.grids.take(&mut self.lease)?;
            self.kernel.slide(self.positions[index].facing(), reversed, &mut child);
            let open = if self.prune {
                bound::open_axes(self.kernel, &child, self.account.best + 1, left.into())
            } else {
                [true; 2]
            };
            if open == [false; 2] {
                self.grids.put_back(child);
            } else if self.prune && left == 1 {
                self.account.end_in_target();
                self.grids.put_back(child);
            } else {
                self.positions.push(Position::new(child, open, !scan.triples));
            }
        }
        Ok(())
    }
}
