//! Boards with too many states for fixed arrays, which are searched level by level.

use super::crowd::Crowd;
use super::pair::Pair;
use crate::marble::Board;
use crate::search::{Context, levels};
use crate::{Budget, Census, Known, SearchError, Solution, Stats};

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    let no_room = |budget: Budget| budget.ran_out(Known::NoWayWithin(0), Stats::default());
    if board.is_pair() {
        levels::solve(&Pair::new(board, context, false).map_err(no_room)?, context)
    } else {
        levels::solve(&Crowd::new(board, context).map_err(no_room)?, context)
    }
}

pub fn count(board: &Board, context: &Context) -> Result<Census, SearchError> {
    let no_room = |budget: Budget| budget.ran_out(Known::Levels(vec![1]), Stats::default());
    if board.is_pair() {
        levels::count(&Pair::new(board, context, true).map_err(no_room)?, context)
    } else {
        levels::count(&Crowd::new(board, context).map_err(no_room)?, context)
    }
}
