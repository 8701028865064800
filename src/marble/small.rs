//! Breadth-first search of boards up to 10×10 with one marble of each colour, without allocating.
//!
//! The inside of such a board is at most 8×8, so a byte for each cell fits one 64-byte vector and
//! the visited set is a plain array. The search's loop has no branch that depends on the board.
//!
//! After a tilt only the two tilts of the other axis are tried. Repeating it moves nothing, and
//! reversing it ends where the opposite tilt would have ended a move sooner.

use super::Board;
use super::board::{BLUE, HOLE, RED, WALL};
use crate::search::Job;
use crate::{Census, Direction, Solution, Stats};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use std::hint::select_unpredictable;

const SIDE: usize = 8;
const CELLS: usize = SIDE * SIDE;
/// More than there are states, since two marbles never share a cell.
const STATES: usize = CELLS * CELLS;
/// Where a marble stops if it drops.
const DROPPED: u8 = CELLS as u8;
/// When both marbles make for one cell, what the rear one's step back adds to a state's cells: for
/// each direction, with red on the lower cell and with red on the higher.
const BACK: [[isize; 2]; 4] = {
    let (row, red) = (SIDE as isize, CELLS as isize);
    [[-row * red, -row], [1, red], [-red, -1], [row, row * red]]
};

/// The marbles' cells as `red * 64 + blue`, the last tilt, the state that it was made from, and the
/// number of tilts: 16 bits each.
#[derive(Clone, Copy)]
struct State(u64);

impl State {
    #[inline(always)]
    fn new(cells: usize, last: usize, parent: usize, tilts: u64) -> Self {
        Self(cells as u64 | (last as u64) << 16 | (parent as u64) << 32 | tilts << 48)
    }

    fn cells(self) -> usize {
        usize::from(self.0 as u16)
    }

    fn last(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    fn parent(self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }

    fn tilts(self) -> u64 {
        self.0 >> 48
    }
}

struct Buffers {
    /// The states in the order in which they were reached.
    queue: [State; STATES],
    /// The round in which each state was last seen, so that a new board need not clear it.
    seen: [u8; STATES],
    round: u8,
}

/// What one thread reuses for every board.
#[derive(Default)]
pub struct Scratch(Option<Box<Buffers>>);

pub fn fits(board: &Board) -> bool {
    board.is_pair() && board.rows().max(board.cols()) <= SIDE + 2
}

/// Where a lone marble stops, for each direction and cell; and where the marbles start.
struct Layout {
    stops: [[u8; CELLS]; 4],
    start: usize,
}

#[inline(always)]
fn lay_out<S: Simd>(simd: S, board: &Board) -> Layout {
    const WALLS: u64 = u64::from_ne_bytes([WALL; 8]);
    let (symbols, cols) = (board.symbols(), board.cols());
    let outside = u64::MAX.checked_shl(8 * (cols as u32 - 2)).unwrap_or(0);
    let mut inside = [WALL; CELLS];
    for (row, cells) in inside.chunks_exact_mut(SIDE).take(board.rows() - 2).enumerate() {
        let rest = &symbols[(row + 1) * cols + 1..];
        let word = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|col| rest[col % rest.len()]));
        cells.copy_from_slice(
            &(u64::from_le_bytes(word) & !outside | WALLS & outside).to_le_bytes(),
        );
    }
    let cells = u8x64::load_array(simd, inside);
    let (all, none) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    let (walls, holes) =
        (cells.simd_eq(WALL).select(all, none), cells.simd_eq(HOLE).select(all, none));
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
        (nearest & 1)
            .simd_eq(0)
            .select(nearest >> 1, u8x64::splat(simd, DROPPED))
            .store_array(stops);
    }
    let red = cells.simd_eq(RED).to_bitmask().trailing_zeros() as usize;
    let blue = cells.simd_eq(BLUE).to_bitmask().trailing_zeros() as usize;
    Layout { stops, start: red * CELLS + blue }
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

/// A tilt's result.
#[derive(Clone, Copy)]
struct Landing {
    /// The marbles' cells; those of the start, which is always seen, if one dropped.
    cells: usize,
    alive: bool,
    won: bool,
}

impl Layout {
    #[inline(always)]
    fn tilt(&self, cells: usize, way: usize) -> Landing {
        let (red_from, blue_from) = (cells / CELLS % CELLS, cells % CELLS);
        let (red, blue) = (
            usize::from(self.stops[way % 4][red_from]),
            usize::from(self.stops[way % 4][blue_from]),
        );
        let back =
            select_unpredictable(red == blue, BACK[way % 4][usize::from(red_from > blue_from)], 0);
        let alive = (red | blue) < DROPPED.into();
        let cells =
            select_unpredictable(alive, (red * CELLS + blue).wrapping_add_signed(back), self.start);
        Landing { cells: cells % STATES, alive, won: red & !blue >= DROPPED.into() }
    }
}

/// Tilts are tried in alphabetical order, so each state is first reached by the first of its
/// shortest ways.
#[inline(always)]
fn search<const UNTIL_WON: bool>(layout: &Layout, depth: u64, buffers: &mut Buffers) -> Reach {
    buffers.round = buffers.round.checked_add(1).unwrap_or_else(|| {
        buffers.seen.fill(0);
        1
    });
    let Buffers { queue, seen, round } = buffers;
    let round = *round;
    seen[layout.start % STATES] = round;
    queue[0] = State::new(layout.start, 0, 0, 0);
    let (mut head, mut tail, mut nodes, mut probes) = (0, 1, 0, 0);
    let win = 'search: {
        if depth == 0 {
            break 'search None;
        }
        for way in 0..4 {
            let landing = layout.tilt(layout.start, way);
            nodes += 1;
            if UNTIL_WON && landing.won {
                break 'search Some(way);
            }
            queue[tail] = State::new(landing.cells, way, 0, 1);
            tail += usize::from(std::mem::replace(&mut seen[landing.cells], round) != round);
            probes += u64::from(landing.alive);
        }
        head = 1;
        while head < tail && queue[head % STATES].tilts() < depth {
            let from = queue[head % STATES];
            // Down and up are 0 and 3; left and right are 1 and 2.
            let way = usize::from(from.last().wrapping_sub(1) >= 2);
            // All loads come before all stores, which a processor may not be allowed to reorder.
            let (first, second) =
                (layout.tilt(from.cells(), way), layout.tilt(from.cells(), 3 - way));
            let first_new = seen[first.cells] != round;
            let second_new = (seen[second.cells] != round) & (second.cells != first.cells);
            nodes += 2;
            if UNTIL_WON && (first.won | second.won) {
                break 'search Some(if first.won { way } else { 3 - way });
            }
            (seen[first.cells], seen[second.cells]) = (round, round);
            queue[tail % STATES] = State::new(first.cells, way, head, from.tilts() + 1);
            tail += usize::from(first_new);
            queue[tail % STATES] = State::new(second.cells, 3 - way, head, from.tilts() + 1);
            tail += usize::from(second_new);
            probes += u64::from(first.alive) + u64::from(second.alive);
            head += 1;
        }
        None
    };
    let cuts = nodes - nodes.min(4);
    let stats = Stats { nodes, table_probes: probes, table_hits: probes + 1 - tail as u64, cuts };
    Reach { states: tail, win: win.map(|way| (head, way)), stats }
}

#[inline]
fn run<'a, const UNTIL_WON: bool>(
    board: &Board,
    job: &Job,
    scratch: &'a mut Scratch,
) -> (Reach, &'a [State]) {
    let fresh = || Box::new(Buffers { queue: [State(0); STATES], seen: [0; STATES], round: 0 });
    let buffers = scratch.0.get_or_insert_with(fresh);
    let depth = job.options().depth.limit();
    let reach =
        dispatch!(Level::new(), simd => search::<UNTIL_WON>(&lay_out(simd, board), depth, buffers));
    job.credit(reach.stats.nodes);
    let states = &buffers.queue[..reach.states];
    (reach, states)
}

#[inline]
pub fn solve(board: &Board, job: &Job, scratch: &mut Scratch) -> Solution {
    let (reach, states) = run::<true>(board, job, scratch);
    let moves = reach.win.filter(|_| job.options().moves).map(|(mut at, way)| {
        let mut moves = vec![Direction::ALL[way]];
        while at != 0 {
            moves.push(Direction::ALL[states[at].last()]);
            at = states[at].parent();
        }
        moves.reverse();
        moves
    });
    let answer = reach.win.map(|(at, _)| states[at].tilts() + 1);
    Solution { answer, moves, stats: reach.stats }
}

pub fn count(board: &Board, job: &Job, scratch: &mut Scratch) -> Census {
    let (reach, states) = run::<false>(board, job, scratch);
    let levels = states.chunk_by(|a, b| a.tilts() == b.tilts()).map(|level| level.len() as u64);
    Census { levels: levels.collect(), stats: reach.stats }
}
