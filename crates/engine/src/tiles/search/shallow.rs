//! Shallow searches, of many boards at once.
//!
//! A shallow search has too few positions to fill a [batch](super::batch), but a group of boards
//! has enough. Each lane knows its board, and is held to that board's target tile. For the rows of
//! a level, and then for its columns:
//!
//! ```text
//!   3 left  [aabbccddeeff] [gghhiijj....]    1. scan all: each board's best tile rises
//!              │ │ │                         2. slide all, while the targets stand still
//!   2 left  [aaabcceeeeff] [hhhj........]    3. gather the survivors, and search that level
//! ```
//!
//! Until a board's answer turns up, its target is too low and little is cut. So the search first
//! follows a single move at each depth, which gets deep at little cost. After that few positions
//! survive, and it gathers the children of several moves into one level, to fill the lanes.
//!
//! A target changes only between those steps, and by its own board's positions alone. So a board's
//! counts depend neither on the rest of its group nor on where the batches end.

use super::batch::{BATCH_LANES, Batch, BatchShape};
use super::buffer_cache::BufferCache;
use super::slab::each_lane;
use super::{bound, kernel};
use crate::search::{Budget, Context, Lease};
use crate::tiles::Board;
use crate::{Engine, Split, Stats};

/// In deeper searches, positions recur so often that a transposition table pays.
const MAX_DEPTH: u64 = 6;
/// Larger boards fill the lanes of their rows, and their levels would leave the cache.
const MAX_SIZE: usize = 32;

/// Whether a board's search is shallow. That depends on nothing but its size and the options.
#[inline]
pub fn suits(board: &Board, context: &Context) -> bool {
    let options = context.options();
    let is_shallow = (1..=MAX_DEPTH).contains(&options.depth.limit()) && board.size() <= MAX_SIZE;
    is_shallow
        && options.techniques.engine == Engine::Fast
        && context.helpers(options.split == Split::Root).is_none()
}

/// How many of the first boards to search together: as many as a lane's byte can name, or as keep
/// the levels in the second-level cache.
pub fn group_length(boards: &[&Board], context: &Context) -> usize {
    let mut most = usize::MAX;
    let joins = |&(at, board): &(usize, &&Board)| {
        most = most.min(if board.size() <= 12 { 256 } else { 128 });
        at < most && suits(board, context)
    };
    boards.iter().enumerate().take_while(joins).count()
}

pub fn search(boards: &[&Board], context: &Context) -> Result<Vec<Tally>, Budget> {
    let options = context.options();
    let size = boards.iter().map(|board| board.size()).max().unwrap_or(1);
    let mut cache =
        BufferCache::new(BatchShape::new(size, kernel::select(options.techniques.kernel)));
    let mut lease = context.lease();
    let mut search = GroupSearch {
        prune: options.techniques.prune,
        tallies: boards.iter().map(|board| Tally::new(board)).collect(),
        batches: Vec::new(),
        children: cache.take(&mut lease)?,
        cache,
        lease,
    };
    for (owner, board) in boards.iter().enumerate() {
        // An empty board has no tile to double, which the bound takes for granted.
        if search.tallies[owner].best != 0 {
            search.make_room(0)?;
            let batch = search.batches.last_mut().expect("there is room");
            batch.push_board(board.size(), board.codes(), owner as u8);
        }
    }
    search.play(0, options.depth.limit() as u8 - 1, true)?;
    search.cache.clear_and_put_back(search.children);
    context.credit(search.tallies.iter().map(|tally| u64::from(tally.nodes)).sum());
    Ok(search.tallies)
}

struct GroupSearch {
    prune: bool,
    tallies: Vec<Tally>,
    /// The levels under way, one after another. Only the last batch of each may have room.
    batches: Vec<Batch>,
    children: Batch,
    cache: BufferCache<Batch>,
    lease: Lease,
}

impl GroupSearch {
    /// Searches and removes the level from `first` on, whose children have `left` moves left.
    /// The `opening` levels are the first at their depth.
    fn play(&mut self, first: usize, left: u8, mut opening: bool) -> Result<(), Budget> {
        let end = self.batches.len();
        for batch in &self.batches[first..] {
            batch
                .owners()
                .iter()
                .for_each(|&owner| self.tallies[usize::from(owner)].positions += 1);
        }
        // The move after which the children gathered so far are searched, besides the last.
        let early = if opening && left >= 2 { 0 } else { 1 };
        for (number, (sideways, reversed)) in MOVES.into_iter().enumerate() {
            if number % 2 == 0 {
                (first..end).for_each(|index| self.scan(index, sideways, left));
            }
            if left == 0 {
                continue;
            }
            // The batch scanned last is the likeliest to be in the cache.
            (first..end).rev().try_for_each(|index| self.slide(index, reversed, end, left))?;
            if left == 1 {
                self.tallies.iter_mut().for_each(Tally::settle);
            }
            if number == early || number == MOVES.len() - 1 {
                if self.batches.len() > end {
                    self.play(end, left - 1, opening)?;
                }
                opening = false;
            }
        }
        self.batches.drain(first..).for_each(|batch| self.cache.clear_and_put_back(batch));
        Ok(())
    }

    fn scan(&mut self, index: usize, sideways: bool, left: u8) {
        let batch = &mut self.batches[index];
        let merged = batch.scan(sideways);
        let tallies = &mut self.tallies[..];
        let owners = batch.owners();
        for lane in each_lane(batch.in_play()) {
            tallies[usize::from(owners[lane])].play_axis(merged[lane], left);
        }
    }

    /// Slides a batch, into the level from `next` on.
    fn slide(&mut self, index: usize, reversed: bool, next: usize, left: u8) -> Result<(), Budget> {
        let mut codes = [0; BATCH_LANES];
        if self.prune {
            for (code, &owner) in codes.iter_mut().zip(self.batches[index].owners()) {
                *code = self.tallies[usize::from(owner)].smallest_useful(left);
            }
        }
        let batch = &self.batches[index];
        let demand = bound::demand(&codes, left);
        let mut survivors = batch.slide(reversed, self.prune, demand, &mut self.children);
        if self.prune && left == 1 {
            for lane in each_lane(survivors) {
                self.tallies[usize::from(batch.owners()[lane])].end_in_target();
            }
            return Ok(());
        }
        while survivors != 0 {
            self.make_room(next)?;
            let batch = self.batches.last_mut().expect("there is room");
            survivors = batch.gather(&self.children, survivors);
        }
        Ok(())
    }

    /// Sees that the last batch has a free lane, and belongs to the level from `first` on.
    #[inline]
    fn make_room(&mut self, first: usize) -> Result<(), Budget> {
        if self.batches[first..].last().is_none_or(Batch::is_full) {
            self.batches.push(self.cache.take(&mut self.lease)?);
        }
        Ok(())
    }
}

/// The order of the moves, as whether each is sideways and whether it is reversed. A turn merges more
/// than a repeat of the last move's axis, and so raises the target sooner.
const MOVES: [(bool, bool); 4] = [(true, false), (true, true), (false, false), (false, true)];

/// What the shallow search of one board has found and done.
#[derive(Clone, Copy)]
pub struct Tally {
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The level being slid has a child whose last move makes the tile above `best`.
    pub doubles: bool,
    pub nodes: u32,
    /// The positions searched, with the first.
    pub positions: u32,
    /// The moves that were not cut, and after which nothing was left to search.
    pub endings: u32,
}

impl Tally {
    #[inline]
    pub fn new(board: &Board) -> Self {
        Self { best: board.top_code(), doubles: false, nodes: 0, positions: 0, endings: 0 }
    }

    /// Records both moves along an axis, whose largest merge makes the code `merged`.
    #[inline]
    pub fn play_axis(&mut self, merged: u8, left_after: u8) {
        self.best = self.best.max(merged);
        self.nodes += 2;
        self.endings += 2 * u32::from(left_after == 0);
    }

    /// Records a child that passes the bound with one move left. Only a pair that merges into the
    /// target does, so the child needs no search.
    #[inline]
    pub fn end_in_target(&mut self) {
        self.doubles = true;
        self.endings += 1;
    }

    /// Lets the target rise, once a whole level has been slid.
    #[inline]
    pub fn settle(&mut self) {
        self.best += u8::from(std::mem::take(&mut self.doubles));
    }

    #[inline]
    pub fn smallest_useful(&self, left: u8) -> u8 {
        bound::smallest_useful(self.best + 1, left)
    }

    #[inline]
    pub fn stats(&self) -> Stats {
        // Each of a position's four moves leads to a position, is an ending, or is cut.
        let cuts = 4 * self.positions - self.positions.saturating_sub(1) - self.endings;
        Stats { nodes: self.nodes.into(), cuts: cuts.into(), ..Stats::default() }
    }
}
