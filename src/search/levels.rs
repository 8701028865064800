//! Level-by-level search of one large state space, by all threads together.
//!
//! A level is a list of nodes of a fixed number of words. Threads take slices of it, and each
//! appends the nodes that it was first to reach to its own part of the next level.

use super::memory::{Full, Lease};
use super::retrace::{Winnable, retrace};
use super::{Census, Context, Solution, Stats};
use crate::{Budget, Known, SearchError};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Words in a slice: enough to hide the latency of memory, few enough to stay in the cache.
const SLICE: usize = 512;
/// Levels smaller than this many words are done before a sleeping thread wakes.
const WORTH_SHARING: usize = 8 * SLICE;

pub const BANDS: usize = 64;

/// What expanding some nodes found.
#[derive(Clone, Copy, Default)]
pub struct Expanded {
    /// States reached for the first time.
    pub states: u64,
    pub won: bool,
    pub stats: Stats,
}

impl std::ops::AddAssign for Expanded {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        self.won |= other.won;
        self.stats += other.stats;
    }
}

/// A state space, with its own record of what has been visited.
pub trait Space: Sync {
    /// Whether nodes are single words that [`band`](Self::band) sorts.
    const BANDED: bool = false;

    /// Which of [`BANDS`] a node is in. Nodes of a band touch the same memory, so a thread that
    /// takes them together finds it in its own cache.
    fn band(&self, _node: u64) -> usize {
        0
    }

    /// Words in a node.
    fn width(&self) -> usize;

    /// The nodes that stand for the start, marked as visited.
    fn roots(&self) -> Result<Vec<u64>, Full>;

    /// Appends to `next` the unvisited children of `nodes`.
    /// `shared` says that other threads are doing the same.
    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, shared: bool) -> Result<Expanded, Full>;
}

/// One thread's part of a level, in bands.
struct Part {
    bands: Vec<Vec<u64>>,
    lease: Lease,
}

impl Part {
    /// Files new nodes under their bands; all under the first, if there is only one.
    fn file(&mut self, space: &impl Space, nodes: &[u64]) -> Result<(), Full> {
        if let [only] = &mut self.bands[..] {
            return self.lease.reserve(only, nodes.len()).map(|()| only.extend_from_slice(nodes));
        }
        for &node in nodes {
            let band = &mut self.bands[space.band(node)];
            if band.len() == band.capacity() {
                self.lease.reserve(band, SLICE)?;
            }
            band.push(node);
        }
        Ok(())
    }

    fn trim(&mut self) {
        self.bands.iter_mut().for_each(Vec::shrink_to_fit);
        let kept: usize = self.bands.iter().map(|band| band.capacity() * 8).sum();
        self.lease.shrink(self.lease.bytes().saturating_sub(kept));
    }
}

#[derive(Default)]
pub(super) struct Level(Vec<Part>);

impl Level {
    /// All its nodes, band by band, in slices of a whole number of nodes.
    pub(super) fn slices(&self, width: usize) -> Vec<&[u64]> {
        let band = |band| self.0.iter().filter_map(move |part: &Part| part.bands.get(band));
        let bands = self.0.iter().map(|part| part.bands.len()).max().unwrap_or(0);
        (0..bands)
            .flat_map(band)
            .flat_map(|words: &Vec<u64>| words.chunks(SLICE.next_multiple_of(width)))
            .collect()
    }

    fn words(&self) -> usize {
        self.0.iter().flat_map(|part| &part.bands).map(Vec::len).sum()
    }
}

#[repr(align(128))]
struct Cursor(AtomicUsize);

struct Frontier<'a, S> {
    space: &'a S,
    context: &'a Context<'a>,
    level: Level,
    /// The level before it, whose buffers the next one reuses.
    spare: Level,
    /// The moves played so far.
    moves: u64,
    stats: Stats,
}

impl<'a, S: Space> Frontier<'a, S> {
    fn new(space: &'a S, context: &'a Context) -> Self {
        Self {
            space,
            context,
            level: Level::default(),
            spare: Level::default(),
            moves: 0,
            stats: Stats::default(),
        }
    }

    /// Plays level after level, up to the depth, while `each` returns true.
    fn run(
        &mut self,
        until_won: bool,
        mut each: impl FnMut(&mut Self, Expanded) -> Result<bool, Full> + Send,
    ) -> Result<(), Budget> {
        self.level.0.push(Part { bands: vec![self.space.roots()?], lease: self.context.lease() });
        let mut play = |frontier: &mut Self, in_pool: bool| {
            while frontier.moves < frontier.context.options().depth.limit()
                && frontier.level.words() > 0
            {
                let pool = frontier.context.helpers(frontier.level.words() >= WORTH_SHARING);
                if pool.is_some() && !in_pool {
                    return Ok(pool);
                }
                let expanded =
                    frontier.advance(pool.map_or(1, ThreadPool::current_num_threads), until_won)?;
                if !each(frontier, expanded)? {
                    break;
                }
            }
            Ok(None)
        };
        // Staying inside the pool keeps its threads awake from one level to the next.
        play(self, false)?.map_or(Ok(()), |pool| pool.install(|| play(self, true).map(drop)))
    }

    fn advance(&mut self, threads: usize, until_won: bool) -> Result<Expanded, Budget> {
        let space = self.space;
        let context = self.context;
        let bands = if S::BANDED && self.level.words() >= WORTH_SHARING { BANDS } else { 1 };
        self.spare.0.resize_with(self.spare.0.len().max(threads), || Part {
            bands: Vec::new(),
            lease: context.lease(),
        });
        for part in &mut self.spare.0 {
            part.bands.iter_mut().for_each(Vec::clear);
            if part.bands.len() != bands {
                *part = Part { bands: vec![Vec::new(); bands], lease: context.lease() };
            }
        }

        // Each thread has its own stretch of the bands, and turns to the others' only afterwards.
        let slices = self.level.slices(space.width());
        let edge = |thread: usize| slices.len() * thread / threads;
        let cursors: Vec<_> =
            (0..threads).map(|thread| Cursor(AtomicUsize::new(edge(thread)))).collect();
        let work = |part: &mut Part| {
            let home = rayon::current_thread_index().unwrap_or(0);
            let mut total = Expanded::default();
            let mut found = Vec::new();
            for stretch in (home..home + threads).map(|thread| thread % threads) {
                while let Some(slice) =
                    slices[..edge(stretch + 1)].get(cursors[stretch].0.fetch_add(1, Relaxed))
                {
                    found.clear();
                    let outcome = space
                        .expand(slice, &mut found, threads > 1)
                        .map_err(Budget::from)
                        .and_then(|expanded| {
                            total += expanded;
                            part.file(space, &found)?;
                            context.advance(expanded.stats.nodes)
                        });
                    if outcome.is_err() || (until_won && total.won) {
                        cursors.iter().for_each(|cursor| cursor.0.store(slices.len(), Relaxed));
                        return (total, outcome);
                    }
                }
            }
            (total, Ok(()))
        };
        let parts = &mut self.spare.0[..threads];
        let shares = match parts {
            [only] => vec![work(only)],
            _ => parts.par_iter_mut().with_max_len(1).map(work).collect(),
        };

        let mut total = Expanded::default();
        let mut outcome = Ok(());
        for (expanded, ended) in shares {
            total += expanded;
            outcome = outcome.and(ended);
        }
        self.stats += total.stats;
        if !(until_won && total.won) {
            outcome?;
        }
        std::mem::swap(&mut self.level, &mut self.spare);
        self.moves += 1;
        Ok(total)
    }
}

/// Counts the states first reached after each number of moves.
pub fn count(space: &impl Space, context: &Context) -> Result<Census, SearchError> {
    let mut frontier = Frontier::new(space, context);
    let mut levels = vec![1];
    let mut lease = context.lease();
    let outcome = frontier.run(false, |_, expanded| {
        if expanded.states > 0 {
            lease.grow(2 * size_of::<u64>())?;
            levels.push(expanded.states);
        }
        Ok(expanded.states > 0)
    });
    match outcome {
        Ok(()) => Ok(Census { levels, stats: frontier.stats }),
        Err(budget) => Err(budget.ran_out(Known::Levels(levels), frontier.stats)),
    }
}

/// The fewest moves that win and, if the options ask, the first such sequence.
pub fn solve(game: &impl Winnable, context: &Context) -> Result<Solution, SearchError> {
    let mut frontier = Frontier::new(game, context);
    let mut history = Vec::new();
    let mut won = false;
    let outcome = frontier.run(true, |frontier, expanded| {
        if context.options().moves {
            frontier.spare.0.iter_mut().for_each(Part::trim);
            history.push(std::mem::take(&mut frontier.spare));
        }
        won = expanded.won;
        Ok(!won)
    });
    let Frontier { moves: played, stats, .. } = { frontier };
    let way =
        || (won && context.options().moves).then(|| retrace(game, context, history)).transpose();
    match outcome.and_then(|()| way()) {
        Ok(moves) => Ok(Solution { answer: won.then_some(played), moves, stats }),
        Err(budget) => Err(budget.ran_out(Known::NoWayWithin(played - u64::from(won)), stats)),
    }
}
