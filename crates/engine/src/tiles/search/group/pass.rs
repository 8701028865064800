//! One pass over the boards of a group: its levels, and the order in which it plays them.

use super::limits::most_positions;
use super::tallies::{PerBoard, Tallies, at_least, by_lane};
use super::ways::{Trail, Way};
use crate::search::{Budget, Context, Lease};
use crate::tiles::Board;
use crate::tiles::search::batch::{BATCH_LANES, Batch, BatchShape, LaneBytes};
use crate::tiles::search::bound;
use crate::tiles::search::buffer_cache::BufferCache;
use crate::tiles::search::slab::{Lanes, each_lane};

/// What a pass looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    LargerTile,
    /// A way to the best tile that is shorter, or as short and earlier in the alphabet.
    BetterWay,
}

/// A move of every lane: along its rows or its columns, and away from row 0 or towards it.
#[derive(Clone, Copy)]
struct Move {
    sideways: bool,
    reversed: bool,
}

/// Below the opening, this many levels search their turns before they play their other moves. The
/// rest gather all four moves, to fill the lanes.
const SPLIT_LEVELS: u8 = 4;

pub struct Passes<'a> {
    context: &'a Context<'a>,
    prune: bool,
    goal: Goal,
    /// The code that each board's children are held to during a step, or 0 if its pass is over.
    targets: PerBoard<u8>,
    /// The way that they are held to, if the goal is a better one.
    rivals: Vec<Way>,
    pub tallies: &'a mut Tallies,
    /// The levels under way, one after another. Only the last batch of each may have room.
    batches: Vec<Batch>,
    /// One for each lane of those batches. Empty unless the moves are wanted.
    trails: Vec<[Trail; BATCH_LANES]>,
    cache: BufferCache<Batch>,
    lease: Lease,
}

impl<'a> Passes<'a> {
    #[inline]
    pub fn new(context: &'a Context<'a>, shape: BatchShape, tallies: &'a mut Tallies) -> Self {
        Self {
            context,
            prune: context.options().techniques.prune,
            goal: Goal::LargerTile,
            targets: [0; _],
            rivals: Vec::new(),
            tallies,
            batches: Vec::new(),
            trails: Vec::new(),
            cache: BufferCache::new(shape),
            lease: context.lease(),
        }
    }

    /// Searches `depth` moves from the boards, each of which comes with its number.
    #[inline]
    pub fn run<'b>(
        &mut self,
        goal: Goal,
        boards: impl Iterator<Item = (usize, &'b &'b Board)>,
        depth: u8,
    ) -> Result<(), Budget> {
        self.goal = goal;
        for (owner, board) in boards {
            self.make_room(0)?.push_board(board.size(), board.codes(), owner as u8);
            // The depth-first search finds ways by searching again and again, so it pays later.
            let patience = if goal == Goal::BetterWay { 2 } else { 1 };
            self.tallies.work[owner].start(patience * most_positions(board.size()));
        }
        if !self.batches.is_empty() {
            self.trails.iter_mut().take(self.batches.len()).for_each(|it| it.fill(Trail::START));
            let mut children = self.cache.take(&mut self.lease)?;
            self.play(&mut children, 0, depth - 1, None)?;
            self.cache.clear_and_put_back(children);
        }
        Ok(())
    }

    /// Searches and removes the level from `first` on, whose children have `left` moves left. It is
    /// so many levels `below` the opening, or else part of that.
    fn play(
        &mut self,
        children: &mut Batch,
        first: usize,
        left: u8,
        below: Option<u8>,
    ) -> Result<(), Budget> {
        self.context.check()?;
        let end = self.batches.len();
        self.batches[first..].iter().for_each(|batch| self.tallies.count(batch, left == 0));
        // Turning the same way round keeps the tiles moving, where going back and forth soon wedges
        // them in a corner. But the moves into the corner are the first in the alphabet.
        let circles = self.goal == Goal::LargerTile && first > 0;
        // A turn merges more than a repeat of the last move's axis, and so raises the target sooner.
        let moves = [(true, circles), (true, !circles), (false, false), (false, true)];
        // The move after which the children gathered so far are searched, besides the last.
        let early = match below {
            None if left >= 2 => 0,
            Some(SPLIT_LEVELS..) => 3,
            _ => 1,
        };
        for (number, (sideways, reversed)) in moves.into_iter().enumerate() {
            if number % 2 == 0 {
                (first..end).for_each(|index| self.scan(index, sideways));
            }
            if left == 0 {
                continue;
            }
            self.fix_targets();
            // The batch scanned last is the likeliest to be in the cache.
            for index in (first..end).rev() {
                self.slide(index, Move { sideways, reversed }, left, children);
                self.pass_on(index, Move { sideways, reversed }, left, children, end)?;
            }
            if (number == early || number == 3) && self.batches.len() > end {
                let below = below.map_or((number > 0).then_some(0), |levels| Some(levels + 1));
                self.play(children, end, left - 1, below)?;
            }
        }
        self.batches.drain(first..).for_each(|batch| self.cache.clear_and_put_back(batch));
        Ok(())
    }

    /// Takes the targets of the next step from what has been found so far.
    fn fix_targets(&mut self) {
        let Tallies { best, ceiling, ways, work } = &self.tallies;
        let rise = u8::from(self.goal == Goal::LargerTile);
        for ((target, best), &ceiling) in
            self.targets[..work.len()].iter_mut().zip(best).zip(ceiling)
        {
            *target = if best + rise <= ceiling { best + rise } else { 0 };
        }
        if self.goal == Goal::BetterWay {
            self.rivals.clone_from(ways);
        }
    }

    /// Records the tiles that a batch merges along an axis.
    fn scan(&mut self, index: usize, sideways: bool) {
        let batch = &mut self.batches[index];
        let merged = batch.scan(sideways);
        // Making the best tile again matters only for the way to it.
        let rise = u8::from(self.trails.is_empty());
        let least = by_lane(&self.tallies.best, batch).map(|best| best + rise);
        for lane in each_lane(batch.in_play() & at_least(&merged, &least)) {
            let way = || self.trails[index][lane].merging(sideways);
            self.tallies.record(batch.owners()[lane], merged[lane], way);
        }
    }

    /// Slides a batch. The children stay open along the axes that may lead to the goal.
    ///
    /// Where a move met no three equal tiles in a row, its opposite leaves the same tiles in the same
    /// order, and a second move along that axis gives the same board after either. So the later of
    /// the two leaves that axis to the earlier. And if that second move merges nothing, a single move
    /// gives its board. Neither cut touches the first of the shortest ways to a tile.
    #[inline]
    fn slide(&self, index: usize, step: Move, left: u8, children: &mut Batch) {
        let batch = &self.batches[index];
        let targets = by_lane(&self.targets, batch);
        let mut lanes = batch.in_play() & at_least(&targets, &[1; _]);
        let mut lefts = [left; _];
        let mut later = if step.reversed { Lanes::MAX } else { 0 };
        if self.goal == Goal::BetterWay {
            let mut are_later: LaneBytes = [0; _];
            for (lane, &owner) in batch.owners()[..batch.len()].iter().enumerate() {
                let trail = self.trails[index][lane].after(step.sideways, step.reversed);
                lefts[lane] = trail.way().moves_left(self.rivals[usize::from(owner)]);
                are_later[lane] = trail.ends_late().into();
            }
            lanes &= at_least(&lefts, &[1; _]);
            later = at_least(&are_later, &[1; _]);
        }
        if !self.prune {
            batch.slide(lanes, step.reversed, &bound::demands(&[0; _], lefts), children);
            return;
        }
        if step.reversed {
            lanes &= batch.merges() | !batch.mirrors_sibling();
        }
        batch.slide(lanes, step.reversed, &bound::demands(&targets, lefts), children);
        children.defer_to_siblings(later);
    }

    /// Gathers the open children of a batch into the level from `next` on.
    #[inline]
    fn pass_on(
        &mut self,
        index: usize,
        Move { sideways, reversed }: Move,
        left: u8,
        children: &mut Batch,
        next: usize,
    ) -> Result<(), Budget> {
        let [columns, rows] = children.open();
        let mut survivors = columns | rows;
        if self.prune && left == 1 {
            // With one move left, only a pair that merges into the target passes the bound.
            for lane in each_lane(survivors) {
                let owner = children.owners()[lane];
                self.tallies.work[usize::from(owner)].end();
                self.tallies.record(owner, self.targets[usize::from(owner)], || {
                    let trail = self.trails[index][lane].after(sideways, reversed);
                    let along = |open: Lanes, sideways| {
                        if open >> lane & 1 != 0 { trail.merging(sideways) } else { Way::NONE }
                    };
                    along(columns, false).min(along(rows, true))
                });
            }
            return Ok(());
        }
        while survivors != 0 {
            let batch = self.make_room(next)?;
            let filled = batch.len();
            let rest = batch.gather(children, survivors);
            if let Ok([from, to]) = self.trails.get_disjoint_mut([index, self.batches.len() - 1]) {
                for (lane, trail) in each_lane(survivors & !rest).zip(&mut to[filled..]) {
                    *trail = from[lane].after(sideways, reversed);
                }
            }
            survivors = rest;
        }
        Ok(())
    }

    /// The last batch, which has a free lane and belongs to the level from `first` on.
    #[inline(always)]
    fn make_room(&mut self, first: usize) -> Result<&mut Batch, Budget> {
        if self.batches[first..].last().is_none_or(Batch::is_full) {
            self.add_batch()?;
        }
        Ok(self.batches.last_mut().expect("there is room"))
    }

    fn add_batch(&mut self) -> Result<(), Budget> {
        self.batches.push(self.cache.take(&mut self.lease)?);
        if !self.tallies.ways.is_empty() && self.trails.len() < self.batches.len() {
            self.lease.grow_sparingly(size_of::<[Trail; BATCH_LANES]>())?;
            self.trails.push([Trail::START; _]);
        }
        Ok(())
    }
}
