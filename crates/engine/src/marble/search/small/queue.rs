//! Breadth-first search of a small board, from the leaves of its trees. The queue and the visited set are plain arrays, and the
//! loop has no branch that depends on the board.
//!
//! Tilts are tried in alphabetical order, so each state is first reached by the first of its
//! shortest ways.

use super::sequences::LEAVES;
use super::stops::{BLUE_DROPPED, CELLS, Position, RED_DROPPED, SIDE, Stops};
use crate::{Direction, Stats};

/// More than there are states, since two marbles never share a cell.
const STATES: usize = CELLS * CELLS;

/// The marks of the positions in which a marble has dropped. No board's mark is as high.
const LOST: u8 = 0x7f;
const WON: u8 = 0xff;

/// When both marbles make for one cell, the rear one steps back. This is what that adds to the two
/// positions of an axis: nothing if they do not meet, else by whether red starts on the higher cell.
///
/// Take the row `# . R . B #`, with cells 0 to 3. Alone, each marble would stop on 0 to the left and
/// on 3 to the right. They meet and red starts lower, so `BACK[1][2]` applies. Its `blue` moves blue
/// to cell 1 in the low half of the word, and its `-second` moves red to cell 2 in the high half.
const BACK: [[i32; 4]; 2] = {
    let (row, blue, second) = (SIDE as i32, 1 << 8, 1 << 16);
    [
        [0, 0, -row + row * blue * second, -row * blue + row * second],
        [0, 0, blue - second, 1 - blue * second],
    ]
};

/// The positions after both tilts of an axis, worked out side by side in the halves of a word.
#[inline(always)]
fn tilt(stops: &Stops, position: Position, axis: usize) -> [Position; 2] {
    let red_from = usize::from(position) % CELLS;
    let blue_from = usize::from(position >> 8) % CELLS;
    let [first, second] = &stops.tables[axis];
    let both = |cell: usize| u32::from(first[cell]) | u32::from(second[cell]) << 16;
    let (red, blue) = (both(red_from), both(blue_from));
    // Marbles meet only within one track, and then they share both its ends.
    let back = BACK[axis][2 * usize::from(red == blue) + usize::from(red_from > blue_from)];
    let positions = (red | blue << 8).wrapping_add_signed(back);
    [positions as Position, (positions >> 16) as Position]
}

/// The positions after each tilt, in alphabetical order.
#[inline(always)]
fn all_tilts(stops: &Stops, position: Position) -> [Position; 4] {
    let [down, up] = tilt(stops, position, 0);
    let [left, right] = tilt(stops, position, 1);
    [down, left, right, up]
}

/// From the low end: a position in 16 bits, the axis to try next, and the number of tilts.
#[derive(Clone, Copy)]
pub struct QueueEntry(u32);

impl QueueEntry {
    #[inline(always)]
    pub fn new(position: Position, axis: usize, tilts: u32) -> Self {
        Self(u32::from(position) | (axis as u32) << 16 | tilts << 17)
    }

    /// One tilt later, and with the other axis next.
    #[inline(always)]
    fn then(self, position: Position) -> Self {
        Self((((self.0 & !0xffff) + (2 << 16)) ^ (1 << 16)) | u32::from(position))
    }

    fn position(self) -> Position {
        self.0 as Position
    }

    fn axis(self) -> usize {
        (self.0 >> 16) as usize % 2
    }

    fn tilts(self) -> u32 {
        self.0 >> 17
    }
}

pub struct StateQueue {
    /// The states in the order in which they were reached, and from which of them each was.
    states: [QueueEntry; STATES],
    parents: [u16; STATES],
    length: usize,
    /// The visited set. Each board has a mark of its own, so that it need not clear the set.
    marks: [u8; 1 << Position::BITS],
    mark: u8,
}

/// A state from which one more tilt wins.
#[derive(Clone, Copy)]
pub struct Win(usize);

impl StateQueue {
    pub fn new() -> Box<Self> {
        let mut queue = Box::new(Self {
            states: [QueueEntry(0); STATES],
            parents: [0; STATES],
            length: 0,
            marks: [0; _],
            mark: 0,
        });
        queue.fill_marks(RED_DROPPED, WON);
        queue.fill_marks(BLUE_DROPPED, LOST);
        queue.fill_marks(RED_DROPPED | BLUE_DROPPED, LOST);
        queue
    }

    /// Marks every pair of cells with these `DROPPED` bits.
    #[inline(never)]
    fn fill_marks(&mut self, dropped: Position, mark: u8) {
        let rows = self.marks[dropped.into()..].chunks_mut(1 << 8).take(CELLS);
        rows.for_each(|row| row[..CELLS].fill(mark));
    }

    /// Empties the queue and the visited set.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
        self.mark += 1;
        if self.mark == LOST {
            self.fill_marks(0, 0);
            self.mark = 1;
        }
    }

    /// Marks positions, in which no marble has dropped, as visited.
    // Inlined, it would take the positions out of vectors one by one, which is slower than loading them.
    #[inline(never)]
    pub fn mark_visited(&mut self, positions: &[Position; LEAVES]) {
        let mark = self.mark;
        positions.iter().for_each(|&position| self.marks[usize::from(position)] = mark);
    }

    /// Marks one such position as visited, and says whether it is new.
    #[inline(always)]
    pub fn visit(&mut self, position: Position) -> bool {
        std::mem::replace(&mut self.marks[usize::from(position)], self.mark) != self.mark
    }

    /// Appends a state if it `is_new`, with no branch. A root has a tag in place of a parent.
    #[inline(always)]
    pub fn push(&mut self, state: QueueEntry, parent: u16, is_new: bool) {
        self.states[self.length % STATES] = state;
        self.parents[self.length % STATES] = parent;
        self.length += usize::from(is_new);
    }

    /// Expands its states, and all that they lead to within the depth.
    #[inline(always)]
    pub fn search(&mut self, stops: &Stops, depth: u64, stats: &mut Stats) -> Option<Win> {
        let Self { states, parents, marks, mark, length } = self;
        let (mark, mut head, mut tail) = (*mark, 0, *length);
        let too_deep = QueueEntry::new(0, 0, depth.min(STATES as u64) as u32).0;
        let (mut repeats, mut win) = (0, None);
        while head < tail && states[head % STATES].0 < too_deep {
            let from = states[head % STATES];
            head += 1;
            // If the two positions are one, nothing moved or something dropped, and neither is new.
            let positions = tilt(stops, from.position(), from.axis());
            // All loads come before all stores, which a processor may not be allowed to reorder.
            let found = [marks[usize::from(positions[0])], marks[usize::from(positions[1])]];
            if found[0] | found[1] > LOST {
                win = Some(Win(head - 1));
                break;
            }
            for (position, found) in positions.into_iter().zip(found) {
                // Marks the position as visited, but keeps WON and LOST.
                marks[usize::from(position)] = found.max(mark);
                states[tail % STATES] = from.then(position);
                parents[tail % STATES] = head as u16 - 1;
                tail += usize::from(found < mark);
                repeats += u64::from(found == mark);
            }
        }
        stats.nodes += 2 * head as u64;
        stats.cuts += 2 * head as u64;
        // A tilt that drops a marble leads to no position, so it is no look-up of one.
        stats.table_probes += repeats + (tail - *length) as u64;
        stats.table_hits += repeats;
        *length = tail;
        win
    }

    pub fn tilts_to(&self, Win(at): Win) -> u32 {
        self.states[at].tilts() + 1
    }

    /// The tag of the root that a win comes from, and the moves from that root on.
    pub fn moves_to(&self, Win(mut at): Win, stops: &Stops) -> (u16, Vec<Direction>) {
        let first = |from: usize, wanted: &dyn Fn(Position) -> bool| {
            let way = all_tilts(stops, self.states[from].position()).into_iter().position(wanted);
            Direction::ALL[way.expect("the search made this tilt")]
        };
        let mut moves = vec![first(at, &|position| self.marks[usize::from(position)] == WON)];
        while self.states[at].tilts() > self.states[0].tilts() {
            let reached = self.states[at].position();
            at = self.parents[at].into();
            moves.push(first(at, &|position| position == reached));
        }
        moves.reverse();
        (self.parents[at], moves)
    }
}
