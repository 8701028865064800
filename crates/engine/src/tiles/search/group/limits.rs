//! Which boards start in a group, how many together, and how long they stay.

use super::tallies::MAX_BOARDS;
use crate::Split;
use crate::search::Context;
use crate::tiles::Board;
use crate::tiles::search::batch::{BATCH_LANES, BatchShape};
use crate::tiles::search::kernel;
use crate::tiles::search::slab::MAX_SIDE;

/// With up to this many moves, every board starts in a group, and none is given up.
pub const SHALLOW: u64 = 6;

/// Whether a board starts in a group. That depends on nothing but its size and the options.
#[inline]
pub fn suits(size: usize, context: &Context) -> bool {
    // With more moves, the depth-first search fills its batches from one board, and is as fast.
    let max_depth = match size {
        ..=6 => u64::MAX,
        7..=8 => 16,
        9..=12 => 11,
        13..=20 => 9,
        21..=32 => 7,
        _ => SHALLOW,
    };
    let options = context.options();
    (1..=max_depth).contains(&options.depth.limit())
        && context.helpers(options.split == Split::Root).is_none()
}

/// The positions after which a pass gives a board up, since a transposition table would pay. The
/// fewer the cells, the sooner positions recur.
#[inline]
pub fn most_positions(size: usize) -> u64 {
    const { assert!(4u64.pow(SHALLOW as u32) / 3 < 1 << 11) };
    (128 * (size * size) as u64).clamp(1 << 11, 1 << 14)
}

/// How many of the first boards to search together.
pub fn length(boards: &[&Board], context: &Context) -> usize {
    let (mut largest, mut most) = (0, 0);
    let joins = |&(at, board): &(usize, &&Board)| {
        if board.size() > largest {
            largest = board.size();
            most = if suits(largest, context) { most_boards(largest, context) } else { 0 };
        }
        at < most
    };
    boards.iter().enumerate().take_while(joins).count()
}

/// As many boards as keep the levels in the second-level cache, in whole batches if they can.
fn most_boards(size: usize, context: &Context) -> usize {
    if size > MAX_SIDE {
        return 1;
    }
    let if_shallow = ((1 << 16) / size.pow(2) / BATCH_LANES).max(1) * BATCH_LANES;
    // Each further move doubles the levels, until the board runs out of merges.
    let further = context.options().depth.limit().saturating_sub(SHALLOW);
    (if_shallow >> further.min(size.saturating_sub(2) as u64)).clamp(8, MAX_BOARDS)
}

/// Slabs, if the positions will fill enough of their lanes to cost less than a grid each. That takes
/// about half as many lanes as the boards have rows.
pub fn batch_shape(boards: &[&Board], depth: u8, context: &Context) -> BatchShape {
    let kernel = kernel::select(context.options().techniques.kernel);
    let size = boards.iter().map(|board| board.size()).max().unwrap_or(1);
    let lanes_filled = boards.len() << (depth.saturating_sub(3) / 2);
    if size > MAX_SIDE || 2 * lanes_filled < size {
        BatchShape::of_grids(size, kernel)
    } else {
        BatchShape::new(size, kernel)
    }
}
