//! The last few moves of the search, played on [batches](super::batch) of 32 positions.
//!
//! There is a queue for each number of moves left. A full queue is played in all four directions,
//! and the children that survive are gathered into the queue below:
//!
//! ```text
//!   3 left  [################################] ─ slide, survey ─► #..#...##......#.....#..
//!   2 left  [##########......................] ◄──── gather ──────┘
//! ```
//!
//! It makes the same cuts as [`expand`](super::expand), but keeps no table: this close to the
//! leaves, searching a position twice costs less than looking it up once.

use super::batch::{Batch, Lanes};
use super::bound;
use super::grid::{Grid, LANES};
use super::kernel::Kernel;
use crate::Stats;

/// How often the queues above may be played before one that is not full is played too.
const PATIENCE: u32 = 8;

/// What the positions of one search are measured against, and what it has done.
pub struct Standing {
    pub prune: bool,
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The code at which the search may stop.
    pub goal: u8,
    pub stats: Stats,
}

/// The positions with one number of moves left.
pub struct Queue {
    positions: Batch,
    filled: usize,
    /// The lanes to play along the columns, and along the rows.
    open: [Lanes; 2],
    /// The lanes whose last move left the same tiles in the same order as its opposite.
    mirrors_sibling: Lanes,
    children: Batch,
    /// How often a queue above has been played while this one held a position.
    waited: u32,
}

impl Queue {
    pub fn with_room(side: usize) -> Self {
        let positions = Batch::with_room(side);
        let children = Batch::with_room(side);
        Self { positions, filled: 0, open: [0; 2], mirrors_sibling: 0, children, waited: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub fn clear(&mut self) {
        self.positions.clear();
        self.filled = 0;
        self.open = [0; 2];
        self.mirrors_sibling = 0;
        self.waited = 0;
    }

    fn take_lane(&mut self, open: [bool; 2], mirrors_sibling: bool) {
        self.open[0] |= Lanes::from(open[0]) << self.filled;
        self.open[1] |= Lanes::from(open[1]) << self.filled;
        self.mirrors_sibling |= Lanes::from(mirrors_sibling) << self.filled;
        self.filled += 1;
    }
}

/// Adds a position to the last of the queues, which has as many moves left as there are queues.
pub fn push(
    kernel: &dyn Kernel,
    queues: &mut [Queue],
    grid: &Grid,
    open: [bool; 2],
    mirrors_sibling: bool,
    standing: &mut Standing,
) {
    let queue = queues.last_mut().expect("a move is left");
    queue.positions.insert(grid, queue.filled);
    queue.take_lane(open, mirrors_sibling);
    if queue.filled == LANES {
        play(kernel, queues, standing);
    }
}

/// Plays whatever is still queued.
pub fn drain(kernel: &dyn Kernel, queues: &mut [Queue], standing: &mut Standing) {
    for left in (1..=queues.len()).rev() {
        if !queues[left - 1].is_empty() {
            play(kernel, &mut queues[..left], standing);
        }
    }
}

fn play(kernel: &dyn Kernel, queues: &mut [Queue], standing: &mut Standing) {
    let (queue, below) = queues.split_last_mut().expect("a move is left");
    for (open, sideways) in queue.open.into_iter().zip([false, true]) {
        let tried = u64::from(open.count_ones());
        standing.stats.cuts += 2 * (queue.filled as u64 - tried);
        if open == 0 || standing.best >= standing.goal {
            continue;
        }
        standing.stats.nodes += 2 * tried;
        if sideways {
            kernel.transpose_batch(&mut queue.positions);
        }
        let scan = kernel.scan_batch(&queue.positions);
        standing.best = standing.best.max(scan.merged);
        if below.is_empty() {
            continue;
        }
        let echoes =
            if standing.prune && !sideways { !scan.merges & queue.mirrors_sibling } else { 0 };
        for (useful, reversed) in
            [(open & (scan.merges | scan.gaps), false), (open & !echoes, true)]
        {
            let mut child_open = [0; 2];
            if useful != 0 {
                let demand =
                    bound::demand(standing.best + 1, below.len() as u64).filter(|_| standing.prune);
                let passing = kernel.slide_batch(
                    &queue.positions,
                    reversed,
                    &mut queue.children,
                    demand.unwrap_or_default(),
                );
                child_open = passing.map(|lanes| lanes & useful);
            }
            standing.stats.cuts += tried - u64::from((child_open[0] | child_open[1]).count_ones());
            if standing.prune && below.len() == 1 && child_open != [0; 2] {
                // With one move left, only a pair that merges into the target passes the bound.
                standing.best += 1;
            } else {
                hand_down(kernel, &queue.children, child_open, !scan.triples, below, standing);
            }
        }
    }
    queue.clear();
    // The few positions that get this far are the ones that raise the best tile, and each raise
    // cuts most of the remaining search. So they do not wait long for company.
    for left in (1..=below.len()).rev() {
        below[left - 1].waited += u32::from(!below[left - 1].is_empty());
        if below[left - 1].waited > PATIENCE {
            play(kernel, &mut below[..left], standing);
        }
    }
}

fn hand_down(
    kernel: &dyn Kernel,
    children: &Batch,
    open: [Lanes; 2],
    mirrors_sibling: Lanes,
    queues: &mut [Queue],
    standing: &mut Standing,
) {
    let mut waiting = open[0] | open[1];
    while waiting != 0 {
        let queue = queues.last_mut().expect("a move is left");
        let mut picks = [u8::MAX; LANES];
        while waiting != 0 && queue.filled < LANES {
            let lane = waiting.trailing_zeros();
            waiting &= waiting - 1;
            picks[queue.filled] = lane as u8;
            queue.take_lane(
                open.map(|lanes| lanes >> lane & 1 != 0),
                mirrors_sibling >> lane & 1 != 0,
            );
        }
        kernel.gather(children, &picks, &mut queue.positions);
        if queue.filled == LANES {
            play(kernel, queues, standing);
        }
    }
}
