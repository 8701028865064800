//! The last few moves of a depth-first search, played on [batches](super::batch).
//!
//! There is a queue for each number of moves left. A full queue is played in all four directions,
//! and the children that survive are gathered into the queue below:
//!
//! ```text
//!   3 left  [################################] ─ slide, survey ─► #..#...##......#.....#..
//!   2 left  [##########......................] ◄──── gather ──────┘
//! ```
//!
//! It makes the same cuts as `expand`, but keeps no table: this close to the leaves, searching a
//! position twice costs less than looking it up once.

use super::batch::{BATCH_LANES, Batch, BatchShape};
use super::bound;
use super::bound::Incumbent;
use super::buffer_cache::BufferCache;
use super::grid::Grid;
use super::slab::Lanes;
use crate::search::{Budget, Lease};

/// How often the queues above may be played before one that is not full is played too.
const LONGEST_WAIT: u32 = 8;

pub struct LeafSearch {
    /// The first has one move left, and each further one a move more.
    queues: Vec<Queue>,
    cache: BufferCache<Batch>,
}

/// The positions with one number of moves left.
struct Queue {
    positions: Batch,
    children: Batch,
    /// How often a queue above has been played while this one held a position.
    waited: u32,
}

impl LeafSearch {
    pub fn new(shape: BatchShape) -> Self {
        Self { queues: Vec::new(), cache: BufferCache::new(shape) }
    }

    /// Makes room for positions with so many moves left.
    #[inline]
    pub fn reserve(&mut self, left: usize, lease: &mut Lease) -> Result<(), Budget> {
        while self.queues.len() < left {
            let positions = self.cache.take(lease)?;
            match self.cache.take(lease) {
                Ok(children) => self.queues.push(Queue { positions, children, waited: 0 }),
                Err(_) => {
                    self.cache.put_back(positions);
                    return Err(Budget::Memory);
                }
            }
        }
        Ok(())
    }

    /// Adds a position, to be played along its open axes. Room for its moves must be
    /// [reserved](Self::reserve).
    pub fn push(
        &mut self,
        grid: &Grid,
        left: usize,
        open: [bool; 2],
        mirrors_sibling: bool,
        incumbent: &mut Incumbent,
    ) {
        let positions = &mut self.queues[left - 1].positions;
        positions.push_grid(grid, open, mirrors_sibling);
        if positions.is_full() {
            play(&mut self.queues[..left], incumbent);
        }
    }

    /// Plays whatever is still queued.
    pub fn drain(&mut self, incumbent: &mut Incumbent) {
        for left in (1..=self.queues.len()).rev() {
            if !self.queues[left - 1].positions.is_empty() {
                play(&mut self.queues[..left], incumbent);
            }
        }
    }
}

impl Drop for LeafSearch {
    fn drop(&mut self) {
        for queue in self.queues.drain(..).rev() {
            self.cache.clear_and_put_back(queue.children);
            self.cache.clear_and_put_back(queue.positions);
        }
    }
}

/// Plays and empties the last of the queues.
fn play(queues: &mut [Queue], incumbent: &mut Incumbent) {
    let (queue, below) = queues.split_last_mut().expect("a move is left");
    for sideways in [false, true] {
        if incumbent.has_reached_goal() {
            break;
        }
        let merged = queue.positions.scan(sideways);
        let in_play = queue.positions.in_play();
        incumbent.stats.nodes += 2 * count(in_play);
        incumbent.stats.cuts += 2 * (queue.positions.len() as u64 - count(in_play));
        // A closed lane merges nothing above the best tile, so whether it was scanned is no matter.
        incumbent.best = merged.into_iter().fold(incumbent.best, u8::max);
        if !below.is_empty() {
            slide(queue, false, below, incumbent);
            slide(queue, true, below, incumbent);
        }
    }
    queue.positions.clear();
    queue.waited = 0;
    // The few positions that get this far are the ones that raise the best tile, and each raise
    // cuts most of the remaining search. So they do not wait long for their batch to fill.
    for left in (1..=below.len()).rev() {
        below[left - 1].waited += u32::from(!below[left - 1].positions.is_empty());
        if below[left - 1].waited > LONGEST_WAIT {
            play(&mut below[..left], incumbent);
        }
    }
}

/// Slides a queue one way, and hands the survivors down.
fn slide(queue: &mut Queue, reversed: bool, below: &mut [Queue], incumbent: &mut Incumbent) {
    let left = below.len() as u8;
    let target = if incumbent.prune { incumbent.best + 1 } else { 0 };
    let demands = bound::demands(&[target; BATCH_LANES], [left; _]);
    // See `Scan::is_worth_sliding`.
    let repeats = if incumbent.prune && reversed { queue.positions.mirrors_sibling() } else { 0 };
    let mut survivors = queue.positions.slide(!repeats, reversed, &demands, &mut queue.children);
    incumbent.stats.cuts += count(queue.positions.in_play() & !survivors);
    if incumbent.prune && left == 1 {
        // With one move left, only a pair that merges into the target passes the bound.
        incumbent.best += u8::from(survivors != 0);
        return;
    }
    while survivors != 0 {
        let next = &mut below.last_mut().expect("a move is left").positions;
        survivors = next.gather(&mut queue.children, survivors);
        if next.is_full() {
            play(below, incumbent);
        }
    }
}

fn count(lanes: Lanes) -> u64 {
    lanes.count_ones().into()
}
