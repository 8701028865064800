//! Finding moves in the levels that a search has kept.

use super::Stop;
use super::cluster::Cluster;
use super::log::LevelLog;
use super::sharing::Workers;
use super::space::{Expansion, NODES, STATES, Space, Step};
use crate::Direction;
use crate::search::Context;
use crate::search::trace::Label;

/// Nodes of one level that lie on a shortest way.
type OnAWay = hashbrown::HashSet<Vec<u64>, ahash::RandomState>;

/// About what a node takes in [`OnAWay`], beyond its words.
const NODE_OVERHEAD: usize = 96;

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Win,
    State(&'a [u64]),
}

pub struct Retracer<'a> {
    pub space: &'a dyn Space,
    pub context: &'a Context<'a>,
    pub cluster: Cluster<'a>,
    pub log: &'a mut dyn LevelLog,
}

impl Retracer<'_> {
    /// The first way to the state with the least key of those first reached after so many moves.
    pub fn way_to_level(&mut self, length: usize) -> Result<Vec<Direction>, Stop> {
        if length == 0 {
            return Ok(Vec::new());
        }
        let (kind, shape) = match self.space.state_shape() {
            Some(shape) => (STATES, shape),
            None => (NODES, self.space.node_shape()),
        };
        let mut candidates = self.scan(length - 1, true, &|step, _, least| {
            if step.is_unique && (least.is_empty() || step.state < &least[..]) {
                *least = step.state.to_vec();
            }
        })?;
        let level = self.cluster.together(self.log.read(length, self.context.lease()))?;
        let looked_up = level.keys()[kind].iter().flat_map(|block| block.chunks(shape.words()));
        candidates.extend(self.cluster.gather(looked_up.min().unwrap_or_default()).concat());
        drop(level);
        let least = candidates.chunks(shape.words()).min().expect("the level has a state");
        self.way(Goal::State(least), length)
    }

    /// The alphabetically first way to a goal that takes `length` moves and no fewer.
    ///
    /// The k-th node of a shortest way lies in level k, or a shorter way would exist. Going
    /// backwards, keep the nodes of each level with a move that reaches the goal or a kept node of
    /// the next. Going forwards, the first such move can then always be completed.
    pub fn way(&mut self, goal: Goal, length: usize) -> Result<Vec<Direction>, Stop> {
        let width = self.space.node_shape().words();
        let leads_on = |step: &Step, later: Option<&OnAWay>| match (later, goal) {
            (Some(later), _) => step.nodes.chunks(width).any(|node| later.contains(node)),
            (None, Goal::Win) => step.nodes.is_empty(),
            (None, Goal::State(state)) => step.state == state,
        };
        let mut lease = self.context.lease();
        let mut kept: Vec<OnAWay> = Vec::new();
        for number in (0..length).rev() {
            let later = kept.last();
            let nodes = self.scan(number, later.is_none(), &|step, node, found| {
                if leads_on(&step, later) {
                    found.extend_from_slice(node);
                }
            })?;
            let bytes = size_of_val(&nodes[..]) + nodes.len() / width * NODE_OVERHEAD;
            self.cluster.together(lease.grow(bytes))?;
            kept.push(nodes.chunks(width).map(<[u64]>::to_vec).collect());
        }

        // Of a state's nodes, only those that were kept are followed.
        let [mut here, _] = self.space.start();
        let mut moves = Vec::new();
        while let Some(level) = kept.pop() {
            here = here
                .chunks(width)
                .filter(|&node| level.contains(node))
                .flatten()
                .copied()
                .collect();
            let pass =
                Expansion { context: self.context, is_first: moves.is_empty(), with_states: true };
            let mut open = Vec::new();
            self.cluster.together(self.space.steps(&here, pass, &mut |step| {
                if leads_on(&step, kept.last()) {
                    open.push((step.direction, step.nodes.to_vec()));
                }
            }))?;
            let (direction, nodes) = open.into_iter().min().expect("a kept node has a kept move");
            moves.push(direction);
            here = nodes;
        }
        Ok(moves)
    }

    /// Shows `note` each move from a level, with its node and one thread's list. Returns the lists
    /// of all threads and processes, joined.
    fn scan(&mut self, number: usize, with_states: bool, note: Note) -> Result<Vec<u64>, Stop> {
        let Self { space, context, .. } = *self;
        let width = space.node_shape().words();
        let pass = Expansion { context, is_first: number == 0, with_states };
        let mut workers = Workers::new(context, |_| Vec::new());
        let outcome = self.log.read(number, context.lease()).and_then(|level| {
            let mut blocks = Vec::from_iter(&level.keys()[NODES]);
            let words = blocks.iter().map(|block| block.len()).sum();
            Ok(workers.run(Label::Level(number as u64), words, &mut blocks, |found, nodes| {
                let node = |index: usize| &nodes[index * width..][..width];
                space.steps(nodes, pass, &mut |step| note(step, node(step.from), found))?;
                context.check().map(|()| true)
            })?)
        });
        self.cluster.together(outcome)?;
        let found: Vec<_> = workers.iter_mut().flat_map(std::mem::take).collect();
        Ok(self.cluster.gather(&found).concat())
    }
}

type Note<'a> = &'a (dyn Fn(Step, &[u64], &mut Vec<u64>) + Sync);
