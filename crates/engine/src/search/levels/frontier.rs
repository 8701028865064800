//! The newest level of a search, and the step from it to the next.

use super::Stop;
use super::cluster::{Cluster, Network};
use super::log::{Block, Level};
use super::space::{Children, Expansion, NODES, STATES, Space};
use super::workers::{WORTH_SHARING, Workers};
use crate::search::trace::{self, Label};
use crate::search::visited_set::{
    KeyGrid, KeyShape, PagePool, Part, SortedKeys, VisitedSet, prefetch,
};
use crate::search::{Context, Lease};
use crate::{Budget, Stats};

/// About the most words in a block, unless one key is longer.
const BLOCK_WORDS: usize = 512;
/// The most words that one task expands, or that it gathers before it looks them up.
const TASK_WORDS: usize = 4096;

/// What a search does with the keys of one kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Ignore,
    /// Marks them as visited, and counts the new ones.
    Count,
    /// Also puts the new ones in the next level.
    Keep,
}

/// One thread's buffers, and what it has found in this level.
struct Worker {
    children: Children,
    /// Keys that are about to be looked up.
    candidates: Vec<u64>,
    /// New keys that are too few for a block yet, and the blocks.
    new: [Vec<u64>; 2],
    blocks: [Vec<Block>; 2],
    new_keys: [u64; 2],
    looked_up_nodes: u64,
    lease: Lease,
}

impl Worker {
    fn new(context: &Context) -> Self {
        Self {
            children: Children::default(),
            candidates: Vec::new(),
            new: Default::default(),
            blocks: Default::default(),
            new_keys: [0; 2],
            looked_up_nodes: 0,
            lease: context.lease(),
        }
    }

    /// Looks up the candidates, which are all of one part.
    fn look_up(
        &mut self,
        part: &mut Part,
        kind: usize,
        width: usize,
        keep: bool,
    ) -> Result<(), Budget> {
        let new = &mut self.new[kind];
        let before = new.len();
        self.lease.reserve(new, self.candidates.len())?;
        part.keep_new(&self.candidates, new)?;
        self.new_keys[kind] += ((new.len() - before) / width) as u64;
        self.looked_up_nodes += u64::from(kind == NODES) * (self.candidates.len() / width) as u64;
        self.candidates.clear();
        if !keep {
            new.clear();
        } else if new.len() >= BLOCK_WORDS / 8 {
            let keys = new.len() / width;
            let in_each = keys.div_ceil(new.len().div_ceil(BLOCK_WORDS));
            self.blocks[kind].extend(new.chunks(in_each * width).map(Block::from));
            new.clear();
        }
        Ok(())
    }
}

pub struct Frontier<'a> {
    space: &'a dyn Space,
    context: &'a Context<'a>,
    cluster: Cluster<'a>,
    /// One for each kind of key that the search has.
    sets: Vec<VisitedSet>,
    workers: Workers<'a, Worker>,
    /// The candidates of this round: for each kind, a batch from each task. Those past `in_use` are
    /// kept for their buffers.
    batches: [Vec<SortedKeys>; 2],
    in_use: [usize; 2],
    /// What goes to the other processes, and what comes from them.
    messages: ([Vec<u64>; 2], Lease),
    pub level: Level,
    /// The moves played so far.
    pub moves: u64,
    pub stats: Stats,
}

impl<'a> Frontier<'a> {
    /// A frontier with no nodes yet. Only one `with_states` can count them.
    pub fn new(
        space: &'a dyn Space,
        context: &'a Context,
        cluster: Cluster<'a>,
        with_states: bool,
    ) -> Self {
        let pool = PagePool::new(context.lease());
        let shapes = [Some(space.node_shape()), space.state_shape().filter(|_| with_states)];
        let set = |shape| VisitedSet::new(shape, cluster.share(), &pool, context.hasher());
        Self {
            space,
            context,
            cluster,
            sets: shapes.into_iter().flatten().map(set).collect(),
            workers: Workers::new(context, Worker::new),
            batches: Default::default(),
            in_use: [0; 2],
            messages: (Default::default(), context.lease()),
            level: Level::new(0, context.lease()),
            moves: 0,
            stats: Stats::default(),
        }
    }

    /// This process's share of level 0.
    pub fn first_level(&self) -> Result<Level, Budget> {
        let mut level = Level::new(1, self.context.lease());
        let share = self.cluster.share();
        for (kind, (keys, set)) in self.space.start().iter().zip(&self.sets).enumerate() {
            let mut batch = SortedKeys::new(self.context.lease());
            batch.sort(keys, set.shape(), 1, share.of as usize)?;
            level.append(kind, &mut vec![batch.part(share.index as usize).into()])?;
        }
        Ok(level)
    }

    /// Marks a level that is already known as visited, and makes it the newest.
    pub fn restore(&mut self, number: u64, level: Level) -> Result<(), Budget> {
        self.moves = number;
        let mut rest = level.try_clone()?;
        for kind in 0..self.sets.len() {
            while !rest.keys()[kind].is_empty() {
                let blocks = rest.take(kind, 2 * self.round_words());
                self.in_use = [0; 2];
                self.sort(kind, &blocks.iter().map(|block| &block[..]).collect::<Vec<_>>())?;
                self.look_up([Use::Count; 2], None)?;
            }
        }
        self.workers.iter_mut().for_each(|it| (it.new_keys, it.looked_up_nodes) = ([0; 2], 0));
        self.level = level;
        Ok(())
    }

    /// Calls `step` until it returns false. Once the levels are large it does so inside the pool,
    /// which keeps the threads awake from one round to the next.
    pub fn repeat(
        &mut self,
        step: &mut (dyn FnMut(&mut Self) -> Result<bool, Stop> + Send),
    ) -> Result<(), Stop> {
        loop {
            let words = self.level.keys()[NODES].iter().map(|block| block.len()).sum::<usize>();
            if let Some(pool) = self.context.helpers(words >= WORTH_SHARING) {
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
        let cluster = self.cluster;
        let mut next = Level::new(0, self.context.lease());
        loop {
            let expanded = self.expand(uses, until_won);
            if until_won && self.workers.iter_mut().any(|worker| worker.children.won) {
                self.total();
                self.moves += 1;
                return Ok(true);
            }
            let outcome = cluster.together(expanded).and_then(|()| {
                let exchanged = cluster.0.map_or(Ok(()), |network| self.exchange(network));
                cluster.together(exchanged.and_then(|()| self.look_up(uses, Some(&mut next))))
            });
            if let Err(stop) = outcome {
                self.total();
                return Err(stop);
            }
            if cluster.sum([self.level.keys()[NODES].len() as u64]) == [0] {
                break;
            }
        }
        next.states = self.total();
        // Each round then takes one narrow band of rows from each thread's share of the grid.
        if let Some(grid) = self.banded_grid() {
            let shares = cluster.share().of * self.context.most_threads() as u64;
            next.order_nodes_by(|node| grid.position(node).wrapping_mul(shares));
        }
        self.level = next;
        self.moves += 1;
        Ok(false)
    }

    /// A node's children lie in nearby rows of a grid, so a round of nearby nodes stays in the cache.
    /// With many threads a round is most of a level anyway, and ordering would hold them all up.
    fn banded_grid(&self) -> Option<KeyGrid> {
        let KeyShape::Grid(grid) = self.sets[NODES].shape() else { return None };
        (self.context.most_threads() <= 8).then_some(grid)
    }

    /// How many words of nodes one round expands. Its candidates stay in the cache, or else they are
    /// a small part of the memory.
    fn round_words(&self) -> usize {
        let threads = self.context.most_threads();
        // Each task's batch has a piece for each part, and both grow in number with the threads.
        let least = ((threads * threads) << 10).clamp(1 << 15, threads << 15);
        let least = least.max(4 * threads * self.sets[NODES].shape().words());
        let words = (self.sets[NODES].words() / 128).min(threads << 16).max(least);
        words.min(self.context.budgets().bytes() / 512).max(1)
    }

    /// How many of `pieces`, which have so many words in all, make one task.
    fn pieces_in_a_task(&self, pieces: usize, words: usize) -> usize {
        let threads = self.context.most_threads();
        let tasks = if threads == 1 { 1 } else { (4 * threads).max(32) };
        pieces.div_ceil(tasks.max(words.div_ceil(TASK_WORDS))).max(1)
    }

    /// Makes room for so many batches of one kind, which will have about so many words in all.
    fn prepare(&mut self, kind: usize, count: usize, words: usize) -> Result<(), Budget> {
        self.in_use[kind] = count;
        let batches = &mut self.batches[kind];
        batches.resize_with(count.max(batches.len()), || SortedKeys::new(self.context.lease()));
        // With several parts for each thread the work is even, and few grow at any one time. Far
        // fewer states than nodes are looked up, and each part should get many.
        let parts =
            (16 * self.context.most_threads()).clamp(64, 1024) / if kind == NODES { 1 } else { 4 };
        self.sets.get_mut(kind).map_or(Ok(()), |set| set.divide_if_large(words, parts))
    }

    /// Takes one round's nodes out of the level, and sorts their children into batches: by process
    /// if there are several, and otherwise by part.
    fn expand(&mut self, uses: [Use; 2], until_won: bool) -> Result<(), Budget> {
        self.context.check()?;
        let mut blocks = self.level.take(NODES, self.round_words());
        if self.banded_grid().is_some() {
            blocks.sort_by_key(|block| block.first().copied());
        }
        let words = blocks.iter().map(|block| block.len()).sum();
        let in_a_task = self.pieces_in_a_task(blocks.len(), words);
        // Each task frees its own blocks.
        let mut blocks = Vec::from_iter(blocks.into_iter().map(Some));
        let inputs = blocks.chunks_mut(in_a_task);
        self.prepare(NODES, inputs.len(), 2 * words)?;
        self.prepare(STATES, inputs.len(), 0)?;
        let Self { space, context, cluster, ref sets, .. } = *self;
        let pass =
            Expansion { context, is_first: self.moves == 0, with_states: sets.len() > STATES };
        let [nodes, states] = &mut self.batches;
        let mut tasks: Vec<_> = inputs.zip(nodes.iter_mut().zip(states)).collect();
        self.workers.run(
            Label::Level(self.moves),
            words,
            &mut tasks,
            |worker, (blocks, batches)| {
                let Worker { children, lease, .. } = worker;
                let tried_before = children.moves_tried;
                children.keys.iter_mut().for_each(Vec::clear);
                for nodes in blocks.iter_mut().filter_map(Option::take) {
                    for keys in &mut children.keys[..sets.len()] {
                        lease.reserve(keys, 4 * nodes.len())?;
                    }
                    space.expand(&nodes, pass, children)?;
                }
                for (kind, (set, batch)) in
                    sets.iter().zip([&mut batches.0, &mut batches.1]).enumerate()
                {
                    let keys =
                        if uses[kind] == Use::Ignore { &[][..] } else { &children.keys[kind] };
                    match cluster.0 {
                        Some(network) => batch.sort(keys, set.shape(), 1, network.ranks())?,
                        None => set.sort(keys, batch)?,
                    }
                }
                context.advance(children.moves_tried - tried_before)?;
                Ok(!(until_won && children.won))
            },
        )
    }

    /// Sends each candidate to the process that owns it, and sorts those that come by part.
    fn exchange(&mut self, network: &dyn Network) -> Result<(), Budget> {
        let [mut sent, mut received] = std::mem::take(&mut self.messages.0);
        let mut outcome = Ok(());
        // A failure must not keep this process out of the next exchange.
        for kind in 0..self.sets.len() {
            sent.clear();
            let mut append = |rank| {
                let before = sent.len();
                let batches = &self.batches[kind][..self.in_use[kind]];
                batches.iter().for_each(|batch| sent.extend_from_slice(batch.part(rank)));
                sent.len() - before
            };
            let counts: Vec<_> = (0..network.ranks()).map(&mut append).collect();
            trace::waiting(|| network.exchange(&sent, &counts, &mut received));
            let width = self.sets[kind].shape().words();
            let pieces: Vec<_> = received.chunks(BLOCK_WORDS.div_ceil(width) * width).collect();
            outcome = outcome.and_then(|()| self.sort(kind, &pieces));
        }
        let bytes = (sent.capacity() + received.capacity()) * size_of::<u64>();
        let (buffers, lease) = &mut self.messages;
        *buffers = [sent, received];
        outcome.and(lease.grow(bytes.saturating_sub(lease.bytes())))
    }

    /// Sorts keys of one kind, all of this process, into batches by part.
    fn sort(&mut self, kind: usize, pieces: &[&[u64]]) -> Result<(), Budget> {
        let words = pieces.iter().map(|piece| piece.len()).sum();
        let inputs = pieces.chunks(self.pieces_in_a_task(pieces.len(), words));
        self.prepare(kind, inputs.len(), words)?;
        let set = &self.sets[kind];
        let mut tasks: Vec<_> = inputs.zip(&mut self.batches[kind]).collect();
        self.workers.run(Label::Level(self.moves), words, &mut tasks, |worker, (pieces, batch)| {
            for piece in *pieces {
                worker.lease.reserve(&mut worker.candidates, piece.len())?;
                worker.candidates.extend_from_slice(piece);
            }
            set.sort(&worker.candidates, batch)?;
            worker.candidates.clear();
            Ok(true)
        })
    }

    /// Has each part look up its keys of all batches, and adds the new ones to the next level.
    fn look_up(&mut self, uses: [Use; 2], next: Option<&mut Level>) -> Result<(), Budget> {
        let context = self.context;
        let batches = [NODES, STATES].map(|kind| &self.batches[kind][..self.in_use[kind]]);
        let words: usize = batches.iter().copied().flatten().map(SortedKeys::words).sum();
        let shapes: Vec<KeyShape> = self.sets.iter().map(VisitedSet::shape).collect();
        let mut tasks = Vec::new();
        for (kind, set) in self.sets.iter_mut().enumerate().filter(|it| uses[it.0] != Use::Ignore) {
            let count = set.parts_mut().len();
            let parts = set.parts_mut().iter_mut().enumerate();
            tasks.extend(parts.map(|(at, part)| ((at << 16) / count, kind, at, part)));
        }
        // Each thread's queue gets the same share of both sets.
        tasks.sort_by_key(|task| task.0);
        self.workers.run(Label::Level(self.moves), words / 2, &mut tasks, |worker, task| {
            let (_, kind, at, ref mut part) = *task;
            let (width, keep) = (shapes[kind].words(), uses[kind] == Use::Keep);
            let pieces = batches[kind].iter().map(|batch| batch.part(at));
            // Other threads wrote them.
            pieces
                .clone()
                .flat_map(|keys| keys.chunks(8).take(8))
                .for_each(|it| prefetch(it.as_ptr()));
            for keys in pieces {
                worker.lease.reserve(&mut worker.candidates, keys.len())?;
                worker.candidates.extend_from_slice(keys);
                if worker.candidates.len() >= TASK_WORDS {
                    worker.look_up(part, kind, width, keep)?;
                }
            }
            if !worker.candidates.is_empty() {
                worker.look_up(part, kind, width, keep)?;
                context.check()?;
            }
            Ok(true)
        })?;
        let Some(next) = next else { return Ok(()) };
        for worker in self.workers.iter_mut() {
            for (kind, (new, blocks)) in worker.new.iter_mut().zip(&mut worker.blocks).enumerate() {
                blocks.extend((!new.is_empty()).then(|| Block::from(&new[..])));
                new.clear();
                next.append(kind, blocks)?;
            }
        }
        Ok(())
    }

    /// Adds up what the workers of all processes found in this level. Returns the new states.
    fn total(&mut self) -> u64 {
        let counted_kind = if self.space.state_shape().is_some() { STATES } else { NODES };
        let mut sums = [0; 4];
        for worker in self.workers.iter_mut() {
            let new_keys = std::mem::take(&mut worker.new_keys);
            sums[0] += std::mem::take(&mut worker.children.unique_states) + new_keys[counted_kind];
            sums[1] += std::mem::take(&mut worker.children.moves_tried);
            sums[2] += std::mem::take(&mut worker.looked_up_nodes);
            sums[3] += new_keys[NODES];
        }
        let [states, nodes, table_probes, new_nodes] = self.cluster.sum(sums);
        // A node that is no state tries two of the four moves. At the start, all four are tried.
        let cuts = if counted_kind == STATES && self.moves > 0 { nodes } else { 0 };
        self.stats += Stats { nodes, table_probes, table_hits: table_probes - new_nodes, cuts };
        states
    }
}
