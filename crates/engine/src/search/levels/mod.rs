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
//! | `begun` | Taking over from the queue in which a search starts |
//! | `frontier` | From one level to the next |
//! | `round`, `worker` | The steps of a round, and one thread's part in them |
//! | `sizes`, `sharing` | Cutting a round into tasks, and sharing those among the threads |
//! | `cluster` | Talking to the other processes |
//! | `log`, `retrace` | Keeping the levels, and finding moves in them |

mod begun;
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

pub(crate) use begun::{Begun, widest_in_a_queue};
pub use cluster::{Cluster, Network};
pub use log::{Block, Level, LevelLog};
pub use space::{Children, Expansion, NODES, STATES, Searchable, Space, Step};

use super::{Census, Context};
use crate::{Budget, Direction, Known, SearchError, Stats};
use frontier::Frontier;
use retrace::{Follow, Goal, Retracer};
use std::ops::ControlFlow;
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
        self.run_in(&*self.cluster.together(board.space(context))?, context, Begun::default())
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

    fn run_in(&mut self, space: &dyn Space, context: &Context, begun: Begun) -> Result<(), Stop> {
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
        let (mut next, mut known) = (0, begun.levels.into_iter());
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
                _ if known.len() > 0 => {
                    frontier.restore(next, known.next().expect("one is left"))?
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
        self.stats += begun.stats;
        outcome
    }
}

/// Counts the states first reached after each number of moves.
pub fn count(board: &impl Searchable, context: &Context) -> Result<Census, SearchError> {
    let no_room = |budget: Budget| budget.ran_out(Known::Levels(vec![1]), Stats::default());
    let space = &*board.space(context).map_err(no_room)?;
    match begun::count_in_a_queue(space, context)? {
        ControlFlow::Break(census) => Ok(census),
        ControlFlow::Continue(begun) => count_from(space, context, begun),
    }
}

pub(crate) fn count_from(
    space: &dyn Space,
    context: &Context,
    begun: Begun,
) -> Result<Census, SearchError> {
    let known = Known::Levels(begun.levels.iter().map(|level| level.states).collect());
    let mut count = Count { levels: vec![1], ..Count::default() };
    let outcome = count.run_in(space, context, begun);
    let Count { levels, stats, .. } = count;
    match outcome {
        Ok(()) => Ok(Census { levels, stats }),
        Err(stop) => Err(stop.ran_out(Known::Levels(levels), stats).knowing_at_least(known)),
    }
}

/// The fewest moves that win. It also follows the first such way, if there is one to `follow`.
pub(crate) fn way_from(
    space: &dyn Space,
    context: &Context,
    begun: Begun,
    follow: Option<Follow>,
) -> Result<(Option<u64>, Stats), SearchError> {
    let cluster = Cluster::default();
    let mut frontier = Frontier::new(space, context, cluster, false);
    let mut log = follow.is_some().then(Vec::new);
    let Begun { levels: mut known, mut stats } = begun;
    let too_few = known.len().saturating_sub(1) as u64;
    let restore = || {
        if known.is_empty() {
            known.push(frontier.first_level()?);
        }
        known.into_iter().zip(0..).try_for_each(|(level, number)| {
            log.as_mut().map_or(Ok(()), |log| log.write(number as usize, &level))?;
            Ok(frontier.restore(number, level)?)
        })
    };
    restore().map_err(|stop: Stop| stop.ran_out(Known::NoWayWithin(too_few), stats))?;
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
    let played = frontier.moves();
    stats += frontier.end();
    let retrace = |(log, follow): (&mut Vec<Level>, Follow)| {
        Retracer { space, context, cluster, log }.way(Goal::Win, played as usize, follow)
    };
    match outcome.and_then(|()| log.as_mut().zip(follow).filter(|_| won).map_or(Ok(()), retrace)) {
        Ok(()) => Ok((won.then_some(played), stats)),
        Err(stop) => Err(stop.ran_out(Known::NoWayWithin(played - u64::from(won)), stats)),
    }
}
