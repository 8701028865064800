//! The newest level of a search, and the step from it to the next.

use super::space::{BANDS, Expander, Expansion, Space};
use super::work_queue::{LevelNodes, SMALLEST_CLAIM, ThreadNodes, WorkQueue};
use crate::search::Context;
use crate::search::trace::{self, Label};
use crate::search::visited_set::Candidates;
use crate::{Budget, Stats};
use crossbeam_utils::CachePadded;
use rayon::prelude::*;

/// Levels smaller than this many words are done before a sleeping thread wakes.
pub const WORTH_SHARING: usize = 8 * SMALLEST_CLAIM;

/// An atomic write adds about half to the cost of a new node, so up to this many threads each
/// own some bands. With more, most children would be strays, and few tasks could mark them.
const MOST_OWNERS: usize = 8;

pub struct Frontier<'a, S: Space> {
    space: &'a S,
    context: &'a Context<'a>,
    /// Whether the first win ends the search.
    until_won: bool,
    level: LevelNodes,
    /// The level before it, whose buffers the next one reuses.
    previous: LevelNodes,
    expanders: Vec<CachePadded<Expander<S::Buffers>>>,
    /// The moves played so far.
    pub moves: u64,
    pub stats: Stats,
}

impl<'a, S: Space> Frontier<'a, S> {
    pub fn new(space: &'a S, context: &'a Context, until_won: bool) -> Self {
        Self {
            space,
            context,
            until_won,
            level: LevelNodes::default(),
            previous: LevelNodes::default(),
            expanders: Vec::new(),
            moves: 0,
            stats: Stats::default(),
        }
    }

    /// Plays level after level, up to the depth, while `each` returns true.
    pub fn run(
        &mut self,
        mut each: impl FnMut(&mut Self, Expansion) -> Result<bool, Budget> + Send,
    ) -> Result<(), Budget> {
        self.start()?;
        let mut play = |frontier: &mut Self, in_pool: bool| {
            while frontier.moves < frontier.context.depth_limit() {
                let words = frontier.level.words();
                if words == 0 {
                    break;
                }
                let pool = frontier.context.helpers(words >= WORTH_SHARING);
                if pool.is_some() && !in_pool {
                    return Ok(pool);
                }
                let bands = if S::BANDED && words >= WORTH_SHARING { BANDS } else { 1 };
                let threads = pool.map_or(1, |_| frontier.context.most_threads());
                let found = frontier.advance(threads, bands)?;
                if !each(frontier, found)? {
                    break;
                }
            }
            Ok(None)
        };
        // Staying inside the pool keeps its threads awake from one level to the next.
        let Some(pool) = play(self, false)? else { return Ok(()) };
        self.space.prepare_for_threads(self.context);
        trace::fork(|fork| pool.install(|| fork.carry_on(None, || play(self, true).map(drop))))
    }

    /// The level that was expanded last.
    pub fn take_previous(&mut self) -> LevelNodes {
        self.previous.0.iter_mut().for_each(ThreadNodes::trim);
        std::mem::take(&mut self.previous)
    }

    /// Frees the levels and the space's record of visits.
    pub fn end(self) {
        self.level.free(self.context);
        self.previous.free(self.context);
        if let Some(visited) = self.space.visited() {
            visited.free(|tables, bytes| self.context.for_pages(tables, bytes, drop));
        }
    }

    fn start(&mut self) -> Result<(), Budget> {
        self.prepare(1, 1)?;
        let expander = &mut self.expanders[0];
        self.space.roots(expander)?;
        self.previous.0[0].file(&expander.children.keys, |node| self.space.band(node))?;
        std::mem::swap(&mut self.level, &mut self.previous);
        Ok(())
    }

    /// Gives each thread an expander, and an empty share of the next level.
    fn prepare(&mut self, threads: usize, bands: usize) -> Result<(), Budget> {
        while self.expanders.len() < threads {
            self.expanders.push(CachePadded::new(Expander {
                children: Candidates::new(self.context.lease()),
                found: Expansion::default(),
                shared: false,
                own_bands: None,
                buffers: self.space.buffers(self.context)?,
            }));
        }
        if self.previous.0.len() != threads {
            // A buffer that held a whole level is too large for one thread's share.
            std::mem::take(&mut self.previous).free(self.context);
            self.previous.0.resize_with(threads, || ThreadNodes::new(self.context.lease()));
        }
        self.previous.0.iter_mut().try_for_each(|share| share.reset(bands))
    }

    fn advance(&mut self, threads: usize, bands: usize) -> Result<Expansion, Budget> {
        self.prepare(threads, bands)?;
        let Self { space, context, until_won, .. } = *self;
        let is_last = self.moves + 1 == context.options().depth.limit();
        // More threads divide the visited set into more parts, and each should get many keys.
        let scale = if space.visited().is_some() { context.most_threads().clamp(2, 8) } else { 2 };
        let largest_claim = 2 * SMALLEST_CLAIM * scale;
        let queue = WorkQueue::new(&self.level, space.width(), threads, largest_claim);
        // Strays are found among the filed nodes, and the last level is not filed.
        let may_own = bands > 1 && space.visited().is_none() && !is_last;
        let has_owners = may_own && (2..=MOST_OWNERS).contains(&threads);
        let work =
            |(expander, share): (&mut CachePadded<Expander<S::Buffers>>, &mut ThreadNodes)| {
                expander.shared = threads > 1;
                let own = queue.take_segment();
                expander.own_bands = has_owners.then(|| queue.bands_of(own, bands));
                let start = expander.shared.then(trace::mark);
                for nodes in queue.slices(own) {
                    if let Some(start) = start {
                        trace::only_after(start);
                    }
                    let nodes_before = expander.found.stats.nodes;
                    expander.children.keys.clear();
                    let mut stored = space.expand(nodes, expander);
                    if stored.is_ok() && !is_last {
                        stored = share.file(&expander.children.keys, |node| space.band(node));
                    }
                    let in_time = context.advance(expander.found.stats.nodes - nodes_before);
                    let outcome = stored.and(in_time);
                    if outcome.is_err() || (until_won && expander.found.won) {
                        queue.stop();
                        return outcome;
                    }
                }
                Ok(())
            };
        let expanders = &mut self.expanders[..threads];
        let shares = &mut self.previous.0;
        let label = Label::Level(self.moves);
        let outcome = if threads > 1 {
            let all = expanders.par_iter_mut().zip(shares).with_max_len(1);
            trace::fork(|fork| all.try_for_each(|own| fork.task(label, || work(own))))
        } else if self.level.words() >= WORTH_SHARING {
            trace::named(label, || work((&mut expanders[0], &mut shares[0])))
        } else {
            work((&mut expanders[0], &mut shares[0]))
        };

        let mut found = Expansion::default();
        for expander in expanders {
            found += std::mem::take(&mut expander.found);
        }
        if has_owners && outcome.is_ok() && !(until_won && found.won) {
            found.stats.table_hits += self.mark_strays(label);
        }
        self.stats += found.stats;
        if !(until_won && found.won) {
            outcome?;
        }
        std::mem::swap(&mut self.level, &mut self.previous);
        self.moves += 1;
        Ok(found)
    }

    /// Marks what each thread has filed under the bands of others. Returns how many were repeats.
    fn mark_strays(&mut self, label: Label) -> u64 {
        let shares = &mut self.previous.0;
        let expanders = &self.expanders[..shares.len()];
        let owner_of = |band: usize| {
            let owns = |expander: &CachePadded<Expander<S::Buffers>>| {
                expander.own_bands.as_ref().is_some_and(|own| own.contains(&band))
            };
            expanders.iter().position(owns).expect("every band has an owner")
        };
        let mut by_owner = Vec::from_iter(expanders.iter().map(|_| Vec::new()));
        for (thread, share) in shares.iter_mut().enumerate() {
            for (band, nodes) in share.bands_mut().iter_mut().enumerate() {
                let owner = owner_of(band);
                if owner != thread {
                    by_owner[owner].push(nodes);
                }
            }
        }
        let space = self.space;
        let mark = |strays: Vec<_>| strays.into_iter().map(|it| space.mark_strays(it)).sum::<u64>();
        let all = by_owner.into_par_iter().with_max_len(1);
        trace::fork(|fork| all.map(|strays| fork.task(label, || mark(strays))).sum())
    }
}

impl LevelNodes {
    fn free(self, context: &Context) {
        let bytes = self.0.iter().map(ThreadNodes::bytes).sum();
        context.for_pages(self.0, bytes, drop);
    }
}
