//! Breadth-first search of boards up to 10×10 with one marble of each colour, without allocating.
//!
//! The inside of such a board is at most 8×8, so a byte for each cell fits one 64-byte vector and
//! the visited set is a plain array. The search's loop has no branch that depends on the board.
//!
//! After a tilt only the two tilts of the other axis are tried. Repeating it moves nothing, and
//! reversing it ends where the opposite tilt would have ended a move sooner.

use crate::marble::Board;
use crate::marble::board::{BLUE, HOLE, RED, WALL};
use crate::search::Context;
use crate::{Census, Direction, Solution, Stats};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u64x8};

const SIDE: usize = 8;
const CELLS: usize = SIDE * SIDE;
/// More than there are states, since two marbles never share a cell.
const STATES: usize = CELLS * CELLS;
/// Where a marble stops if it drops. A step back from here still lies past every cell.
const DROPPED: u8 = 80;
/// The marbles' cells make one place, `red * STRIDE + blue`.
const STRIDE: usize = 128;
const PLACES: usize = STRIDE * STRIDE;
/// When both marbles make for one cell, the rear one steps back. This is what that adds to the two
/// places of an axis: nothing if they do not meet, else by whether red starts on the higher cell.
///
/// Take the row `# . R . B #`, with cells 0 to 3. Alone, each marble would stop on 0 to the left and
/// on 3 to the right, so the places are `0 * STRIDE + 0` in the low half of the word and
/// `3 * STRIDE + 3` in the high half. They meet and red starts lower, so `BACK[1][2]` applies. Its
/// `1` moves blue to cell 1 in the low half, and its `-red * second` moves red to cell 2 in the high.
const BACK: [[i32; 4]; 2] = {
    let row = SIDE as i32;
    let red = STRIDE as i32;
    let second = 1 << 16;
    [
        [0, 0, -row * red + row * second, -row + row * red * second],
        [0, 0, 1 - red * second, red - second],
    ]
};
/// The marks of the places at which a marble has dropped. No round is as high.
const LOST: u8 = 0x7f;
const WON: u8 = 0xff;

/// From the low end: a place in 16 bits, the axis to try next, and the number of tilts.
#[derive(Clone, Copy)]
struct State(u32);

impl State {
    #[inline(always)]
    fn new(place: usize, axis: usize, tilts: u32) -> Self {
        Self(place as u32 | (axis as u32) << 16 | tilts << 17)
    }

    /// One tilt later, and with the other axis next.
    #[inline(always)]
    fn then(self, place: usize) -> Self {
        Self((((self.0 & !0xffff) + (2 << 16)) ^ (1 << 16)) | place as u32)
    }

    fn place(self) -> usize {
        self.0 as usize % PLACES
    }

    fn axis(self) -> usize {
        (self.0 >> 16) as usize % 2
    }

    fn tilts(self) -> u64 {
        (self.0 >> 17).into()
    }
}

struct Buffers {
    /// The states in the order in which they were reached, and from which of them each was.
    queue: [State; STATES],
    parents: [u16; STATES],
    /// The round in which each place was last seen, so that a new board need not clear it.
    marks: [u8; PLACES],
    round: u8,
}

impl Buffers {
    fn new() -> Box<Self> {
        let mut buffers = Box::new(Self {
            queue: [State(0); STATES],
            parents: [0; STATES],
            marks: [LOST; PLACES],
            round: LOST,
        });
        buffers.marks[usize::from(DROPPED) * STRIDE..][..CELLS].fill(WON);
        buffers
    }

    #[inline(always)]
    fn next_round(&mut self) -> u8 {
        self.round += 1;
        if self.round >= LOST {
            self.marks.chunks_exact_mut(STRIDE).take(CELLS).for_each(|row| row[..CELLS].fill(0));
            self.round = 1;
        }
        self.round
    }
}

/// What one thread reuses for every board.
#[derive(Default)]
pub struct Scratch(Option<Box<Buffers>>);

pub fn fits(board: &Board) -> bool {
    board.is_pair() && board.rows().max(board.cols()) <= SIDE + 2
}

/// Where a lone marble stops, for each axis, its two tilts and each cell; and where the marbles start.
struct Stops {
    stops: [[[u8; CELLS]; 2]; 2],
    start: usize,
}

#[inline(always)]
fn lay_out<S: Simd>(simd: S, board: &Board) -> Stops {
    const WALLS: u64 = u64::from_ne_bytes([WALL; 8]);
    let symbols = board.symbols();
    let cols = board.cols().min(SIDE + 2);
    let outside = u64::MAX.checked_shl(8 * (cols as u32 - 2)).unwrap_or(0);
    let padded;
    let symbols: &[u8; REACH] = if let Some(symbols) = symbols.first_chunk() {
        symbols
    } else {
        padded = pad(symbols);
        &padded
    };
    let row = |row: usize| {
        let word = symbols[(row + 1) * cols + 1..].first_chunk().expect("within reach");
        let outside = if row + 2 < board.rows() { outside } else { u64::MAX };
        (u64::from_le_bytes(*word) & !outside | WALLS & outside).to_le()
    };
    let cells: u8x64<S> =
        u64x8::load_array(simd, [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)])
            .bitcast();
    let all = u8x64::splat(simd, u8::MAX);
    let none = u8x64::splat(simd, 0);
    let walls = cells.simd_eq(WALL).select(all, none);
    let holes = cells.simd_eq(HOLE).select(all, none);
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
    // Down and up, then left and right.
    let nearest = [
        onwards!(none, 8 16 32),
        backwards!(none, 8 16 32),
        backwards!(column.simd_eq(0).select(all, none), 1 2 4),
        onwards!(column.simd_eq(SIDE as u8 - 1).select(all, none), 1 2 4),
    ];
    let mut stops = [[[0; CELLS]; 2]; 2];
    for (stops, nearest) in stops.as_flattened_mut().iter_mut().zip(nearest) {
        (nearest & 1)
            .simd_eq(0)
            .select(nearest >> 1, u8x64::splat(simd, DROPPED))
            .store_array(stops);
    }
    let red = cells.simd_eq(RED).to_bitmask().trailing_zeros() as usize;
    let blue = cells.simd_eq(BLUE).to_bitmask().trailing_zeros() as usize;
    Stops { stops, start: red * STRIDE + blue }
}

/// How many symbols it takes to read eight from the start of each inner row, at any width.
const REACH: usize = SIDE * (SIDE + 2) + 1 + SIDE;

fn pad(symbols: &[u8]) -> [u8; REACH] {
    let mut padded = [WALL; REACH];
    padded[..symbols.len()].copy_from_slice(symbols);
    padded
}

const fn numbered() -> [u8; CELLS] {
    let mut numbers = [0; CELLS];
    let mut cell = 0;
    while cell < CELLS {
        numbers[cell] = cell as u8;
        cell += 1;
    }
    numbers
}

impl Stops {
    /// The places after both tilts of an axis, worked out side by side in the halves of a word.
    #[inline(always)]
    fn tilt(&self, place: usize, axis: usize) -> [usize; 2] {
        let red_from = place / STRIDE % CELLS;
        let blue_from = place % CELLS;
        let [first, second] = &self.stops[axis];
        let stops = |cell: usize| u32::from(first[cell]) | u32::from(second[cell]) << 16;
        let red = stops(red_from);
        let blue = stops(blue_from);
        // Marbles meet only within one run of floor, and then they share both its ends.
        let back = BACK[axis][2 * usize::from(red == blue) + usize::from(red_from > blue_from)];
        let places = (red * STRIDE as u32 + blue).wrapping_add_signed(back) as usize;
        [places % PLACES, (places >> 16) % PLACES]
    }

    /// The places after each tilt, in alphabetical order.
    #[inline(always)]
    fn tilts(&self, place: usize) -> [usize; 4] {
        let [down, up] = self.tilt(place, 0);
        let [left, right] = self.tilt(place, 1);
        [down, left, right, up]
    }
}

/// How far a search got.
struct Reach {
    states: usize,
    /// The state from which a tilt wins.
    win: Option<usize>,
    nodes: u64,
    /// Tilts that led to a state that had been reached before.
    repeats: u64,
    /// States, the start apart, from which tilts were tried.
    expanded: usize,
}

/// Tilts are tried in alphabetical order, so each state is first reached by the first of its
/// shortest ways.
#[inline(always)]
fn search<const UNTIL_WON: bool>(layout: &Stops, depth: u64, buffers: &mut Buffers) -> Reach {
    let round = buffers.next_round();
    let Buffers { queue, parents, marks, .. } = buffers;
    marks[layout.start % PLACES] = round;
    queue[0] = State::new(layout.start, 0, 0);
    let mut head = 1;
    let mut tail = 1;
    let mut repeats = 0;
    if depth == 0 {
        return Reach { states: 1, win: None, nodes: 0, repeats, expanded: 0 };
    }
    for (way, place) in layout.tilts(layout.start).into_iter().enumerate() {
        let mark = marks[place];
        if UNTIL_WON && mark == WON {
            return Reach {
                states: tail,
                win: Some(0),
                nodes: way as u64 + 1,
                repeats,
                expanded: 0,
            };
        }
        marks[place] = mark.max(round);
        let upright = matches!(Direction::ALL[way], Direction::Down | Direction::Up);
        queue[tail] = State::new(place, upright.into(), 1);
        parents[tail] = 0;
        tail += usize::from(mark < round);
        repeats += u64::from(mark == round);
    }
    let too_deep = State::new(0, 0, depth.min(STATES as u64) as u32).0;
    while head < tail && queue[head % STATES].0 < too_deep {
        let from = queue[head % STATES];
        // If the two places are one, nothing moved or something dropped, and neither is new.
        let places = layout.tilt(from.place(), from.axis());
        // All loads come before all stores, which a processor may not be allowed to reorder.
        let found = places.map(|place| marks[place]);
        if UNTIL_WON && found[0] | found[1] > LOST {
            let nodes = 4 + 2 * head as u64;
            return Reach { states: tail, win: Some(head), nodes, repeats, expanded: head };
        }
        for (place, mark) in places.into_iter().zip(found) {
            marks[place] = mark.max(round);
            queue[tail % STATES] = from.then(place);
            parents[tail % STATES] = head as u16;
            tail += usize::from(mark < round);
            repeats += u64::from(mark == round);
        }
        head += 1;
    }
    Reach { states: tail, win: None, nodes: 2 + 2 * head as u64, repeats, expanded: head - 1 }
}

impl Reach {
    /// A tilt that drops a marble leads to no position, so it is no look-up of one.
    fn stats(&self) -> Stats {
        Stats {
            nodes: self.nodes,
            table_probes: self.repeats + self.states as u64 - 1,
            table_hits: self.repeats,
            cuts: 2 * self.expanded as u64,
        }
    }
}

impl Buffers {
    /// The tilts that lead to a state of the queue, and then the first that wins.
    fn moves(&self, layout: &Stops, mut at: usize) -> Vec<Direction> {
        let first = |from: usize, wanted: &dyn Fn(usize) -> bool| {
            let way = layout.tilts(self.queue[from].place()).into_iter().position(wanted);
            Direction::ALL[way.expect("the search made this tilt")]
        };
        let mut moves = vec![first(at, &|place| self.marks[place] == WON)];
        while at != 0 {
            let reached = self.queue[at].place();
            at = self.parents[at].into();
            moves.push(first(at, &|place| place == reached));
        }
        moves.reverse();
        moves
    }
}

#[inline]
pub fn solve(board: &Board, context: &Context, scratch: &mut Scratch) -> Solution {
    let buffers = scratch.0.get_or_insert_with(Buffers::new);
    let options = context.options();
    let (reach, moves) = dispatch!(Level::new(), simd => {
        let layout = lay_out(simd, board);
        let reach = search::<true>(&layout, options.depth.limit(), buffers);
        let moves = reach.win.filter(|_| options.moves).map(|at| buffers.moves(&layout, at));
        (reach, moves)
    });
    context.credit(reach.nodes);
    let answer = reach.win.map(|at| buffers.queue[at].tilts() + 1);
    Solution { answer, moves, stats: reach.stats() }
}

pub fn count(board: &Board, context: &Context, scratch: &mut Scratch) -> Census {
    let buffers = scratch.0.get_or_insert_with(Buffers::new);
    let depth = context.options().depth.limit();
    let reach =
        dispatch!(Level::new(), simd => search::<false>(&lay_out(simd, board), depth, buffers));
    context.credit(reach.nodes);
    let levels = buffers.queue[..reach.states].chunk_by(|a, b| a.tilts() == b.tilts());
    Census { levels: levels.map(|level| level.len() as u64).collect(), stats: reach.stats() }
}
