//! A beam search that finds a large tile early, so that the exact search cuts from its start.
//!
//! It only ever plays real moves, so what it finds is a true lower bound. It proves nothing.

use super::expand::{Expander, Node};
use super::grid::Grid;
use crate::Budget;
use crate::search::Job;

pub fn scout(job: &Job, root: &Grid, depth: u64, goal: u8, expander: &mut Expander) -> Result<(), Budget> {
    let width: usize = std::env::var("BW").map_or(0, |w| w.parse().unwrap());
    let base: f64 = std::env::var("BB").map_or(3.0, |w| w.parse().unwrap());
    if width == 0 { return Ok(()); }
    let worth: Vec<u64> = (0..64).map(|c| if c == 0 {0} else {base.powi(c.min(22)) as u64}).collect();
    let mut level = vec![Node::root(root.clone())];
    for _ in 0..depth.min(256) {
        let mut next = Vec::new();
        let before = expander.stats.nodes;
        for node in level {
            expander.expand(node, &mut next, |_, _, _| Ok(true))?;
        }
        job.advance(expander.stats.nodes - before)?;
        if expander.best >= goal { break; }
        next.sort_by_cached_key(|node| std::cmp::Reverse(node.grid.sum(|code| worth[code as usize])));
        while next.len() > width { let n = next.pop().unwrap(); expander.recycle(n); }
        level = next;
    }
    Ok(())
}
