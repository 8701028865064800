//! The sizes in which the standard workloads come. A class is the same work on every machine.

use crate::problem::{Choice, Named};
use std::time::Duration;

/// About how many times the work of the class before it each class has.
pub const GROWTH: u32 = 8;

/// The seed that the pinned results belong to.
pub const SEED: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Small,
    Medium,
    Large,
    Huge,
}

impl Named for Class {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Medium, "medium", "Under a minute on two cores"),
        Choice::new(Self::Small, "small", "Under 15 s, for CI"),
        Choice::new(Self::Large, "large", "Eight times medium, for 16 cores or more"),
        Choice::new(Self::Huge, "huge", "Eight times large, for 64 cores"),
    ];
}

impl Class {
    /// Its own of four values, given from the smallest class up.
    pub fn pick<T: Copy>(self, values: [T; 4]) -> T {
        values[self as usize]
    }

    pub fn larger(self) -> Option<Self> {
        self.pick([Some(Self::Medium), Some(Self::Large), Some(Self::Huge), None])
    }

    /// The longest pass, on a slow machine.
    pub fn time_limit(self) -> Duration {
        Duration::from_secs(self.pick([10, 10, 80, 640]))
    }
}

/// What is fixed about a standard workload in one class.
#[derive(Clone, Copy)]
pub struct Standard {
    pub title: &'static str,
    pub stresses: &'static str,
    pub pinned: Pinned,
    /// The room that its boards and its search need in the memory budget.
    pub bytes: u64,
}

#[derive(Clone, Copy)]
pub struct Pinned {
    /// The checksum that every run must reproduce.
    pub answers: &'static str,
    /// The time on one thread that scores 1,000.
    pub seconds: f64,
}

impl Pinned {
    pub const fn new(answers: &'static str, seconds: f64) -> Self {
        Self { answers, seconds }
    }
}
