//! The cells on which a marble can rest, numbered from 1: once row by row, once column by column.
//!
//! A marble is written as twice its number, plus 1 if it is blue, and 0 stands for no marble.

use crate::marble::Board;
use crate::marble::board::{BLUE, HOLE, RED, WALL};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::{Budget, Lease};

pub const IS_BLUE: u32 = 1;

pub struct Places {
    /// The marbles of the board, numbered by rows, in order.
    pub start: Vec<u32>,
    /// A marble numbered by columns, from the same numbered by rows; and the other way.
    pub by_columns: Vec<u32>,
    pub by_rows: Vec<u32>,
    /// For each axis, each side and each marble numbered along that axis: twice the number of the
    /// end of its track, or 0 if it drops.
    pub ends: [[Vec<u32>; 2]; 2],
    _lease: Lease,
}

impl Places {
    pub fn of(board: &Board, mut lease: Lease) -> Result<Self, Budget> {
        let symbols = board.symbols();
        let mut passing = lease.another();
        let tracks = Tracks::of(board, &mut passing)?;
        let is_marble = |&cell: &u32| [RED, BLUE].contains(&symbols[cell as usize]);
        let starts: Vec<_> = (0..symbols.len() as u32).filter(is_marble).collect();
        let mut cells = resting_cells(symbols, &tracks, &starts, &mut passing)?;

        let marbles = 2 * (cells.len() + 1);
        passing.grow(2 * symbols.len() * size_of::<u32>())?;
        lease.grow(6 * marbles * size_of::<u32>())?;
        let cols = board.cols() as u32;
        // Twice the number of each cell.
        let mut numbers = [(); 2].map(|()| vec![0; symbols.len()]);
        let ends = [0, 1].map(|axis| {
            if axis == 0 {
                cells.sort_unstable_by_key(|&cell| (cell % cols, cell));
            } else {
                cells.sort_unstable();
            }
            let numbers = &mut numbers[axis];
            cells.iter().zip(1..).for_each(|(&cell, number)| numbers[cell as usize] = 2 * number);
            [0, 1].map(|side| {
                let mut ends = vec![0; marbles];
                for (both_colours, &cell) in ends.chunks_exact_mut(2).skip(1).zip(&cells) {
                    let end = tracks[axis].ends[tracks[axis].of_cell[cell as usize] as usize][side];
                    both_colours.fill(if end == DROP { 0 } else { numbers[end as usize] });
                }
                ends
            })
        });
        let renumbering = |from: &[u32], to: &[u32]| {
            let mut table = vec![0; marbles];
            for cell in cells.iter().map(|&cell| cell as usize) {
                table[from[cell] as usize] = to[cell];
                table[(from[cell] | IS_BLUE) as usize] = to[cell] | IS_BLUE;
            }
            table
        };
        let [columns, rows] = &numbers;
        let marble = |&cell: &u32| rows[cell as usize] | u32::from(symbols[cell as usize] == BLUE);
        Ok(Self {
            start: starts.iter().map(marble).collect(),
            by_columns: renumbering(rows, columns),
            by_rows: renumbering(columns, rows),
            ends,
            _lease: lease,
        })
    }

    /// The bits that a marble takes.
    pub fn bits(&self) -> u32 {
        self.by_rows.len().next_power_of_two().ilog2()
    }
}

/// A marble rests where it starts, or in a pile at the end of a track on which it rested before.
/// No pile is longer than there are marbles.
fn resting_cells(
    symbols: &[u8],
    tracks: &[Tracks; 2],
    starts: &[u32],
    lease: &mut Lease,
) -> Result<Vec<u32>, Budget> {
    lease.grow(symbols.len() * (size_of::<u32>() + 2))?;
    let mut cells = Vec::with_capacity(symbols.len());
    let mut is_listed = vec![false; symbols.len()];
    let mut is_followed = tracks.each_ref().map(|tracks| vec![false; tracks.ends.len()]);
    cells.extend(starts);
    starts.iter().for_each(|&cell| is_listed[cell as usize] = true);
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        next += 1;
        for (tracks, is_followed) in tracks.iter().zip(&mut is_followed) {
            let track = tracks.of_cell[cell as usize] as usize;
            if std::mem::replace(&mut is_followed[track], true) {
                continue;
            }
            for side in (0..2).filter(|&side| tracks.ends[track][side] != DROP) {
                let pile = (0..starts.len() as u32)
                    .map(|ahead| tracks.behind(tracks.ends[track][side], side, ahead))
                    .take_while(|&cell| ![WALL, HOLE].contains(&symbols[cell as usize]));
                cells.extend(
                    pile.filter(|&cell| !std::mem::replace(&mut is_listed[cell as usize], true)),
                );
            }
        }
    }
    Ok(cells)
}
