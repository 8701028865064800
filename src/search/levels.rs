//! Level-by-level search of one large state space, by all threads together.
//!
//! A level is a list of nodes of a fixed number of words. Threads take slices of it, and each
//! appends the nodes that it was first to reach to its own part of the next level.

use super::memory::{Full, Lease};
use super::{Census, Job, Stats};
use crate::{Budget, Direction, Known, SearchError};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Words in a slice: enough to hide the latency of memory, few enough to stay in the cache.
const SLICE: usize = 512;
/// Levels smaller than this many words are done before a sleeping thread wakes.
const WORTH_SHARING: usize = 8 * SLICE;

/// What expanding some nodes found.
#[derive(Default)]
pub struct Tally {
    /// States reached for the first time.
    pub states: u64,
    pub won: bool,
    pub stats: Stats,
}

/// A state space, with its own record of what has been visited.
pub trait Space: Sync {
    /// Words in a node.
    fn width(&self) -> usize;

    /// The nodes that stand for the start, marked as visited.
    fn roots(&self) -> Result<Vec<u64>, Full>;

    /// Appends to `next` the unvisited children of `nodes`, at most four each.
    /// `shared` says that other threads are doing the same.
    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, shared: bool) -> Result<Tally, Full>;
}

/// Where one move from a node leads.
pub enum Step {
    Nowhere,
    Won,
    /// To the node left in the buffer.
    Moved,
}

/// A space with a goal, whose moves can be retraced.
pub trait Game: Space {
    /// Leaves in `child` the [`identity`](Self::identity) of the node that the move leads to.
    fn step(&self, node: &[u64], direction: Direction, child: &mut Vec<u64>) -> Step;

    /// Clears whatever in a node merely tells how it was reached.
    fn identity(&self, _node: &mut [u64]) {}
}

/// One thread's part of a level.
struct Part {
    words: Vec<u64>,
    lease: Lease,
}

type Level = Vec<Part>;

struct Sweep<'a, S> {
    space: &'a S,
    job: &'a Job<'a>,
    stats: Stats,
}

impl<S: Space> Sweep<'_, S> {
    fn part(&self) -> Part {
        Part { words: Vec::new(), lease: self.job.lease() }
    }

    fn first_level(&self) -> Result<Level, Full> {
        Ok(vec![Part { words: self.space.roots()?, lease: self.job.lease() }])
    }

    /// Replaces the contents of `next` with the level after `level`.
    fn advance(&mut self, level: &Level, next: &mut Level, until_won: bool) -> Result<Tally, Budget> {
        let (space, job) = (self.space, self.job);
        let slice_words = SLICE.next_multiple_of(space.width());
        let slices: Vec<_> = level.iter().flat_map(|part| part.words.chunks(slice_words)).collect();
        let pool = job.helpers(slices.len() * slice_words >= WORTH_SHARING);
        let parts = pool.map_or(1, |pool| pool.current_num_threads());
        next.resize_with(parts, || self.part());

        let taken = AtomicUsize::new(0);
        let work = |part: &mut Part| {
            let mut total = Tally::default();
            let mut outcome = Ok(());
            // On this thread's stack, the vector's length shares no cache line with the others'.
            let mut words = std::mem::take(&mut part.words);
            words.clear();
            while let Some(slice) = slices.get(taken.fetch_add(1, Relaxed)) {
                let room = part.lease.reserve(&mut words, 4 * slice.len());
                let tally = room.and_then(|()| space.expand(slice, &mut words, parts > 1));
                outcome = tally.map_err(Budget::from).and_then(|tally| {
                    total.states += tally.states;
                    total.won |= tally.won;
                    total.stats += tally.stats;
                    job.advance(tally.stats.nodes)
                });
                if outcome.is_err() || (until_won && total.won) {
                    taken.store(slices.len(), Relaxed);
                    break;
                }
            }
            part.words = words;
            (total, outcome)
        };
        let shares: Vec<_> = match pool {
            Some(pool) => pool.install(|| next.par_iter_mut().with_max_len(1).map(work).collect()),
            None => next.iter_mut().map(work).collect(),
        };

        let (mut total, mut outcome) = (Tally::default(), Ok(()));
        for (tally, ended) in shares {
            total.states += tally.states;
            total.won |= tally.won;
            self.stats += tally.stats;
            outcome = outcome.and(ended);
        }
        if until_won && total.won { Ok(total) } else { outcome.map(|()| total) }
    }
}

fn is_empty(level: &Level) -> bool {
    level.iter().all(|part| part.words.is_empty())
}

/// Counts the states first reached after each number of moves.
pub fn count(space: &impl Space, job: &Job) -> Result<Census, SearchError> {
    let mut sweep = Sweep { space, job, stats: Stats::default() };
    let mut levels = vec![1];
    let mut run = || {
        let (mut level, mut next, mut lease) = (sweep.first_level()?, Level::new(), job.lease());
        for _ in 0..job.options().depth.limit() {
            let states = sweep.advance(&level, &mut next, false)?.states;
            if states == 0 {
                break;
            }
            lease.reserve(&mut levels, 1).map(|()| levels.push(states))?;
            std::mem::swap(&mut level, &mut next);
        }
        Ok::<(), Budget>(())
    };
    match run() {
        Ok(()) => Ok(Census { levels, stats: sweep.stats }),
        Err(budget) => Err(budget.ran_out(Known::Levels(levels), sweep.stats)),
    }
}

/// The fewest moves that win and, if the options ask, the first such sequence.
pub fn solve(game: &impl Game, job: &Job) -> Result<crate::Solution, SearchError> {
    let mut sweep = Sweep { space: game, job, stats: Stats::default() };
    let keep = job.options().moves;
    let mut too_few = 0;
    let mut run = || {
        let (mut level, mut next) = (sweep.first_level()?, Level::new());
        let mut history = Vec::new();
        while too_few < job.options().depth.limit() && !is_empty(&level) {
            let won = sweep.advance(&level, &mut next, true)?.won;
            if keep {
                history.push(std::mem::take(&mut level));
            }
            if won {
                drop((level, next));
                let moves = keep.then(|| retrace(game, job, history)).transpose()?;
                return Ok((Some(too_few + 1), moves));
            }
            std::mem::swap(&mut level, &mut next);
            if keep {
                level.iter_mut().for_each(Part::trim);
            }
            too_few += 1;
        }
        Ok::<_, Budget>((None, None))
    };
    match run() {
        Ok((answer, moves)) => Ok(crate::Solution { answer, moves, stats: sweep.stats }),
        Err(budget) => Err(budget.ran_out(Known::NoWayWithin(too_few), sweep.stats)),
    }
}

impl Part {
    fn trim(&mut self) {
        self.words.shrink_to_fit();
        self.lease.shrink(self.lease.bytes().saturating_sub(self.words.capacity() * 8));
    }
}

/// The alphabetically first shortest way, from the levels before the winning move.
///
/// The k-th node of a shortest way lies in level k, or a shorter way would exist. Going
/// backwards, keep the nodes of each level with a move that wins or reaches a kept node of the
/// next. Going forwards, the first such move can then always be completed.
fn retrace(game: &impl Game, job: &Job, history: Vec<Level>) -> Result<Vec<Direction>, Budget> {
    type Kept = hashbrown::HashSet<Vec<u64>, ahash::RandomState>;
    let leads_on = |node: &[u64], way, kept: &Kept, child: &mut Vec<u64>| match game.step(node, way, child) {
        Step::Nowhere => false,
        Step::Won => true,
        Step::Moved => kept.contains(child),
    };
    let width = game.width();
    let mut lease = job.lease();
    let mut kept = vec![Kept::default()];
    for level in history.into_iter().rev() {
        let later = &kept[kept.len() - 1];
        let useful = |slice: &[u64]| {
            job.advance(0)?;
            let mut child = Vec::new();
            let on_a_way = |node: &&[u64]| Direction::ALL.into_iter().any(|way| leads_on(node, way, later, &mut child));
            Ok(slice.chunks_exact(width).filter(on_a_way).map(<[u64]>::to_vec).collect())
        };
        let slices: Vec<_> = level.iter().flat_map(|part| part.words.chunks(SLICE * width)).collect();
        let found: Result<Vec<Vec<Vec<u64>>>, Budget> = match job.helpers(slices.len() > 4) {
            Some(pool) => pool.install(|| slices.into_par_iter().map(useful).collect()),
            None => slices.into_iter().map(useful).collect(),
        };
        let mut nodes = Kept::default();
        for mut node in found?.into_iter().flatten() {
            lease.grow(width * 8 + 96)?;
            game.identity(&mut node);
            nodes.insert(node);
        }
        kept.push(nodes);
    }

    let mut here: Vec<_> = kept.pop().into_iter().flatten().collect();
    let mut moves = Vec::new();
    while let Some(later) = kept.pop() {
        let mut child = Vec::new();
        let mut open = |way: &Direction| here.iter().any(|node| leads_on(node, *way, &later, &mut child));
        moves.push(Direction::ALL.into_iter().find(&mut open).expect("a kept node has a kept move"));
        here = vec![child];
    }
    Ok(moves)
}
