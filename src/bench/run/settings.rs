//! What holds for every workload of a run.

use super::rounds::Effort;
use crate::Puzzle;
use crate::bench::record::{Contestant, Role};
use crate::game::Size;
use crate::system::capacity;
use std::time::Duration;

pub struct Settings {
    pub seed: u64,
    pub effort: Effort,
    /// The whole command's bytes.
    pub memory: u64,
    /// The longest pass that a contestant may take, and that the naive engine may.
    pub limit: Duration,
    pub naive_limit: Duration,
    /// Whether each thread brings a workload of its own.
    pub weak: bool,
    /// The numbers of threads to measure work and span on.
    pub project: Vec<usize>,
}

impl Settings {
    /// The bytes that a workload's boards may take.
    pub fn room_for_boards(&self) -> usize {
        capacity::bytes_for_search(self.memory, 1) / 2
    }

    pub(super) fn bytes_of<B: Puzzle>(board: &B) -> usize {
        Size::of(board).cells() + size_of::<B>()
    }

    /// How many times so many threads do the workload in a pass.
    pub(super) fn scale(&self, threads: usize) -> u64 {
        if self.weak { threads as u64 } else { 1 }
    }

    pub(super) fn limit_of(&self, contestant: &Contestant) -> Duration {
        if contestant.role == Role::Naive { self.naive_limit } else { self.limit }
    }
}
