//! The naive engines' ways through the moves of a board. They share nothing with the fast ones.

use super::Lease;
use super::trace::{self, Label};
use super::{Census, Context, Depth, Stats};
use crate::{Budget, Direction, Known, Puzzle, SearchError};
use rayon::prelude::*;
use std::collections::HashSet;

/// About how many bytes a board takes in a collection.
fn footprint<B: Puzzle>(board: &B) -> usize {
    let (rows, cols) = board.dimensions();
    rows * cols + 3 * size_of::<B>() + 32
}

/// Nodes between two looks at the clock.
fn stride<B: Puzzle>(board: &B) -> u64 {
    (1 << 18) / footprint(board) as u64 + 1
}

/// Refuses a search that tries every sequence when there is no last one.
pub fn require_limit(context: &Context) -> Result<(), SearchError> {
    if context.options().depth == Depth::Unlimited { Err(SearchError::Endless) } else { Ok(()) }
}

/// Shows `visit` the board after every move sequence, depth first and in alphabetical order,
/// skipping only the moves that change nothing or lose. `visit` says whether the game goes on.
pub fn every_sequence<B: Puzzle>(
    start: &B,
    context: &Context,
    stats: &mut Stats,
    mut visit: impl FnMut(&B, &[Direction]) -> bool,
) -> Result<(), Budget> {
    let mut lease = context.lease();
    let stride = stride(start);
    // A stack of our own, since the thread's would overflow at a great depth.
    let mut stack = vec![(start.clone(), Direction::ALL.into_iter())];
    let mut path = Vec::new();
    visit(start, &path);
    while let Some((board, untried)) = stack.last_mut() {
        let Some(direction) =
            untried.next().filter(|_| (path.len() as u64) < context.options().depth.limit())
        else {
            stack.pop();
            path.pop();
            continue;
        };
        stats.nodes += 1;
        if stats.nodes.is_multiple_of(stride) {
            context.advance(stride)?;
        }
        if let Some(next) = board.apply(direction).filter(|next| next != board) {
            path.push(direction);
            if !visit(&next, &path) {
                path.pop();
                continue;
            }
            if path.len() * footprint(start) > lease.bytes() {
                lease.grow(footprint(start))?;
            }
            stack.push((next, Direction::ALL.into_iter()));
        }
    }
    context.credit(stats.nodes % stride);
    Ok(())
}

/// Counts, level by level, the distinct boards of games that have not ended.
pub fn count<B: Puzzle>(start: &B, context: &Context) -> Result<Census, SearchError> {
    let mut search = Levels::new(start, context);
    let mut levels = vec![1];
    for _ in 0..context.options().depth.limit() {
        match search.advance() {
            Ok(0) => break,
            Ok(states) => levels.push(states),
            Err(budget) => return Err(budget.ran_out(Known::Levels(levels), search.stats)),
        }
    }
    Ok(Census { levels, stats: search.stats })
}

/// Breadth-first search with whole boards in a standard set. Threads may share the moves, but only
/// one fills the set.
pub struct Levels<'a, B> {
    context: &'a Context<'a>,
    seen: HashSet<B>,
    level: Vec<B>,
    number: u64,
    met_an_end: bool,
    lease: Lease,
    pub stats: Stats,
}

impl<'a, B: Puzzle> Levels<'a, B> {
    pub fn new(start: &B, context: &'a Context) -> Self {
        Self {
            context,
            seen: HashSet::from([start.clone()]),
            level: vec![start.clone()],
            number: 0,
            met_an_end: false,
            lease: context.lease(),
            stats: Stats::default(),
        }
    }

    pub fn has_met_an_end(&self) -> bool {
        self.met_an_end
    }

    /// Plays one move more, and returns how many states are new.
    pub fn advance(&mut self) -> Result<u64, Budget> {
        let level = std::mem::take(&mut self.level);
        let Some(first) = level.first() else { return Ok(0) };
        let footprint = footprint(first);
        let share = stride(first) as usize;
        for boards in level.chunks(share * self.context.most_threads()) {
            let mut children_lease = self.context.lease();
            children_lease.grow(4 * boards.len() * footprint)?;
            for child in self.children(boards, share).into_iter().flatten() {
                if child.has_ended() {
                    self.met_an_end = true;
                } else if self.seen.insert(child.clone()) {
                    self.lease.grow(2 * footprint)?;
                    self.level.push(child);
                }
            }
            self.stats.nodes += 4 * boards.len() as u64;
            self.context.advance(0)?;
        }
        self.number += 1;
        Ok(self.level.len() as u64)
    }

    fn children(&self, boards: &[B], share: usize) -> Vec<Vec<B>> {
        let play = |boards: &[B]| {
            self.context.credit(4 * boards.len() as u64);
            boards
                .iter()
                .flat_map(|board| Direction::ALL.map(|way| board.apply(way)))
                .flatten()
                .collect()
        };
        let Some(pool) = self.context.helpers(boards.len() > share) else {
            return vec![play(boards)];
        };
        let shares = boards.par_chunks(boards.len().div_ceil(self.context.most_threads()));
        trace::fork(|fork| {
            let task = |boards| fork.task(Label::Level(self.number), || play(boards));
            pool.install(|| shares.map(task).collect())
        })
    }
}
