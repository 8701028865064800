//! The newest level of a search, and the step from it to the next.

use super::Stop;
use super::cluster::Cluster;
use super::log::{Block, Level};
use super::round::Round;
use super::sizes::{WORTH_WAKING, chunks_of_at_least};
use super::space::{NODES, STATES, Space};
use super::worker::Use;
use crate::search::Context;
use crate::search::trace;
use crate::search::visited_set::{KeyGrid, KeyShape, SortedKeys};
use crate::{Budget, Stats};

pub struct Frontier<'a> {
    space: &'a dyn Space,
    context: &'a Context<'a>,
    cluster: Cluster<'a>,
    round: Round<'a>,
    pub level: Level,
    /// The words of this process's nodes in all levels so far.
    visited: usize,
    stats: Stats,
}

impl<'a> Frontier<'a> {
    /// A frontier with no nodes yet. Only one `with_states` can count them.
    pub fn new(
        space: &'a dyn Space,
        context: &'a Context,
        cluster: Cluster<'a>,
        with_states: bool,
    ) -> Self {
        Self {
            space,
            context,
            cluster,
            round: Round::new(space, context, cluster, with_states),
            level: Level::new(0, context.lease()),
            visited: 0,
            stats: Stats::default(),
        }
    }

    /// The moves played so far.
    pub fn moves(&self) -> u64 {
        self.round.moves
    }

    /// This process's share of level 0.
    pub fn first_level(&self) -> Result<Level, Budget> {
        let mut level = Level::new(1, self.context.lease());
        let share = self.cluster.share();
        for (kind, (keys, set)) in self.space.start().iter().zip(&self.round.sets).enumerate() {
            let mut batch = SortedKeys::new(self.context.lease());
            batch.sort(keys, set.shape(), 1, share.of as usize)?;
            level.append(kind, [batch.part(share.index as usize).into()])?;
        }
        Ok(level)
    }

    /// Makes room for so many words of each kind at once, which is quicker than growing to them.
    pub fn reserve(&mut self, words: [usize; 2]) -> Result<(), Budget> {
        self.round.reserve(words)
    }

    /// Marks a level that is already known as visited, and makes it the newest.
    pub fn restore(&mut self, number: u64, level: Level) -> Result<(), Budget> {
        self.round.moves = number;
        let round_words = self.round.sizes.round_words(self.visited);
        for (kind, blocks) in level.keys().iter().enumerate().take(self.round.sets.len()) {
            let mut pieces = Vec::from_iter(blocks.iter().map(|block| &block[..]));
            for pieces in chunks_of_at_least(&mut pieces, round_words, |piece| piece.len()) {
                self.round.mark(kind, pieces)?;
            }
        }
        self.round
            .workers
            .iter_mut()
            .for_each(|it| (it.new_keys, it.looked_up_nodes) = ([0; 2], 0));
        self.reach(level);
        Ok(())
    }

    fn reach(&mut self, level: Level) {
        self.visited += level.words(NODES);
        self.level = level;
    }

    /// Calls `step` until it returns false. Once the levels are large it does so inside the pool,
    /// which keeps the threads awake from one round to the next.
    pub fn repeat(
        &mut self,
        step: &mut (dyn FnMut(&mut Self) -> Result<bool, Stop> + Send),
    ) -> Result<(), Stop> {
        loop {
            if let Some(pool) = self.context.helpers(self.level.words(NODES) >= WORTH_WAKING) {
                let rest = || {
                    while step(self)? {}
                    Ok(())
                };
                return trace::fork(|fork| pool.install(|| fork.carry_on(None, rest)));
            }
            if !step(self)? {
                return Ok(());
            }
        }
    }

    /// Plays one move more. Returns true, with the level unfinished, if `until_won` and a move wins.
    pub fn advance(&mut self, uses: [Use; 2], until_won: bool) -> Result<bool, Stop> {
        let mut next = Level::new(0, self.context.lease());
        let outcome = self.play_rounds(uses, until_won, &mut next);
        // Even a level that is left unfinished adds to the statistics.
        next.states = self.total();
        let won = outcome?;
        // Each round then takes one narrow band of rows from each thread's share of the grid.
        if let Some(grid) = self.banded_grid() {
            let shares = self.cluster.share().of * self.round.sizes.threads as u64;
            next.order_nodes_by(|node| grid.position(node).wrapping_mul(shares));
        }
        self.reach(next);
        self.round.moves += 1;
        Ok(won)
    }

    fn play_rounds(
        &mut self,
        uses: [Use; 2],
        until_won: bool,
        next: &mut Level,
    ) -> Result<bool, Stop> {
        let cluster = self.cluster;
        loop {
            let nodes = self.take_nodes();
            let round = &mut self.round;
            let expanded = round.expand(nodes, uses, until_won);
            if until_won && round.workers.iter_mut().any(|worker| worker.children.won) {
                return Ok(true);
            }
            cluster.together(expanded)?;
            let exchanged = cluster.0.map_or(Ok(()), |network| round.exchange(network));
            let looked_up = exchanged.and_then(|()| round.look_up(uses));
            cluster.together(looked_up.and_then(|()| round.collect(next)))?;
            if cluster.sum([self.level.keys()[NODES].len() as u64]) == [0] {
                return Ok(false);
            }
        }
    }

    /// Frees the visited sets, and returns the statistics.
    pub fn end(self) -> Stats {
        self.round.free(self.visited);
        self.stats
    }

    /// Takes one round's nodes out of the level.
    fn take_nodes(&mut self) -> Vec<Block> {
        let words = self.round.sizes.round_words_with(self.space.branching(), self.visited);
        let mut blocks = self.level.take_nodes(words);
        if self.banded_grid().is_some() {
            blocks.sort_by_key(|block| block.first().copied());
        }
        blocks
    }

    /// A node's children lie in nearby rows of a grid, so a round of nearby nodes stays in the cache.
    /// With many threads a round is most of a level anyway, and ordering would hold them all up.
    fn banded_grid(&self) -> Option<KeyGrid> {
        let KeyShape::Grid(grid) = self.round.sets[NODES].shape() else { return None };
        (self.round.sizes.threads <= 8).then_some(grid)
    }

    /// Adds up what the workers of all processes found in this level. Returns the new states.
    fn total(&mut self) -> u64 {
        let counted_kind = if self.space.state_shape().is_some() { STATES } else { NODES };
        let mut sums = [0; 4];
        for worker in self.round.workers.iter_mut() {
            let new_keys = std::mem::take(&mut worker.new_keys);
            sums[0] += std::mem::take(&mut worker.children.unique_states) + new_keys[counted_kind];
            sums[1] += std::mem::take(&mut worker.children.moves_tried);
            sums[2] += std::mem::take(&mut worker.looked_up_nodes);
            sums[3] += new_keys[NODES];
        }
        let [states, nodes, table_probes, new_nodes] = self.cluster.sum(sums);
        // A node that is no state tries two of the four moves. At the start, all four are tried.
        let cuts = if counted_kind == STATES && self.moves() > 0 { nodes } else { 0 };
        self.stats += Stats { nodes, table_probes, table_hits: table_probes - new_nodes, cuts };
        states
    }
}
