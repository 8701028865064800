//! The slide tables of a small board: where a lone marble stops, from each cell and for each tilt.
//!
//! The inside of the board is at most 8×8, so a table has 64 bytes and fits one vector.

use crate::Direction;
use crate::marble::Board;
use crate::marble::board::{BLUE, HOLE, RED, WALL};
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u64x8};

/// Cells are numbered `row * SIDE + column`, at any width of the board.
pub const SIDE: usize = 8;
pub const CELLS: usize = SIDE * SIDE;
/// Added to the cell of a hole, as the stop of a marble that drops into it.
pub const DROPPED: u8 = 0x80;

/// How many symbols it takes to read eight from the start of each inner row, at any width.
const REACH: usize = SIDE * (SIDE + 2) + 1 + SIDE;

const NUMBERS: [u8; CELLS] = {
    let mut numbers = [0; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        numbers[cell] = cell as u8;
        cell += 1;
    }
    numbers
};

/// The cells of both marbles: red in the low byte, and blue in the high one.
pub type Position = u16;
pub const RED_DROPPED: Position = DROPPED as Position;
pub const BLUE_DROPPED: Position = RED_DROPPED << 8;

/// The two tilts of each axis, in alphabetical order.
pub const TILTS: [[Direction; 2]; 2] =
    [[Direction::Down, Direction::Up], [Direction::Left, Direction::Right]];

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Stops {
    /// For each of [`TILTS`].
    pub tables: [[[u8; CELLS]; 2]; 2],
    pub start: Position,
}

impl Stops {
    pub const EMPTY: Self = Self { tables: [[[0; CELLS]; 2]; 2], start: 0 };

    /// Becomes the tables of a board.
    #[inline(always)]
    pub fn trace<S: Simd>(&mut self, simd: S, board: &Board) {
        let cells = inner_cells(simd, board);
        let all = u8x64::splat(simd, u8::MAX);
        let none = u8x64::splat(simd, 0);
        let open = cells.simd_eq(WALL).select(none, all);
        let holes = cells.simd_eq(HOLE).select(all, none);

        // A marble stops at the nearest cell that is a hole or has a wall behind it. Give those
        // cells keys that fall with the distance and the others 0, and that is a running maximum,
        // which takes three doublings. What comes in from beyond the edge is 0: a wall, or no key.
        let numbers = u8x64::load_array(simd, NUMBERS);
        let rising = (numbers + numbers) | (holes & 1);
        let falling = !rising;
        macro_rules! nearest {
            ($keys:expr, $shift:ident) => {{
                let mut keys = $keys & (holes | !$shift!(open, 1));
                keys = keys.max($shift!(keys, 1));
                keys = keys.max($shift!(keys, 2));
                keys.max($shift!(keys, 4))
            }};
        }
        // Each gives a cell what the one so many steps away has. A row is one 64-bit lane.
        macro_rules! from_above {
            ($bytes:expr, $steps:literal) => {
                rows(none).slide::<{ SIDE - $steps }>(rows($bytes)).to_bytes()
            };
        }
        macro_rules! from_below {
            ($bytes:expr, $steps:literal) => {
                rows($bytes).slide::<$steps>(rows(none)).to_bytes()
            };
        }
        macro_rules! from_left {
            ($bytes:expr, $steps:literal) => {
                (rows($bytes) << (8 * $steps)).to_bytes()
            };
        }
        macro_rules! from_right {
            ($bytes:expr, $steps:literal) => {
                (rows($bytes) >> (8 * $steps)).to_bytes()
            };
        }
        let [[down, up], [left, right]] = &mut self.tables;
        stop(!nearest!(falling, from_below)).store_array(down);
        stop(nearest!(rising, from_above)).store_array(up);
        stop(nearest!(rising, from_left)).store_array(left);
        stop(!nearest!(falling, from_right)).store_array(right);
        let red = cells.simd_eq(RED).to_bitmask().trailing_zeros();
        let blue = cells.simd_eq(BLUE).to_bitmask().trailing_zeros();
        self.start = (red | blue << 8) as Position;
    }
}

#[inline(always)]
fn rows<S: Simd>(bytes: u8x64<S>) -> u64x8<S> {
    bytes.bitcast()
}

/// Turns keys, which are twice a cell and 1 more for a hole, into stops.
#[inline(always)]
fn stop<S: Simd>(keys: u8x64<S>) -> u8x64<S> {
    // Few processors can shift single bytes.
    let pairs: u16x32<S> = keys.bitcast();
    ((pairs >> 1).to_bytes() & (CELLS as u8 - 1)) | ((pairs << 7).to_bytes() & DROPPED)
}

/// The symbols inside the border, with walls where the board is smaller than 10×10.
#[inline(always)]
fn inner_cells<S: Simd>(simd: S, board: &Board) -> u8x64<S> {
    const WALLS: u64 = u64::from_le_bytes([WALL; 8]);
    let symbols = board.symbols();
    let cols = board.cols().min(SIDE + 2);
    let mut padded;
    let symbols: &[u8; REACH] = if let Some(symbols) = symbols.first_chunk() {
        symbols
    } else {
        padded = [WALL; REACH];
        padded[..symbols.len()].copy_from_slice(symbols);
        &padded
    };
    let row = |row: usize| {
        u64::from_le_bytes(*symbols[(row + 1) * cols + 1..].first_chunk().expect("within reach"))
    };
    // The rows below the inside are the border and the padding, so only the right needs walls.
    let words = [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
    let outside = u64::MAX.checked_shl(8 * (cols as u32 - 2)).unwrap_or(0);
    (u64x8::load_array(simd, words) & !outside | WALLS & outside).to_bytes()
}
