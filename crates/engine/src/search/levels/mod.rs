//! Breadth-first search of one large graph, by all threads together, and by several processes.
//!
//! A level is a list of nodes. The step to the next level goes in rounds of a bounded size, and in
//! each round the threads meet twice:
//!
//! ```text
//!   expand some nodes,        send each child to        look up each part's children
//!   and sort their children ─► the process that owns it ─► in that part of the visited set ─► next
//!   by part                   (if there are several)    and keep the new ones              level
//! ```
//!
//! | Module | Job |
//! | --- | --- |
//! | `space` | What a puzzle supplies: its keys and its moves |
//! | `frontier` | From one level to the next |
//! | `round`, `worker` | The steps of a round, and one thread's part in them |
//! | `sizes`, `sharing` | Cutting a round into tasks, and sharing those among the threads |
//! | `cluster` | Talking to the other processes |
//! | `log`, `retrace` | Keeping the levels, and finding moves in them |

mod cluster;
mod frontier;
mod log;
mod retrace;
mod round;
mod sharing;
mod sizes;
mod space;
#[cfg(test)]
mod tests;
mod worker;

pub use cluster::{Cluster, Network};
pub use log::{Block, Level, LevelLog};
pub use space::{Children, Expansion, NODES, STATES, Searchable, Space, Step};

use super::{Census, Context, Solution};
use crate::{Budget, Direction, Known, SearchError, Stats};
use frontier::Frontier;
use retrace::{Goal, Retracer};
use worker::Use;

/// Why a search ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Budget(Budget),
    /// Its log could not be read or written. The text is for the user.
    Failed(String),
}

impl From<Budget> for Stop {
    fn from(budget: Budget) -> Self {
        Self::Budget(budget)
    }
}

impl Stop {
    /// For a search whose log, if it has one, is in memory.
    fn ran_out(self, known: Known, stats: Stats) -> SearchError {
        match self {
            Self::Budget(budget) => budget.ran_out(known, stats),
            Self::Failed(why) => unreachable!("only files fail: {why}"),
        }
    }
}

/// A count, and what it has found so far.
#[derive(Default)]
pub struct Count<'a> {
    pub cluster: Cluster<'a>,
    /// The count goes on from the levels that are in it, and adds the others.
    pub log: Option<&'a mut dyn LevelLog>,
    /// The states first reached after 0, 1, 2… moves.
    pub levels: Vec<u64>,
    pub stats: Stats,
}

impl Count<'_> {
    /// The levels that it can go on from. A kill may have left the processes' logs at different ones.
    pub fn logged_levels(&self) -> u64 {
        let own = self.log.as_ref().map_or(0, |log| log.levels() as u64);
        self.cluster.gather(&[own]).concat().into_iter().min().unwrap_or(0)
    }

    /// Counts up to the depth, or until a level is empty.
    pub fn run(&mut self, board: &impl Searchable, context: &Context) -> Result<(), Stop> {
        self.levels = vec![1];
        self.run_in(&*self.cluster.together(board.space(context))?, context)
    }

    /// After a run with a log: the first of the shortest ways to one state of the last level. Which
    /// state that is depends only on the board and the depth.
    pub fn farthest(
        &mut self,
        board: &impl Searchable,
        context: &Context,
    ) -> Result<Vec<Direction>, Stop> {
        let space = &*self.cluster.together(board.space(context))?;
        let log = self.log.as_deref_mut().expect("the caller gave a log");
        Retracer { space, context, cluster: self.cluster, log }.way_to_level(self.levels.len() - 1)
    }

    fn run_in(&mut self, space: &dyn Space, context: &Context) -> Result<(), Stop> {
        let mut frontier = Frontier::new(space, context, self.cluster, true);
        let depth = context.options().depth.limit();
        let logged = self.logged_levels();
        if let Some(log) = &self.log {
            let restored = (0..logged).take_while(|&number| number <= depth);
            let words = restored.map(|number| log.words(number as usize));
            let words = words.fold([0; 2], |[a, b], [c, d]| [a + c, b + d]);
            // Without the memory for all levels, it still restores as many as fit.
            if frontier.reserve(words).is_err() {
                frontier = Frontier::new(space, context, self.cluster, true);
            }
        }
        let mut next = 0;
        let mut lease = context.lease();
        let outcome = frontier.repeat(&mut |frontier| {
            let cluster = self.cluster;
            match &mut self.log {
                Some(log) if next < logged => {
                    // The level before it is freed first.
                    frontier.level = Level::new(0, context.lease());
                    let level = log.read(next as usize, context.lease());
                    cluster.together(level.and_then(|level| Ok(frontier.restore(next, level)?)))?;
                }
                _ if next == 0 => {
                    cluster
                        .together(frontier.first_level().and_then(|it| frontier.restore(0, it)))?;
                }
                Some(_) => _ = frontier.advance([Use::Keep; 2], false)?,
                None if next < depth => _ = frontier.advance([Use::Keep, Use::Count], false)?,
                // Nothing is expanded after the last level, so only its states matter.
                None if space.state_shape().is_none() => {
                    _ = frontier.advance([Use::Count; 2], false)?
                }
                None => _ = frontier.advance([Use::Ignore, Use::Count], false)?,
            }
            let states = frontier.level.states;
            if next > 0 && states > 0 {
                self.levels.push(states);
            }
            context.reach_level(next, states);
            let paid = lease.grow(2 * size_of::<u64>()).map_err(Stop::from);
            let log = self.log.as_mut().filter(|_| next >= logged);
            cluster.together(
                paid.and(log.map_or(Ok(()), |it| it.write(next as usize, &frontier.level))),
            )?;
            next += 1;
            Ok(states > 0 && next <= depth)
        });
        self.stats = frontier.end();
        outcome
    }
}

/// Counts the states first reached after each number of moves.
pub fn count(board: &impl Searchable, context: &Context) -> Result<Census, SearchError> {
    let mut count = Count::default();
    let outcome = count.run(board, context);
    let Count { levels, stats, .. } = count;
    match outcome {
        Ok(()) => Ok(Census { levels, stats }),
        Err(stop) => Err(stop.ran_out(Known::Levels(levels), stats)),
    }
}

/// The fewest moves that win and, if the options ask, the first such sequence.
pub fn solve(board: &impl Searchable, context: &Context) -> Result<Solution, SearchError> {
    let no_room = |budget: Budget| budget.ran_out(Known::NoWayWithin(0), Stats::default());
    let space = &*board.space(context).map_err(no_room)?;
    let cluster = Cluster::default();
    let mut frontier = Frontier::new(space, context, cluster, false);
    frontier.first_level().and_then(|level| frontier.restore(0, level)).map_err(no_room)?;
    let mut log = context.options().moves.then(Vec::new);
    let mut won = false;
    let outcome = frontier.repeat(&mut |frontier| {
        let left = context.depth_limit().saturating_sub(frontier.moves());
        if left == 0 || frontier.level.keys()[NODES].is_empty() {
            return Ok(false);
        }
        if let Some(log) = &mut log {
            log.write(frontier.moves() as usize, &frontier.level)?;
        }
        won = frontier.advance([if left > 1 { Use::Keep } else { Use::Ignore }; 2], true)?;
        Ok(!won)
    });
    let (played, stats) = (frontier.moves(), frontier.end());
    let way = |log: &mut Vec<Level>| {
        Retracer { space, context, cluster, log }.way(Goal::Win, played as usize)
    };
    match outcome.and_then(|()| log.as_mut().filter(|_| won).map(way).transpose()) {
        Ok(moves) => Ok(Solution { answer: won.then_some(played), moves, stats }),
        Err(stop) => Err(stop.ran_out(Known::NoWayWithin(played - u64::from(won)), stats)),
    }
}
