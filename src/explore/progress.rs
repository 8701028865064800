//! Which of a hunt's pieces of work are done, and how far the others are.

use super::hunt::Found;
use super::shard::Shard;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// All that a chain needs to go on exactly as it would have.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChainPosition {
    pub steps: u64,
    /// The random numbers used.
    pub draws: u64,
    pub board: String,
    pub score: u64,
    /// The landscape's own.
    pub notes: Vec<u64>,
    /// Its best boards that differ.
    #[serde(default)]
    pub shortlist: Vec<Found>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HuntProgress {
    /// How many of this shard's pieces have been started.
    started: u64,
    finished_steps: u64,
    /// Those that are not finished, by number.
    open: BTreeMap<u64, Option<ChainPosition>>,
    /// Those of them that a thread has now.
    #[serde(skip)]
    busy: BTreeSet<u64>,
}

impl HuntProgress {
    /// An open piece that no thread has, or else the shard's next, if that `exists`.
    pub fn take(
        &mut self,
        shard: Shard,
        exists: impl Fn(u64) -> bool,
    ) -> Option<(u64, Option<ChainPosition>)> {
        let piece = match self.open.keys().find(|piece| !self.busy.contains(piece)) {
            Some(&piece) => piece,
            None => {
                let next = self.started.checked_mul(shard.count)?.checked_add(shard.index);
                let next = next.filter(|&next| exists(next))?;
                self.started += 1;
                next
            }
        };
        self.busy.insert(piece);
        Some((piece, self.open.entry(piece).or_default().clone()))
    }

    pub fn record(&mut self, piece: u64, position: ChainPosition) {
        self.open.insert(piece, Some(position));
    }

    pub fn hand_back(&mut self, piece: u64) {
        self.busy.remove(&piece);
    }

    pub fn finish(&mut self, piece: u64, steps: u64) {
        self.hand_back(piece);
        self.open.remove(&piece);
        self.finished_steps = self.finished_steps.saturating_add(steps);
    }

    pub fn positions(&self) -> impl Iterator<Item = &ChainPosition> {
        self.open.values().flatten()
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut ChainPosition> {
        self.open.values_mut().flatten()
    }

    pub fn steps(&self) -> u64 {
        self.positions().fold(self.finished_steps, |steps, at| steps.saturating_add(at.steps))
    }
}
