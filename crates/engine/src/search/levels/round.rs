//! The steps of one round, each of which the threads share: expand, exchange and look up.

use super::cluster::{Cluster, Network};
use super::log::{Block, Level};
use super::sharing::Workers;
use super::sizes::{BLOCK_WORDS, Sizes, chunks_of_at_least, equal_chunks};
use super::space::{Expansion, NODES, STATES, Space};
use super::worker::{Use, Worker};
use crate::Budget;
use crate::search::trace::{self, Label};
use crate::search::visited_set::{PagePool, SortedKeys, VisitedSet};
use crate::search::{Context, Lease};

/// The visited sets, and what the rounds of a search reuse.
pub struct Round<'a> {
    space: &'a dyn Space,
    context: &'a Context<'a>,
    cluster: Cluster<'a>,
    pub sizes: Sizes,
    /// One for each kind of key that the search has.
    pub sets: Vec<VisitedSet>,
    pub workers: Workers<'a, Worker>,
    /// The candidates of this round: for each kind, a batch from each task. Those past `in_use` are
    /// kept for their buffers.
    batches: [Vec<SortedKeys>; 2],
    in_use: [usize; 2],
    /// The words that they came from, which says how much work they are.
    words: usize,
    /// What goes to the other processes, and what comes from them.
    messages: ([Vec<u64>; 2], Lease),
    /// The moves that lead to the level that is being expanded.
    pub moves: u64,
}

impl<'a> Round<'a> {
    pub fn new(
        space: &'a dyn Space,
        context: &'a Context,
        cluster: Cluster<'a>,
        with_states: bool,
    ) -> Self {
        let pool = PagePool::new(context.lease(), context.most_threads());
        let shapes = [Some(space.node_shape()), space.state_shape().filter(|_| with_states)];
        let set = |shape| VisitedSet::new(shape, cluster.share(), &pool, context.hasher());
        Self {
            space,
            context,
            cluster,
            sizes: Sizes {
                threads: context.most_threads(),
                width: space.node_shape().words(),
                memory: context.resources().bytes(),
            },
            sets: shapes.into_iter().flatten().map(set).collect(),
            workers: Workers::new(context, Worker::new),
            batches: Default::default(),
            in_use: [0; 2],
            words: 0,
            messages: (Default::default(), context.lease()),
            moves: 0,
        }
    }

    /// Makes room for so many batches of one kind, from a round of so many words.
    fn prepare(&mut self, kind: usize, count: usize, words: usize) -> Result<(), Budget> {
        (self.in_use[kind], self.words) = (count, self.words.max(words));
        let batches = &mut self.batches[kind];
        batches.resize_with(count.max(batches.len()), || SortedKeys::new(self.context.lease()));
        let parts = self.sizes.parts(kind);
        self.sets.get_mut(kind).map_or(Ok(()), |set| set.divide_if_large(2 * words, parts))
    }

    /// Sorts the children of the nodes into batches: by process if there are several, and otherwise
    /// by part.
    pub fn expand(
        &mut self,
        nodes: Vec<Block>,
        uses: [Use; 2],
        until_won: bool,
    ) -> Result<(), Budget> {
        self.context.check()?;
        let words = nodes.iter().map(|block| block.len()).sum();
        // Each task frees its own blocks.
        let mut blocks = Vec::from_iter(nodes.into_iter().map(Some));
        let inputs = chunks_of_at_least(&mut blocks, self.sizes.task_words(words), |block| {
            block.as_ref().map_or(0, |it| it.len())
        });
        self.prepare(NODES, inputs.len(), words)?;
        self.prepare(STATES, inputs.len(), words)?;
        let Self { space, context, cluster, ref sets, .. } = *self;
        let pass =
            Expansion { context, is_first: self.moves == 0, with_states: sets.len() > STATES };
        let [nodes, states] = &mut self.batches;
        let batches = nodes.iter_mut().zip(states).map(<[_; 2]>::from);
        let mut tasks = Vec::from_iter(inputs.into_iter().zip(batches));
        let label = Label::Level(self.moves);
        self.workers.run(label, words, &mut tasks, |worker, (blocks, batches)| {
            worker.expand(blocks, space, pass)?;
            for (kind, (set, batch)) in sets.iter().zip(batches).enumerate() {
                let keys = &worker.children.keys[kind][..];
                let keys = if uses[kind] == Use::Ignore { &[] } else { keys };
                match cluster.0 {
                    Some(network) => batch.sort(keys, set.shape(), 1, network.ranks())?,
                    None => set.sort(keys, batch)?,
                }
            }
            Ok(!(until_won && worker.children.won))
        })?;
        self.widen_if_needed()
    }

    /// The batches were sorted by the shape that keys had before this round.
    fn widen_if_needed(&mut self) -> Result<(), Budget> {
        let (set, shape) = (&mut self.sets[NODES], self.space.node_shape());
        if shape == set.shape() {
            return Ok(());
        }
        set.widen(shape, self.context)?;
        let mut sorted = SortedKeys::new(self.context.lease());
        self.batches[NODES][..self.in_use[NODES]].iter_mut().try_for_each(|batch| {
            set.sort(batch.all(), &mut sorted).map(|()| std::mem::swap(batch, &mut sorted))
        })
    }

    /// Sends each candidate to the process that owns it, and sorts those that come by part.
    pub fn exchange(&mut self, network: &dyn Network) -> Result<(), Budget> {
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
            let mut pieces: Vec<_> = received.chunks(BLOCK_WORDS.div_ceil(width) * width).collect();
            outcome = outcome.and_then(|()| self.sort(kind, &mut pieces));
        }
        let bytes = (sent.capacity() + received.capacity()) * size_of::<u64>();
        let (buffers, lease) = &mut self.messages;
        *buffers = [sent, received];
        outcome.and(lease.grow(bytes.saturating_sub(lease.bytes())))
    }

    /// Sorts keys of one kind, all of this process, into batches by part.
    fn sort(&mut self, kind: usize, pieces: &mut [&[u64]]) -> Result<(), Budget> {
        let words = pieces.iter().map(|piece| piece.len()).sum();
        let inputs = chunks_of_at_least(pieces, self.sizes.task_words(words), |piece| piece.len());
        self.prepare(kind, inputs.len(), words)?;
        let set = &self.sets[kind];
        let mut tasks: Vec<_> = inputs.into_iter().zip(&mut self.batches[kind]).collect();
        self.workers.run(Label::Level(self.moves), words, &mut tasks, |worker, (pieces, batch)| {
            set.sort(worker.gather(pieces)?, batch).map(|()| true)
        })
    }

    /// Makes room in the empty sets for so many words of each kind.
    pub fn reserve(&mut self, words: [usize; 2]) -> Result<(), Budget> {
        let context = self.context;
        for (kind, (set, words)) in self.sets.iter_mut().zip(words).enumerate() {
            set.divide_if_large(words, self.sizes.parts(kind))?;
            let parts = set.parts_mut();
            let in_each = words / parts.len();
            self.workers.run(Label::Level(0), words, parts, |_, part| {
                context.check().and_then(|()| part.reserve(in_each)).map(|()| true)
            })?;
        }
        Ok(())
    }

    /// A round of its own, which only marks some keys of this process as visited.
    pub fn mark(&mut self, kind: usize, pieces: &mut [&[u64]]) -> Result<(), Budget> {
        self.in_use = [0; 2];
        self.sort(kind, pieces)?;
        self.look_up([Use::Count; 2])
    }

    /// Has each part look up its keys of all batches.
    pub fn look_up(&mut self, uses: [Use; 2]) -> Result<(), Budget> {
        let context = self.context;
        let batches = [NODES, STATES].map(|kind| &self.batches[kind][..self.in_use[kind]]);
        let words = std::mem::take(&mut self.words);
        let mut sets = self.sets.iter_mut().map(VisitedSet::parts_mut);
        let [nodes, states] = [(); 2].map(|()| sets.next().unwrap_or_default());
        // Each task has the same share of both sets.
        let count = self.sizes.look_up_tasks(words).min(nodes.len());
        let shares = equal_chunks(nodes, count).zip(equal_chunks(states, count));
        let mut tasks = Vec::from_iter(shares.map(<[_; 2]>::from));
        self.workers.run(Label::Level(self.moves), words, &mut tasks, |worker, task| {
            for (kind, (first, parts)) in task.iter_mut().enumerate() {
                for (part, at) in parts.iter_mut().zip(*first..) {
                    let pieces = batches[kind].iter().map(|batch| batch.part(at));
                    worker.look_up(part, pieces, kind, uses[kind], context)?;
                }
                worker.finish_block(kind);
            }
            Ok(true)
        })
    }

    /// Moves the new keys that the workers have kept into a level.
    pub fn collect(&mut self, next: &mut Level) -> Result<(), Budget> {
        (0..self.sets.len()).try_for_each(|kind| {
            next.append(kind, self.workers.iter_mut().flat_map(|it| it.blocks[kind].drain(..)))
        })
    }

    /// Frees the parts and the batches on all threads. The search has visited so many words.
    pub fn free(mut self, visited: usize) {
        let parts = self.sets.drain(..).flat_map(VisitedSet::into_parts);
        let batches = self.batches.iter_mut().flat_map(std::mem::take);
        let parts = parts.map(|part| (Some(part), None));
        let mut tasks = Vec::from_iter(parts.chain(batches.map(|batch| (None, Some(batch)))));
        // Freeing takes about a thousandth of the time of visiting, and cannot fail.
        _ = self.workers.run(Label::Level(self.moves), visited >> 10, &mut tasks, |_, task| {
            *task = (None, None);
            Ok(true)
        });
    }
}
