//! The search with which a board starts: breadth first, a state at a time, on one thread.
//!
//! | Module | Job |
//! | --- | --- |
//! | `ends` | Where a lone marble stops |
//! | `one_red` | One red and at most one blue, with a bit for each possible state |
//! | `many` | Any marbles, with a hash table |
//!
//! Tilts are tried in alphabetical order, so each state is first reached by the first of its shortest
//! ways. After a tilt only the two of the other axis are tried, unless a marble dropped. Each marble
//! is then still on its track, in the same order, so a tilt along the same axis ends where it would
//! have ended a move sooner.
//!
//! [Large searches](super::large) have other keys. So a search that outgrows its queue starts again
//! there, having spent a fraction of a millisecond.

mod ends;
mod many;
mod one_red;

use crate::marble::{BLUE, Board, RED, WALL};
use crate::search::Context;
use crate::search::visited_set::ones;
use crate::{Budget, Census, Direction, Known, SearchError, Solution, Stats};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

/// A link says how a state was reached: the number of the state before, a flag, and the tilt.
const PARENT_SHIFT: u32 = 3;

#[inline(always)]
fn link(parent: usize, direction: usize) -> u32 {
    (parent as u32) << PARENT_SHIFT | direction as u32
}

#[inline(always)]
fn parent(link: u32) -> usize {
    (link >> PARENT_SHIFT) as usize
}

/// The axis that the tilt of a link is not along. In `Direction::ALL`, an axis has the places
/// `axis` and `3 - axis`.
#[inline(always)]
fn other_axis(link: u32) -> usize {
    (!(link ^ link >> 1) & 1) as usize
}

/// A search that has ended, or has been stopped.
trait Searched {
    /// The moves of its last finished level, or of the state that a win came from.
    fn moves(&self) -> u64;

    /// The states of each finished level that has any.
    fn level_sizes(&self) -> Vec<u64>;

    fn link(&self, state: usize) -> u32;
}

/// The link of the tilt that won, if one did. Outgrowing the queue counts as a lack of memory.
type Outcome = Result<Option<u32>, Budget>;

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    search(board, context, true, |searched, outcome, stats| {
        let win = outcome.map_err(|it| it.ran_out(Known::NoWayWithin(searched.moves()), stats))?;
        let moves = win.filter(|_| context.options().moves).map(|mut link| {
            let mut moves = vec![Direction::Down; searched.moves() as usize + 1];
            for direction in moves.iter_mut().rev() {
                *direction = Direction::ALL[link as usize % 4];
                link = searched.link(parent(link));
            }
            moves
        });
        Ok(Solution { answer: win.map(|_| searched.moves() + 1), moves, stats })
    })
}

pub fn count(board: &Board, context: &Context) -> Result<Census, SearchError> {
    search(board, context, false, |searched, outcome, stats| match outcome {
        Ok(_) => Ok(Census { levels: searched.level_sizes(), stats }),
        Err(budget) => Err(budget.ran_out(Known::Levels(searched.level_sizes()), stats)),
    })
}

#[inline(always)]
fn search<T>(
    board: &Board,
    context: &Context,
    until_won: bool,
    conclude: impl FnOnce(&dyn Searched, Outcome, Stats) -> Result<T, SearchError>,
) -> Result<T, SearchError> {
    let mut marbles = [0; Board::MAX_MARBLES];
    let marbles = find_marbles(board.symbols(), &mut marbles);
    if one_red::suits(board, marbles) {
        let mut search = one_red::Search::new(board, marbles, context)?;
        let (outcome, stats) = search.run(until_won);
        conclude(&search, outcome, stats)
    } else {
        let mut search = many::Search::new(board, marbles, context, until_won)?;
        let (outcome, stats) = search.run();
        conclude(&search, outcome, stats)
    }
}

/// Lists the marbles in ascending order. A marble is twice its cell, plus 1 if it is blue.
fn find_marbles<'a>(symbols: &[u8], marbles: &'a mut [u32]) -> &'a [u32] {
    let (whole, rest) = symbols.as_chunks::<32>();
    let mut last = [WALL; 32];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    dispatch!(Level::new(), simd => {
        for (number, chunk) in whole.iter().chain([&last]).enumerate() {
            let lanes = u8x32::from_slice(simd, chunk);
            for at in ones((lanes.simd_eq(RED) | lanes.simd_eq(BLUE)).to_bitmask()) {
                marbles[count] = 2 * (32 * number + at) as u32 + u32::from(chunk[at] == BLUE);
                count += 1;
            }
        }
    });
    &marbles[..count]
}
