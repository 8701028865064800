//! The answers that all contestants must give.

use crate::text::checksum;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

const UNKNOWN: i64 = i64::MIN;

/// Each board's answer, as it is printed, from whoever got there first.
pub struct Answers(Vec<AtomicI64>);

impl Answers {
    pub fn unknown(boards: usize) -> Self {
        Self((0..boards).map(|_| UNKNOWN.into()).collect())
    }

    #[inline]
    pub fn of(&self, board: usize) -> Option<i64> {
        Some(self.0[board].load(Relaxed)).filter(|&answer| answer != UNKNOWN)
    }

    /// Returns the earlier answer, if that is another.
    #[inline]
    pub fn offer(&self, board: usize, answer: i64) -> Option<i64> {
        let claim = || self.0[board].compare_exchange(UNKNOWN, answer, Relaxed, Relaxed).err();
        self.of(board).or_else(claim).filter(|&earlier| earlier != answer)
    }

    fn all(&self) -> Option<Vec<i64>> {
        (0..self.0.len()).map(|board| self.of(board)).collect()
    }

    /// `None` if some board has no answer.
    pub fn checksum(&self) -> Option<String> {
        Some(checksum(self.all()?.iter().map(|answer| answer.to_le_bytes())))
    }

    /// The answer that every board has, if there is one.
    pub fn only(&self) -> Option<i64> {
        let all = self.all()?;
        all.first().copied().filter(|first| all.iter().all(|answer| answer == first))
    }
}
