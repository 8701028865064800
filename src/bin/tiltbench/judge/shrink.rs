//! Making a failing board small, while it stays valid and still fails.

use super::strict;
use super::trial::{Court, Hearing};
use super::verdict::{Case, Goal};
use crate::canvas::{Canvas, Painted};
use crate::failure::Outcome;
use std::time::{Duration, Instant};
use tiltbench::marble::Cell;
use tiltbench::{marble, tiles};

const TIME: Duration = Duration::from_secs(5);

pub trait Shrink: Painted {
    /// Simpler boards, the boldest changes first. Each is lower in an order with no endless descent.
    fn simpler(&self) -> Vec<Canvas<Self::Cell>>;
}

fn with<T: Copy>(
    canvas: &Canvas<T>,
    cells: impl Iterator<Item = usize>,
    change: impl Fn(T) -> T,
) -> Canvas<T> {
    let mut changed = canvas.clone();
    cells.for_each(|cell| changed.cells[cell] = change(canvas.cells[cell]));
    changed
}

impl Shrink for tiles::Board {
    fn simpler(&self) -> Vec<Canvas<u64>> {
        let canvas = self.canvas();
        let size = self.size();
        let cells = size * size;
        let ends = [0, size - 1];
        let crossings = (0..size).flat_map(|row| (0..size).map(move |col| (row, col)));
        // On a large board, only those of the edges and the diagonal.
        let crossings = crossings.filter(|(row, col)| {
            size <= 6 || row == col || (ends.contains(row) && ends.contains(col))
        });
        let mut simpler: Vec<_> =
            crossings.map(|(row, col)| canvas.without(Some(row), Some(col))).collect();
        simpler.push(with(&canvas, 0..cells, |tile| tile / 2));
        let mut span = cells / 2;
        while span > 0 {
            simpler.extend(
                (0..cells)
                    .step_by(span)
                    .map(|first| with(&canvas, first..cells.min(first + span), |_| 0)),
            );
            span /= 2;
        }
        simpler.extend((0..cells).map(|cell| with(&canvas, cell..cell + 1, |tile| tile.min(2))));
        simpler
    }
}

impl Shrink for marble::Board {
    fn simpler(&self) -> Vec<Canvas<Cell>> {
        let canvas = self.canvas();
        let rows = (1..canvas.rows - 1).map(|row| canvas.without(Some(row), None));
        let cols = (1..canvas.cols - 1).map(|col| canvas.without(None, Some(col)));
        // Walling off what the failure does not need leaves the way plain to see, and whole rows to drop.
        let fill = |cell| if cell == Cell::Floor { Cell::Wall } else { cell };
        rows.chain(cols)
            .chain((0..canvas.cells.len()).map(|cell| with(&canvas, cell..cell + 1, fill)))
            .collect()
    }
}

/// The simplest failure with the same verdict that a few seconds find.
pub fn shrink<B: Shrink + Goal>(
    court: &Court,
    mut case: Case<B>,
    mut hearing: Hearing,
) -> Outcome<(Case<B>, Hearing)> {
    let deadline = Instant::now() + TIME;
    // After a success it goes on from the same place in the list, so that a round stays linear.
    let mut place = 0;
    let mut improved = false;
    let mut candidates = case.board.simpler();
    while Instant::now() < deadline && (place < candidates.len() || improved) {
        if place >= candidates.len() {
            place = 0;
            improved = false;
        }
        let board = B::from_canvas(&candidates[place])
            .filter(|board| *board != case.board && strict::is_valid(case.problem, board));
        if let Some(board) = board {
            let smaller = Case::new(case.problem, board)?;
            let again = court.hear(&smaller)?;
            if again.verdict == hearing.verdict {
                case = smaller;
                hearing = again;
                improved = true;
                candidates = case.board.simpler();
                continue;
            }
        }
        place += 1;
    }
    Ok((case, hearing))
}
