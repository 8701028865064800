//! Finding moves in the levels that a search has kept.

use super::Stop;
use super::cluster::Cluster;
use super::log::LevelLog;
use super::sharing::Workers;
use super::space::{Expansion, NODES, STATES, Space, Step};
use crate::Direction;
use crate::search::trace::Label;
use crate::search::{Context, Lease};
use std::cmp::Ordering;

/// Gets each move of a way in turn: its [choice](Step::choice), and the nodes that it leads to.
pub type Follow<'a> = &'a mut dyn FnMut(usize, &[u64]);

/// A stack of levels, each a sorted list of the nodes that lie on a shortest way.
struct OnAWay {
    width: usize,
    nodes: Vec<u64>,
    starts: Vec<usize>,
    lease: Lease,
}

impl OnAWay {
    fn push(&mut self, nodes: &[u64]) -> Result<(), Stop> {
        let mut passing = self.lease.another();
        passing.grow(3 * size_of_val(nodes))?;
        let mut sorted = Vec::from_iter(nodes.chunks(self.width));
        sorted.sort_unstable();
        sorted.dedup();
        self.lease.reserve(&mut self.starts, 1)?;
        self.lease.reserve(&mut self.nodes, sorted.len() * self.width)?;
        self.starts.push(self.nodes.len());
        self.nodes.extend(sorted.into_iter().flatten());
        Ok(())
    }

    fn pop(&mut self) {
        self.nodes.truncate(self.starts.pop().unwrap_or(0));
    }

    /// Whether the top level has a node.
    fn has(&self, node: &[u64]) -> bool {
        let level = &self.nodes[self.starts.last().map_or(0, |&start| start)..];
        if let [word] = node {
            return level.binary_search(word).is_ok();
        }
        let (mut low, mut high) = (0, level.len() / self.width);
        while low < high {
            let middle = low.midpoint(high);
            match level[middle * self.width..][..self.width].cmp(node) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return true,
                Ordering::Greater => high = middle,
            }
        }
        false
    }
}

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
        let mut moves = Vec::with_capacity(length);
        self.way(Goal::State(least), length, &mut |choice, _| moves.push(Direction::ALL[choice]))?;
        Ok(moves)
    }

    /// Follows the way with the earliest choices to a goal that takes `length` moves and no fewer.
    ///
    /// The k-th node of a shortest way lies in level k, or a shorter way would exist. Going
    /// backwards, keep the nodes of each level with a move that reaches the goal or a kept node of
    /// the next. Going forwards, the first such move can then always be completed.
    pub fn way(&mut self, goal: Goal, length: usize, follow: Follow) -> Result<(), Stop> {
        let width = self.space.node_shape().words();
        let leads_on = |step: &Step, kept: &OnAWay| match goal {
            _ if !kept.starts.is_empty() => step.nodes.chunks(width).any(|node| kept.has(node)),
            Goal::Win => step.nodes.is_empty(),
            Goal::State(state) => step.state == state,
        };
        let mut kept =
            OnAWay { width, nodes: Vec::new(), starts: Vec::new(), lease: self.context.lease() };
        for number in (0..length).rev() {
            let nodes = self.scan(number, number + 1 == length, &|step, node, found| {
                if leads_on(&step, &kept) {
                    found.extend_from_slice(node);
                }
            })?;
            self.cluster.together(kept.push(&nodes))?;
        }

        let [mut here, _] = self.space.start();
        for number in 0..length {
            // Of a state's nodes, only those that were kept are followed.
            here = here.chunks(width).filter(|node| kept.has(node)).flatten().copied().collect();
            kept.pop();
            let pass =
                Expansion { context: self.context, is_first: number == 0, with_states: true };
            let mut open = Vec::new();
            self.cluster.together(self.space.steps(&here, pass, &mut |step| {
                if leads_on(&step, &kept) {
                    open.push((step.choice, step.nodes.to_vec()));
                }
            }))?;
            let (choice, nodes) = open.into_iter().min().expect("a kept node has a kept move");
            follow(choice, &nodes);
            here = nodes;
        }
        Ok(())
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
