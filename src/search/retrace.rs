//! The moves behind a win that the level-by-level search found.

use super::Context;
use super::levels::{Level, Space};
use crate::{Budget, Direction};
use rayon::prelude::*;

/// Where one move from a node leads.
pub enum Step {
    Nowhere,
    Won,
    /// To the node left in the buffer.
    Moved,
}

/// A space with a goal, whose moves can be retraced.
pub trait Winnable: Space {
    /// Leaves in `child` the [`identity`](Self::identity) of the node that the move leads to.
    fn step(&self, node: &[u64], direction: Direction, child: &mut Vec<u64>) -> Step;

    /// Clears whatever in a node merely tells how it was reached.
    fn identity(&self, _node: &mut [u64]) {}
}

/// The alphabetically first shortest way, from the levels before the winning move.
///
/// The k-th node of a shortest way lies in level k, or a shorter way would exist. Going
/// backwards, keep the nodes of each level with a move that wins or reaches a kept node of the
/// next. Going forwards, the first such move can then always be completed.
pub(super) fn retrace(
    game: &impl Winnable,
    context: &Context,
    history: Vec<Level>,
) -> Result<Vec<Direction>, Budget> {
    type Kept = hashbrown::HashSet<Vec<u64>, ahash::RandomState>;
    let leads_on =
        |node: &[u64], way, kept: &Kept, child: &mut Vec<u64>| match game.step(node, way, child) {
            Step::Nowhere => false,
            Step::Won => true,
            Step::Moved => kept.contains(child),
        };
    let width = game.width();
    let mut lease = context.lease();
    let mut kept = vec![Kept::default()];
    for level in history.into_iter().rev() {
        let later = &kept[kept.len() - 1];
        let useful = |slice: &[u64]| {
            context.advance(0)?;
            let mut child = Vec::new();
            let on_a_way = |node: &&[u64]| {
                Direction::ALL.into_iter().any(|way| leads_on(node, way, later, &mut child))
            };
            Ok(slice.chunks_exact(width).filter(on_a_way).map(<[u64]>::to_vec).collect())
        };
        let slices = level.slices(width);
        let found: Result<Vec<Vec<Vec<u64>>>, Budget> = match context.helpers(slices.len() > 4) {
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
        let mut open =
            |way: &Direction| here.iter().any(|node| leads_on(node, *way, &later, &mut child));
        moves
            .push(Direction::ALL.into_iter().find(&mut open).expect("a kept node has a kept move"));
        here = vec![child];
    }
    Ok(moves)
}
