//! Breadth-first search of the user's own puzzle, which is a start and a function for successors.
//!
//! Like a marble board's, it starts in a [`Queue`] and goes on [level by level](levels) once it
//! proves large. Only the loops that call the user's functions are compiled for each puzzle.

mod space;
mod state;
#[cfg(test)]
mod tests;

pub use state::State;

use super::levels::{self, Begun};
use super::queue::Queue;
use super::{Context, Solver};
use crate::{Budget, Census, Known, SearchError, Stats};
use space::Graph;
use state::Words;

impl Solver {
    /// How many distinct states of your own puzzle each number of moves first reaches.
    ///
    /// `successors` lists the states one move away, and must list the same ones whenever it is asked.
    /// Of the [`Options`](crate::Options), the depth, the threads and the budgets apply. A panic in
    /// `successors` reaches the caller.
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use tiltbench::{Depth, Options, Solver};
    ///
    /// // Four switches, and a move flips one of them.
    /// let solver = Solver::new(Options::new(Depth::Unlimited));
    /// let census = solver.count_states(0u32, |&on| [1, 2, 4, 8].map(|switch| on ^ switch))?;
    /// assert_eq!(census.levels, [1, 4, 6, 4, 1]);
    /// # Ok::<(), tiltbench::SearchError>(())
    /// ```
    pub fn count_states<S: State, I: IntoIterator<Item = S>>(
        &self,
        start: S,
        successors: impl Fn(&S) -> I + Sync,
    ) -> Result<Census, SearchError> {
        let context = &Context::start(self);
        let graph = Graph::new(&start, successors, |_: &S| false);
        let known = |queue: &Queue| Known::Levels(queue.level_sizes());
        context.in_time(|| Known::Levels(vec![1]))?;
        match begin(&graph, context, known)? {
            Beginning::Ended { queue, stats, .. } => {
                Ok(Census { levels: queue.level_sizes(), stats })
            }
            Beginning::Outgrown(begun) => levels::count_from(&graph, context, begun),
        }
    }

    /// A shortest path in your own puzzle, from the start to a goal, both included. `None` if there
    /// is none within the depth.
    ///
    /// Of the shortest paths, it is the one that takes the earliest successor at each step, on any
    /// number of threads. All else is as for [`count_states`](Self::count_states).
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use tiltbench::{Depth, Options, Solver};
    ///
    /// let solver = Solver::new(Options::new(Depth::Unlimited));
    /// let path = solver.shortest_path(1u64, |&n| [n + 1, n * 2], |&n| n == 10)?;
    /// assert_eq!(path, Some(vec![1, 2, 4, 5, 10]));
    /// # Ok::<(), tiltbench::SearchError>(())
    /// ```
    pub fn shortest_path<S: State, I: IntoIterator<Item = S>>(
        &self,
        start: S,
        successors: impl Fn(&S) -> I + Sync,
        is_goal: impl Fn(&S) -> bool + Sync,
    ) -> Result<Option<Vec<S>>, SearchError> {
        if is_goal(&start) {
            return Ok(Some(vec![start]));
        }
        let context = &Context::start(self);
        let graph = Graph::new(&start, successors, is_goal);
        let known = |queue: &Queue| Known::NoWayWithin(queue.moves());
        context.in_time(|| Known::NoWayWithin(0))?;
        match begin(&graph, context, known)? {
            Beginning::Ended { queue, goal, .. } => Ok(goal.map(|(last, goal)| {
                let parent = |&number: &usize| (number > 0).then(|| queue.link(number) as usize);
                let earlier = std::iter::successors(Some(last), parent);
                let mut path = Vec::with_capacity(queue.moves() as usize + 2);
                path.push(goal);
                path.extend(earlier.map(|at| state_of(queue.keys(at..at + 1, S::Packed::WIDTH))));
                path.reverse();
                path
            })),
            Beginning::Outgrown(begun) => {
                let mut path = vec![start];
                let mut follow =
                    |_, key: &[u64]| path.extend((!key.is_empty()).then(|| state_of(key)));
                let (length, _) = levels::way_from(&graph, context, begun, Some(&mut follow))?;
                let last = path.last().filter(|_| length.is_some());
                let goal =
                    last.and_then(|last| (graph.successors)(last).into_iter().find(&graph.is_goal));
                Ok(goal.map(|goal| {
                    path.push(goal);
                    path
                }))
            }
        }
    }
}

#[inline(always)]
fn state_of<S: State>(key: &[u64]) -> S {
    S::unpack(Words::from_key(key))
}

/// What came of a search's start in the queue.
enum Beginning<'a, S> {
    Ended {
        queue: Queue<'a>,
        /// The first goal, after the number of the state that leads to it.
        goal: Option<(usize, S)>,
        stats: Stats,
    },
    Outgrown(Begun),
}

fn begin<'a, S: State, I: IntoIterator<Item = S>>(
    graph: &Graph<S, impl Fn(&S) -> I, impl Fn(&S) -> bool>,
    context: &'a Context,
    known: fn(&Queue) -> Known,
) -> Result<Beginning<'a, S>, SearchError> {
    let Some(mut queue) = Queue::if_it_suits(context, &graph.start) else {
        return Ok(Beginning::Outgrown(Begun::default()));
    };
    let mut stats = Stats::default();
    let outcome = search(graph, &mut queue, &mut stats);
    let stats = queue.finish(stats.nodes, stats.table_probes);
    match outcome {
        Ok(goal) => Ok(Beginning::Ended { queue, goal, stats }),
        Err(budget) => {
            queue.levels().for_each(|keys| graph.note_bits(keys));
            Begun::after(&queue, context, stats, budget, known).map(Beginning::Outgrown)
        }
    }
}

/// Outgrowing the queue is reported as a lack of memory.
fn search<S: State, I: IntoIterator<Item = S>>(
    graph: &Graph<S, impl Fn(&S) -> I, impl Fn(&S) -> bool>,
    queue: &mut Queue,
    stats: &mut Stats,
) -> Result<Option<(usize, S)>, Budget> {
    let width = S::Packed::WIDTH;
    let mut key = smallvec::SmallVec::<[u64; 4]>::from_elem(0, width);
    let (key, mut level) = (&mut key[..width], 0..1);
    while queue.goes_on(level.len(), levels::widest_in_a_queue(width))? {
        for number in level {
            for next in (graph.successors)(&state_of(queue.keys(number..number + 1, width))) {
                queue.advance_to(stats.nodes)?;
                stats.nodes += 1;
                if (graph.is_goal)(&next) {
                    return Ok(Some((number, next)));
                }
                let packed = next.pack();
                key.iter_mut().enumerate().for_each(|(at, word)| *word = packed.word(at));
                queue.offer(key, number as u32)?;
            }
        }
        (level, stats.table_probes) = (queue.end_level(), stats.nodes);
    }
    Ok(None)
}
