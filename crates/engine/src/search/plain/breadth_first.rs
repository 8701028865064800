//! Breadth-first search. A level lists its boards in the alphabetical order of their ways, so the
//! first move that wins ends the first of the shortest ways.
//!
//! With the root split, each first move has a search of its own, and they share the table. Otherwise
//! tasks share out each level in turn, as they do in any count.

use super::{Table, Task, Visit, Way, footprint};
use crate::search::trace::Label;
use crate::search::{Census, Context, Lease, fan_out, fewest_moves};
use crate::{Budget, Direction, Known, Puzzle, SearchError, Solution, Stats};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A level of fewer boards is done before a thread wakes.
const WORTH_SHARING: usize = 1 << 10;

type Node<B> = (B, Way);

/// The fewest moves that end the game.
pub fn solve<B: Puzzle>(start: &B, context: &Context) -> Result<Solution, SearchError> {
    let table = context.options().techniques.keeps_table().then(|| Table::new(context));
    if fewest_moves::is_fanned_out(context) && !start.has_ended() {
        let task = |board: &B, first: Direction, context: &Context| {
            solve_from(board, context, table.as_ref(), first as u64)
        };
        return fewest_moves::fan_out(start, context, task);
    }
    solve_from(start, context, table.as_ref(), 0)
}

fn solve_from<B: Puzzle>(
    start: &B,
    context: &Context,
    table: Option<&Table<B>>,
    first_task: u64,
) -> Result<Solution, SearchError> {
    let mut search =
        BreadthFirst { until_won: true, first_task, ..BreadthFirst::new(start, context, table) };
    let mut played = 0;
    let mut win = start.has_ended().then(Way::new);
    while win.is_none() && played < context.depth_limit() && !search.level.is_empty() {
        let stopped = |budget: Budget, stats| budget.ran_out(Known::NoWayWithin(played), stats);
        win = search.advance().map_err(|budget| stopped(budget, search.stats))?.1;
        played += 1;
    }
    let answer = win.as_ref().map(|way| way.len() as u64);
    let moves = win.filter(|_| context.options().moves).map(Way::into_vec);
    Ok(Solution { answer, moves, stats: search.stats })
}

/// Counts, level by level, the distinct boards of games that have not ended.
pub fn count<B: Puzzle>(start: &B, context: &Context) -> Result<Census, SearchError> {
    let table = Table::new(context);
    let mut search = BreadthFirst::new(start, context, Some(&table));
    let mut levels = Vec::from_iter((!start.has_ended()).then_some(1));
    while (1..=context.depth_limit()).contains(&(levels.len() as u64)) {
        match search.advance() {
            Ok((0, _)) => break,
            Ok((states, _)) => levels.push(states),
            Err(budget) => return Err(budget.ran_out(Known::Levels(levels), search.stats)),
        }
    }
    Ok(Census { levels, stats: search.stats })
}

struct BreadthFirst<'a, B> {
    context: &'a Context<'a>,
    table: Option<&'a Table<B>>,
    until_won: bool,
    /// The number of its first task in each level.
    first_task: u64,
    level: Vec<Node<B>>,
    /// They pay for the level.
    leases: Vec<Lease>,
    stats: Stats,
}

/// What one task found among the children of its share of a level.
struct Found<B> {
    nodes: Vec<Node<B>>,
    new_states: u64,
    win: Option<Way>,
}

impl<'a, B: Puzzle> BreadthFirst<'a, B> {
    fn new(start: &B, context: &'a Context, table: Option<&'a Table<B>>) -> Self {
        let (level, leases, stats) =
            (vec![(start.clone(), Way::new())], Vec::new(), Stats::default());
        Self { context, table, until_won: false, first_task: 0, level, leases, stats }
    }

    /// Plays one move more. Returns how many states are new, and the first way that wins.
    fn advance(&mut self) -> Result<(u64, Option<Way>), Budget> {
        let (context, level) = (self.context, std::mem::take(&mut self.level));
        let (board, played) = (&level[0].0, level[0].1.len());
        if let (Some(table), 0) = (self.table, played) {
            table.visit(board, 0, self.first_task)?;
        }
        let pool = context.helpers(level.len() >= WORTH_SHARING);
        let tasks = pool.map_or(1, |_| context.most_threads());
        let shares = level.chunks(level.len().div_ceil(tasks)).zip(self.first_task..).collect();
        let label = |_: &_| Label::Level(played as u64);
        let first_winner = AtomicU64::new(u64::MAX);
        let results = fan_out::run(pool, shares, label, |(share, number)| {
            let mut task = Task::new(context, self.table, number, board);
            let found = self.expand(&mut task, share, &first_winner);
            (found, task.stats, std::mem::replace(&mut task.lease, context.lease()))
        });

        results.iter().for_each(|&(_, stats, _)| self.stats += stats);
        self.leases.clear();
        let mut new_states = 0;
        for (found, _, lease) in results {
            let Found { nodes, new_states: more, win } = found?;
            if win.is_some() {
                return Ok((new_states, win));
            }
            if self.level.is_empty() {
                self.level = nodes
            } else {
                self.level.extend(nodes)
            }
            self.leases.push(lease);
            new_states += more;
        }
        Ok((new_states, None))
    }

    /// Plays every move from some boards, until a way is known that these cannot beat.
    fn expand(
        &self,
        task: &mut Task<B>,
        share: &[Node<B>],
        first_winner: &AtomicU64,
    ) -> Result<Found<B>, Budget> {
        let mut found = Found { nodes: Vec::new(), new_states: 0, win: None };
        let (moves, number) = (share[0].1.len() + 1, task.number);
        let is_last = self.until_won && moves as u64 >= self.context.depth_limit();
        let is_useful =
            || first_winner.load(Relaxed) > number && moves as u64 <= self.context.depth_limit();
        for (board, way) in share.iter().take_while(|_| is_useful()) {
            for direction in Direction::ALL {
                let Some(next) = task.play(board, direction)? else { continue };
                let longer = || Way::from_iter(way.iter().copied().chain([direction]));
                if next.has_ended() && self.until_won {
                    first_winner.fetch_min(number, Relaxed);
                    return Ok(Found { win: Some(longer()), ..found });
                }
                if next.has_ended() || is_last {
                    continue;
                }
                let visit = task.visit(&next, moves)?;
                found.new_states += u64::from(visit == Visit::New);
                if visit != Visit::Repeat {
                    task.lease.cover((found.nodes.len() + 1) * (footprint(board) + 2 * moves))?;
                    found.nodes.push((next, longer()));
                }
            }
        }
        Ok(found)
    }
}
