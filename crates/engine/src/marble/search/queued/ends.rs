//! Where a lone marble stops at both ends of its [track](crate::marble::tracks).
//!
//! At first they are found by walking along the track. Once that has cost about as much as a table
//! of all cells would, the table is built. So a short search of a large board never pays for one.

use crate::marble::{Board, HOLE, WALL};
use crate::search::queue::{BufferLease, lengthen};
use crate::search::{Budget, Context};
use std::cell::Cell;
use std::hint::select_unpredictable;

/// A stop is twice a cell, or else it has this bit because the marble drops.
pub const DROPPED: u32 = 1 << 30;
/// What a table costs for each cell, and a walk beyond its steps, both in steps.
const CELL_COST: usize = 2;
const WALK_COST: usize = 16;
/// A board of so many cells gets its table at once.
const SMALL_CELLS: usize = 1 << 9;

/// For each axis, the stops of both tilts in alphabetical order.
type Entry = [[u32; 2]; 2];

thread_local! {
    static KEPT: Cell<Vec<Entry>> = Cell::default();
}

/// Both tilts of an axis are worked out side by side in a word, the first in its low half.
pub trait Stops {
    /// For a marble, which is twice its cell and perhaps 1. The marble 0 is not there, and stays 0.
    fn of(&mut self, marble: u32, axis: usize) -> u64;

    /// What to add to a marble's stops for each marble of its track on a lower cell, and for each
    /// on a higher one. The second wraps round.
    fn piling(&self, axis: usize) -> [u64; 2];
}

pub struct Ends<'a> {
    symbols: &'a [u8],
    cols: usize,
    /// The stop in a hole. Its cell is past the board's, so that a step back borrows nothing from the bit.
    in_a_hole: u32,
    piling: [[u64; 2]; 2],
    table: Vec<Entry>,
    has_table: bool,
    may_keep: bool,
    walked: usize,
    lease: BufferLease,
}

/// The stops once the table is built.
pub struct Table<'a>(&'a [Entry], &'a [[u64; 2]; 2]);

#[inline(always)]
fn joined([first, second]: [u32; 2]) -> u64 {
    u64::from(first) | u64::from(second) << 32
}

impl Stops for Table<'_> {
    #[inline(always)]
    fn of(&mut self, marble: u32, axis: usize) -> u64 {
        joined(self.0[marble as usize / 2][axis])
    }

    #[inline(always)]
    fn piling(&self, axis: usize) -> [u64; 2] {
        self.1[axis]
    }
}

impl Stops for &mut Ends<'_> {
    #[inline(always)]
    fn of(&mut self, marble: u32, axis: usize) -> u64 {
        match self.table() {
            Some(mut table) => table.of(marble, axis),
            None => {
                let cell = marble as usize / 2;
                joined([self.walk(cell, 2 * axis), self.walk(cell, 2 * axis + 1)])
            }
        }
    }

    #[inline(always)]
    fn piling(&self, axis: usize) -> [u64; 2] {
        self.piling[axis]
    }
}

impl<'a> Ends<'a> {
    #[inline]
    pub fn new(board: &'a Board) -> Self {
        let (symbols, cols) = (board.symbols(), board.cols());
        let row = 2 * cols as u64;
        Self {
            symbols,
            cols,
            in_a_hole: DROPPED | (2 * symbols.len() as u32),
            piling: [[row << 32, row.wrapping_neg()], [2, (2u64 << 32).wrapping_neg()]],
            table: KEPT.take(),
            has_table: false,
            may_keep: true,
            walked: CELL_COST * SMALL_CELLS,
            lease: BufferLease::default(),
        }
    }

    pub fn cells(&self) -> usize {
        self.symbols.len()
    }

    #[inline(always)]
    pub fn table(&self) -> Option<Table<'_>> {
        self.has_table.then_some(Table(&self.table, &self.piling))
    }

    /// The stop that has this place in a cell's entry.
    #[inline(never)]
    fn walk(&mut self, mut cell: usize, place: usize) -> u32 {
        if cell == 0 {
            return 0;
        }
        let cols = self.cols as isize;
        let step = [cols, -cols, -1, 1][place];
        self.walked += WALK_COST;
        loop {
            match self.symbols[cell.wrapping_add_signed(step)] {
                WALL => return 2 * cell as u32,
                HOLE => return self.in_a_hole,
                _ => cell = cell.wrapping_add_signed(step),
            }
            self.walked += 1;
        }
    }

    /// If it would take over a quarter of the memory, or there is none for it, the walks go on.
    #[inline]
    pub fn build_table_if_it_pays(&mut self, context: &Context) {
        if !self.has_table && self.walked >= CELL_COST * self.symbols.len() {
            self.has_table = self.build_table(context).is_ok();
            self.walked = 0;
        }
    }

    /// A wall's entry is the stop of a marble that runs into it. So each open cell has the stop of
    /// its neighbour, whatever that is, and no branch depends on the board.
    #[inline(never)]
    fn build_table(&mut self, context: &Context) -> Result<(), Budget> {
        let Self { symbols, cols, in_a_hole, .. } = *self;
        let stop = |symbol: u8, beside_a_wall: usize, neighbours: u32| {
            let own = select_unpredictable(symbol == WALL, 2 * beside_a_wall as u32, in_a_hole);
            select_unpredictable((symbol == WALL) | (symbol == HOLE), own, neighbours)
        };
        let cells = symbols.len();
        if cells * size_of::<Entry>() > context.resources().bytes() / 4 {
            return Err(Budget::Memory);
        }
        self.lease.cover(context, cells * size_of::<Entry>())?;
        lengthen(&mut self.table, cells, Entry::default())?;
        self.may_keep = BufferLease::may_keep(context, size_of_val(&self.table[..]));
        let table = Cell::from_mut(self.table[..cells].as_flattened_mut().as_flattened_mut());
        let table = table.as_slice_of_cells().as_chunks::<4>().0;
        let [down, up, left, right] = [0, 1, 2, 3];
        let rows = (cols..).zip(&symbols[cols..]).zip(table[cols..].iter().zip(table));
        let mut beside = 0;
        (cols..2 * cols).zip(table).for_each(|(below, entry)| entry[up].set(2 * below as u32));
        for ((cell, &symbol), (entry, above)) in rows {
            entry[up].set(stop(symbol, cell + cols, above[up].get()));
            beside = stop(symbol, cell + 1, beside);
            entry[left].set(beside);
        }
        let last = cells - cols;
        (last - cols..)
            .zip(&table[last..])
            .for_each(|(above, entry)| entry[down].set(2 * above as u32));
        let rows = (cols..last)
            .zip(&symbols[cols..last])
            .zip(table[cols..last].iter().zip(&table[2 * cols..]));
        for ((cell, &symbol), (entry, below)) in rows.rev() {
            entry[down].set(stop(symbol, cell - cols, below[down].get()));
            beside = stop(symbol, cell - 1, beside);
            entry[right].set(beside);
        }
        self.table[0] = Entry::default();
        Ok(())
    }
}

impl Drop for Ends<'_> {
    fn drop(&mut self) {
        if self.may_keep {
            KEPT.set(std::mem::take(&mut self.table));
        }
    }
}
