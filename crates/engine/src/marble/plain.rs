//! Marble for the plain engine, which searches breadth first, and for the naive one, which tries
//! every tilt sequence.

use super::Board;
use crate::search::Context;
use crate::search::plain::breadth_first;
use crate::search::plain::depth_first::{self, Best};
use crate::{Engine, Known, SearchError, Solution};

pub fn solve(start: &Board, context: &Context) -> Result<Solution, SearchError> {
    if context.options().techniques.engine != Engine::Naive {
        return breadth_first::solve(start, context);
    }
    let Best { score, way, stats, ended } =
        depth_first::search(start, context, |board| board.is_won().into());
    ended.map_err(|budget| budget.ran_out(Known::NoWayWithin(0), stats))?;
    let way = (score > 0).then_some(way);
    let answer = way.as_ref().map(|way| way.len() as u64);
    Ok(Solution { answer, moves: way.filter(|_| context.options().moves), stats })
}
