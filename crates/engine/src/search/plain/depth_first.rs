//! Depth-first search for the board with the highest score, in alphabetical order.

use super::{Table, Task, Visit, Way, footprint};
use crate::search::{Context, fan_out};
use crate::{Budget, Direction, Puzzle, Split, Stats};
use rayon::ThreadPool;

/// A search of fewer moves is over before a thread wakes.
const WORTH_SHARING: u64 = 7;

/// The highest score met, and the first of the shortest ways to it.
pub struct Best {
    pub score: u64,
    pub way: Vec<Direction>,
    pub stats: Stats,
    /// The budget that ran out, if a higher score may have been missed.
    pub ended: Result<(), Budget>,
}

impl Best {
    /// Ways must come in alphabetical order, so that a tie stays with the earlier one.
    fn offer(&mut self, score: u64, way: &[Direction]) {
        if score > self.score || (score == self.score && way.len() < self.way.len()) {
            (self.score, self.way) = (score, way.to_vec());
        }
    }
}

pub fn search<B: Puzzle>(start: &B, context: &Context, score: fn(&B) -> u64) -> Best {
    let options = context.options();
    let table = options.techniques.keeps_table().then(|| Table::new(context));
    let pool =
        context.helpers(context.is_always_shared() || options.depth.limit() >= WORTH_SHARING);
    let split_depth = match pool {
        None => 0,
        Some(_) if options.split == Split::Root => 1,
        // A move about triples the tasks, so this gives each thread some dozens.
        Some(pool) => 4 + pool.current_num_threads().ilog(3) as usize,
    };
    DepthFirst { context, table, score, pool, split_depth }.subtree(start, Way::new())
}

struct DepthFirst<'a, B> {
    context: &'a Context<'a>,
    table: Option<Table<B>>,
    score: fn(&B) -> u64,
    pool: Option<&'a ThreadPool>,
    /// Each way of up to so many moves has a task of its own.
    split_depth: usize,
}

impl<B: Puzzle> DepthFirst<'_, B> {
    /// Searches all that follows a board, to which `way` leads.
    fn subtree(&self, board: &B, way: Way) -> Best {
        let number = way.iter().fold(0, |number, &direction| 4 * number + direction as u64);
        let mut task = Task::new(self.context, self.table.as_ref(), number, board);
        let (score, stats) = ((self.score)(board), Stats::default());
        let mut best = Best { score, way: way.to_vec(), stats, ended: Ok(()) };
        best.ended = match self.goes_on(&mut task, board, &way) {
            Ok(true) if way.len() < self.split_depth => {
                self.fan_out(&mut task, board, way, &mut best)
            }
            Ok(true) => self.descend(&mut task, board, way, &mut best),
            stopped => stopped.map(drop),
        };
        best.stats += task.stats;
        best
    }

    /// Whether to try the moves from a board.
    fn goes_on(&self, task: &mut Task<B>, board: &B, way: &Way) -> Result<bool, Budget> {
        let has_moves = (way.len() as u64) < self.context.depth_limit() && !board.has_ended();
        Ok(has_moves && task.visit(board, way.len())? != Visit::Repeat)
    }

    /// Gives each move from a board a task of its own.
    fn fan_out(
        &self,
        task: &mut Task<B>,
        board: &B,
        way: Way,
        best: &mut Best,
    ) -> Result<(), Budget> {
        let mut children = Vec::new();
        for direction in Direction::ALL {
            let way = Way::from_iter(way.iter().copied().chain([direction]));
            children.extend(task.play(board, direction)?.map(|child| (child, way)));
        }
        let label = |(_, way): &(B, Way)| fan_out::label(way);
        let mut ended = Ok(());
        for found in
            fan_out::run(self.pool, children, label, |(child, way)| self.subtree(&child, way))
        {
            best.offer(found.score, &found.way);
            best.stats += found.stats;
            ended = ended.and(found.ended);
        }
        ended
    }

    /// Searches on this thread, with a stack of its own, since the thread's would overflow.
    fn descend(
        &self,
        task: &mut Task<B>,
        start: &B,
        mut way: Way,
        best: &mut Best,
    ) -> Result<(), Budget> {
        let mut stack = vec![(start.clone(), Direction::ALL.into_iter())];
        while let Some((board, untried)) = stack.last_mut() {
            let Some(direction) = untried.next() else {
                stack.pop();
                way.pop();
                continue;
            };
            let Some(next) = task.play(board, direction)? else { continue };
            way.push(direction);
            best.offer((self.score)(&next), &way);
            if self.goes_on(task, &next, &way)? {
                task.lease.cover(stack.len() * footprint(start))?;
                stack.push((next, Direction::ALL.into_iter()));
            } else {
                way.pop();
            }
        }
        Ok(())
    }
}
