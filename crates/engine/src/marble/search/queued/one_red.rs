//! One red marble, and at most one blue. A state is one number, and the visited set has a bit for
//! each. Only a drop makes the loop branch: it does not even stop between levels.

use super::ends::{DROPPED, Ends, Stops};
use super::{Outcome, Searched, link, other_axis};
use crate::marble::Board;
use crate::search::Context;
use crate::search::queue::{BufferLease, lengthen, level_sizes};
use crate::{Budget, Stats};
use std::cell::Cell;
use std::hint::select_unpredictable;

/// With a blue marble, the bits of more cells would leave the cache.
const MOST_CELLS: usize = 64 * 64;
/// The most states that are expanded between two looks at the clock and at the room that is left.
const STRIDE: usize = 256;

thread_local! {
    static KEPT: Cell<Buffers> = Cell::default();
}

#[derive(Default)]
struct Buffers {
    /// Each state and its link, in the order in which they were reached, and then stale ones. A state
    /// is twice a number, which has the red marble's cell above the blue one's.
    states: Vec<[u32; 2]>,
    /// Where each level ends in that list.
    level_ends: Vec<u32>,
    /// Clear between searches.
    visited: Vec<u8>,
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// The states that have been expanded, and that have been reached.
    head: usize,
    tail: usize,
    /// The level that is being expanded, and where it ends.
    level: usize,
    level_end: usize,
    /// The tilts that dropped a marble.
    endings: usize,
}

pub fn suits(board: &Board, marbles: &[u32]) -> bool {
    marbles.len() == 1 || (board.is_pair() && board.symbols().len() <= MOST_CELLS)
}

pub struct Search<'a> {
    context: &'a Context<'a>,
    ends: Ends<'a>,
    buffers: Buffers,
    lease: BufferLease,
    /// Of the blue marble's cell in a state. With none, that marble is 0 and so not there.
    blue_bits: u32,
    progress: Progress,
}

/// The states after both tilts of an axis, and the `DROPPED` bits of the red and the blue marble.
/// Each word has the first tilt in its low half. A half in which a marble dropped holds no state.
#[inline(always)]
fn tilt(state: u32, axis: usize, blue_bits: u32, stops: &mut impl Stops) -> (u64, [u64; 2]) {
    const BOTH_DROPPED: u64 = DROPPED as u64 * (1 << 32 | 1);
    let (red_from, blue_from) = (state >> blue_bits & !1, state & ((2 << blue_bits) - 1));
    let (red, blue) = (stops.of(red_from, axis), stops.of(blue_from, axis));
    let [gain, loss] = stops.piling(axis);
    let piled = |red: u64, blue: u64| (red << blue_bits).wrapping_add(blue);
    let piling = select_unpredictable(red_from > blue_from, piled(gain, loss), piled(loss, gain));
    // Piling in a hole neither borrows from the other half nor carries into it.
    let states = piled(red & !BOTH_DROPPED, blue & !BOTH_DROPPED);
    let states = states.wrapping_add(select_unpredictable(red == blue, piling, 0));
    (states, [red & BOTH_DROPPED, blue & BOTH_DROPPED])
}

/// Marks states as visited, and appends those that were not, with no branch. If two of them are the
/// same, it must have been visited.
///
/// All look-ups come first. A processor may hold a load back until it knows where the stores before
/// it go, and where a state is appended depends on its look-up.
#[inline(always)]
fn visit<const COUNT: usize>(
    entries: [[u32; 2]; COUNT],
    states: &mut [[u32; 2]],
    visited: &mut [u8],
    tail: &mut usize,
) {
    let mark = |[state, _]: [u32; 2]| (state as usize / 16, 1u8 << (state / 2 % 8));
    let mut is_new = [false; COUNT];
    for (is_new, (byte, bit)) in is_new.iter_mut().zip(entries.map(mark)) {
        *is_new = visited[byte] & bit == 0;
    }
    entries.map(mark).into_iter().for_each(|(byte, bit)| visited[byte] |= bit);
    for (entry, is_new) in entries.into_iter().zip(is_new) {
        states[*tail] = entry;
        *tail += usize::from(is_new);
    }
}

impl Buffers {
    /// Visits the state in one half of a [`tilt`], unless a marble dropped. Returns whether that wins.
    #[inline(always)]
    fn play(
        (states, visited): (&mut [[u32; 2]], &mut [u8]),
        (tilted, drops): (u64, [u64; 2]),
        half: usize,
        link: u32,
        progress: &mut Progress,
    ) -> bool {
        let [state, red, blue] =
            [tilted, drops[0], drops[1]].map(|word| (word >> (32 * half)) as u32);
        if red | blue == 0 {
            visit([[state, link]], states, visited, &mut progress.tail);
        } else {
            progress.endings += 1;
        }
        red > blue
    }

    /// Expands up to so many states. If that ends the search, it returns the win, if there is one.
    #[inline(never)]
    fn expand(
        &mut self,
        mut stops: impl Stops,
        most: usize,
        task: Task,
        progress: &mut Progress,
    ) -> Option<Option<u32>> {
        let (states, visited, mut now) = (&mut self.states[..], &mut self.visited[..], *progress);
        let (level_ends, last) = (&mut self.level_ends[..], now.head + most);
        let ended = 'search: loop {
            let starts_a_level = now.head == now.level_end;
            now.level += usize::from(starts_a_level);
            now.level_end = select_unpredictable(starts_a_level, now.tail, now.level_end);
            level_ends[now.level] = now.level_end as u32;
            if now.head == now.tail || now.level as u64 >= task.depth {
                break Some(None);
            }
            let [state, came_by] = states[now.head];
            let axis = other_axis(came_by);
            let tilted = tilt(state, axis, task.blue_bits, &mut stops);
            let links = [link(now.head, axis), link(now.head, 3 - axis)];
            if tilted.1[0] | tilted.1[1] == 0 {
                // If both tilts lead to one state, neither moved anything.
                let entries = [[tilted.0 as u32, links[0]], [(tilted.0 >> 32) as u32, links[1]]];
                visit(entries, states, visited, &mut now.tail);
            } else {
                for (half, link) in links.into_iter().enumerate() {
                    if Self::play((states, visited), tilted, half, link, &mut now) && task.until_won
                    {
                        break 'search Some(Some(link));
                    }
                }
            }
            now.head += 1;
            if now.head == last {
                break None;
            }
        };
        *progress = now;
        ended
    }
}

#[derive(Clone, Copy)]
struct Task {
    blue_bits: u32,
    depth: u64,
    until_won: bool,
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board, marbles: &[u32], context: &'a Context) -> Result<Self, Budget> {
        let of_colour =
            |colour| marbles.iter().find(|&&it| it & 1 == colour).map_or(0, |it| it & !1);
        let blue_bits =
            if marbles.len() == 1 { 0 } else { (board.symbols().len() - 1).ilog2() + 1 };
        let (ends, buffers) = (Ends::new(board), KEPT.take());
        let (lease, progress) = Default::default();
        let mut search = Self { context, ends, buffers, lease, blue_bits, progress };
        search.make_room()?;
        let Buffers { states, level_ends, visited } = &mut search.buffers;
        visit(
            [[of_colour(0) << blue_bits | of_colour(1), 0]],
            states,
            visited,
            &mut search.progress.tail,
        );
        (level_ends[0], search.progress.level_end) = (1, 1);
        Ok(search)
    }

    /// For the children of a stride of states.
    #[inline(always)]
    fn make_room(&mut self) -> Result<(), Budget> {
        let room = (self.progress.tail + 2 * STRIDE + 8).next_power_of_two();
        let levels = (self.progress.level + STRIDE + 2).next_power_of_two();
        let bytes = (self.ends.cells() << self.blue_bits).div_ceil(8);
        // A list exists twice while it moves.
        self.lease.cover(self.context, bytes + (8 * room + 4 * levels) * 3 / 2)?;
        if self.buffers.visited.len() < bytes {
            // The system clears only the pages that a search touches.
            self.buffers.visited = bytemuck::try_zeroed_vec(bytes).map_err(|()| Budget::Memory)?;
        }
        lengthen(&mut self.buffers.level_ends, levels, 0)?;
        lengthen(&mut self.buffers.states, room, [0; 2])
    }

    #[inline(always)]
    pub fn run(&mut self, until_won: bool) -> (Outcome, Stats) {
        let outcome = self.search(until_won);
        let Progress { head, tail, endings, .. } = self.progress;
        // Only the start tries both axes.
        let states = head + usize::from(matches!(outcome, Ok(Some(_))));
        let nodes = 2 * (states + usize::from(states > 0)) as u64;
        self.context.credit(nodes);
        let table_probes = nodes - endings as u64;
        let table_hits = table_probes + 1 - tail as u64;
        (outcome, Stats { nodes, table_probes, table_hits, cuts: nodes.saturating_sub(4) })
    }

    fn search(&mut self, until_won: bool) -> Outcome {
        let Self { context, blue_bits, .. } = *self;
        if context.depth_limit() == 0 {
            return Ok(None);
        }
        self.ends.build_table_if_it_pays(context);
        let Buffers { states, visited, .. } = &mut self.buffers;
        let (start, stops) = (states[0][0], &mut &mut self.ends);
        let tilted = [tilt(start, 0, blue_bits, stops), tilt(start, 1, blue_bits, stops)];
        for (place, axis) in [0, 1, 1, 0].into_iter().enumerate() {
            let link = link(0, place);
            if Buffers::play((states, visited), tilted[axis], place / 2, link, &mut self.progress)
                && until_won
            {
                return Ok(Some(link));
            }
        }
        self.progress.head = 1;
        loop {
            let task = Task { blue_bits, depth: context.depth_limit(), until_won };
            let Self { ends, buffers, progress, .. } = self;
            let ended = match ends.table() {
                Some(table) => buffers.expand(table, STRIDE, task, progress),
                None => buffers.expand(&mut *ends, STRIDE / 16, task, progress),
            };
            if let Some(win) = ended {
                return Ok(win);
            }
            context.check()?;
            self.ends.build_table_if_it_pays(context);
            self.make_room()?;
        }
    }
}

impl Searched for Search<'_> {
    fn moves(&self) -> u64 {
        self.progress.level as u64
    }

    fn level_sizes(&self) -> Vec<u64> {
        level_sizes(&self.buffers.level_ends[..=self.progress.level])
    }

    fn link(&self, state: usize) -> u32 {
        self.buffers.states[state][1]
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        let Buffers { states, level_ends, visited } = &mut self.buffers;
        let bytes = size_of_val(&states[..]) + size_of_val(&level_ends[..]) + visited.len();
        if BufferLease::may_keep(self.context, bytes) {
            // Clearing a cache line takes about as long as clearing one state's byte.
            let (states, used) =
                (&states[..self.progress.tail], (self.ends.cells() << self.blue_bits).div_ceil(8));
            match visited.get_mut(..used) {
                Some(all) if used < 64 * states.len() => all.fill(0),
                _ => states.iter().for_each(|&[state, _]| visited[state as usize / 16] = 0),
            }
            KEPT.set(std::mem::take(&mut self.buffers));
        }
    }
}
