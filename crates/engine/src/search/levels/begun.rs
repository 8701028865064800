//! The start of a search in a [`Queue`], and the hand-over to the level search.

use super::log::{Block, Level};
use super::sizes::{BLOCK_WORDS, WORTH_WAKING};
use super::space::{Children, Expansion, NODES, Space};
use crate::search::queue::Queue;
use crate::search::{Census, Context};
use crate::{Budget, Known, SearchError, Stats};
use std::ops::ControlFlow;

/// The most states of so many words in a level that a queue still expands.
#[inline]
pub fn widest_in_a_queue(width: usize) -> usize {
    WORTH_WAKING / width
}

/// What a search has done before the level search takes over. By default, nothing.
#[derive(Default)]
pub struct Begun {
    /// From level 0 on.
    pub(super) levels: Vec<Level>,
    pub(super) stats: Stats,
}

impl Begun {
    /// The finished levels of a queue that a budget has stopped. Only a lack of memory lets the
    /// search go on, since the level search needs less. The queue's keys must be the space's nodes.
    pub fn after(
        queue: &Queue,
        context: &Context,
        stats: Stats,
        budget: Budget,
        known: fn(&Queue) -> Known,
    ) -> Result<Self, SearchError> {
        let level = |(keys, states): (&[u64], u64)| {
            let width = keys.len() / states as usize;
            let mut level = Level::new(states, context.lease());
            level.append(
                NODES,
                keys.chunks(BLOCK_WORDS.div_ceil(8 * width) * width).map(Block::from),
            )?;
            // A copy also pays for its place in a list of levels.
            level.try_clone()
        };
        let levels = match budget {
            Budget::Memory => queue.levels().zip(queue.level_sizes()).map(level).collect(),
            _ => Err(budget),
        };
        Ok(Self { levels: levels.map_err(|budget| budget.ran_out(known(queue), stats))?, stats })
    }

    /// For a search that must start again, having done this work.
    pub fn in_vain(stats: Stats) -> Self {
        Self { levels: Vec::new(), stats }
    }
}

/// Counts in a queue for as long as that pays, if every node is a state.
pub(super) fn count_in_a_queue(
    space: &dyn Space,
    context: &Context,
) -> Result<ControlFlow<Census, Begun>, SearchError> {
    let queue =
        space.state_shape().is_none().then(|| Queue::if_it_suits(context, &space.start()[NODES]));
    let Some(mut queue) = queue.flatten() else {
        return Ok(ControlFlow::Continue(Begun::default()));
    };
    let width = space.node_shape().words();
    let mut children = Children::new(context.lease());
    let (mut level, mut table_probes) = (0..1, 0);
    let mut search = || {
        while queue.goes_on(level.len(), widest_in_a_queue(width))? {
            queue.advance_to(children.moves_tried)?;
            let pass = Expansion { context, is_first: level.start == 0, with_states: false };
            let nodes = queue.keys(level.clone(), width);
            children.keys[NODES].clear();
            children.make_room(nodes, pass)?;
            space.expand(nodes, pass, &mut children)?;
            for key in children.keys[NODES].chunks_exact(width) {
                if let &[word] = key { queue.offer(&[word], 0)? } else { queue.offer(key, 0)? }
            }
            table_probes += (children.keys[NODES].len() / width) as u64;
            level = queue.end_level();
        }
        Ok(())
    };
    let outcome = search();
    let stats = queue.finish(children.moves_tried, table_probes);
    match outcome {
        Ok(()) => Ok(ControlFlow::Break(Census { levels: queue.level_sizes(), stats })),
        Err(budget) => {
            let known = |queue: &Queue| Known::Levels(queue.level_sizes());
            Begun::after(&queue, context, stats, budget, known).map(ControlFlow::Continue)
        }
    }
}
