//! The hardest few boards of a sweep or a hunt.

use crate::game::Canvas;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Entries<T> = BTreeSet<(Reverse<u64>, T)>;

/// The items with the highest scores that threads have offered. Of equal scores the least item
/// wins, so the order of the offers does not matter.
pub struct Top<T> {
    room: usize,
    /// The least score that may still get in.
    threshold: AtomicU64,
    entries: Mutex<Entries<T>>,
}

impl<T: Clone + Ord> Top<T> {
    pub fn new(room: usize, least_score: u64) -> Self {
        Self { room, threshold: AtomicU64::new(least_score), entries: Mutex::default() }
    }

    fn entries(&self) -> MutexGuard<'_, Entries<T>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn admits(&self, score: u64) -> bool {
        score >= self.threshold.load(Relaxed)
    }

    /// The item is made only if its score may get in.
    pub fn insert(&self, score: u64, item: impl FnOnce() -> T) {
        if !self.admits(score) {
            return;
        }
        let entry = (Reverse(score), item());
        let mut entries = self.entries();
        entries.insert(entry);
        if entries.len() > self.room {
            entries.pop_last();
        }
        if let Some((Reverse(last), _)) = entries.last().filter(|_| entries.len() == self.room) {
            self.threshold.store(*last, Relaxed);
        }
    }

    pub fn best_score(&self) -> u64 {
        self.entries().first().map_or(0, |(score, _)| score.0)
    }

    pub fn best_first(&self) -> Vec<(u64, T)> {
        self.entries().iter().map(|(score, item)| (score.0, item.clone())).collect()
    }
}

impl<C: Copy + Ord> Top<Canvas<C>> {
    /// Rotations and mirror images count as one board.
    pub fn offer(&self, score: u64, canvas: &Canvas<C>) {
        self.insert(score, || canvas.canonical());
    }
}
