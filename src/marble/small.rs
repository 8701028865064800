//! Breadth-first search of boards up to 10×10 with one marble of each colour, without allocating.
//!
//! The inside of such a board is at most 8×8, so a byte for each cell fits one 64-byte vector and
//! the visited set is 64 words. The search's loop has no branch that depends on the board.
//!
//! After a tilt only the two tilts of the other axis are tried. Repeating it moves nothing, and
//! reversing it ends where the opposite tilt would have ended a move sooner.

use super::Board;
use super::board::{BLUE, HOLE, RED, WALL};
use crate::search::Job;
use crate::{Census, Direction, Solution, Stats};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const SIDE: usize = 8;
const CELLS: usize = SIDE * SIDE;
/// More than there are states, since two marbles never share a cell.
const STATES: usize = CELLS * CELLS;
/// Where a marble stops if it drops.
const DROPPED: u8 = CELLS as u8;
/// The step back from a marble in the way, for each direction.
const BACK: [i8; 4] = [-(SIDE as i8), 1, -1, SIDE as i8];

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct State {
    red: u8,
    blue: u8,
    /// The direction of the tilt that led here, and the state that it was made from.
    last: u8,
    parent: u16,
    tilts: u16,
}

/// The states in the order in which they were reached. One thread reuses it for every board.
#[derive(Default)]
pub struct Queue(Option<Box<[State; STATES]>>);

pub fn fits(board: &Board) -> bool {
    board.is_pair() && board.rows().max(board.cols()) <= SIDE + 2
}

/// Where a lone marble stops, for each direction and cell; and where the marbles start.
struct Layout {
    stops: [[u8; CELLS]; 4],
    red: u8,
    blue: u8,
}

#[inline(always)]
fn lay_out<S: Simd>(simd: S, board: &Board) -> Layout {
    const WALLS: u64 = u64::from_ne_bytes([WALL; 8]);
    let (symbols, cols) = (board.symbols(), board.cols());
    let outside = u64::MAX.checked_shl(8 * (cols as u32 - 2)).unwrap_or(0);
    let mut inside = [WALL; CELLS];
    for (row, cells) in inside.chunks_exact_mut(SIDE).take(board.rows() - 2).enumerate() {
        let rest = &symbols[(row + 1) * cols + 1..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|col| rest[col % rest.len()]));
        cells.copy_from_slice(&(u64::from_le_bytes(word) & !outside | WALLS & outside).to_le_bytes());
    }
    let cells = u8x64::load_array(simd, inside);
    let (all, none) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    let (walls, holes) = (cells.simd_eq(WALL).select(all, none), cells.simd_eq(HOLE).select(all, none));
    let numbers = u8x64::load_array(simd, const { numbered() });
    let column = numbers & (SIDE as u8 - 1);

    // A marble stops at the nearest cell that is a hole or has a wall behind it. Giving those
    // cells their numbers as keys makes that a running minimum or maximum, in three doublings.
    let keys = (numbers + numbers) | (holes & 1);
    macro_rules! onwards {
        ($edge:expr, $one:literal $($more:literal)*) => {{
            let mut nearest = keys | !(holes | walls.slide::<$one>(all) | $edge);
            nearest = nearest.min(nearest.slide::<$one>(all));
            $(nearest = nearest.min(nearest.slide::<$more>(all));)*
            nearest
        }};
    }
    macro_rules! backwards {
        ($edge:expr, $one:literal $($more:literal)*) => {{
            let mut nearest = keys & (holes | all.slide::<{ CELLS - $one }>(walls) | $edge);
            nearest = nearest.max(none.slide::<{ CELLS - $one }>(nearest));
            $(nearest = nearest.max(none.slide::<{ CELLS - $more }>(nearest));)*
            nearest
        }};
    }
    let nearest = [
        onwards!(none, 8 16 32),
        backwards!(column.simd_eq(0).select(all, none), 1 2 4),
        onwards!(column.simd_eq(SIDE as u8 - 1).select(all, none), 1 2 4),
        backwards!(none, 8 16 32),
    ];
    let mut stops = [[0; CELLS]; 4];
    for (stops, nearest) in stops.iter_mut().zip(nearest) {
        (nearest & 1).simd_eq(0).select(nearest >> 1, u8x64::splat(simd, DROPPED)).store_array(stops);
    }
    let red = cells.simd_eq(RED).to_bitmask().trailing_zeros() as u8;
    Layout { stops, red, blue: cells.simd_eq(BLUE).to_bitmask().trailing_zeros() as u8 }
}

const fn numbered() -> [u8; CELLS] {
    let (mut numbers, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        numbers[cell] = cell as u8;
        cell += 1;
    }
    numbers
}

/// How far a search got.
struct Reach {
    states: usize,
    /// The state from which a tilt wins, and that tilt.
    win: Option<(usize, usize)>,
    stats: Stats,
}

/// Tilts are tried in alphabetical order, so each state is first reached by the first of its
/// shortest ways.
#[inline(always)]
fn search<const UNTIL_WON: bool>(layout: &Layout, depth: u64, queue: &mut [State; STATES]) -> Reach {
    let mut seen = [0u64; CELLS];
    seen[usize::from(layout.red) % CELLS] = 1 << layout.blue;
    queue[0] = State { red: layout.red, blue: layout.blue, ..State::default() };
    let (mut head, mut tail, mut nodes, mut probes) = (0, 1, 0, 0);
    let mut win = None;
    macro_rules! tilt {
        ($from:ident, $way:expr, $done:lifetime) => {{
            let way: usize = $way;
            let stops = &layout.stops[way % 4];
            let mut red = stops[usize::from($from.red) % CELLS];
            let mut blue = stops[usize::from($from.blue) % CELLS];
            nodes += 1;
            if UNTIL_WON && red > blue.max(DROPPED - 1) {
                win = Some((head, way));
                break $done;
            }
            let alive = (red | blue) < DROPPED;
            let back = BACK[way % 4] * i8::from(red == blue);
            let red_trails = ($from.red > $from.blue) == (BACK[way % 4] > 0);
            red = red.wrapping_add_signed(back * i8::from(red_trails));
            blue = blue.wrapping_add_signed(back * i8::from(!red_trails));
            let row = &mut seen[usize::from(red) % CELLS];
            let bit = u64::from(alive) << (blue % CELLS as u8);
            queue[tail % STATES] = State { red, blue, last: way as u8, parent: head as u16, tilts: $from.tilts + 1 };
            tail += usize::from(bit & !*row != 0);
            probes += u64::from(alive);
            *row |= bit;
        }};
    }
    'search: {
        if depth == 0 {
            break 'search;
        }
        let start = queue[0];
        for way in 0..4 {
            tilt!(start, way, 'search);
        }
        head = 1;
        while head < tail && u64::from(queue[head % STATES].tilts) < depth {
            let from = queue[head % STATES];
            // Down and up are 0 and 3; left and right are 1 and 2.
            let first = usize::from(from.last.wrapping_sub(1) >= 2);
            tilt!(from, first, 'search);
            tilt!(from, 3 - first, 'search);
            head += 1;
        }
    }
    let cuts = 2 * (head as u64).saturating_sub(1);
    let stats = Stats { nodes, table_probes: probes, table_hits: probes + 1 - tail as u64, cuts };
    Reach { states: tail, win, stats }
}

#[inline]
fn run<'a, const UNTIL_WON: bool>(board: &Board, job: &Job, queue: &'a mut Queue) -> (Reach, &'a [State]) {
    let queue = queue.0.get_or_insert_with(|| Box::new([State::default(); STATES]));
    let depth = job.options().depth.limit();
    let reach = dispatch!(Level::new(), simd => search::<UNTIL_WON>(&lay_out(simd, board), depth, queue));
    // The search is over, so the clock no longer matters.
    let _ = job.advance(reach.stats.nodes);
    let states = &queue[..reach.states];
    (reach, states)
}

#[inline]
pub fn solve(board: &Board, job: &Job, queue: &mut Queue) -> Solution {
    let (reach, states) = run::<true>(board, job, queue);
    let moves = reach.win.filter(|_| job.options().moves).map(|(mut at, way)| {
        let mut moves = vec![Direction::ALL[way]];
        while at != 0 {
            moves.push(Direction::ALL[usize::from(states[at].last)]);
            at = states[at].parent.into();
        }
        moves.reverse();
        moves
    });
    let answer = reach.win.map(|(at, _)| u64::from(states[at].tilts) + 1);
    Solution { answer, moves, stats: reach.stats }
}

pub fn count(board: &Board, job: &Job, queue: &mut Queue) -> Census {
    let (reach, states) = run::<false>(board, job, queue);
    let levels = states.chunk_by(|a, b| a.tilts == b.tilts).map(|level| level.len() as u64);
    Census { levels: levels.collect(), stats: reach.stats }
}
