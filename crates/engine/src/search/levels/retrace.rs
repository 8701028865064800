//! The moves behind a win that the level-by-level search found.

use super::frontier::WORTH_SHARING;
use super::space::{SpaceWithGoal, Step};
use super::work_queue::{LevelNodes, WorkQueue};
use crate::search::Context;
use crate::search::Lease;
use crate::search::trace::{self, Label};
use crate::{Budget, Direction};
use rayon::prelude::*;

/// Nodes of one level that lie on a shortest way.
type OnAWay = hashbrown::HashSet<Vec<u64>, ahash::RandomState>;

/// About what a node takes in [`OnAWay`], beyond its words.
const NODE_OVERHEAD: usize = 96;

#[inline]
fn leads_on(step: Step, later: &OnAWay) -> bool {
    match step {
        Step::Won => true,
        Step::Moved(child) => later.contains(child),
    }
}

/// The alphabetically first shortest way, from the levels before the winning move.
///
/// The k-th node of a shortest way lies in level k, or a shorter way would exist. Going
/// backwards, keep the nodes of each level with a move that wins or reaches a kept node of the
/// next. Going forwards, the first such move can then always be completed.
pub fn retrace(
    space: &impl SpaceWithGoal,
    context: &Context,
    history: Vec<LevelNodes>,
) -> Result<Vec<Direction>, Budget> {
    let mut leases = Vec::new();
    let mut kept = vec![OnAWay::default()];
    for (number, level) in history.into_iter().enumerate().rev() {
        let later = &kept[kept.len() - 1];
        let pool = context.helpers(level.words() >= WORTH_SHARING);
        let threads = pool.map_or(1, |_| context.most_threads());
        let queue = WorkQueue::new(&level, space.width(), threads, WORTH_SHARING);
        let work = |_| useful_nodes(space, context, &queue, later);
        let shares: Result<Vec<_>, Budget> = match pool {
            Some(pool) => trace::fork(|fork| {
                let task = |thread| fork.task(Label::Level(number as u64), || work(thread));
                pool.install(|| (0..threads).into_par_iter().map(task).collect())
            }),
            None => (0..threads).map(work).collect(),
        };
        let mut nodes = OnAWay::default();
        for (share, lease) in shares? {
            nodes.extend(share);
            leases.extend((lease.bytes() > 0).then_some(lease));
        }
        kept.push(nodes);
    }

    let mut here: Vec<u64> = kept.pop().into_iter().flatten().flatten().collect();
    let mut moves = Vec::new();
    while let Some(later) = kept.pop() {
        let mut open = Vec::new();
        space.steps(&here, |_, direction, step| match step {
            Step::Won => open.push((direction, Vec::new())),
            Step::Moved(child) if later.contains(child) => open.push((direction, child.to_vec())),
            Step::Moved(_) => {}
        });
        let (direction, child) = open.into_iter().min().expect("a kept node has a kept move");
        moves.push(direction);
        here = child;
    }
    Ok(moves)
}

/// Of the nodes that the calling thread is dealt, those with a move that leads on.
fn useful_nodes(
    space: &impl SpaceWithGoal,
    context: &Context,
    queue: &WorkQueue,
    later: &OnAWay,
) -> Result<(Vec<Vec<u64>>, Lease), Budget> {
    let width = space.width();
    let mut lease = context.lease();
    let mut useful = Vec::new();
    let mut indices = Vec::new();
    for nodes in queue.slices(queue.take_segment()) {
        context.advance(0)?;
        space.steps(nodes, |index, _, step| {
            if leads_on(step, later) {
                indices.push(index);
            }
        });
        for index in indices.drain(..) {
            lease.grow(width * size_of::<u64>() + NODE_OVERHEAD)?;
            let mut node = nodes[index * width..][..width].to_vec();
            space.identity(&mut node);
            useful.push(node);
        }
    }
    Ok((useful, lease))
}
