//! The naive engines' ways through the moves of a board. They share nothing with the fast ones.

use super::{Census, Context, Depth, Stats};
use crate::{Budget, Direction, Known, Puzzle, SearchError};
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

/// Counts, level by level, the distinct boards for which `counts` holds.
pub fn count<B: Puzzle>(
    start: &B,
    context: &Context,
    counts: impl Fn(&B) -> bool,
) -> Result<Census, SearchError> {
    let mut levels = vec![1];
    let mut stats = Stats::default();
    let mut lease = context.lease();
    let mut seen = HashSet::from([start.clone()]);
    let mut level = vec![start.clone()];
    for _ in 0..context.options().depth.limit() {
        let mut next = Vec::new();
        for board in &level {
            let before = next.len();
            for child in Direction::ALL.into_iter().filter_map(|way| board.apply(way)) {
                if counts(&child) && seen.insert(child.clone()) {
                    next.push(child);
                }
            }
            stats.nodes += 4;
            let room = lease.grow((next.len() - before) * 2 * footprint(start));
            if let Err(budget) = room.map_err(Budget::from).and_then(|()| context.advance(4)) {
                return Err(budget.ran_out(Known::Levels(levels), stats));
            }
        }
        if next.is_empty() {
            break;
        }
        levels.push(next.len() as u64);
        level = next;
    }
    Ok(Census { levels, stats })
}
