use crate::game::Canvas;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The best few boards that threads have offered, no two of them rotations or mirror images.
/// Ties go by the cells, so the order of the offers does not matter.
pub struct Top<T> {
    room: usize,
    /// The least score that may still get in.
    bar: AtomicU64,
    entries: Mutex<BTreeSet<(Reverse<u64>, Canvas<T>)>>,
}

impl<T: Copy + Ord> Top<T> {
    pub fn new(room: usize) -> Self {
        Self { room, bar: AtomicU64::new(1), entries: Mutex::default() }
    }

    pub fn admits(&self, score: u64) -> bool {
        score >= self.bar.load(Relaxed)
    }

    pub fn offer(&self, score: u64, canvas: &Canvas<T>) {
        if self.admits(score) {
            let entry = (Reverse(score), canvas.canonical());
            let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
            entries.insert(entry);
            if entries.len() > self.room {
                entries.pop_last();
            }
            if let Some((Reverse(last), _)) = entries.last().filter(|_| entries.len() == self.room)
            {
                self.bar.store(*last, Relaxed);
            }
        }
    }

    pub fn best_score(&self) -> u64 {
        self.entries
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .first()
            .map_or(0, |(score, _)| score.0)
    }

    pub fn best_first(&self) -> Vec<(u64, Canvas<T>)> {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.iter().map(|(score, canvas)| (score.0, canvas.clone())).collect()
    }
}
